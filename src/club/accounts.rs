//! Linking, moving, choosing where to be told, and being forgotten.
//!
//! A change is asked for at one end, and is made only when the other end gives back its token.

use super::visit::{Reply, Visit};
use crate::channel::{Account, Channel, Player};
use crate::dice::Hash;
use crate::referee::{Code, OpenGame, Purpose, codes, denied, readdress};
use crate::report::{Letter, Shortcut};
use crate::rules::Seat;
use crate::store::accounts::{self, ChangeRow};
use crate::store::games::{self, Filter, Stage, Summary};
use crate::store::members::{self, Member};
use crate::store::{Tx, evidence, inbox, names};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

const GOOD_FOR: i64 = 3 * 86_400_000;
/// For each member who asks, and for each address that is written to.
const MOST_A_DAY: i64 = 3;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// With this mail address, or with none with a Discord account.
    Link(Option<Account>),
    /// To this mail address.
    Move(Account),
    Tell(Channel),
}

#[derive(Serialize, Deserialize)]
struct Pending {
    change: Change,
    asked_by: Account,
    /// Who must confirm it.
    other_end: Player,
}

impl Change {
    fn verb(&self) -> &'static str {
        match self {
            Self::Link(_) => "link",
            Self::Move(_) => "move",
            Self::Tell(_) => "tell",
        }
    }

    /// Fails with `Denied` if the change makes no sense for this member.
    fn other_end(&self, member: &Member, asker: &Account) -> Result<Player> {
        let has = |channel| member.account(channel).is_some();
        Err(denied(match self {
            Self::Link(Some(_)) if has(Channel::Mail) => {
                "you have a mail address here already; to change it, ask to move"
            }
            Self::Link(None) if has(Channel::Discord) => "you have a Discord account here already",
            Self::Move(_) if !has(Channel::Mail) => {
                "you have no mail address here to move from; to add one, ask to link it"
            }
            Self::Move(new) if member.accounts.contains(new) => "that is your address already",
            Self::Link(Some(new)) | Self::Move(new) => return Ok(Player::Person(new.clone())),
            Self::Link(None) => return Ok(Player::Open(Channel::Discord)),
            Self::Tell(_) => match member.accounts.iter().find(|it| *it != asker) {
                Some(other) => return Ok(Player::Person(other.clone())),
                None => {
                    "there is no choice until you have linked a mail address and a Discord account"
                }
            },
        }))
    }
}

fn hashed(token: &Code) -> String {
    Hash::of(token.to_string()).to_string()
}

pub async fn ask(visit: &Visit<'_>, tx: &mut Tx, change: &Change) -> Result<Reply> {
    let (referee, asked_by, member) = (visit.referee, visit.account()?, visit.member(tx).await?);
    let (other_end, token) = (change.other_end(&member, asked_by)?, Code::random()?);
    let address = other_end.account().filter(|it| it.gets_letters()).cloned();
    let why = "that is the referee's own address";
    ensure!(!address.as_ref().is_some_and(|it| referee.club.is_own(it)), denied(why));
    let mut facts = json!({
        "change": change.verb(),
        "name": member.shown_name(),
        "told_by": if let Change::Tell(channel) = change { Some(channel) } else { None },
        "address": address.as_ref().map(|it| &it.address),
        "token": token.to_string(),
        "mailed": false,
    });
    let pending = Pending { change: change.clone(), asked_by: asked_by.clone(), other_end };
    let (details, asked_at) = (serde_json::to_string(&pending)?, referee.now().as_millisecond());
    let row = ChangeRow { member: member.id, details, asked_at };
    accounts::ask_change(tx, &hashed(&token), &row).await?;
    if let Some(to) = address
        && may_write_to(visit, tx, &member, &to).await?
    {
        let purpose = Purpose::Club { request: Some((format!("confirm {token}"), None)) };
        let code = Some(codes::issue(tx, &to, &purpose).await?.to_string());
        let letter = referee.templates.club_letter("other_end", false, facts.clone())?;
        referee
            .send(tx, &to, &Letter { code, draft: vec!["confirm".to_owned()], ..letter })
            .await?;
        facts["mailed"] = true.into();
    }
    visit.reply("change_asked", facts)
}

/// Nobody is written to on the word of a stranger, who must carry the token there themselves.
async fn may_write_to(
    visit: &Visit<'_>,
    tx: &mut Tx,
    asker: &Member,
    to: &Account,
) -> Result<bool> {
    if asker.accounts.contains(to) {
        return Ok(true);
    }
    let day = visit.referee.now().as_second() / 86_400;
    let is_known = visit.asker.moderator.is_some() || members::has_met_anyone(tx, asker.id).await?;
    Ok(is_known
        && !members::has_opted_out(tx, to).await?
        && inbox::tally(tx, day, &asker.id.to_string(), "Changes").await? <= MOST_A_DAY
        && inbox::tally(tx, day, &to.address, "Changes").await? <= MOST_A_DAY)
}

