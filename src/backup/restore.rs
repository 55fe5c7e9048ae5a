//! Returning to a backup, with everything else that survives: the database being replaced, and the
//! players' copies of their records.

use super::copies::{self, Copy, Differing};
use crate::game::record::Entry;
use crate::game::{self, RESERVE, Record};
use crate::referee::{GameState, OpenGame, Referee, catch_up, restart};
use crate::registry;
use crate::rules::Seat;
use crate::store::games::{self, Filter, Stage};
use crate::store::links;
use crate::store::{Store, codes, copy, outbox, service};
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[derive(Serialize)]
pub struct Restoration {
    pub games: Vec<Restored>,
    /// Games of which a copy or a damaged remnant survives, but not the secrets of their dice.
    pub lost: Vec<String>,
}

/// What became of one running game.
#[derive(Serialize)]
pub struct Restored {
    pub game: String,
    /// It was made after the backup, and comes from the database being replaced.
    pub newer: bool,
    /// How many lines were added to the backup's, if anything could add any.
    pub caught_up: Option<u32>,
    pub links_passed_over: u32,
    /// Sides that changed hands after the backup, and must be seated again.
    pub unseated: Vec<&'static str>,
    pub differing: Vec<Differing>,
    /// How often the witness had given dice for orders that could not be brought back.
    pub asks_passed_over: u32,
    /// Its witness has not answered, and it goes on when that does.
    pub awaits_witness: bool,
}

struct Restore<'a> {
    live: &'a Referee,
    /// A copy of the backup, which is brought up to date.
    readied: Referee,
    /// The games taken whole from the live database, each with the lines that the backup had of it.
    kept: BTreeMap<String, u32>,
}

/// Readies a copy of the backup, and only then puts it in the database's place, in one transaction.
/// `records` are players' copies, each with its file's name.
pub async fn restore(
    live: &Referee,
    backup: &Path,
    records: &[(String, String)],
) -> Result<Restoration> {
    let mut copies = copies::by_game(records)?;
    let lines = copy::lines_written(&live.store).await?;
    let scratch = tempfile::tempdir()?;
    let draft = scratch.path().join("restored");
    std::fs::copy(backup, &draft).with_context(|| format!("cannot read {}", backup.display()))?;
    let store = Store::open_file(&draft)
        .await
        .with_context(|| format!("{} cannot be restored", backup.display()))?;
    let mut readied = Referee::new(store, live.templates.clone(), live.club.clone());
    readied.time = live.time.clone();
    let live_games = games::ids(&mut live.store.read().await?).await?;
    let empty = games::ids(&mut readied.store.read().await?).await?.is_empty();
    ensure!(
        !empty || live_games.is_empty(),
        "{} holds no game, so it restores nothing",
        backup.display()
    );

    let mut restore = Restore { live, readied, kept: BTreeMap::new() };
    restore.keep_what_survives(&live_games).await?;
    let mut lost: BTreeSet<_> = live_games.into_iter().chain(copies.keys().cloned()).collect();
    let mut games = Vec::new();
    for summary in restore.readied.games(Filter::All).await? {
        lost.remove(&summary.game);
        if summary.stage != Stage::Ended {
            let mut open = OpenGame::begin(&restore.readied, &summary.game).await?;
            open.load_record().await?;
            let copies = copies.remove(&summary.game).unwrap_or_default();
            games.push(restore.bring_back(&mut open.state, &copies).await?);
            open.commit().await?;
        }
    }
    let replaced = copy::replace(&live.store, &restore.readied.store, lines).await;
    restore.readied.store.close().await;
    // That move may have shown dice which the copy would throw again.
    ensure!(
        replaced.context("cannot write the database")?,
        "a game moved during the restore, so nothing was restored. Stop `serve`, and try again"
    );
    live.ask_untried_witnesses().await;
    for restored in &mut games {
        restored.note_what_the_witness_knew(live).await?;
    }
    Ok(Restoration { games, lost: lost.into_iter().collect() })
}

impl Restored {
    async fn note_what_the_witness_knew(&mut self, live: &Referee) -> Result<()> {
        let state = OpenGame::read(live, &self.game).await?.state;
        self.awaits_witness = state.controls.wait.is_some();
        if state.game.progress.witness.is_none() || self.awaits_witness {
            return Ok(());
        }
        let (text, mut asks) = (live.record(&self.game).await?, 0);
        for (line, _) in Record::read(&text).lines {
            match line.entry {
                Entry::Sealed(sealed) => asks = sealed.ask,
                Entry::Restored { ask, .. } => {
                    self.asks_passed_over = ask.unwrap_or(asks).saturating_sub(asks);
                    asks += self.asks_passed_over;
                }
                _ => {}
            }
        }
        if self.asks_passed_over > 0 {
            self.links_passed_over = self.links_passed_over.max(RESERVE);
        }
        Ok(())
    }
}

