//! A game's real dice and deck: thrown from the host's chain, or again from the links in a record.

use super::deck::Deck;
use super::{Card, Chain, Drawn, Hash, Luck, Throw, stream};
use crate::signing::PrivateKey;
use serde::{Deserialize, Serialize};
use std::fmt::Arguments;

/// What the host commits to before anyone joins.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secrets {
    pub chain: Chain,
    pub deck: Hash,
    /// It signs the record. A game from before there were signatures has none.
    #[serde(default)]
    pub key: Option<PrivateKey>,
}

impl Secrets {
    pub fn random() -> Result<Self, getrandom::Error> {
        Ok(Self { chain: Chain::ending_in(Hash::random()?), deck: Hash::random()?, key: None })
    }
}

/// A throw as the record holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thrown {
    pub n: u32,
    pub link: Hash,
    pub sides: u32,
    pub values: Vec<u32>,
    /// The record of a double-blind game has none.
    #[serde(rename = "for", default, skip_serializing_if = "String::is_empty")]
    pub purpose: String,
}

/// How far a game has gone through its chain and its deck.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dice {
    pub salt: Hash,
    /// The number of the last link used.
    pub spent: u32,
    /// How many cards have been drawn.
    pub drawn: u32,
    shuffles: u32,
    deck: Deck,
}

impl Dice {
    pub fn new(salt: Hash) -> Self {
        Self { salt, spent: 0, drawn: 0, shuffles: 0, deck: Deck::default() }
    }

    pub fn take_deck(&mut self, earlier: Self) {
        self.deck = earlier.deck;
    }

    /// Gives up the links up to `n` and as many shuffles, then shuffles the undrawn cards anew.
    pub fn pass_over(&mut self, n: u32, deck_secret: Option<Hash>) {
        self.shuffles += n.saturating_sub(self.spent) + 1;
        self.spent = self.spent.max(n);
        if let Some(secret) = deck_secret {
            self.deck.shuffle_pile(&mut stream::for_shuffle(secret, self.salt, self.shuffles));
        }
    }
}

/// Where links come from.
#[derive(Clone, Copy)]
pub enum Links<'a> {
    Host(&'a Secrets),
    /// One line's throws, and the deck secret once the record shows it.
    Recorded(&'a [Thrown], Option<Hash>),
}

impl Links<'_> {
    fn link(self, n: u32) -> Option<Hash> {
        match self {
            Self::Host(secrets) => secrets.chain.link(n),
            Self::Recorded(throws, _) => {
                let index = n.checked_sub(throws.first()?.n)?;
                throws.get(index as usize).map(|throw| throw.link)
            }
        }
    }

    pub fn deck_secret(self) -> Option<Hash> {
        match self {
            Self::Host(secrets) => Some(secrets.deck),
            Self::Recorded(_, deck_secret) => deck_secret,
        }
    }
}

/// The luck of one record line.
pub struct Committed<'a> {
    dice: &'a mut Dice,
    links: Links<'a>,
    witnessed: Option<Hash>,
    thrown: Vec<Thrown>,
    /// The purpose of the first throw for which there was no link.
    unserved: Option<String>,
}

impl<'a> Committed<'a> {
    pub fn new(dice: &'a mut Dice, links: Links<'a>) -> Self {
        Self { dice, links, witnessed: None, thrown: Vec::new(), unserved: None }
    }

    /// Mixes a witness's value into every throw.
    pub fn with(self, witnessed: Option<Hash>) -> Self {
        Self { witnessed, ..self }
    }

    /// The throws made, or the purpose of one that could not be.
    pub fn finish(self) -> Result<Vec<Thrown>, String> {
        self.unserved.map_or(Ok(self.thrown), Err)
    }
}

impl Luck for Committed<'_> {
    fn throw(&mut self, dice: usize, sides: u32, purpose: Arguments<'_>) -> Option<Throw> {
        let n = self.dice.spent + 1;
        let purpose = purpose.to_string();
        let Some(link) = self.links.link(n) else {
            self.unserved.get_or_insert(purpose);
            return None;
        };
        self.dice.spent = n;
        let values = stream::values(link, self.dice.salt, self.witnessed, dice, sides);
        let throw = Throw { n, values: values.as_slice().into() };
        self.thrown.push(Thrown { n, link, sides, values, purpose });
        Some(throw)
    }

    fn new_deck(&mut self, cards: &[Card]) {
        self.dice.deck = Deck::of(cards);
    }

    fn discard(&mut self, card: Card) {
        self.dice.deck.discard(card);
    }

    fn draw(&mut self) -> Drawn {
        self.dice.drawn += 1;
        let Some(secret) = self.links.deck_secret() else {
            return Drawn::Blank;
        };
        let Dice { salt, shuffles, deck, .. } = self.dice;
        if deck.is_out() {
            *shuffles += 1;
            deck.shuffle_discards(&mut stream::for_shuffle(secret, *salt, *shuffles));
        }
        deck.draw()
    }
}
