use super::mind::Thinker;
use super::playout::{Random, Strategy, play};
use super::{Computer, Effort, Style, Tally, Thought};
use crate::dice::Seeded;
use crate::game::record::begins_turn;
use crate::registry;
use crate::rules::operational::Operational;
use crate::rules::tactical::Tactical;
use crate::rules::{CaseOpening, RuleSet, Seat, Source};
use crate::simulation::Totals;
use std::sync::Arc;

/// Enough to search, and quick in an unoptimised build.
fn brief() -> Effort {
    "20".parse().unwrap()
}

fn bundled<R: RuleSet>(id: &str) -> R {
    R::read(&Source::bundled(&format!("{id}.toml")).unwrap()).unwrap()
}

/// The orders of one turn, as far as its first die.
fn opening<R: Computer + RuleSet>(
    rules: &Arc<R>,
    position: &R::Position,
    effort: Effort,
) -> String {
    let mut view = position.clone();
    rules.conceal(&mut view, rules.status(position).to_move.into());
    let mut mind = Thinker::new(rules, Thought::new(R::PLANNER, Seeded::new(5, 0)), effort);
    super::Mind::message(&mut mind, serde_json::json!(view)).unwrap()
}

/// Plays a game by the heuristics, and shows `check` the start of each of its first turns.
fn turns<R: Computer>(rules: &Arc<R>, most: u32, mut check: impl FnMut(&R::Position)) {
    let (mut luck, mut begun) = (Seeded::new(3, 0), 0);
    let mut position = rules.open(&mut luck, &mut Vec::new());
    let mut mind = Thinker::new(rules, Thought::new(R::PLANNER, Seeded::new(4, 0)), Effort::EASY);
    while begun < most && rules.status(&position).outcome.is_none() {
        if rules.status(&position).turns_begun > begun {
            begun += 1;
            check(&position);
        }
        let (order, _) = mind.order(rules, &position, &mut luck).unwrap();
        rules.apply(&mut position, &order, &mut luck, &mut Vec::new()).unwrap();
    }
}

#[test]
fn the_search_departs_from_the_heuristics_and_never_looks_at_the_other_hand() {
    let (rules, mut departures) = (Arc::new(bundled::<Tactical>("palermo")), 0);
    let (deck, mut rng) = (rules.battles[0].numbers.deck(), Seeded::new(6, 0));
    turns(&rules, 5, |position| {
        let mut swapped = position.clone();
        swapped.hands[position.mover.enemy()].fill_with(|| Some(deck[rng.below(deck.len())]));
        let imagined = |view| rules.imagine(view, &mut Seeded::new(1, 1));
        assert_eq!(imagined(position), imagined(&swapped));
        let orders = opening(&rules, position, brief());
        assert_eq!(orders, opening(&rules, &swapped, brief()));
        departures += u32::from(orders != opening(&rules, position, Effort::EASY));
    });
    assert!(departures > 0);
}

#[test]
fn in_the_fog_moving_the_forces_that_it_has_not_seen_changes_none_of_its_orders() {
    let rules = Arc::new(bundled::<Operational>("solferino-1859").in_fog().unwrap());
    let mut swaps = 0;
    turns(&rules, 3, |position| {
        let (known, mut swapped) =
            (rules.board(position).known_to(Some(position.to_move)), position.clone());
        let mut hidden: Vec<_> = swapped
            .forces
            .iter_mut()
            .filter(|it| it.side != position.to_move && known.is_unseen(it.at))
            .collect();
        if let [first, .., last] = &mut hidden[..] {
            std::mem::swap(&mut first.at, &mut last.at);
        }
        swaps += u32::from(swapped != *position);
        assert_eq!(opening(&rules, position, brief()), opening(&rules, &swapped, brief()));
    });
    assert!(swaps > 0);
}

#[test]
fn the_search_plays_to_the_end_in_the_fog_and_by_the_first_edition() {
    let foggy = registry::bundled("custoza-1848").unwrap().in_fog().unwrap();
    let first_edition =
        Source::new("valley", include_str!("../../tests/fixtures/crowded-valley.toml"));
    for scenario in [foggy, registry::read(&first_edition).unwrap()] {
        let styles = [Style::Computer(brief()), Style::Idle];
        let playout = registry::computer(&*scenario).unwrap().play_out(styles, 1, 0).unwrap();
        assert!(playout.decisions > 2 * u64::from(playout.turns));
    }
}

#[test]
fn an_effort_is_a_level_or_a_percentage_and_a_player_may_choose_only_a_level() {
    use crate::channel::Player;
    assert_eq!([" Hard", "600", "600%"].map(|it| it.parse()), [const { Ok(Effort::HARD) }; 3]);
    assert!("10001".parse::<Effort>().is_err() && Effort::level("50").is_err());
    for typed in ["computer:easy", "Easy computer", "the computer, on easy", "computer (easy)"] {
        assert_eq!(Player::parse(typed), Ok(Player::Computer(Effort::EASY)), "{typed}");
    }
    assert!(Player::parse("computer:brutal").unwrap_err().contains("easy, normal or hard"));
    assert!(Player::parse("computer@hard").is_ok_and(|it| !it.is_computer()));
    for (_, effort) in Effort::LEVELS {
        let player = Player::Computer(effort);
        assert_eq!(Player::stored(player.kind(), player.stored_address().into()).unwrap(), player);
        assert_eq!(Player::parse(&player.to_string()), Ok(player));
    }
}

#[test]
fn a_series_of_games_repeats_from_its_seed_on_any_number_of_threads() {
    let computer = registry::computer(&*registry::bundled("custoza-1848").unwrap()).unwrap();
    let series = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let play = |game| computer.play_out([Style::Computer(brief()), Style::Random], seed, game);
        pool.install(|| Totals::over(2, play)).unwrap()
    };
    let first = series(1, 1);
    assert_eq!(first, series(1, 3));
    assert_ne!(first, series(2, 1));
    assert_eq!(first.wins[0] + first.wins[1] + first.draws, 2);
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
