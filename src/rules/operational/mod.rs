//! The wars of 1848, 1859 and 1866: corps and divisions on a map of northern Italy.

mod checks;
pub mod events;
pub mod file;
mod house;
pub mod map;
pub mod position;
pub mod scenario;
mod spelling;

pub use events::Event;
pub use position::Position;
pub use scenario::Operational;
