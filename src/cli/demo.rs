//! `demo`: two players who know only what their mail tells them, and a referee with a database of its own.

use super::files;
use super::output::Output;
use crate::app::App;
use crate::channel::{Account, Channel, Player};
use crate::game::{self, Record};
use crate::mail::{MailSettings, Outcome, PostOffice, Received};
use crate::outbox::{Courier, Parcel, Undelivered};
use crate::referee::{Club, NewGame, Referee, Terms, Verdict};
use crate::registry;
use crate::report::{Templates, replay_page};
use crate::rules::Seat;
use crate::store::Store;
use crate::witness::{Address, Served, Server};
use anyhow::{Context, ensure};
use futures_util::future::BoxFuture;
use regex::Regex;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

struct Showing {
    scenario: &'static str,
    /// Within the demo's own.
    folder: &'static str,
    /// After this many moves the side on move resigns, to keep the demo short.
    most_moves: usize,
    witnessed: bool,
}

const GAMES: [Showing; 3] = [
    Showing { scenario: "custoza-1848", folder: "", most_moves: 24, witnessed: false },
    Showing { scenario: "calatafimi", folder: "calatafimi", most_moves: 24, witnessed: false },
    Showing { scenario: "novara-1849", folder: "witnessed", most_moves: 3, witnessed: true },
];
const PHRASES: [&str; 2] = ["the bells of Verona at dusk", "a red shirt on a grey mule"];

#[derive(clap::Args)]
pub struct Args {
    /// Where to put the mail, the maps and the record
    #[arg(long, value_name = "DIR", default_value = "risorgimento-demo")]
    out: PathBuf,
}

pub async fn demo(args: &Args) -> anyhow::Result<Output> {
    let scratch = tempfile::tempdir()?;
    let store = Store::open(&scratch.path().join("games.db").display().to_string()).await?;
    let app = App::new(Referee::new(store, Templates::bundled(), Club::default()));
    let office = PostOffice::new(&app, MailSettings::offline(scratch.path()));
    let (mut told, mut games) = (String::new(), Vec::new());
    let ledger = Store::open_file(&scratch.path().join("witness.db")).await?;
    let served = Served { named: vec![app.referee.host_key().await?], anyone: false };
    let (server, stop) =
        (Server::bind(ledger.clone(), served, "127.0.0.1:0").await?, CancellationToken::new());
    let address: Address =
        format!("http://{}", server.address).parse().map_err(anyhow::Error::msg)?;
    let witnessing = tokio::spawn(server.run(stop.clone()));
    for showing @ Showing { folder, .. } in &GAMES {
        let folder = if folder.is_empty() { args.out.clone() } else { args.out.join(folder) };
        clear(&folder).with_context(|| format!("cannot use the folder {}", folder.display()))?;
        let tray = Tray { office: &office, letters: Mutex::default() };
        let mut demo =
            Demo { app: &app, tray, folder, files: 0, latest: [None, None], last_map: None };
        let (story, facts) = demo.play(showing, showing.witnessed.then_some(&address)).await?;
        told += &story;
        games.push(facts);
    }
    stop.cancel();
    witnessing.await??;
    ledger.close().await;
    app.close().await;
    told +=
        "Open the .eml files in any mail program, in order, to follow a game as its players did.";
    Ok(Output::new(told, json!({ "out": args.out, "games": games })))
}

/// Removes what an earlier demo wrote, and nothing else.
fn clear(folder: &Path) -> anyhow::Result<()> {
    let ours = Regex::new(r"^[0-9]{3}-(to|from)-[a-z-]+\.(eml|png)$")?;
    std::fs::create_dir_all(folder)?;
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if ours.is_match(&entry.file_name().to_string_lossy()) {
            std::fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Takes letters as they would go to a server.
struct Tray<'a> {
    office: &'a PostOffice,
    letters: Mutex<Vec<Vec<u8>>>,
}

impl Courier for Tray<'_> {
    fn channel(&self) -> Channel {
        Channel::Mail
    }

    fn deliver<'a>(&'a self, parcel: &'a Parcel) -> BoxFuture<'a, Result<(), Undelivered>> {
        Box::pin(async move {
            let message = self.office.compose(parcel).await;
            let message = message.map_err(|error| Undelivered::Never(format!("{error:#}")))?;
            self.letters.lock().await.push(message.formatted());
            Ok(())
        })
    }
}

struct Demo<'a> {
    app: &'a App,
    tray: Tray<'a>,
    folder: PathBuf,
    files: usize,
    /// Each player's newest letter.
    latest: [Option<Received>; 2],
    last_map: Option<PathBuf>,
}

