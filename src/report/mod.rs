//! What one reader may see, in words.

mod blocks;
mod body;
mod decoding;
mod exhibit;
mod findings;
mod inquiry;
mod letter;
mod link;
mod log;
mod lookup;
mod luck;
mod manual;
mod origin;
mod page;
mod shortcut;
mod story;
mod templates;
mod verdict;
mod views;

pub use blocks::{Block, one_line, plain};
pub use body::Part;
pub use decoding::decoded;
pub use exhibit::Exhibit;
pub use findings::Examination;
pub use inquiry::{Copy, Inquiry};
pub use letter::{Kind, Letter, Urgency, paragraphs};
pub use link::{Era, Grant, SECRET_MARK, without_links};
pub use lookup::Lookup;
pub use manual::topic;
#[cfg(test)]
pub use page::tests::stories_in;
pub use page::{objecting_page, replay_page};
pub use shortcut::Shortcut;
pub use templates::Templates;
pub use verdict::Verdict;
