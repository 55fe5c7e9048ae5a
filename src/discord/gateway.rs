//! Keeping a connection to Discord's gateway: heartbeats, resuming, and what each close code calls for.

use super::api::Failure;
use super::login::{BAD_TOKEN, Login};
use futures_util::{SinkExt, StreamExt};
use jiff::Timestamp;
use reqwest::{Client, StatusCode, Upgraded, Url};
use serde_json::{Value, json};
use serenity::all::GatewayIntents;
use serenity::constants::Opcode;
use std::time::Duration;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Message, Role};
use tokio_util::sync::CancellationToken;

/// Discord resets the token of a bot that begins over 1,000 sessions in a day. This allows 720.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// Discord's least time between one new session and the next.
const BETWEEN_SESSIONS: Duration = Duration::from_secs(5);
const READY_WITHIN: Duration = Duration::from_secs(30);
/// After this many attempts to resume a session, its address is taken to be dead.
const MOST_RESUMES: u32 = 4;

type Socket = WebSocketStream<Upgraded>;

pub enum Event {
    /// A session has begun or been resumed.
    Up,
    Down(String),
    /// Every event that Discord sent before this time has been passed on.
    Heard(Timestamp),
    /// One of Discord's own events, by name.
    Dispatch(String, Value),
}

pub struct Gateway<'a> {
    login: &'a Login,
    client: Client,
    address: Url,
    session: Option<Session>,
    identified: Option<Instant>,
    tell: &'a mut dyn FnMut(Event),
}

struct Session {
    id: String,
    address: Url,
    last_event: u64,
    /// Since it last worked.
    resumes: u32,
}

/// Why a connection ended, by what must be done next.
#[derive(Debug)]
enum Ended {
    Resume(String),
    NewSession(String),
    GiveUp(String),
}

/// Discord's table of close codes.
fn closed(code: u16) -> Ended {
    let said = format!("Discord closed it with code {code}");
    let fix = match code {
        4003 | 4007 | 4009 => return Ended::NewSession(said),
        4004 => return Ended::GiveUp(BAD_TOKEN.to_owned()),
        4010 => "it refuses this shard. Check discord.shard and discord.shards",
        4011 => "the bot is in too many servers for its shards. Raise discord.shards",
        4012 => "it no longer offers this version of its gateway. Upgrade risorgimento",
        4013 | 4014 => "it refuses the intents that the bot asks for. Upgrade risorgimento",
        _ => return Ended::Resume(said),
    };
    Ended::GiveUp(format!("{said}: {fix}"))
}

/// The first attempt is made at once, since a player's command lasts only three seconds.
fn pause_after(failures: u32) -> Duration {
    let doubled = |times| Duration::from_secs(2u64.saturating_pow(times));
    failures.checked_sub(1).map_or(Duration::ZERO, doubled).min(LONGEST_PAUSE)
}

fn random_part(of: Duration) -> Duration {
    of.mul_f64(f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX))
}

fn broken(error: impl std::fmt::Display) -> Ended {
    Ended::Resume(format!("the connection broke ({error})"))
}

async fn send(socket: &mut Socket, op: Opcode, data: Value) -> Result<(), Ended> {
    socket.send(Message::text(json!({ "op": op, "d": data }).to_string())).await.map_err(broken)
}

impl<'a> Gateway<'a> {
    pub fn new(
        login: &'a Login,
        address: Url,
        tell: &'a mut dyn FnMut(Event),
    ) -> anyhow::Result<Self> {
        Ok(Self { login, client: login.client()?, address, session: None, identified: None, tell })
    }

