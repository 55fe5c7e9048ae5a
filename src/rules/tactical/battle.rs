//! Chapters 5 and 6: an attack, from the choice of its target to the advance.

use super::fight::{Fight, View};
use super::position::{Asked, Command, Phase};
use super::refusals::{GENERALS, ORDERS};
use super::{
    Arm, Attack, Event, Face, Fire, Kind, Named, Odds, Piece, PieceId, RetreatOrder, Whereabouts,
};
use crate::dice::Neutral;
use crate::hex::pointy::Hex;
use crate::orders::Refusal;

type Shot<'a> = (&'a Piece, Hex, Fire);

impl<'a> View<'a> {
    /// What a named target comes to now, on the board that the dice have left.
    fn follow(
        self,
        command: &Command,
        attacker: (&Piece, Hex),
        named: Named,
    ) -> Result<Shot<'a>, Refusal> {
        let mut target = self.find(named)?;
        if let Whereabouts::Fell(hex) = target.whereabouts {
            let left = self.position.general_at(hex).filter(|general| general.side == target.side);
            target = left.ok_or_else(|| {
                self.refuse(ORDERS, target, "has been eliminated, and no general is left there.")
            })?;
        }
        // Either part of a train will do, but the one on the named hex comes first.
        let parts = target.hexes();
        let first = if parts.contains(named.hex()) {
            named.hex()
        } else {
            target.at().unwrap_or(named.hex())
        };
        let shot = |at| self.aim(command, attacker, (target, at)).map(|fire| (target, at, fire));
        shot(first).or_else(|miss| {
            let other = (parts - first.into()).first().and_then(|at| shot(at).ok());
            other.ok_or_else(|| self.missed(command, attacker, (target, first), miss))
        })
    }

    /// A rehearsal takes the first target as written, and asks only that the others be enemies.
    fn rehearse(
        self,
        command: &Command,
        attacker: (&Piece, Hex),
        targets: &[Named],
        advance: bool,
    ) -> Result<(), Refusal> {
        let (piece, from) = attacker;
        for (n, named) in targets.iter().enumerate() {
            let target = self
                .find(*named)
                .map_err(|refusal| self.offer_targets(refusal, command, attacker))?;
            if n == 0 || target.side == piece.side {
                let target = (target, named.hex());
                self.aim(command, attacker, target)
                    .map_err(|miss| self.missed(command, attacker, target, miss))?;
            }
        }
        let adjacent = targets.iter().any(|named| named.hex().distance(from) == 1);
        let why = match self.may_advance(command, piece) {
            Err(why) if advance => why,
            Ok(()) if advance && !adjacent => {
                "can advance only into the hex of an adjacent target."
            }
            _ => return Ok(()),
        };
        Err(self.refuse(GENERALS, piece, why).hint("Leave out \"advance\"."))
    }

    /// The error completes a sentence about the piece.
    pub fn may_advance(self, command: &Command, piece: &Piece) -> Result<(), &'static str> {
        if !matches!(piece.kind.arm(), Some(Arm::Infantry | Arm::Cavalry))
            || self.position.leader(piece).is_none()
        {
            Err("cannot advance: only infantry or cavalry with a general may.")
        } else if !command.rule.effect.allows_moves() {
            Err("cannot advance: this card lets nothing move.")
        } else {
            Ok(())
        }
    }

    /// Plays out every count of hits and flags, so that the odds agree with the rules.
    pub fn odds(self, attacker: PieceId, target: &Piece, dice: u8) -> Odds {
        let hit = (1..=6).filter(|value| Face::of(*value).hits(target.kind)).count() as f64 / 6.0;
        let (flag, miss) = (1.0 / 6.0, 5.0 / 6.0 - hit);
        let orderings = |n: u8| (1..=n).map(f64::from).product::<f64>();
        let share = |chance: f64, n: u8| chance.powi(n.into()) / orderings(n);
        let mut chances = [0.0; 3];
        for (struck, flags) in
            (0..=dice).flat_map(|hits| (0..=dice - hits).map(move |flags| (hits, flags)))
        {
            let chance = orderings(dice)
                * share(hit, struck)
                * share(flag, flags)
                * share(miss, dice - struck - flags);
            let hits = hits_on(target.kind, struck);
            let mut position = self.position.clone();
            position.pieces[target.id.index()].retreat = Some(RetreatOrder::Cover);
            let (luck, events) = (&mut Neutral, &mut Vec::new());
            Fight { field: self.field, position: &mut position, luck, events, decided: None }
                .strike(attacker, target.id, hits, flags, None);
            let happens = [hits > 0, flags > 0, position[target.id].has_fallen()];
            chances
                .iter_mut()
                .zip(happens)
                .filter(|(_, happens)| *happens)
                .for_each(|(sum, _)| *sum += chance);
        }
        // What can happen never shows as 0%, nor what can fail as 100%.
        let per_cent = |chance: f64| {
            if chance > 0.0 { (chance * 100.0).round().clamp(1.0, 99.0) as u8 } else { 0 }
        };
        let [hit, flag, elimination] = chances.map(per_cent);
        Odds { hit, flag, elimination }
    }
}

