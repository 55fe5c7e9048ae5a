use super::pace::{BURST, Pace, Traffic};
use super::protocol::LONGEST_LINE;
use super::testing::{TestWitness, http};
use super::*;
use crate::dice::{self, Seeded};
use crate::game::record::{Witnessed, check_line, sign_line};
use crate::signing::PrivateKey;
use crate::testing::*;
use futures_util::future::join_all;
use serde_json::{Value, from_value, json};
use std::time::{Duration, Instant};

fn unsigned(host: &str, ask: u32, text: &str) -> String {
    json!({
        "type": "sealed", "ask": ask, "commitment": Hash::of("game"),
        "host_key": private_key(host).public(), "side": "austrian", "via": "mail", "text": text,
        "at": "2030-01-01T00:00:00Z", "prev": Hash::of("before"),
    })
    .to_string()
}

fn sealed(host: &str, ask: u32, text: &str) -> String {
    sign_line(&unsigned(host, ask, text), &private_key(host))
}

async fn serving_one() -> TestWitness {
    TestWitness::serving(Served { named: vec![private_key("host").public()], anyone: false }).await
}

async fn list(witness: &TestWitness) -> Value {
    let (host, game) = (private_key("host").public(), Hash::of("game"));
    let url = format!("{}/witness/v1/games/{host}/{game}", witness.url);
    http().get(url).send().await.unwrap().json().await.unwrap()
}

#[test]
fn signatures_and_witnessed_dice_match_the_vectors() {
    let vectors: Value =
        serde_json::from_str(include_str!("../../tests/fixtures/proof-vectors.json")).unwrap();
    let text = |key: &str| vectors[key].as_str().unwrap();
    let hash = |key: &str| text(key).parse::<Hash>().unwrap();
    let [host, witness] = ["host_seed", "witness_seed"]
        .map(|seed| PrivateKey::try_from(text(seed).to_owned()).unwrap());
    assert_eq!(
        json!([host.public(), witness.public()]),
        json!([text("host_key"), text("witness_key")])
    );
    assert_eq!(sign_line(text("unsigned_line"), &host), text("line"));
    assert_eq!(check_line(text("line"), host.public()), Ok(()));
    let answer: Witnessed = from_value(vectors["witnessed"].clone()).unwrap();
    assert_eq!(Witnessed::new(&witness, Hash::of(text("line")), answer.value), answer);
    let values = dice::values(hash("link"), hash("salt"), Some(answer.value), 5, 6);
    assert_eq!(json!(values), vectors["values"]);
}

#[tokio::test]
async fn of_lines_that_race_for_an_ask_one_is_answered_always_alike_and_the_rest_are_remembered() {
    let witness = serving_one().await;
    let lines: Vec<_> = (0..12).map(|n| sealed("host", 1, &format!("roll {}d6", n % 4))).collect();
    let answers = join_all(lines.iter().map(|line| witness.post(line.clone()))).await;
    let list = list(&witness).await;
    let won = &list["answers"][0];
    for (line, (status, body)) in lines.iter().zip(answers) {
        assert_eq!(status, if won["line"] == *line { 200 } else { 409 });
        let answer = json!({ "value": won["value"], "sig": won["sig"] }).to_string();
        assert_eq!(body == answer, status == 200);
    }
    assert_eq!([&list["answers"], &list["refused"]].map(|it| it.as_array().unwrap().len()), [1, 3]);
}

