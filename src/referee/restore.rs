//! Backups, and a return to one that uses no link of any chain twice.

use super::sitting::{Pause, Sitting};
use super::{Denied, Player, Referee};
use crate::game::record::{Act, Entry};
use crate::game::{self, Game, RESERVE, Record, Replay};
use crate::registry;
use crate::report::Templates;
use crate::rules::Seat;
use crate::store::Store;
use anyhow::{Context, anyhow, ensure};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

/// What became of one running game.
#[derive(Serialize)]
pub struct Restored {
    pub game: String,
    /// How many lines a player's record added, if one served.
    pub caught_up: Option<u32>,
    pub links_passed_over: u32,
    /// Sides that changed hands after the backup, and must be seated again.
    pub unseated: Vec<String>,
}

/// A folder beside `file` for its owner alone, removed when dropped.
fn scratch(file: &Path) -> anyhow::Result<tempfile::TempDir> {
    let folder = std::path::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
    tempfile::tempdir_in(&folder).with_context(|| format!("cannot write in {}", folder.display()))
}

impl Referee {
    /// Writes a SQLite file, whatever kind the database is. It appears whole or not at all.
    pub async fn backup(&self, file: &Path) -> anyhow::Result<()> {
        let scratch = scratch(file)?;
        let draft = scratch.path().join("backup");
        let copy = Store::open_file(&draft).await?;
        self.store.copy_to(&copy).await.context("cannot copy the database")?;
        copy.close().await;
        std::fs::rename(draft, file).with_context(|| format!("cannot write {}", file.display()))
    }

    /// Readies a copy of the backup, and only then puts it in the database's place, in one transaction.
    /// `records` are players' copies, each with a name for errors.
    pub async fn restore(
        &self,
        backup: &Path,
        records: &[(String, String)],
        templates: Templates,
    ) -> anyhow::Result<Vec<Restored>> {
        let mut records = longest_by_game(records)?;
        let lines = self.store.lines_written().await?;
        let scratch = tempfile::tempdir()?;
        let draft = scratch.path().join("restored");
        std::fs::copy(backup, &draft)
            .with_context(|| format!("cannot read {}", backup.display()))?;
        let store = Store::open_file(&draft)
            .await
            .with_context(|| format!("{} cannot be restored", backup.display()))?;
        let copy =
            Self { clock: self.clock.clone(), ..Self::new(store, templates, self.club.clone()) };
        let mut tx = copy.store.begin().await?;
        tx.forget_codes_and_letters().await?;
        // With its place in the mailbox lost, the bot answers nothing that it has read before.
        tx.clear_marks("mail place in ").await?;
        tx.commit().await?;

        let games = copy.games().await?;
        let wipes = games.is_empty() && !self.games().await?.is_empty();
        ensure!(!wipes, "{} holds no game, so it would only empty the database", backup.display());
        let mut restored = Vec::new();
        for summary in games {
            let record = records.remove(&summary.game);
            if summary.state != "ended" {
                let mut sitting = copy.sit(copy.store.begin().await?, &summary.game).await?;
                restored.push(self.bring_back(&mut sitting, record).await?);
                sitting.commit().await?;
            }
        }
        if let Some((game, (name, _))) = records.first_key_value() {
            return Err(anyhow!(
                "{name} is the record of game {game}, which the backup does not hold"
            ));
        }
        let replaced = self.store.replace_with(&copy.store, lines).await;
        copy.close().await;
        // That move may have shown dice which the copy would throw again.
        ensure!(
            replaced.context("cannot write the database")?,
            "a game moved during the restore, so nothing was restored. Stop `serve`, and try again"
        );
        Ok(restored)
    }

