//! Hex geometry, with no terrain or pieces.

pub mod pointy;

pub mod flat;
