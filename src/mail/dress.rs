//! A letter's words as mail shows them: its subject, its text and its HTML.

use super::defuse::defuse;
use super::reply_link::{draft, reply_link};
use crate::report::{Block, Kind, Letter, Part, Templates, one_line, plain};
use anyhow::Result;
use jiff::Timestamp;
use lettre::message::Body;
use lettre::message::header::ContentTransferEncoding;
use serde_json::{Value, json};
use std::mem::discriminant;

/// Leaves room for the marks of two quotings.
const WIDTH: usize = 72;
/// As it is sent. Gmail clips a little above this, and would hide the code and the seal.
pub const MOST_HTML: usize = 100_000;
/// The least that a block's tags add to it.
const MARKUP: usize = 12;
/// The file that holds the text of a letter whose HTML is shortened.
pub const WHOLE_LETTER: &str = "letter.txt";

/// One letter on its way to one reader.
pub struct Mailing<'a> {
    pub templates: &'a Templates,
    pub letter: &'a Letter,
    /// The map in words, if there is one.
    pub alt: Option<&'a str>,
    /// The map's Content-ID.
    pub picture: &'a str,
    pub own_address: &'a str,
    pub written: Timestamp,
    pub may_attach: bool,
}

pub struct Dressed {
    pub subject: String,
    /// Always whole.
    pub text: String,
    /// Nothing if it is too long, and cannot be shortened.
    pub html: Option<String>,
    /// The HTML leaves something out, and says that `WHOLE_LETTER` has it.
    pub shortened: bool,
}

/// Quoted-printable, so that a letter in a folder can be read with any editor.
pub fn encoded(text: String) -> Body {
    Body::new_with_encoding(text, ContentTransferEncoding::QuotedPrintable)
        .unwrap_or_else(Body::new)
}

pub fn is_for_spectator(letter: &Letter) -> bool {
    letter.code.is_none() && matches!(letter.kind, Kind::Report | Kind::Invitation)
}

