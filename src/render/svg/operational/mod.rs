//! The picture of the wars of 1848, 1859 and 1866.

mod action;
mod badges;
mod chart;
mod counters;
mod crop;
mod draw;
mod fog;
mod framing;
mod labels;
mod legend;
mod locator;
mod panel;
mod pieces;
mod places;
mod rivers;
mod room;
mod sheet;
mod situation;
mod spread;
#[cfg(test)]
mod tests;
mod theatre;
mod trails;
