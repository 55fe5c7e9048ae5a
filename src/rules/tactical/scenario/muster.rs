//! A battle's file made into a battlefield: its ground and its pieces, checked.

use super::checks::{bounded, check_name, check_text};
use super::piece::MOST_PIECES;
use crate::hex::pointy::{HEXES, Hex, HexSet};
use crate::orders::{COMMON_VERBS, Line, key};
use crate::rules::KeyError;
use crate::rules::tactical::orders::spelling::VERBS;
use crate::rules::tactical::{
    Arm, Army, BattleFile, Battlefield, Edge, Kind, Numbers, NumbersFile, Piece, PieceFile,
    PieceId, Place, Position, Railway, Side, SideFile, Terrain, Whereabouts,
};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

const MOST_PLACES: usize = 60;

/// Words that part the hexes of an order, and so cannot be in the name of a place.
const LINKING_WORDS: &[&str] = &["to", "or", "and", "advance", "for", "general", "garibaldi"];

impl Battlefield {
    pub fn new(file: &BattleFile, numbers: &NumbersFile) -> Result<Self, KeyError> {
        check_text("title", &file.title, 200)?;
        check_text("date", &file.date, 40)?;
        check_text("briefing", &file.briefing, 4_000)?;
        check_places(&file.places)?;
        let numbers = Numbers::new(numbers)?;
        let (terrain, fieldworks) = ground(file)?;
        let all = |test: &dyn Fn(Terrain) -> bool| -> HexSet {
            Hex::all().filter(|hex| test(terrain[hex.index()])).collect()
        };
        let only = |kind: Terrain| all(&|each| each == kind);
        let mut field = Self {
            title: file.title.as_str().into(),
            date: file.date.clone(),
            briefing: file.briefing.clone(),
            first: file.first.unwrap_or(Side::Garibaldini),
            turns: bounded("turns", file.turns, 200, 1_000)?.into(),
            armies: armies(file, numbers.deck().len())?,
            places: file.places.clone(),
            railway: file.railway.clone().unwrap_or_default(),
            fieldworks,
            pieces: Vec::new(),
            names: Vec::new(),
            passable: all(&|each| !numbers.terrain(each).impassable) - only(Terrain::Sea),
            deep_water: only(Terrain::Sea) - only(Terrain::Beach).neighbours(),
            stops: all(&|each| numbers.terrain(each).stop),
            screens: all(&|each| numbers.terrain(each).blocks_sight),
            hills: only(Terrain::Hill),
            terrain,
            numbers,
        };
        field.check_railway()?;
        for side in Side::BOTH {
            if let Some(hex) = (field.armies[side].objectives - field.passable).first() {
                let key = format!("sides.{}.objectives", side.id());
                return Err(KeyError::new(key, format!("no unit could ever stand on {hex}")));
            }
        }
        muster(&mut field, file)?;
        let medals = Position::new(&field).medals;
        if let Some(side) = Side::BOTH.into_iter().find(|s| medals[*s] >= field.armies[*s].target) {
            let why = "this side would win at once, by the objectives that it starts on";
            return Err(KeyError::new(format!("sides.{}.medals", side.id()), why));
        }
        Ok(field)
    }

    fn check_railway(&self) -> Result<(), KeyError> {
        let Railway { track, destination } = &self.railway;
        for (n, &hex) in track.iter().enumerate() {
            let why = match track[..n].last() {
                _ if self.terrain(hex) == Terrain::Sea => format!("{hex} is in the sea"),
                _ if track[..n].contains(&hex) => format!("the track passes {hex} twice"),
                Some(last) if last.distance(hex) != 1 => {
                    format!("{hex} does not touch {last}: list the track from end to end")
                }
                _ => continue,
            };
            return Err(KeyError::new(format!("railway.track.{n}"), why));
        }
        match destination.filter(|hex| !track.contains(hex)) {
            Some(hex) => {
                Err(KeyError::new("railway.destination", format!("{hex} is not on the track")))
            }
            None => Ok(()),
        }
    }
}

fn muster(field: &mut Battlefield, file: &BattleFile) -> Result<(), KeyError> {
    for (n, entry) in file.pieces.iter().enumerate() {
        if entry.if_train.is_none_or(|wanted| wanted == file.train) {
            enlist(field, entry).map_err(|error| {
                KeyError::new(format!("pieces.{n}.{}", error.key), error.message)
            })?;
        }
    }
    Ok(())
}

