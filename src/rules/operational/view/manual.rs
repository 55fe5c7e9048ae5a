//! The rules page as it holds for one game: its edition's sections, with its own numbers.

use crate::rules::operational::{Edition, Operational};
use regex::{Captures, Regex};
use serde_json::{Value, json};
use std::sync::LazyLock;

const FIRST_EDITION: &str = "\n## The first edition\n";

const DOUBLE_BLIND: &str = include_str!("../../../../docs/reference/double-blind.md");

/// How the page marks a house number: its key, and its default.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"<var title="([^"]+)">([^<]*)</var>"#).expect("a valid pattern"));

pub fn for_game(game: &Operational, page: &str) -> String {
    let (second, first) = page.split_once(FIRST_EDITION).unwrap_or((page, ""));
    let mut house = json!(game.edition);
    match game.edition {
        Edition::First(_) => {
            house["zone_cf"] = game.house.zone_cf.into();
            numbered(&without_tiring(&with_sections_of(first, second)), &house)
        }
        Edition::Second(_) => {
            let fog = DOUBLE_BLIND.find("\n## ").map_or("", |start| &DOUBLE_BLIND[start..]);
            [&numbered(second, &house), fog, FIRST_EDITION, &numbered(first, &Value::Null)].concat()
        }
    }
}

/// Each `###` section of `first` takes the place of the `##` section with its heading.
fn with_sections_of(first: &str, page: &str) -> String {
    let replaced = |section| {
        let heading = str::lines(section).next();
        first.split("\n### ").find(|it| it.lines().next() == heading).unwrap_or(section)
    };
    page.split("\n## ").map(replaced).collect::<Vec<_>>().join("\n## ")
}

/// No force is ever tired in the first edition.
fn without_tiring(page: &str) -> String {
    let paragraphs = page.split("\n\n").filter(|it| !it.contains(r#"title="tired_below""#));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

fn numbered(text: &str, house: &Value) -> String {
    let number = |found: &Captures<'_>| match house
        .pointer(&format!("/{}", found[1].replace('.', "/")))
        .and_then(Value::as_i64)
    {
        Some(number) if number > 0 && found[2].starts_with(['+', '-']) => format!("+{number}"),
        Some(number) => number.to_string(),
        None => found[2].to_owned(),
    };
    NUMBER.replace_all(text, number).into_owned()
}
