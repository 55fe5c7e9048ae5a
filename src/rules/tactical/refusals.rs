//! Why an order is refused, and what would be legal, in words. None of it looks at a hand.

use super::command::Bar;
use super::fight::View;
use super::fire::Miss;
use super::position::{Asked, Command};
use super::{Effect, Kind, Named, Piece, Reason, Section, Whereabouts};
use crate::hex::pointy::{Hex, HexSet};
use crate::orders::Refusal;
use std::fmt::Display;

// The headings of the manual.
pub const BOARD: &str = "1. Board";
pub const PIECES: &str = "2. Pieces";
pub const TERRAIN: &str = "3. Terrain";
pub const A_TURN: &str = "4. A turn";
pub const BATTLE: &str = "5. Battle and retreat";
pub const GENERALS: &str = "6. Generals";
pub const WARSHIP: &str = "7. The warship";
pub const TRAIN: &str = "8. The train";
pub const VICTORY: &str = "9. Victory and the campaign";
pub const ORDERS: &str = "10. Orders";

fn listed(items: impl IntoIterator<Item = impl Display>, last_joint: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {last_joint} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    listed(items, "or")
}

pub fn plural(count: u8, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn sentence(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

impl View<'_> {
    /// "the infantry at f4".
    pub fn mention(self, piece: &Piece) -> String {
        let what = match piece.kind {
            Kind::Garibaldi => "Garibaldi".to_owned(),
            Kind::Picciotti => "the band of picciotti".to_owned(),
            kind => format!("the {}", kind.name()),
        };
        match piece.whereabouts {
            Whereabouts::At(hex) | Whereabouts::Fell(hex) => format!("{what} at {hex}"),
            Whereabouts::Aboard { .. } => format!("{what} on the train"),
        }
    }

    /// `predicate` completes a sentence about the piece.
    pub fn refuse(self, rule: &str, piece: &Piece, predicate: &str) -> Refusal {
        Refusal::new(rule, sentence(format!("{} {predicate}", self.mention(piece))))
    }

    /// Adds the hexes that would do, if any would.
    pub fn offer(self, refusal: Refusal, lead: &str, hexes: HexSet) -> Refusal {
        let hexes: Vec<String> = hexes.iter().map(|hex| hex.to_string()).collect();
        if hexes.is_empty() {
            refusal
        } else {
            refusal.hint(format!("{lead} {}.", hexes.join(", ")))
        }
    }

    pub fn offer_targets(
        self,
        refusal: Refusal,
        command: &Command,
        (piece, from): (&Piece, Hex),
    ) -> Refusal {
        let targets = self.targets(command, piece, from).map(|(_, at, _)| at).collect();
        let refusal = refusal.hint(format!("There is no target from {from}."));
        self.offer(refusal, &format!("From {from} you may attack"), targets)
    }

    pub fn out_of_turn(self) -> Refusal {
        let side = self.position.to_move().name();
        match self.position.asked {
            Some(_) => Refusal::new(BATTLE, format!("The {side} must first choose a retreat.")),
            None => Refusal::new(A_TURN, format!("It is the turn of the {side}.")),
        }
        .hint("Until then you may still give standing orders.")
    }

    pub fn awaits_retreat(self, asked: Asked) -> Refusal {
        let ends = self.awaited(asked).map(|retreats| retreats.ends).unwrap_or_default();
        self.refuse(BATTLE, &self.position[asked.piece], "must retreat before anything else.")
            .hint(format!("Write {}.", either(ends.iter().map(|end| format!("\"retreat {end}\"")))))
    }

    pub fn barred(self, command: &Command, piece: &Piece, bar: Bar) -> Refusal {
        let ordered = Section::ALL.into_iter().filter(|each| command.quota[*each as usize] > 0);
        let (rule, why) = match bar {
            Bar::OutOfSection => {
                let why = format!("is not in the {} section.", either(ordered.map(Section::name)));
                return self.offer_pieces(self.refuse(BOARD, piece, &why), command);
            }
            Bar::NotOnTheCard => (
                A_TURN,
                match command.rule.effect {
                    Effect::Bombard => "has no order: this card orders only artillery.",
                    Effect::ForcedMarch => "has no order: this card orders only infantry.",
                    Effect::HitAndRun => "has no order: this card orders only cavalry.",
                    Effect::FireAndHold => {
                        "has no order: this card orders only infantry and artillery."
                    }
                    Effect::Leadership => {
                        "has no order: this card orders only generals and the units with them."
                    }
                    _ => "has no order: this card orders only land units.",
                },
            ),
            Bar::NoOrdersLeft => {
                (A_TURN, "has no order: those that the card could give it are used up.")
            }
            Bar::NoSymbol => (A_TURN, "has no order: no die of its arm is left, and no sabres."),
            Bar::NotRallied => (A_TURN, "has no order: in a rally only a restored unit battles."),
            Bar::CardForbidsMoving => (A_TURN, "cannot move: this card lets nothing move."),
            Bar::CardForbidsBattle => (A_TURN, "cannot battle: this card lets nothing battle."),
            Bar::BattlesHaveBegun => {
                (A_TURN, "cannot move now: all moves come before all battles.")
            }
            Bar::BattlesAreOver => {
                (A_TURN, "cannot battle now: a second move has ended all battles.")
            }
            Bar::HasMoved if piece.kind.is_general() => {
                (GENERALS, "has already moved this turn, alone or with a unit.")
            }
            Bar::HasMoved => (A_TURN, "has already moved this turn."),
            Bar::HasBattled => (BATTLE, "has already battled this turn."),
            Bar::MovedSoCannotBattle => (PIECES, "has moved, and may either move or battle."),
            Bar::Unarmed => (PIECES, "has no dice, and cannot attack."),
            Bar::Spent if command.ordered.contains(piece.id) => {
                (A_TURN, "has done all that the card allows.")
            }
            Bar::Spent => {
                (TRAIN, "has just left the train, and neither moves nor battles this turn.")
            }
        };
        self.offer_pieces(self.refuse(rule, piece, why), command)
    }

    /// Adds the pieces to which the card's own order may be given.
    pub fn offer_subjects(self, refusal: Refusal, command: &Command) -> Refusal {
        let orders =
            self.subjects(command).map(|(task, _, at)| format!("\"{} {at}\"", task.verb()));
        match either(orders) {
            orders if orders.is_empty() => refusal,
            orders => refusal.hint(format!("You may write {orders}.")),
        }
    }

    fn offer_pieces(self, refusal: Refusal, command: &Command) -> Refusal {
        let able = |verb: &str, test: &dyn Fn(&Piece, Hex) -> bool| {
            let pieces = self.ready(command).filter(|(piece, at)| test(piece, *at));
            let hexes = either(pieces.map(|(piece, at)| self.spell(Named::Piece(piece.id, at))));
            (!hexes.is_empty()).then(|| format!("{verb} {hexes}"))
        };
        let deeds = [
            able("move", &|piece, _| !self.destinations(command, piece).is_empty()),
            able("unload", &|piece, at| self.may_land(command, piece, at)),
            able("attack with", &|piece, at| self.targets(command, piece, at).next().is_some()),
        ];
        let hint = match deeds.into_iter().flatten().collect::<Vec<_>>().join(", and ") {
            deeds if deeds.is_empty() => "Nothing else can act this turn.".to_owned(),
            deeds => format!("You may still {deeds}."),
        };
        self.offer_subjects(refusal.hint(hint), command)
    }

    pub fn missed(
        self,
        command: &Command,
        (piece, from): (&Piece, Hex),
        (target, at): (&Piece, Hex),
        miss: Miss,
    ) -> Refusal {
        let refusal = match miss {
            Miss::NotAnEnemy => self.refuse(BATTLE, target, "is your own."),
            Miss::WithHisUnit => {
                self.refuse(GENERALS, target, "is with a unit, where battle dice cannot hit him.")
            }
            Miss::Engaged => {
                let enemies = listed(self.engaged_by(piece, from).iter(), "and");
                let why = format!(
                    "has the enemy beside it at {enemies}, so it may attack only an adjacent target."
                );
                self.refuse(BATTLE, piece, &why)
            }
            Miss::OutOfRange => self.out_of_range(command, (piece, from), at),
            Miss::OutOfSight => self.out_of_sight((piece, from), at),
            Miss::NoDice(fire) => {
                let sum = fire.modifiers.iter().map(|each| {
                    let reason = match each.reason {
                        Reason::Cover(ground) => format!("the {} at {at}", ground.name()),
                        Reason::Hindrance(ground) => format!("firing from a {}", ground.name()),
                        Reason::Fieldworks => "the fieldworks".to_owned(),
                        Reason::Card(_) => "the card".to_owned(),
                        Reason::General(_) => "its general".to_owned(),
                        Reason::Marker => "the marker".to_owned(),
                    };
                    format!(", {:+} for {reason}", each.dice)
                });
                let sum: String = sum.collect();
                let why = format!(
                    "has no dice against {at}: {} at range {}{sum}.",
                    fire.printed, fire.range
                );
                self.refuse(TERRAIN, piece, &why)
            }
        };
        self.offer_targets(refusal, command, (piece, from))
    }

    fn out_of_range(self, command: &Command, (piece, from): (&Piece, Hex), at: Hex) -> Refusal {
        let (dice, ground) = self.printed(command, piece, from);
        let entered =
            if command.moved.contains(piece.id) { " on the turn that it enters" } else { "" };
        let footing =
            ground.map(|ground| format!(" from a {}{entered}", ground.name())).unwrap_or_default();
        let why = match dice.len() {
            0 => format!("cannot fire{footing}."),
            range => {
                format!("has a range of {range}{footing}, and {at} is {} away.", from.distance(at))
            }
        };
        self.refuse(ground.map_or(PIECES, |_| TERRAIN), piece, &why)
    }

    /// Names the nearest obstacle on each side of the line.
    fn out_of_sight(self, (piece, from): (&Piece, Hex), at: Hex) -> Refusal {
        let (ground, pieces) = self.obstacles(piece, from, at);
        let lines = from.sight(at);
        let on_both = lines[0].crosses & lines[1].crosses & (ground | pieces);
        let mut blocks = lines.map(|line| {
            let found = if on_both.is_empty() { line.crosses & (ground | pieces) } else { on_both };
            let Some(hex) = found.iter().min_by_key(|hex| hex.distance(from)) else {
                return "the edge of the board".to_owned();
            };
            match self.position.piece_at(hex).filter(|_| !ground.contains(hex)) {
                Some(other) => self.mention(&Piece { whereabouts: Whereabouts::At(hex), ..*other }),
                None => format!("the {} at {hex}", self.field.terrain(hex).name()),
            }
        });
        blocks.sort();
        let why = match blocks {
            [one, other] if one == other => format!("{one} blocks the line of sight"),
            [one, other] => format!("{one} and {other} block the line of sight"),
        };
        Refusal::new(TERRAIN, format!("From {from} to {at}, {why}."))
    }
}
