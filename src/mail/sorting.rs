//! What is done with each message that comes in.

use super::block::Problem;
use super::reading::Errand;
use super::{Incoming, PostOffice, Reading, folder};
use crate::dice::Hash;
use crate::orders::{Line, key};
use crate::referee::{Denied, Issued, Player, Post, Purpose, Request, Sender, Verdict};
use anyhow::anyhow;
use futures_util::FutureExt;
use std::panic::AssertUnwindSafe;

const MOST_ATTEMPTS: u32 = 3;

impl PostOffice {
    /// Handles a message, or sets it aside, and says which in a few words that hold no secret.
    /// After an error nothing has been lost, and the message should be offered again.
    ///
    /// An `old` message was read by someone before the bot came, and only a live code in it counts.
    pub async fn receive(&self, raw: &[u8], old: bool) -> anyhow::Result<String> {
        let (mut failure, mut sender) = (String::new(), None);
        for _ in 0..MOST_ATTEMPTS {
            let attempt = AssertUnwindSafe(async {
                let mail = Incoming::parse(raw);
                sender.clone_from(&mail.from);
                self.sort(&mail, old).await
            });
            match attempt
                .catch_unwind()
                .await
                .unwrap_or_else(|_| Err(anyhow!("the program failed")))
            {
                Ok(outcome) => {
                    tracing::info!("a message came in: {outcome}");
                    return Ok(outcome);
                }
                Err(error) => failure = format!("{error:#}"),
            }
            // A database that cannot be written is no fault of this message.
            self.referee.set_mail_mark("last failure", Some(&failure)).await?;
        }
        let name = format!("{}.eml", &Hash::of(raw).to_string()[..16]);
        let path = folder::file(&self.settings.set_aside, &name, raw)?.display().to_string();
        self.referee.report_set_aside(&path, sender.as_ref(), &failure).await?;
        Ok(format!("set aside as {path}, because {failure}"))
    }

    async fn sort(&self, mail: &Incoming, old: bool) -> anyhow::Result<String> {
        let referee = &self.referee;
        if let Some(why) = mail.automatic {
            if let Some((postmark, reason)) = mail.bounce.as_ref().filter(|_| !old) {
                referee.bounced(&mail.id, postmark, reason).await?;
            }
            return Ok(format!("not answered, because {why}"));
        }
        let own = self.settings.address.email.to_string().to_lowercase();
        let Some(from) = mail.from.as_ref().filter(|from| from.address != own) else {
            return Ok(
                "not answered, because it has no sender or comes from the bot's address".to_owned()
            );
        };
        let post = Post { id: &mail.id, from, game: mail.game.as_deref() };
        if referee.has_handled(post.id).await? {
            return Ok("it had been handled before".to_owned());
        }
        let (mut live, mut spent) = (Vec::new(), Vec::new());
        for (code, own) in mail.codes() {
            match referee.issued(&code).await? {
                Some(issued) if issued.live => live.push(issued),
                Some(issued) if own => spent.push(issued),
                _ => {}
            }
        }
        let codes: Vec<_> = live.iter().map(|issued| issued.code.clone()).collect();
        let issued = |code| {
            live.iter().find(|issued| issued.code == code).ok_or_else(|| anyhow!("a code was lost"))
        };
        let problem = match mail.reading(&codes) {
            Reading::Orders { code, lines } => {
                return self.obey(mail, post, issued(code)?, lines).await;
            }
            _ if old => {
                return Ok("passed over, because it was read before the bot came".to_owned());
            }
            Reading::Errand(errand) => return self.run_errand(post, errand).await,
            Reading::Faulty { problem: Problem::NoBlock, .. } if mail.says_only_stop() => {
                return self.run_errand(post, Errand::Stop).await;
            }
            Reading::Faulty { problem, code: Some(code), lines } => {
                let issued = issued(code)?;
                match referee.speaks_for(from, issued).await? {
                    true => {
                        referee.answer_muddle(post, issued, &problem.to_string(), &lines).await?
                    }
                    false => referee.ask_approval(post, issued, &[]).await?,
                }
                problem
            }
            Reading::Faulty { problem, code: None, lines } => {
                match spent.first().filter(|_| problem == Problem::WrongCode) {
                    Some(issued) => {
                        referee.answer_spent(post, issued, &problem.to_string()).await?
                    }
                    None => referee.answer_codeless(post, &problem.to_string(), &lines).await?,
                }
                problem
            }
        };
        Ok(format!("nothing was done. {problem}"))
    }

