//! Where each piece can go, by land, sea or rail, and which can still act.

use crate::hex::pointy::{Hex, HexSet};
use crate::rules::tactical::{Board, Command, Kind, Path, Piece};
use smallvec::{SmallVec, smallvec};

/// For each step from the start, the hexes from which a piece could go on.
pub type Steps = SmallVec<[HexSet; 4]>;

/// A way to `end`, which touches a hex of the last of `steps`.
pub fn retrace(steps: &[HexSet], end: Hex) -> Path {
    let mut path: Path = smallvec![end];
    let mut at = end;
    for step in steps.iter().rev() {
        at = (*step & at.neighbours()).first().unwrap_or(at);
        path.push(at);
    }
    path.reverse();
    path
}

/// The friends with whom a move may end.
pub fn joinable(board: Board<'_>, command: &Command, piece: &Piece) -> HexSet {
    if piece.kind.is_general() {
        board.position.units[piece.side] - board.position.generals[piece.side]
    } else if piece.kind.is_unit() && board.escorted(command, piece).is_none() {
        board.lone_generals(piece)
    } else {
        HexSet::EMPTY
    }
}

fn spread(board: Board<'_>, command: &Command, piece: &Piece, allowance: u8) -> (HexSet, Steps) {
    let (open, joinable) = (board.open_to(piece), joinable(board, command, piece));
    let (mut reached, mut steps, mut front) = (HexSet::EMPTY, Steps::new(), piece.hexes());
    for _ in 0..allowance {
        steps.push(front);
        let next = (front.neighbours() & (open | joinable)) - reached;
        reached |= next;
        front = (next & open) - board.field.stops;
    }
    (reached, steps)
}

/// Where a piece could end a move of up to `allowance` hexes.
pub fn reach(board: Board<'_>, command: &Command, piece: &Piece, allowance: u8) -> HexSet {
    if piece.kind != Kind::Train {
        return spread(board, command, piece, allowance).0;
    }
    [1, -1]
        .into_iter()
        .flat_map(|way| run(board, piece, way, allowance).into_iter().skip(1))
        .collect()
}

/// Where a piece may move now.
pub fn destinations(board: Board<'_>, command: &Command, piece: &Piece) -> HexSet {
    board.may_move(command, piece).map_or(HexSet::EMPTY, |most| reach(board, command, piece, most))
}

pub fn route(
    board: Board<'_>,
    command: &Command,
    piece: &Piece,
    allowance: u8,
    to: Hex,
) -> Option<Path> {
    if piece.kind == Kind::Train {
        return [1, -1].into_iter().find_map(|way| {
            let mut path = run(board, piece, way, allowance);
            path.truncate(path.iter().skip(1).position(|hex| *hex == to)? + 2);
            Some(path)
        });
    }
    let (reached, steps) = spread(board, command, piece, allowance);
    let last = steps.iter().position(|step| !(*step & to.neighbours()).is_empty())?;
    reached.contains(to).then(|| retrace(&steps[..=last], to))
}

/// The hexes of both parts with the locomotive at this milepost, if both are on the track.
fn berth(board: Board<'_>, train: &Piece, milepost: isize) -> Option<HexSet> {
    let wagon = milepost - train.wagon.map_or(0, |_| isize::from(train.facing));
    [milepost, wagon].into_iter().map(|each| board.field.track_at(each)).collect()
}

/// The locomotive's path one way along the track, as far as it can go up to `most` hexes.
pub fn run(board: Board<'_>, train: &Piece, way: i8, most: u8) -> Path {
    let Some(start) = train.at().and_then(|at| board.field.milepost(at)) else {
        return Path::new();
    };
    let free = board.position.empty() | train.hexes();
    let mileposts = (0..=isize::from(most)).map(|step| start + step * isize::from(way));
    mileposts
        .take_while(|each| {
            berth(board, train, *each).is_some_and(|berth| (berth - free).is_empty())
        })
        .filter_map(|each| board.field.track_at(each))
        .collect()
}

/// Whether a train would have anyone to set down, with its locomotive on `at`.
pub fn may_unload(board: Board<'_>, train: &Piece, at: Hex) -> bool {
    board.field.railway.destination == Some(at)
        && board.position.passengers(train.id).next().is_some()
}

/// Where passengers could get down, with the locomotive on `at`.
pub fn platform(board: Board<'_>, train: &Piece, at: Hex) -> HexSet {
    let berth =
        board.field.milepost(at).and_then(|each| berth(board, train, each)).unwrap_or_default();
    (berth.neighbours() & board.field.passable & (board.position.empty() | train.hexes())) - berth
}

/// The mover's pieces that can still move, unload or attack.
pub fn ready<'a>(board: Board<'a>, command: &'a Command) -> impl Iterator<Item = (&'a Piece, Hex)> {
    board.position.army(board.position.mover).filter(move |&(piece, at)| {
        if board.may_order(command, piece).is_err() {
            return false;
        }
        let moves = board.may_move(command, piece).is_ok_and(|allowance| {
            !reach(board, command, piece, allowance.min(1)).is_empty() || can_land(board, piece, at)
        });
        moves || board.targets(command, piece, at).next().is_some()
    })
}

/// Whether `unload` as an order of its own is legal now.
pub fn may_land(board: Board<'_>, command: &Command, piece: &Piece, at: Hex) -> bool {
    can_land(board, piece, at) && board.may_move(command, piece).is_ok()
}

pub fn can_land(board: Board<'_>, piece: &Piece, at: Hex) -> bool {
    piece.kind == Kind::Train
        && may_unload(board, piece, at)
        && !platform(board, piece, at).is_empty()
}
