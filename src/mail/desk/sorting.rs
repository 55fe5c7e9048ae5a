//! Deciding what each message is, and passing it to whatever answers it.

use super::club::{self, Plea};
use super::envelope::{Envelope, Fingerprint, holder};
use super::limits::{Limit, send_to_seat_within};
use super::{bounces, enrolment, moderators, replies};
use crate::channel::Account;
use crate::club::{ALONE, Asker, greet};
use crate::dice::Hash;
use crate::mail::parse::block::{BlockError, one_a_line};
use crate::mail::parse::incoming::Incoming;
use crate::mail::parse::parsed::{Codeless, Parsed};
use crate::mail::settings::MailSettings;
use crate::mail::transport::{folder, probes};
use crate::orders::{Line, key};
use crate::referee::{Code, Denied, Issued, Purpose, Referee, Request, Sender, Verdict, codes};
use crate::store::is_outage;
use crate::store::service::Mark;
use anyhow::{Context, Result, anyhow};
use futures_util::FutureExt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

const MOST_ATTEMPTS: u32 = 3;
const MOST_BLOCKS_REMEMBERED: usize = 16;

pub struct Desk {
    pub referee: Arc<Referee>,
    pub settings: Arc<MailSettings>,
}

/// What became of a message. Its words hold no secret.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Outcome {
    #[error("{}", match .0 {
        Verdict::Accepted => "the orders were accepted",
        Verdict::Previewed => "the orders were previewed",
        Verdict::Refused => "the orders were refused",
        Verdict::Repeated => "it had been handled before",
    })]
    Judged(Verdict),
    #[error("it asked for \"{0}\"")]
    Asked(&'static str),
    #[error("a moderator's message was answered")]
    Moderated,
    #[error("a request to the club was answered")]
    Club,
    #[error("a confirmation was answered")]
    Confirmed,
    #[error("nothing was done. {0}")]
    Unreadable(BlockError),
    #[error("nothing was done, because the code was sent to another address")]
    OtherAddress,
    #[error("nothing was done, because the block may be a quote of one that was not carried out")]
    Unconfirmed,
    #[error("not answered, because {0}")]
    Ignored(&'static str),
    #[error("passed over, because it was read before the bot came")]
    Old,
    #[error("set aside as {path}, because {why}")]
    SetAside { path: String, why: String },
}

impl Desk {
    /// Handles a message, or sets it aside. After an error nothing has been lost, and the message
    /// should be offered again.
    ///
    /// An `old` message was read by someone before the bot came, and only a live code in it counts.
    pub async fn receive(&self, raw: &[u8], old: bool) -> Result<Outcome> {
        let (mut why, mut sender) = (String::new(), None);
        for _ in 0..MOST_ATTEMPTS {
            let attempt = AssertUnwindSafe(async {
                let incoming = Incoming::parse(raw);
                sender.clone_from(&incoming.from);
                self.sort(&incoming, old).await
            });
            match attempt
                .catch_unwind()
                .boxed()
                .await
                .unwrap_or_else(|_| Err(anyhow!("the program failed")))
            {
                Ok(outcome) => {
                    tracing::info!("a message came in: {outcome}");
                    return Ok(outcome);
                }
                Err(error) if is_outage(&error) => return Err(error),
                Err(error) => why = format!("{error:#}"),
            }
            // A database that cannot be written is no fault of this message.
            let mut tx = self.referee.store.begin().await?;
            Mark::LastMailFailure.set(&mut tx, &why).await?;
            tx.commit().await?;
        }
        let name = format!("{}.eml", &Hash::of(raw).to_string()[..16]);
        let path = folder::file(&self.settings.set_aside, &name, raw)?.display().to_string();
        bounces::report_set_aside(&self.referee, &path, sender.as_ref(), &why).await?;
        Ok(Outcome::SetAside { path, why })
    }

    /// Tells the host of a message that the mailbox will not give.
    pub async fn report_withheld(&self, place: &str) -> Result<()> {
        let why = "the server would not give it. Until it does, or you move the message out of \
                   that mailbox, no player by mail is made to pass or to forfeit";
        bounces::report_set_aside(&self.referee, place, None, why).await
    }

    async fn sort(&self, incoming: &Incoming, old: bool) -> Result<Outcome> {
        let referee = &*self.referee;
        if probes::came_back(referee, &incoming.subject).await? {
            return Ok(Outcome::Ignored("it is the bot's own probe"));
        }
        let (live, spent) = look_up_codes(referee, incoming).await?;
        let codes: Vec<_> = live.iter().map(|issued| issued.code.clone()).collect();
        let issued =
            |code| live.iter().find(|issued| issued.code == code).context("a code was lost");
        let Some(from) = incoming.from.as_ref().filter(|from| **from != self.settings.account())
        else {
            let why = "it has no sender or comes from the bot's address";
            return self.ignore(incoming, incoming.automatic.map_or(why, |it| it.why()), old).await;
        };
        let (game, blocks) = (incoming.game.as_deref(), &fingerprints(incoming, &codes));
        let mail = Envelope { referee, id: &incoming.id, from, game, blocks };
        let parsed = Parsed::new(incoming, &codes);
        if let Some(automatic) = incoming.automatic
            && let Parsed::Orders { code, .. } | Parsed::Faulty { code: Some(code), .. } = &parsed
            && !replies::speaks_for(mail, issued(code.clone())?).await?
        {
            return self.ignore(incoming, automatic.why(), old).await;
        }
        let repeated = referee.has_handled(mail.id).await?;
        let (error, code, lines) = match parsed {
            Parsed::Automatic(why) => return self.ignore(incoming, why, old).await,
            _ if repeated => return Ok(Outcome::Judged(Verdict::Repeated)),
            Parsed::Orders { code, lines } => {
                return self.obey(incoming, mail, issued(code)?, lines).await;
            }
            _ if old => return Ok(Outcome::Old),
            Parsed::Codeless(request) => return self.grant(mail, request).await,
            Parsed::Faulty { error, code, lines } => (error, code, lines),
        };
        let plea = match error {
            BlockError::NoCode | BlockError::WrongCode if code.is_none() => {
                Plea::read(&lines.join("\n"))
            }
            BlockError::NoBlock | BlockError::Quoted => Plea::read_loose(&lines),
            _ => None,
        };
        if let Some(plea) = plea {
            let postmark = incoming.postmark.as_ref();
            club::without_code(mail, self.asker(incoming, from), postmark, &plea).await?;
            return Ok(Outcome::Club);
        }
        let why = error.to_string();
        match (code.map(issued).transpose()?, spent.first()) {
            (Some(issued), _) if replies::speaks_for(mail, issued).await? => {
                replies::answer_unreadable(mail, issued, &why, &lines).await?;
            }
            (Some(issued), _) => replies::ask_approval(mail, issued, &[]).await?,
            (None, Some(spent)) if error == BlockError::WrongCode => {
                replies::answer_spent(mail, spent, &why).await?
            }
            (None, _) => replies::answer_codeless(mail, &why, &lines).await?,
        }
        Ok(Outcome::Unreadable(error))
    }

    fn asker(&self, incoming: &Incoming, account: &Account) -> Asker {
        Asker {
            display_name: incoming.display_name.clone(),
            welcome: self.settings.may_start.admits(account).then_some(true),
            game: incoming.game.clone(),
            ..Asker::new(&self.referee.club, account)
        }
    }

    /// A machine gets no answer, but a bounce is noted.
    async fn ignore(&self, incoming: &Incoming, why: &'static str, old: bool) -> Result<Outcome> {
        if let Some((postmark, reason)) = incoming.bounce.as_ref().filter(|_| !old) {
            bounces::bounced(&self.referee, &incoming.id, postmark, reason).await?;
        }
        Ok(Outcome::Ignored(why))
    }

    async fn grant(&self, mail: Envelope<'_>, request: Codeless) -> Result<Outcome> {
        let may_start = self.settings.may_start.admits(mail.from);
        match &request {
            Codeless::Help => replies::send_help(mail, may_start).await?,
            Codeless::Status => replies::send_status(mail).await?,
            Codeless::Stop => enrolment::stop(mail).await?,
            Codeless::New(text) => enrolment::ask_to_confirm(mail, text, may_start).await?,
        }
        Ok(Outcome::Asked(request.verb()))
    }

    async fn obey(
        &self,
        incoming: &Incoming,
        mail: Envelope<'_>,
        issued: &Issued,
        lines: Vec<String>,
    ) -> Result<Outcome> {
        if !replies::speaks_for(mail, issued).await? {
            replies::ask_approval(mail, issued, replies::without_confirmation(&lines)).await?;
            return Ok(Outcome::OtherAddress);
        }
        let block = Fingerprint::of(&issued.code, &lines);
        if incoming.has_text_above(&issued.code)
            && block.is_remembered(&mut mail.referee.store.read().await?).await?
        {
            replies::ask_if_meant(mail, issued, &lines).await?;
            return Ok(Outcome::Unconfirmed);
        }
        let lines = replies::without_confirmation(&lines).to_vec();
        let (holder, text) = (holder(issued), one_a_line(&lines).join("\n"));
        let as_holder = Envelope { from: &holder, ..mail };
        let mut asker = self.asker(incoming, &holder);
        if let Purpose::Seat { game, .. } = &issued.purpose {
            asker.game = Some(game.clone());
        }
        if let Purpose::Seat { .. } | Purpose::NewGame(_) = issued.purpose {
            greet(mail.referee, &asker).await?;
        }
        if let Some(plea) = Plea::read(&lines.join("\n")) {
            club::with_live_code(as_holder, &asker, issued, &plea).await?;
            return Ok(Outcome::Club);
        }
        let done = match &issued.purpose {
            Purpose::Seat { .. } if Plea::is_among(&lines) => {
                let why = format!("{ALONE}, apart from a game's orders.");
                replies::answer_unreadable(as_holder, issued, &why, &[]).await?;
                Ok(Outcome::Judged(Verdict::Refused))
            }
            Purpose::Club { .. } => {
                club::confirm(as_holder, asker, issued, &text).await.map(|()| Outcome::Club)
            }
            Purpose::Seat { .. } => play(incoming, as_holder, issued, lines).await,
            Purpose::Moderator => {
                moderators::obey(as_holder, &issued.code, &text).await.map(|()| Outcome::Moderated)
            }
            Purpose::NewGame(_) | Purpose::Resume => {
                let may_start = self.settings.may_start.admits(&holder);
                enrolment::confirm(as_holder, issued, &text, may_start)
                    .await
                    .map(|()| Outcome::Confirmed)
            }
        };
        match done {
            // Another message has spent the code since it was looked up, or its moderator has been struck off.
            Err(error) if error.is::<Denied>() => {
                replies::answer_spent(mail, issued, &BlockError::WrongCode.to_string()).await?;
                Ok(Outcome::Unreadable(BlockError::WrongCode))
            }
            done => done,
        }
    }
}

/// The live codes that a message shows, and the spent ones in blocks that its sender has just written.
async fn look_up_codes(
    referee: &Referee,
    incoming: &Incoming,
) -> Result<(Vec<Issued>, Vec<Issued>)> {
    let (mut live, mut spent) = (Vec::new(), Vec::new());
    for (code, own) in incoming.codes() {
        match codes::look_up(&mut referee.store.read().await?, &code).await? {
            Some(issued) if issued.live => live.push(issued),
            Some(issued) if own => spent.push(issued),
            _ => {}
        }
    }
    Ok((live, spent))
}

fn fingerprints(incoming: &Incoming, live: &[Code]) -> Vec<Fingerprint> {
    let of_code = |code| incoming.blocks_with(code).map(move |it| Fingerprint::of(code, &it.lines));
    let mut blocks: Vec<_> = live.iter().flat_map(of_code).take(MOST_BLOCKS_REMEMBERED).collect();
    blocks.dedup();
    blocks
}

/// A seat's block, taken as from the code's holder. The few orders that concern only mail end here.
async fn play(
    incoming: &Incoming,
    mail: Envelope<'_>,
    issued: &Issued,
    mut lines: Vec<String>,
) -> Result<Outcome> {
    let (referee, orders) = (mail.referee, one_a_line(&lines));
    let first = Line::new(1, orders.first().map_or("", String::as_str));
    let mut words = first.words();
    words.next();
    let rest = words.free_text().trim_start_matches([':', ' ']);
    let mut alias = None;
    match first.verb() {
        "stop" if orders.len() == 1 && key(rest).is_empty() => {
            enrolment::stop(Envelope { id: &format!("{} stop", mail.id), ..mail }).await?;
            if !enrolment::is_invitation(referee, issued).await? {
                return Ok(Outcome::Asked("stop"));
            }
            lines = vec!["decline".to_owned()];
        }
        "approve" => {
            alias = Account::mail(rest).ok().filter(|_| incoming.from.as_ref() == Some(mail.from));
            if alias.is_none() {
                let why = "\"approve\" needs a mail address after it on the same line, and must come from your registered address.";
                replies::answer_unreadable(mail, issued, why, &[]).await?;
                return Ok(Outcome::Judged(Verdict::Refused));
            }
            lines[0] = lines[0].split_once(';').map_or("", |(_, others)| others).to_owned();
            lines.extend((orders.len() == 1).then(|| "status".to_owned()));
        }
        // The phrase is then one that the player can check against their own sent mail.
        "join"
            if key(rest).is_empty()
                && orders.get(1).is_none_or(|next| Line::new(2, next).verb() == "say") =>
        {
            lines[0] =
                format!("join {}", Hash::of(incoming.message_id.as_deref().unwrap_or(mail.id)));
        }
        _ => {}
    }
    let sender = Sender::Code { code: issued.code.clone(), from: mail.from.clone() };
    let request =
        Request { offset: incoming.offset, ..Request::new(mail.id, sender, lines.join("\n")) };
    let Some((mut open, seat, mut answer)) = referee.submit_uncommitted(&request).await? else {
        return Ok(Outcome::Judged(Verdict::Repeated));
    };
    // While its code stays live, the block may come back as a quote.
    if !open.state.effects.new_codes[seat] {
        mail.remember_blocks(&mut open.tx).await?;
    }
    if let Some(alias) = alias.as_ref().filter(|_| answer.verdict != Verdict::Accepted) {
        answer.letter.draft.insert(0, format!("approve {alias}"));
    }
    if answer.verdict == Verdict::Refused {
        send_to_seat_within(referee, open, seat, Limit::Refusals, answer.letter).await?;
    } else {
        open.send(seat, answer.letter);
        let mut tx = open.save().await?;
        if let Some(alias) = alias.filter(|_| answer.verdict == Verdict::Accepted) {
            replies::approve(referee, &mut tx, mail.from, &alias).await?;
        }
        tx.commit().await?;
    }
    Ok(Outcome::Judged(answer.verdict))
}
