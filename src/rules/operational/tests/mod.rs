//! What must hold in every position of seeded random games. The rulings are in `tests/cases`.

mod charts;
mod files;
mod fog;
mod forecasts;
mod manual;

use super::orders::choices::Draft;
use super::orders::order::{MarchOrder, Order};
use super::play::events::Change;
use super::play::march;
use super::{Action, Event, Operational, Position, rule};
use crate::dice::{Neutral, Seeded};
use crate::orders::{self, COMMON_VERBS, Line, Refusal};
use crate::rules::errata::Mode;
use crate::rules::{
    Audience, Choice, Description, FileError, Notation, RuleSet, Rules, Seat, Source,
};
use serde_json::{Value, json};

/// Small and crowded, so that a few random games meet every rule.
const CROWDED: &str = include_str!("../../../../tests/fixtures/crowded-valley.toml");

fn read(text: &str) -> Result<Operational, FileError> {
    Operational::read(&Source::new("test.toml", text))
}

fn bundled() -> Vec<Operational> {
    let sources = Source::bundled_ids().filter_map(|id| Source::bundled(&format!("{id}.toml")));
    let ours = sources.filter(|source| source.text.contains("rules = \"operational\""));
    ours.map(|source| Operational::read(&source).unwrap()).collect()
}

fn bind(game: &Operational, position: &Position, text: &str) -> Result<Order, Refusal> {
    let line = Line::new(1, text);
    let mut words = line.words();
    let notation = Operational::parse(&mut words)?;
    words.finish()?;
    game.bind(position, position.to_move.seat(), &notation)
}

fn choices(game: &Operational, position: &Position, draft: &Draft) -> Vec<Choice<Operational>> {
    let mut choices = Vec::new();
    game.choices(position, draft, &mut choices);
    choices
}

fn pick(game: &Operational, position: &Position, luck: &mut Seeded) -> Order {
    let mut draft = Draft::default();
    loop {
        let mut choices = choices(game, position, &draft);
        assert!(!choices.is_empty(), "{draft:?} leads nowhere");
        // `done` is listed last, and is taken only on a second throw, so that turns are full.
        let chosen = luck.below(choices.len()).min(luck.below(choices.len()));
        match choices.swap_remove(chosen) {
            Choice::Draft(next) => draft = next,
            Choice::Order(order) => return order,
        }
    }
}

struct Move {
    before: Position,
    order: Order,
    events: Vec<Event>,
    after: Position,
}

fn play(game: &Operational, games: u64) -> Vec<Move> {
    let mut moves = Vec::new();
    for seed in 0..games {
        let luck = &mut Seeded::new(seed, 0);
        let mut position = game.open(luck, &mut Vec::new());
        while position.outcome.is_none() {
            let (before, mut events) = (position.clone(), Vec::new());
            let order = pick(game, &position, luck);
            game.apply(&mut position, &order, luck, &mut events).unwrap();
            moves.push(Move { before, order, events, after: position.clone() });
        }
    }
    moves
}

fn second_edition() -> String {
    format!("edition = 2\n{CROWDED}")
}

/// Under each edition.
fn crowded(games: u64) -> [(Operational, Vec<Move>); 2] {
    [CROWDED, &second_edition()].map(|text| {
        let game = read(text).unwrap();
        let moves = play(&game, games);
        (game, moves)
    })
}

/// The moves of both editions' games, each with its rules.
fn each_move(games: u64, mut check: impl FnMut(&Operational, Move)) {
    for (game, moves) in crowded(games) {
        moves.into_iter().for_each(|it| check(&game, it));
    }
}

#[test]
fn a_printed_order_binds_back_to_itself() {
    for game in bundled().into_iter().take(2).chain(read(CROWDED)) {
        for Move { before, order, .. } in play(&game, 1) {
            assert_eq!(bind(&game, &before, &game.write(&before, &order)), Ok(order));
        }
    }
    let [(game, moves), _] = crowded(1);
    let text = "march I to Ponte Alto via 0302 via Borgo forced staff drop a2 at Borgo";
    let order = bind(&game, &moves[0].before, text).unwrap();
    assert_eq!(game.write(&moves[0].before, &order), text);
}

