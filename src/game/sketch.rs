//! A picture of a game, before it is drawn.

use super::{Board, Game, Recent, Scenario};
use crate::dice::Neutral;
use crate::render::Picture;
use crate::render::{Cue, Ground, Spread};
use crate::rules::{Audience, View};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// All that a picture needs beside its scenario. It is made for one audience, and can wait in the outbox.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sketch {
    position: Value,
    recent: Recent,
    banner: Option<String>,
    #[serde(default)]
    pub view: View,
}

impl Sketch {
    pub fn new(
        board: &dyn Board,
        audience: Audience,
        recent: Recent,
        banner: Option<String>,
    ) -> Self {
        Self { position: board.position(audience), recent, banner, view: View::Report }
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

    pub fn showing(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Without the arrows of the last turns.
    pub fn still(self) -> Self {
        Self { recent: Recent::default(), ..self }
    }

    pub fn spread(&self, scenario: &dyn Scenario) -> anyhow::Result<Option<Spread>> {
        let Recent { last_turn, this_turn } = &self.recent;
        scenario.spread(&self.position, [last_turn, this_turn], &self.view)
    }

    pub fn ground(&self, scenario: &dyn Scenario) -> anyhow::Result<Option<Ground>> {
        scenario.ground(&self.position)
    }

    pub fn cues(&self, scenario: &dyn Scenario, events: &[Value]) -> anyhow::Result<Vec<Cue>> {
        scenario.cues(&self.position, events)
    }

    pub fn draw(&self, scenario: &dyn Scenario) -> anyhow::Result<Picture> {
        let Recent { last_turn, this_turn } = &self.recent;
        scenario.draw(&self.position, [last_turn, this_turn], self.banner.as_deref(), &self.view)
    }
}
