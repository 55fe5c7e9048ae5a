//! Carries out an order. Nothing here can be refused, since the referee has no map to check it by.

use super::{Action, Adjustment, Event, Order, Position, Roll, Tabletop};
use crate::dice::{Luck, Throw};
use crate::rules::errata::{self, Side};

/// The dice of one order, which carry its purpose into the record.
struct Cup<'a> {
    luck: &'a mut dyn Luck,
    order: &'a Order,
    side: Side,
}

impl Cup<'_> {
    fn throw(&mut self, name: &str, dice: usize, sides: u32) -> Option<Throw> {
        let side = self.side.id();
        match &self.order.purpose {
            Some(text) => self.luck.throw(dice, sides, format_args!("{side} {name}: {text}")),
            None => self.luck.throw(dice, sides, format_args!("{side} {name}")),
        }
    }

    fn consult<T>(
        &mut self,
        name: &str,
        modifier: i32,
        table: impl Fn(u32) -> T,
    ) -> Option<Roll<T>> {
        let throw = self.throw(name, 1, 6)?;
        let die = throw.total();
        Some(Roll { throw: throw.n, die, modifier, result: table(die) })
    }
}

impl Position {
    /// The side's Will before and after.
    fn adjust(&mut self, side: Side, adjustment: Adjustment) -> (i32, i32) {
        let was = self.will[side];
        self.will[side] = match adjustment {
            Adjustment::By(change) => was.saturating_add(change),
            Adjustment::To(will) => will,
        };
        (was, self.will[side])
    }
}

impl Tabletop {
    pub fn carry_out(
        &self,
        position: &mut Position,
        order: &Order,
        luck: &mut dyn Luck,
        events: &mut Vec<Event>,
    ) {
        let (side, purpose) = (position.to_move, order.purpose.clone());
        let mut cup = Cup { luck, order, side };
        let event = match order.action {
            Action::March(column) => {
                let roll = cup.consult("march", column.modifier(), |die| column.result(die));
                let crowded = column.units.map(|units| units as usize > errata::MOST_UNCONGESTED);
                Event::March { side, purpose, column, roll, crowded }
            }
            Action::Supply(camp) => {
                let besieged = camp.suffers_siege();
                let modifier = i32::from(besieged) * errata::BESIEGED;
                let roll = cup.consult("supply", modifier, |die| errata::supply(die, besieged));
                Event::Supply { side, purpose, camp, roll, can_forage: camp.can_forage() }
            }
            Action::Rally(will) => {
                let roll =
                    cup.consult("rally", will.rally_modifier(), |it| errata::rally(it, will));
                Event::Rally { side, purpose, will, roll }
            }
            Action::Front { side: named } => {
                let side = named.unwrap_or(side);
                let roll = Cup { side, ..cup }.consult("front", 0, errata::will);
                let change = roll.map_or(0, |roll| roll.result.change());
                let (was, now) = position.adjust(side, Adjustment::By(change));
                Event::Front { side, purpose, roll, was, now }
            }
            Action::Loss { cf, percent } => {
                Event::Loss { purpose, cf, percent, lost: errata::loss(cf, percent) }
            }
            Action::Will { side: named, adjustment } => {
                let (by, side) = (side, named.unwrap_or(side));
                let (was, now) = position.adjust(side, adjustment);
                Event::Will { side, by, purpose, adjustment, was, now }
            }
            Action::Roll { dice, sides, modifier } => {
                let throw = match modifier {
                    0 => cup.throw("roll", dice, sides),
                    _ => cup.throw(&format!("roll at {modifier:+}"), dice, sides),
                };
                Event::Rolled { side, purpose, dice, sides, modifier, throw }
            }
            Action::Note(ref text) => Event::Noted { side, text: text.clone() },
            Action::Done => {
                events.push(Event::TurnEnded { side });
                position.to_move = side.enemy();
                position.turn += u32::from(position.to_move == self.first);
                Event::TurnBegan { side: position.to_move, turn: position.turn }
            }
        };
        events.push(event);
    }
}
