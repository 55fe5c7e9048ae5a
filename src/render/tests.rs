//! What holds for every picture, and the means to draw and read one.

use super::png::raster::Backdrops;
use super::svg::canvas::{Canvas, Fill, point};
use super::svg::lettering::{Face, Type};
use super::{Draw, Picture, Scene};
use crate::dice::Seeded;
use crate::game::Sketch;
use crate::registry;
use crate::rules::operational::Operational;
use crate::rules::tactical::Tactical;
use crate::rules::{Choice, RuleSet, Rules, Source};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontData, FontKey};
use roxmltree::Document;

pub const MARKUP: &str = "<b>&'\"]]>";

pub fn bundled<R: RuleSet>(id: &str) -> R {
    R::read(&Source::bundled(&format!("{id}.toml")).unwrap()).unwrap()
}

pub fn written<R: RuleSet>(text: &str) -> R {
    R::read(&Source::new("test.toml", text)).unwrap()
}

pub struct Played<R: Rules> {
    pub position: R::Position,
    pub last_turn: Vec<R::Event>,
}

impl<R: Draw> Played<R> {
    /// A game after each side's turn has been played at random, `turns` in all.
    pub fn new(rules: &R, turns: u32) -> Self {
        let (mut luck, mut last_turn) = (Seeded::new(1, 0), Vec::new());
        let mut position = rules.open(&mut luck, &mut last_turn);
        for _ in 0..turns {
            last_turn.clear();
            let (began, mut draft) = (rules.status(&position).turns_begun, R::Draft::default());
            while rules.status(&position).turns_begun == began
                && rules.status(&position).outcome.is_none()
            {
                let mut choices = Vec::new();
                rules.choices(&position, &std::mem::take(&mut draft), &mut choices);
                match choices.swap_remove(luck.below(choices.len())) {
                    Choice::Draft(next) => draft = next,
                    Choice::Order(order) => {
                        rules.apply(&mut position, &order, &mut luck, &mut last_turn).unwrap()
                    }
                }
            }
        }
        Self { position, last_turn }
    }

    pub fn picture(&self, rules: &R, banner: Option<&str>) -> Picture {
        rules.draw(&Scene {
            position: &self.position,
            last_turn: &self.last_turn,
            this_turn: &[],
            banner,
            view: &crate::rules::View::Report,
        })
    }
}

/// Every piece of text in one layer. It panics unless the layer is sound XML.
pub fn words(picture: &Picture, layer: &str) -> Vec<String> {
    let svg = picture.document(&[layer]);
    let document = Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().to_owned()).collect()
}

pub fn stamps(layer: &str, art: &str) -> usize {
    layer.matches(&format!("href=\"#{art}\"")).count()
}

/// The red, green and blue of each pixel.
pub fn decoded(file: &[u8]) -> Vec<u8> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

/// The bundled fonts, as resvg asks for them.
struct Fonts;

impl usvg::FontResolver for Fonts {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let face = match (font.families().contains(&usvg::FontFamily::Serif), font.weight() > 400) {
            _ if font.style() != usvg::FontStyle::Normal => Face::Italic,
            (false, true) => Face::SansBold,
            (false, false) => Face::Sans,
            (true, true) => Face::SerifBold,
            (true, false) => Face::Serif,
        };
        Some(FontKey(face as u64))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(Face::SansBold as u64))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(Face::ALL[key.0 as usize].file(), 0))
    }
}

/// Checks what a reader would notice: a missing drawing, a false colour, a slow download.
pub fn assert_faithful(picture: &Picture) {
    let svg = picture.svg();
    for art in svg.split("href=\"#").skip(1).filter_map(|rest| rest.split('"').next()) {
        assert!(picture.art.contains(&format!("id=\"{art}\"")), "there is no drawing of {art}");
    }
    let backdrops = Backdrops::new(1 << 24);
    let cold = picture.png_over(&backdrops).unwrap();
    assert!(cold.len() < 500_000, "{} bytes", cold.len());
    assert!(cold == picture.png_over(&backdrops).unwrap(), "a kept backdrop changed the picture");

    // resvg is the judge. Letters may lie half a pixel from where it puts them, so tiles are compared.
    let mut exact = Pixmap::new(picture.width, picture.height).unwrap();
    let resolvers = usvg::Resolvers { font: &Fonts, ..Default::default() };
    let tree = usvg::Tree::from_str(&svg, &Default::default(), &resolvers).unwrap();
    resvg::render(&tree, Transform::identity(), &mut exact.as_mut());
    let (exact, shown, width) = (exact.data(), decoded(&cold), picture.width as usize);
    assert_eq!(shown.len() / 3, exact.len() / 4);
    let corners = (0..picture.height as usize - 8)
        .step_by(11)
        .flat_map(|y| (0..width - 8).step_by(11).map(move |x| y * width + x));
    let error = |corner: usize| {
        let mut sums = [0_i32; 3];
        for at in (0..64).map(|n| corner + n / 8 * width + n % 8) {
            for channel in 0..3 {
                sums[channel] +=
                    i32::from(exact[4 * at + channel]) - i32::from(shown[3 * at + channel]);
            }
        }
        sums.into_iter().map(|sum| sum.abs() / 64).max().unwrap()
    };
    let errors: Vec<_> = corners.map(error).collect();
    let off_by = |limit: i32| errors.iter().filter(|&&error| error > limit).count();
    assert!(off_by(6) < errors.len() / 100 && off_by(24) == 0, "{} {}", off_by(6), off_by(24));
}

