//! The real program, serving a stand-in.

use crate::member::Member;
use crate::stand_in::{Channel, Message, StandIn, TOKEN};
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use tempfile::TempDir;

pub const SERVER: u64 = 100;
pub const CHANNEL: u64 = 101;
pub const ANNA: u64 = 1;
pub const BRUNO: u64 = 2;

pub struct Club {
    pub discord: StandIn,
    folder: TempDir,
    bot: Option<Child>,
}

/// A game that has begun, with its players in the order of play.
pub struct Game {
    pub id: String,
    pub thread: u64,
    pub players: [Member; 2],
}

impl Club {
    pub async fn unserved(settings: &str) -> Self {
        let (discord, folder) = (StandIn::start().await, TempDir::new().unwrap());
        discord.world().channels.insert(CHANNEL, Channel { server: SERVER, ..Channel::default() });
        let settings =
            format!("database = \"{}\"\nmail.folder = \"outbox\"\n{settings}", database().await);
        // A temporary file is its owner's alone, as `doctor` wants.
        let file = tempfile::NamedTempFile::new_in(&folder).unwrap();
        std::fs::write(&file, settings).unwrap();
        file.persist(folder.path().join("settings.toml")).unwrap();
        Self { discord, folder, bot: None }
    }

    pub async fn open(settings: &str) -> Self {
        let mut club = Self::unserved(settings).await;
        club.restart().await;
        club
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The only way in which a test runs the program, so it never has a token without the stand-in.
    pub fn program(&self, args: &[&str]) -> Command {
        let mut program = Command::new(env!("CARGO_BIN_EXE_risorgimento"));
        program.env_clear().env("RISORGIMENTO_DISCORD_API", self.discord.url());
        program.env("DISCORD_TOKEN", TOKEN).env("RISORGIMENTO_CONFIG", self.path("settings.toml"));
        program.env("HOME", self.folder.path()).args(args).stdin(Stdio::null());
        program
    }

    pub async fn run(&self, args: &[&str]) -> Value {
        let mut program = self.program(args);
        program.arg("--json");
        let output = finish(program).await;
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    pub fn kill(&mut self) {
        if let Some(mut bot) = self.bot.take() {
            bot.kill().and_then(|()| bot.wait()).unwrap();
        }
    }

    /// As a service manager would.
    #[cfg(unix)]
    pub async fn terminate(&mut self) -> std::process::ExitStatus {
        let mut bot = self.bot.take().unwrap();
        let signal = format!("kill -TERM {}", bot.id());
        assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        tokio::task::spawn_blocking(move || bot.wait()).await.unwrap().unwrap()
    }

    pub async fn restart(&mut self) {
        self.kill();
        self.discord.world().commands = Value::Null;
        let log =
            std::fs::File::options().create(true).append(true).open(self.path("log")).unwrap();
        self.bot = Some(self.program(&["serve"]).stderr(log).spawn().unwrap());
        self.discord.until("the commands", |world| world.commands.as_array().map(drop)).await;
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.path("log")).unwrap_or_default()
    }

    pub fn member(&self, id: u64) -> Member {
        Member::new(&self.discord, id, SERVER, CHANNEL)
    }

    /// The newest post that holds these words, once there is one.
    pub async fn post(&self, words: &str) -> Message {
        let holds = |post: &&Message| post.text().contains(words);
        self.discord.until(words, |world| world.posts.iter().rfind(holds).cloned()).await
    }

    pub async fn lines(&self, game: &str) -> Vec<Value> {
        serde_json::from_value(self.run(&["export", game]).await).unwrap()
    }

    /// The thread's report of the game as it now stands.
    pub async fn report(&self, game: &str) -> Message {
        self.post(&format!("Seal of game {game}, line {}:", self.lines(game).await.len())).await
    }

    /// The host seats two members, and both accept.
    pub async fn begin(&self, scenario: &str, seats: [(&str, u64); 2]) -> Game {
        let [first, second] =
            seats.map(|(side, member)| format!("--player={side}=discord:{member}"));
        let new = ["new", scenario, &first, &second, "--server=100", "--channel=101"];
        let id = self.run(&new).await["game"].as_str().unwrap().to_owned();
        let challenge = self.post(self.lines(&id).await[0]["commitment"].as_str().unwrap()).await;
        for (_, member) in seats {
            self.member(member).accept(&challenge, "viva Verdi").await;
        }
        let report = self.post(&format!("Seal of game {id}")).await;
        let mut players = seats.map(|(_, member)| self.member(member).at(report.channel));
        players.sort_by_key(|player| report.pinged() != [player.id]);
        Game { id, thread: report.channel, players }
    }

    /// A small operational game, in which Anna's Austrians move first.
    pub async fn valley(&self) -> Game {
        self.begin("tests/fixtures/crowded-valley.toml", [("austrian", ANNA), ("italian", BRUNO)])
            .await
    }
}

/// A file, unless the tests are given a PostgreSQL server in which to make a database.
async fn database() -> String {
    let Ok(server) = std::env::var("RISORGIMENTO_TEST_POSTGRES") else { return "games.db".into() };
    let name = format!("discord_{}", getrandom::u64().unwrap());
    let mut sql = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
    sql.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
    format!("{server}/{name}")
}

/// Waits for the program off the thread that the stand-in needs.
pub async fn finish(mut program: Command) -> Output {
    tokio::task::spawn_blocking(move || program.output()).await.unwrap().unwrap()
}

impl Drop for Club {
    fn drop(&mut self) {
        self.kill();
        let world = self.discord.world();
        if std::thread::panicking() {
            eprintln!("{}\nlast post: {:?}", self.log(), world.posts.last().map(Message::text));
        } else {
            assert!(world.breaches.is_empty(), "Discord would refuse: {:#?}", world.breaches);
            assert!(!self.log().contains(TOKEN) && !self.log().contains("ERROR"), "{}", self.log());
        }
    }
}
