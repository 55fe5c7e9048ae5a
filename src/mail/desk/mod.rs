//! What is done with each message that comes in, and how it is answered.

mod bounces;
mod club;
mod enrolment;
mod envelope;
mod limits;
mod moderators;
mod replies;
pub mod sorting;
