//! Scenario files as they are written: one battle, or a campaign that names several.

use crate::hex::pointy::Hex;
use crate::rules::tactical::{Edge, Kind, Side};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::collections::BTreeMap;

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
