mod cards;
mod computer;
mod deadlines;
mod doubts;
mod evidence;
mod floods;
mod forgeries;
mod model;
mod moderation;
mod playing;
mod state;
mod undo;
mod views;

use super::*;
use crate::testing::*;
