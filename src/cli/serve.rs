//! `serve`: every configured channel, the deadlines and the outbox, until told to stop.

use super::output::Output;
use super::settings::Settings;
use crate::app::App;
use crate::club::tournament;
use crate::discord::{Login, check_shards};
use crate::mail::PostOffice;
use crate::service::work;
use crate::store::prune;
use serde_json::json;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::task::{JoinHandle, JoinSet};
use tokio_util::sync::CancellationToken;

const HEARTBEAT: Duration = Duration::from_secs(30);
/// How often to look for games that another process has left waiting for the computer or a witness.
const POLL: Duration = Duration::from_secs(1);

pub async fn serve(app: &Arc<App>, settings: &Settings) -> anyhow::Result<Output> {
    let (stop, asked_to_stop) = (CancellationToken::new(), signals()?);
    let login = settings.discord.login()?;
    let shard = login.as_ref().map(Login::shard);
    let board = match &settings.web {
        Some(web) => Some(crate::web::Server::bind(&app.referee, web.listen).await?),
        None => None,
    };
    app.outbox.open().await?;
    // Each task runs until `stop`, and finishes the work in hand first.
    let mut tasks: JoinSet<anyhow::Result<()>> = JoinSet::new();
    tasks.spawn(keep_time(Arc::clone(app), shard, stop.clone()));
    tasks.spawn(keep_expiring(Arc::clone(app), stop.clone()));
    tasks.spawn(keep_pruning(Arc::clone(app), stop.clone()));
    tasks.spawn(keep_playing(Arc::clone(app), stop.clone()));
    tasks.spawn(keep_asking(Arc::clone(app), stop.clone()));
    tasks.spawn(keep_score(Arc::clone(app), stop.clone()));
    tasks.spawn(PostOffice::new(app, settings.mail.clone()).serve(stop.clone()));
    if let Some(login) = login {
        tasks.spawn(crate::discord::serve(Arc::clone(app), login, stop.clone()));
    }
    if let Some(board) = board {
        tracing::info!(address = %board.address, "the board is open");
        tasks.spawn(board.run(stop.clone()));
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

async fn keep_expiring(app: Arc<App>, stop: CancellationToken) -> anyhow::Result<()> {
    let step = || async { crate::club::expire_unanswered(&app.referee).await.map(|()| false) };
    work("look at the offers and invitations", HEARTBEAT, None, &stop, step).await;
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

pub async fn keep_playing(app: Arc<App>, stop: CancellationToken) -> anyhow::Result<()> {
    let (failed, news) = (Mutex::default(), app.referee.store.new_work());
    let play = || async { app.referee.play_computers_once(&mut *failed.lock().await).await };
    work("find the games that wait for the computer", POLL, Some(news), &stop, play).await;
    Ok(())
}

async fn keep_score(app: Arc<App>, stop: CancellationToken) -> anyhow::Result<()> {
    let step = || async { tournament::keep_up(&app.referee).await.map(|()| false) };
    work("bring the results up to date", POLL, None, &stop, step).await;
    Ok(())
}

/// Each game has a task of its own, so that a slow witness holds up no other.
async fn keep_asking(app: Arc<App>, stop: CancellationToken) -> anyhow::Result<()> {
    let asking: Mutex<HashMap<String, JoinHandle<()>>> = Mutex::default();
    let ask = |game: &String| {
        let (referee, game) = (Arc::clone(&app.referee), game.clone());
        tokio::spawn(async move {
            if referee.try_witness(&game).await.is_none() {
                tokio::time::sleep(HEARTBEAT).await;
            }
        })
    };
    let step = || async {
        let (due, mut asking) = (app.referee.games_to_ask().await?, asking.lock().await);
        asking.retain(|_, task| !task.is_finished());
        due.into_iter().for_each(|game| _ = asking.entry(game).or_insert_with_key(ask));
        Ok(false)
    };
    let news = Some(app.referee.store.new_work());
    work("find the games that wait for a witness", POLL, news, &stop, step).await;
    // What is sealed is stored, and is asked for again at the next start.
    asking.lock().await.values().for_each(JoinHandle::abort);
    Ok(())
}

/// Listens from now, before any work is begun that a signal would otherwise cut short.
#[cfg(unix)]
pub fn signals() -> anyhow::Result<impl Future<Output = anyhow::Result<()>>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminated, mut interrupted) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminated.recv() => Ok(()), _ = interrupted.recv() => Ok(()) }
    })
}

#[cfg(not(unix))]
pub fn signals() -> anyhow::Result<impl Future<Output = anyhow::Result<()>>> {
    Ok(async { Ok(tokio::signal::ctrl_c().await?) })
}
