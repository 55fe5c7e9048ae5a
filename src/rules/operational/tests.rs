//! What must hold in every position of seeded random games. The rulings are in `tests/cases`.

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
const CROWDED: &str = include_str!("../../../tests/fixtures/crowded-valley.toml");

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

fn crowded(games: u64) -> (Operational, Vec<Move>) {
    let game = read(CROWDED).unwrap();
    let moves = play(&game, games);
    (game, moves)
}

#[test]
fn a_printed_order_binds_back_to_itself() {
    for game in bundled().into_iter().take(2).chain(read(CROWDED)) {
        for Move { before, order, .. } in play(&game, 1) {
            assert_eq!(bind(&game, &before, &game.write(&before, &order)), Ok(order));
        }
    }
    let (game, moves) = crowded(1);
    let text = "march I to Ponte Alto via 0302 via Borgo forced staff drop a2 at Borgo";
    let order = bind(&game, &moves[0].before, text).unwrap();
    assert_eq!(game.write(&moves[0].before, &order), text);
}

#[test]
fn the_tail_of_a_wrapped_order_is_never_an_order() {
    let (game, moves) = crowded(3);
    for Move { before, order, .. } in moves {
        let text = game.write(&before, &order);
        for (gap, _) in text.match_indices(' ') {
            let lines = orders::lines(&format!("{}\n{}", &text[..gap], &text[gap..])).unwrap();
            let verb = lines[1].verb();
            assert!(!Operational::VERBS.contains(&verb) && !COMMON_VERBS.contains(&verb), "{text}");
        }
    }
}

#[test]
fn cfs_change_only_by_what_is_logged() {
    let sum = |changes: &[Change]| i64::from(super::play::losses::total(changes));
    let on_map = |position: &Position| {
        let forts = position.forts.iter().map(|fort| fort.cf);
        i64::from(position.forces.iter().map(|force| force.cf()).chain(forts).sum::<u32>())
    };
    let mut kinds = std::collections::HashSet::new();
    for Move { before, events, after, .. } in crowded(60).1 {
        let change = |event: &Event| match event {
            Event::Arrived { cf, .. } => i64::from(*cf),
            Event::Replacements { gains, .. } => sum(gains),
            Event::March(march) => -sum(&march.losses),
            Event::Battle(battle) => -i64::from(battle.attack.lost + battle.defence.lost),
            Event::Trapped { surrendered, losses, .. } => -sum(surrendered) - sum(losses),
            Event::Siege { lost, .. } => -i64::from(*lost),
            Event::Supply(supply) => -sum(&supply.losses),
            _ => 0,
        };
        assert_eq!(on_map(&before) + events.iter().map(change).sum::<i64>(), on_map(&after));
        kinds.extend(events.iter().filter(|event| change(event) != 0).map(std::mem::discriminant));
    }
    assert_eq!(kinds.len(), 7, "the games must meet every kind of gain and loss");
}

