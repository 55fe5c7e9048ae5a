//! The headings of the manual that refusals cite.

pub const TURN_ORDER: &str = "1. Turn order";
pub const PURPOSE: &str = "2. Saying what a throw is for";
pub const MARCH: &str = "3. March";
pub const SUPPLY: &str = "4. Supply";
pub const RALLY: &str = "5. Rally";
pub const WILL: &str = "6. National Will and the front";
pub const LOSS: &str = "7. Percentage loss";
pub const ROLL: &str = "8. Roll any dice";
pub const NOTE: &str = "9. Notes";
