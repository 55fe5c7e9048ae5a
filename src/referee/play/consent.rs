//! What may need both players' word: a take-back, a pause, or a spectator.
//!
//! `alone` says that the message holds none of the game's own orders.

use super::rollback::{game_after, replayed_past, roll_back, standing_messages};
use crate::channel::{Account, Player};
use crate::game::record::{Act, Entry, Moderation, Rollback, begins_turn};
use crate::game::{Game, Record, Replay};
use crate::orders::Refusal;
use crate::referee::denied::{CommandError, refuse};
use crate::referee::effects::{Note, Topic};
use crate::referee::state::{Controls, GameState, Proposal, Sharing, decision};
use crate::referee::time::deadlines::return_to;
use crate::rules::Seat;

const MOST_WATCHERS: usize = 20;
/// By whom and why, as the record has it.
const AGREED_PAUSE: [&str; 2] = ["both players", "They agreed on it."];
pub const OPTED_OUT: &str = "That address has asked for no mail from this referee.";
const HALTED: &str = "A moderator has paused the game.";

pub fn is_agreed_pause(act: &Moderation) -> bool {
    [act.by.as_str(), &act.why] == AGREED_PAUSE
}

fn not_alone(what: &str) -> Result<(), CommandError> {
    refuse("Orders", &format!("{what} goes in a message with no other orders."))
}

/// Takes back the seat's last message if that showed nobody anything and buys no time, and otherwise asks to.
pub fn undo(state: &mut GameState, seat: Seat, alone: bool) -> Result<(), CommandError> {
    if !alone {
        return not_alone("\"undo\"");
    }
    if state.is_halted() {
        return refuse("Undo", HALTED);
    }
    let (text, side) = (state.record()?, state.side(seat));
    let record = Record::read(&text);
    let Some((number, _)) = standing_messages(&record).find(|(_, orders)| orders.side == side)
    else {
        return refuse("Undo", "You have no orders to take back.");
    };
    let to = number - 1;
    let only_theirs = record.lines.iter().skip(to as usize).all(|(line, _)| match &line.entry {
        Entry::Orders(orders) => orders.side == side && line.throws.is_empty(),
        Entry::Rollback(rollback) => rollback.is_free_undo_by(&*state.game.scenario, seat),
        _ => false,
    });
    let is_foggy = state.game.scenario.is_foggy();
    let (earlier, replay) =
        (only_theirs || is_foggy).then(|| replayed_past(state, &record, to)).transpose()?.unzip();
    let has_looked = is_foggy && replay.is_some_and(|replay| has_looked(&replay, to));
    if has_looked && state.seats[seat.other()].player.is_computer() {
        let why = "In a double-blind game the computer agrees to no undo that takes back a die, \
                   a sighting or the end of a turn.";
        return refuse("Undo", why);
    }
    let (before, drawn) = (state.decision(), state.game.progress.dice.drawn);
    let unseen = earlier.filter(|it| only_theirs && !has_looked && it.progress.dice.drawn == drawn);
    let Some(earlier) = unseen.filter(|earlier| return_to(state, decision(earlier))) else {
        return propose(state, seat, Proposal::Undo(to), alone);
    };
    take_back(state, seat, earlier, Rollback::FREE_UNDO, Vec::new());
    // The opponent's orders in the post mean what they did, unless the move has been taken from them.
    state.effects.new_codes[seat.other()] = state.decision() != before;
    Ok(())
}

/// Whether, in the fog, the lines after this one may have shown their side something.
fn has_looked(replay: &Replay<'_>, after: u32) -> bool {
    replay.lines().skip(after as usize).any(|line| {
        let events = line.entry.events();
        // The end of a turn shows whose supply lines are open.
        !line.throws.is_empty()
            || replay.game.scenario.needs_consent_to_undo(&events)
            || events.iter().any(begins_turn)
    })
}

fn take_back(state: &mut GameState, seat: Seat, earlier: Game, why: &str, agreed: Vec<String>) {
    let (by, side) = (state.side_name(seat), Some(state.side(seat).to_owned()));
    let to = earlier.progress.lines;
    roll_back(state, Rollback { by, side, why: why.to_owned(), to, agreed }, earlier)
}

