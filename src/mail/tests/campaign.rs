use super::*;

/// The cards under "Your cards", and those in the example, which are all that a letter says of a hand.
fn cards_named(letter: &Received) -> Vec<String> {
    let section = letter.text.split_once("Your cards\n").map_or("", |(_, rest)| rest);
    let listed = section.lines().take_while(|line| !line.is_empty());
    let listed = listed.filter_map(|line| line.strip_prefix("- ")?.split([':', '(']).next());
    let played = letter.example().into_iter().filter_map(|line| line.strip_prefix("play "));
    listed.chain(played).map(|card| card.trim().to_owned()).collect()
}

#[tokio::test]
async fn a_whole_campaign_by_mail_shows_neither_side_the_others_cards_or_code() {
    let post = Office::new().await;
    let game = post.room.invite(registry::bundled("garibaldi-1860").unwrap()).await;
    let mut sent = post.sent().await;
    let mut latest: [Option<Received>; 2] = [None, None];
    let mut codes: [Vec<String>; 2] = Default::default();
    let mut secrets_checked = 0;
    for message in 0.. {
        let state = post.room.referee.read_game(&game).await.unwrap();
        let hand = |seat: crate::rules::Seat| -> Vec<String> {
            serde_json::from_value(state.position(seat.into())["hand"].clone()).unwrap_or_default()
        };
        // A report tells of the last turn and this one, whose cards are on the table.
        let public = serde_json::to_string(&state.progress.recent).unwrap();
        for letter in sent {
            let seat = if letter.to == A { Seat::A } else { Seat::B };
            let (own, others) = (hand(seat), hand(seat.other()));
            codes[seat].extend(letter.code().map(str::to_owned));
            assert!(
                !codes[seat.other()]
                    .iter()
                    .any(|code| letter.text.contains(code) || letter.html.contains(code))
            );
            let named = cards_named(&letter);
            assert!(
                named.iter().all(|card| own.iter().any(|held| card.starts_with(held))),
                "{}",
                letter.text
            );
            // A name of one word may be an ordinary word too.
            let secret = |card: &&String| {
                card.contains(' ') && !own.contains(card) && !public.contains(*card)
            };
            for card in others.iter().filter(secret) {
                assert!(
                    !letter.says(card) && !letter.html.contains(card),
                    "{card} in {}",
                    letter.text
                );
                secrets_checked += 1;
            }
            latest[seat] = Some(letter);
        }
        if state.progress.ending.is_some() {
            break;
        }
        let mut letters = latest.iter().flatten();
        let (letter, orders) = match message {
            0 | 1 => (letters.nth(message).unwrap(), format!("join phrase {message}")),
            _ => {
                let letter = letters.find(|letter| !letter.example().is_empty()).unwrap();
                (letter, letter.example().join("\n"))
            }
        };
        sent = post.deliver(letter.answer(&orders, &format!("{message}@game.test")).unwrap()).await;
        assert!(!to(&sent, &letter.to).says("was refused"), "{orders}");
    }
    assert!(secrets_checked > 100);
    post.room.send(&game, Seat::A, "log\nstatus").await;
    super::reports::fits(&post.sent_raw().await[0]);
    assert!(post.room.verified(&game).await.contains(r#""by":"play""#));
}
