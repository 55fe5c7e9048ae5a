use crate::support::{Home, fixture};
use serde_json::{Value, json};

fn goito(home: &Home) -> String {
    home.new_game(&fixture("goito.toml"), &["--phrase", "Avanti", "--phrase", "austrian=Vorwärts"])
}

#[test]
fn a_game_is_played_from_the_command_line_to_a_record_that_verifies() {
    let home = Home::new();
    let game = goito(&home);
    home.run(&["games"]).expect(0, "turn 1, waiting for austrian");
    home.order(&game, "italian", "done").expect(1, "errata");
    home.write("orders.txt", "\u{feff}1. March I to Goito, staff.\r\n2. Done\r\n");
    home.run(&["order", &game, "--as", "Austrians", "orders.txt"])
        .expect(0, "The Italians are on move");
    let position = home.position(&game.to_uppercase());
    assert_eq!(position["score"], json!({ "austrian": 50, "italian": 50 }));
    assert_eq!(position["pieces"][0]["at"], "0304");
    for side in ["italian", "austrian", "italian", "austrian", "italian"] {
        home.order(&game, side, "done").expect(0, "");
    }
    assert_eq!(home.position(&game)["winner"], "draw");
    home.run(&["log", &game]).expect(0, "Throw 1").expect(0, "The game is drawn");

    let record = home.verified(&game);
    assert_eq!(home.run(&["export", &game]).out, record);
    let started: Value = serde_json::from_str(record.lines().nth(1).unwrap()).unwrap();
    assert_eq!(started["phrases"], json!(["Vorwärts", "Avanti"]));
    home.pipe(&["verify", "-"], &record[..record.len() - 9]).expect(1, "cut short");
    home.pipe(&["verify", "-", "--seal", &"0".repeat(64)], &record).expect(1, "seal");
    let seal = started["prev"].as_str().unwrap().to_uppercase();
    home.pipe(&["verify", "-", "--seal", &seal], &record).expect(0, "that of line 1");
}

#[test]
fn a_check_draws_a_picture_and_changes_nothing() {
    let home = Home::new();
    let game = goito(&home);
    let before = home.verified(&game);
    let check = ["order", &game, "--as", "austrian", "--check", "--map", "draft.svg"];
    home.pipe(&check, "march I to Goito; done").expect(0, "This is a preview");
    assert!(home.read("draft.svg").contains("Preview"));
    home.pipe(&check, "march I to Paris").expect(1, "Line 1");
    assert_eq!(home.verified(&game), before);
}

#[test]
fn a_map_is_drawn_by_its_ending_now_or_at_an_earlier_step() {
    let home = Home::new();
    let game = goito(&home);
    home.run(&["map", &game, "-o", "start.svg"]).expect(0, "");
    home.order(&game, "austrian", "march I to Goito staff").expect(0, "");
    home.run(&["map", &game, "-o", "then.svg", "--at", "0"]).expect(0, "");
    home.run(&["map", &game, "-o", "now.svg"]).expect(0, "at Goito");
    assert_eq!(home.read("then.svg"), home.read("start.svg"));
    assert_ne!(home.read("now.svg"), home.read("start.svg"));
    home.run(&["map", &game, "-o", "now.PNG"]).expect(0, "");
    assert!(std::fs::read(home.path("now.PNG")).unwrap().starts_with(b"\x89PNG"));
    home.run(&["map", &game, "-o", "now.gif"]).expect(2, ".png or .svg");
    home.run(&["map", &game, "-o", "now.svg", "--at", "2"]).expect(2, "the last is 1");
}

