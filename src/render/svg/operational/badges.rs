//! The small marks that stand about the counters.

use crate::render::svg::canvas::{Canvas, Fill, Paint, Point, point};
use crate::render::svg::colours::{FLAME, INK, Livery, WHITE};
use crate::render::svg::lettering::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Badge {
    /// A place's value, on a flag cut to its holder's pattern.
    Flag(u32, Option<Livery>),
    /// A fort that shares its hex with a force.
    Garrison(Livery, u32),
    Hold,
    Delay,
    /// With its bearing.
    Attack(i32),
    Loss(u32),
    /// Where a side lost all that it had there.
    Grave(Livery),
    Source(Livery),
}

impl Badge {
    pub fn size(self) -> Point {
        match self {
            Self::Flag(..) => point(28, 20),
            Self::Garrison(..) => point(26, 26),
            Self::Hold | Self::Delay | Self::Source(_) => point(20, 20),
            Self::Attack(_) => point(22, 22),
            Self::Loss(_) => point(32, 26),
            Self::Grave(_) => point(24, 20),
        }
    }

    /// A flag's pole is drawn apart, so that it can go behind a counter.
    pub fn draw_pole(self, canvas: &mut Canvas, at: Point) {
        if let Self::Flag(..) = self {
            canvas.stamp("pole", at);
        }
    }

    pub fn draw(self, canvas: &mut Canvas, at: Point) {
        let figure = |canvas: &mut Canvas, shift: i32, ink, room, words: &str| {
            canvas.text(at + point(shift, 7), Type::bold(18).colour(ink).within(room), words)
        };
        match self {
            Self::Flag(value, holder) => {
                let (art, coat, ink) = match holder {
                    Some(side) if side.rounded => ("swallowtail", side.coat, side.facing),
                    Some(side) => ("banner", side.coat, side.facing),
                    None => ("pennant", WHITE, INK),
                };
                canvas.stamp_with(art, at, "", Paint(coat, INK, 1.5));
                figure(canvas, -1, ink, 21, &value.to_string());
            }
            Self::Garrison(side, strength) => {
                let paint = Paint(side.coat, side.trim, 2.0);
                canvas.stamp_with("redoubt", at + point(0, 1), "scale(.76)", paint);
                figure(canvas, 0, side.facing, 18, &strength.to_string());
            }
            Self::Hold => canvas.stamp("hold", at),
            Self::Delay => canvas.stamp("delay", at),
            Self::Attack(bearing) => {
                let turn = format_args!("rotate({bearing})scale(.8 .72)translate(17)");
                canvas.stamp_with("thrust", at, turn, Paint(FLAME, INK, 2.2));
            }
            Self::Loss(lost) => {
                canvas.stamp_with("burst", at, "scale(.86 .8)", Paint(INK, WHITE, 1.5));
                figure(canvas, 0, WHITE, 23, &format!("-{lost}"));
            }
            Self::Grave(side) => {
                canvas.plate(at, self.size(), side, side.coat);
                canvas.stamp_with("cross", at, "scale(.7)", Fill(side.facing));
            }
            Self::Source(side) => {
                canvas.stamp_with("source", at, "", Paint(side.coat, side.trim, 1.5));
                canvas.text(at + point(0, 8), Type::bold(15).colour(side.facing), "S");
            }
        }
    }
}
