use super::*;
use rand_chacha::rand_core::TryRng;
use serde_json::{Value, from_value, json};

fn vectors() -> (Value, Secrets, Dice) {
    let vectors: Value =
        serde_json::from_str(include_str!("../../tests/fixtures/dice-vectors.json")).unwrap();
    let hash = |key: &str| from_value::<Hash>(vectors[key].clone()).unwrap();
    let secrets = Secrets {
        chain: Chain::ending_in(hash("last_link")),
        deck: hash("deck_secret"),
        key: None,
    };
    let dice = Dice::new(salt([0, 1].map(|i| vectors["phrases"][i].as_str().unwrap())));
    (vectors, secrets, dice)
}

#[test]
fn the_commitments_and_the_salt_match_the_vectors() {
    let (vectors, secrets, dice) = vectors();
    assert_eq!(json!(LENGTH), vectors["length"]);
    assert_eq!(json!(secrets.chain.commitment()), vectors["commitment"]);
    assert_eq!(json!(secrets.chain.link(LENGTH)), vectors["last_link"]);
    assert_eq!(secrets.chain.link(LENGTH + 1), None);
    assert_eq!(json!(secrets.deck.previous()), vectors["deck_commitment"]);
    assert_eq!(json!(dice.salt), vectors["salt"]);
}

#[test]
fn throws_match_the_vectors() {
    let (vectors, secrets, mut dice) = vectors();
    let expected = vectors["throws"].as_array().unwrap();
    let mut luck = Committed::new(&mut dice, Links::Host(&secrets));
    for throw in expected {
        let dice = throw["values"].as_array().unwrap().len();
        luck.throw(dice, from_value(throw["sides"].clone()).unwrap(), format_args!("a test"));
    }
    let mut thrown = json!(luck.finish().unwrap());
    for throw in thrown.as_array_mut().unwrap() {
        throw.as_object_mut().unwrap().remove("for");
    }
    assert_eq!(thrown, vectors["throws"]);
}

#[test]
fn the_deck_and_then_its_discards_are_shuffled_as_in_the_vectors() {
    let (vectors, secrets, mut dice) = vectors();
    let mut luck = Committed::new(&mut dice, Links::Host(&secrets));
    luck.new_deck(&(0..10).rev().map(Card).collect::<Vec<_>>());
    for shuffle in vectors["shuffles"].as_array().unwrap() {
        let mut names = Vec::new();
        for _ in 0..10 {
            let Drawn::Card(card) = luck.draw() else { panic!("the deck is short") };
            luck.discard(card);
            names.push(&shuffle["cards"][usize::from(card.0)]);
        }
        assert_eq!(json!(names), shuffle["result"]);
    }
}

#[test]
fn every_link_hashes_to_the_one_before_across_the_kept_links() {
    let chain = vectors().1.chain;
    for n in [1, 499, 500, 501, 19_999, LENGTH] {
        assert_eq!(chain.link(n).map(Hash::previous), chain.link(n - 1));
    }
}

#[test]
fn a_die_skips_the_words_that_would_favour_low_values() {
    struct Words(std::array::IntoIter<u32, 3>);
    impl TryRng for Words {
        type Error = std::convert::Infallible;
        fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
            Ok(self.0.next().unwrap())
        }
        fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
            unreachable!("dice read 32 bits at a time")
        }
        fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Self::Error> {
            unreachable!("dice read 32 bits at a time")
        }
    }
    // 2^32 mod 6 is 4, so the top four words are skipped and the fifth is a six.
    let words = [u32::MAX, u32::MAX - 3, u32::MAX - 4];
    assert_eq!(stream::die(&mut Words(words.into_iter()), 6), 6);
    assert_eq!(stream::die(&mut Words(words.into_iter()), 4), 4);
}
