//! A player's message, sorted into the game's orders and what is asked of the referee.

use crate::channel::Account;
use crate::game::{Scenario, Table};
use crate::orders::{self, COMMON_VERBS, Line, Refusal, RefusedLine};
use crate::referee::effects::Topic;
use crate::referee::time::dates::zone;
use crate::report::without_links;
use crate::report::{Block, topic};
use crate::rules::Seat;

/// What a channel hands over: what a player wrote, or one command that they chose.
pub enum Content {
    Text(String),
    Command(Command),
}

#[derive(Default)]
pub struct Message {
    /// Its id on its channel.
    pub id: String,
    /// Every line, to offer back if the message is refused.
    pub typed: Vec<String>,
    pub unreadable: Vec<RefusedLine>,
    /// For the rules, and strict once they have been interpreted.
    pub orders: Vec<Line>,
    /// Why they could not be.
    pub faults: Vec<RefusedLine>,
    pub commands: Vec<(Line, Command)>,
    pub questions: Vec<Question>,
    /// The lines that ask for a view of the map.
    pub views: Vec<Line>,
    /// The message is a preview.
    pub check: bool,
    /// Those of its `spectators` who have asked not to be written to. The shell looks them up.
    pub opted_out: Vec<Account>,
}

/// What changes something outside the rules.
#[derive(Clone)]
pub enum Command {
    Join(String),
    Decline,
    Say(String),
    NewCode,
    Zone(String),
    /// Whether their mail is to go without pictures and attachments.
    TextOnly(bool),
    /// Whether they want links to the board.
    Links(bool),
    /// Asks for the link to the list of their games.
    MyGames,
    /// Until when, as it was typed, since only the game knows the player's zone.
    Away(String),
    Undo,
    Pause,
    Resume,
    Watch(Account),
    /// Asks for a link by which anyone may watch.
    Share,
    StopSharing,
    Agree(Topic),
    /// Only a button gives it. In a letter, to play on is to refuse.
    Refuse(Topic),
}

/// What changes nothing.
#[derive(PartialEq)]
pub enum Question {
    Report,
    /// The report, and the replay page.
    Record,
    Log,
    Help,
    Rules(Vec<Block>),
}

impl Message {
    /// Only a letter can have had its lines wrapped on the way.
    pub fn read(id: &str, content: &Content, by_letter: bool, scenario: &dyn Scenario) -> Self {
        let (mut message, blank) =
            (Self { id: id.to_owned(), ..Self::default() }, Line::new(1, ""));
        let text = match content {
            Content::Text(text) => &without_links(text),
            Content::Command(command) => {
                return Self { commands: vec![(blank, command.clone())], ..message };
            }
        };
        let empty = blank.refused(Refusal::unreadable("There are no orders in this message."));
        match orders::lines(text) {
            Ok(lines) if lines.is_empty() => message.unreadable.push(empty),
            Err(refused) => message.unreadable.push(refused),
            Ok(lines) => {
                let mut doubts = orders::doubts(text, &lines, by_letter).into_iter().peekable();
                for line in lines {
                    let refusal =
                        doubts.next().flatten().or_else(|| message.take(&line, scenario).err());
                    message.unreadable.extend(refusal.map(|why| line.refused(why)));
                    message
                        .unreadable
                        .extend(orders_in_talk(&line, |it| is_plainly_an_order(it, scenario)));
                    // Where a line ends is its writer's to settle, if the next is in doubt.
                    let settled = doubts.peek().is_some_and(Option::is_none);
                    message.typed.push(if settled {
                        orders::closed(&line)
                    } else {
                        line.with_telling_bullet()
                    });
                }
            }
        }
        message
    }

    /// Whether the game's next report would tell its sender all that a receipt does.
    pub fn needs_only_a_report(&self) -> bool {
        let is_plain = |command: &Command| matches!(command, Command::Join(_) | Command::Say(_));
        self.questions.is_empty()
            && self.views.is_empty()
            && self.commands.iter().all(|(_, command)| is_plain(command))
    }

