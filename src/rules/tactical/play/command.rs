//! Chapter 4: which pieces the card in play orders, and what each may still do.

use crate::rules::tactical::{Arm, Board, Command, Effect, Face, Kind, Phase, Piece, Section};

/// Why a piece cannot do a thing, whatever its destination or target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bar {
    NotOnTheCard,
    OutOfSection,
    NoOrdersLeft,
    NoSymbol,
    NotRallied,
    CardForbidsMoving,
    CardForbidsBattle,
    BattlesHaveBegun,
    BattlesAreOver,
    HasMoved,
    HasBattled,
    MovedSoCannotBattle,
    Unarmed,
    Spent,
}

/// The sections in which a piece lies, as three bits.
fn sections(piece: &Piece) -> usize {
    let bits =
        |hex| Section::ALL.iter().rev().fold(0, |bits, s| bits << 1 | usize::from(s.holds(hex)));
    piece.at().map_or(0, bits) | piece.wagon.map_or(0, bits)
}

impl Command {
    /// Some assignment of pieces to sections exists so long as no set of sections is overfull
    /// with the pieces that lie wholly inside it.
    fn has_room(&self, lies_in: usize) -> Result<(), Bar> {
        let quota = |set: usize| -> u32 {
            (0..3).map(|n| u32::from(self.quota[n]) * (set >> n & 1) as u32).sum()
        };
        let inside = |set: usize| -> u32 {
            (1..8).filter(|each| each & set == *each).map(|each| u32::from(self.placed[each])).sum()
        };
        if quota(lies_in) == 0 {
            Err(Bar::OutOfSection)
        } else if (1..8).any(|set| set & lies_in == lies_in && inside(set) >= quota(set)) {
            Err(Bar::NoOrdersLeft)
        } else {
            Ok(())
        }
    }

    /// The die that a unit would spend: its own symbol before sabres.
    pub fn symbol_for(&self, piece: &Piece) -> Result<Face, Bar> {
        let own = Face::symbol(piece.kind.arm().ok_or(Bar::NotOnTheCard)?);
        let left = |face: &Face| self.symbols[*face as usize] > 0;
        [own, Face::Sabres].into_iter().find(left).ok_or(Bar::NoSymbol)
    }

    pub fn spend_symbol(&mut self, piece: &Piece) {
        if let Ok(face) = self.symbol_for(piece) {
            self.symbols[face as usize] -= 1;
        }
    }

    pub fn has_orders_left(&self) -> Result<(), Bar> {
        if self.ordered.len() < self.rule.units.0 { Ok(()) } else { Err(Bar::NoOrdersLeft) }
    }

    /// Spends an order on a piece where it stands, unless it has one.
    pub fn order(&mut self, piece: &Piece) {
        if self.ordered.insert(piece.id) {
            self.placed[sections(piece)] += 1;
            if self.rule.effect == Effect::BattleCry {
                self.spend_symbol(piece);
            }
        }
    }

    /// Whether a move now would be the second of hit and run.
    pub fn is_run(&self, piece: &Piece) -> bool {
        self.rule.effect == Effect::HitAndRun
            && (self.phase != Phase::Move || self.moved.contains(piece.id))
    }
}

impl Board<'_> {
    /// Whether one of the mover's pieces has an order, or could be given one.
    pub fn may_order(self, command: &Command, piece: &Piece) -> Result<(), Bar> {
        if command.ordered.contains(piece.id) {
            return Ok(());
        }
        let only = |named: bool| if named { Ok(()) } else { Err(Bar::NotOnTheCard) };
        let arm = piece.kind.arm();
        match command.rule.effect {
            Effect::Sections | Effect::Assault => command.has_room(sections(piece)),
            Effect::ForcedMarch => {
                only(arm == Some(Arm::Infantry)).and(command.has_room(sections(piece)))
            }
            Effect::Bombard => only(arm == Some(Arm::Artillery)),
            Effect::HitAndRun => only(arm == Some(Arm::Cavalry)),
            Effect::Leadership => {
                only(piece.kind.is_general() || self.position.leader(piece).is_some())
            }
            Effect::FireAndHold => {
                only(arm.is_some_and(|arm| arm != Arm::Cavalry)).and(command.has_orders_left())
            }
            Effect::AnyPiece | Effect::Fieldworks => command.has_orders_left(),
            Effect::BattleCry => command.symbol_for(piece).map(drop),
            Effect::Rally => Err(Bar::NotRallied),
            Effect::ShortSupply | Effect::Sharpshooter | Effect::Counterattack => only(false),
        }
    }

    /// How far a piece may move now.
    pub fn may_move(self, command: &Command, piece: &Piece) -> Result<u8, Bar> {
        let runs = command.is_run(piece);
        if !command.rule.effect.allows_moves() {
            return Err(Bar::CardForbidsMoving);
        } else if !runs && command.moved.contains(piece.id) {
            return Err(Bar::HasMoved);
        } else if !runs && command.phase != Phase::Move {
            return Err(Bar::BattlesHaveBegun);
        } else if command.spent.contains(piece.id) {
            return Err(Bar::Spent);
        }
        self.may_order(command, piece)?;
        let by_card = runs || matches!(command.rule.effect, Effect::Bombard | Effect::ForcedMarch);
        Ok(if by_card {
            command.rule.allowance
        } else {
            self.field.numbers.unit(piece.kind).allowance
        }
        .0)
    }

    pub fn may_battle(self, command: &Command, piece: &Piece) -> Result<(), Bar> {
        let bombards = command.rule.effect == Effect::Bombard;
        let one_or_other = bombards || self.field.numbers.unit(piece.kind).move_or_battle;
        if piece.kind.is_general() || piece.kind == Kind::Train {
            Err(Bar::Unarmed)
        } else if !command.rule.effect.allows_battles() {
            Err(Bar::CardForbidsBattle)
        } else if command.phase == Phase::Run {
            Err(Bar::BattlesAreOver)
        } else if command.battled.contains(piece.id) && !bombards {
            Err(Bar::HasBattled)
        } else if command.spent.contains(piece.id) {
            Err(Bar::Spent)
        } else if one_or_other && command.moved.contains(piece.id) {
            Err(Bar::MovedSoCannotBattle)
        } else {
            self.may_order(command, piece)
        }
    }
}

impl Effect {
    fn allows_battles(self) -> bool {
        !matches!(self, Self::Fieldworks | Self::ShortSupply | Self::Sharpshooter)
    }

    pub fn allows_moves(self) -> bool {
        self.allows_battles() && !matches!(self, Self::FireAndHold | Self::Rally)
    }
}
