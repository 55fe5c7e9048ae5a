//! Where the forces go: attacks are put together first, and then each force suits itself to the rest.

use super::stations::{Scout, Station};
use super::survey::{Places, Survey};
use super::troops::Troops;
use super::weights::Outlook;
use crate::dice::Seeded;
use crate::hex::flat::Hex;
use crate::rules::errata::{self, MarchResult, Mode};
use crate::rules::operational::{Board, Force, MarchOrder};

/// A gain smaller than this is not worth an order.
const TRIFLE: f32 = 0.05;

/// One force's part in the turn.
#[derive(Clone)]
struct Column {
    /// Its place in the position, which no march without a drop changes.
    index: usize,
    troops: Troops,
    /// The first is where it stands; one that may no longer march has no other.
    stations: Vec<Station>,
    aim: Aim,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Aim {
    station: usize,
    target: Option<Hex>,
}

impl Column {
    fn station(&self) -> &Station {
        &self.stations[self.aim.station]
    }
}

#[derive(Clone)]
pub struct Marches {
    survey: Survey,
    columns: Vec<Column>,
    /// Something has happened that the aims did not allow for.
    upset: bool,
}

impl Marches {
    /// Only the forces that are `free` will march. `lurkers` are enemies that may be there.
    pub fn new(
        board: Board<'_>,
        outlook: Outlook,
        lurkers: &[Force],
        rng: &mut Seeded,
        free: impl Fn(usize) -> bool,
    ) -> Self {
        let feared = board.supposing(lurkers.iter().cloned());
        let feared = board.game.board(&feared);
        Self::on(
            Survey::new(feared, outlook).with_threats(feared).with_distances(feared),
            board,
            rng,
            free,
        )
    }

    /// For the places that are not held, with no attack in mind.
    pub fn raiding(board: Board<'_>, outlook: Outlook, rng: &mut Seeded) -> Self {
        let survey = Survey::new(board, outlook).with_distances(board).heedless();
        let mut raid = Self::on(survey, board, rng, |_| true);
        let stations = raid.columns.iter_mut().flat_map(|column| &mut column.stations);
        stations.for_each(|station| station.targets.clear());
        raid
    }

    fn on(
        survey: Survey,
        board: Board<'_>,
        rng: &mut Seeded,
        free: impl Fn(usize) -> bool,
    ) -> Self {
        let scout = Scout::new(board, &survey);
        let column = |(index, force)| {
            let mut stations = scout.stations(force, survey.leaning.of_piece(index), rng);
            stations.truncate(if free(index) { usize::MAX } else { 1 });
            Column { index, troops: Troops::of(board.game, force), stations, aim: Aim::default() }
        };
        Self { columns: board.movers().map(column).collect(), survey, upset: true }
    }

    pub fn arranged(mut self, board: Board<'_>) -> Self {
        self.arrange(board);
        Self { upset: false, ..self }
    }

    /// What two forces gain by their own aims, over both taking the better one's.
    pub fn gain_apart(&self, board: Board<'_>, a: usize, b: usize) -> f32 {
        let column = |index| self.columns.iter().position(|column| column.index == index);
        let (Some(a), Some(b)) = (column(a), column(b)) else { return 0.0 };
        let loss = |follower: usize, leader: usize| {
            let (column, at) = (&self.columns[follower], self.columns[leader].station().at);
            let worth = |station| self.best(board, follower, [station], None).map(|it| it.0);
            let beside = column.stations.iter().position(|station| station.at == at)?;
            Some(worth(column.aim.station)? - worth(beside)?)
        };
        loss(a, b).into_iter().chain(loss(b, a)).reduce(f32::min).unwrap_or(0.0)
    }

    /// Whether a Staff marker is left once all who would gain more than `worth` by one have theirs.
    pub fn can_spare_staff(&mut self, board: Board<'_>, worth: f32) -> bool {
        if std::mem::take(&mut self.upset) {
            self.arrange(board);
        }
        let moving = (0..self.columns.len()).filter(|&i| self.columns[i].aim.station > 0);
        let needs = moving.map(|i| self.prospects(board, i)).map(|[bare, staffed]| staffed - bare);
        let needy = needs.chain(self.staff_in_battle(board)).filter(|&need| need > worth);
        needy.count() < board.position.staff as usize
    }

