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
mod summaries;
mod undo;
mod views;

use super::*;
use crate::testing::*;
