//! Which pieces get the card's orders, and where they go.

use super::best;
use super::survey::{Survey, UNLOADED, VICTORY};
use crate::hex::pointy::{Hex, HexSet};
use crate::rules::tactical::{Act, Asked, Command, Effect, Kind, Landing, Named, Phase, Piece};

/// The share of a shot that a piece earns by standing where it could make it next turn.
const PROSPECT: f32 = 0.15;
/// A smaller gain is not worth a line in the report.
const TRIFLE: f32 = 0.01;

/// The best use of an order for one piece.
pub struct Errand<'a> {
    pub gain: f32,
    piece: &'a Piece,
    from: Hex,
    /// None if it stands and fires; its own hex if it is a train that only unloads.
    to: Option<Hex>,
}

impl<'a> Survey<'a> {
    /// The errands on which the card's remaining orders are best spent, the best first.
    pub fn errands(&self, command: &Command) -> Vec<Errand<'a>> {
        let free = self.view.position.army(self.side).filter(|(piece, _)| {
            !command.moved.contains(piece.id) && self.view.may_order(command, piece).is_ok()
        });
        let mut errands: Vec<_> = free.map(|(piece, at)| self.errand(command, piece, at)).collect();
        errands.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let mut left = *command;
        errands.retain(|errand| {
            let given = errand.gain > TRIFLE && self.view.may_order(&left, errand.piece).is_ok();
            if given {
                left.order(errand.piece);
            }
            given
        });
        errands
    }

    pub fn next_move(&self, command: &Command) -> Option<Act> {
        if command.phase != Phase::Move {
            return None;
        }
        self.errands(command).iter().find_map(|errand| self.march(errand))
    }

    /// A second move of hit and run, once the battles are over.
    pub fn next_run(&self, command: &Command) -> Option<Act> {
        let runners = self.view.position.army(self.side).filter(|(it, _)| command.is_run(it));
        let done = Command { phase: Phase::Run, ..*command };
        let mut errands = runners.map(|(piece, at)| self.errand(&done, piece, at));
        errands.find(|errand| errand.gain > TRIFLE).and_then(|errand| self.march(&errand))
    }

    pub fn retreat(&self, asked: Asked) -> Option<Act> {
        let (piece, ends) = (&self.view.position[asked.piece], self.view.awaited(asked)?.ends);
        best(ends.iter().map(|end| (self.station(piece, end), Act::Retreat(end)))).map(|it| it.1)
    }

    fn errand(&self, command: &Command, piece: &'a Piece, from: Hex) -> Errand<'a> {
        let shots = if command.rule.effect == Effect::Bombard { 2.0 } else { 1.0 };
        let stand = (shots * self.fire(command, piece, from), None);
        let mut ends = self.view.destinations(command, piece);
        if self.view.may_land(command, piece, from) {
            ends.insert(from);
        }
        // A general who leaves his unit goes to another or not at all.
        let units = self.view.position.units[self.side];
        if piece.kind.is_general() && units.contains(from) {
            ends = ends & units;
        }
        if self.holds || ends.is_empty() {
            return Errand { gain: stand.0, piece, from, to: None };
        }
        let mut moved = *command;
        moved.moved.insert(piece.id);
        let next_turn = Command { quota: [1; 3], ..Command::default() };
        let post = |at| self.station(piece, at) + PROSPECT * self.fire(&next_turn, piece, at);
        let here = post(from) + self.left_behind(command, piece, from);
        let moves = ends.iter().map(|to| {
            (post(to) - here + self.fire(&moved, piece, to) + self.arrival(piece, to), Some(to))
        });
        let (gain, to) = best([stand].into_iter().chain(moves)).unwrap_or(stand);
        Errand { gain, piece, from, to }
    }

    /// The cost of leaving a general who has only just joined the unit, and cannot go along.
    fn left_behind(&self, command: &Command, unit: &Piece, from: Hex) -> f32 {
        let general = self.view.position.leader(unit);
        let stays = general.filter(|_| self.view.escorted(command, unit).is_none());
        stays.map_or(0.0, |general| self.loneliness(general, from) + self.exposure(general))
    }

    /// What a piece does by arriving: it unloads, wins the battle, or shelters a lone general.
    fn arrival(&self, piece: &Piece, to: Hex) -> f32 {
        let (position, objectives) =
            (self.view.position, self.view.field.armies[self.side].objectives);
        if piece.kind == Kind::Train {
            return UNLOADED * self.landing(piece, to).len() as f32;
        } else if !piece.kind.is_unit() {
            return 0.0;
        }
        let gains_medal = objectives.contains(to) && (piece.hexes() & objectives).is_empty();
        let victory = if gains_medal && self.needs_one(self.side) { 4.0 * VICTORY } else { 0.0 };
        victory + position.general_at(to).map_or(0.0, |general| self.loneliness(general, to))
    }

    /// Where the passengers get down, if the train unloads with its locomotive on `at`.
    fn landing(&self, train: &Piece, at: Hex) -> Landing {
        if !self.view.may_unload(train, at) {
            return Landing::new();
        }
        let mut free = self.view.platform(train, at);
        let place = |unit| {
            let (_, hex) = best(free.iter().map(|hex| (self.station(unit, hex), hex)))?;
            free = free - HexSet::from(hex);
            Some(hex)
        };
        self.view.position.passengers(train.id).map_while(place).collect()
    }

    fn march(&self, errand: &Errand<'_>) -> Option<Act> {
        let (piece, to) = (Named::Piece(errand.piece.id, errand.from), errand.to?);
        let unload = self.landing(errand.piece, to);
        Some(match to == errand.from {
            true => Act::Unload { train: piece, onto: unload },
            false => Act::Move { piece, to, unload },
        })
    }
}
