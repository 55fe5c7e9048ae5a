//! The command line.

mod backup;
mod club;
mod demo;
mod doctor;
mod files;
mod games;
mod mail;
#[cfg(test)]
mod manual;
mod moderate;
mod outbox;
mod output;
mod play;
mod play_web;
mod run;
mod scenarios;
mod serve;
mod settings;
mod simulate;
mod standings;
mod table;
mod tournament;
mod verify;
mod views;
mod witness;

pub use run::run;
