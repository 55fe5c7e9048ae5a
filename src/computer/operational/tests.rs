use super::intelligence::Estimate;
use crate::computer::{Computer, Opponent, OpponentOf, Style, Thought};
use crate::dice::{Neutral, Seeded};
use crate::rules::operational::{Action, Operational, Position};
use crate::rules::{CaseOpening, Notation, Outcome, RuleSet, Rules, Seat, Source};
use std::sync::Arc;

#[test]
fn the_computer_beats_random_play_from_either_side_of_every_scenario() {
    let sources = Source::bundled_ids().filter_map(|id| Source::bundled(&format!("{id}.toml")));
    let games: Vec<_> = sources.filter_map(|source| Operational::read(&source).ok()).collect();
    assert_eq!(games.len(), 8);
    for game in games {
        let computer = OpponentOf(Arc::new(game));
        for seat in Seat::BOTH {
            let styles =
                Seat::BOTH.map(|it| if it == seat { Style::Greedy } else { Style::Random });
            let outcome = computer.play_out(styles, 1, 0).unwrap().outcome;
            assert_eq!(outcome, Outcome::Won(seat), "{}", computer.0.title);
        }
    }
}

#[test]
fn in_the_fog_it_scouts_and_beats_random_play_and_its_baselines_play_on() {
    let game = Operational::read(&Source::bundled("magenta-1859.toml").unwrap()).unwrap();
    let computer = OpponentOf(Arc::new(game.in_fog().unwrap()));
    let playout = computer.play_out([Style::Greedy, Style::Random], 1, 0).unwrap();
    assert_eq!(playout.outcome, Outcome::Won(Seat::A));
    computer.play_out([Style::Baseline("stack"), Style::Baseline("raid")], 1, 0).unwrap();
    assert!((0..10).any(|game| {
        let tally = computer.play_out([Style::Idle, Style::Greedy], 1, game).unwrap().tally;
        tally.special_rules.last() == Some(&"scouting") && tally.times.last() > Some(&0)
    }));
}

#[test]
fn in_the_fog_it_fears_an_army_that_it_has_not_found() {
    let game = Operational::read(&Source::bundled("solferino-1859.toml").unwrap()).unwrap();
    let (game, opening) =
        (game.in_fog().unwrap(), CaseOpening { turn: Some(4), ..Default::default() });
    let position = game.open_case(&opening).unwrap();
    let known = game.board(&position).known_to(Some(position.to_move));
    let Estimate { position: supposed, lurkers } = Estimate::of(game.board(&known));
    assert_eq!(supposed.forces.len(), known.forces.len() + known.in_sight().count());
    assert!(lurkers.iter().map(|it| it.cf()).sum::<u32>() > 5);
    assert!(lurkers.iter().all(|it| it.side != position.to_move && known.is_unseen(it.at)));
}

#[test]
fn one_huge_stack_loses_to_the_computer() {
    let game = Operational::read(&Source::bundled("solferino-1859.toml").unwrap()).unwrap();
    let playout =
        OpponentOf(Arc::new(game)).play_out([Style::Greedy, Style::Baseline("stack")], 1, 0);
    assert_eq!(playout.unwrap().outcome, Outcome::Won(Seat::A));
}

