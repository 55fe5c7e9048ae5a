//! The legal decisions as menus, each with what it does and its odds.

use super::reach::{self, Reach, Stand};
use super::situation;
use crate::dice::{Card, Neutral};
use crate::hex::pointy::Hex;
use crate::rules::tactical::orders::spelling::plural;
use crate::rules::tactical::orders::{choices, notation};
use crate::rules::tactical::play::{battle, cards, routes};
use crate::rules::tactical::{
    Act, Board, Draft, Event, Named, Order, Piece, Play, Section, Tactical, Task,
};
use crate::rules::{Choice, Item, Menu, Spot, Then, View};

pub fn menu(board: Board<'_>, draft: Draft) -> Option<Menu<Draft>> {
    if let Some(asked) = board.position.asked {
        let prompt = format!("Where does {} retreat?", board.mention(&board.position[asked.piece]));
        return Some(Menu::new(prompt).list("Retreat", items(board, Draft::Start, None)));
    }
    match draft {
        Draft::Start if board.position.command.is_none() => {
            let menu =
                Menu::new("Which card do you play?").list("Cards", items(board, draft, None));
            Some(Menu { needs_hand: true, ..menu })
        }
        Draft::Start => Some(turn(board)),
        // Each section of a forced march is listed with the cards.
        Draft::March(_) => None,
        Draft::Piece(id, at) => {
            let mut ready = routes::ready(board, board.position.command.as_ref()?);
            ready.find(|(piece, _)| piece.id == id).map(|(piece, _)| deeds(board, piece, at))
        }
        Draft::Landing { first, .. } => {
            let which = if first.is_none() { "first" } else { "second" };
            let menu = Menu::new(format!("Where does the {which} unit get down?"));
            Some(menu.list("Get down at", items(board, draft, None)))
        }
    }
}

fn listed(board: Board<'_>, draft: Draft) -> Vec<Choice<Tactical>> {
    let mut listed = Vec::new();
    choices::choices(board, draft, &mut listed);
    listed
}

/// Where only one piece can act, nobody is asked which.
fn turn(board: Board<'_>) -> Menu<Draft> {
    let menu = match listed(board, Draft::Start).as_slice() {
        &[Choice::Draft(Draft::Piece(id, at)), _] => deeds(board, &board.position[id], at),
        _ => Menu::new("Which piece acts next?").list("Pieces", items(board, Draft::Start, None)),
    };
    menu.list("Other orders", [Item::end_turn()])
}

fn deeds(board: Board<'_>, piece: &Piece, at: Hex) -> Menu<Draft> {
    let (draft, chart) = (Draft::Piece(piece.id, at), reach::reach(board, (piece, at)));
    let is_attack = |it: &_| matches!(it, Choice::Order(Order { act: Act::Attack { .. }, .. }));
    let (attacks, moves): (Vec<_>, Vec<_>) = listed(board, draft).into_iter().partition(is_attack);
    // The chart of a piece that can no longer move would be for its next turn.
    let view = match chart.in_play {
        true => View::Reach(piece.side.seat(), board.spell(Named::Piece(piece.id, at))),
        false => {
            let at_hand = board.position.command.iter().flat_map(|it| board.targets(it, piece, at));
            View::Aim {
                from: vec![at.to_string()],
                at: at_hand.map(|it| it.1.to_string()).collect(),
            }
        }
    };
    let mut prompt = format!("What does {} do?", board.mention(piece));
    let closes_moves = !attacks.is_empty() && chart.in_play;
    prompt.extend(closes_moves.then_some(" Moves come before attacks."));
    let worded = |all: Vec<_>| all.into_iter().flat_map(|it| worded(board, it, Some(&chart)));
    Menu::new(prompt).list("Move", worded(moves)).list("Attack", worded(attacks)).showing(view)
}

fn items(board: Board<'_>, draft: Draft, chart: Option<&Reach>) -> Vec<Item<Draft>> {
    listed(board, draft).into_iter().flat_map(|choice| worded(board, choice, chart)).collect()
}