/// It takes both dice of his check to hit Garibaldi.
fn hits_on(kind: Kind, faces_that_hit: u8) -> u8 {
    if kind == Kind::Garibaldi { faces_that_hit / 2 } else { faces_that_hit }
}

impl Fight<'_> {
    pub fn attack(
        &mut self,
        named: Named,
        targets: &[Named],
        advance: bool,
    ) -> Result<(), Refusal> {
        let view = self.view();
        let mut command = *view.command()?;
        let (&piece, from) = view.own(view.position.mover, named)?;
        view.may_battle(&command, &piece).map_err(|bar| view.barred(&command, &piece, bar))?;
        if self.luck.is_rehearsal() {
            view.rehearse(&command, (&piece, from), targets, advance)?;
        }
        let mut shots = targets.iter().map(|named| view.follow(&command, (&piece, from), *named));
        let first =
            shots.next().unwrap_or_else(|| Err(Refusal::unreadable("An attack needs a target.")));
        let (&target, at, fire) = first.or_else(|refusal| shots.flatten().next().ok_or(refusal))?;

        let advances = advance && fire.range == 1 && view.may_advance(&command, &piece).is_ok();
        command.order(&piece);
        command.phase = Phase::Battle;
        if !command.battled.insert(piece.id) {
            command.spent.insert(piece.id);
        }
        self.position.command = Some(command);
        let roll = self.throw(fire.dice, format_args!("the attack from {from} on {at}"));
        let faces = roll.as_ref().map_or(&[][..], |roll| &roll.faces);
        let hits =
            hits_on(target.kind, faces.iter().filter(|face| face.hits(target.kind)).count() as u8);
        let flags = faces.iter().filter(|face| **face == Face::Flag).count() as u8;
        self.events.push(Event::Attacked(Attack {
            piece: self.who(piece.id),
            from,
            target: self.who(target.id),
            at,
            named: targets.iter().map(|named| named.hex()).collect(),
            advance,
            odds: roll.is_none().then(|| self.view().odds(piece.id, &target, fire.dice)),
            fire,
            roll,
            hits,
            flags,
        }));
        self.strike(piece.id, target.id, hits, flags, advances.then_some(at));
        Ok(())
    }

    /// Hits fall first, then flags. `ground` is the hex that the attacker would take.
    fn strike(
        &mut self,
        attacker: PieceId,
        target: PieceId,
        hits: u8,
        flags: u8,
        ground: Option<Hex>,
    ) {
        let advance = ground.map(|hex| (attacker, hex));
        self.wound(target, hits);
        if self.position[target].has_fallen() || self.decided.is_some() {
            return self.advance(advance);
        }
        match flags - self.ignore_flags(target, flags) {
            0 if hits > 0 => self.mark(attacker, target),
            0 => {}
            flags => self.fall_back(Asked { piece: target, flags, advance }, None),
        }
    }

    pub fn wound(&mut self, id: PieceId, hits: u8) {
        let piece = self.position[id];
        let Some(at) = piece.at().filter(|_| hits > 0) else { return };
        let left = piece.strength.saturating_sub(hits);
        self.position.pieces[id.index()].strength = left;
        if !piece.kind.is_general() {
            self.events.push(Event::Lost {
                piece: self.who(id),
                at,
                lost: piece.strength - left,
                left,
            });
        }
        if piece.kind == Kind::Train {
            self.wreck(id, at);
        }
        if left == 0 {
            self.eliminate(id, at);
        }
    }

    /// Takes the target's hex, if it has been left empty.
    pub fn advance(&mut self, advance: Option<(PieceId, Hex)>) {
        let Some((id, to)) = advance.filter(|_| self.decided.is_none()) else { return };
        let unit = &self.position[id];
        let Some(from) = unit.at().filter(|_| self.view().open_to(unit).contains(to)) else {
            return;
        };
        let leader = self.position.leader(unit).map(|general| general.id);
        let general = leader.map(|general| self.who(general));
        self.events.push(Event::Advanced { piece: self.who(id), general, from, to });
        self.relocate(id, leader, to);
        self.count_medals();
    }
}
