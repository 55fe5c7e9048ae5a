//! Rule 6: what each side counts in a battle, and what is added to the dice.

use super::engagement::{Engagement, halves};
use crate::hex::flat::Hex;
use crate::rules::errata::Class;
use crate::rules::operational::{BattleNumbers, Board, Modifier, Reason, Reserve, Strength};
use smallvec::SmallVec;

/// The CFs that count, by class, in halves since the demoralized defend at half.
#[derive(Default)]
struct Count([u32; 4]);

impl Count {
    /// Adds one hex: good order first, then best class. Returns the CFs that it adds.
    fn add(&mut self, hex: [[u32; 4]; 2], most: u8) -> u32 {
        let (before, mut room) = (self.cf(), u32::from(most) * 2);
        for (class, halves) in hex.into_iter().flat_map(|it| (0..4).zip(it)) {
            self.0[class] += halves.min(room);
            room -= halves.min(room);
        }
        self.cf() - before
    }

    fn cf(&self) -> u32 {
        self.0.iter().sum::<u32>() / 2
    }

    /// 1 if half or more are class E, and -1 if more than half are R or I.
    fn quality(&self) -> i32 {
        let elite = self.cf() > 0 && self.0[Class::E as usize] >= self.cf();
        let raw = self.0[Class::R as usize] + self.0[Class::I as usize] > self.cf();
        i32::from(elite) - i32::from(raw)
    }
}

pub fn reckon(
    board: Board<'_>,
    numbers: &BattleNumbers,
    engagement: &Engagement,
    staff: bool,
) -> (Strength, Vec<Modifier>) {
    let target = engagement.target;
    let attackers = || engagement.attackers.iter().map(|&i| &board.position.forces[i]);
    let mut hexes: SmallVec<[Hex; 6]> = attackers().map(|force| force.at).collect();
    hexes.sort_unstable();
    hexes.dedup();
    let (mut attack, mut defence) = (Count::default(), Count::default());
    let adding = hexes.iter().map(|&hex| {
        let here = attackers().filter(|force| force.at == hex);
        (hex, attack.add(halves(board, here, false), numbers.most_from_hex))
    });
    let adding: SmallVec<[_; 6]> = adding.collect();
    let defenders = engagement.defenders.iter().map(|&i| &board.position.forces[i]);
    let strength = Strength {
        attack: attack.cf(),
        units: defence.add(halves(board, defenders, true), numbers.most_from_hex),
        fort: board.fort_cf(target) * u32::from(numbers.fort_times),
        reserves: reserves(board, numbers, target).collect(),
    };

    let quality = |count: &Count, sign: i32, [elite, raw]: [Reason; 2]| {
        let by = sign * count.quality() * i32::from(numbers.quality);
        (by, if count.quality() > 0 { elite } else { raw })
    };
    let [wings, cover @ ..] = approach(board, numbers, target, &adding);
    let troops = [
        wings,
        (if staff { numbers.staff.into() } else { 0 }, Reason::Staff),
        quality(&attack, 1, [Reason::Elite, Reason::Raw]),
        quality(&defence, -1, [Reason::EliteDefenders, Reason::RawDefenders]),
    ];
    let counted = troops.into_iter().chain(cover).filter(|(by, _)| *by != 0);
    (strength, counted.map(|(by, reason)| Modifier { by, reason }).collect())
}

/// The modifiers that depend on where the attack comes from: hexes, each with the CFs that it adds.
pub fn approach(
    board: Board<'_>,
    numbers: &BattleNumbers,
    target: Hex,
    adding: &[(Hex, u32)],
) -> [(i32, Reason); 6] {
    let strong = adding.iter().filter(|(_, cf)| *cf >= numbers.wing_cf.into());
    let mut wings: SmallVec<[Hex; 6]> = strong.map(|it| it.0).collect();
    let facing = |wing: &Hex| wings.iter().any(|other| target.is_between(*wing, *other));
    let converging = match wings.len() {
        0 | 1 => (0, Reason::TwoHexes),
        _ if wings.iter().any(facing) => (numbers.opposite_sides.into(), Reason::OppositeSides),
        _ => (numbers.two_hexes.into(), Reason::TwoHexes),
    };
    if wings.is_empty() {
        wings.extend(adding.iter().map(|it| it.0));
    }
    let [terrain, city, fort, river, limit] = board.cover(target, &wings);
    [converging, terrain, city, fort, river, limit]
}

/// What the friends next to an occupied hex add to its defence.
pub fn reserves<'a>(
    board: Board<'a>,
    numbers: &'a BattleNumbers,
    hex: Hex,
) -> impl Iterator<Item = Reserve> + 'a {
    let (position, side) = (board.position, board.position.occupant(hex));
    let beside = board.game.map.cells[hex].exits.iter().filter(|exit| exit.is_open());
    let friendly = beside.map(|exit| exit.to).filter(move |&at| position.occupant(at) == side);
    let reserves = friendly.map(|at| Reserve { at, cf: numbers.reserves(position.steady_cf(at)) });
    reserves.filter(|reserve| reserve.cf > 0)
}