    /// The database being replaced may know more than the backup does, and what it has shown stays shown.
    async fn bring_back(
        &self,
        sitting: &mut Sitting<'_>,
        record: Option<(&str, &str)>,
    ) -> anyhow::Result<Restored> {
        let id = sitting.row.id.clone();
        let replaced = self.glance(&id).await.ok().map(|it| (it.game.progress, it.seats));
        let (replaced, last_seated) = replaced
            .filter(|(progress, _)| progress.commitment == sitting.game.progress.commitment)
            .unzip();
        let ended = match &replaced {
            Some(progress) if progress.ending.is_some() => Some(self.record(&id).await?),
            _ => None,
        };
        let before = sitting.game.progress.lines;
        let mut caught_up = None;
        if let Some((name, text)) = ended.as_deref().map(|text| ("the database", text)).or(record) {
            let served =
                sitting.catch_up(text).await.with_context(|| format!("{name} cannot serve"))?;
            caught_up = served.then(|| sitting.game.progress.lines - before);
        }
        let mut unseated = sitting.follow_acts().await?;
        // Whoever has lost a seat must not be sent its hand again.
        for (seat, last) in Seat::BOTH.into_iter().zip(last_seated.into_iter().flatten()) {
            if last.player != sitting.seats[seat].player && !unseated.contains(&sitting.side(seat))
            {
                sitting.seat_player(seat, Player::LOCAL, None).await?;
                unseated.push(sitting.side(seat));
            }
        }

        let spent = sitting.game.progress.dice.spent;
        let known = replaced.map_or(0, |progress| progress.dice.spent).saturating_sub(spent);
        let links = if sitting.is_over() {
            0
        } else {
            known.max(if caught_up.is_some() { 0 } else { RESERVE })
        };
        if !sitting.is_over() {
            sitting.host(|host| host.restored(links));
        }
        sitting.conduct.proposals.clear();
        sitting.conduct.clock.reset();
        for seat in Seat::BOTH {
            sitting.renew_code(seat).await?;
        }
        sitting.announce(None).await?;
        Ok(Restored { game: id, caught_up, links_passed_over: links, unseated })
    }
}

/// Each game's longest record, with its name. Every one must verify, and no two may disagree.
fn longest_by_game(records: &[(String, String)]) -> anyhow::Result<BTreeMap<String, (&str, &str)>> {
    let mut longest: BTreeMap<String, (&str, &str)> = BTreeMap::new();
    for (name, text) in records {
        let record = Record::read(text);
        let verified = game::verify(&record, registry::recorded, None)
            .with_context(|| format!("{name} does not verify"))?;
        let kept = longest.entry(verified.game.progress.id).or_insert((name, text));
        let other = Record::read(kept.1);
        ensure!(
            record.agrees_with(&other),
            "{name} and {} tell different histories of one game",
            kept.0
        );
        if record.lines.len() > other.lines.len() {
            *kept = (name, text);
        }
    }
    Ok(longest)
}

impl Sitting<'_> {
    /// Takes the lines that the backup lacks. A record older than the backup shows nothing, and does not serve.
    async fn catch_up(&mut self, text: &str) -> anyhow::Result<bool> {
        let (own, record) = (self.record().await?, Record::read(text));
        if !record.agrees_with(&Record::read(&own)) {
            return Err(Denied("its history is not the one in the backup".to_owned()).into());
        }
        let Some(new) = record.lines.get(self.game.progress.lines as usize..) else {
            return Ok(false);
        };
        let game: Game =
            Replay::new(&record, registry::recorded, Some(self.secrets.deck))?.through(u32::MAX)?;
        ensure!(game.is_at_rest(), "it breaks off in the middle of a message");
        self.written
            .lines
            .extend(new.iter().map(|(line, text)| (line.clone(), (*text).to_owned())));
        self.conduct.stuck.take_if(|_| !new.is_empty());
        self.game = game;
        Ok(true)
    }

    /// Carries out the moderators' acts among the lines caught up, and returns the sides left without a player.
    async fn follow_acts(&mut self) -> anyhow::Result<Vec<String>> {
        let mut unseated = Vec::new();
        for (line, _) in &self.written.lines {
            let Entry::Moderation(moderation) = &line.entry else { continue };
            match moderation.act {
                Act::Pause => self.conduct.pause = Some(Pause { since: self.now, agreed: false }),
                Act::Resume => self.conduct.pause = None,
                Act::Replace => {
                    unseated.extend(moderation.side.clone().filter(|side| !unseated.contains(side)))
                }
                _ => {}
            }
        }
        for side in &unseated {
            let seat = self.game.scenario.seat(side).map_err(Denied)?;
            self.seat_player(seat, Player::LOCAL, None).await?;
        }
        Ok(unseated)
    }
}
