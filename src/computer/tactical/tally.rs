//! What `simulate` counts in the tactical game.

use crate::computer::Tally;
use crate::rules::tactical::{Ending, Event, Kind, Reason, Tactical, Whereabouts, Who};

pub const SPECIAL_RULES: &[&str] = &[
    "Garibaldi's extra die",
    "Garibaldi's casualty check",
    "Garibaldi falls",
    "picciotti retreat",
    "picciotti's long retreat",
    "ship fires",
    "ship's marker placed",
    "ship's marker adds a die",
    "ship damaged",
    "ship sunk",
    "train moves",
    "train hit",
    "wagon lost",
    "locomotive lost",
    "unit unloaded",
    "objective taken",
    "battle ends on its last turn",
];

pub fn count(rules: &Tactical, event: &Event, tally: &mut Tally) {
    match event {
        Event::Lost { piece, lost, .. } if piece.kind.is_unit() => {
            tally.lose(piece.side.seat(), (*lost).into());
        }
        Event::PassengerLost { piece } => tally.lose(piece.side.seat(), figures(rules, piece)),
        _ => {}
    }
    let mut note = |happened: bool, rule| happened.then(|| tally.count(rule));
    match event {
        Event::Attacked(attack) => {
            let has = |reason| attack.fire.modifiers.iter().any(|each| each.reason == reason);
            note(has(Reason::General(Kind::Garibaldi)), "Garibaldi's extra die");
            note(attack.fire.casualty_check, "Garibaldi's casualty check");
            note(attack.piece.kind == Kind::Warship, "ship fires");
            note(has(Reason::Marker), "ship's marker adds a die")
        }
        Event::Retreated { piece, path, flags, .. } if piece.kind == Kind::Picciotti => {
            note(true, "picciotti retreat");
            note(path.len() > usize::from(*flags) + 1, "picciotti's long retreat")
        }
        Event::MarkerPlaced { .. } => note(true, "ship's marker placed"),
        Event::Lost { piece, .. } => {
            note(piece.kind == Kind::Warship, "ship damaged");
            note(piece.kind == Kind::Train, "train hit")
        }
        Event::Eliminated { piece, .. } => {
            note(piece.kind == Kind::Garibaldi, "Garibaldi falls");
            note(piece.kind == Kind::Warship, "ship sunk");
            note(piece.kind == Kind::Train, "locomotive lost")
        }
        Event::Moved { piece, .. } => note(piece.kind == Kind::Train, "train moves"),
        Event::WagonLost { .. } => note(true, "wagon lost"),
        Event::Unloaded { .. } => note(true, "unit unloaded"),
        Event::Objective { held, .. } => note(*held, "objective taken"),
        Event::BattleEnded { why, .. } => {
            note(*why == Ending::LastTurn, "battle ends on its last turn")
        }
        _ => None,
    };
}

/// Nothing harms a passenger until it is lost, so it has the figures with which it set out.
fn figures(rules: &Tactical, passenger: &Who) -> u32 {
    let mut pieces =
        rules.battles.iter().filter_map(|field| field.pieces.get(passenger.id.index()));
    let aboard = pieces.find(|piece| matches!(piece.whereabouts, Whereabouts::Aboard { .. }));
    aboard.map_or(0, |piece| piece.strength.into())
}
