//! A finished tournament in one file: a gzipped tar of every record, and a signed list of the games.

use super::sheet::Sheet;
use super::state::Tournament;
use super::table::Tally;
use crate::club::roster::Naming;
use crate::dice::Hash;
use crate::game::record::sign_line;
use crate::signing::PublicKey;
use crate::store::{Store, games, signing_key};
use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(super) const MANIFEST: &str = "tournament.json";
pub(super) const FORMAT: u32 = 1;

/// Records name no player, so who played each game rests on this, which the host signs.
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    /// No line of a record begins with this key, so neither can pass for the other.
    pub tournament_format: u32,
    pub host_key: PublicKey,
    pub tournament: Sheet,
    pub table: Vec<Tally>,
    /// The last of each game's record.
    pub seals: BTreeMap<String, Hash>,
}

pub struct Archive {
    pub file_name: String,
    pub bytes: Vec<u8>,
}

pub(super) type Builder = tar::Builder<GzEncoder<Vec<u8>>>;

pub(super) fn builder() -> Builder {
    tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()))
}

pub(super) fn append(builder: &mut Builder, path: &str, text: &str) -> std::io::Result<()> {
    let mut header = tar::Header::new_ustar();
    header.set_size(text.len() as u64);
    header.set_mode(0o644);
    builder.append_data(&mut header, path, text.as_bytes())
}

/// It names the players by their names alone, since it is for anyone to read.
pub async fn archive(store: &Store, id: &str) -> Result<Archive> {
    let mut tx = store.read().await?;
    let tournament = Tournament::load(&mut tx, id).await?;
    tournament.require_ended()?;
    let sheet = tournament.sheet(&mut tx, Naming::Names).await?;
    drop(tx);
    let folder = format!("tournament-{:.48}", tournament.row.name_key);

    let (mut builder, mut seals) = (builder(), BTreeMap::new());
    for game in sheet.games.iter().filter_map(|it| it.game.clone()) {
        let record = games::record(&mut store.read().await?, &game, u32::MAX).await?;
        let path = format!("{folder}/record-{game}.jsonl");
        seals.insert(game, Hash::of(record.lines().next_back().unwrap_or_default()));
        let pack = move || append(&mut builder, &path, &record).map(|()| builder);
        builder = tokio::task::spawn_blocking(pack).await??;
    }
    let mut tx = store.begin().await?;
    let key = signing_key::get(&mut tx).await?;
    tx.commit().await?;
    let (host_key, table) = (key.public(), sheet.table());
    let manifest =
        Manifest { tournament_format: FORMAT, host_key, tournament: sheet, table, seals };
    let signed = sign_line(&serde_json::to_string(&manifest)?, &key) + "\n";
    append(&mut builder, &format!("{folder}/{MANIFEST}"), &signed)?;
    Ok(Archive { file_name: format!("{folder}.tar.gz"), bytes: builder.into_inner()?.finish()? })
}
