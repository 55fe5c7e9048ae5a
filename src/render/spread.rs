//! A position for a screen on which the map is panned and touched: all of it, with no margins.

use serde::Serialize;
use std::collections::BTreeMap;

/// What stays the same through a battle.
#[derive(Serialize)]
pub struct Ground {
    /// Left, top, width and height.
    pub frame: [i32; 4],
    /// The drawings that every layer refers to.
    pub art: &'static str,
    pub svg: String,
    /// A hex's corners, from its centre.
    pub corners: [[i32; 2]; 6],
    pub hexes: BTreeMap<String, Site>,
    pub credit: Option<String>,
}

#[derive(Serialize)]
pub struct Site {
    pub x: i32,
    pub y: i32,
    /// "Custoza, hills"
    pub about: String,
}

/// What stands on the ground. Each counter is in a group whose `data-at` names its hex.
#[derive(Serialize)]
pub struct Spread {
    /// Which of the scenario's grounds it lies on.
    pub ground: usize,
    pub svg: String,
    pub title: String,
    pub when: String,
    pub measure: &'static str,
    pub sides: [Colours; 2],
    /// The hexes that a page opens on.
    pub armies: Vec<String>,
    /// Who is in each hex, in words.
    pub troops: BTreeMap<String, Vec<String>>,
    /// For each seat, the hexes in its enemy's zones.
    pub zones: [Vec<String>; 2],
    /// What a view's shading means.
    pub key: Vec<Meaning>,
}

#[derive(Serialize)]
pub struct Colours {
    pub name: String,
    pub score: String,
    pub coat: &'static str,
    pub facing: &'static str,
    pub trim: &'static str,
}

#[derive(Serialize)]
pub struct Meaning {
    pub colour: Option<&'static str>,
    pub words: String,
}

/// How an event is played out on the map.
#[derive(Default, Serialize)]
pub struct Cue {
    /// The hexes along which a counter goes.
    pub path: Vec<String>,
    /// That counter about the origin, where it may be one of a stack.
    pub counter: Option<String>,
    /// Where an attack comes from.
    pub from: Vec<String>,
    pub at: Option<String>,
    /// The figures that the piece there loses.
    pub lost: u32,
    pub falls: bool,
    /// Numbers, or the names of battle dice's faces.
    pub dice: Vec<String>,
}

pub(super) fn named(all: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    all.into_iter().map(|it| it.to_string()).collect()
}
