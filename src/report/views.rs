//! A view of the map, in words.

use super::{Block, Templates};
use crate::game::Table;
use crate::orders::Refusal;
use crate::rules::{Audience, View};

impl Templates {
    /// All that the picture shows, under a heading.
    pub fn view(
        &self,
        table: Option<&Table>,
        view: &View,
        reader: Audience,
    ) -> Result<Vec<Block>, Refusal> {
        let table = table.ok_or_else(View::too_early)?;
        // Only the fog makes one reader's map differ from another's.
        let reader = if table.scenario.is_foggy() { reader } else { Audience::Public };
        let (scenario, facts) = (&*table.scenario, table.board.view_facts(view, reader)?);
        Ok(Block::read(&match view {
            View::Report | View::All | View::Aim { .. } => self.situation(table, reader),
            _ => self.told(&format!("{}/view.txt", scenario.rules()), scenario, "view", facts),
        }))
    }
}
