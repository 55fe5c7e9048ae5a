//! What may be asked about a tournament, and how it is written.

use crate::channel::Account;
use crate::club::roster::Who;
use crate::orders::{Line, key};
use crate::referee::Amendment;

/// A tournament is named as it was typed.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    List,
    Show(String),
    Enter(String),
    Withdraw(String),
    Archive(String),
    New(Box<Plan>),
    Add(String, Vec<Who>),
    Remove(String, Vec<Who>),
    Start(String),
    Cancel(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub name: String,
    pub scenario: String,
    pub fog: bool,
    pub in_rounds: bool,
    /// Where they differ from the club's.
    pub terms: Option<Amendment>,
    pub players: Vec<Who>,
    /// It waits for more entries, though it has players.
    pub open: bool,
    /// Where its table is posted, if not with its games.
    pub noticeboard: Option<Account>,
}

impl Request {
    /// The whole message. The name ends at a line's end, a colon, a semicolon or a comma.
    pub fn read(text: &str) -> Result<Self, String> {
        const VERBS: [&str; 13] = [
            "show", "table", "enter", "join", "withdraw", "leave", "archive", "new", "add",
            "remove", "start", "cancel", "list",
        ];
        let line = Line::new(1, &text.trim().replace('\n', "; "));
        let mut words = line.words();
        let enters = words.until(&["tournament", "tournaments"]).iter().any(|it| it.key == "enter");
        words.next();
        let verb =
            VERBS.into_iter().find(|verb| if enters { *verb == "enter" } else { words.eat(verb) });
        let verb = verb.unwrap_or("show");
        let text = words.free_text().trim_start_matches([':', ' ']);
        let (name, rest) = text.split_once([':', ';', ',']).unwrap_or((text, ""));
        let name = unquoted(unquoted(name).trim_end_matches("please")).to_owned();
        let clauses = rest.split([';', ',']).map(unquoted).filter(|it| !it.is_empty());
        let clauses: Vec<_> =
            clauses.filter(|it| !["please", "thanks"].contains(&&*key(it))).collect();
        let players =
            || clauses.iter().map(|it| Who::read(after(it, "player").unwrap_or(it))).collect();
        Ok(match verb {
            "list" | "show" if name.is_empty() => Self::List,
            _ if name.is_empty() => {
                return Err(format!("name the tournament, as in \"tournament {verb} Spring Cup\""));
            }
            "new" => Self::New(Box::new(Plan::read(name, &clauses)?)),
            "add" | "remove" if clauses.is_empty() => {
                return Err(format!(
                    "name the players, as in \"tournament {verb} Spring Cup: Anna, Bruno\""
                ));
            }
            "add" => Self::Add(name, players()),
            "remove" => Self::Remove(name, players()),
            _ if !clauses.is_empty() => {
                return Err(format!("\"{}\" is not part of this request", clauses[0]));
            }
            "enter" | "join" => Self::Enter(name),
            "withdraw" | "leave" => Self::Withdraw(name),
            "archive" => Self::Archive(name),
            "start" => Self::Start(name),
            "cancel" => Self::Cancel(name),
            _ => Self::Show(name),
        })
    }

    pub fn only_looks(&self) -> bool {
        matches!(self, Self::List | Self::Show(_))
    }
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(|sign: char| sign.is_whitespace() || "\"“”.!?".contains(sign))
}

/// The rest of a clause that begins with this word, or its plural.
fn after<'a>(clause: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = clause.split_once(|it: char| it.is_whitespace() || ":=".contains(it))?;
    let is_word = key(first).trim_end_matches('s') == word;
    // "Player #1234" is a name.
    (is_word && !rest.starts_with('#')).then(|| unquoted(rest.trim_start_matches([':', '=', ' '])))
}

impl Plan {
    fn read(name: String, clauses: &[&str]) -> Result<Self, String> {
        let (mut plan, mut terms) = (Self { name, ..Self::default() }, Vec::new());
        for clause in clauses {
            match (key(clause).as_str(), after(clause, "scenario"), after(clause, "player")) {
                ("fog", ..) => plan.fog = true,
                ("rounds" | "inrounds", ..) => plan.in_rounds = true,
                ("open", ..) => plan.open = true,
                (_, Some(scenario), _) => plan.scenario = scenario.to_owned(),
                (_, _, Some(player)) => plan.players.push(Who::read(player)),
                _ => match Amendment::read(clause) {
                    Ok(_) => terms.push(*clause),
                    Err(_) if !plan.players.is_empty() => plan.players.push(Who::read(clause)),
                    Err(why) => {
                        return Err(format!(
                            "\"{clause}\" is not a scenario, players, rounds, fog, open or a term of time; {why}"
                        ));
                    }
                },
            }
        }
        if plan.scenario.is_empty() {
            return Err("a new tournament needs a line such as \"scenario custoza-1866\". \
                        To see one that is there, write \"tournament show\" and its name"
                .to_owned());
        }
        plan.terms = (!terms.is_empty()).then(|| Amendment::read(&terms.join(", "))).transpose()?;
        Ok(plan)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_the_same_however_it_is_laid_out() {
        let players = ["Anna Rossi", "b@game.test"].map(Who::read).to_vec();
        let (name, scenario) = ("Spring Cup".to_owned(), "custoza-1866".to_owned());
        let plan = Plan { name, scenario, in_rounds: true, players, ..Plan::default() };
        for typed in [
            "tournament new Spring Cup\nscenario custoza-1866\nrounds\nplayers Anna Rossi, b@game.test",
            "Tournament New “Spring Cup”.\r\n\r\nScenario: custoza-1866 \r\nPlayer: Anna\u{a0}Rossi\r\nB@Game.test\r\nIn rounds\r\nThanks!",
            "please tournament new Spring Cup: scenario=custoza-1866; rounds; player Anna Rossi; player <b@game.test>",
        ] {
            assert_eq!(Request::read(typed), Ok(Request::New(Box::new(plan.clone()))), "{typed}");
        }
        for typed in ["tournament enter Spring Cup, please", "Enter tournament Spring Cup please."]
        {
            assert_eq!(Request::read(typed), Ok(Request::Enter("Spring Cup".into())), "{typed}");
        }
        assert_eq!(Request::read("Tournaments?"), Ok(Request::List));
        assert!(Request::read("tournament withdraw Spring Cup\nmarch I to Goito").is_err());
    }
}
