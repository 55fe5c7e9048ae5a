//! A letter's picture and files, which are made only as it leaves.

use super::maps::{Map, RecentMaps};
use crate::channel::Account;
use crate::club::tournament::{Archive, archive};
use crate::dice::Hash;
use crate::game::Record;
use crate::game::record::Entry;
use crate::referee::Referee;
use crate::report::{Letter, replay_page};
use crate::store::games;
use jiff::Timestamp;
use serde_json::json;
use std::sync::Arc;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

/// Mail servers and Discord may refuse more.
const LARGEST_ARCHIVE: usize = 8 << 20;

pub struct Parcel {
    /// The same on every attempt.
    pub id: String,
    pub queued_at: Timestamp,
    pub to: Account,
    pub letter: Letter,
    pub map: Option<Map>,
    pub files: Vec<Attachment>,
    /// Its reader wants nothing attached that they did not ask for.
    pub text_only: bool,
}

pub struct Attachment {
    pub name: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

pub struct Packer {
    referee: Arc<Referee>,
    /// Held while one is drawn. That takes every core and much memory, so two at once would gain little.
    recent: Arc<Mutex<RecentMaps>>,
}

impl Packer {
    pub(super) fn new(referee: Arc<Referee>) -> Self {
        Self { referee, recent: Arc::default() }
    }

    /// Draws a letter's picture, off the threads that serve players.
    pub async fn map(&self, letter: &Letter) -> anyhow::Result<Option<Map>> {
        let (Some(game), Some(sketch)) = (&letter.game, letter.sketch.clone()) else {
            return Ok(None);
        };
        let mut tx = self.referee.store.read().await?;
        let row = self.referee.find_game(&mut tx, game).await?;
        let scenario = self.referee.scenario(&mut tx, &row).await?;
        drop(tx);
        let key = Hash::of(row.scenario + &serde_json::to_string(&sketch)?);
        let mut recent = Arc::clone(&self.recent).lock_owned().await;
        // On rayon's own threads: the allocator keeps what each thread has once needed.
        let draw = move || rayon::scope(|_| recent.map(key, &sketch, &*scenario));
        let drawn = spawn_blocking(draw).await.map_err(anyhow::Error::new).flatten();
        // A report with no picture is still a whole report, and better than none.
        Ok(drawn.inspect_err(|error| tracing::error!(game, "cannot draw the map: {error:#}")).ok())
    }

    async fn archive(&self, tournament: &str) -> anyhow::Result<Attachment> {
        let Archive { file_name: name, bytes } = archive(&self.referee.store, tournament).await?;
        if bytes.len() <= LARGEST_ARCHIVE {
            return Ok(Attachment { name, media_type: "application/gzip", bytes });
        }
        let note = self.referee.templates.render("club/no_archive.txt", json!({}))?.into_bytes();
        Ok(Attachment {
            name: "archive.txt".into(),
            media_type: "text/plain; charset=utf-8",
            bytes: note,
        })
    }

    /// The record, and its replay page if that was asked for or the game has ended; or a tournament's archive.
    pub async fn files(&self, letter: &Letter) -> anyhow::Result<Vec<Attachment>> {
        if let Some(tournament) = &letter.archive {
            return Ok(vec![self.archive(tournament).await?]);
        }
        let (Some(game), Some(through)) = (&letter.game, letter.record) else {
            return Ok(Vec::new());
        };
        let record = games::record(&mut self.referee.store.read().await?, game, through).await?;
        let (name, bytes) = (format!("record-{game}.jsonl"), record.clone().into_bytes());
        let mut files = vec![Attachment { name, media_type: "application/jsonl", bytes }];
        let last = Record::read(record.lines().next_back().unwrap_or_default());
        if letter.page
            || last.lines.iter().any(|(line, _)| matches!(line.entry, Entry::Ended { .. }))
        {
            let referee = Arc::clone(&self.referee);
            let made = spawn_blocking(move || replay_page(&referee.templates, &record));
            match made.await.map_err(anyhow::Error::new).flatten() {
                Ok(page) => files.push(Attachment {
                    name: format!("replay-{game}.html"),
                    media_type: "text/html; charset=utf-8",
                    bytes: page.into_bytes(),
                }),
                // The page can be made again from the record, so the letter goes without it.
                Err(error) => tracing::error!(game, "cannot make the replay page: {error:#}"),
            }
        }
        Ok(files)
    }
}
