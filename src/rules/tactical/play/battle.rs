//! Chapters 5 and 6: an attack, from the choice of its target to the advance.

use super::{refusals, retreat};
use crate::dice::Neutral;
use crate::hex::pointy::Hex;
use crate::orders::Refusal;
use crate::rules::tactical::rule::{GENERALS, ORDERS};
use crate::rules::tactical::{
    Arm, Asked, Attack, Board, Command, Event, Face, Fire, Kind, Named, Odds, Phase, Piece,
    PieceId, Play, RetreatOrder, Whereabouts,
};

type Shot<'a> = (&'a Piece, Hex, Fire);

/// What a named target comes to now, on the board that the dice have left.
fn follow<'a>(
    board: Board<'a>,
    command: &Command,
    attacker: (&Piece, Hex),
    named: Named,
) -> Result<Shot<'a>, Refusal> {
    let mut target = board.find(named)?;
    if let Whereabouts::Fell(hex) = target.whereabouts {
        let left = board.position.general_at(hex).filter(|general| general.side == target.side);
        target = left.ok_or_else(|| {
            board.refuse(ORDERS, target, "has been eliminated, and no general is left there.")
        })?;
    }
    // Either part of a train will do, but the one on the named hex comes first.
    let parts = target.hexes();
    let first =
        if parts.contains(named.hex()) { named.hex() } else { target.at().unwrap_or(named.hex()) };
    let shot = |at| board.aim(command, attacker, (target, at)).map(|fire| (target, at, fire));
    shot(first).or_else(|miss| {
        let other = (parts - first.into()).first().and_then(|at| shot(at).ok());
        other.ok_or_else(|| refusals::missed(board, command, attacker, (target, first), miss))
    })
}

/// A rehearsal takes the first target as written, and asks only that the others be enemies.
fn rehearse(
    board: Board<'_>,
    command: &Command,
    attacker: (&Piece, Hex),
    targets: &[Named],
    advance: bool,
) -> Result<(), Refusal> {
    let (piece, from) = attacker;
    for (n, named) in targets.iter().enumerate() {
        let target = board
            .find(*named)
            .map_err(|refusal| refusals::offer_targets(board, refusal, command, attacker))?;
        if n == 0 || target.side == piece.side {
            let target = (target, named.hex());
            board
                .aim(command, attacker, target)
                .map_err(|miss| refusals::missed(board, command, attacker, target, miss))?;
        }
    }
    let adjacent = targets.iter().any(|named| named.hex().distance(from) == 1);
    let why = match may_advance(board, command, piece) {
        Err(why) if advance => why,
        Ok(()) if advance && !adjacent => "can advance only into the hex of an adjacent target.",
        _ => return Ok(()),
    };
    Err(board.refuse(GENERALS, piece, why).hint("Leave out \"advance\"."))
}

