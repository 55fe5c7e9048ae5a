//! The deck, which lies outside the position so that a rehearsal cannot draw from it.

use super::stream::die;
use rand_chacha::rand_core::Rng;
use serde::{Deserialize, Serialize};

/// A kind of card: its place among the rule set's card names, sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Card(pub u8);

/// What a draw gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawn {
    Card(Card),
    /// A card whose face is unknown here: in a rehearsal, or in a record whose deck secret is not out.
    Blank,
    /// No card at all: a case draws none.
    Nothing,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Deck {
    /// The next card is the last.
    pile: Vec<Card>,
    discards: Vec<Card>,
}

impl Deck {
    /// A deck that its first draw will shuffle.
    pub fn of(cards: &[Card]) -> Self {
        Self { pile: Vec::new(), discards: cards.to_vec() }
    }

    pub fn discard(&mut self, card: Card) {
        self.discards.push(card);
    }

    /// Whether the next draw must wait for `shuffle_discards`.
    pub fn is_out(&self) -> bool {
        self.pile.is_empty() && !self.discards.is_empty()
    }

    pub fn shuffle_discards(&mut self, words: &mut impl Rng) {
        self.pile.append(&mut self.discards);
        self.shuffle_pile(words);
    }

    pub fn shuffle_pile(&mut self, words: &mut impl Rng) {
        self.pile.sort_unstable();
        for i in (1..self.pile.len()).rev() {
            self.pile.swap(i, die(words, i as u32 + 1) as usize - 1);
        }
        self.pile.reverse();
    }

    pub fn draw(&mut self) -> Drawn {
        self.pile.pop().map_or(Drawn::Nothing, Drawn::Card)
    }
}
