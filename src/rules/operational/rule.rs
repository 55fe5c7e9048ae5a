//! The headings of the manual that refusals cite.

pub const TURN_ORDER: &str = "1. Turn order";
pub const PIECES: &str = "2. Map and pieces";
pub const TURN: &str = "3. A side's turn";
pub const MARCH: &str = "5. March";
pub const BATTLE: &str = "6. Battle";
pub const WILL: &str = "9. National Will and victory";
pub const STANDING: &str = "10. Standing orders";
pub const FOG: &str = "Fog of war";
