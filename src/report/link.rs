//! What a link to the board opens, and how its secret is kept out of what others read.

use crate::rules::Seat;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::LazyLock;

/// Every secret begins with it, so that one can be found in a player's words.
pub const SECRET_MARK: &str = "key-";

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    // A mail program may have wrapped the link, or a scanner have put it inside one of its own.
    let pattern = r"(?i)[^\s;]*(#|%23)key-[^\s;]*|key-[0-9a-z]{32}";
    Regex::new(pattern).expect("a fixed pattern")
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "page", rename_all = "snake_case")]
pub enum Grant {
    Seat {
        game: String,
        seat: Seat,
        era: Era,
    },
    /// Whichever seat is on move, for two people at one screen.
    Hotseat {
        game: String,
    },
    Watch {
        game: String,
    },
    /// For anyone, while the players' agreement of this number stands.
    Shared {
        game: String,
        agreement: u32,
    },
    Games,
    /// The same for a member of one server, who sees that server's club.
    ServerGames {
        scope: String,
        /// Where a game that they offer is posted.
        place: Option<String>,
        /// Whether the server's settings let them join, if that is known.
        welcome: Option<bool>,
    },
    Desk,
    /// For someone whom one server, and not the settings, has made a moderator.
    ServerDesk {
        scope: String,
        place: String,
        name: String,
    },
}

/// A seat's links are good until its era has passed theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Era {
    /// The length of the record when the seat last changed hands.
    pub tenure: u32,
    /// Rises as each of the seat's turns begins.
    pub turn: u32,
}

impl Era {
    pub fn next(self) -> Self {
        Self { turn: self.turn + 1, ..self }
    }

    pub fn admits(self, link: Self) -> bool {
        self.tenure == link.tenure && self.turn <= link.turn
    }
}

impl Grant {
    pub fn game(&self) -> Option<&str> {
        match self {
            Self::Seat { game, .. }
            | Self::Hotseat { game }
            | Self::Watch { game }
            | Self::Shared { game, .. } => Some(game),
            Self::Games | Self::ServerGames { .. } | Self::Desk | Self::ServerDesk { .. } => None,
        }
    }
}

pub fn without_links(text: &str) -> Cow<'_, str> {
    LINK.replace_all(text, "(link removed)")
}
