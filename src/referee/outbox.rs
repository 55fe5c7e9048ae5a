//! Letters leave only from here, after their transaction has committed.

use super::code::random_signs;
use super::news::Note;
use super::sitting::find;
use super::{Channel, Player, Referee};
use crate::dice::Hash;
use crate::game::Record;
use crate::game::record::Entry;
use crate::report::{Letter, one_line};
use crate::rules::Seat;
use crate::store::{Queued, Tx};
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// A sender that dies holding a letter gives it up after this long; a live one renews its hold.
const HOLD: Duration = Duration::from_secs(15);
/// How often to look for letters that another process has queued, or whose back-off is over.
const POLL: Duration = Duration::from_secs(1);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30 * 60);
/// About five days of attempts.
const MOST_ATTEMPTS: i64 = 250;
const AT_ONCE: usize = 4;
/// A mark that a `serve` leaves behind only if it dies.
const SERVING: &str = "serving";

/// A letter with its picture drawn and its files fetched.
pub struct Parcel {
    /// The same on every attempt.
    pub id: String,
    pub queued_at: Timestamp,
    pub to: Player,
    pub letter: Letter,
    /// A PNG, and the same in words.
    pub map: Option<(Vec<u8>, String)>,
    pub files: Vec<Attachment>,
}

pub struct Attachment {
    pub name: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Debug)]
pub enum Undelivered {
    /// This letter may go later; the server may have said when.
    Later(String, Option<Duration>),
    /// Nothing can go at present, so no deadline runs.
    Down(String),
    Never(String),
}

pub trait Courier: Sync {
    const CHANNEL: Channel;

    fn deliver(&self, parcel: &Parcel) -> impl Future<Output = Result<(), Undelivered>> + Send;
}

fn sending(channel: Channel) -> String {
    format!("sending by {}", channel.name())
}

impl Referee {
    /// Begins the transaction of an incoming message, unless it has been handled before.
    pub(super) async fn receive(&self, id: &str) -> anyhow::Result<Option<Tx>> {
        let mut tx = self.store.begin().await?;
        let new = tx.first_sight(&Hash::of(id).to_string(), self.now().as_millisecond()).await?;
        Ok(new.then_some(tx))
    }

    pub(super) async fn commit(&self, tx: Tx) -> anyhow::Result<()> {
        tx.commit().await?;
        self.commits.send_replace(());
        Ok(())
    }

    pub(super) async fn enqueue(
        &self,
        tx: &mut Tx,
        to: &Player,
        letter: &Letter,
    ) -> anyhow::Result<()> {
        let now = self.now().as_millisecond();
        let queued = Queued {
            id: random_signs::<20>()?.to_lowercase(),
            channel: to.channel.name().to_owned(),
            address: to.address.clone(),
            game: letter.game.clone().unwrap_or_default(),
            letter: serde_json::to_string(letter)?,
            queued_at: now,
            due_at: now,
            attempts: 0,
            error: String::new(),
        };
        Ok(tx.enqueue(&queued).await?)
    }

    /// The letters not yet sent, without their text.
    pub async fn waiting_letters(&self) -> anyhow::Result<Vec<Queued>> {
        Ok(self.store.read().await?.waiting_letters().await?)
    }

    /// Makes the channel's failed letters due at once.
    pub async fn retry_now(&self, channel: Channel) -> anyhow::Result<()> {
        let mut tx = self.store.begin().await?;
        tx.hasten_letters(channel.name()).await?;
        self.commit(tx).await
    }

    /// Spares the letters of a `serve` that died the rest of their hold, where there can be no other
    /// `serve`. One that a command is sending at this moment may then go twice, but is never lost.
    pub async fn open_outbox(&self) -> anyhow::Result<()> {
        if self.store.is_shared() {
            return Ok(());
        }
        let mut tx = self.store.begin().await?;
        let died = tx.mark(SERVING).await?.is_some();
        let letters = if died { tx.release_letters().await? } else { 0 };
        if letters > 0 {
            tracing::info!(letters, "sending what was in hand when the bot last stopped");
        }
        tx.set_mark(SERVING, "").await?;
        self.commit(tx).await
    }

    /// Says that `serve` has finished its letters, so that any still held are a command's.
    pub async fn close_outbox(&self) -> anyhow::Result<()> {
        if self.store.is_shared() {
            return Ok(());
        }
        let mut tx = self.store.begin().await?;
        tx.clear_mark(SERVING).await?;
        Ok(tx.commit().await?)
    }

    /// Sends letters as they fall due, until told to stop. Those in hand are finished first.
    pub async fn keep_sending(&self, courier: &impl Courier, stop: &CancellationToken) {
        let mut commits = self.commits.subscribe();
        while !stop.is_cancelled() {
            match self.send_some(courier).await {
                Ok(0) => {}
                Ok(_) => continue,
                Err(error) => tracing::error!("cannot work the outbox: {error:#}"),
            }
            stop.run_until_cancelled(tokio::time::timeout(POLL, commits.changed())).await;
        }
    }

