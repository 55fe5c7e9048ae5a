//! A position and its latest events, made into a picture.

use super::action::{self, Action};
use super::pieces::{self, livery};
use super::spread;
use super::{chart, ground, legend};
use crate::hex::pointy::Hex;
use crate::render::svg::canvas::{Canvas, Paint, point, put};
use crate::render::svg::colours::{Livery, SEPIA};
use crate::render::svg::frame::{self, BORDER, HEADER_HEIGHT, Header};
use crate::render::svg::lettering::{Face, Type};
use crate::render::svg::shading::Shading;
use crate::render::{Cue, Ground, Spread};
use crate::render::{Draw, Picture, Scene};
use crate::rules::tactical::Event;
use crate::rules::tactical::{Battlefield, Edge, Kind, Position, Section, Side, Tactical};
use crate::rules::{Description, Rules};

pub const ART: &str =
    concat!(include_str!("../art/marks.svg"), include_str!("../art/tactical.svg"));
const WIDTH: i32 = ground::SIZE.x + 2 * BORDER;
/// The height of the band along each side's own edge.
pub const BAND: i32 = 30;

impl Draw for Tactical {
    fn ground(&self, position: &Position) -> Option<Ground> {
        Some(spread::ground(self, position))
    }

    fn spread(&self, scene: &Scene<'_, Self>) -> Option<Spread> {
        Some(spread::spread(self, scene))
    }

    fn cue(&self, _: &Position, event: &Event) -> Cue {
        spread::cue(event)
    }

