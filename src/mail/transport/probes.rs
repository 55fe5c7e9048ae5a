//! Probes: messages that the bot mails to itself, to learn whether mail reaches it.
//!
//! Each has a random token in its subject, which a provider leaves alone though it may rewrite the
//! Message-ID. Nobody else sees the token, and it counts once.

use crate::dice::Hash;
use crate::mail::compose::automatic_mail;
use crate::referee::Referee;
use crate::store::Tx;
use crate::store::service::Mark;
use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use lettre::Message;
use lettre::message::Mailbox;
use serde::{Deserialize, Serialize};

/// Well under the five minutes for which Postfix first puts a message off.
pub const OVERDUE: SignedDuration = SignedDuration::from_mins(2);
/// Postfix offers deferred mail again within 4,000 seconds, and looks at its queue every 300.
pub const LONGEST_RETRY: SignedDuration = SignedDuration::from_mins(75);
/// Probes go this often unasked, so that a fault which is over by a deadline has been seen.
const ROUTINE: SignedDuration = SignedDuration::from_mins(30);
const LEAST_APART: SignedDuration = SignedDuration::from_secs(10);
/// Mail that came just before a probe may still be in the hands of another `mail deliver`.
const IN_HAND: SignedDuration = SignedDuration::from_secs(5);
const MOST_LOST: usize = 20;
const LABEL: &str = "risorgimento-probe-";
const TOKEN_LENGTH: usize = 32;

pub struct Token(String);

impl Token {
    pub fn random() -> Result<Self> {
        Ok(Self(Hash::random()?.to_string()[..TOKEN_LENGTH].to_owned()))
    }

    fn in_subject(subject: &str) -> Option<Self> {
        Some(Self(subject.split_once(LABEL)?.1.get(..TOKEN_LENGTH)?.to_owned()))
    }

    /// All that is stored, so that a copy of the database cannot answer a probe.
    fn hash(&self) -> String {
        Hash::of(&self.0).to_string()
    }

    pub fn is_in(&self, raw: &[u8]) -> bool {
        String::from_utf8_lossy(raw).contains(&self.0)
    }

    pub fn message(&self, own: &Mailbox) -> Result<Message> {
        let message = automatic_mail(own, own.clone(), &self.hash()[..TOKEN_LENGTH]);
        let text = "The bot sent this to itself, to see that mail reaches it. It may be deleted.\n";
        Ok(message.subject(format!("{LABEL}{}", self.0)).body(text.to_owned())?)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Pipe {
    #[default]
    Sound,
    /// The probe that was sent at this time is overdue, and none has come back since.
    Broken(Timestamp),
    /// It has worked again since this time, but a new probe could overtake mail that it put off.
    Mended(Timestamp),
}

/// What `serve`, `doctor` and `mail deliver` know together of the pipe.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Probes {
    pub pipe: Pipe,
    pub host_is_told: bool,
    /// The hash of each probe that is on its way, and when it was sent.
    awaited: Vec<(String, Timestamp)>,
    lost: Vec<String>,
    last_sent: Option<Timestamp>,
    proof: Option<Proof>,
}

/// A probe that came back in time, through a pipe that was sound.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Proof {
    sent: Timestamp,
    back: Timestamp,
}

/// Either way round, so that a system clock which is set back stalls nothing.
fn apart(one: Timestamp, other: Timestamp) -> SignedDuration {
    one.duration_since(other).abs()
}

impl Probes {
    pub async fn load(tx: &mut Tx) -> Result<Self> {
        let kept = Mark::PipeProbes.get(tx).await?;
        Ok(kept.and_then(|kept| serde_json::from_str(&kept).ok()).unwrap_or_default())
    }

    pub async fn save(&self, tx: &mut Tx) -> Result<()> {
        Mark::PipeProbes.set(tx, &serde_json::to_string(self)?).await
    }

    /// Changes what is stored, in one transaction.
    pub async fn change(
        referee: &Referee,
        change: &mut (dyn FnMut(&mut Self, Timestamp) + Send),
    ) -> Result<()> {
        let mut tx = referee.store.begin().await?;
        let mut probes = Self::load(&mut tx).await?;
        change(&mut probes, referee.now());
        probes.save(&mut tx).await?;
        tx.commit().await
    }

    pub fn expect(&mut self, token: &Token, now: Timestamp) {
        self.awaited.push((token.hash(), now));
        self.last_sent = Some(now);
    }

    pub fn awaits(&self, token: &Token) -> bool {
        let hash = token.hash();
        self.awaited.iter().any(|(awaited, _)| *awaited == hash) || self.lost.contains(&hash)
    }

    /// Stops waiting for a probe, and says when it was sent.
    pub fn forget(&mut self, token: &Token) -> Option<Timestamp> {
        let place = self.awaited.iter().position(|(hash, _)| *hash == token.hash())?;
        Some(self.awaited.remove(place).1)
    }

    /// Takes the pipe for broken if a probe has been out for longer than `patience`.
    pub fn give_up_after(&mut self, patience: SignedDuration, now: Timestamp) {
        for (hash, sent) in self.awaited.extract_if(.., |(_, sent)| apart(*sent, now) > patience) {
            if !matches!(self.pipe, Pipe::Broken(_)) {
                self.pipe = Pipe::Broken(sent);
            }
            self.lost.push(hash);
            self.proof = None;
        }
        self.lost.drain(..self.lost.len().saturating_sub(MOST_LOST));
        if let Pipe::Mended(since) = &mut self.pipe {
            *since = now.min(*since);
        }
    }