/// Asking for the same pause or spectator as the opponent is agreeing. The computer agrees to whatever gets this far.
pub fn propose(
    state: &mut GameState,
    seat: Seat,
    proposal: Proposal,
    alone: bool,
) -> Result<(), CommandError> {
    let (topic, proposals) = (proposal.topic(), &mut state.controls.proposals);
    if topic == Topic::Pause && state.controls.pause.is_some() {
        return refuse("Deadlines", "The game is already paused.");
    }
    if topic != Topic::Undo && proposals.contains(&(seat.other(), proposal.clone())) {
        return agree(state, seat, topic, alone);
    }
    // A request that could be changed while its answer is in the post would win consent to something else.
    if proposals.iter().any(|(by, earlier)| *by == seat && earlier.topic() == topic) {
        let open =
            Refusal::new("Consent", "Your last request of that kind still waits for an answer.");
        return Err(open.hint("It lapses when your opponent next gives orders.").into());
    }
    let by_link = proposal == Proposal::Share;
    let spectator = proposal.spectator().map(|it| it.address.clone());
    // A club's older wording of the request then says so too.
    let spectator = spectator.or(by_link.then(|| "anyone with a link".to_owned()));
    proposals.push((seat, proposal));
    if state.seats[seat.other()].player.is_computer() {
        return agree(state, seat.other(), topic, alone);
    }
    state.effects.notes.push(Note::Proposed { side: state.side(seat), topic, spectator, by_link });
    Ok(())
}

pub fn propose_watcher(
    state: &mut GameState,
    seat: Seat,
    spectator: &Account,
    opted_out: bool,
) -> Result<(), CommandError> {
    let seats = &state.seats;
    let why = if opted_out {
        OPTED_OUT
    } else if state.watchers.contains(spectator) || state.seat_of(spectator).is_ok() {
        "That address already gets this game's reports."
    } else if seats[seat.other()].player.is_computer() && seats[seat].player != Player::Local {
        // Otherwise anyone could have the bot write to any address, on nobody's word but their own.
        "A spectator needs the word of two people, so a game against the computer has none."
    } else if state.watchers.len() >= MOST_WATCHERS {
        "A game may have 20 spectators at most."
    } else {
        return propose(state, seat, Proposal::Watch(spectator.clone()), true);
    };
    refuse("Consent", why)
}

/// Either player may do this alone.
pub fn stop_sharing(state: &mut GameState, seat: Seat) -> Result<(), CommandError> {
    let Controls { sharing, proposals, .. } = &mut state.controls;
    let was_asked = proposals.extract_if(.., |(_, it)| *it == Proposal::Share).count() > 0;
    if !std::mem::take(&mut sharing.is_on) && !was_asked {
        return refuse("Consent", "This game is not shared by a link.");
    }
    state.effects.notes.push(Note::NoLongerShared { side: state.side(seat) });
    Ok(())
}

/// Closes the opponent's request, which this seat answers.
fn answered(state: &mut GameState, seat: Seat, topic: Topic) -> Result<Proposal, Refusal> {
    let proposals = &mut state.controls.proposals;
    let open = proposals.iter().position(|(by, it)| *by != seat && it.topic() == topic);
    let none = || Refusal::new("Consent", "Your opponent has no such request open.");
    open.map(|open| proposals.remove(open).1).ok_or_else(none)
}

pub fn turn_down(state: &mut GameState, seat: Seat, topic: Topic) -> Result<(), CommandError> {
    answered(state, seat, topic)?;
    state.effects.notes.push(Note::Refused { side: state.side(seat), topic });
    Ok(())
}

pub fn agree(
    state: &mut GameState,
    seat: Seat,
    topic: Topic,
    alone: bool,
) -> Result<(), CommandError> {
    match answered(state, seat, topic)? {
        Proposal::Watch(spectator) => {
            state.effects.notes.push(Note::Watching { spectator: spectator.address.clone() });
            state.add_watcher(spectator);
        }
        Proposal::Share => {
            let agreement = state.controls.sharing.agreement + 1;
            state.controls.sharing = Sharing { is_on: true, agreement };
            state.controls.proposals.retain(|(_, it)| *it != Proposal::Share);
            state.effects.notes.push(Note::Shared);
        }
        _ if !alone => return not_alone("This agreement"),
        Proposal::Undo(_) if state.is_halted() => return refuse("Undo", HALTED),
        Proposal::Undo(to) => {
            let why = "They asked to take back their last message.";
            let earlier = game_after(state, &Record::read(&state.record()?), to)?;
            take_back(state, seat.other(), earlier, why, vec![state.side(seat).to_owned()]);
        }
        Proposal::Pause => {
            state.pause(!state.is_halted());
            state.record_act(Act::Pause, AGREED_PAUSE[0], AGREED_PAUSE[1], None)?;
        }
    }
    Ok(())
}

pub fn resume(state: &mut GameState, seat: Seat) -> Result<(), CommandError> {
    if state.controls.pause.is_none() {
        return refuse("Deadlines", "The game is not paused.");
    } else if state.is_halted() {
        return refuse("Deadlines", "Only a moderator can end this pause.");
    }
    state.end_pause();
    let why = "Either player may end an agreed pause.";
    Ok(state.record_act(Act::Resume, &state.side_name(seat), why, None)?)
}
