//! What each kind of link may ask of the club.

use super::*;
use crate::referee::{Code, Purpose, codes};
use crate::store::members;
use base64::prelude::{BASE64_STANDARD, Engine};

impl Site {
    async fn own_page(&self, seat: Seat) -> String {
        self.club.referee.mint(Some(&players()[seat]), &Grant::Games).await.unwrap()
    }

    async fn asks(&self, secret: &str, text: &str) -> (u16, Value) {
        loop {
            let call = json!({ "call": "club", "id": fresh_id(), "text": text });
            match self.post("call", secret, call).await {
                (429, _) => tokio::time::sleep(std::time::Duration::from_millis(200)).await,
                answer => return answer,
            }
        }
    }

    async fn granted(&self, secret: &str, text: &str) -> Value {
        let (status, answer) = self.asks(secret, text).await;
        assert_eq!(status, 200, "{text}: {answer}");
        answer
    }
}

#[tokio::test]
async fn each_link_asks_the_club_only_for_what_is_its_own() {
    let site = Site::of(goito()).await;
    let (seat, member, spectator) =
        (site.link(A).await, site.own_page(A).await, site.spectator().await);
    let mint = async |grant| site.club.referee.mint(Some(&secretary()), &grant).await.unwrap();
    let (desk, moderators_own) = (mint(Grant::Desk).await, mint(Grant::Games).await);
    site.club.letters().await;
    let accounts = ["move to x@game.test", "link discord", "forget me for good", "name Mallory"];
    let finding = ["offer calatafimi", "take offer 12345", "rematch abc123", "profile"];
    let moderating = ["late", "announce Hello", "holiday for 3 days", "tell game abc123 Hello"];
    let forbidden = [
        (&seat, [&accounts[..], &finding, &moderating].concat()),
        (&spectator, [&accounts[..], &["rematch", "tell moderators Hello", "standings"]].concat()),
        (&desk, [&accounts[..], &finding, &["tournament enter Cup"]].concat()),
        (&member, [&moderating[..], &["confirm K7QF-2M9X"]].concat()),
        (&moderators_own, moderating.to_vec()),
    ];
    for (link, requests) in forbidden {
        for text in requests {
            let (_, answer) = site.asks(link, text).await;
            assert_eq!(answer["error"], "This link cannot ask for that.", "{text}");
        }
    }
    assert_eq!(site.asks(&moderators_own, "tournament new Cup: scenario calatafimi").await.0, 409);
    assert!(site.club.letters().await.is_empty());

    site.granted(&seat, &format!("tell moderators He stalls, see {seat}")).await;
    let heard = &site.granted(&desk, "late").await["data"]["messages"][0];
    assert_eq!(heard["text"], "He stalls, see (link removed)");
    assert_eq!(heard["game"], *site.game);

    site.club.accepted(&site.game, A, "newcode").await;
    for (link, text) in [(&seat, "rematch"), (&member, "profile")] {
        assert_eq!(site.asks(link, text).await.0, 410);
    }
}

#[tokio::test]
async fn a_members_link_cannot_change_the_account_until_its_mailbox_confirms() {
    let site = Site::of(goito()).await;
    site.club.accepted(&site.game, A, "resign").await;
    let (link, [anna, _]) = (site.own_page(A).await, players());
    site.club.letters().await;
    for text in ["move to x@game.test", "link discord", "forget me for good"] {
        assert_eq!(site.granted(&link, text).await["data"], Value::Null);
        let [(to, letter)] = &site.club.letters().await[..] else { panic!("{text}") };
        let (tx, code) = (&mut site.club.referee.store.read().await.unwrap(), &letter.code);
        let code = Code::parse(code.as_ref().unwrap()).unwrap();
        let purpose = codes::look_up(tx, &code).await.unwrap().unwrap().purpose;
        assert!(matches!(purpose, Purpose::Club { request: Some((asked, _)) } if asked == text));
        assert_eq!(*to, anna.address);
        assert_eq!(members::find(tx, &anna).await.unwrap().unwrap().accounts.len(), 1);
    }
}

#[tokio::test]
async fn a_servers_link_sees_no_other_club_and_changes_no_account() {
    let site = Site::of(goito()).await;
    let by_mail = site.own_page(A).await;
    site.granted(&by_mail, "name Anna").await;
    let offer = &site.granted(&by_mail, "offer calatafimi").await["data"]["offer"];
    let grant =
        Grant::ServerGames { scope: "100".into(), place: Some("101".into()), welcome: Some(true) };
    let carla = Account::parse("discord:3").unwrap();
    let link = site.club.referee.mint(Some(&carla), &grant).await.unwrap();
    for text in ["offers", "standings", "members"] {
        assert!(!site.granted(&link, text).await.to_string().contains("Anna"), "{text}");
    }
    for text in [&format!("take offer {offer}"), "link a@game.test", "forget me for good"] {
        assert_eq!(site.asks(&link, text).await.0, 409, "{text}");
    }
    assert_eq!(site.granted(&link, "offer calatafimi").await["data"]["on_discord"], true);
    assert_eq!(site.post("call", &link, json!({ "call": "renew" })).await.0, 409);
}

#[tokio::test]
async fn a_tournament_is_held_from_the_board_and_its_archive_passes_the_checker() {
    let site = Site::of(goito()).await;
    let desk = site.club.referee.mint(Some(&secretary()), &Grant::Desk).await.unwrap();
    let links = [site.own_page(A).await, site.own_page(B).await];
    site.granted(&desk, "tournament new Cup\nscenario tabletop-1866\nopen").await;
    for link in &links {
        assert_eq!(site.granted(link, "tournament enter Cup").await["data"]["entered"], true);
    }
    site.granted(&desk, "tournament start Cup").await;
    site.granted(&links[1], "tournament withdraw Cup").await;
    let file = &site.granted(&links[0], "tournament archive Cup").await["file"];
    let archive = BASE64_STANDARD.decode(file[1].as_str().unwrap()).unwrap();
    assert_eq!(site.check(&[&archive]).await["valid"], true);
    has(site.check(&[&archive[..archive.len() / 2]]).await["error"].as_str().unwrap(), "cut short");
    let swollen = crate::web::assets::gzip(&" ".repeat(17 << 20));
    has(site.check(&[&swollen]).await["error"].as_str().unwrap(), "too large");
}
