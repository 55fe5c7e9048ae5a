//! The clock's two rules, against a model that only adds up hours.
//!
//! Players, honest and hostile, act at random while channels fail, the bot stops, backups are
//! restored and the system clock jumps. The model counts the time in which the mover could have played.

use super::*;
use crate::dice::Seeded;
use crate::game::Record;
use crate::game::record::{Entry, Via};
use crate::store::outbox;

const HOUR: SignedDuration = SignedDuration::from_hours(1);
/// A turn and its grace.
const HOURS_ALLOWED: i64 = 30;

/// What the model knows of one decision.
#[derive(Clone, Copy, Default)]
struct Turn {
    told: bool,
    /// The hours that no rule excuses.
    fair_hours: i64,
}

#[derive(Default)]
struct Model {
    turn: Turn,
    /// The turn before, which goes on being charged in case it is taken back.
    last_turn: Turn,
    can_send: bool,
    can_read: bool,
    /// The bot knows that it cannot read.
    knows: bool,
    /// Hours left of each seat's absence, and whether its last letter bounced.
    away: [i64; 2],
    bounced: [bool; 2],
    /// The mover's `done` lies unread in the mailbox.
    unread: bool,
    /// The bot may give more time than the model does, so only the first rule is checked this turn.
    generous: bool,
    penalties: u32,
}

struct World {
    club: TestClub,
    game: String,
    model: Model,
    rng: Seeded,
}

impl World {
    async fn mover(&self) -> Seat {
        self.club.state(&self.game).await.to_move().unwrap()
    }

    /// Delivers what can be, and follows the game if it has moved.
    async fn settle(&mut self, was: Seat, undone: bool) {
        let model = &mut self.model;
        if self.club.state(&self.game).await.to_move() != Some(was) {
            model.last_turn = std::mem::replace(
                &mut model.turn,
                if undone { model.last_turn } else { Turn::default() },
            );
            (model.unread, model.generous) = (false, undone && model.generous);
        }
        if model.can_send {
            self.club.letters().await;
            model.turn.told = true;
        }
    }

    async fn send(&mut self, seat: Seat, text: &str) {
        let (was, code) = (self.mover().await, self.club.code(&self.game, seat.other()).await);
        let verdict = self.club.send(&self.game, seat, text).await.verdict;
        self.model.bounced[seat] = false;
        if text.starts_with("away") && verdict == Verdict::Accepted {
            self.model.away[seat] = 3;
        }
        if self.mover().await == was {
            assert_eq!(
                self.club.code(&self.game, seat.other()).await,
                code,
                "{text} cost the other side its code"
            );
        }
        self.settle(was, text == "undo").await;
    }

    async fn pass_an_hour(&mut self) {
        let (mover, lines) =
            (self.mover().await, self.club.state(&self.game).await.game.progress.lines);
        let waiting =
            outbox::waiting(&mut self.club.referee.store.read().await.unwrap()).await.unwrap();
        let model = &mut self.model;
        for (seat, turn) in [(mover, &mut model.turn), (mover.other(), &mut model.last_turn)] {
            let kept_waiting = waiting.iter().any(|letter| letter.to == players()[seat]);
            let excused = model.knows || kept_waiting || model.away[seat] > 0 || !turn.told;
            turn.fair_hours += i64::from(!excused);
            // A bounce holds the clock until a retry has had time to arrive.
            model.generous |= model.bounced[seat];
        }
        model.away = model.away.map(|hours| hours - 1);
        self.club.skip(HOUR);
        self.club.beat(if model.can_read { &[Channel::Mail] } else { &[] }).await;

        let record = self.club.referee.record(&self.game).await.unwrap();
        let passed = Record::read(&record).lines.iter().skip(lines as usize).any(
            |(line, _)| matches!(&line.entry, Entry::Orders(orders) if orders.via == Via::Deadline),
        );
        let out_of_time = model.turn.fair_hours >= HOURS_ALLOWED;
        if passed {
            assert!(
                out_of_time && model.turn.told && model.can_read && !model.unread,
                "a penalty with no evidence"
            );
            model.penalties += 1;
        } else if model.can_read && !model.generous {
            assert!(!out_of_time, "the mover has had {} hours", model.turn.fair_hours);
        }
        self.settle(mover, false).await;
    }

