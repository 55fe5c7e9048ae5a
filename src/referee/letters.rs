//! The letters about a game, each made for one audience.

use super::calls::{calls, can_wait, draw_offered, move_passed, undo_asked};
use super::effects::Note;
use super::people::club::Club;
use super::play::message::{Command, Message, Question};
use super::play::rollback::{replayed, standing_messages};
use super::state::GameState;
use super::time::dates::written;
use super::time::terms::spoken;
use crate::channel::{Account, Player};
use crate::game::record::{Entry, Orders, RecordLine, begins_turn};
use crate::game::{Preview, Record};
use crate::orders::{Line, RefusedLine, closed};
use crate::registry::Sketch;
use crate::report::Grant;
use crate::report::{Block, Kind, Letter, Part, Templates, Urgency, paragraphs};
use crate::rules::{Audience, Seat};
use anyhow::Result;
use jiff::Timestamp;
use serde_json::{Value, json};

pub enum Recipient {
    /// The letter will carry the seat's code.
    Seat(Seat),
    /// The letter will carry the moderator's code.
    Moderator(Account),
    Other(Account),
}

/// Writes the letters of one game.
#[derive(Clone, Copy)]
pub struct Reporter<'a> {
    pub state: &'a GameState,
    pub templates: &'a Templates,
    pub club: &'a Club,
    /// Its letters are read where there are buttons and commands, and every time is shown in the reader's zone.
    pub at_venue: bool,
}

