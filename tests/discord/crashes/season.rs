//! Seven tables, at each of which a new game starts when the last has ended.

use super::audit::{Played, Tally};
use super::players::Diary;
use crate::club::{CHANNEL, Club, SERVER, scenario_path};
use crate::member::Member;
use crate::rig::{Rig, port};
use crate::stand_in::Channel;
use crate::support::{Home, Serving, eventually};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use tokio::task::{JoinHandle, JoinSet};

/// A server and its channel on each of two shards.
const PLACES: [(u64, u64); 2] = [(SERVER, CHANNEL), (1 << 22, 102)];

/// A scenario and its sides.
type Field = (&'static str, [&'static str; 2]);
const TACTICAL: Field = ("tests/discord/skirmish.toml", ["bourbon", "garibaldini"]);
const OPERATIONAL: Field = ("tests/fixtures/crowded-valley.toml", ["austrian", "italian"]);
const MISTY: Field = ("tests/fixtures/misty-valley.toml", ["austrian", "italian"]);

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Mail,
    Discord,
    /// Reads reports by mail, and gives orders through their links.
    Board,
}

#[derive(Clone, Copy)]
enum Variant {
    Plain,
    Witnessed,
    DoubleBlind,
}

const TABLES: [(Field, [Way; 2], Variant); 7] = [
    (TACTICAL, [Way::Mail; 2], Variant::Plain),
    (TACTICAL, [Way::Discord; 2], Variant::Plain),
    (TACTICAL, [Way::Mail, Way::Discord], Variant::Plain),
    (OPERATIONAL, [Way::Discord; 2], Variant::Plain),
    (OPERATIONAL, [Way::Mail, Way::Discord], Variant::Witnessed),
    (OPERATIONAL, [Way::Board, Way::Mail], Variant::Witnessed),
    (MISTY, [Way::Board, Way::Mail], Variant::DoubleBlind),
];

pub struct Season {
    pub club: Club,
    pub rig: Rig,
    /// Where the board listens.
    pub board: SocketAddr,
    /// With its address. It is the bot that fails here, and not the witness.
    witness: (Serving, String, Home),
    /// How many letters and answers have reached the players.
    pub stirrings: AtomicUsize,
    /// Whoever is on move resigns, and no game starts.
    pub closing: AtomicBool,
    last_player: AtomicU64,
}

pub struct Tables {
    season: Arc<Season>,
    tables: JoinSet<Vec<Played>>,
}

impl Season {
    /// `settings` are added to those for mail. No `serve` runs yet.
    pub async fn new(name: &str, settings: &str) -> Arc<Self> {
        let mut rig = Rig::new(name, "tls");
        // Straight to the servers: it is the bot that fails here, and not the line.
        (rig.imap.port, rig.smtp.port) = (port("IMAP_TLS"), port("SMTP_TLS"));
        let board = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let web = format!("[web]\nlisten = '{board}'\nurl = 'https://board.test'");
        let club = Club::unserved(&format!("{}{settings}\n{web}", rig.settings())).await;
        let home = Home::new();
        let (serving, address) = home.witness("anyone");
        let witness = (serving, address, home);
        for (server, channel) in PLACES {
            club.discord.world().channels.insert(channel, Channel { server, ..Channel::default() });
        }
        let (stirrings, closing, last_player) = Default::default();
        Arc::new(Self { club, rig, board, witness, stirrings, closing, last_player })
    }

    /// Seats the players, once a `serve` has registered its commands.
    pub async fn open(self: &Arc<Self>) -> Tables {
        self.club.commands_registered().await;
        let mut tables = JoinSet::new();
        for (field, ways, variant) in TABLES {
            let (season, place) = (Arc::clone(self), PLACES[usize::from(field != TACTICAL)]);
            tables.spawn(async move {
                let mut played = Vec::new();
                while played.is_empty() || !season.closing.load(Relaxed) {
                    played.push(season.play(field, ways, variant, place).await);
                }
                played
            });
        }
        Tables { season: Arc::clone(self), tables }
    }

    async fn play(
        self: &Arc<Self>,
        (scenario, sides): Field,
        ways: [Way; 2],
        variant: Variant,
        (server, channel): (u64, u64),
    ) -> Played {
        let seats = [0, 1].map(|n| (sides[n], ways[n], 1 + self.last_player.fetch_add(1, Relaxed)));
        let mut new = vec!["new".to_owned(), scenario_path(scenario)];
        new.extend(seats.map(|(side, way, player)| match way {
            Way::Mail | Way::Board => {
                format!("--player={side}={}", self.rig.address(&format!("p{player}")))
            }
            Way::Discord => format!("--player={side}=discord:{player}"),
        }));
        new.extend(match variant {
            Variant::Plain => None,
            Variant::Witnessed => Some(format!("--witness=http://{}", self.witness.1)),
            Variant::DoubleBlind => Some("--fog".to_owned()),
        });
        if ways.contains(&Way::Discord) {
            new.extend([format!("--server={server}"), format!("--channel={channel}")]);
        }
        let made = self.club.run(&new.iter().map(String::as_str).collect::<Vec<_>>()).await;
        let game = made["game"].as_str().unwrap().to_owned();

        let sit = |(side, way, player)| -> JoinHandle<Diary> {
            let (season, game) = (Arc::clone(self), game.clone());
            let (inbox, discord) = (self.rig.inbox(&format!("p{player}")), &self.club.discord);
            let member = Member::new(discord, player, server, channel);
            match way {
                Way::Mail | Way::Board => tokio::task::spawn_blocking(move || {
                    season.play_by_mail(side, inbox, way == Way::Board)
                }),
                Way::Discord => {
                    tokio::spawn(async move { season.play_on_discord(&game, side, member).await })
                }
            }
        };
        let [first, second] = seats.map(sit);
        let (first, second) = tokio::try_join!(first, second).unwrap();
        Played { game, seats: [(sides[0], first), (sides[1], second)] }
    }

    /// How many interactions were acknowledged and then never answered.
    pub fn cut_short(&self) -> usize {
        let world = self.club.discord.world();
        world.exchanges.values().filter(|it| it.response.is_some() && !it.is_answered()).count()
    }
}

impl Tables {
    /// Waits until so many more letters and answers have reached the players.
    pub fn let_pass(&mut self, stirrings: usize) {
        let enough = self.season.stirrings.load(Relaxed) + stirrings;
        eventually("the games to go on", || {
            assert!(self.tables.try_join_next().is_none(), "a player has given up");
            (self.season.stirrings.load(Relaxed) >= enough).then_some(())
        });
    }

    /// Ends every game, lets the outbox drain, and holds each diary against its record.
    pub async fn close(self) -> Tally {
        self.season.closing.store(true, Relaxed);
        let (games, home) = (self.tables.join_all().await, &self.season.club.home);
        let drained = || home.run(&["doctor", "--json"]).out.contains("\"0 letters waiting");
        eventually("an empty outbox", || drained().then_some(()));
        let mut tally = Tally::default();
        games.into_iter().flatten().for_each(|played| played.audit(home, &mut tally));
        tally.posted_twice = self.season.club.discord.world().repeated_posts;
        tally
    }
}
