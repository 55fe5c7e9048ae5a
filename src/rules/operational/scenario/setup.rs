//! A scenario that has passed its checks.

use super::checks::{self, at_most, one_line, prose, within};
use crate::hex::flat::Hex;
use crate::rules::errata::{self, Class, Side};
use crate::rules::operational::{
    Arm, Edition, Force, ForceEntry, Fort, Front, House, Map, MapFile, ScenarioFile, SideTable,
    Unit, UnitId,
};
use crate::rules::{FileError, KeyError, Source};
use jiff::ToSpan;
use jiff::civil::Date;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use smol_str::SmolStr;

/// The record's key for the map file that a scenario names, and the start of an error's key in it.
const MAP_FILE: &str = "map_file";
const MOST_UNITS: usize = 300;

#[derive(Clone, Debug, Default)]
pub struct Army {
    pub will: u32,
    pub staff: u32,
    pub rail: u32,
    pub replacements: u32,
    pub sources: Vec<Hex>,
}

/// What never changes about a unit.
#[derive(Clone, Debug)]
pub struct UnitCard {
    pub side: Side,
    pub id: SmolStr,
    pub name: Option<String>,
    pub full_cf: u32,
    pub class: Class,
    pub arm: Arm,
}

/// Nothing asks whose it is.
static UNKNOWN: UnitCard = UnitCard {
    side: Side::Austrian,
    id: SmolStr::new_static("?"),
    name: None,
    full_cf: 0,
    class: Class::P,
    arm: Arm::Infantry,
};

/// A force as the scenario lists it.
#[derive(Clone, Debug)]
pub struct Muster {
    pub force: Force,
    pub name: Option<String>,
    pub commander: Option<String>,
    /// The turn on which it comes, if it is a reinforcement.
    pub arrives: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Objective {
    pub at: Hex,
    pub value: u32,
    /// At the start.
    pub held_by: Option<Side>,
}

#[derive(Clone, Debug)]
pub struct Operational {
    pub title: String,
    pub year: u32,
    pub turns: u32,
    pub first: Side,
    pub map: Map,
    pub edition: Edition,
    pub house: House,
    pub armies: [Army; 2],
    /// In the order of the file, which settles ties.
    pub units: Vec<UnitCard>,
    pub musters: Vec<Muster>,
    /// At the start.
    pub forts: Vec<Fort>,
    pub objectives: Vec<Objective>,
    pub fronts: Vec<Front>,
    /// It is played double-blind.
    pub is_foggy: bool,
    start: Option<Date>,
    pub file: ScenarioFile,
    map_file: Option<MapFile>,
}

impl Operational {
    pub fn card(&self, unit: UnitId) -> &UnitCard {
        if unit == UnitId::UNKNOWN { &UNKNOWN } else { &self.units[usize::from(unit.0)] }
    }

    pub fn double_blind(&self) -> Result<Self, String> {
        let why =
            "only a second-edition scenario can be double-blind, and this one plays by the first";
        self.edition.second().ok_or(why)?;
        Ok(Self { is_foggy: true, ..self.clone() })
    }

    /// The first day of a turn: "22 July 1848".
    pub fn date(&self, turn: u32) -> Option<String> {
        let days = i64::from(turn.saturating_sub(1)) * i64::from(self.house.days_a_turn);
        Some(self.start?.checked_add(days.days()).ok()?.strftime("%-d %B %Y").to_string())
    }

    /// The turn after which the game ends for certain.
    pub fn last_turn(&self) -> u32 {
        self.turns + self.edition.second().map_or(0, |it| it.end.extra_turns.into())
    }

    /// The most CFs that count in a battle from one hex.
    pub fn most_from_hex(&self) -> u32 {
        match &self.edition {
            Edition::First(numbers) => numbers.battle.most_from_hex.into(),
            Edition::Second(numbers) => numbers.battle.most_from_hex.into(),
        }
    }

    pub fn muster(&self, side: Side, id: &str) -> Option<&Muster> {
        self.musters.iter().find(|muster| muster.force.side == side && muster.force.id == id)
    }

