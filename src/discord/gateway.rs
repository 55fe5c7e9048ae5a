//! The connection to Discord, and the acknowledgement of each interaction.
//!
//! It has a thread to itself, so that no amount of refereeing or drawing can make an acknowledgement late.

use super::bot::Bot;
use super::call::Call;
use super::controls::Labels;
use super::courier::thread_deleted;
use super::login::{BAD_TOKEN, Login, is_passing, refusal};
use super::{answers, commands};
use crate::app::App;
use crate::channel::Channel;
use anyhow::bail;
use serenity::all::{
    ClientBuilder, ConnectionStage, Context, CreateInteractionResponse, EventHandler, GatewayError,
    GatewayIntents, GuildChannel, Http, Interaction, InteractionId, PartialGuildChannel, Ready,
    ShardManager,
};
use serenity::builder::Builder;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::sync::{RwLock, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

const LINK: &str = "the Discord gateway";
/// A form or a list of suggestions cannot be deferred, so past this it goes without what the database knows.
const PATIENCE: Duration = Duration::from_millis(1500);
/// How many answers are worked on at once, which bounds the memory that their pictures take.
const AT_ONCE: usize = 4;

struct Listener {
    bot: Arc<Bot>,
    /// The runtime that does the work.
    workers: Handle,
    turns: Arc<Semaphore>,
    /// Held for reading while an interaction is in hand.
    in_hand: RwLock<()>,
    /// The store knows these too; this spares a repeat its second answer.
    seen: quick_cache::sync::Cache<InteractionId, ()>,
    registers_commands: bool,
    was_ready: AtomicBool,
}

/// Runs the bot until told to stop, and finishes the work in hand.
pub async fn serve(app: Arc<App>, login: Login, stop: CancellationToken) -> anyhow::Result<()> {
    let bot = Arc::new(Bot {
        labels: Labels::read(&app.referee.templates)?,
        http: login.http(true)?,
        moderator_role: login.moderator_role,
        referee: Arc::clone(&app.referee),
        app,
    });
    let listener = Arc::new(Listener {
        bot: Arc::clone(&bot),
        workers: Handle::current(),
        turns: Arc::new(Semaphore::new(AT_ONCE)),
        in_hand: RwLock::default(),
        seen: quick_cache::sync::Cache::new(4096),
        registers_commands: login.shard == 0,
        was_ready: AtomicBool::default(),
    });
    let stop = stop.child_token();
    let stops_the_outbox = stop.clone().drop_guard();
    let listen = {
        let stop = stop.clone();
        move || {
            let _guard = stops_the_outbox;
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(listener.listen(&login, &stop))
        }
    };
    let listening = tokio::task::spawn_blocking(listen);
    bot.app.outbox.keep_sending(&*bot, &stop).await;
    listening.await?
}

/// Tries a request again after each of these waits, in milliseconds, while its failure may pass.
async fn persist<T, F: Future<Output = serenity::Result<T>>>(
    waits: &[u64],
    request: impl Fn() -> F,
) -> serenity::Result<T> {
    for wait in waits {
        match request().await {
            Err(error) if is_passing(&error) => sleep(Duration::from_millis(*wait)).await,
            settled => return settled,
        }
    }
    request().await
}

impl Listener {
    async fn listen(
        self: Arc<Self>,
        login: &Login,
        stop: &CancellationToken,
    ) -> anyhow::Result<()> {
        // GUILDS is not privileged, and brings word of a deleted thread.
        let client = ClientBuilder::new_with_http(login.http(false)?, GatewayIntents::GUILDS);
        let client = client.event_handler_arc(Arc::clone(&self)).into_future();
        let Some(client) = stop.run_until_cancelled(client).await else { return Ok(()) };
        let mut client = client?;
        login.check_gateway(&client.ws_url.lock().await)?;
        let shards = Arc::clone(&client.shard_manager);
        // Serenity reconnects by itself, and returns only when that cannot help.
        let lost = tokio::select! {
            lost = client.start_shard(login.shard, login.shards) => lost.err(),
            () = self.watch(&shards) => None,
            () = stop.cancelled() => None,
        };
        if let Some(error) = lost {
            let why = match error {
                serenity::Error::Gateway(GatewayError::InvalidAuthentication) => {
                    BAD_TOKEN.to_owned()
                }
                error => error.to_string(),
            };
            if !self.was_ready.load(Ordering::Relaxed) {
                bail!(why);
            }
            // The games by mail go on.
            self.bot.app.health.set_incoming(Channel::Discord, LINK, Ok(()));
            self.bot.app.health.set_incoming(Channel::Discord, LINK, Err(why));
            stop.cancelled().await;
        }
        let _finished = timeout(Duration::from_secs(20), self.in_hand.write()).await;
        timeout(Duration::from_secs(1), shards.shutdown_all()).await.ok();
        Ok(())
    }

    async fn watch(&self, shards: &ShardManager) {
        loop {
            sleep(Duration::from_secs(3)).await;
            let runners = shards.runners.lock().await;
            let up = runners.values().any(|runner| runner.stage == ConnectionStage::Connected);
            self.bot.app.health.set_incoming(
                Channel::Discord,
                LINK,
                up.then_some(()).ok_or("it is reconnecting".to_owned()),
            );
        }
    }

    async fn respond(&self, http: &Http, call: Call) -> anyhow::Result<()> {
        let (bot, call) = (Arc::clone(&self.bot), Arc::new(call));
        let ticket = (call.id, call.token.as_str());
        if let Some(bare) = answers::at_once(&bot, &call) {
            let asked = Arc::clone(&call);
            let informed =
                self.workers.spawn(async move { answers::at_once_informed(&bot, &asked).await });
            let informed = timeout(PATIENCE, informed).await.ok().and_then(Result::ok).flatten();
            return Self::acknowledge(http, ticket, informed.unwrap_or(bare)).await;
        }
        // A player who is shown "the interaction failed" must find that nothing was done.
        Self::acknowledge(http, ticket, call.deferral()).await?;
        let (asked, turns) = (Arc::clone(&call), Arc::clone(&self.turns));
        let answer = self.workers.spawn(async move {
            let _turn = turns.acquire().await;
            answers::answer(&bot, &asked).await.into_edit()
        });
        let answer = answer.await?;
        let edit = || answer.clone().execute(http, &call.token);
        // Whatever was done stands, and its public report is in the outbox.
        persist(&[500, 1_500, 4_000, 10_000], edit).await?;
        Ok(())
    }

    async fn acknowledge(
        http: &Http,
        ticket: (InteractionId, &str),
        response: CreateInteractionResponse,
    ) -> anyhow::Result<()> {
        const ALREADY_ACKNOWLEDGED: isize = 40060;
        let send = || response.clone().execute(http, ticket);
        match send().await {
            Err(error) if is_passing(&error) => sleep(Duration::from_millis(100)).await,
            settled => return Ok(settled?),
        }
        match persist(&[400, 1_000], send).await {
            // The first attempt got through after all.
            Err(error)
                if refusal(&error).is_some_and(|it| it.error.code == ALREADY_ACKNOWLEDGED) =>
            {
                Ok(())
            }
            settled => Ok(settled?),
        }
    }
}

#[serenity::async_trait]
impl EventHandler for Listener {
    async fn ready(&self, context: Context, ready: Ready) {
        tracing::info!("on Discord as {}", ready.user.name);
        self.bot.app.health.set_incoming(Channel::Discord, LINK, Ok(()));
        if self.was_ready.swap(true, Ordering::Relaxed) || !self.registers_commands {
            return;
        }
        let commands = commands::all();
        let register = || context.http.create_global_commands(&commands);
        if let Err(error) = persist(&[1_000, 10_000, 60_000, 300_000], register).await {
            tracing::error!("cannot register the commands with Discord: {error}");
        }
    }

    async fn interaction_create(&self, context: Context, interaction: Interaction) {
        let _in_hand = self.in_hand.read().await;
        let Some(call) = Call::read(interaction) else { return };
        if self.seen.get(&call.id).is_some() {
            return;
        }
        self.seen.insert(call.id, ());
        // Only the outermost words: a cause may quote a URL that holds the interaction's token.
        if let Err(error) = self.respond(&context.http, call).await {
            tracing::warn!("an answer did not reach its player: {error}");
        }
    }

    async fn thread_delete(
        &self,
        _: Context,
        thread: PartialGuildChannel,
        _: Option<GuildChannel>,
    ) {
        let _in_hand = self.in_hand.read().await;
        let bot = Arc::clone(&self.bot);
        let replaced = self.workers.spawn(async move { thread_deleted(&bot, thread.id).await });
        if let Ok(Err(error)) = replaced.await {
            tracing::error!("cannot replace a deleted thread: {error:#}");
        }
    }
}
