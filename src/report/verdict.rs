//! What `verify` found, in words that a suspicious player understands.

use super::luck::luck;
use super::{Kind, Letter, Templates};
use crate::game::{RecordError, Verified};
use crate::rules::Audience;
use serde_json::json;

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
    let told = |&(number, line)| json!({ "line": number, "told": templates.record_log(&*verified.game.scenario, [line], Audience::Public) });
    let facts = json!({
        "throws": verified.throws,
        "cards": verified.game.progress.dice.drawn > 0,
        "cards_on_trust": verified.cards_on_trust,
        "luck": luck(templates, &*verified.game.scenario, &verified.luck)?,
        "sealed_at": verified.sealed_at,
        "interventions": verified.interventions.iter().map(told).collect::<Vec<_>>(),
    });
    templates.game_letter(Kind::Notice, "verified", &verified.game, Audience::Public, facts)
}
