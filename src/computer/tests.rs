use super::Style;
use crate::game::simulate::Totals;
use crate::registry;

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
    let turns = u64::from(scenario.heading().turns.unwrap());
    assert_eq!((totals.turns, totals.decisions), (turns, turns * 2));
}
