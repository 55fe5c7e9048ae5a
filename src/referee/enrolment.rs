//! Starting a game by mail, in such a way that the bot cannot be used to pester anyone.

use super::allowance::Allowance;
use super::founding::stop_mark;
use super::postbag::games_of;
use super::{
    Channel, Code, Denied, Issued, NewGame, NewSeat, Player, Post, Purpose, Referee, Terms, span,
};
use crate::dice::Secrets;
use crate::orders::{Line, Name};
use crate::registry;
use crate::report::{Kind, Letter, one_line};
use crate::rules::Seat;
use crate::store::Tx;
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::sync::LazyLock;

/// A game that someone has asked for, and has yet to confirm.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Challenge {
    scenario: String,
    seat: Seat,
    opponent: Player,
    terms: Terms,
}

static TERM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i),?\s(deadline|on[ _-]expiry)(:|\s)").expect("a fixed pattern")
});

/// Splits `deadline TIME` and `on expiry ACT` from the opponent whom they follow.
fn read_terms(text: &str, mut terms: Terms) -> Result<(&str, Terms), String> {
    let mut parts = TERM.split(text);
    let opponent = parts.next().unwrap_or_default();
    for (name, value) in TERM.captures_iter(text).zip(parts) {
        let value = value.trim_matches([' ', ',']);
        match name[1].eq_ignore_ascii_case("deadline") {
            true => terms.per_turn = span(value)?,
            false => terms.on_expiry = value.parse()?,
        }
    }
    Ok((opponent, terms))
}

impl Challenge {
    /// `new SCENARIO as SIDE against ADDRESS`, and any terms that are not to be the club's.
    fn read(text: &str, from: &Player, usual: Terms) -> Result<Self, String> {
        let line = Line::new(1, text);
        let mut words = line.words();
        words.next();
        words.eat("game");
        let scenario = Name::of(words.until(&["as", "against"])).typed;
        words.eat("as");
        words.eat("the");
        let side = Name::of(words.until(&["against"])).typed;
        if scenario.is_empty() || side.is_empty() || !words.eat("against") {
            return Err("write it as \"new SCENARIO as SIDE against ADDRESS\"".to_owned());
        }
        let (opponent, terms) = read_terms(words.free_text(), usual)?;
        let opponent = Player::parse(opponent.trim_start_matches("the "))?;
        if opponent == *from || !matches!(opponent.channel, Channel::Mail | Channel::Computer) {
            return Err(
                "the opponent must be someone else's mail address, or \"computer\"".to_owned()
            );
        }
        let bundled = registry::bundled(&scenario).map_err(|why| why.to_string())?;
        if opponent == Player::COMPUTER {
            registry::computer(&*bundled).map_err(|why| why.to_string())?;
        }
        Ok(Self { seat: bundled.seat(&side)?, scenario, opponent, terms })
    }
}

const NOT_ALLOWED: &str =
    "the host does not let this address start games by mail; ask them to start one for you";

impl Referee {
    /// Anyone can forge a sender, so nothing is begun until a code has come back from that address.
    pub async fn ask_to_confirm(
        &self,
        post: Post<'_>,
        request: &str,
        allowed: bool,
    ) -> anyhow::Result<()> {
        let challenge = if allowed {
            Challenge::read(request, post.from, self.club.terms)
        } else {
            Err(NOT_ALLOWED.to_owned())
        };
        let Some(mut tx) = self.receive(post.id).await? else { return Ok(()) };
        let letter = match challenge {
            Ok(challenge) => {
                let scenario = registry::bundled(&challenge.scenario)?;
                let facts = json!({
                    "title": one_line(&scenario.heading().title),
                    "side": scenario.heading().sides[challenge.seat].name,
                    "opponent": challenge.opponent.to_string(),
                });
                let code =
                    Code::issue(&mut tx, &post.from.address, &Purpose::NewGame(challenge)).await?;
                let letter = self.templates.letter(Kind::Notice, "mail/confirm", facts)?;
                Letter { code: Some(code.to_string()), draft: vec!["confirm".to_owned()], ..letter }
            }
            Err(why) => self.not_started(&why)?,
        };
        let known = !games_of(&mut tx, post.from).await?.is_empty()
            && !Self::has_stopped(&mut tx, post.from).await?;
        let allowance = if known { Allowance::Errands } else { Allowance::Stranger };
        self.enqueue_within(&mut tx, post.from, allowance, letter).await?;
        self.commit(tx).await
    }

    fn not_started(&self, why: &str) -> anyhow::Result<Letter> {
        self.templates.letter(Kind::Refusal, "mail/not-started", json!({ "why": why }))
    }

