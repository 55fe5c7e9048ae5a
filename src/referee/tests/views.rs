use super::*;
use crate::rules::View;

const VIEWS: [(&str, &str); 4] = [
    (
        "map reach I",
        "A normal march, 4 MP. The chance is 50%, or 100% with a Staff marker: Goito. By number",
    ),
    ("Map: threats.", "Threats to the Austrians"),
    ("map supply", "I at 0302: a line of 1 MP"),
    ("map all", "Guard"),
];

fn bundled(id: &str) -> Arc<dyn crate::game::Scenario> {
    registry::read(&Source::bundled(&format!("{id}.toml")).unwrap()).unwrap()
}

#[tokio::test]
async fn a_view_brings_words_and_a_picture_and_changes_nothing() {
    let (room, game) = begun().await;
    room.pass_hours(5).await;
    let kept = async || {
        let state = room.state(&game).await;
        (state.game.save(), room.code(&game, A).await, state.deadline().map(|it| it.due))
    };
    let before = kept().await;
    for (order, told) in VIEWS {
        let answer = room.send(&game, A, order).await;
        has(&words(&answer.letter), told);
        let sketch = answer.letter.sketch.unwrap();
        assert_ne!(sketch.view, View::Report);
        sketch.draw(&*goito()).unwrap().png().unwrap();
        assert_eq!(room.told(&players()[B]).await, "");
        room.pass_hours(1).await;
    }
    has(&room.accepted(&game, B, "map reach Guard").await, "for its next turn");
    assert_eq!(kept().await, before);
}

#[tokio::test]
async fn a_view_beside_orders_shows_what_they_leave_and_a_faulty_one_stops_them() {
    let (room, game) = begun().await;
    let preview = room.send(&game, A, &format!("check\n{MARCH}\nmap supply")).await;
    has(&words(&preview.letter), "I at Goito (0304): a line of 3 MP");
    has(&room.refused(&game, A, &format!("{MARCH}\nmap reach X")).await, "no force called \"X\"");
    has(&room.refused(&game, A, "map of Italy").await, "\"reach FORCE\"");
    has(&room.refused(&game, A, "map reach").await, "Your forces: I and II");
    has(&room.refused(&game, A, &"map all\n".repeat(13)).await, "12 maps at most");

    let code = room.code(&game, A).await;
    let receipt = room.accepted(&game, A, &format!("{MARCH}\nmap supply\nmap threats")).await;
    has(&receipt, "I at Goito (0304): a line of 3 MP");
    has(&receipt, "This one is for \"map supply\"");
    assert_ne!(room.code(&game, A).await, code);
}

#[tokio::test]
async fn a_view_of_1860_is_the_same_whatever_the_hands() {
    let room = TestClub::new(Club::default()).await;
    let mut told = Vec::new();
    for deck in ["one deck", "another"] {
        let seats = players().map(Player::Person);
        let new = NewGame::new(bundled("milazzo"), seats, Terms::default());
        let game = room.create_with(new, secrets("chain", deck)).await;
        has(&room.refused(&game, B, "map threats").await, "has not started");
        for seat in Seat::BOTH {
            room.accepted(&game, seat, "join a few words").await;
        }
        has(&room.refused(&game, B, "map supply").await, "no supply");
        let letter = room.send(&game, B, "map threats\nmap reach Tukory\nmap all").await.letter;
        let picture = letter.sketch.unwrap().draw(&*bundled("milazzo")).unwrap();
        picture.png().unwrap();
        told.push((letter.body.part(crate::report::Part::Answer), picture.svg()));
    }
    assert_eq!(told[0], told[1]);
}

#[tokio::test]
async fn a_tabletop_game_has_no_views() {
    let room = TestClub::new(Club::default()).await;
    let game = room.begin(bundled("tabletop-1866")).await;
    has(&room.refused(&game, A, "map threats").await, "keeps no map");
}
