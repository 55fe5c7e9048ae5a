//! A campaign for the board in a browser.

use super::crop::{Area, CORNERS, Cell};
use super::draw::{counter, sheet, theatre};
use super::sheet::ART;
use crate::hex::flat::Hex;
use crate::render::Scene;
use crate::render::spread::{Cue, Ground, Site, Spread, named};
use crate::render::svg::canvas::{Canvas, point};
use crate::rules::errata::Side;
use crate::rules::operational::{Event, Operational, Position, Roll};
use std::collections::BTreeMap;

pub fn ground(rules: &Operational) -> Ground {
    let (map, mut svg) = (&rules.map, Canvas::default());
    let area = Area::from(map.window);
    theatre(map).draw(&mut svg, area);
    let site = |hex: Hex| {
        let (at, cell) = (Cell::from(hex).centre(), &map.cells[hex]);
        let mut about = format!("{:?}", cell.terrain).to_lowercase();
        about.extend(cell.city.then_some(", city"));
        let about = map.name(hex).map_or(about.clone(), |name| format!("{name}, {about}"));
        (hex.to_string(), Site { x: at.x, y: at.y, about })
    };
    Ground {
        frame: [area.corner().x, area.corner().y, area.size().x, area.size().y],
        art: ART,
        svg: svg.finish(),
        corners: CORNERS.map(|it| [it.x, it.y]),
        hexes: map.window.hexes().map(site).collect(),
        credit: map.credit.clone(),
    }
}

pub fn spread(rules: &Operational, scene: &Scene<'_, Operational>) -> Spread {
    let (position, board) = (scene.position, rules.board(scene.position));
    let (sheet, mut svg) = (sheet(rules, scene), Canvas::default());
    sheet.draw_pieces(&mut svg, rules.map.window.into());
    let mut troops: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut tell = |at: Hex, words| troops.entry(at.to_string()).or_default().push(words);
    for force in &position.forces {
        let (name, side) = (board.name(force), force.side.name(rules.year));
        let mut words = format!("{name} of the {side}: {} CF", force.cf());
        words.extend(force.has_demoralized().then_some(", with demoralized units"));
        words.extend(sheet.second_edition.then(|| format!(", will {}", force.defence.word())));
        tell(force.at, words);
    }
    for fort in &position.forts {
        tell(fort.at, format!("A fort of the {}: {} CF", fort.side.name(rules.year), fort.cf));
    }
    for it in position.sightings() {
        let when = if it.in_sight { String::new() } else { format!(", seen on turn {}", it.turn) };
        tell(it.at, format!("{} of the {}{when}", it.size.phrase(), it.side.name(rules.year)));
    }
    let zones = Side::BOTH.map(|side| {
        let field = board.field(side);
        named(rules.map.window.hexes().filter(|&hex| field.hexes[hex].zone))
    });
    let key = sheet.shading.as_ref().map(|it| it.key()).unwrap_or_default();
    let armies = named(position.forces.iter().map(|force| force.at));
    Spread { armies, troops, zones, key, ..sheet.header.spread(svg) }
}

pub fn cue(rules: &Operational, position: &Position, event: &Event) -> Cue {
    let die = |roll: &Option<Roll>| named(roll.iter().map(|roll| roll.die));
    let on = |hex: &Hex, dice| Cue { at: Some(hex.to_string()), dice, ..Cue::default() };
    let going = |side: Side, id: &str, path| {
        let drawn = position.forces_of(side).find(|force| force.id == id).map(|force| {
            let mut canvas = Canvas::default();
            counter(rules, force).draw(&mut canvas, point(0, -8));
            canvas.finish()
        });
        Cue { path, counter: drawn, ..Cue::default() }
    };
    match event {
        Event::March(it) => {
            Cue { dice: die(&it.roll), ..going(it.side, &it.force, named(&it.path)) }
        }
        Event::Advance { side, force, from, to } => going(*side, force, named([from, to])),
        Event::Retreat { path, .. } => Cue { path: named(path), ..Cue::default() },
        Event::OddsBattle(it) => Cue {
            from: named(it.attackers.iter().map(|it| it.from)),
            lost: it.lost()[1],
            ..on(&it.target, named(it.dice.iter().flat_map(|dice| &dice.values)))
        },
        Event::Battle(it) => Cue {
            from: named(it.attackers.iter().map(|it| it.from)),
            lost: it.defence.lost,
            ..on(&it.target, it.fires.iter().flat_map(|fire| die(&fire.roll)).collect())
        },
        Event::Delay(it) => on(&it.at, die(&it.roll)),
        Event::Rally(it) => on(&it.at, die(&it.roll)),
        Event::Supply(it) => on(&it.at, die(&it.roll)),
        Event::Siege { at, roll, lost, .. } => Cue { lost: *lost, ..on(at, die(roll)) },
        Event::Surrendered { at, .. } => Cue { falls: true, ..on(at, Vec::new()) },
        Event::Taken { at, .. } | Event::Arrived { at, .. } => on(at, Vec::new()),
        Event::Front { roll, .. } | Event::EndThrow { roll, .. } => {
            Cue { dice: die(roll), ..Cue::default() }
        }
        _ => Cue::default(),
    }
}
