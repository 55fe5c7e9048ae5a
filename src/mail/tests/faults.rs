//! Faulty and repeated mail, loops, and bounces.

use super::*;
use crate::dice::Hash;
use crate::mail::postmark::Postmark;
use crate::store::games;
use crate::store::service::Mark;
use jiff::SignedDuration;
use tokio_util::sync::CancellationToken;

#[tokio::test]
async fn a_message_acts_once_and_another_with_its_id_is_not_mistaken_for_it() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    let before = post.lines(&game).await;
    let first = format!(
        "From: {A}\nMessage-ID: <same@game.test>\n\nORDERS {code}\nmarch III to Mori\nEND\n"
    );
    let sent = post.deliver(&first).await;
    let again = format!("Received: by another way\n{first}").replace('\n', "\r\n");
    assert!(post.deliver(again).await.is_empty());
    assert_eq!(post.lines(&game).await, before + 1);

    post.deliver(
        first.replace(&code, to(&sent, A).code().unwrap()).replace("march III to Mori", "done"),
    )
    .await;
    assert_eq!(post.lines(&game).await, before + 2);
}

#[tokio::test]
async fn two_messages_that_race_with_one_code_make_one_move() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    let before = post.lines(&game).await;
    let [one, other] = ["III to Mori", "IV to Nogara"]
        .map(|march| post.mail(A, "", &format!("ORDERS {code}\nmarch {march}\nEND")));
    let receive = async |raw: &str| post.office.receive(raw.as_bytes()).await.unwrap();
    tokio::join!(receive(&one), receive(&other));
    assert_eq!(post.lines(&game).await, before + 1);
    assert!(to(&post.sent().await, A).says("That code is spent"));
}

#[tokio::test]
async fn whoever_joins_with_no_phrase_gets_the_hash_of_their_message_id() {
    let post = Office::new().await;
    let game = post.room.invite(registry::bundled("custoza-1848").unwrap()).await;
    for invitation in post.sent().await {
        post.write(&invitation.to, &invitation.ready_reply()).await;
    }
    assert!(post.room.verified(&game).await.contains(&Hash::of("1@game.test").to_string()));
}

#[tokio::test]
async fn orders_with_no_block_come_back_in_a_link_that_works() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    let before = post.lines(&game).await;
    let typed = "Hello!\n\n1. March III to Mori\n2. done\n\nAnna\n-----Original Message-----\nmarch IV to Goito";
    let answer = only(post.write(A, typed).await, A);
    assert_eq!(post.lines(&game).await, before);
    assert_eq!(
        answer.ready_reply(),
        format!("ORDERS {code}\n1. March III to Mori\n2. done\nEND\n")
    );
    assert!(to(&post.write(A, &answer.ready_reply()).await, B).says("Your move"));
}

#[tokio::test]
async fn a_responder_with_no_mark_dies_out_and_valid_orders_still_pass() {
    let post = Office::new().await;
    let (_, code) = post.game().await;
    for (from, echo, most) in [
        ("stranger@elsewhere.test", "I am away.".to_owned(), 3),
        (A, "I am away.".to_owned(), 5),
        (A, format!("ORDERS {code}\nno end to it"), 20),
    ] {
        let mut answers = Vec::new();
        while let Some(answer) = post.write(from, &echo).await.pop().filter(|_| answers.len() < 50)
        {
            answers.push(answer);
        }
        assert_eq!(answers.len(), most, "{echo}");
        assert!(answers[most - 1].says("today's last answer"));
    }
    assert!(to(&post.block(A, &code, "done").await, A).says("carried out"));
    post.room.skip(SignedDuration::from_hours(24));
    only(post.write(A, "hello").await, A);
}

#[tokio::test]
async fn refused_orders_are_capped_too() {
    let post = Office::new().await;
    let (_, code) = post.game().await;
    let mut answers = 0;
    for _ in 0..22 {
        answers += post.block(A, &code, "charge").await.len();
    }
    assert_eq!(answers, 20);
    assert!(to(&post.block(A, &code, "done").await, A).says("carried out"));
}

#[tokio::test]
async fn a_forger_cannot_use_up_a_players_refusals() {
    let post = Office::new().await;
    let (game, spent) = post.game().await;
    post.block(A, &spent, "newcode").await;
    for _ in 0..25 {
        post.block(A, "2B4D-6F8H", "resign").await;
        post.block(A, &spent, "resign").await;
    }
    let code = post.room.code(&game, Seat::A).await.to_string();
    assert!(only(post.block(A, &code, "charge").await, A).says("was refused"));
    assert!(only(post.write(A, &format!("ORDERS {code}\ndone")).await, A).says("no \"END\""));
}

