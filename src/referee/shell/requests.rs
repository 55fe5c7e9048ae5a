//! What a channel asks of the referee. Each request is one transaction on one game, and one whose
//! message id has been seen before does nothing.

use super::codes;
use super::links::Link;
use super::open_game::OpenGame;
use super::referee::Referee;
use crate::channel::{Account, Player};
use crate::dice::Secrets;
use crate::game::record::Door;
use crate::game::record::Via;
use crate::orders::{RefusedLine, key};
use crate::referee::denied::denied;
use crate::referee::letters::Reporter;
use crate::referee::people::club::Moderator;
use crate::referee::people::code::{Code, Purpose};
use crate::referee::play::handle::{Handled, Speaker, handle_message};
use crate::referee::play::message::{Content, Message};
use crate::referee::play::moderation::{ModeratorAction, Ruling, moderate};
use crate::referee::setup::joining::{join, seat_on_offer, start_if_ready};
use crate::referee::setup::new_game::NewGame;
use crate::referee::state::GameState;
use crate::report::Letter;
use crate::rules::{Audience, Seat};
use crate::store::{Tx, members};
use anyhow::{Result, ensure};

pub struct Request {
    /// The message's own id on its channel.
    pub id: String,
    pub sender: Sender,
    pub content: Content,
    /// The sender's offset from UTC in seconds, if the channel shows it.
    pub offset: Option<i32>,
    /// Only a preview, as if the text had a `check` line.
    pub check: bool,
}

impl Request {
    pub fn new(id: impl Into<String>, sender: Sender, text: impl Into<String>) -> Self {
        let content = Content::Text(text.into());
        Self { id: id.into(), sender, content, offset: None, check: false }
    }
}

pub enum Sender {
    /// A live code, from the account to which it was sent.
    Code { code: Code, from: Account },
    /// An account that its channel vouches for. With `step`, the game must not have moved since then.
    Account { game: String, account: Account, step: Option<u32> },
    /// A link to the board. The game must not have moved since `step`.
    Link { link: Link, step: u32 },
    /// The host's command line, which may speak for any seat but never unseen.
    Host { game: String, side: String, reason: String },
}

impl Sender {
    fn is_at_venue(&self) -> bool {
        matches!(self, Self::Account { account, .. } if !account.gets_letters())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    Previewed,
    Refused,
    /// This message was handled before.
    Repeated,
}

pub struct Answer {
    pub verdict: Verdict,
    pub refused: Vec<RefusedLine>,
    pub skipped: usize,
    /// The message held nothing but the game's own orders.
    pub only_orders: bool,
    /// For the sender alone. It is for the channel to show or send.
    pub letter: Letter,
    /// As it was read, in case the receipt must be written again when the dice have come.
    message: Message,
}

impl Referee {
    /// Commits to the dice, sends the invitations, and returns the game's id.
    pub async fn new_game(&self, new: NewGame) -> Result<String> {
        let secrets = Secrets::random()?;
        let open = OpenGame::create(self, self.store.begin().await?, new, secrets).await?;
        let id = open.row.id.clone();
        open.commit().await.map(|()| id)
    }

    /// Fails with `Denied` if the sender has no such seat, and then the message is not marked as seen.
    pub async fn submit(&self, request: &Request) -> Result<Answer> {
        let Some((open, seat, answer)) = self.submit_uncommitted(request).await? else {
            let letter = Letter::default();
            return Ok(Answer {
                verdict: Verdict::Repeated,
                refused: Vec::new(),
                skipped: 0,
                only_orders: false,
                letter,
                message: Message::default(),
            });
        };
        let receipt = |state: &GameState| {
            let reporter =
                Reporter { at_venue: request.sender.is_at_venue(), ..self.reporter(state) };
            let message = &answer.message;
            reporter.with_views(reporter.receipt(seat, message)?, seat, None, &message.views)
        };
        let later =
            self.commit_and_ask(open).await?.filter(|_| answer.verdict == Verdict::Accepted);
        Ok(match later.map(|state| (receipt(&state), state.effects.written.skipped)) {
            Some((Ok(letter), skipped)) => Answer { letter, skipped, ..answer },
            _ => answer,
        })
    }

