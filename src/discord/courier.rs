//! Letters from the outbox, as posts in a game's thread.

use super::Bot;
use super::account::{BAD_TOKEN, PERMISSIONS, is_passing, refusal};
use super::controls::{Act, Control};
use super::markdown::{clip, escape};
use super::post::Post;
use crate::referee::{Channel, Courier, Parcel, Player, Undelivered, Venue};
use crate::report::{Block, Kind, Letter, one_line};
use crate::rules::Seat;
use serde_json::json;
use serenity::all::{
    AutoArchiveDuration, ChannelId, ChannelType, CreateMessage, CreateThread, UserId,
};

const UNKNOWN_CHANNEL: isize = 10003;
/// A post reopens an archived thread, so these mean that it has been locked too.
const SHUT_THREAD: [isize; 2] = [50083, 160005];
const INVALID_BODY: isize = 50035;

impl Courier for Bot {
    const CHANNEL: Channel = Channel::Discord;

    async fn deliver(&self, parcel: &Parcel) -> Result<(), Undelivered> {
        let later = |error: anyhow::Error| Undelivered::Later(error.to_string(), None);
        let game = parcel.letter.game.as_deref().unwrap_or_default();
        let venue = self.referee.venue(game).await.map_err(later)?;
        let Err(error) = self.send(&venue, parcel).await else {
            // The letter has gone, so a failure here must not send it again; the next one will mend the note.
            if venue.fault.is_some() {
                self.referee.venue_fails(game, None).await.ok();
            }
            return Ok(());
        };
        let error: serenity::Error = error.downcast().map_err(later)?;
        let why = match refusal(&error).map(|it| (it.status_code.as_u16(), it.error.code)) {
            None if is_passing(&error) => return Err(Undelivered::Down(error.to_string())),
            _ if is_passing(&error) => return Err(later(error.into())),
            Some((401, _)) => return Err(Undelivered::Down(BAD_TOKEN.to_owned())),
            // This post can never go, and must not hold up those behind it.
            None | Some((413, _) | (_, INVALID_BODY)) => {
                return Err(Undelivered::Never(error.to_string()));
            }
            Some((_, UNKNOWN_CHANNEL)) => "its channel has been deleted".to_owned(),
            Some((403, _)) => {
                let needed = PERMISSIONS.get_permission_names().join(", ");
                format!("the bot lacks a permission in its channel, where it needs {needed}")
            }
            Some(_) => format!("Discord says: {error}"),
        };
        if venue.fault.is_none() {
            self.referee.venue_fails(game, Some(&why)).await.map_err(later)?;
            self.warn_players(&venue, &why, &parcel.id).await.map_err(later)?;
        }
        Err(Undelivered::Later(why, None))
    }
}

fn users<'a>(ids: impl IntoIterator<Item = &'a String>) -> Vec<UserId> {
    let mut users: Vec<_> = ids.into_iter().filter_map(|id| id.parse().ok()).collect();
    users.sort();
    users.dedup();
    users
}

fn members(players: &[Player]) -> Vec<UserId> {
    let here = players.iter().filter(|player| player.channel == Channel::Discord);
    users(here.map(|player| &player.address))
}

/// A report without the lists of forces, which run from its second heading to where a reply goes.
fn compact(letter: &Letter) -> Vec<Block> {
    let mut body = letter.body.clone();
    let mut headings = (0..).zip(&body).filter(|(_, block)| matches!(block, Block::Heading(_)));
    let forces = headings.nth(1).map(|(index, _)| index);
    let reply = body.iter().position(|block| *block == Block::Reply);
    if let (Kind::Report, Some(forces), Some(reply)) = (letter.kind, forces, reply) {
        body.drain(forces.min(reply)..reply);
    }
    body
}

impl Bot {
    async fn send(&self, venue: &Venue, parcel: &Parcel) -> anyhow::Result<()> {
        let mut thread = match &venue.thread {
            Some(thread) => thread.parse()?,
            None => self.open_thread(venue).await?,
        };
        // A challenge goes where the whole server will see it.
        let place = match parcel.letter.kind {
            Kind::Invitation => venue.channel.parse()?,
            _ => thread,
        };
        let sent = place.send_message(&self.http, self.message(venue, thread, parcel)?).await;
        let code = sent.as_ref().err().and_then(refusal).map(|it| it.error.code);
        if place == thread
            && code.is_some_and(|it| it == UNKNOWN_CHANNEL || SHUT_THREAD.contains(&it))
        {
            thread = self.open_thread(venue).await?;
            thread.send_message(&self.http, self.message(venue, thread, parcel)?).await?;
            return Ok(());
        }
        Ok(sent.map(drop)?)
    }

