//! The ground: terrain, rivers, track and places, and the steps that lead from hex to hex.

use super::checks::{self, at_most, one_line, within};
use crate::hex::flat::{Area, Grid, Hex};
use crate::orders::nearest;
use crate::rules::KeyError;
use crate::rules::operational::orders::spelling;
use crate::rules::operational::{
    Going, MapFile, MapTable, Place, Railway, River, TerrainNumbers, TerrainTable, Water,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terrain {
    #[default]
    Clear,
    Hills,
    Marsh,
    Pass,
    Mountain,
    Lake,
    Sea,
}

impl Terrain {
    pub fn name(self) -> &'static str {
        ["clear", "hills", "marsh", "pass", "mountain", "lake", "sea"][self as usize]
    }

    pub fn is_passable(self) -> bool {
        !matches!(self, Self::Mountain | Self::Lake | Self::Sea)
    }

    pub fn going(self, numbers: &TerrainNumbers) -> Going {
        match self {
            Self::Hills => numbers.hills,
            Self::Marsh => numbers.marsh,
            Self::Pass => numbers.pass,
            _ => numbers.clear,
        }
    }
}

/// What lies along a hexside, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Crossing {
    Dry,
    River,
    GreatRiver,
}

/// A step into a passable neighbour.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub to: Hex,
    pub mp: u16,
    /// The cost of the same step the other way.
    pub mp_back: u16,
    pub crossing: Crossing,
    pub bridged: bool,
}

impl Exit {
    /// Whether zones and attacks reach across.
    pub fn is_open(&self) -> bool {
        self.bridged || self.crossing != Crossing::GreatRiver
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub terrain: Terrain,
    pub city: bool,
    pub fort_site: bool,
    /// The first place listed here, as an index into `Map::places`.
    place: Option<usize>,
    /// Lowest number first, and only within the window; likewise `track`.
    pub exits: SmallVec<[Exit; 6]>,
    pub track: SmallVec<[Hex; 6]>,
}

/// The lists cover the whole sheet, though only the window is in play.
#[derive(Clone, Debug)]
pub struct Map {
    pub sheet: Area,
    pub window: Area,
    pub credit: Option<String>,
    pub cells: Grid<Cell>,
    pub places: Vec<Place>,
    pub rivers: Vec<River>,
    /// Those that are open in the scenario's year.
    pub railways: Vec<Railway>,
    pub waters: Vec<Water>,
    /// Each name of each place, with its words run together.
    spellings: HashMap<String, Hex>,
}

impl Map {
    /// The name that the log and the picture give a hex.
    pub fn name(&self, hex: Hex) -> Option<&str> {
        self.cells[hex].place.map(|place| self.places[place].name.as_str())
    }

    /// A hex as an order would name it.
    pub fn word(&self, hex: Hex) -> String {
        self.name(hex).map_or_else(|| hex.to_string(), str::to_owned)
    }

    /// "Verona (3611)", or the number alone.
    pub fn label(&self, hex: Hex) -> String {
        self.name(hex).map_or_else(|| hex.to_string(), |name| format!("{name} ({hex})"))
    }

    pub fn exit(&self, from: Hex, to: Hex) -> Option<&Exit> {
        self.cells[from].exits.iter().find(|exit| exit.to == to)
    }

    /// The hex that a number or a place's key means, though it may lie off the map.
    pub fn find(&self, key: &str) -> Option<Hex> {
        key.parse().ok().or_else(|| self.spellings.get(key).copied())
    }

    /// The place in play for which `typed` may be a slip.
    pub fn suggest(&self, typed: &str) -> Option<&str> {
        let in_play = self.places.iter().filter(|place| self.window.contains(place.at));
        let names = in_play.flat_map(|place| std::iter::once(&place.name).chain(&place.also));
        nearest(typed, names.map(String::as_str))
    }

    /// The hex that a scenario's key names, where a piece could stand.
    pub fn stand(&self, key: &str, text: &str) -> Result<Hex, KeyError> {
        one_line(key, text, 60)?;
        let message = match self.find(&spelling::words(text).concat()) {
            None => match self.suggest(text) {
                Some(name) => format!("there is no place \"{text}\"; did you mean \"{name}\"?"),
                None => format!("\"{text}\" is neither a place nor a hex such as \"0304\""),
            },
            Some(hex) if !self.window.contains(hex) => {
                format!("{text} is off the map, which runs from {}", self.window)
            }
            Some(hex) if !self.cells[hex].terrain.is_passable() => {
                format!("{text} is {}, which is impassable", self.cells[hex].terrain.name())
            }
            Some(hex) => return Ok(hex),
        };
        Err(KeyError::new(key, message))
    }

