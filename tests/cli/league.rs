//! Standings and tournaments.

use crate::support::{Home, fixture};
use serde_json::{Value, json};
use sqlx::{Connection, Executor, SqliteConnection};

fn brief(list: &Value, keys: &[&str]) -> Value {
    let line = |it: &Value| keys.iter().map(|key| it[key].clone()).collect::<Value>();
    list.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_script_plays_a_tournament_and_verifies_its_archive() {
    let home = Home::new();
    let new = ["tournament", "new", "Spring Cup", "--scenario", "tabletop-1866", "--player"];
    let new = |players: &[&str]| home.run(&[&new, players].concat());
    new(&["a@game.test"]).expect(2, "two players or more");
    new(&["a@game.test", "A@Game.test"]).expect(2, "already in");
    new(&["a@game.test", "discord:5"]).expect(2, "--server and --channel");
    new(&["a@game.test,", "b@game.test", "--player", "c@game.test"]).expect(0, "with 6 games");

    let show = || home.run(&["tournament", "show", "spring cup", "--json"]).ok().json();
    for game in show()["games"].as_array().unwrap() {
        let (id, sides) = (game["game"].as_str().unwrap(), ["austrian", "italian"]);
        let loser = sides.into_iter().max_by_key(|side| game[side].as_str()).unwrap();
        if game[loser] == "c@game.test" {
            home.run(&["moderate", id, "forfeit", loser, "--reason", "Absent."]).ok();
            continue;
        }
        for orders in ["join", "done", "done", "done"] {
            sides.iter().for_each(|side| _ = home.order(id, side, orders).ok());
        }
        home.order(id, loser, "resign").ok();
    }
    let table = json!([["a@game.test", 4.0], ["b@game.test", 2.0], ["c@game.test", 0.0]]);
    assert_eq!(brief(&show()["standings"], &["player", "points"]), table);
    let standings = home.run(&["standings", "--json"]).json();
    let ratings =
        json!([["a@game.test", 1531, 2], ["c@game.test", 1500, 0], ["b@game.test", 1469, 2]]);
    assert_eq!(brief(&standings, &["player", "rating", "games"]), ratings);
    home.run(&["standings", "--workings"]).expect(0, "1530.5");
    home.run(&["standings", "b@game.test"]).expect(0, "a@game.test 0 won, 0 drawn, 2 lost");
    home.run(&["standings", "a@game.test", "b@game.test"]).expect(0, "2 won, 0 drawn, 0 lost");
    home.run(&["tournament", "list"]).expect(0, "Spring Cup (Tabletop, 1866): over");

    home.run(&["tournament", "archive", "Spring Cup"]).ok();
    let file = "tournament-springcup.tar.gz";
    let verdict = home.run(&["verify", file, "--json"]).ok().json();
    assert_eq!(brief(&verdict["standings"], &["points"]), json!([[4.0], [2.0], [0.0]]));
    let bytes = std::fs::read(home.path(file)).unwrap();
    home.pipe(&["verify", "-"], &bytes).expect(0, "verifies: 6 records");
    home.pipe(&["verify", "-"], &bytes[..bytes.len() / 2]).expect(2, "cut short");
    home.run(&["verify", file, "--html", "page.html"]).expect(2, "by itself");
}

#[tokio::test]
async fn games_that_ended_under_the_first_release_are_rated() {
    let mut home = Home::new();
    home.write("games.db", std::fs::read(fixture("released/0.1.0/games.db")).unwrap());
    home.environment.push(("RISORGIMENTO_DB", "games.db".into()));
    // They were played from the command line. Of the three, the tabletop game is too short to be rated.
    let mut sql = SqliteConnection::connect(home.path("games.db").to_str().unwrap()).await.unwrap();
    let seat =
        "UPDATE seats SET channel = 'mail', address = side || '@game.test' WHERE channel = 'local'";
    sql.execute(seat).await.unwrap();
    sql.close().await.unwrap();

    let rated = home.run(&["standings", "--workings", "--json"]).ok().json();
    let mut games: Vec<_> =
        rated.as_array().unwrap().iter().map(|it| it["game"].as_str()).collect();
    games.sort();
    assert_eq!(games, [Some("j16gkm"), Some("k7zdt3")]);
}
