//! The status card of a tabletop game: National Will, and the latest throws.

use super::canvas::{Canvas, Fill, Paint, Point, point};
use super::colours::{AUSTRIAN, GRID, ITALIAN, Livery, MARGIN, PAPER, SEPIA};
use super::frame::{self, BORDER, HEADER_HEIGHT, Header};
use super::lettering::{Face, Type};
use crate::render::Cue;
use crate::render::spread::named;
use crate::render::{Draw, Picture, Scene};
use crate::rules::errata::{MarchResult, RallyResult, Side, SupplyResult, WillResult};
use crate::rules::tabletop::{Adjustment, Event, Roll, Tabletop};
use crate::rules::{Description, Rules};

const WIDTH: i32 = 900;
const ROW: i32 = 72;
const MOST_ROWS: usize = 8;
const LIVERIES: [Livery; 2] = [AUSTRIAN, ITALIAN];

/// One line of the card.
struct Entry {
    side: Option<Side>,
    token: Token,
    result: String,
    note: String,
}

enum Token {
    Die(u32),
    Figure(String),
}

impl Draw for Tabletop {
    fn cue(&self, _: &Self::Position, event: &Event) -> Cue {
        let dice = match event {
            Event::March { roll, .. } => named(roll.map(|it| it.die)),
            Event::Supply { roll, .. } => named(roll.map(|it| it.die)),
            Event::Rally { roll, .. } => named(roll.map(|it| it.die)),
            Event::Front { roll, .. } => named(roll.map(|it| it.die)),
            Event::Rolled { throw, .. } => named(throw.iter().flat_map(|it| &it.values)),
            _ => Vec::new(),
        };
        Cue { dice, ..Cue::default() }
    }

    fn draw(&self, scene: &Scene<'_, Self>) -> Picture {
        let header =
            Header::new(self.heading(), self.status(scene.position), scene.banner, LIVERIES);
        let events = scene.last_turn.iter().chain(scene.this_turn);
        let mut entries: Vec<_> = events.filter_map(Entry::of).collect();
        let earlier = entries.drain(..entries.len().saturating_sub(MOST_ROWS)).count();

        let corner = point(BORDER + 5, HEADER_HEIGHT + 10);
        let size = point(WIDTH - 2 * corner.x, 64 + ROW * entries.len().max(2) as i32);
        let sheet = point(WIDTH, corner.y + size.y + corner.x);
        let [mut backdrop, mut overlay] = [Canvas::default(), Canvas::default()];
        backdrop.rect(point(0, 0), sheet, Fill(MARGIN));
        backdrop.rect(corner, size, Fill(PAPER));
        frame::neatline(&mut backdrop, corner, size);
        header.draw(&mut backdrop, &mut overlay, WIDTH);

        let caption = match earlier {
            0 => "This turn and the last".to_owned(),
            _ => format!("This turn and the last; {earlier} more in the log"),
        };
        let aside = Type::new(Face::Italic, 24).colour(SEPIA);
        overlay.text(point(WIDTH / 2, corner.y + 38), aside, &caption);
        if entries.is_empty() {
            let at = point(WIDTH / 2, corner.y + 132);
            overlay.text(at, Type::new(Face::Serif, 30), "No dice have been thrown.");
        }
        for (entry, row) in entries.iter().zip(0..) {
            entry.draw(&mut overlay, corner + point(20, 56 + row * ROW), size.x - 40);
        }

        let mut sentences = vec![header.in_words().replacen("Map", "Status card", 1)];
        sentences.extend(entries.iter().map(|it| format!("{}: {}.", it.note, it.result)));
        Picture::new(sheet, "", [backdrop, overlay], &sentences)
    }
}

