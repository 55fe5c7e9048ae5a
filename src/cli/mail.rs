//! `mail`: the pipe from a mail server, a dry reading, and the outbox.

use super::files;
use super::output::{self, Output};
use super::settings::{Places, Settings};
use crate::app::App;
use crate::channel::{Account, Channel};
use crate::mail::{Dispatch, Incoming, MOST_BYTES, Parsed, PostOffice};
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
    /// Undo the "stop" of an address whose owner has asked you to
    Allow { address: String },
}

pub async fn mail(command: Command, places: &Places) -> anyhow::Result<Output> {
    match command {
        Command::Read { code, file } => read(&code, &message(file)?),
        Command::Deliver { file } => {
            let raw = message(file)?;
            // Whatever is wrong, even the settings, the host can mend it; a bounce would lose the orders.
            let delivered =
                with_app(places, async |app, settings| deliver(app, settings, &raw).await).await;
            Ok(delivered.unwrap_or_else(|error| {
                output::tell(&format!("error: {error:#}"));
                Output::new("", json!({ "error": format!("{error:#}") })).with_status(TRY_AGAIN)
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
async fn deliver(app: &Arc<App>, settings: &Settings, raw: &[u8]) -> anyhow::Result<Output> {
    let outcome = PostOffice::new(app, settings.mail.clone()).receive(raw).await?.to_string();
    app.referee.play_computers().await;
    send_queued(app, settings).await;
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
    let (orders, error) = match Parsed::new(&mail, &[code]) {
        _ if mail.automatic.is_some() => (Vec::new(), None),
        Parsed::Orders { lines, .. } => (lines, None),
        Parsed::Codeless(request) => (vec![request.text().to_owned()], None),
        Parsed::Faulty { error, .. } => (Vec::new(), Some(error.to_string())),
    };
    let told = match (mail.automatic, &error) {
        (Some(why), _) => format!("This message would not be answered, because {why}."),
        (_, Some(error)) => format!("Nothing would be done. {error}"),
        _ => orders.iter().map(|line| crate::report::one_line(line) + "\n").collect(),
    };
    let json = json!({ "automatic": mail.automatic.is_some(), "orders": orders, "problem": error });
    Ok(Output::new(told, json))
}