impl Demo<'_> {
    async fn play(
        &mut self,
        showing: &Showing,
        witness: Option<&Address>,
    ) -> anyhow::Result<(String, Value)> {
        let scenario = registry::bundled(showing.scenario)?;
        let witness = self.app.referee.witness_for(&*scenario, witness).await?;
        let address = |seat| format!("{}@example.org", scenario.side(seat));
        let players =
            Seat::BOTH.map(|seat| Account { channel: Channel::Mail, address: address(seat) });
        let new = NewGame::new(scenario, players.clone().map(Player::Person), Terms::default());
        let game = self.app.referee.new_game(NewGame { witness, ..new }).await?;
        let invitation = self.collect(&players, Seat::BOTH[0]).await?;
        for (seat, phrase) in Seat::BOTH.into_iter().zip(PHRASES) {
            self.send(&players, seat, &format!("join {phrase}"), Verdict::Accepted).await?;
        }
        let mut sights = vec![("an invitation", invitation)];
        for moves in 0..=showing.most_moves {
            let example =
                |seat: Seat| Some((seat, self.latest[seat].as_ref()?.example().join("\n")));
            let on_move =
                Seat::BOTH.into_iter().filter_map(example).find(|(_, orders)| !orders.is_empty());
            let Some((seat, orders)) = on_move else { break };
            if moves == 0 && !showing.witnessed {
                let preview = self
                    .send(&players, seat, &format!("check\n{orders}"), Verdict::Previewed)
                    .await?;
                let refusal =
                    self.send(&players, seat, &with_a_slip(&orders), Verdict::Refused).await?;
                sights.extend([("a preview", preview), ("a refusal", refusal)]);
            }
            let orders = if moves == showing.most_moves { "resign" } else { &orders };
            let receipt = self.send(&players, seat, orders, Verdict::Accepted).await?;
            sights.extend((moves == 1).then_some(("a turn's report", receipt)));
        }
        sights.extend(self.last_map.take().map(|map| ("the last map", map)));
        self.conclude(&game, &sights).await
    }

    /// Mails a block in reply to the player's newest letter, and returns the file of the answer.
    async fn send(
        &mut self,
        players: &[Account; 2],
        seat: Seat,
        orders: &str,
        expected: Verdict,
    ) -> anyhow::Result<PathBuf> {
        let letter = self.latest[seat].as_ref().context("a player has had no mail")?;
        let id = format!("{}.{}", crate::dice::Hash::random()?, players[seat].address);
        let reply = letter.answer(orders, &id)?;
        files::write(&self.next_file("from", &players[seat]), &reply)?;
        let outcome = self.tray.office.receive(&reply).await?;
        ensure!(
            outcome == Outcome::Judged(expected),
            "\"{orders}\" should have been {expected:?}, but {outcome}"
        );
        self.app.referee.follow_up().await;
        self.collect(players, seat).await
    }

    /// Files the outbox's letters, and returns the file of the last to `seat`.
    async fn collect(&mut self, players: &[Account; 2], seat: Seat) -> anyhow::Result<PathBuf> {
        self.app.outbox.send_due(&self.tray).await?;
        let mut letters = Vec::new();
        for raw in std::mem::take(self.tray.letters.get_mut()) {
            let letter = Received::open(&raw)?;
            let reader = if letter.to == players[seat].address { seat } else { seat.other() };
            letters.push((reader, letter, raw));
        }
        // Letters leave side by side; the files are numbered alike in every run.
        letters.sort_by_key(|(reader, ..)| *reader != seat);
        let mut answer = None;
        for (reader, letter, raw) in letters {
            let path = self.next_file("to", &players[reader]);
            files::write(&path, raw)?;
            if reader == seat {
                if let Some(png) = &letter.map {
                    files::write(self.last_map.insert(path.with_extension("png")), png)?;
                }
                answer = Some(path);
            }
            self.latest[reader] = Some(letter);
        }
        answer.context("a message was not answered")
    }

    fn next_file(&mut self, way: &str, player: &Account) -> PathBuf {
        self.files += 1;
        let side = player.address.split('@').next().unwrap_or_default();
        self.folder.join(format!("{:03}-{way}-{side}.eml", self.files))
    }

    async fn conclude(
        &self,
        id: &str,
        sights: &[(&str, PathBuf)],
    ) -> anyhow::Result<(String, Value)> {
        let (game, path) =
            (self.app.referee.read_game(id).await?, self.folder.join("record.jsonl"));
        files::write(&path, self.app.referee.record(id).await?)?;
        let (written, seal) = (std::fs::read_to_string(&path)?, game.progress.seal);
        let record = Record::read(&written);
        let verified = game::verify(&record, registry::recorded, Some(seal))?;
        let page = self.folder.join("replay.html");
        files::write(&page, replay_page(&self.app.referee.templates, &written)?)?;
        let ending = game.progress.ending.as_ref().context("the game did not end")?;
        let heading = game.scenario.heading();
        let result = match ending.winner.as_ref().and_then(|side| game.scenario.seat(side).ok()) {
            Some(seat) => format!("the {} won", heading.sides[seat].name),
            None => "it was drawn".to_owned(),
        };
        let mut told =
            format!("{}: played in {} mails, and {result}.\n", heading.title, self.files);
        told.extend(
            sights
                .iter()
                .chain(&[("the replay page", page)])
                .map(|(what, path)| format!("  {what:<16} {}\n", path.display())),
        );
        if verified.witness.is_some() {
            told += &format!(
                "  A witness, run here only for the demo, was asked for its share of the dice {} times.\n  \
                 With one that someone else runs, not even the host can foresee a throw.\n",
                game.progress.asks
            );
        }
        told += &format!(
            "  The record verifies, with all {} throws. To check it yourself:\n    risorgimento verify {}\n\n",
            verified.throws,
            path.display()
        );
        Ok((
            told,
            json!({ "game": id, "record": path, "verified": true, "seal": seal, "result": ending }),
        ))
    }
}

/// The orders with two letters of their first verb swapped, as a thumb would.
fn with_a_slip(orders: &str) -> String {
    let mut signs: Vec<char> = orders.chars().collect();
    signs.get_mut(1..3).into_iter().for_each(<[char]>::reverse);
    signs.into_iter().collect()
}
