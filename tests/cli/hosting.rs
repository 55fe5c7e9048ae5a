//! The database, as a host meets it.

use crate::support::{Home, eventually, finish, fixture};

#[cfg(unix)]
#[test]
fn the_database_its_backups_and_the_settings_are_their_owners_alone() {
    use std::os::unix::fs::PermissionsExt;
    let mut home = Home::new();
    home.environment.push(("RISORGIMENTO_CONFIG", "bot.toml".into()));
    home.run(&["init", "--db", "games.db"]).expect(0, "");
    home.new_game("custoza-1848", &[]);
    home.run(&["backup", "copy"]).expect(0, "");
    for file in ["bot.toml", "games.db", "copy"] {
        assert_eq!(
            home.path(file).metadata().unwrap().permissions().mode() & 0o777,
            0o600,
            "{file}"
        );
    }
    std::fs::set_permissions(home.path("games.db"), PermissionsExt::from_mode(0o644)).unwrap();
    home.run(&["doctor"]).expect(2, "chmod 600");
}

#[test]
fn a_restore_keeps_what_it_replaces_and_refuses_what_is_no_backup() {
    let mut home = Home::new();
    home.environment.push(("RISORGIMENTO_DB", "sqlite:games.db".into()));
    let game = home.new_game(&fixture("goito.toml"), &[]);
    home.run(&["backup", "games.db"]).expect(2, "the database itself");
    home.write("notes.txt", "Not a backup.");
    home.run(&["backup", "notes.txt"]).expect(2, "left alone");
    home.run(&["backup", "monday"]).expect(0, "");
    home.run(&["backup", "monday"]).expect(0, "");
    home.order(&game, "austrian", "march I to Goito staff").expect(0, "");
    let record = home.verified(&game);
    for (junk, told) in [("", "holds no game"), (record.as_str(), "cannot be restored")] {
        home.write("junk", junk);
        home.run(&["restore", "junk"]).expect(2, told);
    }
    assert_eq!(home.verified(&game), record);

    let restored = home.run(&["restore", "monday", "--json"]).json();
    home.order(&game, "austrian", "march I to Goito").expect(1, "already marched");
    home.order(&game, "austrian", "march II to Goito").expect(0, "Throw 1002");
    let aside = restored["replaced"].as_str().unwrap();
    assert_eq!(home.run(&["export", &game, "--db", aside]).out, record);

    home.write("record.jsonl", &record);
    home.run(&["restore", "monday", "--record", "record.jsonl", "--db", "new.db"])
        .expect(0, "caught up 1 lines");
}

#[test]
fn racing_commands_wait_their_turn_from_the_first_opening_of_the_database() {
    race(&Home::new());
}

