//! A scenario's pieces, checked and set on its battlefield.

use super::file::{BattleFile, PieceFile, bounded, check_name};
use super::piece::MOST_PIECES;
use super::{Arm, Battlefield, Kind, Piece, PieceId, Side, Terrain, Whereabouts};
use crate::rules::KeyError;

pub fn muster(field: &mut Battlefield, file: &BattleFile) -> Result<(), KeyError> {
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
