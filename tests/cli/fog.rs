//! Double-blind games from the command line.

use crate::support::{Home, fixture};

#[test]
fn each_side_has_its_own_position_map_and_log_and_the_end_opens_all() {
    let home = Home::new();
    let game = home.new_game(&fixture("misty-valley.toml"), &["--fog"]);
    home.order(&game, "austrian", "done").ok();
    home.order(&game, "italian", "march Rearguard to 0425 staff; done").ok();
    let knows = |options: &[&str]| {
        home.run(&[&["map", &game, "-o", "map.svg", "--all"], options].concat()).ok();
        let [shown, log] = ["show", "log"]
            .map(|it| home.run(&[&[it, &game, "--json"], options].concat()).ok().out);
        [shown, log, home.read("map.svg")].map(|text| text.contains("Rear"))
    };
    assert_eq!(knows(&[]), [false; 3]);
    assert_eq!(knows(&["--as", "austrian"]), [false; 3]);
    assert_eq!(knows(&["--as", "italian"]), [true; 3]);
    home.run(&["map", &game, "-o", "map.svg", "--at", "1", "--as", "italian"]).ok();

    let verify = || {
        home.write("record.jsonl", home.run(&["export", &game]).ok().out);
        home.run(&["verify", "record.jsonl", "--html", "page.html"])
    };
    verify().expect(0, "the rules wait for the end");
    home.order(&game, "austrian", "resign").ok();
    verify().expect(0, "Playing the recorded orders again");
    assert_eq!(knows(&[]), [true; 3]);
}

#[test]
fn a_game_that_cannot_be_double_blind_says_so() {
    let home = Home::new();
    for scenario in ["milazzo", "tabletop-1848", &fixture("goito.toml")] {
        home.run(&["new", scenario, "--fog"]).expect(2, "--fog:");
    }
    let witnessed = ["new", "custoza-1848", "--fog", "--witness", "http://127.0.0.1:1"];
    home.run(&witnessed).expect(2, "could not hide a double-blind position");
}
