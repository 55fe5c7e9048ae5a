//! A game and all about how it is being run, as a plain value.

use super::denied::denied;
use super::effects::{Effects, Topic};
use super::people::occupant::Occupant;
use super::play::limits::Usage;
use super::time::bank::Turn;
use super::time::clock::{Deadline, Decision, GameClock, Timer};
use super::time::evidence::Evidence;
use super::time::released;
use super::witness_wait::Wait;
use crate::channel::{Account, Channel, Player};
use crate::dice::Secrets;
use crate::game::record::{Act, Entry, Moderation, RecordLine, Via, begins_turn};
use crate::game::{Game, Hosting, Preview, Table};
use crate::report::Grant;
use crate::rules::{Audience, Seat};
use crate::store::members::Member;
use anyhow::Context;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// To try a change, make it on a clone, and keep the clone or drop it.
#[derive(Clone)]
pub struct GameState {
    pub game: Game,
    pub secrets: Arc<Secrets>,
    pub seats: [Occupant; 2],
    /// Spectators, and the game's venue if it has one.
    pub watchers: Vec<Account>,
    pub controls: Controls,
    /// The record before `effects`. It is long, so it is loaded only for what needs it.
    pub stored_record: Option<Arc<str>>,
    /// For the seats whose clocks may be asked about.
    pub evidence: [Evidence; 2],
    /// When `serve` was last known to be running.
    pub heartbeat: Option<Timestamp>,
    pub now: Timestamp,
    pub effects: Effects,
}

/// What holds a game up or moves it on, outside its rules.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Controls {
    #[serde(deserialize_with = "released::clock")]
    pub clock: GameClock,
    pub pause: Option<Pause>,
    /// Each open request for consent, with the seat that made it.
    pub proposals: Vec<(Seat, Proposal)>,
    /// Accepted orders on which the rules failed. They run, unchanged, when the game is resumed.
    pub stuck: Option<(Seat, String, Via)>,
    pub usage: [Usage; 2],
    /// Between these two steps the record gained only the waiting side's offers and standing orders.
    pub only_offers: (u32, u32),
    pub wait: Option<Wait>,
    /// No report has told of the record's lines after this one.
    pub untold_after: Option<u32>,
    /// Who had to decide before the message in hand, or before the one whose dice are awaited.
    pub last_decision: Option<Decision>,
    pub sharing: Sharing,
    /// The latest, for the board.
    pub talk: Vec<Said>,
}

