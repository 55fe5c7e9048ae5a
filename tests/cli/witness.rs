//! A host and a witness as two processes, each killed at every step of an ask.

use crate::support::{Home, Serving, eventually};
use serde_json::Value;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

/// Where the wire between the two can hold an ask, and then cut it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    /// The host has stored the sealed line, and the witness has not seen it.
    Sealed,
    /// The witness has it in hand.
    Sent,
    /// The witness has answered, and the host has not heard.
    Answered,
    /// The host has the answer in hand.
    Heard,
}

#[derive(Default)]
struct Wire {
    witness: String,
    hold_at: Option<Step>,
    is_holding: bool,
    /// Each line that was posted, and every answer that it got.
    answers: HashMap<String, Vec<String>>,
}

fn relay(wire: &Mutex<Wire>, mut host: TcpStream) -> Option<()> {
    let (mut reader, mut head) = (BufReader::new(&host), String::new());
    while !head.ends_with("\r\n\r\n") {
        reader.read_line(&mut head).ok().filter(|read| *read > 0)?;
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut line = String::new();
    reader.take(length.unwrap_or(0)).read_to_string(&mut line).ok()?;
    let pass = |step| {
        if line.is_empty() || wire.lock().unwrap().hold_at != Some(step) {
            return Some(());
        }
        wire.lock().unwrap().is_holding = true;
        eventually("the cut", || wire.lock().unwrap().hold_at.is_none().then_some(()));
        None
    };
    pass(Step::Sealed)?;
    let address = wire.lock().unwrap().witness.clone();
    let mut witness = TcpStream::connect(address).ok()?;
    write!(witness, "{}\r\nconnection: close\r\n\r\n{line}", head.trim_end()).ok()?;
    pass(Step::Sent)?;
    let mut response = String::new();
    witness.read_to_string(&mut response).ok()?;
    if !line.is_empty() {
        let answer = response.split_once("\r\n\r\n")?.1.to_owned();
        wire.lock().unwrap().answers.entry(line.clone()).or_default().push(answer);
    }
    pass(Step::Answered)?;
    host.write_all(response.as_bytes()).ok()?;
    pass(Step::Heard)
}

struct Pair {
    host: Home,
    other: Home,
    witness: Option<Serving>,
    wire: Arc<Mutex<Wire>>,
    url: String,
}

impl Pair {
    fn new() -> Self {
        let (listener, wire) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<_>>::default());
        let (url, shared) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::clone(&wire));
        std::thread::spawn(move || {
            for host in listener.incoming().flatten() {
                let wire = Arc::clone(&shared);
                std::thread::spawn(move || relay(&wire, host));
            }
        });
        let mut pair = Self { host: Home::new(), other: Home::new(), witness: None, wire, url };
        pair.start_witness();
        pair
    }

    fn start_witness(&mut self) {
        let (witness, address) = self.other.witness(self.host.run(&["key"]).ok().out.trim());
        (self.witness, self.wire.lock().unwrap().witness) = (Some(witness), address);
    }

    fn new_game(&self) -> String {
        self.host.new_game("tabletop-1859", &["--witness", &self.url])
    }

    /// Returns when the ask has got to that step.
    fn order_until(&self, game: &str, orders: &str, step: Step) -> Child {
        self.wire.lock().unwrap().hold_at = Some(step);
        self.host.write("orders", orders);
        let side = self.host.position(game)["to_move"].as_str().unwrap().to_owned();
        let mut command = self.host.command(&["order", game, "--as", &side, "orders"]);
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the ask", || self.wire.lock().unwrap().is_holding.then_some(()));
        child
    }

    fn cut(&self) {
        let mut wire = self.wire.lock().unwrap();
        (wire.hold_at, wire.is_holding) = (None, false);
    }

    fn lines(&self, game: &str) -> Vec<Value> {
        serde_json::from_value(self.host.run(&["export", game, "--json"]).json()).unwrap()
    }

    fn audit(&self, game: &str) -> crate::support::Ran {
        self.host.pipe(&["verify", "-", "--ask-witness"], self.host.verified(game))
    }
}

