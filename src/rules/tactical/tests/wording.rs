use super::*;
use crate::dice::Neutral;
use crate::report::{Block, Templates};
use crate::rules::Audience;
use serde_json::{Value, json};

fn told(
    templates: &Templates,
    rules: &Tactical,
    template: &str,
    key: &str,
    facts: Value,
) -> String {
    let sides = json!({ "bourbon": "Bourbons", "garibaldini": "Garibaldini" });
    let context = json!({ key: facts, "names": rules.glossary(), "sides": sides });
    templates.render(template, context).unwrap()
}

#[test]
fn every_kind_of_event_of_a_campaign_is_told_in_one_line() {
    let (templates, rules) = (Templates::bundled(), bundled("garibaldi-1860-train"));
    let mut seen = std::collections::HashMap::new();
    for event in wander(&rules, 9, usize::MAX, |_, _| {}) {
        let alike = seen.entry(std::mem::discriminant(&event)).or_insert(0);
        *alike += 1;
        if *alike > 40 {
            continue;
        }
        let text = told(&templates, &rules, "tactical/log.txt", "event", json!(event));
        let lines = usize::from(!matches!(event, Event::TurnEnded { .. }));
        assert_eq!(text.trim().lines().count(), lines, "{event:?}: {text}");
        assert!(!text.contains("none") && !text.contains("None"), "{text}");
    }
}

#[test]
fn a_hand_is_the_sections_of_a_report_with_items_that_the_public_lacks() {
    let templates = Templates::bundled();
    sample(61, |rules, position, _| {
        let blocks = |facts| {
            Block::read(&told(&templates, rules, "tactical/situation.txt", "situation", facts))
        };
        let public = blocks(rules.situation(position, Audience::Public));
        let private = |block: &Block| matches!(block, Block::Item(_)) && !public.contains(block);
        for seat in Seat::BOTH {
            let own = blocks(rules.situation(position, seat.into()));
            let sections = own.chunk_by(|_, next| !matches!(next, Block::Heading(_)));
            let sections: Vec<_> = sections.filter(|it| it.iter().any(private)).collect();
            assert_eq!(blocks(rules.hand(position, seat).unwrap()), sections.concat());
        }
    });
}

#[test]
fn only_its_holder_is_told_a_hand() {
    let templates = Templates::bundled();
    sample(61, |rules, position, _| {
        for reader in [Seat::A.into(), Seat::B.into(), Audience::Public] {
            let facts = rules.situation(position, reader);
            let text = told(&templates, rules, "tactical/situation.txt", "situation", facts);
            assert_eq!(text.contains("## Your cards"), reader != Audience::Public, "{text}");
            for card in reader.seat().iter().flat_map(|seat| position.hands[*seat].iter().flatten())
            {
                let name = rules.field(position).numbers.card_name(*card);
                assert!(text.contains(&format!("\n- {name}")), "{name}: {text}");
            }
        }
    });
}

/// The preview of an attack by infantry on f5 against f4, where the rest is as given.
fn preview(target: &str, terrain: &str) -> String {
    let text = format!(
        "[[pieces]]\nside = \"bourbon\"\nkind = \"infantry\"\nat = \"f5\"\n\
         [[pieces]]\nside = \"garibaldini\"\nat = \"f4\"\n{target}\n[terrain]\n{terrain}"
    );
    let rules =
        Tactical::read(&Source::new("preview", format!("first = \"bourbon\"\n{text}"))).unwrap();
    let mut events = Vec::new();
    let mut position = rules.open(&mut Neutral, &mut events);
    for text in ["play probe center", "attack f5 f4"] {
        let order = read(&rules, &position, Seat::A, text).unwrap();
        rules.apply(&mut position, &order, &mut Neutral, &mut events).unwrap();
    }
    told(&Templates::bundled(), &rules, "tactical/log.txt", "event", json!(events.last()))
}

#[test]
fn a_preview_shows_the_dice_and_the_chances() {
    let last_figure = "kind = \"infantry\"\nstrength = 1";
    // Two dice: 1 - (3/6)², 1 - (5/6)², and with no retreat 1 - (2/6)².
    for (target, terrain, words) in [
        (last_figure, "town = [\"f4\"]", "with 2 dice: 4 at range 1, -2 for the town."),
        (last_figure, "town = [\"f4\"]", "hit 75%, a flag 31%, elimination 75%"),
        (last_figure, "town = [\"f4\"]\nrough = [\"g5\"]", "hit 75%, a flag 31%, elimination 89%"),
        ("kind = \"cavalry\"", "town = [\"f4\"]", "hit 56%, a flag 31%, elimination 0%"),
        ("kind = \"garibaldi\"", "", "hit 3%, a flag 31%, elimination 3%"),
    ] {
        let line = preview(target, terrain);
        assert!(line.contains("would attack") && line.contains(words), "{line}");
    }
}
