//! What an option may be, offered as the member types.

use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::challenge::RANDOM;
use super::markdown::clip;
use super::venue::games_for;
use super::views::scenario_meant;
use crate::club::tournament;
use crate::orders::key;
use crate::registry;
use crate::report::one_line;
use crate::rules::Source;
use anyhow::Result;
use serde_json::{Value, json};
use serenity::all::CreateAutocompleteResponse;
use std::sync::LazyLock;

/// As it is shown, and as it is sent.
type Suggestion = (String, String);

/// Each one's id, and the facts for `scenario.txt`.
static SCENARIOS: LazyLock<Vec<(&str, Value)>> = LazyLock::new(|| {
    let listed = |id| {
        let scenario = registry::bundled(id).ok()?;
        let mut facts = json!(scenario.heading());
        facts["rules"] = scenario.rules().into();
        Some((id, facts))
    };
    Source::bundled_ids().filter_map(listed).collect()
});

fn as_typed<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<Suggestion> {
    words.into_iter().map(|words| (words.to_owned(), words.to_owned())).collect()
}

pub async fn suggest(
    bot: &Bot,
    call: &Call,
    command: &SlashCommand,
) -> Result<CreateAutocompleteResponse> {
    let all = match command.focused.as_str() {
        "scenario" => {
            let scenarios = tokio::task::spawn_blocking(|| &*SCENARIOS).await?;
            let described = |(id, facts): &(&str, Value)| {
                Ok((bot.referee.templates.render("discord/scenario.txt", facts)?, (*id).to_owned()))
            };
            scenarios.iter().map(described).collect::<Result<_>>()?
        }
        "side" => {
            let scenario = scenario_meant(bot, call, command).await?;
            let sides = scenario.heading().sides.iter();
            let random = (bot.labels.random.clone(), RANDOM.to_owned());
            let random = ["challenge", "offer"].contains(&&*command.name).then_some(random);
            sides.map(|side| (side.name.clone(), side.id.to_owned())).chain(random).collect()
        }
        "topic" => {
            let manual = scenario_meant(bot, call, command).await?.manual();
            as_typed(manual.lines().filter_map(|line| line.strip_prefix("## ")))
        }
        "game" => {
            let games = games_for(&bot.referee, &call.visitor).await?.into_iter();
            games
                .map(|it| (format!("{}: {}, {}", it.game, it.title, it.stage.name()), it.game))
                .collect()
        }
        "tournament" => {
            let tx = &mut bot.referee.store.read().await?;
            let all = tournament::list(tx, Some(&call.visitor.scope)).await?;
            as_typed(all.iter().map(|it| it.name.as_str()))
        }
        "orders" => as_typed([
            "retreat cover",
            "retreat near",
            "retreat far",
            "retreat ask",
            "flags hold",
            "flags yield",
        ]),
        "bank" => as_typed(["3 days", "1 week", "2 weeks", "none"]),
        "deadline" | "time" => as_typed(["12 hours", "1 day", "3 days", "1 week"]),
        _ => Vec::new(),
    };
    let typed = key(command.get(&command.focused).unwrap_or_default());
    let fits = |(shown, sent): &Suggestion| [shown, sent].iter().any(|it| key(it).contains(&typed));
    let offer = |list: CreateAutocompleteResponse, (shown, sent): Suggestion| {
        list.add_string_choice(clip(&one_line(&shown), 100), clip(&sent, 100))
    };
    Ok(all.into_iter().filter(fits).take(25).fold(CreateAutocompleteResponse::new(), offer))
}
