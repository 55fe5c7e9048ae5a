//! A player's message, sorted into the game's orders and what is asked of the referee.

use super::Player;
use super::consent::Topic;
use crate::game::Scenario;
use crate::orders::{self, COMMON_VERBS, Line, Refusal, RefusedLine};
use crate::report::{Block, topic};
use jiff::civil::Date;
use jiff::tz::TimeZone;

#[derive(Default)]
pub(super) struct Message {
    pub orders: Vec<Line>,
    pub errands: Vec<(Line, Errand)>,
    pub asks: Vec<Ask>,
    /// The message is a preview.
    pub check: bool,
}

/// What changes something outside the rules.
pub(super) enum Errand {
    Join(String),
    Decline,
    Say(String),
    NewCode,
    Zone(String),
    Away(Date),
    Undo,
    Pause,
    Resume,
    Watch(Player),
    Agree(Topic),
}

/// What changes nothing.
#[derive(PartialEq)]
pub(super) enum Ask {
    Report,
    /// The report, and the replay page.
    Record,
    Log,
    Help,
    Rules(Vec<Block>),
}

impl Message {
    /// The lines that could be read, and the faults of the others.
    pub fn read(text: &str, scenario: &dyn Scenario, today: Date) -> (Self, Vec<RefusedLine>) {
        let mut message = Self::default();
        let lines = match orders::lines(text) {
            Ok(lines) if lines.is_empty() => {
                let empty = Refusal::unreadable("There are no orders in this message.");
                return (message, vec![Line::new(1, "").refused(empty)]);
            }
            Ok(lines) => lines,
            Err(fault) => return (message, vec![fault]),
        };
        let take =
            |line: &Line| message.take(line, scenario, today).err().map(|why| line.refused(why));
        let faults = lines.iter().filter_map(take).collect();
        (message, faults)
    }

    fn take(&mut self, line: &Line, scenario: &dyn Scenario, today: Date) -> Result<(), Refusal> {
        let mut words = line.words();
        let verb = line.verb();
        if let Some((_, Errand::Join(phrase))) = self.errands.last_mut().filter(|_| verb != "say") {
            // A long phrase may have been wrapped. A tail that looks like an order could be either.
            if COMMON_VERBS.contains(&verb) || scenario.verbs().contains(&verb) {
                return Err(Refusal::new(
                    "Joining",
                    "Nothing but \"say\" can follow \"join\" and its phrase.",
                )
                .hint("Join first. Orders come once you have the first report."));
            }
            phrase.extend([" ", &line.text]);
            return Ok(());
        }
        words.next();
        let mut rest = || words.free_text().trim_start_matches([':', ',']).trim();
        let errand = match verb {
            "check" => return words.finish().map(|()| self.check = true),
            "status" | "map" => return words.finish().map(|()| self.ask(Ask::Report)),
            "record" => return words.finish().map(|()| self.ask(Ask::Record)),
            "log" => return words.finish().map(|()| self.ask(Ask::Log)),
            "help" => return words.finish().map(|()| self.ask(Ask::Help)),
            "rules" => {
                return topic(scenario.manual(), rest()).map(|text| self.ask(Ask::Rules(text)));
            }
            "join" => Errand::Join(rest().to_owned()),
            "say" => match rest() {
                "" => return Err(Refusal::unreadable("\"say\" needs something to say after it.")),
                text => Errand::Say(text.to_owned()),
            },
            "zone" => Errand::Zone(zone(rest())?),
            "away" if line.words().nth(1).is_some_and(|word| word.key == "for") => {
                words.next();
                let span = super::span(words.free_text()).map_err(Refusal::unreadable)?;
                Errand::Away(today.saturating_add(span.unwrap_or_default()))
            }
            "away" => {
                words.eat("until");
                Errand::Away(date(words.free_text(), today)?)
            }
            "watch" => Errand::Watch(Player::mail(rest()).map_err(|_| {
                Refusal::unreadable("\"watch\" needs the spectator's mail address after it.")
            })?),
            "agree" => {
                words.eat("to");
                Errand::Agree(Topic::named(words.next().map_or("", |word| &word.key))?)
            }
            "decline" => Errand::Decline,
            "newcode" => Errand::NewCode,
            "undo" => Errand::Undo,
            "pause" => Errand::Pause,
            "resume" => Errand::Resume,
            _ => {
                self.orders.push(line.clone());
                return Ok(());
            }
        };
        words.finish()?;
        self.errands.push((line.clone(), errand));
        Ok(())
    }

    fn ask(&mut self, ask: Ask) {
        if !self.asks.contains(&ask) {
            self.asks.push(ask);
        }
    }
}

/// A zone's name, or just its city.
fn zone(typed: &str) -> Result<String, Refusal> {
    let wanted = orders::key(typed);
    let named = |name: &str| {
        [name, name.rsplit('/').next().unwrap_or(name)].map(orders::key).contains(&wanted)
    };
    // "GMT+1" is a zone's name too, but by an old convention it means an hour behind.
    let found = jiff::tz::db()
        .available()
        .find(|name| !name.as_str().contains(['+', '-']) && named(name.as_str()));
    let found = found.map(|name| name.to_string()).filter(|name| TimeZone::get(name).is_ok());
    found.ok_or_else(|| {
        Refusal::unreadable(format!("\"{typed}\" is not a time zone."))
            .hint("Name one as in \"zone Europe/Rome\" or \"zone America/New_York\".")
    })
}

/// `2027-01-05`, `5 January` or `Jan 5th, 2027`. With no year, the next such day.
fn date(typed: &str, today: Date) -> Result<Date, Refusal> {
    let line = Line::new(1, &format!("until {typed}"));
    let words = line
        .words()
        .skip(1)
        .map(|word| word.key.as_str())
        .filter(|word| !["the", "of"].contains(word));
    let day = |word: &str| match word.starts_with(|c: char| c.is_ascii_digit()) {
        true => word.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).to_owned(),
        false => word.to_owned(),
    };
    let text = words.map(day).collect::<Vec<_>>().join(" ");
    let read = |text: &str| {
        let forms = ["%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];
        let mut dates = forms.iter().filter_map(|form| Date::strptime(form, text).ok());
        dates.find(|date| (2000..3000).contains(&date.year()))
    };
    let in_year = |year: i16| read(&format!("{text} {year}")).filter(|date| *date >= today);
    read(&text).or_else(|| in_year(today.year())).or_else(|| in_year(today.year() + 1)).ok_or_else(
        || {
            let soon = today.saturating_add(jiff::Span::new().days(7));
            Refusal::unreadable(format!("\"{typed}\" is not a date that can be read only one way."))
                .hint(format!(
                    "Write it as \"away until {}\" or \"away until {soon}\".",
                    soon.strftime("%-d %B")
                ))
        },
    )
}
