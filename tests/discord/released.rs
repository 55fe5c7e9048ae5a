//! Threads, drafts and buttons that 0.1.0 left on a server.

use crate::club::{ANNA, BRUNO, CHANNEL, Club, SERVER};
use crate::released_club::{agrees, move_in, onto_postgres, stored, strings};
use crate::stand_in::{Channel, Message, list};
use serde_json::{Value, json};

async fn reopen(reworded: bool, postgres: bool) -> Club {
    let mut club = Club::unserved("").await;
    move_in(&mut club.home, reworded);
    // The club's settings have the token.
    club.home.environment.retain(|(name, _)| *name != "DISCORD_TOKEN");
    if postgres {
        onto_postgres(&mut club.home).await;
    }
    for game in stored("discord.json").as_object().unwrap().values() {
        let mut world = club.discord.world();
        let thread = Channel { server: SERVER, parent: Some(CHANNEL), ..Channel::default() };
        world.channels.insert(game["thread"].as_u64().unwrap(), thread);
        // Discord never gives an id twice.
        (0..100).for_each(|_| _ = world.new_id());
    }
    club.restart().await;
    club
}

/// A message's lines and buttons, without the suggested orders or the seal, which may vary.
fn shown(message: &Message) -> Value {
    let text = message.text();
    let lines = text.lines().take_while(|line| !line.contains("accepted now"));
    let lines: Vec<_> = lines.filter(|line| !line.contains("Seal of game")).collect();
    let buttons: Vec<_> = message.controls().filter_map(|it| it["label"].as_str()).collect();
    json!({ "lines": lines, "buttons": buttons })
}

/// Plays each game on. Gives the games as they then stand, and what the members saw.
async fn play_on(club: &Club) -> Value {
    let left = stored("discord.json");
    let id = |game: &str| left[game]["id"].as_str().unwrap();
    let thread = |game: &str| left[game]["thread"].as_u64().unwrap();
    let old = |game: &str, name: &str| {
        let body = left[game][name].clone();
        Message { channel: thread(game), private: name == "desk", body, files: vec![] }
    };

    let queued = club.report(id("queued")).await;
    assert_eq!((queued.channel, queued.pinged()), (thread("queued"), vec![4]));
    club.member(4).at(thread("queued")).order("march Guard to Volta; done").await;
    let marched = club.report(id("queued")).await;

    let [anna, bruno] = [ANNA, BRUNO].map(|member| club.member(member).at(thread("drafted")));
    let draft = anna.press(&old("drafted", "report"), "Take my turn").await;
    anna.pick(&old("drafted", "desk"), "done").await.says("out of date").says("`attack b4 b5`");
    let receipt = anna.press(&old("drafted", "desk"), "Confirm").await;
    let report = club.report(id("drafted")).await;
    assert_eq!((report.channel, report.pinged()), (thread("drafted"), vec![BRUNO]));
    let (status, hand) = (bruno.ask("status").await, bruno.ask("hand").await);
    // Words of the log, of the forces, and of Bruno's cards.
    let holds = |it: &Message| {
        ["attacked the", "cards in hand", "sharpshooter"].map(|words| it.text().contains(words))
    };
    assert_eq!(holds(&report), [true, false, false], "{}", report.text());
    assert_eq!(holds(&status), [false, true, true], "{}", status.text());
    assert_eq!(holds(&hand), [false, false, true], "{}", hand.text());

    let challenge = Message { channel: CHANNEL, ..old("open", "challenge") };
    let joined = club.member(6).accept(&challenge, "o si muore").await;
    let opening = club.report(id("open")).await;
    assert_eq!(opening.channel, thread("open"));
    let mut by_role = club.member(7).at(thread("open"));
    by_role.roles = vec!["77"];
    by_role.slash("moderate pause", json!({ "reason": "Lunch" })).await;
    club.member(8).at(thread("open")).slash("moderate resume", json!({ "reason": "Fed" })).await;

    let mut seen = json!({});
    for game in ["queued", "drafted", "open"] {
        let mut lines = club.lines(id(game)).await.split_off(1);
        for line in &mut lines {
            line.as_object_mut().unwrap().retain(|key, _| key != "at" && key != "prev");
        }
        let position = club.run(&["show", id(game)]).await;
        seen["games"][game] = json!({ "position": position, "record": lines });
        anna.slash("verify", json!({ "game": id(game) })).await.says("This record verifies");
    }
    let (help, verified) = (anna.ask("help").await, anna.ask("verify").await);
    let options = json!({ "scenario": "tabletop-1848", "side": "austrian" });
    club.member(9).slash("challenge", options).await;
    let offer = club.post("<@9>").await.text();
    let all = [offer, help.text(), verified.text(), anna.ask("games").await.text()].concat();
    let marks = ["free for the taking", "Club customs", "Trust nobody", "on the clock"];
    seen["reworded"] = marks.map(|words| all.contains(words)).into();
    seen["shown"] = json!({
        "queued": shown(&queued), "marched": shown(&marched), "draft": shown(&draft),
        "receipt": shown(&receipt), "report": shown(&report), "status": shown(&status),
        "hand": shown(&hand), "joined": shown(&joined), "opening": shown(&opening),
    });
    seen
}

/// The games are the same, and so is every line and button that the club worded. A message may say more.
fn keeps_its_wording(mut seen: Value) {
    let then = stored("discord-played.json");
    for (name, message) in then["shown"].as_object().unwrap() {
        for part in ["lines", "buttons"] {
            let now = &seen["shown"][name][part];
            // Only `done` was left to choose, which is no longer asked.
            let kept = strings(&message[part]).filter(|it| *it != "**Which piece acts next?**");
            for old in kept {
                assert!(strings(now).any(|it| it == old), "{name} has lost {old}: {now:#}");
            }
        }
    }
    seen["shown"] = then["shown"].clone();
    agrees(&seen, &then, "");
}

#[tokio::test]
async fn a_released_clubs_threads_play_on_in_its_own_wording() {
    keeps_its_wording(play_on(&reopen(true, false).await).await);
}

#[tokio::test]
async fn a_released_clubs_threads_play_on_in_the_built_in_wording() {
    let seen = play_on(&reopen(false, false).await).await;
    agrees(&seen["games"], &stored("discord-played.json")["games"], "");
}

#[tokio::test]
#[ignore = "needs the server of .ci/with-postgres"]
async fn a_released_clubs_threads_play_on_when_upgraded_on_postgres() {
    keeps_its_wording(play_on(&reopen(true, true).await).await);
}

/// A line for each command, option and choice.
fn offered(options: &Value, within: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for option in list(options) {
        let name = format!("{within}{}", option["name"].as_str().unwrap());
        let kind = option["type"].as_u64().unwrap_or(1);
        lines.push(format!("{name}: type {kind}"));
        lines.extend((kind > 2 && option["required"] != true).then(|| format!("{name}: optional")));
        lines.extend((option["autocomplete"] == true).then(|| format!("{name}: suggests")));
        let choices = list(&option["choices"]).iter();
        lines.extend(choices.map(|it| format!("{name} = {}", it["value"]).replace('"', "")));
        lines.extend(offered(&option["options"], &format!("{name} ")));
    }
    lines
}

#[tokio::test]
async fn every_released_slash_command_and_option_is_still_there() {
    let club = Club::open("").await;
    let now = offered(&club.discord.world().commands, "/");
    let then = stored("slash-commands.json");
    let gone: Vec<_> = strings(&then).filter(|line| !now.iter().any(|it| it == line)).collect();
    assert!(gone.is_empty(), "{gone:#?}");
}
