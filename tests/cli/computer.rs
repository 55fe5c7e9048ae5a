use crate::support::{Home, eventually};

#[test]
fn the_computer_answers_an_order_at_once_and_its_orders_are_in_the_record() {
    let home = Home::new();
    let game = home.new_game("custoza-1866", &["--player", "italian=computer"]);
    home.order(&game, "austrian", "done").expect(0, "Your move: the Austrians, turn 2");
    assert!(home.verified(&game).contains(r#""via":"computer""#));
    home.run(&["new", "tabletop-1848", "--player", "italian=computer"]).expect(2, "computer");
}

#[test]
fn an_abandoned_game_is_finished_by_the_computer() {
    let home = Home::new();
    let game = home.new_game("calatafimi", &["--player", "bourbon=computer:easy"]);
    home.run(&["moderate", &game, "replace", "garibaldini", "computer:easy", "--reason", "Gone."])
        .expect(0, "");
    assert!(home.position(&game)["winner"].is_string());
    home.verified(&game);
}

#[cfg(unix)]
#[test]
fn serve_plays_a_move_that_was_left_waiting() {
    let mut home = Home::new();
    home.environment.push(("RISORGIMENTO_DB", "games.db".into()));
    let game = home.new_game("custoza-1866", &[]);
    // As a bot leaves it that dies between a player's move and the computer's.
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        use sqlx::{Connection, SqliteConnection};
        let file = home.path("games.db");
        let mut sql = SqliteConnection::connect(file.to_str().unwrap()).await.unwrap();
        sqlx::query("UPDATE seats SET channel = 'computer' WHERE awaited = 1")
            .execute(&mut sql)
            .await
            .unwrap();
    });
    let serving = home.serve();
    eventually("its move", || {
        home.run(&["export", &game]).out.contains("turn_ended").then_some(())
    });
    assert!(serving.stop());
}

#[test]
fn play_keeps_a_picture_teaches_by_refusals_and_leaves_no_database() {
    let home = Home::new();
    home.pipe(&["play", "custoza-1866", "--map", "war.svg"], "march V to Paris\ndone\nquit\n")
        .expect(0, "was refused")
        .expect(0, "Your move: the Austrians, turn 2");
    assert!(home.read("war.svg").contains("Turn 2"));
    home.run(&["games"]).expect(0, "no games");
}

#[test]
fn a_simulation_repeats_from_its_seed_on_any_number_of_threads() {
    let home = Home::new();
    let simulate = |seed: &str, threads: &str| {
        let args = format!(
            "simulate milazzo --games 4 --bourbon computer --effort 5 --json --seed {seed} --threads {threads}"
        );
        let result = home.run(&args.split(' ').collect::<Vec<_>>()).expect(0, "").json();
        ["games", "decisions", "wins", "draws"].map(|key| result[key].clone())
    };
    assert_eq!(simulate("7", "1"), simulate("7", "2"));
    assert_ne!(simulate("7", "1"), simulate("8", "1"));
}