#[tokio::test]
async fn a_faulty_request_is_refused_with_its_cause_and_nothing_is_stored() {
    let witness = serving_one().await;
    let signed = |line: String| sign_line(&line, &private_key("host"));
    for (line, status, why) in [
        (unsigned("host", 1, "rally"), 403, "not signed"),
        (sign_line(&unsigned("host", 1, "rally"), &private_key("other")), 403, "not signed"),
        (
            signed(unsigned("host", 1, "rally").replacen('{', r#"{"a":1,"a":2,"#, 1)),
            403,
            "not signed",
        ),
        (sealed("other", 1, "rally"), 403, "does not serve"),
        (sealed("host", 2, "rally"), 422, "is 1"),
        (sealed("host", 0, "rally"), 422, "is 1"),
        (signed(unsigned("host", 1, "rally").replace("sealed", "orders")), 400, "one sealed line"),
        (format!("{0}\n{0}", sealed("host", 1, "rally")), 400, "one sealed line"),
        (String::new(), 400, "one sealed line"),
    ] {
        let answer = witness.post(line).await;
        assert_eq!(answer.0, status, "{answer:?}");
        has(&answer.1, why);
    }
    assert_eq!(list(&witness).await, json!({ "answers": [], "refused": [] }));
    let longest = "🎲".repeat(crate::orders::MOST_LINES * (crate::orders::MOST_CHARACTERS + 1));
    assert_eq!(witness.post(sealed("host", 1, &longest) + "\n").await.0, 200);
}

#[tokio::test]
async fn an_oversized_request_is_refused_before_its_body_is_sent() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    let witness = serving_one().await;
    let mut stream = tokio::net::TcpStream::connect(&witness.url["http://".len()..]).await.unwrap();
    let length = LONGEST_LINE + 1;
    let head =
        format!("POST /witness/v1/answers HTTP/1.1\r\nhost: a\r\ncontent-length: {length}\r\n\r\n");
    stream.write_all(head.as_bytes()).await.unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
}

#[test]
fn an_allowance_takes_a_burst_and_then_twenty_a_second() {
    let (pace, now) = (Pace::default(), Instant::now());
    let allowed = |traffic, at| (0..1_000).filter(|_| pace.allows(traffic, 1, at)).count();
    assert_eq!(allowed(Traffic::Faults, now), BURST as usize);
    assert_eq!(allowed(Traffic::Faults, now + Duration::from_secs(1)), 20);
    assert_eq!(allowed(Traffic::Lists, now), BURST as usize);
}

#[tokio::test]
async fn a_flood_of_junk_or_of_old_lines_is_turned_away_and_the_hosts_next_ask_is_not() {
    let (witness, http) = (serving_one().await, http());
    let url = format!("{}/witness/v1/answers", witness.url);
    for (flood, ask) in [("junk".to_owned(), 1), (sealed("host", 1, "rally"), 2)] {
        let post = async |_| http.post(&url).body(flood.clone()).send().await.unwrap().status();
        let mut rounds = 0;
        while !join_all((0..50).map(post)).await.iter().any(|status| *status == 429) {
            rounds += 1;
            assert!(rounds < 100, "the flood was never refused");
        }
        assert_eq!(witness.post(sealed("host", ask, "rally")).await.0, 200);
    }
}

/// Some of the changed lines are signed anew, as a hostile host's would be.
#[tokio::test]
async fn no_request_breaks_the_witness_or_gets_a_second_answer_for_an_ask() {
    let (witness, key) = (TestWitness::start().await, private_key("host"));
    let mut answers = std::collections::HashMap::new();
    for seed in cases(300) {
        let mut luck = Seeded::new(seed, 0);
        let line = unsigned("host", luck.below(4) as u32, "rally");
        let mut body = match luck.below(5) {
            4 => sign_line(&line, &key),
            0 | 1 => mutate(&sign_line(&line, &key), &mut luck),
            _ => sign_line(&mutate(&line, &mut luck), &key),
        }
        .into_bytes();
        if luck.below(10) == 0 {
            let at = luck.below(body.len());
            body[at] = luck.below(256) as u8;
        }
        let (status, answer) = witness.post(body.clone()).await;
        assert!([200, 400, 403, 409, 422, 429].contains(&status), "seed {seed}: {status} {answer}");
        if status == 200 {
            let line = String::from_utf8(body).unwrap().trim_end().to_owned();
            assert_eq!(check_line(&line, key.public()), Ok(()), "seed {seed}");
            let Ok(read) = serde_json::from_str::<Value>(&line) else { panic!("seed {seed}") };
            let point = format!("{} {}", read["commitment"], read["ask"]);
            let first = answers.entry(point).or_insert((line.clone(), answer.clone()));
            assert_eq!(*first, (line, answer), "seed {seed}");
        }
    }
    assert!(answers.len() > 1);
}

#[test]
fn an_address_is_https_or_on_this_machine_and_holds_no_secret() {
    for (typed, read) in [
        (" HTTPS://Witness.Example.org/ ", Some("https://witness.example.org")),
        ("https://example.org/club/witness/v1", Some("https://example.org/club")),
        ("http://localhost:8187", Some("http://localhost:8187")),
        ("http://[::1]:8187/", Some("http://[::1]:8187")),
        ("http://witness.example.org", None),
        ("http://127.0.0.1.example.org", None),
        ("http://localhost@example.org", None),
        ("https://me:secret@example.org", None),
        ("https://example.org/?token=1", None),
        ("ftp://localhost", None),
        ("witness.example.org:8187", None),
    ] {
        assert_eq!(typed.parse::<Address>().ok().map(|it| it.to_string()).as_deref(), read);
    }
}
