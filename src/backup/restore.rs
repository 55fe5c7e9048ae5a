//! Returning to a backup.

use crate::game::{self, RESERVE, Record};
use crate::referee::{GameState, OpenGame, Referee, catch_up, restart};
use crate::registry;
use crate::rules::Seat;
use crate::store::games::{Filter, Stage};
use crate::store::{Store, codes, copy, outbox, service};
use anyhow::{Context, bail, ensure};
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
    pub unseated: Vec<&'static str>,
}

/// Readies a copy of the backup, and only then puts it in the database's place, in one transaction.
/// `records` are players' copies, each with a name for errors.
pub async fn restore(
    live: &Referee,
    backup: &Path,
    records: &[(String, String)],
) -> anyhow::Result<Vec<Restored>> {
    let mut records = longest_by_game(records)?;
    let lines = copy::lines_written(&live.store).await?;
    let scratch = tempfile::tempdir()?;
    let draft = scratch.path().join("restored");
    std::fs::copy(backup, &draft).with_context(|| format!("cannot read {}", backup.display()))?;
    let store = Store::open_file(&draft)
        .await
        .with_context(|| format!("{} cannot be restored", backup.display()))?;
    let mut readied = Referee::new(store, live.templates.clone(), live.club.clone());
    readied.time = live.time.clone();
    // Nobody can tell which codes have been seen or which letters have gone.
    let mut tx = readied.store.begin().await?;
    codes::retire_all(&mut tx).await?;
    outbox::clear(&mut tx).await?;
    // With its place in the mailbox lost, the bot answers nothing that it has read before.
    service::forget_mailbox_places(&mut tx).await?;
    tx.commit().await?;

    let games = readied.games(Filter::All).await?;
    let wipes = games.is_empty() && !live.games(Filter::All).await?.is_empty();
    ensure!(!wipes, "{} holds no game, so it would only empty the database", backup.display());
    let mut restored = Vec::new();
    for summary in games {
        let record = records.remove(&summary.game);
        if summary.stage != Stage::Ended {
            let mut open = OpenGame::begin(&readied, &summary.game).await?;
            open.load_record().await?;
            restored.push(bring_back(live, &mut open.state, record).await?);
            open.commit().await?;
        }
    }
    if let Some((game, (name, _))) = records.first_key_value() {
        bail!("{name} is the record of game {game}, which the backup does not hold");
    }
    let replaced = copy::replace(&live.store, &readied.store, lines).await;
    readied.store.close().await;
    // That move may have shown dice which the copy would throw again.
    ensure!(
        replaced.context("cannot write the database")?,
        "a game moved during the restore, so nothing was restored. Stop `serve`, and try again"
    );
    Ok(restored)
}

/// The database being replaced may know more than the backup does, and what it has shown stays shown.
async fn bring_back(
    live: &Referee,
    state: &mut GameState,
    record: Option<(&str, &str)>,
) -> anyhow::Result<Restored> {
    let (game, before) = (state.id().to_owned(), state.game.progress.clone());
    let replaced = OpenGame::read(live, &game).await.ok().map(|open| open.state);
    let replaced = replaced.filter(|it| it.game.progress.commitment == before.commitment);
    let ended = match &replaced {
        Some(replaced) if replaced.is_over() => Some(live.record(&game).await?),
        _ => None,
    };
    let mut caught_up = None;
    if let Some((name, text)) = ended.as_deref().map(|text| ("the database", text)).or(record) {
        let served = catch_up(state, text).with_context(|| format!("{name} cannot serve"))?;
        caught_up = served.then(|| state.game.progress.lines - before.lines);
    }
    let changed_hands = Seat::BOTH.map(|seat| {
        replaced.as_ref().is_some_and(|it| it.seats[seat].player != state.seats[seat].player)
    });
    let known = replaced
        .map_or(0, |it| it.game.progress.dice.spent)
        .saturating_sub(state.game.progress.dice.spent);
    let unknown = if caught_up.is_some() { 0 } else { RESERVE };
    let links = if state.is_over() { 0 } else { known.max(unknown) };
    let unseated =
        restart(state, changed_hands, links)?.into_iter().map(|seat| state.side(seat)).collect();
    Ok(Restored { game, caught_up, links_passed_over: links, unseated })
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
