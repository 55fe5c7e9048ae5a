//! Rewriting in punycode the international domains that version 0.1.0 stored as they were typed.

use super::sql::{Tx, params, query};
use crate::channel::with_ascii_domain;
use anyhow::Result;
use sqlx::Row;

const MARK: &str = "domains may be in Unicode";

/// Each column of addresses, and the rest of its table's key if it is part of that.
const COLUMNS: &[(&str, &str, Option<&str>)] = &[
    ("seats", "address", None),
    ("codes", "address", None),
    ("outbox", "address", None),
    ("deliveries", "address", None),
    ("accounts", "address", Some("channel")),
    ("opt_outs", "address", Some("channel")),
    ("watchers", "address", Some("game")),
    ("aliases", "address", Some("alias")),
    ("aliases", "alias", Some("address")),
    ("invitations", "inviter", Some("invited")),
    ("invitations", "invited", Some("inviter")),
];

pub(super) async fn are_unconverted(tx: &mut Tx) -> Result<bool> {
    tx.exists("SELECT name FROM marks WHERE name = $1", params![MARK]).await
}

pub(super) async fn convert(mut tx: Tx) -> Result<()> {
    // Another process may have done it meanwhile.
    if tx.count("DELETE FROM marks WHERE name = $1", params![MARK]).await? == 0 {
        return Ok(());
    }
    for (table, column, rest_of_key) in COLUMNS {
        let all = query(&format!("SELECT DISTINCT {column} FROM {table}"), params![]);
        for row in all.fetch_all(&mut *tx.sql).await? {
            let old: String = row.try_get(0)?;
            let new = with_ascii_domain(&old);
            if new == old {
                continue;
            }
            // One person may be there in both forms.
            let twins = rest_of_key.map(|key| {
                format!(
                    "DELETE FROM {table} WHERE {column} = $1
                     AND {key} IN (SELECT {key} FROM {table} WHERE {column} = $2)"
                )
            });
            let rename = format!("UPDATE {table} SET {column} = $2 WHERE {column} = $1");
            for sql in twins.into_iter().chain([rename]) {
                query(&sql, params![&old, &new]).execute(&mut *tx.sql).await?;
            }
        }
    }
    let rejoin = "UPDATE seats SET member = COALESCE((SELECT member FROM accounts
                      WHERE accounts.channel = seats.channel AND accounts.address = seats.address), 0)
                  WHERE member <> 0 AND member NOT IN (SELECT member FROM accounts)";
    tx.run(rejoin, params![]).await?;
    tx.commit().await
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::referee::NewGame;
    use crate::store::games::{self, Filter};
    use crate::store::{Store, codes, copy, members, seats};
    use crate::testing::*;

    #[tokio::test]
    async fn addresses_stored_in_unicode_are_found_in_either_form_once_the_database_is_opened() {
        let room = TestClub::new(Default::default()).await;
        let old = |name| Account { channel: Channel::Mail, address: format!("{name}@forlì.test") };
        let new = |name| mail(&format!("{name}@xn--forl-tpa.test"));
        let mut game = String::new();
        for anna in [new("anna"), old("anna")] {
            let players = [anna, old("ivo")].map(Player::Person);
            game = room.create(NewGame::new(goito(), players, Default::default())).await;
        }
        let mut tx = room.referee.store.begin().await.unwrap();
        for stella in [old("stella"), new("stella")] {
            members::opt_out(&mut tx, &stella).await.unwrap();
        }
        members::add_alias(&mut tx, &old("anna"), "phone@forlì.test").await.unwrap();
        members::add_invitation(&mut tx, "anna@forlì.test", "ivo@forlì.test", &game).await.unwrap();
        seats::add_watcher(&mut tx, &game, &old("nora")).await.unwrap();
        tx.run("INSERT INTO marks VALUES ($1, 'yes')", params![MARK]).await.unwrap();
        tx.commit().await.unwrap();

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.db");
        let file = Store::open_file(&path).await.unwrap();
        copy::to_file(&room.referee.store, &file).await.unwrap();
        file.close().await;
        convert(room.referee.store.begin().await.unwrap()).await.unwrap();

        let (anna, ivo) = (new("anna"), new("ivo"));
        assert_eq!(mail("Anna@FORLÌ.test"), anna);
        for store in [Store::open_file(&path).await.unwrap(), room.referee.store.clone()] {
            let tx = &mut store.begin().await.unwrap();
            assert!(!are_unconverted(tx).await.unwrap());
            assert_eq!(games::list(tx, Filter::PlayedBy(&anna)).await.unwrap().len(), 2);
            assert_eq!(codes::live(tx, &ivo.address).await.unwrap().len(), 2);
            assert!(members::has_alias(tx, &anna, &new("phone").address).await.unwrap());
            assert!(members::invited_in_vain(tx, &anna.address, &ivo.address).await.unwrap());
            assert_eq!(seats::watchers(tx, &game).await.unwrap(), [new("nora")]);
            assert!(members::opt_in(tx, &new("stella")).await.unwrap());
            assert!(!members::has_opted_out(tx, &old("stella")).await.unwrap());
        }
        assert!(room.letters().await.iter().all(|(to, _)| to.is_ascii()));
        room.accepted(&game, B, "join words").await;
        let asked = r#"{"channel": "mail", "address": "nora@forlì.test"}"#;
        assert_eq!(serde_json::from_str::<Account>(asked).unwrap(), new("nora"));
        assert!(serde_json::from_str::<Player>(asked).unwrap().is(&new("nora")));
    }
}
