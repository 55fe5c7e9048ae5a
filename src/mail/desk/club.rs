//! Requests to the club. Anyone can forge a sender, so only a look is granted with no code.

use super::envelope::{Envelope, games_of};
use super::limits::{Limit, send_within};
use super::replies::answer_unreadable;
use crate::club::{Asker, Command, Door, with_code};
use crate::orders::key;
use crate::referee::{Denied, Issued, Purpose, codes, denied};
use crate::report::{Kind, Letter, one_line};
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

    pub fn is_sound(&self) -> bool {
        self.command.is_ok()
    }
}

/// Mail that shows no live code.
pub async fn without_code(mail: Envelope<'_>, asker: Asker, plea: &Plea) -> Result<()> {
    let referee = mail.referee;
    let known = {
        let tx = &mut referee.store.read().await?;
        (asker.moderator.is_some() || !games_of(tx, mail.from).await?.is_empty())
            && !members::has_opted_out(tx, mail.from).await?
    };
    let limit = if known { Limit::Requests } else { Limit::Newcomer };
    if !plea.command.as_ref().is_ok_and(|command| !command.only_looks()) {
        let asker = Asker { display_name: String::new(), ..asker };
        return carry_out(mail, &asker, plea, None, limit).await;
    }
    let Some(mut tx) = mail.begin().await? else { return Ok(()) };
    let lines: Vec<_> = plea.text.lines().map(one_line).collect();
    let letter = referee.templates.club_letter("confirm", false, json!({ "lines": lines }))?;
    let purpose = Purpose::Club { request: Some((plea.text.clone(), asker.game)) };
    let code = Some(codes::standing(&mut tx, mail.from, &purpose).await?.to_string());
    let letter = Letter { code, draft: vec!["confirm".to_owned()], ..letter };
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
    let spent = Some(issued).filter(|it| matches!(it.purpose, Purpose::Club { .. }));
    carry_out(mail, asker, plea, spent, Limit::Club).await
}

/// A block with the club's code and none of its words, which may answer the question that the code came with.
pub async fn confirm(mail: Envelope<'_>, asker: Asker, issued: &Issued, text: &str) -> Result<()> {
    let why = match (&issued.purpose, key(text).as_str()) {
        (Purpose::Club { request: Some((text, game)) }, "confirm" | "yes") => {
            let plea = Plea::read(text).ok_or_else(|| denied("that request is out of date"))?;
            let asker = Asker { game: game.clone(), ..asker };
            return with_live_code(mail, &asker, issued, &plea).await;
        }
        (Purpose::Club { request: Some(_) }, "decline" | "no") => {
            let Some(mut tx) = mail.begin().await? else { return Ok(()) };
            codes::retire(&mut tx, &issued.code).await?;
            return tx.commit().await;
        }
        (Purpose::Club { request: Some(_) }, _) => "This code takes \"confirm\" or \"decline\".",
        _ => {
            "This code is for the club, and \"club\" lists what it takes. \
             Orders for a game need the code in that game's latest report."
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
        let (tx, reply) = door.enter(tx).await?;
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