    /// A force's full name; one that was dropped on a march has its unit's.
    pub fn force_name<'a>(&'a self, side: Side, id: &'a str) -> &'a str {
        let unit = || self.units.iter().find(|card| card.side == side && card.id == id);
        let name = self.muster(side, id).map(|muster| &muster.name).or_else(|| Some(&unit()?.name));
        name.and_then(Option::as_deref).unwrap_or(id)
    }

    pub fn from_source(source: &Source) -> Result<Self, FileError> {
        let file: ScenarioFile = source.scenario()?;
        let edition = Edition::read(file.edition, source)?;
        let map = file.map.file.as_ref().map(|path| source.open("map.file", path)).transpose()?;
        let map_file = map.as_ref().map(Source::parse).transpose()?;
        Self::new(file, map_file, edition).map_err(|error| {
            match (error.key.strip_prefix(MAP_FILE), map) {
                (Some(key), Some(map)) => {
                    map.locate(KeyError::new(key.trim_start_matches('.'), error.message))
                }
                _ => source.locate(error),
            }
        })
    }

    pub fn to_json(&self) -> Value {
        let mut record = json!(self.file);
        record["house"] = json!(self.edition);
        record[MAP_FILE] = json!(self.map_file);
        record
    }

    pub fn from_json(mut record: Value) -> Result<Self, KeyError> {
        fn read<T: DeserializeOwned>(key: &str, value: Value) -> Result<T, KeyError> {
            serde_json::from_value(value).map_err(|error| KeyError::new(key, error.to_string()))
        }
        let mut take = |key| record.as_object_mut().and_then(|keys| keys.remove(key));
        let house = take("house").unwrap_or_default();
        let map_file = read(MAP_FILE, take(MAP_FILE).unwrap_or_default())?;
        let file: ScenarioFile = read("scenario", record)?;
        let edition = Edition::from_json(file.edition, house)?;
        Self::new(file, map_file, edition)
    }

    fn new(
        file: ScenarioFile,
        map_file: Option<MapFile>,
        edition: Edition,
    ) -> Result<Self, KeyError> {
        if file.rules != "operational" {
            return Err(KeyError::new("rules", "`rules` must be \"operational\""));
        }
        let house = edition.house()?;
        one_line("title", &file.title, 200)?;
        prose("briefing", &file.briefing)?;
        let mut scenario = Self {
            title: file.title.clone(),
            year: file.year,
            turns: within("turns", file.turns, 1..=999)?,
            first: first_side(&file)?,
            start: file.date.as_deref().map(|date| start(date, file.year)).transpose()?,
            map: lay_map(&file, map_file.as_ref(), &house)?,
            edition,
            house,
            armies: Default::default(),
            units: Vec::new(),
            musters: Vec::new(),
            forts: Vec::new(),
            objectives: Vec::new(),
            fronts: file.fronts.clone(),
            is_foggy: false,
            file: file.clone(),
            map_file,
        };
        for (side, table) in Side::BOTH.into_iter().zip([&file.sides.austrian, &file.sides.italian])
        {
            scenario.armies[side] = scenario.army(&format!("sides.{}", side.id()), table)?;
        }
        scenario.add_forts(&file)?;
        at_most("forces", &file.forces, MOST_UNITS)?;
        for (i, entry) in file.forces.iter().enumerate() {
            scenario.add_force(&format!("forces.{i}"), entry)?;
        }
        Side::BOTH.into_iter().try_for_each(|side| check_names(&file, side))?;
        scenario.add_objectives(&file)?;
        at_most("fronts", &file.fronts, 100)?;
        for (i, front) in file.fronts.iter().enumerate() {
            one_line(&format!("fronts.{i}.name"), &front.name, 60)?;
            within(&format!("fronts.{i}.turn"), front.turn, 1..=file.turns)?;
        }
        Ok(scenario)
    }

