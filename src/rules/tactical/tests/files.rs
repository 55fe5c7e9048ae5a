use super::super::{Kind, Side};
use super::*;
use crate::dice::Neutral;
use crate::rules::CaseOpening;
use crate::rules::Outcome;
use serde_json::json;
use std::sync::Arc;

fn load(body: &str) -> Result<Tactical, String> {
    let source = Source::new("mine.toml", format!("rules = \"tactical\"\n{body}"));
    Tactical::read(&source).map_err(|error| error.to_string())
}

#[test]
fn random_play_finishes_every_battle() {
    for id in BATTLES {
        let events = wander(&bundled(id), 0, usize::MAX, |_, _| {});
        assert!(matches!(events.last(), Some(Event::BattleEnded { .. })), "{id}");
    }
}

#[test]
fn the_deck_has_sixty_cards_in_order_of_name() {
    let rules = bundled("calatafimi");
    let numbers = &rules.battles[0].numbers;
    let names: Vec<_> = numbers.deck().into_iter().map(|card| numbers.card_name(card)).collect();
    assert_eq!(names.len(), 60);
    assert!(names.is_sorted());
}

#[test]
fn each_battle_has_its_special_pieces_and_the_train_is_an_option() {
    let special = |id| {
        let special = [Kind::Picciotti, Kind::Warship, Kind::Train];
        let pieces = |field| Position::new(field).pieces;
        let rules = bundled(id);
        let mut found: Vec<_> = rules
            .battles
            .iter()
            .enumerate()
            .flat_map(|(n, field)| {
                pieces(field).into_iter().map(move |piece| (n, piece.kind, piece.side))
            })
            .filter(|(_, kind, _)| special.contains(kind))
            .collect();
        found.dedup();
        found
    };
    let (red, white) = (Side::Garibaldini, Side::Bourbon);
    let mut wanted = vec![
        (0, Kind::Picciotti, red),
        (1, Kind::Picciotti, red),
        (1, Kind::Warship, white),
        (2, Kind::Warship, red),
    ];
    assert_eq!(special("garibaldi-1860"), wanted);
    wanted.push((3, Kind::Train, red));
    assert_eq!(special("garibaldi-1860-train"), wanted);
    assert_eq!(special("volturno-train"), [(0, Kind::Train, red)]);
}

#[test]
fn the_record_holds_a_campaign_whole_and_is_checked_when_read() {
    let mut record = bundled("garibaldi-1860-train").to_record();
    assert_eq!(Tactical::from_record(record.clone(), 1).unwrap().to_record(), record);
    record["battles"][3]["battle"]["pieces"][0]["strength"] = json!(200);
    assert!(Tactical::from_record(record.clone(), 1).is_err());
    record["battles"] = json!([]);
    assert!(Tactical::from_record(record, 1).is_err());
}

#[test]
fn a_fault_in_a_scenario_is_told_with_its_line() {
    let piece = |keys: &str| format!("[[pieces]]\nside = \"bourbon\"\nat = \"a1\"\n{keys}");
    let unit = piece("kind = \"infantry\"\n");
    for (body, line, words) in [
        ("turns = 0".to_owned(), 2, "1 to 1000"),
        ("turn = 3".to_owned(), 2, "unknown field"),
        ("[sides.bourbon]\nhand = 99999999999".to_owned(), 3, "1 to 20"),
        (
            "[sides.bourbon]\nedge = \"south\"\n[sides.garibaldini]\nedge = \"south\"".to_owned(),
            5,
            "opposite",
        ),
        ("[terrain]\nwoods = [\"m2\"]".to_owned(), 3, "\"m2\" is not a hex"),
        ("[terrain]\nforest = [\"a1\"]".to_owned(), 3, "`woods`"),
        ("[terrain]\nhill = [\"a1\"]\ntown = [\"a1\"]".to_owned(), 4, "already listed as hill"),
        ("[railway]\ntrack = [\"a1\", \"c1\"]".to_owned(), 3, "does not touch"),
        ("places = [{ name = \"Last Attack\", at = \"a1\" }]".to_owned(), 2, "misread"),
        ("places = [{ name = \"Hill a5\", at = \"a1\" }]".to_owned(), 2, "misread"),
        (piece("kind = \"warship\""), 4, "needs sea"),
        (piece("kind = \"train\""), 4, "not on the railway"),
        (piece("kind = \"garibaldi\""), 5, "one Garibaldi"),
        (piece("kind = \"cavalry\"\nstrength = 4"), 6, "1 to 3"),
        (unit.repeat(2), 8, "a1 is taken"),
        (format!("[sides.bourbon]\nmedals = 1\nobjectives = [\"a1\"]\n{unit}"), 3, "win at once"),
        ("[house.units.infantry]\ndice = [400]".to_owned(), 3, "0 to 12"),
        ("[house.units.infantry]\nfigures = 0".to_owned(), 3, "at least one"),
        ("[house.deck.\"Big Push\"]\ncopies = 1".to_owned(), 2, "lower-case"),
        ("battles = []".to_owned(), 2, "1 to 12"),
        ("battles = [\"gaeta.toml\"]".to_owned(), 2, "no file"),
    ] {
        let fault = load(&body).err().unwrap_or_else(|| panic!("{body} was accepted"));
        assert!(fault.contains(&format!("line {line},")) && fault.contains(words), "{fault}");
    }
}

