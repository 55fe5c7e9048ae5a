//! Rules 6 and 10: one throw on the odds table, and what the defender's standing order makes of it.

use super::engagement::{self, Engagement};
use super::{losses, retreat, strength};
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::operational::{
    Arm, AttackOrder, Attacker, BattleDice, BattleNumbers, BattleResult, Board, Defence, Delay,
    Event, Exit, Loss, NoDelay, OddsBattle, Play, Presence, Roll, SecondEdition, Strength,
};

pub fn attack(
    play: &mut Play<'_>,
    numbers: &SecondEdition,
    order: &AttackOrder,
) -> Result<(), Refusal> {
    let engagement = engagement::engage(play.board(), order)?;
    let (strength, modifiers) =
        strength::reckon(play.board(), &numbers.battle, &engagement, order.staff);
    let attackers = engagement::commit(play, &engagement);
    let defence = play.board().defence(order.target);
    let escape = (defence == Defence::Delay).then(|| escape(play.board(), &engagement, &strength));
    let no_delay = escape.as_ref().and_then(|it| it.as_ref().err().copied());
    if let Some(Ok(path)) = escape
        && delay(play, numbers, &engagement, order, &attackers, path)
    {
        return Ok(());
    }

    play.position.staff -= u32::from(order.staff);
    let board = play.board();
    let Strength { attack, fort, .. } = strength;
    let mut battle = OddsBattle {
        side: engagement.attacker,
        target: order.target,
        attackers,
        defenders: board.ids(&engagement.defenders),
        fort: board.fort_cf(order.target),
        staff: order.staff,
        advance: order.advance,
        no_delay,
        odds: numbers.battle.odds(attack, strength.defence()),
        strength,
        modifiers,
        dice: None,
        result: None,
        smaller: board.cf(&engagement.attackers).min(board.cf(&engagement.defenders) + fort),
        attacker_losses: Vec::new(),
        defender_losses: Vec::new(),
        fort_loss: 0,
        engaged: board.position.is_umpired().then(|| {
            [&engagement.attackers, &engagement.defenders]
                .map(|group| group.iter().map(|&i| board.position.forces[i].cf()).collect())
        }),
    };
    throw(play, &numbers.battle, &mut battle);
    match battle.result {
        Some(result) => settle(play, numbers, &engagement, battle, result, defence),
        None => play.events.push(Event::OddsBattle(battle)),
    }
    play.remove_empty_forces();
    Ok(())
}

fn is_clear(exit: &Exit, there: Presence) -> bool {
    exit.is_open() && (there.friend || !there.zone)
}

/// The way by which the defenders could slip away.
fn escape(
    board: Board<'_>,
    engagement: &Engagement,
    strength: &Strength,
) -> Result<Vec<Hex>, NoDelay> {
    let (side, at) = (engagement.attacker.enemy(), engagement.target);
    let forces = || engagement.defenders.iter().map(|&i| &board.position.forces[i]);
    if board.position.fort_at(at).is_some() {
        Err(NoDelay::Fort)
    } else if strength.attack < strength.defence() {
        Err(NoDelay::Stronger)
    } else if !forces().any(|force| force.is_steady()) {
        Err(NoDelay::Demoralized)
    } else if forces().any(|force| force.delayed) {
        Err(NoDelay::Delayed)
    } else {
        retreat::line(board, side, at, 1, is_clear).ok_or(NoDelay::NoWayOut)
    }
}

/// Whether the defenders slip away.
fn delay(
    play: &mut Play<'_>,
    numbers: &SecondEdition,
    engagement: &Engagement,
    order: &AttackOrder,
    attackers: &[Attacker],
    path: Vec<Hex>,
) -> bool {
    let (game, side, at) = (play.game, engagement.attacker.enemy(), engagement.target);
    let forces = || engagement.defenders.iter().map(|&i| &play.position.forces[i]);
    let mounted = forces().flat_map(|it| &it.units).all(|it| game.card(it.id).arm == Arm::Cavalry);
    let standing = &numbers.standing;
    let needs = if mounted { standing.cavalry_delay_on } else { standing.delay_on }.into();
    let roll = Roll::throw(play.luck, &[], format_args!("{} delay at {at}", side.id()));
    let slipped = roll.as_ref().is_some_and(|roll| roll.die >= needs);
    play.events.push(Event::Delay(Delay {
        side,
        at,
        forces: play.board().ids(&engagement.defenders),
        attackers: attackers.to_vec(),
        staff: order.staff,
        advance: order.advance,
        needs,
        roll,
        slipped,
    }));
    if slipped {
        engagement.defenders.iter().for_each(|&i| play.position.forces[i].delayed = true);
        retreat::follow(play, side, &engagement.defenders, path);
        if order.advance {
            engagement::advance(play, engagement);
        }
    }
    slipped
}

