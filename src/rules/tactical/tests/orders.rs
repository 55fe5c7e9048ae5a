use super::super::{Act, Named, Section, Side, Task, rule};
use super::*;
use crate::dice::Neutral;
use crate::hex::pointy::Hex;
use smallvec::smallvec;

/// Every plain order, legal or not, that names pieces and hexes within reach of each other.
fn conceivable(rules: &Tactical, position: &Position) -> Vec<Order> {
    let mut acts = vec![Act::Done];
    for card in rules.field(position).numbers.cards() {
        let sections = Section::ALL.map(Some).into_iter().chain([None]);
        acts.extend(sections.map(|section| Act::Play { card, section }));
    }
    acts.extend(Hex::all().filter(|_| position.asked.is_some()).map(Act::Retreat));
    let named = || position.on_board().map(|(piece, at)| Named::Piece(piece.id, at));
    for piece in named() {
        acts.extend(Task::ALL.map(|task| Act::Special(task, piece)));
        acts.push(Act::Unload { train: piece, onto: smallvec![] });
    }
    for (mover, from) in position.army(position.mover).filter(|_| position.command.is_some()) {
        let piece = Named::Piece(mover.id, from);
        acts.extend(from.within(4).iter().map(|to| Act::Move { piece, to, unload: smallvec![] }));
        for (target, at) in
            position.on_board().flat_map(|(p, _)| p.hexes().iter().map(|at| (p.id, at)))
        {
            let targets = smallvec![Named::Piece(target, at)];
            acts.extend([false, true].map(|advance| Act::Attack {
                piece,
                targets: smallvec::SmallVec::clone(&targets),
                advance,
            }));
        }
    }
    acts.into_iter().map(|act| Order { side: position.to_move(), act }).collect()
}

#[test]
fn an_order_is_listed_exactly_when_it_is_legal_and_a_refusal_changes_nothing() {
    sample(41, |rules, position, _| {
        let listed = listed(rules, position, Draft::Start);
        for order in conceivable(rules, position).iter().chain(&listed) {
            let (mut after, mut events) = (position.clone(), Vec::new());
            let given = rules.apply(&mut after, order, &mut Neutral, &mut events);
            assert_eq!(given.is_ok(), listed.contains(order), "{order:?}: {given:?}");
            assert!(given.is_ok() || (after == *position && events.is_empty()), "{order:?}");
        }
    });
}

#[test]
fn a_written_order_reads_back_as_itself() {
    sample(11, |rules, position, _| {
        for order in listed(rules, position, Draft::Start) {
            let text = rules.write(position, &order);
            assert_eq!(
                read(rules, position, order.side.seat(), &text).as_ref(),
                Ok(&order),
                "{text}"
            );
        }
    });
}

#[test]
fn the_example_and_the_pass_are_whole_turns_that_would_be_accepted() {
    sample(53, |rules, position, _| {
        assert!(rules.pass(position).len() <= 2);
        for lines in [rules.example(position), rules.pass(position)] {
            let mut board = position.clone();
            for line in &lines {
                if board.outcome.is_none() {
                    let order = read(rules, &board, position.to_move().seat(), line).unwrap();
                    rules.apply(&mut board, &order, &mut Neutral, &mut Vec::new()).unwrap();
                }
            }
            let over = board.outcome.is_some() || board.mover != position.mover;
            assert!(board.asked.is_none() && (over || position.asked.is_some()), "{lines:?}");
        }
    });
}

#[test]
fn an_order_wrapped_onto_two_lines_is_never_two_orders() {
    let rules = bundled("volturno-train");
    let mut position = Position::new(&rules.battles[0]);
    position.mover = Side::Garibaldini;
    position.hands[position.mover].push(None);
    let accepts = |position: &mut Position, text: &str| {
        let order = read(&rules, position, Seat::B, text);
        order.and_then(|order| rules.apply(position, &order, &mut Neutral, &mut Vec::new())).is_ok()
    };
    let turn = [
        "standing retreat far for general Santa Maria",
        "play assault center",
        "move general f6 to San Leucio",
        "move h9 e8",
        "attack Sant'Angelo f3 or e3 or g3",
    ];
    let arrival = ["play attack center", "move e8 d7 unload d8 c8"];
    for (text, n) in turn.into_iter().chain(arrival).zip(0..) {
        if n == turn.len() {
            position.command = None;
        }
        position.hands[Side::Garibaldini].push(None);
        for (cut, _) in text.char_indices().skip(1) {
            let mut board = position.clone();
            let (head, tail) = text.split_at(cut);
            assert!(!(accepts(&mut board, head) && accepts(&mut board, tail)), "{head} / {tail}");
        }
        assert!(accepts(&mut position, text), "{text}");
    }
}

#[test]
fn hexes_and_places_are_read_however_they_are_typed() {
    let rules = bundled("palermo");
    let position = Position::new(&rules.battles[0]);
    let bound = |text| read(&rules, &position, Seat::B, text).unwrap();
    for typed in [
        "Move I8 to I7.",
        "move i8-i7",
        "move i8i7",
        "move i 8 → i 7",
        "move i8 Ponte dell’Ammiraglio",
        "move i8 to admirals bridge",
    ] {
        assert_eq!(bound(typed), bound("move i8 i7"), "{typed}");
    }
    assert_eq!(bound("play Counter-attack"), bound("play counterattack"));
    assert_eq!(bound("play hit & run"), bound("play hit and run"));
    assert_eq!(bound("play probe centre"), bound("play probe center"));
    assert_eq!(bound("attack h8 h5 and advance or i6"), bound("attack h8 h5 or i6 advance"));
}

#[test]
fn every_rule_that_a_refusal_cites_is_a_heading_of_the_manual() {
    use rule::*;
    for rule in [BOARD, PIECES, TERRAIN, A_TURN, BATTLE, GENERALS, WARSHIP, TRAIN, VICTORY, ORDERS]
    {
        assert!(Tactical::MANUAL.contains(&format!("\n## {rule}\n")), "{rule}");
    }
}
