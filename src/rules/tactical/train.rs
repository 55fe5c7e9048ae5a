//! Chapter 8: the train, on its track and at its destination.

use super::fight::{Fight, View};
use super::position::Command;
use super::refusals::TRAIN;
use super::{Event, Kind, Named, Path, Piece, PieceId, RetreatOrder, Whereabouts};
use crate::hex::pointy::{Hex, HexSet};
use crate::orders::Refusal;

impl View<'_> {
    /// The hexes of both parts with the locomotive at this milepost, if both are on the track.
    fn berth(self, train: &Piece, milepost: isize) -> Option<HexSet> {
        let wagon = milepost - train.wagon.map_or(0, |_| isize::from(train.facing));
        [milepost, wagon].into_iter().map(|each| self.field.track_at(each)).collect()
    }

    /// The locomotive's path one way along the track, as far as it can go up to `most` hexes.
    pub fn run(self, train: &Piece, way: i8, most: u8) -> Path {
        let Some(start) = train.at().and_then(|at| self.field.milepost(at)) else {
            return Path::new();
        };
        let free = self.position.empty() | train.hexes();
        let mileposts = (0..=isize::from(most)).map(|step| start + step * isize::from(way));
        mileposts
            .take_while(|each| {
                self.berth(train, *each).is_some_and(|berth| (berth - free).is_empty())
            })
            .filter_map(|each| self.field.track_at(each))
            .collect()
    }

    /// Whether a train would have anyone to set down, with its locomotive on `at`.
    pub fn may_unload(self, train: &Piece, at: Hex) -> bool {
        self.field.railway.destination == Some(at)
            && self.position.passengers(train.id).next().is_some()
    }

    /// Where passengers could get down, with the locomotive on `at`.
    pub fn platform(self, train: &Piece, at: Hex) -> HexSet {
        let berth =
            self.field.milepost(at).and_then(|each| self.berth(train, each)).unwrap_or_default();
        (berth.neighbours() & self.field.passable & (self.position.empty() | train.hexes())) - berth
    }

    pub fn check_landing(self, train: &Piece, at: Hex, onto: &[Hex]) -> Result<(), Refusal> {
        let refuse = |why: &str| Err(self.refuse(TRAIN, train, why));
        let aboard = self.position.passengers(train.id).count();
        if train.kind != Kind::Train {
            return refuse("is not a train, and has nothing to unload.");
        } else if aboard == 0 {
            return refuse("carries nobody.");
        } else if !self.may_unload(train, at) {
            return match self.field.railway.destination {
                Some(end) => refuse(&format!("unloads only with its locomotive at {end}.")),
                None => refuse("has no destination in this battle."),
            };
        } else if onto.len() > aboard {
            return refuse("has fewer units aboard than you name hexes.");
        }
        let mut platform = self.platform(train, at);
        if platform.is_empty() {
            return refuse("has no empty hex beside it to unload onto.");
        }
        for &hex in onto {
            if !platform.contains(hex) {
                let why = format!("{hex} is not an empty, passable hex beside the train.");
                return Err(self.offer(
                    Refusal::new(TRAIN, why),
                    "A unit may get down at",
                    platform,
                ));
            }
            platform = platform - hex.into();
        }
        Ok(())
    }
}

impl Fight<'_> {
    /// `unload` as an order of its own, which takes the place of the train's move.
    pub fn unload(&mut self, named: Named, onto: &[Hex]) -> Result<(), Refusal> {
        let view = self.view();
        let mut command = *view.command()?;
        let (&train, at) = view.own(view.position.mover, named)?;
        view.check_landing(&train, at, onto)?;
        view.may_move(&command, &train).map_err(|bar| view.barred(&command, &train, bar))?;
        command.order(&train);
        command.moved.insert(train.id);
        self.detrain(&mut command, train.id, at, onto);
        self.position.command = Some(command);
        self.count_medals();
        Ok(())
    }

    pub fn detrain(&mut self, command: &mut Command, train: PieceId, at: Hex, onto: &[Hex]) {
        let units: Vec<Piece> = self.position.passengers(train).copied().collect();
        for (n, unit) in units.iter().enumerate() {
            let (view, piece) = (self.view(), self.who(unit.id));
            let platform = view.platform(&view.position[train], at);
            let best = || view.best_end(unit.side, platform, RetreatOrder::Cover, |_| 1);
            let Some(to) = onto.get(n).copied().or_else(best) else {
                self.events.push(Event::StayedAboard { piece });
                continue;
            };
            self.events.push(Event::Unloaded { piece, from: at, to, chosen: n < onto.len() });
            self.relocate(unit.id, None, to);
            command.spent.insert(unit.id);
        }
    }

    /// Removes the wagon when one hit is left, and the locomotive's passenger when none is.
    pub fn wreck(&mut self, train: PieceId, at: Hex) {
        let Piece { strength, wagon, .. } = self.position[train];
        if let Some(hex) = wagon.filter(|_| strength <= 1) {
            self.events.push(Event::WagonLost { piece: self.who(train), at: hex });
            self.position.alter(train, |train| train.wagon = None);
        }
        let goes_with_it = |unit: &&Piece| match unit.whereabouts {
            Whereabouts::Aboard { in_wagon, .. } => strength <= u8::from(in_wagon),
            _ => false,
        };
        let lost: Vec<Piece> =
            self.position.passengers(train).filter(goes_with_it).copied().collect();
        for unit in lost.iter().rev() {
            self.events.push(Event::PassengerLost { piece: self.who(unit.id) });
            self.position.alter(unit.id, |unit| unit.whereabouts = Whereabouts::Fell(at));
            self.check_survival(unit.side);
        }
    }
}
