//! What players, the computer and moderators do to a game.

pub mod computer;
pub mod consent;
pub mod draft;
pub mod handle;
pub mod limits;
pub mod message;
pub mod moderation;
pub mod orders;
pub mod rollback;
mod talk;
pub mod views;
pub mod witnessing;
