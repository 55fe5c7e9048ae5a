//! The legal decisions, in the order that a player thinks: card, piece, then where or whom.

use crate::dice::Card;
use crate::hex::pointy::{Hex, HexSet};
use crate::rules::Choice;
use crate::rules::tactical::play::{battle, cards, retreat, routes, specials};
use crate::rules::tactical::{
    Act, Board, Command, Effect, Landing, Named, Order, Piece, PieceId, Tactical,
};
use serde::{Deserialize, Serialize};
use smallvec::smallvec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Draft {
    #[default]
    Start,
    /// A forced march, which needs its section.
    March(Card),
    Piece(PieceId, Hex),
    /// A train that will unload with its locomotive on `at`, and the hex picked for its first unit.
    Landing {
        train: Named,
        at: Hex,
        first: Option<Hex>,
    },
}

/// The mover's cards, one of each. A blank may be any.
pub fn playable(board: Board<'_>) -> impl Iterator<Item = Card> {
    let hand = &board.position.hands[board.position.mover];
    let held = hand.iter().fold(0_u64, |held, card| held | card.map_or(!0, |card| 1 << card.0));
    board.field.numbers.cards().filter(move |card| held >> card.0 & 1 == 1)
}

pub fn choices(board: Board<'_>, draft: Draft, choices: &mut Vec<Choice<Tactical>>) {
    let side = board.position.to_move();
    let order = |act| Choice::Order(Order { side, act });
    if board.position.outcome.is_some() {
        return;
    } else if let Some(retreats) =
        board.position.asked.and_then(|asked| retreat::awaited(board, asked))
    {
        return choices.extend(retreats.ends.iter().map(Act::Retreat).map(order));
    }
    match (draft, &board.position.command) {
        (Draft::Start, None) => choices.extend(playable(board).map(|card| {
            let marches = board.field.numbers.card(card).effect == Effect::ForcedMarch;
            match marches && cards::sections_with_infantry(board).next().is_some() {
                true => Choice::Draft(Draft::March(card)),
                false => order(Act::Play { card, section: None }),
            }
        })),
        (Draft::March(card), None) => choices.extend(
            cards::sections_with_infantry(board)
                .map(|each| order(Act::Play { card, section: Some(each) })),
        ),
        (Draft::Start, Some(command)) => {
            for (task, piece, at) in specials::subjects(board, command) {
                choices.push(order(Act::Special(task, Named::Piece(piece.id, at))));
            }
            choices.extend(
                routes::ready(board, command)
                    .map(|(piece, at)| Choice::Draft(Draft::Piece(piece.id, at))),
            );
            choices.push(order(Act::Done));
        }
        (Draft::Piece(id, at), Some(command)) => {
            deeds(board, command, &board.position[id], at, choices)
        }
        (Draft::Landing { train, at, first }, Some(_)) => {
            landings(board, train, at, first, choices)
        }
        _ => {}
    }
}

fn deeds(
    board: Board<'_>,
    command: &Command,
    piece: &Piece,
    from: Hex,
    choices: &mut Vec<Choice<Tactical>>,
) {
    let order = |act| Choice::Order(Order { side: piece.side, act });
    let named = Named::Piece(piece.id, from);
    let landing = |at| Choice::Draft(Draft::Landing { train: named, at, first: None });
    for (target, at, fire) in board.targets(command, piece, from) {
        let attack = |advance| Act::Attack {
            piece: named,
            targets: smallvec![Named::Piece(target.id, at)],
            advance,
        };
        choices.push(order(attack(false)));
        if fire.range == 1 && battle::may_advance(board, command, piece).is_ok() {
            choices.push(order(attack(true)));
        }
    }
    if routes::may_land(board, command, piece, from) {
        choices.push(landing(from));
    }
    choices.extend(routes::destinations(board, command, piece).iter().map(|to| {
        match routes::can_land(board, piece, to) {
            true => landing(to),
            false => order(Act::Move { piece: named, to, unload: Landing::new() }),
        }
    }));
}

fn landings(
    board: Board<'_>,
    named: Named,
    at: Hex,
    first: Option<Hex>,
    choices: &mut Vec<Choice<Tactical>>,
) {
    let Ok(train) = board.find(named) else { return };
    let order = |next: Option<Hex>| {
        let onto = first.into_iter().chain(next).collect();
        let act = match named.hex() == at {
            true => Act::Unload { train: named, onto },
            false => Act::Move { piece: named, to: at, unload: onto },
        };
        Choice::Order(Order { side: train.side, act })
    };
    let more = first.is_none() && board.position.passengers(train.id).count() > 1;
    let free = routes::platform(board, train, at) - first.into_iter().collect::<HexSet>();
    choices.push(order(None));
    choices.extend(free.iter().map(|hex| match more {
        true => Choice::Draft(Draft::Landing { train: named, at, first: Some(hex) }),
        false => order(Some(hex)),
    }));
}