    pub fn blank(table: &MapTable) -> Result<Self, KeyError> {
        let missing =
            || KeyError::new("map", "`[map]` needs `columns` and `rows`, or else a `file`");
        let columns = within("map.columns", table.columns.ok_or_else(missing)?, 1..=99)?;
        let rows = within("map.rows", table.rows.ok_or_else(missing)?, 1..=99)?;
        let bottom_right = Hex::new(columns as u8, rows as u8).ok_or_else(missing)?;
        let sheet = Area { top_left: Hex::FIRST, bottom_right };
        Ok(Self {
            sheet,
            window: sheet,
            credit: None,
            cells: Grid::new(sheet, Cell::default()),
            places: Vec::new(),
            rivers: Vec::new(),
            railways: Vec::new(),
            waters: Vec::new(),
            spellings: HashMap::new(),
        })
    }

    /// Lays one file's map keys over what is already here.
    pub fn add(&mut self, file: &MapFile, year: u32) -> Result<(), KeyError> {
        if let Some(credit) = &file.map.credit {
            one_line("map.credit", credit, 200)?;
            self.credit = Some(credit.clone());
        }
        if let Some(corners) = &file.map.window {
            self.set_window(corners)?;
        }
        self.add_terrain(&file.terrain)?;
        at_most("places", &file.places, 2_000)?;
        for (i, place) in file.places.iter().enumerate() {
            self.add_place(&format!("places.{i}"), place)?;
        }
        at_most("rivers", &file.rivers, 500)?;
        for (i, river) in file.rivers.iter().enumerate() {
            self.add_river(&format!("rivers.{i}"), river)?;
        }
        at_most("railways", &file.railways, 500)?;
        for (i, railway) in file.railways.iter().enumerate() {
            self.check_track(&format!("railways.{i}.track"), &railway.track)?;
            if railway.opened.is_none_or(|opened| opened <= year) {
                self.railways.push(railway.clone());
            }
        }
        at_most("waters", &file.waters, 100)?;
        for (i, water) in file.waters.iter().enumerate() {
            one_line(&format!("waters.{i}.name"), &water.name, 60)?;
            self.on_sheet(&format!("waters.{i}.at"), &[water.at])?;
            self.waters.push(water.clone());
        }
        Ok(())
    }

    fn on_sheet(&self, key: &str, hexes: &[Hex]) -> Result<(), KeyError> {
        match hexes.iter().position(|&hex| !self.sheet.contains(hex)) {
            Some(i) => Err(KeyError::new(
                format!("{key}.{i}"),
                format!("{} is off the map, which runs from {}", hexes[i], self.sheet),
            )),
            None => Ok(()),
        }
    }

    fn set_window(&mut self, corners: &[Hex]) -> Result<(), KeyError> {
        self.on_sheet("map.window", corners)?;
        match *corners {
            [a, b] if a.column() <= b.column() && a.row() <= b.row() => {
                self.window = Area { top_left: a, bottom_right: b };
                Ok(())
            }
            _ => Err(KeyError::new(
                "map.window",
                "a window is two hexes: top left, then bottom right",
            )),
        }
    }

    fn add_terrain(&mut self, table: &TerrainTable) -> Result<(), KeyError> {
        let mut listed = Grid::new(self.sheet, None);
        for (terrain, hexes) in [
            (Terrain::Clear, &table.clear),
            (Terrain::Hills, &table.hills),
            (Terrain::Marsh, &table.marsh),
            (Terrain::Pass, &table.pass),
            (Terrain::Mountain, &table.mountain),
            (Terrain::Lake, &table.lake),
            (Terrain::Sea, &table.sea),
        ] {
            let key = format!("terrain.{}", terrain.name());
            self.on_sheet(&key, hexes)?;
            for (i, &hex) in hexes.iter().enumerate() {
                if let Some(other) = listed[hex].replace(terrain).filter(|&it| it != terrain) {
                    let message =
                        format!("{hex} is already {}; a hex has one terrain", other.name());
                    return Err(KeyError::new(format!("{key}.{i}"), message));
                }
                self.cells[hex].terrain = terrain;
            }
        }
        self.on_sheet("terrain.city", &table.city)?;
        self.on_sheet("terrain.fort_site", &table.fort_site)?;
        table.city.iter().for_each(|&hex| self.cells[hex].city = true);
        table.fort_site.iter().for_each(|&hex| self.cells[hex].fort_site = true);
        Ok(())
    }

