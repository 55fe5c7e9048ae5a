//! The battlefield: its terrain, sections, coordinates and names.

use crate::hex::pointy::Hex;
use crate::render::svg::canvas::{Canvas, Fill, Point, ROUND, point, put};
use crate::render::svg::colours::{
    BLOOD, HACHURE, HILL, MARGIN, MOUNTAIN, ORCHARD, PAPER, SAND, SHORE, STONE, STREET, WATER,
    WATER_NAME, WOOD,
};
use crate::render::svg::land::{self, Corners, Region};
use crate::render::svg::lettering::{Face, SERIF_FAMILY, Type};
use crate::rules::tactical::{Battlefield, Section, Terrain};

pub const SIZE: Point = point(1412, 886);
const HALF_HEX: i32 = 54;
const ROW_STEP: i32 = 94;
pub const CORNERS: Corners =
    [point(0, -63), point(54, -31), point(54, 31), point(0, 63), point(-54, 31), point(-54, -31)];

/// From the top left of the board.
pub fn centre(hex: Hex) -> Point {
    point(58 + HALF_HEX * i32::from(hex.east()), 67 + ROW_STEP * (i32::from(hex.row()) - 1))
}

/// Where the sections meet: in the middle of the hexes that lie in two.
pub fn section_lines() -> [i32; 2] {
    [Section::Left, Section::Right].map(|flank| {
        Hex::all()
            .find(|&hex| flank.holds(hex) && Section::Center.holds(hex))
            .map_or(0, |hex| centre(hex).x)
    })
}

/// A terrain's tint, and its drawing if it has one.
pub fn look(terrain: Terrain) -> (&'static str, Option<&'static str>) {
    match terrain {
        Terrain::Clear | Terrain::Bridge | Terrain::Waterway => (PAPER, None),
        Terrain::Beach => (SAND, Some("beach")),
        Terrain::Woods => (WOOD, Some("woods")),
        Terrain::Town => (STREET, Some("town")),
        Terrain::Homestead => (PAPER, Some("homestead")),
        Terrain::Orchard => (ORCHARD, Some("orchard")),
        Terrain::Wall => (STONE, Some("wall")),
        Terrain::Hill => (HILL, Some("hill")),
        Terrain::Rough => (MOUNTAIN, Some("rough")),
        Terrain::Sea => (WATER, Some("sea")),
    }
}

fn hexes_of(field: &Battlefield, terrain: Terrain) -> impl Iterator<Item = Hex> {
    Hex::all().filter(move |&hex| field.terrain(hex) == terrain)
}

