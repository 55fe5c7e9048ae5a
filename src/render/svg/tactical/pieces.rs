//! Counters: units, generals, the ship and the train, with the markers and medals around them.

use super::ground::centre;
use crate::hex::pointy::Hex;
use crate::render::svg::canvas::{Canvas, Fill, Paint, Point, point};
use crate::render::svg::colours::{BOURBON, GARIBALDINI, GOLD, INK, Livery, WHITE};
use crate::render::svg::lettering::Type;
use crate::rules::tactical::{Battlefield, Kind, Piece, Position, Side, Whereabouts};

const COUNTER: Point = point(76, 54);
const NAME: Type = Type::bold(14);
const NAME_ROOM: i32 = 68;
/// More pips than this would run together.
const MOST_PIPS: u8 = 5;

pub fn draw(canvas: &mut Canvas, field: &Battlefield, position: &Position) {
    for (piece, hex) in position.on_board() {
        let alone = position.piece_at(hex).is_some_and(|shown| shown.id == piece.id);
        canvas.standing_at(hex, |canvas| match piece.kind {
            Kind::Train => draw_train(canvas, field, position, piece, hex),
            Kind::General | Kind::Garibaldi if alone => {
                let at = blank(canvas, hex, piece.side, name(field, piece));
                draw_general(canvas, at + point(0, 8), piece.kind, livery(piece.side));
            }
            Kind::General | Kind::Garibaldi => {}
            _ => draw_unit(canvas, field, piece, hex, ""),
        });
        if piece.kind == Kind::Warship {
            let out =
                position.markers.iter().filter(|marker| marker.ship == piece.id).count() as i32;
            let left =
                (i32::from(field.numbers.unit(piece.kind).markers.0) - out).min(MOST_PIPS.into());
            for n in 0..left {
                canvas.stamp_with(
                    "marker",
                    centre(hex) + point(22 * n - 11 * (left - 1), 37),
                    "scale(.62)",
                    "",
                );
            }
        }
    }
}

/// What must show even over an arrow: generals with their units, markers and medals.
pub fn draw_badges(canvas: &mut Canvas, field: &Battlefield, position: &Position) {
    for (general, hex) in
        position.on_board().filter_map(|(unit, hex)| Some((position.leader(unit)?, hex)))
    {
        let at = centre(hex) + point(-42, 10);
        canvas.standing_at(hex, |it| draw_general(it, at, general.kind, livery(general.side)));
    }
    for hex in position.markers.iter().filter_map(|marker| position[marker.target].at()) {
        canvas.stamp("marker", centre(hex) + point(44, 14));
    }
    for (hex, side) in Hex::all().flat_map(|hex| Side::BOTH.map(|side| (hex, side))) {
        if field.armies[side].objectives.contains(hex) {
            let shared =
                side == Side::Bourbon && field.armies[side.enemy()].objectives.contains(hex);
            let at = centre(hex) + point(if shared { -40 } else { 40 }, -30);
            medal(canvas, at, livery(side), position.held[side].contains(hex));
        }
    }
}

/// As many whole words of a piece's name as a counter holds.
fn name<'a>(field: &'a Battlefield, piece: &Piece) -> &'a str {
    let plain = if piece.kind == Kind::Garibaldi { "Garibaldi" } else { piece.kind.name() };
    let mut name = field.name(piece.id).map_or(plain, |name| name.as_str());
    while let Some((start, _)) =
        name.rsplit_once(' ').filter(|_| NAME.width(name) > NAME_ROOM * 3 / 2)
    {
        name = start;
    }
    ["'s", " de"].into_iter().find_map(|loose_end| name.strip_suffix(loose_end)).unwrap_or(name)
}

