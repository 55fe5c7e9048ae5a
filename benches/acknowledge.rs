//! Fifty players press Confirm at once. How long does each wait to be acknowledged?
//!
//! The real `serve` runs against the tests' stand-in, which times each interaction from its dispatch to
//! its callback.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/discord/club.rs"]
mod club;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/discord/member.rs"]
mod member;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/discord/stand_in/mod.rs"]
mod stand_in;
#[path = "../tests/support/mod.rs"]
mod support;

use club::Club;
use futures_util::future::join_all;
use std::time::{Duration, Instant};

const PLAYERS: u64 = 50;
const ROUNDS: usize = 6;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let club = Club::open("").await;
    let mut games = Vec::new();
    for n in 0..PLAYERS {
        games.push(
            club.begin("custoza-1866", [("austrian", 1_000 + n), ("italian", 2_000 + n)]).await,
        );
    }
    let mut confirms: Vec<Duration> = Vec::new();
    for round in 0..ROUNDS {
        let presses = join_all(games.iter().map(|game| async move {
            let player = &game.players[round % 2];
            let desk = player.pick(&player.ask("turn").await, "End the turn").await;
            (player, player.pressing(&desk, "Confirm"))
        }));
        let presses = presses.await;
        let began = Instant::now();
        let sent: Vec<_> =
            presses.iter().map(|(player, press)| (player, player.send(press))).collect();
        for (player, id) in sent {
            player.answer(id).await.says("carried out");
            confirms.extend(club.discord.world().exchanges[&id].response.as_ref().map(|it| it.1));
        }
        println!("round {}: all answered in {:.0?}", round + 1, began.elapsed());
    }
    let world = club.discord.world();
    let all = world.exchanges.values().filter_map(|exchange| Some(exchange.response.as_ref()?.1));
    for (what, mut times) in
        [("confirmations", confirms), ("interactions of all kinds", all.collect())]
    {
        times.sort();
        let (count, median, slowest) =
            (times.len(), times[times.len() / 2], times[times.len() - 1]);
        println!("{count} {what} acknowledged: median {median:.1?}, slowest {slowest:.1?}");
    }
}
