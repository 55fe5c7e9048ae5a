//! The clock's two rules, against a model that only adds up hours.
//!
//! Players, honest and hostile, act at random while channels fail, the bot stops, backups are
//! restored, the system clock jumps, and moderators roll back and call holidays. The model counts the
//! time in which the mover could have played, and from that what their bank may hold.

use super::holidays::{call, call_off};
use super::*;
use crate::dice::Seeded;
use crate::game::Record;
use crate::game::record::{Entry, Via};
use crate::store::outbox;

const HOUR: SignedDuration = SignedDuration::from_hours(1);
const HOURS_A_TURN: i64 = 24;
const HOURS_OF_GRACE: i64 = 6;

/// What the model knows of one decision.
#[derive(Clone, Copy, Default)]
struct Turn {
    told: bool,
    /// The hours that no rule excuses.
    fair_hours: i64,
    /// The hours in each seat's bank as it began.
    banks: [i64; 2],
    /// The bot may give more time than the model does, so only the first rule is checked.
    generous: bool,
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
    holidays: Vec<(Timestamp, Timestamp)>,
    bank_limit: i64,
    /// The most turns that have ever been begun, and whether the last has been rolled back.
    furthest: u32,
    interrupted: bool,
    /// Those two, as a free undo would leave them.
    before_last_turn: (u32, bool),
    penalties: u32,
    hours_on_holiday: u32,
    hours_drawn: i64,
}

impl Model {
    fn be_generous(&mut self, if_so: bool) {
        self.turn.generous |= if_so;
        self.last_turn.generous |= if_so;
    }

    /// Checks what the bot has in the banks once `was` is no longer on move, and begins the next turn.
    fn close_turn(&mut self, was: Seat, turns_begun: u32, banks: [i64; 2]) {
        let Turn { fair_hours, banks: before, generous, .. } = self.turn;
        let is_new = turns_begun > self.furthest;
        let left_after = |hours: i64| {
            let unused = if is_new { HOURS_A_TURN - hours } else { (HOURS_A_TURN - hours).min(0) };
            (before[was] + unused).clamp(0, self.bank_limit)
        };
        let most = left_after(if generous { 0 } else { fair_hours });
        let least = left_after(fair_hours.max(if self.interrupted { HOURS_A_TURN } else { 0 }));
        assert!(
            (least..=most).contains(&banks[was]),
            "{banks:?} after {fair_hours} from {before:?}"
        );
        assert_eq!(banks[was.other()], before[was.other()], "the other side's bank has changed");
        self.hours_drawn += (before[was] - banks[was]).max(0);
        (self.furthest, self.interrupted) =
            (self.furthest.max(turns_begun), self.interrupted && !is_new);
        self.last_turn = std::mem::replace(&mut self.turn, Turn { banks, ..Turn::default() });
    }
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
        let (model, state) = (&mut self.model, self.club.state(&self.game).await);
        let (mover, turns_begun) = state.decision().unwrap();
        let banks = Seat::BOTH.map(|seat| state.controls.clock.bank.saved(seat).as_hours());
        if mover != was && undone {
            std::mem::swap(&mut model.turn, &mut model.last_turn);
            (model.furthest, model.interrupted) = model.before_last_turn;
        } else if mover != was {
            model.before_last_turn = (model.furthest, model.interrupted);
            model.interrupted |= turns_begun <= model.furthest;
            model.close_turn(was, turns_begun, banks);
        }
        model.unread &= mover == was;
        assert_eq!(banks, model.turn.banks, "a bank has changed in the middle of a turn");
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
        let (model, now) = (&mut self.model, self.club.referee.now());
        let on_holiday = model.holidays.iter().any(|(from, until)| (*from..*until).contains(&now));
        model.hours_on_holiday += u32::from(on_holiday);
        for (seat, turn) in [(mover, &mut model.turn), (mover.other(), &mut model.last_turn)] {
            let kept_waiting = waiting.iter().any(|letter| letter.to == players()[seat]);
            let excused = model.knows || kept_waiting || model.away[seat] > 0 || !turn.told;
            turn.fair_hours += i64::from(!excused && !on_holiday);
            // A bounce holds the clock until a retry has had time to arrive.
            turn.generous |= model.bounced[seat];
        }
        model.away = model.away.map(|hours| hours - 1);
        self.club.skip(HOUR);
        self.club.beat(if model.can_read { &[Channel::Mail] } else { &[] }).await;

