//! The numbers of units, terrain and cards, as `scenarios/rules/tactical.toml` gives them.

use crate::dice::Card;
use crate::orders::key;
use crate::rules::KeyError;
use crate::rules::tactical::{Arm, Kind, Terrain};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::ops::Not;

pub const DEFAULTS: &str = "rules/tactical.toml";
const MOST_KINDS_OF_CARD: usize = 60;

/// A number from 0 to 12, which keeps every sum of them far from overflow and from the limit on dice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Few(pub u8);

impl TryFrom<i64> for Few {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let few = u8::try_from(number).ok().filter(|few| *few <= 12);
        few.map(Self).ok_or_else(|| format!("{number} is out of range: it must be from 0 to 12"))
    }
}

/// Reads a table's keys as text first, since only then can a fault beneath one be traced to its line.
fn by_name<'de, D, K, V>(deserializer: D) -> Result<BTreeMap<K, V>, D::Error>
where
    D: Deserializer<'de>,
    K: DeserializeOwned + Ord,
    V: Deserialize<'de>,
{
    let entry = |(name, value): (String, V)| Ok((K::deserialize(name.into_deserializer())?, value));
    BTreeMap::deserialize(deserializer)?.into_iter().map(entry).collect()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NumbersFile {
    // A rule that is off stays out of the record, which every release can then read.
    #[serde(default, skip_serializing_if = "Not::not")]
    idle_card_orders_one: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    ships_retreat_to_sea: bool,
    #[serde(deserialize_with = "by_name")]
    units: BTreeMap<Kind, UnitRule>,
    #[serde(deserialize_with = "by_name")]
    terrain: BTreeMap<Terrain, TerrainRule>,
    fieldworks: WorksRule,
    deck: BTreeMap<SmolStr, CardRule>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UnitRule {
    pub figures: Few,
    #[serde(rename = "move")]
    pub allowance: Few,
    pub dice: Vec<Few>,
    pub move_or_battle: bool,
    /// How far it may go for a flag, where that is more than one hex.
    pub hexes_per_flag: Few,
    pub ignores_flags: Few,
    /// What a general adds to the unit that he is with.
    pub lends_dice: Few,
    pub markers: Few,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainRule {
    pub stop: bool,
    pub impassable: bool,
    pub blocks_sight: bool,
    pub cover: Few,
    pub hindrance: Few,
    #[serde(deserialize_with = "by_name")]
    pub fire: BTreeMap<Arm, Vec<Few>>,
    #[serde(deserialize_with = "by_name")]
    pub fire_on_entry: BTreeMap<Arm, Vec<Few>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorksRule {
    pub cover: Few,
    pub ignores_flags: Few,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    #[default]
    Sections,
    Assault,
    Bombard,
    ForcedMarch,
    Leadership,
    HitAndRun,
    FireAndHold,
    Counterattack,
    Fieldworks,
    ShortSupply,
    BattleCry,
    Rally,
    Sharpshooter,
    /// What a card does when it has nothing to act on.
    AnyPiece,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CardRule {
    pub copies: Few,
    pub effect: Effect,
    pub left: Few,
    pub center: Few,
    pub right: Few,
    pub units: Few,
    #[serde(rename = "move")]
    pub allowance: Few,
    pub bonus: Few,
}

/// The numbers, checked and laid out for looking up.
#[derive(Clone, Debug)]
pub struct Numbers {
    /// A section card with nothing to order orders any one piece.
    pub idle_card_orders_one: bool,
    /// A warship retreats away from the land, and not toward its side's edge.
    pub ships_retreat_to_sea: bool,
    units: Vec<UnitRule>,
    terrain: Vec<TerrainRule>,
    pub fieldworks: WorksRule,
    /// Sorted by name.
    cards: Vec<(SmolStr, CardRule)>,
}

impl Numbers {
    pub fn new(file: &NumbersFile) -> Result<Self, KeyError> {
        if file.units.len() <= Kind::Train as usize || file.terrain.len() <= Terrain::Sea as usize {
            return Err(KeyError::new("house", "the numbers of some unit or terrain are missing"));
        }
        for (kind, rule) in &file.units {
            let name = if *kind == Kind::Garibaldi { "garibaldi" } else { kind.name() };
            let error = |field, why| Err(KeyError::new(format!("house.units.{name}.{field}"), why));
            if rule.figures.0 == 0 || kind.is_general() && rule.figures.0 > 1 {
                return error("figures", "a piece has at least one figure, and a general only one");
            }
            if !rule.dice.is_empty() && (kind.is_general() || *kind == Kind::Train) {
                return error("dice", "generals and trains do not battle");
            }
        }
        if file.deck.len() > MOST_KINDS_OF_CARD {
            return Err(KeyError::new("house.deck", "a deck may hold 60 kinds of card at most"));
        }
        for name in file.deck.keys() {
            let plain = name.split(' ').all(|word| !word.is_empty() && key(word) == word);
            let twin = file.deck.keys().any(|other| other != name && key(other) == key(name));
            if !plain || twin || name.len() > 30 || name.contains("centre") {
                let why = "a card needs a name of its own, in up to 30 plain lower-case letters";
                return Err(KeyError::new(format!("house.deck.{name}"), why));
            }
        }
        Ok(Self {
            idle_card_orders_one: file.idle_card_orders_one,
            ships_retreat_to_sea: file.ships_retreat_to_sea,
            units: file.units.values().cloned().collect(),
            terrain: file.terrain.values().cloned().collect(),
            fieldworks: file.fieldworks,
            cards: file.deck.clone().into_iter().collect(),
        })
    }

    pub fn unit(&self, kind: Kind) -> &UnitRule {
        &self.units[kind as usize]
    }

    pub fn terrain(&self, terrain: Terrain) -> &TerrainRule {
        &self.terrain[terrain as usize]
    }

    pub fn card(&self, card: Card) -> &CardRule {
        &self.cards[usize::from(card.0)].1
    }

    pub fn card_name(&self, card: Card) -> &SmolStr {
        &self.cards[usize::from(card.0)].0
    }

    /// One of each kind of card in the deck.
    pub fn cards(&self) -> impl Iterator<Item = Card> {
        (0..self.cards.len() as u8).map(Card).filter(|card| self.card(*card).copies.0 > 0)
    }

    pub fn card_named(&self, name_key: &str) -> Option<Card> {
        self.cards().find(|card| self.card_name(*card).split(' ').collect::<String>() == name_key)
    }

    pub fn deck(&self) -> Vec<Card> {
        let copies = |card| std::iter::repeat_n(card, self.card(card).copies.0.into());
        self.cards().flat_map(copies).collect()
    }
}
