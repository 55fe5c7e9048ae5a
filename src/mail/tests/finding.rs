//! Offers, abandoned seats, rematches, and what becomes of those that nobody answers.

use super::*;
use crate::club::expire_unanswered;
use crate::referee::{Addresses, Policy};
use crate::store::games::Stage;

const C: &str = "c@game.test";

impl Office {
    /// The line that takes the newest offer that this address is shown.
    async fn offer_line(&self, reader: &str) -> (String, String) {
        let list = only(self.block(reader, "", "offers").await, reader);
        let line = list.text.lines().find(|line| line.starts_with("    take "));
        (line.expect(&list.text).trim().to_owned(), list.code().unwrap().to_owned())
    }

    async fn after_days(&self, days: i64) -> Vec<Received> {
        self.room.pass_hours(days * 24).await;
        expire_unanswered(&self.room.referee).await.unwrap();
        self.sent().await
    }

    async fn stages(&self) -> Vec<Stage> {
        self.room.referee.games(Filter::All).await.unwrap().iter().map(|it| it.stage).collect()
    }
}

#[tokio::test]
async fn an_offer_is_played_on_its_terms_by_one_of_those_who_race_for_it() {
    let office = Office::new().await;
    let offer = "Offer Custoza 1848 as the Austrians, in fog,\n2 days a turn, on expiry pass.";
    let made = only(office.confirmed("Anna <a@game.test>", offer).await, A);
    assert!(made.says("(double-blind) is open"), "{}", made.text);
    let (take, code) = office.offer_line(B).await;
    assert!(only(office.block(A, made.code().unwrap(), &take).await, A).says("your own"));
    let withdraw = take.replace("take", "withdraw");
    assert!(only(office.block(B, &code, &withdraw).await, B).says("another member's"));

    let rivals = [(B, code), (C, office.offer_line(C).await.1)];
    let [b, c] =
        rivals.map(|(from, code)| office.mail(from, "", &format!("ORDERS {code}\n{take}\nEND")));
    let (b, c) =
        tokio::join!(office.office.receive(b.as_bytes()), office.office.receive(c.as_bytes()));
    b.and(c).unwrap();
    let sent = office.sent().await;
    assert_eq!(sent.iter().filter(|it| it.says("is not open")).count(), 1);
    assert!(sent.iter().any(|it| it.says("command the Italians") && it.says("against Anna")));
    assert!(sent.iter().all(|it| it.to == A || !it.text.contains(A)));
    assert!(to(&sent, A).says("Your offer has been taken"));
    assert!(to(&sent, A).says("2 days for a turn") && to(&sent, A).says("the turn is passed"));
    let games = office.room.referee.games(Filter::All).await.unwrap();
    assert_eq!(games.len(), 1);
    assert!(office.room.state(&games[0].game).await.game.scenario.is_foggy());
}

#[tokio::test]
async fn a_faulty_offer_says_why_and_only_those_whom_the_host_lists_may_make_or_take_one() {
    let may_join = Some(Addresses::read(&[A]).unwrap());
    let office =
        Office::of(Club { policy: Policy { may_join, ..Policy::default() }, ..Club::default() })
            .await;
    let (_, code) = office.game().await;
    for (offer, why) in [
        ("offer custozza-1848", "did you mean custoza-1848"),
        ("offer custoza-1848 as french", "no side"),
        ("offer custoza-1848 pace soon", "not a length of time"),
        ("offer custoza-1848 against c@game.test", "open to anyone"),
        ("take offer 12", "five digits"),
    ] {
        assert!(only(office.block(A, &code, offer).await, A).says(why), "{offer}");
    }
    for _ in 0..5 {
        assert!(only(office.block(A, &code, "offer milazzo").await, A).says("drawn by lot"));
    }
    assert!(only(office.block(A, &code, "offer milazzo").await, A).says("withdraw one first"));
    let (take, code) = office.offer_line(B).await;
    for refused in [&take, "offer milazzo"] {
        assert!(only(office.block(B, &code, refused).await, B).says("not opened this club"));
    }
}

