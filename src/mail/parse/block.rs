//! Finding the blocks in a message's text, before it is known which codes are live.

use super::html::STRUCK;
use crate::channel::with_ascii_domain;
use crate::orders::{self, Line, MOST_CHARACTERS, MOST_LINES, key};
use crate::referee::Code;
use regex::Regex;
use std::sync::LazyLock;

const MOST_BLOCKS: usize = 200;
/// No line that opens or closes a block is longer than this, in bytes.
const SHORT: usize = 120;

/// Why no orders are taken from a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BlockError {
    #[error("This is not a mail message: it has no headers.")]
    NotMail,
    #[error("The message is too large: the limit is 25 MB. Send it again with no attachments.")]
    TooLarge,
    #[error(
        "The message has too many parts, headers or blocks. Write a new one with just your block."
    )]
    TooIntricate,
    #[error("The message has no block of orders, and text outside a block is never an order.")]
    NoBlock,
    #[error(
        "The message is wrapped in a digital signature (S/MIME), which hides its text from the referee. Send it again unsigned, or set your mail program to sign in clear text."
    )]
    Signed,
    #[error("The message is encrypted, and the referee has no key. Send it again unencrypted.")]
    Encrypted,
    #[error("The first line of the block has no code that can be read.")]
    NoCode,
    #[error("The code of the block is not the live one. It may be spent or mistyped.")]
    WrongCode,
    #[error("The block has no \"END\" on a line of its own, so part of it may be missing.")]
    NoEnd,
    #[error(
        "The block has more than one \"END\" line, so it is not clear where it stops. A turn is finished with \"done\"."
    )]
    TwoEnds,
    #[error(
        "Something else shares the first line of the block. Your mail program may have joined the lines."
    )]
    CrowdedOpening,
    #[error(
        "There is a quoted line inside the block. Write the whole block above or below the quoted text."
    )]
    QuotedInside,
    #[error("The block is quoted or indented as a quotation, and quoted text is never an order.")]
    Quoted,
    #[error(
        "The block stands in a copy of an earlier mail of yours, so it may not be meant again."
    )]
    Resent,
    #[error(
        "The message has two different blocks with a live code. One may be in the earlier mail beneath your reply: delete that, or write a new mail."
    )]
    TwoBlocks,
    #[error("The plain text and the HTML of the message hold different orders. Write a new mail.")]
    FormsDiffer,
    #[error("Part of the block is struck out. Delete what you do not mean.")]
    Struck,
    #[error("The block is empty.")]
    Empty,
    #[error("{0}")]
    PastLimit(String),
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub code: Option<Code>,
    /// As typed, with no blank ones.
    pub lines: Vec<String>,
    pub flaw: Option<BlockError>,
    /// It stands in an unmarked quote of the sender's own earlier mail.
    pub resent: bool,
    /// Something stands above it, so it may be part of a quote that nothing marks.
    pub below_text: bool,
}

/// One form of a message.
#[derive(Default)]
pub struct Written {
    pub blocks: Vec<Block>,
    /// The first of the lines that are in no block, and above any unmarked quote or signature.
    pub loose: Vec<String>,
    pub overflowed: bool,
}

impl Written {
    pub fn blocks_with<'a>(&'a self, code: &'a Code) -> impl Iterator<Item = &'a Block> {
        let unquoted = self.blocks.iter().filter(|block| block.flaw != Some(BlockError::Quoted));
        unquoted.filter(move |block| block.code.as_ref() == Some(code))
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// What mail programs put into plain text for a link or a picture, and signs that nobody can see.
static LITTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"<(mailto|https?|tel|x-apple-data-detectors):[^<>\s]*>|\[(cid|image):[^\[\]]*\]|[\u{ad}\u{200b}\u{200c}\u{200e}\u{200f}\u{202a}-\u{202e}\u{2060}\u{2066}-\u{2069}\u{feff}\u{fffc}]",
    )
});
/// The line that names the sender of an earlier mail, in the commoner languages.
static EARLIER_SENDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\*?(from|da|de|von|van|fra|från|od|от)\s?:.*@|@.*(wrote|scritto|écrit|escribió)\s?:$|^am .* schrieb .*@",
    )
});
static RULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(-{4,} ?\p{L}[\p{L} ]+-{4,}|_{20,})$"));

