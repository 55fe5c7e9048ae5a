//! What must follow from a change to a game. It is only data until the shell commits it.

use crate::channel::Account;
use crate::game::NewLines;
use crate::game::record::RecordLine;
use crate::rules::Seat;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default)]
pub struct Effects {
    /// The record's new lines.
    pub written: NewLines,
    /// The lines before those, if no report has told of them yet.
    pub untold: Vec<RecordLine>,
    /// What the players are told beside those lines.
    pub notes: Vec<Note>,
    /// What the moderators are told.
    pub alerts: Vec<Note>,
    /// The seats whose codes are replaced.
    pub new_codes: [bool; 2],
    /// This seat's aliases may no longer use its codes.
    pub aliases_revoked: Option<Seat>,
    /// This seat's member has changed a preference.
    pub preferences_changed: Option<Seat>,
    pub new_watchers: Vec<Account>,
    /// The seats that have a new player.
    pub newly_seated: [bool; 2],
    /// The seats that are sent their report again.
    pub resent: [bool; 2],
    /// This seat has had its fill of letters for the day, and will learn of this later.
    pub spared: Option<Seat>,
    /// Who has lost their seat.
    pub replaced: Option<Account>,
    /// Its sender offered a draw that they had offered already.
    pub draw_repeated: bool,
    /// This seat gets a receipt in place of the news.
    pub answered: Option<Seat>,
    /// This seat's receipt is not sent, since the report with the dice should follow at once.
    pub receipt_deferred: Option<Seat>,
    /// This seat's report is the receipt for orders that have waited for their dice.
    pub receipt_for: Option<Seat>,
    /// This seat is sent its report again, and the other nothing.
    pub reminded: Option<Seat>,
    /// The news is that letters to this account fail, so it is sent none.
    pub unreachable: Option<Account>,
}

impl Effects {
    /// Whether the record has grown.
    pub fn moved(&self) -> bool {
        !self.written.lines.is_empty()
    }

    pub fn tell_everyone(&mut self, note: Note) {
        self.alerts.push(note.clone());
        self.notes.push(note);
    }
}

/// News that is not in the record. `templates/notes.txt` words it, and a `side` is a side's id.
#[derive(Clone, Serialize)]
#[serde(tag = "note", rename_all = "snake_case")]
pub enum Note {
    Joined {
        side: &'static str,
    },
    /// This side has asked for the game, as a rematch.
    Rematch {
        side: &'static str,
    },
    /// This side had offered the game to anyone.
    OfferTaken {
        side: &'static str,
    },
    /// The invitation expires in so long.
    Unanswered {
        left: String,
    },
    Said {
        side: &'static str,
        lines: Vec<String>,
        /// The opponent has yet to join, and is told when they do.
        kept: bool,
    },
    Away {
        side: &'static str,
        /// It begins on a later day.
        booked: bool,
    },
    Proposed {
        side: &'static str,
        topic: Topic,
        spectator: Option<String>,
        /// The spectator is whoever has a link.
        by_link: bool,
    },
    /// It has a letter of its own, since a club's `notes.txt` may be older than it.
    Refused {
        side: &'static str,
        topic: Topic,
    },
    Watching {
        spectator: String,
    },
    Shared,
    NoLongerShared {
        side: &'static str,
    },
    Reminder {
        side: &'static str,
    },
    Late {
        side: &'static str,
    },
    Expired {
        side: &'static str,
    },
    /// The club's holidays have changed. It has a letter of its own too.
    Holiday {
        cut_short: bool,
    },
    /// Likewise.
    FromModerator {
        by: String,
        text: String,
    },
    /// `why` may name an address, so only the moderators are told it.
    Bouncing {
        side: &'static str,
        #[serde(skip)]
        why: String,
    },
    /// The side on move has not been sent its report, or another letter.
    Undelivered {
        side: &'static str,
    },
    VenueLost {
        why: String,
    },
    #[serde(rename = "thread_replaced")]
    VenueReplaced,
    Stuck {
        side: &'static str,
    },
    /// How the wait for the witness stands, which `letters/awaited.txt` words.
    Witness,
    ComputerFailed {
        side: &'static str,
    },
}

/// What one player may ask the other to agree to.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Pause,
    Undo,
    Watch,
}
