//! Orders in people's own words, ruled in the positions of `tests/fixtures/phrasing`.

use super::case::adjudicate;
use crate::dice::{Scripted, Seeded};
use crate::game::Table;
use crate::orders::{self, MOST_LINES};
use crate::registry;
use crate::rules::{Audience, CaseOpening, Seat, Source};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

struct Phrase {
    game: String,
    typed: String,
    /// The same in the strict grammar, unless it must be refused.
    means: Option<String>,
}

fn fixture(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/phrasing");
    std::fs::read_to_string(folder.join(name)).unwrap()
}

fn phrases(file: &str) -> Vec<Phrase> {
    let phrase = |row: &str| {
        let [game, typed, means] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let means = (means != "REFUSE").then(|| means.to_owned());
        Phrase { game: game.to_owned(), typed: typed.replace(" / ", "\n"), means }
    };
    fixture(file).lines().skip(1).map(phrase).collect()
}

fn tables() -> BTreeMap<String, Table> {
    let table = |game: &str| {
        let source = Source::new("case.toml", fixture(&format!("{game}.toml")));
        (game.to_owned(), adjudicate(&registry::read(&source).unwrap(), &source).unwrap().table)
    };
    ["operational", "tactical", "tabletop"].map(table).into()
}

/// The position after a message and the dice that it threw, or why it is refused.
fn ruling(table: &Table, message: &str) -> Result<(Value, Vec<Vec<u32>>), String> {
    let (mut table, seat) = (table.clone(), table.to_move().unwrap());
    let mut dice = Scripted::new([5, 2, 6, 4, 1, 3, 6].repeat(30));
    table.play(seat, message, &mut dice).map_err(|faults| faults[0].refusal.to_string())?;
    Ok((table.board.position(Audience::Public), dice.throws))
}

/// The phrases that are refused though they have a meaning. None may be misread.
fn missed(phrases: &[Phrase]) -> Vec<String> {
    let (tables, mut missed, mut misread) = (tables(), Vec::new(), Vec::new());
    for Phrase { game, typed, means } in phrases {
        let meant = means.as_ref().map(|strict| ruling(&tables[game], strict).expect(strict));
        match ruling(&tables[game], typed) {
            Ok(ruled) if Some(&ruled) == meant.as_ref() => {}
            Ok(_) => misread.push(typed),
            Err(why) => missed.extend(meant.map(|_| format!("{typed}: {why}"))),
        }
    }
    assert!(misread.is_empty(), "{misread:#?}");
    missed
}

#[test]
fn each_ruling_on_a_phrase_holds() {
    let missed = missed(&phrases("rulings.tsv"));
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn nine_in_ten_of_a_newcomers_phrases_are_understood_and_none_is_misread() {
    let phrases = phrases("newcomer.tsv");
    let (missed, meant) = (missed(&phrases), phrases.iter().filter(|it| it.means.is_some()));
    assert!(missed.len() * 10 <= meant.count(), "{missed:#?}");
}

#[test]
fn the_manuals_examples_of_own_words_are_read_as_it_says() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reference/orders.md");
    let (page, tables) = (std::fs::read_to_string(page).unwrap(), tables());
    let rows = page.split_once("| You write |").unwrap().1.lines().skip(2);
    let rows: Vec<_> = rows.take_while(|row| row.starts_with('|')).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let mut cells = row.split('|').skip(1).map(|cell| cell.split('`').skip(1).step_by(2));
        let (typed, strict) = (cells.next().unwrap(), cells.next().unwrap());
        let strict = strict.collect::<Vec<_>>().join("\n");
        for typed in typed {
            let agrees =
                |table| ruling(table, typed).is_ok_and(|it| Ok(it) == ruling(table, &strict));
            assert!(tables.values().any(agrees), "{typed}");
        }
    }
}

fn wrapped(message: &str, width: usize) -> String {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::fill(message, options)
}