    /// Tries every letter that is due, once.
    pub async fn send_due(&self, courier: &impl Courier) -> anyhow::Result<()> {
        while self.send_some(courier).await? > 0 {}
        Ok(())
    }

    async fn send_some<C: Courier>(&self, courier: &C) -> anyhow::Result<usize> {
        let now = self.now().as_millisecond();
        let due = self.store.read().await?.due_letters(C::CHANNEL.name(), now, 16).await?;
        let count = due.len();
        // Another process may have sent the letter that failed here, and no clock runs while the link is down.
        let link = sending(C::CHANNEL);
        if count == 0 && self.is_down(&link) {
            let waiting = self.waiting_letters().await?;
            if waiting.iter().all(|letter| letter.channel != C::CHANNEL.name()) {
                self.link_is(&link, Ok(()));
            }
        }
        let sent: Vec<_> = stream::iter(due)
            .map(|queued| self.send(courier, queued))
            .buffer_unordered(AT_ONCE)
            .collect()
            .await;
        sent.into_iter().collect::<anyhow::Result<()>>().map(|()| count)
    }

    async fn send<C: Courier>(&self, courier: &C, queued: Queued) -> anyhow::Result<()> {
        let from_now = |wait: Duration| self.now().as_millisecond() + wait.as_millis() as i64;
        let mut tx = self.store.begin().await?;
        if !tx.claim_letter(&queued, from_now(HOLD)).await? {
            return Ok(());
        }
        tx.commit().await?;

        let to = Player { channel: C::CHANNEL, address: queued.address.clone() };
        let attempt = async {
            let letter = serde_json::from_str(&queued.letter)?;
            let parcel = self.parcel(to.clone(), letter).await?;
            let (id, queued_at) =
                (queued.id.clone(), Timestamp::from_millisecond(queued.queued_at)?);
            anyhow::Ok(courier.deliver(&Parcel { id, queued_at, ..parcel }).await)
        };
        let keep_hold = async {
            loop {
                tokio::time::sleep(HOLD / 3).await;
                let mut tx = self.store.begin().await?;
                tx.postpone_letter(&queued.id, from_now(HOLD), &queued.error).await?;
                tx.commit().await?;
            }
        };
        let outcome = tokio::select! { outcome = attempt => outcome, failed = keep_hold => failed };
        let outcome =
            outcome.unwrap_or_else(|error| Err(Undelivered::Later(format!("{error:#}"), None)));

        let link = sending(C::CHANNEL);
        self.link_is(
            &link,
            if let Err(Undelivered::Down(why)) = &outcome { Err(why.clone()) } else { Ok(()) },
        );
        let back_off = (Duration::from_secs(2) * 2u32.pow(queued.attempts.clamp(0, 16) as u32))
            .min(LONGEST_BACK_OFF);
        let mut tx = self.store.begin().await?;
        let (why, wait) = match outcome {
            Err(Undelivered::Down(why)) => (why, back_off),
            Err(Undelivered::Later(why, wait)) if queued.attempts < MOST_ATTEMPTS => {
                (why, wait.unwrap_or(back_off))
            }
            Err(Undelivered::Later(why, _) | Undelivered::Never(why)) => {
                tx.drop_letter(&queued.id).await?;
                return self.undeliverable(tx, &queued.game, &to, &why).await;
            }
            Ok(()) => {
                tx.drop_letter(&queued.id).await?;
                return Ok(tx.commit().await?);
            }
        };
        tracing::warn!(
            letter = queued.id,
            game = queued.game,
            "not sent, and will be tried again: {why}"
        );
        tx.postpone_letter(&queued.id, from_now(wait), &one_line(&why)).await?;
        Ok(tx.commit().await?)
    }

    /// Draws a letter's picture, off the threads that serve players, and fetches its files.
    pub async fn parcel(&self, to: Player, letter: Letter) -> anyhow::Result<Parcel> {
        let (mut map, mut files) = (None, Vec::new());
        if let Some(game) =
            letter.game.as_ref().filter(|_| letter.sketch.is_some() || letter.record.is_some())
        {
            let mut tx = self.store.read().await?;
            let row = find(&mut tx, game).await?;
            let scenario = self.scenario(&mut tx, &row).await?;
            let record = match letter.record {
                Some(through) => Some(tx.record(game, through).await?),
                None => None,
            };
            drop(tx);
            if let Some(record) = record {
                files = self.evidence(game, record, letter.page).await;
            }
            if let Some(sketch) = letter.sketch.clone() {
                let key = Hash::of(row.scenario + &serde_json::to_string(&sketch)?);
                let draw = move || {
                    sketch.draw(&*scenario).and_then(|picture| Ok((picture.png()?, picture.alt)))
                };
                // A report with no picture is still a whole report, and better than none.
                let drawn = async { tokio::task::spawn_blocking(draw).await? };
                let drawn = self.maps.get_or_insert_async(&key, drawn).await;
                map = drawn
                    .inspect_err(|error| tracing::error!(game, "cannot draw the map: {error:#}"))
                    .ok();
            }
        }
        Ok(Parcel { id: String::new(), queued_at: self.now(), to, letter, map, files })
    }

