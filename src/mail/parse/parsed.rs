//! Which block of a message counts. No guess ever picks it.

use super::block::{Block, BlockError, Written};
use super::incoming::Incoming;
use crate::orders::{Line, key};
use crate::referee::Code;

#[derive(Debug, PartialEq)]
pub enum Parsed {
    /// The one complete block with a live code.
    Orders { code: Code, lines: Vec<String> },
    /// A block that needs no code.
    Codeless(Codeless),
    /// The code is there if the message shows a live one.
    Faulty { error: BlockError, code: Option<Code>, lines: Vec<String> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Codeless {
    Help,
    Status,
    Stop,
    /// The whole request, on one line.
    New(String),
}

impl Codeless {
    /// Each verb that `read` takes.
    pub const VERBS: [&str; 4] = ["help", "status", "stop", "new"];

    fn read(block: &Block) -> Option<Self> {
        let text = block.orders().ok().filter(|_| block.code.is_none() && !block.resent)?.join(" ");
        match key(&text).as_str() {
            "help" => Some(Self::Help),
            "status" | "helpstatus" | "statushelp" => Some(Self::Status),
            "stop" => Some(Self::Stop),
            _ => (Line::new(1, &text).verb() == "new").then_some(Self::New(text)),
        }
    }

    pub fn text(&self) -> &str {
        if let Self::New(request) = self { request } else { self.verb() }
    }

    pub fn verb(&self) -> &'static str {
        match self {
            Self::Help => "help",
            Self::Status => "status",
            Self::Stop => "stop",
            Self::New(_) => "new",
        }
    }
}

impl Parsed {
    pub fn new(mail: &Incoming, live: &[Code]) -> Self {
        use Parsed::{Faulty, Orders};
        if let Some(error) = &mail.unread {
            return Parsed::without_code(error.clone(), &[]);
        }
        let text = Parsed::of(&mail.text, live);
        let Some(html) = mail.html.as_ref().map(|html| Parsed::of(html, live)) else {
            return text;
        };
        // The HTML is what the writer saw. The plain text was made from it, and often wrapped or glued.
        match (text, html) {
            (Orders { code, lines }, Orders { code: other, lines: shown }) => {
                if code == other && words(&lines) == words(&shown) {
                    Orders { code, lines: shown }
                } else {
                    Faulty { error: BlockError::FormsDiffer, code: Some(code), lines: Vec::new() }
                }
            }
            (_, html @ Orders { .. }) => html,
            (text, Faulty { error: BlockError::NoBlock | BlockError::CrowdedOpening, .. })
                if !matches!(text, Faulty { error: BlockError::NoBlock, .. }) =>
            {
                text
            }
            (_, html) => html,
        }
    }

    fn without_code(error: BlockError, lines: &[String]) -> Self {
        Self::Faulty { error, code: None, lines: lines.to_vec() }
    }

    fn of(written: &Written, live: &[Code]) -> Self {
        if written.overflowed {
            return Self::without_code(BlockError::TooIntricate, &[]);
        }
        let is_live = |block: &&Block| block.code.as_ref().is_some_and(|code| live.contains(code));
        let (quoted, own): (Vec<_>, Vec<_>) =
            written.blocks.iter().partition(|block| block.flaw == Some(BlockError::Quoted));
        let candidates: Vec<_> = own.iter().copied().filter(is_live).collect();
        if let Some(first @ Block { code: Some(code), .. }) = candidates.first() {
            let read =
                |block: &Block| (block.code.clone(), block.orders().map(|lines| words(&lines)));
            let (error, lines) = match first.orders() {
                Err(BlockError::NoEnd) => (BlockError::NoEnd, first.lines.clone()),
                Err(error) => (error, Vec::new()),
                Ok(_) if candidates[1..].iter().any(|other| read(other) != read(first)) => {
                    (BlockError::TwoBlocks, Vec::new())
                }
                Ok(lines) if candidates.iter().all(|block| block.resent) => {
                    (BlockError::Resent, lines)
                }
                Ok(lines) => return Self::Orders { code: code.clone(), lines },
            };
            return Self::Faulty { error, code: Some(code.clone()), lines };
        }
        let first = own.iter().find(|block| !block.resent);
        match (own.iter().find_map(|block| Codeless::read(block)), first) {
            (Some(request), _) => Self::Codeless(request),
            (_, Some(block)) if block.code.is_some() => {
                Self::without_code(BlockError::WrongCode, &block.lines)
            }
            (_, Some(block)) => Self::without_code(BlockError::NoCode, &block.lines),
            (_, None) => {
                let code = quoted.into_iter().find(is_live).and_then(|block| block.code.clone());
                let error = if code.is_some() { BlockError::Quoted } else { BlockError::NoBlock };
                Self::Faulty { error, code, lines: written.loose.clone() }
            }
        }
    }
}

/// What two copies of the same orders have in common, however each was wrapped.
fn words(lines: &[String]) -> String {
    key(&lines.concat().replace('+', "plus"))
}