#[test]
fn a_message_wrapped_at_any_width_is_ruled_the_same_or_refused() {
    let (tables, mut changed, mut tried) = (tables(), Vec::new(), 0);
    for Phrase { game, typed, .. } in ["rulings.tsv", "newcomer.tsv"].into_iter().flat_map(phrases)
    {
        let Ok(whole) = ruling(&tables[&game], &typed) else { continue };
        let mut forms: Vec<_> = (1..typed.len()).map(|width| wrapped(&typed, width)).collect();
        forms.dedup();
        tried += forms.len();
        let differs = |form: &String| ruling(&tables[&game], form).is_ok_and(|it| it != whole);
        changed.extend(forms.into_iter().filter(differs));
    }
    assert!(changed.is_empty() && tried > 1_000, "{changed:#?}");
}

#[test]
fn whatever_is_accepted_becomes_strict_orders_that_stay_as_they_are() {
    let phrases: Vec<_> = ["rulings.tsv", "newcomer.tsv"].into_iter().flat_map(phrases).collect();
    let (tables, mut luck, mut accepted) = (tables(), Seeded::new(1866, 0), 0);
    let signs =
        [",", ":", "-", "->", "(", ")", ".", "'s", "é", "for", "and", "I", "try", "9", "\n"];
    for _ in 0..2_000 {
        let [phrase, other] = [(); 2].map(|()| &phrases[luck.below(phrases.len())]);
        let mut words: Vec<_> = phrase.typed.split(' ').collect();
        let spare: Vec<_> = other.typed.split(' ').chain(signs).collect();
        for _ in 0..=luck.below(2) {
            let at = luck.below(words.len() + 1);
            let gone = at..(at + luck.below(2)).min(words.len());
            words.splice(gone, (0..luck.below(2)).map(|_| spare[luck.below(spare.len())]));
        }
        let (table, message) = (&tables[&phrase.game], words.join(" "));
        let seat = table.to_move().unwrap();
        let Ok(strict) = table.interpret(seat, &orders::lines(&message).unwrap()) else { continue };
        let recorded: Vec<_> = strict.iter().map(|line| line.text.as_str()).collect();
        let read_back = orders::lines(&recorded.join("\n")).unwrap();
        let is_parley =
            |text: &&str| ["draw", "resign"].iter().any(|it| orders::key(text).starts_with(it));
        assert!(
            table.rehearse(seat, &read_back).is_ok() || recorded.iter().any(is_parley),
            "{message}"
        );
        assert_eq!(table.interpret(seat, &read_back).as_ref(), Ok(&read_back), "{message}");
        accepted += 1;
    }
    assert!(accepted > 300);
}

#[test]
fn short_lines_cannot_grow_past_what_a_record_holds() {
    let table = &tables()["tabletop"];
    assert!(ruling(table, &"2d6, then 1d6;\n".repeat(10)).is_ok());
    let why = ruling(table, &"2d6, then 1d6;\n".repeat(MOST_LINES / 2 + 1)).unwrap_err();
    assert!(why.contains("200 order lines"), "{why}");
}

#[test]
fn a_refusal_names_the_readings_and_never_the_hand() {
    let tables = tables();
    let why = ruling(&tables["tactical"], "play probe").unwrap_err();
    assert!(
        ["left", "center", "right"].iter().all(|it| why.contains(&format!("probe {it}"))),
        "{why}"
    );
    let why = ruling(&tables["tabletop"], "don't roll 2d6").unwrap_err();
    assert!(why.contains("write \"roll 2d6\""), "{why}");
}

#[test]
fn a_skeleton_left_blank_gives_no_order_in_any_scenario() {
    let mut lines = 0;
    for scenario in Source::bundled_ids().map(|id| registry::bundled(id).unwrap()) {
        for seat in Seat::BOTH {
            let opening = CaseOpening { to_move: Some(seat), ..CaseOpening::default() };
            let table = Table::new(&scenario, scenario.open_case(&opening).unwrap());
            let skeleton: Vec<_> =
                table.board.can_act().iter().map(|it| format!("{it}:")).collect();
            let blank = orders::lines(&skeleton.join("\n")).unwrap();
            assert_eq!(table.interpret(seat, &blank), Ok(Vec::new()));
            lines += blank.len();
        }
    }
    assert!(lines > 50);
}
