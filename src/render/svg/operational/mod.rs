//! The picture of the wars of 1848, 1859 and 1866.

mod action;
mod counters;
mod crop;
mod draw;
mod locator;
mod panel;
mod rivers;
mod sheet;
#[cfg(test)]
mod tests;
mod theatre;