#[test]
fn a_scenario_with_no_title_is_still_called_something() {
    assert_eq!(load("title = \" \"").unwrap().heading().title, "Untitled");
}

#[test]
fn the_scenarios_in_the_manual_load() {
    let page = include_str!("../../../../docs/reference/scenarios-tactical.md");
    let blocks = page.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let battles = |text| Tactical::read(&Source::new("page", text)).unwrap().battles.len();
    assert_eq!(blocks.map(battles).collect::<Vec<_>>(), [1, 3]);
}

/// Plays battles that each side wins by walking onto its objectives, and gives the campaign's end.
fn campaign(battles: &[(Side, usize)]) -> (Option<Outcome>, [i32; 2]) {
    let files: Vec<_> =
        battles.iter().map(|(side, medals)| format!("{} {medals}", side.id())).collect();
    let battle = |name: &str| {
        let (side, medals) = name.split_once(' ').unwrap();
        let unit = |at| format!("{{ side = \"{side}\", kind = \"infantry\", at = \"{at}\" }}");
        let objectives = &["f4", "a1"][..medals.parse().unwrap()];
        Ok(Some(format!(
            "first = \"{side}\"\npieces = [{}, {}]\nsides.{side} = {{ medals = {medals}, objectives = {objectives:?} }}",
            unit("f5"),
            unit("a1"),
        )))
    };
    let source = Source::new("campaign", format!("rules = \"tactical\"\nbattles = {files:?}"));
    let rules = Tactical::read(&source.with_files(Arc::new(battle))).unwrap();
    let mut position = rules.open(&mut Neutral, &mut Vec::new());
    for (n, (side, _)) in battles.iter().enumerate() {
        assert_eq!((position.battle, position.turn, position.turns_begun), (n, 1, n as u32 + 1));
        for text in ["play probe center", "move f5 f4"] {
            let order = read(&rules, &position, side.seat(), text).unwrap();
            rules.apply(&mut position, &order, &mut Neutral, &mut Vec::new()).unwrap();
        }
    }
    (position.outcome, rules.status(&position).score)
}

#[test]
fn a_campaign_goes_to_more_medals_then_to_more_battles_or_is_drawn() {
    let (white, red) = (Side::Bourbon, Side::Garibaldini);
    let won = |side: Side| Some(Outcome::Won(side.seat()));
    assert_eq!(campaign(&[(white, 2), (red, 1)]), (won(white), [2, 1]));
    assert_eq!(campaign(&[(red, 1), (red, 1), (white, 2)]), (won(red), [2, 2]));
    assert_eq!(campaign(&[(red, 2), (white, 2)]), (Some(Outcome::Draw), [2, 2]));
}

#[test]
fn every_built_in_battle_has_the_house_rules_and_a_record_with_none_keeps_none() {
    let both = |rules: &Tactical| -> Vec<_> {
        let numbers = rules.battles.iter().map(|field| &field.numbers);
        numbers.flat_map(|it| [it.idle_card_orders_one, it.ships_retreat_to_sea]).collect()
    };
    for id in BATTLES.into_iter().chain(["garibaldi-1860", "garibaldi-1860-train"]) {
        let recorded = Tactical::from_record(bundled(id).to_record(), 1).unwrap();
        assert!(!both(&recorded).contains(&false), "{id}");
    }
    let text = Source::bundled("milazzo.toml").unwrap().text;
    let old = Source::new("old.toml", text.split("[house]").next().unwrap());
    let record = Tactical::read(&old).unwrap().to_record();
    assert!(!record.to_string().contains("idle_card") && !record.to_string().contains("to_sea"));
    assert_eq!(both(&Tactical::from_record(record, 1).unwrap()), [false; 2]);
}

#[test]
fn the_menu_and_the_report_know_an_idle_card() {
    let text = "rules = 'tactical'\nhouse.idle_card_orders_one = true\npieces = [\
        { side = 'garibaldini', kind = 'infantry', at = 'l8' },\
        { side = 'bourbon', kind = 'infantry', at = 'l5' }]";
    let rules = Tactical::read(&Source::new("idle.toml", text)).unwrap();
    let hands = [("garibaldini".to_owned(), vec!["probe left".to_owned()])].into();
    let position = rules.open_case(&CaseOpening { hands, ..CaseOpening::default() }).unwrap();
    let play = rules.menu(&position, &Draft::Start).unwrap().into_items().next().unwrap();
    assert_eq!([play.label, play.detail], ["Play probe left", "orders any one piece"]);
    let hand = &rules.situation(&position, Seat::B.into())["hand"];
    assert_eq!(hand[0]["uses"][0]["hexes"], serde_json::json!(["l8"]));
}

#[test]
fn a_side_with_no_land_unit_is_warned_of() {
    use crate::rules::Description;
    let lonely = load("pieces = [{ side = 'garibaldini', kind = 'infantry', at = 'g5' }]").unwrap();
    assert!(
        matches!(&lonely.warnings()[..], [only] if only.contains("Bourbons have no land unit"))
    );
    assert!(bundled("garibaldi-1860").warnings().is_empty());
}
