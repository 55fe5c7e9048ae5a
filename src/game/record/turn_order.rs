//! Who is on move in a double-blind record whose orders cannot yet be read.

use super::{Entry, RecordLine, Remark, begins_turn};
use crate::game::Scenario;
use crate::rules::Seat;
use serde::Deserialize;
use serde_json::Value;

/// The memory for one line's public events, which are few.
const MOST_WEIGHT: usize = 4 << 20;

/// The side on move after each line.
#[derive(Default)]
pub struct TurnOrder(Vec<Option<Seat>>);

impl TurnOrder {
    pub fn follow(&mut self, scenario: &dyn Scenario, line: &RecordLine) -> Result<(), String> {
        let events =
            line.entry.raw_events().map(|raw| raw.parse_within(MOST_WEIGHT)).transpose()?;
        let events = events.as_ref().map_or(Some(&[][..]), |it| it.as_array().map(Vec::as_slice));
        let (events, mut on_move) =
            (events.ok_or("its events are not a list")?, self.0.last().copied().flatten());
        let is_any_time =
            !events.is_empty() && events.iter().all(is_parley) && line.throws.is_empty();
        match &line.entry {
            Entry::Orders(orders)
                if on_move != Some(scenario.seat(&orders.side)?) && !is_any_time =>
            {
                return Err(format!("the {} side gives orders out of its turn", orders.side));
            }
            Entry::Rollback(rollback) => {
                let earlier = self.0.get((rollback.to as usize).wrapping_sub(1)).copied().flatten();
                let missing =
                    || format!("there is no position at line {} to return to", rollback.to);
                on_move = Some(earlier.ok_or_else(missing)?);
            }
            _ => {}
        }
        for event in events.iter().filter(|event| begins_turn(event)) {
            let next = scenario.seat(event["side"].as_str().unwrap_or_default())?;
            if on_move.replace(next) == Some(next) {
                return Err("it gives one side two turns running".to_owned());
            }
        }
        self.0.push(on_move);
        Ok(())
    }
}

fn is_parley(event: &Value) -> bool {
    use Remark::{DrawAgreed, DrawOffered, Resigned};
    matches!(
        Remark::deserialize(event),
        Ok(DrawAgreed { .. } | DrawOffered { .. } | Resigned { .. })
    )
}
