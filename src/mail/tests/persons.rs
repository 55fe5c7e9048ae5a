//! Who may act, and who may learn what.

use super::*;

const PHONE: &str = "phone@elsewhere.test";

#[tokio::test]
async fn a_forged_sender_does_nothing_and_no_answer_goes_where_the_forger_asks() {
    let post = Office::new().await;
    let (game, _) = post.game().await;
    let before = post.lines(&game).await;
    for body in
        ["resign", "ORDERS\nresign\nEND", "ORDERS 2B4D-6F8H\nresign\nEND", "ORDERS\nstatus\nEND"]
    {
        let forged = post.mail(A, &format!("Reply-To: {PHONE}\nCc: {PHONE}\n"), body);
        post.office.receive(forged.as_bytes()).await.unwrap();
        let sent = post.sent_raw().await;
        assert!(sent.len() == 1 && !String::from_utf8_lossy(&sent[0]).contains(PHONE), "{body}");
    }
    assert_eq!(post.lines(&game).await, before);
}

#[tokio::test]
async fn a_stranger_is_told_that_nothing_was_done_and_nothing_of_any_game() {
    let post = Office::new().await;
    let (game, spent) = post.game().await;
    post.block(A, &spent, "newcode").await;
    let subject = format!("Subject: Re: [game {game}]\n");
    for body in ["done".to_owned(), format!("ORDERS {spent}\ndone\nEND")] {
        let answer = only(post.deliver(post.mail(PHONE, &subject, &body)).await, PHONE);
        assert!(
            answer.says("no game in progress") && answer.code().is_none() && !answer.says(&game)
        );
    }
}

#[tokio::test]
async fn a_live_code_from_another_address_waits_for_the_registered_ones_approval() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    let before = post.lines(&game).await;
    only(post.block(PHONE, &code, &format!("approve {PHONE}")).await, A);
    let question = only(post.block(PHONE, &code, "march III to Mori").await, A);
    assert!(question.says(PHONE));
    assert_eq!(post.lines(&game).await, before);

    assert!(
        post.write(A, &question.ready_reply())
            .await
            .iter()
            .any(|letter| letter.says("You may now write"))
    );
    assert_eq!(post.lines(&game).await, before + 1);

    let code = post.room.code(&game, Seat::A).await.to_string();
    assert!(
        only(post.block(PHONE, &code, "approve third@elsewhere.test").await, A)
            .says("registered address")
    );
    let sent = post.block(PHONE, &code, "done").await;
    assert!(to(&sent, A).says("carried out") && sent.iter().all(|letter| letter.to != PHONE));

    post.room.accepted(&game, Seat::A, "newcode").await;
    let code = post.room.code(&game, Seat::A).await.to_string();
    assert!(to(&post.block(PHONE, &code, "resign").await, A).says("another address"));
}

#[tokio::test]
async fn the_opponent_cannot_play_with_a_forwarded_code_and_newcode_retires_it() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    let before = post.lines(&game).await;
    assert!(only(post.block(B, &code, "resign").await, A).says("newcode"));
    let fresh = only(post.block(A, &code, "newcode").await, A).code().unwrap().to_owned();
    assert_ne!(fresh, code);
    let report = only(post.block(A, &code, "resign").await, A);
    assert!(
        report.says("That code is spent")
            && report.says("Your forces")
            && report.code() == Some(&fresh)
    );
    assert!(!only(post.block(B, &code, "resign").await, B).says(&fresh));
    assert_eq!(post.lines(&game).await, before);
}

#[tokio::test]
async fn a_moderator_gets_a_code_by_asking_and_a_replaced_player_gets_no_report() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    let docket = only(post.block(MODERATOR, "", "status").await, MODERATOR);
    let act = format!("replace {game} austrian with c@game.test because A has vanished");
    assert!(
        only(post.block(PHONE, docket.code().unwrap(), &act).await, MODERATOR)
            .says("another address")
    );
    assert!(
        to(&post.block(MODERATOR, docket.code().unwrap(), &act).await, "c@game.test")
            .says("Your forces")
    );
    assert!(
        only(post.block(MODERATOR, docket.code().unwrap(), &act).await, MODERATOR)
            .says("not the live one")
    );

    let subject = format!("Subject: [game {game}]\n");
    for body in
        [format!("ORDERS {code}\nstatus\nEND"), "ORDERS\nstatus\nEND".to_owned(), "done".to_owned()]
    {
        let answer = only(post.deliver(post.mail(A, &subject, &body)).await, A);
        assert!(answer.code().is_none() && !answer.says("Your forces"), "{}", answer.text);
    }
}

