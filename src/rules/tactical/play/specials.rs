//! Chapter 4: the four cards that have an order of their own.

use crate::hex::pointy::{Hex, HexSet};
use crate::orders::Refusal;
use crate::rules::tactical::orders::spelling::either;
use crate::rules::tactical::rule::A_TURN;
use crate::rules::tactical::{
    Board, Command, Effect, Event, Face, Kind, Named, Piece, Play, Task, Terrain,
};

impl Effect {
    pub fn task(self) -> Option<Task> {
        match self {
            Self::Fieldworks => Some(Task::Build),
            Self::Rally => Some(Task::Restore),
            Self::ShortSupply => Some(Task::Recall),
            Self::Sharpshooter => Some(Task::Snipe),
            _ => None,
        }
    }
}

/// Whether a task could be done to this piece. The error completes a sentence about it.
pub fn suits(board: Board<'_>, task: Task, piece: &Piece, at: Hex) -> Result<(), &'static str> {
    let own = piece.side == board.position.mover;
    let whole = piece.strength >= board.field.numbers.unit(piece.kind).figures.0;
    Err(match task {
        Task::Snipe if own || !piece.kind.is_general() => "is not an enemy general.",
        Task::Snipe if piece.kind == Kind::Garibaldi => "is safe from sharpshooters.",
        Task::Snipe => return Ok(()),
        _ if !piece.kind.is_unit() => "is not a land unit.",
        Task::Build | Task::Restore if !own => "is the enemy's.",
        Task::Build if board.field.terrain(at) == Terrain::Waterway => "is in a waterway.",
        Task::Build if board.position.fieldworks.contains(at) => "already has fieldworks.",
        Task::Restore if whole => "has lost no figures.",
        Task::Recall if at.row() == board.field.armies[piece.side].edge.row() => {
            "is already on its own edge."
        }
        Task::Recall if depot(board, piece, at).is_none() => "has no empty hex on its own edge.",
        _ => return Ok(()),
    })
}

/// As `suits`, and the card is not used up.
fn may_do(
    board: Board<'_>,
    command: &Command,
    task: Task,
    piece: &Piece,
    at: Hex,
) -> Result<(), &'static str> {
    suits(board, task, piece, at)?;
    match task {
        Task::Build => {
            command.has_orders_left().or(Err("cannot build: the card's orders are used up."))
        }
        Task::Restore => command
            .symbol_for(piece)
            .map(drop)
            .or(Err("has no die left of its arm, and no sabres.")),
        Task::Recall | Task::Snipe if command.ordered.is_empty() => Ok(()),
        Task::Recall | Task::Snipe => Err("is spared: the card acts only once."),
    }
}

/// The pieces to which the card's own order may be given now.
pub fn subjects<'a>(
    board: Board<'a>,
    command: &'a Command,
) -> impl Iterator<Item = (Task, &'a Piece, Hex)> {
    command.rule.effect.task().into_iter().flat_map(move |task| {
        let all = board.position.on_board().map(move |(piece, at)| (task, piece, at));
        all.filter(move |&(task, piece, at)| may_do(board, command, task, piece, at).is_ok())
    })
}

/// Where short supply sends a unit.
fn depot(board: Board<'_>, unit: &Piece, at: Hex) -> Option<Hex> {
    let edge = HexSet::row(board.field.armies[unit.side].edge.row());
    let free = edge & board.field.passable & board.position.empty();
    free.iter().min_by_key(|hex| (hex.distance(at), hex.east()))
}

pub fn special(play: &mut Play<'_>, task: Task, named: Named) -> Result<(), Refusal> {
    let board = play.board();
    let mut command = *board.command()?;
    if command.rule.effect == Effect::AnyPiece {
        let why = "Your card had nothing to act on, so it orders any one piece instead.";
        return Err(Refusal::new(A_TURN, why).hint("Move or attack with that piece."));
    } else if command.rule.effect.task() != Some(task) {
        let why = format!("\"{}\" is an order of the {} card alone.", task.verb(), task.card());
        return Err(Refusal::new(A_TURN, why));
    }
    let others = |refusal| offer_subjects(board, refusal, &command);
    let (&piece, at) = board.present(named).map_err(others)?;
    may_do(board, &command, task, &piece, at)
        .map_err(|why| others(board.refuse(A_TURN, &piece, why)))?;

    let who = board.who(&piece);
    command.order(&piece);
    match task {
        Task::Build => {
            play.position.fieldworks.insert(at);
            play.events.push(Event::Built { piece: who, at });
        }
        Task::Restore => {
            command.spend_symbol(&piece);
            play.position.alter(piece.id, |unit| unit.strength += 1);
            play.events.push(Event::Restored { piece: who, at, strength: piece.strength + 1 });
        }
        Task::Recall => {
            let to = depot(board, &piece, at).unwrap_or(at);
            let leader = board.position.leader(&piece).map(|general| general.id);
            let general = leader.map(|general| play.who(general));
            play.events.push(Event::Recalled { piece: who, general, from: at, to });
            play.relocate(piece.id, leader, to);
            play.count_medals();
        }
        Task::Snipe => {
            let roll = play.throw(1, format_args!("the sharpshooter's shot at {at}"));
            let hit = roll.as_ref().is_some_and(|roll| roll.faces.contains(&Face::Flag));
            play.events.push(Event::Sniped { target: who, at, roll, hit });
            if hit {
                play.eliminate(piece.id, at);
            }
        }
    }
    play.position.command = Some(command);
    Ok(())
}

/// Adds the pieces to which the card's own order may be given.
pub fn offer_subjects(board: Board<'_>, refusal: Refusal, command: &Command) -> Refusal {
    let orders = subjects(board, command).map(|(task, _, at)| format!("\"{} {at}\"", task.verb()));
    match either(orders) {
        orders if orders.is_empty() => refusal,
        orders => refusal.hint(format!("You may write {orders}.")),
    }
}
