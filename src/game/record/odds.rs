//! The exact distribution of a sum of dice, by convolution.

/// Chances below this are cut from either end, which keeps a long sum narrow.
const NEGLIGIBLE: f64 = 1e-18;

/// The multiplications that one figure may take.
const MOST_WORK: usize = 1_000_000_000;

/// The chance of each total from `least` up.
#[derive(Clone, Debug)]
pub struct Odds {
    least: u64,
    chances: Vec<f64>,
}

/// What is left of `MOST_WORK`, so that no record can keep a verifier multiplying.
pub struct WorkBudget(usize);

impl Default for WorkBudget {
    fn default() -> Self {
        Self(MOST_WORK)
    }
}

impl Odds {
    /// The total of no dice.
    pub fn nothing() -> Self {
        Self { least: 0, chances: vec![1.0] }
    }

    pub fn of_die(faces: [u32; 6]) -> Self {
        Self::gathered(faces.map(|worth| (worth.into(), 1.0 / 6.0)))
    }

    fn gathered(totals: impl IntoIterator<Item = (u64, f64)>) -> Self {
        let mut chances = Vec::new();
        for (total, chance) in totals {
            chances.resize(chances.len().max(total as usize + 1), 0.0);
            chances[total as usize] += chance;
        }
        Self::trimmed(0, chances)
    }

    fn trimmed(least: u64, mut chances: Vec<f64>) -> Self {
        let counts = |chance: &f64| *chance > NEGLIGIBLE;
        chances.truncate(chances.iter().rposition(counts).map_or(0, |last| last + 1));
        let cut = chances.drain(..chances.iter().position(counts).unwrap_or(0)).count();
        Self { least: least + cut as u64, chances }
    }

    pub fn totals(&self) -> impl Iterator<Item = (u64, f64)> {
        (self.least..).zip(self.chances.iter().copied())
    }

    pub fn plus(&self, other: &Self, budget: &mut WorkBudget) -> Option<Self> {
        let mut sums = vec![0.0; self.chances.len() + other.chances.len()];
        for (offset, &chance) in other.chances.iter().enumerate().filter(|(_, it)| **it > 0.0) {
            budget.0 = budget.0.checked_sub(self.chances.len())?;
            for (sum, own) in sums[offset..].iter_mut().zip(&self.chances) {
                *sum += chance * own;
            }
        }
        Some(Self::trimmed(self.least + other.least, sums))
    }

    /// The sum of `count` like this one.
    pub fn times(&self, count: usize, budget: &mut WorkBudget) -> Option<Self> {
        if count == 0 {
            return Some(Self::nothing());
        }
        let half = self.times(count / 2, budget)?;
        let doubled = half.plus(&half, budget)?;
        if count % 2 == 1 { doubled.plus(self, budget) } else { Some(doubled) }
    }

    /// Each total divided, and rounded down.
    pub fn divided(&self, divisor: u32) -> Self {
        Self::gathered(self.totals().map(|(total, chance)| (total / u64::from(divisor), chance)))
    }

    pub fn mean(&self) -> f64 {
        self.totals().map(|(total, chance)| total as f64 * chance).sum()
    }

    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        self.totals().map(|(total, chance)| (total as f64 - mean).powi(2) * chance).sum()
    }

    pub fn chance_of(&self, wanted: impl Fn(u64) -> bool) -> f64 {
        let chances = self.totals().filter(|(total, _)| wanted(*total));
        chances.fold(0.0, |sum, (_, chance)| sum + chance).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn ten_dice_that_hit_on_half_their_faces_follow_the_binomial() {
        let odds = Odds::of_die([1, 1, 0, 0, 1, 0]).times(10, &mut WorkBudget::default()).unwrap();
        assert!((odds.chance_of(|hits| hits <= 2) - 56.0 / 1024.0).abs() < 1e-12);
        assert!((odds.mean() - 5.0).abs() < 1e-12);
    }

    #[test]
    fn a_sum_that_is_too_much_work_is_given_up() {
        assert!(Odds::of_die([1, 2, 3, 4, 5, 6]).times(1000, &mut WorkBudget(10_000)).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(32) })]

        #[test]
        fn the_odds_agree_with_counting_every_way_that_the_dice_can_fall(
            a in proptest::array::uniform6(0..9u32),
            b in proptest::array::uniform6(0..9u32),
            limit in 0..20u64,
        ) {
            let budget = &mut WorkBudget::default();
            let halved = Odds::of_die(a).times(3, budget).unwrap().divided(2);
            let odds = halved.plus(&Odds::of_die(b), budget).unwrap();
            let total = |way: usize| (a[way % 6] + a[way / 6 % 6] + a[way / 36 % 6]) / 2 + b[way / 216];
            let ways = (0..1296).filter(|way| u64::from(total(*way)) <= limit).count();
            prop_assert!((odds.chance_of(|total| total <= limit) - ways as f64 / 1296.0).abs() < 1e-12);
        }
    }
}
