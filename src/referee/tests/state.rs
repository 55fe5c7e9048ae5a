//! A game as a plain value, with no database, runtime or channel.

use super::*;
use crate::referee::play::handle::{Handled, Speaker, handle_message};
use crate::referee::play::message::Message;

pub fn send(state: &mut GameState, seat: Seat, text: &str) -> (Message, Handled) {
    let message = Message::read("id", &Content::Text(text.to_owned()), true, &*state.game.scenario);
    let speaker =
        Speaker { seat, via: Channel::Mail.via(), door: None, stand_in: None, offset: None };
    let handled = handle_message(state, &Club::default(), &speaker, &message).unwrap();
    (message, handled)
}

#[test]
fn a_game_is_played_as_a_plain_value_which_a_preview_or_a_refusal_leaves_alone() {
    let new = NewGame::new(goito(), players().map(Player::Person), Terms::default());
    let mut state = new.create("game", secrets("chain", "deck"), Timestamp::UNIX_EPOCH).unwrap();
    for (seat, text) in [(A, "join one"), (B, "join two"), (A, DETACH)] {
        assert!(matches!(send(&mut state, seat, text).1, Handled::Accepted));
    }
    let before = state.record().unwrap();
    assert!(matches!(send(&mut state, A, "undo; check; say hello").1, Handled::Previewed(_)));
    assert!(matches!(send(&mut state, A, "undo; pause; resume").1, Handled::Refused(_)));
    assert!(state.controls.proposals.is_empty() && state.effects.notes.is_empty());
    assert_eq!(state.record().unwrap(), before);
    send(&mut state, A, "undo");
    has(&state.record().unwrap(), "rollback");
}
