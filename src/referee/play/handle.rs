//! A player's message, carried out whole or not at all.

use super::consent::{
    OPTED_OUT, agree, propose, propose_watcher, resume, stop_sharing, turn_down, undo,
};
use super::message::{Command, Message};
use super::moderation::{look_at_hand, stand_in};
use super::orders::{pass, run_orders};
use super::talk::say;
use super::views::refused_views;
use super::witnessing::interrupt;
use crate::channel::Account;
use crate::game::record::Door;
use crate::game::record::{Act, Via, may_interrupt};
use crate::game::{Preview, Table};
use crate::orders::{Line, Refusal, RefusedLine, key};
use crate::referee::denied::{CommandError, refuse};
use crate::referee::effects::Topic;
use crate::referee::people::club::Club;
use crate::referee::setup::joining::{decline, join, start_if_ready};
use crate::referee::state::{GameState, Proposal};
use crate::referee::time::deadlines::{go_away, heard_from};
use crate::referee::witness_wait::WAITING;
use crate::rules::Seat;

/// Who a message is from, once that has been established.
pub struct Speaker<'a> {
    pub seat: Seat,
    pub via: Via,
    pub door: Option<Door>,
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
    // With no `serve` running, a message is the only way to have the witness asked again.
    state.controls.wait.iter_mut().for_each(|wait| wait.next_try = None);
    let preview =
        rehearse(state, seat, message).map_err(|more| refused.extend(more)).ok().flatten();
    // A view shows the board as the orders leave it, so it cannot be judged beside faulty ones.
    if !message.views.is_empty() && (preview.is_some() || message.orders.is_empty()) {
        refused.extend(refused_views(
            state.table_after(preview.as_ref()).as_ref(),
            seat,
            &message.views,
        ));
    }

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
    let orders = without_repeated_draws(state, seat, &message.orders);
    if refused.is_empty() && speaker.via != Via::CommandLine {
        let first = message.orders.first().or(message.commands.first().map(|(line, _)| line));
        let past_limit = charge(&mut trial, seat, &orders).err().zip(first);
        refused.extend(past_limit.map(|(refusal, line)| line.refused(refusal)));
    }
    let stands = refused.is_empty() && !message.check;
    if stands {
        // Nothing can refuse the message from here on, so only now are real dice thrown.
        let before = std::mem::replace(state, trial);
        state.effects.draw_repeated = orders.len() < message.orders.len();
        if !orders.is_empty() && before.controls.wait.is_none() {
            state.game.progress.doors[seat] = speaker.door;
        }
        start_if_ready(state)?;
        match before.controls.wait {
            Some(_) => interrupt(state, seat, &orders, speaker.via)?,
            None => run_orders(state, seat, &orders, speaker.via)?,
        }
        if let (None, Some(wait)) = (&before.controls.wait, &mut state.controls.wait) {
            (wait.sender, wait.spares_opponent) =
                (state.effects.answered, state.effects.spared.is_some());
            state.effects.receipt_deferred = wait.sender.filter(|_| message.needs_only_a_report());
        }
        state.effects.new_codes[seat] |=
            speaker.stand_in.is_none() && !message.asks_only_for_views();
        let agrees = message.commands.iter().any(|(_, it)| matches!(it, Command::Agree(_)));
        if state.decision() != before.decision() {
            state.effects.spared = None;
        } else if state.to_move() == Some(seat.other()) && !agrees {
            let ((from, to), step) = (before.controls.only_offers, before.game.progress.lines);
            state.controls.only_offers =
                (if to == step { from } else { step }, state.game.progress.lines);
        }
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

/// An offer that already stands is not made again.
fn without_repeated_draws(state: &GameState, seat: Seat, orders: &[Line]) -> Vec<Line> {
    let mut offered = state.game.table.as_ref().and_then(Table::draw_offer) == Some(seat);
    let is_new = |line: &&Line| line.verb() != "draw" || !std::mem::replace(&mut offered, true);
    orders.iter().filter(is_new).cloned().collect()
}

/// Counts a message against its seat's limits, once its commands have run on `trial`. No limit keeps
/// a player from finishing a turn or the game.
fn charge(trial: &mut GameState, seat: Seat, orders: &[Line]) -> Result<(), Refusal> {
    let offered = trial.game.table.as_ref().and_then(Table::draw_offer) == Some(seat.other());
    let ends_game = |line: &Line| line.verb() == "resign" || (offered && line.verb() == "draw");
    let (moves, now) = (trial.to_move() == Some(seat) && !orders.is_empty(), trial.now);
    let has_news = trial.effects.moved() || !trial.effects.notes.is_empty();
    if orders.iter().any(ends_game) || (orders.is_empty() && !has_news) {
        return Ok(());
    }
    let words = |lines: &[Line]| lines.iter().map(|line| key(&line.text)).collect::<Vec<_>>();
    if let Err(past_share) = trial.controls.usage[seat].check_share()
        && (!orders.is_empty() || trial.effects.moved())
        && !(moves && words(orders) == words(&pass(trial)))
    {
        return Err(past_share);
    }
    match trial.controls.usage[seat].count_message(now) {
        // The report at the end of the turn tells all of it.
        Err(_) if moves && !has_news => trial.effects.spared = Some(seat.other()),
        counted => counted?,
    }
    Ok(())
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
        _ if state.controls.wait.is_some()
            && !(state.has_started() && message.orders.iter().all(may_interrupt)) =>
        {
            Refusal::new("Deadlines", WAITING)
                .hint("Orders already given stand. Wait for the report.")
        }
        (None, _) if state.awaits(seat) => Refusal::new("Joining", "The game has not started.")
            .hint("Send \"join\" and a few words of your own."),
        (None, _) => Refusal::new("Joining", "The game starts when your opponent has joined."),
        (_, Some(pause)) if !message.check && !is_no_move => {
            let by =
                if pause.agreed { "Send \"resume\" first." } else { "A moderator must resume it." };
            Refusal::new("Deadlines", "The game is paused.").hint(by)
        }
        _ if !message.faults.is_empty() => return Err(message.faults.clone()),
        (Some(table), _) if message.check => return table.preview(seat, &message.orders).map(Some),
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
        Command::TextOnly(wanted) => {
            let occupant = &mut state.seats[seat];
            let by_mail = occupant.player.account().is_some_and(Account::gets_letters);
            let Some(member) = occupant.member.as_mut().filter(|_| by_mail) else {
                return refuse("Mail", "\"text only\" is for a player whose reports come by mail.");
            };
            member.text_only = *wanted;
            state.effects.preferences_changed = Some(seat);
        }
        Command::Links(wanted) => {
            let Some(member) = &mut state.seats[seat].member else {
                return refuse("The board", "Links are for a player by mail or on Discord.");
            };
            member.no_links = !wanted;
            state.effects.preferences_changed = Some(seat);
        }
        Command::MyGames | Command::Share if club.board.is_none() => {
            refuse("The board", "This referee's host has not set up the board.")?
        }
        Command::MyGames
            if !state.seats[seat].player.account().is_some_and(Account::gets_letters) =>
        {
            refuse("The board", "That link is sent by mail. On Discord, use /board.")?
        }
        Command::MyGames => {}
        Command::StopSharing => stop_sharing(state, seat)?,
        _ if state.is_over() => refuse("Orders", "The game is over, and an ending is final.")?,
        Command::Join(phrase) => join(state, seat, phrase, &message.id)?,
        Command::Decline => decline(state, seat)?,
        _ if !state.has_started() => refuse("Joining", "The game has not started.")?,
        Command::Away(when) => go_away(state, seat, when, club.zone_of(Some(&state.seats[seat])))?,
        Command::Resume
        | Command::Undo
        | Command::Pause
        | Command::Agree(Topic::Undo | Topic::Pause)
            if state.controls.wait.is_some() =>
        {
            refuse("Deadlines", WAITING)?
        }
        Command::Resume => resume(state, seat)?,
        Command::Undo => undo(state, seat, alone)?,
        Command::Pause => propose(state, seat, Proposal::Pause, alone)?,
        Command::Watch(who) if club.is_own(who) => {
            refuse("Consent", "That is the referee's own address.")?
        }
        Command::Watch(who) => propose_watcher(state, seat, who, message.opted_out.contains(who))?,
        Command::Share if state.controls.sharing.is_on => {
            refuse("Consent", "This game is shared already. The link is on the board, under More.")?
        }
        Command::Share => propose(state, seat, Proposal::Share, true)?,
        Command::Agree(topic) => agree(state, seat, *topic, alone)?,
        Command::Refuse(topic) => turn_down(state, seat, *topic)?,
    }
    // A spectator may have opted out since they were proposed.
    if state.effects.new_watchers.iter().any(|watcher| message.opted_out.contains(watcher)) {
        return refuse("Consent", OPTED_OUT);
    }
    Ok(())
}