#[tokio::test]
async fn our_own_mail_and_auto_replies_are_never_answered() {
    let post = Office::new().await;
    let (_, code) = post.game().await;
    post.room.invite(registry::bundled("custoza-1848").unwrap()).await;
    let own = post.sent_raw().await.remove(0);
    assert!(post.deliver(own).await.is_empty());
    assert!(post.write("referee@risorgimento.invalid", "its headers stripped").await.is_empty());
    let away =
        post.mail(A, "Auto-Submitted: auto-replied\n", &format!("ORDERS {code}\nresign\nEND"));
    assert!(post.deliver(away).await.is_empty());
}

#[tokio::test]
async fn a_bounce_is_told_once_to_the_opponent_and_the_host_and_cannot_be_forged() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    post.office
        .receive(post.mail(A, "", &format!("ORDERS {code}\ndone\nEND")).as_bytes())
        .await
        .unwrap();
    let mut letters = post.sent_raw().await.into_iter().map(|raw| String::from_utf8(raw).unwrap());
    let letter = letters.find(|raw| raw.contains(&format!("To: {B}"))).unwrap();
    let report = |action: &str, returned: &str| {
        let body = format!(
            "--b\nContent-Type: message/delivery-status\n\nFinal-Recipient: rfc822; {B}\nAction: {action}\nStatus: 5.1.1\n\
             --b\nContent-Type: message/rfc822\n\n{returned}\n--b--"
        );
        post.mail("MAILER-DAEMON@game.test", "Content-Type: multipart/report; boundary=b\n", &body)
    };
    let row = games::find(&mut post.room.referee.store.read().await.unwrap(), &game).await.unwrap();
    let seal = Postmark::new(&row.unwrap(), B).seal;
    assert!(
        post.deliver(report("failed", &letter.replace(&seal, "0123456789abcdef"))).await.is_empty()
    );
    assert!(post.deliver(report("delayed", &letter)).await.is_empty());
    assert!(post.deliver(post.mail(B, "Auto-Submitted: auto-replied\n", &letter)).await.is_empty());

    let sent = post.deliver(report("failed", &letter)).await;
    assert!([A, HOST].iter().all(|reader| to(&sent, reader).says("is not arriving")));
    assert!(to(&sent, HOST).says(B) && to(&sent, HOST).says("there is no such mailbox"));
    assert!(sent.iter().all(|letter| letter.to != B));
    assert!(post.deliver(report("failed", &letter)).await.is_empty());
}

#[tokio::test]
async fn a_message_that_cannot_be_handled_is_set_aside_and_can_be_delivered_later() {
    let post = Office::new().await;
    let (game, code) = post.game().await;
    let before = post.lines(&game).await;
    let swap_snapshot = async |mut snapshot: String| {
        let mut tx = post.room.referee.store.begin().await.unwrap();
        let mut row = games::find(&mut tx, &game).await.unwrap().unwrap();
        std::mem::swap(&mut row.snapshot, &mut snapshot);
        games::save(&mut tx, &row).await.unwrap();
        tx.commit().await.unwrap();
        snapshot
    };
    let sound = swap_snapshot("damaged".to_owned()).await;

    let orders = post.mail(A, "", &format!("ORDERS {code}\ndone\nEND"));
    for _ in 0..2 {
        assert!(
            post.office
                .receive(orders.as_bytes())
                .await
                .unwrap()
                .to_string()
                .starts_with("set aside")
        );
    }
    let sent = post.sent().await;
    assert!(
        sent.len() == 2
            && to(&sent, HOST).says("set aside")
            && to(&sent, A).says("could not be handled")
    );
    let (_, other_code) = post.game().await;
    assert!(to(&post.block(A, &other_code, "done").await, A).says("carried out"));

    swap_snapshot(sound).await;
    assert_eq!(post.lines(&game).await, before);
    let kept = std::fs::read_dir(&post.settings.set_aside).unwrap().next().unwrap().unwrap();
    post.deliver(std::fs::read(kept.path()).unwrap()).await;
    assert_eq!(post.lines(&game).await, before + 1);
}

#[tokio::test]
async fn a_message_is_not_set_aside_for_a_database_that_is_down() {
    let post = Office::new().await;
    post.room.app.close().await;
    assert!(post.office.receive(post.mail(A, "", "hello").as_bytes()).await.is_err());
    assert!(!post.settings.set_aside.exists());
}

#[tokio::test]
async fn a_bot_started_without_its_mail_settings_does_not_divert_the_letters() {
    let post = Office::new().await;
    let mut tx = post.room.referee.store.begin().await.unwrap();
    Mark::SendsBySmtp.set(&mut tx, "yes").await.unwrap();
    tx.commit().await.unwrap();
    let stopped = CancellationToken::new();
    stopped.cancel();
    let serve = async |folder_is_named| {
        let settings = MailSettings { folder_is_named, ..post.settings.clone() };
        PostOffice::new(&post.room.app, settings).serve(stopped.clone()).await
    };
    assert!(serve(false).await.unwrap_err().to_string().contains("name no server"));
    serve(true).await.unwrap();
    serve(false).await.unwrap();
}
