//! The computer for the tactical game. It values each piece's hex and fire in medals, and gives a card's
//! orders to the pieces that gain most by them.

mod appraisal;
mod attacks;
mod cards;
mod moves;
mod player;
mod survey;
mod tally;
#[cfg(test)]
mod tests;
mod volley;
mod weights;
