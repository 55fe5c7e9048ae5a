//! What a person may call the pieces, places and cards of a battle.

use crate::hex::pointy::{Hex, HexSet};
use crate::orders::phrasing::{
    Fit, Gap, Known, Mention, Names, Roster, Term, Unclear, is_padding, saints,
};
use crate::orders::{Refusal, key, nearest};
use crate::rules::tactical::rule::ORDERS;
use crate::rules::tactical::{Board, Effect, Kind, Named, Piece, Section, Side};

pub struct Cast<'a> {
    board: Board<'a>,
    side: Side,
    roster: Roster<&'a Piece>,
    places: Vec<(String, &'a str, Hex)>,
}

fn words_for(kind: Kind) -> &'static str {
    match kind {
        Kind::Infantry => "infantry foot unit units troops men soldiers guys",
        Kind::Picciotti => "picciotti band infantry unit units troops men",
        Kind::Cavalry => "cavalry horse unit units troops men",
        Kind::Artillery => "artillery guns gun battery cannon cannons unit units",
        Kind::General | Kind::Garibaldi => "general leader",
        Kind::Warship => "warship ship steamer boat gunboat frigate",
        Kind::Train => "train locomotive",
    }
}

impl Names for Cast<'_> {
    fn know(&self, terms: &[Term]) -> Option<Known> {
        let named = self.roster.find(terms, |_| true).map(|(fit, _)| fit);
        match self.hex(terms).filter(|_| named.is_none_or(|fit| fit > Fit::Name)) {
            Some(hex) => {
                let is_own = self.board.position.occupied[self.side].contains(hex);
                Some(Known { fit: Fit::Name, is_place: true, is_own })
            }
            None => {
                let is_own = self.roster.find(terms, |piece| piece.side == self.side).is_some();
                named.map(|fit| Known { fit, is_place: false, is_own })
            }
        }
    }

    fn suggest(&self, word: &str) -> Option<String> {
        let place = nearest(word, self.places.iter().map(|(_, name, _)| *name));
        place.map(str::to_owned).or_else(|| self.roster.suggest(word))
    }

    fn turn(&self) -> u32 {
        self.board.position.turn
    }
}

impl<'a> Cast<'a> {
    pub fn new(board: Board<'a>, side: Side) -> Self {
        let name = |piece: &Piece| match piece.kind {
            Kind::Garibaldi => Some("Garibaldi"),
            _ => board.field.name(piece.id).map(|name| name.as_str()),
        };
        let mut roster = Roster::default();
        for (piece, _) in board.position.on_board() {
            let entry = roster.add(piece).described(words_for(piece.kind));
            entry.described(match piece.side {
                Side::Bourbon => "bourbon bourbons neapolitan neapolitans",
                Side::Garibaldini => "garibaldini redshirts",
            });
            entry.described(if piece.side == side { "" } else { "enemy enemys your" });
            if let Some(name) = name(piece) {
                entry.named(Fit::Name, name);
            }
            if let Some(leader) = board.position.leader(piece).and_then(name) {
                entry.led_by(leader);
            }
        }
        let places = board.field.places.iter().flat_map(|place| {
            let names = std::iter::once(&place.name).chain(&place.also);
            names.map(|name| (key(name), name.as_str(), place.at))
        });
        Self { board, side, roster, places: places.collect() }
    }

    fn hex(&self, terms: &[Term]) -> Option<Hex> {
        let find = |key: &str| self.places.iter().find(|it| it.0 == key).map(|(.., at)| *at);
        let whole: String = terms.iter().map(|term| term.key.as_str()).collect();
        Hex::parse(&whole).filter(|_| terms.len() == 1).or_else(|| find(&whole)).or_else(|| {
            let mut found = saints(terms).filter_map(|key| find(&key));
            found.next().filter(|_| found.next().is_none())
        })
    }

    pub fn elsewhere(&self, piece: &Piece, said: &Mention) -> Unclear {
        let who = self.board.field.name(piece.id).map_or("That piece", |name| name.as_str());
        let at = piece.at().map(|hex| hex.to_string()).unwrap_or_default();
        Unclear::elsewhere(who, &at, &said.typed())
    }

