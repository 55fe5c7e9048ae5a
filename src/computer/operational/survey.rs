//! What stays true through one side's marches: the enemy, the places, and the state of the game.

use super::troops::{Prices, Troops};
use super::weights::{Outlook, Weights};
use crate::computer::Leaning;
use crate::hex::flat::{Grid, Hex};
use crate::rules::errata::{self, Mode, Side};
use crate::rules::operational::{
    Board, Defence, Force, Operational, Search, UNREACHED, Way, journey, reserves,
};

/// A set of the scenario's objectives, of which there are at most 100.
pub type Places = u128;

#[derive(Clone)]
pub struct Place {
    pub at: Hex,
    /// What its changing hands does to the gap in National Will.
    pub swing: f32,
    pub held: bool,
    /// The MP to it from each hex.
    pub distance: Grid<u32>,
    /// The nearest enemy who could walk in next turn.
    pub raider: Option<Hex>,
}

#[derive(Clone, Copy, Default)]
pub struct Ground {
    pub enemy: Troops,
    /// What backs the enemy here, and his standing order.
    pub reserves: u32,
    pub defence: Defence,
    /// The CFs that the enemy could bring against this hex next turn, and from how many forces.
    pub threat: u32,
    pub assailants: u32,
    pub place: Option<u8>,
}

/// The chance that the game lasts until a claim falls due.
#[derive(Clone, Copy)]
pub struct Claims {
    /// For one made in this turn.
    pub own: f32,
    /// For one made in the enemy's reply.
    pub enemy: f32,
}

#[derive(Clone)]
pub struct Survey {
    pub side: Side,
    pub ground: Grid<Ground>,
    pub places: Vec<Place>,
    /// This side's turns after the present one.
    pub turns_left: u32,
    pub enemy_replies: bool,
    /// None in the first edition.
    pub claims: Option<Claims>,
    pub prices: Prices,
    /// How much of the enemy's best blow to reckon on: more when ahead, less when behind.
    pub caution: f32,
    pub weights: Weights,
    pub leaning: Leaning,
}

impl Survey {
    pub fn new(board: Board<'_>, Outlook { weights, leaning }: Outlook) -> Self {
        let Board { game, position } = board;
        let side = position.to_move;
        let goes_on = goes_on(game, position.turn);
        let turns_left = game.turns.saturating_sub(position.turn)
            + u32::from(goes_on > 0.0 && game.last_turn() > game.turns);
        let own = if side == game.first { 1.0 } else { goes_on };
        let enemy_replies = turns_left > 0 || side == game.first;
        let future = (turns_left as f32 + f32::from(enemy_replies)).min(5.0) / 5.0;
        let lead = position.will[side] as f32 - position.will[side.enemy()] as f32;
        let nerves = (1.0 + lead / (weights.calm + 3.0 * turns_left as f32)).clamp(0.4, 1.6)
            * weights.caution;
        let mut survey = Self {
            side,
            ground: Grid::new(game.map.window, Ground::default()),
            places: Vec::new(),
            turns_left,
            enemy_replies,
            claims: game.edition.second().map(|_| Claims { own, enemy: goes_on }),
            prices: Prices {
                cf: weights.last_cf + weights.cf * future,
                order: weights.order * future,
            },
            caution: if enemy_replies { nerves } else { 0.0 },
            weights,
            leaning,
        };
        for force in position.forces_of(side.enemy()) {
            let ground = &mut survey.ground[force.at];
            ground.enemy = ground.enemy + Troops::of(game, force);
        }
        if let Some(numbers) = game.edition.second() {
            for hex in board.occupied(side.enemy()) {
                let support = reserves(board, &numbers.battle, hex).map(|it| it.cf).sum();
                (survey.ground[hex].reserves, survey.ground[hex].defence) =
                    (support, board.defence(hex));
            }
        }
        for (i, objective) in game.objectives.iter().enumerate() {
            survey.ground[objective.at].place = Some(i as u8);
        }
        survey
    }

