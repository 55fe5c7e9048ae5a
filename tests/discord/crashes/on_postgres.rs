//! Two `serve` processes, with one database, one mailbox and a shard each.

use super::season::Season;
use crate::club::set_up;
use crate::support::{Home, Serving, eventually};
use std::sync::Arc;

const READING: &str = "reading INBOX";
const TAKEN: &str = "the orders were accepted";

async fn two_hosts(name: &str) -> (Arc<Season>, Home) {
    assert!(std::env::var("RISORGIMENTO_TEST_POSTGRES").is_ok(), "run under .ci/with-postgres");
    let season = Season::new(name, "[discord]\nshards = 2\nshard = 0").await;
    let settings = season.club.home.read("settings.toml").replace("shard = 0", "shard = 1");
    let settings = settings.replace(&season.board.to_string(), "127.0.0.1:0");
    let second = set_up(&season.club.discord, &settings);
    (season, second)
}

fn reads(serving: &Serving) -> bool {
    serving.log().contains(READING)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers of .ci/with-postgres and .ci/with-mail"]
async fn two_processes_share_the_games_and_nothing_goes_out_twice() {
    let (season, second) = two_hosts("shared").await;
    let both = [season.club.home.serve(), second.serve()];
    let mut tables = season.open().await;
    (0..15).for_each(|_| tables.let_pass(10));
    let tally = tables.close().await;
    println!("{tally:?}");
    assert!(tally.orders_by_mail >= 10 && tally.orders_on_discord >= 10, "{tally:?}");
    assert_eq!((tally.mailed_twice, tally.posted_twice, season.cut_short()), (0, 0, 0));
    assert_eq!(both.iter().filter(|serving| reads(serving)).count(), 1);
    assert!(both.iter().all(|serving| !serving.log().contains("ERROR")));
    assert!(both.into_iter().all(Serving::stop));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers of .ci/with-postgres and .ci/with-mail"]
async fn a_process_with_no_imap_leaves_the_mailbox_to_one_that_has_it() {
    let (season, second) = two_hosts("deaf").await;
    let settings = second.read("settings.toml");
    let mut tables: toml::Table = settings.parse().unwrap();
    tables["mail"].as_table_mut().unwrap().remove("imap").unwrap();
    second.write("settings.toml", tables.to_string());
    let deaf = second.serve();
    eventually("it to start", || deaf.log().contains("on Discord as").then_some(()));
    let reader = season.club.home.serve();
    eventually("the other to read", || reads(&reader).then_some(()));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers of .ci/with-postgres and .ci/with-mail"]
async fn when_the_process_that_reads_the_mailbox_is_killed_the_other_takes_it_over() {
    let (season, second) = two_hosts("relieved").await;
    let reader = season.club.home.serve();
    eventually("the first process to read", || reads(&reader).then_some(()));
    let relief = second.serve();
    let mut tables = season.open().await;
    (0..4).for_each(|_| tables.let_pass(10));
    assert!(reader.log().contains(TAKEN) && !reads(&relief));

    drop(reader);
    eventually("the other to take orders", || relief.log().contains(TAKEN).then_some(()));
    // Its shard's games wait for it, and it leaves the mailbox where it now is.
    let returned = season.club.home.serve();
    let read_before = returned.log().matches(READING).count();
    (0..4).for_each(|_| tables.let_pass(10));
    println!("{:?}", tables.close().await);
    assert_eq!(returned.log().matches(READING).count(), read_before);
}
