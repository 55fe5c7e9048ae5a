//! Moderators, whoever sits in a seat, and their credentials.

pub mod club;
pub mod code;
pub mod occupant;
pub mod policy;
