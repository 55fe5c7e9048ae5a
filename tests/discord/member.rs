//! A member of a server, who can do only what Discord's app would let them.

use crate::stand_in::{APPLICATION, Exchange, Message, StandIn, World, list, user};
use serde_json::{Value, json};
use std::time::Instant;

/// What the invite link asks for.
pub const INVITED_WITH: u64 = 1 << 10 | 1 << 11 | 1 << 14 | 1 << 15 | 1 << 35 | 1 << 38;

#[derive(Clone)]
pub struct Member {
    discord: StandIn,
    pub id: u64,
    pub server: u64,
    pub place: u64,
    pub roles: Vec<&'static str>,
    pub permissions: u64,
}

impl Message {
    pub fn button(&self, label: &str) -> Option<&Value> {
        self.controls().find(|control| control["label"] == label && control["disabled"] != true)
    }

    /// The labels of its menu, whether they are on buttons or in drop-downs.
    pub fn choices(&self) -> Vec<&str> {
        self.items().filter_map(|(_, item)| item["label"].as_str()).collect()
    }

    /// Each with the control that holds it.
    pub fn items(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.controls().flat_map(|control| {
            let is_item = control["custom_id"].as_str().is_some_and(|id| id.contains("\"item\""));
            let items = list(&control["options"]).iter().chain(is_item.then_some(control));
            items.map(move |item| (control, item))
        })
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text().contains(words), "\"{words}\" is not in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn file(&self, ending: &str) -> &[u8] {
        &self.files.iter().find(|(name, _)| name.ends_with(ending)).expect(ending).1
    }
}

impl Member {
    pub fn new(discord: &StandIn, id: u64, server: u64, place: u64) -> Self {
        Self { discord: discord.clone(), id, server, place, roles: Vec::new(), permissions: 0 }
    }

    pub fn at(&self, place: u64) -> Self {
        Self { place, ..self.clone() }
    }

    fn interaction(&self, kind: u64, data: Value, on: Option<&Message>) -> Value {
        let mut world = self.discord.world();
        let (id, place) = (world.new_id(), world.channels[&self.place].clone());
        assert!(!place.archived, "commands do not work in an archived thread");
        let message = on.cloned().unwrap_or(Message { channel: self.place, ..Message::default() });
        let interaction = json!({
            "id": id.to_string(), "application_id": APPLICATION.to_string(), "type": kind, "data": data,
            "guild_id": self.server.to_string(), "channel_id": self.place.to_string(),
            "channel": { "id": self.place.to_string(), "type": place.kind(), "parent_id": place.parent.map(|id| id.to_string()) },
            "member": {
                "user": user(self.id), "roles": self.roles, "deaf": false, "mute": false, "flags": 0,
                "permissions": self.permissions.to_string(),
            },
            "app_permissions": if place.forbidden { 1 << 10 } else { INVITED_WITH }.to_string(),
            "token": format!("token{id}"), "version": 1, "locale": "en-GB", "entitlements": [],
            "attachment_size_limit": 10 << 20, "message": on.map(Message::to_json),
        });
        let exchange = Exchange {
            kind,
            sent: Instant::now(),
            response: None,
            message,
            edits: 0,
            expired: false,
            session: (0, 0),
        };
        world.exchanges.insert(id, exchange);
        interaction
    }

    /// Sends an interaction, and returns its id.
    pub fn send(&self, interaction: &Value) -> u64 {
        let id = interaction["id"].as_str().unwrap().parse().unwrap();
        let mut world = self.discord.world();
        let shard = world.shard_of(self.server);
        let session = (shard, world.session(shard));
        let exchange = world.exchanges.get_mut(&id).unwrap();
        (exchange.sent, exchange.session) = (Instant::now(), session);
        world.dispatch("INTERACTION_CREATE", interaction.clone());
        id
    }

    /// The message, form or list that answers an interaction. A message must be private.
    pub async fn answer(&self, id: u64) -> Message {
        self.discord.until("an answer", |world| world.exchanges[&id].answer()).await
    }

