//! Moving, linking, choosing where to be told, and being forgotten.

use super::*;
use crate::channel::{Account, Channel, Player};
use crate::club::{self, Asker, Change, Command};
use crate::referee::{Code, NewGame, Request, Sender, Terms};
use crate::store::{Store, copy, members};
use crate::testing::{fresh_id, goito, has, words};

const NEW: &str = "anna@new.test";

impl Office {
    /// As member 7 of Discord server 100.
    async fn on_discord(&self, command: Command) -> anyhow::Result<String> {
        let (referee, account) = (&self.room.referee, Account::discord(7));
        let asker = Asker {
            scope: "100".into(),
            welcome: Some(true),
            ..Asker::new(&referee.club, &account)
        };
        Ok(words(&club::run(referee, &fresh_id(), &asker, &command).await?.unwrap().letter))
    }

    async fn moved(&self, from: &str, new: &str) -> Vec<Received> {
        let asked = self.confirmed(from, &format!("move to {new}")).await;
        self.write(new, &to(&asked, new).ready_reply()).await
    }

    /// Every byte of a backup.
    async fn stored(&self) -> String {
        let folder = tempfile::tempdir().unwrap();
        let file = Store::open_file(&folder.path().join("copy")).await.unwrap();
        copy::to_file(&self.room.referee.store, &file).await.unwrap();
        file.close().await;
        String::from_utf8_lossy(&std::fs::read(folder.path().join("copy")).unwrap()).into_owned()
    }
}

fn token(text: &str) -> Code {
    text.split_whitespace()
        .filter(|it| it.len() == 9 && it.contains('-'))
        .find_map(Code::parse)
        .unwrap()
}

#[tokio::test]
async fn a_move_takes_every_game_along_once_both_ends_have_confirmed_and_buys_no_time() {
    let office = Office::new().await;
    let [(first, code), (second, _)] = [office.game().await, office.game().await];
    office.room.pass_hours(48).await;
    office.sent().await;
    let due = office.room.state(&first).await.deadline().unwrap().due;

    // A game's code alone, as a forwarded report would give, writes only to its holder.
    let asked =
        only(office.block(A, &code, "Move to Anna@New.test <mailto:anna@new.test>").await, A);
    let sent = office.write(A, &asked.ready_reply()).await;
    assert!(to(&sent, A).says("Nothing has changed yet") && !to(&sent, NEW).text.contains(A));
    assert!(office.room.state(&first).await.seats[Seat::A].player.is(&person(A)));

    let sent = office.write(NEW, &to(&sent, NEW).ready_reply()).await;
    assert!(to(&sent, A).says("tell the host") && to(&sent, A).code().is_none());
    assert_eq!(sent.iter().filter(|it| it.to == NEW && it.says("Your move")).count(), 2);
    assert!(sent.iter().all(|it| it.to != B));
    assert_eq!(office.room.state(&first).await.deadline().unwrap().due, due);
    assert!(only(office.block(A, &code, "resign").await, A).says("Nothing in your message"));
    let code = office.room.code(&second, Seat::A).await.to_string();
    assert!(to(&office.block(NEW, &code, "resign").await, B).says("resignation"));
}

#[tokio::test]
async fn nobody_is_mailed_on_a_strangers_word_or_often_and_opponents_cannot_become_one() {
    let office = Office::new().await;
    let asked =
        only(office.confirmed("c@game.test", "move to victim@else.test").await, "c@game.test");
    assert!(asked.says("You must confirm from victim@else.test"));
    let confirm = format!("confirm {}", token(&asked.text));
    assert!(
        only(office.confirmed("d@game.test", &confirm).await, "d@game.test").says("other address")
    );
    let link = Command::Change(Change::Link(Some(person("victim@else.test"))));
    office.on_discord(link).await.unwrap();
    assert!(office.sent().await.is_empty());
    office.room.pass_hours(73).await;
    let late = office.confirmed("victim@else.test", &confirm).await;
    assert!(only(late, "victim@else.test").says("lasts three days"));

    office.game().await;
    assert!(only(office.moved(A, B).await, B).says("playing each other"));
    let mut mailed = 0;
    for victim in 0..4 {
        mailed += office.confirmed(A, &format!("move to {victim}@else.test")).await.len() - 1;
    }
    assert_eq!(mailed, 2);
}

