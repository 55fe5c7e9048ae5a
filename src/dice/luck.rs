//! How the rules ask for dice and cards, and the sources that are not a game's own chain.

use super::deck::Deck;
use super::stream::die;
use super::{Card, Drawn};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::fmt::Arguments;

/// The most dice in one throw.
pub const MOST_DICE: usize = 100;

/// One handful of dice, as the rules and their events see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Throw {
    pub n: u32,
    pub values: SmallVec<[u32; 8]>,
}

impl Throw {
    /// The value of a throw of one die, or the sum of several.
    pub fn total(&self) -> u32 {
        self.values.iter().sum()
    }
}

pub trait Luck {
    /// `None` means that no die is to be had, as in a rehearsal: the rules then take their neutral result.
    /// `purpose` goes into the record, so it is public and its wording belongs to the rules' revision.
    fn throw(&mut self, dice: usize, sides: u32, purpose: Arguments<'_>) -> Option<Throw>;

    /// Puts these cards in place of the deck and its discards, to be shuffled by the next draw.
    fn new_deck(&mut self, _cards: &[Card]) {}

    fn discard(&mut self, _card: Card) {}

    fn draw(&mut self) -> Drawn;

    fn is_rehearsal(&self) -> bool {
        false
    }
}

/// A rehearsal: no dice, and blanks for cards.
pub struct Neutral;

impl Luck for Neutral {
    fn throw(&mut self, _: usize, _: u32, _: Arguments<'_>) -> Option<Throw> {
        None
    }

    fn draw(&mut self) -> Drawn {
        Drawn::Blank
    }

    fn is_rehearsal(&self) -> bool {
        true
    }
}

/// The dice that a case lists.
pub struct Scripted {
    values: std::vec::IntoIter<u32>,
    pub throws: Vec<Vec<u32>>,
    /// Why the script could not serve a throw.
    pub fault: Option<String>,
}

impl Scripted {
    pub fn new(values: Vec<u32>) -> Self {
        Self { values: values.into_iter(), throws: Vec::new(), fault: None }
    }
}

impl Luck for Scripted {
    fn throw(&mut self, dice: usize, sides: u32, purpose: Arguments<'_>) -> Option<Throw> {
        let values: Vec<u32> = self.values.by_ref().take(dice).collect();
        let n = self.throws.len() as u32 + 1;
        let fault = if values.len() < dice {
            format!("the case's dice run out at throw {n}, which needs {dice} for {purpose}")
        } else if let Some(value) = values.iter().find(|value| !(1..=sides).contains(value)) {
            format!("a die of {sides} sides cannot show {value} (throw {n}, for {purpose})")
        } else {
            self.throws.push(values.clone());
            return Some(Throw { n, values: values.into() });
        };
        self.fault.get_or_insert(fault);
        None
    }

    fn draw(&mut self) -> Drawn {
        Drawn::Nothing
    }
}

/// Quick dice and choices that repeat from a seed, for games played in memory.
#[derive(Clone)]
pub struct Seeded {
    words: ChaCha8Rng,
    throws: u32,
    deck: Deck,
}

impl Seeded {
    /// Each `stream` of one `seed` is independent of the others.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut words = ChaCha8Rng::seed_from_u64(seed);
        words.set_stream(stream);
        Self { words, throws: 0, deck: Deck::default() }
    }

    /// An index into a list of this length, which is not empty.
    pub fn below(&mut self, length: usize) -> usize {
        die(&mut self.words, length as u32) as usize - 1
    }
}

impl Luck for Seeded {
    fn throw(&mut self, dice: usize, sides: u32, _: Arguments<'_>) -> Option<Throw> {
        self.throws += 1;
        let values = (0..dice).map(|_| die(&mut self.words, sides)).collect();
        Some(Throw { n: self.throws, values })
    }

    fn new_deck(&mut self, cards: &[Card]) {
        self.deck = Deck::of(cards);
    }

    fn discard(&mut self, card: Card) {
        self.deck.discard(card);
    }

    fn draw(&mut self) -> Drawn {
        if self.deck.is_out() {
            self.deck.shuffle_discards(&mut self.words);
        }
        self.deck.draw()
    }
}
