//! `serve`: every configured channel, the deadlines and the outbox, until told to stop.

use super::Output;
use super::settings::Settings;
use crate::discord::Account;
use crate::referee::Referee;
use futures_util::TryFutureExt;
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

const HEARTBEAT: Duration = Duration::from_secs(30);

pub async fn serve(referee: &Arc<Referee>, settings: &Settings) -> anyhow::Result<Output> {
    let (stop, asked_to_stop) = (CancellationToken::new(), signals()?);
    let account = settings.discord.account()?;
    let shard = account.as_ref().map(Account::shard);
    referee.open_outbox().await?;
    // Each task runs until `stop`, and finishes the work in hand first.
    let mut tasks: JoinSet<anyhow::Result<()>> = JoinSet::new();
    tasks.spawn(keep_time(Arc::clone(referee), shard, stop.clone()));
    tasks.spawn(keep_playing(Arc::clone(referee), stop.clone()));
    tasks.spawn(super::mail::office(referee, settings).serve(stop.clone()));
    if let Some(account) = account {
        tasks.spawn(crate::discord::serve(Arc::clone(referee), account, stop.clone()));
    }
    tracing::info!("serving");

    let mut outcome = tokio::select! {
        signalled = asked_to_stop => signalled,
        Some(ended) = tasks.join_next() => ended?,
    };
    tracing::info!("stopping");
    stop.cancel();
    while let Some(ended) = tasks.join_next().await {
        outcome = outcome.and(ended?);
    }
    outcome?;
    referee.close_outbox().await?;
    Ok(Output::new("", json!({ "stopped": true })))
}

async fn keep_time(
    referee: Arc<Referee>,
    shard: Option<(u32, u32)>,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    while !stop.is_cancelled() {
        if let Err(error) = referee.call_the_shards(shard).and_then(|()| referee.tick()).await {
            tracing::error!("cannot look at the deadlines: {error:#}");
        }
        stop.run_until_cancelled(tokio::time::sleep(HEARTBEAT)).await;
    }
    Ok(())
}

async fn keep_playing(referee: Arc<Referee>, stop: CancellationToken) -> anyhow::Result<()> {
    referee.keep_playing(&stop).await;
    Ok(())
}

/// Listens from now, before any work is begun that a signal would otherwise cut short.
#[cfg(unix)]
fn signals() -> anyhow::Result<impl Future<Output = anyhow::Result<()>>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminated, mut interrupted) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminated.recv() => Ok(()), _ = interrupted.recv() => Ok(()) }
    })
}

#[cfg(not(unix))]
fn signals() -> anyhow::Result<impl Future<Output = anyhow::Result<()>>> {
    Ok(async { Ok(tokio::signal::ctrl_c().await?) })
}