#[test]
fn the_tail_of_a_wrapped_order_is_never_an_order() {
    each_move(3, |game, Move { before, order, .. }| {
        let text = game.write(&before, &order);
        for (gap, _) in text.match_indices(' ') {
            let lines = orders::lines(&format!("{}\n{}", &text[..gap], &text[gap..])).unwrap();
            let verb = lines[1].verb();
            assert!(!Operational::VERBS.contains(&verb) && !COMMON_VERBS.contains(&verb), "{text}");
        }
    });
}

#[test]
fn cfs_change_only_by_what_is_logged() {
    let sum = |changes: &[Change]| i64::from(super::play::losses::total(changes));
    let on_map = |position: &Position| {
        let forts = position.forts.iter().map(|fort| fort.cf);
        i64::from(position.forces.iter().map(|force| force.cf()).chain(forts).sum::<u32>())
    };
    let mut kinds = std::collections::HashSet::new();
    each_move(60, |_, Move { before, events, after, .. }| {
        let change = |event: &Event| match event {
            Event::Arrived { cf, .. } => i64::from(*cf),
            Event::Replacements { gains, .. } => sum(gains),
            Event::March(march) => -sum(&march.losses),
            Event::Battle(battle) => -i64::from(battle.attack.lost + battle.defence.lost),
            Event::Trapped { surrendered, losses, .. } => -sum(surrendered) - sum(losses),
            Event::OddsBattle(battle) => -i64::from(battle.lost().iter().sum::<u32>()),
            Event::Held { losses, .. }
            | Event::CutOut { losses, .. }
            | Event::Surrendered { losses, .. } => -sum(losses),
            Event::Siege { lost, .. } => -i64::from(*lost),
            Event::Supply(supply) => -sum(&supply.losses),
            _ => 0,
        };
        assert_eq!(on_map(&before) + events.iter().map(change).sum::<i64>(), on_map(&after));
        kinds.extend(events.iter().filter(|event| change(event) != 0).map(std::mem::discriminant));
    });
    assert!(kinds.len() >= 10, "the games must meet every kind of gain and loss but surrender");
}

#[test]
fn enemies_never_share_a_hex_and_no_force_is_empty_or_shares_its_name() {
    for Move { after, .. } in crowded(20).into_iter().flat_map(|it| it.1) {
        for (i, force) in after.forces.iter().enumerate() {
            assert!(!force.units.is_empty() && force.units.iter().all(|unit| unit.cf > 0));
            assert!(after.fort_at(force.at).is_none_or(|fort| fort.side == force.side));
            for other in &after.forces[..i] {
                assert!(if other.side == force.side {
                    other.id != force.id
                } else {
                    other.at != force.at
                });
            }
        }
    }
}

#[test]
fn a_refusal_changes_nothing_and_cites_the_manual() {
    let [_, (game, moves)] = crowded(4);
    let mut refused = 0;
    for (Move { before, .. }, stale) in
        moves.iter().flat_map(|it| moves.iter().step_by(17).map(move |other| (it, other)))
    {
        let (mut position, mut events) = (before.clone(), Vec::new());
        let dice = &mut crate::dice::Scripted::new(vec![4; 50]);
        if let Err(refusal) = game.apply(&mut position, &stale.order, dice, &mut events) {
            assert!(position == *before && events.is_empty() && dice.throws.is_empty());
            assert!(refusal.hint.is_some(), "{refusal}");
            assert!(Operational::MANUAL.contains(&format!("\n## {}\n", refusal.rule)));
            refused += 1;
        }
    }
    assert!(refused > 100);
    assert!(
        [rule::WILL, "Orders"].iter().all(|it| Operational::MANUAL.contains(&format!("## {it}\n")))
    );
}

#[test]
fn done_is_offered_alone_only_when_no_march_or_attack_is_legal() {
    let [(game, moves), _] = crowded(6);
    let mut alone = 0;
    for Move { before, .. } in &moves {
        if choices(&game, before, &Draft::default()).len() > 1 {
            continue;
        }
        alone += 1;
        for force in before.forces_of(before.to_move) {
            for hex in force.at.neighbours() {
                let id = &force.id;
                for text in [format!("march {id} to {hex}"), format!("attack {hex} with {id}")] {
                    let apply =
                        |order| game.apply(&mut before.clone(), &order, &mut Neutral, &mut vec![]);
                    assert!(bind(&game, before, &text).and_then(apply).is_err(), "{text}");
                }
            }
        }
    }
    assert!(alone > 0);
}

