use super::archive::{MANIFEST, append, builder};
use super::sheet::Sheet;
use super::*;
use crate::club::roster::Naming;
use crate::club::{self, Asker, Command};
use crate::game::record::sign_line;
use crate::referee::{Club, Moderator, ModeratorAction};
use crate::store::tournaments::Phase;
use crate::store::{members, signing_key};
use crate::testing::*;
use serde_json::{Value, json};
use std::io::Read;

fn player(name: &str) -> Account {
    mail(&format!("{name}@game.test"))
}

async fn clubroom() -> TestClub {
    let secretary = Moderator { name: "The secretary".into(), accounts: vec![secretary()] };
    TestClub::new(Club { moderators: vec![secretary], ..Club::default() }).await
}

/// "Spring Cup", which has started.
async fn cup(players: &[&str], more: &str) -> TestClub {
    let room = clubroom().await;
    let players: Vec<_> = players.iter().map(|name| player(name).address).collect();
    let plan = format!("scenario tabletop-1866\nplayers {}\n{more}", players.join(", "));
    room.request("secretary", &format!("tournament new Spring Cup\n{plan}")).await.unwrap();
    room
}

impl TestClub {
    async fn request_from(&self, asker: Asker, text: &str) -> anyhow::Result<String> {
        let command = Command::read(text).unwrap().map_err(anyhow::Error::msg)?;
        let reply = club::run(&self.referee, &fresh_id(), &asker, &command).await?.unwrap();
        keep_up(&self.referee).await.unwrap();
        Ok(words(&reply.letter))
    }

    async fn request(&self, name: &str, text: &str) -> anyhow::Result<String> {
        let asker = Asker::new(&self.referee.club, &player(name));
        let display_name = format!("Sig {}", name.to_uppercase());
        self.request_from(Asker { welcome: Some(true), display_name, ..asker }, text).await
    }

    async fn cup_id(&self) -> String {
        keep_up(&self.referee).await.unwrap();
        named(&mut self.referee.store.read().await.unwrap(), None, "spring-cup").await.unwrap()
    }

    async fn cup_sheet(&self) -> Sheet {
        let id = self.cup_id().await;
        sheet(&mut self.referee.store.read().await.unwrap(), &id, Naming::Addresses).await.unwrap()
    }

    /// Each entrant's points, in the order of entry.
    async fn cup_points(&self) -> Vec<f64> {
        let mut table = self.cup_sheet().await.table();
        table.sort_by_key(|it| it.entrant);
        table.iter().map(|it| it.points).collect()
    }

    async fn cup_game(&self, players: [usize; 2]) -> String {
        let games = self.cup_sheet().await.games;
        games.into_iter().find(|it| it.players == players).unwrap().game.unwrap()
    }

    /// The games that have been made and have not ended.
    async fn cup_games(&self) -> Vec<String> {
        let games = self.cup_sheet().await.games.into_iter();
        games.filter(|it| it.half_points.is_none()).filter_map(|it| it.game).collect()
    }

    async fn decide(&self, game: &str, winner: Option<Seat>) {
        for seat in Seat::BOTH {
            self.accepted(game, seat, "join").await;
        }
        for seat in Seat::BOTH.into_iter().filter(|seat| winner != Some(*seat)) {
            self.accepted(game, seat, if winner.is_some() { "resign" } else { "draw" }).await;
        }
    }

    /// Who has been sent the table since the outbox was last emptied.
    async fn sent_the_table(&self) -> Vec<char> {
        keep_up(&self.referee).await.unwrap();
        let tables = self.letters().await.into_iter().filter(|(_, it)| it.game.is_none());
        let mut readers: Vec<_> = tables.filter_map(|(to, _)| to.chars().next()).collect();
        readers.sort();
        readers
    }

    async fn cup_archive(&self) -> Vec<u8> {
        archive(&self.referee.store, &self.cup_id().await).await.unwrap().bytes
    }
}

