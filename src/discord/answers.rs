//! Sending each call to the code that answers it, and putting a failure into words.

use super::call::{Ask, Call, Command};
use super::controls::{Act, Control};
use super::markdown::escape;
use super::post::Post;
use super::{Bot, denied};
use crate::referee::{Channel, Denied, Edit, Seen, Venue};
use serde_json::json;
use serenity::all::{CreateAutocompleteResponse, CreateButton, CreateInteractionResponse};

/// The form that a call opens, if it opens one.
fn form(call: &Call) -> Option<Control> {
    match &call.ask {
        Ask::Press { control, .. } if [Act::Accept, Act::Write].contains(&control.act) => {
            Some(control.clone())
        }
        Ask::Command(command) if command.name == "orders" && command.get("text").is_none() => {
            let act = if command.is_set("check") { Act::Check } else { Act::Write };
            // No id is this long, and a control has no room for more.
            let game =
                command.get("game").map(|game| crate::orders::key(game).chars().take(20).collect());
            Some(Control { act, game, step: None, revision: None })
        }
        _ => None,
    }
}

fn failure(error: anyhow::Error) -> Post {
    let why = match error.downcast() {
        Ok(Denied(why)) => why,
        Err(error) => {
            tracing::error!("cannot answer a player on Discord: {error:#}");
            "the referee has met a fault, which is in the host's log. \
             Use /status to see where the game stands, then try again"
                .to_owned()
        }
    };
    let mut signs = why.trim().chars();
    let mut sentence: String = signs.next().into_iter().flat_map(char::to_uppercase).collect();
    sentence.extend(signs);
    sentence.extend((!sentence.ends_with(['.', '?'])).then_some('.'));
    Post::new(escape(&sentence))
}

impl Bot {
    /// The response to a call that cannot be deferred, as far as it is known without the database.
    pub(super) fn at_once(&self, call: &Call) -> Option<CreateInteractionResponse> {
        match call.ask {
            Ask::Suggestions(_) => {
                Some(CreateInteractionResponse::Autocomplete(CreateAutocompleteResponse::new()))
            }
            _ => form(call).map(|control| self.labels.form(&control, "")),
        }
    }

    pub(super) async fn at_once_informed(&self, call: &Call) -> Option<CreateInteractionResponse> {
        if let Ask::Suggestions(command) = &call.ask {
            return self
                .suggest(call, command)
                .await
                .ok()
                .map(CreateInteractionResponse::Autocomplete);
        }
        let filled = self.filled_form(call, form(call)?).await;
        Some(filled.unwrap_or_else(|error| failure(error).into_response()))
    }

    async fn filled_form(
        &self,
        call: &Call,
        control: Control,
    ) -> anyhow::Result<CreateInteractionResponse> {
        let player = &call.visitor.player;
        let game = self.referee.venue_for(&call.visitor, control.game.as_deref()).await?.game;
        let text = match control.act {
            Act::Accept => self.referee.may_accept(&game, player).await.map(|()| String::new()),
            _ => self.referee.draft_text(&game, player, control.step).await,
        };
        Ok(self.labels.form(&Control { game: Some(game), ..control }, &text?))
    }

    pub(super) async fn answer(&self, call: &Call) -> Post {
        self.route(call).await.unwrap_or_else(failure)
    }

    async fn route(&self, call: &Call) -> anyhow::Result<Post> {
        let named = match &call.ask {
            Ask::Command(command) => match command.name.as_str() {
                "challenge" => return self.challenge(call, command).await,
                "games" => return self.games(call).await,
                "help" => return self.help(call).await,
                "rules" => return self.rules(call, command).await,
                "table" => return self.table(command),
                _ => command.get("game"),
            },
            Ask::Press { control, .. } | Ask::Form { control, .. } => control.game.as_deref(),
            Ask::Outside => {
                return Err(denied("games are played on a server, not by direct message"));
            }
            Ask::Unknown | Ask::Suggestions(_) => {
                return Err(denied("this control is out of date, and did nothing; use /status"));
            }
        };
        let venue = self.referee.venue_for(&call.visitor, named).await?;
        let mut post = self.about_game(call, &venue).await.unwrap_or_else(|error| {
            // Whoever pressed an old button gets a live one.
            let pressed = matches!(call.ask, Ask::Press { .. });
            failure(error).buttons(self.turn_button(call, &venue).filter(|_| pressed))
        });
        if let Some(why) = &venue.fault {
            let facts = json!({ "game": venue.game, "why": escape(why), "calls": [] });
            post.lead = format!("{}\n\n{}", post.lead, self.remark("unposted", facts)?);
            self.referee.retry_now(Channel::Discord).await?;
        }
        Ok(post)
    }

