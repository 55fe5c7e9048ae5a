//! A moderator's acts. Each has a reason, goes into the record, and is told to both players.

use super::clock::spoken;
use super::founding::public_text;
use super::sitting::{Pause, Sitting};
use super::undo::standing;
use super::{Denied, Player, Referee};
use crate::game::Record;
use crate::game::record::{Act, Entry, Moderation, RecordLine, Rollback};
use crate::orders;
use crate::report::{Kind, Letter};
use crate::rules::Seat;
use jiff::SignedDuration;
use serde_json::json;

pub enum Decree {
    Pause,
    Resume,
    Extend(SignedDuration),
    Replace {
        side: String,
        player: Player,
    },
    /// To just after this line of the record, or else to before the last message.
    Rollback(Option<u32>),
    Forfeit {
        side: String,
    },
    Adjourn,
}

pub struct Ruling {
    pub game: String,
    pub decree: Decree,
    pub reason: String,
}

/// Someone whose right to moderate has been established.
pub struct Official {
    /// As the record will show it.
    pub name: String,
    /// Every way in which they might be playing.
    pub accounts: Vec<Player>,
}

const HOST: &str = "the host";

impl Official {
    pub fn host() -> Self {
        Self { name: HOST.to_owned(), accounts: Vec::new() }
    }
}

fn reason(typed: &str) -> Result<String, Denied> {
    match public_text(typed) {
        Ok(why) if why.is_empty() => {
            Err(Denied("every act needs a reason, for the record".to_owned()))
        }
        Ok(why) => Ok(why),
        Err(why) => Err(Denied(format!("that reason will not do. {why}"))),
    }
}

impl Referee {
    /// Returns a spectator's report, or nothing if the message `id` was handled before.
    pub async fn moderate(
        &self,
        id: &str,
        official: &Official,
        ruling: &Ruling,
    ) -> anyhow::Result<Option<Letter>> {
        let Some(tx) = self.receive(id).await? else { return Ok(None) };
        let mut sitting = self.sit(tx, &ruling.game).await?;
        let letter = sitting.rule(official, ruling).await?;
        sitting.commit().await?;
        Ok(Some(letter))
    }
}

