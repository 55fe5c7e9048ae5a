//! Offers, rematches and members' names.

use crate::club::{ANNA, BRUNO, CHANNEL, Club, finish};
use crate::member::Member;
use crate::stand_in::Channel;
use serde_json::json;

fn elsewhere(club: &Club) -> Member {
    club.discord.world().channels.insert(201, Channel { server: 200, ..Channel::default() });
    Member::new(&club.discord, 3, 200, 201)
}

#[tokio::test]
async fn an_offer_is_taken_by_a_button_on_its_own_server_and_the_rematch_by_another() {
    let club = Club::open("").await;
    let (anna, bruno, outsider) = (club.member(ANNA), club.member(BRUNO), elsewhere(&club));
    anna.slash("club name", json!({ "name": "<@2> @everyone" })).await.says("cannot look like");
    anna.slash("club name", json!({ "name": "The Referee" })).await.says("could pass for");
    anna.slash("club name", json!({ "name": "Anna_R_" })).await.says(r"Anna\_R\_");
    let wish = json!({ "scenario": "custoza-1848", "side": "austrian", "deadline": "2 days" });
    anna.slash("offer", wish).await.says("is open");
    let post = club.post("offers a game of Custoza").await;
    assert_eq!((post.channel, post.says("2 days").pinged()), (CHANNEL, Vec::new()));
    let number = club.run(&["club", "offers", "--server=100"]).await["offers"][0]["offer"].clone();
    let take = format!("Take offer {number}");

    outsider.ask("offers").await.says("No game is on offer");
    assert!(!outsider.ask("club members").await.text().contains("Anna"));
    outsider.slash("club take", json!({ "offer": number })).await.says("is not open");
    assert_eq!(club.run(&["club", "offers"]).await["offers"], json!([]));
    assert!(anna.ask("offers").await.button(&format!("Withdraw offer {number}")).is_some());
    bruno.press(&bruno.ask("offers").await, &take).await.says("command the Italians");
    club.member(4).press(&post, &take).await.says("is not open");

    let challenge = club.post("**Austrians:** <@1>").await;
    for member in [&anna, &bruno] {
        member.accept(&challenge, "viva Verdi").await;
    }
    let thread = club.post("The game has begun").await.channel;
    let named = |world: &crate::stand_in::World| world.channels[&thread].name.find("Anna_R_ v ");
    club.discord.until("the thread's name", named).await;
    bruno.at(thread).order("resign").await;
    let has_button = |world: &crate::stand_in::World| {
        world
            .posts
            .iter()
            .find(|post| post.channel == CHANNEL && post.button("Rematch").is_some())
            .cloned()
    };
    let result = club.discord.until("the result", has_button).await;
    club.member(4).press(&result, "Rematch").await.says("not playing");
    bruno.press(&result, "Rematch").await.says("This time you command the Austrians");
    anna.ask("rematch").await.says("offered already");
    club.post("**Austrians:** <@2>").await.says("as a rematch");
}

#[tokio::test]
async fn a_member_by_mail_takes_an_offer_of_a_server_that_the_host_has_opened() {
    let club = Club::open("[club]\nopen_to_mail = ['100']\n[discord]\nmember_role = '77'").await;
    let (mut anna, mut outsider) = (club.member(ANNA), elsewhere(&club));
    let wish = json!({ "scenario": "milazzo", "side": "bourbon" });
    anna.slash("offer", wish.clone()).await.says("not opened this club");
    (anna.roles, outsider.roles) = (vec!["77"], vec!["77"]);
    anna.slash("offer", wish.clone()).await.says("is open");
    outsider.slash("offer", wish).await.says("is open");

    let as_carla = "--as=carla@game.test";
    club.run(&["club", as_carla, "name", "Carla"]).await;
    let offers = club.run(&["club", as_carla, "offers"]).await["offers"].clone();
    assert_eq!(offers.as_array().unwrap().len(), 1);
    club.run(&["club", as_carla, "take", &offers[0]["offer"].to_string()]).await;
    assert!(!club.post("Carla (by email)").await.text().contains("game.test"));
    finish(club.home.command(&["club", "take", "12345"])).await.expect(2, "--as");
}

#[tokio::test]
async fn a_link_is_confirmed_on_discord_and_a_member_is_forgotten_by_a_button() {
    let club = Club::open("").await;
    let anna = club.member(ANNA);
    anna.slash("club tell", json!({ "by": "mail" })).await.says("no choice until");
    let asked = club.run(&["club", "--as=anna@game.test", "link", "discord"]).await;
    anna.slash("club confirm", json!({ "word": "2222-2222" })).await.says("No change waits");
    anna.slash("club confirm", json!({ "word": asked["token"] })).await.says("now one member");
    anna.ask("club profile").await.says("game.test");
    anna.slash("club move", json!({ "email": "new@game.test" }))
        .await
        .says("Nothing has changed yet");

    let asked = anna.ask("club forget").await;
    anna.press(asked.says("What stays"), "Yes, forget me").await.says("have been forgotten");
    assert!(!anna.ask("club profile").await.text().contains("game.test"));
}
