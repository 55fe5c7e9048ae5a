//! A position as a picture.

mod picture;
mod png;
mod scene;
mod spread;
mod svg;
#[cfg(test)]
mod tests;

pub use picture::Picture;
pub use scene::{Draw, Scene};
pub use spread::{Cue, Ground, Spread};