    /// A block with the code of a challenge, or with the one that undoes `stop`.
    pub async fn confirm(
        &self,
        post: Post<'_>,
        issued: &Issued,
        text: &str,
        allowed: bool,
    ) -> anyhow::Result<()> {
        let (holder, line) = (issued.holder(), Line::new(1, text));
        let agreed = match line.verb() {
            "confirm" | "yes" | "approve" | "join" | "new" | "resume" => true,
            "decline" | "no" => false,
            "stop" => return self.stop_mail(post.id, &holder).await,
            _ => {
                return self
                    .answer_muddle(
                        post,
                        issued,
                        "This code takes only \"confirm\" or \"decline\".",
                        &[],
                    )
                    .await;
            }
        };
        let Some(mut tx) = self.receive(post.id).await? else { return Ok(()) };
        if !issued.code.retire(&mut tx).await? {
            return Err(Denied("that code is spent".to_owned()).into());
        }
        let letter = match &issued.purpose {
            _ if !agreed => return self.commit(tx).await,
            Purpose::NewGame(_) if !allowed => self.not_started(NOT_ALLOWED)?,
            Purpose::NewGame(challenge) => {
                match self.objection(&mut tx, &holder, &challenge.opponent).await? {
                    Some(why) => self.not_started(why)?,
                    None => return self.challenge(tx, holder, challenge).await,
                }
            }
            _ => {
                tx.clear_mark(&stop_mark(&holder)).await?;
                self.templates.letter(Kind::Notice, "mail/resumed", json!({}))?
            }
        };
        self.enqueue(&mut tx, &holder, &letter).await?;
        self.commit(tx).await
    }

    async fn objection(
        &self,
        tx: &mut Tx,
        from: &Player,
        opponent: &Player,
    ) -> anyhow::Result<Option<&'static str>> {
        let earlier = match tx.mark(&invited_mark(from, opponent)).await? {
            Some(game) => tx.game(&game).await?,
            None => None,
        };
        let by_mail = opponent.channel == Channel::Mail;
        Ok(if Self::has_stopped(tx, from).await? || Self::has_stopped(tx, opponent).await? {
            Some("one of the two addresses has asked for no mail from this referee")
        } else if by_mail && earlier.is_some_and(|game| game.turn == 0) {
            Some(
                "your last invitation to that address has not led to a game, so no other is sent. They may invite you, or the host may start the game",
            )
        } else if self.draw(tx, &from.address, Allowance::NewGames).await?.is_none() {
            Some("you have started as many games today as one address may")
        } else if by_mail
            && self.draw(tx, &opponent.address, Allowance::Invitations).await?.is_none()
        {
            Some("that address has had as many invitations today as one may")
        } else {
            None
        })
    }

    async fn challenge(&self, tx: Tx, from: Player, challenge: &Challenge) -> anyhow::Result<()> {
        let mut seats = [&challenge.opponent; 2].map(|opponent| NewSeat::from(opponent.clone()));
        seats[challenge.seat] = from.clone().into();
        let scenario = registry::bundled(&challenge.scenario)?;
        let new = NewGame {
            scenario,
            seats,
            terms: challenge.terms,
            scope: String::new(),
            watchers: Vec::new(),
        };
        let mut sitting = self.found(tx, new, Secrets::random()?).await?;
        sitting.tx.set_mark(&invited_mark(&from, &challenge.opponent), &sitting.row.id).await?;
        sitting.commit().await
    }

    /// Ends invitations and spectators' reports to an address. The games that it plays go on.
    /// It needs no code, so its one answer brings a code that undoes it.
    pub async fn stop_mail(&self, id: &str, who: &Player) -> anyhow::Result<()> {
        let Some(mut tx) = self.receive(id).await? else { return Ok(()) };
        if !Self::has_stopped(&mut tx, who).await? {
            let playing = games_of(&mut tx, who)
                .await?
                .iter()
                .any(|game| game.turn > 0 && game.state != "ended");
            let code = Code::issue(&mut tx, &who.address, &Purpose::Resume).await?;
            let letter = self.templates.letter(
                Kind::Notice,
                "mail/stopped",
                json!({ "playing": playing }),
            )?;
            let letter =
                Letter { code: Some(code.to_string()), draft: vec!["resume".to_owned()], ..letter };
            let allowance = if playing { Allowance::Errands } else { Allowance::Stranger };
            self.enqueue_within(&mut tx, who, allowance, letter).await?;
            tx.set_mark(&stop_mark(who), "").await?;
            tx.drop_watcher(who.channel.name(), &who.address).await?;
        }
        self.commit(tx).await
    }

    /// Undoes a `stop`, at the host's word.
    pub async fn allow_mail(&self, who: &Player) -> anyhow::Result<bool> {
        let mut tx = self.store.begin().await?;
        let stopped = Self::has_stopped(&mut tx, who).await?;
        tx.clear_mark(&stop_mark(who)).await?;
        tx.commit().await?;
        Ok(stopped)
    }

    /// Whether a code is for a seat in a game that has not started.
    pub async fn is_invitation(&self, issued: &Issued) -> anyhow::Result<bool> {
        let Purpose::Seat { game, .. } = &issued.purpose else { return Ok(false) };
        Ok(self.store.read().await?.game(game).await?.is_some_and(|game| game.state == "inviting"))
    }
}

fn invited_mark(from: &Player, opponent: &Player) -> String {
    format!("invited {from} {opponent}")
}
