use crate::computer::{Computer, Opponent, OpponentOf, Playout, Style, Tally, Thought};
use crate::dice::{Luck, Neutral, Scripted, Seeded};
use crate::orders::Line;
use crate::rules::tactical::{Event, Position, RetreatOrder, Side, Tactical};
use crate::rules::{CaseOpening, Notation, Outcome, RuleSet, Rules, Seat, Source};
use crate::simulation::Totals;
use serde_json::json;
use std::sync::Arc;

const BATTLES: [&str; 5] = ["calatafimi", "palermo", "milazzo", "volturno", "volturno-train"];

fn bundled(id: &str) -> Tactical {
    Tactical::read(&Source::bundled(&format!("{id}.toml")).unwrap()).unwrap()
}

fn thought() -> Thought<Tactical> {
    Thought::new(Tactical::PLANNER, Seeded::new(1, 1))
}

fn obey(rules: &Tactical, position: &mut Position, text: &str, luck: &mut dyn Luck) -> Vec<Event> {
    let (line, mut events) = (Line::new(1, text), Vec::new());
    let notation = Tactical::parse(&mut line.words()).unwrap();
    let order = rules.bind(position, position.to_move().seat(), &notation).unwrap();
    rules.apply(position, &order, luck, &mut events).unwrap();
    events
}

/// A battle with the Garibaldini on move. Each piece is `SIDE KIND HEX`, and perhaps its strength.
fn skirmish(pieces: &str, hand: &[&str], more: &str) -> (Tactical, Position) {
    let piece = |text: &str| {
        let words: Vec<_> = text.split_whitespace().collect();
        let side = if words[0] == "B" { "bourbon" } else { "garibaldini" };
        let strength = words.get(3).map(|n| format!(", strength = {n}")).unwrap_or_default();
        format!("{{ side = '{side}', kind = '{}', at = '{}'{strength} }}", words[1], words[2])
    };
    let pieces: Vec<_> = pieces.split(',').map(piece).collect();
    let text = format!("rules = 'tactical'\npieces = [{}]\n{more}", pieces.join(", "));
    let rules = Tactical::read(&Source::new("test", text)).unwrap();
    let hands = [("garibaldini".to_owned(), hand.iter().map(|card| (*card).to_owned()).collect())];
    let position = rules.open_case(&CaseOpening { hands: hands.into(), ..CaseOpening::default() });
    (rules, position.unwrap())
}

/// The computer's orders for a turn in which every die misses.
fn turn((rules, mut position): (Tactical, Position)) -> String {
    let (mut lines, before) = (Vec::new(), rules.status(&position).to_move);
    while position.outcome.is_none() && rules.status(&position).to_move == before {
        let line = rules.write(&position, &rules.choose(&position, &mut thought()));
        obey(&rules, &mut position, &line, &mut Neutral);
        lines.push(line);
    }
    lines.join("; ")
}

fn times(totals: &Totals, rule: &str) -> u64 {
    totals.special_rules.iter().find(|each| each.rule == rule).unwrap().times
}

#[test]
fn it_beats_random_play_from_either_side_of_every_battle() {
    for id in BATTLES {
        let computer = OpponentOf(Arc::new(bundled(id)));
        for seat in Seat::BOTH {
            let styles =
                Seat::BOTH.map(|it| if it == seat { Style::Greedy } else { Style::Random });
            let totals = Totals::over(4, |game| computer.play_out(styles, 1, game)).unwrap();
            assert!(totals.wins[seat] >= 3, "{id}: {:?}", totals.wins);
        }
    }
}

#[test]
fn it_finishes_a_campaign_against_a_side_that_sits_still() {
    let computer = OpponentOf(Arc::new(bundled("garibaldi-1860")));
    let playout = computer.play_out([Style::Idle, Style::Greedy], 1, 0).unwrap();
    assert_eq!(playout.outcome, Outcome::Won(Seat::B));
    assert_eq!(times(&playout.into(), "battle ends on its last turn"), 0);
}

#[test]
fn swapping_the_other_sides_cards_changes_none_of_its_choices() {
    let rules = bundled("palermo");
    let (mut luck, deck) = (Seeded::new(3, 0), rules.battles[0].numbers.deck());
    let mut position = rules.open(&mut luck, &mut Vec::new());
    while position.outcome.is_none() {
        let mut swapped = position.clone();
        swapped.hands[position.to_move().enemy()].fill_with(|| Some(deck[luck.below(deck.len())]));
        let order = rules.choose(&position, &mut thought());
        assert_eq!(rules.choose(&swapped, &mut thought()), order);
        rules.apply(&mut position, &order, &mut luck, &mut Vec::new()).unwrap();
    }
}

