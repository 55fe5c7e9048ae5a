//! Mail that no person wrote, which is never answered.

use crate::mail::postmark::{Postmark, pattern};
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
pub fn mark(message: &Message<'_>) -> Option<&'static str> {
    let marked = message.headers_raw().find_map(|(name, value)| {
        let value = value.trim().to_ascii_lowercase();
        let word = value.split([';', '(', ' ']).next().unwrap_or_default();
        match name.to_ascii_lowercase().as_str() {
            "auto-submitted" if word != "no" => Some("it says that it is automatic"),
            "x-autoreply" | "x-autorespond" | "x-loop" => Some("it says that it is automatic"),
            "x-apple-action" if word == "vacation" => Some("it is an auto-reply"),
            "return-path" if value.replace(' ', "") == "<>" => Some("its return path is empty"),
            "precedence" if ["auto_reply", "bulk", "junk", "list"].contains(&word) => {
                Some("it is bulk mail")
            }
            name if name.starts_with("list-") || name == "mailing-list" => {
                Some("it comes from a mailing list")
            }
            _ => None,
        }
    });
    let address = message.from().and_then(|from| from.first()?.address()).unwrap_or_default();
    let subject = message.subject().unwrap_or_default();
    marked
        .or(is_from_daemon(message).then_some("it comes from a mail server"))
        .or(message.is_content_type("multipart", "report").then_some("it is a delivery report"))
        .or(NO_REPLY.is_match(address.as_bytes()).then_some("its sender takes no replies"))
        .or(AWAY.is_match(subject.as_bytes()).then_some("it is an auto-reply"))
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
    let status = field(&STATUS).map(|status| format!(" with status {status}"));
    Some((postmark, format!("it bounced{}", status.unwrap_or_default())))
}
