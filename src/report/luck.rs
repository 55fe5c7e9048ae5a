//! Each side's luck in plain words, and the figures for its charts.

use super::Templates;
use crate::game::{Scenario, Score, SideLuck};
use crate::rules::Seat;
use serde::Serialize;
use serde_json::{Value, json};

/// The most columns in the chart of what fair dice would score.
const COLUMNS: u64 = 48;

/// Past this, a chance is told only as less than one in so many.
const RAREST: f64 = 1e6;

/// How a score compares with fair dice.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Judgement {
    /// No die could have changed it.
    Certain,
    Par,
    /// `one_in` is missing beyond `RAREST`.
    Low {
        one_in: Option<u64>,
    },
    High {
        one_in: Option<u64>,
    },
    Unknown,
}

impl Judgement {
    fn of(at_most: Option<f64>, at_least: Option<f64>) -> Self {
        let Some((at_most, at_least)) = at_most.zip(at_least) else { return Self::Unknown };
        let tail = at_most.min(at_least);
        let one_in = (tail * RAREST >= 1.0).then(|| roughly(1.0 / tail));
        match one_in {
            _ if tail > 1.0 - 1e-9 => Self::Certain,
            Some(..=2) => Self::Par,
            _ if at_most < at_least => Self::Low { one_in },
            _ => Self::High { one_in },
        }
    }
}

/// To two figures at most.
fn roughly(number: f64) -> u64 {
    let unit = 10u64.pow((number as u64).max(10).ilog10() - 1);
    (number / unit as f64).round() as u64 * unit
}

/// What fair dice would score, as columns of height up to 1, with the one that holds the real score.
fn chart(score: &Score) -> Option<Value> {
    let odds = score.odds.as_ref()?;
    let peak = odds.totals().map(|(_, chance)| chance).fold(0.0, f64::max);
    let likely = odds.totals().filter(|(_, chance)| *chance > peak / 500.0);
    let (least, most) = likely
        .fold((score.scored, score.scored), |(a, b), (total, _)| (total.min(a), total.max(b)));
    let span = (most - least + 1).div_ceil(COLUMNS);
    let column = |total: u64| ((total - least) / span) as usize;
    let mut heights = vec![0.0; column(most) + 1];
    for (total, chance) in odds.totals().filter(|(total, _)| (least..=most).contains(total)) {
        heights[column(total)] += chance;
    }
    let tallest = heights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let heights: Vec<_> = heights.iter().map(|it| (it / tallest * 100.0).round() / 100.0).collect();
    let real = column(score.scored);
    (least < most)
        .then(|| json!({ "least": least, "most": most, "heights": heights, "real": real }))
}

/// The luckier side, and by how many standard deviations of the gap between two sides.
pub(super) fn luckier(fortunes: &[SideLuck; 2]) -> Option<(Seat, f64)> {
    let gap = (fortunes[0].above_par() - fortunes[1].above_par()) / std::f64::consts::SQRT_2;
    (gap != 0.0).then_some((if gap > 0.0 { Seat::A } else { Seat::B }, gap.abs()))
}

