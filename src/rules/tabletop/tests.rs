use super::{Action, Adjustment, Event, Order, Tabletop};
use crate::dice::Seeded;
use crate::orders::{Line, Refusal};
use crate::registry;
use crate::rules::errata::Side;
use crate::rules::{Description, Notation, RuleSet, Source};

fn read(text: &str) -> Result<Order, Refusal> {
    let line = Line::new(1, text);
    let mut words = line.words();
    let order = Tabletop::parse(&mut words)?;
    words.finish().map(|()| order)
}

#[test]
fn an_order_reads_the_same_however_it_is_typed_and_prints_back_to_itself() {
    for (plain, typed) in [
        ("march forced units 8 staff for Goito", "2. MARCH Staff, 8 units, forced for: Goito."),
        ("march rail", "March railroad."),
        ("march staff for Radetzky's staff", "march staff for Radetzky's staff."),
        ("rally for “the high ground”", "Rally for: “the high ground”"),
        ("supply cf 7 city besieged", "supply besieged 7 CFs"),
        ("supply fortress besieged for Mantua", "supply fort besieged for Mantua"),
        ("rally will low for Forlì, 2nd try?", "rally low will FOR Forlì, 2nd try?"),
        ("front italian", "front Franco-Italians"),
        ("loss 37 30%", "loss 30 % of 37 CF"),
        ("loss 20 30%", "loss 20 30"),
        ("loss 30 20%", "loss 20% 30"),
        ("will italian +3", "will Franco-Italian + 3"),
        ("will italian -3", "will -3 italian"),
        ("will set 50", "will = 50"),
        ("will austrian set -4", "will set austrian to −4"),
        ("roll 1d100", "Roll D100"),
        ("roll 2d6 for 3 for 1 odds", "roll 2 d6 for 3 for 1 odds"),
        ("roll 1d6+2", "Roll D6 + 2."),
        ("roll 1d6+2 for 3-1 odds", "roll 1d6 (+2), for 3-1 odds"),
        ("roll 2d6+1", "roll 2 d 6 plus 1"),
        ("roll 2d6+1", "roll 2d6＋1"),
        ("roll 2d6+1", "roll 2d6 ➕\u{fe0f}1"),
        ("roll 2d6-1", "roll 2d6 -1"),
        ("roll 2d6-1", "roll 2d6, – 1"),
        ("roll 2d6-10", "roll 2d6 MINUS 10"),
        ("roll 2d6", "roll 2d6+0"),
        // A dash with no number after it, or within the dice, is no sign.
        ("roll 2d6 for 1 hit", "roll 2d6 - for 1 hit"),
        ("roll 2d6", "roll 2-d-6"),
        ("roll 1d10", "roll d1\u{200b}0"),
        ("note V to 3511, for the bridge.", "3) Note: V to 3511, for the bridge."),
        ("done", "Done."),
    ] {
        let order = read(typed).unwrap();
        assert_eq!(order.to_string(), plain);
        assert_eq!(read(plain).unwrap(), order);
    }
}

#[test]
fn any_dash_that_a_phone_makes_is_a_minus() {
    for dash in ["-", "- ", "--", "‐", "‑", "‒", "–", "—", "−", "－", "➖\u{fe0f}", ": -", "minus "]
    {
        let order = read(&format!("will {dash}5 for Milan - lost in 1 day")).unwrap();
        assert_eq!(order.action, Action::Will { side: None, adjustment: Adjustment::By(-5) });
    }
}

#[test]
fn what_could_be_read_two_ways_is_refused() {
    for typed in [
        "will 5",
        "will 5 for Milan -3",
        "will -> 50",
        "will +-5",
        "will -2.5",
        "will -½",
        "will -1,000",
        "will austrian italian -5",
        "will -99999999999",
        "will for -5",
        "roll 2d6 1",
        "roll 2d6+",
        "roll 2d6+-1",
        "roll 2d6->1",
        "roll 2d6*2",
        "roll 2d6x2",
        "roll 2d6 and 1",
        "roll 2d6+1-2",
        "roll 2d6+1d4",
        "roll 2d6+1.5",
        "roll 2d6+½",
        "roll 2d6+99999999999",
        "roll 1 2d6+1",
        "roll +2",
        "note",
        "note: ...",
        "roll 1 2d6",
        "roll 0d6",
        "roll 99999999999999999999999d6",
        "roll 2d1",
        "roll",
        "march forced rail",
        "march units 3 units 8",
        "march 8",
        "march for V Corps, forced",
        "march forced for V Corps with 8 units",
        "supply cf 7 for Vicenza, besieged",
        "rally for II Corps, will high",
        "march units",
        "march V to Custoza",
        "rally will 70",
        "rally high low",
        "loss 37",
        "loss 37 30% 20%",
        "front for",
        "done for today",
    ] {
        assert!(read(typed).is_err(), "{typed} was read as {:?}", read(typed));
    }
}

#[test]
fn every_rule_that_a_refusal_cites_is_in_the_manual() {
    use super::rule::*;
    for heading in [TURN_ORDER, PURPOSE, MARCH, SUPPLY, RALLY, WILL, LOSS, ROLL, NOTE] {
        assert!(Tabletop::MANUAL.contains(&format!("\n## {heading}\n")), "{heading}");
    }
}

#[test]
fn the_orders_and_the_scenario_in_the_manual_are_accepted() {
    for block in Tabletop::MANUAL.split("```").skip(1).step_by(2) {
        match block.strip_prefix("toml") {
            Some(file) => drop(Tabletop::read(&Source::new("manual", file)).unwrap()),
            None => block.trim().lines().for_each(|order| drop(read(order).unwrap())),
        }
    }
}

#[test]
fn a_scenario_can_change_neither_the_turn_order_nor_a_table() {
    for (keys, fault) in [
        ("year = 1860", "not 1860"),
        ("year = 1859\nfirst = 'austrian'", "the Franco-Italians move first"),
        ("year = 1859\n[house]", "unknown field `house`"),
    ] {
        let source = Source::new("own.toml", format!("title = 'Own'\nrules = 'tabletop'\n{keys}"));
        let error = Tabletop::read(&source).err().unwrap().to_string();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn a_tabletop_game_cannot_be_simulated_and_says_why() {
    let scenario = registry::bundled("tabletop-1866").unwrap();
    let why = scenario.play_out(&mut Seeded::new(1, 0)).err().unwrap();
    assert!(why.contains("only people can play"), "{why}");
}

#[test]
fn a_plain_roll_is_the_event_that_the_first_release_recorded() {
    let event = Event::Rolled {
        side: Side::Austrian,
        purpose: None,
        dice: 2,
        sides: 6,
        modifier: 0,
        throw: None,
    };
    let recorded =
        r#"{"event":"rolled","side":"austrian","purpose":null,"dice":2,"sides":6,"throw":null}"#;
    assert_eq!(serde_json::to_string(&event).unwrap(), recorded);
    assert_eq!(serde_json::from_str::<Event>(recorded).unwrap(), event);
}
