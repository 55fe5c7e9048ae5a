//! For owners of the printed game: the turn order, National Will and the errata's tables, with no
//! map and no house rule.

mod events;
mod luck;
mod notation;
mod order;
mod phrasing;
mod play;
mod rule;
mod rule_set;
mod scenario;
#[cfg(test)]
mod tests;

pub use events::{Event, Roll};
pub use order::{Action, Adjustment, Camp, Column, Order};
pub use scenario::{Position, Tabletop};