#[tokio::test]
async fn a_linked_member_plays_from_either_end_and_is_told_where_they_choose() {
    let office = Office::new().await;
    let (room, discord) = (&office.room, Account::discord(7));
    let (by_mail, _) = office.game().await;
    let players = [discord.clone(), person(B)].map(Player::Person);
    let (scope, venue) = ("100".to_owned(), Some(Account::discord(101)));
    let posted = room
        .create(NewGame { scope, venue, ..NewGame::new(goito(), players, Terms::default()) })
        .await;
    room.referee.accept(&fresh_id(), &posted, &discord, "words").await.unwrap();
    room.accepted(&posted, Seat::B, "join words").await;
    room.letters().await;
    room.pass_hours(24).await;
    let due = room.state(&posted).await.deadline().unwrap().due;

    let word = token(&only(office.confirmed(A, "link my Discord").await, A).text);
    has(&office.on_discord(Command::Confirm(word.clone())).await.unwrap(), "now one member");
    assert!(office.on_discord(Command::Confirm(word)).await.is_err());
    has(&room.told(&person(A)).await, "now one member");
    let sender = Sender::Account { game: by_mail.clone(), account: discord.clone(), step: None };
    room.referee.submit(&Request::new(fresh_id(), sender, "done")).await.unwrap();
    let code = room.code(&by_mail, Seat::A).await.to_string();
    assert_eq!(to(&office.sent().await, A).code(), Some(&*code));

    office.on_discord(Command::Change(Change::Tell(Channel::Mail))).await.unwrap();
    assert!(room.state(&posted).await.seats[Seat::A].player.is(&discord));
    let confirm = office.mail(A, "", &only(office.sent().await, A).ready_reply());
    office.office.receive(confirm.as_bytes()).await.unwrap();
    has(&room.told(&person(A)).await, "Your move");
    let state = room.state(&posted).await;
    assert!(state.seats[Seat::A].player.is(&person(A)));
    assert_eq!(state.deadline().unwrap().due, due);

    let word = token(&only(office.confirmed(A, "tell me on Discord").await, A).text);
    office.on_discord(Command::Confirm(word)).await.unwrap();
    assert!(room.state(&posted).await.seats[Seat::A].player.is(&discord));
    assert!(room.state(&by_mail).await.seats[Seat::A].player.is(&person(A)));
}

#[tokio::test]
async fn a_forgotten_member_leaves_no_name_or_address_and_their_opponents_record_stands() {
    let office = Office::new().await;
    let (game, code) = office.game().await;
    office.block(A, &code, "name Annunziata").await;
    assert!(only(office.write(A, "forget me").await, A).says("1 unfinished game"));
    office.block(A, &code, "resign").await;
    office.confirmed(A, "offer milazzo").await;
    office.write(B, "results").await;
    let explained = only(office.write(A, "Forget me.").await, A);
    assert!(explained.says("What stays"));
    let asked = only(office.write(A, &explained.ready_reply()).await, A);
    assert!(office.stored().await.contains(A));
    assert!(only(office.write(A, &asked.ready_reply()).await, A).says("have been forgotten"));

    // The day's count of answers goes with the day.
    office.room.pass_hours(24).await;
    assert!(only(office.write(B, "offers").await, B).says("No game is on offer"));
    let stored = office.stored().await;
    assert!(!stored.contains(A) && !stored.contains("Annunziata"));
    assert!(only(office.write(B, "results").await, B).says("former member"));
    assert!(only(office.confirmed(B, "rematch").await, B).says("has left the club"));
    office.room.verified(&game).await;
}

#[tokio::test]
async fn a_restore_keeps_names_links_moves_and_offers_that_are_newer_than_the_backup() {
    let office = Office::new().await;
    let (live, folder) = (&office.room.referee.store, tempfile::tempdir().unwrap());
    let (game, code) = office.game().await;
    let backup = Store::open_file(&folder.path().join("backup")).await.unwrap();
    copy::to_file(live, &backup).await.unwrap();
    office.block(A, &code, "name Anna").await;
    office.block(A, &code, "offer milazzo").await;
    office.moved(A, NEW).await;
    let word = token(&only(office.confirmed(NEW, "link discord").await, NEW).text);
    office.on_discord(Command::Confirm(word)).await.unwrap();

    let (from, to) = (&mut live.read().await.unwrap(), &mut backup.begin().await.unwrap());
    copy::take_game(from, to, &game).await.unwrap();
    copy::take_club(from, to, true).await.unwrap();
    let anna = members::find(to, &Account::discord(7)).await.unwrap().unwrap();
    assert_eq!(
        (anna.name.as_deref(), anna.account(Channel::Mail)),
        (Some("Anna"), Some(&person(NEW)))
    );
    assert_eq!(crate::store::offers::of_member(to, anna.id).await.unwrap().len(), 1);
    assert!(members::find(to, &person(A)).await.unwrap().is_none());
}
