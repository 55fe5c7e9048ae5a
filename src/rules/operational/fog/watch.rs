//! What each side sees on the true position, at every moment of both turns.

use super::dispatches::{Heading, Passage};
use crate::hex::flat::Hex;
use crate::rules::errata::Side;
use crate::rules::operational::{Arm, Board, Event, Fog, Force, Play, Sighting, Size};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sight {
    Near,
    /// From two hexes, where cavalry is a screen.
    Far,
}

impl Board<'_> {
    /// Whether it has cavalry in good order.
    pub fn has_horse(self, force: &Force) -> bool {
        force.units.iter().any(|it| !it.demoralized && self.game.card(it.id).arm == Arm::Cavalry)
    }

    fn sight(self, side: Side, hex: Hex) -> Option<Sight> {
        // A force destroyed in the battle in hand is still listed.
        let mut forces = self.position.forces_of(side).filter(|it| !it.units.is_empty());
        let forts = self.position.forts.iter().filter(|fort| fort.side == side);
        let mut posts = forces.clone().map(|it| it.at).chain(forts.map(|it| it.at));
        if posts.any(|at| at.distance(hex) <= 1) || self.holder(hex) == Some(side) {
            return Some(Sight::Near);
        }
        forces.any(|it| it.at.distance(hex) == 2 && self.has_horse(it)).then_some(Sight::Far)
    }

    /// Every hex that a side sees now, lowest first.
    pub fn seen_by(self, side: Side) -> Vec<Hex> {
        let around = |hex: Hex| hex.neighbours().chain([hex]);
        let riders = self.position.forces_of(side).filter(|force| self.has_horse(force));
        let posts = self.occupied(side).chain(riders.flat_map(|force| force.at.neighbours()));
        let places = self.game.objectives.iter().map(|place| place.at);
        let held = places.filter(|&at| self.holder(at) == Some(side));
        let mut seen: Vec<_> = posts.flat_map(around).chain(held).collect();
        seen.retain(|&hex| self.game.map.window.contains(hex));
        seen.sort_unstable();
        seen.dedup();
        seen
    }

    fn size(self, forces: &[usize], sight: Sight) -> Size {
        let screen = forces.iter().any(|&i| self.has_horse(&self.position.forces[i]));
        if screen && sight == Sight::Far { Size::Cavalry } else { Size::of(self.cf(forces)) }
    }

    fn sighting(self, side: Side, at: Hex, sight: Sight) -> Sighting {
        let size = self.size(&self.stack(at), sight);
        let zone = self.position.steady_cf(at) >= self.game.house.zone_cf.into();
        let zone = (size != Size::Cavalry).then_some(zone);
        Sighting { side, at, size, zone, turn: self.position.turn, in_sight: true }
    }

    /// How a column on the move looks in this hex. Behind other cavalry it is not noticed.
    fn glimpse(self, watcher: Side, column: &[usize], at: Hex) -> Option<Size> {
        let (sight, mut others) = (self.sight(watcher, at)?, self.stack(at));
        others.retain(|i| !column.contains(i));
        (self.size(&others, sight) != Size::Cavalry).then(|| self.size(column, sight))
    }
}

