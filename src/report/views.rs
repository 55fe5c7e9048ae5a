//! A view of the map, in words.

use super::{Block, Templates};
use crate::game::Table;
use crate::orders::Refusal;
use crate::rules::{Audience, View};

impl Templates {
    /// All that the picture shows, under a heading.
    pub fn view(&self, table: Option<&Table>, view: &View) -> Result<Vec<Block>, Refusal> {
        let table = table.ok_or_else(View::too_early)?;
        let (scenario, facts) = (&*table.scenario, table.board.view_facts(view, Audience::Public)?);
        Ok(Block::read(&match view {
            View::Report | View::All | View::Aim { .. } => self.situation(table, Audience::Public),
            _ => self.told(&format!("{}/view.txt", scenario.rules()), scenario, "view", facts),
        }))
    }
}