/// For `letters/verified.txt` and the replay page; nothing until a die has been thrown.
pub(super) fn luck(
    templates: &Templates,
    scenario: &dyn Scenario,
    fortunes: &[SideLuck; 2],
) -> anyhow::Result<Option<Value>> {
    let dice = |fortune: &SideLuck| fortune.faces.iter().sum::<u64>();
    if fortunes.iter().all(|fortune| dice(fortune) == 0 && fortune.other_dice == 0) {
        return Ok(None);
    }
    let sentences = |name: &str, facts: Value| {
        let text = templates.render(name, facts)?;
        anyhow::Ok(text.lines().map(str::to_owned).filter(|it| !it.is_empty()).collect::<Vec<_>>())
    };
    let told = |score: &Score| {
        let judgement = Judgement::of(score.at_most, score.at_least);
        let facts = json!({ "score": score, "judgement": judgement });
        let words = sentences("luck/score.txt", facts)?.join(" ");
        anyhow::Ok(json!({ "words": words, "scored": score.scored, "chart": chart(score) }))
    };
    let side = |seat: Seat| {
        let (fortune, name) = (&fortunes[seat], &scenario.heading().sides[seat].name);
        let facts = json!({ "name": name, "dice": dice(fortune), "others": fortune.other_dice });
        anyhow::Ok(json!({
            "name": name,
            "words": sentences("luck/side.txt", facts)?.join(" "),
            "dice": dice(fortune),
            "faces": fortune.faces,
            "scores": fortune.scores.iter().map(told).collect::<anyhow::Result<Vec<_>>>()?,
        }))
    };
    let notes = sentences("luck/notes.txt", json!({ "rules": scenario.rules() }))?;
    let (seat, gap) = luckier(fortunes).unwrap_or((Seat::A, 0.0));
    let name = &scenario.heading().sides[seat].name;
    let facts = json!({ "name": name, "gap": gap, "rules": scenario.rules() });
    let luckier = sentences("luck/luckier.txt", facts)?.join(" ");
    let sides = [side(Seat::A)?, side(Seat::B)?];
    Ok(Some(json!({ "luckier": luckier, "sides": sides, "notes": notes })))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Measure;

    fn told(dice: usize, at_most: f64, at_least: f64) -> String {
        let (at_most, at_least) = (Some(at_most), Some(at_least));
        let measure = Measure::Hits;
        let score = Score {
            measure,
            dice,
            scored: 3,
            expected: 4.5,
            variance: 1.0,
            at_most,
            at_least,
            odds: None,
        };
        let facts = json!({ "score": score, "judgement": Judgement::of(at_most, at_least) });
        crate::report::one_line(&Templates::bundled().render("luck/score.txt", facts).unwrap())
    }

    #[test]
    fn a_chance_is_told_as_one_game_in_so_many() {
        for (at_most, at_least, words) in [
            (0.254, 0.9, "About one game in four is this unlucky"),
            (0.999, 0.00437, "About one game in 230 is this lucky"),
            (0.0, 1.0, "Fewer than one game in a million is this unlucky"),
            (0.45, 0.7, "That is about par."),
            (1.0, 1.0, "No die could have changed that."),
        ] {
            let told = told(90, at_most, at_least);
            assert!(told.starts_with("Hits: 3 scored, 4.5 expected, from 90 dice."), "{told}");
            assert!(told.contains(words) && !told.contains("so few"), "{told}");
        }
    }

    #[test]
    fn one_sentence_says_who_has_been_luckier_and_a_single_die_does_not_outweigh_many() {
        let score = |dice: usize, scored: u64| {
            let (expected, variance) = (dice as f64 / 2.0, dice as f64 / 4.0);
            let (measure, at_most, at_least) = (Measure::Hits, None, None);
            Score { measure, dice, scored, expected, variance, at_most, at_least, odds: None }
        };
        let side = |scores| SideLuck { faces: [9; 6], other_dice: 0, scores };
        let scenario = crate::registry::bundled("calatafimi").unwrap();
        for (bourbons, garibaldini, words) in [
            (vec![score(100, 53), score(1, 1)], 50, "Neither side"),
            (vec![score(100, 58)], 49, "The Bourbons have been somewhat luckier"),
            (vec![score(100, 42)], 58, "The Garibaldini have been clearly luckier"),
        ] {
            let fortunes = [side(bourbons), side(vec![score(100, garibaldini)])];
            let told = luck(&Templates::bundled(), &*scenario, &fortunes).unwrap().unwrap();
            assert!(told["luckier"].as_str().unwrap().starts_with(words), "{}", told["luckier"]);
        }
    }

    #[test]
    fn a_handful_of_dice_is_said_to_prove_little() {
        assert!(told(9, 0.254, 0.9).contains("With so few dice"));
    }
}
