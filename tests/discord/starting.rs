//! Challenges, and who may take them up.

use crate::club::{ANNA, BRUNO, CHANNEL, Club, scenario_path};
use crate::member::Member;
use crate::stand_in::Channel;
use serde_json::json;

#[tokio::test]
async fn an_open_challenge_goes_to_the_first_who_accepts_and_both_phrases_follow_the_commitment() {
    let club = Club::open("").await;
    let [anna, bruno, carla] = [ANNA, BRUNO, 3].map(|id| club.member(id));
    let options = json!({ "scenario": "Calatafimi", "side": "bourbon", "deadline": "36 hours", "on_expiry": "pass" });
    anna.slash("challenge", options).await.says("Press **Accept** on it yourself");
    let challenge = club.post("Dice commitment").await;
    challenge.says("Marsala").says("open to anyone").says("36 hours").says("the turn is passed");
    assert_eq!((challenge.channel, challenge.pinged()), (CHANNEL, vec![ANNA]));

    let late_form = carla.press(&challenge, "Accept").await;
    bruno
        .accept(&challenge, "qui si fa l'Italia")
        .await
        .says("You have joined")
        .says("You command the Garibaldini");
    assert_eq!(club.post("have joined.").await.text().matches("The game starts").count(), 1);
    carla.fill(&late_form, "too late").await.says("belong to others");
    bruno.press(&challenge, "Accept").await.says("already joined");
    anna.accept(&challenge, "me@example.org").await.says("address");
    anna.accept(&challenge, "**o si muore** @everyone").await.says("The game has begun");

    let report = club.post("The game has begun").await;
    report.says("qui si fa l'Italia").says("\\*\\*o si muore\\*\\* @\u{200b}everyone").says("<t:");
    assert_eq!(report.pinged(), [ANNA]);
    assert_eq!(club.discord.world().channels[&report.channel].parent, Some(CHANNEL));
    challenge.says(&format!("<#{}>", report.channel));
}

#[tokio::test]
async fn only_the_member_who_is_challenged_may_accept_or_decline() {
    let club = Club::open("").await;
    let options = json!({ "scenario": "milazzo", "side": "bourbon", "opponent": "2" });
    club.member(ANNA).slash("challenge", options).await;
    let challenge = club.post("Dice commitment").await;
    club.member(3).press(&challenge, "Accept").await.says("belong to others");
    club.member(3).press(&challenge, "Decline").await.says("not playing");
    club.member(BRUNO).press(&challenge, "Decline").await;
    assert_eq!(club.post("has been withdrawn").await.controls().count(), 0);
    club.member(ANNA).press(&challenge, "Accept").await.says("closed");
}

#[tokio::test]
async fn a_member_with_ten_open_challenges_must_close_one_before_making_another() {
    let club = Club::open("").await;
    let offer = async |member: u64| {
        let options = json!({ "scenario": "tabletop-1848", "side": "austrian" });
        club.member(member).slash("challenge", options).await
    };
    for _ in 0..10 {
        offer(ANNA).await.says("Press **Accept**");
    }
    offer(ANNA).await.says("10 challenges here that have not begun");
    club.member(ANNA).press(&club.post("Dice commitment").await, "Decline").await;
    offer(ANNA).await.says("Press **Accept**");
    offer(BRUNO).await.says("Press **Accept**");
}

#[tokio::test]
async fn a_faulty_challenge_names_its_fault_and_makes_no_game() {
    let club = Club::open("").await;
    let anna = club.member(ANNA);
    for (option, value, why) in [
        ("scenario", "milazo", "did you mean milazzo?"),
        ("side", "french", "the sides are bourbon and garibaldini"),
        ("deadline", "soon", "not a length of time"),
        ("opponent", "1", "cannot play both sides"),
        ("email", "someone@example.org", "manage this server"),
        ("player", "2", "manage this server"),
    ] {
        let mut options = json!({ "scenario": "milazzo", "side": "bourbon" });
        options[option] = value.into();
        anna.slash("challenge", options).await.says(why);
    }
    club.discord.world().channels.get_mut(&CHANNEL).unwrap().forbidden = true;
    let options = json!({ "scenario": "milazzo", "side": "bourbon" });
    anna.slash("challenge", options).await.says("Create Public Threads");
    assert_eq!(club.run(&["games"]).await, json!([]));
}

