//! What may be asked of the club, and how it is written.

use super::holiday::HolidayRequest;
use super::messages::Addressee;
use super::{standings, tournament};
use crate::orders::{Line, Words};

#[derive(Clone)]
pub enum Command {
    Help,
    Profile,
    Members,
    Name(String),
    Holiday(HolidayRequest),
    /// The moderators' list.
    Docket,
    Tell(Addressee, String),
    Standings(standings::Request),
    Tournament(tournament::Request),
}

impl Command {
    /// Nothing if these are not the club's words. They may stand where a game's orders do, so a verb
    /// that a game has too counts only in a form that no order takes.
    pub fn read(text: &str) -> Option<Result<Self, String>> {
        let line = Line::new(1, text);
        let mut words = line.words();
        words.eat("please");
        let mut verb = words.next()?.key.as_str();
        if let ("my" | "list" | "show" | "club", Some(next)) = (verb, words.peek()) {
            verb = next;
            words.next();
        }
        let command = match verb {
            "club" => Ok(Self::Help),
            "help" if line.verb() == "club" || words.eat("club") => Ok(Self::Help),
            "profile" | "whoami" => Ok(Self::Profile),
            "members" => Ok(Self::Members),
            "name" => name(text, &mut words),
            "holiday" | "holidays" if text.trim().contains('\n') => Err(ALONE.to_owned()),
            "holiday" | "holidays" => Ok(Self::Holiday(HolidayRequest::read(words.free_text()))),
            "late" => Ok(Self::Docket),
            "tell" | "write" => {
                Ok(Self::Tell(Addressee::read(&mut words)?, words.free_text().into()))
            }
            "announce" => Ok(Self::Tell(Addressee::Club, words.free_text().into())),
            "moderator" | "moderators" => {
                Ok(Self::Tell(Addressee::Moderators, words.free_text().into()))
            }
            "standings" | "ratings" => Ok(Self::Standings(standings::Request::Standings)),
            "results" => Ok(Self::Standings(standings::Request::results(&mut words))),
            "tournament" | "tournaments" => tournament::Request::read(&mut words).map(Self::Tournament),
            "enter" if words.eat("tournament") => {
                tournament::Request::with_verb(verb, &mut words).map(Self::Tournament)
            }
            _ => return None,
        };
        Some(command.and_then(|command| finish(&mut words).map(|()| command)))
    }

    /// It changes nothing and writes to nobody else, so mail may ask for it with no code.
    pub fn only_looks(&self) -> bool {
        matches!(self, Self::Help | Self::Profile | Self::Members)
            || matches!(self, Self::Docket | Self::Holiday(HolidayRequest::Show))
            || matches!(self, Self::Standings(_))
            || matches!(self, Self::Tournament(request) if request.only_looks())
    }

    /// It may start a game, so the club's witness must be met first.
    pub fn starts_games(&self) -> bool {
        false
    }
}

/// Refuses words that are left over, rather than pass over what a member meant.
fn finish(words: &mut Words) -> Result<(), String> {
    while ["please", "thanks", "?"].iter().any(|word| words.eat(word)) {}
    match words.peek().map(|_| words.free_text()) {
        None => Ok(()),
        Some(rest) => Err(format!("\"{rest}\" is not part of this request. {ALONE}")),
    }
}

pub const ALONE: &str = "A request to the club goes in a message of its own";

fn name(text: &str, words: &mut Words) -> Result<Command, String> {
    if text.trim().contains(['\n', ';']) {
        return Err(format!("a name takes one line. {ALONE}"));
    }
    words.eat("is");
    let typed = words.free_text().trim_start_matches([':', '=', ',', ' ']);
    Ok(if typed.is_empty() { Command::Profile } else { Command::Name(typed.to_owned()) })
}
