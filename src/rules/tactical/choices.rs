//! The legal decisions, in the order that a player thinks: card, piece, then where or whom.

use super::fight::View;
use super::order::Landing;
use super::position::Command;
use super::refusals::plural;
use super::{Act, Effect, Kind, Named, Order, Piece, PieceId, Tactical};
use crate::dice::Card;
use crate::hex::pointy::{Hex, HexSet};
use crate::rules::Choice;
use smallvec::smallvec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Draft {
    #[default]
    Start,
    /// A forced march, which needs its section.
    March(Card),
    Piece(PieceId, Hex),
    /// A train that will unload with its locomotive on `at`, and the hex picked for its first unit.
    Landing {
        train: Named,
        at: Hex,
        first: Option<Hex>,
    },
}

impl<'a> View<'a> {
    /// The mover's pieces that can still move, unload or attack.
    pub fn ready(self, command: &'a Command) -> impl Iterator<Item = (&'a Piece, Hex)> {
        self.position.army(self.position.mover).filter(move |&(piece, at)| {
            if self.may_order(command, piece).is_err() {
                return false;
            }
            let moves = self.may_move(command, piece).is_ok_and(|allowance| {
                !self.reach(command, piece, allowance.min(1)).is_empty() || self.can_land(piece, at)
            });
            moves || self.targets(command, piece, at).next().is_some()
        })
    }

    /// Whether `unload` as an order of its own is legal now.
    pub fn may_land(self, command: &Command, piece: &Piece, at: Hex) -> bool {
        self.can_land(piece, at) && self.may_move(command, piece).is_ok()
    }

    fn can_land(self, piece: &Piece, at: Hex) -> bool {
        piece.kind == Kind::Train
            && self.may_unload(piece, at)
            && !self.platform(piece, at).is_empty()
    }

    /// The mover's cards, one of each. A blank may be any.
    pub fn playable(self) -> impl Iterator<Item = Card> {
        let hand = &self.position.hands[self.position.mover];
        let held = hand.iter().fold(0_u64, |held, card| held | card.map_or(!0, |card| 1 << card.0));
        self.field.numbers.cards().filter(move |card| held >> card.0 & 1 == 1)
    }

    pub fn choices(self, draft: Draft, choices: &mut Vec<Choice<Tactical>>) {
        let side = self.position.to_move();
        let order = |act| Choice::Order(Order { side, act });
        if self.position.outcome.is_some() {
            return;
        } else if let Some(retreats) = self.position.asked.and_then(|asked| self.awaited(asked)) {
            return choices.extend(retreats.ends.iter().map(Act::Retreat).map(order));
        }
        match (draft, &self.position.command) {
            (Draft::Start, None) => choices.extend(self.playable().map(|card| {
                let marches = self.field.numbers.card(card).effect == Effect::ForcedMarch;
                match marches && self.sections_with_infantry().next().is_some() {
                    true => Choice::Draft(Draft::March(card)),
                    false => order(Act::Play { card, section: None }),
                }
            })),
            (Draft::March(card), None) => choices.extend(
                self.sections_with_infantry()
                    .map(|each| order(Act::Play { card, section: Some(each) })),
            ),
            (Draft::Start, Some(command)) => {
                for (task, piece, at) in self.subjects(command) {
                    choices.push(order(Act::Special(task, Named::Piece(piece.id, at))));
                }
                choices.extend(
                    self.ready(command)
                        .map(|(piece, at)| Choice::Draft(Draft::Piece(piece.id, at))),
                );
                choices.push(order(Act::Done));
            }
            (Draft::Piece(id, at), Some(command)) => {
                self.deeds(command, &self.position[id], at, choices)
            }
            (Draft::Landing { train, at, first }, Some(_)) => {
                self.landings(train, at, first, choices)
            }
            _ => {}
        }
    }

