//! One battle's ground and armies, checked and ready for play.

use crate::hex::pointy::{HEXES, Hex, HexSet};
use crate::rules::tactical::{Edge, Numbers, Piece, PieceId, Place, Railway, Side, Terrain};
use smol_str::SmolStr;

#[derive(Clone, Debug)]
pub struct Army {
    pub briefing: String,
    pub edge: Edge,
    pub hand: u8,
    /// The medals that win the battle.
    pub target: u8,
    /// Each is worth a medal to this side while one of its units stands there.
    pub objectives: HexSet,
}

#[derive(Clone, Debug)]
pub struct Battlefield {
    pub title: SmolStr,
    pub date: String,
    pub briefing: String,
    pub first: Side,
    /// For each side.
    pub turns: u32,
    pub armies: [Army; 2],
    pub places: Vec<Place>,
    /// Its track is empty where there is none.
    pub railway: Railway,
    pub numbers: Numbers,
    /// The fieldworks and the pieces at the start.
    pub fieldworks: HexSet,
    pub pieces: Vec<Piece>,
    pub(super) names: Vec<Option<SmolStr>>,
    pub(super) terrain: [Terrain; HEXES],
    /// Where a land piece may stand.
    pub passable: HexSet,
    /// Sea that is beside no beach.
    pub deep_water: HexSet,
    pub stops: HexSet,
    pub screens: HexSet,
    pub hills: HexSet,
}

impl Battlefield {
    pub fn terrain(&self, hex: Hex) -> Terrain {
        self.terrain[hex.index()]
    }

    /// How many hexes it is to the nearest land.
    pub fn offing(&self, hex: Hex) -> u8 {
        let land = Hex::all().filter(|each| self.terrain(*each) != Terrain::Sea);
        land.map(|each| each.distance(hex)).min().unwrap_or_default()
    }

    pub fn place(&self, hex: Hex) -> Option<&SmolStr> {
        self.places.iter().find(|place| place.at == hex).map(|place| &place.name)
    }

    /// A piece need not have a name.
    pub fn name(&self, piece: PieceId) -> Option<&SmolStr> {
        self.names.get(piece.index())?.as_ref()
    }

    /// How far along the track a hex lies.
    pub fn milepost(&self, hex: Hex) -> Option<isize> {
        self.railway.track.iter().position(|each| *each == hex).map(|n| n as isize)
    }

    pub fn track_at(&self, milepost: isize) -> Option<Hex> {
        self.railway.track.get(usize::try_from(milepost).ok()?).copied()
    }
}
