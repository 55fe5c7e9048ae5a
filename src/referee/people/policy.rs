//! What the host has settled about joining the club and finding a game.

use crate::channel::{Account, with_ascii_domain};
use jiff::SignedDuration;

#[derive(Clone)]
pub struct Policy {
    /// Of those who write by mail. With no list, whoever has played here or may start a game.
    pub may_join: Option<Addresses>,
    /// The scopes whose offers may be taken by mail.
    pub open_to_mail: Vec<String>,
    /// How long an offer or an invitation stands.
    pub expire_after: Option<SignedDuration>,
}

impl Default for Policy {
    fn default() -> Self {
        let expire_after = Some(SignedDuration::from_hours(14 * 24));
        Self { may_join: None, open_to_mail: Vec::new(), expire_after }
    }
}

/// Mail addresses, `@domain`s, or `anyone`.
#[derive(Clone, Default)]
pub struct Addresses(Vec<String>);

impl Addresses {
    pub fn read(typed: &[impl AsRef<str>]) -> Result<Self, String> {
        let read = |typed: &str| match typed.trim().to_lowercase() {
            many if many == "anyone" || many.starts_with('@') => Ok(with_ascii_domain(&many)),
            one => Account::mail(&one)
                .map(|account| account.address)
                .map_err(|why| format!("{why}, an \"@domain\" or \"anyone\"")),
        };
        typed.iter().map(|it| read(it.as_ref())).collect::<Result<_, _>>().map(Self)
    }

    pub fn admits(&self, Account { address, .. }: &Account) -> bool {
        self.0.iter().any(|allowed| {
            let of_domain = allowed.starts_with('@') && address.ends_with(allowed);
            allowed == "anyone" || allowed == address || of_domain
        })
    }
}
