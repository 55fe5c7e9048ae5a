//! Orders in a person's own words, read as far as they can be with no game in sight.
//!
//! A line becomes terms, then tokens, then clauses. The vocabulary is closed: a word that is neither
//! in it nor a name refuses the line, so no negation or remark is ever passed over.

mod clauses;
mod roster;
mod sentence;
mod terms;
mod tokens;
mod unclear;
mod vocabulary;

pub use clauses::{Clause, clauses};
pub use roster::{Fit, Roster, saints};
pub use sentence::{Carry, Role, Sentence};
pub use terms::{Gap, Term, Terms};
pub use tokens::{Known, Mention, Names, NoNames, is_padding, raise_doubts};
pub use unclear::Unclear;
pub use vocabulary::{Flag, Verb};
