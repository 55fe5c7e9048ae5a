//! What `verify` found, in words that a suspicious player understands.

use super::luck::luck;
use super::{Kind, Letter, Templates};
use crate::game::{RecordError, Verified};
use crate::rules::Audience;
use serde_json::json;

/// So many acts are told, in so many characters each. The rest are counted.
const MOST_ACTS: usize = 1_000;
const LONGEST_ACT: usize = 2_000;

pub fn verdict(
    templates: &Templates,
    verdict: &Result<Verified<'_>, RecordError>,
) -> anyhow::Result<Letter> {
    let verified = match verdict {
        Ok(verified) => verified,
        Err(RecordError { line, why }) => {
            return templates.letter(Kind::Notice, "forged", json!({ "line": line, "why": why }));
        }
    };
    let told = |&(number, line)| {
        let mut told = templates.record_log(&*verified.game.scenario, [line], Audience::Public);
        if let Some((end, _)) = told.char_indices().nth(LONGEST_ACT) {
            told.replace_range(end.., "…");
        }
        json!({ "line": number, "told": told })
    };
    let mut acts: Vec<_> = verified.interventions.iter().take(MOST_ACTS).map(told).collect();
    // As an act, so that a club's own wording of the verdict shows it too.
    if let Some(rest @ [(line, _), ..]) = verified.interventions.get(MOST_ACTS..) {
        let told = templates.render("more_acts.txt", json!({ "count": rest.len() }))?;
        acts.push(json!({ "line": line, "told": told }));
    }
    let facts = json!({
        "throws": verified.throws,
        "cards": verified.game.progress.dice.drawn > 0,
        "cards_on_trust": verified.cards_on_trust,
        "luck": luck(templates, &*verified.game.scenario, &verified.luck)?,
        "host_key": verified.host_key,
        "witness": verified.witness,
        "passed_over_asks": verified.passed_over_asks,
        "unanswered_ask": verified.unanswered_ask,
        "sealed_at": verified.sealed_at,
        "interventions": acts,
    });
    templates.game_letter(Kind::Notice, "verified", &verified.game, Audience::Public, facts)
}
