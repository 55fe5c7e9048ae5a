//! A message as it arrives, taken apart into who sent it and what they wrote.

use super::automatic::{self, Automatic};
use super::block::{self, Block, BlockError, Written};
use super::html;
use crate::channel::Account;
use crate::dice::Hash;
use crate::mail::postmark::{Postmark, game_in, pattern};
use crate::referee::Code;
use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders, PartType};
use regex::bytes::Regex;
use std::sync::LazyLock;

pub const MOST_BYTES: usize = 25 << 20;
/// A header or a part costs far more memory than its bytes, so these are limited too.
const MOST_HEADER_BYTES: usize = 256 << 10;
const MOST_PARTS: usize = 1_000;

#[derive(Default)]
pub struct Incoming {
    /// The same for every copy of this message, by whatever way it comes.
    pub id: String,
    pub message_id: Option<String>,
    pub from: Option<Account>,
    /// The name before the sender's address.
    pub display_name: String,
    /// The sender's offset from UTC, in seconds.
    pub offset: Option<i32>,
    pub subject: String,
    /// The game in whose thread it was written.
    pub game: Option<String>,
    /// That of the letter which it answers.
    pub postmark: Option<Postmark>,
    pub automatic: Option<Automatic>,
    pub bounce: Option<(Postmark, String)>,
    pub(super) unread: Option<BlockError>,
    pub(super) text: Written,
    /// The same message as HTML, if it comes in both forms.
    pub(super) html: Option<Written>,
}

impl Incoming {
    /// One byte past `MOST_BYTES` is enough of a message that is too large.
    pub fn parse(raw: &[u8]) -> Self {
        static PREAMBLE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?-u)^(\xEF\xBB\xBF)?\s*(From [^:\s].*\n)?"));
        static ENCLOSED: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?im-u)^(content-type\s*:\s*)(message\s*/\s*(rfc822|global)|multipart\s*/\s*digest)",
            )
        });
        let too_large = raw.len() > MOST_BYTES;
        // A mail server's pipe may begin with the line that parts the messages of an mbox.
        let raw = &raw[PREAMBLE.find(raw).map_or(0, |preamble| preamble.end())..];
        let parser = MessageParser::default();
        let Some(head) = parser.parse_headers(&raw[..raw.len().min(MOST_HEADER_BYTES)]) else {
            return Self { unread: Some(BlockError::NotMail), ..Self::default() };
        };
        let mut mail = Self::headed(&head);
        let headers_end = head.headers().last().map_or(0, |header| header.offset_end as usize);
        if too_large {
            mail.unread = Some(BlockError::TooLarge);
        } else if headers_end + 4 >= MOST_HEADER_BYTES || has_too_many_parts(raw) {
            mail.unread = Some(BlockError::TooIntricate);
        } else {
            // An enclosed message is never read for orders, so it need not be parsed to any depth.
            let flat = ENCLOSED.replace_all(raw, &b"${1}application/x-enclosed"[..]);
            parser.parse(&*flat).inspect(|message| mail.read_body(message));
        }
        let sender = mail.from.as_ref().map_or("", |from| &from.address);
        let name = mail.message_id.as_deref().or(head.header_raw("Date")).unwrap_or_default();
        mail.id = format!("mail {sender} {} {}", name.trim(), mail.id);
        mail
    }

    pub(super) fn forms(&self) -> impl Iterator<Item = &Written> {
        self.html.iter().chain([&self.text])
    }

    /// The code of each block, and whether the sender wrote that block in this message.
    pub fn codes(&self) -> Vec<(Code, bool)> {
        let mut codes = Vec::new();
        for block in self.forms().flat_map(|form| &form.blocks) {
            let own = !block.resent && block.flaw != Some(BlockError::Quoted);
            let found = block.code.clone().map(|code| (code, own));
            codes.extend(found.filter(|found| !codes.contains(found)));
        }
        codes
    }

    /// The unquoted blocks that have this code, in either form of the message.
    pub fn blocks_with<'a>(&'a self, code: &'a Code) -> impl Iterator<Item = &'a Block> {
        self.forms().flat_map(|form| form.blocks_with(code))
    }

    /// Whether anything stands above the first of them.
    pub fn has_text_above(&self, code: &Code) -> bool {
        self.forms().any(|form| form.blocks_with(code).next().is_some_and(|it| it.below_text))
    }

    fn headed(head: &Message<'_>) -> Self {
        let offset = head.date().filter(|date| date.is_valid()).map(|date| {
            let seconds = i32::from(date.tz_hour) * 3600 + i32::from(date.tz_minute) * 60;
            if date.tz_before_gmt { -seconds } else { seconds }
        });
        let name = head.from().and_then(|from| from.first()?.name());
        let subject = head.subject().unwrap_or_default();
        let thread = ["In-Reply-To", "References"].map(|name| head.header_raw(name));
        let threaded = thread.into_iter().flatten().find_map(|ids| Postmark::find(ids.as_bytes()));
        Self {
            message_id: head.message_id().map(str::to_owned),
            from: sender(head),
            display_name: name.unwrap_or_default().chars().take(200).collect(),
            offset,
            subject: subject.to_owned(),
            game: threaded.as_ref().map(|it| it.game.clone()).or_else(|| game_in(subject)),
            postmark: threaded,
            automatic: automatic::mark(head),
            ..Self::default()
        }
    }

    fn read_body(&mut self, message: &Message<'_>) {
        if self.automatic.is_some() {
            self.bounce = automatic::bounce(message);
        }
        if let Some(Automatic::Surely(_)) = self.automatic {
            return;
        }
        let sender = self.from.as_ref().map(|from| from.address.as_str());
        let text: String = message.text_bodies().map(lines_of).collect();
        self.text = block::scan(&text, sender);
        self.id = Hash::of(text.replace('\r', "").trim()).to_string();
        if message.html_body != message.text_body {
            let text: String = message.html_bodies().map(lines_of).collect();
            self.html = Some(block::scan(&text, sender));
            self.id += &Hash::of(text.replace('\r', "").trim()).to_string();
        }
        if self.forms().all(|form| form.blocks.is_empty()) {
            self.unread = message.parts.iter().find_map(wrapping);
        }
    }
}