    async fn step(&mut self) {
        let mover = self.mover().await;
        let anyone = Seat::BOTH[self.rng.below(2)];
        match self.rng.below(100) {
            0..2 if self.model.can_read => self.send(mover, "done").await,
            0..2 => self.model.unread = true,
            2..26 if self.model.can_read => {
                let tricks = [
                    "draw",
                    "undo",
                    "undo",
                    "status",
                    "say hurry",
                    "newcode",
                    "away for 3 hours",
                    "nonsense",
                ];
                let trick = tricks[self.rng.below(tricks.len())];
                // Only the Italians offer draws, so that none is ever agreed.
                self.send(if trick == "draw" { B } else { anyone }, trick).await;
            }
            26..28 => {
                let mut open = OpenGame::begin(&self.club.referee, &self.game).await.unwrap();
                mark_unreachable(&mut open.state, &players()[anyone], "it bounced");
                open.commit().await.unwrap();
                self.model.bounced[anyone] = true;
                // Whoever bounces their own letter and writes at once gains nothing.
                if self.model.can_read && self.rng.below(4) > 0 {
                    self.send(anyone, "status").await;
                }
            }
            28..36 => {
                self.model.can_send = self.rng.below(4) > 0;
                self.settle(mover, false).await;
            }
            36..44 => self.change_reading(mover).await,
            44..46 => {
                self.club.skip(HOUR * 50);
                self.model.away = [0; 2];
                self.club.app.health.beat().await.unwrap();
                self.model.generous |= !self.model.can_read;
                self.settle(mover, false).await;
            }
            46 if self.model.can_read => {
                let wrong = HOUR * 24 * 365 * [1, -1][self.rng.below(2)];
                for jump in [wrong, -wrong] {
                    self.club.skip(jump);
                    self.club.app.health.beat().await.unwrap();
                }
                self.model.generous |= wrong.is_negative();
                self.settle(mover, false).await;
            }
            47 => {
                let folder = tempfile::tempdir().unwrap();
                let file = folder.path().join("backup");
                crate::backup::write(&self.club.referee.store, &file).await.unwrap();
                crate::backup::restore(&self.club.referee, &file, &[]).await.unwrap();
                self.model.turn = Turn::default();
                self.settle(mover, false).await;
            }
            _ => self.pass_an_hour().await,
        }
    }

    async fn change_reading(&mut self, mover: Seat) {
        let (can_read, knows) =
            [(false, true), (false, false), (true, false)][self.rng.below(8).min(2)];
        // Evidence that has been long in coming gives back all the time since the last.
        self.model.generous |= !can_read && !knows;
        (self.model.can_read, self.model.knows) = (can_read, knows);
        self.club.app.health.set_incoming(
            Channel::Mail,
            "imap",
            if knows { Err("down".into()) } else { Ok(()) },
        );
        if can_read && self.model.unread {
            self.send(mover, "done").await;
        }
    }
}

#[tokio::test]
async fn no_penalty_lacks_evidence_and_no_message_buys_time_whatever_fails() {
    let terms = Terms {
        per_turn: Some(HOUR * 24),
        grace: HOUR * 6,
        away: HOUR * 12,
        on_expiry: Expiry::Pass,
    };
    let mut penalties = 0;
    for seed in 0..std::env::var("FUZZ").map_or(4, |times| 4 * times.parse::<u64>().unwrap()) {
        let club = TestClub::new(Club { terms, ..Club::default() }).await;
        let game = club.begin(registry::bundled("tabletop-1848").unwrap()).await;
        let model = Model {
            can_send: true,
            can_read: true,
            turn: Turn { told: true, fair_hours: 0 },
            ..Model::default()
        };
        let mut world = World { club, game, model, rng: Seeded::new(seed, 0) };
        for _ in 0..400 {
            world.step().await;
        }
        world.club.verified(&world.game).await;
        penalties += world.model.penalties;
    }
    assert!(penalties >= 4, "too few deadlines ran out to show anything");
}