#[test]
fn its_messages_and_its_answers_about_retreats_are_accepted_to_the_end_of_a_battle() {
    let rules = Arc::new(bundled("palermo"));
    let (mut mind, mut luck) = (
        OpponentOf(Arc::clone(&rules)).mind("3".parse().unwrap(), Seeded::new(2, 1)),
        Seeded::new(2, 0),
    );
    let (mut position, mut answers) = (rules.open(&mut luck, &mut Vec::new()), 0);
    position.standing.iter_mut().for_each(|orders| orders.retreat = RetreatOrder::Ask);
    while position.outcome.is_none() {
        let mut board = position.clone();
        rules.conceal(&mut board, position.to_move().seat().into());
        for line in mind.message(json!(board)).unwrap().lines() {
            answers += u32::from(line.starts_with("retreat"));
            obey(&rules, &mut position, line, &mut luck);
        }
    }
    assert!(answers > 0);
}

#[test]
fn it_runs_the_train_to_the_station_and_unloads_it() {
    let computer = OpponentOf(Arc::new(bundled("volturno-train")));
    let totals = Totals::over(4, |game| computer.play_out([Style::Greedy; 2], 1, game)).unwrap();
    assert!(times(&totals, "unit unloaded") >= 6, "{totals:?}");
}

#[test]
fn it_does_not_leave_garibaldi_alone_under_fire() {
    let pieces = "G garibaldi g5, G infantry g8, G infantry b5, B infantry g4, B infantry b4 2";
    let orders = turn(skirmish(pieces, &["skirmish center"], ""));
    assert_eq!(orders, "play skirmish center; move g5 g8; done");
}

#[test]
fn it_plays_the_card_for_the_section_where_it_can_fight() {
    let pieces = "G infantry b5, G infantry l9, B infantry b4";
    let orders = turn(skirmish(pieces, &["attack right", "skirmish left", "bombard"], ""));
    assert!(!orders.contains("attack right") && orders.contains(" b4"), "{orders}");
}

#[test]
fn it_fires_on_the_unit_that_it_can_finish() {
    let pieces = "G infantry g5, B infantry f4, B infantry g4 1";
    assert!(turn(skirmish(pieces, &["fire and hold"], "")).contains("attack g5 g4"));
}

#[test]
fn it_closes_through_cover() {
    for wall in ["f4", "g4"] {
        let ground = format!("[terrain]\nwall = ['{wall}']");
        let orders = turn(skirmish("G infantry g5, B infantry g3", &["probe center"], &ground));
        assert!(orders.contains(&format!("move g5 {wall}; attack {wall} g3")), "{orders}");
    }
}

#[test]
fn it_takes_the_objective_that_wins_the_battle() {
    let goal = "[sides.garibaldini]\nmedals = 1\nobjectives = ['f6']";
    let orders = turn(skirmish("G infantry g5, B infantry g3", &["probe center"], goal));
    assert_eq!(orders, "play probe center; move g5 f6");
}

#[test]
fn it_gives_the_special_cards_own_orders() {
    let pieces = "G infantry g6, B infantry g4, B general g4, B infantry a2";
    for (card, order) in
        [("fieldworks", "build g6"), ("short supply", "recall g4"), ("sharpshooter", "snipe g4")]
    {
        assert_eq!(turn(skirmish(pieces, &[card], "")), format!("play {card}; {order}; done"));
    }
    let orders = turn(skirmish("G infantry g6 3, B infantry g4", &["rally"], ""));
    assert_eq!(orders, "play rally; restore g6; attack g6 g4; done");
}

#[test]
fn battered_picciotti_run_far_when_asked_and_the_tally_says_so() {
    let (rules, mut position) = skirmish("G picciotti g5 2, B infantry g4", &[], "");
    position.mover = Side::Bourbon;
    position.standing[Side::Garibaldini].retreat = RetreatOrder::Ask;
    let mut events = obey(&rules, &mut position, "play probe center", &mut Neutral);
    events.extend(obey(
        &rules,
        &mut position,
        "attack g4 g5",
        &mut Scripted::new(vec![1, 3, 3, 6]),
    ));
    let answer = rules.write(&position, &rules.choose(&position, &mut thought()));
    assert!(answer.starts_with("retreat") && answer.ends_with('8'), "{answer}");

    events.extend(obey(&rules, &mut position, &answer, &mut Neutral));
    let mut tally = Tally::of(rules.special_rules());
    events.iter().for_each(|event| rules.tally(event, &mut tally));
    let (outcome, half_time_leader, last_leader) = (Outcome::Draw, None, None);
    let totals = Totals::from(Playout {
        outcome,
        decisions: 0,
        turns: 1,
        half_time_leader,
        last_leader,
        tally,
    });
    assert_eq!((totals.lost, rules.strength()), ([0, 1], [4, 2]));
    assert_eq!(times(&totals, "picciotti's long retreat"), 1);
}

#[test]
fn it_keeps_its_guns_out_of_a_river() {
    let river = "[terrain]\nwaterway = ['g7']";
    let (rules, mut position) = skirmish("G artillery g8, B infantry g1", &["probe center"], river);
    obey(&rules, &mut position, "play probe center", &mut Neutral);
    let order = |weights| {
        let thought = &mut Thought::new(weights, Seeded::new(1, 1));
        rules.write(&position, &rules.choose(&position, thought))
    };
    assert_eq!([Tactical::GREEDY, Tactical::PLANNER].map(order), ["move g8 g7", "move g8 h7"]);
}
