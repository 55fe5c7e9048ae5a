//! The real program, serving a stand-in.

use crate::member::Member;
use crate::stand_in::{Channel, Message, StandIn, TOKEN};
use crate::support::{self, Home, Ran, Serving};
use serde_json::Value;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor, PgConnection};
use std::path::PathBuf;
use std::process::Command;

pub const SERVER: u64 = 100;
pub const CHANNEL: u64 = 101;
pub const ANNA: u64 = 1;
pub const BRUNO: u64 = 2;

pub struct Club {
    pub discord: StandIn,
    bot: Option<Serving>,
    pub home: Home,
}

/// A game that has begun, with its players in the order of play.
pub struct Game {
    pub id: String,
    pub thread: u64,
    pub players: [Member; 2],
}

impl Club {
    pub async fn unserved(settings: &str) -> Self {
        let discord = StandIn::start().await;
        discord.world().channels.insert(CHANNEL, Channel { server: SERVER, ..Channel::default() });
        let folder = if settings.contains("[mail]") { "" } else { "mail.folder = 'outbox'" };
        let settings = format!("database = '{}'\n{folder}\n{settings}", database().await);
        Self { home: set_up(&discord, &settings), discord, bot: None }
    }

    pub async fn open(settings: &str) -> Self {
        let mut club = Self::unserved(settings).await;
        club.restart().await;
        club
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path(name)
    }

    pub async fn run(&self, args: &[&str]) -> Value {
        finish(self.home.command(&[args, &["--json"]].concat())).await.expect(0, "").json()
    }

    pub fn kill(&mut self) {
        self.bot = None;
    }

    /// Asks the bot to stop, and says whether it did so cleanly.
    #[cfg(unix)]
    pub async fn terminate(&mut self) -> bool {
        let bot = self.bot.take().unwrap();
        tokio::task::spawn_blocking(move || bot.stop()).await.unwrap()
    }

    pub async fn restart(&mut self) {
        self.kill();
        self.discord.world().commands = Value::Null;
        self.bot = Some(self.home.serve());
        self.commands_registered().await;
    }

    pub async fn commands_registered(&self) {
        self.discord.until("the commands", |world| world.commands.as_array().map(drop)).await;
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.path("log")).unwrap_or_default()
    }

    /// Waits for these words in the log.
    pub async fn logs(&self, words: &str) {
        let (log, words) = (self.path("log"), words.to_owned());
        let holds = move || {
            support::eventually(&words, || std::fs::read_to_string(&log).ok()?.find(&words))
        };
        tokio::task::spawn_blocking(holds).await.unwrap();
    }

    pub async fn database(&self) -> AnyConnection {
        let settings: toml::Table = self.home.read("settings.toml").parse().unwrap();
        let url = match settings["database"].as_str().unwrap() {
            "games.db" => format!("sqlite://{}", self.path("games.db").display()),
            url => url.to_owned(),
        };
        sqlx::any::install_default_drivers();
        AnyConnection::connect(&url).await.unwrap()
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
        let scenario = scenario_path(scenario);
        let new = ["new", &scenario, &first, &second, "--server=100", "--channel=101"];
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

    /// Writes a scenario, and gives its path.
    pub fn scenario(&self, text: &str) -> String {
        self.home.write("scenario.toml", text);
        self.path("scenario.toml").display().to_string()
    }

    /// Likewise for a battle, with a deck of this card alone.
    pub fn dealt_only(&self, card: &str, battle: &str) -> String {
        let rules: toml::Table =
            include_str!("../../scenarios/rules/tactical.toml").parse().unwrap();
        let copies = |name: &String| {
            format!("\n[house.deck.'{name}']\ncopies = {}", if name == card { 12 } else { 0 })
        };
        let deck: String = rules["deck"].as_table().unwrap().keys().map(copies).collect();
        self.scenario(&format!("{battle}{deck}"))
    }

    /// A small operational game, in which Anna's Austrians move first.
    pub async fn valley(&self) -> Game {
        self.begin("tests/fixtures/crowded-valley.toml", [("austrian", ANNA), ("italian", BRUNO)])
            .await
    }
}

/// The only way in which a test gets the token, so that it never has it without the stand-in.
pub fn set_up(discord: &StandIn, settings: &str) -> Home {
    let mut home = Home::new();
    home.environment =
        vec![("RISORGIMENTO_DISCORD_API", discord.url()), ("DISCORD_TOKEN", TOKEN.to_owned())];
    home.set(settings);
    home
}

/// A built-in scenario's id as it is, or a file of the repository by its whole path.
pub fn scenario_path(scenario: &str) -> String {
    match scenario.ends_with(".toml") && std::path::Path::new(scenario).is_relative() {
        true => format!("{}/{scenario}", env!("CARGO_MANIFEST_DIR")),
        false => scenario.to_owned(),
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
pub async fn finish(program: Command) -> Ran {
    tokio::task::spawn_blocking(move || support::finish(program, b"")).await.unwrap()
}

impl Drop for Club {
    fn drop(&mut self) {
        self.kill();
        let world = self.discord.world();
        if std::thread::panicking() {
            eprintln!("last post: {:?}", world.posts.last().map(Message::text));
        } else {
            assert!(world.breaches.is_empty(), "Discord would refuse: {:#?}", world.breaches);
            // The stand-in's tokens for interactions all begin alike.
            let log = self.log();
            assert!(![TOKEN, "token115", "ERROR"].iter().any(|it| log.contains(it)), "{log}");
        }
    }
}
