//! Why an order is refused, and what would be legal, in words. None of it looks at a hand.

use super::{routes, specials};
use crate::hex::pointy::Hex;
use crate::orders::Refusal;
use crate::rules::tactical::orders::spelling::{either, listed};
use crate::rules::tactical::rule::{A_TURN, BATTLE, BOARD, GENERALS, PIECES, TERRAIN, TRAIN};
use crate::rules::tactical::{
    Bar, Board, Command, Effect, Miss, Named, Piece, Reason, Section, Whereabouts,
};

pub fn offer_targets(
    board: Board<'_>,
    refusal: Refusal,
    command: &Command,
    (piece, from): (&Piece, Hex),
) -> Refusal {
    let targets = board.targets(command, piece, from).map(|(_, at, _)| at).collect();
    let refusal = refusal.hint(format!("There is no target from {from}."));
    board.offer(refusal, &format!("From {from} you may attack"), targets)
}

pub fn barred(board: Board<'_>, command: &Command, piece: &Piece, bar: Bar) -> Refusal {
    let ordered = Section::ALL.into_iter().filter(|each| command.quota[*each as usize] > 0);
    let (rule, why) = match bar {
        Bar::OutOfSection => {
            let why = format!("is not in the {} section.", either(ordered.map(Section::name)));
            return offer_pieces(board, board.refuse(BOARD, piece, &why), command);
        }
        Bar::NotOnTheCard => (
            A_TURN,
            match command.rule.effect {
                Effect::Bombard => "has no order: this card orders only artillery.",
                Effect::ForcedMarch => "has no order: this card orders only infantry.",
                Effect::HitAndRun => "has no order: this card orders only cavalry.",
                Effect::FireAndHold => {
                    "has no order: this card orders only infantry and artillery."
                }
                Effect::Leadership => {
                    "has no order: this card orders only generals and the units with them."
                }
                _ => "has no order: this card orders only land units.",
            },
        ),
        Bar::NoOrdersLeft => {
            (A_TURN, "has no order: those that the card could give it are used up.")
        }
        Bar::NoSymbol => (A_TURN, "has no order: no die of its arm is left, and no sabres."),
        Bar::NotRallied => (A_TURN, "has no order: in a rally only a restored unit battles."),
        Bar::CardForbidsMoving => (A_TURN, "cannot move: this card lets nothing move."),
        Bar::CardForbidsBattle => (A_TURN, "cannot battle: this card lets nothing battle."),
        Bar::BattlesHaveBegun => (A_TURN, "cannot move now: all moves come before all battles."),
        Bar::BattlesAreOver => (A_TURN, "cannot battle now: a second move has ended all battles."),
        Bar::HasMoved if piece.kind.is_general() => {
            (GENERALS, "has already moved this turn, alone or with a unit.")
        }
        Bar::HasMoved => (A_TURN, "has already moved this turn."),
        Bar::HasBattled => (BATTLE, "has already battled this turn."),
        Bar::MovedSoCannotBattle => (PIECES, "has moved, and may either move or battle."),
        Bar::Unarmed => (PIECES, "has no dice, and cannot attack."),
        Bar::Spent if command.ordered.contains(piece.id) => {
            (A_TURN, "has done all that the card allows.")
        }
        Bar::Spent => (TRAIN, "has just left the train, and neither moves nor battles this turn."),
    };
    offer_pieces(board, board.refuse(rule, piece, why), command)
}

fn offer_pieces(board: Board<'_>, refusal: Refusal, command: &Command) -> Refusal {
    let able = |verb: &str, test: &dyn Fn(&Piece, Hex) -> bool| {
        let pieces = routes::ready(board, command).filter(|(piece, at)| test(piece, *at));
        let hexes = either(pieces.map(|(piece, at)| board.spell(Named::Piece(piece.id, at))));
        (!hexes.is_empty()).then(|| format!("{verb} {hexes}"))
    };
    let deeds = [
        able("move", &|piece, _| !routes::destinations(board, command, piece).is_empty()),
        able("unload", &|piece, at| routes::may_land(board, command, piece, at)),
        able("attack with", &|piece, at| board.targets(command, piece, at).next().is_some()),
    ];
    let hint = match deeds.into_iter().flatten().collect::<Vec<_>>().join(", and ") {
        deeds if deeds.is_empty() => "Nothing else can act this turn.".to_owned(),
        deeds => format!("You may still {deeds}."),
    };
    specials::offer_subjects(board, refusal.hint(hint), command)
}

