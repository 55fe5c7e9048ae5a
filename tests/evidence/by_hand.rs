//! The manual's commands, run with the real `sha256sum` and `openssl`.

use crate::club::{Club, PHRASES, values};
use std::process::Command;

fn worked_throw() -> (Vec<&'static str>, Vec<&'static str>) {
    worked("## One throw by hand")
}

/// The commands under this heading, and what the manual says that they print.
fn worked(heading: &str) -> (Vec<&'static str>, Vec<&'static str>) {
    let (_, section) = include_str!("../../docs/reference/dice.md").split_once(heading).unwrap();
    let (_, rest) = section.split_once("```console\n").unwrap();
    let lines = || rest.lines().take_while(|line| *line != "```");
    let commands = lines().filter_map(|line| line.strip_prefix("$ "));
    (commands.collect(), lines().filter(|line| !line.starts_with("$ ")).collect())
}

fn printed(script: &str) -> Vec<String> {
    let output = Command::new("sh").args(["-ec", script]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn the_commands_print_what_the_manual_shows() {
    let (commands, shown) = worked_throw();
    assert_eq!(printed(&commands.join("\n")), shown);
    assert_eq!(shown.last(), Some(&"5 2 5 4 3"));
}

#[test]
fn the_same_commands_give_the_dice_of_a_new_game() {
    let club = Club::playing("tabletop-1848");
    club.order("austrian", "rally; roll 5d6");
    let throws = club.export();
    let [first, second] = PHRASES;
    let facts = format!("link={}; first=\"{first}\"; second=\"{second}\"", throws[1]["link"]);
    let printed = printed(&[&[&*facts], &worked_throw().0[3..]].concat().join("\n"));
    let dice: Vec<u64> = printed[2].split(' ').map(|die| die.parse().unwrap()).collect();
    assert_eq!(printed[0], throws[0]["link"]);
    assert_eq!(dice, values(&throws[1]));
}

#[test]
fn openssl_accepts_the_manuals_signature_and_a_new_games_but_not_a_changed_line() {
    let ((commands, shown), club) =
        (worked("## One signature by hand"), Club::playing("tabletop-1848"));
    club.order("austrian", "roll 2d6 for Forlì");
    club.export();
    let (key, folder) = (club.run(&["key"]), format!("cd '{}'", club.path("").display()));
    assert_eq!(printed(&format!("{folder}\n{}", commands.join("\n"))), shown);
    for (change, verdict) in [("", shown[0]), ("s/2d6/3d6/", "Signature Verification Failure")] {
        let facts = format!("line=$(tail -n 1 record.jsonl | sed '{change}'); key={key}");
        let check = commands[2..].join("\n");
        assert_eq!(printed(&format!("{folder}\n{facts}{check} 2>/dev/null || true")), [verdict]);
    }
}
