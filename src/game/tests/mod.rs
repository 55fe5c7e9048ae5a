mod menus;
mod revisions;
mod rollbacks;
mod toy;
mod witnessed;

use super::record::Via;
use super::{Game, Record, verify};
use crate::dice::{Chain, Hash, Secrets, Seeded};
use crate::report::Templates;
use crate::rules::{Audience, Seat, Source};
use crate::{orders, registry};
use jiff::Timestamp;

/// Picks from the legal steps and sends the words, as a player would.
#[test]
fn random_play_by_message_finishes_every_scenario_and_its_record_verifies() {
    let secrets =
        Secrets { chain: Chain::ending_in(Hash::of("chain")), deck: Hash::of("deck"), key: None };
    let templates = Templates::bundled();
    for (stream, id) in (0..).zip(Source::bundled_ids()) {
        let (mut game, created) =
            Game::create(registry::bundled(id).unwrap(), id, None, &secrets, Timestamp::UNIX_EPOCH);
        let mut host = game.host(&secrets, Timestamp::UNIX_EPOCH);
        host.written = created;
        host.start(["one".into(), "other".into()]).unwrap();
        let cards = host.game.scenario.rules() == "tactical";
        let hand = host.game.table.as_ref().unwrap().board.hand(Seat::A);
        assert_eq!([host.game.has_secrets(), hand.is_some()], [cards; 2], "{id}");
        let mut rng = Seeded::new(1, stream);
        while let Some((table, seat)) =
            host.game.table.as_ref().and_then(|table| Some((table, table.to_move()?)))
        {
            let mut path = Vec::new();
            let order = loop {
                let mut items = table.board.steps(&path);
                if items.is_empty() {
                    assert!(id.starts_with("tabletop"), "{id}: a dead end");
                    break "resign".to_owned();
                }
                path.push(rng.below(items.len()));
                if let Some(order) = items.swap_remove(path[path.len() - 1]) {
                    break order;
                }
            };
            let lines = orders::lines(&order).unwrap();
            assert!(host.orders(seat, &lines, Via::Mail).is_ok(), "{id}: {order}");
        }
        let text: String = host.written.lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
        let record = Record::read(&text);
        let verified = verify(&record, registry::recorded, None).unwrap();
        assert_ne!(verified.game.progress.ending.unwrap().winner, None, "{id}");
        for events in record.lines.iter().map(|(line, _)| line.entry.events()) {
            assert_eq!(
                verified.game.scenario.events_for(&events, Audience::Public),
                events,
                "{id}"
            );
        }
        // Under test, a template that fails on any event panics.
        templates.record_log(
            &*verified.game.scenario,
            record.lines.iter().map(|(line, _)| line),
            crate::rules::Audience::Public,
        );
    }
}
