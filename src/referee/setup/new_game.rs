//! Making a game.

use super::joining::{seat_player, start_if_ready};
use crate::channel::{Account, Player};
use crate::dice::Secrets;
use crate::game::record::Witness;
use crate::game::{Game, Scenario};
use crate::referee::effects::Effects;
use crate::referee::people::occupant::Occupant;
use crate::referee::state::{Controls, GameState};
use crate::referee::time::clock::GameClock;
use crate::referee::time::terms::Terms;
use crate::rules::Seat;
use jiff::Timestamp;
use std::sync::Arc;

pub struct NewGame {
    pub scenario: Arc<dyn Scenario>,
    pub seats: [NewSeat; 2],
    pub terms: Terms,
    /// The community that may see the game, or empty.
    pub scope: String,
    /// The shared place in which it is posted.
    pub venue: Option<Account>,
    pub witness: Option<Witness>,
}

pub struct NewSeat {
    pub player: Player,
    /// For a seat at the command line. Everyone else gives theirs once they have seen the commitment.
    pub phrase: Option<String>,
}

impl NewGame {
    pub fn new(scenario: Arc<dyn Scenario>, players: [Player; 2], terms: Terms) -> Self {
        let seats = players.map(|player| NewSeat { player, phrase: None });
        Self { scenario, seats, terms, scope: String::new(), venue: None, witness: None }
    }

    /// Commits to the dice. The game starts at once if nobody has to be invited.
    pub fn create(self, id: &str, secrets: Secrets, now: Timestamp) -> anyhow::Result<GameState> {
        let (game, written) = Game::create(self.scenario, id, self.witness, &secrets, now);
        let mut state = GameState {
            game,
            secrets: Arc::new(secrets),
            seats: [Player::Local, Player::Local].map(Occupant::new),
            watchers: Vec::new(),
            controls: Controls { clock: GameClock::new(self.terms), ..Controls::default() },
            stored_record: Some("".into()),
            evidence: Default::default(),
            heartbeat: None,
            now,
            effects: Effects { written, ..Effects::default() },
        };
        self.venue.into_iter().for_each(|venue| state.add_watcher(venue));
        for (seat, NewSeat { player, phrase }) in Seat::BOTH.into_iter().zip(self.seats) {
            seat_player(&mut state, seat, player, phrase.as_deref())?;
        }
        start_if_ready(&mut state)?;
        Ok(state)
    }
}
