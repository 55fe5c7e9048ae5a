//! Rule 10: giving standing orders.

use crate::orders::Refusal;
use crate::rules::operational::{Defence, Event, Group, Operational, Play, rule};
use smol_str::SmolStr;

pub fn check_edition(game: &Operational) -> Result<(), Refusal> {
    let why = "This game plays by the first edition, which has no standing orders.";
    let refusal = || Refusal::new(rule::STANDING, why).hint("Leave this line out.").hopeless();
    game.edition.second().map(drop).ok_or_else(refusal)
}

/// With no `forces`, the order is for the whole side.
pub fn give(play: &mut Play<'_>, defence: Defence, forces: &[SmolStr]) -> Result<(), Refusal> {
    check_edition(play.game)?;
    let (board, side) = (play.board(), play.position.to_move);
    let group: Group = match forces {
        [] => board.movers().map(|it| it.0).collect(),
        _ => forces.iter().map(|id| board.mover(id).map(|it| it.0)).collect::<Result<_, _>>()?,
    };
    for i in group {
        play.position.forces[i].defence = defence;
    }
    if forces.is_empty() {
        play.position.defence[side] = defence;
    }
    play.events.push(Event::Standing { side, defence, forces: forces.to_vec() });
    Ok(())
}
