//! What Discord's documentation allows a request to hold.

use super::{Message, list};
use serde_json::Value;
use std::collections::HashSet;
use std::ops::RangeInclusive;

pub type Checked = Result<(), String>;

fn within(what: &str, count: usize, allowed: RangeInclusive<usize>) -> Checked {
    ensure(allowed.contains(&count), &format!("{what}: {count} is outside {allowed:?}"))
}

fn ensure(holds: bool, breach: &str) -> Checked {
    if holds { Ok(()) } else { Err(breach.to_owned()) }
}

fn length(text: &Value) -> usize {
    text.as_str().map_or(0, |text| text.encode_utf16().count())
}

fn text(of: &Value, field: &str, allowed: RangeInclusive<usize>) -> Checked {
    within(field, length(&of[field]), allowed)
}

fn distinct<'a>(what: &str, values: impl Iterator<Item = &'a Value>) -> Checked {
    let mut seen = HashSet::new();
    ensure(values.into_iter().all(|value| seen.insert(value)), &format!("{what} is repeated"))
}

pub fn message(message: &Message) -> Checked {
    let body = &message.body;
    text(body, "content", 0..=2_000)?;
    text(body, "nonce", 0..=25)?;
    ensure(!message.text().is_empty() || !message.files.is_empty(), "an empty message")?;
    let embeds = list(&body["embeds"]);
    within("embeds", embeds.len(), 0..=10)?;
    embeds.iter().try_for_each(|embed| text(embed, "description", 1..=4_096))?;
    within("all embeds", embeds.iter().map(|it| length(&it["description"])).sum(), 0..=6_000)?;
    let listed = list(&body["attachments"]).iter().map(|file| file["id"].as_u64());
    ensure(listed.eq((0..message.files.len() as u64).map(Some)), "attachments unlike the files")?;
    within("files", message.files.len(), 0..=10)?;
    message.files.iter().try_for_each(|(name, bytes)| within(name, bytes.len(), 1..=10 << 20))?;
    list(&body["attachments"]).iter().try_for_each(|file| text(file, "description", 0..=1_024))?;
    // Discord would take this, and ping whomever a player's text names.
    let mentions = &body["allowed_mentions"];
    ensure(
        mentions["parse"].as_array().is_some_and(Vec::is_empty),
        "mentions are left to the text",
    )?;
    distinct("a mention", list(&mentions["users"]).iter())?;

    within("rows", list(&body["components"]).len(), 0..=5)?;
    for row in list(&body["components"]) {
        let row = list(&row["components"]);
        let has_menu = row.iter().any(|control| control["type"] == 3);
        within("a row", row.len(), 1..=if has_menu { 1 } else { 5 })?;
    }
    distinct("a custom_id", message.controls().filter_map(|control| control.get("custom_id")))?;
    message.controls().try_for_each(control)
}

fn control(control: &Value) -> Checked {
    match control["style"] == 5 {
        true => text(control, "url", 1..=512).and(text(control, "custom_id", 0..=0))?,
        false => text(control, "custom_id", 1..=100)?,
    }
    if control["type"] == 2 {
        return text(control, "label", 1..=80);
    }
    let options = list(&control["options"]);
    text(control, "placeholder", 0..=150)?;
    within("options", options.len(), 1..=25)?;
    distinct("an option", options.iter().map(|option| &option["value"]))?;
    options.iter().try_for_each(|it| text(it, "description", 0..=100))?;
    options.iter().try_for_each(|it| text(it, "label", 1..=100).and(text(it, "value", 1..=100)))
}

/// The first response to an interaction of this kind.
pub fn response(kind: u64, response: &Value) -> Checked {
    let data = &response["data"];
    match (kind, response["type"].as_u64().unwrap_or(0)) {
        (2 | 3 | 5, 4) => message(&Message { body: data.clone(), ..Message::default() }),
        (2 | 3 | 5, 5) | (3, 6) => Ok(()),
        (4, 8) => choices(&data["choices"]),
        (2 | 3, 9) => {
            text(data, "title", 1..=45).and(text(data, "custom_id", 1..=100))?;
            within("fields", list(&data["components"]).len(), 1..=5)?;
            list(&data["components"]).iter().map(|row| &row["components"][0]).try_for_each(
                |field| {
                    text(field, "label", 1..=45).and(text(field, "placeholder", 0..=100))?;
                    text(field, "value", 0..=field["max_length"].as_u64().unwrap_or(4_000) as usize)
                },
            )
        }
        (kind, response) => Err(format!("response {response} to an interaction of kind {kind}")),
    }
}

fn choices(choices: &Value) -> Checked {
    within("choices", list(choices).len(), 0..=25)?;
    list(choices)
        .iter()
        .try_for_each(|it| text(it, "name", 1..=100).and(text(it, "value", 1..=100)))
}

/// Commands, or a command's options.
pub fn commands(commands: &Value, most: usize) -> Checked {
    let commands = list(commands);
    within("commands or options", commands.len(), 0..=most)?;
    distinct("a name", commands.iter().map(|command| &command["name"]))?;
    ensure(commands.is_sorted_by_key(|it| it["required"] != true), "a required option comes late")?;
    commands.iter().try_for_each(|command| {
        let name = command["name"].as_str().unwrap_or_default();
        ensure(name.chars().all(|sign| sign.is_lowercase() || "-_".contains(sign)), name)?;
        text(command, "name", 1..=32).and(text(command, "description", 1..=100))?;
        let both = command["autocomplete"] == true && !list(&command["choices"]).is_empty();
        ensure(!both, "choices beside autocomplete")?;
        choices(&command["choices"]).and(self::commands(&command["options"], 25))
    })
}

pub fn thread(thread: &Value) -> Checked {
    let minutes = thread["auto_archive_duration"].as_u64().unwrap_or(60);
    ensure([60, 1_440, 4_320, 10_080].contains(&minutes), "an unknown archive duration")?;
    text(thread, "name", 1..=100)
}
