//! Starting a game, and finding it a place.

use super::account::PERMISSIONS;
use super::call::{Call, Command};
use super::post::Post;
use super::{Bot, denied};
use crate::referee::{Expiry, NewGame, NewSeat, Player, Terms, Venue, span};
use crate::registry;
use crate::rules::Seat;
use serde_json::json;
use serenity::all::{ChannelType, Permissions};

/// Whoever the options name for a seat: a member, a mail address or the computer.
pub(super) fn named_player(command: &Command, member: &str) -> anyhow::Result<Option<Player>> {
    if command.names_a_bot {
        return Err(denied("a bot cannot play; for the computer, set the computer option"));
    }
    let mail = command.get("email").map(Player::mail).transpose().map_err(denied)?;
    let computer = command.is_set("computer").then_some(Player::COMPUTER);
    let mut named =
        [command.get(member).map(Player::discord), mail, computer].into_iter().flatten();
    match (named.next(), named.next()) {
        (only, None) => Ok(only),
        _ => Err(denied(format!("give only one of {member}, email and computer"))),
    }
}

impl Call {
    /// Fails unless a game's thread can be opened in this place.
    fn check_place(&self) -> anyhow::Result<()> {
        if self.place.is_some_and(|kind| kind != ChannelType::Text) {
            return Err(denied(
                "a game needs a thread of its own, so use this in a plain text channel",
            ));
        }
        let allowed = self.allowed.filter(|allowed| !allowed.administrator());
        match allowed.map_or(Permissions::empty(), |allowed| PERMISSIONS - allowed) {
            missing if missing.is_empty() => Ok(()),
            missing => Err(denied(format!(
                "in this channel the bot lacks: {}. Ask a manager of the server, or use another channel",
                missing.get_permission_names().join(", ")
            ))),
        }
    }
}

impl Bot {
    pub(super) async fn challenge(&self, call: &Call, command: &Command) -> anyhow::Result<Post> {
        call.check_place()?;
        let manages =
            call.member.permissions.is_some_and(|it| it.manage_guild() || it.administrator());
        if !manages && command.get("email").or(command.get("player")).is_some() {
            return Err(denied(
                "only those who manage this server may invite by email or seat another",
            ));
        }
        let scenario = registry::bundled(command.need("scenario")?);
        let scenario = scenario.map_err(|error| denied(error.to_string()))?;
        let seat = scenario.seat(command.need("side")?).map_err(denied)?;
        let player = command.get("player").map_or(call.visitor.player.clone(), Player::discord);
        let opponent = named_player(command, "opponent")?.unwrap_or(Player::discord(""));
        if opponent == player {
            return Err(denied("one member cannot play both sides"));
        }
        let mut players = [opponent.clone(), opponent];
        players[seat] = player;

        let usual = self.referee.club.terms;
        let per_turn = command.get("deadline").map(span).transpose().map_err(denied)?;
        let on_expiry =
            command.get("on_expiry").map(str::parse::<Expiry>).transpose().map_err(denied)?;
        let terms = Terms {
            per_turn: per_turn.unwrap_or(usual.per_turn),
            on_expiry: on_expiry.unwrap_or(usual.on_expiry),
            ..usual
        };
        let playing = players.contains(&call.visitor.player);
        let new = NewGame {
            scenario,
            seats: players.map(NewSeat::from),
            terms,
            scope: call.visitor.scope.clone(),
            watchers: vec![Player::discord(&call.visitor.place)],
        };
        let Some(game) =
            self.referee.offer_game(&call.message_id(), &call.visitor.player, new).await?
        else {
            return self.repeated();
        };
        Ok(Post::new(self.remark("challenged", json!({ "game": game, "playing": playing }))?))
    }

    pub(super) async fn accept(
        &self,
        call: &Call,
        venue: &Venue,
        phrase: &str,
    ) -> anyhow::Result<Post> {
        let (id, player) = (call.message_id(), &call.visitor.player);
        let Some(letter) = self.referee.accept(&id, &venue.game, player, phrase).await? else {
            return self.repeated();
        };
        // The challenge has the briefing that both sides share, and this is the side's own.
        let seat = Seat::BOTH
            .into_iter()
            .max_by_key(|seat| (venue.players[*seat] == *player, venue.players[*seat].is_open()));
        let side = seat.map(|seat| &venue.scenario.heading().sides[seat]);
        let briefing = self.told("briefing", json!({ "side": side }))?;
        Ok(self.news(call, venue, letter).await?.blocks(&briefing))
    }

    pub(super) async fn thread(&self, call: &Call, venue: &Venue) -> anyhow::Result<Post> {
        let here = &call.visitor.place;
        let moves = *here != venue.channel && Some(here) != venue.thread.as_ref();
        if moves {
            call.check_place()?;
        }
        self.referee.post_again(&call.message_id(), &venue.game, Some(&call.visitor)).await?;
        let thread = venue.thread.as_ref().filter(|_| !moves);
        Ok(Post::new(self.remark("reposted", json!({ "thread": thread }))?))
    }
}
