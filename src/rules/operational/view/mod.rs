//! The facts that reports are written from.

pub mod luck;
pub mod situation;