#[test]
fn whichever_is_killed_at_whatever_step_no_ask_has_two_answers_and_no_order_is_lost() {
    let mut pair = Pair::new();
    let (game, mut sent) = (pair.new_game(), Vec::new());
    pair.host.run(&["backup", "old.db"]).ok();
    for step in [Step::Sealed, Step::Sent, Step::Answered, Step::Heard] {
        for (kill_host, kill_witness) in [(true, false), (false, true), (true, true)] {
            sent.push(format!("roll 9d6 for try {}", sent.len()));
            let mut host = pair.order_until(&game, sent.last().unwrap(), step);
            if kill_host {
                host.kill().unwrap();
            }
            pair.witness.take_if(|_| kill_witness);
            pair.cut();
            assert!(host.wait().unwrap().success() || kill_host, "{step:?}");
            if kill_witness {
                pair.start_witness();
            }
            let _serving = pair.host.serve();
            eventually("the dice", || pair.lines(&game).last()?.get("witnessed").cloned());
        }
    }
    let (record, lines) = (pair.host.verified(&game), pair.lines(&game));
    let thrown: Vec<_> = lines.iter().filter(|line| line.get("throws").is_some()).collect();
    assert_eq!(thrown.iter().map(|line| line["text"].as_str().unwrap()).collect::<Vec<_>>(), sent);
    for (line, answers) in &pair.wire.lock().unwrap().answers {
        let next = record.lines().position(|it| it == line).unwrap() + 1;
        let recorded = lines[next]["witnessed"].to_string();
        assert!(answers.iter().all(|it| *it == recorded), "{answers:?}");
    }
    pair.audit(&game).expect(0, "asked for dice 12 times, and the record hides none");

    pair.host.environment.push(("RISORGIMENTO_DB", "new.db".to_owned()));
    pair.host.run(&["restore", "old.db"]).ok();
    assert!(pair.host.verified(&game).starts_with(&record));
}

#[test]
fn a_host_who_copies_an_old_database_into_place_gets_no_dice_and_is_named() {
    let mut pair = Pair::new();
    let game = pair.new_game();
    let side = pair.host.position(&game)["to_move"].as_str().unwrap().to_owned();
    pair.host.run(&["backup", "old.db"]).ok();
    pair.host.order(&game, &side, "roll 2d6 for Magenta").expect(0, "Throw 1");
    pair.host.environment.push(("RISORGIMENTO_DB", "old.db".to_owned()));
    pair.host.order(&game, &side, "roll 2d6 for luck").expect(0, "already answered other orders");
    pair.audit(&game).expect(1, "does NOT agree").expect(1, "roll 2d6 for Magenta");
    pair.host.run(&["games"]).expect(0, "waiting for its witness");
    pair.host.run(&["doctor"]).expect(2, &format!("game {game} has waited"));
}

#[test]
fn a_witness_that_hangs_holds_up_no_other_game_of_a_running_bot() {
    let (pair, mut second) = (Pair::new(), Pair::new());
    let (_witness, address) = second.other.witness("anyone");
    second.wire.lock().unwrap().witness = address;
    let games = [pair.new_game(), pair.host.new_game("tabletop-1859", &["--witness", &second.url])];
    let mut first = pair.order_until(&games[0], "rally", Step::Sealed);
    second.host = pair.host;
    let mut other = second.order_until(&games[1], "rally", Step::Sealed);
    for host in [&mut first, &mut other] {
        host.kill().unwrap();
        host.wait().unwrap();
    }
    second.cut();
    let serving = second.host.serve();
    eventually("the dice", || second.lines(&games[1]).last()?.get("witnessed").cloned());
    assert_eq!(second.lines(&games[0]).last().unwrap()["type"], "sealed");
    assert!(serving.stop());
    pair.wire.lock().unwrap().hold_at = None;
}

#[test]
fn the_setting_gives_new_games_the_witness_and_doctor_says_how_to_mend_it() {
    let mut pair = Pair::new();
    let (setting, key) = (format!("witness = '{}/'", pair.url), pair.other.run(&["key", "--json"]));
    let key = key.json()["key"].as_str().unwrap().to_owned();
    pair.host.set(&setting);
    pair.host.run(&["doctor"]).expect(0, &format!("serves this host, and its key is {key}"));
    pair.host.run(&["new", "custoza-1848"]).expect(0, &key);
    pair.host.run(&["new", "custoza-1848", "--witness", "none"]).expect(0, "has no witness");
    pair.host.run(&["new", "milazzo"]).expect(0, "has no witness");
    pair.host.run(&["new", "milazzo", "--witness", &pair.url]).expect(2, "hands");
    pair.host.run(&["witness", "--listen=127.0.0.1:0", "--host=anyone"]).expect(2, "needs its own");

    let mut stranger = Home::new();
    stranger.set(&setting);
    let own_key = stranger.run(&["key"]).out;
    stranger.run(&["doctor"]).expect(2, &format!("--host {}", own_key.trim()));
    stranger.run(&["new", "custoza-1848"]).expect(2, "does not serve this host");
    assert!(pair.witness.take().unwrap().stop());
    pair.host.run(&["doctor"]).expect(2, "cannot be reached");
}