    pub fn with_threats(mut self, board: Board<'_>) -> Self {
        let Board { game, position } = board;
        let (field, enemy) = (board.field(self.side.enemy()), self.side.enemy());
        let mut counted = Grid::new(game.map.window, usize::MAX);
        for (i, force) in position.forces_of(enemy).filter(|it| it.is_steady()).enumerate() {
            let steady = Troops::of(game, force).steady;
            let reach = field.reach(journey(board, force, Mode::Normal));
            for from in reach.into_iter().chain([force.at]) {
                for exit in game.map.cells[from].exits.iter().filter(|exit| exit.is_open()) {
                    if std::mem::replace(&mut counted[exit.to], i) != i {
                        self.ground[exit.to].threat += steady;
                        self.ground[exit.to].assailants += 1;
                    }
                }
            }
        }
        self
    }

    /// The part that only marches need.
    pub fn with_distances(mut self, board: Board<'_>) -> Self {
        let Board { game, position } = board;
        let (field, enemy) = (board.field(self.side.enemy()), self.side.enemy());
        let least = game.edition.second().map_or(0, |it| it.places.claim_cf.into());
        let raiders =
            position.forces_of(enemy).filter(|it| self.enemy_replies && it.steady_cf() >= least);
        let raiders: Vec<_> =
            raiders.map(|it| (it.at, journey(board, it, Mode::Forced).allowance)).collect();
        for (objective, holder) in game.objectives.iter().zip(&position.holders) {
            let at = objective.at;
            let distance = field.costs([at], Way::Road, Search::Homeward(None), |_| true);
            let near = raiders.iter().filter(|(from, allowance)| distance[*from] <= *allowance);
            let walled = position.fort_at(at).is_some_and(|fort| fort.side == self.side);
            let raider = near.map(|it| it.0).min_by_key(|&from| distance[from]).filter(|_| !walled);
            let (swing, held) = (2.0 * objective.value as f32, *holder == Some(self.side));
            self.places.push(Place { at, swing, held, distance, raider });
        }
        self
    }

    /// With no fear of an attack, and no care for the places that are held.
    pub fn heedless(mut self) -> Self {
        self.places.iter_mut().for_each(|place| place.raider = None);
        Self { caution: 0.0, weights: Weights { guard: 0.0, ..self.weights }, ..self }
    }

    pub fn swing(&self, board: Board<'_>, hex: Hex) -> f32 {
        let place = self.ground[hex].place;
        place.map_or(0.0, |i| 2.0 * board.game.objectives[usize::from(i)].value as f32)
    }

    /// What it is worth to `side` to drive the other out of this hex.
    pub fn prize(&self, board: Board<'_>, hex: Hex, side: Side) -> f32 {
        let holder = self.ground[hex].place.and_then(|i| board.position.holders[usize::from(i)]);
        let (own, held) = (side == self.side, holder == Some(side.enemy()));
        self.swing(board, hex)
            * match self.claims {
                None if own && self.enemy_replies => 0.8,
                None => 1.0,
                // It has still to be kept through a reply.
                Some(claims) if held => {
                    self.weights.clearing * if own { claims.own } else { claims.enemy }
                }
                // The other side's claim is broken, though it may be made again.
                Some(claims) if own => 1.0 - 0.3 * claims.enemy,
                Some(claims) => claims.own,
            }
    }

    pub fn place_at(&self, hex: Hex) -> Places {
        self.ground[hex].place.map_or(0, |i| 1 << i)
    }

    /// The places that a force at `hex` stands in a raider's way to.
    pub fn screened_from(&self, hex: Hex) -> Places {
        let between = |place: &Place| {
            let Some(raider) = place.raider else { return false };
            let (whole, first) = (raider.distance(place.at), raider.distance(hex));
            first <= whole && whole > 1 && first + hex.distance(place.at) <= whole + 1
        };
        self.places.iter().rev().fold(0, |set, place| set << 1 | Places::from(between(place)))
    }

