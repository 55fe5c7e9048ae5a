//! One battle's ground and armies, checked and ready for play.

use super::file::{BattleFile, SideFile, bounded, check_name, check_text};
use super::numbers::{Numbers, NumbersFile};
use super::{Edge, Piece, PieceId, Place, Position, Railway, Side, Terrain, VERBS, muster};
use crate::hex::pointy::{HEXES, Hex, HexSet};
use crate::orders::{COMMON_VERBS, Line, key};
use crate::rules::KeyError;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use smol_str::SmolStr;

const MOST_PLACES: usize = 60;

/// Words that part the hexes of an order, and so cannot be in the name of a place.
const LINKING_WORDS: &[&str] = &["to", "or", "and", "advance", "for", "general", "garibaldi"];

#[derive(Clone, Debug)]
pub struct Army {
    pub briefing: String,
    pub edge: Edge,
    pub hand: u8,
    /// The medals that win the battle.
    pub target: u8,
    /// Each is worth a medal to this side while one of its units stands there.
    pub objectives: HexSet,
}

#[derive(Clone, Debug)]
pub struct Battlefield {
    pub title: SmolStr,
    pub date: String,
    pub briefing: String,
    pub first: Side,
    /// For each side.
    pub turns: u32,
    pub armies: [Army; 2],
    pub places: Vec<Place>,
    /// Its track is empty where there is none.
    pub railway: Railway,
    pub numbers: Numbers,
    /// The fieldworks and the pieces at the start.
    pub(super) fieldworks: HexSet,
    pub pieces: Vec<Piece>,
    pub(super) names: Vec<Option<SmolStr>>,
    terrain: [Terrain; HEXES],
    /// Where a land piece may stand.
    pub passable: HexSet,
    /// Sea that is beside no beach.
    pub(super) deep_water: HexSet,
    pub(super) stops: HexSet,
    pub(super) screens: HexSet,
    pub(super) hills: HexSet,
}

impl Battlefield {
    pub(super) fn new(file: &BattleFile, numbers: &NumbersFile) -> Result<Self, KeyError> {
        check_text("title", &file.title, 200)?;
        check_text("date", &file.date, 40)?;
        check_text("briefing", &file.briefing, 4_000)?;
        check_places(&file.places)?;
        let numbers = Numbers::new(numbers)?;
        let (terrain, fieldworks) = ground(file)?;
        let all = |test: &dyn Fn(Terrain) -> bool| -> HexSet {
            Hex::all().filter(|hex| test(terrain[hex.index()])).collect()
        };
        let only = |kind: Terrain| all(&|each| each == kind);
        let mut field = Self {
            title: file.title.as_str().into(),
            date: file.date.clone(),
            briefing: file.briefing.clone(),
            first: file.first.unwrap_or(Side::Garibaldini),
            turns: bounded("turns", file.turns, 200, 1_000)?.into(),
            armies: armies(file, numbers.deck().len())?,
            places: file.places.clone(),
            railway: file.railway.clone().unwrap_or_default(),
            fieldworks,
            pieces: Vec::new(),
            names: Vec::new(),
            passable: all(&|each| !numbers.terrain(each).impassable) - only(Terrain::Sea),
            deep_water: only(Terrain::Sea) - only(Terrain::Beach).neighbours(),
            stops: all(&|each| numbers.terrain(each).stop),
            screens: all(&|each| numbers.terrain(each).blocks_sight),
            hills: only(Terrain::Hill),
            terrain,
            numbers,
        };
        field.check_railway()?;
        for side in Side::BOTH {
            if let Some(hex) = (field.armies[side].objectives - field.passable).first() {
                let key = format!("sides.{}.objectives", side.id());
                return Err(KeyError::new(key, format!("no unit could ever stand on {hex}")));
            }
        }
        muster::muster(&mut field, file)?;
        let medals = Position::new(&field).medals;
        if let Some(side) = Side::BOTH.into_iter().find(|s| medals[*s] >= field.armies[*s].target) {
            let why = "this side would win at once, by the objectives that it starts on";
            return Err(KeyError::new(format!("sides.{}.medals", side.id()), why));
        }
        Ok(field)
    }

    pub fn terrain(&self, hex: Hex) -> Terrain {
        self.terrain[hex.index()]
    }

    pub fn place(&self, hex: Hex) -> Option<&SmolStr> {
        self.places.iter().find(|place| place.at == hex).map(|place| &place.name)
    }

    /// A piece need not have a name.
    pub fn name(&self, piece: PieceId) -> Option<&SmolStr> {
        self.names.get(piece.index())?.as_ref()
    }

    /// How far along the track a hex lies.
    pub fn milepost(&self, hex: Hex) -> Option<isize> {
        self.railway.track.iter().position(|each| *each == hex).map(|n| n as isize)
    }

