//! The gateway: hello, identify or resume, heartbeats, and events.

use super::{APPLICATION, StandIn, TOKEN, World, user};
use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::http::Uri;
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

/// Members, presences and message content.
const PRIVILEGED: u64 = 1 << 1 | 1 << 8 | 1 << 15;

pub async fn connect(
    State(stand_in): State<StandIn>,
    uri: Uri,
    upgrade: WebSocketUpgrade,
) -> Response {
    stand_in.change(|world| {
        world.connections.push(uri.path().to_owned());
        if uri.query() != Some("v=10&encoding=json") {
            world.breaches.push(format!("no version of the gateway in {uri}"));
        }
    });
    upgrade.on_upgrade(move |socket| async move {
        converse(stand_in, socket).await;
    })
}

async fn converse(stand_in: StandIn, mut socket: WebSocket) -> Option<()> {
    let (sender, mut outgoing) = unbounded_channel();
    let interval = stand_in.world().heartbeat_interval.unwrap_or(41_250);
    sender.send(json!({ "op": 10, "d": { "heartbeat_interval": interval } })).ok()?;
    // The world takes the sender, and ends the connection by dropping it.
    let mut sender = Some(sender);
    loop {
        let sent = tokio::select! {
            event = outgoing.recv() => event?,
            heard = socket.recv() => {
                let heard: Value = serde_json::from_slice(&heard?.ok()?.into_data()).ok()?;
                if heard["op"] != 1 {
                    let sender = sender.take()?;
                    stand_in.change(|world| admit(world, &heard, sender));
                    continue;
                }
                stand_in.change(|world| world.heartbeats += 1);
                if stand_in.world().ignores_heartbeats {
                    continue;
                }
                json!({ "op": 11 })
            }
        };
        let frame = match sent["close"].as_u64() {
            Some(code) => Message::Close(Some(CloseFrame { code: code as u16, reason: "".into() })),
            None => Message::text(sent.to_string()),
        };
        socket.send(frame).await.ok()?;
    }
}

fn admit(world: &mut World, heard: &Value, socket: UnboundedSender<Value>) {
    let said = &heard["d"];
    // A session is named after its shard.
    let resumed = said["session_id"].as_str().and_then(|id| id.parse().ok());
    let number = resumed.or(said["shard"][0].as_u64()).unwrap_or(0);
    let shard = world.shards.entry(number).or_default();
    if let Some(code) = world.gateway_refuses {
        shard.socket = Some(socket);
        return shard.close(code);
    }
    if heard["op"] == 6 {
        let missed = shard.events.iter().skip(said["seq"].as_u64().unwrap_or(0) as usize);
        missed.for_each(|event| drop(socket.send(event.clone())));
        world.resumed += 1;
        shard.socket = Some(socket);
        return shard.dispatch("RESUMED", json!({}));
    }
    shard.socket = Some(socket);
    if !said["token"].as_str().is_some_and(|token| token.ends_with(TOKEN)) {
        return shard.close(4004);
    }
    if said["intents"].as_u64().is_none_or(|intents| intents & PRIVILEGED != 0) {
        world.breaches.push("a privileged intent".to_owned());
    }
    world.identified.push(said.clone());
    shard.sessions += 1;
    shard.events.clear();
    let resume_url = world.resume_url.clone().unwrap_or(format!("ws://{}/resume", world.address));
    let ready = json!({
        "v": 10, "user": user(APPLICATION), "guilds": [], "session_id": number.to_string(),
        "resume_gateway_url": resume_url, "shard": said["shard"],
        "application": { "id": APPLICATION.to_string(), "flags": 0 },
    });
    shard.dispatch("READY", ready);
}
