//! Ratings and members' records. Nothing here is stored: all is worked out afresh from the results.
//!
//! A `scope` of nothing takes in every scope, as the host's command line does.

use crate::club::roster::{Naming, Roster};
use crate::referee::denied;
use crate::store::Tx;
use crate::store::results::{self, Rated};
use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use skillratings::Outcomes;
use skillratings::elo::{EloConfig, EloRating, elo};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

const NEWCOMER: EloRating = EloRating { rating: 1500.0 };
const ELO: EloConfig = EloConfig { k: 32.0 };

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Score {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl Score {
    fn add(&mut self, halves: u8, games: u32) {
        self.games += games;
        *match halves {
            0 => &mut self.losses,
            1 => &mut self.draws,
            _ => &mut self.wins,
        } += games;
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    #[serde(skip)]
    pub member: i64,
    /// Shared by those with the same rating.
    pub place: usize,
    pub player: String,
    pub rating: i32,
    /// In rated games.
    #[serde(flatten)]
    pub score: Score,
}

/// Each player's rating and score, after the games that it has been given.
#[derive(Default)]
struct Ratings(HashMap<i64, (EloRating, Score)>);

impl Ratings {
    fn of(&self, member: i64) -> (EloRating, Score) {
        self.0.get(&member).copied().unwrap_or((NEWCOMER, Score::default()))
    }

    /// Gives the players' new ratings.
    fn add(&mut self, &Rated { members, halves, .. }: &Rated) -> [f64; 2] {
        let halves = halves.min(2);
        let outcome = [Outcomes::LOSS, Outcomes::DRAW, Outcomes::WIN][usize::from(halves)];
        let [mut first, mut second] = members.map(|member| self.of(member));
        (first.0, second.0) = elo(&first.0, &second.0, &outcome, &ELO);
        first.1.add(halves, 1);
        second.1.add(2 - halves, 1);
        self.0.extend(members.into_iter().zip([first, second]));
        [first.0.rating, second.0.rating]
    }
}

/// Someone with no name and no rated game may only have been invited, so is left out unless `wanted`.
async fn ranked(
    tx: &mut Tx,
    scope: Option<&str>,
    roster: &Roster,
    wanted: Option<i64>,
) -> Result<Vec<Standing>> {
    let mut ratings = Ratings::default();
    results::rated(tx, scope).await?.iter().for_each(|game| _ = ratings.add(game));
    let standing = |member| {
        let (EloRating { rating }, score) = ratings.of(member);
        let player = roster.name(member);
        Standing { member, place: 0, player, rating: rating.round() as i32, score }
    };
    let is_shown = |member: &i64| {
        roster.is_named(*member) || ratings.0.contains_key(member) || wanted == Some(*member)
    };
    let mut standings: Vec<_> = roster.members().filter(is_shown).map(standing).collect();
    let merit = |it: &Standing| Reverse((it.rating, it.score.games));
    standings.sort_by(|a, b| (merit(a), &a.player, a.member).cmp(&(merit(b), &b.player, b.member)));
    let mut place = 1;
    for level in standings.chunk_by_mut(|a, b| a.rating == b.rating) {
        level.iter_mut().for_each(|it| it.place = place);
        place += level.len();
    }
    Ok(standings)
}

/// Every member, best first.
pub async fn standings(tx: &mut Tx, scope: Option<&str>, naming: Naming) -> Result<Vec<Standing>> {
    let roster = Roster::in_scope(tx, scope, naming).await?;
    ranked(tx, scope, &roster, None).await
}

/// One step in working out the ratings.
#[derive(Serialize)]
pub struct Step {
    pub game: String,
    pub ended: Timestamp,
    pub players: [String; 2],
    pub points: [f64; 2],
    /// After this game.
    pub ratings: [f64; 2],
}

/// Every rated game, in the order in which it is counted.
pub async fn workings(tx: &mut Tx, scope: Option<&str>, naming: Naming) -> Result<Vec<Step>> {
    let (roster, mut ratings) = (Roster::in_scope(tx, scope, naming).await?, Ratings::default());
    let step = |game: &Rated| {
        let first = f64::from(game.halves) / 2.0;
        Ok(Step {
            game: game.game.to_string(),
            ended: Timestamp::from_millisecond(game.ended_at)?,
            players: game.members.map(|member| roster.name(member)),
            points: [first, 1.0 - first],
            ratings: ratings.add(game),
        })
    };
    results::rated(tx, scope).await?.iter().map(step).collect()
}

/// All that a member has to show. Its scores count every game that was played out, rated or not.
#[derive(Serialize)]
pub struct Career {
    pub standing: Standing,
    /// How many members the standings have.
    pub members: usize,
    pub played: Score,
    /// By the ids of the sides.
    pub by_side: BTreeMap<String, Score>,
    /// The opponents whom they have met most come first.
    pub head_to_head: Vec<Rivalry>,
    pub late_turns: u32,
}

#[derive(Serialize)]
pub struct Rivalry {
    pub opponent: String,
    #[serde(flatten)]
    pub score: Score,
}

pub async fn career(
    tx: &mut Tx,
    member: i64,
    scope: Option<&str>,
    naming: Naming,
) -> Result<Career> {
    let roster = Roster::in_scope(tx, scope, naming).await?;
    let standings = ranked(tx, scope, &roster, Some(member)).await?;
    let members = standings.len();
    let standing = standings.into_iter().find(|it| it.member == member);
    let standing = standing.ok_or_else(|| denied("that player has no games here"))?;

    let (mut played, mut by_side) = (Score::default(), BTreeMap::<_, Score>::new());
    let mut by_opponent = BTreeMap::<_, Score>::new();
    for it in results::meetings(tx, member, scope).await? {
        played.add(it.halves, it.games);
        by_side.entry(it.side).or_default().add(it.halves, it.games);
        if it.opponent != 0 {
            by_opponent.entry(it.opponent).or_default().add(it.halves, it.games);
        }
    }
    let rivalry = |(member, score)| Rivalry { opponent: roster.name(member), score };
    let mut head_to_head: Vec<_> = by_opponent.into_iter().map(rivalry).collect();
    head_to_head.sort_by_cached_key(|it| (Reverse(it.score.games), it.opponent.clone()));
    let late_turns = results::late_turns(tx, member, scope).await?;
    Ok(Career { standing, members, played, by_side, head_to_head, late_turns })
}

/// One member's games against another, from the first one's point of view.
#[derive(Serialize)]
pub struct HeadToHead {
    pub players: [String; 2],
    pub played: Score,
    pub by_side: BTreeMap<String, Score>,
}

pub async fn head_to_head(
    tx: &mut Tx,
    members: [i64; 2],
    scope: Option<&str>,
    naming: Naming,
) -> Result<HeadToHead> {
    let roster = Roster::of(tx, &members, naming).await?;
    let (mut played, mut by_side) = (Score::default(), BTreeMap::<_, Score>::new());
    let meetings = results::meetings(tx, members[0], scope).await?;
    for it in meetings.into_iter().filter(|it| it.opponent == members[1]) {
        played.add(it.halves, it.games);
        by_side.entry(it.side).or_default().add(it.halves, it.games);
    }
    Ok(HeadToHead { players: members.map(|member| roster.name(member)), played, by_side })
}
