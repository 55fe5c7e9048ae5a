//! A game's record: its lines, and writing, reading, replaying and verifying them.

mod asking;
mod earlier;
mod hidden;
mod lines;
pub mod luck;
mod odds;
mod parting;
mod quoted;
mod raw;
pub mod reading;
mod remark;
pub mod replaying;
mod scrutiny;
mod sealed;
mod signatures;
mod turn_order;
pub mod verifying;
pub mod writing;

pub use hidden::{Hidden, Opened};
pub use lines::{
    Act, Created, Door, EndedBy, Ending, Entry, FORMAT, MOST_BYTES, Moderation, Orders, RecordLine,
    Rollback, SECOND_FORMAT, Via,
};
pub use luck::SideLuck;
pub use odds::{Odds, WorkBudget};
pub use parting::Relation;
pub use quoted::{Found, Quoted};
pub use raw::RawJson;
pub use reading::{Record, RecordError};
pub use remark::{Remark, begins_turn};
pub use replaying::{Replay, ScenarioLoader};
pub use scrutiny::{MOST_UNDOINGS, Scrutiny, Undoing};
pub use sealed::{LONGEST_URL, Pending, Sealed, SealedStep, Witness, Witnessed, may_interrupt};
pub use signatures::{check_line, sign_line};
