//! The sentence or two with which a report opens.

use super::state::send;
use super::*;
use crate::referee::play::handle::Handled;

fn started(scenario: Arc<dyn crate::game::Scenario>) -> GameState {
    let new = NewGame::new(scenario, players().map(Player::Person), Terms::default());
    let mut state = new.create("game", secrets("chain", "deck"), Timestamp::UNIX_EPOCH).unwrap();
    send(&mut state, A, "join one");
    send(&mut state, B, "join two");
    state
}

#[test]
fn every_turn_of_a_game_is_summed_up_in_two_short_sentences_at_most() {
    let templates = Templates::bundled();
    let first_edition = include_str!("../../../tests/fixtures/released/0.1.0/operational.toml");
    for (scenario, somewhere) in [
        (registry::bundled("custoza-1866").unwrap(), " CF to the defenders' "),
        (
            registry::read(&Source::new("old.toml", first_edition)).unwrap(),
            " CF to the defenders' ",
        ),
        (registry::bundled("calatafimi").unwrap(), "They scored "),
    ] {
        let (mut state, mut all) = (started(scenario), String::new());
        assert_eq!(templates.summary(&state.game, Audience::Public), "");
        for _ in 0..30 {
            let Some(seat) = state.to_move() else { break };
            let orders = state.game.table.as_ref().unwrap().board.example().join("\n");
            assert!(matches!(send(&mut state, seat, &orders).1, Handled::Accepted));
            let told = templates.summary(&state.game, Audience::Public);
            assert!(told.starts_with("The ") && told.len() < 280, "{told}");
            assert!(told.matches(". They ").count() <= 1 && !told.contains(" none"), "{told}");
            all += &told;
        }
        has(&all, somewhere);
    }
}

#[test]
fn a_turn_is_told_to_its_own_player_as_theirs_and_gives_way_to_the_next_once_that_has_begun() {
    let templates = Templates::bundled();
    let mut state = started(registry::bundled("tabletop-1848").unwrap());
    send(&mut state, A, "march; march forced; rally; will -5; note V Corps to Custoza; done");
    let deeds = "threw dice for 2 marches and 1 rally, and changed National Will.";
    let told = |state: &GameState, seat: Seat| templates.summary(&state.game, seat.into());
    assert_eq!(
        told(&state, B),
        format!("The Austrians {deeds} They noted \"V Corps to Custoza\".")
    );
    assert_eq!(told(&state, A), format!("You {deeds} You noted \"V Corps to Custoza\"."));
    send(&mut state, B, "supply");
    assert_eq!(told(&state, A), "The Italians threw dice for 1 supply check.");
}
