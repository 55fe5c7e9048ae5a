//! The players' page is a script. docs/developers/testing.md says how it is written and made again.

use super::{Item, Page, top};
use crate::cli::verify;
use crate::mail::{MailSettings, Outcome, PostOffice, Received};
use crate::outbox::Parcel;
use crate::referee::{Club, NewGame, Verdict};
use crate::report::one_line;
use crate::testing::{Letter, Player, Templates, TestClub, fresh_id, mail, registry, secrets};
use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;
use std::collections::BTreeMap;

const PLAYERS: [&str; 2] = ["anna@example.org", "bruno@example.org"];
const MOST_DICE_TRIED: u32 = 100;

struct Playing {
    room: TestClub,
    office: PostOffice,
    folder: tempfile::TempDir,
    /// Each player's newest letter.
    latest: BTreeMap<String, Letter>,
    /// Every letter so far, for whoever must mend the page.
    told: String,
    /// The page's pictures, each with the letter that it is from.
    pictures: Vec<(String, Letter)>,
}

/// Where the game and the page part.
struct Parting {
    item: usize,
    why: String,
    told: String,
}

/// Whether the text has these words, where `…` stands for any that are left out.
fn says(text: &str, quote: &str) -> bool {
    let code = Regex::new(r"\b[0-9A-Z]{4}-[0-9A-Z]{4}\b").unwrap();
    let [text, quote] =
        [text, quote].map(|it| code.replace_all(&one_line(it), "CODE").into_owned());
    let mut parts = quote.split('…').map(str::trim);
    parts.try_fold(text.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

impl Playing {
    async fn invited(dice: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let room = TestClub::new(Club::default()).await;
        let office = PostOffice::new(&room.app, MailSettings::offline(folder.path()));
        let players = PLAYERS.map(|address| Player::Person(mail(address)));
        let scenario = registry::bundled("custoza-1866").unwrap();
        let new = NewGame::new(scenario, players, room.referee.club.terms);
        room.create_with(new, secrets(&dice.to_string(), "deck")).await;
        let (latest, told, pictures) = Default::default();
        let mut playing = Self { room, office, folder, latest, told, pictures };
        playing.collect().await;
        playing
    }

    async fn collect(&mut self) {
        for (to, letter) in self.room.letters().await {
            if to == PLAYERS[0] {
                self.told += &format!("\n\n#### To Anna\n{}", self.read(&to, &letter).await.text);
            }
            self.latest.insert(to, letter);
        }
    }

    /// With no map or record, which would take most of the time.
    fn parcel(&self, to: &str, letter: &Letter) -> Parcel {
        Parcel {
            id: "0123456789abcdefghjk".to_owned(),
            queued_at: self.room.referee.now(),
            to: mail(to),
            letter: letter.clone(),
            map: None,
            files: Vec::new(),
            text_only: false,
        }
    }

    async fn posted(&self, parcel: &Parcel) -> Vec<u8> {
        self.office.compose(parcel).await.unwrap().formatted()
    }

    async fn read(&self, to: &str, letter: &Letter) -> Received {
        Received::open(&self.posted(&self.parcel(to, letter)).await).unwrap()
    }

    async fn follow(&mut self, item: &Item) -> Result<(), String> {
        let annas = &self.latest[PLAYERS[0]];
        match item {
            Item::Quote(quote) if !says(&self.read(PLAYERS[0], annas).await.text, quote) => {
                return Err(format!("Anna's newest letter does not say: {quote}"));
            }
            Item::Picture(file) if file.contains("first-game") => {
                self.pictures.push((file.clone(), annas.clone()));
            }
            Item::Block(fence, block) => match fence.split(' ').collect::<Vec<_>>()[..] {
                ["mail", name] => self.send(name, block, Verdict::Accepted).await?,
                ["mail", name, "refused"] => self.send(name, block, Verdict::Refused).await?,
                ["mail", name, "preview"] => self.send(name, block, Verdict::Previewed).await?,
                _ => assert!(!fence.starts_with("mail"), "{fence}"),
            },
            _ => {}
        }
        Ok(())
    }

    /// The reply has the live code in place of the page's.
    async fn send(&mut self, name: &str, block: &str, expected: Verdict) -> Result<(), String> {
        let from = format!("{name}@example.org");
        let framed = block.strip_prefix("ORDERS ").and_then(|it| it.strip_suffix("\nEND\n"));
        let orders = framed.map_or(block.trim_end(), |it| it.split_once('\n').unwrap().1);
        let letter = self.read(&from, &self.latest[&from]).await;
        let reply = letter.answer(orders, &format!("{}@example.org", fresh_id()));
        let outcome = self.office.receive(&reply.map_err(|it| it.to_string())?).await.unwrap();
        self.collect().await;
        if outcome == Outcome::Judged(expected) {
            return Ok(());
        }
        let answer = self.read(&from, &self.latest[&from]).await.text;
        Err(format!("{answer}\nThis should have been {expected:?}, but {outcome}:\n{orders}"))
    }

    /// What `verify` says of both players' last reports, saved as a moderator asks for them.
    async fn verdict(&self) -> String {
        let mut files = Vec::new();
        for (to, letter) in &self.latest {
            let mut parcel = self.parcel(to, letter);
            parcel.files = self.room.app.outbox.packer.files(letter).await.unwrap();
            let file = self.folder.path().join(format!("{to}.eml"));
            std::fs::write(&file, self.posted(&parcel).await).unwrap();
            files.push(file);
        }
        let args = verify::Args { files, seal: Vec::new(), html: None, ask_witness: false };
        verify::verify(&Templates::bundled(), &args).unwrap().text().to_owned()
    }

    /// Writes each map into the manual, and its whole letter where a browser can photograph it.
    async fn draw(&self, page: &Page) {
        let attached = Regex::new(r#"cid:[^"]+"#).unwrap();
        for (file, letter) in &self.pictures {
            let mut parcel = self.parcel(PLAYERS[0], letter);
            parcel.map = self.room.app.outbox.packer.map(letter).await.unwrap();
            let Received { html, map, .. } = Received::open(&self.posted(&parcel).await).unwrap();
            let map = map.expect(file);
            let inline = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&map));
            let html = attached.replace(&html, inline);
            std::fs::write(top().join(page.beside(file)), map).unwrap();
            scratch(&file.replace("images/", "").replace(".png", ".html"), &html);
        }
    }
}

fn scratch(name: &str, text: &str) {
    let folder = top().join("target/manual");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(name), text).unwrap();
}

