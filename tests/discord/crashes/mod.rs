//! `serve` is stopped, killed and doubled while games go on by real mail, on the stand-in and on the board.
//!
//! Run with `.ci/with-mail cargo test --test discord on_one_machine -- --ignored --test-threads 1`,
//! and `on_postgres` likewise under `.ci/with-postgres` as well.

mod audit;
mod on_one_machine;
mod on_postgres;
mod players;
mod season;
