use super::super::{Act, Side};
use super::*;
use crate::dice::{Card, Drawn, Luck, Neutral, Throw};
use crate::rules::Audience;
use serde_json::{Value, json};
use std::fmt::Arguments;

/// All that `audience` is shown of a position, and is told on giving these orders.
fn seen(rules: &Tactical, position: &Position, audience: Audience, orders: &[&str]) -> Value {
    let answer = |text: &&str| {
        let (mut board, mut events) = (position.clone(), Vec::new());
        let order = read(rules, position, audience.seat()?, text);
        let given =
            order.and_then(|order| rules.apply(&mut board, &order, &mut Neutral, &mut events));
        Some(json!((given.err(), events)))
    };
    let mut concealed = position.clone();
    rules.conceal(&mut concealed, audience);
    let answers: Vec<_> = orders.iter().map(answer).collect();
    json!((
        concealed,
        rules.describe(position, audience),
        rules.situation(position, audience),
        answers
    ))
}

#[test]
fn swapping_a_hand_changes_nothing_that_the_other_side_or_a_spectator_sees() {
    let mut picks = Seeded::new(7, 0);
    sample(37, |rules, position, order| {
        let (deck, next) = (rules.field(position).numbers.deck(), rules.write(position, order));
        let orders =
            [&next, "play rally", "play counterattack", "play ralyl", "move a1 a2", "done"];
        for holder in Side::BOTH {
            let mut swapped = position.clone();
            swapped.hands[holder].fill_with(|| Some(deck[picks.below(deck.len())]));
            for audience in [holder.enemy().seat().into(), Audience::Public] {
                assert_eq!(
                    seen(rules, &swapped, audience, &orders),
                    seen(rules, position, audience, &orders)
                );
            }
            let own = |position| rules.describe(position, holder.seat().into())["hand"].clone();
            assert_eq!(own(&swapped) == own(position), swapped.hands == position.hands);
        }
    });
}

#[test]
fn refusing_a_card_tells_nothing_of_the_cards_that_are_held() {
    let rules = bundled("milazzo");
    let numbers = &rules.battles[0].numbers;
    let refusal = |held: &str, text| {
        let mut position = Position::new(&rules.battles[0]);
        position.hands[Side::Garibaldini].push(numbers.card_named(held));
        let order = read(&rules, &position, Seat::B, text);
        order
            .and_then(|order| rules.apply(&mut position, &order, &mut Neutral, &mut Vec::new()))
            .unwrap_err()
    };
    for text in ["play probe left", "play probe", "play rallly", "play", "done"] {
        assert_eq!(refusal("rally", text), refusal("proberight", text));
    }
}

/// The same dice, with every card face down.
struct FaceDown(Seeded);

impl Luck for FaceDown {
    fn throw(&mut self, dice: usize, sides: u32, purpose: Arguments<'_>) -> Option<Throw> {
        self.0.throw(dice, sides, purpose)
    }

    fn new_deck(&mut self, cards: &[Card]) {
        self.0.new_deck(cards);
    }

    fn discard(&mut self, card: Card) {
        self.0.discard(card);
    }

    fn draw(&mut self) -> Drawn {
        self.0.draw();
        Drawn::Blank
    }
}

#[test]
fn a_whole_campaign_replays_the_same_with_blanks_for_cards() {
    let (rules, mut orders) = (bundled("garibaldi-1860-train"), Vec::new());
    let events = wander(&rules, 3, usize::MAX, |_, order| orders.push(order.clone()));
    assert!(matches!(events.last(), Some(Event::CampaignEnded { .. })));
    assert!(orders.iter().any(|order| matches!(order.act, Act::Retreat(_))));

    let (mut luck, mut replayed) = (FaceDown(Seeded::new(3, 0)), Vec::new());
    let mut position = rules.open(&mut luck, &mut replayed);
    for order in &orders {
        rules.apply(&mut position, order, &mut luck, &mut replayed).unwrap();
    }
    assert!(replayed == events);
    assert!(serde_json::from_value::<Vec<Event>>(json!(events)).unwrap() == events);
    assert_eq!(serde_json::from_value::<Position>(json!(position)).unwrap(), position);
}

#[test]
fn each_battle_deals_from_a_new_deck_and_the_first_mover_first() {
    let rules = bundled("garibaldi-1860");
    let position = rules.open(&mut Seeded::new(5, 0), &mut Vec::new());
    let mut deck = Seeded::new(5, 0);
    deck.new_deck(&rules.battles[0].numbers.deck());
    let dealt = [&position.hands[Side::Bourbon][..], &position.hands[Side::Garibaldini]].concat();
    assert_eq!(dealt.len(), 10);
    assert!(dealt.iter().all(|card| card.map(Drawn::Card) == Some(deck.draw())));

    wander(&rules, 4, usize::MAX, |position, _| {
        for side in Side::BOTH {
            let played = side == position.mover && position.command.is_some();
            let size = rules.field(position).armies[side].hand;
            assert_eq!(position.hands[side].len() + usize::from(played), usize::from(size));
        }
    });
}
