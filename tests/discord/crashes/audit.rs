//! What the players sent and read, against what the record holds.

use super::players::{Diary, Sent, phrase, seal};
use crate::stand_in::list;
use crate::support::Home;
use regex::Regex;
use serde_json::{Value, json};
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
    pub throws: usize,
    pub mailed_twice: usize,
    pub posted_twice: usize,
}

/// The rest of a message that a question had stopped is no new message.
fn is_message(line: &Value) -> bool {
    line["type"] == "orders" && line["key"].is_null()
}

fn holds(line: &Value, side: &str, sent: &Sent) -> bool {
    let text: Vec<_> =
        line["text"].as_str().unwrap_or_default().lines().map(String::from).collect();
    let stopped = !line["held"].is_null();
    line["side"] == side && (sent.orders == text || (stopped && sent.orders.starts_with(&text)))
}

/// Each throw's number, faces and link.
fn throws_shown(report: &str) -> Vec<Value> {
    static THROW: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"Throw (\d+), .*?: ([\d ]+)\. Link (\w{64})").unwrap());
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
        let lines: Vec<Value> =
            record.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        let throws = lines.iter().flat_map(|line| list(&line["throws"]));
        let throws: Vec<_> = throws.map(|it| json!([it["n"], it["values"], it["link"]])).collect();
        let links: HashSet<_> = throws.iter().map(|throw| &throw[2]).collect();
        assert_eq!(links.len(), throws.len(), "a link served two throws in {}", self.game);
        tally.games += 1;
        tally.throws += throws.len();

        for (side, diary) in self.seats {
            let who = format!("the {side} in {}", self.game);
            assert!(list(&lines[1]["phrases"]).contains(&phrase(side).into()), "{who}");
            let orders = diary.check_orders(side, &lines, &who);
            diary.check_reports(&lines, &throws, &who);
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
    fn check_reports(&self, lines: &[Value], throws: &[Value], who: &str) {
        let commitment = lines[0]["commitment"].as_str().unwrap();
        assert!(self.read[0].contains(commitment), "{who} had no invitation");
        let mut sealed = BTreeSet::new();
        for (n, seal) in self.read.iter().filter_map(|report| seal(report)) {
            assert!(lines.get(n).is_none_or(|next| next["prev"] == seal), "{who}: seal {n}");
            sealed.insert(n);
        }
        let ends = (2..=lines.len()).filter(|n| lines.get(*n).is_none_or(is_message));
        let ends: BTreeSet<_> = ends.collect();
        if self.inbox.is_none() {
            // A thread is not told of part of a turn, and has the links behind a button.
            let begins_turn = |line: &Value| line["events"].to_string().contains("turn_began");
            let turns = (1..).zip(lines).filter(|(_, line)| begins_turn(line));
            let mut owed = turns.filter_map(|(n, _)| ends.range(n..).next());
            return assert!(
                sealed.is_subset(&ends) && owed.all(|n| sealed.contains(n)),
                "{who}: {sealed:?}"
            );
        }
        assert_eq!(sealed, ends, "the lines reported to {who}");
        let shown: HashSet<_> = self.read.iter().flat_map(|report| throws_shown(report)).collect();
        assert_eq!(shown, throws.iter().cloned().collect(), "the throws shown to {who}");
    }
}
