//! The key to the ground, to the pieces and to the claims.

use super::badges::Badge;
use super::counters::{self, Morale};
use super::crop::Area;
use super::fog;
use super::places::{self, Place};
use super::room::Patch;
use super::situation::Situation;
use super::theatre::{Ground, Site, Theatre};
use crate::hex::flat::Hex;
use crate::render::svg::canvas::{Canvas, Point, point};
use crate::render::svg::colours::{HILL, INK, ITALIAN, MARSH, MOUNTAIN, PAPER, RIVER, SHORE};
use crate::render::svg::frame::{self, BORDER, Key};
use crate::render::svg::land;
use crate::render::svg::lettering::{Face, Type};
use crate::render::svg::marks::Gait;
use crate::rules::errata::Side;
use crate::rules::operational::{Claim, Sighting, Size};

const CLAIM_LINE: i32 = 40;
/// Of a hex's size.
const SAMPLE: i32 = 28;

fn across(at: Point, half: Point) -> Canvas {
    let mut line = Canvas::default();
    line.line([at - half, at + half]);
    line
}

fn bridge(canvas: &mut Canvas, at: Point) {
    let river = across(at, point(0, 16));
    canvas.stroke(&river, SHORE, 10.0, "");
    canvas.stroke(&river, RIVER, 7.0, "");
    canvas.stamp("bridge", at);
}

/// Only what is on the `panels`. Like the other keys, it gives its bottom.
pub fn ground(
    canvas: &mut Canvas,
    theatre: &Theatre<'_>,
    panels: &[Area],
    corner: Point,
    width: i32,
) -> i32 {
    let any = |test: &dyn Fn(Site<'_>) -> bool| {
        panels.iter().flat_map(|panel| panel.cells()).any(|cell| test(theatre.site(cell)))
    };
    let has = |ground| any(&|site| site.ground == ground);
    let keys: [(bool, Key<'_>); _] = [
        (has(Ground::Hills), ("hills", &|c, at| frame::swatch(c, at, HILL, "knoll", 0.95))),
        (has(Ground::Marsh), ("marsh", &|c, at| frame::swatch(c, at, MARSH, "tuft", 1.3))),
        (has(Ground::Pass), ("pass", &|c, at| frame::swatch(c, at, HILL, "pass", 0.42))),
        (
            has(Ground::Mountain),
            ("impassable", &|c, at| frame::swatch(c, at, MOUNTAIN, "peak", 0.62)),
        ),
        (any(&|site| site.city), ("city", &|c, at| frame::swatch(c, at, PAPER, "city", 0.85))),
        (
            any(&|site| site.fortress),
            ("fort site", &|c, at| frame::swatch(c, at, PAPER, "fortress", 0.44)),
        ),
        (theatre.rivers.iter().any(|river| !river.bridges.is_empty()), ("bridge", &bridge)),
        (
            !theatre.railways.is_empty(),
            ("railway", &|c, at| land::railway(c, &across(at, point(18, 0)))),
        ),
    ];
    frame::keys(canvas, &keys, corner, width)
}

pub fn pieces(
    canvas: &mut Canvas,
    situation: &Situation<'_>,
    second_edition: bool,
    corner: Point,
    width: i32,
) -> i32 {
    let badge = |badge: Badge| move |canvas: &mut Canvas, at: Point| badge.draw(canvas, at);
    let morale = |morale: Morale| {
        move |canvas: &mut Canvas, centre: Point| {
            counters::strength(canvas, Patch { centre, size: point(30, 22) }, 8, morale, INK)
        }
    };
    let trail = |gait: Gait| {
        move |canvas: &mut Canvas, at: Point| {
            canvas.trail(&[at - point(14, 0), at + point(24, 0)], 0.0, ITALIAN, gait)
        }
    };
    let claim = Claim { side: Side::Italian, bar: None };
    let valued = !situation.places.is_empty();
    let forts = situation.theatre.sites.iter().any(|site| site.fortress);
    let keys: [(bool, Key<'_>); _] = [
        (true, ("infantry", &|c, at| counters::arm(c, at, false, INK, 1.3))),
        (true, ("cavalry", &|c, at| counters::arm(c, at, true, INK, 1.3))),
        (forts, ("garrison", &badge(Badge::Garrison(ITALIAN, 3)))),
        (true, ("demoralized", &morale(Morale::Demoralized))),
        (true, ("partly so", &morale(Morale::Shaken))),
        (second_edition, ("will hold", &badge(Badge::Hold))),
        (second_edition, ("will delay", &badge(Badge::Delay))),
        (valued, ("value and holder", &badge(Badge::Flag(5, Some(ITALIAN))))),
        (valued && second_edition, ("claim", &|c, at| places::draw_claim(c, at, SAMPLE, claim))),
        (!situation.sources.is_empty(), ("supply source", &badge(Badge::Source(ITALIAN)))),
        (true, ("move", &trail(Gait::Advance))),
        (true, ("retreat", &trail(Gait::Retreat))),
        (true, ("attack", &badge(Badge::Attack(0)))),
        (true, ("loss", &badge(Badge::Loss(2)))),
        (true, ("eliminated", &badge(Badge::Grave(ITALIAN)))),
    ];
    frame::keys(canvas, &keys, corner, width)
}

pub fn fog(canvas: &mut Canvas, top: i32, width: i32) -> i32 {
    let marker = Sighting::marker(Side::Italian, Hex::FIRST, Size::Small, 1);
    let sample = |size, zone, in_sight| {
        let sighting = Sighting { size, zone: Some(zone), in_sight, ..marker };
        move |canvas: &mut Canvas, at: Point| fog::draw_sample(canvas, at, &sighting)
    };
    let keys: [Key<'_>; _] = [
        ("not seen", &fog::draw_veil_sample),
        ("last seen here", &sample(Size::Small, false, false)),
        ("has no zone", &sample(Size::Small, false, true)),
        ("screen", &sample(Size::Cavalry, false, true)),
        ("small, 1-4 CF", &sample(Size::Small, true, true)),
        ("medium, 5-12", &sample(Size::Medium, true, true)),
        ("large, 13 or more", &sample(Size::Large, true, true)),
    ];
    frame::keys(canvas, &keys.map(|key| (true, key)), point(0, top), width)
}

/// Each claim, or why there is none, in two columns.
pub fn claims(canvas: &mut Canvas, places: &[Place], top: i32, width: i32) -> i32 {
    let claims: Vec<_> = places.iter().filter_map(|it| it.claim.zip(it.claim_in_words())).collect();
    let (column, mut bottom) = (width / 2 - BORDER, top);
    let style = Type::new(Face::Serif, 23).flush_left().within(column - 56);
    for line in claims.chunks(2) {
        for ((claim, words), left) in line.iter().zip([BORDER, BORDER + column]) {
            let at = point(left + 20, bottom + 10);
            places::draw_claim(canvas, at, SAMPLE, *claim);
            canvas.text(at + point(28, 8), style, words);
        }
        bottom += CLAIM_LINE;
    }
    bottom
}
