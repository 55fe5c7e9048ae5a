//! Whole games in memory.

use crate::dice::Seeded;
use crate::rules::{Choice, Outcome, RuleSet};

/// No scenario needs this many decisions, so a game that reaches it would never end.
const ENDLESS: u64 = 10_000_000;

pub struct Playout {
    pub outcome: Outcome,
    pub decisions: u64,
}

/// Plays at random. A dead end, or a listed choice that is then refused, is a fault in the rules.
pub fn play_out<R: RuleSet>(rules: &R, luck: &mut Seeded) -> Result<Playout, String> {
    let (mut events, mut choices) = (Vec::new(), Vec::new());
    let mut position = rules.open(luck, &mut events);
    let mut draft = R::Draft::default();
    for decisions in 0..ENDLESS {
        let status = rules.status(&position);
        if let Some(outcome) = status.outcome {
            return Ok(Playout { outcome, decisions });
        }
        choices.clear();
        rules.choices(&position, &draft, &mut choices);
        if choices.is_empty() {
            return Err(format!("on turn {} there is no legal choice to pick", status.turn));
        }
        draft = match choices.swap_remove(luck.below(choices.len())) {
            Choice::Draft(next) => next,
            Choice::Order(order) => {
                events.clear();
                rules.apply(&mut position, &order, luck, &mut events).map_err(|refusal| {
                    format!(
                        "\"{}\" was offered, then refused: {refusal}",
                        rules.write(&position, &order)
                    )
                })?;
                R::Draft::default()
            }
        };
    }
    Err(format!("the game has not ended after {ENDLESS} decisions"))
}
