//! A game as its Discord server knows it: its channel, its thread, and who may see it.

use super::news::Note;
use super::sitting::Sitting;
use super::viewing::summaries;
use super::{Channel, Denied, Player, Referee, Summary};
use crate::game::{Scenario, Table};
use crate::report::{Block, Letter, one_line};
use crate::rules::Seat;
use crate::store::{VenueRow, Which};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Venue {
    pub game: String,
    pub scenario: Arc<dyn Scenario>,
    pub scope: String,
    pub channel: String,
    pub thread: Option<String>,
    /// Why its posts are failing.
    pub fault: Option<String>,
    pub players: [Player; 2],
    pub awaited: Vec<Player>,
    /// Those whose consent has been asked for something.
    pub consulted: Vec<Player>,
    pub draw_offered: bool,
    pub started: bool,
    pub over: bool,
    /// How many lines the record has.
    pub step: u32,
}

/// A member, and where they speak from.
#[derive(Clone)]
pub struct Visitor {
    pub player: Player,
    pub scope: String,
    /// A channel or a thread.
    pub place: String,
}

impl Referee {
    pub async fn venue(&self, game: &str) -> anyhow::Result<Venue> {
        let mut sitting = self.glance(game).await?;
        let VenueRow { channel, thread, fault } = sitting.venue().await?;
        let awaited = Seat::BOTH.into_iter().filter(|seat| sitting.awaits(*seat));
        let consulted = sitting.conduct.proposals.iter().map(|(by, _)| &sitting.seats[by.other()]);
        Ok(Venue {
            game: sitting.row.id.clone(),
            scenario: Arc::clone(&sitting.game.scenario),
            scope: sitting.row.scope.clone(),
            channel,
            thread: Some(thread).filter(|thread| !thread.is_empty()),
            fault: Some(fault).filter(|fault| !fault.is_empty()),
            players: sitting.seats.each_ref().map(|seat| seat.player.clone()),
            awaited: awaited.map(|seat| sitting.seats[seat].player.clone()).collect(),
            consulted: consulted.map(|seat| seat.player.clone()).collect(),
            draw_offered: sitting.game.table.as_ref().and_then(Table::draw_offer).is_some(),
            started: sitting.game.table.is_some(),
            over: sitting.is_over(),
            step: sitting.game.progress.lines,
        })
    }

    /// The game that a visitor names, or else the thread's, or else their only one.
    /// Another server's game is as unknown as one that does not exist.
    pub async fn venue_for(&self, visitor: &Visitor, named: Option<&str>) -> anyhow::Result<Venue> {
        let game = match named {
            Some(game) => game.to_owned(),
            None => self.game_at_hand(visitor).await?,
        };
        let venue = self.venue(&game).await?;
        // A game by mail is no server's, and is open to its players and the club's own moderators.
        let concerned =
            venue.players.contains(&visitor.player) || self.official(&visitor.player).is_some();
        if venue.scope != visitor.scope && !(venue.scope.is_empty() && concerned) {
            return Err(Denied(format!("there is no game \"{}\"", one_line(&game))).into());
        }
        Ok(venue)
    }

    async fn game_at_hand(&self, visitor: &Visitor) -> anyhow::Result<String> {
        if let Some(game) = self.game_in_thread(&visitor.place).await? {
            return Ok(game);
        }
        let Player { channel, address } = &visitor.player;
        let theirs = Which::PlayedBy { channel: channel.name(), address };
        let mut games = summaries(&mut self.store.read().await?, theirs).await?;
        games.retain(|game| game.scope == visitor.scope || game.scope.is_empty());
        if games.iter().any(|game| game.state != "ended") {
            games.retain(|game| game.state != "ended");
        }
        let why = match games.as_slice() {
            [only] => return Ok(only.game.clone()),
            [] => {
                "you have no game on this server; start one with /challenge, or name one in the game option"
            }
            _ => {
                "you have several games; use this in a game's thread, or name one in the game option"
            }
        };
        Err(Denied(why.to_owned()).into())
    }

    pub async fn game_in_thread(&self, thread: &str) -> anyhow::Result<Option<String>> {
        Ok(self.store.read().await?.game_in_thread(thread).await?)
    }

    /// A server's games with their threads: the running ones first, and of those the visitor's own.
    pub async fn games_for(
        &self,
        visitor: &Visitor,
    ) -> anyhow::Result<Vec<(Summary, Option<String>)>> {
        let mut tx = self.store.read().await?;
        let mut threads = BTreeMap::from_iter(tx.threads_within(&visitor.scope).await?);
        let mut games = summaries(&mut tx, Which::Within { scope: &visitor.scope }).await?;
        let theirs = |game: &Summary| game.players.iter().any(|seat| seat.1 == visitor.player);
        games.sort_by_key(|game| (game.state == "ended", !theirs(game)));
        let with_thread = |game: Summary| {
            let thread = threads.remove(&game.game);
            (game, thread)
        };
        Ok(games.into_iter().map(with_thread).collect())
    }

