//! Chapter 4: playing a card, and ending the turn.

use super::fight::{Fight, View};
use super::numbers::{CardRule, Few};
use super::piece::MOST_PIECES;
use super::position::Command;
use super::refusals::{A_TURN, either};
use super::{Arm, Effect, Ending, Event, Face, Kind, Played, Section, Side};
use crate::dice::{Card, Drawn};
use crate::orders::Refusal;

impl View<'_> {
    /// The sections that a forced march may name.
    pub fn sections_with_infantry(self) -> impl Iterator<Item = Section> {
        Section::ALL.into_iter().filter(move |section| {
            let mut army = self.position.army(self.position.mover);
            army.any(|(piece, at)| piece.kind.arm() == Some(Arm::Infantry) && section.holds(at))
        })
    }

    /// What a card comes to on this board.
    pub fn reading(self, card: Card, section: Option<Section>) -> Played {
        let numbers = &self.field.numbers;
        let mut played = Played { card, acts_as: Some(card), section };
        if numbers.card(card).effect == Effect::Counterattack {
            let last = self.position.last_played[self.position.mover.enemy()];
            played.acts_as = last.and_then(|last| last.acts_as);
            played.section = last.and_then(|last| last.section);
        }
        match played.acts_as {
            Some(acting) if self.has_work(numbers.card(acting).effect, played.section) => played,
            _ => Played { card, acts_as: None, section: None },
        }
    }

    /// Whether a card has something to act on.
    fn has_work(self, effect: Effect, section: Option<Section>) -> bool {
        let any = |test: &dyn Fn(Kind) -> bool| {
            self.position.army(self.position.mover).any(|(piece, _)| test(piece.kind))
        };
        match effect {
            Effect::Sections | Effect::Assault => true,
            Effect::Counterattack | Effect::AnyPiece => false,
            Effect::ForcedMarch => self.sections_with_infantry().any(|each| Some(each) == section),
            Effect::Bombard => any(&|kind| kind == Kind::Artillery),
            Effect::Leadership => any(&Kind::is_general),
            Effect::HitAndRun => any(&|kind| kind == Kind::Cavalry),
            Effect::FireAndHold => any(&|kind| kind.is_unit() && kind != Kind::Cavalry),
            Effect::BattleCry => any(&Kind::is_unit),
            Effect::Fieldworks | Effect::ShortSupply | Effect::Rally | Effect::Sharpshooter => {
                let mut pieces = self.position.on_board();
                effect
                    .task()
                    .is_some_and(|task| pieces.any(|(p, at)| self.suits(task, p, at).is_ok()))
            }
        }
    }

    /// The orders that a card gives, before any throw.
    pub fn commission(self, played: Played) -> Command {
        let any_piece = CardRule { effect: Effect::AnyPiece, units: Few(1), ..CardRule::default() };
        let rule = played.acts_as.map_or(any_piece, |card| *self.field.numbers.card(card));
        let printed = [rule.left.0, rule.center.0, rule.right.0];
        let quota = match rule.effect {
            Effect::Assault => {
                printed.map(|each| each * self.field.armies[self.position.mover].hand)
            }
            Effect::ForcedMarch => Section::ALL
                .map(|each| if Some(each) == played.section { MOST_PIECES as u8 } else { 0 }),
            _ => printed,
        };
        Command { rule, quota, ..Command::default() }
    }

    fn check_section(self, card: Card, section: Option<Section>) -> Result<(), Refusal> {
        let name = self.field.numbers.card_name(card);
        if self.field.numbers.card(card).effect != Effect::ForcedMarch {
            let needless = || Refusal::new(A_TURN, format!("\"{name}\" takes no section."));
            return section
                .map_or(Ok(()), |_| Err(needless().hint(format!("Write \"play {name}\"."))));
        }
        let held = || self.sections_with_infantry();
        if held().next().is_none() || held().any(|each| Some(each) == section) {
            return Ok(());
        }
        let why = match section {
            Some(section) => format!("You have no infantry in the {} section.", section.name()),
            None => "A forced march needs its section.".to_owned(),
        };
        let forms = either(held().map(|each| format!("\"play {name} {}\"", each.name())));
        Err(Refusal::new(A_TURN, why).hint(format!("Write {forms}.")))
    }
}

impl Fight<'_> {
    pub fn play(&mut self, card: Card, section: Option<Section>) -> Result<(), Refusal> {
        let (side, numbers) = (self.position.mover, &self.field.numbers);
        if self.position.command.is_some() {
            return Err(Refusal::new(A_TURN, "You have already played this turn's card.")
                .hint("Give its orders, then \"done\"."));
        }
        // A refusal may be read by others, so it never says what the hand does hold.
        let slot = |face| self.position.hands[side].iter().position(|held| *held == face);
        let slot = slot(Some(card)).or_else(|| slot(None)).ok_or_else(|| {
            Refusal::new(A_TURN, "You do not hold that card.")
                .hint("\"status\" shows you your hand.")
        })?;
        self.view().check_section(card, section)?;

        let played = self.view().reading(card, section);
        let mut command = self.view().commission(played);
        let effect = command.rule.effect;
        let (mut dice, mut roll) = (0, None);
        if matches!(effect, Effect::BattleCry | Effect::Rally) {
            dice = self.field.armies[side].hand;
            roll = self.throw(dice, format_args!("the card {}", numbers.card_name(card)));
            match &roll {
                Some(roll) => {
                    roll.faces.iter().for_each(|face| command.symbols[*face as usize] += 1)
                }
                None => command.symbols[Face::Sabres as usize] = dice,
            }
        }
        self.position.hands[side].remove(slot);
        self.luck.discard(card);
        self.position.last_played[side] = Some(played);
        self.position.command = Some(command);
        let name = |card| numbers.card_name(card).clone();
        self.events.push(Event::CardPlayed {
            side,
            card: name(card),
            repeats: played.acts_as.filter(|acting| *acting != card).map(name),
            section: played.section.or(section),
            effect,
            dice,
            roll,
        });
        Ok(())
    }

    pub fn end_turn(&mut self) -> Result<(), Refusal> {
        self.view().command()?;
        let (side, turn) = (self.position.mover, self.position.turn);
        self.events.push(Event::TurnEnded { side });
        if turn + u32::from(side != self.field.first) >= 2 * self.field.turns {
            let medals = self.position.medals;
            let ahead = Side::BOTH.into_iter().find(|side| medals[*side] > medals[side.enemy()]);
            self.decided = Some((ahead, Ending::LastTurn));
            return Ok(());
        }
        self.draw(side);
        self.position.command = None;
        self.position.mover = side.enemy();
        self.position.turn += 1;
        self.position.turns_begun += 1;
        self.events.push(Event::TurnBegan { turn: turn + 1, side: side.enemy() });
        Ok(())
    }

    pub fn deal(&mut self) {
        self.luck.new_deck(&self.field.numbers.deck());
        for side in [self.field.first, self.field.first.enemy()] {
            (0..self.field.armies[side].hand).for_each(|_| self.draw(side));
        }
    }

    fn draw(&mut self, side: Side) {
        let hand = &mut self.position.hands[side];
        match self.luck.draw() {
            Drawn::Card(card) => hand.push(Some(card)),
            Drawn::Blank => hand.push(None),
            Drawn::Nothing => {}
        }
    }
}