pub async fn confirm(visit: &Visit<'_>, mut tx: Tx, token: &Code) -> Result<(Tx, Reply)> {
    let (referee, here) = (visit.referee, visit.account()?);
    let unknown = || denied("no change waits for that word; it lasts three days, so ask again");
    let row = accounts::take_change(&mut tx, &hashed(token)).await?;
    let row = row.filter(|row| referee.now().as_millisecond() - row.asked_at < GOOD_FOR);
    let row = row.ok_or_else(unknown)?;
    let Pending { change, asked_by, other_end } = serde_json::from_str(&row.details)?;
    let why = "this must be confirmed from the other address or account, not from this one";
    ensure!(other_end.is(here) || other_end == Player::Open(here.channel), denied(why));
    let mut member = members::with_id(&mut tx, row.member).await?.ok_or_else(unknown)?;
    let old = member.account(here.channel).filter(|old| *old != here).cloned();
    match change {
        Change::Tell(channel) => accounts::set_told_by(&mut tx, member.id, Some(channel)).await?,
        Change::Link(_) | Change::Move(_) => add_account(&mut tx, &member, here).await?,
    }
    if let Some(old) = &old {
        accounts::forward(&mut tx, old, here).await?;
        accounts::remove(&mut tx, old).await?;
    }
    member = visit.member(&mut tx).await?;
    let (mut tx, games) = reseat(visit, tx, &member).await?;
    let facts = json!({
        "change": change.verb(),
        "name": member.shown_name(),
        "told_by": member.told_by,
        "address": member.account(Channel::Mail).map(|it| &it.address),
        "games": games,
        "left_behind": false,
    });
    for to in old.iter().chain(Some(&asked_by).filter(|it| Some(*it) != old.as_ref())) {
        let mut facts = facts.clone();
        facts["left_behind"] = (Some(to) == old.as_ref()).into();
        let letter = referee.templates.club_letter("changed", !to.gets_letters(), facts)?;
        referee.send(&mut tx, to, &letter).await?;
    }
    Ok((tx, visit.reply("changed", facts)?))
}

/// If the account is another member's, the two become one.
async fn add_account(tx: &mut Tx, member: &Member, account: &Account) -> Result<()> {
    let Some(other) = members::find(tx, account).await?.filter(|it| it.id != member.id) else {
        return accounts::add(tx, member.id, account).await;
    };
    let clash = |it: &Account| it != account && member.account(it.channel).is_some();
    ensure!(!other.accounts.iter().any(clash), denied("this end is linked to another already"));
    let is_against = |game: &Summary| {
        let plays = |it: &Account| game.players.iter().any(|(_, player)| player.is(it));
        game.stage != Stage::Ended && member.accounts.iter().any(plays)
    };
    let games = games::list(tx, Filter::PlayedBy(account)).await?;
    let why = "the two are playing each other, and cannot be one member until that game ends";
    ensure!(!games.iter().any(is_against), denied(why));
    let why = "the two are in one tournament, and cannot be one member until it ends";
    ensure!(!accounts::are_rivals(tx, member.id, other.id).await?, denied(why));
    accounts::merge(tx, member, &other).await
}

/// Puts each of a member's seats at the account that is now to be told of it. Counts the running games that changed.
async fn reseat(visit: &Visit<'_>, mut tx: Tx, member: &Member) -> Result<(Tx, usize)> {
    let mut games = games::list(&mut tx, Filter::PlayedBy(visit.account()?)).await?;
    // Every reader of several games locks them in the same order.
    games.sort_by(|a, b| a.game.cmp(&b.game));
    let mut changed = 0;
    for game in games {
        let reads_venue = names::is_present(&mut tx, &game.scope, member.id).await?;
        let mut open = OpenGame::lock(visit.referee, tx, &game.game).await?;
        let (state, mut moved) = (&mut open.state, false);
        for seat in Seat::BOTH {
            let occupant = &state.seats[seat];
            let is_theirs = occupant.member.as_ref().is_some_and(|it| it.id == member.id);
            let Some(now) = occupant.player.account().filter(|_| is_theirs) else { continue };
            let chosen = state.chosen_account(member, reads_venue).filter(|_| !state.is_over());
            let account = chosen.or(member.account(now.channel)).context("an account is lost")?;
            if account == now {
                continue;
            }
            let before = state.reader(seat).cloned();
            readdress(state, seat, account.clone());
            if let Some((before, after)) = before.as_ref().zip(state.reader(seat)) {
                evidence::share_deliveries(&mut open.tx, &game.game, before, after).await?;
            }
            moved = true;
        }
        changed += usize::from(moved && !state.is_over());
        tx = if moved { open.save().await? } else { open.tx };
    }
    Ok((tx, changed))
}

/// Unless the asker is `sure`, it only says what would go and what would stay.
pub async fn forget(visit: &Visit<'_>, tx: &mut Tx, sure: bool) -> Result<Reply> {
    let account = visit.account()?;
    let member = members::find(tx, account).await?;
    let member =
        member.ok_or_else(|| denied("you are no member, so there is nothing to forget"))?;
    let games = games::list(tx, Filter::PlayedBy(account)).await?;
    let running = games.iter().filter(|game| game.stage != Stage::Ended).count();
    let why = format!(
        "you have a seat in {running} unfinished game{}. First finish, resign or decline each one",
        if running == 1 { "" } else { "s" }
    );
    ensure!(running == 0, denied(why));
    if sure {
        accounts::forget(tx, &member).await?;
    }
    let mut reply = visit.reply("forget", json!({ "forgotten": sure }))?;
    reply.letter.draft.extend((!sure).then(|| "forget me for good".to_owned()));
    Ok(reply.with((!sure).then_some(Shortcut::Forget)))
}
