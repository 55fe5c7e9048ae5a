//! The facts that reports are written from.

pub mod charts;
pub mod forecast;
pub mod luck;
pub mod manual;
pub mod menus;
pub mod reach;
pub mod situation;
pub mod supply;
pub mod threats;