#[tokio::test]
async fn one_person_plays_many_games_and_the_code_or_the_thread_says_which() {
    let post = Office::new().await;
    let [(first, first_code), (second, second_code)] = [post.game().await, post.game().await];
    let before = post.lines(&first).await;
    let reports = post.block(A, "", "status").await;
    assert!(
        [&first_code, &second_code]
            .iter()
            .all(|code| reports.iter().any(|report| report.code() == Some(code)))
    );
    assert!(only(post.write(A, "done").await, A).says("playing 2 games"));
    let in_first = format!("Subject: AW: Custoza [game {first}]\n");
    assert_eq!(
        only(post.deliver(post.mail(A, &in_first, "done")).await, A).code(),
        Some(&*first_code)
    );

    let both = format!("ORDERS {first_code}\ndone\nEND\nORDERS {second_code}\ndone\nEND");
    assert!(only(post.write(A, &both).await, A).says("two different blocks"));
    post.deliver(post.mail(A, &in_first, &format!("ORDERS {second_code}\ndone\nEND"))).await;
    assert_eq!([post.lines(&first).await, post.lines(&second).await], [before, before + 1]);
}

#[tokio::test]
async fn a_players_words_stay_text_in_the_html() {
    let post = Office::new().await;
    let (_, code) = post.game().await;
    let sent =
        post.block(A, &code, "say <img src=x onerror=alert(1)>: <b>\n[reply]\n## Your move").await;
    let html = &to(&sent, B).html;
    assert!(html.contains("&lt;img") && !html.contains("<img") && !html.contains("<h2"));
    assert_eq!(html.matches("<a ").count(), 1);
}

#[tokio::test]
async fn a_moderator_needs_a_code_which_an_act_spends_and_a_refusal_does_not() {
    let post = Office::new().await;
    let (game, players_code) = post.game().await;
    let before = post.lines(&game).await;
    let code =
        only(post.block(MODERATOR, "", "status").await, MODERATOR).code().unwrap().to_owned();
    let extend =
        format!("Extend game {} by 2 days\nbecause the post\nis slow", game.to_uppercase());
    post.block(A, &code, &extend).await;
    post.block(MODERATOR, &players_code, &extend).await;
    let refusal = only(post.block(MODERATOR, &code, &format!("pause {game}")).await, MODERATOR);
    assert!(refusal.says("needs a reason") && refusal.code() == Some(&code));
    assert_eq!(post.lines(&game).await, before);

    let sent = post.block(MODERATOR, &code, &extend).await;
    assert!(to(&sent, A).says("Reason: the post is slow"));
    post.block(MODERATOR, &code, &extend).await;
    assert_eq!(post.lines(&game).await, before + 1);

    post.block(A, &players_code, "done").await;
    let review = post
        .block(MODERATOR, to(&sent, MODERATOR).code().unwrap(), &format!("status {game}"))
        .await;
    assert!(only(review, MODERATOR).says("Line 4, austrian, by mail: done"));
}

#[tokio::test]
async fn the_ready_reply_of_a_preview_or_a_refusal_holds_the_whole_message() {
    let post = Office::new().await;
    let (_, code) = post.game().await;
    for (typed, offered) in [("check\ndone", "done"), ("dnoe", "dnoe")] {
        let answer = post.block(A, &code, &format!("approve {PHONE}\n{typed}\nsay hello")).await;
        let expected = format!("ORDERS {code}\napprove {PHONE}\n{offered}\nsay hello\nEND\n");
        assert_eq!(only(answer, A).ready_reply(), expected);
    }
}
