//! A player's message, carried out whole or not at all.

use super::consent::{agree, propose, propose_watcher, resume, undo};
use super::message::{Command, Message};
use super::moderation::{look_at_hand, stand_in};
use super::orders::run_orders;
use crate::game::Preview;
use crate::game::record::{Act, Via};
use crate::orders::{Line, Refusal, RefusedLine};
use crate::referee::denied::{CommandError, refuse};
use crate::referee::effects::Note;
use crate::referee::people::club::Club;
use crate::referee::setup::joining::{decline, join, start_if_ready};
use crate::referee::state::{GameState, Proposal};
use crate::referee::time::deadlines::{go_away, heard_from};
use crate::report::one_line;
use crate::rules::Seat;

/// Who a message is from, once that has been established.
pub struct Speaker<'a> {
    pub seat: Seat,
    pub via: Via,
    /// The host's reason, if the command line speaks for a seat that is played elsewhere.
    pub stand_in: Option<&'a str>,
    /// Their offset from UTC in seconds, if the channel shows it.
    pub offset: Option<i32>,
}

pub enum Handled {
    Accepted,
    /// With what its orders would do, if it has any.
    Previewed(Option<Preview>),
    Refused(Vec<RefusedLine>),
}

pub fn handle_message(
    state: &mut GameState,
    club: &Club,
    speaker: &Speaker,
    message: &Message,
) -> anyhow::Result<Handled> {
    let (seat, mut refused) = (speaker.seat, message.unreadable.clone());
    if speaker.stand_in.is_none() {
        heard_from(state, seat, speaker.offset);
        state.effects.answered = Some(seat);
    }
    let preview =
        rehearse(state, seat, message).map_err(|more| refused.extend(more)).ok().flatten();

    let mut trial = state.clone();
    let acts = !message.orders.is_empty() || !message.commands.is_empty();
    if let Some(reason) = speaker.stand_in.filter(|_| acts) {
        stand_in(&mut trial, Act::OrderFor, seat, reason)?;
    }
    for (line, command) in &message.commands {
        match run_command(&mut trial, club, seat, command, message) {
            Ok(()) => {}
            Err(CommandError::Refused(refusal)) => refused.push(line.refused(refusal)),
            Err(CommandError::Failed(error)) => return Err(error),
        }
    }
    let stands = refused.is_empty() && !message.check;
    if stands {
        // Nothing can refuse the message from here on, so only now are real dice thrown.
        *state = trial;
        start_if_ready(state)?;
        run_orders(state, seat, &message.orders, speaker.via)?;
        state.effects.new_codes[seat] |= speaker.stand_in.is_none();
    }
    if let Some(reason) = speaker.stand_in.filter(|_| !(stands && acts)) {
        look_at_hand(state, seat, reason)?;
    }
    refused.sort_by_key(|line| line.line);
    Ok(match (stands, refused.is_empty()) {
        (true, _) => Handled::Accepted,
        (_, true) => Handled::Previewed(preview),
        (_, false) => Handled::Refused(refused),
    })
}

fn rehearse(
    state: &GameState,
    seat: Seat,
    message: &Message,
) -> Result<Option<Preview>, Vec<RefusedLine>> {
    let Some(first) = message.orders.first() else { return Ok(None) };
    let any_time = |line: &Line| matches!(line.verb(), "draw" | "resign" | "standing");
    let is_no_move = message.orders.iter().all(any_time) && state.controls.stuck.is_none();
    let refusal = match (&state.game.table, state.controls.pause) {
        _ if state.is_over() => Refusal::new("Orders", "The game is over."),
        (None, _) if state.awaits(seat) => Refusal::new("Joining", "The game has not started.")
            .hint("Send \"join\" and a few words of your own."),
        (None, _) => Refusal::new("Joining", "The game starts when your opponent has joined."),
        (_, Some(pause)) if !message.check && !is_no_move => {
            let by =
                if pause.agreed { "Send \"resume\" first." } else { "A moderator must resume it." };
            Refusal::new("Deadlines", "The game is paused.").hint(by)
        }
        (Some(table), _) => return table.rehearse(seat, &message.orders).map(Some),
    };
    Err(vec![first.refused(refusal)])
}

fn run_command(
    state: &mut GameState,
    club: &Club,
    seat: Seat,
    command: &Command,
    message: &Message,
) -> Result<(), CommandError> {
    let alone = message.orders.is_empty();
    match command {
        Command::Say(text) => say(state, seat, text)?,
        Command::NewCode => {
            (state.effects.new_codes[seat], state.effects.aliases_revoked) = (true, Some(seat));
        }
        Command::Zone(zone) => {
            state.seats[seat].set_zone(zone.clone());
            state.effects.preferences_changed = Some(seat);
        }
        _ if state.is_over() => refuse("Orders", "The game is over, and an ending is final.")?,
        Command::Join(phrase) => join(state, seat, phrase, &message.id)?,
        Command::Decline => decline(state, seat)?,
        _ if !state.has_started() => refuse("Joining", "The game has not started.")?,
        Command::Away(when) => go_away(state, seat, when, club.zone_of(Some(&state.seats[seat])))?,
        Command::Resume => resume(state, seat)?,
        Command::Undo => undo(state, seat, alone)?,
        Command::Pause => propose(state, seat, Proposal::Pause, alone)?,
        Command::Watch(who) if club.is_own(who) => {
            refuse("Consent", "That is the referee's own address.")?
        }
        Command::Watch(who) => propose_watcher(state, seat, who, message.opted_out.contains(who))?,
        Command::Agree(topic) => agree(state, seat, *topic, alone)?,
    }
    Ok(())
}

fn say(state: &mut GameState, seat: Seat, text: &str) -> Result<(), CommandError> {
    if state.is_over() && !state.has_started() {
        return refuse("Joining", "The invitation is withdrawn, so nothing is passed on.");
    }
    let lines = text.lines().map(one_line).collect();
    state.effects.notes.push(Note::Said { side: state.side(seat), lines });
    Ok(())
}
