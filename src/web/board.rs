//! One game as its page shows it. All of it is made for the link's audience.

use super::choices;
use crate::game::{Game, Preview, Recent, Sketch};
use crate::referee::{Look, Proposal, Referee, roughly};
use crate::report::{Block, Part, Templates, one_line, paragraphs};
use crate::rules::{Audience, Seat, View};
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overlay {
    Threats,
    Supply,
}

/// A game with no map has its usual picture.
fn drawn(game: &Game, sketch: &Sketch) -> Result<Value> {
    Ok(match sketch.spread(&*game.scenario)? {
        Some(spread) => json!(spread),
        None => {
            let picture = sketch.draw(&*game.scenario)?;
            json!({ "picture": picture.svg(), "alt": picture.alt })
        }
    })
}

/// The position as the draft would leave it, with the arrows of this turn alone.
fn drafted(look: &Look, preview: Option<&Preview>) -> Sketch {
    let game = &look.state.game;
    let Some(preview) = preview.filter(|_| !look.draft.lines.is_empty()) else {
        return Sketch::of(game, look.audience);
    };
    let mut recent = Recent { last_turn: Vec::new(), ..game.recent(look.audience) };
    recent.add(&preview.events);
    Sketch::new(&*preview.board, look.audience, recent, Some("Preview".to_owned()))
}

/// The events of the last two turns, each with its words and its place on the map. A beat's
/// `turn` and `index` tell the page which it has played out already.
fn beats(templates: &Templates, game: &Game, audience: Audience) -> Result<Vec<Value>> {
    let (scenario, recent) = (&*game.scenario, game.recent(audience));
    let (sketch, mut beats) = (Sketch::of(game, audience), Vec::new());
    let now = game.table.as_ref().map_or(0, |table| table.board.status().turns_begun);
    for (turn, events) in [(now.saturating_sub(1), &recent.last_turn), (now, &recent.this_turn)] {
        for (index, (event, cue)) in events.iter().zip(sketch.cues(scenario, events)?).enumerate() {
            let words = Block::read(&templates.log(scenario, [event]));
            beats.push(json!({ "turn": turn, "index": index, "words": words, "cue": cue }));
        }
    }
    Ok(beats)
}

pub fn forecast(referee: &Referee, look: &Look, lines: &[String]) -> Result<Vec<Block>> {
    Ok(Block::read(&referee.templates.log(&*look.state.game.scenario, &look.forecast(lines)?)))
}

/// The part of the page that depends on the draft.
fn draft(referee: &Referee, look: &Look, looks_ahead: bool) -> Result<Value> {
    let (game, draft) = (&look.state.game, &look.draft);
    let (preview, menu) = match look.on_move() {
        Ok(_) => look.after(&draft.lines).map(|(preview, menu)| (Some(preview), menu))?,
        Err(_) => (None, None),
    };
    let board = preview.as_ref().filter(|_| looks_ahead).map(|it| &*it.board);
    Ok(json!({
        "map": drawn(game, &drafted(look, preview.as_ref()))?,
        "on_move": preview.is_some(),
        "revision": draft.revision,
        "draft": if preview.is_some() { &draft.lines[..] } else { &[] },
        "forecast": forecast(referee, look, &draft.lines).unwrap_or_default(),
        "menu": menu.map(|menu| choices::told(menu, board)),
    }))
}

/// What a change to the draft has changed. In a campaign, one march hardly alters another force's
/// reach, which is costly: the page lights the one that it has, and asks again for the force in hand.
pub fn redrafted(referee: &Referee, look: &Look) -> Result<Value> {
    draft(referee, look, look.state.game.scenario.rules() != "operational")
}

