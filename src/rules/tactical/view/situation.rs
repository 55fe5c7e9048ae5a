//! A position as one reader may know it: for scripts, and for the `situation.txt` template.

use crate::dice::Card;
use crate::hex::pointy::{Hex, HexSet};
use crate::rules::tactical::orders::choices;
use crate::rules::tactical::play::{cards, retreat, routes, specials};
use crate::rules::tactical::{
    Board, BySide, Command, Effect, Kind, Named, Piece, Position, Section, Side, Tactical,
};
use serde_json::{Map, Value, json};

pub fn public_keys(
    game: &Tactical,
    position: &Position,
    reader: Option<Side>,
) -> Map<String, Value> {
    let (board, field) = (game.board(position), game.field(position));
    let by_side = |value: &dyn Fn(Side) -> Value| -> Value {
        Side::BOTH.into_iter().map(|side| (side.id(), value(side))).collect()
    };
    let piece = |(piece, at): (&Piece, Hex)| {
        let mut told =
            json!({ "side": piece.side, "kind": piece.kind, "at": at, "strength": piece.strength });
        if let Some(name) = field.name(piece.id) {
            told["name"] = json!(name);
        }
        if piece.kind == Kind::Train {
            told["wagon"] = json!(piece.wagon);
            told["carries"] = position.passengers(piece.id).map(|unit| json!(unit.kind)).collect();
        }
        told
    };
    let markers: HexSet =
        position.markers.iter().filter_map(|each| position[each.target].at()).collect();
    let mut keys = vec![
        ("pieces", position.on_board().map(piece).collect()),
        ("battle", json!(position.battle + 1)),
        ("medals", by_side(&|side| json!(position.medals[side]))),
        ("cards", by_side(&|side| json!(position.hands[side].len()))),
        ("fieldworks", json!(position.fieldworks)),
        ("markers", json!(markers)),
    ];
    let name = |card: &Option<Card>| json!(card.map(|card| board.field.numbers.card_name(card)));
    keys.extend(reader.map(|side| ("hand", position.hands[side].iter().map(name).collect())));
    keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

pub fn briefing(game: &Tactical, position: &Position, reader: Option<Side>) -> Value {
    let (board, field) = (game.board(position), game.field(position));
    let fought = position.results.iter().zip(&game.battles).map(|(result, field)| {
        let medals = BySide::from(result.medals.map(u32::from));
        json!({ "title": field.title, "winner": result.winner, "medals": medals })
    });
    let own_first = reader.unwrap_or(field.first);
    let live = position.outcome.is_none();
    let asked = position.asked.and_then(|asked| {
        let piece = &position[asked.piece];
        Some(json!({ "piece": board.who(piece), "at": piece.at(), "choices": retreat::awaited(board, asked)?.ends }))
    });
    let last_card = position.last_card().map(
        |(side, played)| json!({ "side": side, "card": field.numbers.card_name(played.card) }),
    );
    let acting = live && asked.is_none() && reader == Some(position.mover);
    json!({
        "reader": reader,
        "battle": { "number": position.battle + 1, "of": game.battles.len(), "title": field.title, "date": field.date },
        "fought": fought.collect::<Value>(),
        "over": !live,
        "asked": asked,
        "last_card": last_card,
        "in_play": position.command.as_ref().filter(|_| acting).map(|command| in_play(board, command)),
        "hand": reader.filter(|_| live).map(|side| hand(board, side)),
        "armies": [muster_roll(board, own_first), muster_roll(board, own_first.enemy())],
    })
}

pub fn private_part(game: &Tactical, position: &Position, side: Side) -> Value {
    let mut facts = briefing(game, position, Some(side));
    // The template tells of a campaign only if it has several battles.
    facts["battle"]["of"] = json!(1);
    (facts["fought"], facts["armies"]) = (json!([]), json!([]));
    (facts["asked"], facts["last_card"]) = (Value::Null, Value::Null);
    facts
}

pub fn names(game: &Tactical) -> Value {
    let battles =
        game.battles.iter().map(|field| json!({ "date": field.date, "briefing": field.briefing }));
    json!({ "battles": battles.collect::<Value>() })
}

/// Each card with what it could order on this board, were it the holder's turn.
fn hand(board: Board<'_>, side: Side) -> Value {
    let position = Position { mover: side, command: None, asked: None, ..board.position.clone() };
    let board = Board { position: &position, ..board };
    let entry = |card: Card| {
        let marches = board.field.numbers.card(card).effect == Effect::ForcedMarch;
        let mut sections: Vec<_> =
            cards::sections_with_infantry(board).filter(|_| marches).map(Some).collect();
        if sections.is_empty() {
            sections.push(None);
        }
        json!({
            "card": board.field.numbers.card_name(card),
            "copies": position.hands[side].iter().filter(|held| **held == Some(card)).count(),
            "uses": sections.into_iter().map(|section| use_of(board, card, section)).collect::<Value>(),
        })
    };
    choices::playable(board)
        .filter(|card| position.hands[side].contains(&Some(*card)))
        .map(entry)
        .collect()
}

/// What a card would command at its best, and the hexes of those whom it could order.
pub fn ordered_by(board: Board<'_>, card: Card, section: Option<Section>) -> (Command, HexSet) {
    let played = cards::as_played(board, card, section);
    let dice = board.field.armies[board.position.mover].hand;
    let command = Command { symbols: [dice; 5], ..cards::commission(board, played) };
    let hexes: HexSet = match command.rule.effect.task() {
        Some(_) => specials::subjects(board, &command).map(|(_, _, at)| at).collect(),
        None => routes::ready(board, &command).map(|(_, at)| at).collect(),
    };
    (command, hexes)
}

fn use_of(board: Board<'_>, card: Card, section: Option<Section>) -> Value {
    let (played, (command, hexes)) =
        (cards::as_played(board, card, section), ordered_by(board, card, section));
    let dice = board.field.armies[board.position.mover].hand;
    let repeats = played.acts_as.filter(|acting| *acting != card);
    json!({
        "repeats": repeats.map(|acting| board.field.numbers.card_name(acting)),
        "section": played.section,
        "rule": command.rule,
        "quota": command.quota,
        "dice": dice,
        "hexes": hexes,
    })
}

/// What the card on the table still allows.
fn in_play(board: Board<'_>, command: &Command) -> Value {
    let piece = |(piece, at): (&Piece, Hex)| {
        let targets = board
            .targets(command, piece, at)
            .map(|(_, at, fire)| json!({ "at": at, "dice": fire.dice }));
        json!({
            "piece": board.who(piece),
            "named": board.spell(Named::Piece(piece.id, at)),
            "moves": routes::destinations(board, command, piece),
            "unloads": routes::may_land(board, command, piece, at),
            "targets": targets.collect::<Value>(),
        })
    };
    let [infantry, cavalry, artillery, sabres, _] = command.symbols;
    json!({
        "pieces": routes::ready(board, command).map(piece).collect::<Value>(),
        "verb": command.rule.effect.task().map(|task| task.verb()),
        "subjects": specials::subjects(board, command).map(|(_, _, at)| at).collect::<HexSet>(),
        "symbols": { "infantry": infantry, "cavalry": cavalry, "artillery": artillery, "sabres": sabres },
    })
}

fn muster_roll(board: Board<'_>, side: Side) -> Value {
    let (field, position, army) = (board.field, board.position, &board.field.armies[side]);
    let mut pieces: Vec<_> = position.army(side).collect();
    pieces.retain(|(piece, at)| !piece.kind.is_general() || !position.units[side].contains(*at));
    pieces.sort_by_key(|(_, at)| (at.east(), at.row()));
    let piece = |(piece, at): (&Piece, Hex)| {
        json!({
            "piece": board.who(piece),
            "at": at,
            "place": field.place(at),
            "ground": field.terrain(at),
            "fieldworks": position.fieldworks.contains(at),
            "strength": piece.strength,
            "full": field.numbers.unit(piece.kind).figures,
            "general": position.leader(piece).map(|general| board.who(general)),
            "marked": position.markers.iter().any(|marker| marker.target == piece.id),
            "wagon": piece.wagon,
            "passengers": position.passengers(piece.id).map(|unit| board.who(unit)).collect::<Vec<_>>(),
            "destination": field.railway.destination,
            "retreats_to_sea": board.retreats_to_sea(piece),
            "retreat": piece.retreat,
            "flags": piece.flags,
        })
    };
    let objective = |at| json!({ "at": at, "place": field.place(at), "held": position.held[side].contains(at) });
    json!({
        "side": side,
        "task": army.briefing,
        "edge": army.edge,
        "medals": position.medals[side],
        "target": army.target,
        "cards": position.hands[side].len(),
        "standing": position.standing[side],
        "objectives": army.objectives.iter().map(objective).collect::<Value>(),
        "pieces": pieces.into_iter().map(piece).collect::<Value>(),
    })
}