impl Reporter<'_> {
    pub fn for_venue(self) -> Self {
        Self { at_venue: true, ..self }
    }

    /// All who must be told of the state's effects, each with their letter.
    pub fn announcements(self) -> Result<Vec<(Recipient, Letter)>> {
        let (state, effects, mut letters) = (self.state, &self.state.effects, self.alerts()?);
        if let Some(to) = effects.replaced.clone().filter(Account::gets_letters) {
            let facts = json!({ "act": self.acts() });
            letters.push((
                Recipient::Other(to),
                self.letter(Kind::Notice, "replaced", Audience::Public, facts)?,
            ));
        }
        let reachable = |to: &&Account| Some(*to) != effects.unreachable.as_ref();
        for seat in Seat::BOTH {
            let moved = state.reports_move_to(seat.into());
            let has_news = moved || !effects.notes.is_empty();
            // Someone who has not accepted an invitation hears no more than that it is withdrawn.
            let invited = !state.has_started() && state.awaits(seat) && !moved;
            let left_out = [effects.answered, effects.spared, effects.reminded.map(Seat::other)];
            let told =
                effects.resent[seat] || (has_news && !invited && !left_out.contains(&Some(seat)));
            if told && state.reader(seat).filter(reachable).is_some_and(Account::gets_letters) {
                let whole = moved || effects.reminded.is_some() || effects.resent[seat];
                let news = self.news(seat.into(), whole, effects.receipt_for == Some(seat))?;
                let letter = self.briefed(news, |it| it == seat)?;
                letters.push((Recipient::Seat(seat), letter));
            }
        }
        let moved = state.reports_move_to(Audience::Public);
        for watcher in state.watchers.iter().filter(reachable) {
            let reads_here = |seat: Seat| state.reader(seat) == Some(watcher);
            let resent =
                Seat::BOTH.into_iter().any(|seat| effects.resent[seat] && reads_here(seat));
            // A venue is where players read, so it gets the notes too. Spectators do not.
            let letter = match watcher.gets_letters() {
                true if moved && effects.spared.is_none() => {
                    self.report_with(Audience::Public, false, &[])?
                }
                false if resent || !can_wait(state) => {
                    let (venue, whole) = (self.for_venue(), moved || resent || undo_asked(state));
                    venue.briefed(venue.news(Audience::Public, whole, false)?, reads_here)?
                }
                _ => continue,
            };
            letters.push((Recipient::Other(watcher.clone()), letter));
        }
        Ok(letters)
    }

    /// For the host, and each moderator who gets letters. Those who read a venue are called by its next post.
    fn alerts(self) -> Result<Vec<(Recipient, Letter)>> {
        let (state, mut letters) = (self.state, Vec::new());
        let moderators: Vec<_> =
            self.club.impartial(&state.seats).filter(|it| it.gets_letters()).collect();
        let host = self.club.host.as_ref().filter(|host| !moderators.contains(host));
        for note in &state.effects.alerts {
            let (side, why) = match note {
                Note::Bouncing { side, why } => (Some(side), why.as_str()),
                Note::Expired { side } | Note::Undelivered { side } => (Some(side), ""),
                _ => (None, ""),
            };
            let seat = side.and_then(|side| state.seat_named(side).ok());
            let player =
                seat.and_then(|seat| state.seats[seat].player.account()).map(Account::to_string);
            let letter = |moderator: bool| {
                let facts = json!({ "notes": [note], "player": player, "why": why, "moderator": moderator });
                self.letter(Kind::Notice, "attention", Audience::Public, facts)
            };
            let (to_moderators, to_host) = (letter(true)?, letter(false)?);
            tracing::warn!(game = state.id(), player, why, "{}", to_host.headline);
            letters.extend(
                moderators
                    .iter()
                    .map(|&to| (Recipient::Moderator(to.clone()), to_moderators.clone())),
            );
            letters.extend(host.map(|host| (Recipient::Other(host.clone()), to_host)));
        }
        Ok(letters)
    }

    /// Puts first what the invitation said, if one of the letter's readers has just taken over a side.
    fn briefed(self, mut letter: Letter, is_read_by: impl Fn(Seat) -> bool) -> Result<Letter> {
        let GameState { game, controls, effects, .. } = self.state;
        let newcomer = |seat: &Seat| {
            effects.newly_seated[*seat] && is_read_by(*seat) && self.state.has_started()
        };
        for seat in Seat::BOTH.into_iter().filter(newcomer) {
            let (heading, terms) = (game.scenario.heading(), controls.clock.terms);
            let facts = json!({
                "side": heading.sides[seat],
                "briefing": paragraphs(&format!("{}\n\n{}", heading.briefing, heading.sides[seat].briefing)),
                "per_turn": terms.per_turn.map(spoken),
                "on_expiry": terms.on_expiry,
                "commitment": game.progress.commitment,
                "deck_commitment": game.progress.deck_commitment,
                "at_venue": self.at_venue,
            });
            letter.body.prepend(Part::Briefing, self.templates.blocks("takeover.txt", facts)?);
            letter.body.append(Part::Dice, self.keys()?);
        }
        Ok(letter)
    }

    /// Apart from the invitation's own template, so that a club's older wording shows them too.
    fn keys(self) -> Result<Vec<Block>> {
        let progress = &self.state.game.progress;
        let facts = json!({ "host_key": progress.host_key, "witness": progress.witness, "fog": self.state.game.scenario.is_foggy() });
        self.templates.blocks("proof.txt", facts)
    }

    /// The whole report, or else the notes alone. A `receipt` answers the reader's own message.
    pub fn news(self, audience: Audience, whole: bool, receipt: bool) -> Result<Letter> {
        let notes = &self.state.effects.notes;
        let notice = |name, facts| self.letter(Kind::Notice, name, audience, facts);
        match &notes[..] {
            [refusal @ Note::Refused { .. }] => notice("request_refused", json!(refusal)),
            [message @ Note::FromModerator { .. }] => notice("moderator", json!(message)),
            [Note::Holiday { cut_short }] => self.holiday_notice(audience, *cut_short),
            _ if whole => self.report_with(audience, receipt, notes),
            _ => notice("notice", json!({ "notes": notes, "receipt": receipt })),
        }
    }

    /// The whole state of the game; before the start, the invitation.
    pub fn report(self, audience: Audience) -> Result<Letter> {
        self.news(audience, true, false)
    }

    fn report_with(self, audience: Audience, receipt: bool, notes: &[Note]) -> Result<Letter> {
        let (state, templates, reader) = (self.state, self.templates, audience.seat());
        let (game, scenario, audience) =
            (&state.game, &*state.game.scenario, state.game.opened_to(audience));
        let mut facts = json!({ "receipt": receipt, "notes": notes, "acts": self.acts() });
        let record = Some(game.progress.lines);
        let sketch = (state.has_started() || !state.is_over()).then(|| Sketch::of(game, audience));
        let Some(table) = &game.table else {
            let mut letter = self.letter(Kind::Invitation, "invitation", audience, facts)?;
            if !state.is_over() {
                letter.body.append(Part::Dice, self.keys()?);
            }
            return self.with_clock(Letter { record, sketch, ..letter }, audience);
        };
        let entries = || self.new_lines().map(|line| &line.entry);
        let ordered = entries().any(|entry| matches!(entry, Entry::Orders(_)));
        let same_turn = ordered && !entries().flat_map(Entry::events).any(|it| begins_turn(&it));
        let recent = game.recent(audience);
        let last_turn = recent.last_turn.iter().filter(|_| !same_turn);
        let own_orders = entries().filter_map(|entry| match entry {
            Entry::Orders(orders) if reader.is_some_and(|seat| orders.side == state.side(seat)) => {
                orders.text_under(Some(state.secrets.deck)).ok()
            }
            _ => None,
        });
        let own_orders: Vec<_> = own_orders.collect();
        let is_anothers = scenario.is_foggy() && own_orders.is_empty();
        facts["turn_open"] = same_turn.into();
        facts["move_passed"] = move_passed(state).into();
        facts["draw_offered"] = draw_offered(state).into();
        facts["orders"] = own_orders.iter().flat_map(|text| text.lines()).collect();
        facts["held"] =
            reader.and_then(|seat| table.held(seat)).unwrap_or_default().lines().collect();
        facts["opening"] = entries().any(|entry| matches!(entry, Entry::Started { .. })).into();
        facts["log"] = templates.log(scenario, last_turn.chain(&recent.this_turn)).into();
        facts["summary"] = templates.summary(game, audience).into();
        facts["newcomer"] = reader.is_some_and(|seat| state.effects.newly_seated[seat]).into();
        facts["situation"] = templates.situation(table, audience).into();
        facts["crib"] = templates.crib(scenario).into();
        facts["example"] = self.example(audience).into();
        facts["skipped"] = if is_anothers { 0 } else { state.effects.written.skipped }.into();
        facts["throws"] = json!(self.new_lines().flat_map(|line| &line.throws).collect::<Vec<_>>());
        let can_act = match reader.is_some_and(|seat| state.awaits(seat)) {
            true => table.board.can_act(),
            false => Vec::new(),
        };
        let has_opponent =
            |seat: Seat| !matches!(state.seats[seat.other()].player, Player::Open(_));
        let by_letter = |seat: Seat| state.reader(seat).is_some_and(Account::gets_letters);
        let rematch = state.is_over()
            && !self.at_venue
            && reader.is_some_and(|seat| by_letter(seat) && has_opponent(seat));
        facts["rematch"] = rematch.into();
        let letter = self.letter(Kind::Report, "report", audience, facts)?;
        let draft = Vec::from_iter(rematch.then(|| "rematch".to_owned()));
        self.with_clock(Letter { sketch, record, can_act, draft, ..letter }, audience)
    }

    /// The answer to a message that was accepted.
    pub fn receipt(self, seat: Seat, message: &Message) -> Result<Letter> {
        let mut answers = Vec::new();
        for question in &message.questions {
            answers.extend(match question {
                Question::Report | Question::Record => Vec::new(),
                Question::Log => self.whole_log(seat.into())?,
                Question::Help => {
                    self.templates.help(Some(&*self.state.game.scenario))?.body.blocks()
                }
                Question::Rules(section) => section.clone(),
            });
        }
        let page = message.questions.contains(&Question::Record);
        let whole =
            page || self.state.reports_move() || message.questions.contains(&Question::Report);
        let mut letter = Letter { page, ..self.news(seat.into(), whole, true)? };
        // What was asked for comes first, unless there is news.
        match whole {
            true => letter.body.append(Part::Answer, answers),
            false => letter.body.prepend(Part::Answer, answers),
        }
        let zone = message
            .commands
            .iter()
            .rev()
            .find_map(|(_, it)| if let Command::Zone(zone) = it { Some(zone) } else { None });
        let now = self.time_for(Some(seat), self.state.now);
        let text_only = message.commands.iter().rev().find_map(|(_, it)| match it {
            Command::TextOnly(wanted) => Some(wanted),
            _ => None,
        });
        let facts = json!({
            "zone": zone,
            "now": now,
            "text_only": text_only,
            "draw_repeated": self.state.effects.draw_repeated,
        });
        letter.body.prepend(Part::News, self.templates.blocks("receipt.txt", facts)?);
        for (_, command) in &message.commands {
            match command {
                Command::MyGames => letter.grant = Some(Grant::Games),
                Command::Links(wanted) => letter.body.prepend(
                    Part::News,
                    self.templates.blocks("links.txt", json!({ "wanted": wanted }))?,
                ),
                _ => {}
            }
        }
        Ok(letter)
    }

    pub fn refusal(self, seat: Seat, refused: &[RefusedLine], message: &Message) -> Result<Letter> {
        let facts = json!({ "faults": refused, "example": self.example(seat.into()) });
        let letter = self.letter(Kind::Refusal, "refusal", seat.into(), facts)?;
        Ok(Letter { draft: message.typed.clone(), ..letter })
    }

    pub fn preview(self, seat: Seat, preview: Option<&Preview>, orders: &[Line]) -> Result<Letter> {
        let (game, events) = (&self.state.game, preview.map_or(&[][..], before_next_turn));
        let draft: Vec<_> = orders.iter().map(closed).collect();
        let facts = json!({ "orders": draft, "log": self.templates.log(&*game.scenario, events) });
        let mut recent = game.recent(seat.into());
        recent.add(events);
        let sketch = preview
            .map(|it| Sketch::new(&*it.board, seat.into(), recent, Some("Preview".to_owned())));
        Ok(Letter { sketch, draft, ..self.letter(Kind::Preview, "preview", seat.into(), facts)? })
    }

    pub fn whole_log(self, audience: Audience) -> Result<Vec<Block>> {
        let text = self.state.record()?;
        let (record, game) = (Record::read(&text), &self.state.game);
        let (scenario, audience) = (&*game.scenario, game.opened_to(audience));
        Ok(Block::read(&match scenario.is_foggy() {
            true => self.templates.record_log(
                scenario,
                replayed(self.state, &record)?.lines(),
                audience,
            ),
            false => self.templates.record_log(
                scenario,
                record.lines.iter().map(|(line, _)| line),
                audience,
            ),
        }))
    }

    /// What only this side may see. It is empty in a game that hides nothing.
    pub fn hand(self, seat: Seat) -> Vec<Block> {
        let table = self.state.game.table.as_ref();
        table.map(|table| Block::read(&self.templates.hand(table, seat))).unwrap_or_default()
    }

    /// The public report, with the latest messages by line, for whoever must choose a rollback.
    pub fn review(self) -> Result<Letter> {
        let told = |(line, orders): (u32, &Orders)| {
            let text = orders.shown_text().replace('\n', "; ");
            json!({ "line": line, "side": orders.side, "via": orders.via, "text": text })
        };
        let text = self.state.record()?;
        let messages: Vec<_> = standing_messages(&Record::read(&text)).take(12).map(told).collect();
        let mut letter = Letter { page: true, ..self.report(Audience::Public)? };
        let messages = self.templates.blocks("review.txt", json!({ "messages": messages }))?;
        letter.body.append(Part::Messages, messages);
        Ok(letter)
    }

    /// The template `letters/NAME.txt`, given the game, its clock and its open requests beside `facts`.
    pub fn letter(
        self,
        kind: Kind,
        name: &str,
        audience: Audience,
        mut facts: Value,
    ) -> Result<Letter> {
        let (state, reader) = (self.state, audience.seat());
        let (controls, clock) = (&state.controls, &state.controls.clock);
        let (told, deadline) = (
            |time| self.time_for(reader, time),
            state.deadline().filter(|_| !state.clock_stands()),
        );
        let (running, awaited) =
            (controls.pause.is_none(), reader.is_some_and(|seat| state.awaits(seat)));
        let asked = controls.proposals.iter().filter(|(by, _)| reader == Some(by.other()));
        let booked = |seat: Seat| clock.booked_absence(seat, state.now);
        let away = |seat| clock.away_until(seat, state.now).or(booked(seat).map(|it| it.1));
        let urgency = state.effects.notes.iter().find_map(|note| {
            let (side, urgency) = match note {
                Note::Reminder { side } => (side, Urgency::Reminder),
                Note::Late { side } => (side, Urgency::Late),
                Note::Expired { side } => (side, Urgency::Expired),
                _ => return None,
            };
            (state.side(reader?) == *side).then_some(urgency)
        });
        facts["conduct"] = json!({
            "urgency": urgency,
            "due": deadline.map(|it| told(it.due)),
            "expires": deadline.map(|it| told(it.expires)),
            "per_turn": clock.terms.per_turn.map(spoken),
            "on_expiry": clock.terms.on_expiry,
            "paused": !running,
            "pause_agreed": !running && !state.is_halted(),
            "away": state.game.scenario.by_side(|seat| away(seat).map(told)),
            "booked": state.game.scenario.by_side(|seat| booked(seat).map(|it| [it.0, it.1].map(told))),
            "asked": asked.map(|(_, proposal)| proposal.topic()).collect::<Vec<_>>(),
            "awaited": awaited,
            "between_people": state.is_between_people(),
            "at_venue": self.at_venue,
            "waits_for_witness": controls.wait.is_some(),
        });
        facts["players"] = state.game.scenario.by_side(|seat| {
            let occupant = &state.seats[seat];
            occupant.name().or(occupant.player.is_computer().then_some("the computer"))
        });
        let notes = facts["notes"].as_array();
        let has_other_news = ["attention", "holiday", "moderator", "request_refused"]
            .contains(&name)
            || notes.is_some_and(|notes| notes.iter().any(|it| *it != json!(Note::Witness)));
        let letter = self.templates.game_letter(kind, name, &state.game, audience, facts)?;
        Ok(Letter {
            step: state.game.progress.lines,
            urgency,
            summons: state.effects.alerts.iter().any(|note| !matches!(note, Note::VenueReplaced)),
            due: deadline.map(|it| it.due),
            draft: Vec::from_iter((awaited && !state.has_started()).then(|| "join ".to_owned())),
            calls: if self.at_venue && reader.is_none() { calls(state) } else { Vec::new() },
            ..self.headed_by_wait(letter, audience, has_other_news)?
        })
    }

    /// While the game waits for its witness, that heads the letter, whatever a club's own wording says.
    fn headed_by_wait(
        self,
        mut letter: Letter,
        audience: Audience,
        keep_headline: bool,
    ) -> Result<Letter> {
        let (state, progress) = (self.state, &self.state.game.progress);
        let (Some(wait), Some(witness)) = (&state.controls.wait, &progress.witness) else {
            return Ok(letter);
        };
        if matches!(letter.kind, Kind::Refusal | Kind::Preview) {
            return Ok(letter);
        }
        let side = progress.pending.as_ref().and_then(|pending| pending.sealed.step.side());
        let facts = json!({
            "wait": wait,
            "url": witness.url,
            "side": side,
            "yours": audience.seat().is_some_and(|seat| side == Some(state.side(seat))),
            "at_venue": self.at_venue,
            "offer": wait.draw_offer.map(|(seat, _)| state.side(seat)),
        });
        let head =
            self.templates.game_letter(letter.kind, "awaited", &state.game, audience, facts)?;
        let old = Block::Text(std::mem::replace(&mut letter.headline, head.headline));
        letter.body.prepend(Part::News, Vec::from_iter(keep_headline.then_some(old)));
        letter.body.prepend(Part::News, head.body.part(Part::News));
        // The sealed line is the player's proof of what they ordered.
        if letter.kind == Kind::Notice {
            letter.body.append(Part::Seal, head.body.part(Part::Seal));
        }
        Ok(Letter { record: Some(progress.lines), ..letter })
    }

    /// A time, in the reader's own zone.
    pub(super) fn time_for(self, reader: Option<Seat>, time: Timestamp) -> String {
        written(time, self.club.zone_of(reader.map(|seat| &self.state.seats[seat])))
    }

    pub(super) fn new_lines(&self) -> impl Iterator<Item = &RecordLine> {
        let effects = &self.state.effects;
        effects.untold.iter().chain(effects.written.lines.iter().map(|(line, _)| line))
    }

    /// What has just been done to the game from outside its rules.
    fn acts(self) -> String {
        let acts = self.new_lines().filter(|line| {
            matches!(line.entry, Entry::Moderation(_) | Entry::Rollback(_) | Entry::Restored { .. })
        });
        self.templates.record_log(&*self.state.game.scenario, acts, Audience::Public)
    }

    fn example(self, audience: Audience) -> Vec<String> {
        let awaited = audience.seat().is_some_and(|seat| self.state.awaits(seat));
        let table = self.state.game.table.as_ref().filter(|_| awaited);
        table.map(|table| table.board.example()).unwrap_or_default()
    }
}

/// What follows `done` depends on dice that a rehearsal does not throw.
pub fn before_next_turn(preview: &Preview) -> &[Value] {
    preview.events.split(begins_turn).next().unwrap_or_default()
}
