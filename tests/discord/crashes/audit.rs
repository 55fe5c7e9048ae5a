//! What the players sent and read, against what the record holds.

use super::players::{Diary, Sent, phrase, seal};
use crate::stand_in::list;
use crate::support::Home;
use base64::prelude::{BASE64_STANDARD, Engine};
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use regex::Regex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

pub struct Played {
    pub game: String,
    pub seats: [(&'static str, Diary); 2],
}

/// How much there was to check.
#[derive(Debug, Default)]
pub struct Tally {
    pub games: usize,
    pub orders_by_mail: usize,
    pub orders_on_discord: usize,
    pub orders_on_board: usize,
    pub witnessed_orders: usize,
    pub hidden_orders: usize,
    pub throws: usize,
    pub mailed_twice: usize,
    pub posted_twice: usize,
}

/// A message begins with its sealed line, if it has one. The rest of one that a question had stopped is no new message.
fn is_message(line: &Value) -> bool {
    let is_orders = line["type"] == "orders" && line["witnessed"].is_null();
    (is_orders || (line["type"] == "sealed" && line["side"].is_string())) && line["key"].is_null()
}

/// The text of a double-blind game's orders, as the dice page says to open it.
fn unhidden(line: &Value, deck_secret: &str) -> Option<String> {
    let mut bytes = BASE64_STANDARD.decode(line["hidden"].as_str()?).unwrap();
    let key = format!("risorgimento/2/hidden\n{deck_secret}\n{}", line["nonce"].as_str()?);
    let mut mask = vec![0; bytes.len()];
    ChaCha20Rng::from_seed(Sha256::digest(key).into()).fill_bytes(&mut mask);
    bytes.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
    Some(String::from_utf8(bytes).unwrap().trim_end().to_owned())
}

fn holds(line: &Value, side: &str, sent: &Sent) -> bool {
    let text: Vec<_> =
        line["text"].as_str().unwrap_or_default().lines().map(String::from).collect();
    let stopped = !line["held"].is_null();
    line["side"] == side && (sent.orders == text || (stopped && sent.orders.starts_with(&text)))
}

/// Each throw's number, faces and link.
fn throws_of(line: &Value) -> impl Iterator<Item = Value> {
    list(&line["throws"]).iter().map(|it| json!([it["n"], it["values"], it["link"]]))
}

/// Likewise.
fn throws_shown(report: &str) -> Vec<Value> {
    static THROW: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"Throw (\d+)(?:, .*?)?: ([\d ]+)\. Link (\w{64})").unwrap());
    let small_print = report.rsplit_once("The dice and the seal").unwrap_or_default().1;
    let flat = small_print.split_whitespace().collect::<Vec<_>>().join(" ");
    let number = |digits: &str| digits.parse::<u32>().unwrap();
    let read = |found: regex::Captures<'_>| {
        json!([number(&found[1]), found[2].split(' ').map(number).collect::<Vec<_>>(), found[3]])
    };
    THROW.captures_iter(&flat).map(read).collect()
}

