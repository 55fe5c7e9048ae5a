//! All that stands on one panel, set out so that nothing hides a name, a counter or a badge.

use super::badges::Badge;
use super::counters::livery;
use super::crop::{Area, Cell};
use super::room::{Patch, Room};
use super::situation::Situation;
use super::trails::{self, Trail};
use super::{places, rivers};
use crate::render::svg::canvas::{Canvas, Point, point};
use crate::rules::operational::Defence;
use std::collections::BTreeSet;

/// Far enough to try every part of a hex.
const ACROSS_HEX: i32 = 110;

pub struct Pieces<'a> {
    situation: &'a Situation<'a>,
    panel: Area,
    rivers: Vec<rivers::Name<'a>>,
    pub badges: Vec<(Badge, Patch)>,
    pub trails: Vec<Trail>,
}

impl<'a> Pieces<'a> {
    /// Those with least choice of place go first.
    pub fn new(situation: &'a Situation<'a>, panel: Area) -> Self {
        let Situation { theatre, stacks, places, sources, action, .. } = situation;
        let mut room = Room::new(Patch::from_corner(panel.corner(), panel.size()));
        theatre.reserve_labels(&mut room, panel);
        let is_busy = |cell| stacks.contains_key(&cell) || places.iter().any(|it| it.at == cell);
        let rivers = rivers::names(theatre, panel, is_busy);
        rivers.iter().for_each(|name| room.spare(name.patch()));
        for (&cell, stack) in stacks.iter().filter(|(cell, _)| panel.holds(**cell)) {
            room.keep(stack.patch(cell));
        }

        let mut badges = Vec::new();
        for &(from, to) in action.attacks.iter().filter(|it| panel.holds(it.0) && panel.holds(it.1))
        {
            let badge = Badge::Attack(from.centre().bearing(to.centre()));
            badges.push((badge, trails::take_hexside(&mut room, badge.size(), from, to)));
        }
        let mut put = |badge: Badge, cell: Cell, offset: Point| {
            if panel.holds(cell) {
                let wanted = Patch { centre: cell.centre() + offset, size: badge.size() };
                badges.push((badge, room.take(wanted, ACROSS_HEX, |at| cell.covers(at))));
            }
        };
        for (&cell, stack) in stacks.iter().filter(|(_, stack)| stack.side().is_some()) {
            if let Some((side, strength)) = stack.fort {
                put(Badge::Garrison(side, strength), cell, point(49, -3));
            }
        }
        for place in places {
            let site = theatre.site(place.at);
            let offset = match stacks.contains_key(&place.at) || site.city || site.fortress {
                true => point(18, -44),
                false => point(14, -22),
            };
            put(place.flag(), place.at, offset);
        }
        for (&cell, &lost) in &action.losses {
            put(Badge::Loss(lost), cell, point(-20, -45));
        }
        for (&cell, stack) in stacks {
            match stack.defence {
                Defence::Stand => {}
                Defence::Hold => put(Badge::Hold, cell, point(-44, -3)),
                Defence::Delay => put(Badge::Delay, cell, point(-44, -3)),
            }
        }
        for (&cell, &side) in &action.graves {
            put(Badge::Grave(livery(side)), cell, point(-16, -24));
        }
        for &(cell, side) in sources {
            put(Badge::Source(side), cell, point(-20, -42));
        }
        let trails = trails::lay(&mut room, panel, &action.ways, |cell| stacks.contains_key(&cell));
        Self { situation, panel, rivers, badges, trails }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let Situation { theatre, stacks, places, .. } = self.situation;
        let mut crossed = BTreeSet::new();
        for place in places.iter().filter(|place| self.panel.holds(place.at)) {
            let Some(claim) = place.claim else { continue };
            places::draw_claim(canvas, place.at.centre(), 98, claim);
            crossed.insert(place.at);
        }
        for trail in &self.trails {
            trail.draw(canvas);
            crossed.extend(&trail.cells);
        }
        self.rivers.iter().for_each(|name| name.draw(canvas));
        theatre.redraw_labels(canvas, &crossed.into_iter().collect::<Vec<_>>());

        self.badges.iter().for_each(|(badge, patch)| badge.draw_pole(canvas, patch.centre));
        for (&cell, stack) in stacks.iter().filter(|(cell, _)| self.panel.holds(**cell)) {
            canvas.standing_at(cell.number(), |canvas| stack.draw(canvas, cell));
        }
        self.badges.iter().for_each(|(badge, patch)| badge.draw(canvas, patch.centre));
    }
}
