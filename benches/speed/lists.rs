//! The lists of a large club, and of one a tenth of its size. A request is timed from its words to its
//! letter, with the commit that marks it as seen.

use crate::club::Clubhouse;
use crate::figures::{Times, heading};
use anyhow::{Context, Result, ensure};
use risorgimento::internals::games::Filter;
use risorgimento::internals::*;
use sqlx::{AssertSqlSafe, Connection, Executor, SqliteConnection};
use std::time::Instant;

const RUNS: usize = 20;
const SIZES: [usize; 2] = [500, 5_000];

#[derive(Clone, Copy)]
enum List {
    /// Its words, and a key of the answer that must hold something.
    Asked(&'static str, &'static str),
    Late,
    AllStandings,
    Games,
}

const LISTS: [(&str, List); 9] = [
    ("Standings", List::Asked("standings", "standings")),
    ("Every member's standing, for the host", List::AllStandings),
    ("A member's results", List::Asked("results", "head_to_head")),
    ("Head to head", List::Asked("results against Member 400", "players")),
    ("Members", List::Asked("members", "members")),
    ("Offers", List::Asked("offers", "offers")),
    ("A member's games", List::Games),
    ("The moderators' list", List::Late),
    ("A tournament of 16", List::Asked("tournament show Cup", "games")),
];

pub async fn run() -> Result<()> {
    let mut cells = vec![String::new(); LISTS.len()];
    for members in SIZES {
        let club = seeded(members).await?;
        for ((name, list), row) in LISTS.into_iter().zip(&mut cells) {
            let mut times = Times::default();
            for _ in 0..RUNS {
                let began = Instant::now();
                ensure!(length_of(&club.referee, list).await? > 0, "{name}: the list is empty");
                times.0.push(began.elapsed());
            }
            *row += &format!(" {} |", times.cells());
        }
    }
    heading(
        "List | 500 members and 5,000 games, median | Slowest | 5,000 and 50,000, median | Slowest",
    );
    LISTS.iter().zip(cells).for_each(|((name, _), cells)| println!("| {name} |{cells}"));
    Ok(())
}

/// The one with the most games.
fn busiest(referee: &Referee) -> Result<Asker> {
    let account = Account::mail("member1@game.test").map_err(anyhow::Error::msg)?;
    Ok(Asker { welcome: Some(true), ..Asker::new(&referee.club, &account) })
}

async fn ask(referee: &Referee, asker: &Asker, words: &str) -> Result<serde_json::Value> {
    let command = ClubCommand::read(words).context("no request")?.map_err(anyhow::Error::msg)?;
    let reply = ask_club(referee, &Hash::random()?.to_string(), asker, &command).await?;
    Ok(reply.context("repeated")?.data)
}

async fn length_of(referee: &Referee, list: List) -> Result<usize> {
    let (member, length) =
        (busiest(referee)?, |it: &serde_json::Value| it.as_array().map_or(0, Vec::len));
    Ok(match list {
        List::Asked(words, key) => length(&ask(referee, &member, words).await?[key]),
        List::Late => length(&ask(referee, &Asker::host(), "late").await?["late"]),
        List::AllStandings => {
            let tx = &mut referee.store.read().await?;
            serde_json::to_string(&standings::standings(tx, None, Naming::Addresses).await?)?.len()
        }
        List::Games => {
            referee.games(Filter::PlayedBy(&member.account.context("no account")?)).await?.len()
        }
    })
}

/// With ten finished games for each member, and a running one for every ten.
async fn seeded(members: usize) -> Result<Clubhouse> {
    let club = Clubhouse::open(None).await?;
    club.fill(members / 10).await?;
    let account = Account::mail("a@game.test").map_err(anyhow::Error::msg)?;
    let first = Asker { account: Some(account), ..busiest(&club.referee)? };
    ask(&club.referee, &first, "offer custoza-1866").await?;

    let script = include_str!("lists.sql").replace("MEMBERS", &members.to_string());
    let script = script.replace("GAMES", &(members * 10).to_string());
    let path = club.folder.path().join("games.db");
    let mut sql = SqliteConnection::connect(&path.to_string_lossy()).await?;
    let whole = format!("BEGIN;\n{script}COMMIT; PRAGMA wal_checkpoint(TRUNCATE);");
    sql.execute(AssertSqlSafe(whole)).await?;
    sql.close().await?;

    let players: Vec<_> = (2..18).map(|number| format!("member{number}@game.test")).collect();
    let plan =
        format!("tournament new Cup; scenario tabletop-1866; players {}", players.join(", "));
    ask(&club.referee, &Asker::host(), &plan).await?;
    tournament::keep_up(&club.referee).await?;
    Ok(club)
}
