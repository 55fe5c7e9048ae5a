use super::crop::{Area, Cell, Span, panels};
use crate::render::tests::{MARKUP, Played, assert_faithful, bundled, stamps, words, written};
use crate::rules::errata::Side;
use crate::rules::operational::{Change, Event, Operational};
use proptest::prelude::*;

const SCENARIOS: [&str; 6] = [
    "custoza-1848",
    "lombardy-1848",
    "magenta-1859",
    "solferino-1859",
    "custoza-1866",
    "venetia-1866",
];

/// One force of one unit in each hex of `forces`, F0, F1 and so on; the last is Italian.
fn scenario(size: (u32, u32), forces: &[String], more: &str) -> Operational {
    let mut text = format!(
        "title = '''{MARKUP} '''\nrules = 'operational'\nyear = 1866\nturns = 4\n\
         map = {{ columns = {}, rows = {}, credit = '''{MARKUP} ''' }}\n\
         sides.austrian = {{ staff = 1, rail = 0, sources = ['0101'] }}\n\
         sides.italian = {{ staff = 1, rail = 0, sources = ['0101'] }}\n{more}\n",
        size.0, size.1
    );
    for (n, at) in forces.iter().enumerate() {
        let (side, arrives) = match forces.last() {
            _ if n + 1 < forces.len() => ("austrian", ""),
            // With nowhere else to stand, it comes later.
            Some(last) if *last == forces[0] => ("italian", "arrives = 3"),
            _ => ("italian", ""),
        };
        text += &format!(
            "[[forces]]\nside = '{side}'\nid = 'F{n}'\nat = '{at}'\n{arrives}\nunits = [{{ id = 'u{n}', cf = 3 }}]\n"
        );
    }
    written(&text)
}

#[test]
fn every_force_and_the_number_of_every_open_hex_near_it_are_shown() {
    for (id, turns) in SCENARIOS.into_iter().flat_map(|id| [(id, 0), (id, 5)]) {
        let rules: Operational = bundled(id);
        let game = Played::new(&rules, turns);
        let picture = game.picture(&rules, None);
        let (ground, pieces) =
            (words(&picture, &picture.backdrop), words(&picture, &picture.overlay));
        for force in &game.position.forces {
            let named = |word: &String| {
                *word == force.id
                    || word.strip_suffix('…').is_some_and(|start| force.id.starts_with(start))
            };
            assert!(pieces.iter().any(named), "{id}: {}", force.id);
            for hex in rules.map.cells[force.at].exits.iter().map(|exit| exit.to).chain([force.at])
            {
                assert!(ground.contains(&hex.to_string()), "{id}: {hex}, beside {}", force.id);
            }
        }
    }
}

#[test]
fn a_small_map_is_shown_whole_with_a_number_on_every_passable_hex_and_no_other() {
    let rules: Operational = bundled("custoza-1866");
    let picture = Played::new(&rules, 0).picture(&rules, None);
    let ground = words(&picture, &picture.backdrop);
    for hex in rules.map.sheet.hexes() {
        let open = rules.map.window.contains(hex) && rules.map.cells[hex].terrain.is_passable();
        assert_eq!(ground.contains(&hex.to_string()), open, "{hex}");
    }
    assert!(ground.contains(&"Mincio".to_owned()) && ground.contains(&"Verona".to_owned()));
    assert!(picture.alt.contains("Turn 1 of") && picture.alt.contains("Austrians to move"));
}

#[test]
fn the_png_shows_what_the_svg_does() {
    let rules: Operational = bundled("custoza-1848");
    assert_faithful(&Played::new(&rules, 3).picture(&rules, None));
}

#[test]
fn marches_and_attacks_are_drawn_over_an_unchanged_backdrop() {
    let rules: Operational = bundled("custoza-1848");
    let opening = Played::new(&rules, 0).picture(&rules, None);
    let mut seen = [0; 2];
    for turns in 1..8 {
        let game = Played::new(&rules, turns);
        let mut drawn = [0; 2];
        for event in &game.last_turn {
            match event {
                Event::March(march) => drawn[0] += usize::from(march.path.len() > 1),
                Event::Advance { .. } | Event::Retreat { .. } => drawn[0] += 1,
                Event::Battle(battle) => drawn[1] += battle.attackers.len(),
                _ => {}
            }
        }
        let picture = game.picture(&rules, None);
        assert_eq!(["head", "thrust"].map(|art| stamps(&picture.overlay, art)), drawn);
        assert!(picture.backdrop == opening.backdrop);
        seen = [seen[0] + drawn[0], seen[1] + drawn[1]];
    }
    assert!(seen[0] > 0 && seen[1] > 0);
}

