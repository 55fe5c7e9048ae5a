use super::ratings::{Score, Standing};
use super::*;
use crate::club::results::count_all;
use crate::club::roster::Naming;
use crate::referee::{Club, Expiry, ModeratorAction, NewGame, Terms};
use crate::store::members;
use crate::testing::*;

impl TestClub {
    /// A game that both have joined. Seat A moves first.
    async fn between(&self, players: [&str; 2], scope: &str) -> String {
        let players = players.map(|name| Player::Person(mail(&format!("{name}@game.test"))));
        let scenario = registry::bundled("tabletop-1866").unwrap();
        let new = NewGame::new(scenario, players, self.referee.club.terms);
        let game = self.create(NewGame { scope: scope.to_owned(), ..new }).await;
        for seat in Seat::BOTH {
            self.accepted(&game, seat, "join").await;
        }
        game
    }

    async fn end_turns(&self, game: &str, turns: usize) {
        for _ in 0..turns {
            self.accepted(game, self.state(game).await.to_move().unwrap(), "done").await;
        }
        self.skip(SignedDuration::from_secs(1));
    }

    async fn won_by(&self, players: [&str; 2], winner: Seat, scope: &str) {
        let game = self.between(players, scope).await;
        self.end_turns(&game, 6).await;
        self.accepted(&game, winner.other(), "resign").await;
    }

    /// Each member's letter, rating and rated games.
    async fn ratings(&self, scope: Option<&str>) -> Vec<(char, i32, u32)> {
        count_all(&self.referee.store).await.unwrap();
        let tx = &mut self.referee.store.read().await.unwrap();
        let brief = |it: &Standing| (it.player.chars().next().unwrap(), it.rating, it.score.games);
        standings(tx, scope, Naming::Addresses).await.unwrap().iter().map(brief).collect()
    }

    async fn career_of(&self, name: &str, scope: Option<&str>) -> ratings::Career {
        count_all(&self.referee.store).await.unwrap();
        let tx = &mut self.referee.store.read().await.unwrap();
        let member = members::find(tx, &mail(&format!("{name}@game.test"))).await.unwrap().unwrap();
        career(tx, member.id, scope, Naming::Addresses).await.unwrap()
    }
}

#[tokio::test]
async fn ratings_follow_the_results_in_order_and_each_scope_has_its_own() {
    let room = TestClub::new(Club::default()).await;
    room.won_by(["a", "b"], A, "").await;
    room.won_by(["c", "a"], A, "7").await;
    let drawn = room.between(["b", "a"], "").await;
    room.end_turns(&drawn, 6).await;
    room.accepted(&drawn, A, "draw").await;
    room.accepted(&drawn, B, "draw").await;
    room.accepted(&drawn, A, "say Well played").await;
    room.between(["d", "a"], "").await;

    // By hand: 1516 and 1484; then c gains 32 x 0.523 from a; then b gains 32 x 0.022.
    let all = [('c', 1517, 1), ('d', 1500, 0), ('a', 1499, 3), ('b', 1485, 2)];
    assert_eq!(room.ratings(None).await, all);
    assert_eq!(room.ratings(Some("7")).await, [('c', 1516, 1), ('a', 1484, 1)]);
    assert_eq!(room.ratings(Some("")).await, [('a', 1515, 2), ('d', 1500, 0), ('b', 1485, 2)]);

    let score = |wins, draws, losses| Score { games: wins + draws + losses, wins, draws, losses };
    let career = room.career_of("a", None).await;
    assert_eq!((career.standing.place, career.played), (3, score(1, 1, 1)));
    assert_eq!(Vec::from_iter(career.by_side.into_values()), [score(1, 0, 0), score(0, 1, 1)]);
    let met: Vec<_> = career.head_to_head.iter().map(|it| (&*it.opponent, it.score)).collect();
    assert_eq!(met, [("b@game.test", score(1, 1, 0)), ("c@game.test", score(0, 0, 1))]);
    assert_eq!(room.career_of("a", Some("7")).await.played, score(0, 0, 1));
}

#[tokio::test]
async fn a_game_is_rated_only_if_two_members_ended_three_turns_each_and_kept_their_seats() {
    let room = TestClub::new(Club::default()).await;
    let newcomer = Player::Person(mail("c@game.test"));
    for (players, turns, act) in [
        (["a", "b"], 5, None),
        (["a", "a"], 6, None),
        (["a", "b"], 6, Some(ModeratorAction::Rollback(None))),
        (
            ["a", "b"],
            6,
            Some(ModeratorAction::Replace { side: "italian".into(), player: newcomer }),
        ),
        (["a", "b"], 6, Some(ModeratorAction::Adjourn)),
    ] {
        let game = room.between(players, "").await;
        room.end_turns(&game, turns).await;
        if let Some(act) = act {
            room.moderate(&game, act).await.unwrap();
        }
        if !room.state(&game).await.is_over() {
            room.accepted(&game, B, "resign").await;
        }
    }
    assert!(room.ratings(None).await.iter().all(|it| it.2 == 0));
    assert_eq!(room.career_of("a", None).await.played.wins, 3);

    // Its sixth turn ends the game, and begins no other.
    let short = room.begin(goito()).await;
    room.end_turns(&short, 6).await;
    assert!(room.state(&short).await.is_over());
    assert_eq!(room.ratings(None).await.iter().map(|it| it.2).sum::<u32>(), 2);
}

#[tokio::test]
async fn a_missed_turn_is_late_once_and_is_not_one_that_its_player_ended() {
    let terms = Terms { on_expiry: Expiry::Pass, ..Terms::default() };
    let room = TestClub::new(Club { terms, ..Club::default() }).await;
    let game = room.between(["a", "b"], "").await;
    room.end_turns(&game, 5).await;
    for hours in [73, 12, 1] {
        room.letters().await;
        room.pass_hours(hours).await;
    }
    assert_eq!(room.state(&game).await.to_move(), Some(A));
    room.accepted(&game, B, "resign").await;
    let [a, b] = [room.career_of("a", None).await, room.career_of("b", None).await];
    assert_eq!([a.late_turns, b.late_turns, b.standing.score.games], [0, 1, 0]);
    assert_eq!(room.career_of("b", Some("")).await.late_turns, 1);
}
