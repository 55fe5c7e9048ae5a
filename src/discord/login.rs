//! How the bot logs in: its token, where Discord is, and what the bot must be allowed to do there.

use super::api::{Api, Failure, Request};
use anyhow::{Context, ensure};
use reqwest::{Client, Url};
use serde::Deserialize;
use serenity::all::{Permissions, RoleId};
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Duration;

const PERMISSIONS: [(Permissions, &str); 6] = [
    (Permissions::VIEW_CHANNEL, "View Channel"),
    (Permissions::SEND_MESSAGES, "Send Messages"),
    (Permissions::CREATE_PUBLIC_THREADS, "Create Public Threads"),
    (Permissions::SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
    (Permissions::EMBED_LINKS, "Embed Links"),
    (Permissions::ATTACH_FILES, "Attach Files"),
];

pub(super) const BAD_TOKEN: &str = "Discord refuses the token. In the Developer Portal, under Bot, \
                                    press Reset Token, and put the new one in DISCORD_TOKEN";
const API: &str = "RISORGIMENTO_DISCORD_API";

/// The `[discord]` table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    token: Option<String>,
    moderator_role: Option<RoleId>,
    member_role: Option<RoleId>,
    shard: u32,
    shards: Option<NonZeroU32>,
}

#[derive(Clone)]
pub struct Login {
    pub(super) token: String,
    /// Where Discord's stand-in is. With one, nothing may go anywhere else.
    stand_in: Option<Url>,
    pub(super) moderator_role: Option<RoleId>,
    /// With one, only its holders may make and take offers.
    pub(super) member_role: Option<RoleId>,
    shard: u32,
    shards: u32,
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
        let token = token.strip_prefix("Bot ").unwrap_or(&token).to_owned();
        let address = |typed: std::ffi::OsString| {
            let url = typed.to_str().and_then(|url| Url::parse(url).ok()).filter(Url::has_host);
            url.with_context(|| format!("{API} must be an address such as http://127.0.0.1:8080"))
        };
        let (shard, shards) = (self.shard, self.shards.map_or(1, NonZeroU32::get));
        ensure!(shard < shards, "discord.shard counts from 0, and must be below discord.shards");
        let stand_in = std::env::var_os(API).map(address).transpose()?;
        Ok(Some(Login {
            token,
            stand_in,
            moderator_role: self.moderator_role,
            member_role: self.member_role,
            shard,
            shards,
        }))
    }
}

impl Login {
    /// This process's shard, and how many there are.
    pub fn shard(&self) -> (u32, u32) {
        (self.shard, self.shards)
    }

    pub(super) fn client(&self) -> reqwest::Result<Client> {
        let own = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));
        let client = Client::builder()
            .user_agent(format!("{} {own}", serenity::constants::USER_AGENT))
            .timeout(Duration::from_secs(30))
            // The gateway is reached by an upgrade, which HTTP/2 lacks.
            .http1_only()
            .redirect(reqwest::redirect::Policy::none());
        if self.stand_in.is_some() { client.no_proxy() } else { client }.build()
    }

    pub(super) fn api(&self) -> reqwest::Result<Api> {
        let stand_in = self.stand_in.as_ref().map(|url| url.origin().ascii_serialization());
        let origin = stand_in.as_deref().unwrap_or("https://discord.com");
        Ok(Api::new(self.client()?, origin, &self.token))
    }

    /// Where new sessions begin.
    pub(super) async fn gateway(&self, api: &Api) -> anyhow::Result<Url> {
        let named = api.send(&Request::get("/gateway")).await.unwrap_or_default();
        // Discord may be down just now, and the games by mail must not wait for it.
        let usual = self.stand_in.is_none().then_some("wss://gateway.discord.gg");
        let mut addresses = named["url"].as_str().into_iter().chain(usual);
        let address = addresses.find_map(|it| self.gateway_at(it));
        address
            .with_context(|| format!("{API} is set, but the stand-in named no gateway of its own"))
    }

    /// The HTTP address of a gateway, if the token may go there: over TLS, or beside the stand-in.
    pub(super) fn gateway_at(&self, named: &str) -> Option<Url> {
        let mut url = Url::parse(&format!("http{}", named.strip_prefix("ws")?)).ok()?;
        url.set_query(Some("v=10&encoding=json"));
        let host = url.host_str()?;
        let allowed = self.stand_in.as_ref().map_or(url.scheme() == "https", |stand_in| {
            Some(host) == stand_in.host_str()
                || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        });
        allowed.then_some(url)
    }

    /// For `doctor`: the invite link, or what is wrong and its fix.
    pub async fn examine(&self) -> Result<String, String> {
        let api = self.api().map_err(|error| error.to_string())?;
        let app = api.send(&Request::get("/oauth2/applications/@me")).await;
        let app = app.map_err(|failure| match failure {
            Failure::Refused { status: 401, .. } => format!("{BAD_TOKEN}."),
            Failure::Unanswered(_) => format!("{failure}. Check this machine's connection."),
            _ => format!("{failure}. Try again later."),
        })?;
        let (Some(name), Some(id)) = (app["name"].as_str(), app["id"].as_str()) else {
            return Err("Discord's answer cannot be read. Try again later.".to_owned());
        };
        let portal = "In the Developer Portal, under";
        if app["interactions_endpoint_url"].as_str().is_some_and(|url| !url.is_empty()) {
            return Err(format!(
                "commands go elsewhere. {portal} General Information, empty Interactions Endpoint URL."
            ));
        }
        if app["bot_require_code_grant"] == true {
            return Err(format!(
                "the bot cannot be invited. {portal} Bot, turn off Requires OAuth2 Code Grant."
            ));
        }
        Ok(format!(
            "the token is {name}'s. Invite it with \
             https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands&permissions={}",
            PERMISSIONS.iter().map(|(permission, _)| permission.bits()).sum::<u64>()
        ))
    }
}

/// The names of the permissions that the bot needs beyond these.
pub(super) fn lacking(allowed: Permissions) -> String {
    let lacking = PERMISSIONS.iter().filter(|(permission, _)| !allowed.contains(*permission));
    lacking.map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_goes_to_a_gateway_only_over_tls_or_beside_the_stand_in() {
        let at = |stand_in: Option<&str>, named| {
            let (token, stand_in) = (String::new(), stand_in.map(|url| url.parse().unwrap()));
            let login = Login {
                token,
                stand_in,
                moderator_role: None,
                member_role: None,
                shard: 0,
                shards: 1,
            };
            login.gateway_at(named).map(String::from)
        };
        let (stand_in, secure) = (Some("http://127.0.0.1:80"), "wss://gateway.example");
        assert_eq!(at(None, secure).unwrap(), "https://gateway.example/?v=10&encoding=json");
        assert_eq!(at(None, "ws://gateway.example"), None);
        assert_eq!(at(stand_in, secure), None);
        assert_eq!(at(stand_in, "ws://127.0.0.1@gateway.example"), None);
        assert!(at(stand_in, "ws://127.0.0.1:81/socket").is_some());
    }
}
