//! What `verify` found in one record, in words that a suspicious player understands.

use super::blocks::clipped;
use super::findings::Examination;
use super::luck::luck;
use super::{Block, Kind, Letter, Part, Templates};
use crate::game::record::{Found, MOST_UNDOINGS, Quoted};
use crate::game::{RecordError, Verified};
use crate::rules::Audience;
use anyhow::Result;
use serde_json::{Value, json};

/// So many acts are told, in so many characters each. The rest are counted.
const MOST_ACTS: usize = MOST_UNDOINGS;
const LONGEST_ACT: usize = 2_000;

pub struct Verdict {
    pub letter: Letter,
    /// For a script. If it is not `valid`, it has a `line` and a `why`.
    pub json: Value,
}

impl Verdict {
    pub fn is_valid(&self) -> bool {
        self.json["valid"] == true
    }

    /// Sets another letter at its head, and its own headline becomes a paragraph.
    pub fn put_first(&mut self, head: Letter) {
        let headline = Block::Text(std::mem::replace(&mut self.letter.headline, head.headline));
        self.letter.body.prepend(Part::News, [head.body.blocks(), vec![headline]].concat());
    }

    pub(super) fn failure(letter: Letter, line: u32, why: &str) -> Self {
        Self { letter, json: json!({ "valid": false, "line": line, "why": why }) }
    }
}

impl Examination<'_> {
    /// If any seals are given, the record must have them all, and one must be a line's own.
    pub fn verdict(&self, templates: &Templates, seals: &[Quoted]) -> Result<Verdict> {
        let verified = match &self.verdict {
            Ok(verified) => verified,
            Err(fault) => return self.faulty(templates, fault),
        };
        let found = self.record.look_up(seals);
        let sealed_at = found.iter().filter_map(Found::sealed_line).max();
        let with_digits = |(seal, found): (&Quoted, &Found)| {
            let mut told = json!(found);
            told["given"] = clipped(&seal.digits, 70).into();
            told
        };
        let told: Vec<_> = seals.iter().zip(&found).map(with_digits).collect();
        let is_borne_out = sealed_at.is_some() && found.iter().all(Found::is_in_record);
        let mut verdict = if seals.is_empty() || is_borne_out {
            self.sound(templates, verified, sealed_at)?
        } else {
            let (game, facts) = (&verified.game, json!({ "seals": told }));
            let letter =
                templates.game_letter(Kind::Notice, "unsealed", game, Audience::Public, facts)?;
            let why = letter.headline.clone();
            Verdict::failure(letter, game.progress.lines, &why)
        };
        verdict.json["seals"] = told.into();
        Ok(verdict)
    }

    fn faulty(&self, templates: &Templates, fault: &RecordError) -> Result<Verdict> {
        let RecordError { line, why } = fault;
        // The referee begins every line so, and a program that tidies JSON may not.
        let is_rewritten =
            self.record.lines.first().is_some_and(|(_, text)| !text.starts_with(r#"{"type":"c"#));
        let is_damaged = self.record.created().is_err() || self.record.is_damaged_at(fault);
        let facts = json!({ "line": line, "why": why, "unlinked": fault.is_unlinked(), "rewritten": is_rewritten });
        let name = if is_damaged { "damaged" } else { "forged" };
        Ok(Verdict::failure(templates.letter(Kind::Notice, name, facts)?, *line, why))
    }

    fn sound(
        &self,
        templates: &Templates,
        verified: &Verified<'_>,
        sealed_at: Option<u32>,
    ) -> Result<Verdict> {
        let (game, findings) = (&verified.game, self.findings(templates, verified)?);
        let told = |&(number, line)| {
            let told = templates.record_log(&*game.scenario, [line], Audience::Public);
            let undoing = findings.undoings.binary_search_by_key(&number, |it| it.line);
            let undoing = undoing.ok().map(|index| &findings.undoings[index]);
            json!({
                "line": number,
                "told": clipped(&told, LONGEST_ACT),
                "is_free": undoing.is_some_and(|it| it.is_free),
                "details": undoing.map_or(&[][..], |it| &it.sentences),
            })
        };
        let mut acts: Vec<_> = verified.interventions.iter().take(MOST_ACTS).map(told).collect();
        // As an act, so that a club's own wording of the verdict shows it too.
        if let Some(rest @ [(line, _), ..]) = verified.interventions.get(MOST_ACTS..) {
            let told = templates.render("more_acts.txt", json!({ "count": rest.len() }))?;
            acts.push(json!({ "line": line, "told": told, "is_free": false, "details": [] }));
        }
        let mut json = json!({
            "throws": verified.throws,
            "cards_on_trust": verified.cards_on_trust,
            "rules_wait": verified.rules_wait,
            "sealed_at": sealed_at,
            "host_key": verified.host_key,
            "witness": verified.witness,
            "passed_over_asks": verified.passed_over_asks,
            "unanswered_ask": verified.unanswered_ask,
        });
        let mut facts = json.clone();
        facts["cards"] = (game.progress.dice.drawn > 0).into();
        facts["luck"] = luck(templates, &*game.scenario, &verified.luck)?.into();
        facts["interventions"] = acts.into();
        facts["scenario"] = findings.scenario.into();
        let letter =
            templates.game_letter(Kind::Notice, "verified", game, Audience::Public, facts)?;
        let lines: Vec<_> = verified.interventions.iter().map(|(line, _)| line).collect();
        json["valid"] = true.into();
        json["game"] = json!(game.progress.id);
        json["lines"] = game.progress.lines.into();
        json["seal"] = json!(game.progress.seal);
        json["result"] = json!(game.progress.ending);
        json["luck"] = game.scenario.by_side(|seat| &verified.luck[seat]);
        json["interventions"] = json!(lines);
        json["scenario"] = json!(self.origin);
        json["questions"] = self.questions(verified).into();
        let mut verdict = Verdict { letter, json };
        // Apart, so that no club's older wording can leave them out.
        if verified.rules_wait {
            let waiting = templates.blocks("verdict/rules_wait.txt", json!({}))?;
            verdict.letter.body.prepend(Part::News, waiting);
        }
        if !findings.questions.is_empty() {
            let facts = json!({ "questions": findings.questions });
            verdict.put_first(templates.letter(Kind::Notice, "questioned", facts)?);
        }
        Ok(verdict)
    }
}
