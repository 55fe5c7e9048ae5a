//! Chapter 8: the train, on its track and at its destination.

use super::{refusals, retreat, routes};
use crate::hex::pointy::Hex;
use crate::orders::Refusal;
use crate::rules::tactical::rule::TRAIN;
use crate::rules::tactical::{
    Board, Command, Event, Kind, Named, Piece, PieceId, Play, RetreatOrder,
};

pub fn check_landing(
    board: Board<'_>,
    train: &Piece,
    at: Hex,
    onto: &[Hex],
) -> Result<(), Refusal> {
    let refuse = |why: &str| Err(board.refuse(TRAIN, train, why));
    let aboard = board.position.passengers(train.id).count();
    if train.kind != Kind::Train {
        return refuse("is not a train, and has nothing to unload.");
    } else if aboard == 0 {
        return refuse("carries nobody.");
    } else if !routes::may_unload(board, train, at) {
        return match board.field.railway.destination {
            Some(end) => refuse(&format!("unloads only with its locomotive at {end}.")),
            None => refuse("has no destination in this battle."),
        };
    } else if onto.len() > aboard {
        return refuse("has fewer units aboard than you name hexes.");
    }
    let mut platform = routes::platform(board, train, at);
    if platform.is_empty() {
        return refuse("has no empty hex beside it to unload onto.");
    }
    for &hex in onto {
        if !platform.contains(hex) {
            let why = format!("{hex} is not an empty, passable hex beside the train.");
            return Err(board.offer(Refusal::new(TRAIN, why), "A unit may get down at", platform));
        }
        platform = platform - hex.into();
    }
    Ok(())
}

/// `unload` as an order of its own, which takes the place of the train's move.
pub fn unload(play: &mut Play<'_>, named: Named, onto: &[Hex]) -> Result<(), Refusal> {
    let board = play.board();
    let mut command = *board.command()?;
    let (&train, at) = board.own(board.position.mover, named)?;
    check_landing(board, &train, at, onto)?;
    board
        .may_move(&command, &train)
        .map_err(|bar| refusals::barred(board, &command, &train, bar))?;
    command.order(&train);
    command.moved.insert(train.id);
    detrain(play, &mut command, train.id, at, onto);
    play.position.command = Some(command);
    play.count_medals();
    Ok(())
}

pub fn detrain(play: &mut Play<'_>, command: &mut Command, train: PieceId, at: Hex, onto: &[Hex]) {
    let units: Vec<Piece> = play.position.passengers(train).copied().collect();
    for (n, unit) in units.iter().enumerate() {
        let (board, piece) = (play.board(), play.who(unit.id));
        let platform = routes::platform(board, &board.position[train], at);
        let best = || retreat::best_end(board, unit.side, platform, RetreatOrder::Cover, |_| 1);
        let Some(to) = onto.get(n).copied().or_else(best) else {
            play.events.push(Event::StayedAboard { piece });
            continue;
        };
        play.events.push(Event::Unloaded { piece, from: at, to, chosen: n < onto.len() });
        play.relocate(unit.id, None, to);
        command.spent.insert(unit.id);
    }
}