    fn take_back(&mut self, token: &Token, now: Timestamp) {
        self.give_up_after(OVERDUE, now);
        self.lost.retain(|hash| *hash != token.hash());
        match (self.pipe, self.forget(token)) {
            (Pipe::Broken(_), _) | (Pipe::Sound, None) => {
                (self.pipe, self.proof) = (Pipe::Mended(now), None);
            }
            (_, Some(sent)) if self.is_clear_at(sent) => {
                (self.pipe, self.proof) = (Pipe::Sound, Some(Proof { sent, back: now }));
            }
            _ => {}
        }
    }

    /// Whether all that the pipe is known to have put off had been offered again by this time.
    fn is_clear_at(&self, time: Timestamp) -> bool {
        match self.pipe {
            Pipe::Sound => true,
            Pipe::Broken(_) => false,
            Pipe::Mended(since) => time.duration_since(since) >= LONGEST_RETRY,
        }
    }

    /// Whether to send another. It is `wanted` when a penalty waits.
    pub fn is_due(&self, wanted: bool, now: Timestamp) -> bool {
        let would_prove = wanted && self.is_clear_at(now) && self.proof.is_none();
        let rest = if would_prove { LEAST_APART } else { ROUTINE };
        self.awaited.is_empty() && self.last_sent.is_none_or(|last| apart(last, now) >= rest)
    }

    /// A time before which all mail has been handled, once for each probe that shows it.
    pub fn take_evidence(&mut self, now: Timestamp) -> Option<Timestamp> {
        let overtook = |proof: &Proof| self.awaited.iter().any(|(_, sent)| *sent < proof.sent);
        let proof =
            self.proof.take_if(|proof| apart(proof.back, now) >= IN_HAND && !overtook(proof))?;
        Some(proof.sent).filter(|sent| *sent <= now)
    }
}

/// Notes the return of a probe, if that is what the message with this subject is.
pub async fn came_back(referee: &Referee, subject: &str) -> Result<bool> {
    let Some(token) = Token::in_subject(subject) else { return Ok(false) };
    let mut is_ours = false;
    let mut note = |probes: &mut Probes, now| {
        is_ours = probes.awaits(&token);
        if is_ours {
            probes.take_back(&token, now);
        }
    };
    Probes::change(referee, &mut note).await?;
    Ok(is_ours)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(minute: i64, second: i64) -> Timestamp {
        Timestamp::from_second(1_900_000_000 + minute * 60 + second).unwrap()
    }

    fn send(probes: &mut Probes, minute: i64) -> Token {
        let token = Token::random().unwrap();
        probes.expect(&token, at(minute, 0));
        token
    }

    /// The evidence from a probe that is back within a second.
    fn round_trip(probes: &mut Probes, minute: i64) -> Option<Timestamp> {
        let token = send(probes, minute);
        probes.take_back(&token, at(minute, 1));
        assert_eq!(probes.take_evidence(at(minute, 2)), None);
        probes.take_evidence(at(minute, 10))
    }

    #[test]
    fn a_prompt_probe_shows_once_that_mail_was_read_up_to_its_sending() {
        let mut probes = Probes::default();
        assert_eq!(round_trip(&mut probes, 0), Some(at(0, 0)));
        assert_eq!(probes.take_evidence(at(1, 0)), None);
        assert!(probes.is_due(true, at(1, 0)) && !probes.is_due(false, at(29, 0)));
        assert!(probes.is_due(false, at(30, 0)));
    }

    #[test]
    fn after_a_late_probe_no_other_counts_until_deferred_mail_has_been_offered_again() {
        let mut probes = Probes::default();
        let late = send(&mut probes, 0);
        probes.take_back(&late, at(6, 0));
        assert_eq!(probes.take_evidence(at(7, 0)), None);
        assert!(!probes.is_due(true, at(7, 0)));
        assert_eq!(round_trip(&mut probes, 80), None);
        assert!(probes.is_due(true, at(81, 0)));
        assert_eq!(round_trip(&mut probes, 81), Some(at(81, 0)));
    }

    #[test]
    fn after_a_lost_probe_the_wait_runs_from_when_the_pipe_last_began_to_work() {
        let mut probes = Probes::default();
        send(&mut probes, 0);
        probes.give_up_after(OVERDUE, at(3, 0));
        assert_eq!(probes.pipe, Pipe::Broken(at(0, 0)));
        assert!(!probes.is_due(true, at(29, 0)) && probes.is_due(true, at(30, 0)));
        assert_eq!(round_trip(&mut probes, 600), None);
        send(&mut probes, 630);
        assert_eq!(round_trip(&mut probes, 660), None);
        assert_eq!(round_trip(&mut probes, 690), None);
        assert_eq!(round_trip(&mut probes, 736), Some(at(736, 0)));
    }

    #[test]
    fn a_probe_that_overtakes_another_proves_nothing() {
        let mut probes = Probes::default();
        send(&mut probes, 0);
        assert_eq!(round_trip(&mut probes, 1), None);
        probes.give_up_after(OVERDUE, at(3, 0));
        assert_eq!(probes.take_evidence(at(3, 0)), None);
    }

    #[test]
    fn a_clock_that_was_a_year_ahead_neither_proves_nor_stalls_anything() {
        let (mut probes, year) = (Probes::default(), 365 * 24 * 60);
        let token = send(&mut probes, year);
        probes.take_back(&token, at(year, 1));
        assert_eq!(probes.take_evidence(at(0, 0)), None);
        probes.pipe = Pipe::Mended(at(year, 0));
        probes.give_up_after(OVERDUE, at(0, 0));
        assert!(probes.is_due(false, at(0, 0)));
        assert_eq!(round_trip(&mut probes, 75), Some(at(75, 0)));
    }
}
