//! A tournament as plain data, for a letter, a page, a script or an archive.

use super::table::{Tally, table};
use crate::store::results::Halves;
use crate::store::tournaments::Phase;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    /// Its scenario's title.
    pub title: String,
    pub state: Phase,
    pub in_rounds: bool,
    /// The ids of the scenario's sides, in the order of every pair here.
    pub sides: [String; 2],
    /// In the order of entry. Games and tallies refer to them by their places here.
    pub players: Vec<Contestant>,
    pub games: Vec<Encounter>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Contestant {
    pub name: String,
    pub withdrawn: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Encounter {
    pub round: u32,
    pub players: [usize; 2],
    /// Nothing for a game of a later round, or one that a withdrawal has decided.
    pub game: Option<String>,
    /// Nothing until it is decided.
    pub half_points: Option<Halves>,
}

impl Sheet {
    pub fn table(&self) -> Vec<Tally> {
        let decided = self.games.iter().filter_map(|it| Some((it.players, it.half_points?)));
        table(self.players.len(), &decided.collect::<Vec<_>>())
    }

    /// The first round that has a game to be decided.
    pub fn round(&self) -> Option<u32> {
        self.games.iter().filter(|it| it.half_points.is_none()).map(|it| it.round).min()
    }

    /// As `tournament show --json` prints it, and as the templates are given it.
    pub fn json(&self) -> Value {
        let game = |it: &Encounter| {
            let names = it.players.map(|player| &self.players[player].name);
            let points = it.half_points.map(|pair| pair.map(|halves| f64::from(halves) / 2.0));
            let mut game =
                json!({ "game": it.game, "round": it.round, "players": names, "points": points });
            self.sides.iter().zip(names).for_each(|(side, name)| game[side] = json!(name));
            game
        };
        let line = |tally: Tally| {
            let Contestant { name, withdrawn } = &self.players[tally.entrant];
            let mut line = json!(tally);
            (line["player"], line["withdrawn"]) = (json!(name), json!(withdrawn));
            line
        };
        json!({
            "name": self.name,
            "title": self.title,
            "state": self.state,
            "sides": self.sides,
            "in_rounds": self.in_rounds,
            "round": self.round().filter(|_| self.in_rounds),
            "rounds": self.games.iter().map(|it| it.round).max(),
            "games": self.games.iter().map(game).collect::<Value>(),
            "standings": self.table().into_iter().map(line).collect::<Value>(),
        })
    }
}
