//! Members, and their names.

use super::asker::Asker;
use super::names::{checked, from_display_name, skeleton};
use super::visit::{Reply, Visit};
use crate::channel::{Account, Channel};
use crate::referee::{Referee, denied};
use crate::store::members::{self, Member};
use crate::store::{Tx, names};
use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

const MOST_LISTED: usize = 100;

/// What a member is shown of themselves.
#[derive(Default, Serialize)]
pub struct Profile {
    pub name: Option<String>,
    pub mail: Option<String>,
    pub discord: Option<String>,
    /// Nothing if each game tells them where it found them.
    pub told_by: Option<Channel>,
}

impl Visit<'_> {
    /// The asker, who becomes a member of their scope if they were not one.
    pub async fn member(&self, tx: &mut Tx) -> Result<Member> {
        enrol(self.referee, tx, self.account()?, self.asker).await
    }
}

async fn enrol(referee: &Referee, tx: &mut Tx, account: &Account, asker: &Asker) -> Result<Member> {
    let mut member = members::enrol(tx, account).await?;
    match account.gets_letters() {
        true => names::add_to_scope(tx, &asker.scope, member.id).await?,
        false => names::mark_present(tx, &asker.scope, member.id).await?,
    }
    let shown = from_display_name(&asker.display_name, account, &referee.club);
    let Some(shown) = shown.filter(|_| member.name.is_none()) else { return Ok(member) };
    let numbered = (2..100).map(|number| format!("{shown} {number}"));
    for name in std::iter::once(shown.clone()).chain(numbered) {
        if !names::is_taken(tx, &skeleton(&name), member.id).await? {
            names::set(tx, member.id, &name, &skeleton(&name)).await?;
            member.name = Some(name);
            break;
        }
    }
    Ok(member)
}

/// Gives someone who plays, or is about to, their display name if they have no other.
/// Their channel must have vouched for them.
pub async fn greet(referee: &Referee, asker: &Asker) -> Result<()> {
    let Some(account) = &asker.account else { return Ok(()) };
    let member = members::find(&mut referee.store.read().await?, account).await?;
    if member.is_some_and(|member| member.name.is_some())
        || from_display_name(&asker.display_name, account, &referee.club).is_none()
    {
        return Ok(());
    }
    let mut tx = referee.store.begin().await?;
    enrol(referee, &mut tx, account, asker).await?;
    tx.commit().await
}

pub async fn profile(tx: &mut Tx, account: &Account) -> Result<Profile> {
    let Some(member) = members::find(tx, account).await? else { return Ok(Profile::default()) };
    let [mail, discord] = [Channel::Mail, Channel::Discord]
        .map(|channel| member.account(channel).map(|it| it.address.clone()));
    Ok(Profile { name: member.name, mail, discord, told_by: member.told_by })
}

pub async fn show_profile(visit: &Visit<'_>, tx: &mut Tx) -> Result<Reply> {
    visit.reply("profile", json!(profile(tx, visit.account()?).await?))
}

pub async fn list(visit: &Visit<'_>, tx: &mut Tx) -> Result<Reply> {
    let mut all = names::in_scope(tx, &visit.asker.scope).await?;
    all.sort_by_cached_key(|name| name.to_lowercase());
    let count = all.len();
    all.truncate(if visit.asker.account.is_some() { MOST_LISTED } else { count });
    visit.reply("members", json!({ "members": all, "count": count }))
}

pub async fn rename(visit: &Visit<'_>, tx: &mut Tx, typed: &str) -> Result<Reply> {
    let name = checked(typed, visit.account()?, &visit.referee.club).map_err(denied)?;
    let member = visit.member(tx).await?;
    let why = "another member has that name, or one very like it";
    ensure!(!names::is_taken(tx, &skeleton(&name), member.id).await?, denied(why));
    names::set(tx, member.id, &name, &skeleton(&name)).await?;
    visit.reply("named", json!({ "name": name }))
}
