//! Who plays whom, and when.

/// One game of a round robin. Its players are entrants' numbers, in the order of the scenario's sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    pub round: u32,
    pub players: [usize; 2],
}

/// Each pair plays both sides, and nobody twice in a round. One player stays put and the rest move
/// round a circle; in an odd field, whoever would meet the missing player sits the round out.
pub fn round_robin(players: usize) -> Vec<Fixture> {
    let circle = players.next_multiple_of(2).saturating_sub(1);
    let mut fixtures = Vec::new();
    for round in 0..2 * circle {
        let turned = round % circle;
        for table in 0..circle.div_ceil(2) {
            let mut pair = match table {
                0 => [turned, circle],
                _ => [(turned + table) % circle, (turned + circle - table) % circle],
            };
            // So that a player's side mostly changes from one round to the next.
            let alternates = if table == 0 { turned % 2 == 1 } else { table % 2 == 1 };
            if alternates != (round >= circle) {
                pair.reverse();
            }
            if pair.iter().all(|player| *player < players) {
                fixtures.push(Fixture { round: round as u32 + 1, players: pair });
            }
        }
    }
    fixtures
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn each_pair_plays_both_sides_and_nobody_twice_in_a_round() {
        for players in 2..=17 {
            let fixtures = round_robin(players);
            let pairs: HashSet<_> = fixtures.iter().map(|it| it.players).collect();
            assert_eq!([fixtures.len(), pairs.len()], [players * (players - 1); 2]);
            let busy: HashSet<_> =
                fixtures.iter().flat_map(|it| it.players.map(|who| (it.round, who))).collect();
            assert_eq!(busy.len(), 2 * fixtures.len());
            assert!(busy.iter().all(|(_, who)| *who < players));
            let rounds = 2 * (players.next_multiple_of(2) - 1);
            assert_eq!(fixtures.last().unwrap().round as usize, rounds);
        }
    }
}
