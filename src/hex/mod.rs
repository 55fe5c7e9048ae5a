//! Hex geometry, with no terrain or pieces.