    /// The march that matters most, until none is worth its risks.
    pub fn next(&mut self, board: Board<'_>) -> Option<MarchOrder> {
        self.take_stock(board)?;
        loop {
            if std::mem::take(&mut self.upset) {
                self.arrange(board);
            }
            let moving = (0..self.columns.len()).filter(|&i| self.columns[i].aim.station > 0);
            let prospects: Vec<_> = moving.map(|i| (i, self.prospects(board, i))).collect();
            let mut needs: Vec<_> =
                prospects.iter().map(|(_, [bare, staffed])| staffed - bare).collect();
            needs.extend(self.staff_in_battle(board));
            let &(i, [bare, staffed]) =
                prospects.iter().max_by(|a, b| a.1[1].total_cmp(&b.1[1]))?;
            let needier = needs.iter().filter(|&&need| need > staffed - bare).count();
            let staff = needier < board.position.staff as usize;
            let column = &mut self.columns[i];
            match column.station().mode {
                Some(mode) if (if staff { staffed } else { bare }) > TRIFLE => {
                    let force = board.position.forces[column.index].id.clone();
                    return Some(MarchOrder::plain(force, column.station().at, mode, staff));
                }
                _ => {
                    column.stations.truncate(1);
                    self.upset |= std::mem::take(&mut column.aim).target.is_some() || staffed > 1.0;
                }
            }
        }
    }

    /// Notes where the last march really ended, and what is left to carry troops by rail.
    fn take_stock(&mut self, board: Board<'_>) -> Option<()> {
        let holders = self.survey.places.iter_mut().zip(&board.position.holders);
        holders.for_each(|(place, holder)| place.held = *holder == Some(board.position.to_move));
        for column in &mut self.columns {
            let force = board.position.forces.get(column.index)?;
            if force.marched && column.stations.len() > 1 {
                column.troops = Troops::of(board.game, force);
                let mut station = column.station().clone();
                if station.at != force.at {
                    station = Scout::new(board, &self.survey).station(
                        force.at,
                        column.troops,
                        None,
                        0,
                        &[],
                    );
                    (self.upset, column.aim.target) = (true, None);
                }
                (column.stations, column.aim.station) =
                    (vec![Station { mode: None, ..station }], 0);
            } else if !board.can_entrain(force)
                && column.stations.iter().any(|it| it.mode == Some(Mode::Rail))
            {
                column.stations.retain(|station| station.mode != Some(Mode::Rail));
                (self.upset, column.aim) = (true, Aim::default());
            }
        }
        Some(())
    }

    fn arrange(&mut self, board: Board<'_>) {
        self.columns.iter_mut().for_each(|column| column.aim = Aim::default());
        self.settle(board);
        let mut targets: Vec<_> = board.occupied(self.survey.side.enemy()).collect();
        targets.sort_unstable();
        targets.dedup();
        let mut changed = false;
        for target in targets {
            changed |= self.converge(board, target);
        }
        if changed {
            self.settle(board);
        }
    }

    /// Gives each force in turn its best aim, with the others' as they are.
    fn settle(&mut self, board: Board<'_>) {
        for i in 0..self.columns.len() {
            let aims = 0..self.columns[i].stations.len();
            if let Some((_, aim)) = self.best(board, i, aims, None) {
                self.columns[i].aim = aim;
            }
        }
    }

    /// Brings forces against a target that none would attack alone, and keeps as many as pay.
    fn converge(&mut self, board: Board<'_>, target: Hex) -> bool {
        let facing = |column: &Column| -> Vec<usize> {
            let stations = column.stations.iter().enumerate();
            stations.filter(|(_, it)| it.targets.contains(&target)).map(|(i, _)| i).collect()
        };
        let others =
            self.columns.iter().enumerate().filter(|(_, it)| it.aim.target != Some(target));
        let mut able: Vec<_> =
            others.map(|(i, it)| (i, facing(it))).filter(|it| !it.1.is_empty()).collect();
        able.sort_by_key(|(i, _)| std::cmp::Reverse(self.columns[*i].troops.steady));
        let mut kept: Vec<_> = self.columns.iter().map(|column| column.aim).collect();
        let (mut gain, mut best) = (0.0, 0.0);
        for (i, stations) in able.into_iter().take(4) {
            let Aim { station, target: present } = self.columns[i].aim;
            let before = self.best(board, i, [station], present).map_or(0.0, |it| it.0);
            let Some((after, aim)) = self.best(board, i, stations, Some(target)) else { continue };
            self.columns[i].aim = aim;
            gain += after - before;
            if gain > best + TRIFLE {
                (best, kept) = (gain, self.columns.iter().map(|column| column.aim).collect());
            }
        }
        self.columns.iter_mut().zip(kept).for_each(|(column, aim)| column.aim = aim);
        best > 0.0
    }