    /// Puts its orders in the strict grammar, if they have one reading at this table.
    pub fn interpret(&mut self, table: &Table, seat: Seat) {
        let talk =
            self.commands.iter().map(|(line, _)| line).filter(|_| table.to_move() == Some(seat));
        let is_order = |line: &Line| {
            !is_plainly_an_order(line, &*table.scenario)
                && table.board.sounds_like_an_order(seat, line)
        };
        self.unreadable.extend(talk.flat_map(|talk| orders_in_talk(talk, is_order)));
        match table.interpret(seat, &self.orders) {
            Ok(strict) => {
                let is_alone = self.commands.len() + self.questions.len() + self.views.len() == 0;
                if let Some(line) = self.orders.first().filter(|_| strict.is_empty() && is_alone) {
                    let refusal = Refusal::unreadable("There are no orders in this message.").hint(
                        "A piece that is to stay needs none. To end your turn, send \"done\".",
                    );
                    self.unreadable.push(line.refused(refusal));
                }
                self.orders = strict;
            }
            Err(faults) => self.faults = faults,
        }
    }

    pub fn needs_record(&self) -> bool {
        let undoes =
            |(_, it): &(Line, Command)| matches!(it, Command::Undo | Command::Agree(Topic::Undo));
        self.questions.contains(&Question::Log) || self.commands.iter().any(undoes)
    }

    pub fn asks_only_for_views(&self) -> bool {
        let rest = self.orders.len() + self.commands.len() + self.questions.len();
        !self.views.is_empty() && rest == 0
    }

    pub fn spectators(&self) -> Vec<Account> {
        let named = |(_, it): &(Line, Command)| {
            if let Command::Watch(who) = it { Some(who.clone()) } else { None }
        };
        self.commands.iter().filter_map(named).collect()
    }

    fn take(&mut self, line: &Line, scenario: &dyn Scenario) -> Result<(), Refusal> {
        let mut words = line.words();
        let verb = line.verb();
        if let Some((_, Command::Join(phrase))) = self.commands.last_mut().filter(|_| verb != "say")
        {
            // A long phrase may have been wrapped. A tail that looks like an order could be either,
            // though any words at all look like a note.
            let is_verb = COMMON_VERBS.contains(&verb) || scenario.verbs().contains(&verb);
            if is_verb && verb != "note" {
                return Err(Refusal::new(
                    "Joining",
                    "Nothing but \"say\" can follow \"join\" and its phrase.",
                )
                .hint("Join first. Orders come once you have the first report."));
            }
            phrase.extend([" ", &line.text]);
            return Ok(());
        }
        if let Some(command) = whole_line(line) {
            self.commands.push((line.clone(), command));
            return Ok(());
        }
        words.next();
        let next = words.peek();
        let mut rest = || words.free_text().trim_start_matches([':', ',']).trim();
        let command = match verb {
            // The tabletop game has checks of its own.
            "check" if !matches!(next, Some("supply" | "rally")) => {
                return words.finish().map(|()| self.check = true);
            }
            "map" if line.words().count() > 1 => {
                self.views.push(line.clone());
                return Ok(());
            }
            "status" | "map" => return words.finish().map(|()| self.ask(Question::Report)),
            "record" => return words.finish().map(|()| self.ask(Question::Record)),
            "log" => return words.finish().map(|()| self.ask(Question::Log)),
            "help" => return words.finish().map(|()| self.ask(Question::Help)),
            "rules" => {
                return topic(&scenario.manual(), rest())
                    .map(|text| self.ask(Question::Rules(text)));
            }
            "join" => Command::Join(rest().to_owned()),
            "say" => match rest() {
                "" => return Err(Refusal::unreadable("\"say\" needs something to say after it.")),
                text => Command::Say(text.to_owned()),
            },
            "zone" => Command::Zone(zone(rest())?),
            "away" => Command::Away(words.free_text().to_owned()),
            "watch" => spectator(rest())?,
            "agree" => {
                words.eat("to");
                agreement(words.next().map_or("", |word| &word.key))?
            }
            "decline" => Command::Decline,
            "newcode" => Command::NewCode,
            "undo" => Command::Undo,
            "pause" => Command::Pause,
            "resume" => Command::Resume,
            _ => {
                self.orders.push(line.clone());
                return Ok(());
            }
        };
        words.finish()?;
        self.commands.push((line.clone(), command));
        Ok(())
    }

