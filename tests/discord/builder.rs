//! A turn with no typing, and typed turns that go wrong.

use crate::club::{ANNA, BRUNO, Club, Game};
use crate::stand_in::Message;
use serde_json::json;

#[tokio::test]
async fn a_draft_throws_nothing_until_it_is_confirmed_and_survives_a_restart() {
    let mut club = Club::open("").await;
    let Game { id, players: [anna, _], .. } = club.valley().await;
    let before = club.lines(&id).await;
    let mut desk = anna.press(&club.report(&id).await, "Take my turn").await;
    let blank = desk.file("map.png").to_vec();
    assert!(desk.button("Confirm").is_none());
    desk = anna.pick(&desk, "March II").await;
    let reach = desk.file("map.png").to_vec();
    let options = json!({ "force": "II" });
    let alt = |it: &Message| it.body["attachments"][0]["description"].as_str().unwrap().to_owned();
    for picture in [&desk, &anna.slash("map", options).await] {
        assert!(alt(picture).contains("Where II of the Austrians can march"), "{}", alt(picture));
    }
    desk = anna.pick(&desk, "0401").await;
    assert!(![&blank[..], &reach].contains(&desk.says("`march II to 0401`").file("map.png")));
    desk = anna.pick(&desk, "March I Corps").await;

    club.restart().await;
    desk = anna.press(desk.says("Where does I Corps march?"), "Back").await;
    desk = anna.pick(&desk, "End the turn").await;
    assert!(desk.says("`done`").choices().is_empty());
    desk = anna.press(&desk, "Back").await;
    assert_eq!(club.lines(&id).await, before);

    let receipt = anna.press(&desk, "Confirm").await;
    let orders = club.lines(&id).await.pop().unwrap();
    assert_eq!((&orders["text"], &orders["via"]), (&json!("march II to 0401"), &json!("discord")));
    receipt.says("still open").says(&format!("Throw 1: {}", orders["throws"][0]["values"][0]));
    assert!(!receipt.text().contains("Your draft") && receipt.file("map.png") != blank);
    assert!(!receipt.choices().contains(&"March II"));
    anna.pick(&receipt, "March I Corps").await.says("Where does I Corps march?");
}

/// What a choice says of itself, in the drop-down or in the key to the buttons.
fn detail(desk: &Message, label: &str) -> String {
    let (_, item) = desk.items().find(|(_, item)| item["label"] == label).expect(label);
    let keyed = || {
        desk.text()
            .lines()
            .find(|it| it.starts_with("- **") && it.contains(label))
            .map(String::from)
    };
    item["description"].as_str().map(String::from).or_else(keyed).expect(label)
}

#[tokio::test]
async fn a_destination_implies_its_pace_and_staff_is_a_switch_that_changes_the_odds() {
    let club = Club::open("").await;
    let game = club.begin("custoza-1866", [("austrian", ANNA), ("italian", BRUNO)]).await;
    let anna = &game.players[0];
    let desk = anna.pick(&anna.ask("turn").await, "March V Corps").await;
    assert!(detail(&desk, "Custoza").contains("normal march, 50% to arrive"));
    let far = desk.choices().into_iter().find(|it| detail(&desk, it).contains("forced march"));
    let far = far.unwrap();
    assert!(detail(&desk, far).contains("costs 1 CF"));
    let staffed = anna.press(&desk, "Staff: no").await;
    assert!(detail(&staffed, "Custoza").contains("100% to arrive"));
    assert!(staffed.button("Staff: yes").is_some() && staffed.files == desk.files);
    let desk = anna.pick(&staffed, far).await;
    desk.says(&format!("`march V to {far}")).says(" forced staff`");
    assert!(anna.pick(&desk, "March IX").await.button("Staff: no").is_some());
}

#[tokio::test]
async fn an_attack_tells_its_odds_before_it_is_chosen() {
    let club = Club::open("").await;
    let Game { players: [anna, _], .. } = club.valley().await;
    let desk = anna.order("check; march I to Ponte Alto").await;
    assert!(detail(&desk, "Attack 0503").contains("% to clear the hex; you lose about"));
    let desk = anna.pick(&desk, "Attack 0503").await;
    assert!(desk.body["attachments"][0]["description"].as_str().unwrap().contains("Attacker: 1"));
    anna.pick(&desk, "advance I").await.says("`attack 0503 with I advance`");

    let battle = club.dealt_only("probe left", include_str!("skirmish.toml"));
    let player = &club.begin(&battle, [("bourbon", 3), ("garibaldini", 4)]).await.players[0];
    let desk = player.pick(&player.ask("turn").await, "Play probe left").await;
    // It is the only one there, so nobody is asked which.
    let attack = desk
        .says("What does the infantry")
        .choices()
        .into_iter()
        .find(|it| it.starts_with("Attack "));
    assert!(
        detail(&desk, attack.unwrap()).contains("4 dice at infantry: 94% to hit, 52% for a flag")
    );
}

