//! The standings and the records, as a member asks for them.

use super::ratings::{career, head_to_head, standings};
use crate::club::roster::{Naming, Who};
use crate::club::visit::{Reply, Visit};
use crate::orders::Words;
use crate::referee::{Denied, denied};
use crate::store::{Tx, members};
use anyhow::Result;
use serde_json::json;

const MOST_LISTED: usize = 25;

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Standings,
    /// Nobody's is the asker's own.
    Results {
        of: Option<Who>,
        against: Option<Who>,
    },
}

impl Request {
    /// What follows `results`, such as `of Anna against Bruno`. An address is read as a name and matches
    /// none, or anyone could learn whose it is.
    pub fn results(words: &mut Words) -> Self {
        const AGAINST: [&str; 3] = ["against", "versus", "vs"];
        let _ = words.eat("of") || words.eat("for");
        let who = |words: &mut Words| {
            let typed = words.until(&[&AGAINST[..], &["please", "?"]].concat());
            let typed: Vec<_> = typed.iter().map(|word| word.typed.as_str()).collect();
            (!typed.is_empty()).then(|| Who::Named(typed.join(" ")))
        };
        let of = who(words);
        let against = AGAINST.iter().any(|word| words.eat(word)).then(|| who(words)).flatten();
        Self::Results { of, against }
    }
}

pub async fn answer(visit: &Visit<'_>, tx: &mut Tx, request: &Request) -> Result<Reply> {
    let scope = &visit.asker.scope;
    let Request::Results { of, against } = request else { return table(visit, tx).await };
    let (member, _) = match of {
        Some(who) => who.find(tx, scope).await?,
        None => Who::Account(visit.account()?.clone()).find(tx, scope).await.map_err(own_lack)?,
    };
    let Some(against) = against else {
        return visit.reply("career", json!(career(tx, member, Some(scope), Naming::Names).await?));
    };
    let members = [member, against.find(tx, scope).await?.0];
    visit.reply("head_to_head", json!(head_to_head(tx, members, Some(scope), Naming::Names).await?))
}

fn own_lack(error: anyhow::Error) -> anyhow::Error {
    if error.is::<Denied>() { denied("you have no games here yet") } else { error }
}

/// The first places, and the asker's.
async fn table(visit: &Visit<'_>, tx: &mut Tx) -> Result<Reply> {
    let own = match &visit.asker.account {
        Some(account) => members::find(tx, account).await?.map(|member| member.id),
        None => None,
    };
    let all = standings(tx, Some(&visit.asker.scope), Naming::Names).await?;
    let shown =
        all.iter().enumerate().filter(|(at, it)| *at < MOST_LISTED || Some(it.member) == own);
    let shown: Vec<_> = shown.map(|(_, standing)| standing).collect();
    let has_own = shown.len() > MOST_LISTED;
    visit
        .reply("standings", json!({ "members": all.len(), "standings": shown, "has_own": has_own }))
}
