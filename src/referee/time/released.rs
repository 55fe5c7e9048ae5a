//! The clock as 0.1.0 stored it, with each deadline already worked out.

use super::clock::{Alarm, Decision, GameClock, SeatClock, Timer};
use super::terms::Terms;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "it is taken apart as soon as it is read")]
enum Stored {
    Current(GameClock),
    Released {
        terms: Box<Terms>,
        running: Option<Running>,
        before: Option<Running>,
        away_until: [Timestamp; 2],
        away_used: [SignedDuration; 2],
    },
}

#[derive(Deserialize)]
struct Running {
    timed: Decision,
    due: Timestamp,
    next: Option<Alarm>,
    /// Time lost before this has been given back.
    settled: Timestamp,
}

/// Reads either form. A released deadline stays as it was.
pub fn clock<'de, D: Deserializer<'de>>(stored: D) -> Result<GameClock, D::Error> {
    Ok(match Stored::deserialize(stored)? {
        Stored::Current(clock) => clock,
        Stored::Released { terms, running, before, away_until, away_used } => {
            let timer = |Running { timed, due, next, settled }| {
                let allowed = due.duration_since(settled.max(away_until[timed.0]));
                Timer {
                    decision: timed,
                    began: settled,
                    step: 0,
                    allowed,
                    usual: allowed,
                    next,
                    reported: false,
                }
            };
            let seats = [0, 1].map(|seat| SeatClock {
                stops: vec![(Timestamp::UNIX_EPOCH, away_until[seat])],
                away_until: away_until[seat],
                away_used: away_used[seat],
                ..SeatClock::default()
            });
            GameClock {
                terms: *terms,
                timer: running.map(timer),
                last_timer: before.map(timer),
                seats,
                ..GameClock::default()
            }
        }
    })
}