pub fn draw(field: &Battlefield) -> Canvas {
    let mut canvas = Canvas::default();
    canvas.rect(point(0, 0), SIZE, Fill(PAPER));
    let region = |terrain| Region::new(hexes_of(field, terrain).map(centre), &CORNERS);
    for terrain in [Terrain::Beach, Terrain::Town, Terrain::Wall] {
        canvas.fill(&region(terrain).sharp(), look(terrain).0);
    }
    for terrain in [Terrain::Woods, Terrain::Orchard, Terrain::Hill, Terrain::Rough] {
        canvas.fill(&region(terrain).soft(0.0), look(terrain).0);
    }
    let hills = region(Terrain::Hill);
    canvas.stroke(&hills.soft(7.0), HACHURE, 14.0, r#"stroke-dasharray="1 4""#);
    draw_waters(&mut canvas, field);

    // The half hexes at the edges are off the board.
    let board = Region::new(Hex::all().map(centre), &CORNERS).sharp();
    put!(
        canvas,
        r#"<path d="M0 0H{}V{}H0Z{board}" fill="{MARGIN}" fill-opacity=".6" fill-rule="evenodd"/>"#,
        SIZE.x,
        SIZE.y
    );
    land::grid(&mut canvas, Hex::all().map(centre), &CORNERS);
    for hex in Hex::all() {
        look(field.terrain(hex)).1.into_iter().for_each(|art| canvas.stamp(art, centre(hex)));
    }
    let mut track = Canvas::default();
    track.curve(&field.railway.track.iter().copied().map(centre).collect::<Vec<_>>());
    land::railway(&mut canvas, &track);
    if let Some(hex) = field.railway.destination {
        canvas.stamp("station", centre(hex));
    }
    let mut lines = Canvas::default();
    section_lines().into_iter().for_each(|x| lines.line([point(x, 0), point(x, SIZE.y)]));
    canvas.stroke(&lines, BLOOD, 2.5, r#"stroke-dasharray="12 8""#);
    draw_words(&mut canvas, field);
    canvas
}

fn draw_words(canvas: &mut Canvas, field: &Battlefield) {
    let lines = section_lines();
    let labels = Hex::all().map(|hex| {
        let terrain = field.terrain(hex);
        let crossed = lines.contains(&centre(hex).x)
            || field.railway.track.contains(&hex)
            || matches!(
                terrain,
                Terrain::Hill | Terrain::Rough | Terrain::Bridge | Terrain::Waterway
            );
        (centre(hex) + point(0, -36), hex.to_string(), crossed.then_some(look(terrain).0))
    });
    // A serif tells i from l from 1.
    put!(canvas, r#"<g font-family="{SERIF_FAMILY}">"#);
    land::coordinates(canvas, 22, labels);
    put!(canvas, "</g>");
    let named: Vec<_> = Hex::all()
        .filter_map(|hex| Some((centre(hex), field.place(hex)?, field.terrain(hex))))
        .collect();
    for &(at, name, terrain) in &named {
        let beside = named.iter().filter(|(other, ..)| other.y == at.y && *other != at);
        let gap = beside.map(|(other, ..)| (other.x - at.x).abs()).min().unwrap_or(i32::MAX);
        let room = (gap - 6).min(2 * at.x.min(SIZE.x - at.x) - 6).min(176);
        let style = match terrain {
            Terrain::Waterway | Terrain::Sea => Type::new(Face::Italic, 20).colour(WATER_NAME),
            _ => Type::new(Face::SerifBold, 18),
        };
        canvas.text(at + point(0, 41), style.within(room).halo(MARGIN), name);
    }
}

/// The places of hexes just off the board, beside `hex`.
fn beyond(hex: Hex) -> Vec<Point> {
    let around = [(2, 0), (-2, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)];
    let places = around.map(|(east, south)| centre(hex) + point(HALF_HEX * east, ROW_STEP * south));
    places
        .into_iter()
        .filter(|&at| hex.neighbours().iter().all(|next| centre(next) != at))
        .collect()
}

fn draw_waters(canvas: &mut Canvas, field: &Battlefield) {
    let flows = |hex: &Hex| matches!(field.terrain(*hex), Terrain::Waterway | Terrain::Bridge);
    let (mut streams, mut bridges) = (Canvas::default(), Vec::new());
    for hex in Hex::all().filter(flows) {
        let at = centre(hex);
        let mut ends: Vec<_> =
            hex.neighbours().iter().filter(flows).map(|next| at.midway(centre(next))).collect();
        // A stream that ends here runs on into the sea or off the board, as straight as it can.
        if ends.len() < 2 {
            let sea = hex
                .neighbours()
                .iter()
                .filter(|&next| field.terrain(next) == Terrain::Sea)
                .map(centre);
            let source = ends.first().copied().unwrap_or(at);
            let mouth = sea.chain(beyond(hex)).max_by_key(|mouth| mouth.distance(source) as i32);
            ends.push(mouth.unwrap_or(at.step(source, -24.0, 0.0)));
        }
        if let [only] = ends[..] {
            ends = if only == at {
                vec![at - point(26, 0), at + point(26, 0)]
            } else {
                vec![only, at.step(only, -24.0, 0.0)]
            };
        }
        let bend = at.wobbled(3)
            + point(
                if hex.row() % 2 == 0 { 11 } else { -11 },
                if hex.column() % 2 == 0 { 13 } else { -9 },
            );
        ends[1..].iter().for_each(|end| put!(streams, "M{}Q{bend} {end}", ends[0]));
        if field.terrain(hex) == Terrain::Bridge {
            bridges.push((bend.midway(ends[0].midway(ends[1])), ends[0].bearing(ends[1]) + 90));
        }
    }
    canvas.stroke(&streams, SHORE, 38.0, ROUND);
    // The sea goes on past the edge, so that no shore is drawn there.
    let sea =
        hexes_of(field, Terrain::Sea).flat_map(|hex| beyond(hex).into_iter().chain([centre(hex)]));
    land::waters(canvas, &Region::new(sea, &CORNERS));
    canvas.stroke(&streams, WATER, 34.0, ROUND);
    for (at, bearing) in bridges {
        canvas.stamp_with("bridge", at, format_args!("rotate({bearing})scale(.85)"), "");
    }
}
