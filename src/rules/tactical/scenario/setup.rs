//! A scenario that has passed its checks: one battle, or a campaign of several.

use super::checks::check_text;
use super::numbers::DEFAULTS;
use crate::rules::tactical::{BattleFile, Battlefield, NumbersFile};
use crate::rules::{FileError, KeyError, Source};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

const MOST_BATTLES: usize = 12;

/// One battle, or a campaign of several.
pub struct Tactical {
    pub battles: Vec<Battlefield>,
    pub scenario: ScenarioFile,
}

impl Tactical {
    pub fn load(source: &Source) -> Result<Self, FileError> {
        ScenarioFile::read(source)?.check().map_err(|error| source.locate(error))
    }

    pub fn title(&self) -> &str {
        Some(self.scenario.title.trim()).filter(|title| !title.is_empty()).unwrap_or("Untitled")
    }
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
pub struct ScenarioFile {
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

impl ScenarioFile {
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
