//! The database: one set of queries for SQLite and PostgreSQL, a file for each table or two.
//! It knows no rules. Times are milliseconds since 1970.

pub mod accounts;
pub mod appeals;
pub mod audience;
pub mod codes;
mod connect;
pub mod copy;
mod domains;
pub mod drafts;
pub mod evidence;
pub mod games;
pub mod holidays;
pub mod inbox;
pub mod invitations;
pub mod league;
pub mod links;
pub mod members;
pub mod names;
pub mod offers;
pub mod outbox;
pub mod posts;
mod prune;
pub mod results;
pub mod seats;
pub mod service;
pub mod signing_key;
mod sql;
pub mod tournaments;
pub mod unheeded;
pub mod venues;
pub mod witnessed;

pub use connect::{Store, sqlite_path, sqlite_url};
pub use prune::prune;
pub use sql::{Tx, explain, is_outage};
