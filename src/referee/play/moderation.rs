//! A moderator's actions. Each has a reason, goes into the record, and is told to both players.

use super::orders::run_orders;
use super::rollback::{game_after, roll_back, standing_messages};
use crate::channel::Player;
use crate::game::record::{Act, Entry, Moderation, Rollback};
use crate::game::{Game, Record};
use crate::orders;
use crate::referee::denied::denied;
use crate::referee::people::club::Moderator;
use crate::referee::setup::joining::{public_text, seat_player, start_if_ready};
use crate::referee::state::GameState;
use crate::referee::time::amendment::Amendment;
use crate::referee::time::deadlines::{change_terms, extend};
use crate::referee::time::terms::{NO_TIME_TO_SAVE, span, spoken};
use crate::referee::witness_wait::WAITING;
use crate::rules::Seat;
use anyhow::ensure;
use jiff::SignedDuration;

pub enum ModeratorAction {
    Pause,
    Resume,
    Extend(SignedDuration),
    Terms(Amendment),
    Replace {
        side: String,
        player: Player,
    },
    /// To just after this line of the record, or else to before the last message.
    Rollback(Option<u32>),
    Forfeit {
        side: String,
    },
    Adjourn,
}

/// What a moderator gave with an action, as they typed it. A channel only finds these; `read` judges them.
#[derive(Default)]
pub struct ActionDetails<'a> {
    pub side: Option<&'a str>,
    /// The length of an extension, or the new terms.
    pub time: Option<&'a str>,
    pub player: Option<Player>,
    pub line: Option<&'a str>,
}

impl ModeratorAction {
    pub fn read(
        verb: &str,
        ActionDetails { side, time, player, line }: ActionDetails,
    ) -> Result<Self, String> {
        let side = |what: &str| side.map(str::to_owned).ok_or(format!("{what} is missing"));
        Ok(match verb {
            "pause" => Self::Pause,
            "resume" => Self::Resume,
            "adjourn" => Self::Adjourn,
            "forfeit" => Self::Forfeit { side: side("the side that forfeits")? },
            "extend" => {
                Self::Extend(span(time.unwrap_or_default())?.ok_or("an extension needs a length")?)
            }
            "terms" => Self::Terms(Amendment::read(time.unwrap_or_default())?),
            "replace" => Self::Replace {
                side: side("the side")?,
                player: player.ok_or("the new player is missing")?,
            },
            "rollback" => Self::Rollback(
                line.map(str::parse)
                    .transpose()
                    .map_err(|_| "a rollback goes to a line's number")?,
            ),
            _ => return Err(format!("\"{verb}\" is not a moderator's order")),
        })
    }
}

/// An action, the game that it is for, and why.
pub struct Ruling {
    pub game: String,
    pub action: ModeratorAction,
    pub reason: String,
}

fn reason(typed: &str) -> anyhow::Result<String> {
    let why =
        public_text(typed).map_err(|why| denied(format!("that reason will not do. {why}")))?;
    ensure!(!why.is_empty(), denied("every act needs a reason, for the record"));
    Ok(why)
}

/// After an error the state must be dropped.
pub fn moderate(
    state: &mut GameState,
    moderator: &Moderator,
    ruling: &Ruling,
) -> anyhow::Result<()> {
    ensure!(
        !moderator.plays_in(&state.seats),
        denied("you cannot moderate a game that you play in")
    );
    ensure!(!state.is_over(), denied("the game is over, and an ending is final"));
    let adjourns = matches!(ruling.action, ModeratorAction::Adjourn);
    ensure!(adjourns || state.controls.wait.is_none(), denied(WAITING));
    let by = public_text(&moderator.name).unwrap_or_else(|_| "a moderator".to_owned());
    let why = reason(&ruling.reason)?;
    match &ruling.action {
        ModeratorAction::Pause => {
            ensure!(!state.is_halted(), denied("the game is already paused"));
            state.pause(false);
            state.record_act(Act::Pause, &by, &why, None)
        }
        ModeratorAction::Resume => {
            ensure!(state.controls.pause.is_some(), denied("the game is not paused"));
            state.end_pause();
            state.record_act(Act::Resume, &by, &why, None)?;
            let Some((seat, text, via)) = state.controls.stuck.take() else { return Ok(()) };
            run_orders(state, seat, &orders::lines(&text).unwrap_or_default(), via)
        }
        ModeratorAction::Extend(span) => {
            ensure!(extend(state, *span), denied("no deadline is running in this game"));
            let why = format!("{why} ({} more)", spoken(*span));
            state.record_act(Act::Extend, &by, &why, state.to_move())
        }
        ModeratorAction::Terms(amendment) => amend(state, amendment, by, &why),
        ModeratorAction::Replace { side, player } => {
            let seat = state.seat_named(side)?;
            let own = moderator.accounts.iter().any(|account| player.is(account));
            ensure!(!own, denied("a moderator cannot take a seat by their own act"));
            ensure!(
                player.account().is_none_or(|it| !state.seats[seat.other()].is(it)),
                denied("that player already has the other side")
            );
            state.record_act(Act::Replace, &by, &why, Some(seat))?;
            replace(state, seat, player)
        }
        ModeratorAction::Rollback(line) => {
            let earlier = rollback_target(state, *line)?;
            let to = earlier.progress.lines;
            roll_back(state, Rollback { by, side: None, why, to, agreed: Vec::new() }, earlier);
            Ok(())
        }
        ModeratorAction::Forfeit { side } => {
            state.record_act(Act::Forfeit, &by, &why, Some(state.seat_named(side)?))
        }
        ModeratorAction::Adjourn => state.record_act(Act::Adjourn, &by, &why, None),
    }
}