#[tokio::test]
async fn members_sign_up_and_each_round_waits_for_the_last() {
    let room = clubroom().await;
    let plan = "Tournament new “Spring Cup”; Scenario: tabletop 1866; in rounds; deadline 5 days";
    has(&room.request("a", plan).await.unwrap_err().to_string(), "only a moderator");
    has(&room.request("secretary", plan).await.unwrap(), "Spring Cup is open for entries");
    has(&room.request("secretary", plan).await.unwrap_err().to_string(), "already a tournament");
    for name in ["a", "d", "b", "c"] {
        has(&room.request(name, "tournament enter spring cup.").await.unwrap(), "You are entered");
    }
    room.request("d", "tournament withdraw Spring Cup").await.unwrap();
    assert!(room.letters().await.is_empty());
    has(
        &room.request("a", "enter tournament Spring Cup").await.unwrap_err().to_string(),
        "already in",
    );
    has(
        &room.request("a", "tournament start Spring Cup").await.unwrap_err().to_string(),
        "moderator",
    );
    room.request("secretary", "tournament start Spring Cup").await.unwrap();
    has(
        &room.request("d", "tournament enter Spring Cup").await.unwrap_err().to_string(),
        "started",
    );

    for round in 1..=6 {
        let [game] = &room.cup_games().await[..] else { panic!("round {round}") };
        has(
            &room.request("d", "tournament Spring Cup").await.unwrap(),
            &format!("round {round} of 6"),
        );
        let state = room.state(game).await;
        assert_eq!(state.controls.clock.terms.per_turn, Some(SignedDuration::from_hours(120)));
        room.decide(game, state.seat_of(&player("b")).ok()).await;
    }
    assert_eq!(room.cup_points().await, [1.0, 4.0, 1.0]);
    let letters = room.letters().await;
    assert!(letters.iter().all(|(_, letter)| !words(letter).contains("@game.test")));
    let last: Vec<_> = letters.iter().filter(|(_, letter)| letter.archive.is_some()).collect();
    assert_eq!(last.len(), 3);
    last.iter().for_each(|(_, letter)| has(&words(letter), "You are listed as"));
    has(&words(&last[0].1), "Spring Cup is over. Sig B has won.");
    let files = room.app.outbox.packer.files(&last[0].1).await.unwrap();
    assert!(audit(&room.referee.templates, &files[0].bytes).unwrap().is_valid());

    let elsewhere = Asker { scope: "7".into(), ..Asker::host() };
    has(&room.request_from(elsewhere.clone(), "tournaments").await.unwrap(), "no tournament yet");
    assert!(room.request_from(elsewhere.clone(), "tournament Spring Cup").await.is_err());
    assert!(room.request_from(elsewhere, "results of Sig B").await.is_err());
    has(&room.request("a", "results against sig b").await.unwrap(), "0 won, 0 drawn, 2 lost");
    has(&room.request("a", "my results").await.unwrap(), "0 won, 2 drawn, 2 lost");
    has(&room.request("a", "standings").await.unwrap(), "Sig C 1500");
    assert!(room.request("a", "results of b@game.test").await.is_err());
}

#[tokio::test]
async fn a_result_is_mailed_at_once_to_its_players_and_within_a_day_to_the_rest() {
    let room = cup(&["a", "b", "c"], "").await;
    assert_eq!(
        (room.cup_games().await.len(), room.sent_the_table().await),
        (6, vec!['a', 'b', 'c'])
    );
    room.decide(&room.cup_game([0, 1]).await, Some(A)).await;
    assert_eq!(room.sent_the_table().await, ['a', 'b']);
    room.skip(SignedDuration::from_hours(24));
    assert_eq!(room.sent_the_table().await, ['c']);
    room.skip(SignedDuration::from_hours(24));
    assert!(room.sent_the_table().await.is_empty());
}

#[tokio::test]
async fn whoever_withdraws_keeps_their_results_and_loses_the_rest() {
    for format in ["", "rounds"] {
        let room = cup(&["a", "b", "c", "secretary"], format).await;
        room.decide(&room.cup_game([0, 3]).await, Some(A)).await;
        let partial = room.request("secretary", "tournament remove Spring Cup: a@game.test").await;
        has(&partial.unwrap_err().to_string(), "that you play in");
        room.request("a", "tournament withdraw Spring Cup").await.unwrap();
        assert_eq!(room.cup_points().await, [1.0, 2.0, 2.0, 1.0]);
        for game in room.cup_games().await {
            assert!(room.state(&game).await.seat_of(&player("a")).is_err());
        }
        while let Some(game) = room.cup_games().await.first() {
            room.decide(game, None).await;
        }
        assert_eq!(room.cup_points().await, [1.0, 4.0, 4.0, 3.0]);
        assert!(audit(&room.referee.templates, &room.cup_archive().await).unwrap().is_valid());
    }
}

