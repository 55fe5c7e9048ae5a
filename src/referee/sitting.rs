//! One game, taken out of the store for the length of one transaction.

use super::clock::{GameClock, Timed};
use super::code::as_issued;
use super::consent::Proposal;
use super::news::Note;
use super::player::{Details, Occupant};
use super::{Channel, Code, Denied, Player, Purpose, Referee};
use crate::dice::Secrets;
use crate::game::record::Via;
use crate::game::{Game, Hosting, NewLines, Record, Scenario};
use crate::registry;
use crate::report::Letter;
use crate::rules::Seat;
use crate::store::{GameRow, SeatRow, Tx};
use anyhow::{Context, anyhow};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How a game is being run, as against how it stands.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Conduct {
    pub clock: GameClock,
    pub pause: Option<Pause>,
    pub proposals: Vec<(Seat, Proposal)>,
    /// Accepted orders on which the rules failed. They run, unchanged, when the game is resumed.
    pub stuck: Option<(Seat, String, Via)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Pause {
    pub since: Timestamp,
    /// The players agreed on it, so either may end it.
    pub agreed: bool,
}

pub(super) struct Sitting<'r> {
    pub referee: &'r Referee,
    pub tx: Tx,
    pub now: Timestamp,
    pub row: GameRow,
    pub game: Game,
    pub secrets: Secrets,
    pub seats: [Occupant; 2],
    pub watchers: Vec<Player>,
    pub conduct: Conduct,
    /// The record's new lines.
    pub written: NewLines,
    /// What the players are to be told beside those lines.
    pub notes: Vec<Note>,
    /// The moderators are being called.
    pub summons: bool,
}

impl Referee {
    /// A game, locked against other writers until the sitting is committed or dropped.
    pub(super) async fn sit(&self, mut tx: Tx, game: &str) -> anyhow::Result<Sitting<'_>> {
        tx.lock_game(&game_id(game)).await?;
        self.load(tx, game).await
    }

    /// A game to look at, and never to commit.
    pub(super) async fn glance(&self, game: &str) -> anyhow::Result<Sitting<'_>> {
        self.load(self.store.read().await?, game).await
    }

    async fn load(&self, mut tx: Tx, typed: &str) -> anyhow::Result<Sitting<'_>> {
        let row = find(&mut tx, typed).await?;
        let scenario = self.scenario(&mut tx, &row).await?;
        let damaged = || format!("game {} is damaged in the database", row.id);
        let mut seats = Vec::new();
        for SeatRow { channel, address, details, .. } in tx.seats(&row.id).await? {
            let details: Details = serde_json::from_str(&details).with_context(damaged)?;
            seats.push(Occupant { player: Player::stored(channel, address)?, details });
        }
        let watchers = tx.watchers(&row.id).await?.into_iter();
        let watchers = watchers.map(|(channel, address)| Player::stored(channel, address));
        let mut conduct: Conduct = serde_json::from_str(&row.conduct).with_context(damaged)?;
        if let (Some(settled), None) = (conduct.clock.settled(), conduct.pause) {
            for (began, ended) in tx.outages_since(settled.as_millisecond()).await? {
                let [began, ended] = [began, ended].map(Timestamp::from_millisecond);
                conduct.clock.give_back(began?, ended?);
            }
        }
        Ok(Sitting {
            referee: self,
            tx,
            now: self.now(),
            game: Game::load(scenario, &row.snapshot).with_context(damaged)?,
            secrets: serde_json::from_str(&row.secrets).map_err(|_| anyhow!(damaged()))?,
            seats: seats.try_into().map_err(|_| anyhow!(damaged()))?,
            watchers: watchers.collect::<Result<_, _>>()?,
            conduct,
            written: NewLines::default(),
            notes: Vec::new(),
            summons: false,
            row,
        })
    }

    pub(super) async fn scenario(
        &self,
        tx: &mut Tx,
        row: &GameRow,
    ) -> anyhow::Result<Arc<dyn Scenario>> {
        if let Some(scenario) = self.scenarios.get(&row.scenario) {
            return Ok(scenario);
        }
        let first = tx.record(&row.id, 1).await?;
        let scenario = registry::recorded(Record::read(&first).created()?);
        let scenario =
            scenario.map_err(|why| anyhow!("game {} cannot be opened: {why}", row.id))?;
        self.scenarios.insert(row.scenario.clone(), Arc::clone(&scenario));
        Ok(scenario)
    }
}

fn game_id(typed: &str) -> String {
    as_issued(typed).to_lowercase()
}

pub(super) async fn find(tx: &mut Tx, typed: &str) -> anyhow::Result<GameRow> {
    let unknown = || Denied(format!("there is no game \"{}\"", crate::report::one_line(typed)));
    Ok(tx.game(&game_id(typed)).await?.ok_or_else(unknown)?)
}

