//! Making a game, and joining it.

use super::clock::GameClock;
use super::code::random_signs;
use super::news::Note;
use super::player::{Details, Occupant};
use super::sitting::{Conduct, Sitting};
use super::{Denied, Player, Referee, Terms};
use crate::dice::{Hash, Secrets};
use crate::game::record::{Act, Moderation};
use crate::game::{Game, Scenario};
use crate::orders::Refusal;
use crate::report::one_line;
use crate::rules::Seat;
use crate::store::{GameRow, Tx};
use std::sync::Arc;

const LONGEST_TEXT: usize = 500;

pub struct NewGame {
    pub scenario: Arc<dyn Scenario>,
    pub seats: [NewSeat; 2],
    pub terms: Terms,
    /// The Discord server that may see the game, or empty.
    pub scope: String,
    /// Where a spectator's reports go from the start.
    pub watchers: Vec<Player>,
}

#[derive(Clone)]
pub struct NewSeat {
    pub player: Player,
    /// For a seat at the command line. Everyone else gives theirs once they have seen the commitment.
    pub phrase: Option<String>,
}

impl From<Player> for NewSeat {
    fn from(player: Player) -> Self {
        Self { player, phrase: None }
    }
}

/// A phrase or a reason, which the record will hold for anyone to read.
pub(super) fn public_text(typed: &str) -> Result<String, String> {
    let text = one_line(typed);
    if text.split(' ').any(|word| word.trim_matches('@').contains('@')) {
        return Err("It would put an address into the record, which anyone may read.".to_owned());
    }
    if text.chars().count() > LONGEST_TEXT {
        return Err(format!("It may have {LONGEST_TEXT} characters at most."));
    }
    Ok(text)
}

impl Referee {
    /// Commits to the dice, sends the invitations, and returns the game's id.
    pub async fn new_game(&self, new: NewGame) -> anyhow::Result<String> {
        let secrets = Secrets::random()?;
        let sitting = self.found(self.store.begin().await?, new, secrets).await?;
        let id = sitting.row.id.clone();
        sitting.commit().await?;
        Ok(id)
    }

    pub(super) async fn found(
        &self,
        mut tx: Tx,
        new: NewGame,
        secrets: Secrets,
    ) -> anyhow::Result<Sitting<'_>> {
        let NewGame { scenario, seats, terms, scope, watchers } = new;
        let identity =
            format!("{} {} {}", scenario.rules(), scenario.revision(), scenario.to_record());
        let mut row = GameRow {
            id: String::new(),
            title: one_line(&scenario.heading().title),
            scenario: Hash::of(identity).to_string(),
            scope,
            state: String::new(),
            turn: 0,
            secrets: serde_json::to_string(&secrets)?,
            snapshot: String::new(),
            conduct: String::new(),
            wake_at: 0,
            updated_at: 0,
        };
        while row.id.is_empty() || !tx.add_game(&row).await? {
            row.id = random_signs::<6>()?.to_lowercase();
        }
        let now = self.now();
        let (game, written) = Game::create(scenario, &row.id, &secrets, now);
        let empty =
            |seat: &NewSeat| Occupant { player: seat.player.clone(), details: Details::default() };
        let mut sitting = Sitting {
            referee: self,
            tx,
            now,
            row,
            game,
            secrets,
            seats: seats.each_ref().map(empty),
            watchers: Vec::new(),
            conduct: Conduct { clock: GameClock::new(terms), ..Conduct::default() },
            written,
            notes: Vec::new(),
            summons: false,
        };
        for watcher in watchers {
            sitting.add_watcher(watcher).await?;
        }
        for (seat, NewSeat { player, phrase }) in Seat::BOTH.into_iter().zip(seats) {
            sitting.seat_player(seat, player, phrase.as_deref()).await?;
        }
        sitting.start_if_ready()?;
        sitting.announce(None).await?;
        Ok(sitting)
    }

    /// Whether this address has asked not to be written to.
    pub(super) async fn has_stopped(tx: &mut Tx, player: &Player) -> anyhow::Result<bool> {
        Ok(tx.mark(&stop_mark(player)).await?.is_some())
    }
}

pub(super) fn stop_mark(player: &Player) -> String {
    format!("stop {} {}", player.channel.name(), player.address)
}

impl Sitting<'_> {
    /// Puts a player in a seat, with a code of their own. Those who are at hand join at once.
    pub async fn seat_player(
        &mut self,
        seat: Seat,
        player: Player,
        phrase: Option<&str>,
    ) -> anyhow::Result<()> {
        if Referee::has_stopped(&mut self.tx, &player).await? {
            return Err(Denied(format!(
                "{} has asked for no mail from this referee",
                player.address
            ))
            .into());
        }
        if player == Player::COMPUTER {
            crate::registry::computer(&*self.game.scenario).map_err(Denied)?;
        }
        let phrase = match phrase.map(public_text).transpose() {
            Err(why) => return Err(Denied(format!("that phrase will not do. {why}")).into()),
            _ if player.channel.is_remote() => None,
            _ if player == Player::COMPUTER => Some(String::new()),
            Ok(Some(phrase)) if !phrase.is_empty() => Some(phrase),
            Ok(_) => Some(Hash::random()?.to_string()),
        };
        let code = self.seats[seat].details.code.take();
        self.seats[seat] =
            Occupant { player, details: Details { phrase, code, ..Details::default() } };
        self.renew_code(seat).await
    }

    pub async fn add_watcher(&mut self, watcher: Player) -> anyhow::Result<()> {
        if !self.watchers.contains(&watcher) {
            self.tx.add_watcher(&self.row.id, watcher.channel.name(), &watcher.address).await?;
            self.watchers.push(watcher);
        }
        Ok(())
    }

    /// Whoever gives no phrase gets the hash of their message's id.
    pub fn join(&mut self, seat: Seat, phrase: &str, message_id: &str) -> Result<(), Refusal> {
        if self.game.table.is_some() || self.seats[seat].details.phrase.is_some() {
            return Err(Refusal::new("Joining", "You have already joined this game."));
        }
        let phrase = public_text(phrase)
            .map_err(|why| Refusal::new("Joining", "That phrase will not do.").hint(why))?;
        let phrase = if phrase.is_empty() { Hash::of(message_id).to_string() } else { phrase };
        self.seats[seat].details.phrase = Some(phrase);
        self.notes.push(Note::Joined { side: self.side(seat) });
        Ok(())
    }

    pub fn start_if_ready(&mut self) -> anyhow::Result<()> {
        let phrases = self.seats.each_ref().map(|seat| seat.details.phrase.clone());
        if let (None, false, [Some(a), Some(b)]) = (&self.game.table, self.is_over(), phrases) {
            self.notes.retain(|note| !matches!(note, Note::Joined { .. }));
            self.host(|host| host.start([a, b])).map_err(anyhow::Error::msg)?;
        }
        Ok(())
    }

    /// Ends a game that has not started.
    pub fn decline(&mut self, seat: Seat) -> Result<(), Refusal> {
        if self.game.table.is_some() {
            return Err(Refusal::new(
                "Joining",
                "The game has started, so it is too late to decline.",
            )
            .hint("To leave it, send \"resign\"; to turn down a request, do nothing."));
        }
        let why = "The invitation was declined.".to_owned();
        let declined = Moderation { act: Act::Adjourn, by: self.the(seat), why, side: None };
        self.host(|host| host.moderate(declined)).map_err(|why| Refusal::new("Joining", why))
    }
}