fn throw(play: &mut Play<'_>, numbers: &BattleNumbers, battle: &mut OddsBattle) {
    let Some(odds) = battle.odds else {
        battle.result = Some(BattleResult::ThrownBack);
        return;
    };
    let purpose = format_args!("{} attack on {}", battle.side.id(), battle.target);
    let Some(throw) = play.luck.throw(2, 6, purpose) else { return };
    let modifiers: i32 = battle.modifiers.iter().map(|it| it.by).sum();
    let total = throw.total() as i32 + i32::from(odds.by) + modifiers;
    battle.dice = Some(BattleDice { throw: throw.n, values: throw.values.to_vec(), total });
    battle.result = Some(numbers.result(total));
}

fn settle(
    play: &mut Play<'_>,
    numbers: &SecondEdition,
    engagement: &Engagement,
    mut battle: OddsBattle,
    result: BattleResult,
    defence: Defence,
) {
    let Engagement { attacker, target, ref attackers, ref defenders } = *engagement;
    let (effects, advance) = (numbers.battle.effects(result), battle.advance);
    battle.attacker_losses = play.lose(attackers, effects.attacker.of(battle.smaller), |_| true);
    battle.defender_losses = play.lose(defenders, effects.defender.of(battle.smaller), |_| true);
    battle.fort_loss = play.batter(target, effects.fort.into());
    let [attacker_lost, defender_lost] = battle.lost();
    play.events.push(Event::OddsBattle(battle));

    let loser = match result {
        BattleResult::ThrownBack => {
            play.demoralize(attackers);
            Some((attacker, attacker_lost))
        }
        BattleResult::Repulsed => Some((attacker, attacker_lost)),
        BattleResult::Drawn => None,
        BattleResult::PushedBack | BattleResult::Beaten | BattleResult::Routed => {
            let further = give_ground(play, numbers, engagement, result, defence);
            Some((attacker.enemy(), defender_lost + further))
        }
    };
    if advance {
        engagement::advance(play, engagement);
    }
    if let Some((side, lost)) = loser {
        let thresholds = [numbers.battle.minor_defeat, numbers.battle.major_defeat];
        engagement::suffer_defeat(play, side, target, lost, thresholds);
    }
}

/// What befalls defenders who have lost. Returns the further CFs lost that count for Will.
fn give_ground(
    play: &mut Play<'_>,
    numbers: &SecondEdition,
    engagement: &Engagement,
    result: BattleResult,
    defence: Defence,
) -> u32 {
    let (side, at) = (engagement.attacker.enemy(), engagement.target);
    let forces = engagement.survivors(play.board(), side);
    if result > BattleResult::PushedBack {
        play.demoralize(&forces);
    }
    if forces.is_empty() || play.position.fort_at(at).is_some() {
        return 0;
    }
    let (cf, hexes) = (play.board().cf(&forces), numbers.battle.effects(result).retreat);
    if (result, defence) == (BattleResult::PushedBack, Defence::Hold) {
        let losses = play.lose(&forces, Loss::further(numbers.standing.hold_loss).of(cf), |_| true);
        play.events.push(Event::Held { side, at, cf, losses });
        return 0;
    }
    if let Some(path) = retreat::line(play.board(), side, at, hexes, is_clear) {
        retreat::follow(play, side, &forces, path);
        return 0;
    }
    let Some(path) = retreat::line(play.board(), side, at, hexes, |exit, _| exit.is_open()) else {
        let losses = play.lose(&forces, cf, |_| true);
        play.events.push(Event::Surrendered { side, at, losses });
        return cf;
    };
    let losses = play.lose(&forces, Loss::further(numbers.battle.cut_out_loss).of(cf), |_| true);
    let lost = losses::total(&losses);
    play.events.push(Event::CutOut { side, at, cf, losses });
    let forces = engagement.survivors(play.board(), side);
    if !forces.is_empty() {
        play.demoralize(&forces);
        retreat::follow(play, side, &forces, path);
    }
    lost
}
