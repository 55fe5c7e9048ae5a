//! An interaction of any kind, reduced to who asks what, and where.
//!
//! Only the fields that are needed are read. Serenity's models refuse a whole interaction for one
//! odd field, such as a member's avatar decoration.

use super::controls::{ClubControl, Control};
use super::venue::Visitor;
use crate::channel::Account;
use crate::referee::denied;
use crate::report::Shortcut;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serenity::all::{
    ApplicationId, ChannelType, CommandOptionType, CreateInteractionResponse,
    CreateInteractionResponseMessage, InteractionId, InteractionType, MessageFlags, Permissions,
    RoleId,
};
use std::collections::BTreeMap;

pub struct Call {
    pub ticket: Ticket,
    pub visitor: Visitor,
    pub member: Member,
    /// What the bot may do in this place, and what kind of place it is.
    pub allowed: Option<Permissions>,
    pub place: Option<ChannelType>,
    /// The channel that the place is in, if it is a public thread.
    pub parent: Option<String>,
    pub ask: Ask,
}

/// What it takes to answer an interaction.
pub struct Ticket {
    pub id: InteractionId,
    pub application: ApplicationId,
    pub token: String,
}

pub struct Member {
    pub name: String,
    pub roles: Vec<RoleId>,
    pub permissions: Permissions,
}

pub enum Ask {
    Command(SlashCommand),
    /// For the command's focused option.
    Suggestions(SlashCommand),
    /// `private` if the control is on a message that only this member sees.
    Press {
        control: Control,
        picked: Option<usize>,
        private: bool,
    },
    Form {
        control: Control,
        text: String,
    },
    Shortcut(Shortcut),
    /// A control that this version did not make.
    Unknown,
    /// It comes from a direct message.
    Outside,
    /// It is of a new kind, or lacks something that its kind must have.
    Unreadable,
}

#[derive(Default)]
pub struct SlashCommand {
    pub name: String,
    pub subcommand: String,
    pub focused: String,
    pub names_a_bot: bool,
    options: BTreeMap<String, String>,
}

fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Discord adds permissions without bound, and those that matter here are in the first 64 bits.
fn permissions(value: &Value) -> Option<Permissions> {
    Some(Permissions::from_bits_truncate(value.as_str()?.parse::<u128>().ok()? as u64))
}

impl SlashCommand {
    fn read(data: &Value) -> Option<Self> {
        let mut users = data["resolved"]["users"].as_object().into_iter().flatten();
        let names_a_bot = users.any(|(_, user)| user["bot"] == true);
        let mut command = Self { name: read(&data["name"])?, names_a_bot, ..Self::default() };
        let mut options: Vec<_> = list(&data["options"]).iter().collect();
        while let Some(option) = options.pop() {
            let name: String = read(&option["name"])?;
            if read(&option["type"]) == Some(CommandOptionType::SubCommand) {
                command.subcommand = name;
                options.extend(list(&option["options"]));
                continue;
            }
            if option["focused"] == true {
                command.focused = name.clone();
            }
            let value = match &option["value"] {
                Value::String(text) => text.clone(),
                value @ (Value::Number(_) | Value::Bool(_)) => value.to_string(),
                // To go on without it might turn a preview into orders.
                _ => return None,
            };
            command.options.insert(name, value);
        }
        Some(command)
    }

    pub fn get(&self, option: &str) -> Option<&str> {
        self.options.get(option).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn need(&self, option: &str) -> anyhow::Result<&str> {
        self.get(option).ok_or_else(|| denied(format!("/{} needs its {option} option", self.name)))
    }

    pub fn is_set(&self, option: &str) -> bool {
        self.get(option) == Some("true")
    }

    pub fn number(&self, option: &str) -> anyhow::Result<Option<u32>> {
        let unread = |_| denied(format!("the {option} option takes a small whole number"));
        self.get(option).map(str::parse).transpose().map_err(unread)
    }
}

impl Ask {
    fn read(interaction: &Value) -> Option<Self> {
        let data = &interaction["data"];
        let control = || data["custom_id"].as_str().map(Control::read);
        Some(match read(&interaction["type"])? {
            InteractionType::Command => Self::Command(SlashCommand::read(data)?),
            InteractionType::Autocomplete => {
                Self::Suggestions(SlashCommand::read(data).unwrap_or_default())
            }
            InteractionType::Component => {
                if let Ok(ClubControl { club }) = serde_json::from_str(data["custom_id"].as_str()?)
                {
                    return Some(Self::Shortcut(club));
                }
                let picked = data["values"][0].as_str().and_then(|value| value.parse().ok());
                let flags = interaction["message"]["flags"].as_u64().unwrap_or(0);
                let private = flags & MessageFlags::EPHEMERAL.bits() != 0;
                control()?.map_or(Self::Unknown, |control| Self::Press { control, picked, private })
            }
            InteractionType::Modal => {
                // The one field comes in a row, or under a label.
                let first = &data["components"][0];
                let field = first.get("component").unwrap_or(&first["components"][0]);
                let text = field.as_object().map(|_| read(&field["value"]).unwrap_or_default())?;
                control()?.map_or(Self::Unknown, |control| Self::Form { control, text })
            }
            _ => return None,
        })
    }
}

impl Call {
    /// Nothing, if there is no way to answer it.
    pub fn read(it: &Value) -> Option<Self> {
        let ticket = Ticket {
            id: read(&it["id"])?,
            application: read(&it["application_id"])?,
            token: read(&it["token"])?,
        };
        let member = &it["member"];
        let user = member.get("user").unwrap_or(&it["user"]);
        let (server, account) = (it["guild_id"].as_str(), user["id"].as_str());
        let place = it["channel"]["id"].as_str().or(it["channel_id"].as_str());
        let ask = match (Ask::read(it), account.and(place)) {
            (Some(ask), Some(_)) => server.map_or(Ask::Outside, |_| ask),
            _ => {
                let kind = it["type"].as_u64();
                tracing::warn!(id = %ticket.id, kind, "an interaction cannot be read");
                Ask::Unreadable
            }
        };
        let kind = read(&it["channel"]["type"]);
        let names = [&member["nick"], &user["global_name"], &user["username"]];
        Some(Self {
            ticket,
            visitor: Visitor {
                account: Account::discord(account.unwrap_or_default()),
                scope: server.unwrap_or_default().to_owned(),
                place: place.unwrap_or_default().to_owned(),
            },
            member: Member {
                name: names.into_iter().find_map(read).unwrap_or_default(),
                roles: list(&member["roles"]).iter().filter_map(read).collect(),
                permissions: permissions(&member["permissions"]).unwrap_or_default(),
            },
            allowed: permissions(&it["app_permissions"]),
            place: kind,
            parent: read(&it["channel"]["parent_id"])
                .filter(|_| kind == Some(ChannelType::PublicThread)),
            ask,
        })
    }

    /// The channel that it comes from, or from a thread of.
    pub fn channel(&self) -> &str {
        self.parent.as_ref().unwrap_or(&self.visitor.place)
    }

    /// Its id among all the messages that the referee has seen.
    pub fn message_id(&self) -> String {
        format!("discord {}", self.ticket.id)
    }

    /// Every answer is private. A control on a private message changes that message in place.
    pub fn deferral(&self) -> CreateInteractionResponse {
        match self.ask {
            Ask::Press { private: true, .. } => CreateInteractionResponse::Acknowledge,
            _ => CreateInteractionResponse::Defer(
                CreateInteractionResponseMessage::new().ephemeral(true),
            ),
        }
    }
}
