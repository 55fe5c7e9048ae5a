//! Every way in which the dice could fall, for telling a player the chances.

use super::{Drawn, Luck, Throw};
use std::fmt::Arguments;

/// Runs `play` once for each way that its dice can fall, and gives each outcome with its chance.
/// It is for orders that throw a few dice: the work grows sixfold with each.
pub fn every_throw<T>(mut play: impl FnMut(&mut dyn Luck) -> T) -> Vec<(f64, T)> {
    let (mut fall, mut outcomes) = (Fall::default(), Vec::new());
    loop {
        let outcome = play(&mut fall);
        let ways: f64 = fall.dice.iter().map(|die| f64::from(die.sides)).product();
        outcomes.push((1.0 / ways, outcome));
        while fall.dice.pop_if(|die| die.face == die.sides).is_some() {}
        let Some(last) = fall.dice.last_mut() else { return outcomes };
        last.face += 1;
        (fall.used, fall.throws) = (0, 0);
    }
}

struct Die {
    face: u32,
    sides: u32,
}

/// One way. A die that it does not yet have starts at 1.
#[derive(Default)]
struct Fall {
    dice: Vec<Die>,
    used: usize,
    throws: u32,
}

impl Luck for Fall {
    fn throw(&mut self, dice: usize, sides: u32, _: Arguments<'_>) -> Option<Throw> {
        let thrown = self.used..self.used + dice;
        self.dice.resize_with(self.dice.len().max(thrown.end), || Die { face: 1, sides });
        (self.used, self.throws) = (thrown.end, self.throws + 1);
        let values = self.dice[thrown].iter().map(|die| die.face).collect();
        Some(Throw { n: self.throws, values })
    }

    fn draw(&mut self) -> Drawn {
        Drawn::Blank
    }
}
