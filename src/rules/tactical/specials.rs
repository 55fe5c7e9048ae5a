//! Chapter 4: the four cards that have an order of their own.

use super::fight::{Fight, View};
use super::position::Command;
use super::refusals::A_TURN;
use super::{Effect, Event, Face, Kind, Named, Piece, Terrain};
use crate::hex::pointy::{Hex, HexSet};
use crate::orders::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Build,
    Restore,
    Recall,
    Snipe,
}

impl Task {
    pub const ALL: [Self; 4] = [Self::Build, Self::Restore, Self::Recall, Self::Snipe];

    pub fn verb(self) -> &'static str {
        ["build", "restore", "recall", "snipe"][self as usize]
    }

    fn card(self) -> &'static str {
        ["fieldworks", "rally", "short supply", "sharpshooter"][self as usize]
    }
}

impl Effect {
    pub fn task(self) -> Option<Task> {
        match self {
            Self::Fieldworks => Some(Task::Build),
            Self::Rally => Some(Task::Restore),
            Self::ShortSupply => Some(Task::Recall),
            Self::Sharpshooter => Some(Task::Snipe),
            _ => None,
        }
    }
}

impl<'a> View<'a> {
    /// Whether a task could be done to this piece. The error completes a sentence about it.
    pub fn suits(self, task: Task, piece: &Piece, at: Hex) -> Result<(), &'static str> {
        let own = piece.side == self.position.mover;
        let whole = piece.strength >= self.field.numbers.unit(piece.kind).figures.0;
        Err(match task {
            Task::Snipe if own || !piece.kind.is_general() => "is not an enemy general.",
            Task::Snipe if piece.kind == Kind::Garibaldi => "is safe from sharpshooters.",
            Task::Snipe => return Ok(()),
            _ if !piece.kind.is_unit() => "is not a land unit.",
            Task::Build | Task::Restore if !own => "is the enemy's.",
            Task::Build if self.field.terrain(at) == Terrain::Waterway => "is in a waterway.",
            Task::Build if self.position.fieldworks.contains(at) => "already has fieldworks.",
            Task::Restore if whole => "has lost no figures.",
            Task::Recall if at.row() == self.field.armies[piece.side].edge.row() => {
                "is already on its own edge."
            }
            Task::Recall if self.depot(piece, at).is_none() => "has no empty hex on its own edge.",
            _ => return Ok(()),
        })
    }

    /// As `suits`, and the card is not used up.
    fn may_do(
        self,
        command: &Command,
        task: Task,
        piece: &Piece,
        at: Hex,
    ) -> Result<(), &'static str> {
        self.suits(task, piece, at)?;
        match task {
            Task::Build => {
                command.has_orders_left().or(Err("cannot build: the card's orders are used up."))
            }
            Task::Restore => command
                .symbol_for(piece)
                .map(drop)
                .or(Err("has no die left of its arm, and no sabres.")),
            Task::Recall | Task::Snipe if command.ordered.is_empty() => Ok(()),
            Task::Recall | Task::Snipe => Err("is spared: the card acts only once."),
        }
    }

    /// The pieces to which the card's own order may be given now.
    pub fn subjects(self, command: &'a Command) -> impl Iterator<Item = (Task, &'a Piece, Hex)> {
        command.rule.effect.task().into_iter().flat_map(move |task| {
            let all = self.position.on_board().map(move |(piece, at)| (task, piece, at));
            all.filter(move |&(task, piece, at)| self.may_do(command, task, piece, at).is_ok())
        })
    }

    /// Where short supply sends a unit.
    fn depot(self, unit: &Piece, at: Hex) -> Option<Hex> {
        let edge = HexSet::row(self.field.armies[unit.side].edge.row());
        let free = edge & self.field.passable & self.position.empty();
        free.iter().min_by_key(|hex| (hex.distance(at), hex.east()))
    }
}

impl Fight<'_> {
    pub fn special(&mut self, task: Task, named: Named) -> Result<(), Refusal> {
        let view = self.view();
        let mut command = *view.command()?;
        if command.rule.effect == Effect::AnyPiece {
            let why = "Your card had nothing to act on, so it orders any one piece instead.";
            return Err(Refusal::new(A_TURN, why).hint("Move or attack with that piece."));
        } else if command.rule.effect.task() != Some(task) {
            let why = format!("\"{}\" is an order of the {} card alone.", task.verb(), task.card());
            return Err(Refusal::new(A_TURN, why));
        }
        let others = |refusal| view.offer_subjects(refusal, &command);
        let (&piece, at) = view.present(named).map_err(others)?;
        view.may_do(&command, task, &piece, at)
            .map_err(|why| others(view.refuse(A_TURN, &piece, why)))?;

        let who = view.who(&piece);
        command.order(&piece);
        match task {
            Task::Build => {
                self.position.fieldworks.insert(at);
                self.events.push(Event::Built { piece: who, at });
            }
            Task::Restore => {
                command.spend_symbol(&piece);
                self.position.alter(piece.id, |unit| unit.strength += 1);
                self.events.push(Event::Restored { piece: who, at, strength: piece.strength + 1 });
            }
            Task::Recall => {
                let to = view.depot(&piece, at).unwrap_or(at);
                let leader = view.position.leader(&piece).map(|general| general.id);
                let general = leader.map(|general| self.who(general));
                self.events.push(Event::Recalled { piece: who, general, from: at, to });
                self.relocate(piece.id, leader, to);
                self.count_medals();
            }
            Task::Snipe => {
                let roll = self.throw(1, format_args!("the sharpshooter's shot at {at}"));
                let hit = roll.as_ref().is_some_and(|roll| roll.faces.contains(&Face::Flag));
                self.events.push(Event::Sniped { target: who, at, roll, hit });
                if hit {
                    self.eliminate(piece.id, at);
                }
            }
        }
        self.position.command = Some(command);
        Ok(())
    }
}
