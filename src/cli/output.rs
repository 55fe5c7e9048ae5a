//! What a command has to say, for a person and for a script.

use crate::report::{self, Block, Letter};
use serde_json::Value;
use std::io::Write;
use std::process::ExitCode;

const WIDTH: usize = 88;

pub struct Output {
    text: String,
    json: Value,
    status: u8,
}

impl Output {
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        Self { text: text.into(), json, status: 0 }
    }

    pub fn blocks(blocks: &[Block], json: Value) -> Self {
        Self::new(report::plain(blocks, WIDTH), json)
    }

    pub fn letter(letter: &Letter, json: Value) -> Self {
        Self::blocks(
            &[vec![Block::Text(letter.headline.clone())], letter.body.blocks()].concat(),
            json,
        )
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Refused orders, a failed verification, or an unmet expectation.
    pub fn failed_if(self, failed: bool) -> Self {
        Self { status: u8::from(failed), ..self }
    }

    /// Any other fault.
    pub fn faulty_if(self, faulty: bool) -> Self {
        Self { status: 2 * u8::from(faulty), ..self }
    }

    pub fn with_status(self, status: u8) -> Self {
        Self { status, ..self }
    }

    pub fn print(self, as_json: bool) -> ExitCode {
        let mut text = if as_json { self.json.to_string() } else { self.text };
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        match std::io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                eprintln!("error: cannot write the output: {error}");
                ExitCode::from(2)
            }
            _ => ExitCode::from(self.status),
        }
    }
}
