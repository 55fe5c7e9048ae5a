//! One `serve` on SQLite, stopped again and again.

use super::season::Season;
use crate::support::eventually;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use std::thread::sleep;
use std::time::Duration;

/// What `serve` logs when it finds letters that were being sent.
const IN_HAND: &str = "in hand when the bot last stopped";

struct Chance(ChaCha8Rng);

impl Chance {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn dawdle(&mut self, most_milliseconds: usize) {
        sleep(Duration::from_micros(self.below(most_milliseconds * 1000) as u64));
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers of .ci/with-mail"]
async fn two_hundred_kills_lose_no_order_and_no_report_and_throw_no_die_twice() {
    let (season, mut chance) =
        (Season::new("kills", "").await, Chance(ChaCha8Rng::seed_from_u64(1848)));
    let mut serving = season.club.home.serve();
    let mut tables = season.open().await;
    for _ in 0..200 {
        // One kill in ten falls as the bot starts. The rest wait for signs of work, and not for a
        // time, so that they fall amid work on a slow machine as on a quick one.
        if chance.below(10) > 0 {
            tables.let_pass(1 + chance.below(10));
        }
        chance.dawdle(150);
        drop(serving);
        serving = season.club.home.serve();
    }
    let tally = tables.close().await;

    let (amid_letters, amid_answers) = (serving.log().matches(IN_HAND).count(), season.cut_short());
    let read_again = serving.log().matches("handled before").count();
    let told = format!(
        "{tally:?}; {amid_letters} kills amid letters, {amid_answers} answers cut short, \
         {read_again} messages read again"
    );
    println!("{told}");
    assert!(tally.games > 7 && tally.throws >= 30, "too little was played: {told}");
    assert!(tally.orders_by_mail >= 30 && tally.orders_on_discord >= 30, "{told}");
    let rarer = [tally.orders_on_board, tally.witnessed_orders, tally.hidden_orders];
    assert!(rarer.iter().all(|orders| *orders >= 8), "{told}");
    assert!(amid_letters >= 40 && amid_answers >= 10, "the kills fell on an idle bot: {told}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers of .ci/with-mail"]
async fn a_bot_that_is_asked_to_stop_finishes_every_answer_and_letter_in_hand() {
    let (season, mut chance) =
        (Season::new("stops", "").await, Chance(ChaCha8Rng::seed_from_u64(1859)));
    let mut serving = season.club.home.serve();
    let mut tables = season.open().await;
    for stops in 0..12 {
        let started = || season.club.discord.world().identified.len() > stops;
        eventually("the bot to start", || started().then_some(()));
        tables.let_pass(4 + chance.below(10));
        chance.dawdle(150);
        assert!(serving.stop());
        serving = season.club.home.serve();
    }
    let tally = tables.close().await;
    println!("{tally:?}");
    assert!(tally.orders_by_mail >= 6 && tally.orders_on_discord >= 6, "{tally:?}");
    assert_eq!(
        (season.cut_short(), tally.mailed_twice, tally.posted_twice),
        (0, 0, 0),
        "{tally:?}"
    );
}
