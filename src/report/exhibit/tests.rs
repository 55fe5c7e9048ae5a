//! Seeded damage to every kind of file that `verify` reads. `FUZZ=100` tries a hundred times as much.

use super::*;
use crate::dice::{Hash, Seeded};
use crate::game::Record;
use crate::report::{Copy, Inquiry, Templates};

const TABLETOP: &str =
    include_str!("../../../tests/fixtures/released/0.1.0/tabletop-running.jsonl");
const ROLLBACK: &str = r#"{"type":"rollback","by":"the Austrians","why":"A slip.","to":3,"agreed":[],"at":"2030-01-01T00:00:00Z","prev":""}"#;
const PIECES: [&str; 16] = [
    "0",
    "1",
    "2",
    "5",
    "4294967295",
    "-1",
    "\"",
    "\\",
    "\n",
    "\r",
    "{",
    "]",
    "null",
    "é",
    "\0",
    " ",
];

fn damaged(sample: &str, luck: &mut Seeded) -> Vec<u8> {
    let mut bytes = sample.as_bytes().to_vec();
    let numbers: Vec<_> = sample.match_indices("\":").map(|(at, _)| at + 2).collect();
    for _ in 0..=luck.below(3) {
        let (at, piece) = (luck.below(bytes.len()), PIECES[luck.below(PIECES.len())]);
        let end = (at + 1 + luck.below(40)).min(bytes.len());
        match luck.below(8) {
            0 => bytes[at] ^= 1 << luck.below(8),
            1 => bytes.truncate(at + 1),
            2 => drop(bytes.splice(at..end, piece.bytes())),
            3 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            4 | 5 => {
                let mut lines: Vec<_> = bytes.split_inclusive(|byte| *byte == b'\n').collect();
                lines.insert(luck.below(lines.len() + 1), lines[luck.below(lines.len())]);
                bytes = lines.concat();
            }
            // A changed number leaves the syntax whole, and so reaches the rules.
            _ => {
                let at = numbers.get(luck.below(numbers.len().max(1))).copied().unwrap_or(at);
                if let Some(digit) = bytes.get_mut(at).filter(|sign| sign.is_ascii_digit()) {
                    *digit = b'0' + luck.below(10) as u8;
                }
            }
        }
    }
    bytes
}

/// With each `prev` made good again, so that the damage is not all that is found.
fn relinked(text: &str) -> String {
    let mut prev: Option<Hash> = None;
    let link = |line: &str| {
        let line = match (line.rsplit_once(r#""prev":"#), prev) {
            (Some((head, _)), Some(prev)) => format!(r#"{head}"prev":"{prev}"}}"#),
            _ => line.to_owned(),
        };
        prev = Some(Hash::of(&line));
        line + "\n"
    };
    text.lines().map(link).collect()
}

#[test]
fn no_damage_to_a_record_a_report_or_a_page_breaks_verify_or_passes_for_the_true_history() {
    let true_text = relinked(&format!("{TABLETOP}{ROLLBACK}\n"));
    let (truth, templates) = (Record::read(&true_text), Templates::bundled());
    let seal = Hash::of(true_text.lines().next_back().unwrap()).to_string();
    let (seals, packed) = (Quoted::all_in(&seal), BASE64_STANDARD.encode(&true_text));
    let mail = format!(
        "From: bot@game.test\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSeal of game x, line 9: {seal}\n\
         --b\nContent-Disposition: attachment; filename=record-x.jsonl\nContent-Transfer-Encoding: base64\n\n{packed}\n--b--\n"
    );
    let page = format!("<html>{IN_PAGE}{packed}</script>");
    let samples = [&true_text, &true_text, &true_text, &mail, &page];
    let (mut passed, mut failed) = (0, 0);
    for seed in 0..400 * std::env::var("FUZZ").map_or(1, |times| times.parse().unwrap()) {
        let mut luck = Seeded::new(seed, 0);
        let bytes = damaged(samples[luck.below(samples.len())], &mut luck);
        for exhibit in Exhibit::read("file", &bytes).unwrap_or_default() {
            let Some(text) = exhibit.record else { continue };
            let text = if luck.below(3) > 0 { relinked(&text) } else { text };
            let record = Record::read(&text);
            let [copy, other] =
                [&record, &truth].map(|record| Copy { file: "file", record, seal: None });
            Inquiry::new(vec![copy, other], &[]).verdict(&templates).unwrap();
            if Inquiry::new(vec![copy], &seals).verdict(&templates).unwrap().is_valid() {
                assert!(record.begins_with(&truth), "seed {seed}");
                passed += 1;
            } else {
                failed += 1;
            }
        }
    }
    assert!(passed > 10 && failed > 100, "{passed} passed, and {failed} failed");
}
