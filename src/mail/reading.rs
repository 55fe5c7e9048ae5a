//! Which block of a message counts. No guess ever picks it.

use super::Incoming;
use super::block::{Block, Problem, Written};
use crate::orders::{Line, key};
use crate::referee::Code;

#[derive(Debug, PartialEq)]
pub enum Reading {
    /// The one complete block with a live code.
    Orders { code: Code, lines: Vec<String> },
    /// A block that needs no code.
    Errand(Errand),
    /// The code is there if the message shows a live one.
    Faulty { problem: Problem, code: Option<Code>, lines: Vec<String> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    Help,
    Status,
    Stop,
    /// The whole request, on one line.
    New(String),
}

impl Errand {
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
        match self {
            Self::Help => "help",
            Self::Status => "status",
            Self::Stop => "stop",
            Self::New(request) => request,
        }
    }
}

impl Reading {
    fn codeless(problem: Problem, lines: &[String]) -> Self {
        Self::Faulty { problem, code: None, lines: lines.to_vec() }
    }

    fn of(written: &Written, live: &[Code]) -> Self {
        if written.overflowed {
            return Self::codeless(Problem::TooIntricate, &[]);
        }
        let is_live = |block: &&Block| block.code.as_ref().is_some_and(|code| live.contains(code));
        let (quoted, own): (Vec<_>, Vec<_>) =
            written.blocks.iter().partition(|block| block.flaw == Some(Problem::Quoted));
        let candidates: Vec<_> = own.iter().copied().filter(is_live).collect();
        if let Some(first @ Block { code: Some(code), .. }) = candidates.first() {
            let read =
                |block: &Block| (block.code.clone(), block.orders().map(|lines| words(&lines)));
            let (problem, lines) = match first.orders() {
                Err(Problem::NoEnd) => (Problem::NoEnd, first.lines.clone()),
                Err(problem) => (problem, Vec::new()),
                Ok(_) if candidates[1..].iter().any(|other| read(other) != read(first)) => {
                    (Problem::TwoBlocks, Vec::new())
                }
                Ok(lines) if candidates.iter().all(|block| block.resent) => {
                    (Problem::Resent, lines)
                }
                Ok(lines) => return Self::Orders { code: code.clone(), lines },
            };
            return Self::Faulty { problem, code: Some(code.clone()), lines };
        }
        let first = own.iter().find(|block| !block.resent);
        match (own.iter().find_map(|block| Errand::read(block)), first) {
            (Some(errand), _) => Self::Errand(errand),
            (_, Some(block)) if block.code.is_some() => {
                Self::codeless(Problem::WrongCode, &block.lines)
            }
            (_, Some(block)) => Self::codeless(Problem::NoCode, &block.lines),
            (_, None) => {
                let code = quoted.into_iter().find(is_live).and_then(|block| block.code.clone());
                let problem = if code.is_some() { Problem::Quoted } else { Problem::NoBlock };
                Self::Faulty { problem, code, lines: written.loose.clone() }
            }
        }
    }
}

/// What two copies of the same orders have in common, however each was wrapped.
fn words(lines: &[String]) -> String {
    key(&lines.concat().replace('+', "plus"))
}

impl Incoming {
    fn forms(&self) -> impl Iterator<Item = &Written> {
        self.html.iter().chain([&self.text])
    }

    /// The code of each block, and whether the sender wrote that block in this message.
    pub fn codes(&self) -> Vec<(Code, bool)> {
        let mut codes = Vec::new();
        for block in self.forms().flat_map(|form| &form.blocks) {
            let own = !block.resent && block.flaw != Some(Problem::Quoted);
            let found = block.code.clone().map(|code| (code, own));
            codes.extend(found.filter(|found| !codes.contains(found)));
        }
        codes
    }

    /// Someone who wants no more mail should not have to learn to write a block.
    pub fn says_only_stop(&self) -> bool {
        let stop = |text: &String| ["stop", "unsubscribe"].contains(&key(text).as_str());
        stop(&self.subject) || self.forms().any(|form| form.loose.first().is_some_and(stop))
    }

    pub fn reading(&self, live: &[Code]) -> Reading {
        use Reading::{Faulty, Orders};
        if let Some(problem) = &self.unread {
            return Reading::codeless(problem.clone(), &[]);
        }
        let text = Reading::of(&self.text, live);
        let Some(html) = self.html.as_ref().map(|html| Reading::of(html, live)) else {
            return text;
        };
        // The HTML is what the writer saw. The plain text was made from it, and often wrapped or glued.
        match (text, html) {
            (Orders { code, lines }, Orders { code: other, lines: shown }) => {
                if code == other && words(&lines) == words(&shown) {
                    Orders { code, lines: shown }
                } else {
                    Faulty { problem: Problem::FormsDiffer, code: Some(code), lines: Vec::new() }
                }
            }
            (_, html @ Orders { .. }) => html,
            (text, Faulty { problem: Problem::NoBlock | Problem::CrowdedOpening, .. })
                if !matches!(text, Faulty { problem: Problem::NoBlock, .. }) =>
            {
                text
            }
            (_, html) => html,
        }
    }
}
