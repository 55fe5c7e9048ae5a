//! What a side knows of its enemy, and the position as it knows it.

use crate::hex::flat::Hex;
use crate::rules::errata::Side;
use crate::rules::operational::{Board, Defence, Operational, Position, Step};
use serde::{Deserialize, Serialize};

/// A marker is gone when so many turns have passed.
pub const MARKER_TURNS: u32 = 3;
pub const MOST_SMALL: u32 = 4;
pub const MOST_MEDIUM: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    Small,
    Medium,
    Large,
    /// A screen, which hides whatever stands with it.
    Cavalry,
}

impl Size {
    pub fn of(cf: u32) -> Self {
        match cf {
            ..=MOST_SMALL => Self::Small,
            _ if cf <= MOST_MEDIUM => Self::Medium,
            _ => Self::Large,
        }
    }

    pub fn phrase(self) -> &'static str {
        ["a small force", "a medium force", "a large force", "cavalry"][self as usize]
    }
}

/// Units that are in sight, or the marker that they left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    /// Whose units they are.
    pub side: Side,
    pub at: Hex,
    pub size: Size,
    /// None for a screen and for a marker.
    pub zone: Option<bool>,
    pub turn: u32,
    pub in_sight: bool,
}

impl Sighting {
    pub fn marker(side: Side, at: Hex, size: Size, turn: u32) -> Self {
        Self { side, at, size, zone: None, turn, in_sight: false }
    }

    pub fn has_faded(&self, turn: u32) -> bool {
        turn >= self.turn + MARKER_TURNS
    }
}

/// Every list is in order of hex number, so that its order tells nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fog {
    /// The position is the true one.
    Umpired {
        /// What each side has seen of the other.
        sightings: [Vec<Sighting>; 2],
        /// The waiting side's claims as its turn ended. Nobody else learns that one is broken.
        announced: Vec<Hex>,
    },
    /// The position has only the reader's own forces. Play on it brings nothing new into sight.
    Known {
        /// None for the public.
        reader: Option<Side>,
        seen: Vec<Hex>,
        sightings: Vec<Sighting>,
    },
}

impl Fog {
    pub fn at_start(game: &Operational) -> Self {
        let sightings = Side::BOTH.map(|side| starting_markers(game, side.enemy()));
        Self::Umpired { sightings, announced: Vec::new() }
    }
}

fn starting_markers(game: &Operational, side: Side) -> Vec<Sighting> {
    let starting = game.musters.iter().filter(|it| it.arrives.is_none() && it.force.side == side);
    let mut forces: Vec<_> = starting.map(|it| (it.force.at, it.force.cf())).collect();
    forces.sort_unstable();
    let marker = |stack: &[(Hex, u32)]| {
        Sighting::marker(side, stack[0].0, Size::of(stack.iter().map(|it| it.1).sum()), 1)
    };
    forces.chunk_by(|a, b| a.0 == b.0).map(marker).collect()
}

impl Position {
    pub fn is_umpired(&self) -> bool {
        matches!(self.fog.as_deref(), Some(Fog::Umpired { .. }))
    }

    pub fn is_concealed(&self) -> bool {
        matches!(self.fog.as_deref(), Some(Fog::Known { .. }))
    }

    /// Whether this side's forces have been left out.
    pub fn hides(&self, side: Side) -> bool {
        matches!(self.fog.as_deref(), Some(Fog::Known { reader, .. }) if *reader != Some(side))
    }

    /// What stands for the forces that have been left out.
    pub fn sightings(&self) -> &[Sighting] {
        match self.fog.as_deref() {
            Some(Fog::Known { sightings, .. }) => sightings,
            _ => &[],
        }
    }

    pub fn in_sight(&self) -> impl Iterator<Item = &Sighting> + Clone {
        self.sightings().iter().filter(|it| it.in_sight)
    }

    pub fn sighting_at(&self, hex: Hex) -> Option<&Sighting> {
        self.sightings().iter().find(|it| it.at == hex)
    }

    pub fn is_unseen(&self, hex: Hex) -> bool {
        matches!(self.fog.as_deref(), Some(Fog::Known { seen, .. }) if seen.binary_search(&hex).is_err())
    }
}

impl Board<'_> {
    /// The position as a side knows it, or with none the public. Forts are known to all, since they
    /// never move and both sides are told whatever weakens them.
    pub fn known_to(self, reader: Option<Side>) -> Position {
        let Self { game, position } = self;
        // Each field is named, so that a new one cannot be passed on unconsidered.
        let Position {
            turn,
            to_move,
            step,
            will,
            staff,
            rail,
            ref forces,
            ref forts,
            ref holders,
            ref awaited,
            ref attacked,
            outcome,
            defence,
            ref claims,
            ref fog,
        } = *position;
        let (reader, sightings, announced) = match (fog.as_deref(), reader) {
            (None, _) => return position.clone(),
            (Some(Fog::Known { reader: known, .. }), _) if *known == reader => {
                return position.clone();
            }
            (Some(Fog::Known { .. }), _) => (None, public_markers(game, turn), &[][..]),
            (Some(Fog::Umpired { announced, .. }), None) => {
                (None, public_markers(game, turn), &announced[..])
            }
            (Some(Fog::Umpired { sightings, announced }), Some(side)) => {
                (reader, sightings[side].clone(), &announced[..])
            }
        };
        let (own, army) = (|side| reader == Some(side), &game.armies[to_move]);
        let seen = reader.map(|side| self.seen_by(side)).unwrap_or_default();
        let may_stand = |at: &Hex| !seen.contains(at) || sightings.iter().any(|it| it.at == *at);
        Position {
            turn,
            to_move,
            step: if own(to_move) { step } else { Step::Reorganize },
            will,
            staff: if own(to_move) { staff } else { army.staff },
            rail: if own(to_move) { rail } else { army.rail },
            forces: forces.iter().filter(|force| own(force.side)).cloned().collect(),
            forts: forts.clone(),
            holders: holders.clone(),
            awaited: awaited.clone(),
            attacked: if own(to_move) { attacked.clone() } else { Vec::new() },
            outcome,
            defence: Side::BOTH.map(|side| if own(side) { defence[side] } else { Defence::Stand }),
            claims: match own(to_move.enemy()) {
                true => claims.clone(),
                false => announced.iter().copied().filter(may_stand).collect(),
            },
            fog: Some(Box::new(Fog::Known { reader, seen, sightings })),
        }
    }
}

fn public_markers(game: &Operational, turn: u32) -> Vec<Sighting> {
    let mut markers = Side::BOTH.map(|side| starting_markers(game, side)).concat();
    markers.retain(|marker| !marker.has_faded(turn));
    markers.sort_unstable_by_key(|marker| marker.at);
    markers
}