    async fn open_thread(&self, venue: &Venue) -> anyhow::Result<ChannelId> {
        let title = clip(&one_line(&venue.scenario.heading().title), 80);
        let thread = CreateThread::new(format!("{title} · {}", venue.game))
            .kind(ChannelType::PublicThread)
            .auto_archive_duration(AutoArchiveDuration::OneWeek);
        let thread = venue.channel.parse::<ChannelId>()?.create_thread(&self.http, thread).await?;
        self.referee.thread_opened(&venue.game, &thread.id.to_string()).await?;
        Ok(thread.id)
    }

    fn message(
        &self,
        venue: &Venue,
        thread: ChannelId,
        parcel: &Parcel,
    ) -> anyhow::Result<CreateMessage> {
        let (letter, labels) = (&parcel.letter, &self.labels);
        let current = letter.step == venue.step && !venue.over;
        let asking = current && !venue.consulted.is_empty();
        // A request is for whoever must answer it, who may not be on move.
        let called = match letter.kind {
            Kind::Notice if asking && letter.request => members(&venue.consulted),
            _ => users(&letter.calls),
        };
        let moderators = self.referee.club.moderators.iter().filter(|moderator| {
            letter.summons && !venue.players.iter().any(|player| moderator.is(player))
        });
        let moderators = members(&Vec::from_iter(moderators.filter_map(|it| it.discord.clone())));
        let role = self.moderator_role.filter(|_| letter.summons);
        let seat = |seat: Seat| {
            let player = &venue.players[seat];
            let member = Some(&player.address).filter(|_| player.channel == Channel::Discord);
            let side = escape(&venue.scenario.heading().sides[seat].name);
            json!({ "side": side, "channel": player.channel, "member": member })
        };
        let facts = json!({
            "headline": escape(&letter.headline),
            "calls": called,
            "moderators": moderators,
            "role": role,
            "due": letter.due.map(|due| due.as_second()),
            "challenge": letter.kind == Kind::Invitation && !venue.over,
            "asking": asking,
            "draw_offered": current && venue.draw_offered,
            "seats": Seat::BOTH.map(seat),
            "thread": thread,
        });
        let offered = if !venue.started && !venue.over {
            vec![(Act::Accept, &labels.accept), (Act::Decline, &labels.decline)]
        } else if letter.kind == Kind::Invitation {
            Vec::new()
        } else if letter.calls.is_empty() {
            vec![(Act::Status, &labels.status)]
        } else {
            vec![
                (Act::Turn, &labels.turn),
                (Act::Write, &labels.write),
                (Act::Status, &labels.status),
            ]
        };
        let button = |(act, label): (Act, &String)| {
            Control::new(act, &venue.game, letter.step).button(label)
        };
        let post = Post::new(self.markup("lead", facts)?)
            .blocks(&compact(letter))
            .map(parcel.map.clone())
            .files(if letter.kind == Kind::Report { &parcel.files } else { &[] })
            .buttons(offered.into_iter().map(button));
        Ok(post.into_message(&[called, moderators].concat(), role, &parcel.id))
    }

    /// In the game's channel, or else by direct message. Both may fail, and so every private answer says it too.
    async fn warn_players(&self, venue: &Venue, why: &str, nonce: &str) -> anyhow::Result<()> {
        let members = members(&venue.players);
        let facts = json!({ "game": venue.game, "why": escape(why), "calls": members });
        let warning = self.remark("unposted", facts)?;
        let message = |mark: usize| {
            Post::new(warning.clone()).into_message(&members, None, &format!("{nonce}!{mark}"))
        };
        if venue.channel.parse::<ChannelId>()?.send_message(&self.http, message(0)).await.is_err() {
            for (mark, member) in (1..).zip(&members) {
                member.direct_message(&self.http, message(mark)).await.ok();
            }
        }
        Ok(())
    }

    /// The thread held the button of whoever is on move, so it is replaced at once.
    pub(super) async fn thread_deleted(&self, thread: ChannelId) -> anyhow::Result<()> {
        let Some(game) = self.referee.game_in_thread(&thread.to_string()).await? else {
            return Ok(());
        };
        if self.referee.venue(&game).await?.over {
            return Ok(());
        }
        self.referee.post_again(&format!("discord deleted {thread}"), &game, None).await
    }
}