#[tokio::test]
async fn an_invitation_that_is_declined_or_left_is_lost_and_an_adjourned_game_scores_nothing() {
    let room = cup(&["a", "b", "c"], "").await;
    room.accepted(&room.cup_game([0, 1]).await, A, "decline").await;
    assert_eq!(room.cup_points().await, [0.0, 1.0, 0.0]);
    let adjourned = room.cup_game([1, 0]).await;
    room.accepted(&adjourned, A, "join").await;
    room.moderate(&adjourned, ModeratorAction::Adjourn).await.unwrap();
    room.accepted(&room.cup_game([0, 2]).await, B, "join").await;
    for _ in 0..4 {
        room.letters().await;
        room.pass_hours(24 * 8).await;
        club::expire_unanswered(&room.referee).await.unwrap();
    }
    assert_eq!(room.cup_points().await, [0.0, 1.0, 1.0]);
    assert_eq!(room.cup_sheet().await.state, Phase::Ended);
    assert!(audit(&room.referee.templates, &room.cup_archive().await).unwrap().is_valid());
}

#[tokio::test]
async fn an_entrant_who_can_no_longer_be_written_to_holds_up_no_round() {
    let room = cup(&["a", "b"], "rounds").await;
    room.decide(&room.cup_games().await[0], Some(B)).await;
    let mut tx = room.referee.store.begin().await.unwrap();
    members::opt_out(&mut tx, &player("b")).await.unwrap();
    tx.commit().await.unwrap();
    room.letters().await;
    assert_eq!((room.cup_points().await, room.sent_the_table().await), (vec![1.0, 1.0], vec!['a']));
}

#[tokio::test]
async fn a_cancelled_tournament_adjourns_its_games_and_frees_its_name() {
    let room = cup(&["a", "b"], "").await;
    let games = room.cup_games().await;
    room.request("secretary", "tournament cancel Spring Cup").await.unwrap();
    has(&room.told(&player("a")).await, "Spring Cup has been cancelled");
    assert!(room.state(&games[0]).await.is_over() && room.state(&games[1]).await.is_over());
    room.request("secretary", "tournament new Spring Cup; scenario tabletop-1866").await.unwrap();
}

#[tokio::test]
async fn a_restore_keeps_the_table_true_to_the_games_that_survive() {
    let room = cup(&["a", "b"], "rounds").await;
    let folder = tempfile::tempdir().unwrap();
    let (early, first) = (folder.path().join("backup"), room.cup_games().await.remove(0));
    crate::backup::write(&room.referee.store, &early).await.unwrap();
    room.decide(&first, Some(A)).await;
    let second = room.cup_games().await;

    crate::backup::restore(&room.referee, &early, &[]).await.unwrap();
    assert_eq!((room.cup_points().await, room.cup_games().await), (vec![1.0, 0.0], second));

    let (bare, record) = (clubroom().await, room.verified(&first).await);
    crate::backup::restore(&bare.referee, &early, &[]).await.unwrap();
    assert_eq!((bare.cup_points().await, bare.cup_games().await), (vec![0.0, 0.0], vec![first]));
    let copied = clubroom().await;
    crate::backup::restore(&copied.referee, &early, &[("copy".into(), record)]).await.unwrap();
    assert_eq!((copied.cup_points().await, copied.cup_games().await.len()), (vec![1.0, 0.0], 1));

    // Its members have other ids in the backup of another database.
    let other = clubroom().await;
    other.begin(goito()).await;
    crate::backup::write(&other.referee.store, &early).await.unwrap();
    crate::backup::restore(&room.referee, &early, &[]).await.unwrap();
    assert_eq!(room.cup_sheet().await.players[0].name, "a@game.test");
    has(&room.request("a", "results").await.unwrap(), "1 won, 0 drawn, 0 lost");
}

#[tokio::test]
async fn a_forgotten_member_leaves_every_table_and_rating_as_it_was() {
    let room = cup(&["a", "b"], "").await;
    for game in room.cup_games().await {
        for (seat, orders) in
            ["join", "done", "done", "done"].into_iter().flat_map(|it| [(A, it), (B, it)])
        {
            room.accepted(&game, seat, orders).await;
        }
        room.accepted(&game, room.state(&game).await.seat_of(&player("b")).unwrap(), "resign")
            .await;
    }
    room.request("b", "forget me for good").await.unwrap();
    assert_eq!(room.cup_points().await, [2.0, 0.0]);
    has(&room.request("a", "tournament Spring Cup").await.unwrap(), "2. A former member");
    has(
        &room.request("a", "results").await.unwrap(),
        "rated 1531 after 2 rated games, in place 1 of 1",
    );
    assert!(audit(&room.referee.templates, &room.cup_archive().await).unwrap().is_valid());
}

