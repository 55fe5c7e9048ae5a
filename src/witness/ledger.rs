//! A witness's one duty: to store a sealed line before it answers, and never to answer an ask two ways.

use super::pace::{Pace, Traffic};
use super::protocol::{List, Listed, Refused, SealedLine};
use crate::dice::{Hash, LENGTH};
use crate::game::record::{Witnessed, check_line};
use crate::signing::{PrivateKey, PublicKey};
use crate::store::witnessed::{self, Answered, GameKey};
use crate::store::{Store, Tx, games, signing_key};
use anyhow::{Context, ensure};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// More than both players' shares of a record.
const MOST_GAME_BYTES: u64 = 24 << 20;
/// The first is proof enough, so more than this of one game's refused lines are not kept.
const MOST_REFUSED_BYTES: usize = 1 << 20;
/// Past this, hosts who are not named start no game. Their running games have as much again.
const MOST_BYTES: u64 = 1 << 30;

/// The hosts whom a witness serves.
#[derive(Default)]
pub struct Served {
    pub named: Vec<PublicKey>,
    pub anyone: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("the body must be one sealed line of a game's record")]
    Unreadable,
    #[error("no sealed line is that long")]
    TooLong,
    #[error("the request was too slow in coming")]
    TooSlow,
    #[error("this witness does not serve that host's key")]
    NotServed,
    #[error("the line is not signed by its host's key")]
    Unsigned,
    #[error("that ask was answered for another line")]
    Used,
    #[error("the next ask of that game is {0}")]
    OutOfTurn(u32),
    #[error("too many requests; wait a second")]
    TooOften,
    #[error("this witness has no more room for that game")]
    Full,
    #[error("the witness cannot use its database")]
    Failed(#[from] anyhow::Error),
}

pub struct Ledger {
    store: Store,
    key: PrivateKey,
    served: Served,
    pace: Pace,
    bytes: AtomicU64,
}

impl Ledger {
    pub async fn open(store: Store, served: Served) -> anyhow::Result<Self> {
        let mut tx = store.begin().await?;
        let bytes = witnessed::size(&mut tx).await?;
        ensure!(
            bytes > 0 || games::ids(&mut tx).await?.is_empty(),
            "this database holds a club's games, and a witness needs its own; name one with --db"
        );
        let key = signing_key::get(&mut tx).await?;
        tx.commit().await?;
        Ok(Self { store, key, served, pace: Pace::default(), bytes: bytes.into() })
    }

    pub fn key(&self) -> PublicKey {
        self.key.public()
    }

    pub fn count(&self, traffic: Traffic) -> Result<(), Rejection> {
        self.pace.allows(traffic, 1, Instant::now()).then_some(()).ok_or(Rejection::TooOften)
    }

    fn serves(&self, host: PublicKey) -> bool {
        self.served.anyone || self.served.named.contains(&host)
    }

    pub async fn answer(&self, text: &str) -> Result<Witnessed, Rejection> {
        let SealedLine { sealed, .. } = SealedLine::read(text).ok_or(Rejection::Unreadable)?;
        let (host, ask) = (sealed.host_key, sealed.ask);
        if !self.serves(host) {
            return Err(Rejection::NotServed);
        }
        check_line(text, host).map_err(|_| Rejection::Unsigned)?;
        let game = game_key(host, sealed.commitment);
        let known = witnessed::find(&mut self.store.read().await?, &game, ask).await?;
        let answered = match known {
            Some(known) if known.line == text => {
                self.count(Traffic::Repeats(host)).map(|()| known)?
            }
            Some(other) => other,
            None => self.add(host, &game, ask, text).await?,
        };
        if answered.line != text {
            self.remember_refused(host, &game, ask, text).await?;
            return Err(Rejection::Used);
        }
        Ok(self.signed(&answered)?)
    }

