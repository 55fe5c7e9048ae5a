//! Making a tournament, entering it and leaving it. What follows from these is left to `progress`.

use super::schedule::{Fixture, round_robin};
use super::state::{Format, MOST_PLAYERS, Tournament};
use crate::channel::Account;
use crate::dice::{Hash, Secrets};
use crate::game::{Game, Scenario};
use crate::orders::key;
use crate::referee::{Referee, Terms, denied};
use crate::report::one_line;
use crate::rules::Seat;
use crate::store::tournaments::{self, Entrant, Pairing, Phase, TournamentRow};
use crate::store::{Tx, members, names};
use anyhow::{Result, ensure};
use std::sync::Arc;

const LONGEST_NAME: usize = 40;

pub struct NewTournament {
    pub name: String,
    pub scenario: Arc<dyn Scenario>,
    pub terms: Terms,
    pub in_rounds: bool,
    /// The community that may see it, or empty.
    pub scope: String,
    pub venue: Option<Account>,
    /// Where its table is posted, if not at the venue.
    pub noticeboard: Option<Account>,
}

/// It is shown in letters, posts and a file's name, so it has nothing that could be markup or an address.
fn checked_name(typed: &str) -> Result<String> {
    let name = one_line(typed);
    let is_plain = |sign: char| sign.is_alphanumeric() || " -_'’".contains(sign);
    let why = format!(
        "a tournament's name is up to {LONGEST_NAME} letters, digits, spaces, hyphens and apostrophes"
    );
    let fits = name.chars().count() <= LONGEST_NAME && !key(&name).is_empty();
    ensure!(fits && name.chars().all(is_plain), denied(why));
    Ok(name)
}

impl Tournament {
    /// It is open, and has no entrants.
    pub async fn create(referee: &Referee, tx: &mut Tx, new: NewTournament) -> Result<Self> {
        let NewTournament { name, scenario, terms, in_rounds, scope, venue, noticeboard } = new;
        let sides = Seat::BOTH.map(|seat| scenario.side(seat).to_owned());
        let (name, format) =
            (checked_name(&name)?, Format { sides, terms, in_rounds, venue, noticeboard });
        let row = TournamentRow {
            id: Hash::random()?.to_string()[..16].to_owned(),
            scope,
            name_key: key(&name),
            name,
            title: one_line(&scenario.heading().title),
            phase: Phase::Open,
            format: serde_json::to_string(&format)?,
            posted: String::new(),
            wake_at: 0,
            created_at: referee.now().as_millisecond(),
        };
        // A later round must have the same scenario, though its file or the program has changed.
        let (_, written) = Game::create(scenario, "", None, &Secrets::random()?, referee.now());
        let specimen: String = written.lines.into_iter().map(|(_, line)| line).collect();
        let taken = format!("there is already a tournament called {}", row.name);
        ensure!(tournaments::add(tx, &row, &specimen).await?, denied(taken));
        let mut tournament = Self { row, format, entrants: Vec::new(), pairings: Vec::new() };
        tournament.save_changed(tx).await.map(|()| tournament)
    }

    fn require_open(&self) -> Result<()> {
        let why = format!("{} has already started", self.row.name);
        ensure!(self.row.phase == Phase::Open, denied(why));
        Ok(())
    }

    pub(super) fn require_ended(&self) -> Result<()> {
        let why = format!("{} is not over, and its archive is made at the end", self.row.name);
        ensure!(self.row.phase == Phase::Ended, denied(why));
        Ok(())
    }

    pub fn has_entrant(&self, member: i64) -> bool {
        self.entrants.iter().any(|it| it.member == member && !it.withdrawn)
    }

    /// The account at which a member's games can be offered to them, or why there is none.
    pub(super) async fn reach(
        &self,
        referee: &Referee,
        tx: &mut Tx,
        member: i64,
    ) -> Result<Result<Account, &'static str>> {
        let member = members::with_id(tx, member).await?;
        Ok(match member.and_then(|member| self.format.playing_account(&member)) {
            None => Err("has no mail address, and this tournament is played by mail"),
            Some(it) if referee.club.is_own(&it) => Err("is the referee's own address"),
            Some(it) if members::has_opted_out(tx, &it).await? => {
                Err("has asked for no mail from this referee")
            }
            Some(account) => Ok(account),
        })
    }

    /// `who` is how a refusal names the member.
    pub async fn enter(
        &mut self,
        referee: &Referee,
        tx: &mut Tx,
        member: i64,
        who: &str,
    ) -> Result<()> {
        self.require_open()?;
        let name = &self.row.name;
        ensure!(!self.has_entrant(member), denied(format!("{who} is already in {name}")));
        let full = format!("{name} is full: a tournament has {MOST_PLAYERS} players at most");
        ensure!(self.entrants.len() < MOST_PLAYERS, denied(full));
        self.reach(referee, tx, member).await?.map_err(|why| denied(format!("{who} {why}")))?;
        names::add_to_scope(tx, &self.row.scope, member).await?;
        self.entrants.push(Entrant { member, ..Entrant::default() });
        self.save_changed(tx).await
    }

    /// Before the start it leaves no trace. After it, they lose every game that is not decided.
    pub async fn withdraw(&mut self, tx: &mut Tx, member: i64, who: &str) -> Result<()> {
        let name = &self.row.name;
        ensure!(self.row.phase != Phase::Ended, denied(format!("{name} is over")));
        ensure!(self.has_entrant(member), denied(format!("{who} is not playing in {name}")));
        self.entrants.iter_mut().for_each(|it| it.withdrawn |= it.member == member);
        self.drop_early_leavers();
        self.save_changed(tx).await
    }

    pub(super) fn drop_early_leavers(&mut self) {
        if self.row.phase == Phase::Open {
            self.entrants.retain(|it| !it.withdrawn);
        }
    }

    /// Closes the entries and draws up the pairings.
    pub async fn start(&mut self, tx: &mut Tx) -> Result<()> {
        self.require_open()?;
        let (name, players) = (&self.row.name, self.entrants.len());
        ensure!(
            players >= 2,
            denied(format!("{name} needs two players or more, and has {players}"))
        );
        for Fixture { round, players } in round_robin(players) {
            let pairing = Pairing { round, players, game: None, points: None };
            tournaments::save_pairing(tx, &self.row.id, &pairing).await?;
            self.pairings.push(pairing);
        }
        self.row.phase = Phase::Playing;
        self.save_changed(tx).await
    }

    pub async fn cancel(&mut self, tx: &mut Tx) -> Result<()> {
        let why = format!("{} is over, and its table is final", self.row.name);
        ensure!(self.row.phase != Phase::Ended, denied(why));
        self.row.phase = Phase::Cancelled;
        self.save_changed(tx).await
    }
}