    /// If the game then waits for its witness, asks it, and gives the state to write the receipt from.
    pub(super) async fn commit_and_ask(&self, open: OpenGame<'_>) -> Result<Option<GameState>> {
        let (state, game) = (&open.state, open.row.id.clone());
        let step = state.game.progress.lines - state.effects.written.lines.len() as u32;
        let (step, notes) =
            (state.controls.untold_after.unwrap_or(step), state.effects.notes.clone());
        let waits = state.controls.wait.is_some();
        open.commit().await?;
        if !waits || self.try_witness(&game).await.is_none() {
            return Ok(None);
        }
        // The message stands whatever fails now, and the receipt that it has is true.
        let mut later = OpenGame::read_since(self, &game, step).await.ok().map(|open| open.state);
        later.iter_mut().for_each(|state| state.effects.notes = notes.clone());
        Ok(later)
    }

    /// For a channel that sends the answer as a letter, in the same transaction.
    pub async fn submit_uncommitted(
        &self,
        request: &Request,
    ) -> Result<Option<(OpenGame<'_>, Seat, Answer)>> {
        let Some(tx) = self.begin_message(&request.id).await? else { return Ok(None) };
        let (mut open, seat) = self.authenticate(tx, &request.sender).await?;
        let (via, stand_in) = match &request.sender {
            Sender::Code { from: account, .. } | Sender::Account { account, .. } => {
                (account.channel.via(), None)
            }
            Sender::Link { link, .. } => {
                (link.holder.as_ref().map_or(Via::CommandLine, |it| it.channel.via()), None)
            }
            Sender::Host { reason, .. } => {
                let played_here = open.state.seats[seat].player == Player::Local;
                (Via::CommandLine, (!played_here).then_some(reason.as_str()))
            }
        };
        let by_letter = matches!(request.sender, Sender::Code { .. });
        let mut message =
            Message::read(&request.id, &request.content, by_letter, &*open.state.game.scenario);
        message.check |= request.check;
        if let Some(table) = &open.state.game.table {
            message.interpret(table, seat);
        }
        if message.needs_record() {
            open.load_record().await?;
        }
        let proposed = open.state.controls.proposals.iter().filter_map(|(_, it)| it.spectator());
        for spectator in proposed.cloned().chain(message.spectators()).collect::<Vec<_>>() {
            if members::has_opted_out(&mut open.tx, &spectator).await? {
                message.opted_out.push(spectator);
            }
        }

        let door = matches!(request.sender, Sender::Link { .. }).then_some(Door::Web);
        let speaker = Speaker { seat, via, door, stand_in, offset: request.offset };
        let handled = handle_message(&mut open.state, &self.club, &speaker, &message)?;
        // Orders given at a venue replace the code of a seat that is told by letter.
        let is_told_by_letter = open.state.reader(seat).is_some_and(Account::gets_letters);
        let effects = &mut open.state.effects;
        effects.resent[seat] |=
            request.sender.is_at_venue() && is_told_by_letter && effects.new_codes[seat];
        let reporter = Reporter { at_venue: request.sender.is_at_venue(), ..open.reporter() };
        let (verdict, mut letter, refused) = match handled {
            Handled::Accepted => {
                let letter = reporter.receipt(seat, &message)?;
                (
                    Verdict::Accepted,
                    reporter.with_views(letter, seat, None, &message.views)?,
                    Vec::new(),
                )
            }
            Handled::Previewed(preview) => {
                let letter = reporter.preview(seat, preview.as_ref(), &message.orders)?;
                let letter = reporter.with_views(letter, seat, preview.as_ref(), &message.views)?;
                (Verdict::Previewed, letter, Vec::new())
            }
            Handled::Refused(lines) => {
                (Verdict::Refused, reporter.refusal(seat, &lines, &message)?, lines)
            }
        };
        let only_orders =
            message.commands.is_empty() && message.questions.is_empty() && message.views.is_empty();
        if by_letter && verdict == Verdict::Previewed {
            // Its ready reply is the whole message, and not only the orders that it shows.
            letter.draft =
                message.typed.iter().filter(|line| key(line) != "check").cloned().collect();
        }
        let skipped = open.state.effects.written.skipped;
        Ok(Some((open, seat, Answer { verdict, refused, skipped, only_orders, letter, message })))
    }

