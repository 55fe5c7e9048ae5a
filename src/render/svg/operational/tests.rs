use super::badges::Badge;
use super::crop::{Area, Cell, Span};
use super::draw::{panels, situation};
use super::framing::{around, closing_in};
use super::pieces::Pieces;
use super::situation::Situation;
use crate::computer::{Computer, Thought};
use crate::dice::Seeded;
use crate::render::svg::canvas::point;
use crate::render::svg::colours::FOG;
use crate::render::tests::{MARKUP, Played, assert_faithful, bundled, stamps, words, written};
use crate::render::{Draw, Picture, Scene};
use crate::rules::errata::Side;
use crate::rules::operational::{Attacker, Change, Defence, Delay, Event, Operational};
use crate::rules::{Disclosure, RuleSet, Rules, View};
use proptest::prelude::*;
use roxmltree::Document;
use std::collections::BTreeSet;
use std::sync::LazyLock;

const SCENARIOS: [&str; 8] = [
    "custoza-1848",
    "lombardy-1848",
    "novara-1849",
    "magenta-1859",
    "solferino-1859",
    "lombardy-1859",
    "custoza-1866",
    "venetia-1866",
];

type Game = Played<Operational>;

/// Each scenario at the start, and after each side's first turns. The computer plays, since it
/// crowds its forces together as players do.
static GAMES: LazyLock<[(&str, Operational, Vec<Game>); 8]> = LazyLock::new(|| {
    SCENARIOS.map(|id| {
        let rules = bundled(id);
        let stages = play(&rules);
        (id, rules, stages)
    })
});

/// Each stage is as the side on move sees it.
fn play(rules: &Operational) -> Vec<Game> {
    let (mut luck, mut last_turn) = (Seeded::new(1, 0), Vec::new());
    let mut position = rules.open(&mut luck, &mut last_turn);
    let mut stages = Vec::new();
    while stages.len() < 9 && position.outcome.is_none() {
        let (side, rng) = (position.to_move, Seeded::new(2, 0));
        let mut thought = Thought::new(Operational::GREEDY, rng);
        let known = |position: &_| rules.board(position).known_to(Some(side));
        let told =
            last_turn.drain(..).filter_map(|it| match rules.disclose(&it, side.seat().into()) {
                Disclosure::Whole => Some(it),
                Disclosure::Part(part) => Some(part),
                Disclosure::Nothing => None,
            });
        stages.push(Played { position: known(&position), last_turn: told.collect() });
        while position.to_move == side && position.outcome.is_none() {
            let order = rules.choose(&known(&position), &mut thought);
            rules.apply(&mut position, &order, &mut luck, &mut last_turn).unwrap();
        }
    }
    stages
}

/// Each with a name for it.
fn stages() -> impl Iterator<Item = (String, &'static Operational, &'static Game)> {
    GAMES.iter().flat_map(|(id, rules, stages)| {
        stages.iter().enumerate().map(move |(n, game)| (format!("{id}-{n}"), rules, game))
    })
}

fn scene<'a>(game: &'a Game, view: &'a View) -> Scene<'a, Operational> {
    let Played { position, last_turn } = game;
    Scene { position, last_turn, this_turn: &[], banner: None, view }
}

fn framed<'a>(rules: &'a Operational, game: &'a Game) -> (Situation<'a>, Vec<Area>) {
    let situation = situation(rules, &scene(game, &View::Report));
    let panels = panels(&situation, &View::Report, &[]);
    (situation, panels)
}

/// How high the smallest type in which `word` is set would be on a screen 400 pixels wide.
fn size_on_a_phone(picture: &Picture, layer: &str, word: &str) -> f32 {
    let svg = picture.document(&[layer]);
    let document = Document::parse(&svg).unwrap();
    let set =
        document.descendants().filter(|it| it.has_tag_name("text") && it.text() == Some(word));
    let sizes = set.map(|it| it.attribute("font-size").unwrap().parse::<f32>().unwrap());
    let width: f32 = picture.view.split(' ').nth(2).unwrap().parse().unwrap();
    sizes.reduce(f32::min).expect(word) * 400.0 / width
}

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
fn every_force_and_the_number_of_its_hex_are_shown() {
    for (stage, rules, game) in stages() {
        let picture = game.picture(rules, None);
        let all = words(&picture, &[&*picture.backdrop, &picture.overlay].concat());
        for force in &game.position.forces {
            let named = |word: &String| {
                *word == force.id
                    || word.strip_suffix('.').is_some_and(|it| force.id.starts_with(it))
            };
            assert!(all.iter().any(named), "{stage}: {}", force.id);
            assert!(all.contains(&force.at.to_string()), "{stage}: {}", force.at);
        }
    }
}

