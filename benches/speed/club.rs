//! A referee on a database of its own, and players by mail who move at random.

use anyhow::{Context, ensure};
use futures_util::future::BoxFuture;
use risorgimento::internals::games::GameRow;
use risorgimento::internals::seats::SeatRow;
use risorgimento::internals::*;
use std::collections::HashMap;
use std::process::Command;
use std::sync::{Arc, Mutex};
use tokio::sync::oneshot;

pub const SETTINGS: &str = "settings.toml";

/// Every bundled scenario that has a map.
pub fn scenarios() -> anyhow::Result<Vec<(&'static str, Arc<dyn Scenario>)>> {
    let ids = Source::bundled_ids().filter(|id| !id.starts_with("tabletop"));
    ids.map(|id| Ok((id, bundled(id)?))).collect()
}

pub struct Clubhouse {
    pub app: Arc<App>,
    pub referee: Arc<Referee>,
    url: String,
    pub folder: tempfile::TempDir,
    store: Store,
    luck: Mutex<Seeded>,
}

impl Clubhouse {
    /// With no URL, on a new SQLite file.
    pub async fn open(url: Option<String>) -> anyhow::Result<Self> {
        // Not the system's temporary folder, which may be in memory, where a commit costs nothing.
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let url = url.unwrap_or_else(|| folder.path().join("games.db").display().to_string());
        std::fs::write(folder.path().join(SETTINGS), "")?;
        let store = Store::open(&url).await?;
        let app = App::new(Referee::new(store.clone(), Templates::bundled(), Club::default()));
        Ok(Self {
            referee: Arc::clone(&app.referee),
            app,
            url,
            folder,
            store,
            luck: Mutex::new(Seeded::new(1, 0)),
        })
    }

    /// The real program on this database, with none of its user's settings.
    pub fn program(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_risorgimento"));
        command.env_clear().arg("--config").arg(self.folder.path().join(SETTINGS));
        command.args(["--db", &self.url]);
        command
    }

    /// A game that both sides have joined.
    pub async fn begin(&self, scenario: &Arc<dyn Scenario>) -> anyhow::Result<String> {
        self.begin_with(scenario, None).await
    }

    pub async fn begin_with(
        &self,
        scenario: &Arc<dyn Scenario>,
        witness: Option<Witness>,
    ) -> anyhow::Result<String> {
        let player = |side| Account::mail(&format!("{side}@game.test")).map_err(anyhow::Error::msg);
        let new = NewGame::new(
            Arc::clone(scenario),
            [player("a")?, player("b")?].map(Player::Person),
            Terms::default(),
        );
        let game = self.referee.new_game(NewGame { witness, ..new }).await?;
        for seat in Seat::BOTH {
            self.submit(&self.message(&game, scenario.side(seat), "join".to_owned()).await?)
                .await?;
        }
        self.referee.ask_witness(&game).await?;
        self.discard_letters().await?;
        Ok(game)
    }

    pub async fn message(&self, game: &str, side: &str, text: String) -> anyhow::Result<Request> {
        let seats = seats::of(&mut self.store.read().await?, game).await?;
        let seat = seats.into_iter().find(|seat| seat.side == side).context("no such seat")?;
        let from = seat.player.account().context("no account")?.clone();
        let sender =
            Sender::Code { code: serde_json::from_value(details(&seat)?["code"].take())?, from };
        Ok(Request::new(Hash::random()?.to_string(), sender, text))
    }

    pub async fn record(&self, game: &str) -> anyhow::Result<String> {
        self.referee.record(game).await
    }

    /// A whole turn for the side on move, unless the game is over.
    pub async fn next_turn(&self, game: &str) -> anyhow::Result<Option<Request>> {
        let table = self.referee.read_game(game).await?.table.context("the game has not begun")?;
        let Some(seat) = table.to_move() else { return Ok(None) };
        let text = random_turn(&table, seat, &mut self.luck.lock().unwrap());
        Ok(Some(self.message(game, table.scenario.side(seat), text).await?))
    }

    pub async fn submit(&self, request: &Request) -> anyhow::Result<()> {
        let (mut open, seat, answer) =
            self.referee.submit_uncommitted(request).await?.context("repeated")?;
        ensure!(answer.verdict == Verdict::Accepted, "{:?}", answer.refused);
        open.send(seat, answer.letter);
        open.commit().await
    }

    /// A new game after this many messages, with nothing drawn or sent.
    pub async fn played(
        &self,
        scenario: &Arc<dyn Scenario>,
        messages: usize,
    ) -> anyhow::Result<String> {
        for _ in 0..20 {
            let game = self.begin(scenario).await?;
            for _ in 0..messages {
                let Some(turn) = self.next_turn(&game).await? else { break };
                self.submit(&turn).await?;
            }
            self.discard_letters().await?;
            if self.next_turn(&game).await?.is_some() {
                return Ok(game);
            }
        }
        anyhow::bail!("no game of {} lasts {messages} messages", scenario.heading().title)
    }

