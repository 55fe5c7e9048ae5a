//! `mail`: the pipe from a mail server, a dry reading, and the outbox.

use super::output::{self, Output};
use super::settings::{Places, Settings};
use super::{files, outbox};
use crate::app::App;
use crate::channel::{Account, Channel};
use crate::mail::{Deferred, Dispatch, Incoming, MOST_BYTES, Parsed, PostOffice, one_a_line};
use crate::referee::Code;
use crate::store::members;
use anyhow::Context;
use serde_json::json;
use std::path::PathBuf;
use std::sync::Arc;

/// What tells a mail server to keep a message and offer it again.
const TRY_AGAIN: u8 = 75;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Take one message, as a mail server's pipe gives it. Exit status 75 means "try again"
    Deliver {
        /// The message [default: standard input]
        file: Option<PathBuf>,
    },
    /// Show what the bot would read in a message, with no database
    Read {
        /// The code to take as the live one
        #[arg(long)]
        code: String,
        /// The message [default: standard input]
        file: Option<PathBuf>,
    },
    /// Try every letter that waits in the outbox, now
    Send,
    /// List the letters that wait in the outbox, and why
    List,
    /// Take letters out of the outbox, unsent
    Drop {
        /// As `mail list` gives them
        #[arg(required = true, value_name = "LETTER")]
        ids: Vec<String>,
    },
    /// Send a game's current report again
    Resend {
        game: String,
        /// Only to this side [default: both]
        #[arg(long = "as", value_name = "SIDE")]
        side: Option<String>,
    },
    /// Undo the "stop" of an address whose owner has asked you to
    Allow { address: String },
}

pub async fn mail(command: Command, places: &Places) -> anyhow::Result<Output> {
    match command {
        Command::Read { code, file } => read(&code, &message(file)?),
        Command::Deliver { file } => {
            let raw = match file {
                Some(_) => Ok(message(file)?),
                None => message(None),
            };
            // Whatever is wrong, even the settings, the host can mend it; a bounce would lose the orders.
            Ok(async { deliver(places, &raw?).await }.await.unwrap_or_else(|error| {
                let error = crate::store::explain(&error);
                output::tell(&format!("error: {error}"));
                Output::new("", json!({ "error": error })).with_status(TRY_AGAIN)
            }))
        }
        Command::Send => {
            with_app(places, async |app, settings| {
                app.outbox.retry_now(Channel::Mail).await?;
                let dispatch = PostOffice::new(app, settings.mail.clone()).dispatch().await?;
                let told =
                    tell(&dispatch).unwrap_or_else(|| format!("Sent {}.", letters(dispatch.sent)));
                Ok(Output::new(told, json!(dispatch)).faulty_if(dispatch.why.is_some()))
            })
            .await
        }
        Command::List => with_app(places, async |app, _| outbox::list(app).await).await,
        Command::Drop { ids } => {
            with_app(places, async |app, _| outbox::drop(app, &ids).await).await
        }
        Command::Resend { game, side } => {
            with_app(places, async |app, settings| {
                let output = outbox::resend(app, &game, side.as_deref()).await?;
                send_queued(app, settings).await;
                Ok(output)
            })
            .await
        }
        Command::Allow { address } => {
            with_app(places, async |app, _| {
                let who = Account::mail(&address).map_err(anyhow::Error::msg)?;
                let mut tx = app.referee.store.begin().await?;
                let stopped = members::opt_in(&mut tx, &who).await?;
                tx.commit().await?;
                let told = if stopped { "may be invited again" } else { "had not asked to stop" };
                Ok(Output::new(format!("{who} {told}."), json!({ "was_stopped": stopped })))
            })
            .await
        }
    }
}

fn message(file: Option<PathBuf>) -> anyhow::Result<Vec<u8>> {
    files::bytes(&file.unwrap_or_else(|| "-".into()), MOST_BYTES)
}

async fn with_app(
    places: &Places,
    work: impl AsyncFnOnce(&Arc<App>, &Settings) -> anyhow::Result<Output>,
) -> anyhow::Result<Output> {
    let settings = places.settings()?;
    let app = settings.open().await?;
    let output = work(&app, &settings).await;
    app.close().await;
    output
}

/// Refused orders are answered by mail, and so are a success here: a failure would be bounced as well.
async fn deliver(places: &Places, raw: &[u8]) -> anyhow::Result<Output> {
    // Once this signal is caught, a write past a file size limit is an error like any other.
    #[cfg(unix)]
    let _caught = tokio::signal::unix::signal(libc::SIGXFSZ.into())?;
    let settings = places.settings()?;
    let deferred = Deferred::new(&settings.mail);
    let app = settings.open().await.inspect_err(|_| deferred.add(raw))?;
    let outcome = PostOffice::new(&app, settings.mail.clone()).receive(raw).await;
    if outcome.is_ok() {
        deferred.remove(raw);
        app.referee.follow_up().await;
        super::tournament::follow_up(&app.referee).await;
        send_queued(&app, &settings).await;
    } else {
        deferred.add(raw);
    }
    app.close().await;
    let outcome = outcome?.to_string();
    Ok(Output::new(format!("Message taken: {outcome}"), json!({ "outcome": outcome })))
}

/// What a command has done is stored by now, so a failure to send is only a warning.
pub async fn send_queued(app: &Arc<App>, settings: &Settings) {
    match PostOffice::new(app, settings.mail.clone()).dispatch().await {
        Ok(dispatch) => tell(&dispatch).iter().for_each(|told| output::tell(told)),
        Err(error) => output::tell(&format!(
            "warning: the outbox could not be worked, and keeps its letters: {error:#}"
        )),
    }
}

fn letters(count: usize) -> String {
    format!("{count} letter{}", if count == 1 { "" } else { "s" })
}

/// Whatever a host would not take for granted.
fn tell(dispatch: &Dispatch) -> Option<String> {
    match dispatch {
        Dispatch { why: Some(why), waiting, .. } => Some(format!(
            "warning: {} not sent yet: {why}. Nothing is lost: `serve` keeps trying, and `mail send` tries at once.",
            letters(*waiting)
        )),
        Dispatch { folder: Some(folder), sent: sent @ 1.., .. } => Some(format!(
            "No SMTP server is set, so {} went to {}",
            letters(*sent),
            folder.display()
        )),
        _ => None,
    }
}

fn read(code: &str, raw: &[u8]) -> anyhow::Result<Output> {
    let code =
        Code::parse(code).context("a code has eight letters and digits, such as K7F3-9QXM")?;
    let mail = Incoming::parse(raw);
    let parsed = Parsed::new(&mail, &[code]);
    let automatic = if let Parsed::Automatic(why) = parsed { Some(why) } else { None };
    let (orders, error) = match parsed {
        Parsed::Automatic(_) => (Vec::new(), None),
        Parsed::Orders { lines, .. } => (one_a_line(&lines), None),
        Parsed::Codeless(request) => (vec![request.text().to_owned()], None),
        Parsed::Faulty { error, .. } => (Vec::new(), Some(error.to_string())),
    };
    let told = match (automatic, &error) {
        (Some(why), _) => format!("This message would not be answered, because {why}."),
        (_, Some(error)) => format!("Nothing would be done. {error}"),
        _ => orders.iter().map(|line| crate::report::one_line(line) + "\n").collect(),
    };
    let json = json!({ "automatic": automatic.is_some(), "orders": orders, "problem": error });
    Ok(Output::new(told, json))
}
