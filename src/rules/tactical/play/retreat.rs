//! Chapters 5 to 8: flags, retreats, and the standing orders that answer for the defender.

use super::routes::{self, retrace};
use crate::hex::pointy::{Hex, HexSet, ROWS};
use crate::orders::Refusal;
use crate::rules::tactical::orders::spelling::either;
use crate::rules::tactical::rule::{BATTLE, ORDERS};
use crate::rules::tactical::{
    Asked, Board, Event, FlagOrder, Kind, Named, Path, Piece, PieceId, Play, RetreatOrder, Side,
    StandingOrder, Steps,
};
use std::cmp::Reverse;

/// Every way in which a piece may answer its flags.
pub struct Retreats {
    from: Hex,
    steps: Steps,
    /// Its own hex, if it cannot move at all.
    pub ends: HexSet,
    /// The hexes that it cannot make.
    short: u8,
}

impl Retreats {
    fn length(&self, end: Hex) -> u8 {
        self.from.distance(end)
    }
}

/// For any piece but a train, which has only its track.
fn retreats(board: Board<'_>, piece: &Piece, from: Hex, flags: u8) -> Retreats {
    let (side, position) = (piece.side, board.position);
    let mut through = board.open_to(piece);
    let mut havens = HexSet::EMPTY;
    if piece.kind.is_general() {
        through |= position.units[side];
    } else if piece.kind.is_unit() && position.leader(piece).is_none() {
        havens = board.lone_generals(piece);
    }
    let most = flags.saturating_mul(board.field.numbers.unit(piece.kind).hexes_per_flag.0.max(1));
    let (mut steps, mut front) = (Steps::new(), HexSet::from(from));
    let (mut full, mut farthest) = (HexSet::EMPTY, (front, flags));
    for step in 1..=most.min(ROWS) {
        steps.push(front);
        let next = if board.retreats_to_sea(piece) {
            seaward(board, front, through - from.within(step - 1) - from.into())
        } else {
            front.neighbours() & HexSet::row(board.field.armies[side].edge.behind(from.row(), step))
        };
        front = next & through;
        full |= next & havens;
        let ends = front - position.generals[side];
        if step >= flags {
            full |= ends;
        } else if !ends.is_empty() && piece.kind != Kind::General {
            farthest = (ends, flags - step);
        }
    }
    let (ends, short) = if full.is_empty() { farthest } else { (full, 0) };
    Retreats { from, steps, ends, short }
}

/// The `open` hexes beside `front` that lie farthest from land, unless they are nearer to it.
fn seaward(board: Board<'_>, front: HexSet, open: HexSet) -> HexSet {
    let (next, offing) = (front.neighbours() & open, |hex| board.field.offing(hex));
    let farthest = (next | front).iter().map(offing).max();
    next.iter().filter(|hex| Some(offing(*hex)) == farthest).collect()
}

impl Board<'_> {
    pub fn retreats_to_sea(self, piece: &Piece) -> bool {
        piece.kind == Kind::Warship && self.field.numbers.ships_retreat_to_sea
    }
}

pub fn awaited(board: Board<'_>, asked: Asked) -> Option<Retreats> {
    let piece = &board.position[asked.piece];
    Some(retreats(board, piece, piece.at()?, asked.flags))
}

/// The hex that a standing order picks.
pub fn best_end(
    board: Board<'_>,
    side: Side,
    ends: HexSet,
    order: RetreatOrder,
    length: impl Fn(Hex) -> u8,
) -> Option<Hex> {
    let enemies = board.position.occupied[side.enemy()];
    ends.iter().min_by_key(|&end| {
        let wanted = match order {
            RetreatOrder::Near => length(end),
            RetreatOrder::Far => ROWS - length(end),
            RetreatOrder::Cover | RetreatOrder::Ask => 0,
        };
        let safety = enemies.iter().map(|enemy| enemy.distance(end)).min();
        (wanted, Reverse(board.cover(end, false).0), Reverse(safety), length(end), end.east())
    })
}

pub fn pick(board: Board<'_>, side: Side, retreats: &Retreats, order: RetreatOrder) -> Hex {
    best_end(board, side, retreats.ends, order, |end| retreats.length(end)).unwrap_or(retreats.from)
}

/// How many of its flags a piece ignores.
pub fn ignore_flags(play: &mut Play<'_>, id: PieceId, flags: u8) -> u8 {
    let (piece, numbers) = (&play.position[id], &play.field.numbers);
    if flags == 0
        || piece.flags.unwrap_or(play.position.standing[piece.side].flags) == FlagOrder::Yield
    {
        return 0;
    }
    let steady = |piece: &Piece| numbers.unit(piece.kind).ignores_flags.0;
    let dug_in =
        piece.kind != Kind::Train && !(piece.hexes() & play.position.fieldworks).is_empty();
    let works = if dug_in { numbers.fieldworks.ignores_flags.0 } else { 0 };
    let flags = flags.min(steady(piece) + play.position.leader(piece).map_or(0, steady) + works);
    if flags > 0 {
        play.events.push(Event::FlagsIgnored { piece: play.who(id), flags });
    }
    flags
}

