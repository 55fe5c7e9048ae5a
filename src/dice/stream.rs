//! From a link and the players' phrases to the values of dice.

use super::Hash;
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// The players' share in every throw. The phrases come in alphabetical order of side.
pub fn salt([first, second]: [&str; 2]) -> Hash {
    Hash::of(format!("{}\n{}", Hash::of(first), Hash::of(second)))
}

/// What `dice` dice of `sides` sides show on this link, with the witness's value if there is one.
pub fn values(
    link: Hash,
    salt: Hash,
    witnessed: Option<Hash>,
    dice: usize,
    sides: u32,
) -> Vec<u32> {
    let mut words = keyed(&match witnessed {
        Some(value) => format!("risorgimento/2/dice\n{link}\n{salt}\n{value}"),
        None => format!("risorgimento/1/dice\n{link}\n{salt}"),
    });
    (0..dice).map(|_| die(&mut words, sides)).collect()
}

/// The stream for shuffle `j` of a game's deck.
pub(super) fn for_shuffle(deck_secret: Hash, salt: Hash, j: u32) -> ChaCha20Rng {
    keyed(&format!("risorgimento/1/deck\n{deck_secret}\n{salt}\n{j}"))
}

/// Hides the orders of a double-blind game, or brings them back.
pub fn mask(bytes: &mut [u8], deck_secret: Hash, nonce: &str) {
    let mut stream = vec![0; bytes.len()];
    keyed(&format!("risorgimento/2/hidden\n{deck_secret}\n{nonce}")).fill_bytes(&mut stream);
    bytes.iter_mut().zip(stream).for_each(|(byte, mask)| *byte ^= mask);
}

fn keyed(text: &str) -> ChaCha20Rng {
    ChaCha20Rng::from_seed(Hash::of(text).bytes())
}

/// Skips the words past the last whole multiple of `sides`, which would favour low values.
pub(super) fn die(words: &mut impl Rng, sides: u32) -> u32 {
    let sides = sides.max(1);
    let last_fair = u32::MAX - sides.wrapping_neg() % sides;
    loop {
        let word = words.next_u32();
        if word <= last_fair {
            return word % sides + 1;
        }
    }
}
