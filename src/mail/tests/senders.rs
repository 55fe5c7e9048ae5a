//! Telling a person's mail from a machine's, and one address from another.

use super::*;
use crate::channel::Player;
use crate::mail::postmark::Postmark;
use crate::referee::NewGame;
use crate::store::games;

#[tokio::test]
async fn a_live_block_from_the_seat_is_obeyed_whatever_its_headers_suggest() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    post.block(A, &code, "approve no-reply@game.test; status").await;
    for (from, headers) in [
        (A, "Subject: Out of office from Monday, so here is my move\n"),
        (A, "List-Id: <club.game.test>\nPrecedence: list\nX-Loop: club@game.test\n"),
        (A, "Auto-Submitted: no\n"),
        ("Bianchi, Ada <a@game.test>", ""),
        ("Ada :-( <a@game.test>", ""),
        ("Ada \"the Bold <a@game.test>", ""),
        ("ada@home.test, at work <a@game.test>", ""),
        ("The Postmaster <a@game.test>", ""),
        ("no-reply@game.test", ""),
    ] {
        let code = post.room.code(&game, Seat::A).await;
        let sent =
            post.deliver(post.mail(from, headers, &format!("ORDERS {code}\nstatus\nEND"))).await;
        assert!(only(sent, A).says("Your forces"), "{from} {headers}");
        assert_ne!(post.room.code(&game, Seat::A).await, code);
    }
}

#[tokio::test]
async fn mail_that_seems_automatic_is_answered_only_for_its_senders_own_live_block() {
    let post = Office::new().await;
    let (_, code) = post.game().await;
    let (block, list) = (format!("ORDERS {code}\nresign\nEND"), "List-Id: <club.game.test>\n");
    for (from, headers, body) in [
        (B, list, &*block),
        (A, list, &format!("> {}", block.replace('\n', "\n> "))),
        (A, list, "ORDERS\nstatus\nEND"),
        (A, list, "help"),
        (A, &format!("{list}Auto-Submitted: auto-replied\n"), &block),
        (A, "Return-Path: <>\n", &block),
    ] {
        assert!(post.deliver(post.mail(from, headers, body)).await.is_empty(), "{headers}{body}");
    }
    let unended = post.mail(A, list, &block.replace("\nEND", ""));
    assert!(only(post.deliver(unended).await, A).says("no \"END\""));
}

#[tokio::test]
async fn the_button_for_unsubscribing_is_taken_as_stop() {
    let post = Office::new().await;
    let marked = |subject| {
        post.mail(B, &format!("Auto-Submitted: auto-replied\nSubject: {subject}\n"), "Bye.")
    };
    assert!(post.deliver(marked("Re: stop press")).await.is_empty());
    assert!(only(post.deliver(marked("stop")).await, B).says("no more invitations"));
    assert!(post.deliver(marked("stop")).await.is_empty());
}

#[tokio::test]
async fn an_international_domain_matches_in_either_form_and_so_does_its_postmark() {
    let (unicode, punycode) = ("anna@bücher.test", "anna@xn--bcher-kva.test");
    let post = Office::new().await;
    let players = [unicode, B].map(|address| Player::Person(person(address)));
    let scenario = registry::bundled("custoza-1848").unwrap();
    let game = post.room.create(NewGame::new(scenario, players, Default::default())).await;
    let mut code = to(&post.sent().await, punycode).code().unwrap().to_owned();
    for from in [unicode, punycode, "Anna <ANNA@BÜCHER.test>", "anna@bu\u{308}cher.test"] {
        let answer = only(post.block(from, &code, "status").await, punycode);
        assert!(answer.says("You are invited"), "{from}: {}", answer.text);
        code = answer.code().unwrap().to_owned();
    }
    let row = games::find(&mut post.room.referee.store.read().await.unwrap(), &game).await;
    let row = row.unwrap().unwrap();
    for sealed in [unicode, punycode] {
        let postmark = Postmark::new(&row, sealed);
        assert!(postmark.is_for(&row, punycode) && !postmark.is_for(&row, B));
    }
}

#[tokio::test]
async fn the_bots_own_address_can_neither_play_nor_watch() {
    let post = Office::new().await;
    let own = post.settings.account();
    let (game, code) = post.game().await;
    let docket = only(post.block(MODERATOR, "", "status").await, MODERATOR);
    for (from, code, order) in [
        (A, "", format!("new custoza-1848 as austrian against {own}")),
        (A, &code, format!("watch {own}")),
        (
            MODERATOR,
            docket.code().unwrap(),
            format!("replace {game} austrian with {own} because why not"),
        ),
    ] {
        let answer = only(post.block(from, code, &order).await, from);
        assert!(answer.says("the referee's own address"), "{}", answer.text);
    }
}
