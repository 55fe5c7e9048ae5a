//! The rules' menus, with their hexes. The page holds no rule of its own.

use crate::game::Board;
use crate::referee::{Look, denied};
use crate::rules::{Menu, Then};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

pub const LONGEST_PATH: usize = 40;

/// With a `board`, each choice that is made on the map brings the menu that follows it, so that
/// the page can light a piece's reach at once.
pub fn told(menu: Menu<Value>, board: Option<&dyn Board>) -> Value {
    let mut items = Vec::new();
    for list in menu.lists {
        for item in list.items {
            let mut facts = json!({
                "index": items.len(), "list": list.title, "label": item.label,
                "detail": item.detail, "spot": item.spot,
            });
            match item.then {
                Then::Order(order) => facts["order"] = order.into(),
                Then::Switch { on, .. } => facts["on"] = on.into(),
                Then::Ask(next) => {
                    let next =
                        board.filter(|_| item.spot.is_some()).and_then(|it| it.menu(Some(&next)));
                    facts["menu"] = next.map(|next| told(next, None)).into();
                }
            }
            items.push(facts);
        }
    }
    json!({ "prompt": menu.prompt, "items": items })
}

/// The page names choices by their places, so nothing that it sends is taken for a half-made order.
pub fn along(look: &Look, lines: &[String], path: &[usize]) -> Result<Value> {
    let off_menu = || denied("that choice is not on the menu");
    ensure!(path.len() <= LONGEST_PATH, denied("that is too many choices; begin the order again"));
    let (preview, mut menu) = look.after(lines)?;
    for &index in path {
        menu = match menu.and_then(|menu| menu.into_items().nth(index)).ok_or_else(off_menu)?.then {
            Then::Ask(next) | Then::Switch { to: next, .. } => preview.board.menu(Some(&next)),
            Then::Order(_) => None,
        };
    }
    Ok(told(menu.ok_or_else(off_menu)?, None))
}