    fn army(&self, key: &str, table: &SideTable) -> Result<Army, KeyError> {
        prose(&format!("{key}.briefing"), &table.briefing)?;
        at_most(&format!("{key}.sources"), &table.sources, 200)?;
        let source = |(i, at): (_, &String)| self.map.stand(&format!("{key}.sources.{i}"), at);
        let most_will = self.house.will.most.into();
        Ok(Army {
            will: within(&format!("{key}.will"), table.will.unwrap_or(50), 1..=most_will)?,
            staff: within(&format!("{key}.staff"), table.staff, 0..=99)?,
            rail: within(&format!("{key}.rail"), table.rail, 0..=9_999)?,
            replacements: within(&format!("{key}.replacements"), table.replacements, 0..=99)?,
            sources: table.sources.iter().enumerate().map(source).collect::<Result<_, _>>()?,
        })
    }

    /// The side with a piece here at the start.
    fn occupant(&self, hex: Hex) -> Option<Side> {
        let fort = self.forts.iter().find(|fort| fort.at == hex).map(|fort| fort.side);
        let present = self.musters.iter().filter(|muster| muster.arrives.is_none());
        fort.or_else(|| present.map(|it| &it.force).find(|it| it.at == hex).map(|it| it.side))
    }

    fn add_forts(&mut self, file: &ScenarioFile) -> Result<(), KeyError> {
        at_most("forts", &file.forts, 100)?;
        for (i, entry) in file.forts.iter().enumerate() {
            let key = format!("forts.{i}.at");
            let at = self.map.stand(&key, &entry.at)?;
            self.map.cells[at].fort_site = true;
            if self.occupant(at).is_some() {
                return Err(KeyError::new(key, format!("{} already has a fort", entry.at)));
            }
            let cf = within(&format!("forts.{i}.cf"), entry.cf, 1..=99)?;
            self.forts.push(Fort { side: entry.side, at, cf });
        }
        self.forts.sort_by_key(|fort| fort.at);
        Ok(())
    }

    fn add_force(&mut self, key: &str, entry: &ForceEntry) -> Result<(), KeyError> {
        let ForceEntry { side, arrives, .. } = *entry;
        let at = self.map.stand(&format!("{key}.at"), &entry.at)?;
        if let Some(turn) = arrives {
            within(&format!("{key}.arrives"), turn, 1..=self.turns)?;
        } else if self.occupant(at) == Some(side.enemy()) {
            let message = format!("the enemy starts in {}; only friends share a hex", entry.at);
            return Err(KeyError::new(format!("{key}.at"), message));
        }
        if let Some(commander) = &entry.commander {
            one_line(&format!("{key}.commander"), commander, 60)?;
        }
        if entry.units.is_empty() || self.units.len() + entry.units.len() > MOST_UNITS {
            let message = format!("a force needs a unit, and a scenario has {MOST_UNITS} at most");
            return Err(KeyError::new(format!("{key}.units"), message));
        }
        let mut force = Force::new(side, entry.id.clone(), at);
        for (i, unit) in entry.units.iter().enumerate() {
            let cf = within(&format!("{key}.units.{i}.cf"), unit.cf, 1..=999)?;
            let id = UnitId(self.units.len() as u16);
            force.units.push(Unit { id, cf, demoralized: unit.demoralized });
            self.units.push(UnitCard {
                side,
                id: unit.id.clone(),
                name: unit.name.clone(),
                full_cf: cf,
                class: unit.class,
                arm: unit.arm,
            });
        }
        let (name, commander) = (entry.name.clone(), entry.commander.clone());
        self.musters.push(Muster { force, name, commander, arrives });
        Ok(())
    }

