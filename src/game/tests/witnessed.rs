//! No bundled game with a witness holds orders, so the game of cards stands in for one that would.

use crate::dice::Seeded;
use crate::game::record::{Entry, Via, Witness, Witnessed};
use crate::game::{Game, Record, verify};
use crate::orders;
use crate::testing::*;

#[test]
fn orders_that_were_held_are_sealed_again_before_they_throw() {
    assert!((0..20).any(held_orders_throw));
}

/// Whether they do in the game of this seed, which must verify.
fn held_orders_throw(seed: u64) -> bool {
    let secrets = Secrets { key: Some(private_key("host")), ..secrets("chain", "deck") };
    let (key, now) = (private_key("witness"), Timestamp::UNIX_EPOCH);
    let witness = Witness { url: "https://witness.example.org".into(), key: key.public() };
    let scenario = registry::bundled("calatafimi").unwrap();
    let (mut game, created) = Game::create(scenario, "test", Some(witness), &secrets, now);
    let mut host = game.host(&secrets, now);
    host.written = created;
    host.start(["one".into(), "other".into()]).unwrap();
    let ask = orders::lines("standing retreat ask").unwrap();
    assert!(Seat::BOTH.into_iter().all(|seat| host.orders(seat, &ask, Via::Mail).is_ok()));
    let mut whim = Seeded::new(seed, 0);
    while host.game.progress.ending.is_none() {
        if let Some(pending) = &host.game.progress.pending {
            let value = Hash::of(pending.sealed.ask.to_string());
            host.answered(Witnessed::new(&key, pending.seal(), value)).unwrap();
            continue;
        }
        // A whole turn in one message, so that a retreat finds orders still to run.
        let table = host.game.table.clone().unwrap();
        let (seat, mut text) = (table.to_move().unwrap(), String::new());
        let mut board = table.board.fork();
        while board.status() == table.board.status() {
            let mut path = Vec::new();
            text += &loop {
                let mut items = board.steps(&path);
                items.pop_if(|last| last.as_deref() == Some("done"));
                if items.is_empty() {
                    break "done".to_owned();
                }
                let attack = items
                    .iter()
                    .position(|it| it.as_ref().is_some_and(|it| it.starts_with("attack")));
                path.push(attack.unwrap_or_else(|| whim.below(items.len())));
                if let Some(order) = items.swap_remove(path[path.len() - 1]) {
                    break order + "\n";
                }
            };
            board = table.rehearse(seat, &orders::lines(&text).unwrap()).ok().unwrap().board;
        }
        assert!(host.orders(seat, &orders::lines(&text).unwrap(), Via::Mail).is_ok());
    }
    let text: String = host.written.lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
    let record = Record::read(&text);
    verify(&record, registry::recorded, None).unwrap();
    record.lines.iter().any(|(line, _)| {
        matches!(&line.entry, Entry::Orders(it) if it.key.is_some() && line.witnessed.is_some())
    })
}
