//! A witnessed game whose host holds the key and the database, and cheats or has a mishap.

use super::forgeries::verdict;
use super::witnessed::Witnessed;
use super::*;
use crate::backup::{Restored, restore, write};
use crate::game::record::{self, Rollback, sign_line};
use crate::game::{Record, verify};
use crate::witness::testing::Manner;
use crate::witness::{Client, audit};
use serde_json::{Value, json};

const SECOND_MARCH: &str = "march II to 0403 staff";

impl Witnessed {
    async fn ask_and_keep_quiet(&self, state: &GameState) -> u16 {
        self.witness.post(state.game.progress.pending.clone().unwrap().line).await.0
    }

    /// What the witness's list shows of a record that verifies.
    async fn findings(&self, text: &str) -> String {
        let record = Record::read(text);
        let verified = verify(&record, registry::recorded, None).unwrap();
        let (witness, host) = (verified.witness.clone().unwrap(), verified.host_key.unwrap());
        let (client, commitment) = (Client::default(), verified.game.progress.commitment);
        let history = client.history(&witness, host, commitment).await.unwrap();
        let findings = audit(&record, &verified, &history);
        let told = findings.iter().map(|it| format!("{:?} {}", it.kind, it.sealed.ask));
        told.collect::<Vec<_>>().join(", ")
    }

    /// The game as the host could go on with it, out of the database.
    async fn copy(&self) -> GameState {
        let record = self.room.verified(&self.game).await;
        GameState { stored_record: Some(record.into()), ..self.room.state(&self.game).await }
    }

    async fn backup(&self) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        write(&self.room.referee.store, &folder.path().join("backup")).await.unwrap();
        folder
    }

    /// The database is lost, and the backup is put in a new one.
    async fn return_to(&mut self, backup: &tempfile::TempDir, copies: &[&str]) -> Restored {
        self.room = TestClub::new(Club::default()).await;
        let copies: Vec<_> =
            copies.iter().map(|text| (String::new(), (*text).to_owned())).collect();
        let file = backup.path().join("backup");
        restore(&self.room.referee, &file, &copies).await.unwrap().games.remove(0)
    }
}

fn order(state: &mut GameState, text: &str) {
    let lines = crate::orders::lines(text).unwrap();
    assert!(state.host(|host| host.orders(A, &lines, Channel::Mail.via())).is_ok());
}

#[tokio::test]
async fn whatever_a_host_writes_in_place_of_the_sealed_orders_fails_at_that_line() {
    let it = Witnessed::begun().await;
    it.play(A, &format!("{MARCH}; {SECOND_MARCH}")).await;
    let state = it.copy().await;
    let (text, key) = (state.record().unwrap(), state.secrets.key.clone().unwrap());
    let lines: Vec<_> = text.lines().collect();
    let [sealed, thrown] = [2, 1].map(|back| lines.len() - back);
    let read = |index: usize| serde_json::from_str::<Value>(lines[index]).unwrap();
    let with = |index: usize, change: &dyn Fn(&mut Value)| {
        let mut line = read(index.min(thrown));
        line["prev"] = json!(Hash::of(lines[index - 1]));
        change(&mut line);
        line.as_object_mut().unwrap().retain(|key, value| key != "sig" && !value.is_null());
        let forged =
            format!("{}\n{}", lines[..index].join("\n"), sign_line(&line.to_string(), &key));
        let wrong = verdict(&forged, None).unwrap_err();
        assert_eq!(wrong.line as usize, index + 1, "{wrong}");
        wrong.why
    };
    let become_this = |line: &mut Value, other: Value| {
        let kept = (line["at"].take(), line["prev"].take());
        *line = other;
        (line["at"], line["prev"]) = kept;
    };
    let own_answer = record::Witnessed::new(&key, Hash::of(lines[sealed]), Hash::of("lucky"));
    let pause = json!({ "type": "moderation", "act": "pause", "by": "the host", "why": "" });
    let restored = json!({ "type": "restored", "n": 0, "link": state.game.progress.commitment });
    let rollback = |to| json!({ "type": "rollback", "by": "", "why": "", "to": to, "agreed": [] });
    for (why, expected) in [
        (with(thrown, &|it| it["witnessed"] = Value::Null), "without an answer"),
        (with(thrown, &|it| it["witnessed"] = json!(own_answer)), "the witness has not signed"),
        (with(thrown, &|it| it["text"] = json!(MARCH)), "what was sealed"),
        (with(thrown, &|it| it["via"] = json!("deadline")), "what was sealed"),
        (with(thrown, &|it| it["throws"][0]["n"] = json!(2)), "where throw 1 should"),
        (with(thrown, &|it| become_this(it, pause.clone())), "should be carried out here"),
        (with(thrown, &|it| become_this(it, restored.clone())), "should be carried out here"),
        (with(thrown, &|it| become_this(it, rollback(sealed))), "should be carried out here"),
        (with(thrown, &|it| become_this(it, read(sealed))), "should be carried out here"),
        (with(sealed, &|it| it["ask"] = json!(2)), "ask 2 stands where ask 1 should"),
        (with(sealed, &|it| it["commitment"] = json!(Hash::of("other"))), "another game"),
        (with(sealed, &|it| become_this(it, read(thrown))), "the line before it is not sealed"),
        (with(thrown + 1, &|_| {}), "the line before it is not sealed"),
        (with(thrown + 1, &|it| become_this(it, rollback(sealed + 1))), "thrown for twice"),
    ] {
        has(&why, expected);
    }
}