/// Gives the middle of the counter.
fn blank(canvas: &mut Canvas, hex: Hex, side: Side, name: &str) -> Point {
    let (at, side) = (centre(hex) + point(0, -4), livery(side));
    canvas.raised_plate(at, COUNTER, side, side.coat);
    canvas.text(at + point(0, -13), NAME.colour(side.facing).within(NAME_ROOM), name);
    at
}

/// The pips are the figures or hits that it began with; those lost are hollow.
fn draw_unit(canvas: &mut Canvas, field: &Battlefield, piece: &Piece, hex: Hex, turned: &str) {
    let (at, ink) = (blank(canvas, hex, piece.side, name(field, piece)), livery(piece.side).facing);
    canvas.stamp_with(
        piece.kind.name(),
        at + point(-15, 8),
        format_args!("scale(.9){turned}"),
        Fill(ink),
    );
    canvas.text(
        at + point(15, 19),
        Type::bold(30).colour(ink).within(20),
        &piece.strength.to_string(),
    );
    let full = field.numbers.unit(piece.kind).figures.0;
    for pip in (0..full).filter(|_| full <= MOST_PIPS) {
        let paint = Paint(if pip < piece.strength { ink } else { "none" }, ink, 1.0);
        canvas.disc(at + point(30, 18 - 7 * i32::from(pip)), 2, paint);
    }
}

fn draw_train(
    canvas: &mut Canvas,
    field: &Battlefield,
    position: &Position,
    train: &Piece,
    hex: Hex,
) {
    let track = &field.railway.track;
    let milepost = track.iter().position(|&each| each == hex).unwrap_or(0);
    let along = |by: i8| track.get(milepost.checked_add_signed(by.into())?).copied();
    let (ahead, behind) = (along(train.facing).unwrap_or(hex), along(-train.facing).unwrap_or(hex));
    let side = livery(train.side);
    if let Some(wagon) = train.wagon {
        let mut coupling = Canvas::default();
        coupling.line([centre(hex), centre(wagon)]);
        canvas.stroke(&coupling, side.trim, 12.0, "");
        let at = blank(canvas, wagon, train.side, "wagon");
        canvas.stamp_with("wagon", at + point(0, 6), "", Fill(side.facing));
    }
    draw_unit(
        canvas,
        field,
        train,
        hex,
        if ahead.east() < behind.east() { "scale(-1 1)" } else { "" },
    );
    for passenger in position.passengers(train.id) {
        let in_wagon = matches!(passenger.whereabouts, Whereabouts::Aboard { in_wagon: true, .. });
        let carriage = train.wagon.filter(|_| in_wagon).unwrap_or(hex);
        draw_passenger(canvas, centre(carriage) + point(-46, 12), side);
    }
}

pub fn draw_general(canvas: &mut Canvas, at: Point, kind: Kind, side: Livery) {
    if kind == Kind::Garibaldi {
        canvas.disc(at, 16, Paint(GOLD, INK, 2.0));
        canvas.text(at + point(0, 9), Type::bold(24), "G");
    } else {
        canvas.disc(at, 15, Paint(side.trim, WHITE, 1.5));
        canvas.stamp_with("star", at, "scale(1.15)", Fill(GOLD));
    }
}

pub fn draw_passenger(canvas: &mut Canvas, at: Point, side: Livery) {
    canvas.disc(at, 15, Paint(WHITE, side.trim, 2.0));
    canvas.stamp_with("infantry", at, "scale(.66)", Fill(side.trim));
}

/// An objective, in the colours of the side that it would reward; gold while that side holds it.
pub fn medal(canvas: &mut Canvas, at: Point, side: Livery, held: bool) {
    canvas.stamp_with("medal", at, "", Paint(side.coat, side.trim, 1.5));
    if held {
        canvas.disc(at, 11, Paint(GOLD, side.trim, 1.5));
    }
    canvas.stamp_with("star", at, "scale(.75)", Fill(if held { INK } else { side.facing }));
}

pub fn livery(side: Side) -> Livery {
    [BOURBON, GARIBALDINI][side]
}
