//! The program in a folder of its own, and its letters.

use crate::support::{Home, Ran};
use mail_parser::{MessageParser, MimeHeaders};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Bot {
    pub home: Home,
}

impl Bot {
    /// With no settings yet.
    pub fn new() -> Self {
        let mut home = Home::new();
        home.environment.push(("RISORGIMENTO_DB", home.path("games.db").display().to_string()));
        Self { home }
    }

    pub fn set(&mut self, settings: &str) {
        self.home.set(settings);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path(name)
    }

    pub fn run(&self, args: &str, input: impl AsRef<[u8]>) -> Ran {
        self.home.pipe(&args.split(' ').collect::<Vec<_>>(), input)
    }

    /// Starts `custoza-1848`, and returns the game's id.
    pub fn invite(&self, austrian: &str, piedmontese: &str) -> String {
        let players = format!("--player austrian={austrian} --player italian={piedmontese}");
        let made = self.run(&format!("new custoza-1848 --json {players}"), "").ok();
        made.json()["game"].as_str().unwrap().to_owned()
    }

    pub fn record(&self, game: &str) -> String {
        self.run(&format!("export {game}"), "").ok().out
    }
}

pub struct Letter {
    pub id: String,
    pub to: String,
    pub text: String,
    pub record: Option<Vec<u8>>,
}

impl Letter {
    pub fn open(raw: &[u8]) -> Self {
        let message = MessageParser::default().parse(raw).unwrap();
        let record =
            message.attachments().find(|part| part.is_content_type("application", "jsonl"));
        Self {
            id: message.message_id().unwrap().to_owned(),
            to: message.to().unwrap().first().unwrap().address().unwrap().to_owned(),
            text: message.body_text(0).unwrap().replace('\r', ""),
            record: record.map(|part| part.contents().to_vec()),
        }
    }

    pub fn says(&self, words: &str) -> bool {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ").contains(words)
    }

    /// The report's own example, which is empty unless it is the reader's move.
    pub fn example(&self) -> String {
        let offer = regex::Regex::new(r"accepted now:\s*\n((?:    .*\n)+)").unwrap();
        offer.captures(&self.text).map_or(String::new(), |found| found[1].to_owned())
    }

    pub fn answer(&self, orders: &str) -> String {
        let code = &self.text.split_once("Your code is ").unwrap().1[..9];
        mail(&self.to, &format!("ORDERS {code}\n{orders}\nEND"))
    }
}

pub fn mail(from: &str, body: &str) -> String {
    static SENT: AtomicUsize = AtomicUsize::new(0);
    let id = SENT.fetch_add(1, Ordering::Relaxed);
    format!("From: {from}\nMessage-ID: <{id}.{from}>\nSubject: Re: the war\n\n{body}\n")
        .replace('\n', "\r\n")
}

/// Takes the letters out of a folder, oldest first.
pub fn take_letters(folder: &Path) -> Vec<Letter> {
    let mut files: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().collect();
    files.sort_by_key(|file| file.metadata().unwrap().modified().unwrap());
    let take = |file: &std::fs::DirEntry| {
        let letter = Letter::open(&std::fs::read(file.path()).unwrap());
        std::fs::remove_file(file.path()).unwrap();
        letter
    };
    files.iter().map(take).collect()
}
