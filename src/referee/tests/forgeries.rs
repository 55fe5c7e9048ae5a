//! Records changed by a forger who has redone the line hashes, and signed them anew.

use super::*;
use crate::game::record::sign_line;
use crate::game::{Record, RecordError, verify};
use serde_json::{Value, json};

/// Lines 3 and 4 are a turn of each side, with throws 1 and 2, then 3. Line 6 ends the game.
async fn played() -> Vec<Value> {
    let (room, game) = begun().await;
    room.accepted(&game, A, &format!("{MARCH}; march II to 0403 staff; done")).await;
    room.accepted(&game, B, "march Guard to 0310 staff; done").await;
    room.accepted(&game, A, "resign").await;
    room.verified(&game).await.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn rehashed(lines: &[Value]) -> String {
    let (mut text, mut prev, key) = (String::new(), None, private_key("forger"));
    for mut line in lines.iter().cloned() {
        if let Some(prev) = prev {
            line["prev"] = json!(prev);
        }
        if let Some(host_key) = line.get_mut("host_key") {
            *host_key = json!(key.public());
        }
        line.as_object_mut().unwrap().shift_remove("sig");
        let line = sign_line(&line.to_string(), &key);
        prev = Some(Hash::of(&line));
        text += &format!("{line}\n");
    }
    text
}

pub fn verdict(text: &str, seal: Option<Hash>) -> Result<u32, RecordError> {
    verify(&Record::read(text), registry::recorded, seal)
        .map(|verified| verified.game.progress.lines)
}

#[tokio::test]
async fn each_forgery_is_caught_at_its_own_line() {
    type Forgery = fn(&mut Vec<Value>);
    let forgeries: [(Forgery, u32, &str); 14] = [
        (
            |lines| {
                lines[2]["throws"][0]["values"][0] =
                    json!(lines[2]["throws"][0]["values"][0].as_u64().unwrap() % 6 + 1)
            },
            3,
            "but its link gives",
        ),
        (
            |lines| lines[3]["throws"][0]["link"] = json!(Hash::of("luckier")),
            4,
            "not the next in the chain",
        ),
        (|lines| drop(lines[2]["throws"].as_array_mut().unwrap().remove(0)), 3, "hidden"),
        (|lines| drop(lines[2]["throws"].as_array_mut().unwrap().pop()), 3, "that is not recorded"),
        (
            |lines| {
                let spare = lines[3]["throws"][0].clone();
                lines[2]["throws"].as_array_mut().unwrap().push(spare);
            },
            3,
            "no such throw",
        ),
        (|lines| lines[3]["text"] = json!("march Guard to 0410 staff\ndone"), 4, "0410"),
        (
            |lines| lines[3]["events"][0]["path"][1] = json!("0301"),
            4,
            "`path.1`, is recorded as \"0301\"",
        ),
        (|lines| lines[3]["side"] = json!("austrian"), 4, "should have been refused"),
        (|lines| drop(lines.remove(2)), 3, "throw 3 stands where throw 1 should"),
        (|lines| lines[5]["result"]["winner"] = json!("austrian"), 6, "the result"),
        (|lines| lines[5]["deck_secret"] = json!(Hash::of("other")), 6, "deck secret"),
        (|lines| drop(lines.remove(4)), 5, "the result"),
        (|lines| lines.push(lines[3].clone()), 7, "after the end"),
        (|lines| lines[0]["scenario"]["year"] = json!(1859), 2, "were changed"),
    ];
    let honest = played().await;
    assert_eq!(verdict(&rehashed(&honest), None), Ok(6));
    for (forge, line, why) in forgeries {
        let mut lines = honest.clone();
        forge(&mut lines);
        let wrong = verdict(&rehashed(&lines), None).unwrap_err();
        has(&wrong.why, why);
        assert_eq!(wrong.line, line, "{wrong}");
    }
}

#[tokio::test]
async fn a_turn_out_of_order_is_caught_even_with_no_die_in_it() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "done").await;
    room.accepted(&game, B, "done").await;
    let text = room.verified(&game).await;
    let mut lines: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    lines.swap(2, 3);
    let wrong = verdict(&rehashed(&lines), None).unwrap_err();
    assert_eq!(wrong.line, 3);
    has(&wrong.why, "errata");
}

