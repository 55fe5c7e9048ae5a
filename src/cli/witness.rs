//! `witness`, `key`, and what `verify --ask-witness` adds.

use super::output::Output;
use super::serve::signals;
use crate::game::{Record, Verified};
use crate::referee::Referee;
use crate::report::{Kind, Letter, Part, Templates, Verdict};
use crate::store::Store;
use crate::witness::{Client, Finding, Served, Server, audit};
use anyhow::{Context, anyhow};
use serde_json::json;
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

/// So many findings are told. The rest are counted.
const MOST_FINDINGS: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// Where to take plain HTTP, such as 127.0.0.1:8187. Other machines need an HTTPS proxy in front
    #[arg(long, value_name = "ADDRESS")]
    listen: String,
    /// The key of a host to serve, as `risorgimento key` prints it there; or `anyone`
    #[arg(long, value_name = "KEY", required = true, num_args = 1..)]
    host: Vec<String>,
}

pub async fn witness(store: &Store, args: &Args) -> anyhow::Result<Output> {
    let mut served = Served::default();
    for typed in &args.host {
        match typed.trim().to_lowercase().as_str() {
            "anyone" => served.anyone = true,
            key => served.named.push(key.parse().map_err(|why| anyhow!("--host {typed}: {why}"))?),
        }
    }
    let asked_to_stop = signals()?;
    let server = Server::bind(store.clone(), served, &args.listen).await?;
    tracing::info!(address = %server.address, key = %server.key(), "witnessing");
    let stop = CancellationToken::new();
    let stopped = async { asked_to_stop.await.map(|()| stop.cancel()) };
    tokio::try_join!(server.run(stop.clone()), stopped)?;
    Ok(Output::new("", json!({ "stopped": true })))
}

pub async fn key(referee: &Referee) -> anyhow::Result<Output> {
    let key = referee.host_key().await?;
    Ok(Output::new(key.to_string(), json!({ "key": key })))
}

/// How a record that verifies compares with its witness's list.
pub struct Comparison {
    letter: Letter,
    findings: Vec<Finding>,
    is_breach: bool,
}

impl Comparison {
    /// It heads the verdict, unless that has a failure of its own to tell first.
    pub fn add_to(self, verdict: &mut Verdict) {
        verdict.json["witness_findings"] = json!(self.findings);
        if verdict.is_valid() {
            verdict.json["valid"] = json!(!self.is_breach);
            verdict.put_first(self.letter);
        } else {
            verdict.letter.body.append(Part::Answer, self.letter.whole());
        }
    }
}

pub fn compare(
    templates: &Templates,
    record: &Record<'_>,
    verified: &Verified<'_>,
) -> anyhow::Result<Comparison> {
    let (game, keys) = (&verified.game, verified.witness.as_ref().zip(verified.host_key));
    let (witness, host_key) = keys.context("this game has no witness; leave out --ask-witness")?;
    let (client, commitment) = (Client::default(), game.progress.commitment);
    let history = Runtime::new()?.block_on(client.history(witness, host_key, commitment));
    let history = history.map_err(|why| {
        anyhow!(
            "the record verifies, but it was not compared: the witness at {} {why}",
            witness.url
        )
    })?;
    let findings = audit(record, verified, &history);
    let is_breach = findings.iter().any(Finding::is_breach);
    let (told, more) = findings.split_at(findings.len().min(MOST_FINDINGS));
    let facts = json!({
        "breach": is_breach,
        "asks": history.answered.len(),
        "findings": told,
        "more": more.len(),
        "names": game.scenario.by_side(|seat| &game.scenario.heading().sides[seat].name),
    });
    Ok(Comparison { letter: templates.letter(Kind::Notice, "audit", facts)?, findings, is_breach })
}