impl Play<'_> {
    pub(super) fn sightings_of(&mut self, side: Side) -> Option<&mut Vec<Sighting>> {
        match self.position.fog.as_deref_mut()? {
            Fog::Umpired { sightings, .. } => Some(&mut sightings[side]),
            Fog::Known { .. } => None,
        }
    }

    /// Brings both sides' sightings up to date, and tells each what is new.
    pub fn look_about(&mut self) {
        for side in Side::BOTH {
            let news = self.look(side, None);
            self.events.extend(news);
        }
    }

    /// The same for one side, whose scouts may be at a hex. Returns the news.
    pub(super) fn look(&mut self, told: Side, scouted: Option<Hex>) -> Vec<Event> {
        let Some(before) = self.sightings_of(told).map(std::mem::take) else { return Vec::new() };
        let (board, side) = (self.board(), told.enemy());
        let by_scouts = |hex| scouted.filter(|at| at.distance(hex) <= 1).map(|_| Sight::Far);
        let sight = |hex| board.sight(told, hex).or_else(|| by_scouts(hex));
        let enemies = board.position.forces_of(side).filter(|force| !force.units.is_empty());
        let mut hexes: Vec<_> = enemies.map(|force| force.at).collect();
        hexes.sort_unstable();
        hexes.dedup();

        let mut now: Vec<_> =
            hexes.iter().filter_map(|&at| Some(board.sighting(side, at, sight(at)?))).collect();
        let is_news = |it: &&Sighting| {
            let was = before.iter().find(|was| was.in_sight && was.at == it.at);
            was.is_none_or(|was| ![was.size, Size::Cavalry].contains(&it.size))
        };
        let sighted = |it: &Sighting| Event::Sighted { told, at: it.at, size: it.size };
        let mut news: Vec<_> = now.iter().filter(is_news).map(sighted).collect();
        for was in &before {
            match sight(was.at) {
                _ if was.has_faded(board.position.turn) => {}
                None => now.push(Sighting::marker(side, was.at, was.size, was.turn)),
                Some(_) if was.in_sight || hexes.contains(&was.at) => {}
                Some(_) => news.push(Event::FoundEmpty { told, at: was.at }),
            }
        }
        now.sort_unstable_by_key(|it| it.at);
        self.sightings_of(told).into_iter().for_each(|sightings| sightings.append(&mut now));
        news
    }

    /// Walks forces again along the `path` that they have taken, with both sides looking on. Each
    /// leaves the column at the hex where it now stands.
    pub fn watch(&mut self, forces: &[usize], path: &[Hex], retreat: bool) {
        let (Some(&leader), &[_, .., end]) = (forces.first(), path) else { return };
        if !self.position.is_umpired() {
            return;
        }
        let side = self.position.forces[leader].side;
        let stop = |&i: &usize| (i, path.iter().rposition(|&at| at == self.position.forces[i].at));
        let stops: Vec<_> = forces.iter().map(stop).collect();
        let (mut glimpses, mut found) = (Vec::new(), Vec::<Event>::new());
        for (step, &at) in path.iter().enumerate() {
            let column: Vec<_> =
                stops.iter().filter(|it| it.1 >= Some(step)).map(|it| it.0).collect();
            column.iter().for_each(|&i| self.position.forces[i].at = at);
            glimpses.push(self.board().glimpse(side.enemy(), &column, at));
            for news in self.look(side, None) {
                // A nearer look takes the place of a farther.
                found.retain(|earlier| hex_of(earlier) != hex_of(&news));
                found.push(news);
            }
        }
        self.events.extend(found);
        let mut first = 0;
        for run in glimpses.chunk_by(|a, b| a.is_some() == b.is_some()) {
            let sizes = run.iter().flatten();
            if let Some(&size) = sizes.max_by_key(|&&size| size != Size::Cavalry) {
                self.report_passage(side, size, path, first..first + run.len(), retreat);
            }
            first += run.len();
        }
        let told_of = glimpses.last().is_some_and(Option::is_some).then_some(end);
        let news = self.look(side.enemy(), None);
        self.events.extend(news.into_iter().filter(|it| hex_of(it) != told_of));
    }

    /// Tells the enemy of the `steps` of a path that it saw, and marks where it lost sight.
    fn report_passage(
        &mut self,
        side: Side,
        size: Size,
        path: &[Hex],
        steps: std::ops::Range<usize>,
        retreat: bool,
    ) {
        let (told, turn, lost_at) =
            (side.enemy(), self.position.turn, path.get(steps.end).copied());
        if let Some(at) = lost_at.filter(|&at| self.board().sight(told, at).is_none())
            && let Some(sightings) = self.sightings_of(told)
        {
            sightings.retain(|it| it.at != at);
            sightings.push(Sighting::marker(side, at, size, turn));
        }
        let (set_out, seen) = (steps.start == 0, path[steps].to_vec());
        let heading = Heading::between(seen[0], lost_at.unwrap_or(seen[seen.len() - 1]));
        let passage = Passage { told, side, size, seen, set_out, lost_at, heading, retreat };
        self.events.push(Event::Passage(passage));
    }
}

fn hex_of(news: &Event) -> Option<Hex> {
    match *news {
        Event::Sighted { at, .. } | Event::FoundEmpty { at, .. } => Some(at),
        _ => None,
    }
}