pub fn page(referee: &Referee, look: &Look) -> Result<Value> {
    let (Look { state, audience, .. }, templates) = (look, &referee.templates);
    let (game, seat, table) = (&state.game, audience.seat(), state.game.table.as_ref());
    let (heading, notice) =
        (game.scenario.heading(), referee.reporter(state).news(*audience, false, false)?);
    let own = |seat: Seat| heading.sides[seat].briefing.as_str();
    let asked = state.controls.proposals.iter().filter(|(by, _)| seat == Some(by.other()));
    let cards = table.zip(seat).map(|(table, seat)| Block::read(&templates.cards(table, seat)));
    let winner = game.progress.ending.as_ref().and_then(|it| it.winner.as_deref());
    let topic =
        |it: &Proposal| if *it == Proposal::Share { json!("share") } else { json!(it.topic()) };
    let bank = seat.map(|seat| state.in_bank(seat));
    let talk = state.controls.talk.iter().filter(|_| seat.is_some());
    let talk = talk.map(|it| json!({ "seat": it.seat as usize, "turn": it.turn, "text": it.text }));
    let facts = json!({
        "page": "board",
        "stamp": look.stamp,
        "game": state.id(),
        "rules": game.scenario.rules(),
        "title": one_line(&heading.title),
        "names": Seat::BOTH.map(|seat| &heading.sides[seat].name),
        "players": Seat::BOTH.map(|seat| state.seats[seat].name()),
        "bank": bank.filter(|saved| saved.is_positive()).map(roughly),
        "seat": seat.map(|seat| seat as usize),
        "to_move": state.to_move().map(|seat| seat as usize),
        "step": game.progress.lines,
        "turn": table.map_or(0, |table| table.board.status().turns_begun),
        "started": state.has_started(),
        "joining": !state.has_started() && seat.is_some_and(|seat| state.awaits(seat)),
        "over": state.is_over(),
        "winner": winner.and_then(|side| game.scenario.seat(side).ok()).map(|seat| seat as usize),
        "paused": state.controls.pause.is_some(),
        "computer": state.to_move().is_some_and(|it| state.seats[it].player.is_computer()),
        "headline": notice.headline,
        "due": notice.due,
        "task": paragraphs(seat.map_or("", own)),
        "asked": asked.map(|(_, it)| topic(it)).collect::<Value>(),
        "shared": state.controls.sharing.is_on,
        "talk": talk.collect::<Value>(),
        "draw_offered": seat.is_some_and(|seat| {
            !state.is_over() && table.and_then(|it| it.draw_offer()) == Some(seat.other())
        }),
        "cards": cards.unwrap_or_default(),
        "still": Sketch::of(game, *audience).still().spread(&*game.scenario)?,
        "beats": beats(templates, game, *audience)?,
    });
    Ok(merged(facts, draft(referee, look, true)?))
}

fn merged(mut facts: Value, more: Value) -> Value {
    if let (Value::Object(facts), Value::Object(more)) = (&mut facts, more) {
        facts.extend(more);
    }
    facts
}

pub fn ground(look: &Look, line: Option<u32>) -> Result<Value> {
    let past = line.map(|line| look.past(line)).transpose()?;
    let game = past.as_ref().unwrap_or(&look.state.game);
    Ok(json!(Sketch::of(game, look.audience).ground(&*game.scenario)?))
}

pub fn overlay(look: &Look, overlay: Overlay) -> Result<Value> {
    let game = &look.state.game;
    let seat = look.audience.seat().unwrap_or(game.side_on_move());
    let view = match overlay {
        Overlay::Threats => View::Threats(seat),
        Overlay::Supply => View::Supply(seat),
    };
    let preview = look.after(&look.draft.lines).ok().map(|(preview, _)| preview);
    drawn(game, &drafted(look, preview.as_ref()).showing(view))
}

pub fn past(referee: &Referee, look: &Look, line: u32) -> Result<Value> {
    let game = look.past(line)?;
    let Recent { last_turn, this_turn } = game.recent(look.audience);
    // A turn that has only just begun says nothing of the arrows on the map.
    let told = last_turn.iter().filter(|_| this_turn.len() < 3).chain(&this_turn);
    Ok(json!({
        "map": drawn(&game, &Sketch::of(&game, look.audience))?,
        "log": Block::read(&referee.templates.log(&*game.scenario, told)),
    }))
}

/// What there is to read beside the map.
pub fn papers(referee: &Referee, look: &Look) -> Result<Value> {
    let (reporter, scenario) = (referee.reporter(&look.state), &*look.state.game.scenario);
    let (report, heading) = (reporter.report(look.audience)?, scenario.heading());
    let own = look.audience.seat().map_or("", |seat| &heading.sides[seat].briefing);
    let briefing = paragraphs(&format!("{}\n\n{own}", heading.briefing));
    Ok(json!({
        "briefing": briefing.into_iter().map(Block::Text).collect::<Vec<_>>(),
        "forces": report.body.part(Part::Forces),
        "log": reporter.whole_log(look.audience)?,
        "orders": Block::read(&referee.templates.crib(scenario)),
        "seal": report.body.part(Part::Seal),
    }))
}