#[test]
fn the_picture_of_a_report_can_be_read_on_a_phone() {
    for (stage, rules, game) in stages() {
        let (picture, (situation, panels)) = (game.picture(rules, None), framed(rules, game));
        let names = panels[0].cells().filter_map(|cell| situation.theatre.site(cell).name);
        for name in names.filter(|name| name.len() < 9).take(3) {
            let size = size_on_a_phone(&picture, &picture.backdrop, name);
            assert!(size >= 8.5, "{stage}: {name} is {size} pixels high");
        }
        let cut = words(&picture, &[&*picture.backdrop, &picture.overlay].concat());
        assert_eq!(cut.iter().find(|word| word.ends_with('…')), None, "{stage}");
    }
}

#[test]
fn the_whole_theatre_has_a_number_on_every_passable_hex_and_no_other() {
    for id in ["custoza-1866", "lombardy-1848"] {
        let rules: Operational = bundled(id);
        let picture = rules.draw(&scene(&Played::new(&rules, 0), &View::All));
        let ground = words(&picture, &picture.backdrop);
        for hex in rules.map.sheet.hexes() {
            let open = rules.map.window.contains(hex) && rules.map.cells[hex].terrain.is_passable();
            assert_eq!(ground.contains(&hex.to_string()), open, "{hex}");
        }
        assert!(picture.overlay.contains(">Mincio<") && ground.contains(&"Verona".to_owned()));
        assert!(picture.alt.contains("Turn 1 of") && picture.alt.contains("Austrians to move"));
    }
}

#[test]
fn every_place_of_value_is_on_a_panel_or_named_in_the_locator() {
    for (stage, rules, game) in stages() {
        let (picture, (situation, panels)) = (game.picture(rules, None), framed(rules, game));
        let (pieces, mut flags) = (words(&picture, &picture.overlay), 0);
        for place in &situation.places {
            let shown = panels.iter().filter(|panel| panel.holds(place.at)).count();
            assert!(shown > 0 || pieces.contains(&place.name), "{stage}: {}", place.name);
            flags += shown.max(1);
        }
        let drawn = ["banner", "swallowtail", "pennant"].map(|art| stamps(&picture.overlay, art));
        assert_eq!(drawn.iter().sum::<usize>(), flags, "{stage}");
    }
}

#[test]
fn the_western_panel_is_first_whichever_has_more_troops() {
    let map = Area { columns: Span(1, 62), rows: Span(1, 26) };
    for more in [11, 51] {
        let panels = closing_in(map, &[50, 10, more].map(|column| Cell { column, row: 9 }), &[]);
        assert!(panels.len() == 2 && panels[0].columns.holds(10), "{panels:?}");
    }
}

