//! Telling a tournament's venue and its entrants how it stands.

use super::sheet::Sheet;
use super::state::Tournament;
use crate::channel::Account;
use crate::club::roster::Naming;
use crate::club::visit::with_code;
use crate::dice::Hash;
use crate::referee::Referee;
use crate::report::{Letter, Templates};
use crate::store::tournaments::{Entrant, Phase};
use crate::store::{Tx, members};
use anyhow::Result;
use jiff::Timestamp;
use serde_json::json;

/// Other players' results are mailed no oftener than this, in milliseconds.
const DAY: i64 = 86_400_000;

/// Whose games a letter lists under the table.
#[derive(Clone, Copy)]
pub enum Listed {
    Nobodys,
    Entrant(usize),
    Everybodys,
}

pub fn letter(
    templates: &Templates,
    sheet: &Sheet,
    listed: Listed,
    at_venue: bool,
) -> Result<Letter> {
    let mut facts = sheet.json();
    let shown = sheet.games.iter().enumerate().filter(|(_, it)| match listed {
        Listed::Nobodys => false,
        Listed::Entrant(number) => it.players.contains(&number),
        Listed::Everybodys => true,
    });
    facts["listed"] = shown.map(|(index, _)| facts["games"][index].clone()).collect();
    facts["own"] = matches!(listed, Listed::Entrant(_)).into();
    if let Listed::Entrant(number) = listed {
        facts["you"] = sheet.players[number].name.as_str().into();
    }
    let letter = templates.club_letter("tournament", at_venue, facts)?;
    Ok(Letter { title: sheet.name.clone(), ..letter })
}

fn digest(facts: serde_json::Value) -> String {
    Hash::of(facts.to_string()).to_string()[..16].to_owned()
}

fn table_digest(sheet: &Sheet) -> String {
    digest(json!([sheet.state, sheet.games]))
}

/// Of what concerns one entrant.
fn own_digest(sheet: &Sheet, number: usize) -> String {
    let theirs: Vec<_> = sheet.games.iter().filter(|it| it.players.contains(&number)).collect();
    digest(json!([sheet.state, theirs]))
}

impl Tournament {
    /// The entrant has been shown this sheet, and need not be sent it.
    pub(super) fn note_told(&mut self, number: usize, sheet: &Sheet, now: Timestamp) {
        let entrant = &mut self.entrants[number];
        entrant.told = own_digest(sheet, number) + &table_digest(sheet);
        entrant.told_at = now.as_millisecond();
    }
}

/// The venue is told of every change. An entrant by mail is told at once of what concerns them, and
/// of the rest once a day.
pub async fn post(
    referee: &Referee,
    tx: &mut Tx,
    tournament: &mut Tournament,
    accounts: &[Option<Account>],
) -> Result<()> {
    let sheet = tournament.sheet(tx, Naming::Names).await?;
    let Tournament { row, format, entrants, .. } = tournament;
    let (archive, table) =
        ((row.phase == Phase::Ended).then(|| row.id.clone()), table_digest(&sheet));
    let posted = format!("{table} {}", entrants.len());
    let place = format.noticeboard.as_ref().or(format.venue.as_ref());
    if let Some(place) = place.filter(|_| row.posted != posted) {
        let letter = letter(&referee.templates, &sheet, Listed::Nobodys, true)?;
        referee
            .send(tx, place, &Letter { archive: archive.clone(), public: true, ..letter })
            .await?;
    }
    row.posted = posted;

    let now = referee.now().as_millisecond();
    for (number, account) in accounts.iter().enumerate() {
        let Some(account) = account.as_ref().filter(|it| it.gets_letters()) else { continue };
        let Entrant { told, told_at, withdrawn, .. } = &tournament.entrants[number];
        if told.starts_with(&own_digest(&sheet, number)) {
            if told.ends_with(&table) || *withdrawn {
                continue;
            }
            if (now - DAY + 1..=now).contains(told_at) {
                tournament.row.wake_at = tournament.row.wake_at.min(told_at + DAY);
                continue;
            }
        }
        let text_only = members::find(tx, account).await?.is_some_and(|it| it.text_only);
        let letter = letter(&referee.templates, &sheet, Listed::Entrant(number), false)?;
        let letter = Letter { archive: archive.clone().filter(|_| !text_only), ..letter };
        let letter = with_code(tx, account, letter).await?;
        referee.send(tx, account, &letter).await?;
        tournament.note_told(number, &sheet, referee.now());
    }
    Ok(())
}
