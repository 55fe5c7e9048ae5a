//! A game as its Discord server knows it: its channel, its thread, and who may see it.

use super::markdown::escape;
use crate::channel::{Account, Channel, Player};
use crate::game::{Scenario, Table};
use crate::referee::{GameState, Note, OpenGame, Referee, denied, tell_venue_lost};
use crate::report::one_line;
use crate::rules::{Audience, Seat};
use crate::store::games::{Filter, Stage, Summary};
use crate::store::outbox;
use crate::store::venues::{self, Venue};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

/// A game and its venue, as they stood when a call or a letter came.
pub struct PostedGame {
    pub id: String,
    pub state: GameState,
    pub venue: Venue,
    /// Its server, or empty for a game by mail.
    pub scope: String,
}

/// A member of a server, and where they speak from.
#[derive(Clone)]
pub struct Visitor {
    pub account: Account,
    pub scope: String,
    /// A channel or a thread.
    pub place: String,
}

impl PostedGame {
    pub async fn read(referee: &Referee, game: &str) -> Result<Self> {
        let mut open = OpenGame::read(referee, game).await?;
        let venue = venue(&mut open).await?;
        Ok(Self { id: open.row.id, state: open.state, venue, scope: open.row.scope })
    }

    /// The game that a visitor names, or else the thread's, or else their only one.
    /// Another server's game is as unknown as one that does not exist.
    pub async fn meant_by(
        referee: &Referee,
        visitor: &Visitor,
        named: Option<&str>,
    ) -> Result<Self> {
        let typed = match named {
            Some(game) => game.to_owned(),
            None => game_at_hand(referee, visitor).await?,
        };
        let game = Self::read(referee, &typed).await?;
        // A game by mail is no server's, and is open to its players and the club's own moderators.
        let concerned =
            game.is_played_by(visitor) || referee.club.moderator(&visitor.account).is_some();
        let visible = game.scope == visitor.scope || (game.scope.is_empty() && concerned);
        ensure!(visible, denied(format!("there is no game \"{}\"", one_line(&typed))));
        Ok(game)
    }

    pub fn scenario(&self) -> &dyn Scenario {
        &*self.state.game.scenario
    }

    /// How many lines the record has.
    pub fn step(&self) -> u32 {
        self.state.game.progress.lines
    }

    pub fn draw_offer(&self) -> Option<Seat> {
        self.state.game.table.as_ref().and_then(Table::draw_offer)
    }

    /// As `players.md` takes them.
    pub fn seats(&self) -> [Value; 2] {
        Seat::BOTH.map(|seat| {
            let (side, player) = (&self.scenario().heading().sides[seat].name, self.player(seat));
            let name = self.state.seats[seat].name().map(escape);
            json!({ "side": escape(side), "channel": player.kind(), "member": member_id(player), "name": name })
        })
    }

    pub fn player(&self, seat: Seat) -> &Player {
        &self.state.seats[seat].player
    }

    pub fn is_played_by(&self, visitor: &Visitor) -> bool {
        self.state.seat_of(&visitor.account).is_ok()
    }

    pub fn awaits(&self, visitor: &Visitor) -> bool {
        self.state.seat_of(&visitor.account).is_ok_and(|seat| self.state.awaits(seat))
    }
}

/// The id by which a player can be mentioned.
pub fn member_id(player: &Player) -> Option<&str> {
    player.account().filter(|account| account.channel == Channel::Discord).map(|it| &*it.address)
}

async fn venue(open: &mut OpenGame<'_>) -> Result<Venue> {
    let channel =
        open.state.venue(Channel::Discord).map(|it| it.address.clone()).unwrap_or_default();
    Ok(venues::find(&mut open.tx, &open.row.id)
        .await?
        .unwrap_or(Venue { channel, ..Venue::default() }))
}

async fn game_at_hand(referee: &Referee, visitor: &Visitor) -> Result<String> {
    if let Some(game) = game_in_thread(referee, &visitor.place).await? {
        return Ok(game);
    }
    let mut games = referee.games(Filter::PlayedBy(&visitor.account)).await?;
    games.retain(|game| game.scope == visitor.scope || game.scope.is_empty());
    if games.iter().any(|game| game.stage != Stage::Ended) {
        games.retain(|game| game.stage != Stage::Ended);
    }
    Err(denied(match games.as_slice() {
        [only] => return Ok(only.game.clone()),
        [] => {
            "you have no game on this server; start one with /challenge, or name one in the game option"
        }
        _ => "you have several games; use this in a game's thread, or name one in the game option",
    }))
}

pub async fn game_in_thread(referee: &Referee, thread: &str) -> Result<Option<String>> {
    venues::game_in_thread(&mut referee.store.read().await?, thread).await
}

/// A server's games: the running ones first, and of those the visitor's own.
pub async fn games_for(referee: &Referee, visitor: &Visitor) -> Result<Vec<Summary>> {
    let mut games = referee.games(Filter::InScope(&visitor.scope)).await?;
    let theirs =
        |game: &Summary| game.players.iter().any(|(_, player)| player.is(&visitor.account));
    games.sort_by_key(|game| (game.stage == Stage::Ended, !theirs(game)));
    Ok(games)
}

/// Notes the game's new thread. If it takes the place of another, the host and the players are told.
pub async fn thread_opened(
    referee: &Referee,
    game: &str,
    thread: String,
    forum: bool,
) -> Result<()> {
    let mut open = OpenGame::begin(referee, game).await?;
    let mut venue = Venue { forum, arranged: String::new(), ..venue(&mut open).await? };
    if venue.thread.replace(thread).is_some() {
        open.state.effects.tell_everyone(Note::VenueReplaced);
    }
    venues::save(&mut open.tx, game, &venue).await?;
    open.commit().await
}

/// Notes why posts fail, and tells those who can be reached by mail; or, with nothing, that they work again.
pub async fn set_fault(referee: &Referee, game: &str, fault: Option<&str>) -> Result<()> {
    let mut open = OpenGame::begin(referee, game).await?;
    let venue = Venue { fault: fault.map(one_line), ..venue(&mut open).await? };
    venues::save(&mut open.tx, game, &venue).await?;
    fault.into_iter().for_each(|why| tell_venue_lost(&mut open.state, Channel::Discord, why));
    open.commit().await
}

/// Queues the current report, which reopens or replaces the thread.
/// With `asker`, who must be playing and in no thread, the game first moves to their channel if it is elsewhere.
pub async fn post_again(
    referee: &Referee,
    id: &str,
    game: &str,
    asker: Option<&Visitor>,
) -> Result<()> {
    let Some(tx) = referee.begin_message(id).await? else { return Ok(()) };
    let mut open = OpenGame::lock(referee, tx, game).await?;
    let venue = venue(&mut open).await?;
    if let Some(Visitor { account, scope, place }) = asker {
        open.state.effects.answered = Some(open.state.seat_of(account)?);
        if open.state.venue(Channel::Discord).is_none() {
            open.row.scope = scope.clone();
            open.state.add_watcher(Account::discord(place));
        } else if *place != venue.channel {
            venues::save(&mut open.tx, game, &Venue { channel: place.clone(), ..Venue::default() })
                .await?;
        }
    }
    if let Some(to) = open.state.venue(Channel::Discord).cloned() {
        let report = open.reporter().for_venue().report(Audience::Public)?;
        referee.send(&mut open.tx, &to, &report).await?;
    }
    outbox::hasten(&mut open.tx, Channel::Discord).await?;
    open.commit().await
}
