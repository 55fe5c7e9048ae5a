//! The HTTP API.

use super::{APPLICATION, Channel, Message, StandIn, TOKEN, World, limits, user};
use axum::Json;
use axum::extract::{FromRequest, Multipart, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use std::io::Write;
use std::time::Duration;

/// A status, Discord's own code, and words.
type Refusal = (u16, u32, String);
type Answer = Result<Value, Refusal>;

const SECOND: Duration = Duration::from_secs(1);
const INVALID_BODY: u32 = 50035;

fn refuse(status: u16, code: u32, words: &str) -> Answer {
    Err((status, code, words.to_owned()))
}

fn invalid(breach: String) -> Refusal {
    (400, INVALID_BODY, breach)
}

pub async fn answer(State(stand_in): State<StandIn>, request: Request) -> Response {
    let method = request.method().to_string();
    let path = request.uri().path().trim_start_matches("/api/v10").to_owned();
    let known =
        request.headers().get("authorization").is_some_and(|it| *it == format!("Bot {TOKEN}"));
    let agent = request.headers().get("user-agent");
    let named = agent.is_some_and(|it| it.as_bytes().starts_with(b"DiscordBot (http"));
    let Some(sent) = read(request).await else { return StatusCode::BAD_REQUEST.into_response() };
    keep(&method, &path, &sent.body);
    stand_in.change(|world| world.pace.asked.push(path.clone()));
    let mut changes = stand_in.changes.subscribe();
    while stand_in.world().pace.stalled.contains(&path) {
        changes.changed().await.ok();
    }
    let headers = match stand_in.change(|world| world.pace.admit(&path, &mut world.breaches)) {
        Ok(headers) => headers,
        Err(refusal) => return *refusal,
    };
    let answer = stand_in.change(|world| {
        let answer = match known || path == "/gateway" {
            _ if !named => Err(invalid("no valid User-Agent".to_owned())),
            true => world.with_faults(&method, &path, sent),
            false => refuse(401, 0, "401: Unauthorized"),
        };
        if let Err((_, INVALID_BODY, breach)) = &answer {
            world.breaches.push(format!("{method} {path}: {breach}"));
        }
        let odd = world.odd_answer.clone().filter(|_| path.starts_with("/channels"));
        answer.map(|answer| odd.unwrap_or(answer))
    });
    match answer {
        Ok(Value::Null) => StatusCode::NO_CONTENT.into_response(),
        Ok(value) => (headers, Json(value)).into_response(),
        Err((status, code, message)) => {
            let body = json!({ "code": code, "message": message });
            (StatusCode::from_u16(status).unwrap(), headers, Json(body)).into_response()
        }
    }
}

/// Nothing, if the bot was killed as it wrote.
async fn read(request: Request) -> Option<Message> {
    let mut sent = Message::default();
    if request.headers().get("content-type").is_none_or(|it| it == "application/json") {
        let bytes = axum::body::to_bytes(request.into_body(), usize::MAX).await.ok()?;
        sent.body = serde_json::from_slice(&bytes).unwrap_or_default();
        return Some(sent);
    }
    let mut parts = Multipart::from_request(request, &()).await.ok()?;
    while let Some(part) = parts.next_field().await.ok()? {
        match part.file_name().map(str::to_owned) {
            Some(name) if part.name()? == format!("files[{}]", sent.files.len()) => {
                sent.files.push((name, part.bytes().await.ok()?.to_vec()));
            }
            _ => sent.body = serde_json::from_slice(&part.bytes().await.ok()?).ok()?,
        }
    }
    Some(sent)
}

/// For the check against Discord's own description of its API.
fn keep(method: &str, path: &str, body: &Value) {
    if let Some(file) = std::env::var_os("RISORGIMENTO_DISCORD_REQUESTS") {
        let mut file = std::fs::File::options().create(true).append(true).open(file).unwrap();
        let line = format!("{}\n", json!({ "method": method, "path": path, "body": body }));
        file.write_all(line.as_bytes()).unwrap();
    }
}

impl Channel {
    pub fn kind(&self) -> u64 {
        self.parent.map_or(if self.forum { 15 } else { 0 }, |_| 11)
    }

    fn to_json(&self, id: u64) -> Value {
        json!({
            "id": id.to_string(), "type": self.kind(), "name": self.name, "guild_id": self.server.to_string(),
            "parent_id": self.parent.map(|id| id.to_string()),
            "owner_id": self.owner.unwrap_or(APPLICATION).to_string(),
            "thread_metadata": { "archived": self.archived, "locked": self.locked },
            "flags": if self.forum { 1 << 4 } else { 0 },
            "available_tags": [{ "id": "7", "moderated": true }, { "id": "8", "moderated": false }],
        })
    }
}

impl World {
    fn with_faults(&mut self, method: &str, path: &str, sent: Message) -> Answer {
        if self.outage && path.starts_with("/channels") {
            self.turned_away += 1;
            return refuse(503, 0, "Service Unavailable");
        }
        if self.uploads_limited && !sent.files.is_empty() {
            return refuse(403, 400_001, "Access to file uploads has been limited for this guild");
        }
        let Some(index) = self.faults.iter().position(|fault| path.contains(fault.path)) else {
            return self.route(method, path, sent);
        };
        let fault = self.faults.remove(index);
        if fault.after_acting {
            self.route(method, path, sent)?;
        }
        refuse(fault.status, 0, "An injected fault")
    }

    fn route(&mut self, method: &str, path: &str, sent: Message) -> Answer {
        let number = |text: &str| text.trim_start_matches("token").parse::<u64>().unwrap_or(0);
        match (method, path.split('/').skip(1).collect::<Vec<_>>().as_slice()) {
            ("GET", ["gateway"]) => Ok(json!({ "url": format!("ws://{}/socket", self.address) })),
            ("GET", ["oauth2", "applications", "@me"]) => Ok(json!({
                "id": APPLICATION.to_string(), "name": "Referee", "description": "",
                "bot_public": false, "bot_require_code_grant": false, "verify_key": "",
            })),
            ("GET", ["users", "@me"]) => Ok(user(APPLICATION)),
            ("GET", ["guilds", id, "threads", "active"]) => Ok(self.active_threads(number(id))),
            ("PUT", ["applications", id, "commands"]) if number(id) == APPLICATION => {
                limits::commands(&sent.body, 100).map_err(invalid)?;
                self.commands = sent.body;
                Ok(json!([]))
            }
            ("POST", ["interactions", id, _, "callback"]) => self.respond(number(id), sent.body),
            ("PATCH", ["webhooks", _, token, "messages", "@original"]) => {
                self.edit(number(token), sent)
            }
            ("GET", ["guilds", _, "members", id]) => {
                Ok(json!({ "nick": null, "user": user(number(id)) }))
            }
            ("GET", ["channels", id]) => Ok(self.reachable(number(id))?.to_json(number(id))),
            ("PATCH", ["channels", id]) => self.change_thread(number(id), &sent.body),
            ("PUT", ["channels", id, "thread-members", member]) => {
                self.unarchived(number(id))?.members.push(number(member));
                Ok(Value::Null)
            }
            ("PATCH", ["channels", channel, "messages", id]) => {
                self.change_post(number(channel), id, &sent.body)
            }
            ("POST", ["channels", id, "threads"]) => self.open_thread(number(id), &sent.body),
            ("POST", ["channels", id, "messages"]) => {
                self.post(Message { channel: number(id), ..sent })
            }
            // A member's direct messages have the member's id.
            ("POST", ["users", "@me", "channels"]) => {
                let member = number(sent.body["recipient_id"].as_str().unwrap_or_default());
                self.channels.insert(member, Channel::default());
                Ok(json!({ "id": member.to_string(), "type": 1, "recipients": [user(member)] }))
            }
            _ => Err(invalid("no such route".to_owned())),
        }
    }

    fn respond(&mut self, id: u64, response: Value) -> Answer {
        let exchange = self.exchanges.get_mut(&id).ok_or(invalid("no such interaction".into()))?;
        if exchange.response.is_some() {
            return refuse(400, 40060, "Interaction has already been acknowledged.");
        }
        if exchange.sent.elapsed() > 3 * SECOND {
            return Err(invalid("acknowledged after 3 seconds".to_owned()));
        }
        limits::response(exchange.kind, &response).map_err(invalid)?;
        if response["type"] != 6 {
            let (body, channel) = (response["data"].clone(), exchange.message.channel);
            exchange.message =
                Message { channel, private: body["flags"] == 64, body, files: vec![] };
        }
        exchange.response = Some((response, exchange.sent.elapsed()));
        Ok(Value::Null)
    }

    fn edit(&mut self, id: u64, sent: Message) -> Answer {
        let exchange = self.exchanges.get_mut(&id).filter(|exchange| exchange.response.is_some());
        let exchange = exchange.ok_or(invalid("an edit before the acknowledgement".into()))?;
        if exchange.expired || exchange.sent.elapsed() > 15 * 60 * SECOND {
            self.turned_away += 1;
            return refuse(401, 50027, "Invalid Webhook Token");
        }
        limits::message(&sent).map_err(invalid)?;
        // What an edit leaves out stays as it was.
        let message = &mut exchange.message;
        if sent.body["attachments"].is_array() {
            message.files.clear();
        }
        message.files.extend(sent.files);
        for (field, value) in sent.body.as_object().into_iter().flatten() {
            message.body[field] = value.clone();
        }
        exchange.edits += 1;
        Ok(message.to_json())
    }

    fn reachable(&self, id: u64) -> Result<Channel, Refusal> {
        let channel = self.channels.get(&id).ok_or((404, 10003, "Unknown Channel".to_owned()))?;
        channel.parent.map(|parent| self.reachable(parent)).transpose()?;
        if channel.forbidden {
            refuse(403, 50013, "Missing Permissions")?;
        }
        Ok(channel.clone())
    }

    fn unarchived(&mut self, id: u64) -> Result<&mut Channel, Refusal> {
        if self.reachable(id)?.archived {
            refuse(400, 50083, "Thread is archived")?;
        }
        Ok(self.channels.get_mut(&id).unwrap())
    }

    fn open_thread(&mut self, parent: u64, asked: &Value) -> Answer {
        limits::thread(asked).map_err(invalid)?;
        let Channel { server, parent: None, forum, .. } = self.reachable(parent)? else {
            return refuse(400, 50024, "Cannot execute action on this channel type");
        };
        if forum != asked["message"].is_object() {
            return Err(invalid("a first message is for a forum, and needed there".to_owned()));
        } else if forum && asked["applied_tags"] != json!(["8"]) {
            return refuse(400, 40067, "A tag is required to create a forum post in this channel");
        }
        let id = self.new_id();
        let name = asked["name"].as_str().unwrap_or_default().to_owned();
        let thread = Channel { server, parent: Some(parent), name, ..Channel::default() };
        let answer = thread.to_json(id);
        self.channels.insert(id, thread);
        if forum {
            self.post(Message {
                channel: id,
                body: asked["message"].clone(),
                ..Message::default()
            })?;
        }
        Ok(answer)
    }

    fn change_thread(&mut self, id: u64, change: &Value) -> Answer {
        let name = change["name"].as_str();
        name.map(|_| limits::thread(change)).transpose().map_err(invalid)?;
        if name.is_some() && self.filters_names {
            return refuse(400, 200_001, "Title was blocked by automatic moderation");
        }
        let thread = self.unarchived(id)?;
        thread.name = name.unwrap_or(&thread.name).to_owned();
        thread.archived = change["archived"] == true;
        Ok(thread.to_json(id))
    }

    fn change_post(&mut self, channel: u64, id: &str, change: &Value) -> Answer {
        self.unarchived(channel)?;
        let found = self.posts.iter_mut().find(|it| it.channel == channel && it.body["id"] == id);
        let Some(post) = found else { return refuse(404, 10008, "Unknown Message") };
        for (field, value) in change.as_object().into_iter().flatten() {
            post.body[field] = value.clone();
        }
        Ok(post.to_json())
    }

    fn active_threads(&self, server: u64) -> Value {
        let active = |it: &Channel| it.server == server && it.parent.is_some() && !it.archived;
        let threads = self.channels.iter().filter(|(_, channel)| active(channel));
        let threads: Value = threads.map(|(id, thread)| thread.to_json(*id)).collect();
        json!({ "threads": threads, "members": [], "has_more": false })
    }

    fn post(&mut self, mut post: Message) -> Answer {
        limits::message(&post).map_err(invalid)?;
        let channel = self.reachable(post.channel)?;
        if channel.forum {
            return refuse(400, 50008, "Cannot send messages in a non-text channel");
        }
        if channel.locked {
            return refuse(403, 160005, "Thread is locked");
        }
        if channel.server == 0 && self.closed_dms {
            return refuse(403, 50007, "Cannot send messages to this user");
        }
        self.channels.insert(post.channel, Channel { archived: false, ..channel });
        let same = |earlier: &&Message| earlier.body["nonce"] == post.body["nonce"];
        if let Some(earlier) =
            self.posts.iter().find(same).filter(|_| post.body["enforce_nonce"] == true)
        {
            self.repeated_posts += 1;
            return Ok(earlier.to_json());
        }
        post.body["id"] = self.new_id().to_string().into();
        let answer = post.to_json();
        self.posts.push(post);
        Ok(answer)
    }
}
