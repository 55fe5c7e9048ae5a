use super::*;
use crate::testing::*;
use futures_util::future::BoxFuture;

/// Fails as `fault` says, and keeps the id, address and headline of every attempt.
#[derive(Default)]
struct Postman {
    fault: Option<fn(&Parcel) -> Option<Undelivered>>,
    attempts: Mutex<Vec<(String, String, String)>>,
}

impl Courier for Postman {
    fn channel(&self) -> Channel {
        Channel::Mail
    }

    fn deliver<'a>(&'a self, parcel: &'a Parcel) -> BoxFuture<'a, Result<(), Undelivered>> {
        let attempt = (parcel.id.clone(), parcel.to.address.clone(), words(&parcel.letter));
        self.attempts.lock().unwrap().push(attempt);
        Box::pin(async {
            tokio::task::yield_now().await;
            self.fault.and_then(|fault| fault(parcel)).map_or(Ok(()), Err)
        })
    }
}

impl Postman {
    fn failing(fault: fn(&Parcel) -> Option<Undelivered>) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }

    async fn round(self, room: &TestClub) -> Vec<(String, String, String)> {
        room.app.outbox.send_due(&self).await.unwrap();
        self.attempts.into_inner().unwrap()
    }
}

#[tokio::test]
async fn a_failed_letter_keeps_its_id_and_its_place_and_is_purged_once_sent() {
    let (room, game) = begun().await;
    for talk in ["say first", "say second"] {
        room.accepted(&game, A, talk).await;
    }
    let failed = Postman::failing(|_| Some(Undelivered::Down("refused".into()))).round(&room).await;
    assert_eq!(failed.len(), 2);
    assert!(Postman::default().round(&room).await.is_empty(), "it should back off");

    room.skip(SignedDuration::from_mins(1));
    let sent = Postman::default().round(&room).await;
    assert!(failed.iter().all(|attempt| sent.contains(attempt)));
    let to_b: Vec<_> = sent.iter().filter(|(_, to, _)| *to == players()[B].address).collect();
    has(&to_b[0].2, "first");
    has(&to_b[1].2, "second");
    assert!(room.app.outbox.waiting().await.unwrap().is_empty());
}

#[tokio::test]
async fn two_senders_share_the_letters_and_send_none_twice() {
    let (room, game) = begun().await;
    for _ in 0..5 {
        room.accepted(&game, A, "say hello").await;
    }
    let (one, other) =
        tokio::join!(Postman::default().round(&room), Postman::default().round(&room));
    let ids: std::collections::BTreeSet<_> = one.iter().chain(&other).map(|(id, ..)| id).collect();
    assert_eq!((ids.len(), one.len() + other.len()), (10, 10));
}

#[tokio::test]
async fn a_held_letter_is_taken_back_only_from_a_bot_that_died() {
    for died in [false, true] {
        let (room, game) = begun().await;
        room.app.outbox.open().await.unwrap();
        room.accepted(&game, A, "say hello").await;
        let held = room.app.outbox.waiting().await.unwrap();
        let mut tx = room.referee.store.begin().await.unwrap();
        for letter in &held {
            assert!(
                crate::store::outbox::claim(&mut tx, letter, letter.queued_at + 60_000)
                    .await
                    .unwrap()
            );
        }
        tx.commit().await.unwrap();
        if !died {
            room.app.outbox.close().await.unwrap();
        }

        room.app.outbox.open().await.unwrap();
        let taken_back = died && !room.referee.store.is_shared();
        assert_eq!(Postman::default().round(&room).await.len(), if taken_back { 2 } else { 0 });
    }
}

#[tokio::test]
async fn a_letter_that_can_never_go_is_reported_once_and_blocks_nobody() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "say one").await;
    room.accepted(&game, A, "say two").await;
    let unknown = |parcel: &Parcel| {
        (parcel.to == players()[B]).then(|| Undelivered::Never("no such user".into()))
    };
    let attempts = Postman::failing(unknown).round(&room).await;
    let warned = attempts.iter().filter(|(.., words)| words.contains("is not arriving"));
    assert_eq!(warned.count(), 2, "the opponent and the moderator");
    assert!(room.app.outbox.waiting().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_letter_is_given_up_after_days_and_not_for_being_hastened() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "say hello").await;
    let busy = |parcel: &Parcel| {
        (parcel.to == players()[B]).then(|| Undelivered::Later("busy".into(), None))
    };
    for _ in 0..260 {
        room.app.outbox.retry_now(Channel::Mail).await.unwrap();
        assert!(!Postman::failing(busy).round(&room).await.is_empty());
    }
    assert_eq!(room.app.outbox.waiting().await.unwrap().len(), 1);
    room.skip(SignedDuration::from_hours(5 * 24));
    Postman::failing(busy).round(&room).await;
    assert!(room.app.outbox.waiting().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_report_goes_with_its_map_and_the_record_as_it_then_stood() {
    let (room, game) = begun().await;
    let receipt = room.send(&game, A, MARCH).await.letter;
    let record = room.verified(&game).await;
    room.accepted(&game, A, "done").await;
    let packer = &room.app.outbox.packer;
    assert_eq!(packer.files(&receipt).await.unwrap()[0].bytes, record.as_bytes());
    let Map { png, alt } = packer.map(&receipt).await.unwrap().unwrap();
    assert!(png.starts_with(b"\x89PNG"));
    has(&alt, "Austrians to move");
}

#[tokio::test]
async fn a_link_is_up_again_once_another_process_has_sent_what_failed_on_it() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "say hello").await;
    Postman::failing(|_| Some(Undelivered::Down("refused".into()))).round(&room).await;
    assert!(room.app.health.is_down("sending by mail"));
    room.letters().await;
    Postman::default().round(&room).await;
    assert!(!room.app.health.is_down("sending by mail"));
}

#[tokio::test]
async fn the_replay_page_goes_with_the_last_report_and_with_one_that_asks_for_it() {
    let room = TestClub::new(Default::default()).await;
    let game = room.begin(registry::bundled("tabletop-1848").unwrap()).await;
    let endings = async |letter: Letter| -> Vec<String> {
        let files = room.app.outbox.packer.files(&letter).await.unwrap();
        files.iter().map(|file| file.name.rsplit('.').take(1).collect()).collect()
    };
    let receipt = room.send(&game, Seat::A, "roll 2d6").await.letter;
    let last = room.send(&game, Seat::A, "resign").await.letter;
    assert_eq!(endings(receipt.clone()).await, ["jsonl"]);
    assert_eq!(endings(Letter { page: true, ..receipt }).await, ["jsonl", "html"]);
    assert_eq!(endings(last).await, ["jsonl", "html"]);
}

#[tokio::test]
async fn both_readers_of_a_turn_get_its_map_and_never_an_earlier_one() {
    let room = TestClub::new(Default::default()).await;
    let game = room.begin(registry::bundled("tabletop-1848").unwrap()).await;
    let mut maps = Vec::new();
    for throw in ["roll 2d6", "roll 3d6"] {
        room.accepted(&game, Seat::A, throw).await;
        for (_, letter) in room.letters().await {
            maps.push(room.app.outbox.packer.map(&letter).await.unwrap().unwrap());
        }
    }
    assert!(maps.len() == 4 && maps[0] == maps[1] && maps[1] != maps[2] && maps[2] == maps[3]);
}
