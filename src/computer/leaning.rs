//! How one candidate for a turn departs from the heuristics' own judgement.

use crate::dice::Seeded;

/// The first is the whole army's, and its pieces share the rest.
const GENES: usize = 32;

/// A gene for the army and one for each piece. The default departs in nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Leaning([Gene; GENES]);

/// Stands for a set of whims, of which 0 has none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Gene(u16);

impl Leaning {
    /// Most pieces are left alone, since most departures are for the worse.
    pub fn random(rng: &mut Seeded) -> Self {
        Self(std::array::from_fn(|i| {
            let departs = rng.below(100) < if i == 0 { 75 } else { 35 };
            Gene(if departs { rng.below(1 << 16) as u16 } else { 0 })
        }))
    }

    /// Each gene from one parent or the other.
    pub fn crossed(self, other: Self, rng: &mut Seeded) -> Self {
        Self(std::array::from_fn(|i| [self, other][rng.below(2)].0[i]))
    }

    pub fn of_army(&self) -> Gene {
        self.0[0]
    }

    pub fn of_piece(&self, piece: usize) -> Gene {
        self.0[1 + piece % (GENES - 1)]
    }
}

impl Gene {
    /// From -1 to 1, and always the same for one matter, such as caution, and one case of it, such as a hex.
    pub fn whim(self, matter: u8, case: usize) -> f32 {
        if self.0 == 0 {
            return 0.0;
        }
        let key = (case as u64) << 24 | u64::from(matter) << 16 | u64::from(self.0);
        f32::from(scramble(key) as i16) / 32768.0
    }

    /// From a half to two, or so.
    pub fn factor(self, matter: u8, case: usize) -> f32 {
        let root = 1.0 + 0.4 * self.whim(matter, case);
        root * root
    }
}

/// SplitMix64's step. The standard hasher may change between releases, and games must repeat.
pub fn scramble(key: u64) -> u64 {
    let key = key.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}