fn amend(state: &mut GameState, asked: &Amendment, by: String, why: &str) -> anyhow::Result<()> {
    let old = state.controls.clock.terms;
    let new = asked.applied_to(old);
    let change = Amendment::between(old, new).ok_or_else(|| denied("the game has those terms"))?;
    ensure!(new.per_turn.is_some() || new.bank <= old.bank, denied(NO_TIME_TO_SAVE));
    change_terms(state, new);
    // The reason repeats them for readers who do not know the field.
    let (why, terms) = (format!("{why} (new terms: {change})"), Some(change.to_string()));
    let moderation = Moderation { act: Act::Extend, by, why, side: None, terms };
    state.host(|host| host.moderate(moderation)).map_err(denied)
}

fn replace(state: &mut GameState, seat: Seat, player: &Player) -> anyhow::Result<()> {
    state.effects.replaced =
        state.seats[seat].player.account().filter(|it| !player.is(it)).cloned();
    seat_player(state, seat, player.clone(), None)?;
    state.controls.proposals.clear();
    let clock = &mut state.controls.clock;
    clock.timer.take_if(|timer| timer.decision.0 == seat);
    clock.last_timer = None;
    start_if_ready(state)
}

fn rollback_target(state: &GameState, line: Option<u32>) -> anyhow::Result<Game> {
    let text = state.record()?;
    let record = Record::read(&text);
    let entries = || (1..).zip(record.lines.iter().map(|(line, _)| &line.entry));
    let Some((latest, _)) = standing_messages(&record).next() else {
        return Err(denied("no orders have been given, so there is nothing to roll back"));
    };
    let to = line.unwrap_or(latest - 1);
    if entries()
        .any(|(n, entry)| matches!(entry, Entry::Rollback(it) if (it.to + 1..n).contains(&to)))
    {
        return Err(denied(format!(
            "line {to} has been undone, and to return to it would give back dice that have been seen"
        )));
    }
    let started = entries().find(|(_, entry)| matches!(entry, Entry::Started { .. }));
    let (first, last) = (started.map_or(1, |(n, _)| n), state.game.progress.lines - 1);
    let earlier =
        (first..=last).contains(&to).then(|| game_after(state, &record, to)).transpose()?;
    earlier.filter(|game| game.is_at_rest() && game.progress.pending.is_none()).ok_or_else(|| {
        denied(format!(
            "a rollback returns to a line from {first} to {last} after which the game waited for a player"
        ))
    })
}

/// Records that the host's command line has stood in for a seat that is played elsewhere.
pub fn stand_in(state: &mut GameState, act: Act, seat: Seat, typed: &str) -> anyhow::Result<()> {
    if state.is_over() {
        return Ok(());
    }
    ensure!(state.controls.wait.is_none(), denied(WAITING));
    let why = reason(if typed.trim().is_empty() { "None was given." } else { typed })?;
    state.record_act(act, &Moderator::host().name, &why, Some(seat))
}

/// Likewise for a look, in a game that has anything to hide.
pub fn look_at_hand(state: &mut GameState, seat: Seat, reason: &str) -> anyhow::Result<()> {
    if state.game.has_secrets() { stand_in(state, Act::LookAt, seat, reason) } else { Ok(()) }
}
