use super::playout::{Random, play};

use super::{Style, Tally};
use crate::dice::Seeded;
use crate::game::record::begins_turn;
use crate::registry;
use crate::rules::tactical::Tactical;
use crate::rules::{CaseOpening, RuleSet, Seat, Source};
use crate::simulation::Totals;

#[test]
fn a_series_of_games_repeats_from_its_seed_on_any_number_of_threads() {
    let computer = registry::computer(&*registry::bundled("custoza-1848").unwrap()).unwrap();
    let series = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let play = |game| computer.play_out([Style::Computer, Style::Random], seed, game);
        pool.install(|| Totals::over(4, play)).unwrap()
    };
    let first = series(1, 1);
    assert_eq!(first, series(1, 3));
    assert_ne!(first, series(2, 1));
    assert_eq!(first.wins[0] + first.wins[1] + first.draws, 4);
}

#[test]
fn idle_sides_only_end_their_turns() {
    let scenario = registry::bundled("custoza-1848").unwrap();
    let playout = registry::computer(&*scenario).unwrap().play_out([Style::Idle; 2], 1, 0);
    let totals = Totals::from(playout.unwrap());
    assert!(totals.turns >= scenario.heading().turns.unwrap().into());
    assert_eq!(totals.decisions, totals.turns * 2);
}

#[test]
fn the_view_that_the_computer_is_given_holds_its_own_hand_and_not_the_other() {
    let scenario = registry::bundled("calatafimi").unwrap();
    let view = |own: &str, other: &str| {
        let hands = [(Seat::A, own), (Seat::B, other)];
        let hands = hands.map(|(seat, card)| (scenario.side(seat).into(), vec![card.into()]));
        let opening = CaseOpening { to_move: Some(Seat::A), turn: None, hands: hands.into() };
        scenario.open_case(&opening).unwrap().view()
    };
    assert_eq!(view("forward", "bombard"), view("forward", "probe left"));
    assert_ne!(view("forward", "bombard"), view("probe left", "bombard"));
}

#[test]
fn a_campaigns_length_is_that_of_all_its_battles() {
    let rules = Tactical::read(&Source::bundled("garibaldi-1860.toml").unwrap()).unwrap();
    let begun = std::cell::Cell::new(0);
    let count = |event: &_, _: &mut Tally| {
        begun.set(begun.get() + u32::from(begins_turn(&serde_json::json!(event))));
    };
    let [mut a, mut b] = [Random::default(), Random::default()];
    let playout = play(&rules, [&mut a, &mut b], &mut Seeded::new(1, 0), Tally::default(), count);
    assert_eq!(playout.unwrap().turns, begun.get());
}
