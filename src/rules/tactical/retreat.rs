//! Chapters 5 to 8: flags, retreats, and the standing orders that answer for the defender.

use super::fight::{Fight, View};
use super::movement::{Steps, retrace};
use super::position::Asked;
use super::refusals::{BATTLE, ORDERS};
use super::{Event, FlagOrder, Kind, Named, Path, Piece, PieceId, RetreatOrder, Side};
use crate::hex::pointy::{Hex, HexSet, ROWS};
use crate::orders::Refusal;
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandingOrder {
    Retreat(RetreatOrder),
    Flags(FlagOrder),
}

/// Every way in which a piece may answer its flags.
pub struct Retreats {
    from: Hex,
    steps: Steps,
    /// Its own hex, if it cannot move at all.
    pub ends: HexSet,
    /// The hexes that it cannot make.
    short: u8,
}

impl Retreats {
    fn length(&self, end: Hex) -> u8 {
        self.from.row().abs_diff(end.row())
    }
}

impl View<'_> {
    /// For any piece but a train, which has only its track.
    pub fn retreats(self, piece: &Piece, from: Hex, flags: u8) -> Retreats {
        let (side, position) = (piece.side, self.position);
        let mut through = self.open_to(piece);
        let mut havens = HexSet::EMPTY;
        if piece.kind.is_general() {
            through |= position.units[side];
        } else if piece.kind.is_unit() && position.leader(piece).is_none() {
            havens = self.lone_generals(piece);
        }
        let most =
            flags.saturating_mul(self.field.numbers.unit(piece.kind).hexes_per_flag.0.max(1));
        let (mut steps, mut front) = (Steps::new(), HexSet::from(from));
        let (mut full, mut farthest) = (HexSet::EMPTY, (front, flags));
        for step in 1..=most.min(ROWS) {
            steps.push(front);
            let next = front.neighbours()
                & HexSet::row(self.field.armies[side].edge.behind(from.row(), step));
            front = next & through;
            full |= next & havens;
            let ends = front - position.generals[side];
            if step >= flags {
                full |= ends;
            } else if !ends.is_empty() && piece.kind != Kind::General {
                farthest = (ends, flags - step);
            }
        }
        let (ends, short) = if full.is_empty() { farthest } else { (full, 0) };
        Retreats { from, steps, ends, short }
    }

    pub fn awaited(self, asked: Asked) -> Option<Retreats> {
        let piece = &self.position[asked.piece];
        Some(self.retreats(piece, piece.at()?, asked.flags))
    }

    /// The hex that a standing order picks.
    pub fn best_end(
        self,
        side: Side,
        ends: HexSet,
        order: RetreatOrder,
        length: impl Fn(Hex) -> u8,
    ) -> Option<Hex> {
        let enemies = self.position.occupied[side.enemy()];
        ends.iter().min_by_key(|&end| {
            let wanted = match order {
                RetreatOrder::Near => length(end),
                RetreatOrder::Far => ROWS - length(end),
                RetreatOrder::Cover | RetreatOrder::Ask => 0,
            };
            let safety = enemies.iter().map(|enemy| enemy.distance(end)).min();
            (wanted, Reverse(self.cover(end, false).0), Reverse(safety), length(end), end.east())
        })
    }

    pub fn pick(self, side: Side, retreats: &Retreats, order: RetreatOrder) -> Hex {
        self.best_end(side, retreats.ends, order, |end| retreats.length(end))
            .unwrap_or(retreats.from)
    }
}

