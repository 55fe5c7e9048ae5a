//! The club's moderators, and the language in which they write by mail.

use super::{Code, Decree, Denied, Issued, Official, Player, Purpose, Referee, Ruling, span};
use crate::orders::Line;
use crate::report::{Kind, Letter, one_line};
use crate::store::{Tx, Which};
use serde_json::json;

#[derive(Clone)]
pub struct Moderator {
    pub name: String,
    pub mail: Option<Player>,
    pub discord: Option<Player>,
}

impl Moderator {
    fn accounts(&self) -> impl Iterator<Item = &Player> {
        self.mail.iter().chain(&self.discord)
    }

    pub fn is(&self, player: &Player) -> bool {
        self.accounts().any(|account| account == player)
    }
}

enum Business {
    /// The running games, and a code.
    Docket,
    Review(String),
    Rule(Ruling),
}

/// One act a message, so that its reason can run on over any number of lines.
fn business(text: &str) -> Result<Business, String> {
    let text = one_line(text);
    let at = text.to_ascii_lowercase().find(" because").unwrap_or(text.len());
    let (order, reason) = (&text[..at], text.get(at + " because".len()..).unwrap_or_default());
    let line = Line::new(1, order);
    let mut words = line.words();
    let verb = words.next().ok_or("the order is missing")?.key.clone();
    words.eat("game");
    let mut next =
        |what: &str| words.next().map(|word| word.key.clone()).ok_or(format!("{what} is missing"));
    let game = match next("the game's id") {
        Err(_) if ["status", "games", "help", "newcode"].contains(&&*verb) => {
            return Ok(Business::Docket);
        }
        game => game?,
    };
    let decree = match verb.as_str() {
        "status" | "map" | "log" | "record" => None,
        "pause" => Some(Decree::Pause),
        "resume" => Some(Decree::Resume),
        "adjourn" => Some(Decree::Adjourn),
        "forfeit" => Some(Decree::Forfeit { side: next("the side that forfeits")? }),
        "extend" => {
            words.eat("by");
            Some(Decree::Extend(span(words.free_text())?.ok_or("an extension needs a length")?))
        }
        "replace" => {
            let side = next("the side")?;
            words.eat("with");
            Some(Decree::Replace { side, player: Player::parse(words.free_text())? })
        }
        "rollback" => {
            words.eat("to");
            words.eat("line");
            let line = words.next().map(|word| word.key.parse()).transpose();
            Some(Decree::Rollback(line.map_err(|_| "a rollback goes to a line's number")?))
        }
        _ => return Err(format!("\"{verb}\" is not a moderator's order")),
    };
    words
        .finish()
        .map_err(|refusal| format!("{} A reason follows the word \"because\"", refusal.why))?;
    let reason = reason.trim_start_matches([':', ',']).to_owned();
    Ok(match decree {
        Some(decree) => Business::Rule(Ruling { game, decree, reason }),
        None => Business::Review(game),
    })
}

impl Referee {
    /// The moderator that the settings name at this address or account.
    pub fn official(&self, player: &Player) -> Option<Official> {
        let moderator = self.club.moderators.iter().find(|moderator| moderator.is(player))?;
        Some(Official {
            name: moderator.name.clone(),
            accounts: moderator.accounts().cloned().collect(),
        })
    }

    /// A moderator's block, answered through the outbox. Fails with `Denied` unless the code is theirs and live.
    pub async fn moderate_by_mail(
        &self,
        id: &str,
        code: &Code,
        from: &Player,
        text: &str,
    ) -> anyhow::Result<()> {
        let stale = || Denied("that code is not live for this address".to_owned());
        let official = self.official(from).ok_or_else(stale)?;
        let Some(mut tx) = self.receive(id).await? else { return Ok(()) };
        let theirs =
            |issued: Issued| issued.purpose == Purpose::Moderator && issued.address == from.address;
        if !(code.look_up(&mut tx).await?.is_some_and(theirs) && code.retire(&mut tx).await?) {
            return Err(stale().into());
        }
        let Err(error) = self.do_business(tx, &official, from, text).await else { return Ok(()) };
        // That transaction is undone, so the code is live again.
        let Denied(why) = error.downcast()?;
        let Some(mut tx) = self.receive(id).await? else { return Ok(()) };
        let letter = self.templates.letter(Kind::Refusal, "overruled", json!({ "why": why }))?;
        self.write_to_official(&mut tx, from, Letter { draft: vec![one_line(text)], ..letter })
            .await?;
        self.commit(tx).await
    }

    async fn do_business(
        &self,
        mut tx: Tx,
        official: &Official,
        from: &Player,
        text: &str,
    ) -> anyhow::Result<()> {
        let (mut sitting, letter) = match business(text).map_err(Denied)? {
            Business::Docket => {
                self.send_docket(&mut tx, from).await?;
                return self.commit(tx).await;
            }
            Business::Review(game) => {
                let mut sitting = self.sit(tx, &game).await?;
                let letter = sitting.review().await?;
                (sitting, letter)
            }
            Business::Rule(ruling) => {
                let mut sitting = self.sit(tx, &ruling.game).await?;
                let letter = sitting.rule(official, &ruling).await?;
                (sitting, letter)
            }
        };
        let mut letter = letter;
        letter
            .body
            .extend(self.templates.blocks("moderating.txt", json!({ "id": sitting.row.id }))?);
        self.write_to_official(&mut sitting.tx, from, letter).await?;
        sitting.commit().await
    }

    /// Sends a moderator the running games and their code.
    pub(super) async fn send_docket(&self, tx: &mut Tx, moderator: &Player) -> anyhow::Result<()> {
        let games = super::viewing::summaries(tx, Which::All).await?;
        let games: Vec<_> =
            games.into_iter().filter(|game| game.state != "ended").take(200).collect();
        let letter = self.templates.letter(Kind::Notice, "docket", json!({ "games": games }))?;
        self.write_to_official(tx, moderator, letter).await
    }

    /// A moderator's letter carries their code; the host's does not, unless the host is one.
    pub(super) async fn write_to_official(
        &self,
        tx: &mut Tx,
        to: &Player,
        mut letter: Letter,
    ) -> anyhow::Result<()> {
        if self.official(to).is_some() {
            let live = tx.live_codes(&to.address).await?.into_iter().map(Issued::stored);
            let live =
                live.filter_map(Result::ok).find(|issued| issued.purpose == Purpose::Moderator);
            let code = match live {
                Some(issued) => issued.code,
                None => Code::issue(tx, &to.address, &Purpose::Moderator).await?,
            };
            letter.code = Some(code.to_string());
        }
        self.enqueue(tx, to, &letter).await
    }
}
