//! Members' and moderators' requests about tournaments, from any channel.

use super::entries::NewTournament;
use super::posting::{Listed, letter};
use super::request::{Plan, Request};
use super::state::{Tournament, list, named_among};
use crate::club::roster::{Naming, Who};
use crate::club::visit::{Reply, Visit};
use crate::referee::denied;
use crate::registry;
use crate::store::tournaments::{self, Phase, TournamentRow};
use crate::store::{Tx, members};
use anyhow::{Result, ensure};
use serde_json::json;

const MOST_LISTED: usize = 30;

pub async fn answer(visit: &Visit<'_>, tx: &mut Tx, request: &Request) -> Result<Reply> {
    use Request::{Add, Archive, Cancel, Enter, List, New, Remove, Show, Start, Withdraw};
    let mut tournament = match request {
        List => {
            let all = visible(visit, tx).await?;
            let shown = &all[..all.len().min(MOST_LISTED)];
            return visit.reply("tournaments", json!({ "count": all.len(), "tournaments": shown }));
        }
        New(plan) => create(visit, tx, plan).await?,
        Show(name)
        | Archive(name)
        | Enter(name)
        | Withdraw(name)
        | Add(name, _)
        | Remove(name, _)
        | Start(name)
        | Cancel(name) => {
            let id = named_among(&visible(visit, tx).await?, name)?;
            Tournament::lock(tx, &id).await?
        }
    };
    match request {
        List | New(_) | Show(_) => {}
        Archive(_) => tournament.require_ended()?,
        Enter(_) => {
            visit.admit(tx).await?;
            let member = visit.member(tx).await?;
            tournament.enter(visit.referee, tx, member.id, &member.shown_name()).await?;
        }
        Withdraw(_) => {
            let member = visit.member(tx).await?;
            tournament.withdraw(tx, member.id, &member.shown_name()).await?;
        }
        Add(_, players) => add(visit, tx, &mut tournament, players).await?,
        Remove(_, players) => {
            require_impartial(visit, tx, &tournament).await?;
            for player in players {
                let (member, name) = player.find(tx, &tournament.row.scope).await?;
                tournament.withdraw(tx, member, &name).await?;
            }
        }
        Start(_) => {
            visit.moderator()?;
            tournament.start(tx).await?;
        }
        Cancel(_) => {
            require_impartial(visit, tx, &tournament).await?;
            tournament.cancel(tx).await?;
        }
    }

    let own = own_member(visit, tx).await?;
    let own = tournament.entrants.iter().position(|it| Some(it.member) == own);
    let sheet = tournament.sheet(tx, Naming::Names).await?;
    let listed = own.map_or(Listed::Nobodys, Listed::Entrant);
    let mut letter = letter(&visit.referee.templates, &sheet, listed, visit.asker.is_at_venue())?;
    letter.archive = matches!(request, Archive(_)).then(|| tournament.row.id.clone());
    if let (Enter(_), Some(own)) = (request, own) {
        tournament.note_told(own, &sheet, visit.referee.now());
        tournament.save_changed(tx).await?;
    }
    let mut data = sheet.json();
    if let Some(own) = own {
        data["entered"] = (!sheet.players[own].withdrawn).into();
    }
    Ok(Reply { letter, data })
}

/// Those of the asker's scope, and any server's in which they play by mail.
async fn visible(visit: &Visit<'_>, tx: &mut Tx) -> Result<Vec<TournamentRow>> {
    let mut rows = list(tx, Some(&visit.asker.scope)).await?;
    if let Some(account) = visit.asker.account.as_ref().filter(|it| it.gets_letters()) {
        for row in tournaments::entered_by(tx, account).await? {
            if row.phase != Phase::Cancelled && rows.iter().all(|it| it.name_key != row.name_key) {
                rows.push(row);
            }
        }
    }
    Ok(rows)
}

async fn own_member(visit: &Visit<'_>, tx: &mut Tx) -> Result<Option<i64>> {
    let Some(account) = &visit.asker.account else { return Ok(None) };
    Ok(members::find(tx, account).await?.map(|member| member.id))
}

/// As with a game, a moderator who plays in it cannot give themselves points.
async fn require_impartial(visit: &Visit<'_>, tx: &mut Tx, tournament: &Tournament) -> Result<()> {
    let mut plays = false;
    for account in visit.moderator()?.accounts.iter().chain(&visit.asker.account) {
        let member = members::find(tx, account).await?;
        plays |= member.is_some_and(|member| tournament.has_entrant(member.id));
    }
    let why = "you cannot moderate a tournament that you play in";
    ensure!(!plays || tournament.row.phase == Phase::Open, denied(why));
    Ok(())
}

async fn add(
    visit: &Visit<'_>,
    tx: &mut Tx,
    tournament: &mut Tournament,
    players: &[Who],
) -> Result<()> {
    visit.moderator()?;
    for player in players {
        let (member, name) = match player {
            Who::Account(account) if account.gets_letters() => {
                (members::enrol(tx, account).await?.id, account.to_string())
            }
            Who::Account(account) => (members::enrol(tx, account).await?.id, "that player".into()),
            Who::Named(_) => player.find(tx, &tournament.row.scope).await?,
        };
        tournament.enter(visit.referee, tx, member, &name).await?;
    }
    Ok(())
}

async fn create(visit: &Visit<'_>, tx: &mut Tx, plan: &Plan) -> Result<Tournament> {
    visit.moderator()?;
    let scenario = registry::bundled(&plan.scenario).map_err(denied)?;
    let usual = visit.referee.club.terms;
    let new = NewTournament {
        name: plan.name.clone(),
        scenario: registry::with_fog(scenario, plan.fog).map_err(denied)?,
        terms: plan.terms.as_ref().map_or(usual, |terms| terms.applied_to(usual)),
        in_rounds: plan.in_rounds,
        scope: visit.asker.scope.clone(),
        venue: visit.asker.venue.clone(),
        noticeboard: plan.noticeboard.clone(),
    };
    let mut tournament = Tournament::create(visit.referee, tx, new).await?;
    add(visit, tx, &mut tournament, &plan.players).await?;
    if !plan.open && !plan.players.is_empty() {
        tournament.start(tx).await?;
    }
    Ok(tournament)
}
