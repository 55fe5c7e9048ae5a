//! Which block of a message counts. No guess ever picks it.

use super::block::{Block, BlockError, Written, one_a_line, words};
use super::incoming::Incoming;
use crate::orders::{Line, MOST_CHARACTERS, key};
use crate::referee::Code;
use crate::report::one_line;

/// How the lines begin that phones put under a message, as `key` has them.
const PHONE_FOOTERS: [&str; 4] = ["sentfrom", "sentwith", "getoutlookfor", "inviatoda"];

#[derive(Debug, PartialEq)]
pub enum Parsed {
    /// A machine's message, and why it is taken for one.
    Automatic(&'static str),
    /// The one complete block with a live code, and its lines as typed.
    Orders { code: Code, lines: Vec<String> },
    /// A request that needs no code.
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
        let lines = block.orders().ok().filter(|_| block.code.is_none() && !block.resent)?;
        Self::of(one_a_line(&lines).join(" "))
    }

    /// The request that these words make, if they make one.
    pub fn of(text: String) -> Option<Self> {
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
    /// A message that seems automatic is read only for `stop`, or for a block with a live code.
    /// Whether that code is the sender's is for the caller to find.
    pub fn new(mail: &Incoming, live: &[Code]) -> Self {
        let parsed = match Self::of_both_forms(mail, live) {
            Self::Faulty { error: BlockError::NoBlock, lines, .. } => Self::blockless(mail, lines),
            parsed => parsed,
        };
        let Some(automatic) = mail.automatic else { return parsed };
        let is_a_persons = match &parsed {
            Self::Orders { .. } => true,
            Self::Faulty { error, code, .. } => code.is_some() && *error != BlockError::Quoted,
            // A mail program's button for unsubscribing sends it, marked as automatic.
            Self::Codeless(Codeless::Stop) => mail.bounce.is_none(),
            Self::Codeless(_) | Self::Automatic(_) => false,
        };
        if is_a_persons && mail.from.is_some() { parsed } else { Self::Automatic(automatic.why()) }
    }

    /// Someone who wants help, or no more mail, should not have to learn to write a block first.
    fn blockless(mail: &Incoming, mut lines: Vec<String>) -> Self {
        let stop = |text: &String| ["stop", "unsubscribe"].contains(&key(text).as_str());
        if stop(&mail.subject) || mail.forms().any(|form| form.loose.first().is_some_and(stop)) {
            return Self::Codeless(Codeless::Stop);
        }
        lines.retain(|line| !PHONE_FOOTERS.iter().any(|footer| key(line).starts_with(footer)));
        let subject = one_line(&mail.subject.chars().take(MOST_CHARACTERS).collect::<String>());
        if ["help", "status"].contains(&key(&subject).as_str()) && !lines.contains(&subject) {
            lines.insert(0, subject);
        }
        // Any other line may be an order, whose writer must hear that it was not taken.
        match lines.first().filter(|_| lines.len() == 1).cloned().and_then(Codeless::of) {
            Some(request @ (Codeless::Help | Codeless::Status)) => Self::Codeless(request),
            _ => Self::without_code(BlockError::NoBlock, &lines),
        }
    }

    fn of_both_forms(mail: &Incoming, live: &[Code]) -> Self {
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