#[test]
fn the_loss_of_a_destroyed_force_is_not_pinned_on_the_enemy_who_took_its_hex() {
    let rules = scenario((4, 4), &["0101".into(), "0404".into()], "");
    let mut game = Played::new(&rules, 0);
    let marks = |game: &Played<Operational>| {
        let overlay = game.picture(&rules, None).overlay;
        ["burst", "cross"].map(|art| stamps(&overlay, art))
    };
    let loss = |unit: &str| Event::Trapped {
        side: Side::Italian,
        at: "0101".parse().unwrap(),
        surrendered: vec![Change { unit: unit.into(), cf: 2, now: 0 }],
        percent: 0,
        losses: Vec::new(),
    };
    game.last_turn = vec![loss("u1")];
    assert_eq!(marks(&game), [1, 0]);
    game.position.forces.retain(|force| force.side == Side::Austrian);
    assert_eq!(marks(&game), [0, 1]);
}

#[test]
fn markup_in_a_name_stays_text() {
    let name = format!("name = '''{MARKUP}x'''");
    let more = format!(
        "[[places]]\n{name}\nat = '0202'\n[[waters]]\n{name}\nat = '0303'\n\
         [[rivers]]\n{name}\nhexsides = ['0301/0302', '0302/0401']"
    );
    let rules = scenario((4, 4), &["0101".into(), "0404".into()], &more);
    let picture = Played::new(&rules, 0).picture(&rules, Some(MARKUP));
    let marked =
        |layer| words(&picture, layer).iter().filter(|word| word.starts_with("<b>&'\"")).count();
    assert_eq!((marked(&picture.backdrop), marked(&picture.overlay)), (5, 1));
}

#[test]
fn a_map_of_one_hex_shows_every_force_crowded_into_it() {
    let rules = scenario((1, 1), &vec!["0101".to_owned(); 9], "");
    let picture = Played::new(&rules, 0).picture(&rules, None);
    let pieces = words(&picture, &picture.overlay);
    assert!((0..8).all(|n| pieces.contains(&format!("F{n}"))) && pieces.contains(&"+6".to_owned()));
    assert!(picture.height < 700);
}

#[test]
fn forces_all_over_the_largest_map_are_all_in_a_picture_of_bounded_size() {
    let hexes: Vec<_> =
        (0..100).map(|n| format!("{:02}{:02}", n / 10 * 10 + 5, n % 10 * 10 + 5)).collect();
    let rules = scenario((99, 99), &hexes, "");
    let picture = Played::new(&rules, 0).picture(&rules, None);
    let pieces = words(&picture, &picture.overlay);
    assert!((0..100).all(|n| pieces.contains(&format!("F{n}"))));
    assert!(picture.width < 1600 && picture.height < 6500 && picture.alt.chars().count() <= 1000);
}

#[test]
fn a_short_march_leaves_the_crop_where_it_was() {
    let map = Area { columns: Span(1, 62), rows: Span(1, 26) };
    let crop = |column| panels(map, &[Cell { column: 30, row: 12 }, Cell { column, row: 13 }], &[]);
    assert_eq!(crop(33), crop(34));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn two_armies_anywhere_are_on_panels_that_a_phone_can_show(
        size in (1..100, 1..100),
        places in [(1..100, 1..100), (1..100, 1..100)],
    ) {
        let map = Area { columns: Span(1, size.0), rows: Span(1, size.1) };
        let armies = places.map(|(column, row)| map.nearest(Cell { column, row }));
        let panels = panels(map, &armies, &[]);
        prop_assert!(armies.iter().all(|&army| panels.iter().any(|panel| panel.holds(army))));
        for panel in panels {
            prop_assert!(panel.columns.count() <= 18 && panel.rows.count() <= 18);
            prop_assert!(panel.cells().all(|cell| map.holds(cell)));
        }
    }
}