/// Retreats a piece by `order`, or else by its standing order, which may be to ask.
pub fn fall_back(play: &mut Play<'_>, retreat: Asked, order: Option<RetreatOrder>) {
    let (board, piece) = (play.board(), play.position[retreat.piece]);
    if piece.kind == Kind::Train {
        let path = routes::run(board, &piece, -piece.facing, retreat.flags);
        let short = retreat.flags + 1 - path.len() as u8;
        return withdraw(play, retreat, path, short, None);
    }
    let Some(retreats) = awaited(board, retreat) else { return };
    let order = order.or(piece.retreat).unwrap_or(board.position.standing[piece.side].retreat);
    let by = (retreats.ends.len() > 1).then_some(order);
    if by == Some(RetreatOrder::Ask) {
        let (at, choices) = (retreats.from, retreats.ends);
        play.events.push(Event::RetreatAsked { piece: play.who(piece.id), at, choices });
        play.position.asked = Some(retreat);
    } else {
        retire(play, retreat, &retreats, pick(board, piece.side, &retreats, order), by);
    }
}

/// `retreat HEX`.
pub fn answer(play: &mut Play<'_>, end: Hex) -> Result<(), Refusal> {
    let board = play.board();
    let awaited = board.position.asked.and_then(|asked| Some((asked, awaited(board, asked)?)));
    let (asked, retreats) = awaited.ok_or_else(|| {
        Refusal::new(BATTLE, "No retreat is waiting for your choice.")
            .hint("To draw a piece back in your own turn, use \"move\".")
    })?;
    if !retreats.ends.contains(end) {
        let refusal = board.refuse(
            BATTLE,
            &board.position[asked.piece],
            &format!("cannot retreat to {end}."),
        );
        return Err(board.offer(refusal, "It may retreat to", retreats.ends));
    }
    retire(play, asked, &retreats, end, None);
    Ok(())
}

fn retire(
    play: &mut Play<'_>,
    retreat: Asked,
    retreats: &Retreats,
    end: Hex,
    by: Option<RetreatOrder>,
) {
    let path = retrace(&retreats.steps[..retreats.length(end).into()], end);
    withdraw(play, retreat, path, retreats.short, by);
}

fn withdraw(play: &mut Play<'_>, retreat: Asked, path: Path, short: u8, by: Option<RetreatOrder>) {
    let piece = play.position[retreat.piece];
    let (Some(&end), moves) = (path.last(), path.len() > 1) else { return };
    let leader = play.position.leader(&piece).map(|general| general.id);
    let general = leader.map(|general| play.who(general));
    play.position.asked = None;
    let (who, flags) = (play.who(piece.id), retreat.flags);
    play.events.push(Event::Retreated { piece: who, general, flags, path, short, by });
    play.relocate(piece.id, leader, end);
    if piece.kind != Kind::Garibaldi {
        play.wound(piece.id, short);
    }
    play.count_medals();
    if moves || play.position[piece.id].has_fallen() {
        play.advance(retreat.advance);
    }
}

/// `standing ...`, for a whole side or for one piece of the battle numbered.
pub fn stand(
    play: &mut Play<'_>,
    side: Side,
    order: StandingOrder,
    only: Option<(usize, Named)>,
) -> Result<(), Refusal> {
    let own = |(battle, named)| match battle == play.position.battle {
        true => play.board().own(side, named).map(|(piece, _)| piece.id),
        false => Err(Refusal::new(ORDERS, "That piece belongs to another battle.")),
    };
    let only = only.map(own).transpose()?;
    let (retreat, flags) = match order {
        StandingOrder::Retreat(retreat) => (Some(retreat), None),
        StandingOrder::Flags(flags) => (None, Some(flags)),
    };
    if let Some(id) = only {
        let piece = &mut play.position.pieces[id.index()];
        (piece.retreat, piece.flags) = (retreat.or(piece.retreat), flags.or(piece.flags));
    } else {
        let all = &mut play.position.standing[side];
        (all.retreat, all.flags) = (retreat.unwrap_or(all.retreat), flags.unwrap_or(all.flags));
    }
    let (piece, at) = (only.map(|id| play.who(id)), only.and_then(|id| play.position[id].at()));
    play.events.push(Event::StandingOrder { side, retreat, flags, piece, at });
    let answers =
        retreat.is_some_and(|order| order != RetreatOrder::Ask) && side == play.position.to_move();
    if let Some(asked) =
        play.position.asked.filter(|asked| answers && only.is_none_or(|id| id == asked.piece))
    {
        fall_back(play, asked, retreat);
    }
    Ok(())
}

pub fn awaits_retreat(board: Board<'_>, asked: Asked) -> Refusal {
    let ends = awaited(board, asked).map(|retreats| retreats.ends).unwrap_or_default();
    board
        .refuse(BATTLE, &board.position[asked.piece], "must retreat before anything else.")
        .hint(format!("Write {}.", either(ends.iter().map(|end| format!("\"retreat {end}\"")))))
}
