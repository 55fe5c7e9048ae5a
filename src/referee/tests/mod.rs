mod cards;
mod computer;
mod deadlines;
mod evidence;
mod floods;
mod forgeries;
mod model;
mod moderation;
mod playing;
mod state;
mod undo;

use super::*;
use crate::testing::*;