    fn add_objectives(&mut self, file: &ScenarioFile) -> Result<(), KeyError> {
        at_most("objectives", &file.objectives, 100)?;
        for (i, entry) in file.objectives.iter().enumerate() {
            let key = format!("objectives.{i}");
            let at = self.map.stand(&format!("{key}.at"), &entry.at)?;
            if self.objectives.iter().any(|objective| objective.at == at) {
                return Err(KeyError::new(
                    format!("{key}.at"),
                    format!("{at} already has a value"),
                ));
            }
            let occupant = self.occupant(at);
            let held_by_entering = self.edition.second().is_none();
            if held_by_entering && entry.held_by.is_some_and(|it| occupant == Some(it.enemy())) {
                let message = format!("the other side starts in {}, and so holds it", entry.at);
                return Err(KeyError::new(format!("{key}.held_by"), message));
            }
            let value = within(&format!("{key}.value"), entry.value, 1..=100)?;
            self.objectives.push(Objective { at, value, held_by: entry.held_by.or(occupant) });
        }
        Ok(())
    }
}

fn first_side(file: &ScenarioFile) -> Result<Side, KeyError> {
    let year = file.year;
    // The errata do not name 1849. We read it as the rest of the war of 1848.
    let first = errata::first_to_move(if year == 1849 { 1848 } else { year }).ok_or_else(|| {
        let message = format!(
            "the errata give a turn order for 1848, 1859 and 1866, not {year}; 1849 plays as 1848"
        );
        KeyError::new("year", message)
    })?;
    if file.first.is_some_and(|side| side != first) {
        let name = first.name(year);
        let message = format!("by the errata the {name} move first in {year}; remove `first`");
        return Err(KeyError::new("first", message));
    }
    Ok(first)
}

fn start(date: &str, year: u32) -> Result<Date, KeyError> {
    let date = date.parse::<Date>().ok().filter(|date| u32::try_from(date.year()) == Ok(year));
    date.ok_or_else(|| {
        KeyError::new("date", format!("`date` must be a day such as \"{year}-06-24\""))
    })
}

fn lay_map(
    file: &ScenarioFile,
    map_file: Option<&MapFile>,
    house: &House,
) -> Result<Map, KeyError> {
    let mut map = match map_file {
        Some(_) if file.map.columns.or(file.map.rows).is_some() => {
            return Err(KeyError::new(
                "map",
                "the map's `file` gives its size: remove `columns` and `rows`",
            ));
        }
        Some(shared) if shared.map.file.is_some() => {
            return Err(KeyError::new(
                format!("{MAP_FILE}.map.file"),
                "a map file cannot name another",
            ));
        }
        Some(shared) => Map::blank(&shared.map)
            .and_then(|mut map| map.add(shared, file.year).map(|()| map))
            .map_err(|error| KeyError::new(format!("{MAP_FILE}.{}", error.key), error.message))?,
        None => Map::blank(&file.map)?,
    };
    map.add(&file.own_map(), file.year)?;
    map.join_up(&house.terrain);
    Ok(map)
}

/// Every id of a side must be fit to type and mean one thing. Full names may repeat, as "1st
/// Division" does; an order that uses such a name is refused.
fn check_names(file: &ScenarioFile, side: Side) -> Result<(), KeyError> {
    let forces = || file.forces.iter().enumerate().filter(|(_, force)| force.side == side);
    let twice = |key: String, id: &str, kind: &str| {
        KeyError::new(key, format!("\"{id}\" is already the id of another {} {kind}", side.id()))
    };
    let fit = |key: String, name: &Option<String>| {
        name.iter().try_for_each(|name| checks::name(&key, name).map(drop))
    };
    let (mut force_ids, mut unit_ids) = (Vec::new(), Vec::new());
    for (i, force) in forces() {
        let key = format!("forces.{i}.id");
        let id = checks::id(&key, &force.id)?;
        if force_ids.iter().any(|(_, other)| *other == id) {
            return Err(twice(key, &force.id, "force"));
        }
        force_ids.push((i, id));
        fit(format!("forces.{i}.name"), &force.name)?;
    }
    for (i, force) in forces() {
        for (j, unit) in force.units.iter().enumerate() {
            let key = format!("forces.{i}.units.{j}.id");
            let id = checks::id(&key, &unit.id)?;
            if unit_ids.contains(&id) {
                return Err(twice(key, &unit.id, "unit"));
            }
            unit_ids.push(id);
            fit(format!("forces.{i}.units.{j}.name"), &unit.name)?;
        }
    }
    if force_ids.is_empty() {
        let message = format!("the {} side has no force, and would lose at once", side.id());
        return Err(KeyError::new("forces", message));
    }
    Ok(())
}
