//! From SVG to a small PNG, quickly. It knows nothing of games.

mod display_list;
mod figure;
mod fonts;
mod palette;
pub mod raster;
mod reading;
mod scan;
mod stencil;
mod strip;
mod style;