fn enlist(field: &mut Battlefield, entry: &PieceFile) -> Result<(), KeyError> {
    let PieceFile { side, kind, at, .. } = *entry;
    if field.pieces.len() + entry.carries.len() >= MOST_PIECES {
        return Err(KeyError::new("kind", format!("a battle has {MOST_PIECES} pieces at most")));
    }
    let full = field.numbers.unit(kind).figures.0.into();
    let mut piece = Piece {
        id: PieceId(field.pieces.len() as u8),
        side,
        kind,
        whereabouts: Whereabouts::At(at),
        strength: bounded("strength", entry.strength, full, full)? as u8,
        wagon: None,
        facing: 0,
        retreat: None,
        flags: None,
    };
    entry.name.iter().try_for_each(|name| check_name("name", name))?;
    entry.passengers.iter().try_for_each(|name| check_name("passengers", name))?;
    let second_garibaldi = || field.pieces.iter().any(|other| other.kind == Kind::Garibaldi);
    match kind {
        Kind::Train => couple(field, entry, &mut piece)?,
        _ if entry.wagon.is_some() || entry.carries.len() + entry.passengers.len() > 0 => {
            return Err(KeyError::new("kind", "only a train has a wagon or carries units"));
        }
        Kind::Warship if field.terrain(at) != Terrain::Sea => {
            return Err(KeyError::new("at", format!("a warship needs sea, and {at} is land")));
        }
        Kind::Warship => {}
        Kind::Garibaldi if side == Side::Bourbon || second_garibaldi() => {
            return Err(KeyError::new(
                "kind",
                "there is one Garibaldi, and he leads the garibaldini",
            ));
        }
        _ if !field.passable.contains(at) => {
            let ground = field.terrain(at).name();
            return Err(KeyError::new("at", format!("it cannot stand in the {ground} at {at}")));
        }
        _ => {}
    }
    for other in &field.pieces {
        let led = |general: Kind, unit: Kind| general.is_general() && unit.is_unit();
        let together = other.side == side && (led(kind, other.kind) || led(other.kind, kind));
        if let Some(hex) = (other.hexes() & piece.hexes()).first().filter(|_| !together) {
            let why = format!("{hex} is taken: only a general and a friendly land unit may share");
            return Err(KeyError::new("at", why));
        }
    }
    field.pieces.push(piece);
    field.names.push(entry.name.clone().or((kind == Kind::Garibaldi).then(|| "Garibaldi".into())));
    embark(field, entry, piece)
}

/// A wagon that the file leaves out trails the locomotive on its way to the destination.
fn couple(field: &Battlefield, entry: &PieceFile, train: &mut Piece) -> Result<(), KeyError> {
    let off_track = || KeyError::new("at", format!("{} is not on the railway's track", entry.at));
    let locomotive = field.milepost(entry.at).ok_or_else(off_track)?;
    let destination = field.railway.destination.and_then(|hex| field.milepost(hex));
    let trailing =
        locomotive + if destination.is_some_and(|end| end < locomotive) { 1 } else { -1 };
    let apart = || KeyError::new("wagon", "the wagon must be on the track, next to the locomotive");
    let wagon = entry.wagon.map_or(Some(trailing), |hex| field.milepost(hex));
    let wagon = wagon.filter(|wagon| wagon.abs_diff(locomotive) == 1).ok_or_else(apart)?;
    train.facing = (locomotive - wagon) as i8;
    if train.strength > 1 {
        train.wagon = Some(field.track_at(wagon).ok_or_else(apart)?);
    }
    Ok(())
}

fn embark(field: &mut Battlefield, entry: &PieceFile, train: Piece) -> Result<(), KeyError> {
    let on_foot = entry.carries.iter().all(|kind| kind.arm() == Some(Arm::Infantry));
    if entry.carries.len() > 2 || !on_foot {
        return Err(KeyError::new("carries", "a train carries up to two units of infantry"));
    }
    if entry.passengers.len() > entry.carries.len() {
        return Err(KeyError::new("passengers", "there are more names than units in `carries`"));
    }
    // A train that starts without its wagon has lost the unit in it too.
    for (n, &kind) in entry.carries.iter().enumerate().take(train.hexes().len()) {
        field.pieces.push(Piece {
            id: PieceId(field.pieces.len() as u8),
            kind,
            whereabouts: Whereabouts::Aboard { train: train.id, in_wagon: n == 1 },
            strength: field.numbers.unit(kind).figures.0,
            wagon: None,
            facing: 0,
            ..train
        });
        field.names.push(entry.passengers.get(n).cloned());
    }
    Ok(())
}

