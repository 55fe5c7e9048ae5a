//! The players' copies of a game's record, and how far they can be believed.
//!
//! A player can cut any copy short, and add a line that throws no die to one that is unsigned.

use crate::dice::Hash;
use crate::game::{Record, Replay};
use crate::registry;
use anyhow::Context;
use serde::Serialize;
use std::collections::BTreeMap;

pub struct Copy<'a> {
    /// Its file's name.
    pub name: &'a str,
    pub text: &'a str,
    /// How many of its lines may be taken: those before any that the host did not sign.
    signed: u32,
    pub commitment: Hash,
    /// The last link that it shows, which nobody but the host could have known.
    pub links_shown: u32,
}

/// A copy that is not the history which was restored.
#[derive(Serialize)]
pub struct Differing {
    pub file: String,
    pub lines: u32,
    /// How many of them it shares with that history.
    pub shared: u32,
}

/// Every one must verify, but for its signatures.
pub fn by_game(records: &[(String, String)]) -> anyhow::Result<BTreeMap<String, Vec<Copy<'_>>>> {
    let mut copies: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, text) in records {
        let record = Record::read(text);
        let game =
            Replay::new(&record, registry::recorded, None).and_then(|it| it.through(u32::MAX));
        let progress = game.with_context(|| format!("{name} does not verify"))?.progress;
        copies.entry(progress.id).or_default().push(Copy {
            name,
            text,
            signed: record.first_unsigned().map_or(progress.lines, |wrong| wrong.line - 1),
            commitment: progress.commitment,
            links_shown: progress.dice.spent,
        });
    }
    Ok(copies)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

pub fn length(text: &str) -> u32 {
    lines(text).count() as u32
}

/// How many lines two records begin with alike.
pub fn shared(one: &str, other: &str) -> u32 {
    lines(one).zip(lines(other)).take_while(|(one, other)| one == other).count() as u32
}

/// The copy that takes a signed record furthest, and how far. Each is the host's own word, so one
/// is enough. Where two of them part, neither is followed.
pub fn furthest_signed<'a>(copies: &[Copy<'a>], own: &str) -> Option<(&'a str, u32)> {
    let continuing = || copies.iter().filter(|copy| shared(copy.text, own) == length(own));
    let longest = continuing().max_by_key(|copy| copy.signed)?;
    let partings = continuing().filter_map(|copy| {
        Some(shared(copy.text, longest.text)).filter(|shared| *shared < copy.signed)
    });
    Some((longest.text, partings.fold(longest.signed, u32::min)))
}

/// For an unsigned record: a copy, and how many of its lines all the copies share. One that is only an earlier part of the
/// host's own record, `own`, says nothing and is passed over. Fewer than `needed` others prove nothing.
pub fn agreed<'a>(copies: &[Copy<'a>], own: &str, needed: usize) -> Option<(&'a str, u32)> {
    let is_older = |copy: &&Copy| {
        length(copy.text) < length(own) && shared(copy.text, own) == length(copy.text)
    };
    let current: Vec<_> = copies.iter().filter(|copy| !is_older(copy)).collect();
    let first = current
        .first()
        .filter(|first| current.len() >= needed && shared(first.text, own) == length(own))?;
    Some((first.text, current.iter().map(|copy| shared(first.text, copy.text)).min()?))
}

/// Those that are not `history`. A copy from before `since` lines that agrees with it is merely old.
pub fn differing(copies: &[Copy], history: &str, since: u32) -> Vec<Differing> {
    let longest = copies.iter().map(|copy| length(copy.text)).max().unwrap_or(0);
    let differs = |copy: &Copy| {
        let (lines, shared) = (length(copy.text), shared(copy.text, history));
        let cut_short = lines >= since && lines < longest;
        (shared < lines || cut_short).then(|| Differing {
            file: copy.name.to_owned(),
            lines,
            shared,
        })
    };
    copies.iter().filter_map(differs).collect()
}