impl Entry {
    fn of(event: &Event) -> Option<Self> {
        Some(match event {
            Event::March { side, purpose, roll, .. } => {
                Self::table(*side, "March", roll, march).about(purpose)
            }
            Event::Supply { side, purpose, roll, .. } => {
                Self::table(*side, "Supply", roll, supply).about(purpose)
            }
            Event::Rally { side, purpose, roll, .. } => {
                Self::table(*side, "Rally", roll, rally).about(purpose)
            }
            Event::Front { side, purpose, roll, .. } => {
                Self::table(*side, "Front", roll, front).about(purpose)
            }
            Event::Loss { purpose, cf, percent, lost } => {
                let result = format!("{percent}% of {cf} CF is {lost}");
                Self::figure(None, format!("{percent}%"), result, "Loss".to_owned()).about(purpose)
            }
            Event::Will { side, purpose, adjustment, was, now, .. } => {
                let token = match adjustment {
                    Adjustment::By(change) => format!("{change:+}"),
                    Adjustment::To(will) => format!("={will}"),
                };
                let result = format!("From {was} to {now}");
                Self::figure(Some(*side), token, result, "National Will".to_owned()).about(purpose)
            }
            Event::Rolled { side, purpose, dice, sides, modifier, throw } => {
                let added =
                    if *modifier == 0 { String::new() } else { format!(" at {modifier:+}") };
                let (token, result) = throw.as_ref().map_or_else(unthrown, |throw| {
                    let values: Vec<_> = throw.values.iter().map(u32::to_string).collect();
                    let total = i64::from(throw.total()) + i64::from(*modifier);
                    (total.to_string(), values.join(" + "))
                });
                Self::figure(Some(*side), token, result, format!("{dice}d{sides}{added}"))
                    .about(purpose)
            }
            Event::Noted { side, text } => {
                Self::figure(Some(*side), "¶".to_owned(), text.clone(), "Note".to_owned())
            }
            Event::TurnBegan { .. } | Event::TurnEnded { .. } => return None,
        })
    }

    fn figure(side: Option<Side>, token: String, result: String, note: String) -> Self {
        Self { side, token: Token::Figure(token), result, note }
    }

    fn table<T: Copy>(
        side: Side,
        table: &str,
        roll: &Option<Roll<T>>,
        name: fn(T) -> &'static str,
    ) -> Self {
        let Some(Roll { die, modifier, result, .. }) = *roll else {
            let (token, result) = unthrown();
            return Self::figure(Some(side), token, result, table.to_owned());
        };
        let note =
            if modifier == 0 { table.to_owned() } else { format!("{table} at {modifier:+}") };
        Self { side: Some(side), token: Token::Die(die), result: name(result).to_owned(), note }
    }

    fn about(mut self, purpose: &Option<String>) -> Self {
        self.note.extend(purpose.iter().map(|purpose| format!(", for {purpose}")));
        self
    }

    fn draw(&self, canvas: &mut Canvas, corner: Point, width: i32) {
        canvas.rect(corner, point(width, 1), Fill(GRID));
        let (centre, livery) = (corner + point(40, ROW / 2), self.side.map(|side| LIVERIES[side]));
        let size = point(if matches!(self.token, Token::Die(_)) { 52 } else { 72 }, 52);
        match livery {
            Some(livery) => canvas.raised_plate(centre, size, livery, livery.coat),
            None => canvas.rect(centre - point(36, 26), size, Paint(MARGIN, SEPIA, 2.0)),
        }
        let ink = livery.map_or(SEPIA, |livery| livery.facing);
        match &self.token {
            Token::Die(die) => {
                for (x, y) in pips(*die) {
                    canvas.disc(centre + point(14 * x, 14 * y), 5, Fill(ink));
                }
            }
            Token::Figure(figure) => {
                canvas.text(centre + point(0, 9), Type::bold(26).colour(ink).within(64), figure);
            }
        }
        let line = |face, size| Type::new(face, size).flush_left().within(width - 100);
        canvas.text(corner + point(100, 32), line(Face::SerifBold, 27), &self.result);
        canvas.text(corner + point(100, 60), line(Face::Italic, 22).colour(SEPIA), &self.note);
    }
}