impl Mailing<'_> {
    pub fn dress(&self) -> Result<Dressed> {
        let letter = self.letter;
        let mut alt = one_line(self.alt.unwrap_or_default());
        defuse(&mut [&mut alt]);
        let (body, footer) = self.blocks(letter.body.blocks())?;

        // The map in words repeats much of the report, so it comes last.
        let mut text = body.clone();
        if body.contains(&Block::Map) {
            text.extend(self.templates.blocks("mail/map.txt", json!({ "alt": alt }))?);
        }
        let text = format!("{}\n{}", plain(&text, WIDTH), plain(&footer, WIDTH));

        let mut html = self.html(&body, &footer, &alt)?;
        let shortened = html.is_none() && self.may_attach;
        let mut room = MOST_HTML;
        while shortened && html.is_none() && room > MARKUP {
            room = room * 2 / 3;
            let parts = letter.body.stretches().map(|part| self.shorten(part, room));
            let (body, footer) = self.blocks(parts.collect::<Result<Vec<_>>>()?.concat())?;
            html = self.html(&body, &footer, &alt)?;
        }
        let subject = self.subject(json!(letter.urgency))?;
        Ok(Dressed { subject, text, shortened: shortened && html.is_some(), html })
    }

    fn subject(&self, urgency: Value) -> Result<String> {
        let Letter { game, title, turn, .. } = self.letter;
        let facts = json!({ "game": game, "title": title, "turn": turn, "urgency": urgency });
        let mut subject = one_line(&self.templates.render("mail/subject.txt", facts)?);
        defuse(&mut [&mut subject]);
        Ok(subject)
    }

    /// The headline and these blocks, with what mail adds to them; and the footer.
    fn blocks(&self, mut own: Vec<Block>) -> Result<(Vec<Block>, Vec<Block>)> {
        let letter = self.letter;
        let facts = json!({
            "code": letter.code,
            "kind": letter.kind,
            "draft": draft(letter),
            "skeleton": !letter.can_act.is_empty(),
            "primer": letter.kind != Kind::Report || !letter.body.part(Part::Crib).is_empty(),
            "spectator": is_for_spectator(letter),
            "address": self.own_address,
            "title": letter.title,
            "game": letter.game,
            "written": self.written.strftime("%-d %B %Y, %H:%M:%S UTC").to_string(),
        });
        // Whatever else a letter says, a new code must reach its holder.
        if letter.code.is_some() && !own.contains(&Block::Reply) {
            own.push(Block::Reply);
        }
        let last_reply = own.iter().rposition(|block| *block == Block::Reply);
        let mut blocks = vec![Block::Text(letter.headline.clone())];
        blocks.extend(self.templates.link(letter)?);
        for (index, block) in own.into_iter().enumerate() {
            match block {
                Block::Map if self.alt.is_none() => {}
                Block::Reply if Some(index) == last_reply => {
                    blocks.extend(self.templates.blocks("mail/reply.txt", &facts)?);
                }
                // An earlier mark is the button alone.
                Block::Reply if letter.code.is_none() => {}
                block => blocks.push(block),
            }
        }
        let foot = blocks.len();
        blocks.extend(self.templates.blocks("mail/footer.txt", &facts)?);
        defuse(&mut blocks.iter_mut().flat_map(Block::texts_mut).collect::<Vec<_>>());
        let footer = blocks.split_off(foot);
        Ok((blocks, footer))
    }

    /// Nothing if it would be clipped.
    fn html(&self, body: &[Block], footer: &[Block], alt: &str) -> Result<Option<String>> {
        if body.iter().map(weight).sum::<usize>() > MOST_HTML {
            return Ok(None);
        }
        // To a club's own copy of the page, which may know no table, a row is an item.
        let told = |block: &Block| match block {
            Block::Row(row) => {
                json!({ "kind": "item", "text": row.sentence(), "cells": row.cells, "note": row.note })
            }
            block => json!(block),
        };
        let (letter, runs) =
            (self.letter, body[1..].chunk_by(|a, b| discriminant(a) == discriminant(b)));
        let page = json!({
            "title": letter.title,
            "game": letter.game,
            "kind": letter.kind,
            "urgency": letter.urgency,
            "headline": body[0],
            "runs": runs.map(|run| run.iter().map(told).collect()).collect::<Vec<Value>>(),
            "footer": footer,
            "code": letter.code,
            "board": letter.url,
        "picture": self.picture,
            "alt": alt,
            "link": reply_link(letter, self.own_address, &self.subject(Value::Null)?),
            "drafted": !draft(letter).is_empty(),
            "skeleton": !letter.can_act.is_empty(),
        });
        let html = self.templates.render("mail/letter.html", page)?;
        Ok((encoded(html.clone()).len() <= MOST_HTML).then_some(html))
    }

    /// Leaves out the middle of a part that weighs more than `room`, but never the map or the button.
    fn shorten(&self, mut part: Vec<Block>, room: usize) -> Result<Vec<Block>> {
        if part.iter().map(weight).sum::<usize>() <= room {
            return Ok(part);
        }
        let fitting = |blocks: &mut dyn Iterator<Item = &Block>| {
            let totals = blocks.scan(0, |total, block| {
                *total += weight(block);
                Some(*total)
            });
            totals.take_while(|total| *total <= room / 2).count()
        };
        let (head, tail) = (fitting(&mut part.iter()), fitting(&mut part.iter().rev()));
        let middle = head..part.len() - tail;
        let is_mark = |block: &&Block| matches!(block, Block::Map | Block::Reply);
        let marks: Vec<_> = part[middle.clone()].iter().filter(is_mark).cloned().collect();
        let facts = json!({ "lines": middle.len() - marks.len(), "file": WHOLE_LETTER });
        part.splice(middle, [self.templates.blocks("mail/shortened.txt", facts)?, marks].concat());
        Ok(part)
    }
}

/// The least that a block adds to the HTML.
fn weight(block: &Block) -> usize {
    MARKUP + block.clone().texts_mut().iter().map(|text| text.len()).sum::<usize>()
}
