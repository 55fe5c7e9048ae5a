//! Blocks that came with a code and did not spend it. They are kept while that code is live.

use super::sql::{Tx, params};
use anyhow::Result;

const MOST_FOR_A_CODE: i64 = 200;

pub async fn add(tx: &mut Tx, code: &str, digest: &str) -> Result<()> {
    let sql = "INSERT INTO unheeded
               SELECT $1, $2, COALESCE(MAX(place), 0) + 1 FROM unheeded WHERE code = $1
               ON CONFLICT DO NOTHING";
    tx.run(sql, params![code, digest]).await?;
    let sql = "DELETE FROM unheeded WHERE code = $1
               AND place <= (SELECT MAX(place) FROM unheeded WHERE code = $1) - $2";
    tx.run(sql, params![code, MOST_FOR_A_CODE]).await?;
    let sql = "DELETE FROM unheeded WHERE NOT EXISTS
               (SELECT 1 FROM codes WHERE codes.code = unheeded.code AND live = 1)";
    tx.run(sql, params![]).await
}

pub async fn has(tx: &mut Tx, code: &str, digest: &str) -> Result<bool> {
    let sql = "SELECT code FROM unheeded WHERE code = $1 AND digest = $2";
    tx.exists(sql, params![code, digest]).await
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::codes;
    use crate::testing::TestClub;

    #[tokio::test]
    async fn only_the_latest_blocks_of_live_codes_are_kept() {
        let room = TestClub::new(Default::default()).await;
        let tx = &mut room.referee.store.begin().await.unwrap();
        for code in ["22222222", "33333333"] {
            codes::add(tx, code, "a@game.test", "").await.unwrap();
        }
        for block in 0..=MOST_FOR_A_CODE {
            add(tx, "22222222", &block.to_string()).await.unwrap();
        }
        assert!(!has(tx, "22222222", "0").await.unwrap());
        assert!(has(tx, "22222222", "1").await.unwrap());
        codes::retire(tx, "22222222").await.unwrap();
        add(tx, "33333333", "0").await.unwrap();
        assert_eq!(tx.texts("SELECT code FROM unheeded", params![]).await.unwrap(), ["33333333"]);
    }
}
