//! An attack as its own side can foresee it: on an enemy of unknown strength, or on a hex not yet seen.

use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::Side;
use crate::rules::operational::play::{engagement, strength};
use crate::rules::operational::{
    AttackOrder, Attacker, BattleNumbers, Board, Event, Modifier, Odds, Play, Position, Sighting,
    Size,
};
use serde::{Deserialize, Serialize};

/// Only a rehearsal has one. Each pair is for the weakest enemy, and then for the strongest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assault {
    pub side: Side,
    pub target: Hex,
    pub attackers: Vec<Attacker>,
    pub sighting: Option<Sighting>,
    pub fort: u32,
    /// The hex may prove empty.
    pub unseen: bool,
    pub attack: u32,
    pub defence: [u32; 2],
    pub odds: [Option<Odds>; 2],
    /// All but that for the defenders' class.
    pub modifiers: Vec<Modifier>,
}

/// The position with the enemy at `target`, and all others in sight, at their weakest and strongest.
pub fn extremes(board: Board<'_>, target: Hex) -> [Position; 2] {
    let Board { game, position } = board;
    let anything = Sighting::marker(position.to_move.enemy(), target, Size::Cavalry, position.turn);
    let known = position.sighting_at(target).copied();
    let defenders = known.or(position.is_unseen(target).then_some(anything));
    [0, 1].map(|end| {
        // A fort may stand alone.
        let defenders =
            defenders.filter(|it| it.in_sight || end == 1 || board.fort_cf(target) == 0);
        let others = position.in_sight().filter(|it| it.at != target).copied();
        board
            .supposing(others.chain(defenders).map(|it| it.stand_in(game, it.strengths(game)[end])))
    })
}

pub fn rehearse(
    play: &mut Play<'_>,
    numbers: &BattleNumbers,
    order: &AttackOrder,
) -> Result<(), Refusal> {
    let (board, target) = (play.board(), order.target);
    let engaged = engagement::engage(board, order)?;
    let [(weakest, modifiers), (strongest, _)] = extremes(board, target).map(|position| {
        let board = board.game.board(&position);
        let (attackers, defenders) = (engaged.attackers.clone(), board.stack(target));
        let engaged = engagement::Engagement { attackers, defenders, ..engaged };
        strength::reckon(board, numbers, &engaged, order.staff)
    });
    let (attack, defence) = (weakest.attack, [weakest.defence(), strongest.defence()]);
    let assault = Assault {
        side: engaged.attacker,
        target,
        sighting: board.position.sighting_at(target).copied(),
        fort: board.fort_cf(target),
        unseen: board.position.is_unseen(target),
        attack,
        defence,
        odds: defence.map(|defence| numbers.odds(attack, defence)),
        modifiers,
        attackers: engagement::commit(play, &engaged),
    };
    play.position.staff -= u32::from(order.staff);
    play.events.push(Event::Assault(assault));
    Ok(())
}
