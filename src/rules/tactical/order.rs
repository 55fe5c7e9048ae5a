//! Chapter 10: orders tied to pieces and hexes, and written out again.

use super::fight::View;
use super::notation::Notation;
use super::refusals::{A_TURN, BOARD, ORDERS};
use super::retreat::StandingOrder;
use super::specials::Task;
use super::{PieceId, Section, Side};
use crate::dice::Card;
use crate::hex::pointy::Hex;
use crate::orders::{Name, Refusal, Word, key, nearest};
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub side: Side,
    pub act: Act,
}

pub type Landing = SmallVec<[Hex; 2]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    Play {
        card: Card,
        section: Option<Section>,
    },
    Move {
        piece: Named,
        to: Hex,
        unload: Landing,
    },
    Attack {
        piece: Named,
        targets: SmallVec<[Named; 4]>,
        advance: bool,
    },
    Special(Task, Named),
    Unload {
        train: Named,
        onto: Landing,
    },
    Retreat(Hex),
    /// A piece comes with the number of its battle, since the order may outlast that.
    Standing {
        rule: StandingOrder,
        piece: Option<(usize, Named)>,
    },
    Done,
}

/// What a hex in an order stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    /// The piece that stood there in the rehearsal, wherever it has gone since.
    Piece(PieceId, Hex),
    /// The hex was empty, so whoever is there when the line runs.
    Whoever(Hex),
    /// Likewise, where a general is meant.
    General(Hex),
}

impl Named {
    pub fn hex(self) -> Hex {
        let (Self::Piece(_, hex) | Self::Whoever(hex) | Self::General(hex)) = self;
        hex
    }
}

