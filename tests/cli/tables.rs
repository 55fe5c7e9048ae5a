//! Every cell of the errata's tables.

use crate::support::Home;
use serde_json::{Value, json};

fn look_up(home: &Home, args: &str) -> Value {
    let args: Vec<_> = ["table", "--json"].into_iter().chain(args.split(' ')).collect();
    home.run(&args).expect(0, "").json()["result"].clone()
}

#[test]
fn each_row_reads_as_printed_under_each_modifier() {
    let home = Home::new();
    for (args, row) in [
        ("march --mode normal", "NBIMMM"),
        ("march --mode forced", "NICFFF"),
        ("march --mode rail", "NNNRRR"),
        ("march --mode normal --units 6", "NBIMMM"),
        ("march --mode normal --units 7", "NNBIMM"),
        ("march --mode forced --units 14 --staff", "ICFFFF"),
        ("supply", "OFFSSS"),
        ("supply --besieged", "OOFFSS"),
        ("rally", "NNEPRI"),
        ("rally --will high", "NEPRII"),
        ("rally --will low", "NNNEPR"),
    ] {
        for (die, cell) in (1..).zip(row.chars()) {
            assert_eq!(
                look_up(&home, &format!("{args} --die {die}")),
                json!(cell),
                "{args}, die {die}"
            );
        }
    }
    for (die, change) in (1..).zip([-10, -5, 0, 0, 3, 6]) {
        assert_eq!(look_up(&home, &format!("will --die {die}")), change);
    }
}

#[test]
fn a_percentage_loss_rounds_halves_up() {
    let home = Home::new();
    for (cf, percent, loss) in [(4, 10, 0), (5, 10, 1), (25, 10, 3), (37, 30, 11), (1, 50, 1)] {
        assert_eq!(look_up(&home, &format!("loss --cf {cf} --percent {percent}")), loss);
    }
}

#[test]
fn a_look_up_shows_its_working_and_one_off_the_table_is_refused() {
    let home = Home::new();
    home.run(&["table", "march", "--mode", "forced", "--die", "4", "--units", "8"])
        .expect(0, "Die 4 -1 = 3. Result C: Road Congestion");
    home.run(&["table", "will", "--die", "7"]).expect(2, "1..=6");
    home.run(&["table", "loss", "--cf", "5", "--percent", "15"]).expect(2, "10, 20, 30, 40 and 50");
}
