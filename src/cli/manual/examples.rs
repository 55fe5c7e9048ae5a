//! The commands, orders and files that the pages show.

use super::{Item, Page, assert_none, pages};
use crate::cli::run::Cli;
use crate::cli::settings::Places;
use crate::cli::{files, scenarios};
use crate::orders::{COMMON_VERBS, Line};
use crate::referee::{Club, Verdict};
use crate::report::Templates;
use crate::testing::{A, TestClub, registry};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use regex::Regex;

/// What stands for the words in capitals whose form the parser checks.
const VALUES: [(&str, &str); 6] = [
    ("KEY", "7c05045a721daad952b6390cca5701be0ffeb441270052ede1be9b70ae4a731e"),
    ("_ID", "123456789012345678"),
    ("COMMAND", "new"),
    ("URL", "https://example.org"),
    ("ADDRESS", "anna@example.org"),
    ("SEED", "1"),
];

/// The program's arguments in a line for the shell, if it runs the program.
fn arguments(line: &str) -> Option<Vec<String>> {
    let start = r"(?:^|^\$ |-- |&& )risorgimento |^cargo run (?:--release )?-- ";
    let rest = &line[Regex::new(start).unwrap().find(line)?.end()..];
    let word = Regex::new(r#"(?:"[^"]*"|'[^']*'|[^\s"'])+"#).unwrap();
    let placeholder = Regex::new(r"[A-Z][A-Z_]+").unwrap();
    let filled = |word: &str| {
        let value = |found: &regex::Captures<'_>| {
            let known = VALUES.iter().find(|(name, _)| found[0].ends_with(name));
            known.map_or(&found[0], |(_, value)| value).to_owned()
        };
        placeholder.replace_all(word, value).replace(['"', '\''], "")
    };
    let words = word.find_iter(rest).map(|it| it.as_str());
    let words = words.take_while(|word| !["#", "<", ">", "|", "&&"].contains(word));
    Some(["risorgimento"].into_iter().chain(words).map(filled).collect())
}

#[test]
fn the_command_line_takes_every_command_that_is_shown() {
    let (mut faults, mut tried) = (Vec::new(), 0);
    for page in pages() {
        for item in page.items() {
            let (text, may_be_a_name) = match item {
                Item::Block(_, text) => (text.replace("\\\n", " "), false),
                Item::Span(text, _) => (text, true),
                _ => continue,
            };
            for line in
                text.lines().filter(|line| line.contains("risorgimento ") || line.contains(" -- "))
            {
                let Some(arguments) = arguments(line) else { continue };
                tried += 1;
                let Err(error) = Cli::try_parse_from(arguments) else { continue };
                let is_short = error.kind() == ErrorKind::MissingRequiredArgument;
                if error.use_stderr() && !(may_be_a_name && is_short) {
                    faults.push(format!("{}: {line}\n{error}", page.path.display()));
                }
            }
        }
    }
    assert_none(&faults);
    assert!(tried > 30, "{tried}");
}

fn flags(command: &clap::Command) -> Vec<&str> {
    let own = command.get_arguments().filter_map(clap::Arg::get_long);
    own.chain(command.get_subcommands().flat_map(flags)).collect()
}

#[test]
fn the_page_of_commands_has_each_command_and_no_flag_that_does_not_exist() {
    let (page, mut cli) = (Page::at("docs/reference/commands.md"), Cli::command());
    cli.build();
    let names = cli.get_subcommands().map(clap::Command::get_name);
    let is_shown =
        |name: &&str| [" ", "`"].iter().any(|end| page.text.contains(&format!("`{name}{end}")));
    let mut faults: Vec<_> =
        names.filter(|name| !is_shown(name)).map(|name| format!("{name} is left out")).collect();
    let (known, flag) = (flags(&cli), Regex::new(r"--([a-z][a-z-]*)").unwrap());
    let unknown = flag.captures_iter(&page.text).filter(|it| !known.contains(&&it[1]));
    faults.extend(unknown.map(|it| format!("there is no {}", &it[0])));
    assert_none(&faults);
}