/// Each hex's terrain, and the fieldworks.
fn ground(file: &BattleFile) -> Result<([Terrain; HEXES], HexSet), KeyError> {
    let mut terrain = [None; HEXES];
    let mut fieldworks = HexSet::EMPTY;
    for (name, hexes) in &file.terrain {
        if name == "fieldworks" {
            fieldworks = hexes.iter().copied().collect();
            continue;
        }
        let kind = Terrain::deserialize(StrDeserializer::<Error>::new(name)).map_err(|why| {
            KeyError::new(format!("terrain.{name}"), format!("{why}, `fieldworks`"))
        })?;
        for (n, hex) in hexes.iter().enumerate() {
            if let Some(other) = terrain[hex.index()].replace(kind).filter(|other| *other != kind) {
                let why = format!("{hex} is already listed as {}", other.name());
                return Err(KeyError::new(format!("terrain.{name}.{n}"), why));
            }
        }
    }
    let terrain = terrain.map(|kind| kind.unwrap_or(Terrain::Clear));
    match fieldworks.iter().find(|hex| terrain[hex.index()] == Terrain::Sea) {
        Some(hex) => Err(KeyError::new("terrain.fieldworks", format!("{hex} is in the sea"))),
        None => Ok((terrain, fieldworks)),
    }
}

fn armies(file: &BattleFile, cards: usize) -> Result<[Army; 2], KeyError> {
    let (bourbon, garibaldini) = (&file.sides.bourbon, &file.sides.garibaldini);
    let edge = bourbon.edge.or(garibaldini.edge.map(Edge::opposite)).unwrap_or(Edge::North);
    if garibaldini.edge == Some(edge) {
        return Err(KeyError::new("sides.garibaldini.edge", "the sides must have opposite edges"));
    }
    let army = |side: Side, file: &SideFile, edge| -> Result<Army, KeyError> {
        let key = |field| format!("sides.{}.{field}", side.id());
        check_text(&key("briefing"), &file.briefing, 4_000)?;
        Ok(Army {
            briefing: file.briefing.clone(),
            edge,
            hand: bounded(&key("hand"), file.hand, 5, 20)? as u8,
            target: bounded(&key("medals"), file.medals, 6, 99)? as u8,
            objectives: file.objectives.iter().copied().collect(),
        })
    };
    let bourbon = army(Side::Bourbon, bourbon, edge)?;
    let garibaldini = army(Side::Garibaldini, garibaldini, edge.opposite())?;
    if usize::from(bourbon.hand + garibaldini.hand) > cards {
        return Err(KeyError::new(
            "house.deck",
            format!("{cards} cards are too few for both hands"),
        ));
    }
    Ok([bourbon, garibaldini])
}

fn check_places(places: &[Place]) -> Result<(), KeyError> {
    let mut taken = Vec::new();
    for (n, place) in places.iter().enumerate() {
        let at = format!("places.{n}");
        if n >= MOST_PLACES || place.also.len() > 4 {
            return Err(KeyError::new(
                at,
                "a battle has at most 60 places, each with 4 other names",
            ));
        }
        for name in std::iter::once(&place.name).chain(&place.also) {
            check_name(&at, name)?;
            let reserved = |word: &str| {
                [VERBS, COMMON_VERBS, LINKING_WORDS].iter().any(|list| list.contains(&word))
                    || word.contains(|c: char| !c.is_ascii_alphabetic())
            };
            let line = Line::new(1, name);
            if let Some(word) = line.words().find(|word| reserved(&word.key)) {
                let why = format!("\"{}\" in a name could be misread in an order", word.typed);
                return Err(KeyError::new(at, why));
            }
            if key(name).is_empty() || taken.contains(&key(name)) {
                return Err(KeyError::new(
                    at,
                    format!("\"{name}\" does not tell this place from others"),
                ));
            }
            taken.push(key(name));
        }
    }
    Ok(())
}
