//! `map reach`, `map threats` and `map supply`, as shading.

use super::crop::Cell;
use crate::hex::flat::Hex;
use crate::render::svg::shading::{Shading, Tint};
use crate::rules::View;
use crate::rules::errata::Mode;
use crate::rules::operational::{Board, Chart, Reach, SupplyChart, Threats};

pub struct Overlay {
    pub shading: Shading<Cell>,
    /// The hexes that the picture must show.
    pub subject: Vec<Cell>,
}

impl Overlay {
    /// None for a view that adds nothing to the map.
    pub fn of(board: Board<'_>, view: &View) -> Option<Self> {
        if let View::Aim { from, at } = view {
            let [from, at] =
                [from, at].map(|hexes| hexes.iter().filter_map(|it| it.parse::<Hex>().ok()));
            let subject = from.clone().chain(at.clone()).map(Cell::from).collect();
            return Some(Self { shading: Shading::aim(from, at), subject });
        }
        let year = board.game.year;
        let (shading, subject) = match Chart::of(board, view).ok()?? {
            Chart::Reach(chart) => reach(&chart, chart.side.name(year)),
            Chart::Threats(chart) => threats(&chart, chart.side.name(year)),
            Chart::Supply(chart) => supply(&chart, chart.side.name(year)),
        };
        Some(Self { shading, subject: subject.into_iter().map(Cell::from).collect() })
    }
}

fn reach(chart: &Reach, side: &str) -> (Shading<Cell>, Vec<Hex>) {
    let when = if chart.later { " next turn" } else { "" };
    let mut shading = Shading::new(format!("Where {} of the {side} can march{when}", chart.name));
    let mut subject = vec![chart.at];
    for pace in &chart.paces {
        let (tint, meaning) = match pace.mode {
            Mode::Normal => (Tint::GOOD, "Normal march"),
            Mode::Forced => (Tint::FAIR, "Forced march"),
            Mode::Rail => (Tint::TRACK, "By rail"),
        };
        shading.wash(tint, meaning, pace.hexes.iter().copied());
        // To follow a railway to its end would shrink all the rest.
        subject.extend(pace.hexes.iter().filter(|_| pace.mode != Mode::Rail));
    }
    shading.wash(Tint::TARGET, "It could attack", chart.attacks.keys().copied());
    shading.wash(Tint::CHOSEN, "The force", [chart.at]);
    let unsupplied = chart.unsupplied.iter().map(|&hex| (hex.into(), "!".to_owned()));
    shading.figures("! It would have no supply line there", unsupplied);
    (shading, subject)
}

fn threats(chart: &Threats, side: &str) -> (Shading<Cell>, Vec<Hex>) {
    let mut shading = Shading::new(format!("Threats to the {side}"));
    let threatened = || chart.posts.iter().filter_map(|it| Some((it.at, it.assaults.last()?)));
    shading.wash(Tint::DANGER, "Open to attack", chart.near.iter().copied());
    shading.wash(Tint::RISK, "After a forced march or rail", chart.far.iter().copied());
    let chances = threatened().map(|(at, it)| (at.into(), format!("{:.0}%", it.cleared * 100.0)));
    shading.figures("% under a force: its chance of losing the hex", chances);
    let places = chart.places.iter().map(|place| place.at);
    let armies = chart.posts.iter().filter(|post| !post.forces.is_empty()).map(|post| post.at);
    (shading, threatened().map(|(at, _)| at).chain(places).chain(armies).collect())
}

fn supply(chart: &SupplyChart, side: &str) -> (Shading<Cell>, Vec<Hex>) {
    let mut shading = Shading::new(format!("Supply of the {side}"));
    let cut_off = chart.forces.iter().filter(|force| force.mp.is_none()).map(|force| force.at);
    let open = chart.bases.iter().filter(|base| base.is_open).map(|base| base.at);
    shading.wash(Tint::GOOD, "In supply", chart.supplied.iter().copied());
    shading.wash(Tint::RISK, "No line passes through", chart.closed.iter().copied());
    shading.wash(Tint::CHOSEN, "Source or fort", open);
    shading.wash(Tint::TARGET, "Cut off", cut_off);
    let forces = || chart.forces.iter().map(|force| force.at);
    let near = chart.supplied.iter().filter(|hex| forces().any(|at| at.distance(**hex) <= 2));
    (shading, near.copied().chain(forces()).collect())
}
