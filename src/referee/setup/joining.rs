//! Taking a seat, and the start of the game.

use crate::channel::{Account, Player};
use crate::dice::Hash;
use crate::game::record::Act;
use crate::orders::Refusal;
use crate::referee::denied::{CommandError, denied};
use crate::referee::effects::Note;
use crate::referee::people::occupant::Occupant;
use crate::referee::play::orders::THE_REFEREE;
use crate::referee::state::GameState;
use crate::referee::time::terms::spoken;
use crate::report::one_line;
use crate::report::without_links;
use crate::rules::Seat;
use jiff::SignedDuration;

const LONGEST_TEXT: usize = 500;

/// A phrase or a reason, which the record will hold for anyone to read.
pub fn public_text(typed: &str) -> Result<String, String> {
    let text = one_line(&without_links(typed));
    if text.split(' ').any(|word| word.trim_matches('@').contains('@')) {
        return Err("It would put an address into the record, which anyone may read.".to_owned());
    }
    if text.chars().count() > LONGEST_TEXT {
        return Err(format!("It may have {LONGEST_TEXT} characters at most."));
    }
    Ok(text)
}

/// Puts a player in a seat, with a code of their own. The computer and the command line join at once.
pub fn seat_player(
    state: &mut GameState,
    seat: Seat,
    player: Player,
    phrase: Option<&str>,
) -> anyhow::Result<()> {
    let phrase = phrase.map(public_text).transpose();
    let phrase = phrase.map_err(|why| denied(format!("that phrase will not do. {why}")))?;
    let phrase = match player {
        Player::Person(_) | Player::Open(_) => None,
        Player::Computer(_) => {
            crate::registry::computer(&*state.game.scenario).map_err(denied)?;
            Some(String::new())
        }
        Player::Local => {
            Some(phrase.filter(|phrase| !phrase.is_empty()).unwrap_or(Hash::random()?.to_string()))
        }
    };
    let is_another = state.seats[seat].player != player;
    let last = std::mem::replace(&mut state.seats[seat], Occupant::new(player));
    let details = &mut state.seats[seat].details;
    (details.phrase, details.code) = (phrase, last.details.code);
    if is_another {
        state.controls.clock.seats[seat] = Default::default();
    }
    (state.effects.new_codes[seat], state.effects.newly_seated[seat]) = (true, true);
    Ok(())
}

/// Gives a seat to another account of the same member, with a new code and the current report.
pub fn readdress(state: &mut GameState, seat: Seat, account: Account) {
    state.seats[seat].player = Player::Person(account);
    state.controls.clock.reached(seat, state.now);
    (state.effects.new_codes[seat], state.effects.resent[seat]) = (true, !state.is_over());
}

/// The account's own seat if it has yet to join, or else the open one.
pub fn seat_on_offer(state: &GameState, account: &Account) -> anyhow::Result<Seat> {
    let open = |seat: &Seat| state.seats[*seat].player == Player::Open(account.channel);
    Err(denied(match state.seat_of(account).ok().or(Seat::BOTH.into_iter().find(open)) {
        _ if state.is_over() => "this challenge is closed",
        None => "both sides of this game belong to others; offer a challenge of your own",
        Some(seat) if has_joined(state, seat) => "you have already joined this game",
        Some(seat) => return Ok(seat),
    }))
}

fn has_joined(state: &GameState, seat: Seat) -> bool {
    state.has_started() || state.seats[seat].details.phrase.is_some()
}

/// Whoever gives no phrase gets the hash of their message's id.
pub fn join(
    state: &mut GameState,
    seat: Seat,
    phrase: &str,
    message_id: &str,
) -> Result<(), Refusal> {
    if has_joined(state, seat) {
        return Err(Refusal::new("Joining", "You have already joined this game."));
    }
    let phrase = public_text(phrase)
        .map_err(|why| Refusal::new("Joining", "That phrase will not do.").hint(why))?;
    let phrase = if phrase.is_empty() { Hash::of(message_id).to_string() } else { phrase };
    state.seats[seat].details.phrase = Some(phrase);
    state.effects.notes.push(Note::Joined { side: state.side(seat) });
    let lines = std::mem::take(&mut state.seats[seat].details.kept_talk);
    let said = Note::Said { side: state.side(seat.other()), lines: lines.clone(), kept: false };
    state.effects.notes.extend((!lines.is_empty()).then_some(said));
    Ok(())
}

pub fn start_if_ready(state: &mut GameState) -> anyhow::Result<()> {
    let phrases = state.seats.each_ref().map(|seat| seat.details.phrase.clone());
    let is_past = state.has_started() || state.is_over() || state.controls.wait.is_some();
    if let (false, [Some(a), Some(b)]) = (is_past, phrases) {
        state.effects.notes.retain(|note| !matches!(note, Note::Joined { .. }));
        state.host(|host| host.start([a, b])).map_err(anyhow::Error::msg)?;
    }
    Ok(())
}

/// Sends these seats their invitations again.
pub fn remind_invited(state: &mut GameState, seats: &[Seat], left: SignedDuration) {
    let Some(first) = seats.first() else { return };
    seats.iter().for_each(|seat| state.effects.resent[*seat] = true);
    state.effects.reminded = Some(*first);
    state.effects.notes.push(Note::Unanswered { left: spoken(left) });
}

/// The record names the side that has not joined, if the other has: in a tournament, it has lost.
pub fn expire_invitation(state: &mut GameState) -> anyhow::Result<()> {
    let joined = Seat::BOTH.into_iter().find(|seat| has_joined(state, *seat));
    state.record_act(
        Act::Adjourn,
        THE_REFEREE,
        "The invitation has expired.",
        joined.map(Seat::other),
    )
}

/// Ends a game that has not started.
pub fn decline(state: &mut GameState, seat: Seat) -> Result<(), CommandError> {
    if state.has_started() {
        let late = Refusal::new("Joining", "The game has started, so it is too late to decline.");
        return Err(late
            .hint("To leave it, send \"resign\"; to turn down a request, do nothing.")
            .into());
    }
    Ok(state.record_act(
        Act::Adjourn,
        &state.side_name(seat),
        "The invitation was declined.",
        Some(seat),
    )?)
}