async fn play(items: &[Item], dice: u32) -> Result<Playing, Parting> {
    let mut playing = Playing::invited(dice).await;
    for (item, shown) in items.iter().enumerate() {
        if let Err(why) = playing.follow(shown).await {
            return Err(Parting { item, why, told: playing.told });
        }
    }
    Ok(playing)
}

fn dice_mark(dice: u32) -> String {
    format!("<!-- dice {dice} -->")
}

fn dice_of(page: &Page) -> u32 {
    Regex::new(r"<!-- dice (\d+) -->").unwrap().captures(&page.text).unwrap()[1].parse().unwrap()
}

#[tokio::test]
async fn the_first_game_goes_as_the_players_page_says_and_verifies_as_the_moderators_page_says() {
    let page = Page::at("docs/players.md");
    let played = play(&page.items(), dice_of(&page)).await;
    let played = played.unwrap_or_else(|Parting { why, .. }| {
        panic!("{why}\ndocs/developers/testing.md says how to make the first game again.")
    });
    let verdict = played.verdict().await;
    assert!(!verdict.contains("has not ended"), "{verdict}");
    let quote = |item| if let Item::Quote(quote) = item { Some(quote) } else { None };
    let quotes: Vec<_> =
        Page::at("docs/moderators.md").items().into_iter().filter_map(quote).collect();
    assert!(!quotes.is_empty());
    for quote in quotes {
        assert!(says(&verdict, &quote), "{verdict}\nThe verdict does not say: {quote}");
    }
}

#[tokio::test]
#[ignore = "rewrites the manual's pictures; .ci/pictures runs it"]
async fn remake() {
    let page = Page::at("docs/players.md");
    let (items, old, mut farthest) = (page.items(), dice_of(&page), None::<(u32, Parting)>);
    let most = std::env::var("DICE").map_or(MOST_DICE_TRIED, |it| it.parse().unwrap());
    for dice in [old].into_iter().chain(0..most) {
        match play(&items, dice).await {
            Ok(played) => {
                let text = page.text.replace(&dice_mark(old), &dice_mark(dice));
                std::fs::write(top().join(&page.path), text).unwrap();
                scratch("first-game.txt", &played.told);
                return played.draw(&page).await;
            }
            Err(parting) if farthest.as_ref().is_none_or(|(_, it)| it.item < parting.item) => {
                farthest = Some((dice, parting));
            }
            Err(_) => {}
        }
    }
    let (dice, Parting { why, told, .. }) = farthest.unwrap();
    scratch("first-game.txt", &told);
    panic!("{why}\nDice {dice} went farthest. Their letters are in target/manual/first-game.txt.");
}