impl View<'_> {
    pub fn bind(self, side: Side, notation: &Notation) -> Result<Order, Refusal> {
        let piece = |hex| self.named(hex, false);
        let act = match notation {
            Notation::Play(name) => self.card(name)?,
            Notation::Move { general, ends, unload } => {
                let [from, to] =
                    self.exactly(ends, "the piece's hex and where it ends", "move c7 c6")?;
                let unload = unload.as_ref().map(|words| self.hexes(words)).transpose()?;
                Act::Move {
                    piece: self.named(from, *general),
                    to,
                    unload: unload.unwrap_or_default().into(),
                }
            }
            Notation::Attack { ends, others, advance } => {
                let [from, at] =
                    self.exactly(ends, "the attacker's hex and the target's", "attack c6 c4")?;
                let mut targets = SmallVec::from_slice(&[piece(at)]);
                for words in others {
                    let [other] =
                        self.exactly(words, "one hex after each \"or\"", "attack c6 c4 or d4")?;
                    targets.push(piece(other));
                }
                Act::Attack { piece: piece(from), targets, advance: *advance }
            }
            Notation::Special(task, words) => {
                let [hex] = self.exactly(words, "one hex", &format!("{} f6", task.verb()))?;
                Act::Special(*task, self.named(hex, *task == Task::Snipe))
            }
            Notation::Unload(words) => match self.hexes(words)?.split_first() {
                Some((train, onto)) => Act::Unload { train: piece(*train), onto: onto.into() },
                None => return Err(misshapen("the train's hex", "unload f5")),
            },
            Notation::Retreat(words) => {
                let [end] = self.exactly(words, "one hex, where the retreat ends", "retreat c7")?;
                Act::Retreat(end)
            }
            Notation::Standing { rule, general, piece } => {
                let one = |words: &Vec<Word>| {
                    self.exactly(words, "one hex after \"for\"", "standing retreat far for c6")
                };
                let hex = piece.as_ref().map(one).transpose()?;
                Act::Standing {
                    rule: *rule,
                    piece: hex.map(|[hex]| (self.position.battle, self.named(hex, *general))),
                }
            }
            Notation::Done => Act::Done,
        };
        Ok(Order { side, act })
    }

    fn named(self, hex: Hex, general: bool) -> Named {
        let (found, otherwise) = match general {
            true => (self.position.general_at(hex), Named::General(hex)),
            false => (self.position.piece_at(hex), Named::Whoever(hex)),
        };
        found.map_or(otherwise, |piece| Named::Piece(piece.id, hex))
    }

    fn card(self, name: &Name) -> Result<Act, Refusal> {
        let numbers = &self.field.numbers;
        let plain = numbers.card_named(&name.key).map(|card| (card, None));
        let with_section = Section::ALL.into_iter().find_map(|section| {
            Some((numbers.card_named(name.key.strip_suffix(section.name())?)?, Some(section)))
        });
        if let Some((card, section)) = plain.or(with_section) {
            return Ok(Act::Play { card, section });
        } else if name.key.is_empty() {
            return Err(misshapen("a card", "play probe left"));
        }
        // The hint comes from the whole deck, never from the hand.
        let names = || numbers.cards().map(|card| numbers.card_name(card).as_str());
        let begun: Vec<_> = names().filter(|each| key(each).starts_with(&name.key)).collect();
        let hint = match (begun.is_empty(), nearest(&name.typed, names())) {
            (false, _) => format!("Did you mean {}?", super::refusals::either(begun)),
            (true, Some(meant)) => format!("Did you mean {meant}?"),
            (true, None) => "\"status\" shows you your hand.".to_owned(),
        };
        Err(Refusal::new(A_TURN, format!("There is no card \"{}\".", name.typed))
            .hint(hint)
            .hopeless())
    }

    fn exactly<const N: usize>(
        self,
        words: &[Word],
        what: &str,
        form: &str,
    ) -> Result<[Hex; N], Refusal> {
        self.hexes(words)?.try_into().map_err(|_| misshapen(what, form))
    }

    /// Reads hexes and places, the longest name first.
    fn hexes(self, mut words: &[Word]) -> Result<Vec<Hex>, Refusal> {
        let mut hexes = Vec::new();
        while let Some(first) = words.first() {
            let pairs =
                first.key.as_bytes().chunks(2).map(|pair| Hex::parse(str::from_utf8(pair).ok()?));
            let mut taken = 1;
            if let Some(run) = pairs.collect::<Option<Vec<_>>>() {
                hexes.extend(run);
            } else if first.key != "to" {
                let spelt = |n: usize| Some((n, self.spot(&key(&Name::of(&words[..n]).typed))?));
                let found = (1..=words.len().min(20)).rev().find_map(spelt);
                let (n, hex) = found.ok_or_else(|| self.unknown(words))?;
                hexes.push(hex);
                taken = n;
            }
            words = &words[taken..];
        }
        Ok(hexes)
    }

    fn place_names(&self) -> impl Iterator<Item = (&str, Hex)> {
        self.field.places.iter().flat_map(|place| {
            std::iter::once(&place.name).chain(&place.also).map(|name| (name.as_str(), place.at))
        })
    }

    fn spot(self, wanted: &str) -> Option<Hex> {
        let place = || self.place_names().find(|(name, _)| key(name) == wanted).map(|(_, at)| at);
        Hex::parse(wanted).or_else(place)
    }

    fn unknown(self, words: &[Word]) -> Refusal {
        let is_name =
            |word: &&Word| word.key != "to" && !word.key.contains(|c: char| c.is_ascii_digit());
        let length = words.iter().take_while(is_name).count();
        let typed = Name::of(&words[..length.max(1)]).typed;
        if length == 0 {
            return Refusal::new(BOARD, format!("There is no hex \"{typed}\"."))
                .hint("Rows are 1 to 9; odd rows run from a to m, and even rows from a to l.")
                .hopeless();
        }
        let pieces = || {
            self.position
                .on_board()
                .filter_map(|(p, at)| Some((self.field.name(p.id)?.as_str(), at)))
        };
        let close = |names: Vec<(&str, Hex)>| {
            let meant = nearest(&typed, names.iter().map(|(name, _)| *name))?;
            names.iter().find(|(name, _)| *name == meant).map(|(name, at)| (name.to_string(), *at))
        };
        let hint = match (close(self.place_names().collect()), close(pieces().collect())) {
            (Some((place, at)), Some((piece, hex))) => {
                format!(
                    "Did you mean {place} ({at})? Name a piece by its hex: {piece} is at {hex}."
                )
            }
            (Some((place, at)), _) => format!("Did you mean {place} ({at})?"),
            (_, Some((piece, at))) => format!("Name a piece by its hex: {piece} is at {at}."),
            _ => "Name pieces and targets by their hexes, as in \"attack c6 c4\".".to_owned(),
        };
        Refusal::new(ORDERS, format!("\"{typed}\" is not a hex or a place here."))
            .hint(hint)
            .hopeless()
    }

    /// A piece as an order names it: by its hex, unless it is a general with a unit.
    pub fn spell(self, named: Named) -> String {
        match self.named(named.hex(), false) == named {
            true => named.hex().to_string(),
            false => format!("general {}", named.hex()),
        }
    }

    pub fn write(self, order: &Order) -> String {
        let hexes = |hexes: &[Hex]| hexes.iter().map(|hex| format!(" {hex}")).collect::<String>();
        match &order.act {
            Act::Play { card, section } => {
                let section = section.map(|section| format!(" {}", section.name()));
                format!(
                    "play {}{}",
                    self.field.numbers.card_name(*card),
                    section.unwrap_or_default()
                )
            }
            Act::Move { piece: named, to, unload } => {
                let verb = if unload.is_empty() { "" } else { " unload" };
                format!("move {} {to}{verb}{}", self.spell(*named), hexes(unload))
            }
            Act::Attack { piece, targets, advance } => {
                let targets: Vec<_> = targets.iter().map(|named| named.hex().to_string()).collect();
                let advance = if *advance { " advance" } else { "" };
                format!("attack {} {}{advance}", piece.hex(), targets.join(" or "))
            }
            Act::Special(task, named) => format!("{} {}", task.verb(), named.hex()),
            Act::Unload { train, onto } => format!("unload {}{}", train.hex(), hexes(onto)),
            Act::Retreat(end) => format!("retreat {end}"),
            Act::Standing { rule, piece: only } => {
                let words = StandingOrder::ALL.into_iter().filter(|(each, _)| each == rule);
                let words: String = words.map(|(_, words)| words.join(" ")).collect();
                let only = only.map(|(_, named)| format!(" for {}", self.spell(named)));
                format!("standing {words}{}", only.unwrap_or_default())
            }
            Act::Done => "done".to_owned(),
        }
    }
}

fn misshapen(what: &str, form: &str) -> Refusal {
    Refusal::new(ORDERS, format!("This order needs {what}."))
        .hint(format!("For example: \"{form}\"."))
        .hopeless()
}
