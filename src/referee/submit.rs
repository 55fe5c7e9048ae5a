//! A player's message, from its arrival to its commit.

use super::message::{Ask, Errand, Message};
use super::news::Note;
use super::postbag::aliases_of;
use super::sitting::{Pause, Sitting};
use super::{Channel, Code, Denied, Player, Purpose, Referee};
use crate::game::OrdersError;
use crate::game::record::{Act, Moderation, Via};
use crate::orders::{Line, Refusal, RefusedLine};
use crate::report::{Kind, Letter, one_line};
use crate::rules::Seat;
use serde_json::json;

pub struct Request {
    /// The message's own id on its channel. A second request with it does nothing.
    pub id: String,
    pub sender: Sender,
    pub text: String,
    /// The sender's offset from UTC in seconds, if the channel shows it.
    pub offset: Option<i32>,
    /// Only a preview, as if the text had a `check` line.
    pub check: bool,
}

impl Request {
    pub fn new(id: impl Into<String>, sender: Sender, text: impl Into<String>) -> Self {
        Self { id: id.into(), sender, text: text.into(), offset: None, check: false }
    }
}

pub enum Sender {
    /// By mail: a live code, from the address to which it was sent.
    Code { code: Code, from: Player },
    /// An account that its channel vouches for. With `step`, the record must still have that many lines.
    Account { game: String, player: Player, step: Option<u32> },
    /// The host's command line, which may speak for any seat but never unseen.
    Host { game: String, side: String, reason: String },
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
    pub faults: Vec<RefusedLine>,
    pub skipped: usize,
    /// For the sender alone. By mail it is already in the outbox.
    pub letter: Letter,
}

impl Answer {
    pub(super) fn new(verdict: Verdict, letter: Letter) -> Self {
        Self { verdict, faults: Vec::new(), skipped: 0, letter }
    }
}

impl Referee {
    /// Fails with `Denied` if the sender has no such seat, and then the message is not marked as seen.
    pub async fn submit(&self, request: &Request) -> anyhow::Result<Answer> {
        let Some(mut tx) = self.receive(&request.id).await? else {
            return Ok(Answer::new(Verdict::Repeated, Letter::default()));
        };
        let (mut sitting, seat, channel) = match &request.sender {
            Sender::Code { code, from } => {
                let stale = || Denied("that code is not live for this address".to_owned());
                let purpose = code.look_up(&mut tx).await?.map(|issued| issued.purpose);
                let Some(Purpose::Seat { game, seat }) = purpose else {
                    return Err(stale().into());
                };
                let sitting = self.sit(tx, &game).await?;
                let occupant = &sitting.seats[seat];
                if occupant.player != *from || occupant.details.code.as_ref() != Some(code) {
                    return Err(stale().into());
                }
                (sitting, seat, Channel::Mail)
            }
            Sender::Account { game, player, step } => {
                let sitting = self.sit(tx, game).await?;
                let seat = sitting.seat_of(player)?;
                if step.is_some_and(|step| step != sitting.game.progress.lines) {
                    return Err(Denied("the game has moved on since then".to_owned()).into());
                }
                (sitting, seat, player.channel)
            }
            Sender::Host { game, side, .. } => {
                let sitting = self.sit(tx, game).await?;
                let seat = sitting.game.scenario.seat(side).map_err(Denied)?;
                (sitting, seat, Channel::Local)
            }
        };
        let mut answer = sitting.hear(seat, channel, request).await?;
        let refused = answer.verdict == Verdict::Refused;
        if channel == Channel::Mail
            && (!refused || sitting.may_refuse(seat, &mut answer.letter).await?)
        {
            sitting.post(seat, answer.letter.clone()).await?;
        }
        sitting.commit().await?;
        Ok(answer)
    }
}

