//! The board's server on loopback, asked as a page would ask it, and as a page never would.

mod club;

use super::Server;
use super::server::PATIENCE;
use crate::referee::{Club, Moderator, ModeratorAction};
use crate::report::Grant;
use crate::testing::*;
use serde_json::{Value, json};
use std::net::{Ipv4Addr, SocketAddr};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_util::sync::{CancellationToken, DropGuard};

struct Site {
    club: TestClub,
    game: String,
    address: SocketAddr,
    client: reqwest::Client,
    _running: DropGuard,
}

impl Site {
    async fn of(scenario: Arc<dyn crate::game::Scenario>) -> Self {
        let moderators =
            vec![Moderator { name: "The secretary".into(), accounts: vec![secretary()] }];
        let board = Some("https://board.test".to_owned());
        let club = TestClub::new(Club { moderators, board, ..Club::default() }).await;
        let server = Server::bind(&club.referee, (Ipv4Addr::LOCALHOST, 0).into()).await.unwrap();
        let (game, address, stop) =
            (club.begin(scenario).await, server.address, CancellationToken::new());
        tokio::spawn(server.run(stop.clone()));
        let client =
            reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap();
        Self { club, game, address, client, _running: stop.drop_guard() }
    }

    async fn link(&self, seat: Seat) -> String {
        let grant = self.club.state(&self.game).await.grant(seat);
        self.club.referee.mint(Some(&players()[seat]), &grant).await.unwrap()
    }

    async fn post(&self, path: &str, secret: &str, body: Value) -> (u16, Value) {
        let request = self.client.post(format!("http://{}/api/{path}", self.address));
        let answer = request.bearer_auth(secret).json(&body).send().await.unwrap();
        (answer.status().as_u16(), answer.json().await.unwrap())
    }

    async fn check(&self, files: &[&[u8]]) -> Value {
        let listed: Vec<_> = files.iter().map(|file| ("kept", file.len())).collect();
        let contents = format!("{}\n", json!({ "files": listed, "seal": "" }));
        let request = self.client.post(format!("http://{}/api/check", self.address));
        let sent = [contents.into_bytes(), files.concat()].concat();
        request.body(sent).send().await.unwrap().json().await.unwrap()
    }

    async fn ok(&self, secret: &str, call: Value) -> Value {
        let (status, answer) = self.post("call", secret, call).await;
        assert_eq!(status, 200, "{answer}");
        answer
    }

    async fn status(&self, secret: &str) -> u16 {
        self.post("call", secret, json!({ "call": "page" })).await.0
    }

    async fn step(&self) -> u32 {
        self.club.state(&self.game).await.game.progress.lines
    }

    async fn sending(&self, text: &str) -> Value {
        json!({ "call": "give", "id": fresh_id(), "step": self.step().await, "sending": { "text": text } })
    }

    /// Drafts these orders, and gives the call that would confirm them.
    async fn drafted(&self, secret: &str, text: &str, ends_turn: bool) -> Value {
        let page = self.ok(secret, json!({ "call": "page" })).await;
        let draft = json!({ "call": "draft", "step": page["step"], "revision": page["revision"], "text": text });
        let revision = &self.ok(secret, draft).await["revision"];
        let sending = json!({ "draft": { "revision": revision, "ends_turn": ends_turn } });
        json!({ "call": "give", "id": fresh_id(), "step": page["step"], "sending": sending })
    }

    /// A link for a spectator whom both players have agreed to, from that spectator's first report.
    async fn spectator(&self) -> String {
        self.club.accepted(&self.game, A, "watch fan@game.test").await;
        self.club.accepted(&self.game, B, "agree watch").await;
        self.club.accepted(&self.game, A, "draw").await;
        let letters = self.club.letters().await;
        let (_, letter) = letters.iter().find(|(to, _)| to == "fan@game.test").unwrap();
        let fan = mail("fan@game.test");
        self.club.referee.mint(Some(&fan), letter.grant.as_ref().unwrap()).await.unwrap()
    }