/// The block that this line would open.
fn opening(line: &str) -> Option<Block> {
    let head = &line[..line.floor_char_boundary(SHORT)];
    // Most lines are passed over here, which keeps a long message cheap.
    head.chars().find(|sign| sign.is_alphabetic()).filter(|sign| "oO".contains(*sign))?;
    let signs = key(&Line::new(1, head).text);
    let rest = signs.strip_prefix("orders")?;
    let block = |code, flaw| Some(Block { code, flaw, ..Block::default() });
    match rest.get(..8).and_then(Code::parse) {
        Some(code) if rest.len() == 8 => block(Some(code), None),
        Some(code) if code.is_issuable() => block(Some(code), Some(BlockError::CrowdedOpening)),
        _ if rest.is_empty() => block(None, None),
        _ if rest.len() <= 9 && rest.contains(|sign: char| sign.is_ascii_digit()) => {
            block(None, Some(BlockError::NoCode))
        }
        _ => None,
    }
}

/// A phone may add a full stop, and a list that runs on may add a number.
pub fn is_end(line: &str) -> bool {
    static END: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^[\s\p{Pd}*_•·]*([0-9]{1,3}[.)]\s*)?[*_]*end[\s*_.!]*$"));
    line.len() <= SHORT && END.is_match(line)
}

#[derive(Default)]
struct Scanner<'a> {
    sender: Option<&'a str>,
    written: Written,
    open: Option<Block>,
    /// Since the last block closed, if a later END could yet be the one that was meant.
    closed: Option<Closed>,
    /// The nearest unmarked quote is of the sender's own mail, and its block has not been met.
    in_own_mail: bool,
    below_own_words: bool,
    below_text: bool,
}

struct Closed {
    in_capitals: bool,
    lines_since: bool,
    blank_since: bool,
}

pub fn scan(text: &str, sender: Option<&str>) -> Written {
    let mut scanner = Scanner { sender, ..Scanner::default() };
    for line in text.lines().flat_map(|line| line.split(['\r', '\u{2028}', '\u{2029}'])) {
        scanner.take(LITTER.replace_all(line, "").trim());
    }
    scanner.abandon();
    scanner.written
}

