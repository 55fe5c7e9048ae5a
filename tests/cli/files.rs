//! Users' scenario, case, settings and template files.

use crate::support::{Home, fixture};

fn goito() -> String {
    std::fs::read_to_string(fixture("goito.toml")).unwrap()
}

#[test]
fn a_bundled_scenario_saved_as_a_file_plays_the_same() {
    let home = Home::new();
    let listed = home.run(&["scenario", "list", "--json"]).json();
    assert!(listed.as_array().unwrap().iter().any(|scenario| scenario["id"] == "magenta-1859"));
    home.write("mine.toml", home.run(&["scenario", "show", "magenta-1859"]).out);
    home.run(&["scenario", "check", "mine.toml"]).expect(0, "sound");
    let [own, bundled] =
        ["mine.toml", "magenta-1859"].map(|named| home.position(&home.new_game(named, &[])));
    assert_eq!(own, bundled);
    assert_eq!(own["to_move"], "italian");
}

#[test]
fn a_broken_scenario_is_refused_with_its_line_and_column() {
    let home = Home::new();
    for (from, to, told) in [
        ("year = 1848", "year = 1850", "line 3, column 8"),
        ("turns = 3", "turns = 3\nfirst = \"italian\"", "line 5, column 9"),
        ("at = \"0302\"", "at = \"0399\"", "line 23, column 6"),
        ("rules = \"operational\"", "rules = \"naval\"", "line 2, column 9"),
        ("[map]", "[map", "line 8"),
        ("turns = 3", "turns = \"3\"", "a whole number, written without quotes"),
    ] {
        home.write("broken.toml", goito().replace(from, to));
        home.run(&["scenario", "check", "broken.toml"]).expect(2, told);
        home.run(&["new", "broken.toml"]).expect(2, told);
    }
    home.write("huge.toml", goito() + &"#".repeat(1 << 20));
    home.run(&["scenario", "check", "huge.toml"]).expect(2, "limit of 1 MB");
    home.write("latin.toml", b"title = \"Sal\xf2\"");
    home.run(&["scenario", "check", "latin.toml"]).expect(2, "save it as UTF-8");
    home.run(&["games"]).expect(0, "no games");
}

#[test]
fn a_case_fails_when_its_expectation_is_not_met_and_is_faulty_when_its_dice_run_out() {
    let home = Home::new();
    let case = |dice: &str, expect: &str| {
        let step = "[[case.steps]]\nside = \"austrian\"\norders = \"march I to Goito\"";
        home.write("case.toml", format!("{}\n[case]\ndice = {dice}\n{step}\n{expect}", goito()));
        home.run(&["rule", "case.toml", "--json"])
    };
    let arrived = "[expect]\npieces = [{ id = \"Benedek\", at = \"0304\" }]";
    assert_eq!(case("[4, 6]", arrived).expect(0, "").json()["throws"], serde_json::json!([[4]]));
    case("[1]", arrived).expect(1, "no piece is");
    case("[1]", "").expect(0, "\"accepted\":true");
    case("[]", "").expect(2, "run out");
    case("[7]", "").expect(2, "cannot show 7");
}

#[test]
fn init_writes_settings_that_work_from_any_folder_and_never_overwrites_them() {
    let home = Home::new();
    home.run(&["init", "--config", "club/bot.toml", "--db", "my games #1.db"]).expect(0, "Wrote");
    home.run(&["init", "--config", "club/bot.toml"]).expect(2, "already exists");
    home.new_game("custoza-1848", &["--config", "club/bot.toml"]);
    assert!(home.path("my games #1.db").exists());
    home.run(&["doctor", "--config", "club/bot.toml"]).expect(0, "1 games");

    home.write("bad.toml", "[deadlines]\nper_turn = \"often\"\n");
    home.run(&["games", "--config", "bad.toml"]).expect(2, "line 2, column 12");
    home.write("bad.toml", "databse = \"x\"\n");
    home.run(&["games", "--config", "bad.toml"]).expect(2, "unknown field `databse`");
    home.run(&["games", "--config", "missing.toml"]).expect(2, "cannot read missing.toml");
}

