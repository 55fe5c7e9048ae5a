//! Moving a tournament on: forfeits, the next games, and its end. Each look works out afresh what is
//! owed, so one that is cut short, or undone by a restore, is simply made again.

use super::posting::post;
use super::state::Tournament;
use crate::channel::{Account, Player};
use crate::club::results;
use crate::dice::Secrets;
use crate::game::record::Witness;
use crate::game::{Record, Scenario};
use crate::referee::{Moderator, ModeratorAction, NewGame, OpenGame, Referee, Ruling};
use crate::registry;
use crate::store::Tx;
use crate::store::games::{self, Stage};
use crate::store::tournaments::{self, NEVER, Phase};
use anyhow::{Context, Result};
use std::sync::Arc;

/// How long one that cannot go on is left alone, in milliseconds.
const REST: i64 = 60_000;

/// Counts the games that have ended, and looks at every tournament that needs it. One that fails is
/// logged, and tried again later. No transaction may be open.
pub async fn keep_up(referee: &Referee) -> Result<()> {
    results::count_all(&referee.store).await?;
    let now = referee.now().as_millisecond();
    let due = tournaments::to_wake(&mut referee.store.read().await?, now).await?;
    for id in due {
        if let Err(error) = advance(referee, &id).await {
            tracing::error!(tournament = id, "a tournament is held up: {error:#}");
            let mut tx = referee.store.begin().await?;
            tournaments::wake_at(&mut tx, &id, now + REST).await?;
            tx.commit().await?;
        }
    }
    Ok(())
}

/// What the games of one look are made from.
struct Makings {
    scenario: Arc<dyn Scenario>,
    witness: Option<Witness>,
}

impl Makings {
    async fn gather(referee: &Referee, id: &str) -> Result<Self> {
        let specimen = tournaments::specimen(&mut referee.store.read().await?, id).await?;
        let scenario = registry::recorded(Record::read(&specimen).created()?);
        let scenario = scenario.map_err(anyhow::Error::msg)?;
        Ok(Self { witness: referee.witness_for(&*scenario, None).await?, scenario })
    }
}

async fn advance(referee: &Referee, id: &str) -> Result<()> {
    let mut makings = None;
    loop {
        let mut tx = referee.store.begin().await?;
        let mut tournament = Tournament::lock(&mut tx, id).await?;
        tournament.row.wake_at = NEVER;
        let accounts = tournament.call_the_roll(referee, &mut tx).await?;
        tx = tournament.close_abandoned_games(referee, tx).await?;
        let due = tournament.due();
        match &makings {
            _ if due.is_empty() => {}
            Some(makings) => {
                tx = tournament.make_games(referee, tx, makings, &due, &accounts).await?
            }
            None => {
                // A witness is met with no transaction open.
                drop(tx);
                makings = Some(Makings::gather(referee, id).await?);
                continue;
            }
        }
        if matches!(tournament.row.phase, Phase::Playing | Phase::Ended) {
            let is_over = tournament.pairings.iter().all(|it| tournament.points(it).is_some());
            tournament.row.phase = if is_over { Phase::Ended } else { Phase::Playing };
        }
        post(referee, &mut tx, &mut tournament, &accounts).await?;
        match tournament.row.phase {
            Phase::Cancelled => tournaments::remove(&mut tx, id).await?,
            _ => tournaments::save(&mut tx, &tournament.row, &tournament.entrants).await?,
        }
        return tx.commit().await;
    }
}

