//! Points and places. The host and `verify` work them out by the same steps.

use crate::store::results::Halves;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// One entrant's line of the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// Their number, from 0 in the order of entry.
    pub entrant: usize,
    /// Shared by those who are level on both counts.
    pub place: usize,
    pub points: f64,
    pub sonneborn_berger: f64,
    /// The games that are decided.
    pub played: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

/// The points for a game that was never made, if either player has withdrawn.
pub fn walkover(withdrawn: [bool; 2]) -> Option<Halves> {
    withdrawn.contains(&true).then(|| withdrawn.map(|is_out| if is_out { 0 } else { 2 }))
}

/// Best first. Each decided game has its players' numbers, which must be below `entrants`.
pub fn table(entrants: usize, decided: &[([usize; 2], Halves)]) -> Vec<Tally> {
    let mut tallies: Vec<_> =
        (0..entrants).map(|entrant| Tally { entrant, ..Tally::default() }).collect();
    let sides = || decided.iter().flat_map(|&([a, b], [x, y])| [(a, b, x, y), (b, a, y, x)]);
    for (player, _, own, others) in sides() {
        let tally = &mut tallies[player];
        tally.points += f64::from(own) / 2.0;
        tally.played += 1;
        tally.wins += u32::from(own == 2);
        tally.draws += u32::from(own == 1);
        tally.losses += u32::from(others == 2);
    }
    for (player, opponent, own, _) in sides() {
        tallies[player].sonneborn_berger += tallies[opponent].points * f64::from(own) / 2.0;
    }
    // Both are whole numbers of quarters.
    let merit = |it: &Tally| [it.points, it.sonneborn_berger].map(|count| (count * 4.0) as u32);
    let merits: Vec<_> = tallies.iter().map(merit).collect();
    for tally in &mut tallies {
        tally.place = 1 + merits.iter().filter(|other| **other > merit(tally)).count();
    }
    tallies.sort_by_key(|tally| Reverse(merit(tally)));
    tallies
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_goes_to_whoever_has_scored_against_the_stronger_players() {
        let games = [
            ([0, 1], [0, 2]),
            ([0, 2], [1, 1]),
            ([0, 3], [2, 0]),
            ([1, 2], [0, 2]),
            ([1, 3], [1, 1]),
            ([2, 3], [2, 0]),
        ];
        let brief = |it: &Tally| (it.place, it.entrant, it.points, it.sonneborn_berger);
        let found: Vec<_> = table(4, &games).iter().map(brief).collect();
        let by_hand = [(1, 2, 2.5, 2.75), (2, 0, 1.5, 1.75), (2, 1, 1.5, 1.75), (4, 3, 0.5, 0.75)];
        assert_eq!(found, by_hand);

        let games = [([0, 3], [2, 0]), ([1, 2], [2, 0]), ([2, 3], [1, 1]), ([3, 0], [0, 0])];
        assert_eq!(table(4, &games)[0].place, table(4, &games)[1].place);
        let games = [([0, 3], [2, 0]), ([1, 2], [2, 0]), ([2, 4], [1, 1])];
        let found: Vec<_> = table(5, &games).iter().map(brief).take(2).collect();
        assert_eq!(found, [(1, 1, 1.0, 0.5), (2, 0, 1.0, 0.0)]);
    }
}
