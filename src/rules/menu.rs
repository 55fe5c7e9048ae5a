//! One screen of the menus from which a player puts orders together.

use super::View;
use serde::Serialize;

/// `C` is the rule set's own account of an order half chosen.
pub struct Menu<C> {
    /// "Where does V Corps march?"
    pub prompt: String,
    pub lists: Vec<List<C>>,
    /// The picture that helps to answer it.
    pub view: View,
    /// It is answered from the player's hand.
    pub needs_hand: bool,
}

/// Choices of one kind, which a channel keeps together.
pub struct List<C> {
    pub title: &'static str,
    pub items: Vec<Item<C>>,
}

pub struct Item<C> {
    pub label: String,
    /// What it does and its odds, unless the label says all.
    pub detail: String,
    pub spot: Option<Spot>,
    pub then: Then<C>,
}

/// What a player touches to make a choice, on a map that can be touched.
#[derive(Serialize)]
#[serde(tag = "touch", rename_all = "snake_case")]
pub enum Spot {
    /// With the hexes of the pieces that it could order.
    Card {
        card: String,
        hexes: Vec<String>,
    },
    /// One that only goes `with` another there is the last to be picked up.
    Piece {
        at: String,
        with: bool,
    },
    Move {
        at: String,
    },
    Forced {
        at: String,
    },
    Rail {
        at: String,
    },
    Target {
        at: String,
    },
}

pub enum Then<C> {
    /// A finished order, as it would be typed.
    Order(String),
    /// More is to be chosen.
    Ask(C),
    /// The same question again, with one thing changed. `on` is how that thing stands now.
    Switch { on: bool, to: C },
}

impl<C> Menu<C> {
    pub fn new(prompt: impl Into<String>) -> Self {
        Self { prompt: prompt.into(), lists: Vec::new(), view: View::Report, needs_hand: false }
    }

    /// An empty list is left out.
    pub fn list(mut self, title: &'static str, items: impl IntoIterator<Item = Item<C>>) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        self.lists.extend((!items.is_empty()).then_some(List { title, items }));
        self
    }

    pub fn showing(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Through all the lists. A choice goes by its place among these.
    pub fn into_items(self) -> impl Iterator<Item = Item<C>> {
        self.lists.into_iter().flat_map(|list| list.items)
    }

    /// What must follow, if there is only one thing to choose.
    pub fn only(&self) -> Option<&Then<C>> {
        let mut items = self.lists.iter().flat_map(|list| &list.items);
        items.next().filter(|_| items.next().is_none()).map(|item| &item.then)
    }

    pub fn map<D>(self, convert: impl Fn(C) -> D) -> Menu<D> {
        let item = |Item { label, detail, spot, then }| {
            let then = match then {
                Then::Order(order) => Then::Order(order),
                Then::Ask(next) => Then::Ask(convert(next)),
                Then::Switch { on, to } => Then::Switch { on, to: convert(to) },
            };
            Item { label, detail, spot, then }
        };
        let list =
            |List { title, items }| List { title, items: items.into_iter().map(item).collect() };
        let Self { prompt, lists, view, needs_hand } = self;
        Menu { prompt, lists: lists.into_iter().map(list).collect(), view, needs_hand }
    }
}

impl<C> Item<C> {
    pub fn new(label: impl Into<String>, then: Then<C>) -> Self {
        Self { label: label.into(), detail: String::new(), spot: None, then }
    }

    pub fn at(self, spot: impl Into<Option<Spot>>) -> Self {
        Self { spot: spot.into(), ..self }
    }

    pub fn end_turn() -> Self {
        Self::new("End the turn", Then::Order("done".to_owned()))
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}
