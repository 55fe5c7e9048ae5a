//! The language in which moderators write by mail.

use super::envelope::Envelope;
use crate::channel::{Account, Player};
use crate::club::{Asker, Docket};
use crate::orders::Line;
use crate::referee::{
    ActionDetails, Code, Denied, Moderator, ModeratorAction, OpenGame, Referee, Ruling, codes,
    denied,
};
use crate::report::{Block, Kind, Letter, Part, one_line};
use crate::store::Tx;
use crate::store::games::Filter;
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
    if let "tell" | "write" = verb {
        return Err(
            "begin a message with \"tell game\" and its id, or with \"tell the club\"".into()
        );
    }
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
    let wish = read(text);
    let overview = match wish {
        Ok(Wish::List) => overview(referee, mail.from).await?,
        _ => Letter::default(),
    };
    let Some(mut tx) = mail.begin().await? else { return Ok(()) };
    ensure!(codes::retire(&mut tx, code).await?, stale());
    let Err(error) = grant(mail, tx, moderator, wish, overview).await else { return Ok(()) };
    // That transaction is undone, so the code is live again.
    let Denied(why) = error.downcast()?;
    let Some(mut tx) = mail.begin().await? else { return Ok(()) };
    let letter = referee.templates.letter(Kind::Refusal, "overruled", json!({ "why": why }))?;
    referee
        .send_to_moderator(&mut tx, mail.from, Letter { draft: vec![one_line(text)], ..letter })
        .await?;
    tx.commit().await
}

async fn grant(
    mail: Envelope<'_>,
    mut tx: Tx,
    moderator: &Moderator,
    wish: Result<Wish, String>,
    overview: Letter,
) -> Result<()> {
    let referee = mail.referee;
    let (mut tx, mut letter) = match wish.map_err(denied)? {
        Wish::List => {
            referee.send_to_moderator(&mut tx, mail.from, overview).await?;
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

/// The moderators' list, and then the running games. No transaction may be open.
pub async fn overview(referee: &Referee, moderator: &Account) -> Result<Letter> {
    let docket = Docket::read(referee, &Asker::new(&referee.club, moderator)).await?;
    let docket = referee.templates.club_letter("docket", false, json!(docket))?;
    let mut games = referee.games(Filter::Running("")).await?;
    games.truncate(200);
    let mut letter = referee.templates.letter(Kind::Notice, "docket", json!({ "games": games }))?;
    let count = Block::Text(std::mem::replace(&mut letter.headline, docket.headline));
    letter.body.prepend(Part::News, [docket.body.blocks(), vec![count]].concat());
    Ok(letter)
}
