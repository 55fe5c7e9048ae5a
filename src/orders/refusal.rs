//! Why an order is not taken, in a form that teaches.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    /// The heading of the rule in the manual, such as "5. March".
    pub rule: String,
    /// What is wrong: a sentence with its full stop.
    pub why: String,
    /// What would be legal: likewise.
    pub hint: Option<String>,
    /// No luck could make the order legal, so `try` does not excuse it.
    #[serde(skip)]
    pub hopeless: bool,
}

impl Refusal {
    pub fn new(rule: &str, why: impl Into<String>) -> Self {
        Self { rule: rule.to_owned(), why: why.into(), hint: None, hopeless: false }
    }

    /// A line that cannot be read as an order at all.
    pub fn unreadable(why: impl Into<String>) -> Self {
        Self::new("Orders", why).hopeless()
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn hopeless(mut self) -> Self {
        self.hopeless = true;
        self
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.why)?;
        self.hint.iter().try_for_each(|hint| write!(f, " {hint}"))
    }
}

/// A refusal, with the line that earned it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefusedLine {
    pub line: usize,
    pub text: String,
    #[serde(flatten)]
    pub refusal: Refusal,
}
