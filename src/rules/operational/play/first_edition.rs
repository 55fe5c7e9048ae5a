//! The first edition's battle: an exchange of fire, and what befalls the beaten.

use super::engagement::{self, Engagement};
use super::{losses, retreat};
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::{self, Class, Side, WillLevel};
use crate::rules::operational::{
    AttackOrder, Battle, Board, Casualties, Event, Fire, FireNumbers, Play, Reason, Roll,
};
use smallvec::SmallVec;
use std::cmp::Ordering;

type Modifiers = SmallVec<[(i32, Reason); 10]>;

/// The CFs that fire, by class, counted in halves since the demoralized defend at half.
#[derive(Default)]
struct Volley([u32; 4]);

impl Volley {
    /// Adds one hex's units, best first, up to `most` CFs.
    fn add(&mut self, [steady, shaken]: [[u32; 4]; 2], most: u32) {
        let mut room = most * 2;
        for class in 0..4 {
            let firing = room.min(steady[class] + shaken[class]);
            self.0[class] += firing;
            room -= firing;
        }
    }

    fn cf(&self) -> u32 {
        self.0.iter().sum::<u32>() / 2
    }

    fn is_elite(&self) -> bool {
        self.0[Class::E as usize] >= self.cf()
    }

    fn is_raw(&self) -> bool {
        self.0[Class::R as usize] + self.0[Class::I as usize] > self.cf()
    }
}

/// The CFs that a side fires, and the modifiers to its die.
fn aim(
    board: Board<'_>,
    numbers: &FireNumbers,
    engagement: &Engagement,
    side: Side,
) -> (u32, Modifiers) {
    let defending = side != engagement.attacker;
    let forces = || engagement.group(side).iter().map(|&i| &board.position.forces[i]);
    let firing = forces().filter(|force| defending || force.is_steady());
    let mut hexes: SmallVec<[Hex; 6]> = firing.map(|force| force.at).collect();
    hexes.sort_unstable();
    hexes.dedup();
    let mut volley = Volley::default();
    for &hex in &hexes {
        let here = forces().filter(|force| force.at == hex);
        volley.add(engagement::halves(board, here, defending), numbers.most_from_hex.into());
    }
    if defending {
        volley.0[Class::P as usize] += board.fort_cf(engagement.target) * 2;
    }
    let applies = |holds: bool, by: i8, reason| (if holds { by.into() } else { 0 }, reason);
    let mut modifiers = Modifiers::from_slice(&[
        applies(volley.is_elite(), numbers.elite, Reason::Elite),
        applies(volley.is_raw(), numbers.raw, Reason::Raw),
        applies(board.will_level(side) == WillLevel::High, numbers.high_will, Reason::HighWill),
        applies(hexes.len() > 1, numbers.two_hexes, Reason::TwoHexes),
    ]);
    if !defending {
        modifiers.extend(board.cover(engagement.target, &hexes));
    }
    (volley.cf(), modifiers)
}

pub fn attack(
    play: &mut Play<'_>,
    numbers: &FireNumbers,
    order: &AttackOrder,
) -> Result<(), Refusal> {
    let engagement = engagement::engage(play.board(), order)?;
    let Engagement { attacker, target, .. } = engagement;
    let attackers = engagement::commit(play, &engagement);
    play.position.staff -= u32::from(order.staff);
    let board = play.board();
    let fort = board.fort_cf(target);
    let defenders = board.ids(&engagement.defenders);
    let mut attack = Casualties { cf: board.cf(&engagement.attackers), lost: 0 };
    let mut defence = Casualties { cf: board.cf(&engagement.defenders) + fort, lost: 0 };

    let first = if order.staff { attacker } else { attacker.enemy() };
    let fires = [first, first.enemy()].map(|side| fire(play, numbers, &engagement, side));
    for fire in &fires {
        let struck = if fire.side == attacker { &mut defence } else { &mut attack };
        struck.lost = losses::total(&fire.losses) + fire.fort_loss;
    }
    let shares = [(attack, defence), (defence, attack)]
        .map(|(own, other)| u64::from(own.lost) * u64::from(other.cf));
    let beaten = match shares[0].cmp(&shares[1]) {
        Ordering::Greater => Some((attacker, attack)),
        Ordering::Less => Some((attacker.enemy(), defence)),
        Ordering::Equal => None,
    };
    let breaking_point = u32::from(numbers.demoralized_at);
    let demoralized = beaten.is_some_and(|(_, it)| it.lost * 100 >= it.cf * breaking_point);
    play.events.push(Event::Battle(Battle {
        side: attacker,
        target,
        attackers,
        defenders,
        fort,
        staff: order.staff,
        advance: order.advance,
        fires: fires.into(),
        attack,
        defence,
        beaten: beaten.map(|(side, _)| side),
        demoralized,
    }));
    if let Some((side, Casualties { mut lost, .. })) = beaten {
        let survivors = engagement.survivors(play.board(), side);
        if side != attacker && play.position.fort_at(target).is_none() && !survivors.is_empty() {
            lost += fall_back(play, numbers, side, target, &survivors);
        }
        // Only now, so that the retreat could tell who was demoralized before the battle.
        if demoralized {
            play.demoralize(&survivors);
        }
        if order.advance {
            engagement::advance(play, &engagement);
        }
        let thresholds = [numbers.minor_defeat, numbers.major_defeat];
        engagement::suffer_defeat(play, side, target, lost, thresholds);
    }
    play.remove_empty_forces();
    Ok(())
}

fn fire(play: &mut Play<'_>, numbers: &FireNumbers, engagement: &Engagement, side: Side) -> Fire {
    let (board, target) = (play.board(), engagement.target);
    let (cf, modifiers) = aim(board, numbers, engagement, side);
    let attacking = side == engagement.attacker;
    let fort = if attacking { 0 } else { board.fort_cf(target) };
    let present = board.cf(engagement.group(side)) + fort;
    let purpose = format_args!("{} fire in the battle for {target}", side.id());
    let roll = if cf > 0 { Roll::throw(play.luck, &modifiers, purpose) } else { None };
    let percent = roll.as_ref().map_or(0, |roll| numbers.share(roll.total));
    let hits = errata::loss(cf, percent);
    let losses = play.lose(engagement.group(side.enemy()), hits, |_| true);
    let spare = (hits - losses::total(&losses)).min(numbers.fort_loss.into());
    let fort_loss = if attacking { play.batter(target, spare) } else { 0 };
    Fire { side, cf, present, roll, percent, hits, losses, fort_loss }
}

/// Returns the CFs lost, which are none unless the defenders are trapped.
fn fall_back(
    play: &mut Play<'_>,
    numbers: &FireNumbers,
    side: Side,
    at: Hex,
    forces: &[usize],
) -> u32 {
    if let Some(path) = retreat::line(play.board(), side, at, numbers.retreat, |_, it| !it.zone) {
        retreat::follow(play, side, forces, path);
        return 0;
    }
    let surrendered = play.lose(forces, u32::MAX, |unit| unit.demoralized);
    let percent = numbers.trapped_loss.into();
    let losses = play.lose(forces, errata::loss(play.board().cf(forces), percent), |_| true);
    let lost = losses::total(&surrendered) + losses::total(&losses);
    play.events.push(Event::Trapped { side, at, surrendered, percent, losses });
    lost
}