    /// Nothing, if the process to which it went has given way to another without answering.
    pub async fn answer_if_any(&self, id: u64) -> Option<Message> {
        let settled = |world: &World| {
            let exchange = &world.exchanges[&id];
            let (answer, (shard, session)) = (exchange.answer(), exchange.session);
            (answer.is_some() || world.session(shard) != session).then_some(answer)
        };
        self.discord.until("an answer or a new session", settled).await
    }

    /// `name` may end in a subcommand. The options must be among those that the bot registered.
    pub fn command(&self, name: &str, options: Value, focused: Option<&str>) -> Value {
        let named = |among: &Value, name: &str| {
            list(among).iter().find(|it| it["name"] == name).cloned().expect(name)
        };
        let (name, subcommand) = name.split_once(' ').map_or((name, None), |(a, b)| (a, Some(b)));
        let mut known = named(&self.discord.world().commands, name);
        if let Some(subcommand) = subcommand {
            known = named(&known["options"], subcommand);
        }
        for option in list(&known["options"]).iter().filter(|_| focused.is_none()) {
            assert!(
                option["required"] != true || !options[option["name"].as_str().unwrap()].is_null()
            );
        }
        let given = options.as_object().unwrap().iter().map(|(name, value)| {
            let kind = &named(&known["options"], name)["type"];
            json!({ "name": name, "type": kind, "value": value, "focused": focused == Some(name) })
        });
        let mut options: Value = given.collect();
        if let Some(subcommand) = subcommand {
            options = json!([{ "name": subcommand, "type": 1, "options": options }]);
        }
        let data = json!({ "id": "1", "name": name, "type": 1, "options": options });
        self.interaction(if focused.is_some() { 4 } else { 2 }, data, None)
    }

    pub async fn slash(&self, name: &str, options: Value) -> Message {
        self.answer(self.send(&self.command(name, options, None))).await
    }

    pub async fn ask(&self, name: &str) -> Message {
        self.slash(name, json!({})).await
    }

    pub async fn order(&self, text: &str) -> Message {
        self.slash("orders", json!({ "text": text })).await
    }

    pub async fn suggestions(&self, name: &str, options: Value, focused: &str) -> Vec<Value> {
        let answer = self.answer(self.send(&self.command(name, options, Some(focused)))).await;
        list(&answer.body["choices"]).iter().map(|choice| choice["value"].clone()).collect()
    }

    pub fn pressing(&self, message: &Message, label: &str) -> Value {
        let button =
            message.button(label).unwrap_or_else(|| panic!("no {label}: {}", message.text()));
        let data = json!({ "component_type": 2, "custom_id": button["custom_id"] });
        self.interaction(3, data, Some(message))
    }

    pub async fn press(&self, message: &Message, label: &str) -> Message {
        self.answer(self.send(&self.pressing(message, label))).await
    }

    /// Picks the first choice whose label holds these words.
    pub async fn pick(&self, message: &Message, words: &str) -> Message {
        let found =
            message.items().find(|(_, item)| item["label"].as_str().unwrap().contains(words));
        let (control, item) =
            found.unwrap_or_else(|| panic!("no {words} in {:?}", message.choices()));
        let values = Vec::from_iter(item.get("value"));
        let (kind, id) = (&control["type"], &control["custom_id"]);
        let data = json!({ "component_type": kind, "custom_id": id, "values": values });
        self.answer(self.send(&self.interaction(3, data, Some(message)))).await
    }

    pub fn filling(&self, form: &Message, text: &str) -> Value {
        let id = &form.body["components"][0]["components"][0]["custom_id"];
        assert!(id.is_string(), "not a form: {}", form.text());
        let row =
            json!({ "type": 1, "components": [{ "type": 4, "custom_id": id, "value": text }] });
        let data = json!({ "custom_id": form.body["custom_id"], "components": [row] });
        self.interaction(5, data, None)
    }

    pub async fn fill(&self, form: &Message, text: &str) -> Message {
        self.answer(self.send(&self.filling(form, text))).await
    }

    pub async fn accept(&self, challenge: &Message, phrase: &str) -> Message {
        self.fill(&self.press(challenge, "Accept").await, phrase).await
    }
}