    /// A player's own report, or for anyone else a spectator's.
    pub async fn report_for(&self, game: &str, player: &Player) -> anyhow::Result<Letter> {
        let mut sitting = self.glance(game).await?;
        sitting.report(sitting.seat_of(player).ok(), false)
    }

    /// What a player's report tells them and no spectator. It is empty in a game that hides nothing.
    pub async fn hand_of(&self, game: &str, player: &Player) -> anyhow::Result<Vec<Block>> {
        let sitting = self.glance(game).await?;
        Ok(sitting.hand(sitting.seat_of(player)?))
    }

    /// Notes the game's new thread. If it takes the place of another, the host and the players are told.
    pub async fn thread_opened(&self, game: &str, thread: &str) -> anyhow::Result<()> {
        let mut sitting = self.sit(self.store.begin().await?, game).await?;
        let mut venue = sitting.venue().await?;
        if !std::mem::replace(&mut venue.thread, thread.to_owned()).is_empty() {
            sitting.tell_moderators(&Note::ThreadReplaced).await?;
            sitting.notes.push(Note::ThreadReplaced);
            sitting.announce(None).await?;
        }
        sitting.tx.save_venue(game, &venue).await?;
        sitting.commit().await
    }

    /// Notes why posts fail, and tells those who can be reached by mail; or, with nothing, that they work again.
    pub async fn venue_fails(&self, game: &str, fault: Option<&str>) -> anyhow::Result<()> {
        let mut sitting = self.sit(self.store.begin().await?, game).await?;
        let venue =
            VenueRow { fault: one_line(fault.unwrap_or_default()), ..sitting.venue().await? };
        sitting.tx.save_venue(game, &venue).await?;
        if fault.is_some() {
            let note = Note::VenueLost { why: venue.fault };
            sitting.tell_moderators(&note).await?;
            sitting.notes.push(note);
            sitting.watchers.clear();
            sitting.announce(None).await?;
        }
        sitting.commit().await
    }

    /// Queues the current report, which reopens or replaces the thread.
    /// With `asker`, who must be playing, the game first moves to their channel if it is elsewhere.
    pub async fn post_again(
        &self,
        id: &str,
        game: &str,
        asker: Option<&Visitor>,
    ) -> anyhow::Result<()> {
        let Some(tx) = self.receive(id).await? else { return Ok(()) };
        let mut sitting = self.sit(tx, game).await?;
        let venue = sitting.venue().await?;
        if let Some(Visitor { player, scope, place }) = asker {
            sitting.seat_of(player)?;
            if sitting.discord_watcher().is_none() {
                sitting.tx.set_scope(game, scope).await?;
                sitting.add_watcher(Player::discord(place)).await?;
            } else if ![&venue.channel, &venue.thread].contains(&place) {
                let moved = VenueRow { channel: place.clone(), ..VenueRow::default() };
                sitting.tx.save_venue(game, &moved).await?;
            }
        }
        if let Some(watcher) = sitting.discord_watcher().cloned() {
            let report = sitting.report(None, false)?;
            self.enqueue(&mut sitting.tx, &watcher, &report).await?;
        }
        sitting.tx.hasten_letters(Channel::Discord.name()).await?;
        sitting.commit().await
    }
}

impl Sitting<'_> {
    fn discord_watcher(&self) -> Option<&Player> {
        self.watchers.iter().find(|watcher| watcher.channel == Channel::Discord)
    }

    async fn venue(&mut self) -> anyhow::Result<VenueRow> {
        let channel = self.discord_watcher().map(|it| it.address.clone()).unwrap_or_default();
        let stored = self.tx.venue(&self.row.id).await?;
        Ok(stored.unwrap_or(VenueRow { channel, ..VenueRow::default() }))
    }

    pub(super) fn hand(&self, seat: Seat) -> Vec<Block> {
        let table = self.game.table.as_ref();
        let Some((table, mut facts)) = table.and_then(|it| Some((it, it.board.hand(seat)?))) else {
            return Vec::new();
        };
        facts["over"] = table.ending().is_some().into();
        Block::read(&self.referee.templates.told(
            "tactical/situation.txt",
            &*table.scenario,
            "situation",
            facts,
        ))
    }
}