/// `chart` is of the piece that would move.
fn worded(board: Board<'_>, choice: Choice<Tactical>, chart: Option<&Reach>) -> Vec<Item<Draft>> {
    let (label, detail) = match choice {
        Choice::Draft(draft @ Draft::March(_)) => return items(board, draft, None),
        Choice::Draft(Draft::Start) | Choice::Order(Order { act: Act::Done, .. }) => {
            return Vec::new();
        }
        Choice::Draft(Draft::Piece(id, at)) => piece(board, &board.position[id], at),
        Choice::Draft(Draft::Landing { first: Some(hex), .. }) => {
            (hex.to_string(), ground(board, hex))
        }
        Choice::Draft(Draft::Landing { at, .. }) => (format!("Unload at {at}"), String::new()),
        Choice::Order(ref order) => deed(board, order, chart),
    };
    let spot = spot(board, &choice);
    let then = match choice {
        Choice::Draft(draft) => Then::Ask(draft),
        Choice::Order(order) => Then::Order(notation::write(board, &order)),
    };
    vec![Item::new(label, then).detail(detail).at(spot)]
}

fn spot(board: Board<'_>, choice: &Choice<Tactical>) -> Option<Spot> {
    let to = |hex: &Hex| Spot::Move { at: hex.to_string() };
    Some(match choice {
        Choice::Draft(Draft::Piece(id, at)) => {
            let with = board.position.piece_at(*at).is_some_and(|shown| shown.id != *id);
            Spot::Piece { at: at.to_string(), with }
        }
        Choice::Draft(Draft::Landing { at, first, .. }) => to(&first.unwrap_or(*at)),
        Choice::Draft(_) => return None,
        Choice::Order(order) => match &order.act {
            &Act::Play { card, section } => {
                let hexes = situation::ordered_by(board, card, section).1;
                let hexes = hexes.iter().map(|hex| hex.to_string()).collect();
                Spot::Card { card: card_name(board, card, section), hexes }
            }
            Act::Move { to: hex, unload, .. } => to(unload.last().unwrap_or(hex)),
            Act::Unload { onto, .. } => to(onto.last()?),
            Act::Retreat(hex) => to(hex),
            Act::Attack { targets, .. } => Spot::Target { at: targets[0].hex().to_string() },
            Act::Special(_, named) => Spot::Target { at: named.hex().to_string() },
            Act::Standing { .. } | Act::Done => return None,
        },
    })
}

fn card_name(board: Board<'_>, card: Card, section: Option<Section>) -> String {
    let mut name = board.field.numbers.card_name(card).to_string();
    name.extend(section.map(|section| format!(" {}", section.name())));
    name
}

fn piece(board: Board<'_>, piece: &Piece, at: Hex) -> (String, String) {
    let targets = board.position.command.iter().flat_map(|it| board.targets(it, piece, at));
    let targets = shots(targets.map(|(_, at, fire)| (at, fire.dice)));
    let detail = targets.map(|targets| format!("can attack {targets}"));
    (format!("{at} {}", title(board, piece)), detail.unwrap_or_default())
}

fn deed(board: Board<'_>, order: &Order, chart: Option<&Reach>) -> (String, String) {
    match &order.act {
        &Act::Play { card, section } => play(board, card, section),
        Act::Move { to, unload, .. } if unload.is_empty() => {
            match chart.map(|chart| chart.moves.iter().find(|stand| stand.drawn.at == *to)) {
                Some(stand) => {
                    (format!("To {to}"), stand.map(|it| prospect(board, it)).unwrap_or_default())
                }
                None => landing(board, &[]),
            }
        }
        Act::Move { unload: onto, .. } | Act::Unload { onto, .. } => landing(board, onto),
        Act::Retreat(to) => (format!("To {to}"), ground(board, *to)),
        Act::Attack { targets, advance: true, .. } => (
            format!("Attack {} and advance", targets[0].hex()),
            "the same, and it takes the hex if that is left empty".to_owned(),
        ),
        Act::Attack { piece, targets, .. } => (
            format!("Attack {}", targets[0].hex()),
            odds(board, *piece, targets[0]).unwrap_or_default(),
        ),
        &Act::Special(task, named) => special(board, task, named),
        Act::Standing { .. } | Act::Done => (notation::write(board, order), String::new()),
    }
}

