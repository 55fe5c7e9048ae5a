//! Chapters 2, 3 and 6: moving over the ground, alone or with a general.

use super::{refusals, routes, train};
use crate::hex::pointy::Hex;
use crate::orders::Refusal;
use crate::rules::tactical::orders::spelling::plural;
use crate::rules::tactical::rule::{GENERALS, PIECES, TERRAIN, TRAIN, WARSHIP};
use crate::rules::tactical::{Board, Command, Event, Kind, Named, Phase, Piece, Play, Terrain};

fn no_way(board: Board<'_>, command: &Command, piece: &Piece, allowance: u8, to: Hex) -> Refusal {
    let distance = piece.at().map_or(0, |from| from.distance(to));
    let (ground, hexes) = (board.field.terrain(to), plural(allowance, "hex", "hexes"));
    let taken = !(board.position.empty() | routes::joinable(board, command, piece)).contains(to);
    let (rule, why) = match piece.kind {
        _ if distance == 0 => (PIECES, "is there already.".to_owned()),
        Kind::Train if board.field.milepost(to).is_none() => {
            (TRAIN, format!("runs only on track, and {to} has none."))
        }
        Kind::Train => {
            (TRAIN, format!("cannot reach {to}: both parts need clear track, for {hexes} at most."))
        }
        Kind::Warship if ground != Terrain::Sea => {
            (WARSHIP, format!("cannot sail onto land at {to}."))
        }
        Kind::Warship if !board.field.deep_water.contains(to) => {
            (WARSHIP, format!("cannot enter {to}, which is beside a beach."))
        }
        kind if kind != Kind::Warship && !board.field.passable.contains(to) => {
            (TERRAIN, format!("cannot enter the {} at {to}.", ground.name()))
        }
        kind if taken
            && !(kind.is_unit() && board.position.units[piece.side].contains(to))
            && (board.position.generals[piece.side]).contains(to)
            && board.position.general_at(piece.at().unwrap_or(to)).is_some() =>
        {
            (GENERALS, format!("cannot go to {to}: two generals never share a hex."))
        }
        _ if taken => (PIECES, format!("cannot go to {to}, which is occupied.")),
        _ if distance > allowance => {
            (PIECES, format!("may move {hexes}, and {to} is {distance} away."))
        }
        Kind::Warship => (WARSHIP, format!("has no way to {to} by free sea clear of the beaches.")),
        _ => (
            TERRAIN,
            format!("has no way to {to} within {hexes}: pieces or the ground stop it first."),
        ),
    };
    board.offer(
        board.refuse(rule, piece, &why),
        "It may move to",
        routes::reach(board, command, piece, allowance),
    )
}

pub fn march(play: &mut Play<'_>, named: Named, to: Hex, unload: &[Hex]) -> Result<(), Refusal> {
    let board = play.board();
    let mut command = *board.command()?;
    let (&piece, _) = board.own(board.position.mover, named)?;
    let allowance = board
        .may_move(&command, &piece)
        .map_err(|bar| refusals::barred(board, &command, &piece, bar))?;
    let path = routes::route(board, &command, &piece, allowance, to);
    let path = path.ok_or_else(|| no_way(board, &command, &piece, allowance, to))?;
    if !unload.is_empty() {
        train::check_landing(board, &piece, to, unload)?;
    }

    let (arrives, escorted) =
        (routes::may_unload(board, &piece, to), board.escorted(&command, &piece));
    if command.is_run(&piece) {
        command.phase = Phase::Run;
        command.spent.insert(piece.id);
    }
    command.order(&piece);
    command.moved.insert(piece.id);
    if let Some(general) = escorted {
        command.moved.insert(general);
        command.escorts.insert(piece.id);
    }
    let general = escorted.map(|general| play.who(general));
    let place = play.field.place(to).cloned();
    play.events.push(Event::Moved { piece: play.who(piece.id), general, path, place });
    play.relocate(piece.id, escorted, to);
    if arrives {
        train::detrain(play, &mut command, piece.id, to, unload);
    }
    play.position.command = Some(command);
    play.count_medals();
    Ok(())
}
