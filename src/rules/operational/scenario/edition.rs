//! Which edition a scenario plays by, with all its house numbers.

use super::first_edition::FirstEdition;
use super::numbers::House;
use super::second_edition::SecondEdition;
use crate::rules::{FileError, KeyError, Source};
use serde::Serialize;
use serde_json::Value;

/// It is stored as the `[house]` table alone, since the scenario has the edition's number.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Edition {
    First(FirstEdition),
    Second(SecondEdition),
}

fn unknown(number: u32) -> KeyError {
    KeyError::new("edition", format!("`edition` must be 1 or 2, not {number}"))
}

impl Edition {
    pub fn read(number: Option<u32>, source: &Source) -> Result<Self, FileError> {
        match number {
            None | Some(1) => source.house_rules("rules/operational.toml").map(Self::First),
            Some(2) => source.house_rules("rules/operational-2.toml").map(Self::Second),
            Some(other) => Err(source.locate(unknown(other))),
        }
    }

    pub fn from_json(number: Option<u32>, house: Value) -> Result<Self, KeyError> {
        let edition = match number {
            None | Some(1) => serde_json::from_value(house).map(Self::First),
            Some(2) => serde_json::from_value(house).map(Self::Second),
            Some(other) => return Err(unknown(other)),
        };
        edition.map_err(|error| KeyError::new("house", error.to_string()))
    }

    pub fn second(&self) -> Option<&SecondEdition> {
        match self {
            Self::First(_) => None,
            Self::Second(numbers) => Some(numbers),
        }
    }

    /// Checks every number, and gives those that both editions have.
    pub fn house(&self) -> Result<House, KeyError> {
        let house = match self {
            Self::First(numbers) => numbers.check().map(|()| numbers.house()),
            Self::Second(numbers) => numbers.check().map(|()| numbers.house()),
        }?;
        house.check().map(|()| house)
    }
}