        let record = self.club.referee.record(&self.game).await.unwrap();
        let passed = Record::read(&record).lines.iter().skip(lines as usize).any(
            |(line, _)| matches!(&line.entry, Entry::Orders(orders) if orders.via == Via::Deadline),
        );
        let allowed = HOURS_A_TURN + model.turn.banks[mover] + HOURS_OF_GRACE;
        let out_of_time = model.turn.fair_hours >= allowed;
        if passed {
            assert!(
                out_of_time && model.turn.told && model.can_read && !model.unread,
                "a penalty with no evidence"
            );
            model.penalties += 1;
        } else if model.can_read && !model.turn.generous {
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
                self.model.be_generous(!self.model.can_read);
                self.settle(mover, false).await;
            }
            46 if self.model.can_read => {
                let wrong = HOUR * 24 * 365 * [1, -1][self.rng.below(2)];
                for jump in [wrong, -wrong] {
                    self.club.skip(jump);
                    self.club.app.health.beat().await.unwrap();
                }
                self.club.referee.tell_of_holidays().await.unwrap();
                self.model.be_generous(wrong.is_negative());
                self.settle(mover, false).await;
            }
            47 => {
                let folder = tempfile::tempdir().unwrap();
                let file = folder.path().join("backup");
                crate::backup::write(&self.club.referee.store, &file).await.unwrap();
                crate::backup::restore(&self.club.referee, &file, &[]).await.unwrap();
                self.model.turn = Turn { told: false, fair_hours: 0, ..self.model.turn };
                self.settle(mover, false).await;
            }
            48 => {
                self.change_holidays().await;
                self.settle(mover, false).await;
            }
            49 if self.model.can_read => {
                // It is refused if no orders stand.
                self.club.moderate(&self.game, ModeratorAction::Rollback(None)).await.ok();
                self.settle(mover, false).await;
            }
            _ => self.pass_an_hour().await,
        }
    }

    async fn change_holidays(&mut self) {
        let (now, holidays) = (self.club.referee.now(), &mut self.model.holidays);
        if self.rng.below(3) == 0 {
            call_off(&self.club, "").await;
            holidays.iter_mut().for_each(|(_, until)| *until = (now + HOUR * 24).min(*until));
        } else {
            let (from, hours) =
                (now + HOUR * [0, 5, 30][self.rng.below(3)], [3, 27][self.rng.below(2)]);
            let first = if from == now {
                "now".into()
            } else {
                from.strftime("%-d %B %Y, %H:%M").to_string()
            };
            call(&self.club, "", &format!("from {first} for {hours} hours")).await.unwrap();
            holidays.push((from, from + HOUR * hours));
        }
        self.club.referee.tell_of_holidays().await.unwrap();
    }

    async fn change_reading(&mut self, mover: Seat) {
        let (can_read, knows) =
            [(false, true), (false, false), (true, false)][self.rng.below(8).min(2)];
        // Evidence that has been long in coming gives back all the time since the last.
        self.model.be_generous(!can_read && !knows);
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
    let (mut penalties, mut hours_on_holiday, mut hours_drawn) = (0, 0, 0);
    for seed in 0..std::env::var("FUZZ").map_or(4, |times| 4 * times.parse::<u64>().unwrap()) {
        let bank_limit = [8, 0, 30][seed as usize % 3];
        let [per_turn, grace, bank] =
            [HOURS_A_TURN, HOURS_OF_GRACE, bank_limit].map(SignedDuration::from_hours);
        let (per_turn, on_expiry) = (Some(per_turn), Expiry::Pass);
        let terms = Terms { per_turn, grace, away: HOUR * 12, bank, on_expiry };
        let club = TestClub::new(Club { terms, ..Club::default() }).await;
        let game = club.begin(registry::bundled("tabletop-1848").unwrap()).await;
        let model = Model {
            can_send: true,
            can_read: true,
            turn: Turn { told: true, ..Turn::default() },
            bank_limit,
            furthest: club.state(&game).await.decision().unwrap().1,
            ..Model::default()
        };
        let mut world = World { club, game, model, rng: Seeded::new(seed, 0) };
        for _ in 0..400 {
            world.step().await;
        }
        world.club.verified(&world.game).await;
        penalties += world.model.penalties;
        hours_on_holiday += world.model.hours_on_holiday;
        hours_drawn += world.model.hours_drawn;
    }
    assert!(penalties >= 4, "too few deadlines ran out to show anything");
    assert!(hours_on_holiday > 0 && hours_drawn > 0, "no holiday was kept, or no bank drawn on");
}
