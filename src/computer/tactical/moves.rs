//! Which pieces get the card's orders, and where they go.

use super::survey::{HEX, Survey, UNLOADED, VICTORY, ZEAL, best};
use crate::hex::pointy::{HEXES, Hex, HexSet};
use crate::rules::tactical::{
    Act, Asked, Command, Effect, Kind, Landing, Named, Phase, Piece, awaited, destinations,
    may_land, may_unload, platform,
};

/// A smaller gain is not worth a line in the report.
const TRIFLE: f32 = 0.01;

/// The best use of an order for one piece.
pub struct PlannedMove<'a> {
    pub gain: f32,
    piece: &'a Piece,
    from: Hex,
    /// None if it stands and fires; its own hex if it is a train that only unloads.
    to: Option<Hex>,
}

impl<'a> Survey<'a> {
    /// The moves on which the card's remaining orders are best spent, the best first.
    pub fn planned_moves(&self, command: &Command) -> Vec<PlannedMove<'a>> {
        let free = self.board.position.army(self.side).filter(|(piece, _)| {
            !command.moved.contains(piece.id) && self.board.may_order(command, piece).is_ok()
        });
        let mut planned_moves: Vec<_> =
            free.map(|(piece, at)| self.planned_move(command, piece, at)).collect();
        planned_moves.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let mut left = *command;
        planned_moves.retain(|planned_move| {
            let given = planned_move.gain > TRIFLE
                && self.board.may_order(&left, planned_move.piece).is_ok();
            if given {
                left.order(planned_move.piece);
            }
            given
        });
        planned_moves
    }

    pub fn next_move(&self, command: &Command) -> Option<Act> {
        if command.phase != Phase::Move {
            return None;
        }
        self.planned_moves(command).iter().find_map(|planned_move| self.march(planned_move))
    }

    /// A second move of hit and run, once the battles are over.
    pub fn next_run(&self, command: &Command) -> Option<Act> {
        let runners = self.board.position.army(self.side).filter(|(it, _)| command.is_run(it));
        let done = Command { phase: Phase::Run, ..*command };
        let mut planned_moves = runners.map(|(piece, at)| self.planned_move(&done, piece, at));
        planned_moves
            .find(|planned_move| planned_move.gain > TRIFLE)
            .and_then(|planned_move| self.march(&planned_move))
    }

    pub fn retreat(&self, asked: Asked) -> Option<Act> {
        let (piece, ends) = (&self.board.position[asked.piece], awaited(self.board, asked)?.ends);
        best(ends.iter().map(|end| (self.station(piece, end), Act::Retreat(end)))).map(|it| it.1)
    }

    fn planned_move(&self, command: &Command, piece: &'a Piece, from: Hex) -> PlannedMove<'a> {
        let shots = if command.rule.effect == Effect::Bombard { 2.0 } else { 1.0 };
        let stand = (shots * self.fire(command, piece, from), None);
        let mut ends = destinations(self.board, command, piece);
        if may_land(self.board, command, piece, from) {
            ends.insert(from);
        }
        // A general who leaves his unit goes to another or not at all.
        let units = self.board.position.units[self.side];
        if piece.kind.is_general() && units.contains(from) {
            ends = ends & units;
        }
        if self.holds || ends.is_empty() {
            return PlannedMove { gain: stand.0, piece, from, to: None };
        }
        let mut moved = *command;
        moved.moved.insert(piece.id);
        let post = |at| self.post(piece, at);
        let here = post(from) + self.left_behind(command, piece, from);
        let moves = ends.iter().map(|to| {
            (post(to) - here + self.fire(&moved, piece, to) + self.arrival(piece, to), Some(to))
        });
        let (gain, to) = best([stand].into_iter().chain(moves)).unwrap_or(stand);
        let zeal = self.leaning.of_piece(piece.id.index()).factor(ZEAL, 0);
        PlannedMove { gain: gain * zeal, piece, from, to }
    }

    /// A hex's worth to a piece, with the shots that it offers next turn.
    fn post(&self, piece: &Piece, at: Hex) -> f32 {
        let known = self.posts.get(piece.id.index() * HEXES + at.index());
        if let Some(post) = known.map(|it| it.get()).filter(|it| !it.is_nan()) {
            return post;
        }
        let next_turn = Command { quota: [1; 3], ..Command::default() };
        let whim = self.leaning.of_piece(piece.id.index()).whim(HEX, at.index());
        let post = self.station(piece, at)
            + self.weights.prospect * self.fire(&next_turn, piece, at)
            + 0.25 * whim;
        known.inspect(|it| it.set(post));
        post
    }

    /// The cost of leaving a general who has only just joined the unit, and cannot go along.
    fn left_behind(&self, command: &Command, unit: &Piece, from: Hex) -> f32 {
        let general = self.board.position.leader(unit);
        let stays = general.filter(|_| self.board.escorted(command, unit).is_none());
        stays.map_or(0.0, |general| self.loneliness(general, from) + self.exposure(general))
    }

    /// What a piece does by arriving: it unloads, wins the battle, or shelters a lone general.
    fn arrival(&self, piece: &Piece, to: Hex) -> f32 {
        let (position, objectives) =
            (self.board.position, self.board.field.armies[self.side].objectives);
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
        if !may_unload(self.board, train, at) {
            return Landing::new();
        }
        let mut free = platform(self.board, train, at);
        let place = |unit| {
            let (_, hex) = best(free.iter().map(|hex| (self.station(unit, hex), hex)))?;
            free = free - HexSet::from(hex);
            Some(hex)
        };
        self.board.position.passengers(train.id).map_while(place).collect()
    }

    fn march(&self, planned_move: &PlannedMove<'_>) -> Option<Act> {
        let (piece, to) =
            (Named::Piece(planned_move.piece.id, planned_move.from), planned_move.to?);
        let unload = self.landing(planned_move.piece, to);
        Some(match to == planned_move.from {
            true => Act::Unload { train: piece, onto: unload },
            false => Act::Move { piece, to, unload },
        })
    }
}
