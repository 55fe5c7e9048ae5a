//! Keeping each seat's draft between one choice and the next.

use super::open_game::OpenGame;
use super::referee::Referee;
use super::requests::{Answer, Request, Sender, Verdict};
use crate::channel::Account;
use crate::referee::denied::denied;
use crate::referee::letters::before_next_turn;
use crate::referee::play::draft::{Draft, Edit, Shown, preview, table_for};
use crate::report::{Block, Letter};
use crate::rules::{Menu, Seat, View};
use crate::store::drafts;
use anyhow::{Result, ensure};
use serde_json::Value;

/// A draft as its player may see it. It names their cards.
pub struct DraftView {
    pub draft: Draft,
    /// What may be chosen next, unless the lines leave nothing to choose.
    pub menu: Option<Menu<Value>>,
    /// What the lines would do with neutral dice. While more is being chosen, only the newest.
    pub log: Vec<Block>,
    pub hand: Vec<Block>,
    /// It has the picture.
    pub preview: Letter,
    /// The edit has changed what the picture shows.
    pub redrawn: bool,
    /// The edit was meant for an earlier state of the draft, and was not made.
    pub stale: bool,
}

/// Fails with `Denied`, and changes nothing, unless the player is on move at the step that they saw.
pub async fn edit(
    referee: &Referee,
    game: &str,
    account: &Account,
    shown: Shown,
    edit: Edit,
) -> Result<DraftView> {
    let mut open = OpenGame::begin(referee, game).await?;
    let (seat, mut draft) = load(&mut open, account, shown.step).await?;
    let reporter = open.reporter();
    let (table, before) = (table_for(reporter.state, seat)?, draft.lines.clone());
    let stale = shown.revision.is_some_and(|revision| revision != draft.revision);
    let (was_midway, picks) = (draft.is_midway(), matches!(edit, Edit::Pick(_)));
    let shown_view = |menu: &Option<Menu<_>>| menu.as_ref().map(|menu| menu.view.clone());
    let view_before = if was_midway { shown_view(&draft.menu(table, seat)?) } else { None };
    if !stale {
        draft.edit(edit, table, seat)?;
    }
    let (rehearsed, menu) = (preview(table, seat, &draft.lines)?, draft.menu(table, seat)?);
    let (events, view) = (before_next_turn(&rehearsed), shown_view(&menu));
    let told = match menu {
        Some(_) if draft.is_midway() => events.len(),
        Some(_) if picks && !stale => preview(table, seat, &before)?.events.len(),
        _ => 0,
    };
    let mut letter = reporter.preview(seat, Some(&rehearsed), &[])?;
    letter.sketch = letter.sketch.map(|it| it.showing(view.clone().unwrap_or_default()));
    let needs_hand = menu.as_ref().is_some_and(|menu| menu.needs_hand);
    let view = DraftView {
        menu,
        log: Block::read(&referee.templates.log(&*table.scenario, events.iter().skip(told))),
        hand: if needs_hand { reporter.hand(seat) } else { Vec::new() },
        preview: letter,
        redrawn: draft.lines != before
            || view.unwrap_or_default() != view_before.unwrap_or(View::Report),
        stale,
        draft,
    };
    save(open, seat, &view.draft).await.map(|()| view)
}

/// Gives the orders that the player was shown, and no others.
pub async fn confirm(
    referee: &Referee,
    id: &str,
    game: &str,
    account: &Account,
    shown: Shown,
) -> Result<Answer> {
    let draft = read(referee, game, account, shown.step).await?;
    let why = "your draft has changed since this was shown, so nothing was sent";
    ensure!(shown.revision == Some(draft.revision), denied(why));
    let sender =
        Sender::Account { game: game.to_owned(), account: account.clone(), step: shown.step };
    let answer = referee.submit(&Request::new(id, sender, draft.lines.join("\n"))).await?;
    if answer.verdict == Verdict::Accepted {
        amend(referee, game, account, |draft| draft.lines.clear()).await?;
    }
    Ok(answer)
}

pub async fn read(
    referee: &Referee,
    game: &str,
    account: &Account,
    step: Option<u32>,
) -> Result<Draft> {
    Ok(load(&mut OpenGame::read(referee, game).await?, account, step).await?.1)
}

pub async fn amend(
    referee: &Referee,
    game: &str,
    account: &Account,
    amend: impl FnOnce(&mut Draft),
) -> Result<()> {
    let mut open = OpenGame::begin(referee, game).await?;
    // The player may have been replaced since their message.
    if open.state.seat_of(account).is_err() {
        return Ok(());
    }
    let (seat, mut draft) = load(&mut open, account, None).await?;
    amend(&mut draft);
    save(open, seat, &draft).await
}

async fn load(
    open: &mut OpenGame<'_>,
    account: &Account,
    step: Option<u32>,
) -> Result<(Seat, Draft)> {
    let seat = open.state.seat_of(account)?;
    Ok((seat, of_seat(open, seat, step).await?))
}

pub(super) async fn of_seat(
    open: &mut OpenGame<'_>,
    seat: Seat,
    step: Option<u32>,
) -> Result<Draft> {
    let state = &open.state;
    let why = "the game has moved on since this was shown, so it did nothing";
    ensure!(step.is_none_or(|step| !state.has_moved_since(step)), denied(why));
    let stored = drafts::find(&mut open.tx, state.id(), state.side(seat)).await?;
    let mut draft: Draft = serde_json::from_str(stored.as_deref().unwrap_or("{}"))?;
    draft.carry_to(state, seat);
    Ok(draft)
}

pub(super) async fn store(open: &mut OpenGame<'_>, seat: Seat, draft: &Draft) -> Result<()> {
    let OpenGame { tx, state, .. } = open;
    drafts::save(tx, state.id(), state.side(seat), &serde_json::to_string(draft)?).await
}

/// Commits the draft alone, since the game has not changed.
pub(super) async fn save(mut open: OpenGame<'_>, seat: Seat, draft: &Draft) -> Result<()> {
    store(&mut open, seat, draft).await?;
    open.tx.commit().await
}