    fn draw(&self, scene: &Scene<'_, Self>) -> Picture {
        let (position, field) = (scene.position, self.field(scene.position));
        let (mut backdrop, mut overlay) = (Canvas::default(), Canvas::default());
        let header = header(self, scene);
        header.draw(&mut backdrop, &mut overlay, WIDTH);

        let (top, size) = (HEADER_HEIGHT + BAND, ground::SIZE);
        for side in Side::BOTH {
            let north = field.armies[side].edge == Edge::North;
            draw_band(&mut backdrop, side, if north { HEADER_HEIGHT } else { top + size.y });
        }
        frame::neatline(&mut backdrop, point(BORDER, HEADER_HEIGHT), size + point(0, 2 * BAND));

        let shading = chart::shading(self.board(position), scene.view);
        put!(overlay, r#"<g transform="translate({BORDER} {top})">"#);
        draw_pieces(&mut overlay, self, scene, shading.as_ref());
        put!(overlay, "</g>");

        let mut foot = top + size.y + BAND + 40;
        if let Some(shading) = &shading {
            foot = shading.draw_key(&mut overlay, foot - 20, WIDTH) + 20;
        }
        let (card, totals) = (last_card(field, position), totals(self, position));
        draw_card(&mut overlay, card.as_ref(), foot);
        let style = Type::new(Face::Italic, 24).flush_right().within(WIDTH / 2 - BORDER);
        overlay.text(point(WIDTH - BORDER, foot + 8), style, &totals);
        let sheet =
            point(WIDTH, legend::draw(&mut backdrop, field, position, foot + 28, WIDTH) + 10);

        let mut sentences = vec![header.in_words(), totals];
        sentences.extend(shading.map(|shading| shading.in_words()));
        sentences.extend(card.map(|(side, card)| format!("The {} played {card}.", side.name())));
        sentences.extend(Side::BOTH.map(|side| army_in_words(position, side)));
        let backdrop =
            frame::mounted(backdrop, sheet, &ground::draw(field), point(BORDER, top), size);
        Picture::new(sheet, ART, [backdrop, overlay], &sentences)
    }
}

/// It speaks of the battle in hand, even in a campaign.
pub fn header(rules: &Tactical, scene: &Scene<'_, Tactical>) -> Header {
    let (position, field) = (scene.position, rules.field(scene.position));
    let mut header =
        Header::new(rules.heading(), rules.status(position), scene.banner, Side::BOTH.map(livery));
    if rules.battles.len() > 1 {
        header.title = format!("{}: {}", header.title, field.title);
    }
    if !field.date.is_empty() {
        header.when += &format!(", {}", field.date);
    }
    header.measure = "Medals";
    for side in Side::BOTH {
        header.sides[side].score =
            format!("{} of {}", position.medals[side], field.armies[side].target);
    }
    header
}

pub fn draw_band(canvas: &mut Canvas, side: Side, top: i32) {
    let Livery { coat, facing, trim, .. } = livery(side);
    canvas.rect(point(BORDER, top), point(ground::SIZE.x, BAND), Paint(coat, trim, 1.0));
    let [left, right] = ground::section_lines().map(|x| BORDER + x);
    let mut ticks = Canvas::default();
    [left, right].into_iter().for_each(|x| ticks.line([point(x, top), point(x, top + BAND)]));
    canvas.stroke(&ticks, facing, 2.5, "");
    let middles = [BORDER + left, left + right, right + WIDTH - BORDER].map(|ends| ends / 2);
    for (section, x) in Section::ALL.into_iter().zip(middles) {
        let style = Type::new(Face::SerifBold, 21).colour(facing);
        canvas.text(point(x, top + 23), style, &section.name().to_uppercase());
    }
    let style = Type::new(Face::Italic, 18).colour(facing).flush_left();
    canvas.text(point(BORDER + 8, top + 21), style, side.name());
}

fn last_card(field: &Battlefield, position: &Position) -> Option<(Side, String)> {
    let (side, played) = position.last_card()?;
    let mut words = field.numbers.card_name(played.card).to_string();
    if let Some(repeated) = played.acts_as.filter(|&card| card != played.card) {
        words += &format!(", as {}", field.numbers.card_name(repeated));
    }
    words.extend(played.acts_as.is_none().then_some(", for any one piece"));
    words.extend(played.section.map(|section| format!(" {}", section.name())));
    Some((side, words))
}

fn draw_card(canvas: &mut Canvas, card: Option<&(Side, String)>, y: i32) {
    let caption = Type::new(Face::Italic, 24).flush_left();
    let Some(&(side, ref card)) = card else {
        return canvas.text(
            point(BORDER, y + 8),
            caption.colour(SEPIA),
            "No card has been played yet",
        );
    };
    let (words, side) = (format!("The {} played", side.name()), livery(side));
    canvas.text(point(BORDER, y + 8), caption, &words);
    let style = Type::bold(25).colour(side.facing).within(400);
    let plate = point(style.width(card) + 28, 38);
    let at = point(BORDER + caption.width(&words) + 14 + plate.x / 2, y);
    canvas.plate(at, plate, side, side.coat);
    canvas.text(at + point(0, 8), style, card);
}

/// Empty unless it is a campaign.
fn totals(rules: &Tactical, position: &Position) -> String {
    let [a, b] = Side::BOTH.map(|side| format!("{} {}", side.name(), position.totals()[side]));
    match rules.battles.len() {
        1 => String::new(),
        battles => format!("Battle {} of {battles}. Medals in all: {a}, {b}.", position.battle + 1),
    }
}

fn army_in_words(position: &Position, side: Side) -> String {
    let pieces = position.army(side).map(|(piece, hex)| match piece.kind {
        Kind::Garibaldi => format!("{hex} Garibaldi"),
        Kind::General => format!("{hex} general"),
        kind => format!("{hex} {} ({})", kind.name(), piece.strength),
    });
    format!("{}: {}.", side.name(), pieces.collect::<Vec<_>>().join("; "))
}

/// All that stands on the ground, from the board's top left.
pub fn draw_pieces(
    overlay: &mut Canvas,
    rules: &Tactical,
    scene: &Scene<'_, Tactical>,
    shading: Option<&Shading<Hex>>,
) {
    let (position, field) = (scene.position, rules.field(scene.position));
    // The last turn's arrows would only hide a view's figures.
    let action = shading.is_none().then(|| Action::new(scene));
    if let Some(shading) = shading {
        shading.draw_washes(overlay, &ground::CORNERS, ground::centre, |_| true);
    }
    position.fieldworks.iter().for_each(|hex| overlay.stamp("fieldworks", ground::centre(hex)));
    action.iter().for_each(|action| action.draw_trails(overlay));
    action::draw_awaited_retreat(overlay, rules.board(position));
    pieces::draw(overlay, field, position);
    action.iter().for_each(|action| action.draw_battles(overlay));
    pieces::draw_badges(overlay, field, position);
    if let Some(shading) = shading {
        let below = |hex| point(0, if position.empty().contains(hex) { 0 } else { 42 });
        shading.draw_figures(overlay, |hex| Some(ground::centre(hex) + below(hex)));
    }
}
