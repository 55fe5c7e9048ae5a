//! The picture of Garibaldi's battles.

mod action;
mod chart;
mod draw;
mod ground;
mod legend;
mod pieces;
mod spread;
#[cfg(test)]
mod tests;
