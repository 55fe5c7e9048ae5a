//! The headings of the manual that refusals cite.

// The headings of the manual.
pub const BOARD: &str = "1. Board";
pub const PIECES: &str = "2. Pieces";
pub const TERRAIN: &str = "3. Terrain";
pub const A_TURN: &str = "4. A turn";
pub const BATTLE: &str = "5. Battle and retreat";
pub const GENERALS: &str = "6. Generals";
pub const WARSHIP: &str = "7. The warship";
pub const TRAIN: &str = "8. The train";
pub const VICTORY: &str = "9. Victory and the campaign";
pub const ORDERS: &str = "10. Orders";