    fn deeds(
        self,
        command: &Command,
        piece: &Piece,
        from: Hex,
        choices: &mut Vec<Choice<Tactical>>,
    ) {
        let order = |act| Choice::Order(Order { side: piece.side, act });
        let named = Named::Piece(piece.id, from);
        let landing = |at| Choice::Draft(Draft::Landing { train: named, at, first: None });
        for (target, at, fire) in self.targets(command, piece, from) {
            let attack = |advance| Act::Attack {
                piece: named,
                targets: smallvec![Named::Piece(target.id, at)],
                advance,
            };
            choices.push(order(attack(false)));
            if fire.range == 1 && self.may_advance(command, piece).is_ok() {
                choices.push(order(attack(true)));
            }
        }
        if self.may_land(command, piece, from) {
            choices.push(landing(from));
        }
        choices.extend(self.destinations(command, piece).iter().map(|to| {
            match self.can_land(piece, to) {
                true => landing(to),
                false => order(Act::Move { piece: named, to, unload: Landing::new() }),
            }
        }));
    }

    fn landings(
        self,
        named: Named,
        at: Hex,
        first: Option<Hex>,
        choices: &mut Vec<Choice<Tactical>>,
    ) {
        let Ok(train) = self.find(named) else { return };
        let order = |next: Option<Hex>| {
            let onto = first.into_iter().chain(next).collect();
            let act = match named.hex() == at {
                true => Act::Unload { train: named, onto },
                false => Act::Move { piece: named, to: at, unload: onto },
            };
            Choice::Order(Order { side: train.side, act })
        };
        let more = first.is_none() && self.position.passengers(train.id).count() > 1;
        let free = self.platform(train, at) - first.into_iter().collect::<HexSet>();
        choices.push(order(None));
        choices.extend(free.iter().map(|hex| match more {
            true => Choice::Draft(Draft::Landing { train: named, at, first: Some(hex) }),
            false => order(Some(hex)),
        }));
    }

    pub fn prompt(self, draft: Draft) -> String {
        match (draft, self.position.asked) {
            (_, Some(asked)) => {
                format!("Where does {} retreat?", self.mention(&self.position[asked.piece]))
            }
            (Draft::Start, _) if self.position.command.is_none() => {
                "Which card do you play?".to_owned()
            }
            (Draft::Start, _) => "Which piece acts next?".to_owned(),
            (Draft::March(_), _) => "Which section marches?".to_owned(),
            (Draft::Piece(id, _), _) => {
                format!("What does {} do?", self.mention(&self.position[id]))
            }
            (Draft::Landing { first: None, .. }, _) => {
                "Where does the first unit get down?".to_owned()
            }
            (Draft::Landing { .. }, _) => "Where does the second unit get down?".to_owned(),
        }
    }

    pub fn caption(self, choice: &Choice<Tactical>) -> String {
        let order = match choice {
            Choice::Order(order) => order,
            Choice::Draft(Draft::Start) => return String::new(),
            Choice::Draft(Draft::March(card)) => {
                return format!("play {}", self.field.numbers.card_name(*card));
            }
            Choice::Draft(Draft::Piece(id, at)) => {
                return format!("{at}: {}", self.title(&self.position[*id]));
            }
            Choice::Draft(Draft::Landing { first: Some(hex), .. }) => {
                return format!("first unit to {hex}");
            }
            Choice::Draft(Draft::Landing { at, .. }) => return format!("unload at {at}"),
        };
        let ground = |hex| {
            self.field.place(hex).map_or(self.field.terrain(hex).name(), |name| name).to_owned()
        };
        let about = match &order.act {
            Act::Move { to: hex, .. } | Act::Retreat(hex) => Some(ground(*hex)),
            Act::Special(_, named) => self.find(*named).ok().map(|piece| self.title(piece)),
            Act::Attack { piece, targets, .. } => (|| {
                let (command, attacker) = (self.command().ok()?, self.present(*piece).ok()?);
                let target = (self.find(*targets.first()?).ok()?, targets.first()?.hex());
                let dice = self.aim(command, attacker, target).ok()?.dice;
                Some(format!("{} at {}", plural(dice, "die", "dice"), self.title(target.0)))
            })(),
            _ => None,
        };
        self.write(order) + &about.map(|about| format!(": {about}")).unwrap_or_default()
    }

    fn title(self, piece: &Piece) -> String {
        let kind = piece.kind.name();
        self.field.name(piece.id).map_or(kind.to_owned(), |name| format!("{name} ({kind})"))
    }
}
