//! What users stored with each released version. These fixtures are never made again: add a folder instead.

use crate::released_club::onto_postgres;
use crate::support::{Home, fixture};
use sqlx::{Connection, SqliteConnection};
use std::path::{Path, PathBuf};

fn within(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let files: Vec<_> =
        folder.as_ref().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    files
}

fn ending_in(folder: &Path, ending: &str) -> Vec<String> {
    let files = within(folder).into_iter().map(|file| file.display().to_string());
    let files: Vec<_> = files.filter(|file| file.ends_with(ending)).collect();
    assert!(!files.is_empty(), "no {ending} in {}", folder.display());
    files
}

fn with_database(release: &Path) -> Home {
    let mut home = Home::new();
    home.write("games.db", std::fs::read(release.join("games.db")).unwrap());
    home.environment.push(("RISORGIMENTO_DB", "games.db".into()));
    home
}

#[test]
fn released_records_verify_and_released_scenario_files_load() {
    let home = Home::new();
    for release in within(fixture("released")) {
        for record in ending_in(&release, ".jsonl") {
            let verdict = home.run(&["verify", &record, "--json"]).expect(0, "").json();
            assert_eq!(verdict["result"].is_null(), record.contains("running"), "{record}");
        }
        for scenario in ending_in(&release, ".toml") {
            home.run(&["scenario", "check", &scenario]).expect(0, "sound");
        }
    }
}

fn games_go_on(home: &Home, release: &Path) {
    for file in ending_in(release, ".jsonl") {
        let record = std::fs::read_to_string(&file).unwrap();
        let game = home.run(&["verify", &file, "--json"]).json()["game"].take();
        let game = game.as_str().unwrap();
        assert_eq!(home.run(&["export", game]).out, record);
        home.run(&["map", game, "-o", "map.svg"]).expect(0, "");
        let Some(side) = home.position(game)["to_move"].as_str().map(str::to_owned) else {
            continue;
        };
        let report = home.run(&["show", game, "--as", &side]).out;
        let offered = report.split_once("accepted now:\n\n").unwrap().1;
        home.order(game, &side, offered.split("\n\n").next().unwrap()).expect(0, "");
        home.order(game, &side, "resign").expect(0, "");
        assert!(home.verified(game).starts_with(&record));
    }
}

fn letters_go_and_codes_work(home: &Home, release: &Path) {
    home.run(&["mail", "send"]).expect(0, "");
    assert_eq!(within(home.path("outbox")).len(), 2);
    let reply = std::fs::read(release.join("reply.eml")).unwrap();
    home.pipe(&["mail", "deliver"], reply).expect(0, "accepted");
}

#[test]
fn the_games_in_a_released_database_are_whole_and_go_on_to_an_end_that_verifies() {
    for release in within(fixture("released")) {
        games_go_on(&with_database(&release), &release);
    }
}

#[test]
fn a_released_databases_waiting_letters_go_and_its_codes_still_work() {
    for release in within(fixture("released")) {
        letters_go_and_codes_work(&with_database(&release), &release);
    }
}

#[test]
#[ignore = "needs the server of .ci/with-postgres"]
fn the_first_released_database_goes_on_when_upgraded_on_postgres() {
    let release = PathBuf::from(fixture("released/0.1.0"));
    for check in [games_go_on, letters_go_and_codes_work] {
        let mut home = with_database(&release);
        home.set("mail.folder = 'outbox'");
        tokio::runtime::Runtime::new().unwrap().block_on(onto_postgres(&mut home));
        check(&home, &release);
    }
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused_and_left_alone() {
    let home = with_database(&within(fixture("released"))[0]);
    let mut sql = SqliteConnection::connect(home.path("games.db").to_str().unwrap()).await.unwrap();
    let newer =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                 VALUES (9999, 'newer', 1, x'00', 0)";
    sqlx::query(newer).execute(&mut sql).await.unwrap();
    sql.close().await.unwrap();
    home.run(&["games"]).expect(2, "written by a newer version");
    home.run(&["restore", "games.db", "--db", "other.db"]).expect(2, "written by a newer version");
}