    async fn discard_letters(&self) -> anyhow::Result<()> {
        let mut tx = self.store.begin().await?;
        outbox::clear(&mut tx).await?;
        tx.commit().await
    }

    /// Stores this many running games, of every scenario in turn. To play each from its start would
    /// take minutes, so they are copies, each with its own players and codes.
    pub async fn fill(&self, count: usize) -> anyhow::Result<Vec<String>> {
        let mut originals = Vec::new();
        for (_, scenario) in scenarios()? {
            let game = self.played(&scenario, 4).await?;
            let mut tx = self.store.read().await?;
            let row = games::find(&mut tx, &game).await?.context("the game is lost")?;
            originals.push((
                scenario,
                row,
                seats::of(&mut tx, &game).await?,
                games::record(&mut tx, &game, u32::MAX).await?,
            ));
        }
        let ids: Vec<_> = (0..count).map(|number| format!("{number:06}")).collect();
        let mut tx = self.store.begin().await?;
        for (id, (scenario, row, seats, record)) in ids.iter().zip(originals.iter().cycle()) {
            let snapshot = row.snapshot.replace(&format!("\"{}\"", row.id), &format!("\"{id}\""));
            let row = GameRow { id: id.clone(), snapshot, ..row.clone() };
            games::add(&mut tx, &row).await?;
            games::save(&mut tx, &row).await?;
            for (line, n) in record.lines().zip(1..) {
                games::append(&mut tx, id, n, line).await?;
            }
            for (row, number) in seats.iter().zip(2..) {
                let (code, address) =
                    (format!("{id}X{number}"), format!("{id}-{number}@game.test"));
                let seat = scenario.seat(&row.side).map_err(anyhow::Error::msg)?;
                let purpose = serde_json::to_string(&Purpose::Seat { game: id.clone(), seat })?;
                codes::add(&mut tx, &code, &address, &purpose).await?;
                let mut details = details(row)?;
                details["code"] = code.into();
                let account = Account { channel: Channel::Mail, address };
                let member = Some(members::enrol(&mut tx, &account).await?);
                seats::save(
                    &mut tx,
                    id,
                    &SeatRow {
                        player: Player::Person(account),
                        member,
                        details: details.to_string(),
                        ..row.clone()
                    },
                )
                .await?;
            }
        }
        tx.commit().await?;
        Ok(ids)
    }
}

pub fn succeed(command: &mut Command) -> anyhow::Result<()> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

fn details(seat: &SeatRow) -> serde_json::Result<serde_json::Value> {
    serde_json::from_str(&seat.details)
}

/// Picks evenly at each step, but ends the turn early only once in a while, as people do.
fn random_turn(table: &Table, seat: Seat, luck: &mut Seeded) -> String {
    let (mut lines, mut board) = (Vec::new(), table.board.fork());
    let turns_begun = board.status().turns_begun;
    let mut path = Vec::new();
    while let Some(mut steps) = Some(board.steps(&path)).filter(|steps| !steps.is_empty()) {
        let picked = luck.below(steps.len());
        let Some(order) = steps.swap_remove(picked) else {
            path.push(picked);
            continue;
        };
        path.clear();
        if order == "done" && !steps.is_empty() && luck.below(4) > 0 {
            continue;
        }
        lines.push(Line::new(lines.len() + 1, &order));
        let Ok(preview) = table.rehearse(seat, &lines) else {
            lines.pop();
            break;
        };
        board = preview.board;
        let status = board.status();
        if status.turns_begun != turns_begun || status.to_move != seat || status.outcome.is_some() {
            break;
        }
    }
    lines.iter().map(|line| format!("{}\n", line.text)).collect()
}

/// Takes the place of the mail server.
#[derive(Default)]
pub struct Pigeonholes(Mutex<HashMap<String, Vec<oneshot::Sender<bool>>>>);

impl Pigeonholes {
    /// Ends when the game's next two reports are ready to send, and fails if either has no map.
    pub fn expect(&self, game: &str) -> impl Future<Output = anyhow::Result<()>> + use<> {
        let (senders, reports): (Vec<_>, Vec<_>) = (0..2).map(|_| oneshot::channel()).unzip();
        self.0.lock().unwrap().insert(game.to_owned(), senders);
        async {
            for report in reports {
                ensure!(report.await?, "a report came with no map");
            }
            Ok(())
        }
    }
}

impl Courier for Pigeonholes {
    fn channel(&self) -> Channel {
        Channel::Mail
    }

    fn deliver<'a>(&'a self, parcel: &'a Parcel) -> BoxFuture<'a, Result<(), Undelivered>> {
        let game = parcel.letter.game.as_deref().unwrap_or_default();
        if let Some(reader) = self.0.lock().unwrap().get_mut(game).and_then(Vec::pop) {
            reader.send(parcel.map.is_some()).ok();
        }
        Box::pin(async { Ok(()) })
    }
}
