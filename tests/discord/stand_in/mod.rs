//! Discord, on loopback. It refuses what Discord would refuse, and keeps each refusal as a breach.

mod gateway;
mod limits;
mod pace;
mod rest;

pub use pace::Pace;

use axum::Router;
use axum::routing::get;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, watch};

pub const TOKEN: &str = "stand-in.token";
pub const APPLICATION: u64 = 900;

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub channel: u64,
    pub private: bool,
    pub body: Value,
    pub files: Vec<(String, Vec<u8>)>,
}

#[derive(Clone, Default)]
pub struct Channel {
    pub server: u64,
    /// A thread's channel.
    pub parent: Option<u64>,
    pub archived: bool,
    pub locked: bool,
    /// The bot may not post in it, nor in its threads.
    pub forbidden: bool,
    pub name: String,
    /// The member who opened a thread, unless the bot did.
    pub owner: Option<u64>,
    /// It holds only threads, each of which must have a tag.
    pub forum: bool,
    /// Those who were added to a thread.
    pub members: Vec<u64>,
}

/// An interaction, and what the bot has made of it.
#[derive(Clone)]
pub struct Exchange {
    pub kind: u64,
    pub sent: Instant,
    /// The first response, and how long it took.
    pub response: Option<(Value, Duration)>,
    /// The message that an edit changes.
    pub message: Message,
    pub edits: usize,
    pub expired: bool,
    /// The shard to which it went, and which of that shard's sessions.
    pub session: (u64, usize),
}

impl Exchange {
    pub fn is_answered(&self) -> bool {
        let defers = |response: &Value| response["type"] == 5 || response["type"] == 6;
        self.response.as_ref().is_some_and(|(response, _)| self.edits > 0 || !defers(response))
    }

    pub fn answer(&self) -> Option<Message> {
        let kind = self.response.as_ref()?.0["type"].as_u64()?;
        assert!(self.message.private || kind >= 8, "an answer is public");
        self.is_answered().then(|| self.message.clone())
    }
}

#[derive(Default)]
struct Shard {
    sessions: usize,
    /// The session's events, so that a resumed connection gets those that it missed.
    events: Vec<Value>,
    socket: Option<mpsc::UnboundedSender<Value>>,
}

impl Shard {
    fn dispatch(&mut self, name: &str, data: Value) {
        let event = json!({ "op": 0, "s": self.events.len() + 1, "t": name, "d": data });
        self.events.push(event.clone());
        self.socket.take_if(|socket| socket.send(event).is_err());
    }

    fn close(&mut self, code: u16) {
        self.socket.take().map(|socket| socket.send(json!({ "close": code })));
    }
}

/// The next request whose path holds `path` fails.
pub struct Fault {
    pub path: &'static str,
    pub status: u16,
    /// It takes effect all the same.
    pub after_acting: bool,
}

#[derive(Default)]
pub struct World {
    pub channels: HashMap<u64, Channel>,
    pub posts: Vec<Message>,
    pub exchanges: HashMap<u64, Exchange>,
    pub commands: Value,
    pub faults: Vec<Fault>,
    /// Every post fails with 503.
    pub outage: bool,
    pub closed_dms: bool,
    pub uploads_limited: bool,
    /// The server's filter refuses any new name for a thread.
    pub filters_names: bool,
    /// What Discord sends in place of its answer to a post or a new thread.
    pub odd_answer: Option<Value>,
    pub pace: Pace,
    /// The path of every connection to the gateway.
    pub connections: Vec<String>,
    /// The gateway closes each connection with this code, once the bot has spoken.
    pub gateway_refuses: Option<u16>,
    pub resume_url: Option<String>,
    /// In milliseconds.
    pub heartbeat_interval: Option<u64>,
    pub heartbeats: usize,
    pub ignores_heartbeats: bool,
    pub breaches: Vec<String>,
    pub identified: Vec<Value>,
    pub resumed: usize,
    /// Edits refused for an expired token, and posts refused in an outage.
    pub turned_away: usize,
    /// Posts that came again with their nonce, and so were not shown again.
    pub repeated_posts: usize,
    address: String,
    last_id: u64,
    shards: HashMap<u64, Shard>,
}

#[derive(Clone)]
pub struct StandIn {
    world: Arc<Mutex<World>>,
    changes: watch::Sender<()>,
}