    async fn about_game(&self, call: &Call, venue: &Venue) -> anyhow::Result<Post> {
        match &call.ask {
            Ask::Command(command) => self.command(call, venue, command).await,
            Ask::Press { control, picked, .. } => self.press(call, venue, control, *picked).await,
            Ask::Form { control, text } if control.act == Act::Accept => {
                self.accept(call, venue, text).await
            }
            Ask::Form { control, text } => {
                self.typed(call, venue, text, control.step, control.act == Act::Check).await
            }
            _ => Err(denied("that is not about a game")),
        }
    }

    async fn command(&self, call: &Call, venue: &Venue, command: &Command) -> anyhow::Result<Post> {
        // One command is one order, though the language parts orders at a semicolon.
        let with = |verb: &str, option: &str| {
            command.need(option).map(|rest| format!("{verb} {}", rest.replace([';', '\n'], " ")))
        };
        let order = match command.name.as_str() {
            "turn" => return self.build(call, venue, Seen::default(), Edit::Look, 0).await,
            "orders" => {
                let (text, check) = (command.need("text")?, command.is_set("check"));
                return self.typed(call, venue, text, None, check).await;
            }
            "status" => return self.status(call, venue).await,
            "hand" => return self.hand(call, venue).await,
            "map" => return self.map(call, venue).await,
            "log" => return self.log(venue).await,
            "record" => return self.record(call, venue).await,
            "verify" => return self.verify(venue, command).await,
            "thread" => return self.thread(call, venue).await,
            "moderate" => return self.moderate(call, venue, command).await,
            "resign" => return self.ask_to_resign(call, venue),
            "say" => format!("say {}", command.need("text")?),
            "standing" => with("standing", "orders")?,
            "away" => with("away", "until")?,
            "agree" => with("agree", "to")?,
            "watch" => with("watch", "email")?,
            verb @ ("draw" | "undo" | "pause" | "resume") => verb.to_owned(),
            _ => return Err(denied("this command is out of date; see /help")),
        };
        self.errand(call, venue, &order, None).await
    }

    async fn press(
        &self,
        call: &Call,
        venue: &Venue,
        control: &Control,
        picked: Option<usize>,
    ) -> anyhow::Result<Post> {
        let (edit, page) = match (control.act, picked) {
            (Act::Decline, _) => return self.errand(call, venue, "decline", None).await,
            (Act::Resign, _) => return self.errand(call, venue, "resign", control.step).await,
            (Act::Status, _) => return self.status(call, venue).await,
            (Act::Confirm, _) => return self.confirm(call, venue, control.seen()).await,
            (Act::Pick, Some(index)) => (Edit::Pick(index), 0),
            (Act::Back, _) => (Edit::Back, 0),
            (Act::Clear, _) => (Edit::Replace(Vec::new()), 0),
            (Act::Page(page), _) => (Edit::Look, page),
            _ => (Edit::Look, 0),
        };
        self.build(call, venue, control.seen(), edit, page).await
    }

    /// For a caller whom the game awaits: to take their turn, or before that to join.
    pub(super) fn turn_button(&self, call: &Call, venue: &Venue) -> Option<CreateButton> {
        let (act, label) = match venue.started {
            true => (Act::Turn, &self.labels.turn),
            false => (Act::Accept, &self.labels.accept),
        };
        let awaited = venue.awaited.contains(&call.visitor.player);
        awaited.then(|| Control::new(act, &venue.game, venue.step).button(label))
    }
}
