//! Seats, codes, deadlines and moderation, for players on any channel.
//!
//! A game is a plain value, `GameState`. `setup`, `play` and `time` change it, and list what must
//! follow as `Effects`. Only `shell` touches the database.

mod calls;
mod clock_letters;
mod denied;
mod effects;
mod letters;
mod people;
mod play;
mod setup;
mod shell;
mod state;
mod time;
mod view_letters;
mod witness_wait;

pub use denied::{Denied, denied};
pub use effects::{Note, Topic};
pub use people::club::{Club, Moderator};
pub use people::code::{Challenge, Code, Purpose};
pub use people::policy::{Addresses, Policy};
pub use play::draft::{Edit, Shown};
pub use play::message::{Command, Content, agreement, spectator};
pub use play::moderation::{ActionDetails, ModeratorAction, Ruling};
pub use play::orders::THE_REFEREE;
pub use setup::catch_up::{catch_up, restart};
pub use setup::joining::{
    expire_invitation, public_text, readdress, remind_invited, seat_on_offer,
};
pub use setup::new_game::NewGame;
pub use shell::asking::can_be_witnessed;
pub use shell::codes::{self, Issued};
pub use shell::drafts::{self, DraftView};
pub use shell::lateness::Late;
pub use shell::links::{Lapsed, Link};
pub use shell::open_game::OpenGame;
pub use shell::referee::Referee;
pub use shell::requests::{Answer, Request, Sender, Verdict};
pub use shell::sitting::{self, Given, Look, Sending};
pub use state::{GameState, Proposal};
pub use time::amendment::Amendment;
pub use time::dates::{stored_zone, written, zone};
pub use time::deadlines::{mark_unreachable, send_report_again, tell_venue_lost};
pub use time::terms::{Expiry, Terms, minutes_or_months, roughly, span, spoken};

#[cfg(test)]
mod tests;
