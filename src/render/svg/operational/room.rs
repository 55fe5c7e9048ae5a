//! Finds each small mark the place where it hides least.

use crate::render::svg::canvas::{Point, point};

/// The cost of touching anything solid, as a distance in pixels that is worth going to avoid it.
const CLASH: i32 = 200;
/// So many hidden pixels of something slight cost as much as one of distance.
const SLIGHT: i32 = 8;
const STEP: i32 = 2;

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    pub centre: Point,
    pub size: Point,
}

impl Patch {
    pub fn from_corner(corner: Point, size: Point) -> Self {
        Self { centre: corner + point(size.x / 2, size.y / 2), size }
    }

    pub fn corner(self) -> Point {
        self.centre - point(self.size.x / 2, self.size.y / 2)
    }

    /// The pixels that both cover.
    pub fn overlap(self, other: Self) -> i32 {
        let (a, b) = (self.corner(), other.corner());
        let (far_a, far_b) = (a + self.size, b + other.size);
        let across = far_a.x.min(far_b.x) - a.x.max(b.x);
        across.max(0) * (far_a.y.min(far_b.y) - a.y.max(b.y)).max(0)
    }
}

/// Part of a sheet, and what is on it so far.
pub struct Room {
    bounds: Patch,
    /// Each with whether it is solid.
    taken: Vec<(Patch, bool)>,
}

impl Room {
    pub fn new(bounds: Patch) -> Self {
        Self { bounds, taken: Vec::new() }
    }

    /// For what must stay in sight.
    pub fn keep(&mut self, patch: Patch) {
        self.taken.push((patch, true));
    }

    /// For what is covered only when there is no other place.
    pub fn spare(&mut self, patch: Patch) {
        self.taken.push((patch, false));
    }

    pub fn is_free(&self, patch: Patch) -> bool {
        cost(patch, self.bounds, &self.taken) < CLASH
    }

    /// The best place for `wanted`, moved by `reach` at most to a centre that is `allowed`.
    pub fn find(&self, wanted: Patch, reach: i32, allowed: impl Fn(Point) -> bool) -> Patch {
        let around = Patch { size: wanted.size + point(2 * reach, 2 * reach), ..wanted };
        let near: Vec<_> =
            self.taken.iter().filter(|(it, _)| it.overlap(around) > 0).copied().collect();
        let mut best = (cost(wanted, self.bounds, &near), wanted);
        for far in (STEP..=reach).step_by(STEP as usize) {
            if far >= best.0 {
                break;
            }
            let ring = (-far..far)
                .step_by(STEP as usize)
                .flat_map(|n| [point(n, -far), point(far, n), point(-n, far), point(-far, -n)]);
            for centre in ring.map(|by| wanted.centre + by).filter(|&at| allowed(at)) {
                let patch = Patch { centre, ..wanted };
                let cost = cost(patch, self.bounds, &near) + centre.distance(wanted.centre) as i32;
                if cost < best.0 {
                    best = (cost, patch);
                }
            }
        }
        best.1
    }

    /// Finds a place, and keeps it.
    pub fn take(&mut self, wanted: Patch, reach: i32, allowed: impl Fn(Point) -> bool) -> Patch {
        let patch = self.find(wanted, reach, allowed);
        self.keep(patch);
        patch
    }
}

fn cost(patch: Patch, bounds: Patch, taken: &[(Patch, bool)]) -> i32 {
    let price = |hidden: i32, solid: bool| match hidden {
        0 => 0,
        _ if solid => CLASH + 4 * hidden,
        _ => hidden / SLIGHT,
    };
    let hiding: i32 = taken.iter().map(|&(it, solid)| price(it.overlap(patch), solid)).sum();
    hiding + price(patch.size.x * patch.size.y - bounds.overlap(patch), true)
}
