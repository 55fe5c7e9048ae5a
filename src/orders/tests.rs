use super::*;

fn keys(message: &str) -> Vec<String> {
    let joined = |line: &Line| line.words().map(|word| &*word.key).collect::<Vec<_>>().join(" ");
    lines(message).unwrap().iter().map(joined).collect()
}

#[test]
fn what_a_phone_does_to_an_order_does_not_matter() {
    for typed in [
        "Move C7 c6.",
        "  1. move c7-c6",
        "2) MOVE c7 -> c6",
        "(3) move c7 → c6",
        "a) move c7 —> c6",
        "• move\u{a0}c7\u{2013}c6",
        "- *move* c7 ➡\u{fe0f} c6!",
        "\u{feff}mo\u{200b}ve c7,\tc6\r\n",
        "ｍｏｖｅ c7 c6",
    ] {
        assert_eq!(keys(typed), ["move c7 c6"], "{typed}");
    }
}

#[test]
fn an_arrow_that_points_back_is_not_dropped() {
    assert_eq!(keys("move c6 ← c7"), ["move c6 ← c7"]);
}

#[test]
fn accents_apostrophes_and_centre_are_folded() {
    assert_eq!(keys("Salò Salo\u{300} d’Anfo Centre"), ["salo salo danfo center"]);
    assert_eq!(key("Rocca d'Anfo"), "roccadanfo");
}

#[test]
fn orders_are_parted_by_any_line_end_or_a_semicolon() {
    assert_eq!(keys("map; log;\r\n\r\nstatus\rdone\n--\n"), ["map", "log", "status", "done"]);
}

#[test]
fn a_sign_or_a_lone_number_is_never_passed_over() {
    assert_eq!(keys("march V to Volta # forced?"), ["march v to volta # forced ?"]);
    assert_eq!(keys("attack Volta with V\n3"), ["attack volta with v", "3"]);
}

#[test]
fn say_takes_all_the_rest_of_the_message() {
    let read = lines("done; say Well played; I\nresign\n\nnever").unwrap();
    assert_eq!(read.len(), 2);
    let mut words = read[1].words();
    assert!(words.eat("say"));
    assert_eq!(words.free_text(), "Well played; I\nresign\nnever");
}

#[test]
fn a_message_past_the_limits_is_refused() {
    assert_eq!(lines(&"map\n".repeat(MOST_LINES)).unwrap().len(), MOST_LINES);
    assert!(lines(&"map\n".repeat(MOST_LINES + 1)).unwrap_err().refusal.why.contains("200"));
    assert!(lines(&"map;".repeat(MOST_LINES + 1)).is_err());
    assert!(lines(&"é".repeat(MOST_CHARACTERS)).is_ok());
    assert!(lines(&"é".repeat(MOST_CHARACTERS + 1)).unwrap_err().refusal.why.contains("1,000"));
}

#[test]
fn a_slip_finds_its_word_and_nonsense_finds_none() {
    let places = ["Custoza", "Verona", "Villafranca"];
    assert_eq!(nearest("custozza", places), Some("Custoza"));
    assert_eq!(nearest("Villa", places), Some("Villafranca"));
    assert_eq!(nearest("Paris", places), None);
}
