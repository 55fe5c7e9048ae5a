//! The dice of the search. None of them is a game's own.

use super::leaning::scramble;
use crate::dice::{Card, Drawn, Luck, Seeded, Throw};
use std::fmt::{Arguments, Write};

/// One imagined run of luck. A throw's purpose fixes its dice, so candidates that make the same throw
/// fare alike in it; and over each six samples a die shows every face, so few samples go far.
pub struct Sample {
    seed: u64,
    number: usize,
    /// The purposes so far, since one that comes again must have new dice.
    thrown: Vec<u64>,
    /// It deals the cards.
    pub rng: Seeded,
}

impl Sample {
    pub fn new(seed: u64, number: usize) -> Self {
        Self { seed, number, thrown: Vec::new(), rng: Seeded::new(seed, number as u64) }
    }

    fn die(&self, key: u64, sides: usize) -> u32 {
        let key = scramble(key ^ scramble((self.number / sides) as u64));
        let rank = |face: usize| scramble(key ^ face as u64);
        let own = rank(self.number % sides);
        (0..sides).filter(|&face| rank(face) <= own).count() as u32
    }
}

/// Hashes the last word of a purpose, which is the force or the hex that the throw is about.
struct Digest(u64);

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        let mix = |hash: u64, byte| {
            if byte == b' ' { 0 } else { hash.wrapping_mul(131) ^ u64::from(byte) }
        };
        self.0 = text.bytes().fold(self.0, mix);
        Ok(())
    }
}

impl Luck for Sample {
    fn throw(&mut self, dice: usize, sides: u32, purpose: Arguments<'_>) -> Option<Throw> {
        let mut digest = Digest(0);
        digest.write_fmt(purpose).ok()?;
        let before = self.thrown.iter().filter(|&&it| it == digest.0).count();
        self.thrown.push(digest.0);
        let key = scramble(digest.0 ^ scramble(self.seed)) ^ (before as u64) << 32;
        let values = (0..dice as u64).map(|n| self.die(key ^ n, sides as usize)).collect();
        Some(Throw { n: self.thrown.len() as u32, values })
    }

    fn new_deck(&mut self, cards: &[Card]) {
        self.rng.new_deck(cards);
    }

    fn draw(&mut self) -> Drawn {
        self.rng.draw()
    }
}

/// Neutral luck that notes whether a die or a card was wanted.
#[derive(Default)]
pub struct LuckProbe {
    pub wanted: bool,
}

impl Luck for LuckProbe {
    fn throw(&mut self, _: usize, _: u32, _: Arguments<'_>) -> Option<Throw> {
        self.wanted = true;
        None
    }

    fn draw(&mut self) -> Drawn {
        self.wanted = true;
        Drawn::Blank
    }

    fn is_rehearsal(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn six_samples_show_every_face_whatever_was_thrown_before() {
        let face = |number, busy: bool| {
            let mut sample = Sample::new(7, number);
            busy.then(|| sample.throw(2, 6, format_args!("another throw")));
            sample.throw(1, 6, format_args!("the march of V")).unwrap().total()
        };
        let mut faces: Vec<_> = (6..12).map(|number| face(number, false)).collect();
        assert_eq!(faces, (6..12).map(|number| face(number, true)).collect::<Vec<_>>());
        faces.sort_unstable();
        assert_eq!(faces, [1, 2, 3, 4, 5, 6]);
    }
}
