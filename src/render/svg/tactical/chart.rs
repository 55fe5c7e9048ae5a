//! `map reach` and `map threats`, as shading.

use crate::hex::pointy::{Hex, HexSet};
use crate::render::svg::shading::{Shading, Tint};
use crate::rules::View;
use crate::rules::tactical::{Board, Chart, Drawn, Reach, Threats};
use std::ops::RangeInclusive;

const BANDS: [(RangeInclusive<u32>, &str); 3] =
    [(1..=4, "1 to 4 dice"), (5..=9, "5 to 9"), (10..=u32::MAX, "10 or more")];
const FIRE: &str = "3/7: 3 dice from where the enemy stands, 7 if each piece moves first";

/// None for a view that adds nothing to the map.
pub fn shading(board: Board<'_>, view: &View) -> Option<Shading<Hex>> {
    if let View::Aim { from, at } = view {
        let [from, at] = [from, at].map(|hexes| hexes.iter().filter_map(|it| Hex::parse(it)));
        return Some(Shading::aim(from, at));
    }
    Some(match Chart::of(board, view).ok()?? {
        Chart::Reach(chart) => reach(&chart),
        Chart::Threats(chart) => threats(&chart),
    })
}

fn figure(drawn: &Drawn) -> Option<(Hex, String)> {
    (drawn.moving > 0).then(|| (drawn.at, format!("{}/{}", drawn.standing, drawn.moving)))
}

fn reach(chart: &Reach) -> Shading<Hex> {
    let name = chart
        .piece
        .name
        .clone()
        .unwrap_or_else(|| format!("the {}", chart.piece.kind.name()).into());
    let mut shading = Shading::new(format!("Where {name} at {} can move", chart.here.drawn.at));
    let farther: HexSet = chart.farther.iter().flat_map(|card| card.hexes.iter()).collect();
    let stands = || chart.moves.iter().chain([&chart.here]);
    let targets: HexSet = stands().flat_map(|it| &it.targets).map(|target| target.at).collect();
    shading.wash(Tint::GOOD, "Its moves", chart.moves.iter().map(|it| it.drawn.at));
    shading.wash(Tint::FAIR, "With a special card", farther.iter());
    shading.wash(Tint::TARGET, "Its targets", targets.iter());
    shading.wash(Tint::CHOSEN, "The piece", [chart.here.drawn.at]);
    shading.figures(FIRE, stands().filter_map(|it| figure(&it.drawn)));
    shading
}

fn threats(chart: &Threats) -> Shading<Hex> {
    let mut shading = Shading::new(format!("The fire that the {} would draw", chart.side.name()));
    let hexes = || chart.pieces.iter().map(|piece| &piece.drawn).chain(&chart.ground);
    for (tint, (dice, meaning)) in Tint::HEAT.into_iter().zip(BANDS) {
        shading.wash(tint, meaning, hexes().filter(|it| dice.contains(&it.moving)).map(|it| it.at));
    }
    shading.figures(FIRE, hexes().filter_map(figure));
    shading
}