impl Scanner<'_> {
    fn take(&mut self, line: &str) {
        if line.is_empty() {
            self.closed.iter_mut().for_each(|closed| closed.blank_since = true);
        } else if line.starts_with(['>', '|']) {
            self.take_quoted(line);
        } else if let Some(block) = opening(line).filter(|block| self.gives_way_to(block)) {
            self.abandon();
            let resent = std::mem::take(&mut self.in_own_mail);
            self.open = Some(Block { resent, below_text: self.below_text, ..block });
        } else if is_end(line) {
            self.take_end(line);
        } else if self.begins_unmarked_quote(line) {
            // Or a later END would take our own letter, hand and all, into a `say`.
            self.abandon();
            self.below_own_words |= !line.ends_with(':') || !self.written.loose.is_empty();
        } else if let Some(block) = &mut self.open {
            block.add(line);
        } else {
            self.closed.iter_mut().for_each(|closed| closed.lines_since = true);
            self.below_own_words |= line == "--";
            if !self.below_own_words && self.written.loose.len() < MOST_LINES {
                self.written.loose.push(line.chars().take(MOST_CHARACTERS).collect());
            }
        }
        self.below_text |= !line.is_empty();
    }

    /// Within a block with a code, a line such as "Orders received" is only more text.
    fn gives_way_to(&self, next: &Block) -> bool {
        match self.open.as_ref().and_then(|open| open.code.as_ref()) {
            Some(code) if code.is_issuable() => next.code.as_ref().is_some_and(Code::is_issuable),
            _ => true,
        }
    }

    fn begins_unmarked_quote(&mut self, line: &str) -> bool {
        let names_sender = line.contains('@') && EARLIER_SENDER.is_match(line);
        if names_sender {
            let line = line.to_lowercase();
            let mut words =
                line.split(|sign: char| sign.is_whitespace() || "<>[]():".contains(sign));
            self.in_own_mail = words.any(|word| Some(&*with_ascii_domain(word)) == self.sender);
        }
        names_sender || (line.starts_with(['-', '_']) && RULE.is_match(line))
    }

    fn take_quoted(&mut self, line: &str) {
        (self.closed, self.in_own_mail) = (None, false);
        if let Some(open) = &mut self.open {
            open.flaw.get_or_insert(BlockError::QuotedInside);
        }
        let quoted =
            opening(line).filter(|block| block.code.as_ref().is_some_and(Code::is_issuable));
        if let Some(block) = quoted {
            self.keep(Block { flaw: Some(BlockError::Quoted), ..block });
        }
    }

    fn take_end(&mut self, line: &str) {
        let in_capitals = line.contains("END");
        if let Some(block) = self.open.take() {
            self.keep(block);
            self.closed = Some(Closed { in_capitals, lines_since: false, blank_since: false });
        } else if let (Some(closed), Some(block)) = (&self.closed, self.written.blocks.last_mut()) {
            // The first may have been meant as "done", or be a wrapped word of free text.
            let free_text = orders::lines(&block.lines.join("\n"))
                .is_ok_and(|lines| lines.iter().any(|line| ["say", "join"].contains(&line.verb())));
            let belongs = !closed.blank_since || (in_capitals && !closed.in_capitals);
            if belongs && (closed.lines_since || free_text) {
                block.flaw.get_or_insert(BlockError::TwoEnds);
            }
            self.closed = None;
        }
    }

    fn abandon(&mut self) {
        self.closed = None;
        let Some(block) = self.open.take() else { return };
        if block.code.is_some() {
            let crowded = block.flaw.clone().filter(|flaw| *flaw == BlockError::CrowdedOpening);
            self.keep(Block { flaw: crowded.or(Some(BlockError::NoEnd)), ..block });
        } else if !self.below_own_words && self.written.loose.len() < MOST_LINES {
            // "Orders:" with no code and no END is a heading over loose lines.
            self.written.loose.extend(block.lines);
        }
    }

    fn keep(&mut self, block: Block) {
        self.written.overflowed |= self.written.blocks.len() == MOST_BLOCKS;
        if !self.written.overflowed {
            self.written.blocks.push(block);
        }
    }
}

impl Block {
    fn add(&mut self, line: &str) {
        let bare = self.code.is_none() && self.flaw.is_none() && self.lines.is_empty();
        if bare && line.len() <= SHORT {
            // The opening line may have been wrapped.
            self.code = Code::parse(line).filter(Code::is_issuable);
            if self.code.is_some() {
                return;
            }
        }
        if line.contains(STRUCK) {
            self.flaw.get_or_insert(BlockError::Struck);
        }
        // One past each limit is kept, for the order language to refuse.
        if self.lines.len() <= MOST_LINES {
            self.lines.push(line.chars().take(MOST_CHARACTERS + 1).collect());
        }
    }

    /// Its lines as typed, if they can be given to the referee.
    pub fn orders(&self) -> Result<Vec<String>, BlockError> {
        self.flaw.clone().map_or(Ok(()), Err)?;
        let orders = orders::lines(&self.lines.join("\n"))
            .map_err(|fault| BlockError::PastLimit(fault.refusal.why))?;
        let first = orders.first().ok_or(BlockError::Empty)?;
        Ok(self.lines.iter().skip(first.number - 1).cloned().collect())
    }
}

/// The orders in a block's lines, one a line and with no bullets.
pub fn one_a_line(lines: &[String]) -> Vec<String> {
    let orders = orders::lines(&lines.join("\n")).unwrap_or_default();
    orders.iter().flat_map(|line| line.text.lines()).map(str::to_owned).collect()
}

/// What two copies of the same orders have in common, however each was wrapped.
pub fn words(lines: &[String]) -> String {
    key(&one_a_line(lines).concat().replace('+', "plus"))
}