    /// The record, and its replay page if that was asked for or the game has ended.
    async fn evidence(&self, game: &str, record: String, asked: bool) -> Vec<Attachment> {
        let (name, bytes) = (format!("record-{game}.jsonl"), record.clone().into_bytes());
        let mut files = vec![Attachment { name, media_type: "application/jsonl", bytes }];
        let last = Record::read(record.lines().next_back().unwrap_or_default());
        if asked || last.lines.iter().any(|(line, _)| matches!(line.entry, Entry::Ended { .. })) {
            let templates = self.templates.clone();
            let made = tokio::task::spawn_blocking(move || templates.page(&record)).await;
            match made.map_err(anyhow::Error::new).flatten() {
                Ok(page) => files.push(Attachment {
                    name: format!("replay-{game}.html"),
                    media_type: "text/html; charset=utf-8",
                    bytes: page.into_bytes(),
                }),
                // The page can be made again from the record, so the letter goes without it.
                Err(error) => tracing::error!(game, "cannot make the replay page: {error:#}"),
            }
        }
        files
    }

    /// Tells the opponent and the host that letters to `to` are failing, once until it is heard from again.
    pub(super) async fn undeliverable(
        &self,
        tx: Tx,
        game: &str,
        to: &Player,
        why: &str,
    ) -> anyhow::Result<()> {
        tracing::warn!(game, "a letter cannot be delivered: {why}");
        if game.is_empty() {
            return self.commit(tx).await;
        }
        let mut sitting = self.sit(tx, game).await?;
        let venue = to.channel == Channel::Discord;
        for seat in Seat::BOTH {
            let occupant = &mut sitting.seats[seat];
            let theirs = occupant.player == *to || (venue && occupant.player.channel == to.channel);
            if !theirs || std::mem::replace(&mut occupant.details.bouncing, true) {
                continue;
            }
            let side = sitting.side(seat);
            sitting.notes = vec![if venue {
                Note::VenueLost { why: one_line(why) }
            } else {
                Note::Bouncing { side }
            }];
        }
        if let Some(note) = sitting.notes.first().cloned() {
            sitting.tell_moderators(&note).await?;
            sitting.watchers.retain(|watcher| watcher != to);
            let lost = Seat::BOTH.into_iter().find(|seat| sitting.seats[*seat].player == *to);
            sitting.announce(lost).await?;
        }
        sitting.commit().await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::referee::Club;
    use crate::referee::testing::{Clubroom, players};

    #[tokio::test]
    async fn the_replay_page_goes_with_the_last_report_and_with_one_that_asks_for_it() {
        let room = Clubroom::new(Club::default()).await;
        let game = room.begin(crate::registry::bundled("tabletop-1848").unwrap()).await;
        let endings = async |letter: Letter| -> Vec<String> {
            let files = room.referee.parcel(players()[0].clone(), letter).await.unwrap().files;
            files.iter().map(|file| file.name.rsplit('.').take(1).collect()).collect()
        };
        let receipt = room.send(&game, Seat::A, "roll 2d6").await.letter;
        let last = room.send(&game, Seat::A, "resign").await.letter;
        assert_eq!(endings(receipt.clone()).await, ["jsonl"]);
        assert_eq!(endings(Letter { page: true, ..receipt }).await, ["jsonl", "html"]);
        assert_eq!(endings(last).await, ["jsonl", "html"]);
    }

    #[tokio::test]
    async fn both_readers_of_a_turn_get_its_map_and_never_an_earlier_one() {
        let room = Clubroom::new(Club::default()).await;
        let game = room.begin(crate::registry::bundled("tabletop-1848").unwrap()).await;
        let mut maps = Vec::new();
        for throw in ["roll 2d6", "roll 3d6"] {
            room.accepted(&game, Seat::A, throw).await;
            for (_, letter) in room.letters().await {
                let parcel = room.referee.parcel(players()[0].clone(), letter).await.unwrap();
                maps.push(parcel.map.unwrap());
            }
        }
        assert!(maps.len() == 4 && maps[0] == maps[1] && maps[1] != maps[2] && maps[2] == maps[3]);
    }
}
