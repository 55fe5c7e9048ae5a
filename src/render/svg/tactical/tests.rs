use crate::hex::pointy::Hex;
use crate::render::tests::{MARKUP, Played, assert_faithful, bundled, stamps, words, written};
use crate::rules::tactical::{Asked, Event, Kind, Marker, Tactical};

const SCENARIOS: [&str; 6] =
    ["calatafimi", "palermo", "milazzo", "volturno", "volturno-train", "garibaldi-1860"];

#[test]
fn every_piece_coordinate_and_place_is_shown() {
    for (id, turns) in SCENARIOS.into_iter().flat_map(|id| [(id, 0), (id, 30)]) {
        let rules: Tactical = bundled(id);
        let game = Played::new(&rules, turns);
        let picture = game.picture(&rules, None);
        let ground = words(&picture, &picture.backdrop);
        assert!(Hex::all().all(|hex| ground.contains(&hex.to_string())), "{id}");
        for place in &rules.field(&game.position).places {
            assert!(ground.contains(&place.name.to_string()), "{id}: {}", place.name);
        }
        let count = |kind| game.position.on_board().filter(|(piece, _)| piece.kind == kind).count();
        for kind in [Kind::Picciotti, Kind::Cavalry, Kind::Artillery, Kind::Warship, Kind::Train] {
            assert_eq!(stamps(&picture.overlay, kind.name()), count(kind), "{id}: {kind:?}");
        }
        let aboard =
            game.position.pieces.iter().filter(|piece| piece.at().is_none() && !piece.has_fallen());
        assert_eq!(
            stamps(&picture.overlay, "infantry"),
            count(Kind::Infantry) + aboard.count(),
            "{id}"
        );
        assert_eq!(
            words(&picture, &picture.overlay).contains(&"G".to_owned()),
            count(Kind::Garibaldi) == 1
        );
        assert!(
            game.position.on_board().all(|(_, hex)| picture.alt.contains(&format!(" {hex} "))),
            "{id}"
        );
    }
}

#[test]
fn the_png_shows_what_the_svg_does() {
    let rules: Tactical = bundled("palermo");
    assert_faithful(&Played::new(&rules, 12).picture(&rules, None));
}

#[test]
fn the_last_card_and_its_attacks_are_drawn_over_an_unchanged_backdrop() {
    let rules: Tactical = bundled("calatafimi");
    let opening = Played::new(&rules, 0).picture(&rules, None);
    let mut attacks_seen = 0;
    for turns in 1..25 {
        let game = Played::new(&rules, turns);
        let picture = game.picture(&rules, None);
        let attacks =
            game.last_turn.iter().filter(|event| matches!(event, Event::Attacked(_))).count();
        assert_eq!(stamps(&picture.overlay, "thrust"), attacks);
        let Some(Event::CardPlayed { card, .. }) = game.last_turn.first() else {
            panic!("no card was played")
        };
        assert!(
            words(&picture, &picture.overlay).iter().any(|word| word.starts_with(card.as_str()))
        );
        assert!(picture.backdrop == opening.backdrop);
        attacks_seen += attacks;
    }
    assert!(attacks_seen > 0);
}

#[test]
fn a_marker_leaves_the_ship_for_its_target() {
    let rules: Tactical = bundled("palermo");
    let mut game = Played::new(&rules, 0);
    let first = |kind| game.position.pieces.iter().find(|piece| piece.kind == kind).unwrap().id;
    let marker = Marker { ship: first(Kind::Warship), target: first(Kind::Picciotti) };
    game.position.markers.push(marker);
    let overlay = game.picture(&rules, None).overlay;
    assert_eq!((stamps(&overlay, "marker"), overlay.matches("\"#marker\" x=").count()), (3, 1));
}

#[test]
fn each_hex_to_which_an_awaited_retreat_may_go_is_marked() {
    let rules: Tactical = written(
        "title = 'Flag'\nrules = 'tactical'\npieces = [\
         { side = 'bourbon', kind = 'infantry', at = 'f4' },\
         { side = 'garibaldini', kind = 'infantry', at = 'f5' }]",
    );
    let mut game = Played::new(&rules, 0);
    let marks = |game: &Played<Tactical>| game.picture(&rules, None).overlay.matches(">?<").count();
    assert_eq!(marks(&game), 0);
    game.position.asked =
        Some(Asked { piece: game.position.pieces[0].id, flags: 1, advance: None });
    assert_eq!(marks(&game), 2);
}

#[test]
fn markup_in_a_name_stays_text() {
    let name = format!("'''{MARKUP}x'''");
    let rules: Tactical = written(&format!(
        "title = {name}\nrules = 'tactical'\ndate = {name}\n\
         pieces = [{{ side = 'bourbon', kind = 'infantry', at = 'a1', name = {name} }},\
         {{ side = 'garibaldini', kind = 'infantry', at = 'a9' }}]"
    ));
    let picture = Played::new(&rules, 0).picture(&rules, None);
    let marked =
        |layer| words(&picture, layer).iter().filter(|word| word.contains("<b>&'\"")).count();
    assert_eq!((marked(&picture.backdrop), marked(&picture.overlay)), (1, 2));
}