#[tokio::test]
async fn a_host_who_sees_the_dice_and_goes_back_is_shown_by_the_witnesss_list() {
    let it = Witnessed::begun().await;
    let before = it.copy().await;
    it.room.accepted(&it.game, A, MARCH).await;
    let mut waiting = it.copy().await;
    it.ask_and_keep_quiet(&waiting).await;
    assert_eq!(it.findings(&before.record().unwrap()).await, "Later 1");
    assert_eq!(it.findings(&waiting.record().unwrap()).await, "");

    waiting.record_act(record::Act::Adjourn, "the host", "No reason.", None).unwrap();
    assert_eq!(it.findings(&waiting.record().unwrap()).await, "Abandoned 1");

    let mut without_dice = before.clone();
    order(&mut without_dice, DETACH);
    assert_eq!(it.findings(&without_dice.record().unwrap()).await, "Hidden 1");

    let mut again = before.clone();
    order(&mut again, SECOND_MARCH);
    assert_eq!(it.ask_and_keep_quiet(&again).await, 409);
    assert_eq!(it.findings(&again.record().unwrap()).await, "OtherLine 1, Refused 1");

    it.room.referee.follow_up().await;
    let mut honest = it.copy().await;
    let to = before.game.progress.lines;
    let rollback =
        Rollback { by: "the host".into(), why: "".into(), to, agreed: Vec::new(), side: None };
    honest.host(|host| host.roll_back(rollback, before.game));
    assert_eq!(it.findings(&honest.record().unwrap()).await, "Refused 1");
}

#[tokio::test]
async fn a_restore_brings_back_sealed_orders_with_the_very_lines_that_the_players_hold() {
    let mut it = Witnessed::begun().await;
    let before_the_seal = it.backup().await;
    it.room.accepted(&it.game, A, MARCH).await;
    let (while_sealed, sealed_copy) = (it.backup().await, it.room.verified(&it.game).await);
    it.room.pass_hours(2).await;
    it.room.referee.follow_up().await;
    it.play(A, SECOND_MARCH).await;
    let held = it.room.verified(&it.game).await;
    for (backup, copies) in [
        (&while_sealed, vec![]),
        (&before_the_seal, vec![]),
        (&before_the_seal, vec![&*sealed_copy]),
        (&before_the_seal, vec![&*held]),
    ] {
        let restored = it.return_to(backup, &copies).await;
        assert_eq!((restored.asks_passed_over, restored.awaits_witness), (0, false));
        assert!(it.room.verified(&it.game).await.starts_with(&held));
        assert_eq!(it.types().await, "sealed orders sealed orders restored");
        assert_eq!(it.room.letters().await.len(), 2);
    }
    it.play(B, "march Guard to 0310 staff").await;
    assert_eq!(it.findings(&it.room.verified(&it.game).await).await, "");
}

#[tokio::test]
async fn asks_that_a_restore_cannot_bring_back_are_passed_over_once_the_witness_is_up() {
    let mut it = Witnessed::begun().await;
    let backup = it.backup().await;
    for text in [DETACH, MARCH, SECOND_MARCH] {
        it.play(A, text).await;
    }
    it.witness.becomes(Manner::Down);
    assert!(it.return_to(&backup, &[]).await.awaits_witness);
    has(&it.room.told(&players()[B]).await, "has returned to a backup");
    has(&it.room.refused(&it.game, A, MARCH).await, "waits for dice");

    it.witness.becomes(Manner::Honest);
    it.room.referee.follow_up().await;
    has(&it.room.told(&players()[B]).await, "up to its ask number 2");
    it.play(A, MARCH).await;
    let text = it.room.verified(&it.game).await;
    assert_eq!(it.findings(&text).await, "PassedOver 1, PassedOver 2");
    let record = Record::read(&text);
    let examination = crate::report::Examination::of(&record);
    let told = examination.verdict(&it.room.referee.templates, &[]).unwrap().letter;
    has(&told.headline, "went back to a backup");
    has(&words(&told), "asks 1 to 2");
    assert_eq!(it.return_to(&backup, &[]).await.asks_passed_over, 3);
}