#[test]
fn the_hexes_within_reach_are_just_those_at_which_a_march_arrives() {
    let games = crowded(2);
    let moves = games.iter().flat_map(|(game, moves)| moves.iter().map(move |it| (game, it)));
    for (game, Move { before, .. }) in moves.step_by(5) {
        let board = game.board(before);
        for (i, force) in board.movers().filter(|(_, force)| board.can_march(force)).take(2) {
            let rail = board.can_entrain(force).then_some(Mode::Rail);
            for mode in [Mode::Normal].into_iter().chain(rail) {
                let arrives = |&to: &_| {
                    let action =
                        Action::March(MarchOrder::plain(force.id.clone(), to, mode, false));
                    let (mut after, order) = (before.clone(), Order { side: force.side, action });
                    game.apply(&mut after, &order, &mut Neutral, &mut vec![]).is_ok()
                        && after.forces[i].at == to
                };
                let reach = board.field(force.side).reach(march::journey(board, force, mode));
                assert_eq!(reach, game.map.window.hexes().filter(arrives).collect::<Vec<_>>());
            }
        }
    }
}

#[test]
fn the_example_would_be_accepted_and_on_a_first_turn_does_something() {
    let accepted = |game: &Operational, mut position: Position| {
        let lines = game.example(&position);
        for line in &lines {
            if position.outcome.is_none() {
                let order = bind(game, &position, line).unwrap();
                game.apply(&mut position, &order, &mut Neutral, &mut Vec::new()).unwrap();
            }
        }
        assert_eq!(lines.last().unwrap(), "done");
        lines.len()
    };
    for game in bundled() {
        assert!(accepted(&game, game.open(&mut Neutral, &mut Vec::new())) > 1, "{}", game.title);
    }
    each_move(2, |game, it| assert!(accepted(game, it.before) > 0));
}

#[test]
fn a_recorded_scenario_plays_the_same_game_and_events_survive_json() {
    for game in bundled().into_iter().take(1).chain(read(CROWDED)) {
        let recorded = Operational::from_record(game.to_record(), 1).unwrap();
        assert_eq!(recorded.to_record(), game.to_record());
        let events = |game| play(game, 2).into_iter().flat_map(|it| it.events).collect::<Vec<_>>();
        let json = serde_json::to_value(events(&game)).unwrap();
        assert_eq!(serde_json::from_value::<Vec<Event>>(json).unwrap(), events(&recorded));
    }
}

#[test]
fn a_forged_record_meets_the_checks_of_a_file() {
    let mut record = read(CROWDED).unwrap().to_record();
    record["house"]["battle"]["shares"] = json!([]);
    assert_eq!(Operational::from_record(record, 1).unwrap_err().key, "house.battle.shares");
    assert!(Operational::from_record(Value::Null, 1).is_err());
}

#[test]
fn every_event_and_situation_has_words_in_a_game_and_in_a_preview() {
    let (templates, mut i) = (crate::report::Templates::bundled(), 0);
    let tell = |names: &Value, template: &str, key: &str, facts: Value| {
        let sides = json!({ "austrian": "Austrians", "italian": "Italians" });
        let context = json!({ key: facts, "names": names, "sides": sides });
        let text = templates.render(&format!("operational/{template}.txt"), context).unwrap();
        let gap = ["None", ": none.", "  ", " .", " ,"].iter().any(|gap| text.contains(gap));
        assert!(!text.trim().is_empty() && !gap, "{facts}: {text}");
    };
    each_move(12, |game, Move { mut before, order, mut events, after }| {
        let names = &game.glossary();
        if let Some(forecast) = game.forecast(&before, &order) {
            tell(names, "forecast", "event", json!({ "forecast": forecast }));
        }
        game.apply(&mut before, &order, &mut Neutral, &mut events).unwrap();
        events.iter().for_each(|event| tell(names, "log", "event", json!(event)));
        i += 1;
        let reader = [Audience::Public, Seat::A.into(), Seat::B.into()][i % 3];
        tell(names, "situation", "situation", game.situation(&after, reader));
    });
}
