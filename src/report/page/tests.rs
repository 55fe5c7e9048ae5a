use crate::dice::{Chain, Hash, Secrets, Seeded};
use crate::game::record::{Entry, Via};
use crate::game::{Game, Record, Replay, Scenario, luck_of_sides};
use crate::report::story::Story;
use crate::report::{Templates, replay_page};
use crate::rules::{Audience, Measure, Seat, Source};
use crate::{orders, registry};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use serde_json::Value;
use std::sync::Arc;

const FIRST_EDITION: &str = "first edition";

fn scenario(id: &str) -> Arc<dyn Scenario> {
    let valley = include_str!("../../../tests/fixtures/crowded-valley.toml");
    match id {
        FIRST_EDITION => registry::read(&Source::new(id, valley)).unwrap(),
        _ => registry::bundled(id).unwrap(),
    }
}

/// The record of a game played at random, one order to a message.
fn played(id: &str, most_messages: usize) -> String {
    let secrets =
        Secrets { chain: Chain::ending_in(Hash::of(id)), deck: Hash::of("deck"), key: None };
    let (scenario, now) = (scenario(id), Timestamp::UNIX_EPOCH);
    let (mut game, created) = Game::create(scenario, "test", None, &secrets, now);
    let (mut hosting, mut whim) = (game.host(&secrets, now), Seeded::new(1, 0));
    hosting.start(["one".into(), "two".into()]).unwrap();
    for _ in 0..most_messages {
        let table = hosting.game.table.as_ref().unwrap();
        let Some(seat) = table.to_move() else { break };
        let mut path = Vec::new();
        let order = loop {
            let items = table.board.steps(&path);
            // A standing order is always on offer, so a turn that took those would never end.
            let going_on = |it: &usize| {
                let ahead = path.is_empty().then(|| table.board.steps(&[*it, 0]).pop());
                items[*it].as_deref() != Some("done")
                    && !ahead.flatten().flatten().is_some_and(|it| it.starts_with("standing"))
            };
            let choices: Vec<_> = (0..items.len()).filter(going_on).collect();
            let picked = match choices.len() {
                0 => items.iter().position(Option::is_some).unwrap(),
                n => choices[whim.below(n)],
            };
            match &items[picked] {
                Some(order) => break order.clone(),
                None => path.push(picked),
            }
        };
        let lines = orders::lines(&order).unwrap();
        assert!(hosting.orders(seat, &lines, Via::Mail).is_ok(), "{order}");
    }
    let lines = created.lines.iter().chain(&hosting.written.lines);
    lines.map(|(_, text)| format!("{text}\n")).collect()
}

/// The story of each of a page's views.
pub fn stories_in(page: &str) -> Vec<Value> {
    let embedded = |id: &str| {
        let rest = page.split(&format!(r#"<script id="{id}" type="text/plain">"#)).nth(1).unwrap();
        BASE64_STANDARD.decode(rest.split('<').next().unwrap()).unwrap()
    };
    let (notes, packed) =
        (serde_json::from_slice::<Value>(&embedded("notes")).unwrap(), embedded("story"));
    let mut rest = &packed[..];
    let story = |view: &Value| {
        let own = rest.split_off(..view["bytes"].as_u64().unwrap() as usize).unwrap();
        serde_json::from_reader(flate2::read::ZlibDecoder::new(own)).unwrap()
    };
    notes["views"].as_array().unwrap().iter().map(story).collect()
}

/// The hits or pips in an event, as the rules themselves counted them, with the side that scored them.
fn scores(event: &Value, measure: Measure) -> Vec<(&Value, u64)> {
    let count = |of: &Value| of["hits"].as_u64().unwrap();
    match event["event"].as_str().unwrap() {
        "odds_battle" if measure == Measure::Pips => {
            let dice = event["dice"]["values"].as_array().into_iter().flatten();
            dice.map(|die| (&event["side"], die.as_u64().unwrap())).collect()
        }
        _ if measure == Measure::Pips => Vec::new(),
        "battle" => {
            event["fires"].as_array().unwrap().iter().map(|it| (&it["side"], count(it))).collect()
        }
        "siege" => vec![(&event["side"], event["lost"].as_u64().unwrap())],
        "attacked" => vec![(&event["piece"]["side"], count(event))],
        _ => Vec::new(),
    }
}

#[test]
fn the_luck_figures_count_every_die_and_the_hits_that_the_rules_gave() {
    for (id, measure) in [
        (FIRST_EDITION, Measure::Hits),
        ("custoza-1848", Measure::Pips),
        ("milazzo", Measure::Hits),
    ] {
        let (scenario, text) = (scenario(id), played(id, 300));
        let record = Record::read(&text);
        let lines = || record.lines.iter().map(|(line, _)| line);
        let fortunes = luck_of_sides(&*scenario, lines());
        let dice: usize = lines().flat_map(|line| &line.throws).map(|it| it.values.len()).sum();
        let events: Vec<_> = lines().map(|line| &line.entry).flat_map(Entry::events).collect();
        // The die that ends the game is neither side's.
        let dice = dice - events.iter().filter(|it| it["event"] == "end_throw").count();
        assert_eq!(fortunes.iter().flat_map(|it| it.faces).sum::<u64>(), dice as u64, "{id}");
        for seat in Seat::BOTH {
            let hits = events.iter().flat_map(|event| scores(event, measure));
            let hits: u64 = hits.filter(|(by, _)| *by == scenario.side(seat)).map(|it| it.1).sum();
            let score = fortunes[seat].scores.iter().find(|it| it.measure == measure).unwrap();
            assert_eq!(score.scored, hits, "{id}");
            assert!(hits > 0, "{id}");
        }
    }
}

#[test]
fn a_story_with_too_little_room_gives_up_maps_but_keeps_its_ends_and_its_log() {
    let text = played("calatafimi", 20);
    let record = Record::read(&text);
    let templates = Templates::bundled();
    let packed = |room| {
        let mut replay = Replay::new(&record, registry::recorded, None).unwrap();
        let mut story = Story::of(Audience::Public, record.lines.len(), room);
        while replay.step().unwrap().is_some() {
            story.add(&replay, &templates).unwrap();
        }
        story.packed().unwrap()
    };
    let steps = |packed: &[u8]| {
        let story = miniz_oxide::inflate::decompress_to_vec_zlib(packed).unwrap();
        serde_json::from_slice::<Value>(&story).unwrap()["steps"].as_array().unwrap().clone()
    };
    let whole = packed(usize::MAX);
    assert!(steps(&whole).iter().all(|step| step["map"].is_object()));
    for (room, maps) in [(whole.len() - 1, record.lines.len() / 2 + 1), (0, 2)] {
        let steps = steps(&packed(room));
        assert_eq!(steps.iter().filter(|step| step["map"].is_object()).count(), maps);
        assert!(steps[0]["map"].is_object() && steps[steps.len() - 1]["map"].is_object());
        assert!(steps.iter().skip(1).all(|step| step["log"][0]["text"].is_string()));
    }
}

#[test]
#[ignore = "draws over a thousand maps; .ci/pages runs it"]
fn the_page_of_a_whole_campaign_stays_under_five_megabytes() {
    for id in ["lombardy-1848", "venetia-1866", "garibaldi-1860"] {
        let record = played(id, usize::MAX);
        let page = replay_page(&Templates::bundled(), &record).unwrap();
        let lines = record.lines().count();
        println!(
            "{id}: {lines} lines, a record of {} bytes, a page of {}",
            record.len(),
            page.len()
        );
        assert!(page.len() < 5_000_000, "{id}");
    }
}
