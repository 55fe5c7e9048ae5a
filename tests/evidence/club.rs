//! One game in a database of its own.

use crate::support::Home;
use serde_json::Value;
use std::path::PathBuf;

pub const PHRASES: [&str; 2] = ["Radetzky's march", "Viva l'Italia, perché no"];

pub struct Club {
    pub home: Home,
    pub game: String,
}

impl Club {
    pub fn playing(scenario: &str) -> Self {
        let home = Home::new();
        let game = home.new_game(scenario, &["--phrase", PHRASES[0], "--phrase", PHRASES[1]]);
        Self { home, game }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path(name)
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        self.home.run(args).expect(0, "").out.clone()
    }

    pub fn json(&self, args: &[&str]) -> Value {
        self.home.run(&[args, &["--json"]].concat()).expect(0, "").json()
    }

    #[track_caller]
    pub fn order(&self, side: &str, orders: &str) {
        self.home.order(&self.game, side, orders).expect(0, "");
    }

    /// Writes `record.jsonl`, and gives its throws.
    pub fn export(&self) -> Vec<Value> {
        let record = self.run(&["export", &self.game]);
        self.home.write("record.jsonl", &record);
        let lines = record.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.flat_map(|line| line["throws"].as_array().cloned().unwrap_or_default()).collect()
    }
}

pub fn values(throw: &Value) -> Vec<u64> {
    serde_json::from_value(throw["values"].clone()).unwrap()
}
