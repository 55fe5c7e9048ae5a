//! A game of one order, as two releases would have it. The second doubles the score and tells the
//! total in its event. Only the thrower sees a die.

use crate::dice::Luck;
use crate::orders::phrasing::{Clause, Unclear};
use crate::orders::{Refusal, Words};
use crate::render::{Draw, Picture, Scene};
use crate::rules::Phrasing;
use crate::rules::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub struct Toy<const RELEASE: u32> {
    revision: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Rolled { dice: Vec<Die> },
}

#[derive(Serialize, Deserialize)]
pub struct Die {
    scored: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    total: Option<i32>,
}

impl<const RELEASE: u32> Rules for Toy<RELEASE> {
    const NAME: &'static str = "toy";
    type Position = i32;
    type Order = ();
    type Draft = ();
    type Event = Event;

    fn open(&self, _: &mut dyn Luck, _: &mut Vec<Event>) -> i32 {
        0
    }

    fn status(&self, &total: &i32) -> Status {
        let (to_move, score) = (Seat::A, [total, 0]);
        Status { to_move, answering: false, turn: 1, turns_begun: 1, score, outcome: None }
    }

    fn apply(
        &self,
        total: &mut i32,
        _: &(),
        luck: &mut dyn Luck,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        let pips = luck.throw(1, 6, format_args!("fun")).map_or(0, |throw| throw.total());
        let scored = (pips * self.revision) as i32;
        *total += scored;
        let die = Die { scored, total: (RELEASE > 1).then_some(*total) };
        events.push(Event::Rolled { dice: vec![die] });
        Ok(())
    }

    fn disclose(&self, _: &Event, audience: Audience) -> Disclosure<Event> {
        match audience {
            Audience::Side(Seat::A) | Audience::Umpire => Disclosure::Whole,
            Audience::Side(Seat::B) => Disclosure::Part(Event::Rolled { dice: Vec::new() }),
            Audience::Public => Disclosure::Nothing,
        }
    }
}

impl<const RELEASE: u32> Notation for Toy<RELEASE> {
    const VERBS: &'static [&'static str] = &["roll"];
    type Written = ();

    fn parse(words: &mut Words<'_>) -> Result<(), Refusal> {
        words.next();
        Ok(())
    }
    fn timing(_: &()) -> Timing {
        Timing::OnMove
    }
    fn out_of_turn(&self, _: &i32, _: Seat) -> Refusal {
        unimplemented!()
    }
    fn bind(&self, _: &i32, _: Seat, _: &()) -> Result<(), Refusal> {
        Ok(())
    }
    fn write(&self, _: &i32, _: &()) -> String {
        unimplemented!()
    }
    fn example(&self, _: &i32) -> Vec<String> {
        unimplemented!()
    }
}

impl<const RELEASE: u32> Menus for Toy<RELEASE> {
    type Choosing = ();
}

impl<const RELEASE: u32> Phrasing for Toy<RELEASE> {
    type Actor = ();

    fn clauses(&self, _: &i32, _: Seat, _: &str) -> Result<Vec<Clause>, Unclear> {
        unimplemented!()
    }
}

impl<const RELEASE: u32> Description for Toy<RELEASE> {
    const MANUAL: &'static str = "";

    fn heading(&self) -> Heading {
        let side = |id: &'static str| SideHeading { id, name: id.into(), briefing: String::new() };
        let sides = ["a", "b"].map(side);
        Heading { title: String::new(), briefing: String::new(), sides, score: "", turns: None }
    }
    fn describe(&self, _: &i32, _: Audience) -> Map<String, Value> {
        unimplemented!()
    }
    fn situation(&self, _: &i32, _: Audience) -> Value {
        unimplemented!()
    }
    fn glossary(&self) -> Value {
        Value::Null
    }
}

impl<const RELEASE: u32> RuleSet for Toy<RELEASE> {
    const REVISION: u32 = RELEASE;
    const ADDED_FIELDS: &'static [AddedField] =
        &[AddedField { revision: 2, event: "rolled", path: &["dice", "total"] }];

    fn read(_: &Source) -> Result<Self, FileError> {
        Ok(Self { revision: RELEASE })
    }
    fn to_record(&self) -> Value {
        Value::Null
    }
    fn from_record(_: Value, revision: u32) -> Result<Self, KeyError> {
        Ok(Self { revision })
    }
    fn open_case(&self, _: &CaseOpening) -> Result<i32, KeyError> {
        unimplemented!()
    }
}

impl<const RELEASE: u32> Draw for Toy<RELEASE> {
    fn draw(&self, _: &Scene<'_, Self>) -> Picture {
        unimplemented!()
    }
}
