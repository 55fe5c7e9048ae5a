//! The wars of 1848, 1859 and 1866: corps and divisions on a map of northern Italy.

mod fog;
mod orders;
mod play;
mod rule;
mod rule_set;
mod scenario;
#[cfg(test)]
mod tests;
mod view;

pub use fog::assault::Assault;
pub use fog::dispatches::{BattleReport, Passage, Plight};
pub use fog::knowledge::{Fog, Sighting, Size};
pub use orders::binding::Binder;
pub use orders::choices::{Chooser, Draft};
pub use orders::notation::{Written, WrittenMarch};
pub use orders::order::{Action, AttackOrder, MarchOrder, Order, Units};
pub use play::board::{Board, Group, Play};
pub use play::engagement::defeat;
pub use play::events::{
    Attacker, Battle, BattleDice, Casualties, Change, Delay, Dropped, Ending, Event, Fire, Halt,
    March, Modifier, NoDelay, OddsBattle, Rally, Reason, Reserve, Roll, Strength, Supply,
};
pub use play::march::journey;
pub use play::places::{Bar, Claim};
pub use play::position::{Defence, Force, Fort, Position, Step, Unit, UnitId};
pub use play::routes::{Field, Journey, Presence, Search, UNREACHED, Way};
pub use play::strength::{approach, reserves};
pub use play::supply::SupplyLines;
pub use scenario::edition::Edition;
pub use scenario::file::{
    Arm, ForceEntry, Front, MapFile, MapTable, Place, Railway, River, ScenarioFile, SideTable,
    TerrainTable, Water,
};
pub use scenario::first_edition::FireNumbers;
pub use scenario::map::{Crossing, Exit, Map, Terrain};
pub use scenario::numbers::{Going, House, TerrainNumbers};
pub use scenario::second_edition::{BattleNumbers, BattleResult, Loss, Odds, SecondEdition};
pub use scenario::setup::{Muster, Operational};
pub use view::charts::Chart;
pub use view::reach::Reach;
pub use view::supply::SupplyChart;
pub use view::threats::Threats;
