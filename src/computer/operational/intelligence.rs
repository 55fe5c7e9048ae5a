//! In the fog: where the computer takes the enemy to be, and where it would look. All of it comes from
//! its side's sightings and from the scenario.

use crate::dice::Seeded;
use crate::hex::flat::Hex;
use crate::rules::errata::Side;
use crate::rules::operational::{Board, Force, Muster, Position, Sighting, Size, Way};

/// Sightings are taken for a little less than they seem, since timid play loses more than bold.
const BOLDNESS: f32 = 0.85;
/// The share of a force that is feared when its whereabouts are only guessed.
const LURKING: f32 = 0.5;

/// An army's best guess at its enemy.
pub struct Estimate {
    /// An open position, with the enemies that are in sight or marked.
    pub position: Position,
    /// The rest of the enemy's army. It is feared, but neither attacked nor marched round.
    pub lurkers: Vec<Force>,
}

impl Estimate {
    pub fn of(known: Board<'_>) -> Self {
        let Board { game, position } = known;
        let enemy = position.to_move.enemy();
        let unmarked = position.claims.iter().filter(|&&at| position.sighting_at(at).is_none());
        let claimants =
            unmarked.map(|&at| Sighting::marker(enemy, at, Size::Medium, position.turn));
        let sightings: Vec<_> = position.sightings().iter().copied().chain(claimants).collect();
        let army: u32 = arrived(known, enemy).map(|it| worn(known, it.force.cf())).sum();
        // More sightings than his army could fill mean that it has been divided.
        let all: u32 = sightings.iter().map(|it| likely_cf(known, it)).sum();
        let guess = |it: &Sighting| {
            let cf = (likely_cf(known, it) * army).div_ceil(all.max(army).max(1));
            it.stand_in(game, cf.max(it.strengths(game)[0]))
        };
        let supposed = known.supposing(sightings.iter().map(guess));

        let mut lurkers = Vec::new();
        let found: Vec<_> = supposed.forces_of(enemy).map(|it| (it.at, it.cf())).collect();
        let mut missing = army.saturating_sub(found.iter().map(|it| it.1).sum());
        let mut guesses: Vec<_> =
            arrived(known, enemy).filter_map(|it| Some((whereabouts(known, it)?, it))).collect();
        // Those that would be farthest from any sighting are the likeliest not to have been found.
        guesses.sort_by_key(|(at, _)| found.iter().map(|it| it.0.distance(*at)).min());
        for (at, muster) in guesses.into_iter().rev() {
            let cf = worn(known, muster.force.cf()).min(missing);
            missing -= cf;
            let marker = Sighting::marker(enemy, at, Size::of(cf), position.turn);
            lurkers.push(marker.stand_in(game, (cf as f32 * LURKING) as u32));
        }
        Self { position: supposed, lurkers }
    }

    /// One way in which the enemy could stand. Each force that has not been found is whole,
    /// and near where it is feared.
    pub fn sample(known: Board<'_>, rng: &mut Seeded) -> Position {
        let Self { position, lurkers } = Self::of(known);
        let map = &known.game.map;
        let placed = lurkers.into_iter().filter_map(|mut lurker| {
            let around = map.cells[lurker.at].exits.iter().map(|exit| exit.to).chain([lurker.at]);
            let unseen: Vec<_> = around.filter(|&hex| known.position.is_unseen(hex)).collect();
            lurker.at = *unseen.get(rng.below(unseen.len().max(1)))?;
            lurker.units.iter_mut().for_each(|unit| unit.cf = (unit.cf as f32 / LURKING) as u32);
            Some(lurker)
        });
        let mut position = known.game.board(&position).supposing(placed);
        // Stand-ins are named by their hex, and two may share one.
        let enemies = position.forces.iter_mut().filter(|it| it.side != known.position.to_move);
        enemies.enumerate().for_each(|(i, force)| force.id = smol_str::format_smolstr!("?{i}"));
        position
    }

    /// Where scouts would do most good: at enemies and places that are near but not seen.
    pub fn worth_scouting(&self, known: Board<'_>) -> Option<Hex> {
        let (position, side) = (known.position, known.position.to_move);
        let enemies = self.position.forces_of(side.enemy()).chain(&self.lurkers);
        let places = known.game.objectives.iter().map(|place| (place.at, place.value));
        let places = places.filter(|&(at, _)| known.fort_cf(at) == 0);
        let is_near = |at: Hex| known.movers().any(|(_, force)| force.at.distance(at) <= 5);
        let mut doubts: Vec<_> = enemies.map(|it| (it.at, it.cf())).chain(places).collect();
        doubts.retain(|&(at, _)| position.is_unseen(at) && is_near(at));
        let worth = |hex: Hex| -> u32 {
            let doubt: u32 =
                doubts.iter().filter(|it| it.0.distance(hex) <= 1).map(|it| it.1).sum();
            doubt * hex.neighbours().filter(|&it| position.is_unseen(it)).count() as u32
        };
        let best = known.scoutable().map(|hex| (worth(hex), hex)).max()?;
        (best.0 > 0).then_some(best.1)
    }
}

fn arrived(known: Board<'_>, side: Side) -> impl Iterator<Item = &Muster> {
    let musters = known.game.musters.iter().enumerate();
    let arrived = musters.filter(move |(i, _)| !known.position.awaited.contains(i));
    arrived.map(|(_, muster)| muster).filter(move |muster| muster.force.side == side)
}

/// The enemy is taken to have lost the same share of his troops as this side has.
fn worn(known: Board<'_>, cf: u32) -> u32 {
    let full: u32 = arrived(known, known.position.to_move).map(|it| it.force.cf()).sum();
    let left: u32 = known.movers().map(|(_, force)| force.cf()).sum();
    (cf * left).div_ceil(full.max(1))
}

/// The mean of the enemy's forces that would look like this.
fn likely_cf(known: Board<'_>, sighting: &Sighting) -> u32 {
    let [least, most] = sighting.strengths(known.game);
    let forces = arrived(known, sighting.side).map(|muster| &muster.force);
    let mounted = forces.filter(|it| sighting.size != Size::Cavalry || known.has_horse(it));
    let strengths = mounted.map(|force| worn(known, force.cf()));
    let alike: Vec<_> = strengths.filter(|cf| (least..=most).contains(cf)).collect();
    // The middle of the range stands for the detachments that he may have made.
    let cf = (alike.iter().sum::<u32>() + (least + most).div_ceil(2)) / (alike.len() as u32 + 1);
    ((cf as f32 * BOLDNESS).round() as u32).max(1)
}

/// How far a force may have come toward the nearest place that it lacks, without being seen.
fn whereabouts(known: Board<'_>, muster: &Muster) -> Option<Hex> {
    let (Board { game, position }, Force { side, at, .. }) = (known, &muster.force);
    let turns = position.turn + u32::from(*side == game.first) - muster.arrives.unwrap_or(1);
    let places = game.objectives.iter().map(|place| place.at);
    let goals = places.filter(|&at| known.holder(at) != Some(*side) && known.fort_cf(at) == 0);
    let goal = goals.min_by_key(|goal| goal.distance(*at)).unwrap_or(*at);
    let route = known.field(*side).route(*at, goal, Way::Road).unwrap_or_default();
    // Half of all marches go astray.
    let hexes = turns * u32::from(game.house.march.infantry) / 2;
    let way = [*at].into_iter().chain(route).take(hexes as usize + 1);
    way.take_while(|&hex| position.is_unseen(hex)).last()
}
