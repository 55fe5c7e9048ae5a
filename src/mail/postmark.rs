//! How a reply or a bounce shows which game it is about.

use crate::channel::with_unicode_domain;
use crate::dice::Hash;
use crate::store::games::GameRow;
use regex::bytes::Regex;
use std::sync::LazyLock;

/// Goes out in a letter's Message-ID and comes back in its bounce. Nobody can make another's, so a
/// forged bounce cannot stop a clock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Postmark {
    pub game: String,
    pub seal: String,
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

impl Postmark {
    pub fn new(game: &GameRow, address: &str) -> Self {
        let mut seal = Hash::of(format!("postmark\n{address}\n{}", game.secrets)).to_string();
        seal.truncate(16);
        Self { game: game.id.clone(), seal }
    }

    /// Version 0.1.0 sealed an international domain as it was typed.
    pub fn is_for(&self, game: &GameRow, address: &str) -> bool {
        [address, &with_unicode_domain(address)].iter().any(|it| Self::new(game, it) == *self)
    }

    /// The one in a Message-ID of ours.
    pub fn find(text: &[u8]) -> Option<Self> {
        static ID: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?-u)[0-9a-z]{20}\.([0-9a-z]{6})\.([0-9a-f]{16})@"));
        let (_, parts) = ID.captures(text)?.extract();
        let [game, seal] = parts.map(|part| String::from_utf8_lossy(part).into_owned());
        Some(Self { game, seal })
    }
}

/// The game that a subject of ours names.
pub fn game_in(subject: &str) -> Option<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)\[game ([0-9a-z]{6})\]"));
    let game = TAG.captures(subject.as_bytes())?.get(1)?;
    Some(String::from_utf8_lossy(game.as_bytes()).to_lowercase())
}
