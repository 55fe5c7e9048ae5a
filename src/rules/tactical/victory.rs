//! Chapter 9: medals, the end of a battle, and the campaign.

use super::fight::Fight;
use super::position::BattleResult;
use super::{Ending, Event, Kind, PieceId, Position, Side, Tactical, Whereabouts};
use crate::dice::Luck;
use crate::hex::pointy::Hex;
use crate::rules::Outcome;

impl Fight<'_> {
    pub fn eliminate(&mut self, id: PieceId, at: Hex) {
        let piece = self.position[id];
        let victor = piece.side.enemy();
        self.position
            .alter(id, |piece| (piece.whereabouts, piece.strength) = (Whereabouts::Fell(at), 0));
        self.position.markers.retain(|marker| marker.ship != id && marker.target != id);
        self.position.medals[victor] += 1;
        if piece.kind == Kind::Garibaldi {
            self.position.medals[victor] = self.field.armies[victor].target;
            self.decided = Some((Some(victor), Ending::GaribaldiFell));
        }
        self.events.push(Event::Eliminated {
            piece: self.who(id),
            at,
            medals: self.position.medals[victor],
        });
        self.count_medals();
        if piece.kind.is_unit() {
            self.check_survival(piece.side);
        }
    }

    /// Follows the loss of a land unit. One that is aboard a train still counts.
    pub fn check_survival(&mut self, side: Side) {
        let mut army = self.position.pieces.iter().filter(|piece| piece.side == side);
        if !army.any(|piece| piece.kind.is_unit() && !piece.has_fallen()) {
            self.decided.get_or_insert((Some(side.enemy()), Ending::NoUnitsLeft));
        }
    }

    /// Settles the objectives after pieces have moved or fallen, and sees whether a side has won.
    pub fn count_medals(&mut self) {
        for side in Side::BOTH {
            let (army, before) = (&self.field.armies[side], self.position.held[side]);
            let now = self.position.units[side] & army.objectives;
            self.position.held[side] = now;
            for at in (before - now).iter().chain((now - before).iter()) {
                let (held, medals) = (now.contains(at), &mut self.position.medals[side]);
                *medals = if held { *medals + 1 } else { *medals - 1 };
                let place = self.field.place(at).cloned();
                self.events.push(Event::Objective { side, at, place, held, medals: *medals });
            }
            if self.position.medals[side] >= army.target {
                self.decided.get_or_insert((Some(side), Ending::Medals));
            }
        }
    }
}

impl Tactical {
    /// Deals the cards of a battle that is set up, and opens its first turn.
    pub(super) fn begin_battle(
        &self,
        position: &mut Position,
        luck: &mut dyn Luck,
        events: &mut Vec<Event>,
    ) {
        let field = self.field(position);
        events.push(Event::BattleBegan { battle: position.battle + 1, title: field.title.clone() });
        events.push(Event::TurnBegan { turn: 1, side: field.first });
        Fight { field, position, luck, events, decided: None }.deal();
    }

    pub(super) fn end_battle(
        &self,
        position: &mut Position,
        (winner, why): (Option<Side>, Ending),
        luck: &mut dyn Luck,
        events: &mut Vec<Event>,
    ) {
        let (title, medals) = (self.field(position).title.clone(), position.medals);
        events.push(Event::BattleEnded {
            title,
            winner,
            why,
            medals: medals.map(u32::from).into(),
        });
        position.results.push(BattleResult { winner, medals });
        if let Some(next) = self.battles.get(position.battle + 1) {
            *position = Position {
                battle: position.battle + 1,
                results: std::mem::take(&mut position.results),
                turns_begun: position.turns_begun + 1,
                standing: position.standing,
                ..Position::new(next)
            };
            return self.begin_battle(position, luck, events);
        }
        let winner =
            if self.battles.len() == 1 { winner } else { judge_campaign(position, events) };
        position.outcome = Some(winner.map_or(Outcome::Draw, |side| Outcome::Won(side.seat())));
    }
}

fn judge_campaign(position: &Position, events: &mut Vec<Event>) -> Option<Side> {
    let won = |side| position.results.iter().filter(|result| result.winner == Some(side)).count();
    let (medals, battles) = (position.totals(), Side::BOTH.map(|side| won(side) as u32));
    let merit = |side: Side| (medals[side], battles[side]);
    let winner = Side::BOTH.into_iter().find(|side| merit(*side) > merit(side.enemy()));
    events.push(Event::CampaignEnded { winner, medals: medals.into(), battles: battles.into() });
    winner
}
