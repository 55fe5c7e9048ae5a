//! A position as a picture.

mod canvas;
mod colours;
mod fonts;
mod frame;
mod land;
mod lettering;
mod marks;
mod operational;
mod palette;
mod picture;
mod plate;
mod raster;
mod stencil;
mod strip;
mod tabletop;
mod tactical;
#[cfg(test)]
mod tests;

pub use picture::Picture;

use crate::rules::RuleSet;

/// What a picture shows. Nothing in it is hidden from either side.
pub struct Scene<'a, R: RuleSet> {
    pub position: &'a R::Position,
    /// The events of the turn before the one in hand.
    pub last_turn: &'a [R::Event],
    /// The events of the turn in hand, from its `turn_began`.
    pub this_turn: &'a [R::Event],
    /// The referee's words in place of the side on move: "Preview", "The Italians win".
    pub banner: Option<&'a str>,
}

pub trait Draw: RuleSet {
    fn draw(&self, scene: &Scene<'_, Self>) -> Picture;
}