#[tokio::test]
async fn the_computer_takes_up_a_challenge_and_answers_a_move() {
    let club = Club::open("").await;
    let anna = club.member(ANNA);
    anna.slash(
        "challenge",
        json!({ "scenario": "custoza-1848", "side": "Austrians", "computer": true }),
    )
    .await;
    anna.accept(club.post("Dice commitment").await.says("the computer"), "").await;
    anna.order("done").await.says("carried out");
    assert_eq!(club.post("Austrians are on move, in turn 2").await.pinged(), [ANNA]);
}

#[tokio::test]
async fn one_server_cannot_see_anothers_games() {
    let club = Club::open("[discord]\nmoderator_role = \"77\"").await;
    let game = club.valley().await;
    club.discord.world().channels.insert(201, Channel { server: 200, ..Channel::default() });
    let mut abroad = Member::new(&club.discord, ANNA, 200, 201);
    abroad.roles = vec!["77"];
    for command in
        ["status", "map", "log", "record", "verify", "turn", "orders", "thread", "moderate review"]
    {
        abroad.slash(command, json!({ "game": game.id })).await.says("There is no game");
    }
    abroad.press(&club.report(&game.id).await, "Take my turn").await.says("There is no game");
    abroad.ask("status").await.says("You have no game on this server");
    abroad.ask("games").await.says("no games yet");
    assert!(abroad.suggestions("status", json!({ "game": "" }), "game").await.is_empty());
    assert_eq!(
        club.member(3).suggestions("status", json!({ "game": "valley" }), "game").await,
        [&*game.id]
    );
}

#[tokio::test]
async fn a_member_seated_in_a_game_from_elsewhere_gives_it_a_thread() {
    let club = Club::open("").await;
    let game = club.run(&["new", &scenario_path("tests/discord/skirmish.toml")]).await;
    let game = game["game"].as_str().unwrap();
    club.run(&["moderate", game, "replace", "bourbon", "discord:1", "--reason=Anna takes over"])
        .await;
    club.member(BRUNO).slash("thread", json!({ "game": game })).await.says("There is no game");
    club.member(ANNA).ask("thread").await.says("a new thread");
    assert!(club.report(game).await.button("Take my turn").is_some());
    club.member(BRUNO).ask("games").await.says(game);
}

#[tokio::test]
async fn a_challenge_has_the_clubs_witness_and_a_receipt_waits_for_its_dice() {
    let elsewhere = crate::support::Home::new();
    let (witness, address) = elsewhere.witness("anyone");
    let club = Club::open(&format!("witness = 'http://{address}'")).await;
    let options = json!({ "scenario": "tabletop-1848", "side": "austrian" });
    club.member(ANNA).slash("challenge", options).await;
    let challenge = club.post("Witness's key").await;
    for member in [ANNA, BRUNO] {
        club.member(member).accept(&challenge, "viva Verdi").await;
    }
    let opening = club.post("The game has begun").await;
    let mover = club.member(opening.pinged()[0]).at(opening.channel);
    mover.order("roll 2d6 for Goito").await.says("carried out").says("Throw 1");
    mover.order("roll 2d6 for Volta; done").await;
    let report = club.post("Throw 2").await;
    let next = club.member(ANNA + BRUNO - mover.id).at(report.channel);
    assert_eq!(report.says("Goito").pinged(), [next.id]);
    assert_eq!(
        club.discord.world().posts.iter().filter(|it| it.text().contains("Goito")).count(),
        1
    );
    drop(witness);
    next.order("rally").await.says("Your orders stand").says("cannot be reached");
    assert!(club.post("cannot be reached").await.pinged().is_empty());
}
