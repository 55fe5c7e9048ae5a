//! What a command has to say, for a person and for a script. Nothing is printed but from here.

use crate::report::{self, Block, Letter};
use serde_json::Value;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

const WIDTH: usize = 88;

pub struct Output {
    text: String,
    json: Value,
    status: u8,
    /// A file or a pipe must get the very bytes.
    exact: bool,
}

impl Output {
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        Self { text: text.into(), json, status: 0, exact: false }
    }

    /// For a record, whose seals any change would break. A terminal still gets it harmless.
    pub fn exact(self) -> Self {
        Self { exact: true, ..self }
    }

    pub fn blocks(blocks: &[Block], json: Value) -> Self {
        Self::new(report::plain(blocks, WIDTH), json)
    }

    pub fn letter(letter: &Letter, json: Value) -> Self {
        Self::blocks(&letter.whole(), json)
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
        if as_json || !self.exact || io::stdout().is_terminal() {
            text = harmless(&text);
        }
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                tell(&format!("error: cannot write the output: {error}"));
                ExitCode::from(2)
            }
            _ => ExitCode::from(self.status),
        }
    }
}

/// Spells out whatever could command a terminal or turn its text round. The spelling is JSON's, so
/// JSON keeps its meaning.
fn harmless(text: &str) -> String {
    let (mut shown, mut chars) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(c) = chars.next() {
        let is_layout = matches!((c, chars.peek()), ('\n' | '\t', _) | ('\r', Some('\n')));
        let turns = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if turns || (c.is_control() && !is_layout) {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A line on standard error.
pub fn tell(line: &str) {
    // There is nowhere left to report a failure.
    io::stderr().write_all((harmless(line) + "\n").as_bytes()).ok();
}

/// A line on standard error, over the one before.
pub fn show_progress(line: &str) {
    write!(io::stderr(), "\r{}", harmless(line)).ok();
}

/// Where a command talks as it goes: standard output, unless that is kept for JSON.
pub struct Screen {
    pub as_json: bool,
}

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = harmless(&String::from_utf8_lossy(bytes));
        let stream: &mut dyn Write =
            if self.as_json { &mut io::stderr() } else { &mut io::stdout() };
        stream.write_all(text.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Takes an entry at each write, and keeps it to one line so that no text can pose as another.
pub struct Log;

impl Write for Log {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        tell(&String::from_utf8_lossy(entry).trim_end().replace('\n', "\\n"));
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
