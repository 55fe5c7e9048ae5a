//! How the bot logs in: its token, where Discord is, and what the bot must be allowed to do there.

use anyhow::{Context, ensure};
use reqwest::Url;
use serde::Deserialize;
use serenity::all::{ErrorResponse, Http, HttpBuilder, HttpError, Permissions, RoleId};
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Duration;

pub(super) const PERMISSIONS: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::CREATE_PUBLIC_THREADS)
    .union(Permissions::SEND_MESSAGES_IN_THREADS)
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::ATTACH_FILES);

pub(super) const BAD_TOKEN: &str = "Discord refuses the token. In the Developer Portal, under Bot, \
                                    press Reset Token, and put the new one in DISCORD_TOKEN";
const API: &str = "RISORGIMENTO_DISCORD_API";

/// The `[discord]` table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    token: Option<String>,
    moderator_role: Option<RoleId>,
    shard: u32,
    shards: Option<NonZeroU32>,
}

#[derive(Clone)]
pub struct Login {
    token: String,
    /// Where Discord's stand-in is. With one, nothing may go anywhere else.
    stand_in: Option<Url>,
    pub(super) moderator_role: Option<RoleId>,
    pub(super) shard: u32,
    pub(super) shards: u32,
}

impl Settings {
    /// Nothing, unless the environment or the settings give a token.
    pub fn login(&self) -> anyhow::Result<Option<Login>> {
        let tokens = [std::env::var("DISCORD_TOKEN").ok(), self.token.clone()];
        let bare = |token: String| token.trim().trim_matches(['"', '\'']).to_owned();
        let Some(token) = tokens.into_iter().flatten().map(bare).find(|it| !it.is_empty()) else {
            return Ok(None);
        };
        ensure!(
            token.chars().all(|sign| sign.is_ascii_graphic() || sign == ' '),
            "the Discord token holds a character that no token has; copy it again"
        );
        let address = |typed: std::ffi::OsString| {
            let url = typed.to_str().and_then(|url| Url::parse(url).ok()).filter(Url::has_host);
            url.with_context(|| format!("{API} must be an address such as http://127.0.0.1:8080"))
        };
        let (shard, shards) = (self.shard, self.shards.map_or(1, NonZeroU32::get));
        ensure!(shard < shards, "discord.shard counts from 0, and must be below discord.shards");
        let stand_in = std::env::var_os(API).map(address).transpose()?;
        Ok(Some(Login { token, stand_in, moderator_role: self.moderator_role, shard, shards }))
    }
}

impl Login {
    /// This process's shard, and how many there are.
    pub fn shard(&self) -> (u32, u32) {
        (self.shard, self.shards)
    }

    /// With `paced`, requests wait for Discord's rate limits; otherwise a 429 is an error.
    pub(super) fn http(&self, paced: bool) -> anyhow::Result<Http> {
        let client = reqwest::Client::builder().timeout(Duration::from_secs(30));
        let client = client.redirect(reqwest::redirect::Policy::none());
        let http = HttpBuilder::new(&self.token);
        Ok(match &self.stand_in {
            None => http.client(client.build()?).ratelimiter_disabled(!paced),
            // Serenity's rate limiter ignores the proxy, and would go to Discord itself.
            Some(url) => http
                .client(client.no_proxy().build()?)
                .proxy(url.origin().ascii_serialization())
                .ratelimiter_disabled(true),
        }
        .build())
    }

    /// Serenity falls back on Discord's own gateway when it cannot ask for one.
    pub(super) fn check_gateway(&self, gateway: &str) -> anyhow::Result<()> {
        let Some(stand_in) = &self.stand_in else { return Ok(()) };
        let gateway = Url::parse(gateway).ok();
        let beside = gateway.as_ref().and_then(Url::host_str).is_some_and(|host| {
            Some(host) == stand_in.host_str()
                || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        });
        ensure!(beside, "{API} is set, but {stand_in} named no gateway of its own");
        Ok(())
    }

    /// For `doctor`: the invite link, or what is wrong and its fix.
    pub async fn examine(&self) -> Result<String, String> {
        let http = self.http(false).map_err(|error| error.to_string())?;
        let app = http.get_current_application_info().await.map_err(|error| {
            match refusal(&error).map(|refusal| refusal.status_code.as_u16()) {
                Some(401) => format!("{BAD_TOKEN}."),
                _ => format!("Discord gave no answer ({error}). Check this machine's connection."),
            }
        })?;
        let portal = "In the Developer Portal, under";
        if app.interactions_endpoint_url.is_some_and(|url| !url.is_empty()) {
            return Err(format!(
                "commands go elsewhere. {portal} General Information, empty Interactions Endpoint URL."
            ));
        }
        if app.bot_require_code_grant {
            return Err(format!(
                "the bot cannot be invited. {portal} Bot, turn off Requires OAuth2 Code Grant."
            ));
        }
        Ok(format!(
            "the token is {}'s. Invite it with \
             https://discord.com/oauth2/authorize?client_id={}&scope=bot+applications.commands&permissions={}",
            app.name,
            app.id,
            PERMISSIONS.bits()
        ))
    }
}

/// Discord's answer, if the request reached it.
pub(super) fn refusal(error: &serenity::Error) -> Option<&ErrorResponse> {
    match error {
        serenity::Error::Http(HttpError::UnsuccessfulRequest(response)) => Some(response),
        _ => None,
    }
}

/// Whether the same request may succeed in a moment.
pub(super) fn is_passing(error: &serenity::Error) -> bool {
    let busy = |it: &ErrorResponse| it.status_code == 429 || it.status_code.is_server_error();
    matches!(error, serenity::Error::Http(HttpError::Request(_)))
        || refusal(error).is_some_and(busy)
}
