//! `doctor`: tries everything that the settings name, and says how to mend what fails.

use super::Output;
use super::settings::Settings;
use crate::referee::Referee;
use jiff::SignedDuration;
use serde_json::json;

/// What was tried, and either what was found or what is wrong and its fix.
pub type Finding = (&'static str, Result<String, String>);

pub async fn doctor(settings: &Settings) -> anyhow::Result<Output> {
    let mut findings: Vec<Finding> = Vec::new();
    match super::referee(settings).await {
        Ok(referee) => {
            findings.extend(running(&referee).await?);
            referee.close().await;
        }
        Err(error) => findings.push((
            "database",
            Err(format!("{error:#}. Check `database` and `templates` in the settings, and who may read them.")),
        )),
    }
    let told = |(what, found): &Finding| match found {
        Ok(found) => format!("ok      {what}: {found}\n"),
        Err(fault) => format!("FAILED  {what}: {fault}\n"),
    };
    let listed = findings.iter().map(|(what, found)| {
        json!({ "check": what, "ok": found.is_ok(), "detail": found.as_ref().unwrap_or_else(|fault| fault) })
    });
    let output = Output::new(findings.iter().map(told).collect::<String>(), listed.collect());
    Ok(output.faulty_if(findings.iter().any(|(_, found)| found.is_err())))
}

async fn running(referee: &Referee) -> anyhow::Result<Vec<Finding>> {
    let games = referee.games().await?;
    let open = games.iter().filter(|game| game.state != "ended").count();
    let letters = referee.waiting_letters().await?;
    let long_ago = (referee.now() - SignedDuration::from_mins(10)).as_millisecond();
    let outbox = match letters
        .iter()
        .find(|letter| !letter.error.is_empty() || letter.queued_at < long_ago)
    {
        None => Ok(format!("{} letters waiting, none stuck", letters.len())),
        Some(stuck) if stuck.error.is_empty() => Err(format!(
            "{} letters are waiting, and nothing is sending by {}. Start `risorgimento serve` with that channel set up.",
            letters.len(),
            stuck.channel
        )),
        Some(stuck) => Err(format!(
            "{} letters are waiting. One to {} has failed {} times: {}. It is tried again by itself.",
            letters.len(),
            stuck.address,
            stuck.attempts,
            stuck.error
        )),
    };
    let silent =
        |at: jiff::Timestamp| referee.now().duration_since(at) > SignedDuration::from_mins(2);
    let serve = match referee.health().await? {
        None => Ok("it has never run here; deadlines run only while it does".to_owned()),
        Some(health) if silent(health.at) => {
            Err(format!("it has not run since {:.0}. Start `risorgimento serve`.", health.at))
        }
        Some(health) => match health.down.first_key_value() {
            Some((link, why)) => Err(format!("it is running, but {link} is down: {why}")),
            None => Ok("it is running, and its channels are up".to_owned()),
        },
    };
    Ok(vec![
        ("database", Ok(format!("{} games, {open} of them open", games.len()))),
        ("outbox", outbox),
        ("serve", serve),
    ])
}