impl Restore<'_> {
    /// Lays the live database's sound games, and all that it knows of people, over the backup's.
    async fn keep_what_survives(&mut self, live_games: &[String]) -> Result<()> {
        let mut to = self.readied.store.begin().await?;
        // Nobody can tell which of the backup's codes have been seen, or which letters have gone.
        codes::retire_all(&mut to).await?;
        outbox::clear(&mut to).await?;
        let (mut same_club, mut behind) = (false, false);
        for game in live_games {
            let backed_up = games::record(&mut to, game, u32::MAX).await?;
            let Some((record, seal)) = self.live_record(game).await else { continue };
            let (shared, had) = (copies::shared(&record, &backed_up), copies::length(&backed_up));
            let is_older = shared < had && shared == copies::length(&record);
            (same_club, behind) = (same_club || shared > 0, behind || is_older);
            if !is_older && self.live.read_game(game).await.is_ok_and(|it| it.progress.seal == seal)
            {
                copy::take_game(&mut self.live.store.read().await?, &mut to, game).await?;
                self.kept.insert(game.clone(), shared);
            }
        }
        copy::take_club(&mut self.live.store.read().await?, &mut to, same_club && !behind).await?;
        // With its place in the mailbox lost, the bot answers nothing that it has read before.
        service::forget_mailbox_places(&mut to).await?;
        links::end_all(&mut to, self.live.now().as_millisecond()).await?;
        to.commit().await
    }

    /// The live database's record of a game, and its last seal, if it verifies.
    async fn live_record(&self, game: &str) -> Option<(String, crate::dice::Hash)> {
        let text =
            games::record(&mut self.live.store.read().await.ok()?, game, u32::MAX).await.ok()?;
        let seal =
            game::verify(&Record::read(&text), registry::recorded, None).ok()?.game.progress.seal;
        Some((text, seal))
    }

    async fn bring_back(&self, state: &mut GameState, copies: &[Copy<'_>]) -> Result<Restored> {
        let (game, kept) = (state.id().to_owned(), self.kept.get(state.id()).copied());
        let backed_up = kept.unwrap_or(state.game.progress.lines);
        let mut changed_hands = [false; 2];
        let mut note = |replaced: [bool; 2]| {
            changed_hands = Seat::BOTH.map(|it| changed_hands[it] || replaced[it])
        };
        let same_chain = copies.iter().filter(|it| it.commitment == state.game.progress.commitment);
        let mut shown = same_chain.map(|copy| copy.links_shown).max().unwrap_or(0);
        let mut host_knows = kept.is_some();
        if kept.is_none() {
            // A damaged game may still have its record, or else its seats and its place in the chain.
            let own = state.record()?;
            let record = self.live_record(&game).await.map(|(text, _)| text);
            if let Some(text) = record.filter(|text| copies::shared(text, &own) == backed_up) {
                note(catch_up(state, &text, copies::length(&text))?);
                host_knows = true;
            }
            let remnant = OpenGame::read(self.live, &game).await.ok().map(|open| open.state);
            let is_later = |it: &GameState| {
                it.game.progress.commitment == state.game.progress.commitment
                    && it.game.progress.lines >= backed_up
            };
            if let Some(remnant) = remnant.filter(is_later) {
                shown = shown.max(remnant.game.progress.dice.spent);
                note(Seat::BOTH.map(|seat| remnant.seats[seat].player != state.seats[seat].player));
            }
        }

        let (own, hosts_lines) = (state.record()?, state.game.progress.lines);
        let taken = match state.game.progress.host_key {
            Some(_) => copies::furthest_signed(copies, &own),
            // It takes both players' word to go past what the host's own database has.
            None => copies::agreed(copies, &own, if host_knows { 2 } else { 1 }),
        };
        if let Some((text, through)) = taken {
            note(catch_up(state, text, through)?);
        }
        let (history, progress) = (state.record()?, state.game.progress.clone());
        let differing = copies::differing(copies, &history, hosts_lines);
        let confirmed = differing.is_empty()
            && copies.iter().any(|copy| copies::length(copy.text) == progress.lines);
        let unknown = if confirmed { 0 } else { RESERVE };
        let links = if state.is_over() {
            0
        } else {
            unknown.max(shown.saturating_sub(progress.dice.spent))
        };
        restart(state, changed_hands, links, kept.is_none() || progress.lines > hosts_lines)?;
        Ok(Restored {
            newer: backed_up == 0,
            caught_up: Some(progress.lines - backed_up).filter(|added| *added > 0 || confirmed),
            links_passed_over: links,
            unseated: Seat::BOTH
                .into_iter()
                .filter(|it| changed_hands[*it])
                .map(|it| state.side(it))
                .collect(),
            differing,
            asks_passed_over: 0,
            awaits_witness: false,
            game,
        })
    }
}
