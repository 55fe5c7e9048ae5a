//! The real `risorgimento serve`, with real serenity, against a stand-in for Discord on loopback.

mod club;
mod member;
mod stand_in;

mod against_mail;
mod builder;
mod commands;
mod faults;
mod games;
mod set_up;
mod starting;
