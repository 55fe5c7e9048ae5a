//! What the bot does with each event from the gateway, and above all the answer to an interaction.
//!
//! It has a thread to itself, so that no amount of refereeing or drawing can make an acknowledgement late.

use super::api::{Api, Failure, Request};
use super::bot::Bot;
use super::call::{Call, Ticket};
use super::controls::Labels;
use super::courier::thread_deleted;
use super::gateway::{Event, Gateway};
use super::login::{BAD_TOKEN, Login};
use super::shards::note_heard;
use super::{answers, commands};
use crate::app::App;
use crate::channel::Channel;
use anyhow::{Result, ensure};
use jiff::Timestamp;
use reqwest::Method;
use serde_json::Value;
use serenity::all::{CreateInteractionResponse, InteractionId};
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

const GATEWAY: &str = "the Discord gateway";
const ANSWERING: &str = "answering on Discord";
/// A form or a list of suggestions cannot be deferred, so past this it goes without what the database knows.
const PATIENCE: Duration = Duration::from_millis(1500);
/// Discord takes an acknowledgement for 3 seconds, and an answer for 15 minutes.
const TO_ACKNOWLEDGE: Duration = Duration::from_millis(2500);
const TO_ANSWER: Duration = Duration::from_mins(15);
/// How many answers are worked on at once, which bounds the memory that their pictures take.
const AT_ONCE: usize = 4;

/// Runs the bot until told to stop, and finishes the work in hand.
pub async fn serve(app: Arc<App>, login: Login, stop: CancellationToken) -> Result<()> {
    app.health.set_incoming(Channel::Discord, GATEWAY, Err("it has yet to connect".to_owned()));
    let bot = Arc::new(Bot {
        labels: Labels::read(&app.referee.templates)?,
        api: login.api()?,
        moderator_role: login.moderator_role,
        member_role: login.member_role,
        referee: Arc::clone(&app.referee),
        app,
    });
    let responder = Arc::new(Responder {
        bot: Arc::clone(&bot),
        api: login.api()?,
        workers: Handle::current(),
        turns: Semaphore::new(AT_ONCE),
    });
    let stop = stop.child_token();
    let listen = {
        let stop = stop.clone();
        move || {
            let _stops_the_outbox = stop.drop_guard_ref();
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(listen(responder, &login, &stop))
        }
    };
    let listening = tokio::task::spawn_blocking(listen);
    bot.app.outbox.keep_sending(&*bot, &stop).await;
    listening.await?
}

async fn listen(responder: Arc<Responder>, login: &Login, stop: &CancellationToken) -> Result<()> {
    let found = stop.run_until_cancelled(login.gateway(&responder.api)).await;
    let Some(address) = found.transpose()? else { return Ok(()) };
    let mut listener = Listener {
        responder,
        shard: login.shard(),
        was_ready: false,
        seen: quick_cache::unsync::Cache::new(4096),
        unsettled: Vec::new(),
        in_hand: JoinSet::new(),
    };
    let ended = Gateway::new(login, address, &mut |event| listener.hear(event))?.run(stop).await;
    if let Err(why) = ended {
        // A mistyped token is best met while the host is watching.
        ensure!(listener.was_ready || why != BAD_TOKEN, why);
        // The games by mail go on.
        listener.hear(Event::Down(format!("{why}. Then restart `serve`")));
        stop.cancelled().await;
    }
    let finished = async { while listener.in_hand.join_next().await.is_some() {} };
    timeout(Duration::from_secs(20), finished).await.ok();
    Ok(())
}

struct Listener {
    responder: Arc<Responder>,
    shard: (u32, u32),
    was_ready: bool,
    /// The store knows these too; this spares a repeat its second answer.
    seen: quick_cache::unsync::Cache<InteractionId, ()>,
    /// When each interaction came that the referee has yet to see. Its task holds the time.
    unsettled: Vec<Weak<Timestamp>>,
    in_hand: JoinSet<()>,
}

impl Listener {
    fn hear(&mut self, event: Event) {
        while self.in_hand.try_join_next().is_some() {}
        self.unsettled.retain(|came| came.strong_count() > 0);
        let bot = Arc::clone(&self.responder.bot);
        match event {
            Event::Up => bot.app.health.set_incoming(Channel::Discord, GATEWAY, Ok(())),
            Event::Down(why) => {
                if bot.app.health.is_down(GATEWAY) {
                    tracing::warn!("{GATEWAY} is still down: {why}");
                }
                bot.app.health.set_incoming(Channel::Discord, GATEWAY, Err(why));
            }
            Event::Heard(time) => {
                let unsettled = self.unsettled.iter().filter_map(Weak::upgrade);
                let (time, shard) = (unsettled.fold(time, |a, b| a.min(*b)), self.shard);
                self.work("note what the gateway has heard", async move {
                    note_heard(&bot.app, shard, time).await
                });
            }
            Event::Dispatch(name, data) => match (name.as_str(), data["id"].as_str()) {
                ("READY", _) => self.ready(&data),
                ("INTERACTION_CREATE", _) => self.interaction(&data),
                ("THREAD_DELETE", Some(thread)) => {
                    let thread = thread.to_owned();
                    self.work("replace a deleted thread", async move {
                        thread_deleted(&bot, &thread).await
                    });
                }
                ("THREAD_DELETE", None) => tracing::warn!("Discord named no thread as deleted"),
                _ => {}
            },
        }
    }

