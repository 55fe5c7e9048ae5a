//! One tournament, taken out of the store.

use super::sheet::{Contestant, Encounter, Sheet};
use super::table::walkover;
use crate::channel::Account;
use crate::club::roster::{Naming, Roster};
use crate::orders::{key, nearest};
use crate::referee::{Terms, denied};
use crate::report::one_line;
use crate::store::Tx;
use crate::store::members::Member;
use crate::store::results::Halves;
use crate::store::tournaments::{self, Entrant, Pairing, Phase, TournamentRow};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// Their 240 games are as many as one archive should hold.
pub const MOST_PLAYERS: usize = 16;

/// What is fixed when a tournament is made, beside its scenario.
#[derive(Clone, Serialize, Deserialize)]
pub struct Format {
    pub sides: [String; 2],
    pub terms: Terms,
    /// Each round waits for the one before. Otherwise all the games start together.
    pub in_rounds: bool,
    /// The shared place in which its games are posted.
    pub venue: Option<Account>,
    /// Where its table is, if not there.
    pub noticeboard: Option<Account>,
}

impl Format {
    /// The account with which a member plays: at the venue, unless they would rather be sent letters.
    pub fn playing_account(&self, member: &Member) -> Option<Account> {
        let at_venue = self.venue.as_ref().and_then(|venue| member.account(venue.channel));
        let by_letter = member.accounts.iter().find(|it| it.gets_letters());
        let chosen = by_letter.filter(|it| member.told_by == Some(it.channel));
        chosen.or(at_venue).or(by_letter).cloned()
    }
}

pub struct Tournament {
    pub row: TournamentRow,
    pub format: Format,
    pub entrants: Vec<Entrant>,
    pub pairings: Vec<Pairing>,
}

impl Tournament {
    pub async fn load(tx: &mut Tx, id: &str) -> Result<Self> {
        let row = tournaments::find(tx, id).await?;
        let row = row.ok_or_else(|| denied("that tournament has been cancelled"))?;
        let damaged = || format!("the tournament {} is damaged in the database", row.name);
        let format = serde_json::from_str(&row.format).with_context(damaged)?;
        let (entrants, pairings) =
            (tournaments::entrants(tx, id).await?, tournaments::pairings(tx, id).await?);
        let is_sound = pairings.iter().flat_map(|it| it.players).all(|it| it < entrants.len());
        anyhow::ensure!(is_sound, damaged());
        Ok(Self { row, format, entrants, pairings })
    }

    /// Likewise, and makes its other writers wait.
    pub async fn lock(tx: &mut Tx, id: &str) -> Result<Self> {
        tournaments::lock(tx, id).await?;
        Self::load(tx, id).await
    }

    /// Stores it, to be looked at as soon as the transaction has committed.
    pub async fn save_changed(&mut self, tx: &mut Tx) -> Result<()> {
        self.row.wake_at = 0;
        tournaments::save(tx, &self.row, &self.entrants).await
    }

    pub fn points(&self, pairing: &Pairing) -> Option<Halves> {
        match pairing.game {
            Some(_) => pairing.points,
            None => walkover(pairing.players.map(|player| self.entrants[player].withdrawn)),
        }
    }

    pub async fn sheet(&self, tx: &mut Tx, naming: Naming) -> Result<Sheet> {
        let members: Vec<_> = self.entrants.iter().map(|it| it.member).collect();
        let roster = Roster::of(tx, &members, naming).await?;
        let contestant =
            |it: &Entrant| Contestant { name: roster.name(it.member), withdrawn: it.withdrawn };
        let encounter = |it: &Pairing| Encounter {
            round: it.round,
            players: it.players,
            game: it.game.clone(),
            half_points: self.points(it),
        };
        Ok(Sheet {
            name: self.row.name.clone(),
            title: self.row.title.clone(),
            state: self.row.phase,
            in_rounds: self.format.in_rounds,
            sides: self.format.sides.clone(),
            players: self.entrants.iter().map(contestant).collect(),
            games: self.pairings.iter().map(encounter).collect(),
        })
    }
}

/// Those of one scope, or with none of every scope. The current ones come first.
pub async fn list(tx: &mut Tx, scope: Option<&str>) -> Result<Vec<TournamentRow>> {
    let mut rows = tournaments::list(tx, scope).await?;
    rows.retain(|row| row.phase != Phase::Cancelled);
    Ok(rows)
}

/// The id of a tournament, by its name as a person would type it.
pub async fn named(tx: &mut Tx, scope: Option<&str>, typed: &str) -> Result<String> {
    named_among(&list(tx, scope).await?, typed)
}

pub(super) fn named_among(rows: &[TournamentRow], typed: &str) -> Result<String> {
    let (wanted, typed) = (key(typed), one_line(typed));
    let found: Vec<_> = rows.iter().filter(|row| row.name_key == wanted).collect();
    let why = match (&found[..], nearest(&typed, rows.iter().map(|row| row.name.as_str()))) {
        ([only], _) => return Ok(only.id.clone()),
        ([], Some(meant)) => format!("there is no tournament \"{typed}\"; did you mean {meant}?"),
        ([], None) => format!("there is no tournament \"{typed}\""),
        _ => format!("several tournaments are called \"{typed}\"; say whose with --server"),
    };
    Err(denied(why))
}

pub async fn sheet(tx: &mut Tx, id: &str, naming: Naming) -> Result<Sheet> {
    Tournament::load(tx, id).await?.sheet(tx, naming).await
}
