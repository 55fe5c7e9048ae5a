use crate::club::{Club, values};
use serde_json::json;

#[test]
fn each_side_is_told_its_own_faces_and_the_exact_odds_of_its_total() {
    let club = Club::playing("tabletop-1866");
    club.order("austrian", "roll 2d6+3; roll 3d10; note V holds; done");
    club.order("italian", "roll 60d6");
    let throws = club.export();
    let luck = &club.json(&["verify", "record.jsonl"])["luck"];

    for (side, dice) in [("austrian", values(&throws[0])), ("italian", values(&throws[2]))] {
        let faces = [1, 2, 3, 4, 5, 6].map(|face| dice.iter().filter(|die| **die == face).count());
        assert_eq!(luck[side]["faces"], json!(faces));
        assert_eq!(luck[side]["scores"][0]["scored"], dice.iter().sum::<u64>());
        assert_eq!(luck[side]["scores"][0]["expected"], dice.len() as f64 * 3.5);
    }
    assert_eq!(luck["austrian"]["other_dice"], 3);
    let total: u64 = values(&throws[0]).iter().sum();
    let ways = (0..36).filter(|way| way / 6 + way % 6 + 2 <= total).count();
    let at_most = luck["austrian"]["scores"][0]["at_most"].as_f64().unwrap();
    assert!((at_most - ways as f64 / 36.0).abs() < 1e-12);

    let told = club.run(&["verify", "record.jsonl"]);
    for words in ["The Austrians threw 2 six-sided dice. That is too few", "210.0 expected", "█"]
    {
        assert!(told.contains(words), "{words} in {told}");
    }
}

#[test]
fn a_throw_that_was_undone_still_counts_and_the_verdict_says_so() {
    let club = Club::playing("tabletop-1848");
    club.order("austrian", "march staff; march rail");
    club.run(&["moderate", &club.game, "rollback", "--reason", "the wrong corps"]);
    club.export();
    let marches = &club.json(&["verify", "record.jsonl"])["luck"]["austrian"]["scores"][0];
    assert_eq!((&marches["measure"], &marches["expected"]), (&json!("marches"), &json!(1.5)));
    let told = club.run(&["verify", "record.jsonl"]).replace('\n', " ");
    assert!(told.contains("Throws that a rollback undid count too"), "{told}");
}

#[test]
fn a_game_with_no_throw_has_no_luck_to_tell() {
    let club = Club::playing("tabletop-1859");
    club.export();
    assert!(!club.run(&["verify", "record.jsonl"]).contains("Luck"));
}