/// Whether the players let anyone with a link watch.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sharing {
    pub is_on: bool,
    /// How often they have agreed to it. A link that was withdrawn does not come back with the next.
    pub agreement: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Said {
    pub seat: Seat,
    /// How many turns had begun.
    pub turn: u32,
    pub text: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pause {
    pub since: Timestamp,
    /// The players agreed on it, so either may end it.
    pub agreed: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Proposal {
    Pause,
    /// Back to this line of the record.
    Undo(u32),
    Watch(Account),
    /// A link by which anyone may watch.
    Share,
}

impl Proposal {
    pub fn spectator(&self) -> Option<&Account> {
        if let Self::Watch(spectator) = self { Some(spectator) } else { None }
    }

    pub fn topic(&self) -> Topic {
        match self {
            Self::Pause => Topic::Pause,
            Self::Undo(_) => Topic::Undo,
            Self::Watch(_) | Self::Share => Topic::Watch,
        }
    }
}

impl GameState {
    pub fn id(&self) -> &str {
        &self.game.progress.id
    }

    /// The id of a seat's side.
    pub fn side(&self, seat: Seat) -> &'static str {
        self.game.scenario.side(seat)
    }

    /// "the Austrians"
    pub fn side_name(&self, seat: Seat) -> String {
        format!("the {}", self.game.scenario.heading().sides[seat].name)
    }

    pub fn seat_named(&self, side: &str) -> anyhow::Result<Seat> {
        self.game.scenario.seat(side).map_err(denied)
    }

    /// Someone who plays both sides speaks for the one that is awaited.
    pub fn seat_of(&self, account: &Account) -> anyhow::Result<Seat> {
        let theirs = Seat::BOTH.into_iter().filter(|seat| self.seats[*seat].is(account));
        let seat = theirs.max_by_key(|seat| self.awaits(*seat));
        seat.ok_or_else(|| denied("you are not playing in this game"))
    }

    /// The shared place in which the game is posted, on a channel that has such places.
    pub fn venue(&self, channel: Channel) -> Option<&Account> {
        self.watchers.iter().find(|watcher| watcher.channel == channel)
    }

    /// The table as a rehearsal leaves it, or with none as it stands.
    pub fn table_after(&self, preview: Option<&Preview>) -> Option<Table> {
        let rehearsed = preview.map(|it| Table::new(&self.game.scenario, it.board.fork()));
        rehearsed.or_else(|| self.game.table.clone())
    }

    /// What a link to this seat opens, if it is made now.
    pub fn grant(&self, seat: Seat) -> Grant {
        Grant::Seat { game: self.id().to_owned(), seat, era: self.seats[seat].details.era }
    }

    /// Whether the change in hand has begun a turn of this seat.
    pub fn begins_turn_of(&self, seat: Seat) -> bool {
        let is_new = |(by, turn): Decision| {
            by == seat && self.controls.last_decision.is_none_or(|(_, last)| turn > last)
        };
        self.controls.wait.is_none() && self.decision().is_some_and(is_new)
    }

    pub fn is_between_people(&self) -> bool {
        self.seats.iter().all(|seat| seat.player.account().is_some())
    }

    pub fn has_started(&self) -> bool {
        self.game.table.is_some()
    }

    pub fn is_over(&self) -> bool {
        self.game.progress.ending.is_some()
    }

    /// Whether it is in a pause that the players cannot end.
    pub fn is_halted(&self) -> bool {
        self.controls.pause.is_some_and(|pause| !pause.agreed)
    }

    pub fn to_move(&self) -> Option<Seat> {
        self.game.table.as_ref()?.to_move()
    }

    pub fn awaits(&self, seat: Seat) -> bool {
        let joining = !self.has_started() && self.seats[seat].details.phrase.is_none();
        !self.is_over()
            && self.controls.pause.is_none()
            && self.controls.wait.is_none()
            && (joining || self.to_move() == Some(seat))
    }

    /// The record's text, with the new lines.
    pub fn record(&self) -> anyhow::Result<String> {
        let mut text =
            self.stored_record.as_deref().context("the record is not loaded")?.to_owned();
        text.extend(self.effects.written.lines.iter().flat_map(|(_, line)| [line, "\n"]));
        Ok(text)
    }

    /// Moves the game on, and keeps the lines that this writes.
    pub fn host<T>(&mut self, step: impl FnOnce(&mut Hosting<'_>) -> T) -> T {
        let mut hosting = self.game.host(&self.secrets, self.now);
        hosting.written = std::mem::take(&mut self.effects.written);
        let result = step(&mut hosting);
        self.effects.written = hosting.written;
        self.follow_sealing();
        result
    }

    /// Begins or ends the wait for the witness, as the record requires.
    pub fn follow_sealing(&mut self) {
        let now = self.clock_time();
        let restoring = self.controls.wait.as_ref().is_some_and(|wait| wait.restoring.is_some());
        if self.game.progress.pending.is_some() || (restoring && !self.is_over()) {
            self.controls.wait.get_or_insert(Wait { since: now, ..Wait::default() });
        } else if let Some(wait) = self.controls.wait.take() {
            self.controls.clock.add_pause((wait.since, now));
        }
    }

    /// Whether the new lines are reported now. In a witnessed game they wait for their dice, and
    /// for the rest of the computer's turn, or each throw would bring a letter.
    pub fn reports_move(&self) -> bool {
        let (lines, wait) = (&self.effects.written.lines, self.controls.wait.as_ref());
        if self.game.progress.witness.is_none() || lines.is_empty() {
            return self.effects.moved();
        }
        let computer_goes_on = self.to_move().is_some_and(|it| self.seats[it].player.is_computer());
        let can_wait = |entry: &Entry| match entry {
            Entry::Orders(orders) => {
                (wait.is_some() || (computer_goes_on && orders.via == Via::Computer))
                    && !entry.events().iter().any(begins_turn)
            }
            entry => matches!(entry, Entry::Sealed(_)),
        };
        wait.is_none_or(|wait| wait.restoring.is_none())
            && !lines.iter().all(|(line, _)| can_wait(&line.entry))
    }

    /// Whether the new lines are reported to this audience. In the fog, orders that it saw nothing of are not.
    pub fn reports_move_to(&self, audience: Audience) -> bool {
        let written = &self.effects.written;
        let is_public = |(line, _): &(RecordLine, String)| {
            !matches!(line.entry, Entry::Orders(_)) || !line.entry.events().is_empty()
        };
        self.reports_move()
            && (!self.game.scenario.is_foggy()
                || audience.seat().is_some_and(|seat| written.seen_by[seat])
                || written.lines.iter().any(is_public))
    }

    /// Writes into the record something done to the game from outside its rules.
    pub fn record_act(
        &mut self,
        act: Act,
        by: &str,
        why: &str,
        seat: Option<Seat>,
    ) -> anyhow::Result<()> {
        let side = seat.map(|seat| self.side(seat).to_owned());
        let moderation =
            Moderation { act, by: by.to_owned(), why: why.to_owned(), side, terms: None };
        self.host(|host| host.moderate(moderation)).map_err(denied)
    }

    pub fn add_watcher(&mut self, watcher: Account) {
        if !self.watchers.contains(&watcher) {
            self.watchers.push(watcher.clone());
            self.effects.new_watchers.push(watcher);
        }
    }

    /// Where a seat's reports go: to its player, or to the game's venue, which it may not have yet.
    pub fn reader(&self, seat: Seat) -> Option<&Account> {
        let account = self.seats[seat].player.account()?;
        if account.gets_letters() { Some(account) } else { self.venue(account.channel) }
    }

    /// The account at which a member has chosen to be told, if this game can tell them there.
    pub fn chosen_account<'m>(&self, member: &'m Member, reads_venue: bool) -> Option<&'m Account> {
        let has_post = |it: &Account| reads_venue && self.venue(it.channel).is_some();
        member.account(member.told_by?).filter(|it| it.gets_letters() || has_post(it))
    }

    pub fn decision(&self) -> Option<Decision> {
        decision(&self.game)
    }

    /// Whether what was shown at that step is out of date. The waiting side's offers do not make it so.
    pub fn has_moved_since(&self, step: u32) -> bool {
        let (now, (from, to)) = (self.game.progress.lines, self.controls.only_offers);
        step != now && !(to == now && (from..to).contains(&step))
    }

    /// Puts the clock on whoever must now decide. The computer is not timed.
    pub fn update_clock(&mut self) {
        let timed = self.decision().filter(|(seat, _)| !self.seats[*seat].player.is_computer());
        if self.controls.clock.timer.as_ref().map(|timer| timer.decision) == timed {
            return;
        }
        let (used, turn) = (self.deadline().map(|it| it.used).unwrap_or_default(), self.turn());
        self.controls.clock.close(used, turn);
        let Some(decision) = timed else { return };
        let is_sent_reports = self.seats[decision.0].player != Player::Local;
        let step = if is_sent_reports { self.game.progress.lines } else { 0 };
        self.controls.clock.start(decision, step, self.clock_time());
    }

    fn turn(&self) -> Option<Turn> {
        let ((seat, number), table) = (self.decision()?, self.game.table.as_ref()?);
        Some((if table.board.status().answering { seat.other() } else { seat }, number))
    }

    /// What a seat has saved, less what the decision in hand has drawn so far.
    pub fn in_bank(&self, seat: Seat) -> SignedDuration {
        let mut bank = self.controls.clock.bank;
        if let Some(timer) = &self.controls.clock.timer {
            bank.charge(timer.decision, self.deadline_of(timer).used, timer.usual);
        }
        bank.saved(seat)
    }

    /// A command whose system clock is behind the bot's must not start a turn in the past.
    pub fn clock_time(&self) -> Timestamp {
        self.heartbeat.map_or(self.now, |heartbeat| heartbeat.max(self.now))
    }

    /// Whether a pause or the wait for the witness holds the clock.
    pub fn clock_stands(&self) -> bool {
        self.controls.pause.is_some() || self.controls.wait.is_some()
    }

    pub fn deadline(&self) -> Option<Deadline> {
        self.controls.clock.timer.as_ref().map(|timer| self.deadline_of(timer))
    }

    pub fn deadline_of(&self, timer: &Timer) -> Deadline {
        let paused_since = self.controls.pause.map(|pause| pause.since);
        let waiting_since = self.controls.wait.as_ref().map(|wait| wait.since);
        let paused_since = paused_since.into_iter().chain(waiting_since).min();
        self.controls.clock.deadline(
            timer,
            &self.evidence[timer.decision.0],
            paused_since,
            self.now,
        )
    }

    pub fn pause(&mut self, agreed: bool) {
        let since = self.controls.pause.map_or(self.now, |pause| pause.since);
        self.controls.pause = Some(Pause { since, agreed });
    }

    pub fn end_pause(&mut self) {
        if let Some(pause) = self.controls.pause.take() {
            self.controls.clock.add_pause((pause.since, self.clock_time()));
        }
    }
}

/// Who must decide, and in which turn.
pub fn decision(game: &Game) -> Option<Decision> {
    let table = game.table.as_ref()?;
    Some((table.to_move()?, table.board.status().turns_begun))
}