    /// All that a link can be told without changing anything.
    async fn everything(&self, secret: &str) -> String {
        let calls = [
            json!({ "call": "page" }),
            json!({ "call": "papers" }),
            json!({ "call": "past", "line": self.step().await }),
            json!({ "call": "overlay", "overlay": "threats" }),
            json!({ "call": "menu", "lines": [], "path": [] }),
            json!({ "call": "forecast", "lines": ["done"] }),
        ];
        let mut told = String::new();
        for call in calls {
            told += &self.post("call", secret, call).await.1.to_string();
        }
        told
    }
}

#[tokio::test]
async fn orders_keep_their_channel_name_the_door_and_are_given_once() {
    let site = Site::of(goito()).await;
    let link = site.link(A).await;
    let give = site.drafted(&link, "I Corps marches to Goito", false).await;
    let [anna, _] = players();
    let draft = crate::referee::drafts::read(&site.club.referee, &site.game, &anna, None);
    assert_eq!(draft.await.unwrap().lines, ["march I to Goito"]);
    let mut other_tab = give.clone();
    other_tab["id"] = "another".into();
    let before = site.step().await;
    tokio::join!(site.post("call", &link, give.clone()), site.post("call", &link, give.clone()));
    assert_eq!(site.ok(&link, give).await, json!({}));
    assert_eq!(site.post("call", &link, other_tab).await.0, 409);
    assert_eq!(site.step().await, before + 1);
    has(&site.club.verified(&site.game).await, r#""via":"mail","door":"web""#);
    has(&site.club.told(&players()[A]).await, "carried out");

    site.club.accepted(&site.game, B, "draw").await;
    assert_eq!(site.club.verified(&site.game).await.matches(r#""door""#).count(), 1);
}

#[tokio::test]
async fn a_link_lasts_until_its_seats_next_turn_and_then_only_asks_for_another() {
    let site = Site::of(goito()).await;
    let link = site.link(A).await;
    let given = site.ok(&link, site.drafted(&link, "", true).await).await;
    assert_eq!(site.status(&link).await, 200);
    site.club.accepted(&site.game, B, "done").await;
    assert_eq!(site.status(&link).await, 410);
    assert_eq!(site.post("call", &link, site.sending("done").await).await.0, 410);
    let costly = json!({ "call": "menu", "lines": [], "path": vec![0; 40] });
    futures_util::future::join_all((0..20).map(|_| site.post("call", &link, costly.clone()))).await;
    assert_eq!(site.status(&site.link(A).await).await, 200);

    // The page that gave the orders goes on, for a while.
    let successor = given["successor"].as_str().unwrap();
    assert_eq!(site.status(successor).await, 200);
    site.club.skip(SignedDuration::from_hours(13));
    assert_eq!(site.status(successor).await, 410);

    let link = site.link(A).await;
    site.club.accepted(&site.game, A, "newcode").await;
    site.club.letters().await;
    let mut statuses = Vec::new();
    for _ in 0..6 {
        let (status, answer) = site.post("call", &link, json!({ "call": "renew" })).await;
        assert!(!answer.to_string().contains(['@', '#']));
        statuses.push(status);
    }
    assert_eq!(statuses, [200, 200, 200, 200, 200, 409]);
    let (letters, grant) = (site.club.letters().await, site.club.state(&site.game).await.grant(A));
    assert_eq!(letters.len(), 5);
    assert!(
        letters.iter().all(|(to, it)| to == "a@game.test" && it.grant.as_ref() == Some(&grant))
    );
}

#[tokio::test]
async fn a_new_code_links_off_a_replacement_and_a_restore_each_end_a_link() {
    let site = Site::of(goito()).await;
    let (club, game) = (&site.club, &site.game);
    for order in ["newcode", "Links off, please"] {
        let link = site.link(A).await;
        club.accepted(game, A, order).await;
        assert_eq!(site.status(&link).await, 410, "{order}");
    }
    assert!(club.referee.mint(Some(&players()[A]), &Grant::Games).await.is_err());
    club.accepted(game, A, "links on").await;

    let (link, other) = (site.link(A).await, site.link(B).await);
    let replace =
        |to| ModeratorAction::Replace { side: "austrian".into(), player: Player::Person(to) };
    club.moderate(game, replace(mail("new@game.test"))).await.unwrap();
    assert_eq!((site.status(&link).await, site.status(&other).await), (410, 200));
    assert_eq!(site.post("call", &link, json!({ "call": "renew" })).await.0, 409);
    club.moderate(game, replace(players()[A].clone())).await.unwrap();
    assert_eq!(site.status(&link).await, 410);

    let folder = tempfile::tempdir().unwrap();
    let backup = folder.path().join("backup");
    crate::backup::write(&club.referee.store, &backup).await.unwrap();
    let later = site.link(A).await;
    crate::backup::restore(&club.referee, &backup, &[]).await.unwrap();
    assert_eq!((site.status(&other).await, site.status(&later).await), (410, 410));
    assert!(!String::from_utf8_lossy(&std::fs::read(backup).unwrap()).contains(&other));
}

#[tokio::test]
async fn only_the_seats_own_link_sees_its_hand_or_gives_its_orders() {
    let site = Site::of(registry::bundled("calatafimi").unwrap()).await;
    let (spectator, game) = (site.spectator().await, site.club.state(&site.game).await.game);
    let mover = game.side_on_move();
    let hand = |seat: Seat| game.position(seat.into())["hand"].as_array().unwrap().clone();
    let secret_cards = hand(mover).into_iter().filter(|card| !hand(mover.other()).contains(card));
    // The crib's examples name some cards to everyone.
    let crib = site.club.referee.templates.crib(&*game.scenario);
    let cards: Vec<_> = secret_cards
        .map(|card| card.as_str().unwrap().to_owned())
        .filter(|card| !crib.contains(card))
        .collect();
    let (own, other) = (site.link(mover).await, site.link(mover.other()).await);
    has(&site.everything(&own).await, &cards[0]);

    let play = format!("play {}", cards[0]);
    let (step, side) = (site.step().await, game.scenario.side(mover).to_owned());
    let draft = json!({ "call": "draft", "step": step, "revision": 0, "text": play });
    for outsider in ["", "key-0123", &other, &spectator] {
        let told = site.everything(outsider).await;
        assert!(cards.iter().all(|card| !told.contains(card)), "{outsider}");
        assert_ne!(site.post("call", outsider, draft.clone()).await.0, 200);
        site.post("call", outsider, site.sending(&play).await).await;
        assert_eq!(site.step().await, step);
    }
    let player = Player::Person(mail("new@game.test"));
    site.club.moderate(&site.game, ModeratorAction::Replace { side, player }).await.unwrap();
    assert!(!site.everything(&own).await.contains(&cards[0]));
    assert_eq!(site.post("call", &own, site.sending(&play).await).await.0, 410);
}

#[tokio::test]
async fn looking_changes_nothing_and_sends_nothing() {
    let site = Site::of(goito()).await;
    let link = site.link(A).await;
    let stamp = || site.ok(&link, json!({ "call": "stamp" }));
    let (before, code) = (stamp().await, site.club.code(&site.game, A).await);
    has(&site.everything(&link).await, "Goito");
    assert_eq!((stamp().await, site.club.code(&site.game, A).await), (before, code));
    assert!(site.club.letters().await.is_empty());
}

#[tokio::test]
async fn links_are_taken_out_of_talk_phrases_notes_and_reasons() {
    let site = Site::of(registry::bundled("tabletop-1848").unwrap()).await;
    let (club, secret) = (&site.club, site.link(A).await);
    let url = format!("https://board.test/#{secret}");
    let invited = club.invite(goito()).await;
    for seat in Seat::BOTH {
        club.accepted(&invited, seat, &format!("join see {url}")).await;
    }
    let (wrapped, bare) = (url.replace('#', "%23"), secret.to_uppercase());
    club.accepted(&site.game, A, &format!("note <{url}>\nsay look: {wrapped} or {bare}")).await;
    let ruling = crate::referee::Ruling {
        game: site.game.clone(),
        action: ModeratorAction::Pause,
        reason: url,
    };
    club.referee.moderate("1", &Moderator::host(), &ruling).await.unwrap();
    let told = [
        club.told(&players()[B]).await,
        club.verified(&site.game).await,
        club.verified(&invited).await,
    ];
    for text in told {
        has(&text, "(link removed)");
        assert!(!text.to_lowercase().contains(&secret), "{text}");
    }
}

#[tokio::test]
async fn oversized_slow_and_frequent_requests_are_refused_and_starve_nobody() {
    let site = Site::of(goito()).await;
    let (greedy, other) = (site.link(A).await, site.link(B).await);
    let head = |length: usize| {
        format!(
            "POST /api/call HTTP/1.1\r\nHost: b\r\nAuthorization: Bearer {greedy}\r\nContent-Length: {length}\r\n\r\n"
        )
    };
    let mut callers = Vec::new();
    for begun in [head(1 << 30), head(10) + "{", "POST /api/call HTTP/1.1\r\nHo".to_owned()] {
        let mut caller = TcpStream::connect(site.address).await.unwrap();
        caller.write_all(begun.as_bytes()).await.unwrap();
        callers.push(caller);
    }
    assert_eq!(site.status(&other).await, 200);
    for (mut caller, status) in callers.into_iter().zip(["413", "408", ""]) {
        let mut answer = String::new();
        let closed = tokio::time::timeout(PATIENCE * 30, caller.read_to_string(&mut answer));
        closed.await.unwrap().unwrap();
        has(&answer, status);
    }

    let costly = json!({ "call": "menu", "lines": [], "path": vec![9_999; 40] });
    let flood = (0..40).map(|_| site.post("call", &greedy, costly.clone()));
    let flood = futures_util::future::join_all(flood).await;
    assert!(flood.iter().any(|(status, _)| *status == 429));
    assert_eq!(site.status(&other).await, 200);
    assert_eq!(site.post("call", &other, json!({ "call": "past", "line": -1 })).await.0, 400);
    for line in [0, u32::MAX] {
        site.ok(&other, json!({ "call": "past", "line": line })).await;
    }
}

#[tokio::test]
async fn my_games_puts_first_those_that_wait_and_opens_only_its_holders_seats() {
    let site = Site::of(goito()).await;
    let (club, later) = (&site.club, site.club.begin(goito()).await);
    club.skip(SignedDuration::from_hours(1));
    club.accepted(&later, A, "done").await;
    let grant = club.send(&later, A, "My games").await.letter.grant.unwrap();
    let link = club.referee.mint(Some(&players()[A]), &grant).await.unwrap();
    let games = &site.ok(&link, json!({ "call": "page" })).await["games"];
    assert_eq!([&games[0]["game"], &games[1]["game"]], [&json!(site.game), &json!(later)]);
    assert!(games[0]["awaited"] == true && games[0]["due"].is_string());
    let open = json!({ "call": "open", "game": later });
    let opened = site.ok(&link, open.clone()).await;
    assert_eq!(
        site.ok(opened["secret"].as_str().unwrap(), json!({ "call": "page" })).await["seat"],
        0
    );

    let strangers = club.referee.mint(Some(&secretary()), &Grant::Games).await.unwrap();
    for other in [strangers, site.link(A).await] {
        assert_eq!(site.post("call", &other, open.clone()).await.0, 409);
    }
}

#[tokio::test]
async fn the_desk_shows_a_late_game_and_is_for_moderators_alone() {
    let site = Site::of(goito()).await;
    site.club.pass_hours(24 * 5).await;
    let letters = site.club.letters().await;
    let (_, alert) = letters.iter().find(|(to, _)| *to == secretary().address).unwrap();
    let mint = async |holder| {
        site.club.referee.mint(Some(&holder), alert.grant.as_ref().unwrap()).await.unwrap()
    };
    let desk = mint(secretary()).await;
    assert_eq!(
        site.ok(&desk, json!({ "call": "page" })).await["games"][0]["troubles"],
        json!(["late"])
    );
    let act = json!({ "game": site.game, "verb": "extend", "time": "2 days", "reason": "Illness" });
    let rule = json!({ "call": "rule", "id": "1", "act": act });
    for outsider in [site.link(A).await, mint(players()[A].clone()).await] {
        assert_ne!(site.post("call", &outsider, rule.clone()).await.0, 200);
    }
    for _ in 0..2 {
        site.ok(&desk, rule.clone()).await;
    }
    assert_eq!(site.club.verified(&site.game).await.matches("Illness").count(), 1);
    assert_eq!(site.ok(&desk, json!({ "call": "page" })).await["games"][0]["troubles"], json!([]));
}

#[tokio::test]
async fn the_checker_gives_verifys_verdict() {
    let site = Site::of(goito()).await;
    site.club.accepted(&site.game, A, MARCH).await;
    let record = site.club.verified(&site.game).await;
    let check = async |texts: &[&str]| {
        site.check(&texts.iter().map(|text| text.as_bytes()).collect::<Vec<_>>()).await
    };
    let page = crate::report::replay_page(&site.club.referee.templates, &record).unwrap();
    let mail = format!(
        "From: bot@game.test\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nA report.\n\
         --b\nContent-Disposition: attachment; filename=record-x.jsonl\n\n{record}\n--b--\n"
    );
    assert_eq!(check(&[&record, &record.replace('\n', "\r\n"), &page, &mail]).await["valid"], true);
    assert_eq!(check(&[&mail.replace(MARCH, "march I to Goito")]).await["valid"], false);
    has(check(&["From: a@game.test"]).await["error"].as_str().unwrap(), "a mail with no record");
    has(check(&["%PDF-1.4"]).await["error"].as_str().unwrap(), "is a PDF");
}

#[tokio::test]
async fn a_shared_link_needs_both_players_and_either_can_withdraw_it() {
    let site = Site::of(goito()).await;
    let (club, game, seat) = (&site.club, &site.game, site.link(A).await);
    let share = json!({ "call": "share" });
    let shared = async || {
        club.accepted(game, A, "Watch link").await;
        assert_eq!(site.post("call", &seat, share.clone()).await.0, 409);
        has(&club.told(&players()[B]).await, "anyone with a link");
        club.accepted(game, B, "agree watch").await;
        let url = site.ok(&seat, share.clone()).await;
        url["url"].as_str().unwrap().split_once('#').unwrap().1.to_owned()
    };
    let first = shared().await;
    club.accepted(game, B, "say Good luck").await;
    let told = site.everything(&first).await;
    assert!(told.contains("Goito") && !told.contains("Good luck") && !told.contains("@game.test"));
    let done = site.sending("done").await;
    for call in [done, share.clone(), json!({ "call": "renew" }), json!({ "call": "send_games" })] {
        assert_eq!(site.post("call", &first, call).await.0, 409);
    }

    club.accepted(game, B, "watch link off").await;
    assert_eq!(site.status(&first).await, 401);
    let second = shared().await;
    assert_eq!((site.status(&first).await, site.status(&second).await), (401, 200));
    let player = Player::Person(mail("new@game.test"));
    club.moderate(game, ModeratorAction::Replace { side: "italian".into(), player }).await.unwrap();
    assert_eq!(site.status(&second).await, 401);
    assert_eq!(site.ok(&seat, json!({ "call": "page" })).await["talk"], json!([]));
}

#[tokio::test]
async fn the_board_keeps_the_latest_talk() {
    let site = Site::of(goito()).await;
    for words in (1..=8).map(|n| n.to_string()).chain(["é".repeat(300) + "\n" + &"è".repeat(301)])
    {
        site.club.accepted(&site.game, B, &format!("say {words}")).await;
    }
    let talk = &site.ok(&site.link(A).await, json!({ "call": "page" })).await["talk"];
    assert_eq!(talk[0], json!({ "seat": 1, "turn": 1, "text": "2" }));
    assert!(talk[7]["text"].as_str().unwrap().ends_with("è…"));
}

#[tokio::test]
async fn a_servers_own_moderator_has_a_desk_for_that_server_and_an_hour() {
    let site = Site::of(goito()).await;
    let grant =
        Grant::ServerDesk { scope: "100".into(), place: "101".into(), name: "Carla".into() };
    let desk = site.club.referee.mint(Some(&mail("carla@game.test")), &grant).await.unwrap();
    assert_eq!(site.ok(&desk, json!({ "call": "page" })).await["games"], json!([]));
    let act = json!({ "game": site.game, "verb": "pause", "reason": "Why not" });
    let rule = json!({ "call": "rule", "id": "1", "act": act });
    for call in [rule, json!({ "call": "review", "game": site.game }), json!({ "call": "renew" })] {
        assert_eq!(site.post("call", &desk, call).await.0, 409);
    }
    site.club.skip(SignedDuration::from_mins(61));
    assert_eq!(site.status(&desk).await, 410);
}

#[tokio::test]
async fn a_change_to_a_campaigns_draft_works_out_no_reach() {
    let site = Site::of(registry::bundled("custoza-1866").unwrap()).await;
    let link = site.link(A).await;
    let page = site.ok(&link, json!({ "call": "page" })).await;
    let order = &page["menu"]["items"][0]["menu"]["items"][0]["order"];
    let draft = json!({ "call": "draft", "step": page["step"], "revision": 0, "text": order });
    let next = &site.ok(&link, draft).await["menu"]["items"][0];
    assert!(next["spot"]["touch"] == "piece" && next["menu"].is_null());
    let reach = site.ok(&link, json!({ "call": "menu", "lines": [order], "path": [0] })).await;
    assert_eq!(reach, site.ok(&link, json!({ "call": "page" })).await["menu"]["items"][0]["menu"]);
}

#[test]
fn a_public_address_must_be_https() {
    let settle = |url: &str| {
        let file: super::SettingsFile =
            toml::from_str(&format!("listen = 'localhost:80'\nurl = '{url}'")).unwrap();
        file.settle().ok().map(|settings| settings.url)
    };
    assert_eq!(settle(" HTTPS://Board.test/club/ ").as_deref(), Some("https://board.test/club"));
    assert!(settle("http://127.0.0.1:80").is_some());
    assert_eq!(
        ["http://board.test", "board.test", "https://board.test/#a"].map(settle),
        [None, None, None]
    );
}

#[tokio::test]
async fn in_the_fog_no_link_is_told_of_a_march_that_its_side_has_not_seen() {
    let scenario = registry::with_fog(registry::bundled("custoza-1866").unwrap(), true).unwrap();
    let told = async |march: &str| {
        let site = Site::of(Arc::clone(&scenario)).await;
        let spectator = site.spectator().await;
        site.club.accepted(&site.game, A, march).await;
        let mut told = Vec::new();
        for link in [site.link(A).await, site.link(B).await, spectator] {
            let page = site.ok(&link, json!({ "call": "page" })).await;
            let past = site.ok(&link, json!({ "call": "past", "line": u32::MAX })).await;
            let papers = site.ok(&link, json!({ "call": "papers" })).await;
            let threats = site.ok(&link, json!({ "call": "overlay", "overlay": "threats" })).await;
            told.push(json!([
                page["map"],
                page["still"],
                page["beats"],
                past,
                papers["log"],
                papers["forces"],
                threats
            ]));
        }
        told
    };
    let east = told("march VII to Grezzana staff").await;
    let north = told("march VII to Caldiero staff").await;
    assert!(east[0] != north[0]);
    assert!(east[1..] == north[1..]);
}
