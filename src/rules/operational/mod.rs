//! The wars of 1848, 1859 and 1866: corps and divisions on a map of northern Italy.

mod orders;
mod play;
mod rule;
mod rule_set;
mod scenario;
#[cfg(test)]
mod tests;
mod view;

pub use orders::binding::Binder;
pub use orders::choices::{Draft, Menu};
pub use orders::notation::{Written, WrittenMarch};
pub use orders::order::{Action, AttackOrder, MarchOrder, Order, Units};
pub use play::board::{Board, Group, Play};
pub use play::events::{
    Attacker, Battle, Casualties, Change, Dropped, Ending, Event, Fire, Halt, March, Rally, Reason,
    Roll, Supply,
};
pub use play::march::journey;
pub use play::position::{Force, Fort, Position, Step, Unit, UnitId};
pub use play::routes::{Field, Journey, Presence, Search, UNREACHED, Way};
pub use play::supply::SupplyLines;
pub use scenario::file::{
    Arm, ForceEntry, Front, MapFile, MapTable, Place, Railway, River, ScenarioFile, SideTable,
    TerrainTable, Water,
};
pub use scenario::map::{Crossing, Exit, Map, Terrain};
pub use scenario::numbers::{BattleNumbers, Going, House, TerrainNumbers};
pub use scenario::setup::{Muster, Operational};
