//! The computer's turn. It is worked out on a copy of the game, and then takes the same path as anyone's.

use super::orders::{halt, log_failure, pass, run_orders};
use crate::channel::Player;
use crate::computer::Mind;
use crate::dice::{Hash, Seeded};
use crate::game::record::Via;
use crate::orders::{self, Line};
use crate::referee::effects::Note;
use crate::referee::state::GameState;
use crate::registry;
use crate::rules::Seat;
use anyhow::{Context, anyhow, bail};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// No turn needs this many messages, so a computer that sends them would never finish.
const MOST_MESSAGES: usize = 1_000;

pub type MakeMind = fn(&GameState) -> anyhow::Result<Box<dyn Mind>>;

/// The messages of one turn, which hold only for the record that has this seal.
pub struct ComputerTurn {
    seal: Hash,
    messages: Vec<Vec<Line>>,
    /// Why the computer could not finish the turn.
    failure: Option<anyhow::Error>,
}

/// The computer's seat, if the game waits for it.
pub fn awaited(state: &GameState) -> Option<Seat> {
    state.to_move().filter(|seat| state.seats[*seat].player.is_computer() && state.awaits(*seat))
}

/// Seeded by what every player can read, so that it tells nothing of the dice or the deck.
/// In the fog that would let a player work out its moves, so there the seed is secret.
pub fn mind(state: &GameState) -> anyhow::Result<Box<dyn Mind>> {
    let GameState { game, secrets, seats, .. } = state;
    let Some(&Player::Computer(effort)) = state.to_move().map(|seat| &seats[seat].player) else {
        bail!("the computer is not on move");
    };
    let source = Hash::of(match game.scenario.is_foggy() {
        true => format!("risorgimento/2/computer\n{}", secrets.deck),
        false => game.progress.phrases.clone().unwrap_or_default().join("\n"),
    });
    let seed = source.to_string().bytes().fold(0, |seed: u64, it| seed << 4 ^ u64::from(it));
    let computer = registry::computer(&*game.scenario).map_err(anyhow::Error::msg)?;
    Ok(computer.mind(effort, Seeded::new(seed, game.progress.lines.into())))
}

/// Plays the turn on a copy. The mind sees each die only after the order that throws it.
pub fn think(mut copy: GameState, mind: MakeMind) -> ComputerTurn {
    let (seal, began, mut messages) = (copy.game.progress.seal, decision(&copy), Vec::new());
    let played = catch_unwind(AssertUnwindSafe(|| {
        let mut mind = mind(&copy)?;
        while let Some((seat, _)) = decision(&copy).filter(|now| Some(*now) == began) {
            if messages.len() == MOST_MESSAGES {
                bail!("its turn has not ended after {MOST_MESSAGES} messages");
            }
            let view = copy.game.table.as_ref().context("the game has not started")?.board.view();
            let lines = orders::lines(&mind.message(view).map_err(anyhow::Error::msg)?);
            let lines = rehearsed(&copy, seat, lines.unwrap_or_default())?;
            run_orders(&mut copy, seat, &lines, Via::Computer)?;
            messages.push(lines);
        }
        Ok(())
    }));
    let failure = played.unwrap_or_else(|_| Err(anyhow!("it panicked"))).err();
    ComputerTurn { seal, messages, failure }
}

fn decision(state: &GameState) -> Option<(Seat, u32)> {
    awaited(state).and(state.decision())
}

/// Does nothing if the game has moved since the computer began to think.
/// A computer that fails passes, and if even that fails the game is paused; either way it says so.
pub fn take_turn(state: &mut GameState, turn: ComputerTurn) -> anyhow::Result<()> {
    let Some(seat) = awaited(state).filter(|_| state.game.progress.seal == turn.seal) else {
        return Ok(());
    };
    for lines in &turn.messages {
        run_orders(state, seat, lines, Via::Computer)?;
    }
    let Some(error) = turn.failure else { return Ok(()) };
    log_failure(state, "the computer has failed", &format!("{error:#}"));
    state.effects.tell_everyone(Note::ComputerFailed { side: state.side(seat) });
    match rehearsed(state, seat, pass(state)) {
        Ok(pass) => run_orders(state, seat, &pass, Via::Computer),
        Err(_) => halt(state, "The computer cannot move."),
    }
}

/// The error names no order, since one that was never given may name a card in the hand.
fn rehearsed(state: &GameState, seat: Seat, lines: Vec<Line>) -> anyhow::Result<Vec<Line>> {
    let table = state.game.table.as_ref().filter(|_| !lines.is_empty());
    let table = table.context("its message has no orders that can be read")?;
    table.rehearse(seat, &lines).map_err(|refused| {
        let rules: Vec<_> = refused.iter().map(|line| &*line.refusal.rule).collect();
        anyhow!("its orders are refused under {}", rules.join(", "))
    })?;
    Ok(lines)
}