impl World {
    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn shard_of(&self, server: u64) -> u64 {
        let shards = self.identified.last().and_then(|said| said["shard"][1].as_u64());
        (server >> 22) % shards.unwrap_or(1)
    }

    /// How many times this shard has identified.
    pub fn session(&self, shard: u64) -> usize {
        self.shards.get(&shard).map_or(0, |shard| shard.sessions)
    }

    /// To the shard of the event's server.
    pub fn dispatch(&mut self, name: &str, data: Value) {
        let shard = self.shard_of(data["guild_id"].as_str().unwrap().parse().unwrap());
        self.shards.entry(shard).or_default().dispatch(name, data);
    }

    /// Sends anything at all, outside the session's events.
    pub fn send_raw(&mut self, payload: Value) {
        for socket in self.shards.values().filter_map(|shard| shard.socket.as_ref()) {
            socket.send(payload.clone()).ok();
        }
    }

    /// Cuts the connection without a word.
    pub fn drop_gateway(&mut self) {
        self.shards.values_mut().for_each(|shard| shard.socket = None);
    }

    pub fn close_gateway(&mut self, code: u16) {
        self.shards.values_mut().for_each(|shard| shard.close(code));
    }
}

impl StandIn {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let world = World { address, last_id: 1 << 60, ..World::default() };
        let stand_in =
            Self { world: Arc::new(Mutex::new(world)), changes: watch::Sender::default() };
        let routes = Router::new().route("/socket", get(gateway::connect));
        let routes = routes.route("/resume", get(gateway::connect)).fallback(rest::answer);
        let routes = routes.layer(axum::extract::DefaultBodyLimit::disable());
        let listener =
            axum::serve::ListenerExt::tap_io(listener, |it| it.set_nodelay(true).unwrap());
        tokio::spawn(axum::serve(listener, routes.with_state(stand_in.clone())).into_future());
        stand_in
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.world().address)
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut World) -> T) -> T {
        let result = change(&mut self.world());
        self.changes.send_replace(());
        result
    }

    /// Waits until `found` finds something, and fails at once on a breach.
    pub async fn until<T>(&self, what: &str, found: impl Fn(&World) -> Option<T>) -> T {
        let mut changes = self.changes.subscribe();
        let deadline = tokio::time::Instant::now() + Duration::from_secs(90);
        loop {
            {
                let world = self.world();
                assert!(world.breaches.is_empty(), "Discord would refuse: {:#?}", world.breaches);
                if let Some(found) = found(&world) {
                    return found;
                }
            }
            let waited = tokio::time::timeout_at(deadline, changes.changed()).await;
            assert!(waited.is_ok(), "waited in vain for {what}");
        }
    }
}

pub fn user(id: u64) -> Value {
    json!({
        "id": id.to_string(), "username": format!("member{id}"), "discriminator": "0",
        // Discord's description allows the null, and serenity's models do not.
        "avatar_decoration_data": { "asset": "a_0123456789abcdef0123456789abcdef", "sku_id": null },
    })
}

impl Message {
    /// The content and every embed.
    pub fn text(&self) -> String {
        let embeds = list(&self.body["embeds"]).iter().map(|embed| &embed["description"]);
        let parts = [&self.body["content"]].into_iter().chain(embeds).filter_map(Value::as_str);
        parts.collect::<Vec<_>>().join("\n")
    }

    pub fn controls(&self) -> impl Iterator<Item = &Value> {
        list(&self.body["components"]).iter().flat_map(|row| list(&row["components"]))
    }

    pub fn pinged(&self) -> Vec<u64> {
        let allowed =
            list(&self.body["allowed_mentions"]["users"]).iter().filter_map(Value::as_str);
        let content = self.body["content"].as_str().unwrap_or_default();
        let named = allowed.filter(|id| content.contains(&format!("<@{id}>")));
        named.map(|id| id.parse().unwrap()).collect()
    }

    /// As Discord would send it back.
    pub fn to_json(&self) -> Value {
        json!({
            "id": self.body["id"].as_str().unwrap_or("1"), "channel_id": self.channel.to_string(), "author": user(APPLICATION),
            "content": "", "timestamp": "2026-01-01T00:00:00Z", "tts": false, "pinned": false,
            "mention_everyone": false, "mentions": [], "mention_roles": [], "attachments": [],
            "embeds": [], "type": 0, "flags": if self.private { 64 } else { 0 },
        })
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
