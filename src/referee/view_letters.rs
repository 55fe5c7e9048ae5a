//! The views of the map that a message asks for, added to its answer.

use super::letters::Reporter;
use super::play::views::read_view;
use crate::game::Preview;
use crate::orders::Line;
use crate::registry::Sketch;
use crate::report::{Block, Kind, Letter, Part};
use crate::rules::Seat;
use anyhow::Result;
use serde_json::json;

impl Reporter<'_> {
    /// Each view is told in words, and the first becomes the letter's picture.
    pub fn with_views(
        self,
        mut letter: Letter,
        seat: Seat,
        preview: Option<&Preview>,
        lines: &[Line],
    ) -> Result<Letter> {
        if lines.is_empty() {
            return Ok(letter);
        }
        let table = self.state.table_after(preview);
        let (mut shown, mut blocks) = (Vec::new(), Vec::new());
        for line in lines {
            let is_new = |view: &_| shown.iter().all(|(seen, _)| seen != view);
            let Some(view) = read_view(line, seat).ok().filter(is_new) else { continue };
            match self.templates.view(table.as_ref(), &view, seat.into()) {
                Ok(words) => {
                    blocks.extend(words);
                    shown.push((view, &line.text));
                }
                // The dice may have taken a force that the rehearsal had.
                Err(why) => blocks.push(Block::Text(format!("{}: {why}", line.text))),
            }
        }
        if let Some((view, first)) = shown.first() {
            let sketch = letter.sketch.unwrap_or_else(|| Sketch::of(&self.state.game, seat.into()));
            letter.sketch = Some(sketch.showing(view.clone()));
            if shown.len() > 1 {
                blocks.splice(0..0, self.templates.blocks("views.txt", json!({ "first": first }))?);
            }
            if !letter.body.blocks().contains(&Block::Map) {
                blocks.insert(0, Block::Map);
            }
        }
        match letter.kind {
            Kind::Notice => letter.body.prepend(Part::Answer, blocks),
            _ => letter.body.append(Part::Answer, blocks),
        }
        Ok(letter)
    }
}
