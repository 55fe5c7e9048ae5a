//! The computer as an army's commander. It prices everything in points of National Will gained on
//! the enemy, and reckons with the enemy's reply.

mod appraisal;
mod attacks;
mod blows;
mod fire;
mod intelligence;
mod marches;
mod odds;
mod player;
mod regroup;
mod reorganize;
mod stack;
mod standing;
mod stations;
mod survey;
mod tally;
#[cfg(test)]
mod tests;
mod troops;
mod weights;