impl Sitting<'_> {
    /// After an error the sitting must be dropped.
    pub(super) async fn rule(
        &mut self,
        official: &Official,
        ruling: &Ruling,
    ) -> anyhow::Result<Letter> {
        let deny = |why: &str| Err(Denied(why.to_owned()).into());
        if self.seats.iter().any(|seat| official.accounts.contains(&seat.player)) {
            return deny("you cannot moderate a game that you play in");
        }
        if self.is_over() {
            return deny("the game is over, and an ending is final");
        }
        let by = public_text(&official.name).unwrap_or_else(|_| "a moderator".to_owned());
        let why = reason(&ruling.reason)?;
        let act = |act: Act, side: Option<String>| Moderation {
            act,
            by: by.clone(),
            why: why.clone(),
            side,
        };
        match &ruling.decree {
            Decree::Pause if self.is_held() => {
                return deny("the game is already paused");
            }
            Decree::Pause => {
                let since = self.clock_time();
                self.conduct.pause = Some(Pause { since, agreed: false });
                self.record_act(act(Act::Pause, None))?;
            }
            Decree::Resume if self.conduct.pause.is_none() => {
                return deny("the game is not paused");
            }
            Decree::Resume => {
                self.end_pause();
                self.record_act(act(Act::Resume, None))?;
                if let Some((seat, text, via)) = self.conduct.stuck.take() {
                    self.run_orders(seat, &orders::lines(&text).unwrap_or_default(), via).await?;
                }
            }
            Decree::Extend(span) => {
                let stands_at = self.clock_time();
                if !self.conduct.clock.extend(*span, stands_at) {
                    return deny("no deadline is running in this game");
                }
                let why = format!("{why} ({} more)", spoken(*span));
                let side = self.to_move().map(|seat| self.side(seat));
                self.record_act(Moderation { why, ..act(Act::Extend, side) })?;
            }
            Decree::Replace { side, player } => {
                let seat = self.game.scenario.seat(side).map_err(Denied)?;
                if official.accounts.contains(player) {
                    return deny("a moderator cannot take a seat by their own act");
                }
                if player.channel.is_remote() && *player == self.seats[seat.other()].player {
                    return deny("that player already has the other side");
                }
                self.record_act(act(Act::Replace, Some(self.side(seat))))?;
                self.replace(seat, player).await?;
            }
            Decree::Rollback(line) => {
                let to = self.rollback_target(*line).await?;
                let codes = self
                    .roll_back(Rollback {
                        side: None,
                        by: by.clone(),
                        why: why.clone(),
                        to,
                        agreed: Vec::new(),
                    })
                    .await?;
                self.follow_up(codes).await?;
            }
            Decree::Forfeit { side } => {
                let seat = self.game.scenario.seat(side).map_err(Denied)?;
                self.record_act(act(Act::Forfeit, Some(self.side(seat))))?;
            }
            Decree::Adjourn => self.record_act(act(Act::Adjourn, None))?,
        }
        self.announce(None).await?;
        self.report(None, false)
    }

    async fn replace(&mut self, seat: Seat, player: &Player) -> anyhow::Result<()> {
        // The outgoing player is told, but gets neither the new code nor the hand.
        let outgoing = self.seats[seat].player.clone();
        if outgoing.channel == super::Channel::Mail && outgoing != *player {
            let act = self.written.lines.iter().map(|(line, _)| line);
            let act = self.referee.templates.record_log(&*self.game.scenario, act);
            let farewell = self.letter(Kind::Notice, "replaced", None, json!({ "act": act }))?;
            self.referee.enqueue(&mut self.tx, &outgoing, &farewell).await?;
        }
        self.seat_player(seat, player.clone(), None).await?;
        self.conduct.proposals.clear();
        if self.to_move() == Some(seat) {
            self.conduct.clock.reset();
        }
        self.start_if_ready()
    }

    async fn rollback_target(&mut self, line: Option<u32>) -> anyhow::Result<u32> {
        let text = self.record().await?;
        let record = Record::read(&text);
        let Some((latest, _)) = standing(&record).next() else {
            return Err(Denied(
                "no orders have been given, so there is nothing to roll back".to_owned(),
            )
            .into());
        };
        let before = record
            .lines
            .iter()
            .take_while(|(line, _)| !matches!(line.entry, Entry::Started { .. }));
        let (first, last) = (before.count() as u32 + 1, self.game.progress.lines - 1);
        let to = line.unwrap_or(latest - 1);
        let undone = |(number, (line, _)): (u32, &(RecordLine, &str))| matches!(&line.entry, Entry::Rollback(rollback) if (rollback.to + 1..number).contains(&to));
        if (1..).zip(&record.lines).any(undone) {
            let why = format!(
                "line {to} has been undone, and to return to it would give back dice that have been seen"
            );
            return Err(Denied(why).into());
        }
        if !(first..=last).contains(&to) || !self.as_it_stood(&record, to)?.is_at_rest() {
            let why = format!(
                "a rollback returns to a line from {first} to {last} after which the game waited for a player"
            );
            return Err(Denied(why).into());
        }
        Ok(to)
    }

    pub(super) fn record_act(&mut self, moderation: Moderation) -> Result<(), Denied> {
        self.host(|host| host.moderate(moderation)).map_err(Denied)
    }

    /// Records that the host's command line has stood in for a seat that is played elsewhere.
    pub(super) fn stand_in(&mut self, act: Act, seat: Seat, typed: &str) -> Result<(), Denied> {
        if self.is_over() {
            return Ok(());
        }
        let why = reason(if typed.trim().is_empty() { "None was given." } else { typed })?;
        self.record_act(Moderation { act, by: HOST.to_owned(), why, side: Some(self.side(seat)) })
    }

    /// Likewise for a look, in a game that has anything to hide.
    pub(super) fn look_at_hand(&mut self, seat: Seat, reason: &str) -> Result<(), Denied> {
        match self.game.has_secrets() {
            false => Ok(()),
            _ => self.stand_in(Act::LookAt, seat, reason),
        }
    }
}
