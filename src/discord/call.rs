//! An interaction of any kind, reduced to who asks what, and where.

use super::controls::Control;
use super::venue::Visitor;
use crate::channel::Account;
use crate::referee::denied;
use serenity::all::{
    ActionRowComponent, ChannelType, CommandData, CommandDataOptionValue as Value,
    ComponentInteractionDataKind, CreateInteractionResponse, CreateInteractionResponseMessage,
    Interaction, InteractionId, Member, MessageFlags, Permissions,
};
use std::collections::BTreeMap;

pub struct Call {
    pub id: InteractionId,
    pub token: String,
    pub visitor: Visitor,
    pub member: Member,
    /// What the bot may do in this place, and what kind of place it is.
    pub allowed: Option<Permissions>,
    pub place: Option<ChannelType>,
    pub ask: Ask,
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
    /// A control that this version did not make.
    Unknown,
    /// It comes from a direct message.
    Outside,
}

#[derive(Default)]
pub struct SlashCommand {
    pub name: String,
    pub subcommand: String,
    pub focused: String,
    pub names_a_bot: bool,
    options: BTreeMap<String, String>,
}

impl SlashCommand {
    fn read(data: &CommandData) -> Self {
        let names_a_bot = data.resolved.users.values().any(|user| user.bot);
        let mut command = Self { name: data.name.clone(), names_a_bot, ..Self::default() };
        let mut options: Vec<_> = data.options.iter().collect();
        while let Some(option) = options.pop() {
            let value = match &option.value {
                Value::SubCommand(inner) => {
                    command.subcommand = option.name.clone();
                    options.extend(inner);
                    continue;
                }
                Value::Autocomplete { value, .. } => {
                    command.focused = option.name.clone();
                    value.clone()
                }
                Value::String(text) => text.clone(),
                Value::Integer(number) => number.to_string(),
                Value::Boolean(yes) => yes.to_string(),
                Value::User(user) => user.to_string(),
                _ => continue,
            };
            command.options.insert(option.name.clone(), value);
        }
        command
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

impl Call {
    pub fn read(interaction: Interaction) -> Option<Self> {
        // Serenity has a type for each kind of interaction, with the same fields.
        macro_rules! call {
            ($it:ident, $ask:expr) => {
                Self {
                    ask: if $it.guild_id.is_some() { $ask } else { Ask::Outside },
                    id: $it.id,
                    visitor: Visitor {
                        account: Account::discord($it.user.id),
                        scope: $it.guild_id.map(|id| id.to_string()).unwrap_or_default(),
                        place: $it.channel_id.to_string(),
                    },
                    member: $it.member.as_ref().map(|it| Member::clone(it)).unwrap_or_default(),
                    allowed: $it.app_permissions,
                    place: $it.channel.map(|channel| channel.kind),
                    token: $it.token,
                }
            };
        }
        Some(match interaction {
            Interaction::Command(it) => call!(it, Ask::Command(SlashCommand::read(&it.data))),
            Interaction::Autocomplete(it) => {
                call!(it, Ask::Suggestions(SlashCommand::read(&it.data)))
            }
            Interaction::Component(it) => {
                let picked = match &it.data.kind {
                    ComponentInteractionDataKind::StringSelect { values } => values.first(),
                    _ => None,
                };
                let picked = picked.and_then(|value| value.parse().ok());
                let private =
                    it.message.flags.is_some_and(|it| it.contains(MessageFlags::EPHEMERAL));
                let pressed = |control| Ask::Press { control, picked, private };
                call!(it, Control::read(&it.data.custom_id).map_or(Ask::Unknown, pressed))
            }
            Interaction::Modal(it) => {
                let mut fields = it.data.components.iter().flat_map(|row| &row.components);
                let text = fields.find_map(|field| match field {
                    ActionRowComponent::InputText(field) => field.value.clone(),
                    _ => None,
                });
                let filled = |control| Ask::Form { control, text: text.unwrap_or_default() };
                call!(it, Control::read(&it.data.custom_id).map_or(Ask::Unknown, filled))
            }
            _ => return None,
        })
    }

    /// Its id among all the messages that the referee has seen.
    pub fn message_id(&self) -> String {
        format!("discord {}", self.id)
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
