//! Run with `.ci/with-postgres cargo test --test cli -- --ignored --test-threads 1`.

use crate::support::{Home, eventually, fixture};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use std::process::Command;

fn given(name: &str) -> String {
    std::env::var(format!("RISORGIMENTO_TEST_{name}")).expect("run this under .ci/with-postgres")
}

fn on_postgres(name: &str) -> Home {
    let server = given("POSTGRES");
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut sql = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
        sqlx::query(AssertSqlSafe(format!("CREATE DATABASE {name}")))
            .execute(&mut sql)
            .await
            .unwrap();
    });
    let mut home = Home::new();
    home.environment.push(("RISORGIMENTO_DB", format!("{server}/{name}")));
    home
}

#[test]
#[ignore = "needs the server of .ci/with-postgres"]
fn racing_processes_lose_no_move_and_make_none_twice() {
    crate::hosting::race(&on_postgres("race"));
}

#[test]
#[ignore = "needs the server of .ci/with-postgres"]
fn a_club_moves_from_sqlite_to_postgres_and_back() {
    let home = on_postgres("moving");
    let game = home.new_game("milazzo", &["--db", "old.db"]);
    let seen = |db: &[&str]| {
        home.run(&[&["show", &game, "--as", "bourbon", "--json"], db].concat()).json()
    };
    home.run(&["backup", "copy", "--db", "old.db"]).expect(0, "");
    home.write("record", home.run(&["export", &game, "--db", "old.db"]).out);

    home.run(&["restore", "copy", "--record", "record"]).expect(0, "0 links passed over");
    assert_eq!(seen(&[]), seen(&["--db", "old.db"]));
    home.order(&game, "bourbon", "resign").expect(0, "");
    let record = home.verified(&game);
    home.run(&["backup", "again"]).expect(0, "");
    home.run(&["restore", "again", "--db", "new.db"]).expect(0, "");
    assert_eq!(home.run(&["export", &game, "--db", "new.db"]).out, record);
}

#[test]
#[ignore = "needs the server of .ci/with-postgres"]
fn a_database_that_goes_away_is_named_and_serve_goes_on_when_it_returns() {
    let home = on_postgres("away");
    let game = home.new_game(&fixture("goito.toml"), &[]);
    let serving = home.serve();
    let server =
        |act: &str| assert!(Command::new(given("PG_CTL")).arg(act).status().unwrap().success());
    eventually("serve to start", || (home.run(&["doctor", "--health"]).status == 0).then_some(()));

    server("stop");
    let refused = home.order(&game, "austrian", "march I to Goito");
    let piped =
        home.pipe(&["mail", "deliver"], "From: a@game.test\r\n\r\nORDERS\r\nhelp\r\nEND\r\n");
    eventually("an error in the log", || serving.log().contains("ERROR").then_some(()));
    server("start");
    refused.expect(2, "cannot open the PostgreSQL database");
    piped.expect(75, "");

    home.order(&game, "austrian", "march I to Goito").expect(0, "Throw 1");
    // Only `serve` beats, and a beat is the one thing that it must write with nobody playing.
    let beat = || home.run(&["doctor", "--health", "--json"]).json()[0]["detail"].clone();
    let last = beat();
    eventually("another heartbeat", || (beat() != last).then_some(()));
    assert!(serving.stop());
}
