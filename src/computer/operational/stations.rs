//! Every hex at which a force could end its march, and what that is worth whatever the others do.

use super::survey::{Places, Survey};
use super::troops::Troops;
use super::weights::{CAUTION, GOAL, HEX, REST};
use crate::computer::Gene;
use crate::dice::Seeded;
use crate::hex::flat::{Grid, Hex};
use crate::rules::errata::{self, Mode};
use crate::rules::operational::{Board, Force, SupplyLines, journey};
use smallvec::SmallVec;

/// In points of Will.
const SCREENING: f32 = 0.2;

#[derive(Clone)]
pub struct Station {
    pub at: Hex,
    /// Nothing for staying put.
    pub mode: Option<Mode>,
    /// The places entered on the way or claimed, occupied, and screened.
    pub places: [Places; 3],
    /// For the goals that it brings nearer, less the cost of hunger and of a forced march.
    pub worth: f32,
    /// If the force stood there alone.
    pub risk: f32,
    pub targets: SmallVec<[Hex; 6]>,
}

pub struct Scout<'a> {
    pub board: Board<'a>,
    survey: &'a Survey,
    lines: SupplyLines<'a>,
    calls: Vec<f32>,
}

impl<'a> Scout<'a> {
    pub fn new(board: Board<'a>, survey: &'a Survey) -> Self {
        Self { board, survey, lines: board.supply_lines(survey.side), calls: survey.calls(board) }
    }

    /// Staying put comes first, and then each hex by the surest kind of march that reaches it.
    pub fn stations(&self, force: &Force, gene: Gene, rng: &mut Seeded) -> Vec<Station> {
        let Self { board, survey, .. } = *self;
        let troops = Troops::of(board.game, force);
        let calls = survey.places.iter().zip(&self.calls).enumerate().map(|(i, (place, call))| {
            call * survey.unanswered(board, place, force) * gene.factor(GOAL, i)
        });
        let calls: Vec<_> = calls.collect();
        let mut stations = vec![self.station(force.at, troops, None, 0, &calls)];
        stations[0].worth += 1.5 * gene.whim(REST, 0);
        let mut listed = Grid::new(board.game.map.window, false);
        let mut entered: Grid<Places> = Grid::new(board.game.map.window, 0);
        let possible = |mode: &Mode| *mode != Mode::Rail || board.can_entrain(force);
        let modes = [Mode::Normal, Mode::Rail, Mode::Forced].into_iter().filter(possible);
        for mode in modes.filter(|_| board.can_march(force)) {
            let stragglers = errata::loss(troops.cf, errata::ATTRITION) as f32 * survey.prices.cf;
            let cost = if mode == Mode::Forced {
                stragglers + survey.weights.forcing
            } else {
                survey.weights.marching
            };
            for (from, to) in self.lines.field.reach_by_steps(journey(board, force, mode)) {
                entered[to] = entered[from] | survey.place_at(to);
                if !std::mem::replace(&mut listed[to], true) {
                    let mut station = self.station(to, troops, Some(mode), entered[to], &calls);
                    station.worth += rng.below(16) as f32 / 100.0 - cost;
                    stations.push(station);
                }
            }
        }
        for station in &mut stations {
            let hex = usize::from(station.at.column()) << 8 | usize::from(station.at.row());
            station.worth += gene.whim(HEX, hex);
            station.risk *= gene.factor(CAUTION, 0);
        }
        if board.game.is_foggy && board.has_horse(force) {
            stations.iter_mut().for_each(|station| station.worth += self.lookout(station.at));
        }
        stations
    }

    /// Two hexes from the enemy, cavalry keeps him in sight and hides all who stand with it.
    fn lookout(&self, at: Hex) -> f32 {
        let enemies = self.board.position.forces_of(self.survey.side.enemy());
        let nearest = enemies.map(|enemy| enemy.at.distance(at)).min();
        if nearest == Some(2) { SCREENING } else { 0.0 }
    }

    pub fn station(
        &self,
        at: Hex,
        troops: Troops,
        mode: Option<Mode>,
        entered: Places,
        calls: &[f32],
    ) -> Station {
        let Self { board, survey, .. } = *self;
        let exits = board.game.map.cells[at].exits.iter();
        let facing = exits.filter(|exit| exit.is_open() && self.lines.field.hexes[exit.to].enemy);
        let supplied = self.lines.would_reach(at);
        let hunger = if supplied { 0.0 } else { survey.hunger(board, at, troops) };
        let tired = mode == Some(Mode::Forced) && board.game.house.tires(troops.cf);
        let fresh = if tired { 0 } else { troops.steady };
        let entered = match board.game.edition.second() {
            None => entered,
            Some(it) if supplied && fresh >= it.places.claim_cf.into() => survey.place_at(at),
            Some(_) => 0,
        };
        let weight = survey.weights.pull + (troops.cf + troops.steady) as f32 / survey.weights.mass;
        Station {
            at,
            mode,
            places: [entered, survey.place_at(at), survey.screened_from(at)],
            worth: self.pull(at, calls) * weight - hunger,
            risk: survey.risk(board, at, troops),
            targets: facing.filter(|_| fresh > 0).map(|exit| exit.to).collect(),
        }
    }

    /// The call of the best goal in reach before the game ends, and a little of the others'.
    fn pull(&self, at: Hex, calls: &[f32]) -> f32 {
        let day = u32::from(self.board.game.house.march.infantry);
        let range = self.survey.turns_left * (day + day / 2);
        let places = self.survey.places.iter().zip(calls);
        let weights = &self.survey.weights;
        let near = places.map(|(place, call)| (place.distance[at], call)).filter(|it| it.0 < range);
        let pulls = near.map(|(mp, call)| call / (1.0 + mp as f32 / (weights.fading * day as f32)));
        let (best, all) = pulls.fold((0.0, 0.0), |(best, all), pull| (pull.max(best), all + pull));
        0.8 * best + weights.other_goals * all
    }
}
