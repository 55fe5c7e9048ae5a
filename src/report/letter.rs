//! A message to one reader, before any channel has dressed it.

use super::blocks::{Block, one_line};
use super::body::Body;
use super::link::Grant;
use super::shortcut::Shortcut;
use super::templates::Templates;
use crate::game::Game;
use crate::registry::Sketch;
use crate::rules::{Audience, Seat};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Invitation,
    /// The game has moved on, or the reader asked where it stands.
    Report,
    Refusal,
    Preview,
    #[default]
    Notice,
}

/// What the reader's own clock has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    Reminder,
    Late,
    Expired,
}

/// Letters wait in the outbox, so a new field needs a default.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Letter {
    pub kind: Kind,
    /// The game's id and its scenario's title, if the letter is about one.
    pub game: Option<String>,
    pub title: String,
    /// What the reader most needs to know, in one sentence or two.
    pub headline: String,
    pub body: Body,
    /// How many lines the record had when this was written.
    pub step: u32,
    pub turn: u32,
    pub urgency: Option<Urgency>,
    pub sketch: Option<Sketch>,
    /// The record goes with the letter, up to this line.
    pub record: Option<u32>,
    /// So does its replay page, as it does with any record that has ended.
    pub page: bool,
    /// The id of a tournament whose archive goes with the letter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archive: Option<String>,
    /// The reader's order code, where the channel uses one.
    pub code: Option<String>,
    /// Lines for the channel to put in a ready reply.
    pub draft: Vec<String>,
    /// The reader's forces that can still act, for a reply that has a line to fill in for each.
    pub can_act: Vec<String>,
    /// The addresses of those who need to know of it, for a channel whose letters are read by many.
    pub calls: Vec<String>,
    /// It tells of something that a moderator should see to.
    pub summons: bool,
    /// It is about no game, and is addressed to a venue for all there to read.
    pub public: bool,
    /// For a channel that has buttons.
    pub shortcuts: Vec<Shortcut>,
    pub due: Option<Timestamp>,
    /// What the link under its headline opens, if the club has a board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grant: Option<Grant>,
    /// That link. It is made as the letter leaves, so that its secret is never stored.
    #[serde(skip)]
    pub url: Option<String>,
}

impl Letter {
    /// Its headline as a paragraph, and then its body.
    pub fn whole(&self) -> Vec<Block> {
        [vec![Block::Text(self.headline.clone())], self.body.blocks()].concat()
    }

    /// The step at which it tells its reader how the game stands, or 0 if it is no report.
    pub fn report_step(&self) -> u32 {
        if self.kind == Kind::Report { self.step } else { 0 }
    }
}

impl Templates {
    /// The letter's link, if it has one, after the words that say what it opens.
    pub fn link(&self, letter: &Letter) -> anyhow::Result<Vec<Block>> {
        let Some((grant, url)) = letter.grant.as_ref().zip(letter.url.as_ref()) else {
            return Ok(Vec::new());
        };
        self.blocks("link.txt", json!({ "grant": grant, "url": url }))
    }

    /// The template `letters/NAME.txt`, whose first line is the headline.
    pub fn letter(&self, kind: Kind, name: &str, facts: Value) -> anyhow::Result<Letter> {
        self.letter_from(kind, &format!("letters/{name}.txt"), facts)
    }

    /// Likewise from `club/NAME.txt`, which is told whether its reader has buttons and commands.
    pub fn club_letter(&self, name: &str, at_venue: bool, facts: Value) -> anyhow::Result<Letter> {
        let mut facts = if facts.is_object() { facts } else { json!({ "list": facts }) };
        facts["at_venue"] = at_venue.into();
        self.letter_from(Kind::Notice, &format!("club/{name}.txt"), facts)
    }

    fn letter_from(&self, kind: Kind, template: &str, facts: Value) -> anyhow::Result<Letter> {
        let text = self.render(template, facts)?;
        let (headline, body) = text.trim_start().split_once('\n').unwrap_or((&text, ""));
        Ok(Letter {
            kind,
            headline: one_line(headline),
            body: Body::read(body, matches!(kind, Kind::Report | Kind::Invitation)),
            ..Letter::default()
        })
    }

    /// Likewise, with the game's own facts beside `facts`.
    pub fn game_letter(
        &self,
        kind: Kind,
        name: &str,
        game: &Game,
        audience: Audience,
        mut facts: Value,
    ) -> anyhow::Result<Letter> {
        facts["game"] = game_facts(game, audience.seat());
        let title = one_line(&game.scenario.heading().title);
        Ok(Letter {
            game: Some(game.progress.id.clone()),
            title,
            turn: game.table.as_ref().map_or(0, |table| table.board.status().turn),
            ..self.letter(kind, name, facts)?
        })
    }
}

fn game_facts(game: &Game, reader: Option<Seat>) -> Value {
    let Game { scenario, table, progress } = game;
    let heading = scenario.heading();
    let status = table.as_ref().map(|table| table.board.status());
    let side = |seat: Seat| {
        let side = &heading.sides[seat];
        json!({
            "id": side.id,
            "name": side.name,
            "briefing": paragraphs(&side.briefing),
            "score": status.map(|status| status.score[seat]),
            "phrase": progress.phrases.as_ref().map(|phrases| one_line(&phrases[seat])),
        })
    };
    let to_move = table.as_ref().and_then(|table| table.to_move());
    json!({
        "id": progress.id,
        "title": one_line(&heading.title),
        "briefing": paragraphs(&heading.briefing),
        "sides": Seat::BOTH.map(side),
        "names": scenario.by_side(|seat| &heading.sides[seat].name),
        "you": reader.map(side),
        "enemy": reader.map(|seat| side(seat.other())),
        "fog": scenario.is_foggy(),
        "started": table.is_some(),
        "to_move": to_move.map(side),
        "your_move": to_move.is_some() && to_move == reader,
        "answering": status.is_some_and(|status| status.answering),
        "turn": status.map(|status| status.turn),
        "first_turn": status.is_none_or(|status| status.turns_begun <= 2),
        "turns": heading.turns,
        "score": heading.score,
        "draw_offer": table.as_ref().and_then(|table| table.draw_offer()).map(side),
        "ending": progress.ending,
        "commitment": progress.commitment,
        "deck_commitment": progress.deck_commitment,
        "lines": progress.lines,
        "seal": progress.seal,
    })
}

pub fn paragraphs(text: &str) -> Vec<String> {
    text.replace('\r', "").split("\n\n").map(one_line).filter(|text| !text.is_empty()).collect()
}