fn unthrown() -> (String, String) {
    ("?".to_owned(), "Not yet thrown".to_owned())
}

fn pips(die: u32) -> impl Iterator<Item = (i32, i32)> {
    let pairs = [(1, -1), (1, 1), (1, 0)].into_iter().take(die as usize / 2);
    pairs.flat_map(|(x, y)| [(x, y), (-x, -y)]).chain((die % 2 == 1).then_some((0, 0)))
}

fn march(result: MarchResult) -> &'static str {
    match result {
        MarchResult::NoMove => "N, No Move",
        MarchResult::FallBack => "B, Fall Back",
        MarchResult::Impetuous => "I, Impetuous March",
        MarchResult::March => "M, March",
        MarchResult::Forced => "F, Forced March",
        MarchResult::Congestion => "C, Road Congestion",
        MarchResult::Rail => "R, Rail Move",
    }
}

fn supply(result: SupplyResult) -> &'static str {
    match result {
        SupplyResult::Out => "O, Out of Supply",
        SupplyResult::Forage => "F, Forage",
        SupplyResult::Supplied => "S, Supplied",
    }
}

fn rally(result: RallyResult) -> &'static str {
    match result {
        RallyResult::N => "No class rallies",
        RallyResult::E => "Class E rallies",
        RallyResult::P => "Classes E and P rally",
        RallyResult::R => "Classes E, P and R rally",
        RallyResult::I => "Every class rallies",
    }
}

fn front(result: WillResult) -> &'static str {
    match result {
        WillResult::MajorDefeat => "Major defeat",
        WillResult::MinorDefeat => "Minor defeat",
        WillResult::NoEffect => "No effect",
        WillResult::MinorVictory => "Minor victory",
        WillResult::MajorVictory => "Major victory",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Scripted;
    use crate::orders;
    use crate::render::tests::{bundled, words};
    use crate::rules::Notation;

    fn card(message: &str, dice: Vec<u32>) -> Picture {
        let (rules, luck) = (bundled::<Tabletop>("tabletop-1859"), &mut Scripted::new(dice));
        let mut events = Vec::new();
        let mut position = rules.open(luck, &mut events);
        for line in orders::lines(message).unwrap() {
            let order = Tabletop::parse(&mut line.words()).unwrap();
            rules.apply(&mut position, &order, luck, &mut events).unwrap();
        }
        rules.draw(&Scene {
            position: &position,
            last_turn: &[],
            this_turn: &events,
            banner: None,
            view: &crate::rules::View::Report,
        })
    }

    #[test]
    fn the_card_shows_will_each_die_and_the_players_words_as_text() {
        let picture = card("will set 47\nmarch forced units 8 for <b>Niel</b> & co", vec![5]);
        let shown = words(&picture, &picture.overlay);
        for wanted in ["47", "F, Forced March", "March at -1, for <b>Niel</b> & co"] {
            assert!(shown.iter().any(|text| text == wanted), "{wanted} in {shown:?}");
        }
        assert_eq!(picture.overlay.matches("<circle").count(), 5);
        assert!(picture.alt.contains("Franco-Italians 47"), "{}", picture.alt);
        picture.png().unwrap();
    }

    #[test]
    fn the_card_shows_a_note_and_a_modified_total() {
        let picture = card("note <V> to Goito\nroll 2d6-7", vec![1, 2]);
        let shown = words(&picture, &picture.overlay).join("|");
        assert!(shown.ends_with("<V> to Goito|Note|-4|1 + 2|2d6 at -7"), "{shown}");
        picture.png().unwrap();
    }

    #[test]
    fn a_long_turn_shows_its_end_and_says_how_much_is_left_out() {
        let picture = card(&("rally;".repeat(10) + "front for Rome"), vec![1; 11]);
        let shown = words(&picture, &picture.overlay).join("|");
        assert!(shown.contains("3 more in the log") && shown.ends_with("Front, for Rome"));
    }
}
