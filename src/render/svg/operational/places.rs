//! Places of value, and the claims on them.

use super::badges::Badge;
use super::counters::livery;
use super::crop::{CORNERS, Cell};
use crate::render::svg::canvas::{Canvas, Point, point, put};
use crate::render::svg::colours::Livery;
use crate::rules::operational::{Bar, Claim, Operational, Position};

pub struct Place {
    pub at: Cell,
    pub name: String,
    pub value: u32,
    pub holder: Option<Livery>,
    pub claim: Option<Claim>,
}

impl Place {
    pub fn all(scenario: &Operational, position: &Position) -> Vec<Self> {
        let holders = scenario.objectives.iter().zip(&position.holders);
        let places = holders.map(|(objective, holder)| Self {
            at: objective.at.into(),
            name: scenario.map.word(objective.at),
            value: objective.value,
            holder: holder.map(livery),
            claim: scenario.board(position).claim(objective.at),
        });
        places.collect()
    }

    pub fn flag(&self) -> Badge {
        Badge::Flag(self.value, self.holder)
    }

    /// That it is claimed, or why the troops in it have no claim.
    pub fn claim_in_words(&self) -> Option<String> {
        let state = match self.claim?.bar {
            None => "claimed",
            Some(Bar::TooFew) => "too few to claim",
            Some(Bar::Tired) => "too tired to claim",
            Some(Bar::NoSupply) => "needs a supply line",
            Some(Bar::TooLate) => "too late to claim",
        };
        Some(format!("{}: {state}", self.name))
    }
}

/// A hex's outline in the claimant's colour, at `percent` of its size. It is broken if the claim is barred.
pub fn draw_claim(canvas: &mut Canvas, at: Point, percent: i32, claim: Claim) {
    let mut ring = Canvas::default();
    ring.line(CORNERS.map(|it| at + point(it.x * percent / 100, it.y * percent / 100)));
    put!(ring, "Z");
    let dashes = match claim.bar {
        Some(_) => r#"stroke-dasharray="9 7""#,
        None => "",
    };
    let side = livery(claim.side);
    canvas.stroke(&ring, side.trim, 7.0, dashes);
    canvas.stroke(&ring, side.coat, 4.5, dashes);
}
