//! The tactical game: the card-driven battles of Garibaldi's campaign of 1860.

mod orders;
mod play;
mod rule;
mod rule_set;
mod scenario;
#[cfg(test)]
mod tests;
mod view;

pub use orders::choices::{Draft, playable};
pub use orders::notation::Written;
pub use orders::order::{Act, Landing, Named, Order, StandingOrder, Task};
pub use play::battle::may_advance;
pub use play::board::{Board, Play};
pub use play::cards::{as_played, commission, sections_with_infantry};
pub use play::command::Bar;
pub use play::events::{
    Attack, BySide, Ending, Event, Fire, Modifier, Odds, Path, Reason, Roll, Who,
};
pub use play::fire::Miss;
pub use play::position::{Asked, BattleResult, Command, Hand, Marker, Phase, Played, Position};
pub use play::retreat::awaited;
pub use play::routes::{Steps, destinations, may_land, may_unload, platform};
pub use play::specials::subjects;
pub use scenario::file::{BattleFile, PieceFile, Place, Railway, SideFile};
pub use scenario::map::{Army, Battlefield};
pub use scenario::numbers::{CardRule, Effect, Few, Numbers, NumbersFile};
pub use scenario::piece::{
    Arm, Face, FlagOrder, Kind, Piece, PieceId, PieceSet, RetreatOrder, Whereabouts,
};
pub use scenario::setup::{ScenarioFile, Tactical};
pub use scenario::terrain::{Edge, Section, Side, Terrain};
pub use view::charts::Chart;
pub use view::reach::Reach;
pub use view::threats::{Drawn, Threats};
