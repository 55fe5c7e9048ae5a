//! The real `serve`, with 200 boards open.
//!
//! Each board asks for news every four seconds, as an idle page does, and twenty of them meanwhile
//! put an order in the draft or take it out every two seconds.

use crate::club::{Clubhouse, scenarios};
use crate::figures::{Times, heading, megabytes};
use anyhow::{Context, ensure};
use futures_util::future::try_join_all;
use risorgimento::internals::OpenGame;
use serde_json::{Value, json};
use std::process::Stdio;
use std::time::{Duration, Instant};

const BOARDS: usize = 200;
/// One board in so many is being played on.
const BUSY: usize = 10;
const ROUNDS: u32 = 10;

struct Page {
    client: reqwest::Client,
    site: String,
    secret: String,
}

impl Page {
    async fn call(&self, call: Value, times: &mut Times) -> anyhow::Result<Value> {
        let began = Instant::now();
        let request = self.client.post(format!("{}/api/call", self.site));
        let answer = request.bearer_auth(&self.secret).json(&call).send().await?;
        let bytes = answer.error_for_status()?.bytes().await?;
        times.0.push(began.elapsed());
        Ok(serde_json::from_slice(&bytes)?)
    }

    /// The bytes of all that a browser fetches before it shows the map.
    async fn first_load(&self) -> anyhow::Result<usize> {
        let files = ["", "board.js", "board.css", "icon.svg"];
        let files = files.map(|file| self.client.get(format!("{}/{file}", self.site)));
        let calls = ["page", "ground"].map(|call| {
            let request = self.client.post(format!("{}/api/call", self.site));
            request.bearer_auth(&self.secret).json(&json!({ "call": call }))
        });
        let mut bytes = 0;
        for request in files.into_iter().chain(calls) {
            let answer = request.header("accept-encoding", "gzip").send().await?;
            bytes += answer.error_for_status()?.bytes().await?.len();
        }
        Ok(bytes)
    }

    /// The times of opening, of asking for news, of changing the draft, and of asking for a reach.
    async fn sit(&self, number: usize) -> anyhow::Result<[Times; 4]> {
        let [mut opening, mut news, mut drafts, mut reaches] = <[Times; 4]>::default();
        tokio::time::sleep(Duration::from_millis(100 * number as u64)).await;
        let page = self.call(json!({ "call": "page" }), &mut opening).await?;
        let order = first_order(&page["menu"]).context("there is nothing to order")?.to_owned();
        let mut revision = page["revision"].clone();
        for _ in 0..ROUNDS {
            for text in [order.as_str(), ""] {
                tokio::time::sleep(Duration::from_secs(2)).await;
                if number.is_multiple_of(BUSY) {
                    let draft = json!({ "call": "draft", "step": page["step"], "revision": revision, "text": text });
                    let changed = self.call(draft, &mut drafts).await?;
                    revision = changed["revision"].clone();
                    // The page asks for the reach of the next force that is touched.
                    let next = &changed["menu"]["items"][0];
                    if next["spot"]["touch"] == "piece" && next["menu"].is_null() {
                        let reach =
                            json!({ "call": "menu", "lines": changed["draft"], "path": [0] });
                        self.call(reach, &mut reaches).await?;
                    }
                }
            }
            self.call(json!({ "call": "stamp" }), &mut news).await?;
        }
        Ok([opening, news, drafts, reaches])
    }
}

fn first_order(menu: &Value) -> Option<&str> {
    let mut items = menu["items"].as_array()?.iter();
    items.find_map(|item| item["order"].as_str().or_else(|| first_order(&item["menu"])))
}

pub async fn run() -> anyhow::Result<()> {
    let (club, mut secrets) = (Clubhouse::open(None).await?, Vec::new());
    let mut scenarios = scenarios()?;
    scenarios.retain(|(_, scenario)| scenario.rules() != "tabletop");
    for (_, scenario) in scenarios.iter().cycle().take(BOARDS) {
        let state = OpenGame::read(&club.referee, &club.begin(scenario).await?).await?.state;
        let seat = state.game.side_on_move();
        secrets
            .push(club.referee.mint(state.seats[seat].player.account(), &state.grant(seat)).await?);
    }
    let address = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let settings = format!("[web]\nlisten = '{address}'\nurl = 'http://{address}'");
    std::fs::write(club.folder.path().join(crate::club::SETTINGS), settings)?;
    let mut bot = club.program().arg("serve").stderr(Stdio::null()).spawn()?;
    let measured = measure(&club, format!("http://{address}"), secrets, bot.id()).await;
    bot.kill()?;
    bot.wait()?;
    measured
}

async fn measure(
    club: &Clubhouse,
    site: String,
    secrets: Vec<String>,
    bot: u32,
) -> anyhow::Result<()> {
    let began = Instant::now();
    loop {
        tokio::time::sleep(Duration::from_secs(2)).await;
        if club.app.outbox.waiting().await?.is_empty() {
            break;
        }
        ensure!(began.elapsed() < Duration::from_secs(300), "serve has not emptied the outbox");
    }
    let page = |secret| {
        let client = reqwest::Client::builder().no_proxy().build()?;
        anyhow::Ok(Page { client, site: site.clone(), secret })
    };
    let pages = secrets.into_iter().map(page).collect::<Result<Vec<_>, _>>()?;
    let sittings =
        try_join_all(pages.iter().enumerate().map(|(number, page)| page.sit(number))).await?;
    heading("Request | Count | Median | 99th percentile");
    for (name, kinds) in [
        ("Opening", 0..1),
        ("News", 1..2),
        ("A change to the draft", 2..3),
        ("One force's reach", 3..4),
        ("All", 0..4),
    ] {
        let all = sittings.iter().flat_map(|times| &times[kinds.clone()]);
        let times = Times(all.flat_map(|times| times.0.clone()).collect());
        println!("| {name} | {} | {} |", times.0.len(), times.cells());
    }
    let loads = try_join_all(pages[..20].iter().map(Page::first_load)).await?;
    let largest = loads.into_iter().max().unwrap_or_default() / 1000;
    println!(
        "\nThe largest first load is {largest} KB. `serve` peaked at {:.0} MB.",
        megabytes(bot, "VmHWM")?
    );
    Ok(())
}
