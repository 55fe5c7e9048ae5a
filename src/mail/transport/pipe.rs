//! Watching over mail that comes by a mail server's pipe, which says nothing when it breaks.

use super::deferred::Deferred;
use super::login::Logins;
use super::probes::{OVERDUE, Pipe, Probes, Token};
use super::smtp::Smtp;
use crate::app::App;
use crate::channel::Channel;
use crate::mail::settings::Server;
use crate::outbox::Undelivered::{Down, Held, Later, Never};
use crate::report::Kind;
use crate::service::work;
use anyhow::Result;
use serde_json::json;
use std::path::Path;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

const LINK: &str = "the mail pipe";
const GLANCE: Duration = Duration::from_secs(1);
const FIRST_BACK_OFF: Duration = Duration::from_secs(5);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(10 * 60);

struct Watch<'a> {
    app: &'a App,
    logins: &'a Logins,
    smtp: &'a Smtp,
    server: &'a Server,
    /// A host who restarts the bot has usually mended something.
    just_started: bool,
    unsent: Option<Unsent>,
}

/// A probe that the server has not taken yet. It grows overdue all the same, since a server that is
/// down puts off the players' mail too.
struct Unsent {
    token: Token,
    next_try: Instant,
    back_off: Duration,
    why: Option<String>,
}

pub async fn keep_probing(
    app: &App,
    logins: &Logins,
    smtp: &Smtp,
    server: &Server,
    stop: CancellationToken,
) {
    let watch = Mutex::new(Watch { app, logins, smtp, server, just_started: true, unsent: None });
    let step = || async {
        let mut watch = watch.lock().await;
        watch.review().await?;
        watch.send().await;
        Ok(false)
    };
    work("probe the mail pipe", GLANCE, None, &stop, step).await;
    // Another process may be taking over, and will speak for the pipe.
    if app.referee.store.is_shared() {
        app.health.set_incoming(Channel::Mail, LINK, Ok(()));
    }
}

impl Watch<'_> {
    /// Acts on what the probes have shown, and makes a new one if it is time.
    async fn review(&mut self) -> Result<()> {
        let App { referee, health, .. } = self.app;
        let wanted = health.evidence_wanted(Channel::Mail).await?.is_some();
        let deferred = Deferred::new(&self.logins.settings).check();
        let look = |probes: &mut Probes| {
            let now = referee.now();
            probes.give_up_after(OVERDUE, now);
            let state = deferred.clone().and(self.state_of(probes.pipe));
            let evidence = if state.is_ok() { probes.take_evidence(now) } else { None };
            let tell_host = state.is_err() && !probes.host_is_told;
            probes.host_is_told = state.is_err() || (probes.host_is_told && evidence.is_none());
            let is_due = self.just_started || probes.is_due(wanted && state.is_ok(), now);
            (state, evidence, tell_host, is_due && self.unsent.is_none())
        };
        // Mostly nothing has happened, and there is no need to write.
        let before = Probes::load(&mut referee.store.read().await?).await?;
        let mut probes = before.clone();
        let (state, .., is_due) = look(&mut probes);
        health.set_incoming(Channel::Mail, LINK, state);
        if probes == before && !is_due {
            self.just_started = false;
            return Ok(());
        }

        let mut tx = referee.store.begin().await?;
        let mut probes = Probes::load(&mut tx).await?;
        let (state, evidence, tell_host, is_due) = look(&mut probes);
        if let (true, Err(why), Some(host)) = (tell_host, state, &referee.club.host) {
            let facts = json!({ "why": why });
            let letter = referee.templates.letter(Kind::Notice, "mail/pipe-down", facts)?;
            referee.send(&mut tx, host, &letter).await?;
        }
        let token = is_due.then(Token::random).transpose()?;
        token.iter().for_each(|token| probes.expect(token, referee.now()));
        probes.save(&mut tx).await?;
        tx.commit().await?;
        self.just_started = false;
        if let Some(token) = token {
            let (next_try, back_off) = (Instant::now(), FIRST_BACK_OFF);
            self.unsent = Some(Unsent { token, next_try, back_off, why: None });
        }
        match evidence {
            Some(time) => health.read_through(Channel::Mail, time).await,
            None => Ok(()),
        }
    }

    fn state_of(&self, pipe: Pipe) -> Result<(), String> {
        let Pipe::Broken(sent) = pipe else { return Ok(()) };
        let own = &self.logins.settings.address.email;
        Err(match self.unsent.as_ref().and_then(|unsent| unsent.why.as_ref()) {
            Some(why) => format!("the bot cannot send a test message to {own}: {why}"),
            None => format!(
                "a test message that the bot sent to {own} at {sent:.0} has not come back. {}",
                what_to_check()
            ),
        })
    }

    async fn send(&mut self) {
        let Some(unsent) = self.unsent.take_if(|it| it.next_try <= Instant::now()) else { return };
        let sent = match unsent.token.message(&self.logins.settings.address) {
            Ok(message) => self.smtp.send(self.logins, self.server, &message).await,
            Err(error) => Err(Held(format!("{error:#}"))),
        };
        if let Err(Down(why) | Held(why) | Later(why, _) | Never(why)) = sent {
            tracing::warn!("a probe of the mail pipe was not sent: {why}");
            self.unsent = Some(Unsent {
                next_try: Instant::now() + unsent.back_off,
                back_off: (unsent.back_off * 2).min(LONGEST_BACK_OFF),
                why: Some(why),
                ..unsent
            });
        }
    }
}

/// Advice for a host whose probe has not come back.
pub(super) fn what_to_check() -> String {
    let cause = missing_from_forward().unwrap_or_else(|| {
        "Check that the `.forward` or alias for that address runs `risorgimento mail deliver`, with \
         these settings and this database"
            .to_owned()
    });
    format!("{cause}. `mailq` shows the mail that waits, and why; `postqueue -f` offers it again")
}

/// The usual cause, if it can be seen from here.
fn missing_from_forward() -> Option<String> {
    let forward = dirs::home_dir()?.join(".forward");
    let text = std::fs::read_to_string(&forward).ok()?;
    let line = text.lines().find(|line| !line.starts_with('#') && line.contains("mail deliver"))?;
    // A quoted or escaped path may hold a space.
    let words = line.trim().trim_matches('"');
    let mut paths =
        words.split([' ', '|', '=']).take_while(|word| !word.contains(['\'', '"', '\\']));
    let missing = paths
        .find(|word| word.starts_with('/') && Path::new(word).try_exists().is_ok_and(|is| !is))?;
    Some(format!("{} names {missing}, which does not exist", forward.display()))
}