    fn ask(&mut self, question: Question) {
        if !self.questions.contains(&question) {
            self.questions.push(question);
        }
    }
}

/// What follows the first line of a `say` and is plainly an order, which the opponent must not be sent.
fn orders_in_talk(talk: &Line, is_order: impl Fn(&Line) -> bool) -> Vec<RefusedLine> {
    if talk.verb() != "say" {
        return Vec::new();
    }
    let refusal = Refusal::unreadable(
        "This looks like an order, but \"say\" would pass it to your opponent with all the rest of the message.",
    )
    .hint("Put \"say\" last. If this is only talk, put it in quotation marks.");
    let rows = talk.text.lines().zip(talk.number..);
    let parts = rows.flat_map(|(row, number)| row.split(';').map(move |it| Line::new(number, it)));
    let orders = parts.skip(1).filter(|line| !orders::is_in_quotes(line) && is_order(line));
    orders.map(|line| line.refused(refusal.clone())).collect()
}

fn is_plainly_an_order(line: &Line, scenario: &dyn Scenario) -> bool {
    let (mut words, mut alone) = (line.words(), Message::default());
    match line.verb() {
        // These take any words, as talk does.
        "say" | "join" | "note" | "rules" => false,
        _ if whole_line(line).is_some() => false,
        "away" => words.nth(1).is_some_and(|word| ["until", "for"].contains(&word.key.as_str())),
        "draw" | "map" | "resign" => words.count() == 1,
        _ if alone.take(line, scenario).is_err() => false,
        _ => {
            words.eat("try");
            alone.orders.is_empty() || scenario.is_order(words)
        }
    }
}

/// Only these whole lines count. They are no verbs, so a force may still be called Text.
fn whole_line(line: &Line) -> Option<Command> {
    let words: Vec<_> = line.words().map(|word| word.key.as_str()).collect();
    let wanted = match words.concat().trim_end_matches("please") {
        "textonly" | "textonlyon" | "picturesoff" => Command::TextOnly(true),
        "textonlyoff" | "pictureson" => Command::TextOnly(false),
        "linksoff" | "nolinks" => Command::Links(false),
        "linkson" => Command::Links(true),
        "watchlink" | "watchlinkon" => Command::Share,
        "watchlinkoff" | "watchoff" => Command::StopSharing,
        "mygames" => Command::MyGames,
        _ => return None,
    };
    (!line.text.contains('?') && !orders::is_in_quotes(line)).then_some(wanted)
}

pub fn spectator(typed: &str) -> Result<Command, Refusal> {
    let missing = || Refusal::unreadable("\"watch\" needs the spectator's mail address after it.");
    Account::parse(typed).ok().filter(Account::gets_letters).map(Command::Watch).ok_or_else(missing)
}

pub fn agreement(word: &str) -> Result<Command, Refusal> {
    match word {
        "pause" => Ok(Command::Agree(Topic::Pause)),
        "undo" => Ok(Command::Agree(Topic::Undo)),
        "watch" => Ok(Command::Agree(Topic::Watch)),
        _ => Err(Refusal::unreadable("\"agree\" must say to what.")
            .hint("Send \"agree pause\", \"agree undo\" or \"agree watch\". To accept a draw, send \"draw\".")),
    }
}