/// The hand, which is shown beside it, says what each card does.
fn play(board: Board<'_>, card: Card, section: Option<Section>) -> (String, String) {
    let label = format!("Play {}", card_name(board, card, section));
    let is_idle = cards::as_played(board, card, section).acts_as.is_none();
    (label, if is_idle { "orders any one piece" } else { "" }.to_owned())
}

fn landing(board: Board<'_>, onto: &[Hex]) -> (String, String) {
    match *onto {
        [] => ("Let the referee choose".to_owned(), String::new()),
        [hex] => (format!("At {hex}"), ground(board, hex)),
        [first, .., hex] => (format!("At {first} and {hex}"), ground(board, hex)),
    }
}

fn special(board: Board<'_>, task: Task, named: Named) -> (String, String) {
    let (verb, detail) = match task {
        Task::Build => ("Build at", "fieldworks give the unit cover"),
        Task::Restore => ("Restore", "the unit gets a figure back"),
        Task::Recall => ("Recall", "the unit goes back to its own edge"),
        Task::Snipe => ("Snipe", "one die, 17% to eliminate him"),
    };
    let whom = board.find(named).map(|piece| title(board, piece)).unwrap_or_default();
    (format!("{verb} {} {whom}", named.hex()), detail.to_owned())
}

/// "wall; could attack f5 with 3 dice; under fire of 4 dice"
fn prospect(board: Board<'_>, stand: &Stand) -> String {
    let mut words = ground(board, stand.drawn.at);
    let targets = shots(stand.targets.iter().map(|target| (target.at, target.dice)));
    words.extend(targets.map(|targets| format!("; could attack {targets}")));
    let fire = stand.drawn.standing;
    let dice = if fire == 1 { "die" } else { "dice" };
    words.extend((fire > 0).then(|| format!("; under fire of {fire} {dice}")));
    words
}

/// "f5 with 3 dice", or for several, the most that any would get.
fn shots(targets: impl Iterator<Item = (Hex, u8)>) -> Option<String> {
    let targets: Vec<_> = targets.collect();
    let (at, dice) = targets.iter().max_by_key(|(_, dice)| dice)?;
    let whom = match targets.len() {
        1 => format!("{at} with"),
        count => format!("any of {count} with up to"),
    };
    Some(format!("{whom} {}", plural(*dice, "die", "dice")))
}

/// "3 dice at 10th Line: 88% to hit, 42% for a flag, 12% to eliminate"
fn odds(board: Board<'_>, piece: Named, target: Named) -> Option<String> {
    let (position, events) = (&mut board.position.clone(), &mut Vec::new());
    let mut play = Play { field: board.field, position, luck: &mut Neutral, events, decided: None };
    battle::attack(&mut play, piece, &[target], false).ok()?;
    let Event::Attacked(attack) = events.first()? else { return None };
    let (dice, odds) = (plural(attack.fire.dice, "die", "dice"), attack.odds.as_ref()?);
    let whom = title(board, board.find(target).ok()?);
    let mut words = format!("{dice} at {whom}: {}% to hit, {}% for a flag", odds.hit, odds.flag);
    words.extend((odds.elimination > 0).then(|| format!(", {}% to eliminate", odds.elimination)));
    Some(words)
}

fn ground(board: Board<'_>, hex: Hex) -> String {
    let terrain = board.field.terrain(hex).name();
    board.field.place(hex).map_or(terrain.to_owned(), |place| format!("{place}, {terrain}"))
}

fn title(board: Board<'_>, piece: &Piece) -> String {
    board.field.name(piece.id).map_or(piece.kind.name(), |name| name).to_owned()
}
