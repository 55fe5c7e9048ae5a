//! Chapters 2, 3 and 6: moving over the ground, alone or with a general.

use super::fight::{Fight, View};
use super::position::{Command, Phase};
use super::refusals::{GENERALS, PIECES, TERRAIN, TRAIN, WARSHIP, plural};
use super::{Event, Kind, Named, Path, Piece, PieceId, Terrain};
use crate::hex::pointy::{Hex, HexSet};
use crate::orders::Refusal;
use smallvec::{SmallVec, smallvec};

/// For each step from the start, the hexes from which a piece could go on.
pub type Steps = SmallVec<[HexSet; 4]>;

/// A way to `end`, which touches a hex of the last of `steps`.
pub fn retrace(steps: &[HexSet], end: Hex) -> Path {
    let mut path: Path = smallvec![end];
    let mut at = end;
    for step in steps.iter().rev() {
        at = (*step & at.neighbours()).first().unwrap_or(at);
        path.push(at);
    }
    path.reverse();
    path
}

impl View<'_> {
    /// The general who would go along if this unit moved now.
    pub fn escorted(self, command: &Command, unit: &Piece) -> Option<PieceId> {
        let general = self.position.leader(unit)?.id;
        (!command.moved.contains(general) || command.escorts.contains(unit.id)).then_some(general)
    }

    pub fn lone_generals(self, piece: &Piece) -> HexSet {
        self.position.generals[piece.side] - self.position.units[piece.side]
    }

    /// The empty hexes that a piece could stand on.
    pub fn open_to(self, piece: &Piece) -> HexSet {
        let ground =
            if piece.kind == Kind::Warship { self.field.deep_water } else { self.field.passable };
        ground & self.position.empty()
    }

    /// The friends with whom a move may end.
    fn joinable(self, command: &Command, piece: &Piece) -> HexSet {
        if piece.kind.is_general() {
            self.position.units[piece.side] - self.position.generals[piece.side]
        } else if piece.kind.is_unit() && self.escorted(command, piece).is_none() {
            self.lone_generals(piece)
        } else {
            HexSet::EMPTY
        }
    }

    fn spread(self, command: &Command, piece: &Piece, allowance: u8) -> (HexSet, Steps) {
        let (open, joinable) = (self.open_to(piece), self.joinable(command, piece));
        let (mut reached, mut steps, mut front) = (HexSet::EMPTY, Steps::new(), piece.hexes());
        for _ in 0..allowance {
            steps.push(front);
            let next = (front.neighbours() & (open | joinable)) - reached;
            reached |= next;
            front = (next & open) - self.field.stops;
        }
        (reached, steps)
    }

    /// Where a piece could end a move of up to `allowance` hexes.
    pub fn reach(self, command: &Command, piece: &Piece, allowance: u8) -> HexSet {
        if piece.kind != Kind::Train {
            return self.spread(command, piece, allowance).0;
        }
        [1, -1]
            .into_iter()
            .flat_map(|way| self.run(piece, way, allowance).into_iter().skip(1))
            .collect()
    }

    /// Where a piece may move now.
    pub fn destinations(self, command: &Command, piece: &Piece) -> HexSet {
        self.may_move(command, piece).map_or(HexSet::EMPTY, |most| self.reach(command, piece, most))
    }

    fn route(self, command: &Command, piece: &Piece, allowance: u8, to: Hex) -> Option<Path> {
        if piece.kind == Kind::Train {
            return [1, -1].into_iter().find_map(|way| {
                let mut path = self.run(piece, way, allowance);
                path.truncate(path.iter().skip(1).position(|hex| *hex == to)? + 2);
                Some(path)
            });
        }
        let (reached, steps) = self.spread(command, piece, allowance);
        let last = steps.iter().position(|step| !(*step & to.neighbours()).is_empty())?;
        reached.contains(to).then(|| retrace(&steps[..=last], to))
    }

    fn no_way(self, command: &Command, piece: &Piece, allowance: u8, to: Hex) -> Refusal {
        let distance = piece.at().map_or(0, |from| from.distance(to));
        let (ground, hexes) = (self.field.terrain(to), plural(allowance, "hex", "hexes"));
        let taken = !(self.position.empty() | self.joinable(command, piece)).contains(to);
        let (rule, why) = match piece.kind {
            _ if distance == 0 => (PIECES, "is there already.".to_owned()),
            Kind::Train if self.field.milepost(to).is_none() => {
                (TRAIN, format!("runs only on track, and {to} has none."))
            }
            Kind::Train => (
                TRAIN,
                format!("cannot reach {to}: both parts need clear track, for {hexes} at most."),
            ),
            Kind::Warship if ground != Terrain::Sea => {
                (WARSHIP, format!("cannot sail onto land at {to}."))
            }
            Kind::Warship if !self.field.deep_water.contains(to) => {
                (WARSHIP, format!("cannot enter {to}, which is beside a beach."))
            }
            kind if kind != Kind::Warship && !self.field.passable.contains(to) => {
                (TERRAIN, format!("cannot enter the {} at {to}.", ground.name()))
            }
            kind if taken
                && !(kind.is_unit() && self.position.units[piece.side].contains(to))
                && (self.position.generals[piece.side]).contains(to)
                && self.position.general_at(piece.at().unwrap_or(to)).is_some() =>
            {
                (GENERALS, format!("cannot go to {to}: two generals never share a hex."))
            }
            _ if taken => (PIECES, format!("cannot go to {to}, which is occupied.")),
            _ if distance > allowance => {
                (PIECES, format!("may move {hexes}, and {to} is {distance} away."))
            }
            Kind::Warship => {
                (WARSHIP, format!("has no way to {to} by free sea clear of the beaches."))
            }
            _ => (
                TERRAIN,
                format!("has no way to {to} within {hexes}: pieces or the ground stop it first."),
            ),
        };
        self.offer(
            self.refuse(rule, piece, &why),
            "It may move to",
            self.reach(command, piece, allowance),
        )
    }
}

impl Fight<'_> {
    pub fn march(&mut self, named: Named, to: Hex, unload: &[Hex]) -> Result<(), Refusal> {
        let view = self.view();
        let mut command = *view.command()?;
        let (&piece, _) = view.own(view.position.mover, named)?;
        let allowance =
            view.may_move(&command, &piece).map_err(|bar| view.barred(&command, &piece, bar))?;
        let path = view.route(&command, &piece, allowance, to);
        let path = path.ok_or_else(|| view.no_way(&command, &piece, allowance, to))?;
        if !unload.is_empty() {
            view.check_landing(&piece, to, unload)?;
        }

        let (arrives, escorted) = (view.may_unload(&piece, to), view.escorted(&command, &piece));
        if command.is_run(&piece) {
            command.phase = Phase::Run;
            command.spent.insert(piece.id);
        }
        command.order(&piece);
        command.moved.insert(piece.id);
        if let Some(general) = escorted {
            command.moved.insert(general);
            command.escorts.insert(piece.id);
        }
        let general = escorted.map(|general| self.who(general));
        let place = self.field.place(to).cloned();
        self.events.push(Event::Moved { piece: self.who(piece.id), general, path, place });
        self.relocate(piece.id, escorted, to);
        if arrives {
            self.detrain(&mut command, piece.id, to, unload);
        }
        self.position.command = Some(command);
        self.count_medals();
        Ok(())
    }
}
