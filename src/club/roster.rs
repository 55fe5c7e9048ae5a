//! What a list calls each member, and which member a request means.

use super::names::skeleton;
use crate::channel::Account;
use crate::referee::denied;
use crate::report::one_line;
use crate::store::accounts::FORMER_MEMBER;
use crate::store::members::shown_name;
use crate::store::{Tx, members, names};
use anyhow::Result;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Names,
    /// For the host's command line alone.
    Addresses,
}

/// A member's is empty if they have no name. One who has been forgotten is not in it.
pub struct Roster(HashMap<i64, String>);

impl Roster {
    /// With no scope, every member.
    pub async fn in_scope(tx: &mut Tx, scope: Option<&str>, naming: Naming) -> Result<Self> {
        Ok(Self(match naming {
            Naming::Names => names::by_member(tx, scope).await?,
            Naming::Addresses => names::addresses_by_member(tx, scope).await?,
        }))
    }

    pub async fn of(tx: &mut Tx, ids: &[i64], naming: Naming) -> Result<Self> {
        let mut roster = HashMap::new();
        for &id in ids {
            let Some(member) = members::with_id(tx, id).await? else { continue };
            let Some(account) = member.accounts.iter().max_by_key(|it| it.gets_letters()) else {
                continue;
            };
            let name = member.name.unwrap_or_default();
            roster.insert(id, if naming == Naming::Names { name } else { account.to_string() });
        }
        Ok(Self(roster))
    }

    pub fn members(&self) -> impl Iterator<Item = i64> {
        self.0.keys().copied()
    }

    pub fn is_named(&self, member: i64) -> bool {
        self.0.get(&member).is_some_and(|name| !name.is_empty())
    }

    pub fn name(&self, member: i64) -> String {
        self.0.get(&member).map_or(FORMER_MEMBER.to_owned(), |name| shown_name(member, name))
    }
}

/// A member, as a request names them.
#[derive(Clone, Debug, PartialEq)]
pub enum Who {
    Named(String),
    Account(Account),
}

impl Who {
    /// An address, or else a name.
    pub fn read(typed: &str) -> Self {
        Account::parse(typed).map_or_else(|_| Self::Named(one_line(typed)), Self::Account)
    }

    /// Their id, and their name. Fails with `Denied` unless they are a member of this scope.
    pub async fn find(&self, tx: &mut Tx, scope: &str) -> Result<(i64, String)> {
        let roster = Roster::in_scope(tx, Some(scope), Naming::Names).await?;
        let (found, why) = match self {
            Self::Account(account) => {
                let member = members::find(tx, account).await?.map(|member| member.id);
                let found = member.filter(|id| roster.0.contains_key(id));
                (Vec::from_iter(found), "that player has no games here".to_owned())
            }
            Self::Named(typed) => {
                let wanted = skeleton(typed);
                let found = roster.members().filter(|id| skeleton(&roster.name(*id)) == wanted);
                (found.collect(), format!("no member is called \"{typed}\""))
            }
        };
        match found[..] {
            [only] => Ok((only, roster.name(only))),
            [] => Err(denied(why)),
            _ => Err(denied("several members have that name")),
        }
    }
}
