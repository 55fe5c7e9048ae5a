//! `/standings`, `/results` and `/tournament`, as requests to the club.

use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::challenge::check_place;
use crate::channel::Account;
use crate::club::roster::Who;
use crate::club::tournament::{Plan, Request};
use crate::club::{Command, standings};
use crate::referee::{Amendment, denied};
use anyhow::{Result, ensure};

/// Nothing if it is none of them.
pub async fn read(bot: &Bot, call: &Call, command: &SlashCommand) -> Result<Option<Command>> {
    let who = |option| command.get(option).map(|id| Who::Account(Account::discord(id)));
    Ok(Some(match command.name.as_str() {
        "standings" => Command::Standings(standings::Request::Standings),
        "results" => Command::Standings(standings::Request::Results {
            of: who("member"),
            against: who("against"),
        }),
        "tournament" if command.subcommand == "list" => Command::Tournament(Request::List),
        "tournament" => {
            ensure!(!command.names_a_bot, denied("a bot cannot play in a tournament"));
            let (name, players) =
                (command.need("tournament")?.to_owned(), Vec::from_iter(who("member")));
            Command::Tournament(match command.subcommand.as_str() {
                "new" => {
                    check_place(bot, call).await?;
                    Request::New(Box::new(plan(call, command, name)?))
                }
                "enter" => Request::Enter(name),
                "withdraw" => Request::Withdraw(name),
                "archive" => Request::Archive(name),
                "add" => Request::Add(name, players),
                "remove" => Request::Remove(name, players),
                "start" => Request::Start(name),
                "cancel" => Request::Cancel(name),
                _ => Request::Show(name),
            })
        }
        _ => return Ok(None),
    }))
}

fn plan(call: &Call, command: &SlashCommand, name: String) -> Result<Plan> {
    let terms = Amendment::NAMES.map(|term| (term, command.get(term)));
    let has_terms = terms.iter().any(|(_, value)| value.is_some());
    Ok(Plan {
        name,
        scenario: command.need("scenario")?.to_owned(),
        fog: command.is_set("fog"),
        in_rounds: command.is_set("rounds"),
        terms: has_terms.then(|| Amendment::of(terms)).transpose().map_err(denied)?,
        // A forum takes no posts but in its threads.
        noticeboard: Some(Account::discord(&call.visitor.place)),
        ..Plan::default()
    })
}
