//! Buttons, menus and forms. Each carries the game and the step that it was made for.

use super::markdown::clip;
use crate::referee::{Shown, Topic};
use crate::report::{Shortcut, Templates};
use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateButton, CreateInputText, CreateInteractionResponse,
    CreateModal, InputTextStyle, InteractionId,
};

pub const LONGEST_FORM: u16 = 4_000;

/// Old posts keep their buttons, so these names must keep their meanings.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Accept,
    Decline,
    /// Opens the builder.
    Turn,
    /// Opens the form for orders.
    Write,
    /// The same form, for a preview.
    Check,
    Status,
    /// Shows the latest throws with their links.
    Dice,
    Resign,
    Agree(Topic),
    Refuse(Topic),
    /// Asks once more before the draw on offer is accepted.
    Offer,
    Draw,
    /// A menu of 0.1.0, whose choices were numbered differently.
    Pick,
    Page(usize),
    /// A button for the menu's item of this number.
    Item(u16),
    /// A drop-down that begins at that item.
    List(u16),
    Back,
    Clear,
    Confirm,
}

/// The seat goes with the step: only the one that the game waits for may use a control that gives orders.
#[derive(Clone, Serialize, Deserialize)]
pub struct Control {
    pub act: Action,
    /// A form that `/orders` opened may leave it to the place.
    pub game: Option<String>,
    pub step: Option<u32>,
    /// Of the seat's draft.
    #[serde(rename = "rev")]
    pub revision: Option<u32>,
}

impl Control {
    pub fn new(act: Action, game: &str, step: u32) -> Self {
        Self { act, game: Some(game.to_owned()), step: Some(step), revision: None }
    }

    /// For whatever step the game has come to when it is used.
    pub fn lasting(act: Action, game: &str) -> Self {
        Self { step: None, ..Self::new(act, game, 0) }
    }

    pub fn read(id: &str) -> Option<Self> {
        serde_json::from_str(id).ok()
    }

    pub fn id(&self) -> String {
        json!(self).to_string()
    }

    pub fn shown(&self) -> Shown {
        Shown { step: self.step, revision: self.revision }
    }

    pub fn button(&self, label: &str) -> CreateButton {
        let style = match self.act {
            Action::Accept | Action::Confirm | Action::Agree(_) => ButtonStyle::Success,
            Action::Turn => ButtonStyle::Primary,
            Action::Resign | Action::Draw => ButtonStyle::Danger,
            _ => ButtonStyle::Secondary,
        };
        CreateButton::new(self.id()).label(clip(label, 80)).style(style)
    }
}

/// The id of a button that asks something of the club.
#[derive(Serialize, Deserialize)]
pub struct ClubControl {
    pub club: Shortcut,
}

/// The words on the controls.
#[derive(Deserialize)]
pub struct Labels {
    pub accept: String,
    pub decline: String,
    pub turn: String,
    pub write: String,
    pub mend: String,
    pub status: String,
    pub dice: String,
    pub resign: String,
    pub agree: String,
    pub refuse: String,
    pub undo: String,
    pub pause: String,
    pub watch: String,
    pub accept_draw: String,
    pub draw: String,
    pub open: String,
    pub random: String,
    pub previous: String,
    pub next: String,
    pub back: String,
    pub clear: String,
    pub confirm: String,
    pub on: String,
    pub off: String,
    take: String,
    withdraw: String,
    take_seat: String,
    rematch: String,
    forget: String,
    phrase_form: Form,
    orders_form: Form,
}

#[derive(Deserialize)]
struct Form {
    title: String,
    label: String,
    hint: String,
}

impl Labels {
    /// A club's own file may be older than some of the labels.
    pub fn read(templates: &Templates) -> anyhow::Result<Self> {
        const NAME: &str = "discord/labels.toml";
        let (mut labels, broken) =
            (toml::Table::new(), || format!("the template {NAME} is broken"));
        for templates in templates.fallback().into_iter().chain([templates]) {
            labels.extend(templates.render(NAME, ())?.parse::<toml::Table>().with_context(broken)?);
        }
        labels.try_into().with_context(broken)
    }

    pub fn shortcut(&self, shortcut: &Shortcut) -> CreateButton {
        let (label, style) = match shortcut {
            Shortcut::Take(offer) => (format!("{} {offer}", self.take), ButtonStyle::Success),
            Shortcut::TakeSeat(game) => {
                (format!("{} {game}", self.take_seat), ButtonStyle::Success)
            }
            Shortcut::Withdraw(offer) => {
                (format!("{} {offer}", self.withdraw), ButtonStyle::Secondary)
            }
            Shortcut::Rematch(_) => (self.rematch.clone(), ButtonStyle::Primary),
            Shortcut::Forget => (self.forget.clone(), ButtonStyle::Danger),
        };
        let id = json!(ClubControl { club: shortcut.clone() }).to_string();
        CreateButton::new(id).label(clip(&label, 80)).style(style)
    }

    /// The form that a control opens, holding `text`. A phone may show the first text that it saw
    /// for an id, so the form and its field are named after the interaction that opens them.
    pub fn form(
        &self,
        control: &Control,
        opener: InteractionId,
        text: &str,
    ) -> CreateInteractionResponse {
        let (form, style, longest) = match control.act {
            Action::Accept => (&self.phrase_form, InputTextStyle::Short, 200),
            _ => (&self.orders_form, InputTextStyle::Paragraph, LONGEST_FORM),
        };
        let mut field =
            CreateInputText::new(style, clip(&form.label, 45), format!("text {opener}"))
                .placeholder(clip(&form.hint, 100))
                .max_length(longest)
                .required(control.act != Action::Accept);
        // Orders that were cut to fit might be sent so.
        if !text.is_empty() && clip(text, longest.into()) == text {
            field = field.value(text);
        }
        let Control { act, game, step, .. } = control;
        let id = json!({ "act": act, "game": game, "step": step, "form": opener });
        let modal = CreateModal::new(id.to_string(), clip(&form.title, 45));
        CreateInteractionResponse::Modal(modal.components(vec![CreateActionRow::InputText(field)]))
    }
}
