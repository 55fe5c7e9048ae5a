//! Rule 6: the way that defenders fall back.

use super::places;
use crate::hex::flat::Hex;
use crate::rules::errata::Side;
use crate::rules::operational::{Board, Event, Exit, Play, Presence, Search, Way};

/// The longest way of up to `hexes` steps that `may_step` allows, starting with the battle's own
/// hex. Of several, it is the one that ends nearest a base.
pub fn line(
    board: Board<'_>,
    side: Side,
    battle: Hex,
    hexes: u8,
    may_step: fn(&Exit, Presence) -> bool,
) -> Option<Vec<Hex>> {
    let field = board.field(side);
    let mut paths = vec![vec![battle]];
    for distance in 1..=hexes {
        let mut longer: Vec<Vec<Hex>> = Vec::new();
        for path in &paths {
            for exit in &field.map.cells[*path.last()?].exits {
                let there = field.hexes[exit.to];
                if !there.enemy
                    && may_step(exit, there)
                    && exit.to.distance(battle) == u32::from(distance)
                {
                    longer.push([path.as_slice(), &[exit.to]].concat());
                }
            }
        }
        if longer.is_empty() {
            break;
        }
        paths = longer;
    }
    let home = field.costs(board.bases(side), Way::Road, Search::Homeward(None), |it| !it.enemy);
    let moves = paths.into_iter().filter(|path| path.len() > 1);
    moves.min_by_key(|path| path.last().map(|&end| (home[end], end)))
}

/// Takes these forces along a `line`.
pub fn follow(play: &mut Play<'_>, side: Side, forces: &[usize], path: Vec<Hex>) {
    for &i in forces {
        play.position.forces[i].at = path[path.len() - 1];
    }
    let ids = play.board().ids(forces);
    play.events.push(Event::Retreat { side, forces: ids, path: path.clone() });
    play.watch(forces, &path, true);
    places::enter(play, side, &path[1..]);
}
