mod cards;
mod computer;
mod deadlines;
mod doubts;
mod forgeries;
mod moderation;
mod playing;
mod state;
mod undo;

use super::*;
use crate::testing::*;
