//! Blocks that were not carried out, and come again in a quote that nothing marks.

use super::*;

const ASKED: &str = "Do you mean these orders now?";

/// A game in which B's `done` has been refused as too early, and has since become legal; and that block.
async fn refused_as_too_early(post: &Office) -> (String, String) {
    let (game, first) = post.game().await;
    let block = format!("ORDERS {}\ndone\nEND", post.room.code(&game, Seat::B).await);
    assert!(only(post.write(B, &block).await, B).says("was refused"));
    post.block(A, &first, "done").await;
    (game, block)
}

#[tokio::test]
async fn a_refused_block_below_any_text_waits_until_the_ready_reply_is_sent() {
    let post = Office::new().await;
    let (game, block) = refused_as_too_early(&post).await;
    let before = post.lines(&game).await;
    let mut ready = String::new();
    for above in [
        "Never mind this.\n\nFrom: Bruno<mailto:b@game.test>\nSent: Monday",
        "Never mind this.\n\n-----Original Message-----\nFrom: Bruno",
        "On Monday, Bruno <b@game.test>\nwrote:",
        "Bruno kirjoitti:",
        "> Your move",
    ] {
        let answer = only(post.write(B, &format!("{above}\n\n{block}")).await, B);
        assert!(answer.says(ASKED) && answer.says("below other text"), "{}", answer.text);
        ready = answer.ready_reply();
    }
    let page =
        format!("<p>Never mind</p><hr>{}", block.replace("done", "1. Done.").replace('\n', "<br>"));
    assert!(
        only(post.deliver(post.mail(B, "Content-Type: text/html\n", &page)).await, B).says(ASKED)
    );
    assert_eq!(post.lines(&game).await, before);

    post.write(B, &format!("CAUTION: this mail has left the company.\n\n{ready}")).await;
    assert_eq!(post.lines(&game).await, before + 1);
}

#[tokio::test]
async fn a_refused_block_at_the_top_is_obeyed_and_so_is_a_new_one_below_a_greeting() {
    for (above, orders) in [("\n", "done"), ("Good evening,\n", "draw\ndone")] {
        let post = Office::new().await;
        let (game, block) = refused_as_too_early(&post).await;
        let before = post.lines(&game).await;
        post.write(B, &format!("{above}{}\n\nBruno", block.replace("done", orders))).await;
        assert_eq!(post.lines(&game).await, before + 1, "{above}");
    }
}

#[tokio::test]
async fn every_way_of_not_being_carried_out_is_remembered() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    let before = post.lines(&game).await;
    let block = |orders| format!("ORDERS {code}\n{orders}\nEND\n");
    for (from, first, orders) in [
        (A, block("check\ndone"), "check\ndone"),
        ("phone@game.test", block("resign"), "resign"),
        (A, block("draw") + &block("done"), "done"),
        (A, block("pause").replace("END", ""), "pause"),
    ] {
        post.write(from, &first).await;
        let answer = only(post.write(A, &format!("Ignore it.\n{}", block(orders))).await, A);
        assert!(answer.says(ASKED), "{orders}: {}", answer.text);
    }
    assert_eq!(post.lines(&game).await, before);
}

#[tokio::test]
async fn a_moderators_refused_act_needs_confirming_too() {
    let post = Office::new().await;
    let (game, _) = post.game().await;
    let docket = only(post.block(MODERATOR, "", "status").await, MODERATOR);
    let block =
        format!("ORDERS {}\nresume {game} because all is well\nEND", docket.code().unwrap());
    assert!(only(post.write(MODERATOR, &block).await, MODERATOR).says("not paused"));
    let question = only(post.write(MODERATOR, &format!("Sorry.\n{block}")).await, MODERATOR);
    assert!(question.says(ASKED));
    assert!(
        only(post.write(MODERATOR, &question.ready_reply()).await, MODERATOR).says("not paused")
    );
}

#[tokio::test]
async fn a_wrapped_tail_is_seen_in_the_lines_as_they_were_mailed() {
    let post = Office::new().await;
    let game = post.room.begin(registry::bundled("tabletop-1866").unwrap()).await;
    let table = post.room.referee.read_game(&game).await.unwrap().table.unwrap();
    let seat = table.to_move().unwrap();
    let (from, code) = ([A, B][seat], post.room.code(&game, seat).await.to_string());
    let row = "roll d6; roll d6; roll d6; roll d6; roll d6; march for the men at our";
    let refusal = only(post.block(from, &code, &format!("{row}\nfront")).await, from);
    assert!(refusal.says("wrapped by a mail program"), "{}", refusal.text);
    assert!(to(&post.block(from, &code, &format!("{row};\nfront")).await, from).says("still open"));
    assert_eq!(post.room.spent(&game).await, 7);
}

#[tokio::test]
async fn a_phones_footer_does_not_spoil_a_request_of_one_word() {
    let post = Office::new().await;
    post.game().await;
    for request in ["status", "offers"] {
        let sent = post.write(B, &format!("{request}\n\nSent from my iPhone")).await;
        assert!(!only(sent, B).says("no block"), "{request}");
    }
}

#[tokio::test]
async fn our_own_refusal_is_not_taken_for_the_opening_of_a_block() {
    let post = Office::new().await;
    let game = post.room.begin(registry::bundled("custoza-1866").unwrap()).await;
    let code = post.room.code(&game, Seat::A).await.to_string();
    let answer = only(post.block(A, &code, "march V to Verona").await, A);
    assert!(answer.says("needs no order") && !answer.says("(quoted)"), "{}", answer.text);
}