impl Fight<'_> {
    /// How many of its flags a piece ignores.
    pub fn ignore_flags(&mut self, id: PieceId, flags: u8) -> u8 {
        let (piece, numbers) = (&self.position[id], &self.field.numbers);
        if flags == 0
            || piece.flags.unwrap_or(self.position.standing[piece.side].flags) == FlagOrder::Yield
        {
            return 0;
        }
        let steady = |piece: &Piece| numbers.unit(piece.kind).ignores_flags.0;
        let dug_in =
            piece.kind != Kind::Train && !(piece.hexes() & self.position.fieldworks).is_empty();
        let works = if dug_in { numbers.fieldworks.ignores_flags.0 } else { 0 };
        let flags =
            flags.min(steady(piece) + self.position.leader(piece).map_or(0, steady) + works);
        if flags > 0 {
            self.events.push(Event::FlagsIgnored { piece: self.who(id), flags });
        }
        flags
    }

    /// Retreats a piece by `order`, or else by its standing order, which may be to ask.
    pub fn fall_back(&mut self, retreat: Asked, order: Option<RetreatOrder>) {
        let (view, piece) = (self.view(), self.position[retreat.piece]);
        if piece.kind == Kind::Train {
            let path = view.run(&piece, -piece.facing, retreat.flags);
            let short = retreat.flags + 1 - path.len() as u8;
            return self.withdraw(retreat, path, short, None);
        }
        let Some(retreats) = view.awaited(retreat) else { return };
        let order = order.or(piece.retreat).unwrap_or(view.position.standing[piece.side].retreat);
        let by = (retreats.ends.len() > 1).then_some(order);
        if by == Some(RetreatOrder::Ask) {
            let (at, choices) = (retreats.from, retreats.ends);
            self.events.push(Event::RetreatAsked { piece: self.who(piece.id), at, choices });
            self.position.asked = Some(retreat);
        } else {
            self.retire(retreat, &retreats, view.pick(piece.side, &retreats, order), by);
        }
    }

    /// `retreat HEX`.
    pub fn answer(&mut self, end: Hex) -> Result<(), Refusal> {
        let view = self.view();
        let awaited = view.position.asked.and_then(|asked| Some((asked, view.awaited(asked)?)));
        let (asked, retreats) = awaited.ok_or_else(|| {
            Refusal::new(BATTLE, "No retreat is waiting for your choice.")
                .hint("To draw a piece back in your own turn, use \"move\".")
        })?;
        if !retreats.ends.contains(end) {
            let refusal = view.refuse(
                BATTLE,
                &view.position[asked.piece],
                &format!("cannot retreat to {end}."),
            );
            return Err(view.offer(refusal, "It may retreat to", retreats.ends));
        }
        self.retire(asked, &retreats, end, None);
        Ok(())
    }

    fn retire(&mut self, retreat: Asked, retreats: &Retreats, end: Hex, by: Option<RetreatOrder>) {
        let path = retrace(&retreats.steps[..retreats.length(end).into()], end);
        self.withdraw(retreat, path, retreats.short, by);
    }

    fn withdraw(&mut self, retreat: Asked, path: Path, short: u8, by: Option<RetreatOrder>) {
        let piece = self.position[retreat.piece];
        let (Some(&end), moves) = (path.last(), path.len() > 1) else { return };
        let leader = self.position.leader(&piece).map(|general| general.id);
        let general = leader.map(|general| self.who(general));
        self.position.asked = None;
        let (who, flags) = (self.who(piece.id), retreat.flags);
        self.events.push(Event::Retreated { piece: who, general, flags, path, short, by });
        self.relocate(piece.id, leader, end);
        if piece.kind != Kind::Garibaldi {
            self.wound(piece.id, short);
        }
        self.count_medals();
        if moves || self.position[piece.id].has_fallen() {
            self.advance(retreat.advance);
        }
    }

    /// `standing ...`, for a whole side or for one piece of the battle numbered.
    pub fn stand(
        &mut self,
        side: Side,
        order: StandingOrder,
        only: Option<(usize, Named)>,
    ) -> Result<(), Refusal> {
        let own = |(battle, named)| match battle == self.position.battle {
            true => self.view().own(side, named).map(|(piece, _)| piece.id),
            false => Err(Refusal::new(ORDERS, "That piece belongs to another battle.")),
        };
        let only = only.map(own).transpose()?;
        let (retreat, flags) = match order {
            StandingOrder::Retreat(retreat) => (Some(retreat), None),
            StandingOrder::Flags(flags) => (None, Some(flags)),
        };
        if let Some(id) = only {
            let piece = &mut self.position.pieces[id.index()];
            (piece.retreat, piece.flags) = (retreat.or(piece.retreat), flags.or(piece.flags));
        } else {
            let all = &mut self.position.standing[side];
            (all.retreat, all.flags) = (retreat.unwrap_or(all.retreat), flags.unwrap_or(all.flags));
        }
        let (piece, at) = (only.map(|id| self.who(id)), only.and_then(|id| self.position[id].at()));
        self.events.push(Event::StandingOrder { side, retreat, flags, piece, at });
        let answers = retreat.is_some_and(|order| order != RetreatOrder::Ask)
            && side == self.position.to_move();
        if let Some(asked) =
            self.position.asked.filter(|asked| answers && only.is_none_or(|id| id == asked.piece))
        {
            self.fall_back(asked, retreat);
        }
        Ok(())
    }
}