pub fn missed(
    board: Board<'_>,
    command: &Command,
    (piece, from): (&Piece, Hex),
    (target, at): (&Piece, Hex),
    miss: Miss,
) -> Refusal {
    let refusal = match miss {
        Miss::NotAnEnemy => board.refuse(BATTLE, target, "is your own."),
        Miss::WithHisUnit => {
            board.refuse(GENERALS, target, "is with a unit, where battle dice cannot hit him.")
        }
        Miss::Engaged => {
            let enemies = listed(board.engaged_by(piece, from).iter(), "and");
            let why = format!(
                "has the enemy beside it at {enemies}, so it may attack only an adjacent target."
            );
            board.refuse(BATTLE, piece, &why)
        }
        Miss::OutOfRange => out_of_range(board, command, (piece, from), at),
        Miss::OutOfSight => out_of_sight(board, (piece, from), at),
        Miss::NoDice(fire) => {
            let sum = fire.modifiers.iter().map(|each| {
                let reason = match each.reason {
                    Reason::Cover(ground) => format!("the {} at {at}", ground.name()),
                    Reason::Hindrance(ground) => format!("firing from a {}", ground.name()),
                    Reason::Fieldworks => "the fieldworks".to_owned(),
                    Reason::Card(_) => "the card".to_owned(),
                    Reason::General(_) => "its general".to_owned(),
                    Reason::Marker => "the marker".to_owned(),
                };
                format!(", {:+} for {reason}", each.dice)
            });
            let sum: String = sum.collect();
            let why =
                format!("has no dice against {at}: {} at range {}{sum}.", fire.printed, fire.range);
            board.refuse(TERRAIN, piece, &why)
        }
    };
    offer_targets(board, refusal, command, (piece, from))
}

fn out_of_range(
    board: Board<'_>,
    command: &Command,
    (piece, from): (&Piece, Hex),
    at: Hex,
) -> Refusal {
    let (dice, ground) = board.printed(command, piece, from);
    let entered = if command.moved.contains(piece.id) { " on the turn that it enters" } else { "" };
    let footing =
        ground.map(|ground| format!(" from a {}{entered}", ground.name())).unwrap_or_default();
    let why = match dice.len() {
        0 => format!("cannot fire{footing}."),
        range => {
            format!("has a range of {range}{footing}, and {at} is {} away.", from.distance(at))
        }
    };
    board.refuse(ground.map_or(PIECES, |_| TERRAIN), piece, &why)
}

/// Names the nearest obstacle on each side of the line.
fn out_of_sight(board: Board<'_>, (piece, from): (&Piece, Hex), at: Hex) -> Refusal {
    let (ground, pieces) = board.obstacles(piece, from, at);
    let lines = from.sight(at);
    let on_both = lines[0].crosses & lines[1].crosses & (ground | pieces);
    let mut blocks = lines.map(|line| {
        let found = if on_both.is_empty() { line.crosses & (ground | pieces) } else { on_both };
        let Some(hex) = found.iter().min_by_key(|hex| hex.distance(from)) else {
            return "the edge of the board".to_owned();
        };
        match board.position.piece_at(hex).filter(|_| !ground.contains(hex)) {
            Some(other) => board.mention(&Piece { whereabouts: Whereabouts::At(hex), ..*other }),
            None => format!("the {} at {hex}", board.field.terrain(hex).name()),
        }
    });
    blocks.sort();
    let why = match blocks {
        [one, other] if one == other => format!("{one} blocks the line of sight"),
        [one, other] => format!("{one} and {other} block the line of sight"),
    };
    Refusal::new(TERRAIN, format!("From {from} to {at}, {why}."))
}
