//! Reminders and expiry in a thread.

use crate::club::{ANNA, Club, Game};
use jiff::SignedDuration;
use regex::Regex;
use sqlx::Connection;

/// Moves the only game's deadline, since a test cannot move the clock of a running bot.
async fn due_in(club: &mut Club, hours: i64) {
    club.kill();
    let mut sql = club.database().await;
    let conduct: String =
        sqlx::query_scalar("SELECT conduct FROM games").fetch_one(&mut sql).await.unwrap();
    let allowed = format!(r#""allowed":"{}""#, SignedDuration::from_hours(hours));
    let conduct =
        Regex::new(r#""allowed":"[^"]*""#).unwrap().replace(&conduct, allowed).into_owned();
    let moved = sqlx::query("UPDATE games SET conduct = $1, wake_at = 0").bind(conduct);
    moved.execute(&mut sql).await.unwrap();
    sql.close().await.unwrap();
    club.restart().await;
}

#[tokio::test]
async fn a_reminder_pings_the_player_on_move_and_an_expiry_the_moderators_too() {
    let settings =
        "[discord]\nmoderator_role = 77\n[[moderators]]\nname = 'The secretary'\ndiscord = '4'";
    let mut club = Club::open(settings).await;
    let Game { players: [anna, _], .. } = club.valley().await;
    anna.ask("pause").await;
    club.post("ask to pause").await;

    due_in(&mut club, 1).await;
    let reminder = club.post("A reminder").await;
    assert!(reminder.pinged() == [ANNA] && !reminder.text().contains("<@&"));
    due_in(&mut club, -13).await;
    let expiry = club.post("run out of time").await;
    assert_eq!(expiry.says("<@&77>").pinged(), [ANNA, 4]);
    assert_eq!(expiry.body["allowed_mentions"]["roles"][0], "77");
}