/// The Austrians' first turn on an open plain, with neutral dice. Forces are (id, hex, CFs); those
/// whose id starts with A are Austrian, and those whose id ends in x have two units.
fn first_turn(forces: &[(&str, &str, u32)], more: &str) -> (Vec<String>, Position) {
    let force = |(id, at, cf): &(&str, &str, u32)| {
        let side = if id.starts_with('A') { "austrian" } else { "italian" };
        let units = match id.ends_with('x') {
            true => {
                format!(r#"{{ id = "U{id}", cf = {0} }}, {{ id = "V{id}", cf = {0} }}"#, cf / 2)
            }
            false => format!(r#"{{ id = "U{id}", cf = {cf} }}"#),
        };
        format!(r#"{{ side = "{side}", id = "{id}", at = "{at}", units = [{units}] }}"#)
    };
    let text = format!(
        r#"title = "Plain"
        rules = "operational"
        year = 1848
        turns = 8
        map = {{ columns = 24, rows = 9 }}
        sides.austrian = {{ staff = 2, sources = ["0105"] }}
        sides.italian = {{ staff = 2, sources = ["2405"] }}
        forces = [{}]
        {more}"#,
        forces.iter().map(force).collect::<Vec<_>>().join(", ")
    );
    let game = Operational::read(&Source::new("plain", text)).unwrap();
    let (mut position, mut lines) = (game.open(&mut Neutral, &mut Vec::new()), Vec::new());
    let mut thought = Thought::new(Operational::GREEDY, Seeded::new(1, 0));
    loop {
        let order = game.choose(&position, &mut thought);
        if order.action == Action::Done {
            return (lines, position);
        }
        lines.push(game.write(&position, &order));
        game.apply(&mut position, &order, &mut Neutral, &mut Vec::new()).unwrap();
    }
}

#[test]
fn it_spends_a_staff_marker_to_make_sure_of_an_open_place() {
    let place = r#"objectives = [{ at = "0605", value = 5, held_by = "italian" }]"#;
    let (lines, position) = first_turn(&[("A1", "0205", 10), ("B1", "2405", 10)], place);
    assert_eq!(lines, ["march A1 to 0605 staff"]);
    assert_eq!(position.will, [55, 45]);
}

#[test]
fn it_brings_two_forces_against_an_enemy_that_neither_would_attack_alone() {
    let attacks = |forces: &[_]| {
        first_turn(forces, "")
            .0
            .into_iter()
            .filter(|line| line.starts_with("attack"))
            .collect::<Vec<_>>()
    };
    let (left, right, enemy) = (("A1", "0203", 9), ("A2", "0207", 9), ("B1", "0505", 12));
    assert_eq!(attacks(&[left, enemy]), [""; 0]);
    assert_eq!(attacks(&[left, right, enemy]), ["attack 0505 with A1 and A2"]);
}

#[test]
fn it_marches_back_into_supply() {
    let (_, position) = first_turn(&[("A1", "1005", 12), ("B1", "2405", 12)], "");
    assert!(position.forces[0].at.distance("0105".parse().unwrap()) <= 6);
}

#[test]
fn it_garrisons_a_place_that_a_raider_could_walk_into() {
    let place = r#"objectives = [{ at = "0505", value = 8, held_by = "austrian" }]"#;
    let (_, position) = first_turn(&[("A1", "0205", 6), ("B1", "1005", 4)], place);
    assert_eq!(position.forces[0].at.to_string(), "0505");
}

fn second_edition(places: &[(&str, &str)]) -> String {
    let place =
        |(at, side): &(_, _)| format!(r#"{{ at = "{at}", value = 8, held_by = "{side}" }}"#);
    let places: Vec<_> = places.iter().map(place).collect();
    format!("edition = 2\nobjectives = [{}]", places.join(", "))
}

#[test]
fn it_detaches_to_claim_two_places_and_not_for_one() {
    let forces = [("Ax", "0205", 10), ("B1", "2405", 10)];
    let (lines, _) = first_turn(&forces, &second_edition(&[("0503", "italian")]));
    assert_eq!(lines, ["march Ax to 0503 staff"]);
    let (_, position) =
        first_turn(&forces, &second_edition(&[("0503", "italian"), ("0507", "italian")]));
    assert_eq!(["0503", "0507"].map(|at| position.steady_cf(at.parse().unwrap())), [5, 5]);
}

#[test]
fn it_holds_a_place_that_it_claims_and_delays_where_it_is_outnumbered() {
    let orders = |forces: &[_], places: &[_]| first_turn(forces, &second_edition(places)).0;
    let lines = orders(&[("A1", "0205", 12), ("B1", "0805", 12)], &[("0505", "italian")]);
    assert_eq!(lines.last().unwrap(), "standing defence hold for A1", "{lines:?}");
    let lines =
        orders(&[("A1", "0105", 4), ("B1", "0305", 20), ("B2", "0303", 9), ("B3", "0307", 9)], &[]);
    assert_eq!(lines.last().unwrap(), "standing defence delay for A1", "{lines:?}");
}

#[test]
fn a_raider_scatters_and_never_attacks() {
    let game = Operational::read(&Source::bundled("custoza-1866.toml").unwrap()).unwrap();
    let playout = OpponentOf(Arc::new(game)).play_out([Style::Baseline("raid"); 2], 1, 0);
    let tally = playout.unwrap().tally;
    let times = |rule| tally.times[tally.special_rules.iter().position(|it| *it == rule).unwrap()];
    assert!(times("detachment") > 2 && times("claim") > 0 && times("battle") == 0);
}