    /// Stays connected until told to stop, or says why no further attempt can help.
    pub async fn run(mut self, stop: &CancellationToken) -> Result<(), String> {
        let (mut failures, mut next) = (0, Instant::now());
        while stop.run_until_cancelled(sleep_until(next)).await.is_some() {
            let why = match self.connect_once(stop).await {
                Ok(()) => break,
                Err(Ended::GiveUp(why)) => return Err(why),
                Err(Ended::Resume(why)) => why,
                Err(Ended::NewSession(why)) => {
                    self.session = None;
                    why
                }
            };
            (self.tell)(Event::Down(why));
            self.session.take_if(|session| session.resumes >= MOST_RESUMES);
            // Only a connection that has lasted ends the back-off: one may fail just after READY.
            if next.elapsed() > LONGEST_PAUSE {
                failures = 0;
            }
            let pause = pause_after(failures);
            next = Instant::now() + pause + random_part(pause / 4);
            if let (None, Some(identified)) = (&self.session, self.identified) {
                next = next.max(identified + BETWEEN_SESSIONS);
            }
            failures += 1;
        }
        Ok(())
    }

    async fn connect_once(&mut self, stop: &CancellationToken) -> Result<(), Ended> {
        let Some(opened) = stop.run_until_cancelled(self.open()).await else { return Ok(()) };
        let mut socket = opened?;
        let ended = stop.run_until_cancelled(self.converse(&mut socket)).await.unwrap_or(Ok(()));
        // A normal close ends the session, and any other leaves it to be resumed.
        let code = if ended.is_ok() { CloseCode::Normal } else { CloseCode::Library(4000) };
        let close = socket.close(Some(CloseFrame { code, reason: "".into() }));
        timeout(Duration::from_millis(500), close).await.ok();
        ended
    }

    /// The HTTP client makes the connection, so that it has the same TLS and follows no redirect.
    async fn open(&mut self) -> Result<Socket, Ended> {
        let address = self.session.as_mut().map_or(&self.address, |session| {
            session.resumes += 1;
            &session.address
        });
        let unreached = |error: reqwest::Error| Ended::Resume(Failure::from(error).to_string());
        let request = (self.client.get(address.clone()))
            .header("connection", "Upgrade")
            .header("upgrade", "websocket")
            .header("sec-websocket-version", "13")
            .header("sec-websocket-key", generate_key());
        let response = request.send().await.map_err(unreached)?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return Err(Ended::Resume(format!("Discord answered {}", response.status())));
        }
        let stream = response.upgrade().await.map_err(unreached)?;
        Ok(WebSocketStream::from_raw_socket(stream, Role::Client, None).await)
    }

    /// Returns only when the connection has ended.
    async fn converse(&mut self, socket: &mut Socket) -> Result<(), Ended> {
        let ready_by = Instant::now() + READY_WITHIN;
        let (mut ready, mut interval, mut next_beat) = (false, None, ready_by);
        // Whether the last regular heartbeat was acknowledged, and when the first that is not left.
        let (mut alive, mut awaited) = (true, None);
        loop {
            let beat = tokio::select! {
                // What has arrived is read first, so that a busy machine is not taken for a dead line.
                biased;
                payload = receive(socket) => {
                    let mut payload = payload?;
                    match serde_json::from_value(payload["op"].take()) {
                        Ok(Opcode::Hello) => {
                            let every = payload["d"]["heartbeat_interval"].as_f64();
                            let every = every.unwrap_or(41_250.0).clamp(100.0, 120_000.0);
                            let every = *interval.insert(Duration::from_millis(every as u64));
                            next_beat = Instant::now() + random_part(every);
                            self.introduce(socket).await?;
                            false
                        }
                        Ok(Opcode::Dispatch) => {
                            let begins = self.dispatch(payload);
                            ready |= begins;
                            begins
                        }
                        Ok(Opcode::Heartbeat) => true,
                        Ok(Opcode::HeartbeatAck) => {
                            alive = true;
                            awaited.take().map(Event::Heard).into_iter().for_each(&mut *self.tell);
                            false
                        }
                        Ok(Opcode::InvalidSession) if payload["d"] != true => {
                            return Err(Ended::NewSession("Discord ended the session".into()));
                        }
                        Ok(Opcode::InvalidSession | Opcode::Reconnect) => {
                            return Err(Ended::Resume("Discord asked for a new connection".into()));
                        }
                        _ => {
                            tracing::warn!("Discord's gateway sent an operation that is not known");
                            false
                        }
                    }
                }
                () = sleep_until(ready_by), if !ready => {
                    return Err(Ended::Resume("Discord did not begin a session".into()));
                }
                () = sleep_until(next_beat), if interval.is_some() => {
                    if !std::mem::take(&mut alive) {
                        return Err(Ended::Resume("a heartbeat was not acknowledged".into()));
                    }
                    next_beat = Instant::now() + interval.unwrap_or_default();
                    true
                }
            };
            if beat {
                awaited = awaited.or(ready.then(Timestamp::now));
                let last_event = self.session.as_ref().map(|session| session.last_event);
                send(socket, Opcode::Heartbeat, json!(last_event)).await?;
            }
        }
    }

    async fn introduce(&mut self, socket: &mut Socket) -> Result<(), Ended> {
        let token = &self.login.token;
        if let Some(Session { id, last_event, .. }) = &self.session {
            let resume = json!({ "token": token, "session_id": id, "seq": last_event });
            return send(socket, Opcode::Resume, resume).await;
        }
        self.identified = Some(Instant::now());
        let name = env!("CARGO_PKG_NAME");
        let identify = json!({
            "token": token,
            // It is not privileged, and brings word of a deleted thread.
            "intents": GatewayIntents::GUILDS.bits(),
            "shard": self.login.shard(),
            "properties": { "os": std::env::consts::OS, "browser": name, "device": name },
        });
        send(socket, Opcode::Identify, identify).await
    }

    /// Passes an event on, and says whether it shows the session to be working.
    fn dispatch(&mut self, mut payload: Value) -> bool {
        let (data, name) = (payload["d"].take(), payload["t"].as_str().unwrap_or_default());
        if name == "READY" {
            let named = data["resume_gateway_url"].as_str();
            let address = named.and_then(|it| self.login.gateway_at(it)).unwrap_or_else(|| {
                tracing::warn!("the address for resuming is not one that the bot may use");
                self.address.clone()
            });
            let begun = |id: &str| Session { id: id.into(), address, last_event: 0, resumes: 0 };
            self.session = data["session_id"].as_str().map(begun);
        }
        let begins = name == "READY" || name == "RESUMED";
        if let Some(session) = &mut self.session {
            session.last_event = payload["s"].as_u64().unwrap_or(session.last_event);
            if begins {
                session.resumes = 0;
            }
        }
        (self.tell)(Event::Dispatch(name.to_owned(), data));
        if begins {
            (self.tell)(Event::Up);
        }
        begins
    }
}