#[tokio::test]
async fn a_menu_that_overflows_its_rows_is_paged() {
    let club = Club::open("").await;
    let plain = "title = 'A plain'\nrules = 'operational'\nyear = 1848\nturns = 2\nmap = { columns = 21, rows = 21 }\n\
        sides = { austrian.sources = ['0101'], italian.sources = ['2121'] }\nforces = [\
        { side = 'austrian', id = 'Horse', at = '1010', units = [{ id = 'a', cf = 2, arm = 'cavalry' }] },\
        { side = 'italian', id = 'Foot', at = '2121', units = [{ id = 'i', cf = 2 }] }]";
    let file = club.scenario(plain);
    let anna = &club.begin(&file, [("austrian", ANNA), ("italian", BRUNO)]).await.players[0];
    let desk = anna.pick(&anna.ask("turn").await, "March Horse").await;
    let second = anna.press(&desk, "More choices").await;
    let hexes =
        |desk: &Message| -> Vec<u16> { desk.choices().iter().flat_map(|it| it.parse()).collect() };
    assert_eq!(hexes(&desk).len(), 100);
    assert!(hexes(&second)[0] > hexes(&desk)[99]);
    assert_eq!(anna.press(&second, "Previous choices").await.choices(), desk.choices());
    let hex = second.choices()[0];
    anna.pick(&second, hex).await.says(&format!("`march Horse to {hex}"));
}

#[tokio::test]
async fn an_old_or_foreign_control_changes_nothing_and_says_why() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], thread } = club.valley().await;
    let first = club.report(&id).await;
    bruno.press(&first, "Take my turn").await.says("not your move");
    club.member(3).at(thread).press(&first, "Take my turn").await.says("not playing");

    let desk = anna.press(&first, "Take my turn").await;
    let ending = anna.pick(&desk, "End the turn").await;
    anna.pick(&desk, "March").await.says("out of date").says("`done`");
    bruno.press(&ending, "Confirm").await.says("nothing was sent");
    let other = anna.pick(&anna.press(&ending, "Start again").await, "End the turn").await;
    anna.press(&ending, "Confirm").await.says("Your draft has changed");
    assert_eq!(club.lines(&id).await.len(), 2);

    // The opponent's offer costs Anna neither her controls nor her draft.
    bruno.ask("draw").await;
    anna.press(&other, "Confirm").await.says("carried out");
    anna.press(&other, "Confirm").await.says("moved on");
    bruno.press(&first, "Take my turn").await.says("your orders?");
    assert_eq!(club.lines(&id).await.len(), 4);
}

#[tokio::test]
async fn no_form_or_field_has_the_id_of_an_earlier_one() {
    let club = Club::open("").await;
    let Game { id, players: [anna, _], .. } = club.valley().await;
    let (report, mut ids) = (club.report(&id).await, std::collections::HashSet::new());
    for _ in 0..2 {
        for form in [anna.ask("orders").await, anna.press(&report, "Type orders").await] {
            assert!(ids.insert(form.body["custom_id"].clone()));
            assert!(ids.insert(form.controls().next().unwrap()["custom_id"].clone()));
        }
    }
}

#[tokio::test]
async fn a_form_is_still_good_after_the_opponents_offer() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    let form = anna.press(&club.report(&id).await, "Type orders").await;
    bruno.ask("draw").await;
    anna.fill(&form, "done").await.says("carried out");
}

#[tokio::test]
async fn refused_or_overtaken_text_comes_back_in_the_form_and_a_preview_can_be_confirmed() {
    let club = Club::open("").await;
    let Game { id, players: [anna, _], .. } = club.valley().await;
    let held = |form: &Message| form.body["components"][0]["components"][0]["value"].clone();
    let typed = "1. March II → 0401\r\n2. marhc I to Ponte Alto";
    let refusal = anna.fill(&anna.ask("orders").await, typed).await;
    let form = anna.press(refusal.says("Did you mean \"march\"?"), "Mend and send again").await;
    assert_eq!(held(&form), typed);

    let form = anna.press(&club.report(&id).await, "Type orders").await;
    anna.order("march I to Ponte Alto").await.says("carried out");
    let overtaken = anna.fill(&form, "done").await;
    assert_eq!(
        held(&anna.press(overtaken.says("nothing was sent"), "Mend and send again").await),
        "done"
    );

    let chatty = anna.order("check; done; say good luck").await;
    assert!(chatty.says("This is a preview").button("Confirm").is_none());
    let preview =
        anna.slash("orders", json!({ "text": "march II to 0401; done", "check": true })).await;
    assert_eq!(club.lines(&id).await.len(), 3);
    anna.press(&preview, "Confirm").await.says("Italians are on move");
}
