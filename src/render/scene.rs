//! What a game needs in order to be drawn.

use super::{Cue, Ground, Picture, Spread};
use crate::rules::{Rules, View};

/// What a picture shows. It holds only what its reader may know.
pub struct Scene<'a, R: Rules> {
    pub position: &'a R::Position,
    /// The events of the turn before the one in hand.
    pub last_turn: &'a [R::Event],
    /// The events of the turn in hand, from its `turn_began`.
    pub this_turn: &'a [R::Event],
    /// The referee's words in place of the side on move: "Preview", "The Italians win".
    pub banner: Option<&'a str>,
    /// Which picture is wanted.
    pub view: &'a View,
}

pub trait Draw: Rules {
    fn draw(&self, scene: &Scene<'_, Self>) -> Picture;

    /// For the board in a browser. A game with no map has neither this nor a spread.
    fn ground(&self, _position: &Self::Position) -> Option<Ground> {
        None
    }

    fn spread(&self, _scene: &Scene<'_, Self>) -> Option<Spread> {
        None
    }

    /// `position` is some time after the event.
    fn cue(&self, _position: &Self::Position, _event: &Self::Event) -> Cue {
        Cue::default()
    }
}