    /// The pieces that a name could mean, of one side or of either.
    pub fn pieces(&self, mention: &Mention, side: Option<Side>) -> Result<Vec<&'a Piece>, Unclear> {
        let position = self.board.position;
        let is_wanted = |piece: &Piece| side.is_none_or(|side| piece.side == side);
        let mut found: Vec<_> = match self.hex(&mention.terms).filter(|_| mention.known.is_place) {
            _ if mention.terms.is_empty() => position.on_board().map(|(it, _)| it).collect(),
            Some(hex) => position.piece_at(hex).into_iter().collect(),
            None => self.roster.find(&mention.terms, is_wanted).map(|it| it.1).unwrap_or_default(),
        };
        found.retain(|piece| is_wanted(piece));
        let Some(&first) = found.first() else {
            let whose = match side {
                Some(side) if side == self.side => "piece of yours",
                Some(_) => "enemy piece",
                None => "piece",
            };
            let link = if mention.known.is_place { "at" } else { "called" };
            let why = format!("There is no {whose} {link} {}.", mention.typed());
            return Err(Unclear::Shapeless(Refusal::new(ORDERS, why)));
        };
        if let Some(at) = &mention.at {
            let hexes = self.hexes(at, side)?;
            found.retain(|piece| hexes.iter().any(|hex| piece.hexes().contains(*hex)));
            if found.is_empty() {
                return Err(self.elsewhere(first, at));
            }
        }
        if mention.is_pair && found.len() != 2 {
            return Err(Unclear::out_of_place("both"));
        }
        Ok(found)
    }

    /// The writer's pieces that these terms could mean, as a strict order names them.
    pub fn own_pieces_called(&self, terms: &[Term]) -> Result<Vec<String>, Unclear> {
        let known = self.know(terms).filter(|_| !terms.is_empty());
        let known =
            known.ok_or_else(|| Unclear::shapeless("The order does not say for which piece."))?;
        let pieces = self.pieces(&Mention::new(terms, known), Some(self.side))?;
        let spelt = |piece: &&Piece| Some(self.board.spell(Named::Piece(piece.id, piece.at()?)));
        Ok(pieces.iter().filter_map(spelt).collect())
    }

    /// The hexes that a name could mean: a place, or where some piece of `side` is.
    pub fn hexes(&self, mention: &Mention, side: Option<Side>) -> Result<Vec<Hex>, Unclear> {
        match (self.hex(&mention.terms).filter(|_| mention.known.is_place), &mention.at) {
            (Some(hex), Some(at)) if !self.hexes(at, side)?.contains(&hex) => {
                Err(Unclear::between(&[mention.typed(), at.typed()]))
            }
            (Some(hex), _) => Ok(vec![hex]),
            (None, _) => {
                let pieces = self.pieces(mention, side)?;
                let hexes: HexSet = pieces.iter().filter_map(|it| it.at()).collect();
                Ok(hexes.iter().collect())
            }
        }
    }
}

/// The cards that a line opens by naming.
pub struct NamedCards {
    /// Each as a strict order.
    pub plays: Vec<String>,
    pub effect: Option<Effect>,
    /// How many of the line's terms they take.
    pub length: usize,
    /// The line says "play" or "card".
    pub is_announced: bool,
}

const PLAYS: &[&str] = &[
    "play", "plays", "playing", "use", "uses", "using", "with", "card", "choose", "select", "will",
];
const NICKNAMES: &[(&str, &str)] = &[
    ("forcemarch", "forcedmarch"),
    ("sniper", "sharpshooter"),
    ("sharpshooters", "sharpshooter"),
    ("shortofsupply", "shortsupply"),
    ("shortofsupplies", "shortsupply"),
    ("bombardment", "bombard"),
];
const AROUND_A_CARD: &[&str] = &["card", "section", "sector", "wing", "on", "in", "for", "order"];

fn section(word: &str) -> Option<Section> {
    match word {
        "left" | "l" => Some(Section::Left),
        "center" | "c" | "middle" | "ctr" | "central" => Some(Section::Center),
        "right" | "r" => Some(Section::Right),
        _ => None,
    }
}

/// The longest opening of `terms` that names a card, or a few that differ only in their section.
pub fn cards(board: Board<'_>, terms: &[Term]) -> Option<NamedCards> {
    let (mut start, mut is_announced) = (0, false);
    while let Some(term) = terms.get(start) {
        let plays = PLAYS.contains(&term.key.as_str());
        is_announced |= plays;
        start += match is_padding(&terms[start..]).filter(|_| term.key != "forward") {
            _ if plays => 1,
            Some(length) => length,
            None => break,
        };
    }
    let rest = &terms[start..];
    let run = rest
        .iter()
        .skip(1)
        .take_while(|term| term.gap <= Gap::Dash || section(&term.key).is_some());
    (1..=(run.count() + 1).min(rest.len()).min(7)).rev().find_map(|length| {
        let words = rest[..length].iter().map(|term| term.key.as_str());
        if ["on", "in", "for"].contains(&rest[length - 1].key.as_str()) {
            return None;
        }
        let sections: Vec<_> = words.clone().filter_map(section).collect();
        let is_name = |word: &&str| {
            let is_wing = *word == "flank" && !sections.is_empty();
            section(word).is_none() && !AROUND_A_CARD.contains(word) && !is_wing
        };
        let name = words.filter(is_name).collect::<String>();
        let name =
            NICKNAMES.iter().find(|(nickname, _)| *nickname == name).map_or(&*name, |it| it.1);
        let numbers = &board.field.numbers;
        let found = numbers.cards().flat_map(|card| {
            let (title, effect) = (numbers.card_name(card), numbers.card(card).effect);
            let added = Section::ALL.into_iter().filter(move |_| effect == Effect::ForcedMarch);
            let titles = added.map(move |section| format!("{title} {}", section.name()));
            let plain = (effect != Effect::ForcedMarch).then(|| title.to_string());
            titles.chain(plain).map(move |title| (title, effect))
        });
        let fits = |(title, _): &(String, Effect)| {
            let own: Vec<_> = title.split(' ').filter_map(section).collect();
            let stem: String = title.split(' ').filter(|word| section(word).is_none()).collect();
            (stem == name || stem == format!("{name}s")) && (sections.is_empty() || sections == own)
        };
        let found: Vec<_> = found.filter(fits).collect();
        Some(NamedCards {
            effect: Some(found.first()?.1).filter(|_| found.len() == 1),
            plays: found.iter().map(|(title, _)| format!("play {title}")).collect(),
            length: start + length,
            is_announced: is_announced || rest[..length].iter().any(|term| term.key == "card"),
        })
    })
}