    fn add_place(&mut self, key: &str, place: &Place) -> Result<(), KeyError> {
        self.on_sheet(&format!("{key}.at"), &[place.at])?;
        at_most(&format!("{key}.also"), &place.also, 10)?;
        let others = place.also.iter().enumerate().map(|(i, name)| (format!("also.{i}"), name));
        for (part, name) in std::iter::once(("name".to_owned(), &place.name)).chain(others) {
            let key = format!("{key}.{part}");
            let taken = self.spellings.insert(checks::name(&key, name)?.concat(), place.at);
            if let Some(other) = taken.filter(|&other| other != place.at) {
                return Err(KeyError::new(key, format!("\"{name}\" already names {other}")));
            }
        }
        self.cells[place.at].place.get_or_insert(self.places.len());
        self.places.push(place.clone());
        Ok(())
    }

    fn add_river(&mut self, key: &str, river: &River) -> Result<(), KeyError> {
        river.name.iter().try_for_each(|name| one_line(&format!("{key}.name"), name, 60))?;
        at_most(&format!("{key}.hexsides"), &river.hexsides, 2_000)?;
        at_most(&format!("{key}.bridges"), &river.bridges, 2_000)?;
        for (i, hexside) in river.hexsides.iter().enumerate() {
            self.on_sheet(&format!("{key}.hexsides.{i}"), &hexside.hexes())?;
        }
        if let Some(i) = river.bridges.iter().position(|it| !river.hexsides.contains(it)) {
            let message = "a bridge must be one of its river's `hexsides`";
            return Err(KeyError::new(format!("{key}.bridges.{i}"), message));
        }
        self.rivers.push(river.clone());
        Ok(())
    }

    fn check_track(&self, key: &str, track: &[Hex]) -> Result<(), KeyError> {
        self.on_sheet(key, track)?;
        if track.len() < 2 {
            return Err(KeyError::new(key, "track needs two hexes or more"));
        }
        for (i, &hex) in track.iter().enumerate() {
            let terrain = self.cells[hex].terrain;
            let message = match track[..i].last() {
                Some(last) if !last.touches(hex) => {
                    format!("{hex} does not touch {last}; list every hex of the track in order")
                }
                _ if !terrain.is_passable() => {
                    format!("{hex} is {}, and track needs passable ground", terrain.name())
                }
                _ => continue,
            };
            return Err(KeyError::new(format!("{key}.{i}"), message));
        }
        Ok(())
    }

    /// Works out every step and every link of track, once all the files are laid.
    pub fn join_up(&mut self, numbers: &TerrainNumbers) {
        let mut wet: HashMap<[Hex; 2], (Crossing, bool)> = HashMap::new();
        for river in &self.rivers {
            let crossing = if river.great { Crossing::GreatRiver } else { Crossing::River };
            for hexside in &river.hexsides {
                let entry = wet.entry(hexside.hexes()).or_insert((crossing, false));
                *entry = (entry.0.max(crossing), entry.1 || river.bridges.contains(hexside));
            }
        }
        let window = self.window;
        for from in window.hexes() {
            for to in from.neighbours().filter(|&to| window.contains(to)) {
                let ground = [to, from].map(|hex| self.cells[hex].terrain);
                let hexside = [from.min(to), from.max(to)];
                let (crossing, bridged) = *wet.get(&hexside).unwrap_or(&(Crossing::Dry, false));
                let extra = match crossing {
                    Crossing::Dry => 0,
                    _ if bridged => numbers.bridge_mp,
                    Crossing::River => numbers.river.mp,
                    Crossing::GreatRiver => numbers.great_river.mp,
                };
                let [mp, mp_back] =
                    ground.map(|terrain| u16::from(terrain.going(numbers).mp) + u16::from(extra));
                if ground.iter().all(|terrain| terrain.is_passable()) {
                    self.cells[from].exits.push(Exit { to, mp, mp_back, crossing, bridged });
                }
            }
        }
        for link in self.railways.iter().flat_map(|railway| railway.track.windows(2)) {
            for (from, to) in [(link[0], link[1]), (link[1], link[0])] {
                if let (Some(_), Err(i)) =
                    (self.exit(from, to), self.cells[from].track.binary_search(&to))
                {
                    self.cells[from].track.insert(i, to);
                }
            }
        }
    }
}