    async fn run_errand(&self, post: Post<'_>, errand: Errand) -> anyhow::Result<String> {
        let referee = &self.referee;
        let may_start = self.settings.lets_start(post.from);
        match &errand {
            Errand::Help => referee.send_help(post, may_start).await?,
            Errand::Status => referee.send_status(post).await?,
            Errand::Stop => referee.stop_mail(post.id, post.from).await?,
            Errand::New(request) => referee.ask_to_confirm(post, request, may_start).await?,
        }
        Ok(format!("it asked for \"{}\"", Line::new(1, errand.text()).verb()))
    }

    async fn obey(
        &self,
        mail: &Incoming,
        post: Post<'_>,
        issued: &Issued,
        lines: Vec<String>,
    ) -> anyhow::Result<String> {
        let referee = &self.referee;
        if !referee.speaks_for(post.from, issued).await? {
            referee.ask_approval(post, issued, &lines).await?;
            return Ok("nothing was done, because the code was sent to another address".to_owned());
        }
        let (holder, text) = (issued.holder(), lines.join("\n"));
        let done = match &issued.purpose {
            Purpose::Seat { .. } => self.play(mail, post, issued, lines).await,
            Purpose::Moderator => {
                let heard = referee.moderate_by_mail(post.id, &issued.code, &holder, &text).await;
                heard.map(|()| "a moderator's message was answered")
            }
            Purpose::NewGame(_) | Purpose::Resume => {
                let may_start = self.settings.lets_start(&holder);
                referee
                    .confirm(post, issued, &text, may_start)
                    .await
                    .map(|()| "a confirmation was answered")
            }
        };
        match done {
            // Another message has spent the code since it was looked up, or its moderator has been struck off.
            Err(error) if error.is::<Denied>() => {
                referee.answer_spent(post, issued, &Problem::WrongCode.to_string()).await?;
                Ok(format!("nothing was done. {}", Problem::WrongCode))
            }
            done => done.map(str::to_owned),
        }
    }

    /// A seat's block. The few orders that concern only mail are taken here.
    async fn play(
        &self,
        mail: &Incoming,
        post: Post<'_>,
        issued: &Issued,
        mut lines: Vec<String>,
    ) -> anyhow::Result<&'static str> {
        let (referee, holder) = (&self.referee, issued.holder());
        let first = Line::new(1, lines.first().map_or("", String::as_str));
        let mut words = first.words();
        words.next();
        let rest = words.free_text().trim_start_matches([':', ' ']);
        let mut alias = None;
        match first.verb() {
            "stop" if lines.len() == 1 && key(rest).is_empty() => {
                referee.stop_mail(&format!("{} stop", post.id), &holder).await?;
                if !referee.is_invitation(issued).await? {
                    return Ok("it asked for \"stop\"");
                }
                lines = vec!["decline".to_owned()];
            }
            "approve" => match Player::mail(rest).ok().filter(|_| *post.from == holder) {
                Some(approved) => {
                    alias = Some(approved);
                    lines.remove(0);
                    lines.extend(lines.is_empty().then(|| "status".to_owned()));
                }
                None => {
                    let why = "\"approve\" needs a mail address after it on the same line, and must come from your registered address.";
                    referee.answer_muddle(post, issued, why, &[]).await?;
                    return Ok("the orders were refused");
                }
            },
            // The phrase is then one that the player can check against their own sent mail.
            "join"
                if key(rest).is_empty()
                    && lines.get(1).is_none_or(|next| Line::new(2, next).verb() == "say") =>
            {
                lines[0] =
                    format!("join {}", Hash::of(mail.message_id.as_deref().unwrap_or(post.id)));
            }
            _ => {}
        }
        let sender = Sender::Code { code: issued.code.clone(), from: holder.clone() };
        let request =
            Request { offset: mail.offset, ..Request::new(post.id, sender, lines.join("\n")) };
        let verdict = referee.submit(&request).await?.verdict;
        if let Some(alias) = alias.filter(|_| verdict == Verdict::Accepted) {
            referee.approve(&holder, &alias).await?;
        }
        Ok(match verdict {
            Verdict::Accepted => "the orders were accepted",
            Verdict::Previewed => "the orders were previewed",
            Verdict::Refused => "the orders were refused",
            Verdict::Repeated => "it had been handled before",
        })
    }
}
