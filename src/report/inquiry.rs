//! Several files together: each game's fullest record is examined, and its other copies are held to it.

use super::findings::{Examination, in_brief};
use super::verdict::Verdict;
use super::{Block, Kind, Letter, Part, Templates};
use crate::game::record::{Found, Quoted, Relation};
use crate::game::{Record, RecordError};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::cmp::Reverse;

/// The record in one file.
#[derive(Clone, Copy)]
pub struct Copy<'a> {
    pub file: &'a str,
    pub record: &'a Record<'a>,
    /// At the foot of the report that it came in.
    pub seal: Option<&'a Quoted>,
}

/// One game, or one file that belongs to no game that verifies.
struct Case<'a> {
    chief: Copy<'a>,
    examination: Examination<'a>,
    others: Vec<(Copy<'a>, Option<RecordError>)>,
    seals: Vec<Quoted>,
}

pub struct Inquiry<'a> {
    cases: Vec<Case<'a>>,
}

impl Copy<'_> {
    fn game(&self) -> Option<&str> {
        self.record.created().ok().map(|created| created.game.as_str())
    }

    fn holds(&self, seal: &Quoted) -> bool {
        self.record.look_up(std::slice::from_ref(seal)).iter().all(Found::is_in_record)
    }

    fn facts(&self, fault: Option<&RecordError>) -> Value {
        json!({
            "file": self.file,
            "game": self.game(),
            "lines": self.record.lines.len(),
            "host_key": self.record.created().ok().and_then(|created| created.host_key),
            "fault": fault.map(|fault| json!({ "line": fault.line, "why": fault.why })),
        })
    }
}

impl<'a> Case<'a> {
    fn is_home_of(&self, copy: &Copy<'_>) -> bool {
        self.examination.verdict.is_ok() && self.chief.game() == copy.game()
    }

    /// For each copy, and for `letters/compared.txt`. Says too whether any is at odds with the chief.
    fn files(&self) -> (Vec<Value>, Option<u32>) {
        let mut files = vec![self.chief.facts(self.examination.verdict.as_ref().err())];
        let mut breach = None;
        for (copy, fault) in &self.others {
            let relation = self.chief.record.relation_to(copy.record, fault.as_ref());
            let mut facts = copy.facts(fault.as_ref());
            facts["compared"] = json!(relation);
            facts["with"] = files[0].clone();
            if let Relation::Parts { line, .. } = relation {
                let told =
                    |it: &Copy| Some(in_brief(line, &it.record.lines.get(line as usize - 1)?.0));
                facts["versions"] = json!([told(&self.chief), told(copy)]);
                breach = breach.or(relation.is_breach().then_some(line));
            }
            breach = breach.or(fault.as_ref().map(|fault| fault.line));
            files.push(facts);
        }
        (files, breach)
    }
}

impl<'a> Inquiry<'a> {
    /// Each of `seals` is looked for in every game, and is asked of the first if none has it.
    pub fn new(mut copies: Vec<Copy<'a>>, seals: &[Quoted]) -> Self {
        let is_signed = |it: &Copy| it.record.created().is_ok_and(|it| it.host_key.is_some());
        copies.sort_by_key(|copy| Reverse((is_signed(copy), copy.record.lines.len())));
        let (mut cases, mut faulty): (Vec<Case>, _) = (Vec::new(), Vec::new());
        let case =
            |chief, examination| Case { chief, examination, others: Vec::new(), seals: Vec::new() };
        for copy in copies {
            match cases.iter_mut().find(|case| case.is_home_of(&copy)) {
                Some(home) if home.chief.record.begins_with(copy.record) => {
                    home.others.push((copy, None))
                }
                Some(home) => home.others.push((copy, Examination::of(copy.record).verdict.err())),
                None => {
                    let new = case(copy, Examination::of(copy.record));
                    if new.examination.verdict.is_ok() { cases.push(new) } else { faulty.push(new) }
                }
            }
        }
        for case in faulty {
            match cases.iter_mut().find(|home| home.is_home_of(&case.chief)) {
                Some(home) => home.others.push((case.chief, case.examination.verdict.err())),
                None => cases.push(case),
            }
        }

        for case in &mut cases {
            // A copy that parts from the chief with its own seal is told as a parting.
            let others = case.others.iter().map(|(copy, _)| copy);
            let agreeing = others.filter(|it| case.chief.record.begins_with(it.record));
            let own = agreeing.chain([&case.chief]).filter_map(|copy| copy.seal.cloned());
            case.seals = own.collect();
        }
        for seal in seals {
            let is_named = |case: &Case| {
                seal.label.as_ref().is_some_and(|it| case.chief.game() == Some(&it.0))
            };
            let home = cases
                .iter()
                .position(|case| cases.len() == 1 || is_named(case) || case.chief.holds(seal));
            if let Some(case) = cases.get_mut(home.unwrap_or(0)) {
                case.seals.push(seal.clone());
            }
        }
        Self { cases }
    }

    /// The fullest record of each game, those that verify first.
    pub fn chiefs(&self) -> impl Iterator<Item = &Examination<'a>> {
        self.cases.iter().map(|case| &case.examination)
    }

    pub fn verdict(&self, templates: &Templates) -> Result<Verdict> {
        let verdicts =
            self.cases.iter().map(|case| case.examination.verdict(templates, &case.seals));
        let mut verdicts = verdicts.collect::<Result<Vec<_>>>()?;
        let (files, breaches): (Vec<_>, Vec<_>) = self.cases.iter().map(Case::files).unzip();
        let files = files.concat();
        if files.len() < 2 {
            return verdicts.pop().context("no record was given");
        }

        let scenario = self.cases[0].examination.verdict.as_ref().ok().map(|it| &*it.game.scenario);
        let failed = verdicts.iter().find(|verdict| !verdict.is_valid());
        let facts = json!({
            "files": files,
            "games": self.cases.len(),
            "failed": failed.is_some(),
            "questioned": verdicts.iter().any(|it| it.json["questions"][0].is_object()),
            "sides": scenario.map_or(json!({}), |it| it.by_side(|seat| &it.heading().sides[seat].name)),
        });
        let head = templates.letter(Kind::Notice, "compared", facts)?;
        let mut json = match breaches.into_iter().flatten().next() {
            Some(line) => Verdict::failure(Letter::default(), line, &head.headline).json,
            None => failed.unwrap_or(&verdicts[0]).json.clone(),
        };
        json["files"] = files.into();
        let mut letter = head;
        for (case, verdict) in self.cases.iter().zip(verdicts) {
            let title = Block::Heading(super::one_line(case.chief.file));
            letter.body.append(Part::Answer, [vec![title], verdict.letter.whole()].concat());
        }
        Ok(Verdict { letter, json })
    }
}
