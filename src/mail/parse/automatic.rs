//! The signs that no person wrote a message.

use crate::mail::postmark::{Postmark, pattern};
use crate::orders::key;
use mail_parser::{Message, MimeHeaders};
use regex::bytes::Regex;
use std::sync::LazyLock;

static DAEMON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?i-u)(^|[\s<"])(mailer[-_ ]?daemon|post_?master)("?\s*$|[@>]|\s+[<(])"#)
});
static NO_REPLY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)^([^@]*[-+._])?(no[-_.]?reply|do[-_.]?not[-_.]?reply|bounces?)([-+._][^@]*)?@")
});
static AWAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)^(auto(matic|mated)?[- ]?(reply|response)|out of (the )?office|auto:)")
});

/// Why a message is taken for a machine's.
#[derive(Clone, Copy)]
pub enum Automatic {
    /// It says so in the standard way, or it is a bounce.
    Surely(&'static str),
    /// People's mail can look like this too, so a block with the sender's live code overrules it.
    Seemingly(&'static str),
}

impl Automatic {
    pub fn why(self) -> &'static str {
        let (Self::Surely(why) | Self::Seemingly(why)) = self;
        why
    }
}

pub fn mark(message: &Message<'_>) -> Option<Automatic> {
    use Automatic::{Seemingly, Surely};
    let headers = message.headers_raw().filter_map(|(name, value)| {
        let value = value.trim().to_ascii_lowercase();
        let word = value.split([';', '(', ' ']).next().unwrap_or_default();
        Some(match name.to_ascii_lowercase().as_str() {
            "auto-submitted" if word != "no" => Surely("it says that it is automatic"),
            "return-path" if value.replace(' ', "") == "<>" => Surely("its return path is empty"),
            "x-failed-recipients" => Surely("it comes from a mail server"),
            "x-autoreply" | "x-autorespond" | "x-loop" => Seemingly("it says that it is automatic"),
            "x-apple-action" if word == "vacation" => Seemingly("it is an auto-reply"),
            "precedence" if ["auto_reply", "bulk", "junk", "list"].contains(&word) => {
                Seemingly("it is bulk mail")
            }
            name if name.starts_with("list-") || name == "mailing-list" => {
                Seemingly("it comes from a mailing list")
            }
            _ => return None,
        })
    });
    let address = message.from().and_then(|from| from.first()?.address()).unwrap_or_default();
    let subject = message.subject().unwrap_or_default();
    let others = [
        (message.is_content_type("multipart", "report"), Surely("it is a delivery report")),
        (key(address).starts_with("mailerdaemon"), Surely("it comes from a mail server")),
        (is_from_daemon(message), Seemingly("it comes from a mail server")),
        (NO_REPLY.is_match(address.as_bytes()), Seemingly("its sender takes no replies")),
        (AWAY.is_match(subject.as_bytes()), Seemingly("it is an auto-reply")),
    ];
    let marks = headers.chain(others.into_iter().filter_map(|(shown, mark)| shown.then_some(mark)));
    marks.min_by_key(|mark| matches!(mark, Seemingly(_)))
}

fn is_from_daemon(message: &Message<'_>) -> bool {
    message.header_raw("From").is_some_and(|from| DAEMON.is_match(from.as_bytes()))
        || message.header_raw("X-Failed-Recipients").is_some()
}

/// The postmark of a letter of ours that this message says has failed for good, and the server's reason.
pub fn bounce(message: &Message<'_>) -> Option<(Postmark, String)> {
    static ACTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?im-u)^action:\s*(\w+)"));
    static STATUS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?im-u)^status:\s*([0-9.]{5,9})"));
    static DELAY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)delay|warning"));
    let parts = || message.parts.iter().map(|part| part.contents()).chain([message.raw_message()]);
    let field = |name: &Regex| {
        let value = parts().find_map(|part| name.captures(part)?.get(1))?;
        Some(String::from_utf8_lossy(value.as_bytes()).to_lowercase())
    };
    let failed = match field(&ACTION) {
        Some(action) => action == "failed",
        None => {
            let subject = message.subject().unwrap_or_default().as_bytes();
            is_from_daemon(message) && !DELAY.is_match(subject) && !AWAY.is_match(subject)
        }
    };
    let postmark = parts().filter(|_| failed).find_map(Postmark::find)?;
    let status = field(&STATUS).map(|code| format!(" with status {code}{}", meaning(&code)));
    Some((postmark, format!("it bounced{}", status.unwrap_or_default())))
}

/// A status of RFC 3463 in our words. A bounce's own words are not passed on: a player can forge them.
fn meaning(status: &str) -> &'static str {
    match status.split('.').skip(1).collect::<Vec<_>>()[..] {
        ["1", "2" | "10"] | ["4", _] => ", as its domain takes no mail or cannot be reached",
        ["1", _] => ", as there is no such mailbox",
        ["2", "1"] => ", as the mailbox is disabled",
        ["2", "2"] => ", as the mailbox is full",
        ["2", "3"] | ["3", "4"] => ", as the letter is too large",
        ["7", _] => ", as the server's policy or spam filter refuses it",
        _ => "",
    }
}
