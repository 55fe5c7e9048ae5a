//! Scenario files, and what is said of their faults.

use super::{CROWDED, bind, bundled, read, second_edition};
use crate::dice::Seeded;
use crate::rules::operational::{Action, Operational};
use crate::rules::{Description, RuleSet, Rules, Source};

#[test]
fn a_date_may_go_without_quotes() {
    let game = read(&CROWDED.replace("\"1848-07-22\"", "1848-07-22")).unwrap();
    assert_eq!(game.date(5).as_deref(), Some("3 August 1848"));
}

#[test]
fn the_manuals_scenario_loads() {
    let page = include_str!("../../../../docs/reference/scenarios-operational.md");
    let text = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    assert!(read(text).unwrap().edition.second().is_some());
}

#[test]
fn a_fault_in_a_scenario_is_shown_on_its_line_with_what_would_be_right() {
    for (good, bad, advice) in [
        ("year = 1848", "year = 1870", "1848, 1859 and 1866"),
        ("turns = 8", "first = \"italian\"\nturns = 8", "Austrians move first in 1848"),
        ("turns = 8", "turns = 0", "from 1 to 999"),
        ("turns = 8", "turn = 8", "unknown field"),
        ("1848-07-22", "22/7/1848", "1848-06-24"),
        ("columns = 7", "columns = 100", "from 1 to 99"),
        ("hills = [\"0302\"", "hills = [\"0802\"", "from 0101 to 0706"),
        ("marsh = [\"0504\"]", "marsh = [\"0302\"]", "already hills"),
        ("marsh = [\"0504\"]", "marsh = [\"504\"]", "as in \"0304\""),
        ("bridges = [\"0403/0503\"]", "bridges = [\"0101/0102\"]", "one of its river's"),
        ("bridges = [\"0403/0503\"]", "bridges = [\"0101/0103\"]", "do not touch"),
        ("track = [\"0103\", \"0203\"", "track = [\"0103\", \"0303\"", "does not touch 0103"),
        ("name = \"Ponte Alto\"", "name = \"Bórgo\"", "already names"),
        ("name = \"Ponte Alto\"", "name = \"Via Alta\"", "word of the order language"),
        ("id = \"II\"", "id = \"Done\"", "word of the order language"),
        ("id = \"II\"", "id = \"0101\"", "read as a hex"),
        ("id = \"II\"", "id = \"i\"", "already the id"),
        ("id = \"a2\"", "id = \"a 2\"", "letters and digits"),
        ("id = \"a2\"", "id = \"A1\"", "already the id"),
        ("id = \"a2\", cf = 4", "id = \"a2\", cf = 0", "from 1 to 999"),
        ("at = \"Borgo\"\nunits", "at = \"Borgho\"\nunits", "did you mean \"Borgo\""),
        ("at = \"Borgo\"\nunits", "at = \"0206\"\nunits", "impassable"),
        ("at = \"Borgo\"\nunits", "at = \"Rocca\"\nunits", "enemy starts"),
        ("at = \"Rocca\", cf", "at = \"0106\", cf", "already has a fort"),
        ("arrives = 2", "arrives = 9", "from 1 to 8"),
        ("siege.hits_on = 4", "siege.hits_on = 0", "from 1 to 7"),
        ("siege.hits_on = 4", "siege.hit = 4", "unknown field"),
    ] {
        let line = CROWDED[..CROWDED.find(good).expect(good)].split('\n').count();
        let error = read(&CROWDED.replacen(good, bad, 1)).expect_err(bad);
        assert!(error.line == line && error.message.contains(advice), "{bad}: {error}");
    }
}

#[test]
fn a_fault_in_a_map_file_is_shown_in_that_file() {
    let map = "[map]\ncolumns = 7\nrows = 6\n[terrain]\nlake = [\"0909\"]";
    let text = CROWDED.replace("columns = 7\nrows = 6", "file = \"mine.toml\"");
    let source =
        Source::new("test.toml", text).with_files(std::sync::Arc::new(|_| Ok(Some(map.into()))));
    let error = Operational::read(&source).unwrap_err();
    assert_eq!((error.file.as_str(), error.line, error.column), ("mine.toml", 5, 9));
}

#[test]
fn a_place_beyond_the_scenarios_map_makes_no_name_doubtful() {
    let game = Operational::read(&Source::bundled("magenta-1859.toml").unwrap()).unwrap();
    let position = game.open(&mut Seeded::new(1, 0), &mut Vec::new());
    let order = bind(&game, &position, "march Sard to Novara via Borgo Vercelli").unwrap();
    assert!(matches!(order.action, Action::March(march) if march.via.len() == 1));
}

#[test]
fn the_keys_of_one_edition_are_faults_in_the_other() {
    let with = |text: &str, line: &str| read(&text.replace("[house]", &format!("[house]\n{line}")));
    for line in ["battle.shares = [10]", "battle.trapped_loss = 5", "terrain.hills.fire = -1"] {
        assert!(with(CROWDED, line).is_ok(), "{line}");
        assert!(with(&second_edition(), line).unwrap_err().message.contains("unknown"), "{line}");
    }
    for line in ["standing.delay_on = 5", "zone_cf = 2", "terrain.hills.attack = -1"] {
        assert!(with(&second_edition(), line).is_ok(), "{line}");
        assert!(with(CROWDED, line).unwrap_err().message.contains("unknown"), "{line}");
    }
    let third = read(&format!("edition = 3\n{CROWDED}")).unwrap_err();
    assert_eq!((third.line, third.message.as_str()), (1, "`edition` must be 1 or 2, not 3"));
}

#[test]
fn a_place_that_a_side_could_never_supply_gets_a_warning() {
    let warnings = read(&second_edition().replace("supply.range = 3", "supply.range = 1"));
    let warnings = warnings.unwrap().warnings();
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert!(warnings[0].starts_with("the Austrians can trace no supply line to Rocca"));
    assert!(read(&CROWDED.replace("range = 3", "range = 1")).unwrap().warnings().is_empty());
    for game in bundled() {
        assert!(game.edition.second().is_some(), "{}", game.title);
        assert_eq!(game.warnings(), [""; 0], "{}", game.title);
    }
}