impl Tournament {
    /// Gives the account of each entrant who can still be reached. Any other who has a game to come is
    /// withdrawn: they have been forgotten, have asked for no mail, or have become one member with another.
    async fn call_the_roll(
        &mut self,
        referee: &Referee,
        tx: &mut Tx,
    ) -> Result<Vec<Option<Account>>> {
        let mut accounts = Vec::new();
        for number in 0..self.entrants.len() {
            let member = self.entrants[number].member;
            let is_twin =
                self.entrants[..number].iter().any(|it| it.member == member && !it.withdrawn);
            let reached = self.reach(referee, tx, member).await?;
            let account = reached.ok().filter(|_| !is_twin);
            let mut theirs = self.pairings.iter().filter(|it| it.players.contains(&number));
            let is_needed = self.row.phase == Phase::Open
                || theirs.any(|it| it.game.is_none() && self.points(it).is_none());
            self.entrants[number].withdrawn |= account.is_none() && is_needed;
            if self.row.phase != Phase::Open || !self.entrants[number].withdrawn {
                accounts.push(account);
            }
        }
        self.drop_early_leavers();
        Ok(accounts)
    }

    /// Forfeits the running games of those who have withdrawn, or adjourns all if it is cancelled.
    async fn close_abandoned_games(&mut self, referee: &Referee, mut tx: Tx) -> Result<Tx> {
        let moderator = Moderator { name: "the referee".to_owned(), accounts: Vec::new() };
        let name = &self.row.name;
        for pairing in self.pairings.iter().filter(|it| it.points.is_none()) {
            let Some(game) = pairing.game.clone() else { continue };
            let leaver = pairing.players.iter().position(|it| self.entrants[*it].withdrawn);
            let (action, reason) = match (self.row.phase, leaver) {
                (Phase::Cancelled, _) => {
                    (ModeratorAction::Adjourn, format!("{name} is cancelled."))
                }
                (_, Some(side)) => (
                    ModeratorAction::Forfeit { side: self.format.sides[side].clone() },
                    format!("Their player has withdrawn from {name}."),
                ),
                (_, None) => continue,
            };
            games::lock(&mut tx, &game).await?;
            let row = referee.find_game(&mut tx, &game).await?;
            if row.ask_at > 0 && matches!(action, ModeratorAction::Forfeit { .. }) {
                // Its sealed orders must have their dice first.
                self.row.wake_at = referee.now().as_millisecond() + REST;
                continue;
            }
            if row.stage != Stage::Ended {
                let ruling = Ruling { game, action, reason };
                (tx, _) = referee.moderate_uncommitted(tx, &moderator, &ruling).await?;
            }
            results::count(&mut tx, &row.id).await?;
        }
        self.pairings = tournaments::pairings(&mut tx, &self.row.id).await?;
        Ok(tx)
    }

    /// The pairings whose games should now be made.
    fn due(&self) -> Vec<usize> {
        let undecided =
            || self.pairings.iter().enumerate().filter(|(_, it)| self.points(it).is_none());
        let round = undecided().map(|(_, it)| it.round).min();
        let due = undecided().filter(|(_, it)| {
            let has_come = !self.format.in_rounds || Some(it.round) == round;
            it.game.is_none() && has_come && self.row.phase != Phase::Cancelled
        });
        due.map(|(index, _)| index).collect()
    }

    async fn make_games(
        &mut self,
        referee: &Referee,
        mut tx: Tx,
        makings: &Makings,
        due: &[usize],
        accounts: &[Option<Account>],
    ) -> Result<Tx> {
        for &index in due {
            let pairing = &mut self.pairings[index];
            let [first, second] =
                pairing.players.map(|it| accounts[it].clone().map(Player::Person));
            let players = first.zip(second).context("an entrant has no account")?.into();
            let new = NewGame {
                scope: self.row.scope.clone(),
                venue: self.format.venue.clone(),
                witness: makings.witness.clone(),
                ..NewGame::new(Arc::clone(&makings.scenario), players, self.format.terms)
            };
            let open = OpenGame::create(referee, tx, new, Secrets::random()?).await?;
            pairing.game = Some(open.row.id.clone());
            tx = open.save().await?;
            tournaments::save_pairing(&mut tx, &self.row.id, pairing).await?;
        }
        Ok(tx)
    }
}
