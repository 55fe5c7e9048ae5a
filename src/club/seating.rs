//! What all the ways of finding a game have in common.

use super::visit::Visit;
use crate::channel::{Account, Channel, Player};
use crate::referee::denied;
use crate::store::Tx;
use crate::store::games::{self, Filter, Stage};
use crate::store::members::{self, Member};
use anyhow::{Context, Result, ensure};

const MOST_UNANSWERED: usize = 10;

/// The asker's own scope; and for the club by mail, those that the host has opened to it.
pub fn visible_scopes<'a>(visit: &Visit<'a>) -> impl Iterator<Item = &'a str> {
    let (asker, policy) = (visit.asker, &visit.referee.club.policy);
    let by_mail = asker.scope.is_empty() && !asker.is_at_venue();
    let opened = policy.open_to_mail.iter().filter(move |_| by_mail);
    std::iter::once(&asker.scope).chain(opened).map(String::as_str)
}

/// A member on this channel, if they can be invited. The refusal gives away no address.
pub async fn player_for(tx: &mut Tx, member: &Member, channel: Channel) -> Result<Player> {
    let account = member.account(channel).or(member.accounts.first());
    let account = account.context("a member has no account")?;
    let why = format!("{} has asked for no invitations from this referee", member.shown_name());
    ensure!(!members::has_opted_out(tx, account).await?, denied(why));
    Ok(Player::Person(account.clone()))
}

/// So that one member cannot take every offer, and play none.
pub async fn check_room(tx: &mut Tx, account: &Account) -> Result<()> {
    let games = games::list(tx, Filter::PlayedBy(account)).await?;
    let unanswered = games.iter().filter(|game| game.stage == Stage::Inviting).count();
    let why = format!("{MOST_UNANSWERED} games of yours have yet to begin, which is the most");
    ensure!(unanswered < MOST_UNANSWERED, denied(why));
    Ok(())
}
