//! What `verify` found, in words that a suspicious player understands.

use super::{Kind, Letter, Reading, Templates};
use crate::game::{RecordError, Verified};
use serde_json::json;

impl Templates {
    pub fn verdict(&self, verdict: &Result<Verified<'_>, RecordError>) -> anyhow::Result<Letter> {
        let verified = match verdict {
            Ok(verified) => verified,
            Err(RecordError { line, why }) => {
                return self.letter(Kind::Notice, "forged", json!({ "line": line, "why": why }));
            }
        };
        let told = |&(number, line)| json!({ "line": number, "told": self.record_log(&*verified.game.scenario, [line]) });
        let facts = json!({
            "throws": verified.throws,
            "cards": verified.game.progress.dice.drawn > 0,
            "cards_on_trust": verified.cards_on_trust,
            "luck": self.luck(&*verified.game.scenario, &verified.luck)?,
            "sealed_at": verified.sealed_at,
            "interventions": verified.interventions.iter().map(told).collect::<Vec<_>>(),
        });
        self.game_letter(
            Kind::Notice,
            "verified",
            Reading { game: &verified.game, reader: None },
            facts,
        )
    }
}
