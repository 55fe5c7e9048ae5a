//! Each game's picture, drawn as SVG.

pub mod canvas;
pub mod colours;
mod frame;
mod land;
pub mod lettering;
mod marks;
mod operational;
mod shading;
mod tabletop;
mod tactical;
