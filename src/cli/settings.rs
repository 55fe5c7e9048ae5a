//! The host's settings file.

use super::files;
use super::output::Output;
use crate::app::App;
use crate::channel::Account;
use crate::mail::{MailFile, MailSettings};
use crate::referee::{Addresses, Club, Expiry, Moderator, Policy, Referee, Terms};
use crate::referee::{minutes_or_months, span, stored_zone, zone};
use crate::report::Templates;
use crate::rules::{KeyError, Source};
use crate::store::{Store, sqlite_url};
use anyhow::{Context, ensure};
use jiff::SignedDuration;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    database: Option<String>,
    templates: Option<PathBuf>,
    host: Option<String>,
    zone: Option<String>,
    witness: Option<String>,
    deadlines: Deadlines,
    club: ClubTable,
    discord: crate::discord::Settings,
    moderators: Vec<NamedModerator>,
    mail: MailFile,
    web: Option<crate::web::SettingsFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Deadlines {
    per_turn: Option<String>,
    grace: Option<String>,
    away: Option<String>,
    bank: Option<String>,
    on_expiry: Expiry,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ClubTable {
    may_join: Option<Vec<String>>,
    open_to_mail: Vec<String>,
    expire_after: Option<String>,
}

impl ClubTable {
    fn policy(&self) -> Result<Policy, KeyError> {
        let may_join = self.may_join.as_deref().map(Addresses::read).transpose();
        let server = |id: &String| {
            let why = format!("\"{id}\" is not a Discord server's id, which is a long number");
            let id = id.trim().parse::<std::num::NonZeroU64>();
            id.map(|id| id.to_string()).map_err(|_| KeyError::new("club.open_to_mail", why))
        };
        Ok(Policy {
            may_join: may_join.map_err(|why| KeyError::new("club.may_join", why))?,
            open_to_mail: self.open_to_mail.iter().map(server).collect::<Result<_, _>>()?,
            expire_after: read("club.expire_after", &self.expire_after, span)?
                .unwrap_or(Policy::default().expire_after),
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedModerator {
    name: String,
    mail: Option<String>,
    discord: Option<String>,
}

pub struct Settings {
    /// Where they were read, if anywhere.
    pub file: Option<PathBuf>,
    pub database: String,
    pub templates: Option<PathBuf>,
    pub club: Club,
    pub mail: MailSettings,
    pub discord: crate::discord::Settings,
    pub web: Option<crate::web::Settings>,
}

impl Settings {
    pub fn templates(&self) -> anyhow::Result<Templates> {
        self.templates.as_deref().map_or_else(|| Ok(Templates::bundled()), Templates::overridden)
    }

    /// Opens the database.
    pub async fn open(&self) -> anyhow::Result<Arc<App>> {
        let templates = self.templates()?;
        Ok(App::new(Referee::new(Store::open(&self.database).await?, templates, self.club.clone())))
    }
}

/// Where the settings and the database are, as the command line or the environment says.
#[derive(clap::Args)]
pub struct Places {
    /// The database: a sqlite: or postgres: URL, or a file [default: in your data folder]
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "RISORGIMENTO_DB",
        hide_env_values = true
    )]
    pub db: Option<String>,
    /// The settings file [default: in your config folder]
    #[arg(long, global = true, value_name = "FILE", env = "RISORGIMENTO_CONFIG")]
    pub config: Option<PathBuf>,
}

fn own_folder(base: Option<PathBuf>) -> PathBuf {
    base.unwrap_or_default().join("risorgimento")
}

impl Places {
    fn file(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| own_folder(dirs::config_dir()).join("settings.toml"))
    }

    pub fn settings(&self) -> anyhow::Result<Settings> {
        let path = self.file();
        let absent = self.config.is_none() && !path.exists();
        let source = if absent { Source::new("", "") } else { files::source(&path)? };
        let file: File = source.parse()?;
        for fault in source.unmeant_escapes() {
            tracing::warn!("{fault}");
        }
        let club = file.club().map_err(|flaw| source.locate(flaw))?;
        // A relative path must not depend on the folder from which a mail server runs its pipe.
        let folder = path.parent().unwrap_or(Path::new(""));
        let placed = |database: String| match database.contains(':') {
            true => database,
            false => folder.join(database).display().to_string(),
        };
        let database = self.db.clone().or(file.database.map(placed));
        let database = database.unwrap_or_else(|| default_database().display().to_string());
        let beside = crate::store::sqlite_path(&database).unwrap_or_else(|_| default_database());
        let mail = file.mail.settle(folder, beside.parent().unwrap_or(Path::new("")));
        let mail = mail.map_err(|flaw| source.locate(flaw))?;
        let web =
            file.web.map(|web| web.settle()).transpose().map_err(|flaw| source.locate(flaw))?;
        let board = web.as_ref().map(|web| web.url.clone());
        let club = Club { own: Some(mail.account()), board, ..club };
        Ok(Settings {
            file: (!absent).then(|| path.clone()),
            database,
            mail,
            templates: file.templates.map(|templates| folder.join(templates)),
            club,
            discord: file.discord,
            web,
        })
    }

    pub fn init(&self) -> anyhow::Result<Output> {
        let path = self.file();
        ensure!(
            !path.exists(),
            "{} already exists; edit it, or name another file with --config",
            path.display()
        );
        let database =
            match self.db.clone().unwrap_or_else(|| default_database().display().to_string()) {
                url if url.starts_with("postgres") => url,
                file => crate::store::sqlite_path(&file).and_then(|path| Ok(sqlite_url(&path)?))?,
            };
        let text = include_str!("settings.toml")
            .replace("\"DATABASE\"", &toml::Value::from(database).to_string());
        let unwritten = || format!("cannot write {}", path.display());
        let folder = std::path::absolute(&path)?.parent().map(Path::to_owned).unwrap_or_default();
        std::fs::create_dir_all(&folder).with_context(unwritten)?;
        // A temporary file is its owner's alone, as one that will hold passwords must be.
        let mut file = tempfile::NamedTempFile::new_in(folder).with_context(unwritten)?;
        file.write_all(text.as_bytes()).with_context(unwritten)?;
        file.persist_noclobber(&path).with_context(unwritten)?;
        let told = format!("Wrote {}. Edit it, then run `risorgimento doctor`.", path.display());
        Ok(Output::new(told, json!({ "settings": path })))
    }
}

fn default_database() -> PathBuf {
    own_folder(dirs::data_dir()).join("games.db")
}

/// The value of an optional key, read by `parse`.
fn read<T>(
    key: &str,
    typed: &Option<String>,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>, KeyError> {
    typed.as_deref().map(parse).transpose().map_err(|why| KeyError::new(key, why))
}

/// Settings that the first release took must still open, so what reads two ways only warns.
fn term(key: &str, typed: &Option<String>) -> Result<Option<Option<SignedDuration>>, KeyError> {
    read(key, typed, |typed| match (span(typed), minutes_or_months(typed)) {
        (Err(why), Some(minutes)) => {
            tracing::warn!("the setting {key} is taken as minutes, but {why}");
            Ok(Some(minutes))
        }
        (read, _) => read,
    })
}

/// Likewise, any name in the database of zones is taken as the database means it.
fn club_zone(typed: &str) -> Result<TimeZone, String> {
    match zone(typed) {
        Ok(name) => stored_zone(&name).ok_or(format!("this machine has no time zone {name}")),
        Err(refusal) => {
            let zone = TimeZone::get(typed).map_err(|_| refusal.to_string())?;
            let offset = zone.to_offset(jiff::Timestamp::now());
            tracing::warn!("the setting zone is taken as UTC{offset}, but {refusal}");
            Ok(zone)
        }
    }
}

impl File {
    fn club(&self) -> Result<Club, KeyError> {
        let (usual, set) = (Terms::default(), &self.deadlines);
        let terms = Terms {
            per_turn: term("deadlines.per_turn", &set.per_turn)?.unwrap_or(usual.per_turn),
            grace: term("deadlines.grace", &set.grace)?
                .map_or(usual.grace, Option::unwrap_or_default),
            away: term("deadlines.away", &set.away)?.map_or(usual.away, Option::unwrap_or_default),
            bank: read("deadlines.bank", &set.bank, span)?.flatten().unwrap_or_default(),
            on_expiry: set.on_expiry,
        };
        let moderator = |(index, named): (usize, &NamedModerator)| {
            let key = |key: &str| format!("moderators.{index}.{key}");
            if named.name.contains('@') {
                return Err(KeyError::new(
                    key("name"),
                    "a name goes into public records, so it cannot be an address",
                ));
            }
            let mail = read(&key("mail"), &named.mail, Account::mail)?;
            let discord = read(&key("discord"), &named.discord, |id| {
                Account::parse(&format!("discord:{id}"))
            })?;
            Ok(Moderator {
                name: named.name.clone(),
                accounts: mail.into_iter().chain(discord).collect(),
            })
        };
        Ok(Club {
            moderators: self
                .moderators
                .iter()
                .enumerate()
                .map(moderator)
                .collect::<Result<_, _>>()?,
            host: read("host", &self.host, Account::mail)?,
            own: None,
            board: None,
            terms,
            policy: self.club.policy()?,
            zone: read("zone", &self.zone, club_zone)?,
            witness: read("witness", &self.witness, str::parse)?,
        })
    }
}
