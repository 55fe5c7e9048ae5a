//! What may be asked of the club, and how it is written.

use super::accounts::Change;
use super::holiday::HolidayRequest;
use super::messages::Addressee;
use super::offer::Wish;
use super::offers::NUMBERS;
use super::{standings, tournament};
use crate::channel::{Account, Channel};
use crate::orders::{Line, Words, key};
use crate::referee::Code;
use crate::report::Shortcut;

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
    Change(Change),
    /// The other end of a change.
    Confirm(Code),
    Forget {
        sure: bool,
    },
    Offers,
    Offer(Wish),
    Withdraw(i64),
    Take(i64),
    /// The abandoned one of this game.
    TakeSeat(String),
    Rematch(Option<String>),
}

impl From<Shortcut> for Command {
    fn from(shortcut: Shortcut) -> Self {
        match shortcut {
            Shortcut::Take(offer) => Self::Take(offer),
            Shortcut::Withdraw(offer) => Self::Withdraw(offer),
            Shortcut::TakeSeat(game) => Self::TakeSeat(game),
            Shortcut::Rematch(game) => Self::Rematch(Some(game)),
            Shortcut::Forget => Self::Forget { sure: true },
        }
    }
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
            "tell" if words.eat("me") => tell(&mut words)?,
            "tell" | "write" => {
                Ok(Self::Tell(Addressee::read(&mut words)?, words.free_text().into()))
            }
            "announce" => Ok(Self::Tell(Addressee::Club, words.free_text().into())),
            "moderator" | "moderators" => {
                Ok(Self::Tell(Addressee::Moderators, words.free_text().into()))
            }
            "standings" | "ratings" => Ok(Self::Standings(standings::Request::Standings)),
            "results" => Ok(Self::Standings(standings::Request::results(&mut words))),
            _ if ["tournament", "tournaments"].contains(&verb)
                || (verb == "enter" && words.eat("tournament")) =>
            {
                return Some(tournament::Request::read(text).map(Self::Tournament));
            }
            "link" => link(&mut words)?,
            "move" if text.contains('@') && !text.trim().contains(['\n', ';']) => {
                address(&mut words).map(|new| Self::Change(Change::Move(new)))
            }
            "confirm" => {
                Ok(Self::Confirm(Code::parse(words.free_text()).filter(Code::is_issuable)?))
            }
            "forget" if words.eat("me") => {
                Ok(Self::Forget { sure: words.eat("for") && words.eat("good") })
            }
            "offers" => Ok(Self::Offers),
            "offer" if !words.clone().any(|word| word.key == "draw") => {
                words.peek()?;
                Wish::read(words.free_text()).map(Self::Offer)
            }
            "withdraw" | "cancel" => offer_number(&mut words)?.map(Self::Withdraw),
            "take" | "accept" => take(&mut words)?,
            "rematch" => Ok(Self::Rematch(game_id(&mut words))),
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
            || matches!(self, Self::Offers | Self::Forget { sure: false })
    }

    /// It could hand all a member's games to another, or cannot be undone, so mail always asks again.
    pub fn is_grave(&self) -> bool {
        matches!(
            self,
            Self::Change(Change::Link(_) | Change::Move(_)) | Self::Forget { sure: true }
        )
    }

    /// It may start a game, so the club's witness must be met first.
    pub fn starts_games(&self) -> bool {
        matches!(self, Self::Take(_) | Self::Rematch(_))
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

fn skip(words: &mut Words, fillers: &[&str]) {
    while words.peek().is_some_and(|word| fillers.contains(&word)) {
        words.next();
    }
}

/// The one address in the rest of the line, whatever leads up to it.
fn address(words: &mut Words) -> Result<Account, String> {
    let typed = words.free_text();
    // A mail program may follow an address with a link to it.
    let mut found =
        typed.split([' ', '<', '>', '[', ']', '(', ')', ',', '"']).filter(|it| it.contains('@'));
    let first = Account::mail(found.next().unwrap_or(typed))?;
    match found.all(|other| Account::mail(other).as_ref() == Ok(&first)) {
        true => Ok(first),
        false => Err("give only the new address".to_owned()),
    }
}

fn link(words: &mut Words) -> Option<Result<Command, String>> {
    let rest = words.clone().free_text();
    if rest.contains('@') {
        return Some(address(words).map(|it| Command::Change(Change::Link(Some(it)))));
    }
    skip(words, &["to", "with", "my"]);
    let is_meant = words.eat("discord");
    words.eat("account");
    is_meant.then_some(Ok(Command::Change(Change::Link(None))))
}

fn tell(words: &mut Words) -> Option<Result<Command, String>> {
    skip(words, &["by", "on", "in", "via", "e"]);
    let channel = match words.next()?.key.as_str() {
        "mail" | "email" => Channel::Mail,
        "discord" => Channel::Discord,
        _ => return None,
    };
    Some(Ok(Command::Change(Change::Tell(channel))))
}

fn offer_number(words: &mut Words) -> Option<Result<i64, String>> {
    skip(words, &["my", "the"]);
    let is_named = words.eat("offer");
    skip(words, &["number", "no", "#"]);
    let number = words.next().and_then(|word| word.key.parse().ok());
    let missing = || Err("an offer's number has five digits, and \"offers\" lists them".to_owned());
    // "Accept the offer" may be meant of a draw.
    let is_meant = is_named && number.is_some();
    number.filter(|it| NUMBERS.contains(it)).map(Ok).or(is_meant.then(missing))
}

fn take(words: &mut Words) -> Option<Result<Command, String>> {
    skip(words, &["over", "the"]);
    if !words.eat("seat") {
        return Some(offer_number(words)?.map(Command::Take));
    }
    let missing = || "name the seat's game, as \"offers\" lists it".to_owned();
    Some(game_id(words).map(Command::TakeSeat).ok_or_else(missing))
}

fn game_id(words: &mut Words) -> Option<String> {
    skip(words, &["in", "of", "game"]);
    words.peek().filter(|word| word.len() == 6 && !["please", "thanks"].contains(word))?;
    words.next().map(|word| key(&word.typed))
}
