//! Remarks, wrapped tails and orders after `say`.

use super::*;
use crate::referee::play::message::Message;

const LONG: &str = "roll 2d6 for the assault on the heights, whatever has been";

fn read(text: &str) -> Message {
    let tabletop = registry::bundled("tabletop-1866").unwrap();
    Message::read("id", &Content::Text(text.to_owned()), true, &*tabletop)
}

#[tokio::test]
async fn a_remark_is_refused_and_nobody_resigns_by_one() {
    let (room, game) = begun().await;
    for remark in [
        "(resign)",
        "- ( resign )",
        "\"resign\"",
        "resign...",
        "resign :)",
        "> done",
        "(draw)",
        "(undo)",
        "march II to Goito (forced;\ndone)",
    ] {
        has(&room.refused(&game, A, &format!("{MARCH}\n{remark}")).await, "a remark");
    }
    room.accepted(&game, A, "(1) march I to Goito (staff)\n\"done\"").await;
    room.accepted(&game, A, "2. Resign.").await;
    assert!(room.state(&game).await.is_over());
}

#[test]
fn an_order_may_follow_a_long_standing_order() {
    let custoza = registry::bundled("custoza-1848").unwrap();
    for lead in ["", "try "] {
        let text =
            format!("{lead}standing defence delay for I Corps, II Corps and Reserve Corps\ndone");
        assert!(Message::read("id", &Content::Text(text), true, &*custoza).unreadable.is_empty());
    }
}

#[test]
fn no_wrapping_of_a_purpose_makes_an_order_of_its_tail() {
    for tail in
        ["done.", "front", "resign", "draw", "undo", "rally", "say what you like", "roll d6"]
    {
        for width in 60..=78 {
            let head = format!("{LONG} {}", "x".repeat(width - LONG.len() - 1));
            let faults = read(&format!("{head}\n{tail}")).unreadable;
            assert!(faults[0].line == 2 && faults[0].refusal.why.contains("wrapped"), "{tail}");
        }
    }
    for short in [
        "roll d6 for luck, or else I\nresign",
        "march for the\nfront",
        "roll d6 for V (nearly\ndone)",
    ] {
        assert_eq!(read(short).unreadable.len(), 1, "{short}");
    }
}

#[test]
fn a_line_that_has_clearly_ended_may_be_followed_by_any_order() {
    for text in [
        "roll 2d6 for combat :(\ndone".to_owned(),
        format!("{LONG} lost;\ndone"),
        format!("{LONG} lost; resign"),
        format!("1. {LONG} lost\n2. done"),
    ] {
        let message = read(&text);
        assert!(message.unreadable.is_empty() && message.orders.len() == 2, "{text}");
        assert!(read(&message.typed.join("\n")).unreadable.is_empty(), "{text}");
    }
    assert_eq!(read(&read(&format!("{LONG}\ndone")).typed.join("\n")).unreadable.len(), 1);
}

#[tokio::test]
async fn a_previews_draft_can_be_sent_as_it_is() {
    let room = TestClub::new(Club::default()).await;
    let game = room.begin(registry::bundled("tabletop-1866").unwrap()).await;
    let seat = room.state(&game).await.to_move().unwrap();
    let draft = room.send(&game, seat, &format!("check; {LONG} lost; done")).await.letter.draft;
    room.accepted(&game, seat, &draft.join("\n")).await;
    room.verified(&game).await;
}

#[tokio::test]
async fn orders_after_say_are_refused_before_anything_is_sent() {
    let (room, game) = begun().await;
    for order in [MARCH, "Done.", "try attack Goito with I", "resign", "check", "away for 2 days"] {
        for gap in ["\n", "; "] {
            let refusal = room.refused(&game, A, &format!("say Good luck!{gap}{order}")).await;
            has(&refusal, "Put \"say\" last");
        }
    }
    assert_eq!(room.told(&players()[B]).await, "");
}

#[test]
fn talk_may_begin_a_line_with_an_orders_verb() {
    let talk = "say done\nWill you be at the club?\nRoll on Friday\nDraw your own moral\nAway with you\n\"done\"";
    assert!(read(talk).unreadable.is_empty());
}

#[test]
fn the_tail_of_a_wrapped_note_is_no_order_and_talk_may_begin_with_note() {
    let note = "note V Corps marches by Sommacampagna to Custoza, and with that is";
    assert_eq!(read(&format!("{note}\ndone")).unreadable.len(), 1);
    assert_eq!(read(&format!("{note};\ndone")).orders.len(), 2);
    for text in ["say good luck\nnote that I am away on Friday", "join a phrase of\nnote and worth"]
    {
        let message = read(text);
        assert!(message.unreadable.is_empty() && message.orders.is_empty(), "{text}");
    }
}