impl Sitting<'_> {
    /// Someone who plays both sides speaks for the one that is awaited.
    pub(super) fn seat_of(&self, player: &Player) -> Result<Seat, Denied> {
        let theirs = Seat::BOTH.into_iter().filter(|seat| self.seats[*seat].player == *player);
        let seat = theirs.max_by_key(|seat| self.awaits(*seat));
        seat.ok_or_else(|| Denied("you are not playing in this game".to_owned()))
    }

    pub(super) async fn hear(
        &mut self,
        seat: Seat,
        channel: Channel,
        request: &Request,
    ) -> anyhow::Result<Answer> {
        let own = self.seats[seat].player.channel == channel;
        let stand_in = match &request.sender {
            Sender::Host { reason, .. } if !own => Some(reason.as_str()),
            _ => None,
        };
        if own {
            self.heard_from(seat, request.offset);
        }
        let today = self.now.to_zoned_datetime(self.zone(Some(seat))).date();
        let (mut message, mut faults) = Message::read(&request.text, &*self.game.scenario, today);
        message.check |= request.check;
        let preview =
            self.rehearse(seat, &message).map_err(|more| faults.extend(more)).ok().flatten();

        // Errands are tried on the sitting itself, which is put back if any line is refused.
        let before = (self.game.clone(), self.seats.clone(), self.conduct.clone());
        let acts = !message.orders.is_empty() || !message.errands.is_empty();
        if let Some(reason) = stand_in.filter(|_| acts) {
            self.stand_in(Act::OrderFor, seat, reason)?;
        }
        let mut afterwards = Vec::new();
        for (line, errand) in &message.errands {
            match self.run_errand(seat, errand, &message, &request.id).await? {
                Ok(follow_up) => afterwards.extend(follow_up),
                Err(refusal) => faults.push(line.refused(refusal)),
            }
        }
        let stands = faults.is_empty() && !message.check;
        if !stands {
            (self.game, self.seats, self.conduct) = before;
            self.written.lines.clear();
            self.notes.clear();
        }
        if let Some(reason) = stand_in.filter(|_| !(stands && acts)) {
            self.look_at_hand(seat, reason)?;
        }

        let letter = if !faults.is_empty() {
            faults.sort_by_key(|fault| fault.line);
            self.refusal(seat, &faults, &request.text)?
        } else if message.check {
            self.preview(seat, preview, &message.orders)?
        } else {
            for follow_up in afterwards {
                self.follow_up(follow_up).await?;
            }
            self.start_if_ready()?;
            self.run_orders(seat, &message.orders, channel.via()).await?;
            if channel == Channel::Mail {
                self.renew_code(seat).await?;
            }
            self.receipt(seat, &message).await?
        };
        self.announce(own.then_some(seat)).await?;
        let verdict = match (faults.is_empty(), message.check) {
            (false, _) => Verdict::Refused,
            (true, true) => Verdict::Previewed,
            (true, false) => Verdict::Accepted,
        };
        Ok(Answer { verdict, faults, skipped: self.written.skipped, letter })
    }

    fn rehearse(
        &self,
        seat: Seat,
        message: &Message,
    ) -> Result<Option<crate::game::Preview>, Vec<RefusedLine>> {
        let Some(first) = message.orders.first() else { return Ok(None) };
        let any_time = |line: &Line| matches!(line.verb(), "draw" | "resign" | "standing");
        let is_no_move = message.orders.iter().all(any_time) && self.conduct.stuck.is_none();
        let refusal = match (&self.game.table, self.conduct.pause) {
            _ if self.is_over() => Refusal::new("Orders", "The game is over."),
            (None, _) if self.awaits(seat) => Refusal::new("Joining", "The game has not started.")
                .hint("Send \"join\" and a few words of your own."),
            (None, _) => Refusal::new("Joining", "The game starts when your opponent has joined."),
            (_, Some(pause)) if !message.check && !is_no_move => {
                let by = if pause.agreed {
                    "Send \"resume\" first."
                } else {
                    "A moderator must resume it."
                };
                Refusal::new("Deadlines", "The game is paused.").hint(by)
            }
            (Some(table), _) => return table.rehearse(seat, &message.orders).map(Some),
        };
        Err(vec![first.refused(refusal)])
    }

    /// Changes only what `hear` can put back; the rest is returned, to be done once the message stands.
    async fn run_errand(
        &mut self,
        seat: Seat,
        errand: &Errand,
        message: &Message,
        id: &str,
    ) -> anyhow::Result<Result<Option<FollowUp>, Refusal>> {
        let alone = message.orders.is_empty();
        let done = match errand {
            Errand::Say(_) if self.is_over() && self.game.table.is_none() => Err(Refusal::new(
                "Joining",
                "The invitation is withdrawn, so nothing is passed on.",
            )),
            Errand::Say(text) => {
                let lines = text.lines().map(one_line).collect();
                let is_order =
                    |line| self.game.scenario.verbs().contains(&Line::new(1, line).verb());
                let orderly = text.split(['\n', ';']).skip(1).any(is_order);
                self.notes.push(Note::Said { side: self.side(seat), lines, orderly });
                Ok(())
            }
            Errand::NewCode => return Ok(Ok(Some(FollowUp::LockOut(seat)))),
            Errand::Zone(zone) => {
                self.seats[seat].details.zone = Some(zone.clone());
                Ok(())
            }
            _ if self.is_over() => {
                Err(Refusal::new("Orders", "The game is over, and an ending is final."))
            }
            Errand::Join(phrase) => self.join(seat, phrase, id),
            Errand::Decline => self.decline(seat),
            _ if self.game.table.is_none() => {
                Err(Refusal::new("Joining", "The game has not started."))
            }
            Errand::Away(date) => self.go_away(seat, *date),
            Errand::Resume => self.resume_by(seat),
            Errand::Undo => return self.undo(seat, alone).await,
            Errand::Pause => {
                return self.propose(seat, super::consent::Proposal::Pause, alone).await;
            }
            Errand::Watch(spectator) => return self.propose_watcher(seat, spectator).await,
            Errand::Agree(topic) => return self.agree(seat, *topic, alone).await,
        };
        Ok(done.map(|()| None))
    }

    pub(super) async fn follow_up(&mut self, follow_up: FollowUp) -> anyhow::Result<()> {
        match follow_up {
            FollowUp::Watcher(spectator) => self.add_watcher(spectator).await,
            FollowUp::LockOut(seat) => {
                self.tx.clear_marks(&aliases_of(&self.seats[seat].player)).await?;
                self.renew_code(seat).await
            }
            FollowUp::NewCodes => {
                for seat in Seat::BOTH {
                    self.renew_code(seat).await?;
                }
                Ok(())
            }
        }
    }

    /// Runs rehearsed orders. If the rules fail on the real dice, holds them and pauses the game:
    /// asking for other orders would be a second try at those dice.
    pub(super) async fn run_orders(
        &mut self,
        seat: Seat,
        orders: &[Line],
        via: Via,
    ) -> anyhow::Result<()> {
        if orders.is_empty() {
            return Ok(());
        }
        let why = match self.host(|host| host.orders(seat, orders, via)) {
            Ok(()) => {
                self.lapse_proposals(seat);
                return Ok(());
            }
            Err(OrdersError::Broken(why)) => why,
            Err(OrdersError::Refused(faults)) => {
                faults.iter().map(|fault| &*fault.refusal.why).collect()
            }
        };
        tracing::error!(game = self.row.id, "the rules failed on accepted orders: {why}");
        let text = orders.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n");
        self.conduct.stuck = Some((seat, text, via));
        self.conduct.pause = Some(Pause { since: self.now, agreed: false });
        let why = "The rules failed on accepted orders, which are held unchanged.".to_owned();
        self.record_act(Moderation {
            act: Act::Pause,
            by: "the referee".to_owned(),
            why,
            side: None,
        })?;
        self.tell_moderators(&Note::Stuck { side: self.side(seat) }).await
    }

    fn refusal(&self, seat: Seat, faults: &[RefusedLine], text: &str) -> anyhow::Result<Letter> {
        let facts = json!({ "faults": faults, "example": self.example(Some(seat)) });
        let letter = self.letter(Kind::Refusal, "refusal", Some(seat), facts)?;
        let lines = crate::orders::lines(text).unwrap_or_default();
        Ok(Letter { draft: lines.into_iter().map(|line| line.text).collect(), ..letter })
    }

    async fn receipt(&mut self, seat: Seat, message: &Message) -> anyhow::Result<Letter> {
        let mut answers = Vec::new();
        for ask in &message.asks {
            answers.extend(match ask {
                Ask::Report | Ask::Record => Vec::new(),
                Ask::Log => self.whole_log().await?,
                Ask::Help => self.referee.help(Some(&*self.game.scenario))?.body,
                Ask::Rules(section) => section.clone(),
            });
        }
        let page = message.asks.contains(&Ask::Record);
        let whole = page || !self.written.lines.is_empty() || message.asks.contains(&Ask::Report);
        let mut letter =
            if whole { self.report(Some(seat), true)? } else { self.notice(Some(seat), true)? };
        // What was asked for comes first, unless there is news.
        let at = if whole { letter.body.len() } else { 0 };
        letter.body.splice(at..at, answers);
        Ok(Letter { page, ..letter })
    }
}

/// The part of an errand that writes to the database.
pub(super) enum FollowUp {
    NewCodes,
    /// A new code for this seat, which only its registered address may use.
    LockOut(Seat),
    Watcher(Player),
}
