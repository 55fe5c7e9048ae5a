//! The double-blind game. The true position keeps what each side knows, and everything that answers a
//! side is given a copy that holds nothing else.

pub mod assault;
pub mod dispatches;
pub mod knowledge;
pub mod scout;
pub mod supposing;
pub mod umpire;
pub mod watch;