impl Played {
    pub fn audit(self, home: &Home, tally: &mut Tally) {
        let record = home.verified(&self.game);
        let mut lines: Vec<Value> =
            record.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        let deck_secret = lines[lines.len() - 1]["deck_secret"].as_str().unwrap().to_owned();
        for line in lines.iter_mut().filter(|line| line["type"] == "orders") {
            tally.orders_on_board += usize::from(line["door"] == "web");
            tally.witnessed_orders += usize::from(line["witnessed"].is_object());
            if let Some(text) = unhidden(line, &deck_secret) {
                line["text"] = text.into();
                tally.hidden_orders += 1;
            }
        }
        let throws: Vec<_> = lines.iter().flat_map(throws_of).collect();
        let links: HashSet<_> = throws.iter().map(|throw| &throw[2]).collect();
        assert_eq!(links.len(), throws.len(), "a link served two throws in {}", self.game);
        if lines[0]["witness"].is_object() {
            home.pipe(&["verify", "-", "--ask-witness"], &record).expect(0, "This record verifies");
        }
        tally.games += 1;
        tally.throws += throws.len();

        for (side, diary) in self.seats {
            let who = format!("the {side} in {}", self.game);
            let started = lines.iter().find(|line| line["type"] == "started").unwrap();
            assert!(list(&started["phrases"]).contains(&phrase(side).into()), "{who}");
            let orders = diary.check_orders(side, &lines, &who);
            diary.check_reports(side, &lines, &who);
            if let Some(mut inbox) = diary.inbox {
                // Whatever came after the last report is counted too.
                inbox.is_empty();
                tally.mailed_twice += inbox.seen.values().filter(|times| **times > 1).count();
                tally.orders_by_mail += orders;
            } else {
                assert_eq!(diary.record, record.as_bytes(), "the record posted to {who}");
                tally.orders_on_discord += orders;
            }
        }
    }
}

impl Diary {
    /// Whatever is owed is in the record at its own place, and nothing else of this side's is there.
    fn check_orders(&self, side: &str, lines: &[Value], who: &str) -> usize {
        let mut places = HashSet::new();
        for sent in self.sent.iter().filter(|sent| sent.owed) {
            let line = lines.get(sent.after).unwrap_or(&Value::Null);
            assert!(holds(line, side, sent), "{who} sent {sent:?}, and the record has {line}");
            assert!(places.insert(sent.after), "{who} had two messages taken for {line}");
        }
        let theirs = (0..).zip(lines).filter(|(_, line)| is_message(line) && line["side"] == side);
        for (after, line) in theirs.clone() {
            let is_it = |sent: &Sent| sent.after == after && holds(line, side, sent);
            assert!(self.sent.iter().any(is_it), "{who} never sent {line}");
        }
        theirs.count()
    }

    /// A report seals the last line that its message wrote, and shows all of that message's throws.
    fn check_reports(&self, side: &str, lines: &[Value], who: &str) {
        let commitment = lines[0]["commitment"].as_str().unwrap();
        assert!(self.read[0].contains(commitment), "{who} had no invitation");
        let mut sealed = BTreeSet::new();
        for (n, seal) in self.read.iter().filter_map(|report| seal(report)) {
            assert!(lines.get(n).is_none_or(|next| next["prev"] == seal), "{who}: seal {n}");
            // A notice that the dice are awaited is no report.
            sealed.extend((lines[n - 1]["type"] != "sealed").then_some(n));
        }
        let ends = (2..=lines.len()).filter(|n| lines.get(*n).is_none_or(is_message));
        let ends: BTreeSet<_> = ends.collect();
        let begins_turn = |line: &Value| line["events"].to_string().contains("turn_began");
        let is_foggy = lines[0]["fog"] == true;
        // A thread is not told of part of a turn, nor a side in the fog of what it has not seen.
        let is_owed = |line: &Value| {
            begins_turn(line) || (self.inbox.is_some() && (!is_foggy || line["side"] == side))
        };
        let owed = (1..).zip(lines).filter(|(_, line)| is_owed(line));
        let mut reports = owed.clone().filter_map(|(n, _)| ends.range(n..).next());
        assert!(
            sealed.is_subset(&ends) && reports.all(|n| sealed.contains(n)),
            "{who}: {sealed:?} of {ends:?}"
        );
        // A thread has the links behind a button.
        if self.inbox.is_some() {
            let shown: HashSet<_> = self.read.iter().flat_map(|it| throws_shown(it)).collect();
            let all = lines.iter().flat_map(throws_of).collect();
            let mut owed = owed.flat_map(|(_, line)| throws_of(line));
            assert!(
                shown.is_subset(&all) && owed.all(|it| shown.contains(&it)),
                "the throws shown to {who}"
            );
        }
    }
}