#[test]
fn each_view_of_the_map_is_drawn_and_told_in_full() {
    let home = Home::new();
    let game = goito(&home);
    let map = |flags: &[&str]| home.run(&[&["map", &game, "-o", "view.svg"], flags].concat());
    map(&["--reach", "II"]).expect(0, "0301-0306");
    assert!(home.read("view.svg").contains("Forced march"));
    map(&["--threats", "--as", "italian"]).expect(0, "Threats to the Italians");
    map(&["--supply"]).expect(0, "I at 0302: a line of 1 MP");
    map(&["--all", "--at", "0"]).expect(0, "Guard");
    map(&["--reach", "Gaurd", "--as", "italian"]).expect(2, "Did you mean Guard?");
    map(&["--threats", "--supply"]).expect(2, "cannot be used with");
}

#[test]
fn a_slip_on_the_command_line_is_named() {
    let home = Home::new();
    let game = goito(&home);
    home.run(&["new", "custoza-1867"]).expect(2, "did you mean custoza-1866?");
    home.run(&["new", "custoza-1866", "--player", "prussian=a@game.test"]).expect(2, "no side");
    home.run(&["new", "custoza-1866", "--player", "italian=nobody"])
        .expect(2, "not a mail address");
    home.run(&["new", "custoza-1866", "--deadline", "soon"]).expect(2, "not a length of time");
    home.order(&game, "austrain", "done").expect(2, "did you mean austrian?");
    home.order(&game, "austrian", "").expect(1, "no orders");
    home.order(&game, "austrian", &"map\n".repeat(201)).expect(1, "200 order lines");
    assert!(
        home.run(&["show", "nothing", "--json"]).expect(2, "no game").json()["error"].is_string()
    );
    assert_eq!(home.run(&["games", "--json"]).json().as_array().unwrap().len(), 1);
}

#[test]
fn the_host_moderates_with_a_reason_and_verify_lists_each_act() {
    let home = Home::new();
    let game = goito(&home);
    let start = home.position(&game);
    home.order(&game, "austrian", "march I to Goito staff").expect(0, "");
    home.run(&["moderate", &game, "pause"]).expect(2, "--reason");
    home.run(&["moderate", &game, "status"]).expect(0, "Line 3, austrian");
    home.run(&["moderate", &game, "rollback", "2", "--reason", "A slip."]).expect(0, "rolled back");
    assert_eq!(home.position(&game), start);
    home.run(&["moderate", &game, "extend", "2", "days", "--reason", "Flu."])
        .expect(0, "2 days more");
    home.run(&["moderate", &game, "forfeit", "italian", "--reason", "Gone."])
        .expect(0, "Austrians win");
    home.pipe(&["verify", "-"], home.verified(&game))
        .expect(0, "Line 4: The game is rolled back")
        .expect(0, "Reason: Gone.")
        .expect(0, "No seal was given");
}

#[test]
fn the_host_gives_a_bank_changes_the_terms_and_calls_a_holiday() {
    let home = Home::new();
    home.run(&["new", "tabletop-1848", "--deadline", "none", "--bank", "2d"]).expect(2, "--bank");
    let game = home.new_game("tabletop-1848", &["--bank", "2 days"]);
    home.run(&["show", &game]).expect(0, "In the bank");
    home.run(&["moderate", &game, "terms", "--deadline", "5 days", "--reason", "Slow."])
        .expect(0, "now has 5 days");
    home.pipe(&["verify", "-"], home.verified(&game)).expect(0, "The terms of time are changed");
    home.run(&["club", "holiday", "for", "a", "week"]).expect(0, "all the club's games");
    home.run(&["show", &game]).expect(0, "on holiday");
    home.run(&["club", "late"]).expect(0, "Nobody is late");
}

#[test]
fn a_long_purpose_is_never_taken_for_a_wrapped_line_where_nothing_wraps() {
    let home = Home::new();
    let game = home.new_game("tabletop-1848", &[]);
    let side = home.position(&game)["to_move"].take();
    let orders = format!("roll 2d6 for {}\ndone", "the attack on the bridge at Goito ".repeat(2));
    home.order(&game, side.as_str().unwrap(), &orders).expect(0, "");
}
