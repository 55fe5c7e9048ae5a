//! A double-blind game has a public thread, and a private report for each player.

use crate::club::{ANNA, BRUNO, Club};
use serde_json::json;

#[tokio::test]
async fn the_thread_names_no_force_and_each_player_has_their_own_report_and_map() {
    let club = Club::open("").await;
    let options =
        json!({ "scenario": "custoza-1866", "side": "austrian", "opponent": "2", "fog": true });
    club.member(ANNA).slash("challenge", options).await;
    let challenge = club.post("is double-blind").await;
    for member in [ANNA, BRUNO] {
        club.member(member).accept(&challenge, "nebbia").await;
    }
    let opening = club.post("The game has begun").await;
    let [anna, bruno, carla] = [ANNA, BRUNO, 3].map(|id| club.member(id).at(opening.channel));
    assert_eq!(opening.pinged(), [ANNA]);

    anna.order("march V to Sommacampagna staff; done").await.says("V Corps");
    let report = club.post("line 3:").await;
    report.says("Press Status for your own report");
    assert_eq!(report.pinged(), [BRUNO]);
    let own = anna.press(&report, "Status").await;
    own.says("V Corps");
    let enemys = bruno.press(&report, "Status").await;
    assert_ne!(own.file(".png"), enemys.file(".png"));
    anna.ask("log").await.says("V Corps");
    let others = [
        bruno.ask("log").await,
        carla.ask("log").await,
        carla.ask("status").await,
        carla.press(&report, "Dice").await,
    ];
    for message in [report, enemys].iter().chain(&others) {
        assert!(
            !message.text().contains("Rodich") && !message.text().contains("Austrian V"),
            "{}",
            message.text()
        );
    }
}
