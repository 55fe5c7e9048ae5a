//! What players, the computer and moderators do to a game.

pub mod computer;
mod consent;
pub mod draft;
pub mod handle;
pub mod message;
pub mod moderation;
pub mod orders;
pub mod rollback;
