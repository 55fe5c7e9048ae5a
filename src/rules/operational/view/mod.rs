//! The facts that reports are written from.

pub mod forecast;
pub mod luck;
pub mod manual;
pub mod situation;
