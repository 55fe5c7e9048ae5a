//! Scenario files as they are written: one battle, or a campaign that names several.

use super::numbers::{DEFAULTS, NumbersFile};
use super::{Battlefield, Edge, Kind, Side, Tactical};
use crate::hex::pointy::Hex;
use crate::rules::{FileError, KeyError, Source};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::collections::BTreeMap;

const MOST_BATTLES: usize = 12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BattleFile {
    pub title: String,
    #[serde(skip_serializing)]
    rules: IgnoredAny,
    pub date: String,
    pub briefing: String,
    pub first: Option<Side>,
    /// For each side.
    pub turns: Option<i64>,
    pub train: bool,
    pub sides: SidesFile,
    pub terrain: BTreeMap<String, Vec<Hex>>,
    pub places: Vec<Place>,
    pub railway: Option<Railway>,
    pub pieces: Vec<PieceFile>,
    #[serde(skip_serializing)]
    house: IgnoredAny,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SidesFile {
    pub bourbon: SideFile,
    pub garibaldini: SideFile,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SideFile {
    pub briefing: String,
    pub edge: Option<Edge>,
    pub hand: Option<i64>,
    pub medals: Option<i64>,
    pub objectives: Vec<Hex>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub name: SmolStr,
    pub at: Hex,
    /// Other names that orders may use.
    #[serde(default)]
    pub also: Vec<SmolStr>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Railway {
    /// From one end to the other; each hex touches the next.
    pub track: Vec<Hex>,
    pub destination: Option<Hex>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PieceFile {
    pub side: Side,
    pub kind: Kind,
    pub at: Hex,
    pub name: Option<SmolStr>,
    pub strength: Option<i64>,
    pub wagon: Option<Hex>,
    #[serde(default)]
    pub carries: Vec<Kind>,
    /// The names of the units in `carries`.
    #[serde(default)]
    pub passengers: Vec<SmolStr>,
    /// It takes part only when the scenario's `train` option is this.
    pub if_train: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CampaignFile {
    #[serde(default)]
    title: String,
    #[serde(rename = "rules")]
    _rules: IgnoredAny,
    #[serde(default)]
    briefing: String,
    battles: Vec<String>,
    train: Option<bool>,
    house: Option<IgnoredAny>,
}

/// A whole scenario, as a record holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    rules: String,
    pub title: String,
    pub briefing: String,
    battles: Vec<Battle>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Battle {
    battle: BattleFile,
    numbers: NumbersFile,
}

impl Battle {
    /// `house` is the file whose house rules hold.
    fn read(source: &Source, house: &Source, train: Option<bool>) -> Result<Self, FileError> {
        let mut battle: BattleFile = source.scenario()?;
        battle.train = train.unwrap_or(battle.train);
        let numbers = house.house_rules(DEFAULTS)?;
        Battlefield::new(&battle, &numbers).map_err(|error| {
            if error.key.starts_with("house") { house } else { source }.locate(error)
        })?;
        Ok(Self { battle, numbers })
    }
}

impl Scenario {
    pub fn read(source: &Source) -> Result<Self, FileError> {
        let rules = "tactical".to_owned();
        if !source.scenario::<toml::Table>()?.contains_key("battles") {
            let only = Battle::read(source, source, None)?;
            let (title, briefing) = (only.battle.title.clone(), only.battle.briefing.clone());
            return Ok(Self { rules, title, briefing, battles: vec![only] });
        }
        let CampaignFile { title, briefing, battles, train, house, .. } = source.scenario()?;
        check_count(battles.len()).map_err(|error| source.locate(error))?;
        let read = |(n, path): (usize, &String)| {
            let file = source.open(&format!("battles.{n}"), path)?;
            Battle::read(&file, if house.is_some() { source } else { &file }, train)
        };
        let battles = battles.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        Ok(Self { rules, title, briefing, battles })
    }

    pub fn check(self) -> Result<Tactical, KeyError> {
        check_count(self.battles.len())?;
        check_text("title", &self.title, 200)?;
        check_text("briefing", &self.briefing, 4_000)?;
        let field = |each: &Battle| Battlefield::new(&each.battle, &each.numbers);
        let battles = self.battles.iter().map(field).collect::<Result<_, _>>()?;
        Ok(Tactical { battles, scenario: self })
    }
}

fn check_count(battles: usize) -> Result<(), KeyError> {
    if (1..=MOST_BATTLES).contains(&battles) {
        return Ok(());
    }
    Err(KeyError::new("battles", format!("a campaign has from 1 to {MOST_BATTLES} battles")))
}

pub fn check_text(key: &str, text: &str, most: usize) -> Result<(), KeyError> {
    match text.chars().nth(most) {
        Some(_) => Err(KeyError::new(key, format!("this may be {most} characters long at most"))),
        None => Ok(()),
    }
}

/// A name goes into lists and menus, so it is one short line.
pub fn check_name(key: &str, name: &str) -> Result<(), KeyError> {
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(KeyError::new(key, "a name is one line, and not an empty one"));
    }
    check_text(key, name, 40)
}

pub fn bounded(key: &str, number: Option<i64>, default: u16, most: u16) -> Result<u16, KeyError> {
    let number = number.unwrap_or(default.into());
    let fit = u16::try_from(number).ok().filter(|fit| (1..=most).contains(fit));
    fit.ok_or_else(|| {
        KeyError::new(key, format!("{number} is out of range: it must be 1 to {most}"))
    })
}
