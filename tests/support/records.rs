//! Records of any size, in the shapes that are hardest on a verifier's memory.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const RUNNING: &str = include_str!("../fixtures/released/0.1.0/operational-running.jsonl");

/// Junk is spread over lines of at most this size, since a longer line is not read at all.
const LINE: usize = 8_000_000;

pub struct Shape {
    pub name: &'static str,
    pub verifies: bool,
    /// Lengthens a running game's record to about so many bytes.
    grow: fn(&mut Record, usize),
}

pub const SHAPES: [Shape; 11] = [
    Shape {
        name: "Short messages",
        verifies: true,
        grow: |record, size| record.fill(size, |it| it.offer(1)),
    },
    Shape {
        name: "One endless turn, undone 100 times",
        verifies: true,
        grow: |record, size| {
            record.fill(size - 60_000, |it| it.offer(200));
            for _ in 0..100 {
                record.offer(1);
                record.undo(record.lines - 1);
            }
        },
    },
    Shape {
        name: "Every message undone, last first",
        verifies: true,
        grow: |record, size| {
            let first = record.lines;
            record.fill(size * 11 / 20, |it| it.offer(1));
            (first..record.lines).rev().for_each(|line| record.undo(line));
        },
    },
    Shape {
        name: "Acts with long reasons",
        verifies: true,
        grow: |record, size| {
            let why = "a ".repeat(size.min(LINE) / 8);
            record.fill(size, |it| it.add(&format!(r#"{PAUSE},"why":"{why}""#)));
        },
    },
    Shape {
        name: "Junk in an unknown field",
        verifies: true,
        grow: |record, size| record.junk(size, &format!(r#"{PAUSE},"why":"","x":[@]"#), "[[0]]"),
    },
    Shape {
        name: "Junk events",
        verifies: false,
        grow: |record, size| record.junk(size, &orders("draw", "@"), r#"{"a":[0]}"#),
    },
    Shape {
        name: "Junk dice",
        verifies: false,
        grow: |record, size| {
            let throw = format!(r#""n":1,"link":"{}","sides":6,"for":"""#, record.seal);
            record.junk(
                size,
                &format!(r#"{PAUSE},"why":"","throws":[{{{throw},"values":[@]}}]"#),
                "1",
            );
        },
    },
    Shape {
        name: "Junk sides",
        verifies: false,
        grow: |record, size| record.junk(size, &format!(r#"{UNDO},"to":2,"agreed":[@]"#), r#""a""#),
    },
    Shape {
        name: "Junk orders",
        verifies: false,
        grow: |record, size| record.junk(size, &orders("@", ""), r"a\n"),
    },
    Shape {
        name: "A junk scenario",
        verifies: false,
        grow: |record, size| {
            let mut created: Value = serde_json::from_str(RUNNING.lines().next().unwrap()).unwrap();
            created["scenario"]["places"] = json!("@");
            created.as_object_mut().unwrap().remove("at");
            let created = created.to_string().replace(r#""@""#, "[@]");
            record.text.clear();
            record.junk(size, &created[1..created.len() - 1], "[[0]]");
        },
    },
    Shape {
        name: "The shortest lines",
        verifies: false,
        grow: |record, size| {
            record.fill(size, |it| it.add(r#""type":"started","phrases":["a","b"],"events":0"#));
        },
    },
];

const PAUSE: &str = r#""type":"moderation","act":"pause","by":"Carla""#;
const UNDO: &str = r#""type":"rollback","by":"Carla","why":"A slip.""#;

fn orders(text: &str, events: &str) -> String {
    format!(r#""type":"orders","side":"austrian","text":"{text}","via":"mail","events":[{events}]"#)
}

impl Shape {
    pub fn record(&self, size: usize) -> String {
        let mut record = Record::default();
        RUNNING.lines().for_each(|line| record.push(line));
        (self.grow)(&mut record, size);
        record.text
    }
}

#[derive(Default)]
struct Record {
    text: String,
    lines: usize,
    seal: String,
}

impl Record {
    fn push(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
        (self.lines, self.seal) = (self.lines + 1, hex::encode(Sha256::digest(line)));
    }

    fn add(&mut self, fields: &str) {
        self.push(&format!(r#"{{{fields},"at":"2030-01-01T00:00:00Z","prev":"{}"}}"#, self.seal));
    }

    fn fill(&mut self, size: usize, add: impl Fn(&mut Self)) {
        while self.text.len() < size {
            add(self);
        }
    }

    fn offer(&mut self, times: usize) {
        let events = vec![r#"{"event":"draw_offered","side":"austrian"}"#; times];
        self.add(&orders(&vec!["draw"; times].join(r"\n"), &events.join(",")));
    }

    fn undo(&mut self, to: usize) {
        self.add(&format!(r#"{UNDO},"to":{to},"agreed":[]"#));
    }

    /// Lines of these fields, with a long list of `item` in place of the `@`.
    fn junk(&mut self, size: usize, fields: &str, item: &str) {
        let list = format!("{item},").repeat(size.min(LINE) / (item.len() + 1)) + item;
        self.fill(size, |it| it.add(&fields.replace('@', &list)));
    }
}
