//! From SVG to a small PNG, quickly. It knows nothing of games.

pub mod display_list;
mod fonts;
mod limits;
mod palette;
pub mod raster;
mod stencil;
mod strip;