#[tokio::test]
async fn an_offer_and_an_invitation_get_one_reminder_and_then_expire() {
    let office = Office::new().await;
    office.confirmed(C, "offer milazzo").await;
    let game = office.room.invite(crate::testing::goito()).await;
    office.room.accepted(&game, Seat::A, "join words").await;
    office.sent().await;
    assert!(office.after_days(6).await.is_empty());
    // However long the bot has been down, the reminder comes first.
    let reminders = office.after_days(30).await;
    assert_eq!(reminders.len(), 2);
    assert!(
        to(&reminders, C).says("expires in 7 days") && to(&reminders, B).says("expires in 7 days")
    );
    assert!(to(&reminders, B).ready_reply().contains("join"));
    assert!(office.after_days(6).await.is_empty());
    let ends = office.after_days(1).await;
    assert!([A, B, C].iter().all(|reader| to(&ends, reader).says("has expired")));
    assert!(only(office.write(A, "offers").await, A).says("No game is on offer"));
    assert!(office.after_days(30).await.is_empty());
    office.room.verified(&game).await;
}

#[tokio::test]
async fn someone_who_wants_no_mail_is_not_reminded() {
    let office = Office::new().await;
    office.room.invite(crate::testing::goito()).await;
    office.write(B, "stop").await;
    only(office.after_days(7).await, A);
    only(office.after_days(7).await, A);
    assert_eq!(office.stages().await, [Stage::Ended]);
}

#[tokio::test]
async fn a_seat_may_be_taken_over_a_week_after_its_time_has_run_out() {
    let office = Office::new().await;
    let (game, old_code) = office.game().await;
    office.after_days(10).await;
    let early = office.confirmed(C, &format!("take seat {game}")).await;
    assert!(only(early, C).says("No seat of that game is abandoned"));
    office.after_days(1).await;
    assert!(!only(office.write(B, "offers").await, B).says("take seat"));
    let (take, code) = office.offer_line(C).await;
    let sent = office.block(C, &code, &take).await;
    assert!(to(&sent, A).says("You have been replaced") && to(&sent, B).says("took over"));
    assert!(sent.iter().any(|it| it.to == C && it.says("A new commander")));
    let second = office.confirmed("d@game.test", &take).await;
    assert!(only(second, "d@game.test").says("No seat of that game is abandoned"));
    assert!(only(office.block(A, &old_code, "done").await, A).says("given to another"));
    office.room.verified(&game).await;
}

#[tokio::test]
async fn a_late_player_is_warned_and_keeps_the_seat_by_giving_any_order() {
    let office = Office::new().await;
    let game = office.room.begin(crate::testing::goito()).await;
    assert!(to(&office.after_days(4).await, A).says("may offer your seat"));
    office.after_days(6).await;
    office.room.accepted(&game, Seat::A, crate::testing::DETACH).await;
    office.after_days(6).await;
    assert!(!only(office.write(C, "offers").await, C).says("take seat"));
    office.after_days(1).await;
    assert!(only(office.write(C, "offers").await, C).says("take seat"));
}

#[tokio::test]
async fn one_word_in_a_reply_to_the_last_report_makes_one_rematch_with_the_sides_swapped() {
    let office = Office::new().await;
    let (game, code) = office.game().await;
    assert!(only(office.block(A, &code, "rematch").await, A).says("until this game is over"));
    let last = office.block(A, &code, "resign").await;
    let report = to(&last, B);
    assert!(report.says("the one word \"rematch\""));

    let forged = office.mail(B, &format!("Subject: Re: [game {game}]\n"), "rematch");
    assert!(only(office.deliver(forged).await, B).says("Did you ask"));
    let quote: String = report.text.lines().flat_map(|line| ["> ", line, "\n"]).collect();
    let reply = format!("Rematch?\n\nBruno\n\nOn Monday the referee wrote:\n{quote}");
    let sent =
        office.deliver(office.mail(B, &format!("In-Reply-To: <{}>\n", report.id), &reply)).await;
    assert!(to(&sent, A).says("command the Italians") && to(&sent, A).says("as a rematch"));
    assert!(sent.iter().any(|it| it.to == B && it.says("invited to command the Austrians")));

    let crossed = office.write(A, &to(&last, A).ready_reply()).await;
    assert!(only(crossed, A).says("offered already"));
    assert_eq!(office.stages().await.len(), 2);
}