#[test]
fn every_bundled_scenario_has_a_png_under_500_kb_in_mid_game() {
    fn mid_game<R: Draw + RuleSet>(id: &str) -> Picture {
        let rules: R = bundled(id);
        Played::new(&rules, rules.heading().turns.unwrap_or(15).min(25)).picture(&rules, None)
    }
    for id in Source::bundled_ids() {
        let scenario = registry::bundled(id).unwrap();
        let picture = match scenario.rules() {
            Operational::NAME => mid_game::<Operational>(id),
            Tactical::NAME => mid_game::<Tactical>(id),
            _ => Sketch::set_up(&*scenario).draw(&*scenario).unwrap(),
        };
        let bytes = picture.png().unwrap().len();
        assert!(bytes < 500_000, "{id}: {bytes} bytes");
    }
}

#[test]
fn the_png_of_a_campaign_keeps_each_panel_within_its_frame() {
    let rules: Operational = bundled("lombardy-1848");
    let picture = Played::new(&rules, 2).picture(&rules, None);
    assert!(picture.backdrop.contains("<svg "), "there is only one panel");
    assert_faithful(&picture);
}

/// The leftmost and rightmost columns that `words` darken, set about column 200.
fn inked(style: Type, words: &str) -> Option<(usize, usize)> {
    let mut overlay = Canvas::default();
    overlay.text(point(200, 30), style, words);
    let mut paper = Canvas::default();
    paper.rect(point(0, 0), point(400, 40), Fill("white"));
    let picture = Picture::new(point(400, 40), "", [paper, overlay], &[]);
    let pixels = decoded(&picture.png().unwrap());
    let dark =
        || pixels.chunks(3).enumerate().filter(|(_, pixel)| pixel[0] < 140).map(|(at, _)| at % 400);
    dark().min().zip(dark().max())
}

#[test]
fn every_face_is_drawn_as_wide_as_it_was_measured() {
    for face in Face::ALL {
        let style = Type::new(face, 30);
        let (left, right) = inked(style, "Sommacampagna").expect("no text was drawn");
        let (drawn, measured) = (right - left, style.width("Sommacampagna") as usize);
        assert!(drawn.abs_diff(measured) < 10, "{face:?}: {drawn}, not {measured}");
    }
}

#[test]
fn words_of_any_length_stay_within_their_room() {
    for words in ["Mantua", "Sommacampagna", &"W".repeat(5000), &"e\u{301}\u{0}\u{ffff}".repeat(99)]
    {
        let (left, right) = inked(Type::bold(24).within(100), words).unwrap();
        assert!(left >= 149 && right <= 251 && right - left > 60, "{left} to {right}");
    }
}

#[test]
fn a_long_description_stops_at_the_end_of_an_item() {
    let sentence = "Görz; ".repeat(400);
    let picture = Picture::new(point(1, 1), "", Default::default(), &[sentence]);
    assert!(
        picture.alt.ends_with("; Görz…") && (990..=1000).contains(&picture.alt.chars().count())
    );
}

#[test]
fn names_in_other_scripts_are_joined_and_ordered_as_resvg_sets_them() {
    let [mut paper, mut overlay] = <[Canvas; 2]>::default();
    paper.rect(point(0, 0), point(600, 400), Fill("white"));
    let names = ["Wave  office", "Севастополь", "Go\u{308}rz", "طرابلس", "1 שלום Po"];
    for (name, line) in names.into_iter().zip(1..) {
        overlay.text(point(300, 60 * line), Type::new(Face::SerifBold, 40), name);
    }
    assert_faithful(&Picture::new(point(600, 400), "", [paper, overlay], &[]));
}

#[test]
fn what_the_rasteriser_cannot_draw_is_an_error_and_is_not_left_out() {
    let square = |style: &str| format!(r#"<rect width="9" height="9" {style}/>"#);
    let png = |overlay: String| {
        let blank = Picture::new(point(20, 20), "", Default::default(), &[]);
        Picture { overlay, ..blank }.png().map_err(|error| error.to_string())
    };
    for (word, overlay) in [
        ("linearGradient", r#"<linearGradient id="it"/>"#.to_owned()),
        ("paint", square(r#"fill="url(#it)""#)),
        ("paint", square(r##"stroke="#ff000080""##)),
        ("mask", square(r#"mask="url(#it)""#)),
        ("filter", square(r#"filter="url(#it)""#)),
        ("clip", square(r#"clip-path="url(#it)""#)),
        ("opacity", square(r#"opacity=".5""#)),
        ("blend", square(r#"style="mix-blend-mode:multiply""#)),
        ("image", r#"<image href="flag.png" width="9" height="9"/>"#.to_owned()),
        ("window", r#"<svg width="9" height="9" viewBox="0 0 1 1"/>"#.to_owned()),
        ("no drawing", r##"<use href="#it"/>"##.to_owned()),
        ("Comic", r#"<text y="9" font-family="Comic">Po</text>"#.to_owned()),
        ("text", r#"<text y="9">P<tspan fill="red">o</tspan></text>"#.to_owned()),
    ] {
        assert!(png(overlay.clone()).is_err_and(|why| why.contains(word)), "{overlay}");
    }
    png(square(r#"fill="red""#)).unwrap();
}
