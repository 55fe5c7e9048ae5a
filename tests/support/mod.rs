//! The built program, in a folder of its own with nothing of the real user's in reach.

// Each test program uses its own part of this.
#![allow(dead_code)]

use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub struct Home {
    folder: tempfile::TempDir,
    /// Settings from the environment, for every command.
    pub environment: Vec<(&'static str, String)>,
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Requires this exit status, and these words on either stream, however they were wrapped.
    #[track_caller]
    pub fn expect(&self, status: i32, words: &str) -> &Self {
        let all = format!("{} {}", self.out, self.err);
        assert_eq!(self.status, status, "{all}");
        let flat = all.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(flat.contains(words), "\"{words}\" is not in: {all}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.expect(0, "");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("not JSON: {} {}", self.out, self.err))
    }
}

pub fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

impl Home {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), environment: Vec::new() }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Writes the settings, for every command from now on.
    pub fn set(&mut self, settings: &str) {
        // A temporary file is its owner's alone, as `doctor` wants.
        let (file, path) =
            (tempfile::NamedTempFile::new_in(&self.folder), self.path("settings.toml"));
        file.unwrap().persist(&path).unwrap().write_all(settings.as_bytes()).unwrap();
        self.environment.push(("RISORGIMENTO_CONFIG", path.display().to_string()));
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any program, run in this folder with this environment alone.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env_clear()
            .env("HOME", self.folder.path())
            .env("TZ", "UTC");
        command.envs(self.environment.iter().cloned());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_risorgimento"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.pipe(args, "")
    }

    pub fn pipe(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        finish(self.command(args), input.as_ref())
    }

    /// Starts `serve`. Its log is added to the file `log`.
    pub fn serve(&self) -> Serving {
        self.serve_with(&[])
    }

    pub fn serve_with(&self, options: &[&str]) -> Serving {
        self.start("serve", options)
    }

    /// Starts `witness` for this host's key, and gives the address at which it listens.
    pub fn witness(&self, host: &str) -> (Serving, String) {
        self.write("log", "");
        let witness = self.start("witness", &["--listen", "127.0.0.1:0", "--host", host]);
        let address =
            || Some(witness.log().split_once("address=")?.1.split_once(' ')?.0.to_owned());
        let address = eventually("the witness", address);
        (witness, address)
    }

    fn start(&self, command: &str, options: &[&str]) -> Serving {
        let log = self.path("log");
        let file = std::fs::File::options().create(true).append(true).open(&log).unwrap();
        Serving {
            child: self
                .command(&[command])
                .args(options)
                .stdout(Stdio::null())
                .stderr(file)
                .spawn()
                .unwrap(),
            log,
        }
    }

    /// The id of a new game.
    pub fn new_game(&self, scenario: &str, args: &[&str]) -> String {
        let made = self.run(&[&["new", scenario, "--json"], args].concat());
        made.expect(0, "").json()["game"].as_str().unwrap().to_owned()
    }

    pub fn order(&self, game: &str, side: &str, orders: &str) -> Ran {
        self.pipe(&["order", game, "--as", side], orders)
    }

    pub fn position(&self, game: &str) -> Value {
        self.run(&["show", game, "--json"]).json()
    }

    /// The game's record, which must verify.
    #[track_caller]
    pub fn verified(&self, game: &str) -> String {
        let record = self.run(&["export", game]).out;
        self.pipe(&["verify", "-"], &record).expect(0, "This record verifies");
        record
    }
}

pub fn finish(mut command: Command, input: &[u8]) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that refuses early closes its input unread.
    child.stdin.take().unwrap().write_all(input).ok();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap_or(-1),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// A running `serve` or `witness`, which is killed outright when dropped.
pub struct Serving {
    child: Child,
    log: PathBuf,
}

impl Serving {
    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap_or_default()
    }

    /// Asks it to stop, as a service manager would, and says whether it did so cleanly.
    pub fn stop(mut self) -> bool {
        Command::new("kill").arg(self.child.id().to_string()).status().unwrap();
        self.child.wait().unwrap().success()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}

/// The wait is long only so that a busy machine passes; it is not a measure of speed.
#[track_caller]
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match found() {
            Some(found) => return found,
            None => {
                assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting for {what}")
            }
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}
