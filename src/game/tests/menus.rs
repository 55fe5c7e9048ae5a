use crate::dice::Seeded;
use crate::game::Table;
use crate::orders;
use crate::registry;
use crate::rules::{Then, View};
use std::collections::BTreeSet;

/// Taps at random, and tries a few more of the orders on each screen.
#[test]
fn every_order_on_a_menu_is_accepted_and_no_menu_is_a_dead_end() {
    let ids = ["custoza-1866", "novara-1849", "calatafimi", "milazzo", "volturno-train"];
    let mut verbs = BTreeSet::new();
    for (stream, id) in (0..).zip(ids) {
        let (scenario, mut luck) = (registry::bundled(id).unwrap(), Seeded::new(1, stream));
        let (mut table, mut choosing) = (Table::new(&scenario, scenario.open(&mut luck).0), None);
        for _ in 0..150 {
            let Some(seat) = table.to_move() else { break };
            let menu = table.board.menu(choosing.as_ref()).unwrap();
            if let View::Reach(..) = menu.view {
                table.board.view_facts(&menu.view, table.board.status().to_move.into()).unwrap();
            }
            let mut items: Vec<_> = menu.into_items().collect();
            let labels: BTreeSet<_> = items.iter().map(|item| &item.label).collect();
            assert!(!items.is_empty() && labels.len() == items.len(), "{id}: {labels:?}");
            for item in items.iter().step_by(items.len().div_ceil(6)) {
                if let Then::Order(order) = &item.then {
                    assert!(
                        table.rehearse(seat, &orders::lines(order).unwrap()).is_ok(),
                        "{order}"
                    );
                }
            }
            // The end of the turn is listed last, and should come seldom.
            let picked = luck.below(items.len()).min(luck.below(items.len()));
            choosing = match items.swap_remove(picked).then {
                Then::Ask(next) | Then::Switch { to: next, .. } => Some(next),
                Then::Order(order) => {
                    assert!(table.play(seat, &order, &mut luck).is_ok(), "{id}: {order}");
                    verbs.insert(order.split(' ').next().unwrap().to_owned());
                    None
                }
            };
        }
    }
    for verb in ["march", "attack", "play", "move", "done"] {
        assert!(verbs.contains(verb), "{verbs:?}");
    }
}