#[tokio::test]
async fn a_player_by_mail_can_leave_a_servers_tournament_and_no_other_sees_it() {
    let room = clubroom().await;
    let server = Asker { scope: "7".into(), venue: Some(Account::discord(8)), ..Asker::host() };
    let plan = "tournament new Spring Cup; scenario tabletop-1866; players a@game.test, discord:5";
    room.request_from(server, plan).await.unwrap();
    assert!(room.request("b", "tournament Spring Cup").await.is_err());
    room.request("a", "tournament withdraw Spring Cup").await.unwrap();
    assert_eq!(room.cup_points().await, [0.0, 2.0]);
}

type Files = Vec<(String, String)>;

fn unpacked(archive: &[u8]) -> Files {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(archive));
    let file = |entry: std::io::Result<tar::Entry<_>>| {
        let (mut entry, mut text) = (entry.unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        (entry.path().unwrap().display().to_string(), text)
    };
    archive.entries().unwrap().map(file).collect()
}

fn packed(files: &Files) -> Vec<u8> {
    let mut builder = builder();
    files.iter().for_each(|(path, text)| append(&mut builder, path, text).unwrap());
    builder.into_inner().unwrap().finish().unwrap()
}

#[tokio::test]
async fn an_archive_that_is_changed_in_any_way_does_not_verify() {
    let room = cup(&["a", "b"], "").await;
    assert!(archive(&room.referee.store, &room.cup_id().await).await.is_err());
    for (game, winner) in room.cup_games().await.iter().zip([Some(A), None]) {
        room.decide(game, winner).await;
    }
    let whole = room.cup_archive().await;
    let (files, templates) = (unpacked(&whole), &room.referee.templates);
    assert!(files[2].0.ends_with(MANIFEST) && files.iter().all(|it| !it.1.contains("@game.test")));
    let verdict = audit(templates, &whole).unwrap();
    assert_eq!((verdict.is_valid(), &verdict.json["standings"][0]["points"]), (true, &json!(1.5)));

    let fails = |change: &dyn Fn(&mut Files), why: &str| {
        let mut files = files.clone();
        change(&mut files);
        let verdict = audit(templates, &packed(&files)).unwrap();
        assert!(!verdict.is_valid(), "{why}");
        has(&words(&verdict.letter), why);
    };
    fails(&|files| _ = files.remove(0), "no sound record");
    fails(&|files| files.push(files[0].clone()), "second record");
    fails(&|files| files[0].1 = files[0].1.replace("resign", "done"), "is wrong at line");
    fails(&|files| files[0].1 = files[0].1.split_inclusive('\n').take(2).collect(), "stops before");
    fails(&|files| files[2].1 = files[2].1.replacen("Player", "Prayer", 1), "changed since");

    // A host who lies, and signs the lie.
    let key = signing_key::get(&mut room.referee.store.begin().await.unwrap()).await.unwrap();
    let other = private_key("another");
    let games = room.cup_sheet().await.games;
    for (place, lie, key, why) in [
        ("/tournament/games/0/half_points", json!([0, 2]), &key, "wrong result"),
        ("/tournament/games/0/game", Value::Null, &key, "never played"),
        ("/tournament/games/1/game", json!(games[0].game), &key, "another pairing"),
        ("/tournament/games/0/players", json!([0, 9]), &key, "round robin"),
        ("/tournament/title", json!("Solferino"), &key, "same scenario"),
        ("/table/0/points", json!(2.0), &key, "not the one that the results give"),
        ("/host_key", json!(other.public()), &other, "another host"),
    ] {
        let mut manifest: Value = serde_json::from_str(&files[2].1).unwrap();
        manifest.as_object_mut().unwrap().shift_remove("sig");
        *manifest.pointer_mut(place).unwrap() = lie;
        fails(&|files| files[2].1 = sign_line(&manifest.to_string(), key), why);
    }
    for length in (0..whole.len() - 100).step_by(whole.len() / 10) {
        assert!(audit(templates, &whole[..length]).is_err(), "{length}");
    }
}

#[test]
fn an_archive_past_its_limits_is_refused_before_it_is_unpacked() {
    let refusal = |bytes: &[u8]| audit(&Templates::bundled(), bytes).err().unwrap().to_string();
    for (name, size, why) in [
        ("padding", 1 << 40, "past the limit"),
        ("record.jsonl", 65 << 20, "larger than any"),
        (MANIFEST, 1 << 20, "larger than any"),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_path(name).unwrap();
        header.set_size(size);
        header.set_cksum();
        assert!(is_archive(header.as_bytes()));
        has(&refusal(header.as_bytes()), why);
    }
    has(&refusal(&packed(&vec![("empty".into(), String::new()); 2_000])), "past the limit");
}
