//! The margins of a map: its header and its legend.

use super::canvas::{Canvas, Paint, Point, point, put};
use super::colours::{BLOOD, INK, Livery, MARGIN, SEPIA};
use super::lettering::{Face, Type};
use super::marks::Gait;
use crate::render::spread::{Colours, Spread};
use crate::rules::{Heading, Outcome, Seat, Status};

pub const BORDER: i32 = 20;
pub const HEADER_HEIGHT: i32 = 124;
const SCORE_WIDTH: i32 = 290;
const LEGEND_LINE: i32 = 42;
const LEGEND_TYPE: Type = Type::new(Face::Serif, 19).flush_left();

pub struct Header {
    pub title: String,
    /// The turn, and the date if there is one.
    pub when: String,
    /// Who is on move, or the referee's banner.
    pub news: String,
    pub on_move: Option<Seat>,
    pub measure: &'static str,
    pub sides: [Standing; 2],
}

pub struct Standing {
    pub name: String,
    pub livery: Livery,
    pub score: String,
}

impl Header {
    pub fn new(
        heading: Heading,
        status: Status,
        banner: Option<&str>,
        liveries: [Livery; 2],
    ) -> Self {
        let name = |seat: Seat| &heading.sides[seat].name;
        let news = match (banner, status.outcome) {
            (Some(banner), _) => banner.to_owned(),
            (None, Some(Outcome::Won(seat))) => format!("The {} win", name(seat)),
            (None, Some(Outcome::Draw)) => "Drawn".to_owned(),
            (None, None) if status.answering => format!("{} to answer", name(status.to_move)),
            (None, None) => format!("{} to move", name(status.to_move)),
        };
        Self {
            when: format!("Turn {}", status.turn),
            news,
            on_move: (banner.is_none() && status.outcome.is_none()).then_some(status.to_move),
            measure: heading.score,
            sides: Seat::BOTH.map(|seat| Standing {
                name: name(seat).clone(),
                livery: liveries[seat],
                score: status.score[seat].to_string(),
            }),
            title: heading.title,
        }
    }

    pub fn draw(&self, backdrop: &mut Canvas, overlay: &mut Canvas, width: i32) {
        let scores = width - BORDER - SCORE_WIDTH;
        let room = scores - 2 * BORDER;
        let title = Type::new(Face::SerifBold, 44).flush_left().within(room);
        backdrop.text(point(BORDER, 56), title, &self.title);

        let news = Type::bold(26).within(room / 2);
        let plate = point(news.width(&self.news) + 28, 38);
        let centre = point(BORDER + plate.x / 2, 91);
        let side = self.on_move.map(|seat| self.sides[seat].livery);
        match side {
            Some(side) => overlay.plate(centre, plate, side, side.coat),
            None => overlay.rect(point(BORDER, 72), plate, Paint(MARGIN, BLOOD, 2.0)),
        }
        overlay.text(
            centre + point(0, 9),
            news.colour(side.map_or(BLOOD, |side| side.facing)),
            &self.news,
        );
        let (left, space) = (BORDER + plate.x + 16, room - plate.x - 16);
        let when = Type::new(Face::Italic, 26).flush_left();
        match self.when.split_once(", ").filter(|_| when.width(&self.when) > space * 9 / 8) {
            Some((turn, date)) => {
                let small = Type::new(Face::Italic, 22).flush_left().within(space + BORDER);
                overlay.text(point(left, 87), small, turn);
                overlay.text(point(left, 110), small, date);
            }
            None => overlay.text(point(left, 100), when.within(space), &self.when),
        }

        let measure = Type::new(Face::Italic, 20).colour(SEPIA).flush_right();
        backdrop.text(point(width - BORDER, 29), measure, self.measure);
        for (side, y) in self.sides.iter().zip([54, 93]) {
            let centre = point(width - BORDER - 42, y);
            let name = Type::new(Face::Serif, 26).flush_right().within(SCORE_WIDTH - 96);
            backdrop.text(centre + point(-54, 9), name, &side.name);
            backdrop.plate(centre, point(84, 32), side.livery, side.livery.coat);
            overlay.text(
                centre + point(0, 9),
                Type::bold(25).colour(side.livery.facing).within(74),
                &side.score,
            );
        }
    }

    /// These pieces under this header, which the page sets for itself.
    pub fn spread(self, pieces: Canvas) -> Spread {
        let colours = |Standing { name, score, livery: Livery { coat, facing, trim, .. } }| {
            Colours { name, score, coat, facing, trim }
        };
        Spread {
            ground: 0,
            svg: pieces.finish(),
            title: self.title,
            when: self.when,
            measure: self.measure,
            sides: self.sides.map(colours),
            armies: Vec::new(),
            troops: Default::default(),
            zones: Default::default(),
            key: Vec::new(),
        }
    }

