//! Scenario and map files, key for key, before any check of their sense.

use crate::hex::flat::{Hex, Hexside};
use crate::rules::errata::{Class, Side};

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use smol_str::SmolStr;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    pub title: String,
    pub rules: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edition: Option<u32>,
    pub year: u32,
    pub turns: u32,
    pub first: Option<Side>,
    #[serde(default, deserialize_with = "date")]
    pub date: Option<String>,
    #[serde(default)]
    pub briefing: String,
    pub map: MapTable,
    #[serde(default)]
    pub terrain: TerrainTable,
    #[serde(default)]
    pub places: Vec<Place>,
    #[serde(default)]
    pub rivers: Vec<River>,
    #[serde(default)]
    pub railways: Vec<Railway>,
    #[serde(default)]
    pub waters: Vec<Water>,
    #[serde(default)]
    pub sides: SidesTable,
    #[serde(default)]
    pub forts: Vec<FortEntry>,
    pub forces: Vec<ForceEntry>,
    #[serde(default)]
    pub objectives: Vec<ObjectiveEntry>,
    #[serde(default)]
    pub fronts: Vec<Front>,
    /// Read apart, over the bundled numbers.
    #[serde(default, rename = "house", skip_serializing)]
    _house: Option<IgnoredAny>,
}

/// TOML lets a date go with or without quotes.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::deserialize(deserializer)?.map(|date| match date {
        toml::Value::String(text) => text,
        other => other.to_string(),
    }))
}

impl ScenarioFile {
    /// The map keys that the scenario itself has.
    pub fn own_map(&self) -> MapFile {
        MapFile {
            map: self.map.clone(),
            terrain: self.terrain.clone(),
            places: self.places.clone(),
            rivers: self.rivers.clone(),
            railways: self.railways.clone(),
            waters: self.waters.clone(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapFile {
    pub map: MapTable,
    pub terrain: TerrainTable,
    pub places: Vec<Place>,
    pub rivers: Vec<River>,
    pub railways: Vec<Railway>,
    pub waters: Vec<Water>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapTable {
    pub columns: Option<u32>,
    pub rows: Option<u32>,
    pub credit: Option<String>,
    pub file: Option<String>,
    pub window: Option<Vec<Hex>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainTable {
    pub clear: Vec<Hex>,
    pub hills: Vec<Hex>,
    pub marsh: Vec<Hex>,
    pub pass: Vec<Hex>,
    pub mountain: Vec<Hex>,
    pub lake: Vec<Hex>,
    pub sea: Vec<Hex>,
    pub city: Vec<Hex>,
    pub fort_site: Vec<Hex>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    pub at: Hex,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct River {
    pub name: Option<String>,
    #[serde(default)]
    pub great: bool,
    /// Listed downstream.
    pub hexsides: Vec<Hexside>,
    #[serde(default)]
    pub bridges: Vec<Hexside>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Railway {
    pub name: Option<String>,
    pub opened: Option<u32>,
    pub track: Vec<Hex>,
}

/// A caption for a lake or a sea.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Water {
    pub name: String,
    pub at: Hex,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SidesTable {
    pub austrian: SideTable,
    pub italian: SideTable,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SideTable {
    pub will: Option<u32>,
    pub staff: u32,
    pub rail: u32,
    pub replacements: u32,
    pub sources: Vec<String>,
    pub briefing: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FortEntry {
    pub side: Side,
    pub at: String,
    pub cf: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ForceEntry {
    pub side: Side,
    pub id: SmolStr,
    pub name: Option<String>,
    pub commander: Option<String>,
    pub at: String,
    pub arrives: Option<u32>,
    pub units: Vec<UnitEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnitEntry {
    pub id: SmolStr,
    pub name: Option<String>,
    pub cf: u32,
    #[serde(default)]
    pub class: Class,
    #[serde(default)]
    pub arm: Arm,
    #[serde(default)]
    pub demoralized: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectiveEntry {
    pub at: String,
    pub value: u32,
    pub held_by: Option<Side>,
}

/// A distant front: one throw on the National Will table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Front {
    pub name: String,
    pub side: Side,
    pub turn: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arm {
    #[default]
    Infantry,
    Cavalry,
}
