//! The language in which moderators write by mail.

use super::envelope::Envelope;
use crate::channel::{Account, Player};
use crate::orders::Line;
use crate::referee::{
    ActionDetails, Code, Denied, Moderator, ModeratorAction, OpenGame, Referee, Ruling, codes,
    denied,
};
use crate::report::{Kind, Letter, Part, one_line};
use crate::store::Tx;
use crate::store::games::{self, Filter, Stage};
use anyhow::{Result, ensure};
use serde_json::json;

enum Wish {
    /// The running games, and a code.
    List,
    Review(String),
    Act(Ruling),
}

/// One act a message, so that its reason can run on over any number of lines.
fn read(text: &str) -> Result<Wish, String> {
    let text = one_line(text);
    let at = text.to_ascii_lowercase().find(" because").unwrap_or(text.len());
    let (order, reason) = (&text[..at], text.get(at + " because".len()..).unwrap_or_default());
    let line = Line::new(1, order);
    let mut words = line.words();
    let verb = words.next().ok_or("the order is missing")?.key.as_str();
    words.eat("game");
    let game = match words.next() {
        None if ["status", "games", "help", "newcode"].contains(&verb) => return Ok(Wish::List),
        game => game.ok_or("the game's id is missing")?.key.clone(),
    };
    let mut details = ActionDetails::default();
    if let "forfeit" | "replace" = verb {
        details.side = words.next().map(|word| word.key.as_str());
    }
    if let "extend" | "terms" = verb {
        words.eat(if verb == "terms" { "to" } else { "by" });
        details.time = Some(words.free_text());
    } else if verb == "replace" && details.side.is_some() {
        words.eat("with");
        details.player = Some(Player::parse(words.free_text())?);
    } else if verb == "rollback" {
        words.eat("to");
        words.eat("line");
        details.line = words.next().map(|word| word.key.as_str());
    }
    let reason = reason.trim_start_matches([':', ',']).to_owned();
    let wish = match verb {
        "status" | "map" | "log" | "record" => Wish::Review(game),
        _ => Wish::Act(Ruling { game, action: ModeratorAction::read(verb, details)?, reason }),
    };
    words
        .finish()
        .map_err(|refusal| format!("{} A reason follows the word \"because\"", refusal.why))?;
    Ok(wish)
}

/// A block with a moderator's code, which was mailed to `mail.from`. Fails with `Denied` unless it is still good.
pub async fn obey(mail: Envelope<'_>, code: &Code, text: &str) -> Result<()> {
    let (referee, stale) = (mail.referee, || denied("that code is not live for this address"));
    let moderator = referee.club.moderator(mail.from).ok_or_else(stale)?;
    let Some(mut tx) = mail.begin().await? else { return Ok(()) };
    ensure!(codes::retire(&mut tx, code).await?, stale());
    let Err(error) = grant(mail, tx, moderator, text).await else { return Ok(()) };
    // That transaction is undone, so the code is live again.
    let Denied(why) = error.downcast()?;
    let Some(mut tx) = mail.begin().await? else { return Ok(()) };
    let letter = referee.templates.letter(Kind::Refusal, "overruled", json!({ "why": why }))?;
    referee
        .send_to_moderator(&mut tx, mail.from, Letter { draft: vec![one_line(text)], ..letter })
        .await?;
    tx.commit().await
}

async fn grant(mail: Envelope<'_>, mut tx: Tx, moderator: &Moderator, text: &str) -> Result<()> {
    let referee = mail.referee;
    let (mut tx, mut letter) = match read(text).map_err(denied)? {
        Wish::List => {
            send_running_games(referee, &mut tx, mail.from).await?;
            return tx.commit().await;
        }
        Wish::Review(game) => {
            let mut open = OpenGame::lock(referee, tx, &game).await?;
            open.load_record().await?;
            let letter = open.reporter().review()?;
            (open.tx, letter)
        }
        Wish::Act(ruling) => referee.moderate_uncommitted(tx, moderator, &ruling).await?,
    };
    let crib = referee.templates.blocks("moderating.txt", json!({ "id": letter.game }))?;
    letter.body.append(Part::Crib, crib);
    referee.send_to_moderator(&mut tx, mail.from, letter).await?;
    tx.commit().await
}

/// The letter also brings the moderator's code.
pub async fn send_running_games(referee: &Referee, tx: &mut Tx, moderator: &Account) -> Result<()> {
    let games = games::list(tx, Filter::All).await?.into_iter();
    let games: Vec<_> = games.filter(|game| game.stage != Stage::Ended).take(200).collect();
    let letter = referee.templates.letter(Kind::Notice, "docket", json!({ "games": games }))?;
    referee.send_to_moderator(tx, moderator, letter).await
}
