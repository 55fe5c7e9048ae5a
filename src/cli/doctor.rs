//! `doctor`: tries everything that the settings name, and says how to mend what fails.

use super::output::Output;
use super::settings::Settings;
use crate::app::App;
use crate::mail::PostOffice;
use crate::referee::OpenGame;
use crate::store::games::{self, Filter, Stage};
use crate::store::service::Mark;
use crate::store::sqlite_path;
use jiff::SignedDuration;
use serde_json::json;
use std::path::Path;

/// What was tried, and either what was found or what is wrong and its fix.
pub type Finding = (&'static str, Result<String, String>);

pub async fn doctor(settings: &Settings) -> anyhow::Result<Output> {
    let mut findings: Vec<Finding> = Vec::new();
    match settings.open().await {
        Ok(app) => {
            findings.extend(running(&app).await?);
            findings.extend(witnesses(&app).await?);
if let Some(web) = &settings.web {
    findings.push(("board", crate::web::check_up(&app.referee, web).await));
}
            findings.extend(PostOffice::new(&app, settings.mail.clone()).check_up().await?);
            app.close().await;
        }
        Err(error) => findings.push((
            "database",
            Err(format!("{error:#}. Check `database` and `templates` in the settings, and who may read and write them.")),
        )),
    }
    match settings.discord.login() {
        Ok(Some(login)) => findings.push(("discord", login.examine().await)),
        Ok(None) => {
            findings.push(("discord", Ok("not set up, for want of DISCORD_TOKEN".to_owned())))
        }
        Err(error) => findings.push(("discord", Err(format!("{error:#}")))),
    }
    findings.extend(settings.file.iter().filter_map(|file| privacy("settings", file)));
    findings.extend(
        sqlite_path(&settings.database).ok().and_then(|file| privacy("database file", &file)),
    );
    Ok(told(&findings))
}

/// Sends nothing and logs in nowhere, so it may run every minute.
pub async fn health(settings: &Settings) -> anyhow::Result<Output> {
    let app = settings.open().await?;
    let serve = serving(&app).await?.unwrap_or(Err("it has never run here".to_owned()));
    app.close().await;
    Ok(told(&[("serve", serve)]))
}

#[cfg(unix)]
fn privacy(what: &'static str, file: &Path) -> Option<Finding> {
    use std::os::unix::fs::PermissionsExt;
    let shared = file.metadata().ok()?.permissions().mode() & 0o077 != 0;
    let file = file.display();
    Some((
        what,
        match shared {
            true => Err(format!("others on this machine can read {file}. Run `chmod 600` on it.")),
            false => Ok(format!("only its owner can read {file}")),
        },
    ))
}

#[cfg(not(unix))]
fn privacy(_: &'static str, _: &Path) -> Option<Finding> {
    None
}

fn told(findings: &[Finding]) -> Output {
    let told = |(what, found): &Finding| match found {
        Ok(found) => format!("ok      {what}: {found}\n"),
        Err(fault) => format!("FAILED  {what}: {fault}\n"),
    };
    let listed = findings.iter().map(|(what, found)| {
        json!({ "check": what, "ok": found.is_ok(), "detail": found.as_ref().unwrap_or_else(|fault| fault) })
    });
    let output = Output::new(findings.iter().map(told).collect::<String>(), listed.collect());
    output.faulty_if(findings.iter().any(|(_, found)| found.is_err()))
}

async fn running(app: &App) -> anyhow::Result<Vec<Finding>> {
    let games = app.referee.games(Filter::All).await?;
    let open = games.iter().filter(|game| game.stage != Stage::Ended).count();
    let letters = app.outbox.waiting().await?;
    let long_ago = (app.referee.now() - SignedDuration::from_mins(10)).as_millisecond();
    let outbox = match letters
        .iter()
        .find(|letter| !letter.error.is_empty() || letter.queued_at < long_ago)
    {
        None => Ok(format!("{} letters waiting, none stuck", letters.len())),
        Some(stuck) if stuck.error.is_empty() => Err(format!(
            "{} letters are waiting, and nothing is sending by {}. Start `risorgimento serve` with that channel set up.",
            letters.len(),
            stuck.to.channel.name()
        )),
        Some(stuck) => Err(format!(
            "{} letters are waiting. One to {} has failed {} times: {}. It is tried again by itself.",
            letters.len(),
            stuck.to.address,
            stuck.attempts,
            stuck.error
        )),
    };
    let never = || Ok("it has never run here; deadlines run only while it does".to_owned());
    let database = match write_to(app).await {
        Ok(()) => Ok(format!("{} games, {open} of them open", games.len())),
        Err(error) => Err(format!(
            "it can be read but not written ({}). Check that this user may write to it and to its folder, and that the disk is not full.",
            error.root_cause()
        )),
    };
    Ok(vec![
        ("database", database),
        ("outbox", outbox),
        ("serve", serving(app).await?.unwrap_or_else(never)),
    ])
}

/// The club's witness, and any game that its own has failed.
async fn witnesses(app: &App) -> anyhow::Result<Vec<Finding>> {
    let referee = &*app.referee;
    let found = match (&referee.club.witness, referee.host_key().await) {
        (None, _) => {
            Ok("not set up, so whoever reads the database can foresee the dice".to_owned())
        }
        (_, Err(error)) => Err(format!("this host's key cannot be had: {error:#}")),
        (Some(address), Ok(key)) => match referee.meet_witness(address).await {
            Ok(witness) => {
                Ok(format!("{address} serves this host, and its key is {}", witness.key))
            }
            Err(error) => Err(format!(
                "{error:#}. Check `witness` in the settings, and that its owner runs it with `--host {key}`."
            )),
        },
    };
    let mut findings = vec![("witness", found)];
    let waiting = games::awaiting_a_witness(&mut referee.store.read().await?).await?;
    for game in waiting {
        let state = OpenGame::read(referee, &game).await?.state;
        if let (Some(wait), Some(witness)) = (state.controls.wait, state.game.progress.witness)
            && let Some(why) = wait.failure
        {
            let fault = format!(
                "game {game} has waited since {:.0}, because {} {why}. Tell its owner; `serve` keeps trying.",
                wait.since, witness.url
            );
            findings.push(("witness", Err(fault)));
        }
    }
    Ok(findings)
}

async fn write_to(app: &App) -> anyhow::Result<()> {
    let mut tx = app.referee.store.begin().await?;
    Mark::Examined.set(&mut tx, &app.referee.now().to_string()).await?;
    tx.commit().await
}

async fn serving(app: &App) -> anyhow::Result<Option<Result<String, String>>> {
    Ok(app.health.last_heartbeat().await?.map(|health| match health.down.first_key_value() {
        _ if app.referee.now().duration_since(health.at) > SignedDuration::from_mins(2) => {
            Err(format!("it has not run since {:.0}. Start `risorgimento serve`.", health.at))
        }
        Some((link, why)) => Err(format!("it is running, but {link} is down: {why}")),
        None => Ok(format!("it was running at {:.0}, with its channels up", health.at)),
    }))
}