#[test]
fn a_name_lies_in_its_own_hex_above_its_own_number() {
    let rules: Operational = bundled("custoza-1866");
    let game = Played::new(&rules, 0);
    let (picture, (situation, _)) = (game.picture(&rules, None), framed(&rules, &game));
    let custoza = Cell { column: 35, row: 11 };
    let name = situation.theatre.name_patch(custoza).unwrap();
    assert!(custoza.covers(name.corner()) && custoza.covers(name.corner() + name.size));
    let number = custoza.centre() + point(0, 48);
    assert!(picture.backdrop.contains(&format!(r#"x="{}" y="{}">3511<"#, number.x, number.y)));
    assert!(name.centre.y < number.y && custoza.covers(number));
}

#[test]
fn no_flag_badge_or_arrowhead_hides_a_name_a_counter_or_another() {
    let mut clashes = Vec::new();
    for (stage, rules, game) in stages() {
        let (situation, panels) = framed(rules, game);
        for panel in panels {
            let pieces = Pieces::new(&situation, panel);
            let names = panel.cells().filter_map(|cell| situation.theatre.name_patch(cell));
            let stacks = situation.stacks.iter().filter(|(cell, _)| panel.holds(**cell));
            let mut taken: Vec<_> = names.chain(stacks.map(|(&at, it)| it.patch(at))).collect();
            let mut heads: Vec<_> = pieces.trails.iter().filter_map(|trail| trail.head).collect();
            heads.sort_by_key(|head| head.centre);
            heads.dedup();
            for mark in pieces.badges.iter().map(|it| it.1).chain(heads) {
                let hidden = taken.iter().map(|it| it.overlap(mark)).max().unwrap_or(0);
                clashes.extend((hidden > 0).then(|| format!("{stage}: {hidden} under {mark:?}")));
                taken.push(mark);
            }
        }
    }
    assert!(clashes.is_empty(), "{clashes:#?}");
}

#[test]
fn a_name_is_set_again_over_a_march_that_crosses_it() {
    let rules =
        scenario((4, 4), &["0101".into(), "0404".into()], "[[places]]\nname = 'Ala'\nat = '0102'");
    let mut game = Played::new(&rules, 0);
    let path = ["0103", "0102", "0101"].map(|hex| hex.parse().unwrap()).to_vec();
    game.last_turn = vec![Event::Retreat { side: Side::Austrian, forces: Vec::new(), path }];
    let overlay = game.picture(&rules, None).overlay;
    assert!(overlay.find("#head").unwrap() < overlay.find(">Ala<").unwrap());
}

#[test]
fn each_force_in_a_stack_of_three_can_be_read_on_a_phone_even_if_demoralized() {
    let rules: Operational = bundled("solferino-1859");
    let mut game = Played::new(&rules, 0);
    let (ids, at) = (["Sard", "Guard", "IV"], "3110".parse().unwrap());
    game.position.forces.retain(|force| force.at != at);
    for force in game.position.forces.iter_mut().filter(|force| ids.contains(&&*force.id)) {
        force.at = at;
        force.units[0].demoralized = true;
    }
    let picture = game.picture(&rules, None);
    for id in ids {
        assert!(size_on_a_phone(&picture, &picture.overlay, id) >= 7.0, "{id}");
    }
}

#[test]
fn a_claim_is_shown_or_else_why_there_is_none() {
    let rules: Operational = bundled("custoza-1866");
    let mut game = Played::new(&rules, 0);
    let ninth = game.position.forces.iter().position(|force| force.id == "IX").unwrap();
    game.position.forces[ninth].at = "3511".parse().unwrap();
    let says = |game: &Game, note: &str| {
        let picture = game.picture(&rules, None);
        words(&picture, &picture.overlay).contains(&note.to_owned()) && picture.alt.contains(note)
    };
    assert!(says(&game, "Custoza: claimed"));
    game.position.forces[ninth].units.iter_mut().for_each(|unit| unit.demoralized = true);
    assert!(says(&game, "Custoza: too few to claim"));
}

#[test]
fn a_hex_shows_the_standing_order_that_it_obeys_and_the_key_explains_it() {
    let rules: Operational = bundled("custoza-1866");
    let mut game = Played::new(&rules, 0);
    for force in &mut game.position.forces {
        force.defence = match &*force.id {
            "IX" | "Siege" => Defence::Hold,
            // The Austrian cavalry is the weaker force in the hex of IX Corps.
            "Cav" => Defence::Delay,
            _ => Defence::Stand,
        };
    }
    let picture = game.picture(&rules, None);
    assert_eq!(["hold", "delay"].map(|art| stamps(&picture.overlay, art)), [2, 1]);
    let key = words(&picture, &picture.backdrop);
    assert!(["will hold", "will delay", "claim"].iter().all(|it| key.contains(&it.to_string())));
}

#[test]
fn in_the_fog_every_sighting_is_drawn_and_what_is_not_seen_is_veiled_above_the_cached_ground() {
    let rules = bundled::<Operational>("solferino-1859").in_fog().unwrap();
    let (mut markers, mut battles, mut marches) = (0, 0, 0);
    for (n, game) in play(&rules).iter().enumerate() {
        let picture = rules.draw(&scene(game, &View::Report));
        let written = |word: &str| picture.overlay.matches(&format!(">{word}<")).count();
        let sightings = game.position.sightings();
        let sizes = ["small", "medium", "large", "cavalry"].map(written);
        assert_eq!(sizes.iter().sum::<usize>(), sightings.len(), "{n}");
        for marker in sightings.iter().filter(|it| !it.in_sight) {
            let turn = format!("turn {}", marker.turn);
            assert!(size_on_a_phone(&picture, &picture.overlay, &turn) > 7.0);
            markers += 1;
        }
        let veils = |layer: &str| layer.matches(&format!(r#"Z" fill="{FOG}""#)).count();
        let (situation, panels) = framed(&rules, game);
        assert_eq!([veils(&picture.backdrop), veils(&picture.overlay)], [0, panels.len()]);
        assert!(picture.backdrop.contains(">not seen<"));
        battles += situation.action.attacks.len().min(situation.action.losses.len());
        marches += situation.action.ways.len();
    }
    assert!(markers > 0 && battles > 0 && marches > 0);
}

#[test]
fn an_extra_turn_is_called_so() {
    let rules: Operational = bundled("custoza-1866");
    let mut game = Played::new(&rules, 0);
    game.position.turn = rules.turns;
    assert!(game.picture(&rules, None).alt.contains(&format!("Turn {0} of {0},", rules.turns)));
    game.position.turn += 1;
    let extra = format!("Turn {} (extra),", rules.turns + 1);
    assert!(game.picture(&rules, None).alt.contains(&extra));
}

#[test]
fn the_png_shows_what_the_svg_does() {
    let rules: Operational = bundled("custoza-1848");
    assert_faithful(&Played::new(&rules, 3).picture(&rules, None));
}

#[test]
fn every_attack_is_drawn_and_every_battle_that_cost_anything_leaves_a_mark() {
    let mut battles = 0;
    for (stage, rules, game) in stages() {
        let (situation, panels) = framed(rules, game);
        let badges = panels.iter().flat_map(|&panel| Pieces::new(&situation, panel).badges);
        let badges: Vec<_> = badges.map(|(badge, _)| badge).collect();
        let mut attacks = BTreeSet::new();
        for event in &game.last_turn {
            let Event::OddsBattle(battle) = event else { continue };
            attacks.extend(battle.attackers.iter().map(|it| (it.from, battle.target)));
            let marked = badges.iter().any(|it| matches!(it, Badge::Loss(_) | Badge::Grave(_)));
            assert!(marked || battle.lost() == [0, 0], "{stage}");
            battles += 1;
        }
        let arrows = badges.iter().filter(|it| matches!(it, Badge::Attack(_))).count();
        assert!(arrows >= attacks.len(), "{stage}");
    }
    assert!(battles > 8);
}

#[test]
fn what_befalls_the_defenders_is_drawn_over_an_unchanged_backdrop() {
    let rules = scenario((4, 4), &["0101".into(), "0102".into()], "");
    let mut game = Played::new(&rules, 0);
    let opening = game.picture(&rules, None);
    let (side, at) = (Side::Italian, "0102".parse().unwrap());
    let losses = |unit: &str| vec![Change { unit: unit.into(), cf: 1, now: 2 }];
    let delay = Delay {
        side,
        at,
        forces: vec!["F1".into()],
        attackers: vec![Attacker { force: "F0".into(), from: "0101".parse().unwrap() }],
        staff: false,
        advance: false,
        needs: 4,
        roll: None,
        slipped: true,
    };
    for (event, marks) in [
        (Event::Delay(delay), [1, 0, 0]),
        (Event::Held { side, at, cf: 3, losses: losses("u1") }, [0, 1, 0]),
        (Event::CutOut { side, at, cf: 3, losses: losses("u1") }, [0, 1, 0]),
        (Event::Surrendered { side, at: "0303".parse().unwrap(), losses: losses("u9") }, [0, 0, 1]),
    ] {
        game.last_turn = vec![event];
        let picture = game.picture(&rules, None);
        assert_eq!(["thrust", "burst", "cross"].map(|art| stamps(&picture.overlay, art)), marks);
        assert!(picture.backdrop == opening.backdrop);
    }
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
    assert_eq!((marked(&picture.backdrop), marked(&picture.overlay)), (4, 2));
}

#[test]
fn a_map_of_one_hex_shows_every_force_crowded_into_it() {
    let rules = scenario((1, 1), &vec!["0101".to_owned(); 9], "");
    let picture = Played::new(&rules, 0).picture(&rules, None);
    let pieces = words(&picture, &picture.overlay);
    assert!((0..8).all(|n| pieces.contains(&format!("F{n}"))) && pieces.contains(&"+6".to_owned()));
    assert!(picture.height < 800);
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
    let whole = rules.draw(&scene(&Played::new(&rules, 0), &View::All));
    assert!(whole.width * whole.height < 12_100_000);
}

#[test]
fn a_short_march_leaves_the_crop_where_it_was() {
    let map = Area { columns: Span(1, 62), rows: Span(1, 26) };
    let crop =
        |column| closing_in(map, &[Cell { column: 30, row: 12 }, Cell { column, row: 13 }], &[]);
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
        let panels = closing_in(map, &armies, &[]);
        prop_assert!(armies.iter().all(|&army| panels.iter().any(|panel| panel.holds(army))));
        for panel in panels {
            prop_assert!(panel.columns.count() <= 10 && panel.rows.count() <= 14);
            prop_assert!(panel.cells().all(|cell| map.holds(cell)));
        }
        let view = around(map, &armies);
        prop_assert!(armies.iter().all(|&army| view.holds(army)) && view.within(map) == view);
    }
}