/// The next payload, which is an object.
async fn receive(socket: &mut Socket) -> Result<Value, Ended> {
    loop {
        let frame = socket.next().await.ok_or_else(|| broken("it was cut"))?.map_err(broken)?;
        let bytes = match frame {
            Message::Close(frame) => return Err(closed(frame.map_or(1005, |it| it.code.into()))),
            Message::Ping(_) | Message::Pong(_) => continue,
            frame => frame.into_data(),
        };
        match serde_json::from_slice(&bytes) {
            Ok(payload @ Value::Object(_)) => return Ok(payload),
            // Its text may hold a token or a player's orders.
            _ => tracing::warn!("Discord's gateway sent {} bytes that cannot be read", bytes.len()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_close_code_is_met_as_discords_table_says() {
        for code in [1000, 1001, 1006, 4000, 4001, 4002, 4005, 4008, 4999] {
            assert!(matches!(closed(code), Ended::Resume(_)), "{code}");
        }
        for code in [4003, 4007, 4009] {
            assert!(matches!(closed(code), Ended::NewSession(_)), "{code}");
        }
        for code in [4004, 4010, 4011, 4012, 4013, 4014] {
            assert!(matches!(closed(code), Ended::GiveUp(_)), "{code}");
        }
    }

    #[test]
    fn a_day_of_failures_stays_within_discords_thousand_sessions() {
        let pauses: Duration = (0..1_000).map(pause_after).sum();
        assert!(pauses > Duration::from_hours(24));
    }
}
