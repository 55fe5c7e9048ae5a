//! Offers and invitations that nobody answers. Each gets one reminder when half its time has gone,
//! and ends when as long again has passed since then, so none ends unannounced after downtime.

use super::offers::Offer;
use super::visit::with_code;
use crate::referee::{OpenGame, Referee, expire_invitation, remind_invited, spoken};
use crate::rules::Seat;
use crate::store::offers::{self, OfferRow};
use crate::store::{Tx, holidays, invitations, members};
use anyhow::{Context, Result};
use jiff::SignedDuration;

pub async fn expire_unanswered(referee: &Referee) -> Result<()> {
    let Some(half) = referee.club.policy.expire_after.map(|time| time / 2) else { return Ok(()) };
    let since = (referee.now() - half).as_millisecond();
    let mut tx = referee.store.read().await?;
    let offers = offers::idle_since(&mut tx, since).await?;
    let games = invitations::idle_since(&mut tx, since).await?;
    drop(tx);
    // One that is damaged must not keep the others alive.
    for row in offers {
        if let Err(error) = age_offer(referee, &row, half, since).await {
            tracing::error!(offer = row.id, "cannot look at the offer: {error:#}");
        }
    }
    for game in games {
        if let Err(error) = age_invitation(referee, &game, half, since).await {
            tracing::error!(game, "cannot look at the invitation: {error:#}");
        }
    }
    Ok(())
}

/// Nothing expires in a club holiday, or before members have had time to come back from one.
async fn is_spared(referee: &Referee, tx: &mut Tx, scope: &str, since: i64) -> Result<bool> {
    let now = referee.now().as_millisecond();
    Ok(holidays::of(tx, scope, since).await?.iter().any(|(began, _)| *began <= now))
}

async fn age_offer(
    referee: &Referee,
    row: &OfferRow,
    left: SignedDuration,
    since: i64,
) -> Result<()> {
    let (mut tx, expired) = (referee.store.begin().await?, row.reminded_at > 0);
    if expired && is_spared(referee, &mut tx, &row.scope, since).await? {
        return Ok(());
    }
    let is_news = match expired {
        true => offers::remove(&mut tx, row.id).await?.is_some(),
        false => offers::mark_reminded(&mut tx, row.id, referee.now().as_millisecond()).await?,
    };
    let maker = members::with_id(&mut tx, row.member).await?.context("an offer has no maker")?;
    let offer = Offer::of(row)?;
    if let Some(to) = maker.account(maker.told_by.unwrap_or(offer.channel)).filter(|_| is_news)
        && !members::has_opted_out(&mut tx, to).await?
    {
        let mut facts = offer.facts(row.id, &maker.shown_name());
        facts["left"] = (!expired).then(|| spoken(left)).into();
        let letter = referee.templates.club_letter("offer_idle", !to.gets_letters(), facts)?;
        let letter = with_code(&mut tx, to, letter).await?;
        referee.send(&mut tx, to, &letter).await?;
    }
    tx.commit().await
}

async fn age_invitation(
    referee: &Referee,
    game: &str,
    left: SignedDuration,
    since: i64,
) -> Result<()> {
    let mut open = OpenGame::begin(referee, game).await?;
    let reminded_at = invitations::reminded_at(&mut open.tx, game).await?;
    let mut awaited: Vec<_> = Seat::BOTH.into_iter().filter(|it| open.state.awaits(*it)).collect();
    // A player, or another process, may have been first.
    if open.state.has_started() || awaited.is_empty() || reminded_at > since {
        return Ok(());
    }
    for seat in Seat::BOTH {
        if let Some(account) = open.state.seats[seat].player.account()
            && members::has_opted_out(&mut open.tx, account).await?
        {
            open.state.effects.unreachable = Some(account.clone());
            awaited.retain(|it| *it != seat);
        }
    }
    // A player who was seated after the reminder has a reminder of their own.
    if reminded_at > open.row.updated_at {
        if is_spared(referee, &mut open.tx, &open.row.scope, since).await? {
            return Ok(());
        }
        expire_invitation(&mut open.state)?;
    } else {
        invitations::mark_reminded(&mut open.tx, game, referee.now().as_millisecond()).await?;
        remind_invited(&mut open.state, &awaited, left);
    }
    open.commit().await
}
