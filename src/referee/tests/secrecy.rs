//! Two double-blind games that differ only in what the Austrians have not seen must look the same to them.

use super::*;
use crate::dice::Seeded;
use crate::report::{Letter, replay_page};
use crate::rules::Audience;
use regex::Regex;
use serde_json::json;
use std::io::{Read, Seek};

/// All that anyone but the Italian player gets from one game.
struct Outputs {
    room: TestClub,
    game: String,
    all: Vec<String>,
}

impl Outputs {
    async fn add(&mut self, letter: &Letter) {
        let scenario = self.room.referee.read_game(&self.game).await.unwrap().scenario;
        let picture = letter.sketch.as_ref().map(|sketch| sketch.draw(&*scenario).unwrap());
        self.all.push(json!(letter).to_string());
        self.all.extend(
            picture.into_iter().flat_map(|it| [it.backdrop.to_string(), it.overlay, it.alt]),
        );
    }

    /// Sends a message, and takes every letter that it brings to anyone but the Italians.
    async fn send(&mut self, seat: Seat, text: &str) {
        let answer = self.room.send(&self.game, seat, text).await;
        assert!(
            seat == A || answer.verdict == Verdict::Accepted,
            "{text}: {}",
            words(&answer.letter)
        );
        for (to, letter) in self.room.letters().await {
            if to != players()[1].address {
                self.add(&letter).await;
            }
        }
    }

    async fn look_around(&mut self) {
        let (referee, game) = (&self.room.referee, &self.game);
        let review = referee.review(game).await.unwrap();
        let state = self.room.state(game).await;
        let menu = state.game.table.as_ref().and_then(|table| table.board.menu(None));
        let menu = menu.filter(|_| state.to_move() == Some(A));
        self.all.push(menu.map(|it| it.prompt).unwrap_or_default());
        for audience in [Audience::Public, A.into()] {
            self.all.push(state.game.position(audience).to_string());
            self.all.push(json!(referee.log(game, audience).await.unwrap()).to_string());
        }
        self.all.push(referee.record(game).await.unwrap());
        self.add(&review).await;
    }

    /// Less the hashes, signatures, codes and hidden texts, and the game's id.
    fn comparable(&self) -> Vec<String> {
        let varying = r#"[0-9a-f]{32,}|"hidden":"[^"]*"|"code":"[^"]*"|"at":"20[^"]*""#;
        let varying = Regex::new(varying).unwrap();
        self.all
            .iter()
            .map(|it| varying.replace_all(&it.replace(&self.game, "ID"), "").into())
            .collect()
    }
}

fn austrian_message(luck: &mut Seeded) -> String {
    let near = format!("{:02}{:02}", 1 + luck.below(6), 1 + luck.below(12));
    let far = format!("{:02}{:02}", 1 + luck.below(6), 22 + luck.below(8));
    let force = ["V", "Hussars"][luck.below(2)];
    match luck.below(12) {
        0 | 1 => format!("march {force} to {near} staff"),
        2 => format!("{force} to {near}; try attack Volta with {force}"),
        3 => format!("scout {near}"),
        4 => format!("check; march {force} to {far} via {near}; map threats"),
        5 => format!("check; try attack {far} with {force}"),
        6 => format!("attack {far} with {force}"),
        7 => "attack Rearguard; V to Cuneo; march V to Horse".to_owned(),
        8 => "map reach enemy Rearguard".to_owned(),
        9 => format!("map reach {force}; map supply; map all"),
        10 => "attack Volta".to_owned(),
        _ => "status; log".to_owned(),
    }
}

/// It always throws one die, and is never in the Austrians' sight.
fn unseen_message(luck: &mut Seeded, turn: usize) -> String {
    let defence = ["stand", "hold", "delay"][luck.below(3)];
    let to = format!("{:02}{:02}", 1 + luck.below(6), [25, 28, 24][turn] + luck.below(2));
    format!("standing defence {defence} for Rearguard; march Rearguard to {to} staff")
}

async fn play(seed: u64, variant: u64) -> Outputs {
    let mut log = tempfile::tempfile().unwrap();
    let subscriber = tracing_subscriber::fmt().without_time().with_writer(log.try_clone().unwrap());
    let _logging = tracing::subscriber::set_default(subscriber.finish());
    let room = TestClub::new(Club::default()).await;
    let game = room.begin(misty_valley()).await;
    let (mut out, mut shared) = (Outputs { room, game, all: Vec::new() }, Seeded::new(seed, 0));
    let mut private = Seeded::new(seed, 1 + variant);
    out.send(A, "watch spectator@game.test").await;
    out.send(B, "agree watch").await;
    for turn in 0..3 {
        for _ in 0..5 {
            out.send(A, &austrian_message(&mut shared)).await;
        }
        out.look_around().await;
        out.send(A, "done").await;
        if variant == 1 && turn == 0 {
            out.send(B, "detach Cuneo as Horse").await;
        } else {
            out.send(B, "standing defence hold for Rearguard").await;
        }
        out.send(B, &unseen_message(&mut private, turn)).await;
        out.send(A, "status; map threats").await;
        out.send(B, "done").await;
    }
    let mut logged = String::new();
    log.rewind().and_then(|()| log.read_to_string(&mut logged)).unwrap();
    out.all.push(logged);
    out
}

#[tokio::test]
async fn nothing_that_a_side_can_get_depends_on_what_it_has_not_seen() {
    for seed in 0..2 {
        let [one, other] = [play(seed, 0).await, play(seed, 1).await];
        let truth =
            async |it: &Outputs| it.room.state(&it.game).await.game.position(Audience::Umpire);
        assert_ne!(truth(&one).await, truth(&other).await);
        let (one, other) = (one.comparable(), other.comparable());
        assert!(one.len() == other.len() && one.len() > 100);
        one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other, "seed {seed}"));
    }
}

#[tokio::test]
async fn the_replay_page_shows_each_side_what_it_was_sent() {
    let room = TestClub::new(Club::default()).await;
    let (game, mut sent) = (room.begin(misty_valley()).await, Vec::new());
    for (seat, text) in [
        (A, "march V to Goito staff; march Hussars to 0507 staff; done"),
        (
            B,
            "march Rearguard to 0425 staff; march Guard to 0307 staff; attack Goito with Guard; done",
        ),
        (A, "scout 0410; done"),
    ] {
        room.accepted(&game, seat, text).await;
        sent.extend(room.letters().await);
    }
    room.accepted(&game, B, "resign").await;
    let page = replay_page(&room.referee.templates, &room.verified(&game).await).unwrap();
    let (stories, scenario) = (crate::report::stories_in(&page), misty_valley());
    assert_eq!((stories.len(), sent.len()), (3, 6));
    for (to, letter) in sent {
        let story = &stories[1 + players().iter().position(|it| it.address == to).unwrap()];
        let step = &story["steps"][letter.step as usize - 1];
        let picture = letter.sketch.as_ref().unwrap().draw(&*scenario).unwrap();
        assert_eq!(step["map"]["overlay"], picture.overlay);
        for block in step["log"].as_array().unwrap() {
            has(&words(&letter), block["text"].as_str().unwrap());
        }
    }
    let knows_the_rear = |story: &serde_json::Value| story.to_string().contains("0425");
    assert!(
        knows_the_rear(&stories[0]["steps"][3]["log"])
            && !knows_the_rear(&stories[1]["steps"][3]["log"])
    );
}
