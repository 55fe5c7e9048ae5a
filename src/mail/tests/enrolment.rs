//! Starting a game by mail, and asking to be left alone.

use super::*;

const FRIEND: &str = "friend@elsewhere.test";

impl Office {
    /// Asks for a game and confirms it.
    async fn challenge(&self, from: &str, opponent: &str) -> Vec<Received> {
        let request = format!("New Custoza 1848 as the Austrians\nagainst {opponent}.");
        let question = only(self.block(from, "", &request).await, from);
        self.write(from, &question.ready_reply()).await
    }
}

#[tokio::test]
async fn a_game_starts_only_once_its_sender_has_confirmed() {
    let post = Office::new().await;
    let request = format!("new custoza-1848 as italian against {FRIEND}");
    let question = only(post.block(A, "", &request).await, A);
    only(post.write(FRIEND, &question.ready_reply()).await, A);
    assert!(post.room.referee.games(Filter::All).await.unwrap().is_empty());

    let sent = post.write(A, &question.ready_reply()).await;
    assert!(
        sent.len() == 2
            && to(&sent, A).says("command the Italians")
            && to(&sent, FRIEND).says("command the Austrians")
    );
    only(post.write(A, &question.ready_reply()).await, A);
    assert_eq!(post.room.referee.games(Filter::All).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_double_blind_game_is_asked_for_in_any_of_its_names() {
    for request in [
        "new custoza-1848 fog as italian against computer",
        "new Custoza 1848 as italian against the computer, double-blind.",
        "new custoza-1848 as italian in the fog against fog@game.test deadline 2 days",
    ] {
        let post = Office::new().await;
        let question = only(post.block(A, "", request).await, A);
        assert!(to(&post.write(A, &question.ready_reply()).await, A).says("is double-blind"));
    }
}

#[tokio::test]
async fn a_player_chooses_the_computers_effort_and_is_told_whom_they_play() {
    let post = Office::new().await;
    let request = "new custoza-1848 as italian against the easy computer";
    let question = only(post.block(A, "", request).await, A);
    assert!(question.says("the computer, on easy"), "{}", question.text);
    assert!(to(&post.write(A, &question.ready_reply()).await, A).says("against the computer"));
    let games = post.room.referee.games(Filter::All).await.unwrap();
    assert_eq!(games[0].players[0].1.to_string(), "computer:easy");
}

#[tokio::test]
async fn a_request_that_cannot_be_met_says_why_to_its_sender_alone() {
    let post = Office::new().await;
    for (from, request, why) in [
        (FRIEND, "new custoza-1848 as austrian against a@game.test", "does not let this address"),
        ("c@game.test", "new custoza-1847 as austrian against a@game.test", "did you mean"),
        ("d@game.test", "new custoza-1848 as prussian against a@game.test", "no side"),
        ("e@game.test", "new custoza-1848 as austrian against local", "someone else's"),
        ("f@game.test", "new /etc/passwd as austrian against a@game.test", "no scenario"),
        ("h@game.test", "new milazzo as bourbon against computer fog", "double-blind"),
        ("g@game.test", "new custoza-1848", "write it as"),
    ] {
        let answer = only(post.block(from, "", request).await, from);
        assert!(answer.says(why), "{}", answer.text);
    }
}

#[tokio::test]
async fn nobody_is_invited_twice_by_someone_they_have_ignored_or_declined() {
    let post = Office::new().await;
    let sent = post.challenge(A, FRIEND).await;
    only(post.block(A, to(&sent, A).code().unwrap(), "join words\nsay hurry up").await, A);
    assert!(only(post.challenge(A, FRIEND).await, A).says("no other is sent"));
    assert!(
        to(&post.block(FRIEND, to(&sent, FRIEND).code().unwrap(), "decline").await, A)
            .says("withdrawn")
    );
    assert!(only(post.challenge(A, FRIEND).await, A).says("no other is sent"));
}

#[tokio::test]
async fn those_who_have_played_may_play_again() {
    let post = Office::new().await;
    for invitation in post.challenge(A, FRIEND).await {
        post.write(&invitation.to, &invitation.ready_reply()).await;
    }
    assert!(to(&post.challenge(A, FRIEND).await, FRIEND).says("You are invited"));
}

#[tokio::test]
async fn many_senders_together_cannot_flood_one_address() {
    let post = Office::new().await;
    let mut invitations = 0;
    for sender in 0..5 {
        let sent = post.challenge(&format!("sender{sender}@game.test"), FRIEND).await;
        invitations += sent.iter().filter(|letter| letter.to == FRIEND).count();
    }
    assert_eq!(invitations, 3);
}

#[tokio::test]
async fn stop_is_honoured_however_it_is_written_until_its_code_undoes_it() {
    for way in 0..3 {
        let post = Office::new().await;
        let sent = post.challenge(A, FRIEND).await;
        let sent = match way {
            0 => post.write(FRIEND, "Stop!\n\n> You are invited").await,
            1 => post.block(FRIEND, "", "stop").await,
            _ => post.block(FRIEND, to(&sent, FRIEND).code().unwrap(), "stop").await,
        };
        assert_eq!(
            sent.iter().any(|letter| letter.to == A),
            way == 2,
            "only a code may decline a game"
        );
        let stopped = sent.iter().find(|letter| letter.says("no more invitations")).unwrap();
        assert!(only(post.challenge(B, FRIEND).await, B).says("asked for no mail"));
        assert!(post.write(FRIEND, "stop").await.is_empty());

        post.write(FRIEND, &stopped.ready_reply()).await;
        assert!(to(&post.challenge(B, FRIEND).await, FRIEND).says("You are invited"));
    }
}

#[tokio::test]
async fn a_spectator_has_no_code_and_can_stop() {
    let post = Office::new().await;
    let (game, _) = post.game().await;
    post.room.accepted(&game, Seat::A, &format!("watch {FRIEND}")).await;
    post.room.accepted(&game, Seat::B, "agree watch").await;
    post.room.accepted(&game, Seat::A, "done").await;
    let sent = post.sent().await;
    let copy = to(&sent, FRIEND);
    assert!(
        copy.code().is_none()
            && !copy.html.contains("mailto:")
            && copy.says("the one word \"stop\"")
    );

    only(post.deliver(post.mail(FRIEND, "Subject: stop\n", "")).await, FRIEND);
    post.room.accepted(&game, Seat::B, "done").await;
    assert!(post.sent().await.iter().all(|letter| letter.to != FRIEND));
}

#[tokio::test]
async fn a_game_started_by_mail_may_have_its_own_terms() {
    let post = Office::new().await;
    let sent = post.challenge(A, &format!("{FRIEND}, Deadline: 5 days, on expiry pass")).await;
    assert!(
        ["5 days for a turn", "the turn is passed"].iter().all(|it| to(&sent, FRIEND).says(it))
    );
    let request = format!("new custoza-1848 as austrian against {FRIEND} deadline soon");
    assert!(only(post.block(B, "", &request).await, B).says("not a length of time"));
}

#[tokio::test]
async fn nothing_can_be_said_to_someone_who_has_declined_or_has_stopped_after_a_game() {
    let post = Office::new().await;
    let sent = post.challenge(A, FRIEND).await;
    post.block(FRIEND, to(&sent, FRIEND).code().unwrap(), "decline").await;
    let refusal = only(post.block(A, to(&sent, A).code().unwrap(), "say coward").await, A);
    assert!(refusal.says("nothing is passed on"));

    let (game, _) = post.game().await;
    post.room.accepted(&game, Seat::A, "resign\nsay well played").await;
    post.write(B, "stop").await;
    post.room.accepted(&game, Seat::A, "say and another thing").await;
    only(post.sent().await, A);
}

#[tokio::test]
async fn a_newcomers_sound_request_is_answered_after_any_number_of_fumbles_but_not_for_ever() {
    let post = Office::new().await;
    for _ in 0..4 {
        post.block(A, "", "new game please").await;
    }
    let request = format!("new custoza-1848 as italian against {FRIEND}");
    for _ in 0..3 {
        assert!(only(post.block(A, "", &request).await, A).says("Do you want to command"));
    }
    assert!(post.block(A, "", &request).await.is_empty());
}

#[tokio::test]
async fn a_request_with_no_block_works_or_gets_a_link_that_does() {
    let post = Office::new().await;
    assert!(only(post.write(FRIEND, "Help!").await, FRIEND).says("How a message works"));
    let asked = post.mail(FRIEND, "Subject: status\n", "");
    assert!(only(post.deliver(asked).await, FRIEND).says("no game for this address"));

    post.game().await;
    assert!(only(post.write(A, "status\n-- \nAda").await, A).says("Your forces"));
    assert!(only(post.write(A, "status\ndone").await, A).says("Nothing in your message"));
    let follow = async |typed: &str| {
        let link = only(post.write(A, &format!("Hello,\n{typed}\n\nAda")).await, A).ready_reply();
        post.write(A, &link).await
    };
    let request = format!("new custoza-1848 as italian against\n{FRIEND}");
    assert!(only(follow(&request).await, A).says("Do you want to command"));

    post.room.invite(registry::bundled("custoza-1848").unwrap()).await;
    post.sent().await;
    assert!(only(follow("help").await, A).says("How a message works"));
    assert!(only(follow("join wet cats").await, A).says("You have joined"));
}

#[tokio::test]
async fn the_ready_reply_to_an_invitation_survives_as_flowed_text() {
    let post = Office::new().await;
    let reply = to(&post.challenge(A, FRIEND).await, FRIEND).ready_reply();
    let flowed = post.mail(FRIEND, "Content-Type: text/plain; format=flowed\n", &reply);
    assert!(only(post.deliver(flowed).await, FRIEND).says("You have joined"));
}

#[tokio::test]
async fn a_game_started_by_mail_has_the_clubs_witness_and_its_code_outlasts_an_outage() {
    use crate::witness::testing::{Manner, TestWitness};
    let witness = TestWitness::start().await;
    let post = Office::of(Club { witness: Some(witness.address.clone()), ..Club::default() }).await;
    let request = format!("new custoza-1848 as italian against {FRIEND}");
    let question = only(post.block(A, "", &request).await, A);
    witness.becomes(Manner::Down);
    assert!(only(post.write(A, &question.ready_reply()).await, A).says("cannot start yet"));
    witness.becomes(Manner::Honest);
    let sent = post.write(A, &question.ready_reply()).await;
    assert!(to(&sent, FRIEND).says(&format!("Witness: {}", witness.address)));
}
