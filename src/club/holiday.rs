//! The club's holidays. One that is called on a server stops only that server's games.

use super::visit::{Reply, Visit};
use crate::referee::{Referee, denied, written};
use crate::store::{Tx, seats};
use anyhow::{Result, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::json;

/// Each change writes to every player.
const CHANGES_A_DAY: i64 = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum HolidayRequest {
    Show,
    /// When, as it was typed, since only the club knows the moderator's zone.
    Call(String),
    CallOff,
}

impl HolidayRequest {
    /// What follows the word `holiday`.
    pub fn read(typed: &str) -> Self {
        match crate::orders::key(typed).trim_end_matches("please") {
            "" => Self::Show,
            "off" | "cancel" | "calloff" | "end" | "over" | "none" => Self::CallOff,
            _ => Self::Call(typed.to_owned()),
        }
    }
}

#[derive(Serialize)]
pub struct Holiday {
    from: Timestamp,
    until: Timestamp,
    /// The same in the reader's zone. One that has begun has no `from`.
    written: Written,
}

#[derive(Serialize)]
struct Written {
    from: Option<String>,
    until: String,
}

/// Those that are not over, earliest first.
pub async fn coming(
    referee: &Referee,
    tx: &mut Tx,
    scope: &str,
    zone: &TimeZone,
) -> Result<Vec<Holiday>> {
    let (now, told) = (referee.now(), |time| written(time, zone.clone()));
    let holiday = |(from, until)| {
        let written = Written { from: (from > now).then(|| told(from)), until: told(until) };
        Holiday { from, until, written }
    };
    Ok(referee.holidays(tx, scope).await?.into_iter().map(holiday).collect())
}

pub async fn answer(visit: &Visit<'_>, tx: &mut Tx, request: &HolidayRequest) -> Result<Reply> {
    let (referee, scope) = (visit.referee, &visit.asker.scope);
    let zone = visit.asker.zone(referee, tx).await?;
    if *request != HolidayRequest::Show {
        check_right(visit, tx).await?;
    }
    let done = match request {
        HolidayRequest::Show => None,
        HolidayRequest::Call(when) => {
            referee.call_holiday(tx, scope, when, &zone).await?;
            Some("called")
        }
        HolidayRequest::CallOff => {
            let why = "there is no holiday of yours to call off. One that ends within a day stands, \
                       and a server cannot end the whole club's";
            ensure!(referee.call_off_holidays(tx, scope).await?, denied(why));
            Some("called_off")
        }
    };
    let holidays = coming(referee, tx, scope, &zone).await?;
    visit.reply(
        "holiday",
        json!({ "done": done, "holidays": holidays, "server": !scope.is_empty() }),
    )
}

async fn check_right(visit: &Visit<'_>, tx: &mut Tx) -> Result<()> {
    let asker = visit.asker;
    let away = if asker.is_at_venue() { "use /away" } else { "send \"away\" and the date" };
    let why = format!("only a moderator can stop every clock. To stop your own, {away}");
    ensure!(asker.moderator.is_some(), denied(why));
    // In answer to their own report, a moderator more likely means their own holiday.
    if let Some((game, account)) = asker.game.as_ref().zip(asker.account.as_ref())
        && !asker.is_at_venue()
    {
        let plays = seats::of(tx, game).await?.iter().any(|seat| seat.player.is(account));
        let why = format!(
            "that would stop every game in the club. To stop your own clock, {away}. \
             For a club holiday, write a new message with no code"
        );
        ensure!(!plays, denied(why));
    }
    visit.count(tx, "changes to the holidays", CHANGES_A_DAY).await
}
