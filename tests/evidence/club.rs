//! One game in a database of its own.

use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

pub const PHRASES: [&str; 2] = ["Radetzky's march", "Viva l'Italia, perché no"];

pub struct Club {
    folder: TempDir,
    pub game: String,
}

impl Club {
    pub fn playing(scenario: &str) -> Self {
        let mut club = Self { folder: TempDir::new().unwrap(), game: String::new() };
        fs::write(club.path("settings.toml"), "").unwrap();
        let made = club.json(&["new", scenario, "--phrase", PHRASES[0], "--phrase", PHRASES[1]]);
        club.game = made["game"].as_str().unwrap().to_owned();
        club
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn attempt(&self, args: &[&str]) -> Output {
        Command::new(env!("CARGO_BIN_EXE_risorgimento"))
            .current_dir(&self.folder)
            .args(["--db", "sqlite:games.db", "--config", "settings.toml"])
            .args(args)
            .output()
            .unwrap()
    }

    pub fn run(&self, args: &[&str]) -> String {
        let output = self.attempt(args);
        assert!(output.status.success(), "{args:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[args, &["--json"]].concat())).unwrap()
    }

    pub fn order(&self, side: &str, orders: &str) -> String {
        fs::write(self.path("orders.txt"), orders).unwrap();
        self.run(&["order", &self.game, "--as", side, "orders.txt"])
    }

    /// Writes `record.jsonl`, and gives its throws.
    pub fn export(&self) -> Vec<Value> {
        let record = self.run(&["export", &self.game]);
        fs::write(self.path("record.jsonl"), &record).unwrap();
        let lines = record.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.flat_map(|line| line["throws"].as_array().cloned().unwrap_or_default()).collect()
    }
}

pub fn values(throw: &Value) -> Vec<u64> {
    serde_json::from_value(throw["values"].clone()).unwrap()
}
