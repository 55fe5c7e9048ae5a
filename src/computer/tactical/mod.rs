//! The computer for the tactical game. It values each piece's hex and fire in medals, gives a card's
//! orders to the pieces that gain most by them, and searches no further.

mod attacks;
mod cards;
mod moves;
mod player;
mod survey;
mod tally;
#[cfg(test)]
mod tests;