    /// The best of these stations for force `i`, and what it adds to the others' aims. With a
    /// `target`, the force is set against that even if the attack does not yet pay.
    fn best(
        &self,
        board: Board<'_>,
        i: usize,
        stations: impl IntoIterator<Item = usize>,
        target: Option<Hex>,
    ) -> Option<(f32, Aim)> {
        let (survey, column) = (&self.survey, &self.columns[i]);
        let others = || self.columns.iter().filter(|other| other.index != column.index);
        let union = |a: [Places; 3], b: [Places; 3]| [a[0] | b[0], a[1] | b[1], a[2] | b[2]];
        let covered = others().map(|other| other.station().places).fold([0; 3], union);
        let holdings = survey.holdings(covered);
        let weights = &survey.weights;
        let sure =
            if board.position.staff > 0 { weights.staffed_arrival } else { weights.bare_arrival };
        let judge = |n: usize| {
            let station = &column.stations[n];
            let places = union(covered, station.places);
            let mut gain = if places == covered { 0.0 } else { survey.holdings(places) - holdings };

            let (mut beside, mut near) = (Troops::default(), 0);
            let mut next_door = 0;
            for other in others() {
                match other.station().at.distance(station.at) {
                    0 => beside = beside + other.troops,
                    1 => {
                        (near, next_door) =
                            (near + other.troops.steady, next_door + other.troops.steady)
                    }
                    2 => near += other.troops.steady,
                    _ => {}
                }
            }
            let risk = match beside.cf {
                0 => station.risk,
                _ => {
                    let risk = |troops| survey.risk(board, station.at, troops);
                    risk(beside + column.troops) - risk(beside)
                }
            };
            // The enemy cannot fall on every neighbour with all his strength.
            let share = (column.troops.cf + beside.cf) as f32;
            gain += station.worth
                - risk * share
                    / (share
                        + weights.neighbours * near as f32
                        + weights.reserves * next_door as f32);

            let attack = |target: Hex| {
                let allies = || others().filter(move |other| other.aim.target == Some(target));
                let allies = || allies().map(|other| (other.station().at, other.troops));
                let with = survey.attack(
                    board,
                    target,
                    allies().chain([(station.at, column.troops)]),
                    false,
                );
                (
                    with,
                    with.max(0.0) - survey.attack(board, target, allies(), false).max(0.0),
                    target,
                )
            };
            let targets =
                station.targets.iter().filter(|&&it| target.is_none_or(|only| only == it));
            let attack = targets.map(|&it| attack(it)).max_by(|a, b| a.1.total_cmp(&b.1));
            let attack = attack.filter(|it| target.is_some() || it.1 > 0.0);
            gain += attack.map_or(0.0, |it| it.1 * if n > 0 { sure } else { 1.0 });
            let promise = attack.map_or(0.0, |it| it.0.min(0.0));
            (gain + promise, gain, Aim { station: n, target: attack.map(|it| it.2) })
        };
        let best = stations.into_iter().map(judge).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((best.1, best.2))
    }

    /// What force `i` gains over staying by marching to its aim, without a Staff marker and with.
    fn prospects(&self, board: Board<'_>, i: usize) -> [f32; 2] {
        let column = &self.columns[i];
        let force = &board.position.forces[column.index];
        let worth = |station: usize| self.best(board, i, [station], None).map_or(0.0, |it| it.0);
        // A mandatory move is taken to end as near to its goal as a normal march can.
        let stray = |goals: &mut dyn Iterator<Item = Hex>| {
            let goal = goals.min_by_key(|goal| goal.distance(force.at)).unwrap_or(force.at);
            let walks = column.stations.iter().enumerate();
            let walks = walks.filter(|(_, it)| it.mode.is_none_or(|mode| mode == Mode::Normal));
            worth(walks.min_by_key(|(_, it)| it.at.distance(goal)).map_or(0, |(n, _)| n))
        };
        let side = self.survey.side;
        let (stay, arrive) = (worth(0), worth(column.aim.station));
        let (back, on) = (stray(&mut board.bases(side)), stray(&mut board.occupied(side.enemy())));
        let jam = column.troops.steady as f32 * self.survey.prices.order * 2.0;
        let (mode, units) = (column.station().mode.unwrap_or_default(), force.units.len());
        [false, true].map(|staff| {
            let result = |die| match errata::march(mode, die, units as u32, staff) {
                MarchResult::NoMove => stay,
                MarchResult::FallBack => back,
                MarchResult::Impetuous => on,
                MarchResult::Congestion if units > errata::MOST_UNCONGESTED => stay - jam,
                _ => arrive,
            };
            (1..=6).map(result).sum::<f32>() / 6.0 - stay
        })
    }

    /// What a Staff marker would add to each attack that is intended.
    fn staff_in_battle(&self, board: Board<'_>) -> Vec<f32> {
        let mut targets: Vec<_> = self.columns.iter().filter_map(|it| it.aim.target).collect();
        targets.sort_unstable();
        targets.dedup();
        let edge = |target: Hex| {
            let attackers = self.columns.iter().filter(|column| column.aim.target == Some(target));
            let attackers = attackers.map(|column| (column.station().at, column.troops));
            let worth =
                |staff| self.survey.attack(board, target, attackers.clone(), staff).max(0.0);
            worth(true) - worth(false)
        };
        targets.into_iter().map(edge).collect()
    }
}
