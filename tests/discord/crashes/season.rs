//! Six tables, at each of which a new game starts when the last has ended.

use super::audit::{Played, Tally};
use super::players::Diary;
use crate::club::{CHANNEL, Club, SERVER, scenario_path};
use crate::member::Member;
use crate::rig::{Rig, port};
use crate::stand_in::Channel;
use crate::support::eventually;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use tokio::task::{JoinHandle, JoinSet};

/// A server and its channel on each of two shards.
const PLACES: [(u64, u64); 2] = [(SERVER, CHANNEL), (1 << 22, 102)];
const TACTICAL: (&str, [&str; 2]) = ("tests/discord/skirmish.toml", ["bourbon", "garibaldini"]);
const OPERATIONAL: (&str, [&str; 2]) =
    ("tests/fixtures/crowded-valley.toml", ["austrian", "italian"]);

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Mail,
    Discord,
}

pub struct Season {
    pub club: Club,
    pub rig: Rig,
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
        let club = Club::unserved(&(rig.settings() + settings)).await;
        for (server, channel) in PLACES {
            club.discord.world().channels.insert(channel, Channel { server, ..Channel::default() });
        }
        let (stirrings, closing, last_player) = Default::default();
        Arc::new(Self { club, rig, stirrings, closing, last_player })
    }

    /// Seats the players, once a `serve` has registered its commands.
    pub async fn open(self: &Arc<Self>) -> Tables {
        self.club.commands_registered().await;
        let mut tables = JoinSet::new();
        for (scenario, place) in [TACTICAL, OPERATIONAL].into_iter().zip(PLACES) {
            for ways in [[Way::Mail; 2], [Way::Discord; 2], [Way::Mail, Way::Discord]] {
                let season = Arc::clone(self);
                tables.spawn(async move {
                    let mut played = Vec::new();
                    while played.is_empty() || !season.closing.load(Relaxed) {
                        played.push(season.play(scenario, ways, place).await);
                    }
                    played
                });
            }
        }
        Tables { season: Arc::clone(self), tables }
    }

    async fn play(
        self: &Arc<Self>,
        (scenario, sides): (&str, [&'static str; 2]),
        ways: [Way; 2],
        (server, channel): (u64, u64),
    ) -> Played {
        let seats = [0, 1].map(|n| (sides[n], ways[n], 1 + self.last_player.fetch_add(1, Relaxed)));
        let mut new = vec!["new".to_owned(), scenario_path(scenario)];
        new.extend(seats.map(|(side, way, player)| match way {
            Way::Mail => format!("--player={side}={}", self.rig.address(&format!("p{player}"))),
            Way::Discord => format!("--player={side}=discord:{player}"),
        }));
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
                Way::Mail => tokio::task::spawn_blocking(move || season.play_by_mail(side, inbox)),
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
