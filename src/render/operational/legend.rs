//! The key to an operational map. It leaves out ground that the theatre does not have.

use super::counters::Morale;
use super::sheet::Sheet;
use super::theatre::{Ground, Site};
use crate::render::canvas::{Canvas, Point, point};
use crate::render::colours::{HILL, INK, ITALIAN, MARSH, MOUNTAIN, PAPER, RIVER, SHORE};
use crate::render::frame::Key;

fn across(at: Point, half: Point) -> Canvas {
    let mut line = Canvas::default();
    line.line([at - half, at + half]);
    line
}

fn bridge(canvas: &mut Canvas, at: Point) {
    let river = across(at, point(0, 16));
    canvas.stroke(&river, SHORE, 10.0, "");
    canvas.stroke(&river, RIVER, 7.0, "");
    canvas.stamp("bridge", at);
}

/// Gives the bottom.
pub fn draw(canvas: &mut Canvas, sheet: &Sheet<'_>, corner: Point, width: i32) -> i32 {
    let theatre = &sheet.theatre;
    let any = |test: &dyn Fn(&Site<'_>) -> bool| {
        theatre.map.cells().any(|cell| test(&theatre.site(cell)))
    };
    let has = |ground| any(&|site| site.ground == ground);
    let fortresses = any(&|site| site.fortress);
    let keys: [(bool, Key<'_>); _] = [
        (has(Ground::Hills), ("hills", &|c, at| c.swatch(at, HILL, "knoll", 0.95))),
        (has(Ground::Marsh), ("marsh", &|c, at| c.swatch(at, MARSH, "tuft", 1.3))),
        (has(Ground::Pass), ("pass", &|c, at| c.swatch(at, HILL, "pass", 0.42))),
        (has(Ground::Mountain), ("impassable", &|c, at| c.swatch(at, MOUNTAIN, "peak", 0.62))),
        (any(&|site| site.city), ("city", &|c, at| c.swatch(at, PAPER, "city", 0.85))),
        (fortresses, ("fort site", &|c, at| c.swatch(at, PAPER, "fortress", 0.44))),
        (theatre.rivers.iter().any(|river| !river.bridges.is_empty()), ("bridge", &bridge)),
        (!theatre.railways.is_empty(), ("railway", &|c, at| c.railway(&across(at, point(18, 0))))),
        (!sheet.sources.is_empty(), ("supply source", &|c, at| c.source(at, ITALIAN))),
        (
            !sheet.objectives.is_empty(),
            ("objective and holder", &|c, at| c.objective(at + point(-12, 16), 5, Some(ITALIAN))),
        ),
        (fortresses, ("garrison", &|c, at| c.garrison(at, ITALIAN, 3, false))),
        (true, ("infantry", &|c, at| c.arm(at, false, INK, 1.3))),
        (true, ("cavalry", &|c, at| c.arm(at, true, INK, 1.3))),
        (true, ("demoralized", &|c, at| c.morale(at, Morale::Demoralized, 12))),
        (true, ("partly so", &|c, at| c.morale(at, Morale::Shaken, 12))),
    ];
    canvas.legend(&keys, ITALIAN, corner, width)
}