#[test]
fn every_toml_file_that_is_shown_loads_as_a_case_a_scenario_or_settings() {
    let (folder, mut faults, mut tried) = (tempfile::tempdir().unwrap(), Vec::new(), 0);
    let file = folder.path().join("shown.toml");
    for page in pages() {
        for item in page.items() {
            let Item::Block(fence, text) = item else { continue };
            if fence != "toml" {
                continue;
            }
            tried += 1;
            std::fs::write(&file, &text).unwrap();
            let loaded = if text.contains("[case]") {
                scenarios::rule(&Templates::bundled(), &file).and_then(|ruling| {
                    anyhow::ensure!(ruling.text().contains("is as the case"), "{}", ruling.text());
                    Ok(())
                })
            } else if text.contains("\nrules = ") {
                files::scenario(&file.display().to_string()).map(drop)
            } else {
                Places { db: None, config: Some(file.clone()) }.settings().map(drop)
            };
            faults.extend(loaded.err().map(|why| format!("{}: {why:#}", page.path.display())));
        }
    }
    assert_none(&faults);
    assert!(tried > 8, "{tried}");
}

/// Whether these are refused depends on the day or on what has happened in the game.
const UNTIMELY: [&str; 8] =
    ["agree", "approve", "away from", "away until", "join", "map reach", "new", "watch link"];

/// Each with whether the page says that it is refused.
fn orders_on(page: &Page) -> Vec<(String, bool)> {
    let shown = |item| match item {
        Item::Span(text, end) => vec![(text, page.text[end..].starts_with(" is refused"))],
        Item::Block(fence, text) if fence.is_empty() => {
            text.lines().map(|line| (line.to_owned(), false)).collect()
        }
        _ => Vec::new(),
    };
    page.items().into_iter().flat_map(shown).collect()
}

#[tokio::test]
async fn the_order_language_reads_every_order_that_is_shown() {
    let (room, mut games) = (TestClub::new(Club::default()).await, Vec::new());
    for id in ["custoza-1866", "calatafimi", "tabletop-1866"] {
        let scenario = registry::bundled(id).unwrap();
        games.push((room.begin(scenario.clone()).await, scenario));
    }
    let placeholder = Regex::new(r"\b[A-Z]*[A-HJ-UWYZ][A-Z]+\b|\.\.\.").unwrap();
    let (mut faults, mut tried) = (Vec::new(), 0);
    // The table of people's own words needs positions, and is with the tests of phrasing.
    let own_words = Regex::new(r"\| You write \|.*\n(\|.*\n)+").unwrap();
    let names = ["orders", "double-blind", "rules-operational", "rules-tactical", "rules-tabletop"];
    let paths = names.map(|name| format!("docs/reference/{name}.md"));
    for mut page in paths.into_iter().chain(["docs/players.md".into()]).map(Page::at) {
        page.text = own_words.replace(&page.text, "").into_owned();
        for (text, is_refused) in orders_on(&page) {
            let line = Line::new(1, text.trim_start_matches("try "));
            let is_common = COMMON_VERBS.contains(&line.verb());
            let has_verb =
                is_common || games.iter().any(|(_, it)| it.verbs().contains(&line.verb()));
            let is_whole =
                line.words().count() > 1 && !placeholder.is_match(&text) && !text.contains("--");
            if !has_verb || !is_whole || UNTIMELY.iter().any(|it| text.starts_with(it)) {
                continue;
            }
            tried += 1;
            let mut is_read = !is_refused && games.iter().any(|(_, it)| it.is_order(line.words()));
            for (game, _) in games.iter().filter(|_| is_common || is_refused) {
                let preview = format!("check\n{text}");
                is_read = is_read || room.send(game, A, &preview).await.verdict != Verdict::Refused;
            }
            if is_read == is_refused {
                let is = if is_read { "is not" } else { "is" };
                faults.push(format!("{}: \"{text}\" {is} refused", page.path.display()));
            }
        }
    }
    assert_none(&faults);
    assert!(tried > 60, "{tried}");
}