/// The error completes a sentence about the piece.
pub fn may_advance(board: Board<'_>, command: &Command, piece: &Piece) -> Result<(), &'static str> {
    if !matches!(piece.kind.arm(), Some(Arm::Infantry | Arm::Cavalry))
        || board.position.leader(piece).is_none()
    {
        Err("cannot advance: only infantry or cavalry with a general may.")
    } else if !command.rule.effect.allows_moves() {
        Err("cannot advance: this card lets nothing move.")
    } else {
        Ok(())
    }
}

/// Plays out every count of hits and flags, so that the odds agree with the rules.
fn odds(board: Board<'_>, attacker: PieceId, target: &Piece, dice: u8) -> Odds {
    let hit = (1..=6).filter(|value| Face::of(*value).hits(target.kind)).count() as f64 / 6.0;
    let (flag, miss) = (1.0 / 6.0, 5.0 / 6.0 - hit);
    let orderings = |n: u8| (1..=n).map(f64::from).product::<f64>();
    let share = |chance: f64, n: u8| chance.powi(n.into()) / orderings(n);
    let mut chances = [0.0; 3];
    for (struck, flags) in
        (0..=dice).flat_map(|hits| (0..=dice - hits).map(move |flags| (hits, flags)))
    {
        let chance = orderings(dice)
            * share(hit, struck)
            * share(flag, flags)
            * share(miss, dice - struck - flags);
        let hits = hits_on(target.kind, struck);
        let mut position = board.position.clone();
        position.pieces[target.id.index()].retreat = Some(RetreatOrder::Cover);
        let (luck, events) = (&mut Neutral, &mut Vec::new());
        strike(
            &mut Play { field: board.field, position: &mut position, luck, events, decided: None },
            attacker,
            target.id,
            hits,
            flags,
            None,
        );
        let happens = [hits > 0, flags > 0, position[target.id].has_fallen()];
        chances
            .iter_mut()
            .zip(happens)
            .filter(|(_, happens)| *happens)
            .for_each(|(sum, _)| *sum += chance);
    }
    // What can happen never shows as 0%, nor what can fail as 100%.
    let per_cent = |chance: f64| {
        if chance > 0.0 { (chance * 100.0).round().clamp(1.0, 99.0) as u8 } else { 0 }
    };
    let [hit, flag, elimination] = chances.map(per_cent);
    Odds { hit, flag, elimination }
}

/// It takes both dice of his check to hit Garibaldi.
fn hits_on(kind: Kind, faces_that_hit: u8) -> u8 {
    if kind == Kind::Garibaldi { faces_that_hit / 2 } else { faces_that_hit }
}

pub fn attack(
    play: &mut Play<'_>,
    named: Named,
    targets: &[Named],
    advance: bool,
) -> Result<(), Refusal> {
    let board = play.board();
    let mut command = *board.command()?;
    let (&piece, from) = board.own(board.position.mover, named)?;
    board
        .may_battle(&command, &piece)
        .map_err(|bar| refusals::barred(board, &command, &piece, bar))?;
    if play.luck.is_rehearsal() {
        rehearse(board, &command, (&piece, from), targets, advance)?;
    }
    let mut shots = targets.iter().map(|named| follow(board, &command, (&piece, from), *named));
    let first =
        shots.next().unwrap_or_else(|| Err(Refusal::unreadable("An attack needs a target.")));
    let (&target, at, fire) = first.or_else(|refusal| shots.flatten().next().ok_or(refusal))?;

    let advances = advance && fire.range == 1 && may_advance(board, &command, &piece).is_ok();
    command.order(&piece);
    command.phase = Phase::Battle;
    if !command.battled.insert(piece.id) {
        command.spent.insert(piece.id);
    }
    play.position.command = Some(command);
    let roll = play.throw(fire.dice, format_args!("the attack from {from} on {at}"));
    let faces = roll.as_ref().map_or(&[][..], |roll| &roll.faces);
    let hits =
        hits_on(target.kind, faces.iter().filter(|face| face.hits(target.kind)).count() as u8);
    let flags = faces.iter().filter(|face| **face == Face::Flag).count() as u8;
    play.events.push(Event::Attacked(Attack {
        piece: play.who(piece.id),
        from,
        target: play.who(target.id),
        at,
        named: targets.iter().map(|named| named.hex()).collect(),
        advance,
        odds: roll.is_none().then(|| odds(play.board(), piece.id, &target, fire.dice)),
        fire,
        roll,
        hits,
        flags,
    }));
    strike(play, piece.id, target.id, hits, flags, advances.then_some(at));
    Ok(())
}

/// Hits fall first, then flags. `ground` is the hex that the attacker would take.
fn strike(
    play: &mut Play<'_>,
    attacker: PieceId,
    target: PieceId,
    hits: u8,
    flags: u8,
    ground: Option<Hex>,
) {
    let advance = ground.map(|hex| (attacker, hex));
    play.wound(target, hits);
    if play.position[target].has_fallen() || play.decided.is_some() {
        return play.advance(advance);
    }
    match flags - retreat::ignore_flags(play, target, flags) {
        0 if hits > 0 => play.mark(attacker, target),
        0 => {}
        flags => retreat::fall_back(play, Asked { piece: target, flags, advance }, None),
    }
}
