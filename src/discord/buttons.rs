//! The buttons under a public post. The newest post has all that can be pressed, and older ones lose theirs.

use super::controls::{Action, Control, Labels};
use super::venue::PostedGame;
use crate::channel::Channel;
use crate::referee::Topic;
use crate::report::Shortcut;
use crate::rules::Seat;
use crate::store::members::Member;
use serenity::all::CreateButton;

/// In rows.
pub fn live_buttons(labels: &Labels, game: &PostedGame) -> Vec<Vec<CreateButton>> {
    let state = &game.state;
    let button = |act, label: &str| Control::new(act, &game.id, game.step()).button(label);
    // Part of a turn is not posted, so most must outlast the step that they were made at.
    let lasting = |act, label: &str| Control::lasting(act, &game.id).button(label);
    match (state.has_started(), state.is_over()) {
        (false, true) => return Vec::new(),
        (false, false) => {
            let (accept, decline) = (&labels.accept, &labels.decline);
            return vec![vec![button(Action::Accept, accept), button(Action::Decline, decline)]];
        }
        (true, true) => {
            let rematch = labels.shortcut(&Shortcut::Rematch(game.id.clone()));
            return vec![vec![rematch, lasting(Action::Dice, &labels.dice)]];
        }
        (true, false) => {}
    }
    let is_here = |seat: Seat| {
        let is_linked = |it: &Member| it.account(Channel::Discord).is_some();
        game.player(seat).channel() == Some(Channel::Discord)
            || state.seats[seat].member.as_ref().is_some_and(is_linked)
    };
    let mut usual = Vec::new();
    if state.controls.pause.is_none() && state.to_move().is_some_and(is_here) {
        usual.extend([lasting(Action::Turn, &labels.turn), lasting(Action::Write, &labels.write)]);
    }
    usual.extend([lasting(Action::Status, &labels.status), lasting(Action::Dice, &labels.dice)]);

    let topics =
        [(Topic::Undo, &labels.undo), (Topic::Pause, &labels.pause), (Topic::Watch, &labels.watch)];
    let is_open = |(topic, _): &(Topic, _)| {
        state.controls.proposals.iter().any(|(by, it)| it.topic() == *topic && is_here(by.other()))
    };
    let open: Vec<_> = topics.into_iter().filter(is_open).collect();
    let answers = open.iter().map(|&(topic, name)| {
        let label =
            |word: &str| if open.len() > 1 { format!("{word}: {name}") } else { word.to_owned() };
        // At another step, a request to undo would be for other orders.
        let agree = match topic {
            Topic::Undo => button(Action::Agree(topic), &label(&labels.agree)),
            _ => lasting(Action::Agree(topic), &label(&labels.agree)),
        };
        vec![agree, lasting(Action::Refuse(topic), &label(&labels.refuse))]
    });
    let draw = game.draw_offer().filter(|by| is_here(by.other()));
    let draw = draw.map(|_| vec![lasting(Action::Offer, &labels.accept_draw)]);
    answers.chain(draw).chain([usual]).collect()
}