    pub fn track_at(&self, milepost: isize) -> Option<Hex> {
        self.railway.track.get(usize::try_from(milepost).ok()?).copied()
    }

    fn check_railway(&self) -> Result<(), KeyError> {
        let Railway { track, destination } = &self.railway;
        for (n, &hex) in track.iter().enumerate() {
            let why = match track[..n].last() {
                _ if self.terrain(hex) == Terrain::Sea => format!("{hex} is in the sea"),
                _ if track[..n].contains(&hex) => format!("the track passes {hex} twice"),
                Some(last) if last.distance(hex) != 1 => {
                    format!("{hex} does not touch {last}: list the track from end to end")
                }
                _ => continue,
            };
            return Err(KeyError::new(format!("railway.track.{n}"), why));
        }
        match destination.filter(|hex| !track.contains(hex)) {
            Some(hex) => {
                Err(KeyError::new("railway.destination", format!("{hex} is not on the track")))
            }
            None => Ok(()),
        }
    }
}

/// Each hex's terrain, and the fieldworks.
fn ground(file: &BattleFile) -> Result<([Terrain; HEXES], HexSet), KeyError> {
    let mut terrain = [None; HEXES];
    let mut fieldworks = HexSet::EMPTY;
    for (name, hexes) in &file.terrain {
        if name == "fieldworks" {
            fieldworks = hexes.iter().copied().collect();
            continue;
        }
        let kind = Terrain::deserialize(StrDeserializer::<Error>::new(name)).map_err(|why| {
            KeyError::new(format!("terrain.{name}"), format!("{why}, `fieldworks`"))
        })?;
        for (n, hex) in hexes.iter().enumerate() {
            if let Some(other) = terrain[hex.index()].replace(kind).filter(|other| *other != kind) {
                let why = format!("{hex} is already listed as {}", other.name());
                return Err(KeyError::new(format!("terrain.{name}.{n}"), why));
            }
        }
    }
    let terrain = terrain.map(|kind| kind.unwrap_or(Terrain::Clear));
    match fieldworks.iter().find(|hex| terrain[hex.index()] == Terrain::Sea) {
        Some(hex) => Err(KeyError::new("terrain.fieldworks", format!("{hex} is in the sea"))),
        None => Ok((terrain, fieldworks)),
    }
}

fn armies(file: &BattleFile, cards: usize) -> Result<[Army; 2], KeyError> {
    let (bourbon, garibaldini) = (&file.sides.bourbon, &file.sides.garibaldini);
    let edge = bourbon.edge.or(garibaldini.edge.map(Edge::opposite)).unwrap_or(Edge::North);
    if garibaldini.edge == Some(edge) {
        return Err(KeyError::new("sides.garibaldini.edge", "the sides must have opposite edges"));
    }
    let army = |side: Side, file: &SideFile, edge| -> Result<Army, KeyError> {
        let key = |field| format!("sides.{}.{field}", side.id());
        check_text(&key("briefing"), &file.briefing, 4_000)?;
        Ok(Army {
            briefing: file.briefing.clone(),
            edge,
            hand: bounded(&key("hand"), file.hand, 5, 20)? as u8,
            target: bounded(&key("medals"), file.medals, 6, 99)? as u8,
            objectives: file.objectives.iter().copied().collect(),
        })
    };
    let bourbon = army(Side::Bourbon, bourbon, edge)?;
    let garibaldini = army(Side::Garibaldini, garibaldini, edge.opposite())?;
    if usize::from(bourbon.hand + garibaldini.hand) > cards {
        return Err(KeyError::new(
            "house.deck",
            format!("{cards} cards are too few for both hands"),
        ));
    }
    Ok([bourbon, garibaldini])
}

fn check_places(places: &[Place]) -> Result<(), KeyError> {
    let mut taken = Vec::new();
    for (n, place) in places.iter().enumerate() {
        let at = format!("places.{n}");
        if n >= MOST_PLACES || place.also.len() > 4 {
            return Err(KeyError::new(
                at,
                "a battle has at most 60 places, each with 4 other names",
            ));
        }
        for name in std::iter::once(&place.name).chain(&place.also) {
            check_name(&at, name)?;
            let reserved = |word: &str| {
                [VERBS, COMMON_VERBS, LINKING_WORDS].iter().any(|list| list.contains(&word))
                    || word.contains(|c: char| !c.is_ascii_alphabetic())
            };
            let line = Line::new(1, name);
            if let Some(word) = line.words().find(|word| reserved(&word.key)) {
                let why = format!("\"{}\" in a name could be misread in an order", word.typed);
                return Err(KeyError::new(at, why));
            }
            if key(name).is_empty() || taken.contains(&key(name)) {
                return Err(KeyError::new(
                    at,
                    format!("\"{name}\" does not tell this place from others"),
                ));
            }
            taken.push(key(name));
        }
    }
    Ok(())
}
