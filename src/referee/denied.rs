//! Saying no to a request.

use crate::orders::Refusal;

/// A request that is at fault, as against a failure of the bot: its words are fit to show the asker.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Denied(pub String);

impl Denied {
    /// With a capital and a full stop.
    pub fn sentence(&self) -> String {
        let mut signs = self.0.trim().chars();
        let mut sentence: String = signs.next().into_iter().flat_map(char::to_uppercase).collect();
        sentence.extend(signs);
        sentence.extend((!sentence.ends_with(['.', '?'])).then_some('.'));
        sentence
    }
}

pub fn denied(why: impl ToString) -> anyhow::Error {
    Denied(why.to_string()).into()
}

/// Why one line of a message was not carried out.
pub enum CommandError {
    Refused(Refusal),
    Failed(anyhow::Error),
}

impl From<Refusal> for CommandError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<anyhow::Error> for CommandError {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

pub fn refuse(rule: &str, why: &str) -> Result<(), CommandError> {
    Err(Refusal::new(rule, why).into())
}
