//! Which picture of a position is wanted.

use super::Seat;
use crate::orders::{Name, Refusal, Words};
use serde::{Deserialize, Serialize};

/// Each is made of public facts alone. A `Seat` is the side for which it is worked out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// The picture of a report, which may close in on the action.
    #[default]
    Report,
    /// The whole map.
    All,
    /// Where one of the side's pieces can get. The name is as it was typed.
    Reach(Seat, String),
    /// What the side's enemy could attack in its next turn.
    Threats(Seat),
    Supply(Seat),
    /// The hexes of an attack that is being chosen from a menu.
    Aim {
        from: Vec<String>,
        at: Vec<String>,
    },
}

impl View {
    /// The heading of the manual that a refusal cites.
    pub const RULE: &str = "Orders";

    /// Reads the words that follow `map`.
    pub fn read(words: &mut Words<'_>, seat: Seat) -> Result<Self, Refusal> {
        let view = match words.next().map(|word| (word.key.as_str(), &word.typed)) {
            None => Self::Report,
            Some(("all", _)) => Self::All,
            Some(("threats" | "threat", _)) => Self::Threats(seat),
            Some(("supply", _)) => Self::Supply(seat),
            Some(("reach", _)) => {
                words.eat("of");
                Self::Reach(seat, Name::of(words.until(&[])).typed)
            }
            Some((_, typed)) => {
                let hint = "Send \"map\" alone, or with \"reach FORCE\", \"threats\", \"supply\" or \"all\".";
                return Err(
                    Refusal::unreadable(format!("There is no map of \"{typed}\".")).hint(hint)
                );
            }
        };
        words.finish().map(|()| view)
    }

    pub fn too_early() -> Refusal {
        Refusal::new("Joining", "The game has not started.").hint("The plain map shows the set-up.")
    }
}
