//! Reading a message, with no database.

mod automatic;
pub mod block;
pub mod html;
pub mod incoming;
pub mod parsed;
