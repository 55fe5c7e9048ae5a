//! The facts that reports are written from.

pub mod charts;
pub mod luck;
pub mod menus;
pub mod reach;
pub mod situation;
pub mod threats;
mod trial;