    /// What the places are worth once these have been entered or claimed, these occupied and these screened.
    pub fn holdings(&self, [entered, occupied, screened]: [Places; 3]) -> f32 {
        // A place that is lost can mostly be retaken, until the last turn.
        let exposure = match self.claims {
            Some(claims) => self.weights.exposure * claims.enemy,
            None if self.turns_left == 0 => 0.8,
            None => 0.5,
        };
        let worth = |(i, place): (usize, &Place)| {
            let has = |set: Places| set >> i & 1 == 1;
            place.swing
                * match place.raider {
                    _ if !place.held && !has(entered) => 0.0,
                    _ if let Some(claims) = self.claims.filter(|_| !place.held) => {
                        claims.own * self.weights.claim
                    }
                    Some(_) if !has(occupied) && has(screened) => {
                        1.0 - self.weights.screened * exposure
                    }
                    Some(_) if !has(occupied) => 1.0 - exposure,
                    _ => 1.0,
                }
        };
        self.places.iter().enumerate().map(worth).sum()
    }

    /// How strongly each place calls for troops in the turns to come.
    pub fn calls(&self, board: Board<'_>) -> Vec<f32> {
        let Board { game, position } = board;
        let day = u32::from(game.house.march.infantry);
        let near = |side: Side, place: &Place, mp: u32| -> f32 {
            let forces = position.forces_of(side).filter(|it| place.distance[it.at] <= mp);
            forces.map(|force| force.cf()).sum::<u32>() as f32
        };
        let call = |place: &Place| {
            let fort = board.fort_cf(place.at);
            if place.held {
                let (enemies, own) =
                    (near(self.side.enemy(), place, day * 3), near(self.side, place, day));
                let danger = enemies / (enemies + own + 4.0);
                return self.weights.guard * place.swing * danger / (1 + fort) as f32;
            }
            let (own, enemies) =
                (near(self.side, place, UNREACHED), near(self.side.enemy(), place, day));
            let chance = own / (own + self.weights.defenders * enemies + 1.0);
            let in_time = fort * 3 <= self.turns_left * 2;
            if in_time {
                place.swing * chance / (1.0 + self.weights.walls * fort as f32)
            } else {
                0.0
            }
        };
        self.places.iter().map(call).collect()
    }

    /// The share of a place's call that is left for this force, once those nearer have answered it.
    pub fn unanswered(&self, board: Board<'_>, place: &Place, force: &Force) -> f32 {
        let day = u32::from(board.game.house.march.infantry);
        let within = |side, mp: u32| -> u32 {
            let forces = board.position.forces_of(side).filter(|it| place.distance[it.at] < mp);
            forces.map(Force::cf).sum()
        };
        let enough =
            (4 + 2 * within(self.side.enemy(), 2 * day) + 6 * board.fort_cf(place.at)) as f32;
        let nearer = within(self.side, place.distance[force.at]) as f32;
        enough / (enough + self.weights.crowding * nearer)
    }

    /// What the Supply table is likely to cost these troops at a hex with no supply line.
    pub fn hunger(&self, board: Board<'_>, hex: Hex, troops: Troops) -> f32 {
        let cell = &board.game.map.cells[hex];
        let forages = troops.cf <= errata::MOST_FORAGING || cell.city || cell.fort_site;
        let wasting = errata::loss(troops.cf - troops.steady, errata::ATTRITION);
        let harm = troops.steady as f32 * self.prices.order * 2.5 + wasting as f32 * self.prices.cf;
        self.weights.hunger * harm * if forages { 1.0 / 6.0 } else { 0.5 }
    }
}

/// The chance that another turn follows this one.
pub fn goes_on(game: &Operational, turn: u32) -> f32 {
    match game.edition.second() {
        _ if turn < game.turns => 1.0,
        Some(numbers) if turn < game.last_turn() => f32::from(numbers.end.ends_on - 1) / 6.0,
        _ => 0.0,
    }
}
