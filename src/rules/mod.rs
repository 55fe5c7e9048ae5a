//! The games, as pure state machines behind the traits of `rule_set`.
//!
//! An order is read without a board (`parse`), tied to pieces on the rehearsal's board (`bind`), and
//! then carried out twice (`apply`): on the rehearsal's board with no dice, and on the real one.

mod chance;
pub mod errata;
mod menu;
mod mistyped;
pub mod operational;
mod rule_set;
mod seat;
pub mod source;
pub mod tabletop;
pub mod tactical;
mod view;

pub use chance::{Chance, Measure, Stake};
pub use menu::{Item, List, Menu, Spot, Then};
pub use rule_set::{
    AddedField, CaseOpening, Choice, Deed, Description, Disclosure, Heading, Meaning, Menus,
    Notation, Phrasing, RuleSet, Rules, SideHeading, Status, Timing,
};
pub use seat::{Audience, Outcome, Seat};
pub use source::{FileError, KeyError, Source};
pub use view::View;
