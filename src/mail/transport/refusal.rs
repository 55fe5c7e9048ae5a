//! Whose fault it is when an SMTP server refuses a letter.
//!
//! A letter that is blamed on its reader is in the end erased, so that takes a refusal which is plainly
//! about them. Any other is held and tried again, however it is worded.

use crate::outbox::Undelivered;

/// What the server had just been given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Sender,
    Recipient,
    Message,
}

/// How servers that give no enhanced status say that a mailbox is missing or full.
const NO_MAILBOX: &[&str] = &[
    "user unknown",
    "unknown user",
    "user not found",
    "no such user",
    "no such mailbox",
    "no such recipient",
    "unknown recipient",
    "invalid recipient",
    "mailbox not found",
    "mailbox full",
    "mailbox is full",
    "unrouteable address",
];

/// `code` is the reply's three digits, if there was a reply, and `why` holds its text.
pub fn judge(step: Step, code: Option<u16>, why: String) -> Undelivered {
    let Some(code) = code else { return Undelivered::Down(why) };
    // A reply may repeat an address, which can be made to say anything.
    let words = why.split_whitespace().filter(|word| !word.contains('@'));
    let text = words.collect::<Vec<_>>().join(" ").to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let status = text.split(' ').find_map(enhanced_status);
    let about_the_reader = match (step, status) {
        // STOREDRV is the part of Exchange that keeps the sender's own mailbox.
        _ if code == 421 || says(&["sender", "storedrv"]) => false,
        (Step::Recipient | Step::Message, Some((1, 1..=4 | 6 | 10))) => true,
        (Step::Recipient, Some((2, 1 | 2))) => true,
        (Step::Recipient, None | Some((0 | 1 | 5, 0))) => says(NO_MAILBOX),
        _ => false,
    };
    let over_quota =
        matches!(status, Some((4, 5) | (2, 251..=255))) || says(&["quotaexceeded", "outboundspam"]);
    match (step, code) {
        (_, 500..) if about_the_reader => Undelivered::Never(why),
        _ if about_the_reader => Undelivered::Later(why, None),
        (Step::Sender, 500..) | (_, 530) => {
            Undelivered::Down(format!("{why}. Check `address` and the login"))
        }
        (Step::Sender, _) | (Step::Message, 421) => Undelivered::Down(why),
        (Step::Message, _) if over_quota => Undelivered::Down(why),
        _ => Undelivered::Held(why),
    }
}

/// The subject and the detail of a status of RFC 3463, such as 5.1.1.
fn enhanced_status(word: &str) -> Option<(u16, u16)> {
    let word = word.trim_matches(|sign: char| !sign.is_ascii_alphanumeric());
    let (subject, detail) = word.strip_prefix(['4', '5'])?.strip_prefix('.')?.split_once('.')?;
    Some((subject.parse().ok()?, detail.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::Step::{Message, Recipient, Sender};
    use super::*;

    #[test]
    fn only_a_refusal_plainly_about_the_reader_is_blamed_on_them() {
        for (step, reply, kind) in [
            (Recipient, "550 5.1.1 <a@b.test>: Recipient address rejected: User unknown", "Never"),
            (Recipient, "550 5.1.1 <sender@b.test> is not here", "Never"),
            (Recipient, "556 5.1.10 Null MX", "Never"),
            (Recipient, "550 No such user here", "Never"),
            (Recipient, "550 sorry, no mailbox here by that name (#5.1.1)", "Never"),
            (Message, "550 5.1.1 Unknown", "Never"),
            (Recipient, "452 4.2.2 Over quota", "Later"),
            (Recipient, "450 4.1.2 Domain not found", "Later"),
            (Recipient, "454 4.7.1 <a@b.test>: Relay access denied", "Held"),
            (Recipient, "454 Relay access denied", "Held"),
            (Recipient, "554 5.7.1 Recipient address rejected: Access denied", "Held"),
            (Recipient, "550 5.1.0 <bot@b.test>: Sender address rejected: User unknown", "Held"),
            (Recipient, "550 5.1.8 Access denied", "Held"),
            (Recipient, "550 Tageslimit erreicht", "Held"),
            (Recipient, "550 5.4.5 Daily quota exceeded", "Held"),
            (Recipient, "421 4.7.0 Too many errors", "Held"),
            (Message, "554 5.2.2 mailbox full", "Held"),
            (Recipient, "554 5.2.2 mailbox full; STOREDRV.Submission", "Held"),
            (Message, "552 5.3.4 Message too large", "Held"),
            (Message, "554 Rejected as spam", "Held"),
            (Message, "432 4.3.2 Concurrent connections limit exceeded", "Held"),
            (
                Message,
                "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException",
                "Down",
            ),
            (Message, "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException", "Down"),
            (Message, "550 5.2.251 Limit", "Down"),
            (Message, "550 5.2.255 Limit", "Down"),
            (Message, "550 5.4.5 Daily user sending limit exceeded", "Down"),
            (Recipient, "530 5.7.0 Authentication required", "Down"),
            (Sender, "550 5.1.1 User unknown", "Down"),
            (Sender, "451 4.3.0 Try later", "Down"),
        ] {
            let why = format!("127.0.0.1:25 answered: {reply}");
            let judged = format!("{:?}", judge(step, reply[..3].parse().ok(), why));
            assert!(judged.starts_with(kind), "{step:?}: {judged}");
        }
    }
}