    async fn authenticate(&self, mut tx: Tx, sender: &Sender) -> Result<(OpenGame<'_>, Seat)> {
        match sender {
            Sender::Code { code, from } => {
                let stale = || denied("that code is not live for this address");
                let purpose = codes::look_up(&mut tx, code).await?.map(|issued| issued.purpose);
                let Some(Purpose::Seat { game, seat }) = purpose else { return Err(stale()) };
                let open = OpenGame::lock(self, tx, &game).await?;
                let occupant = &open.state.seats[seat];
                ensure!(
                    occupant.player.is(from) && occupant.details.code.as_ref() == Some(code),
                    stale()
                );
                Ok((open, seat))
            }
            Sender::Account { game, account, step } => {
                let open = OpenGame::lock(self, tx, game).await?;
                let seat = open.state.seat_of(account)?;
                let current = step.is_none_or(|step| !open.state.has_moved_since(step));
                ensure!(current, denied("the game has moved on since then"));
                Ok((open, seat))
            }
            Sender::Link { link, step } => {
                let open = OpenGame::lock(self, tx, link.game()?).await?;
                let seat = link.seat(&open.state)?;
                let why = "the game has moved on since this was shown, so nothing was sent";
                ensure!(!open.state.has_moved_since(*step), denied(why));
                Ok((open, seat))
            }
            Sender::Host { game, side, .. } => {
                let open = OpenGame::lock(self, tx, game).await?;
                let seat = open.state.seat_named(side)?;
                Ok((open, seat))
            }
        }
    }

    /// Joins in the account's own seat, or else takes the open one. Of two who race for it, one is denied.
    pub async fn accept(
        &self,
        id: &str,
        game: &str,
        account: &Account,
        phrase: &str,
    ) -> Result<Option<(Seat, Letter)>> {
        let Some(tx) = self.begin_message(id).await? else { return Ok(None) };
        let mut open = OpenGame::lock(self, tx, game).await?;
        let state = &mut open.state;
        let seat = seat_on_offer(state, account)?;
        if let Player::Open(_) = state.seats[seat].player {
            state.seats[seat].player = Player::Person(account.clone());
        }
        state.effects.answered = Some(seat);
        state.effects.resent[seat] |= state.reader(seat).is_some_and(Account::gets_letters);
        join(state, seat, phrase, id).map_err(denied)?;
        start_if_ready(state)?;
        state.update_clock();
        let news = |state: &GameState| {
            self.reporter(state).for_venue().news(seat.into(), state.has_started(), true)
        };
        let letter = news(state)?;
        let later = self.commit_and_ask(open).await?;
        Ok(Some((seat, later.and_then(|state| news(&state).ok()).unwrap_or(letter))))
    }

    /// Returns the public report.
    pub async fn moderate(
        &self,
        id: &str,
        moderator: &Moderator,
        ruling: &Ruling,
    ) -> Result<Option<Letter>> {
        let Some(tx) = self.begin_message(id).await? else { return Ok(None) };
        let (tx, letter) = self.moderate_uncommitted(tx, moderator, ruling).await?;
        tx.commit().await.map(|()| Some(letter))
    }

    pub async fn moderate_uncommitted(
        &self,
        tx: Tx,
        moderator: &Moderator,
        ruling: &Ruling,
    ) -> Result<(Tx, Letter)> {
        let mut open = OpenGame::lock(self, tx, &ruling.game).await?;
        if let ModeratorAction::Rollback(_) = ruling.action {
            open.load_record().await?;
        }
        moderate(&mut open.state, moderator, ruling)?;
        let letter = open.reporter().report(Audience::Public)?;
        Ok((open.save().await?, letter))
    }
}
