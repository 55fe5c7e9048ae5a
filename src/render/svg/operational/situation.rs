//! All that a picture can show of a game.

use super::action::Action;
use super::counters::Stack;
use super::crop::Cell;
use super::places::Place;
use super::theatre::Theatre;
use crate::render::svg::colours::Livery;
use std::collections::{BTreeMap, BTreeSet};

pub struct Situation<'a> {
    pub theatre: Theatre<'a>,
    pub stacks: BTreeMap<Cell, Stack<'a>>,
    pub places: Vec<Place>,
    pub sources: Vec<(Cell, Livery)>,
    pub action: Action<'a>,
    /// In the fog, the hexes that the reader cannot see.
    pub unseen: Option<BTreeSet<Cell>>,
}

impl Situation<'_> {
    /// The hexes that have forces, each with their side.
    pub fn armies(&self) -> impl Iterator<Item = (Cell, Livery)> {
        self.stacks.iter().filter_map(|(&cell, stack)| Some((cell, stack.side()?)))
    }
}