/// A name with a comma, a colon or half a bracket in it misleads a parser, but the address is plain.
fn sender(head: &Message<'_>) -> Option<Account> {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)^[^<]*<([^<>]+)>\s*$"));
    let named = head.header_raw("From").and_then(|from| {
        let address = NAMED.captures(from.as_bytes())?.get(1)?;
        from.get(address.range())
    });
    let listed = head.from().into_iter().flat_map(|from| from.iter()).filter_map(|it| it.address());
    named.into_iter().chain(listed).find_map(|address| Account::mail(address).ok())
}

/// Why the text within this part cannot be seen, if it is signed whole or encrypted.
fn wrapping(part: &MessagePart<'_>) -> Option<BlockError> {
    let kind = part.content_type()?;
    let enveloped =
        kind.attribute("smime-type").is_some_and(|it| it.to_lowercase().contains("enveloped"));
    match kind.subtype()?.to_lowercase().as_str() {
        "pkcs7-mime" | "x-pkcs7-mime" if !enveloped => Some(BlockError::Signed),
        "pkcs7-mime" | "x-pkcs7-mime" | "encrypted" => Some(BlockError::Encrypted),
        _ => None,
    }
}

fn has_too_many_parts(raw: &[u8]) -> bool {
    static BOUNDARY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?i-u)[;\s]boundary\s*=\s*"?([^\s";]+)"#));
    static DASHES: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m-u)^--([^\s]+)"));
    static BLANK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\n\r?\n"));
    let declared =
        BOUNDARY.captures_iter(raw).take(MOST_PARTS + 1).filter_map(|found| found.get(1));
    let boundaries: std::collections::HashSet<_> = declared.map(|name| name.as_bytes()).collect();
    let parts = DASHES.find_iter(raw).filter(|line| boundaries.contains(&line.as_bytes()[2..]));
    let mut header_bytes = 0;
    let mut parts = parts.take(if boundaries.is_empty() { 0 } else { MOST_PARTS + 1 }).enumerate();
    parts.any(|(earlier, line)| {
        header_bytes +=
            BLANK.find_at(raw, line.end()).map_or(raw.len(), |blank| blank.start()) - line.end();
        earlier == MOST_PARTS || header_bytes > MOST_HEADER_BYTES
    })
}

/// A picture parts the text before it from the text after it, as a line end would.
fn lines_of(part: &MessagePart<'_>) -> String {
    let says = |name: &str, value: &str| {
        let said = part.content_type().and_then(|kind| kind.attribute(name));
        said.is_some_and(|said| said.eq_ignore_ascii_case(value))
    };
    let lines = match &part.body {
        PartType::Text(text) if says("format", "flowed") => unflow(text, says("delsp", "yes")),
        PartType::Text(text) => text.to_string(),
        PartType::Html(page) => html::lines(page),
        _ => String::new(),
    };
    lines + "\n"
}

/// Undoes the wrapping of RFC 3676, where a line that ends in a space runs on at the same depth of quoting.
fn unflow(text: &str, drop_space: bool) -> String {
    let mut whole = String::new();
    let mut running_on = None;
    for line in text.lines() {
        let words = line.trim_start_matches('>');
        let depth = line.len() - words.len();
        let words = words.strip_prefix(' ').unwrap_or(words);
        let signature = words == "-- ";
        if running_on != Some(depth) || signature {
            whole.push_str(if depth == 0 { "\n" } else { "\n> " });
        }
        let flowed = words.strip_suffix(' ').filter(|_| !signature);
        whole.push_str(flowed.filter(|_| drop_space).unwrap_or(words));
        running_on = flowed.map(|_| depth);
    }
    whole
}