    /// Gives what is stored for the ask, which is another line if that has just won a race.
    async fn add(
        &self,
        host: PublicKey,
        game: &GameKey,
        ask: u32,
        text: &str,
    ) -> Result<Answered, Rejection> {
        let (last, bytes) = witnessed::last(&mut self.store.read().await?, game).await?;
        if !(1..=last + 1).contains(&ask) {
            return Err(Rejection::OutOfTurn(last + 1));
        }
        let (bytes, is_named) = (bytes + text.len() as u64, self.served.named.contains(&host));
        let room = if ask == 1 { MOST_BYTES } else { 2 * MOST_BYTES };
        if ask > LENGTH || bytes > MOST_GAME_BYTES || !(is_named || self.holds_less_than(room)) {
            return Err(Rejection::Full);
        }
        let is_strangers_game = ask == 1 && !is_named;
        self.count(if is_strangers_game {
            Traffic::StrangersGames
        } else {
            Traffic::NewAsks(host)
        })?;

        let value = Hash::random().context("no random bytes")?.to_string();
        let mut tx = self.store.begin().await?;
        witnessed::add(&mut tx, game, &Answered { ask, line: text.to_owned(), value }, bytes)
            .await?;
        let stored =
            witnessed::find(&mut tx, game, ask).await?.context("the line was not stored")?;
        self.commit(tx, text).await?;
        Ok(stored)
    }

    async fn remember_refused(
        &self,
        host: PublicKey,
        game: &GameKey,
        ask: u32,
        text: &str,
    ) -> Result<(), Rejection> {
        self.count(Traffic::Repeats(host))?;
        let mut tx = self.store.begin().await?;
        let kept: usize =
            witnessed::refused(&mut tx, game).await?.iter().map(|it| it.1.len()).sum();
        let has_room = kept < MOST_REFUSED_BYTES
            && (self.served.named.contains(&host) || self.holds_less_than(2 * MOST_BYTES));
        let seal = Hash::of(text).to_string();
        if has_room && witnessed::refuse(&mut tx, game, &seal, ask, text).await? {
            tracing::warn!(%host, game.commitment, ask, "a host has sealed two lines for one ask");
            self.commit(tx, text).await?;
        }
        Ok(())
    }

    fn holds_less_than(&self, bytes: u64) -> bool {
        self.bytes.load(Ordering::Relaxed) < bytes
    }

    async fn commit(&self, tx: Tx, line: &str) -> anyhow::Result<()> {
        self.bytes.fetch_add(line.len() as u64, Ordering::Relaxed);
        tx.commit().await
    }

    /// Ed25519 gives the same signature each time, so none is stored.
    fn signed(&self, answered: &Answered) -> anyhow::Result<Witnessed> {
        let value = answered.value.parse().map_err(anyhow::Error::msg)?;
        Ok(Witnessed::new(&self.key, Hash::of(&answered.line), value))
    }

    /// What it has of a game stays open to all, even once it has stopped serving that host.
    pub async fn list(&self, host: PublicKey, commitment: Hash) -> Result<List, Rejection> {
        self.count(Traffic::Lists)?;
        let (mut tx, game) = (self.store.read().await?, game_key(host, commitment));
        let (answers, refused) =
            (witnessed::answers(&mut tx, &game).await?, witnessed::refused(&mut tx, &game).await?);
        drop(tx);
        if answers.is_empty() && !self.serves(host) {
            return Err(Rejection::NotServed);
        }
        let bytes: usize = answers.iter().map(|it| it.line.len()).sum();
        self.pace.allows(Traffic::Lists, (bytes >> 17) as u32, Instant::now());
        let listed = |it: Answered| {
            let Witnessed { value, sig } = self.signed(&it)?;
            anyhow::Ok(Listed { ask: it.ask, line: it.line, value, sig })
        };
        Ok(List {
            answers: answers.into_iter().map(listed).collect::<Result<_, _>>()?,
            refused: refused.into_iter().map(|(ask, line)| Refused { ask, line }).collect(),
        })
    }
}

fn game_key(host: PublicKey, commitment: Hash) -> GameKey {
    GameKey { host_key: host.to_string(), commitment: commitment.to_string() }
}
