//! What one reader may see, in words.

mod blocks;
mod letter;
mod log;
mod lookup;
mod luck;
mod manual;
mod page;
mod story;
mod templates;
mod verdict;

pub use blocks::{Block, one_line, plain};
pub use letter::{Kind, Letter, Reading};
pub use lookup::Lookup;
pub use manual::topic;
pub use templates::Templates;
