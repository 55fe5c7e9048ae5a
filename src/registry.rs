//! The one list of rule sets. Nothing above it knows one game from another.

use crate::computer::{Computer, Opponent, Seated};
use crate::dice::Neutral;
use crate::game::record::Created;
use crate::game::{Board, Game, Recent, Ruled, Scenario};
use crate::orders::{key, nearest};
use crate::render::{Draw, Picture, Scene};
use crate::rules::operational::Operational;
use crate::rules::tabletop::Tabletop;
use crate::rules::tactical::Tactical;
use crate::rules::{Audience, FileError, KeyError, Source};
use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

const RULE_SETS: &[Entry] =
    &[with_computer::<Operational>(), with_computer::<Tactical>(), entry::<Tabletop>()];

struct Entry {
    name: &'static str,
    revision: u32,
    read: fn(&Source) -> Result<Arc<dyn Scenario>, FileError>,
    from_record: fn(Value) -> Result<Arc<dyn Scenario>, KeyError>,
    draw: fn(&dyn Scenario, &Sketch) -> anyhow::Result<Picture>,
    computer: Option<ComputerEntry>,
}

struct ComputerEntry {
    sides: [&'static str; 2],
    foils: &'static [&'static str],
    opponent: fn(&dyn Any) -> Option<Box<dyn Opponent>>,
}

const fn entry<R: Draw>() -> Entry {
    Entry {
        name: R::NAME,
        revision: R::REVISION,
        read: |source| R::read(source).map(Ruled::shared),
        from_record: |scenario| R::from_record(scenario).map(Ruled::shared),
        draw: draw::<R>,
        computer: None,
    }
}

const fn with_computer<R: Draw + Computer>() -> Entry {
    let computer = ComputerEntry {
        sides: R::SIDES,
        foils: R::FOILS,
        opponent: |it| Some(Box::new(Seated(Arc::clone(&it.downcast_ref::<Ruled<R>>()?.rules)))),
    };
    Entry { computer: Some(computer), ..entry::<R>() }
}

/// The computer for this scenario, or why there is none.
pub fn computer(scenario: &dyn Scenario) -> Result<Box<dyn Opponent>, String> {
    let computer = find(scenario.rules())?.computer.as_ref();
    computer.and_then(|computer| (computer.opponent)(scenario)).ok_or_else(|| {
        format!("the computer cannot play {} games; each side needs a person", scenario.rules())
    })
}

/// Each side that the computer can play, with its game's foils.
pub fn computer_sides() -> BTreeMap<&'static str, &'static [&'static str]> {
    let computers = RULE_SETS.iter().filter_map(|entry| entry.computer.as_ref());
    computers.flat_map(|computer| computer.sides.map(|side| (side, computer.foils))).collect()
}

fn find(rules: &str) -> Result<&'static Entry, String> {
    RULE_SETS.iter().find(|entry| entry.name == rules).ok_or_else(|| {
        let known: Vec<_> = RULE_SETS.iter().map(|entry| entry.name).collect();
        format!("there are no rules called \"{rules}\"; this version has {}", known.join(", "))
    })
}

pub fn read(source: &Source) -> Result<Arc<dyn Scenario>, FileError> {
    #[derive(Deserialize)]
    struct Named {
        rules: String,
    }
    let Named { rules } = source.parse()?;
    let entry = find(&rules).map_err(|why| source.locate(KeyError::new("rules", why)))?;
    (entry.read)(source)
}

pub fn bundled(id: &str) -> anyhow::Result<Arc<dyn Scenario>> {
    Ok(read(&bundled_source(id)?)?)
}

/// A bundled scenario's file, by its id as a person would type it.
pub fn bundled_source(id: &str) -> anyhow::Result<Source> {
    let found = Source::bundled_ids().find(|known| key(known) == key(id));
    found.and_then(|id| Source::bundled(&format!("{id}.toml"))).with_context(|| {
        match nearest(id, Source::bundled_ids()) {
            Some(meant) => format!("there is no scenario \"{id}\"; did you mean {meant}?"),
            None => {
                let known = Source::bundled_ids().collect::<Vec<_>>().join(", ");
                format!("there is no scenario \"{id}\"; the scenarios are {known}")
            }
        }
    })
}

/// The scenario in a record's first line.
pub fn recorded(created: &Created) -> Result<Arc<dyn Scenario>, String> {
    let entry = find(&created.rules)?;
    if created.revision != entry.revision {
        return Err(format!(
            "the game follows revision {} of the {} rules, and this version has revision {}; upgrade it",
            created.revision, entry.name, entry.revision
        ));
    }
    (entry.from_record)(created.scenario.clone())
        .map_err(|error| format!("its scenario is faulty: {error}"))
}

/// All that a picture needs beside its scenario. It is made for one audience, and can wait in the outbox.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sketch {
    position: Value,
    recent: Recent,
    banner: Option<String>,
}

impl Sketch {
    pub fn new(
        board: &dyn Board,
        audience: Audience,
        recent: Recent,
        banner: Option<String>,
    ) -> Self {
        Self { position: board.position(audience), recent, banner }
    }

    /// The game as it stands.
    pub fn of(game: &Game, audience: Audience) -> Self {
        let Game { scenario, table, progress } = game;
        let Some(table) = table else { return Self::set_up(&**scenario) };
        let banner = progress.ending.as_ref().map(|ending| match ending.winner.as_deref() {
            None => "Adjourned".to_owned(),
            Some(winner) => scenario.seat(winner).map_or("Drawn".to_owned(), |seat| {
                format!("The {} win", scenario.heading().sides[seat].name)
            }),
        });
        Self::new(&*table.board, audience, game.recent(audience), banner)
    }

    /// The scenario before anyone has joined.
    pub fn set_up(scenario: &dyn Scenario) -> Self {
        Self::new(
            &*scenario.open(&mut Neutral).0,
            Audience::Public,
            Recent::default(),
            Some("Not yet begun".to_owned()),
        )
    }

    pub fn draw(&self, scenario: &dyn Scenario) -> anyhow::Result<Picture> {
        (find(scenario.rules()).map_err(anyhow::Error::msg)?.draw)(scenario, self)
    }
}

fn draw<R: Draw>(scenario: &dyn Scenario, sketch: &Sketch) -> anyhow::Result<Picture> {
    let ruled: &Ruled<R> =
        (scenario as &dyn Any).downcast_ref().context("another game's scenario")?;
    // The referee's own remarks are among the events, and are not drawn.
    let own = |events: &[Value]| -> Vec<R::Event> {
        events.iter().filter_map(|event| R::Event::deserialize(event).ok()).collect()
    };
    Ok(ruled.rules.draw(&Scene {
        position: &R::Position::deserialize(&sketch.position)?,
        last_turn: &own(&sketch.recent.last_turn),
        this_turn: &own(&sketch.recent.this_turn),
        banner: sketch.banner.as_deref(),
    }))
}
