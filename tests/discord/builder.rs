//! A turn with no typing, and typed turns that go wrong.

use crate::club::{ANNA, BRUNO, Club, Game};
use serde_json::json;

#[tokio::test]
async fn a_draft_throws_nothing_until_it_is_confirmed_and_survives_a_restart() {
    let mut club = Club::open("").await;
    let Game { id, players: [anna, _], .. } = club.valley().await;
    let before = club.lines(&id).await;
    let mut desk = anna.press(&club.report(&id).await, "Take my turn").await;
    let blank = desk.file("map.png").to_vec();
    assert!(desk.button("Confirm").is_none());
    for choice in ["March", "II,", "Normal march", "0401"] {
        desk = anna.pick(&desk, choice).await;
        assert_eq!(desk.file("map.png"), blank);
    }
    desk = anna.pick(&desk, "march II").await;
    assert_ne!(desk.says("`march II to 0401`").file("map.png"), blank);
    desk = anna.pick(&desk, "March").await;

    club.restart().await;
    desk = anna.press(desk.says("Which force marches?"), "Back").await;
    desk = anna.pick(&desk, "End the turn").await;
    assert!(desk.says("`done`").choices().is_empty());
    desk = anna.press(&desk, "Back").await;
    assert_eq!(club.lines(&id).await, before);

    let receipt = anna.press(&desk, "Confirm").await;
    let orders = club.lines(&id).await.pop().unwrap();
    assert_eq!((&orders["text"], &orders["via"]), (&json!("march II to 0401"), &json!("discord")));
    club.report(&id).await.says(orders["throws"][0]["link"].as_str().unwrap());
    let next = anna.press(receipt.says("still open"), "Take my turn").await;
    assert!(!next.text().contains("Your draft"));
}

#[tokio::test]
async fn a_menu_of_more_than_25_choices_is_paged() {
    let club = Club::open("").await;
    let game = club.begin("custoza-1866", [("austrian", ANNA), ("italian", BRUNO)]).await;
    let anna = &game.players[0];
    let mut desk = anna.ask("turn").await;
    for choice in ["March", "Cavalry", "Forced"] {
        desk = anna.pick(&desk, choice).await;
    }
    let second = anna.press(&desk, "More choices").await;
    assert_eq!(desk.choices().len(), 25);
    assert!(second.choices().iter().all(|choice| !desk.choices().contains(choice)));
    assert_eq!(anna.press(&second, "Previous choices").await.choices(), desk.choices());
    let place = second.choices()[0];
    let staff = anna.pick(&second, place).await;
    let name = place.split(" (").next().unwrap();
    assert!(staff.choices()[0].contains(name), "{place}: {:?}", staff.choices());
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
    bruno.press(&first, "Take my turn").await.says("moved on");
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
    let held = |form: &crate::stand_in::Message| {
        form.body["components"][0]["components"][0]["value"].clone()
    };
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