#[test]
fn enemies_never_share_a_hex_and_no_force_is_empty_or_shares_its_name() {
    for Move { after, .. } in crowded(20).1 {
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
    let (game, moves) = crowded(4);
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
    let (game, moves) = crowded(6);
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
    let (game, moves) = crowded(2);
    for Move { before, .. } in moves.iter().step_by(5) {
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
    let (game, moves) = crowded(2);
    for Move { before, .. } in moves {
        accepted(&game, before);
    }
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
    let (game, moves) = crowded(12);
    let (templates, names) = (crate::report::Templates::bundled(), game.glossary());
    let tell = |template: &str, key: &str, facts: Value| {
        let sides = json!({ "austrian": "Austrians", "italian": "Italians" });
        let context = json!({ key: facts, "names": names, "sides": sides });
        let text = templates.render(&format!("operational/{template}.txt"), context).unwrap();
        let gap = ["None", ": none.", "  ", " .", " ,"].iter().any(|gap| text.contains(gap));
        assert!(!text.trim().is_empty() && !gap, "{facts}: {text}");
    };
    for (i, Move { mut before, order, mut events, after }) in moves.into_iter().enumerate() {
        game.apply(&mut before, &order, &mut Neutral, &mut events).unwrap();
        events.iter().for_each(|event| tell("log", "event", json!(event)));
        let reader = [Audience::Public, Seat::A.into(), Seat::B.into()][i % 3];
        tell("situation", "situation", game.situation(&after, reader));
    }
}

#[test]
fn a_date_may_go_without_quotes() {
    let game = read(&CROWDED.replace("\"1848-07-22\"", "1848-07-22")).unwrap();
    assert_eq!(game.date(5).as_deref(), Some("3 August 1848"));
}

#[test]
fn the_manuals_scenario_loads() {
    let page = include_str!("../../../docs/scenarios-operational.md");
    let text = page.split("```").nth(1).unwrap().trim_start_matches("toml");
    assert_eq!(read(text).unwrap().house.battle.retreat, 1);
}

#[test]
fn a_fault_in_a_scenario_is_shown_on_its_line_with_what_would_be_right() {
    for (good, bad, advice) in [
        ("year = 1848", "year = 1870", "1848, 1859 and 1866"),
        ("turns = 8", "first = \"italian\"\nturns = 8", "Austrians move first in 1848"),
        ("turns = 8", "turns = 0", "from 1 to 999"),
        ("turns = 8", "turn = 8", "unknown field"),
        ("1848-07-22", "22/7/1848", "1848-06-24"),
        ("columns = 7", "columns = 100", "from 1 to 99"),
        ("hills = [\"0302\"", "hills = [\"0802\"", "from 0101 to 0706"),
        ("marsh = [\"0504\"]", "marsh = [\"0302\"]", "already hills"),
        ("marsh = [\"0504\"]", "marsh = [\"504\"]", "as in \"0304\""),
        ("bridges = [\"0403/0503\"]", "bridges = [\"0101/0102\"]", "one of its river's"),
        ("bridges = [\"0403/0503\"]", "bridges = [\"0101/0103\"]", "do not touch"),
        ("track = [\"0103\", \"0203\"", "track = [\"0103\", \"0303\"", "does not touch 0103"),
        ("name = \"Ponte Alto\"", "name = \"Bórgo\"", "already names"),
        ("name = \"Ponte Alto\"", "name = \"Via Alta\"", "word of the order language"),
        ("id = \"II\"", "id = \"Done\"", "word of the order language"),
        ("id = \"II\"", "id = \"0101\"", "read as a hex"),
        ("id = \"II\"", "id = \"i\"", "already the id"),
        ("id = \"a2\"", "id = \"a 2\"", "letters and digits"),
        ("id = \"a2\"", "id = \"A1\"", "already the id"),
        ("id = \"a2\", cf = 4", "id = \"a2\", cf = 0", "from 1 to 999"),
        ("at = \"Borgo\"\nunits", "at = \"Borgho\"\nunits", "did you mean \"Borgo\""),
        ("at = \"Borgo\"\nunits", "at = \"0206\"\nunits", "impassable"),
        ("at = \"Borgo\"\nunits", "at = \"Rocca\"\nunits", "enemy starts"),
        ("at = \"Rocca\", cf", "at = \"0106\", cf", "already has a fort"),
        ("arrives = 2", "arrives = 9", "from 1 to 8"),
        ("siege.hits_on = 4", "siege.hits_on = 0", "from 1 to 7"),
        ("siege.hits_on = 4", "siege.hit = 4", "unknown field"),
    ] {
        let line = CROWDED[..CROWDED.find(good).expect(good)].split('\n').count();
        let error = read(&CROWDED.replacen(good, bad, 1)).expect_err(bad);
        assert!(error.line == line && error.message.contains(advice), "{bad}: {error}");
    }
}

#[test]
fn a_fault_in_a_map_file_is_shown_in_that_file() {
    let map = "[map]\ncolumns = 7\nrows = 6\n[terrain]\nlake = [\"0909\"]";
    let text = CROWDED.replace("columns = 7\nrows = 6", "file = \"mine.toml\"");
    let source =
        Source::new("test.toml", text).with_files(std::sync::Arc::new(|_| Ok(Some(map.into()))));
    let error = Operational::read(&source).unwrap_err();
    assert_eq!((error.file.as_str(), error.line, error.column), ("mine.toml", 5, 9));
}

#[test]
fn a_place_beyond_the_scenarios_map_makes_no_name_doubtful() {
    let game = Operational::read(&Source::bundled("magenta-1859.toml").unwrap()).unwrap();
    let position = game.open(&mut Seeded::new(1, 0), &mut Vec::new());
    let order = bind(&game, &position, "march Sard to Novara via Borgo Vercelli").unwrap();
    assert!(matches!(order.action, Action::March(march) if march.via.len() == 1));
}