impl Sitting<'_> {
    pub fn side(&self, seat: Seat) -> String {
        self.game.scenario.side(seat).to_owned()
    }

    /// "the Austrians"
    pub fn the(&self, seat: Seat) -> String {
        format!("the {}", self.game.scenario.heading().sides[seat].name)
    }

    pub fn to_move(&self) -> Option<Seat> {
        self.game.table.as_ref()?.to_move()
    }

    pub fn is_over(&self) -> bool {
        self.game.progress.ending.is_some()
    }

    /// Whether it is in a pause that the players cannot end.
    pub fn is_held(&self) -> bool {
        self.conduct.pause.is_some_and(|pause| !pause.agreed)
    }

    pub fn awaits(&self, seat: Seat) -> bool {
        let joining = self.game.table.is_none() && self.seats[seat].details.phrase.is_none();
        !self.is_over() && self.conduct.pause.is_none() && (joining || self.to_move() == Some(seat))
    }

    /// Moves the game on, keeping the lines that it writes for the commit.
    pub fn host<T>(&mut self, step: impl FnOnce(&mut Hosting<'_>) -> T) -> T {
        let mut hosting = self.game.host(&self.secrets, self.now);
        hosting.written = std::mem::take(&mut self.written);
        let result = step(&mut hosting);
        self.written = hosting.written;
        result
    }

    /// The record's text, with this sitting's new lines.
    pub async fn record(&mut self) -> anyhow::Result<String> {
        let mut text = self.tx.record(&self.row.id, u32::MAX).await?;
        text.extend(self.written.lines.iter().flat_map(|(_, line)| [line, "\n"]));
        Ok(text)
    }

    /// Retires the seat's code, and gives it another if it plays by mail.
    pub async fn renew_code(&mut self, seat: Seat) -> anyhow::Result<()> {
        let Occupant { player, details } = &mut self.seats[seat];
        if let Some(code) = details.code.take() {
            code.retire(&mut self.tx).await?;
        }
        if player.channel == Channel::Mail {
            let purpose = Purpose::Seat { game: self.row.id.clone(), seat };
            details.code = Some(Code::issue(&mut self.tx, &player.address, &purpose).await?);
        }
        Ok(())
    }

    /// Queues a private letter with the seat's code. Only mail needs that: other channels ask for theirs.
    pub async fn post(&mut self, seat: Seat, letter: Letter) -> anyhow::Result<()> {
        let Occupant { player, details } = &self.seats[seat];
        if player.channel != Channel::Mail {
            return Ok(());
        }
        let letter = Letter { code: details.code.as_ref().map(Code::to_string), ..letter };
        self.referee.enqueue(&mut self.tx, player, &letter).await
    }

    /// The decision that the clock should be on. The computer is not timed.
    pub fn timed(&self) -> Option<Timed> {
        let seat = self.to_move().filter(|seat| self.seats[*seat].player != Player::COMPUTER)?;
        Some((seat, self.game.table.as_ref()?.board.status().turns_begun))
    }

    /// The time at which the clock stands. A pause is given back when it ends, and not before.
    pub fn clock_time(&self) -> Timestamp {
        self.conduct.pause.map_or(self.now, |pause| pause.since)
    }

    pub fn wind_clock(&mut self) {
        self.conduct.clock.follow(self.timed(), self.now);
    }

    /// Stores the record's new lines, the position, the seats and the queued letters, all or none.
    pub async fn commit(mut self) -> anyhow::Result<()> {
        self.wind_clock();
        let first = self.game.progress.lines + 1 - self.written.lines.len() as u32;
        for ((_, line), n) in self.written.lines.iter().zip(first..) {
            self.tx.append(&self.row.id, n, line).await?;
        }
        for seat in Seat::BOTH {
            let Occupant { player, details } = &self.seats[seat];
            let row = SeatRow {
                side: self.side(seat),
                channel: player.channel.name().to_owned(),
                address: player.address.clone(),
                awaited: self.awaits(seat).into(),
                details: serde_json::to_string(details)?,
            };
            self.tx.save_seat(&self.row.id, &row).await?;
        }
        let alarm = self.conduct.clock.next_alarm().filter(|_| self.conduct.pause.is_none());
        let state = match (self.is_over(), &self.conduct.pause, &self.game.table) {
            (true, ..) => "ended",
            (_, Some(_), _) => "paused",
            (.., Some(_)) => "playing",
            (.., None) => "inviting",
        };
        let row = GameRow {
            state: state.to_owned(),
            turn: self.game.table.as_ref().map_or(0, |table| table.board.status().turn.into()),
            snapshot: self.game.save(),
            conduct: serde_json::to_string(&self.conduct)?,
            wake_at: alarm.map_or(i64::MAX, |(_, at)| at.as_millisecond()),
            updated_at: if self.written.lines.is_empty() {
                self.row.updated_at
            } else {
                self.now.as_millisecond()
            },
            ..self.row
        };
        self.tx.save_game(&row).await?;
        self.referee.commit(self.tx).await
    }
}