#[test]
fn a_club_rewords_a_template_and_a_broken_one_is_reported_at_the_start() {
    let home = Home::new();
    home.write("bot.toml", "templates = \"words\"");
    home.run(&["templates", "words"]).expect(0, "Wrote");
    let reworded = home.read("words/notes.txt").replace("Your move", "Tocca a te");
    home.write("words/notes.txt", reworded);
    let game = home.new_game("custoza-1848", &[]);
    let show = ["show", &game, "--as", "austrian", "--config", "bot.toml"];
    home.run(&show).expect(0, "Tocca a te");

    // One that fails only when it is used gives way to the built-in wording, and loses no turn.
    home.write("words/letters/report.txt", "{{ no_such_fact.at_all }}");
    home.run(&show).expect(0, "Your move").expect(0, "letters/report.txt failed");
    home.write("words/letters/report.txt", "Line one\n{% if %}");
    home.run(&["serve", "--config", "bot.toml"]).expect(2, "letters/report.txt:2");
    std::fs::rename(home.path("words/letters/report.txt"), home.path("words/report.txt")).unwrap();
    home.run(&show).expect(2, "replaces nothing");
}

#[test]
fn completions_and_the_version_are_printed() {
    let home = Home::new();
    home.run(&["completions", "bash"]).expect(0, "moderate");
    home.run(&["--version"]).expect(0, env!("CARGO_PKG_VERSION"));
}

#[test]
fn what_a_word_processor_or_windows_does_to_a_file_is_named_with_its_fix() {
    let home = Home::new();
    for (line, told) in [
        (r#"title = "D:\Users\carla\club.db""#, "column 12: a backslash"),
        (r#"title = "D:\games\""#, "between single quotes"),
        ("title = “Goito”", "column 9: this line has curly quotes"),
        ("title = \"Goito”", "curly quotes"),
        ("title\u{a0}= “Goito”", "curly quotes"),
        ("title =\u{a0}\"Radetzky’s day\"", "column 8: this is a no-break space"),
        ("\u{200b}title = \"Goito\"", "column 1: there is an invisible character"),
        ("turns = –3", "plain hyphen"),
        ("```toml", "delete each such line"),
        ("turns = 3\ryear = 1848", "Unix or Windows line ends"),
        // Curly quotes within a text are not at fault.
        ("title = \"“Goito”\" 3", "column 19: unexpected"),
    ] {
        home.write("typed.toml", format!("# “Notes”\r\n{line}\r\nrules = \"tabletop\"\r\n"));
        home.run(&["scenario", "check", "typed.toml"]).expect(2, told).expect(2, "line 2");
        home.run(&["games", "--config", "typed.toml"]).expect(2, told);
    }
    home.write("typed.toml", r#"templates = "words\new""#);
    home.run(&["games", "--config", "typed.toml"]).expect(2, "column 13: a backslash");
    home.write("typed.toml", b"r\0u\0l\0e\0s\0");
    home.run(&["scenario", "check", "typed.toml"]).expect(2, "save it as UTF-8");
}

#[test]
fn a_setting_that_reads_two_ways_keeps_its_released_meaning_with_a_warning() {
    let mut home = Home::new();
    home.set("zone = \"Etc/GMT+1\"\n[deadlines]\nper_turn = \"1M\"\n");
    home.run(&["games"]).expect(0, "per_turn is taken as minutes").expect(0, "taken as UTC-01");
    home.run(&["new", "tabletop-1866", "--deadline", "1M"]).expect(2, "1 minute or 1 month");
    home.set("zone = \"UTC+1\"\n[deadlines]\nper_turn = \"a week\"\n");
    assert_eq!(home.run(&["games"]).ok().err, "");
}