#[tokio::test]
async fn a_changed_line_breaks_the_chain_and_a_shortened_record_lacks_the_seal() {
    let lines = played().await;
    let text = rehashed(&lines);
    assert_eq!(
        verdict(&text.replacen("\"via\":\"mail\"", "\"via\":\"discord\"", 1), None)
            .unwrap_err()
            .line,
        3
    );

    let seal = Some(Hash::of(text.lines().nth(3).unwrap()));
    assert_eq!(verdict(&text, seal), Ok(6));
    assert_eq!(verdict(&rehashed(&lines[..3]), None), Ok(3));
    has(&verdict(&rehashed(&lines[..3]), seal).unwrap_err().why, "seal");
}

#[tokio::test]
async fn a_record_survives_windows_and_a_cut_or_newer_one_is_named_as_such() {
    let mut lines = played().await;
    let text = rehashed(&lines);
    assert_eq!(verdict(&(text.replace('\n', "\r\n") + "\r\n"), None), Ok(6));
    let cut = verdict(&text[..text.len() - 20], None).unwrap_err();
    assert_eq!(cut.line, 6);
    has(&cut.why, "cut short");
    has(&verdict("", None).unwrap_err().why, "empty");
    for key in ["revision", "format"] {
        lines[0][key] = json!(99);
        has(&verdict(&rehashed(&lines), None).unwrap_err().why, &format!("{key} 99"));
    }
}

#[tokio::test]
async fn only_the_host_can_add_or_change_a_line_and_a_stripped_record_is_unsigned() {
    let lines = played().await;
    let text = rehashed(&lines[..4]);
    let (before, last) = text.trim_end().rsplit_once('\n').unwrap();
    let (open_line, signature) = last.split_at(last.len() - 138);
    let unsigned = format!("{open_line}}}");
    let twice =
        |fields: &str| sign_line(&unsigned.replacen('{', fields, 1), &private_key("forger"));
    for (forged, why) in [
        (unsigned.clone(), "does not end with the host's signature"),
        (format!("{open_line}{}", signature.to_uppercase()), "does not end with"),
        (sign_line(&unsigned, &private_key("a player")), "not the host's"),
        (last.replace("\"mail\"", "\"discord\""), "not the host's"),
        (twice(r#"{"x":1,"\u0078":2,"#), "`x` twice"),
        (twice(r#"{"x":[{"y":1,"y":1}],"#), "`y` twice"),
        (twice(r#"{"sig":"","#), "`sig` twice"),
    ] {
        let wrong = verdict(&format!("{before}\n{forged}\n"), None).unwrap_err();
        assert_eq!(wrong.line, 4, "{wrong}");
        has(&wrong.why, why);
    }

    let mut created = lines[0].clone();
    created.as_object_mut().unwrap().retain(|key, _| key != "sig" && key != "host_key");
    let stripped = created.to_string();
    assert_eq!(verify(&Record::read(&stripped), registry::recorded, None).unwrap().host_key, None);
}

#[tokio::test]
async fn a_clubs_games_share_the_key_that_its_invitations_show() {
    let room = TestClub::new(Club::default()).await;
    let mut keys = Vec::new();
    for _ in 0..2 {
        let game = room.invite(goito()).await;
        let (state, record) = (room.state(&game).await, room.verified(&game).await);
        let (key, told) = (state.game.progress.host_key.unwrap(), room.told(&players()[A]).await);
        has(&told, &format!("Host's key: {key}"));
        has(&record, &format!(r#""format":1,"game":"{game}""#));
        let private = String::from(state.secrets.key.clone().unwrap());
        assert!(!record.contains(&private) && !told.contains(&private));
        keys.push(key);
    }
    assert_eq!(keys[0], keys[1]);
}
