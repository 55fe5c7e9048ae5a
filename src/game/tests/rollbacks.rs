use crate::dice::{Chain, Hash, Secrets, Seeded};
use crate::game::record::{Rollback, Via};
use crate::game::{Game, Record, Replay};
use crate::rules::Seat;
use crate::{orders, registry};
use jiff::Timestamp;

/// Random play with rollbacks to any earlier line, undone ones among them, and a few restores.
#[test]
fn a_replay_gives_the_hosts_game_however_few_positions_it_keeps() {
    let secrets =
        Secrets { chain: Chain::ending_in(Hash::of("chain")), deck: Hash::of("deck"), key: None };
    for id in ["calatafimi", "custoza-1848"] {
        let (scenario, now) = (registry::bundled(id).unwrap(), Timestamp::UNIX_EPOCH);
        let (mut game, created) = Game::create(scenario, id, None, &secrets, now);
        let (mut host, mut whim) = (game.host(&secrets, now), Seeded::new(1, 0));
        host.written = created;
        host.start(["one".into(), "other".into()]).unwrap();
        let ask = orders::lines("standing retreat ask").unwrap();
        // Only the card game has such an order.
        Seat::BOTH.into_iter().for_each(|seat| drop(host.orders(seat, &ask, Via::Mail)));
        let mut stood: Vec<Game> = Vec::new();
        while stood.len() < 250 {
            stood.push(host.game.clone());
            let table = host.game.table.as_ref().unwrap();
            let Some(seat) = table.to_move() else { break };
            match whim.below(20) {
                0 => host.restored(3, 0),
                1..4 => {
                    let earlier = stood[stood.len() - 1 - whim.below(stood.len().min(6))].clone();
                    let (by, why, to) = (String::new(), String::new(), earlier.progress.lines);
                    host.roll_back(Rollback { by, why, to, agreed: vec![], side: None }, earlier);
                }
                _ => {
                    let mut path = Vec::new();
                    let order = loop {
                        let mut items = table.board.steps(&path);
                        path.push(whim.below(items.len()));
                        if let Some(order) = items.swap_remove(path[path.len() - 1]) {
                            break order;
                        }
                    };
                    assert!(host.orders(seat, &orders::lines(&order).unwrap(), Via::Mail).is_ok());
                }
            }
        }
        let text: String = host.written.lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
        let record = Record::read(&text);
        for most in [2, 10, 1_000] {
            let replay = Replay::new(&record, registry::recorded, Some(secrets.deck));
            let mut replay = replay.unwrap().keeping(most);
            for game in &stood {
                while replay.game.progress.lines < game.progress.lines {
                    replay.step().unwrap().unwrap();
                }
                assert_eq!(replay.standing().save(), game.save(), "{id}, keeping {most}");
            }
        }
    }
}