pub fn race(home: &Home) {
    let scenario = fixture("goito.toml");
    let games: Vec<String> = std::thread::scope(|threads| {
        let made: Vec<_> =
            (0..6).map(|_| threads.spawn(|| home.new_game(&scenario, &[]))).collect();
        made.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let game = &games[0];
    let mut statuses: Vec<i32> = std::thread::scope(|threads| {
        let order = || home.order(game, "austrian", "march I to Goito staff").status;
        let ordered: Vec<_> = (0..8).map(|_| threads.spawn(order)).collect();
        ordered.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    statuses.sort_unstable();
    assert_eq!(
        statuses,
        [0, 1, 1, 1, 1, 1, 1, 1],
        "one marches, and the rest are told that it has"
    );
    assert_eq!(home.verified(game).lines().count(), 3);
}

/// A limit on the size of files stands in for the full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_gives_an_error_shows_no_die_and_then_the_game_goes_on() {
    let home = Home::new();
    let game = home.new_game("venetia-1866", &[]);
    let before = home.verified(&game);
    let mut cramped = home.program("/bin/sh");
    cramped.args([
        "-c",
        "trap '' XFSZ; ulimit -f 70; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_risorgimento"),
    ]);
    cramped.args(["order", &game, "--as", "austrian"]);
    let failed = finish(cramped, b"march V to Custoza; done");
    assert_eq!(failed.expect(2, "Is the disk full?").out, "");
    assert_eq!(home.verified(&game), before);
    home.order(&game, "austrian", "done").expect(0, "");
}

#[test]
fn orders_that_stand_are_not_reported_as_failed_for_want_of_a_picture() {
    let home = Home::new();
    let game = home.new_game("tabletop-1848", &[]);
    let order = ["order", &game, "--as", "austrian", "--map", "nowhere/map.png"];
    home.pipe(&order, "check; roll 2d6").expect(2, "nowhere");
    home.pipe(&order, "roll 2d6").expect(0, "Throw 1").expect(0, "carried out, but");
}

#[test]
fn the_host_can_undo_a_stop() {
    let home = Home::new();
    home.pipe(&["mail", "deliver"], "From: b@game.test\nSubject: stop\n\n").expect(0, "");
    let new = ["new", "custoza-1848", "--player", "italian=b@game.test"];
    home.run(&new).expect(2, "asked for no mail");
    home.run(&["mail", "allow", "B@game.test"]).expect(0, "may be invited again");
    home.run(&new).expect(0, "");
}

#[cfg(unix)]
#[test]
fn with_json_every_line_of_the_log_is_an_object() {
    let home = Home::new();
    let serving = home.serve_with(&["--json"]);
    eventually("a start", || serving.log().contains("serving").then_some(()));
    assert!(serving.stop());
    let line = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["message"].take();
    assert!(home.read("log").lines().map(line).collect::<Vec<_>>().contains(&"stopping".into()));
}

#[test]
fn a_database_that_cannot_be_used_is_named_without_its_password() {
    let home = Home::new();
    home.write(
        "notes.txt",
        "These are not games, though the file is long enough to be taken for some.",
    );
    home.run(&["games", "--db", "notes.txt"]).expect(2, "cannot open the database notes.txt");
    home.run(&["games", "--db", "sqlite::memory:"]).expect(2, "would forget");
    assert!(
        !home
            .run(&["games", "--db", "mysql://bot:hunter2@x/games"])
            .expect(2, "mysql")
            .err
            .contains("hunter2")
    );
}

#[cfg(unix)]
#[test]
fn serve_is_healthy_while_it_runs_and_stops_cleanly_when_asked() {
    let home = Home::new();
    home.run(&["doctor", "--health"]).expect(2, "never run");
    let serving = home.serve();
    eventually("a heartbeat", || (home.run(&["doctor", "--health"]).status == 0).then_some(()));
    assert!(serving.stop());
}

#[test]
fn a_restore_sends_the_players_their_new_codes_at_once() {
    let home = Home::new();
    home.new_game("custoza-1848", &["--player", "italian=b@game.test"]);
    home.run(&["backup", "copy"]).expect(0, "");
    home.run(&["restore", "copy"]).expect(0, "1 letter went to");
}

#[test]
fn a_host_lists_and_drops_a_letter_that_cannot_go_and_sends_the_report_again() {
    let mut home = Home::new();
    home.write("outbox", "a file in the folder's way");
    home.set("[mail]\nfolder = \"outbox\"");
    let game = home.new_game("tabletop-1848", &["--player", "austrian=anna@game.test"]);
    home.run(&["mail", "list"])
        .expect(0, &format!("to anna@game.test, game {game}"))
        .expect(0, "cannot write");
    let letter = home.run(&["mail", "list", "--json"]).json()[0]["id"].take();
    home.run(&["mail", "drop", "nothing"]).expect(2, "none was dropped");
    home.run(&["mail", "drop", letter.as_str().unwrap()]).expect(0, "mail resend");
    home.run(&["mail", "list"]).expect(0, "No letter is waiting");

    std::fs::remove_file(home.path("outbox")).unwrap();
    home.run(&["mail", "resend", &game, "--as", "italian"])
        .expect(2, "nobody there is sent reports");
    home.run(&["mail", "resend", &game]).expect(0, "1 letter went to");
}