    fn work(&mut self, what: &'static str, job: impl Future<Output = Result<()>> + Send + 'static) {
        let logged = async move {
            if let Err(error) = job.await {
                tracing::error!("cannot {what}: {error:#}");
            }
        };
        self.in_hand.spawn_on(logged, &self.responder.workers);
    }

    fn ready(&mut self, ready: &Value) {
        tracing::info!("on Discord as {}", ready["user"]["username"].as_str().unwrap_or("a bot"));
        if std::mem::replace(&mut self.was_ready, true) || self.shard.0 != 0 {
            return;
        }
        let application = ready["application"]["id"].as_str().unwrap_or_default();
        let path = format!("/applications/{application}/commands");
        let request = Request::new(Method::PUT, path, commands::all());
        let responder = Arc::clone(&self.responder);
        tokio::spawn(async move {
            if let Err(error) = responder.api.persist(&request, Duration::MAX).await {
                tracing::error!("cannot register the commands with Discord: {error}");
            }
        });
    }

    fn interaction(&mut self, interaction: &Value) {
        let Some(call) = Call::read(interaction) else {
            return tracing::warn!("an interaction came with no id or token to answer it by");
        };
        if self.seen.get(&call.ticket.id).is_some() {
            return;
        }
        self.seen.insert(call.ticket.id, ());
        let (responder, came) = (Arc::clone(&self.responder), Arc::new(Timestamp::now()));
        self.unsettled.push(Arc::downgrade(&came));
        self.in_hand.spawn(async move {
            if let Err(error) = responder.respond(Arc::new(call), came).await {
                tracing::warn!("an answer did not reach its player: {error}");
            }
        });
    }
}

struct Responder {
    bot: Arc<Bot>,
    /// Its connections belong to the listener's thread.
    api: Api,
    /// The runtime that does the work.
    workers: Handle,
    turns: Semaphore,
}

impl Responder {
    async fn respond(self: Arc<Self>, call: Arc<Call>, came: Arc<Timestamp>) -> Result<()> {
        let (this, asked) = (Arc::clone(&self), Arc::clone(&call));
        if let Some(bare) = answers::at_once(&self.bot, &call) {
            let informed = async move { answers::at_once_informed(&this.bot, &asked).await };
            let informed = timeout(PATIENCE, self.workers.spawn(informed)).await;
            let response = informed.ok().and_then(Result::ok).flatten().unwrap_or(bare);
            return self.acknowledge(&call.ticket, response, &came).await;
        }
        // A player who is shown "the interaction failed" must find that nothing was done.
        self.acknowledge(&call.ticket, call.deferral(), &came).await?;
        let answer = self.workers.spawn(async move {
            let _turn = this.turns.acquire().await;
            answers::answer(&this.bot, &asked).await
        });
        let answer = answer.await?;
        // Whatever was done stands, and its public report is in the outbox.
        drop(came);
        match self.api.persist(&answer.clone().into_edit(&call.ticket), TO_ANSWER).await {
            Err(failure) if failure.is_about_files() => {
                let bare = self.bot.without_files(answer, &failure)?.into_edit(&call.ticket);
                self.api.persist(&bare, TO_ANSWER).await?
            }
            sent => sent?,
        };
        Ok(())
    }

    async fn acknowledge(
        self: &Arc<Self>,
        Ticket { id, token, .. }: &Ticket,
        response: CreateInteractionResponse,
        came: &Arc<Timestamp>,
    ) -> Result<()> {
        const ALREADY_ACKNOWLEDGED: u64 = 40060;
        let path = format!("/interactions/{id}/{token}/callback");
        let request = Request::new(Method::POST, path, response);
        match self.api.send(&request).await {
            Err(failure) if failure.is_passing() => {}
            settled => return Ok(settled.map(drop)?),
        }
        match self.api.persist(&request, TO_ACKNOWLEDGE).await {
            // The first attempt got through after all.
            Err(failure) if failure.code() == Some(ALREADY_ACKNOWLEDGED) => Ok(()),
            Err(failure) if failure.is_passing() => {
                self.await_recovery(&failure, Arc::clone(came));
                Err(failure.into())
            }
            settled => Ok(settled.map(drop)?),
        }
    }

    /// The gateway may hear players whom the API cannot answer, and they can then give no orders.
    fn await_recovery(self: &Arc<Self>, failure: &Failure, came: Arc<Timestamp>) {
        let health = Arc::clone(&self.bot.app.health);
        if health.is_down(ANSWERING) {
            return;
        }
        health.set_incoming(Channel::Discord, ANSWERING, Err(failure.to_string()));
        let this = Arc::clone(self);
        tokio::spawn(async move {
            this.api.persist(&Request::get("/users/@me"), Duration::MAX).await.ok();
            health.set_incoming(Channel::Discord, ANSWERING, Ok(()));
            drop(came);
        });
    }
}
