//! What a player is told before a second-edition order, and after it.

use crate::released_club::move_in;
use crate::support::Home;

const FIELD: &str = r#"
title = "A field"
rules = "operational"
edition = 2
year = 1866
turns = 4
map = { columns = 1, rows = 9 }
sides.austrian = { sources = ["0101"] }
sides.italian = { sources = ["0109"] }
forces = [
  { side = "austrian", id = "V", at = "0102", units = [{ id = "v1", cf = 10 }] },
  { side = "austrian", id = "Van", at = "0104", units = [{ id = "v2", cf = 1 }] },
  { side = "italian", id = "I", at = "0105", units = [{ id = "i1", cf = 5 }] },
]
"#;

fn field(home: &Home) -> String {
    home.write("field.toml", FIELD);
    home.new_game("field.toml", &[])
}

fn preview(home: &Home, game: &str, orders: &str) -> String {
    let ran = home.pipe(&["order", game, "--as", "austrian", "--check"], orders).ok();
    ran.out.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn assert_in_order(text: &str, parts: &[&str]) {
    let places: Vec<_> = parts.iter().map(|part| text.find(part)).collect();
    assert!(places[0].is_some() && places.is_sorted(), "{places:?} in {text}");
}

#[test]
fn a_preview_gives_each_orders_chances_and_warns_of_a_hopeless_attack() {
    let home = Home::new();
    let game = field(&home);
    let told = preview(&home, &game, "march V to 0104; attack 0105 with V");
    let march = ["50% March: to 0104, in supply", "17% Fall Back: to 0101"];
    assert_in_order(&told, &[march[0], march[1], "The odds are 2:1", "clearing the hex is 58%"]);
    assert!(!told.contains("Warning"), "{told}");
    assert!(preview(&home, &game, "attack 0105 with Van").contains("cannot succeed"));
}

#[test]
fn a_preview_tells_whether_the_enemy_can_delay_before_it_gives_the_chances() {
    let home = Home::new();
    let game = field(&home);
    home.order(&game, "austrian", "done").expect(0, "");
    home.order(&game, "italian", "standing defence delay; done").expect(0, "");
    let told = preview(&home, &game, "march V to 0104; attack 0105 with V");
    assert_in_order(&told, &["would slip away", "The odds are 2:1", "50% The enemy slips away"]);
    assert!(preview(&home, &game, "attack 0105 with Van").contains("they are the stronger"));
}

#[test]
fn wording_from_before_the_second_edition_leaves_none_of_its_events_untold() {
    let mut home = Home::new();
    move_in(&mut home, true);
    let game = field(&home);
    let orders = "standing defence hold; attack 0105 with Van";
    home.order(&game, "austrian", orders).expect(0, "will hold").expect(0, "are thrown back");
}
