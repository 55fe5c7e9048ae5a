//! Requests to the club. Anyone can forge a sender, so only a look is granted with no code.

use super::envelope::Envelope;
use super::limits::{Limit, send_within};
use super::replies::answer_unreadable;
use crate::club::{Asker, Command, Door, question, with_code};
use crate::mail::postmark::Postmark;
use crate::orders::{Line, key};
use crate::referee::{Denied, Issued, Purpose, codes, denied};
use crate::report::{Kind, Letter, one_line};
use crate::store::games::{self, Filter};
use crate::store::{Tx, members};
use anyhow::{Result, ensure};
use serde_json::json;

/// The club's words in a message, and what they were read as.
pub struct Plea {
    text: String,
    command: Result<Command, String>,
}

impl Plea {
    pub fn read(text: &str) -> Option<Self> {
        Command::read(text).map(|command| Self { text: text.trim().to_owned(), command })
    }

    /// In text with no block, only one sound request counts. A rematch may have a signature under it.
    pub fn read_loose(lines: &[String]) -> Option<Self> {
        let first = Self::read(lines.first()?).filter(Self::is_rematch);
        first.or(Self::read(&lines.join("\n"))).filter(|plea| plea.command.is_ok())
    }

    /// In a block of a game's orders, where it would be taken for one of them.
    pub fn is_among(lines: &[String]) -> bool {
        let orders = lines.iter().take_while(|line| Line::new(1, line).verb() != "say");
        // The tail of a wrapped phrase may be any word.
        lines.first().is_some_and(|first| Line::new(1, first).verb() != "join")
            && orders
                .skip(1)
                .filter_map(|line| Command::read(line))
                .any(|read| read.is_ok_and(|command| !command.only_looks()))
    }

    fn is_rematch(&self) -> bool {
        matches!(self.command, Ok(Command::Rematch(None)))
    }
}

/// Mail that shows no live code. A reply to a game's letter shows its postmark, which is enough for a rematch.
pub async fn without_code(
    mail: Envelope<'_>,
    asker: Asker,
    postmark: Option<&Postmark>,
    plea: &Plea,
) -> Result<()> {
    let mut tx = mail.referee.store.read().await?;
    let has_games = !games::list(&mut tx, Filter::PlayedBy(mail.from)).await?.is_empty();
    let known = (has_games || asker.moderator.is_some())
        && !members::has_opted_out(&mut tx, mail.from).await?;
    let is_proven = match postmark.filter(|_| plea.is_rematch()) {
        Some(postmark) => games::find(&mut tx, &postmark.game)
            .await?
            .is_some_and(|game| postmark.is_for(&game, &mail.from.address)),
        None => false,
    };
    drop(tx);
    let limit = if known { Limit::Requests } else { Limit::Newcomer };
    match &plea.command {
        _ if is_proven => carry_out(mail, &asker, plea, None, Limit::Club).await,
        Ok(command) if !command.only_looks() => ask_to_confirm(mail, &asker, plea, limit).await,
        _ => {
            let asker = Asker { display_name: String::new(), ..asker };
            carry_out(mail, &asker, plea, None, limit).await
        }
    }
}

async fn ask_to_confirm(
    mail: Envelope<'_>,
    asker: &Asker,
    plea: &Plea,
    limit: Limit,
) -> Result<()> {
    let (referee, Some(mut tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    let letter = question(referee, &mut tx, mail.from, &plea.text, asker.game.clone()).await?;
    send_within(referee, &mut tx, mail.from, limit, letter).await?;
    tx.commit().await
}

/// A block with a live code of any kind, which was mailed to `mail.from`. Only the club's own is spent.
pub async fn with_live_code(
    mail: Envelope<'_>,
    asker: &Asker,
    issued: &Issued,
    plea: &Plea,
) -> Result<()> {
    // Whoever has been forwarded one letter must not get every game by it.
    if plea.command.as_ref().is_ok_and(Command::is_grave) {
        return ask_to_confirm(mail, asker, plea, Limit::Club).await;
    }
    let spent = Some(issued).filter(|it| matches!(it.purpose, Purpose::Club { .. }));
    carry_out(mail, asker, plea, spent, Limit::Club).await
}

/// A block with the club's code and none of its words, which may answer the question that the code came with.
pub async fn confirm(mail: Envelope<'_>, asker: Asker, issued: &Issued, text: &str) -> Result<()> {
    let why = match (&issued.purpose, key(text).as_str()) {
        (Purpose::Club { request: Some((text, game)) }, "confirm" | "yes") => {
            let plea = Plea::read(text).ok_or_else(|| denied("that request is out of date"))?;
            let asker = Asker { game: game.clone(), ..asker };
            return carry_out(mail, &asker, &plea, Some(issued), Limit::Club).await;
        }
        (Purpose::Club { request: Some(_) }, "decline" | "no") => {
            let Some(mut tx) = mail.begin().await? else { return Ok(()) };
            codes::retire(&mut tx, &issued.code).await?;
            return tx.commit().await;
        }
        (Purpose::Club { request: Some(_) }, _) => "This code takes \"confirm\" or \"decline\".",
        _ => {
            "This code is for the club, and \"club\" lists what it takes. \
             Orders for a game need the code in that game's latest report, and a moderator's acts \
             need a moderator's code. To be sent those again, mail the one word \"status\"."
        }
    };
    answer_unreadable(mail, issued, why, &[]).await
}

async fn carry_out(
    mail: Envelope<'_>,
    asker: &Asker,
    plea: &Plea,
    spent: Option<&Issued>,
    limit: Limit,
) -> Result<()> {
    let done = async {
        let command = plea.command.as_ref().map_err(denied)?;
        let door = Door::open(mail.referee, asker, command).await?;
        let Some(mut tx) = mail.begin().await? else { return Ok(()) };
        if let Some(issued) = spent.filter(|_| !command.only_looks()) {
            ensure!(codes::retire(&mut tx, &issued.code).await?, denied("that code is spent"));
        }
        let (mut tx, reply) = door.enter(tx).await?;
        // A code would put the address back.
        if let Command::Forget { sure: true } = command {
            mail.referee.send(&mut tx, mail.from, &reply.letter).await?;
            return tx.commit().await;
        }
        answer(mail, tx, limit, reply.letter).await
    };
    let Err(error) = done.await else { return Ok(()) };
    // That transaction is undone, so the code is live again.
    let why = error.downcast::<Denied>()?.sentence();
    let Some(tx) = mail.begin().await? else { return Ok(()) };
    let letter = mail.referee.templates.club_letter("refused", false, json!({ "why": why }))?;
    let draft = plea.text.lines().map(one_line).collect();
    answer(mail, tx, limit, Letter { kind: Kind::Refusal, draft, ..letter }).await
}

async fn answer(mail: Envelope<'_>, mut tx: Tx, limit: Limit, letter: Letter) -> Result<()> {
    let letter = with_code(&mut tx, mail.from, letter).await?;
    send_within(mail.referee, &mut tx, mail.from, limit, letter).await?;
    tx.commit().await
}
