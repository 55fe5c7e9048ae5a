//! A tabletop order: a table, the facts that the player states for it, and what it is for.

use crate::rules::errata::{self, Mode, Side, WillLevel};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub action: Action,
    /// The text after `for`.
    pub purpose: Option<String>,
}

/// A `side` that is left out is the one on move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    March(Column),
    Supply(Camp),
    Rally(WillLevel),
    Front { side: Option<Side> },
    Loss { cf: u32, percent: u32 },
    Will { side: Option<Side>, adjustment: Adjustment },
    Roll { dice: usize, sides: u32, modifier: i32 },
    Note(String),
    Done,
}

/// A force that marches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub mode: Mode,
    pub units: Option<u32>,
    pub staff: bool,
}

/// A hex that throws for supply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Camp {
    pub cf: Option<u32>,
    pub city: bool,
    pub fortress: bool,
    pub besieged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Adjustment {
    By(i32),
    To(i32),
}

impl Column {
    pub fn result(self, die: u32) -> errata::MarchResult {
        errata::march(self.mode, die, self.units.unwrap_or(1), self.staff)
    }

    pub fn modifier(self) -> i32 {
        errata::size_modifier(self.units.unwrap_or(1)) + i32::from(self.staff) * errata::STAFF_BONUS
    }
}

impl Camp {
    pub fn suffers_siege(self) -> bool {
        self.besieged && !self.fortress
    }

    /// Whether it comes through a Forage result, if the stated facts settle that.
    pub fn can_forage(self) -> Option<bool> {
        let small = self.cf.map(|cf| cf <= errata::MOST_FORAGING);
        if self.city || self.fortress { Some(true) } else { small }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |stated: bool, word: &'static str| if stated { word } else { "" };
        let count = |name, n: Option<u32>| n.map(|n| format!(" {name} {n}")).unwrap_or_default();
        let of = |side: Option<Side>| side.map(|it| format!(" {}", it.id())).unwrap_or_default();
        match self.action {
            Action::March(Column { mode, units, staff }) => {
                let mode = ["", " forced", " rail"][mode as usize];
                write!(f, "march{mode}{}{}", count("units", units), word(staff, " staff"))
            }
            Action::Supply(Camp { cf, city, fortress, besieged }) => {
                write!(f, "supply{}{}", count("cf", cf), word(city, " city"))?;
                write!(f, "{}{}", word(fortress, " fortress"), word(besieged, " besieged"))
            }
            Action::Rally(will) => {
                write!(f, "rally{}", [" will low", "", " will high"][will as usize])
            }
            Action::Front { side } => write!(f, "front{}", of(side)),
            Action::Loss { cf, percent } => write!(f, "loss {cf} {percent}%"),
            Action::Will { side, adjustment } => match adjustment {
                Adjustment::By(change) => write!(f, "will{} {change:+}", of(side)),
                Adjustment::To(will) => write!(f, "will{} set {will}", of(side)),
            },
            Action::Roll { dice, sides, modifier: 0 } => write!(f, "roll {dice}d{sides}"),
            Action::Roll { dice, sides, modifier } => write!(f, "roll {dice}d{sides}{modifier:+}"),
            Action::Note(ref text) => write!(f, "note {text}"),
            Action::Done => write!(f, "done"),
        }?;
        self.purpose.iter().try_for_each(|purpose| write!(f, " for {purpose}"))
    }
}
