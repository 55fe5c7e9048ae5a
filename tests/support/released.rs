//! The club that 0.1.0 left behind: see `tests/fixtures/released/0.1.0/club`.

use crate::support::{Home, fixture};
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, SqliteConnection, query_scalar};

pub fn path(name: &str) -> String {
    fixture(&format!("released/0.1.0/club/{name}"))
}

fn read(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

pub fn stored(name: &str) -> Value {
    serde_json::from_str(&read(name)).unwrap()
}

fn copy(home: &Home, name: &str) {
    match std::fs::read_dir(path(name)) {
        Ok(files) => files
            .for_each(|it| copy(home, &format!("{name}/{}", it.unwrap().file_name().display()))),
        Err(_) => home.write(name, std::fs::read(path(name)).unwrap()),
    }
}

/// Copies the club in, with its own wording or the built-in. The token comes only with a stand-in.
pub fn move_in(home: &mut Home, reworded: bool) {
    copy(home, ".");
    let stand_in = home.environment.iter().any(|(name, _)| *name == "RISORGIMENTO_DISCORD_API");
    let kept = |line: &&str| {
        (reworded || !line.starts_with("templates")) && (stand_in || !line.starts_with("token"))
    };
    home.set(&read("settings.toml").lines().filter(kept).collect::<Vec<_>>().join("\n"));
}

/// Puts the rows of `games.db` into the tables that 0.1.0 made on PostgreSQL, and uses those.
pub async fn onto_postgres(home: &mut Home) {
    let server =
        std::env::var("RISORGIMENTO_TEST_POSTGRES").expect("run this under .ci/with-postgres");
    let name = format!("released_{}", getrandom::u64().unwrap());
    let mut to = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
    to.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();

    let file = home.path("games.db");
    let mut from = SqliteConnection::connect(file.to_str().unwrap()).await.unwrap();
    // For each table, a query that writes its rows as INSERTs.
    let dumps = r#"
        SELECT format('SELECT ''INSERT INTO %s VALUES ('' || %s || '');'' FROM %s', t.name,
            (SELECT group_concat('quote(' || name || ')', ' || '','' || ')
             FROM pragma_table_info(t.name)), t.name)
        FROM sqlite_master t WHERE type = 'table' AND name <> '_sqlx_migrations'
        ORDER BY name <> 'games'"#;
    let mut script = read("postgres.sql");
    for dump in query_scalar::<_, String>(dumps).fetch_all(&mut from).await.unwrap() {
        let rows = query_scalar::<_, String>(AssertSqlSafe(dump));
        script.extend(rows.fetch_all(&mut from).await.unwrap());
    }
    from.close().await.unwrap();
    std::fs::remove_file(file).unwrap();

    let url = format!("{server}/{name}");
    PgConnection::connect(&url).await.unwrap().execute(AssertSqlSafe(script)).await.unwrap();
    home.environment.push(("RISORGIMENTO_DB", url));
}

/// Requires equality, except that an object may have gained keys.
pub fn agrees(now: &Value, then: &Value, at: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then.iter().for_each(|(key, then)| {
            let now = now.get(key).unwrap_or_else(|| panic!("{at}: no {key} in {now:?}"));
            agrees(now, then, &format!("{at}/{key}"));
        }),
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            (0..now.len()).for_each(|n| agrees(&now[n], &then[n], &format!("{at}/{n}")));
        }
        _ => assert!(now == then, "{at} was {then:#}\nand is now {now:#}"),
    }
}

pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().unwrap())
}
