//! `serve`: every configured channel, the deadlines and the outbox, until told to stop.

use super::output::Output;
use super::settings::Settings;
use crate::app::App;
use crate::discord::{Login, check_shards};
use crate::mail::PostOffice;
use crate::service::work;
use crate::store::prune;
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

const HEARTBEAT: Duration = Duration::from_secs(30);
/// How often to look for games that another process has left waiting for the computer.
const POLL: Duration = Duration::from_secs(1);

pub async fn serve(app: &Arc<App>, settings: &Settings) -> anyhow::Result<Output> {
    let (stop, asked_to_stop) = (CancellationToken::new(), signals()?);
    let login = settings.discord.login()?;
    let shard = login.as_ref().map(Login::shard);
    app.outbox.open().await?;
    // Each task runs until `stop`, and finishes the work in hand first.
    let mut tasks: JoinSet<anyhow::Result<()>> = JoinSet::new();
    tasks.spawn(keep_time(Arc::clone(app), shard, stop.clone()));
    tasks.spawn(keep_pruning(Arc::clone(app), stop.clone()));
    tasks.spawn(keep_playing(Arc::clone(app), stop.clone()));
    tasks.spawn(PostOffice::new(app, settings.mail.clone()).serve(stop.clone()));
    if let Some(login) = login {
        tasks.spawn(crate::discord::serve(Arc::clone(app), login, stop.clone()));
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
    app.outbox.close().await?;
    Ok(Output::new("", json!({ "stopped": true })))
}

async fn keep_time(
    app: Arc<App>,
    shard: Option<(u32, u32)>,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let beat = || async {
        check_shards(&app, shard).await?;
        app.health.beat().await.map(|()| false)
    };
    work("look at the deadlines", HEARTBEAT, None, &stop, beat).await;
    Ok(())
}

async fn keep_pruning(app: Arc<App>, stop: CancellationToken) -> anyhow::Result<()> {
    let step = || async {
        let mut tx = app.referee.store.begin().await?;
        prune(&mut tx, app.referee.now().as_millisecond()).await?;
        tx.commit().await.map(|()| false)
    };
    work("prune the database", Duration::from_hours(24), None, &stop, step).await;
    Ok(())
}

async fn keep_playing(app: Arc<App>, stop: CancellationToken) -> anyhow::Result<()> {
    let (failed, news) = (Mutex::default(), app.referee.store.new_work());
    let play = || async { app.referee.play_computers_once(&mut *failed.lock().await).await };
    work("find the games that wait for the computer", POLL, Some(news), &stop, play).await;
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
