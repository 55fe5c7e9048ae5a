//! How many taps a turn takes, from the report to the last Confirm. A button is one, and a drop-down two.

use crate::club::{ANNA, BRUNO, Club};
use crate::member::Member;
use crate::stand_in::Message;

struct Thumb<'a> {
    player: &'a Member,
    screen: Message,
    taps: usize,
}

impl Thumb<'_> {
    async fn tap(&mut self, label: &str) {
        let is_button = self.screen.button(label).is_some();
        self.taps += if is_button { 1 } else { 2 };
        self.screen = match is_button {
            true => self.player.press(&self.screen, label).await,
            false => self.player.pick(&self.screen, label).await,
        };
    }

    fn first(&self, fits: impl Fn(&str) -> bool) -> Option<String> {
        self.screen.choices().into_iter().find(|it| fits(it)).map(str::to_owned)
    }

    async fn finish(mut self) -> usize {
        if self.screen.button("End the turn").is_some() {
            self.tap("End the turn").await;
        }
        self.tap("Confirm").await;
        self.screen.says("carried out");
        self.taps
    }
}

#[tokio::test]
async fn a_custoza_turn_in_which_every_force_marches_takes_30_taps_at_most() {
    let club = Club::open("").await;
    let game = club.begin("custoza-1866", [("austrian", ANNA), ("italian", BRUNO)]).await;
    for (player, forces) in game.players.iter().zip([5, 7]) {
        let mut thumb = Thumb { player, screen: club.report(&game.id).await, taps: 0 };
        thumb.tap("Take my turn").await;
        while let Some(force) = thumb.first(|it| it.starts_with("March ")) {
            thumb.tap(&force).await;
            // The dearest way: every Staff marker is spent, and each hex is the last in a drop-down.
            if thumb.screen.button("Staff: no").is_some() {
                thumb.tap("Staff: no").await;
            }
            while thumb.screen.button("More choices").is_some() {
                thumb.tap("More choices").await;
            }
            let dearest = |it: &&str| thumb.screen.button(it).is_none();
            let choices = thumb.screen.choices();
            let last = choices.iter().copied().rfind(dearest).unwrap_or(choices[0]).to_owned();
            thumb.tap(&last).await;
        }
        let taps = thumb.finish().await;
        let given = club.lines(&game.id).await.pop().unwrap()["text"].as_str().unwrap().to_owned();
        assert_eq!((given.matches("march ").count(), given.matches(" staff").count()), (forces, 2));
        assert!(given.ends_with("done"));
        println!("Custoza, {forces} forces: {taps} taps");
        assert!(taps <= 30, "{taps} taps");
    }
}

#[tokio::test]
async fn a_calatafimi_turn_in_which_three_units_move_takes_11_taps_at_most() {
    let is_hex = |it: &str| it.len() == 2 && it.ends_with(|sign: char| sign.is_ascii_digit());
    // One who can reach more than 15 hexes has them in a drop-down, for a tap more.
    let generals = ["Garibaldi", "Bixio", "Sforza", "Landi"];
    let club = Club::open("").await;
    for card in ["attack left", "attack center", "attack right"] {
        let file = club.dealt_only(card, include_str!("../../scenarios/calatafimi.toml"));
        let game = club.begin(&file, [("bourbon", ANNA), ("garibaldini", BRUNO)]).await;
        for player in &game.players {
            let mut thumb = Thumb { player, screen: club.report(&game.id).await, taps: 0 };
            thumb.tap("Take my turn").await;
            thumb.tap(&format!("Play {card}")).await;
            let mut moved = Vec::new();
            while moved.len() < 3 {
                let is_unmoved = |at: &str| is_hex(at) && !moved.iter().any(|to| to == at);
                let is_fresh = |it: &str| {
                    let (at, who) = it.split_once(' ').unwrap_or_default();
                    is_unmoved(at) && !generals.contains(&who)
                };
                if let Some(piece) = thumb.first(is_fresh) {
                    thumb.tap(&piece).await;
                }
                let Some(to) = thumb.first(|it| it.starts_with("To ")) else { break };
                thumb.tap(&to).await;
                moved.push(to["To ".len()..].to_owned());
            }
            let taps = thumb.finish().await;
            println!("Calatafimi, {card}, {} pieces: {taps} taps", moved.len());
            // The Bourbons have only two units on their right.
            let units = if (card, player.id) == ("attack right", ANNA) { 2 } else { 3 };
            assert!(moved.len() == units && taps <= 11, "{card}: {taps} taps for {moved:?}");
        }
    }
}