    pub fn in_words(&self) -> String {
        let Self { title, when, news, measure, sides: [a, b], .. } = self;
        let title: String = title.chars().take(80).collect();
        format!(
            "Map of {title}. {when}. {news}. {measure}: {} {}, {} {}.",
            a.name, a.score, b.name, b.score
        )
    }
}

/// A sample, drawn about a point in a box 44 pixels wide, and what it means.
pub type Key<'a> = (&'a str, &'a dyn Fn(&mut Canvas, Point));

/// A game's `own` keys, followed by the marks of last turn's action.
pub fn legend(
    canvas: &mut Canvas,
    own: &[(bool, Key<'_>)],
    side: Livery,
    corner: Point,
    width: i32,
) -> i32 {
    let way = |at: Point| [at - point(18, 0), at + point(24, 0)];
    let action: [Key<'_>; _] = [
        ("move", &|c, at| c.trail(&way(at), 0.0, side, Gait::Advance)),
        ("retreat", &|c, at| c.trail(&way(at - point(2, 0)), -2.0, side, Gait::Retreat)),
        ("attack", &|c, at| c.assault(at - point(40, 0), at + point(48, 0), 30.0)),
        ("loss", &|c, at| c.loss(at, 2)),
        ("eliminated", &|c, at| c.grave(at, side)),
    ];
    let all: Vec<_> = own.iter().copied().chain(action.map(|key| (true, key))).collect();
    keys(canvas, &all, corner, width)
}

/// Sets out the wanted `keys` in centred lines, and gives the bottom.
pub fn keys(canvas: &mut Canvas, keys: &[(bool, Key<'_>)], corner: Point, width: i32) -> i32 {
    let keys: Vec<_> = keys.iter().filter_map(|&(wanted, key)| wanted.then_some(key)).collect();
    let mut top = corner.y;
    let widths: Vec<_> = keys.iter().map(|(meaning, _)| 70 + LEGEND_TYPE.width(meaning)).collect();
    let (total, room): (i32, _) = (widths.iter().sum(), width - 2 * BORDER);
    // Lines of about one length look better than full ones and a stub.
    let set_in = |count: i32| {
        let (mut lines, mut before) = (vec![(Vec::new(), 0); count as usize], 0);
        for (&key, &wide) in keys.iter().zip(&widths) {
            let (line, length) = &mut lines[((before + wide / 2) * count / total) as usize];
            line.push((key, *length));
            *length += wide;
            before += wide;
        }
        lines
    };
    let mut tries = (1..=keys.len() as i32).map(set_in);
    let fitting = tries.find(|lines| lines.iter().all(|&(_, length)| length <= room));
    let lines = fitting.unwrap_or_else(|| set_in(keys.len() as i32));
    for (line, length) in lines {
        for ((meaning, sample), offset) in line {
            let at = point(corner.x + (width - length) / 2 + offset + 32, top + LEGEND_LINE / 2);
            sample(canvas, at);
            canvas.text(at + point(28, 7), LEGEND_TYPE, meaning);
        }
        top += LEGEND_LINE;
    }
    top
}

/// A legend's patch of ground.
pub fn swatch(canvas: &mut Canvas, at: Point, tint: &str, art: &str, scale: f32) {
    canvas.rect(at - point(22, 16), point(44, 32), Paint(tint, SEPIA, 1.0));
    canvas.stamp_with(art, at, format_args!("scale({scale})"), "");
}

/// The double rule around a map.
pub fn neatline(canvas: &mut Canvas, corner: Point, size: Point) {
    canvas.rect(corner, size, Paint("none", INK, 1.0));
    canvas.rect(corner - point(5, 5), size + point(10, 10), Paint("none", INK, 2.0));
}

/// This drawing on a blank sheet, with `map` showing through a window in it. To paint over what
/// spills from the window is much quicker than to clip it.
pub fn mounted(canvas: Canvas, sheet: Point, map: &Canvas, corner: Point, size: Point) -> Canvas {
    let (mut mounted, far) = (Canvas::default(), corner + size);
    put!(mounted, r#"<g transform="translate({corner})">{map}</g>"#);
    let margins =
        format_args!("M0 0H{}V{}H0ZM{corner}V{}H{}V{}Z", sheet.x, sheet.y, far.y, far.x, corner.y);
    put!(mounted, r#"<path d="{margins}" fill="{MARGIN}"/>{canvas}"#);
    mounted
}
