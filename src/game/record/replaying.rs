//! Plays a record again from its scenario, and holds each line to what the rules and dice give.

use super::asking::NOT_AS_SEALED;
use super::earlier::{Earlier, MOST_KEPT, recent_events};
use super::hidden::without_purposes;
use super::reading::UNLINKED;
use super::turn_order::TurnOrder;
use super::{
    Created, Ending, Entry, LONGEST_URL, Opened, Orders, Pending, RawJson, Record, RecordError,
    RecordLine, Rollback,
};
use crate::dice::{self, Hash, Links, MOST_DICE, Thrown};
use crate::game::board::Turn;
use crate::game::script::Detail;
use crate::game::state::{Held, held_commitment};
use crate::game::{Game, Recent, Scenario};
use crate::orders;
use crate::rules::Audience;
use serde_json::Value;
use std::sync::Arc;

/// A longer chain would let a forged `restored` line keep a verifier hashing.
const LONGEST_CHAIN: u32 = 1_000_000;

const LONGEST_ID: usize = 200;

/// The memory that recorded events may take beyond twice the replayed ones, for reworded reasons.
const SPARE_WEIGHT: usize = 1 << 20;

/// Finds the rule set that a record names, and reads its scenario.
pub type ScenarioLoader = fn(&Created) -> Result<Arc<dyn Scenario>, String>;

pub struct Replay<'a> {
    record: &'a Record<'a>,
    /// Without its recent events, which `standing` and `through` add.
    pub game: Game,
    length: u32,
    deck_secret: Option<Hash>,
    last_link: Hash,
    earlier: Earlier<'a>,
    /// The ending that the next line must declare.
    due: Option<Ending>,
    /// Held orders as they come out: their commitment, their key, and where they begin in `shown`.
    opening: Vec<(Hash, Hash, usize)>,
    /// The texts in which held orders have come out.
    shown: Vec<&'a str>,
    /// The held orders are known already, from the line that sealed them.
    rest_is_sealed: bool,
    pub opened: Opened,
    /// All that can be followed of a double-blind game without the deck secret. Its board then stays as it began.
    blind: Option<TurnOrder>,
}

impl<'a> Replay<'a> {
    /// The host may give the deck secret; anyone else gets it from the record once the game has ended.
    pub fn new(
        record: &'a Record<'a>,
        loader: ScenarioLoader,
        secret: Option<Hash>,
    ) -> Result<Self, RecordError> {
        let created = record.created()?;
        let wrong = |why: String| RecordError::new(1, &why);
        let scenario = loader(created).map_err(wrong)?;
        if created.length > LONGEST_CHAIN {
            return Err(wrong(format!("no chain has {} links", created.length)));
        }
        if created.game.len() > LONGEST_ID {
            return Err(wrong(format!("no game has an id of {} bytes", created.game.len())));
        }
        if created.witness.as_ref().is_some_and(|witness| witness.url.len() > LONGEST_URL) {
            return Err(wrong(format!("no witness has an address of over {LONGEST_URL} bytes")));
        }
        let shown = |(line, _): &(RecordLine, &str)| match line.entry {
            Entry::Ended { deck_secret, .. } => Some(deck_secret),
            _ => None,
        };
        let deck_secret = secret.or_else(|| record.lines.iter().find_map(shown));
        let deck_secret = deck_secret.filter(|secret| secret.previous() == created.deck_commitment);
        let commitments = [created.commitment, created.deck_commitment];
        let mut game = Game::new(scenario, created.game.clone(), commitments);
        (game.progress.host_key, game.progress.witness) =
            (created.host_key, created.witness.clone());
        Ok(Self {
            record,
            game,
            length: created.length,
            deck_secret,
            last_link: created.commitment,
            earlier: Earlier::new(record, MOST_KEPT),
            due: None,
            opening: Vec::new(),
            shown: Vec::new(),
            rest_is_sealed: false,
            opened: Opened::default(),
            blind: (created.fog && deck_secret.is_none()).then(TurnOrder::default),
        })
    }

    /// Whether the orders are hidden from this replay, so that the rules must wait for the game's end.
    pub fn is_blind(&self) -> bool {
        self.blind.is_some()
    }

    /// The lines played so far, opened where they can be.
    pub fn lines(&self) -> impl Iterator<Item = &RecordLine> {
        (1..=self.game.progress.lines).map(|number| self.opened.line(self.record, number))
    }

    /// The last of those.
    pub fn last_line(&self) -> &RecordLine {
        self.opened.line(self.record, self.game.progress.lines.max(1))
    }

    #[cfg(test)]
    pub fn keeping(self, most: usize) -> Self {
        Self { earlier: Earlier::new(self.record, most), ..self }
    }

    /// Checks and plays the next line, or finds that the record has ended.
    pub fn step(&mut self) -> Result<Option<&'a RecordLine>, RecordError> {
        let number = self.game.progress.lines + 1;
        let Some((line, text)) = self.record.lines.get(number as usize - 1) else {
            return self.record.unreadable.clone().map_or(Ok(None), Err);
        };
        self.play(line, text).map_err(|why| RecordError::new(number, &why))?;
        self.game.sealed(text);
        self.game.progress.recent = Recent::default();
        self.earlier.note(&self.game);
        Ok(Some(line))
    }

    /// The game after this many lines, or after all of them.
    pub fn through(mut self, lines: u32) -> Result<Game, RecordError> {
        while self.game.progress.lines < lines && self.step()?.is_some() {}
        Ok(self.standing())
    }

    /// The game after the lines played so far.
    pub fn standing(&self) -> Game {
        let mut game = self.game.clone();
        game.progress.recent = recent_events(self.record, &self.opened, game.progress.lines);
        game
    }

    fn play(&mut self, line: &'a RecordLine, text: &str) -> Result<(), String> {
        let progress = &self.game.progress;
        if line.prev != (progress.lines > 0).then_some(progress.seal) {
            return Err(UNLINKED.into());
        }
        if progress.ending.is_some() {
            return Err("it comes after the end of the game".into());
        }
        if self.due.is_some() && !matches!(line.entry, Entry::Ended { .. }) {
            return Err("the game was over, so the `ended` line should stand here".into());
        }
        let sealed_text = self.game.take_sealed(line)?;
        self.check_dice(line)?;
        if let Some(turn_order) = &mut self.blind {
            turn_order.follow(&*self.game.scenario, line)?;
        }
        let links = Links::Recorded(&line.throws, self.deck_secret);
        let made = match &line.entry {
            Entry::Orders(orders) if orders.hidden.is_some() != self.game.scenario.is_foggy() => {
                return Err("orders are hidden in a double-blind game, and in no other".into());
            }
            Entry::Orders(Orders { hidden: Some(hidden), .. }) if self.is_blind() => {
                hidden.bytes()?;
                self.game.table.as_ref().ok_or("orders come before the game has started")?;
                self.game.progress.dice.spent += line.throws.len() as u32;
                line.throws.len()
            }
            Entry::Rollback(_) if self.is_blind() => 0,
            Entry::Started { phrases, events } if self.game.table.is_none() => {
                let opened = self.game.open(phrases, links, line.witnessed_value());
                let (replayed, throws) = opened.map_err(hidden)?;
                self.compare(line, events, "", replayed, throws)?
            }
            Entry::Sealed(sealed) => {
                self.game.check_sealed(sealed)?;
                let sealed = (**sealed).clone();
                self.game.await_answer(Pending { sealed, line: text.to_owned(), at: line.at });
                0
            }
            Entry::Orders(orders) => self.orders(orders, line, sealed_text)?,
            entry => self.act(entry).map(|()| 0)?,
        };
        if let Some(throw) = line.throws.get(made) {
            return Err(format!(
                "throw {} is recorded, but the rules call for no such throw",
                throw.n
            ));
        }
        self.due = self.due.take().or_else(|| self.game.table.as_ref()?.ending());
        Ok(())
    }

    /// The numbers and the links. The values need the salt, and are checked as the rules throw them.
    fn check_dice(&mut self, line: &RecordLine) -> Result<(), String> {
        for (throw, n) in line.throws.iter().zip(self.game.progress.dice.spent + 1..) {
            if throw.n != n {
                return Err(format!(
                    "throw {} stands where throw {n} should: a throw was hidden or used twice",
                    throw.n
                ));
            }
            if throw.link.previous() != self.last_link || n > self.length {
                return Err(format!(
                    "the link of throw {n} is not the next in the chain that the host committed to: \
                     it was changed, or a throw was hidden"
                ));
            }
            if throw.values.len() > MOST_DICE {
                return Err(format!("throw {n} has more than {MOST_DICE} dice"));
            }
            self.last_link = throw.link;
            if self.game.table.is_some() {
                let (salt, witnessed) = (self.game.progress.dice.salt, line.witnessed_value());
                let values =
                    dice::values(throw.link, salt, witnessed, throw.values.len(), throw.sides);
                same_values(throw, &values)?;
            }
        }
        Ok(())
    }

    fn orders(
        &mut self,
        orders: &'a Orders,
        line: &RecordLine,
        sealed: Option<String>,
    ) -> Result<usize, String> {
        let table = self.game.table.as_ref().ok_or("orders come before the game has started")?;
        let seat = self.game.scenario.seat(&orders.side)?;
        let interrupts = self.game.progress.pending.is_some();
        let (turn, rest) = match table.resumable().filter(|_| !interrupts) {
            Some((waiting, rest)) if waiting == seat => {
                (Turn::Resumed(seat), self.rest_is_sealed.then_some(rest))
            }
            Some(_) => return Err("the other side's held orders should stand here".into()),
            None => (Turn::Fresh(seat), None),
        };
        if sealed.as_ref().zip(rest.as_ref()).is_some_and(|(sealed, rest)| sealed != rest) {
            return Err("these are not the orders that were held".into());
        }
        // What was sealed is played whole, or the host could cut it short on seeing the dice.
        let sealed = sealed.or(rest);
        let text = orders.text_under(self.deck_secret)?;
        let lines =
            orders::lines(sealed.as_deref().unwrap_or(&text)).map_err(|fault| fault.refusal.why)?;
        if let Some(fault) =
            table.rehearse_turn(turn, &lines, Detail::Events).err().iter().flatten().next()
        {
            let (side, order, why) = (&orders.side, &fault.text, &fault.refusal.why);
            return Err(format!("the {side} order \"{order}\" should have been refused. {why}"));
        }
        if let Turn::Resumed(_) = turn {
            self.open_held(orders)?;
        }
        let links = Links::Recorded(&line.throws, self.deck_secret);
        let ran = self.game.run(turn, &lines, links, line.witnessed_value());
        let (resolution, throws) = ran.map_err(hidden)?;
        if sealed.is_some() && resolution.text != orders.text {
            return Err(NOT_AS_SEALED.into());
        }
        if resolution.stopped {
            self.rest_is_sealed = sealed.is_some();
        }
        let made = self.compare(line, &orders.events, &text, resolution.events, throws)?;
        if resolution.text != text || resolution.stopped != orders.held.is_some() {
            return Err("its text is not the orders that ran".into());
        }
        let progress = &mut self.game.progress;
        progress.held = Held::by(orders, progress.lines + 1).or(progress.held);
        Ok(made)
    }

    /// Holds a line to what its replay gave, and says how many throws that made.
    fn compare(
        &mut self,
        line: &RecordLine,
        recorded: &RawJson,
        text: &str,
        events: Vec<Value>,
        throws: Vec<Thrown>,
    ) -> Result<usize, String> {
        let (scenario, made) = (&*self.game.scenario, throws.len());
        if !scenario.is_foggy() {
            same_throws(&line.throws, &throws)?;
            return same_events(scenario, recorded, events).map(|()| made);
        }
        same_throws(&line.throws, &without_purposes(&throws))?;
        same_events(scenario, recorded, scenario.events_for(&events, Audience::Public))?;
        if !self.is_blind() {
            self.opened.add((self.game.progress.lines + 1, line), text, &events, throws)?;
        }
        Ok(made)
    }

    /// Held orders may be stopped again, so their commitments are checked when the last line is out.
    fn open_held(&mut self, orders: &'a Orders) -> Result<(), String> {
        let changed = || "these are not the orders that were held".to_owned();
        match (self.game.progress.held.take().and_then(|held| held.commitment), orders.key) {
            (Some(commitment), Some(key)) => self.opening.push((commitment, key, self.shown.len())),
            (None, None) if orders.text.is_empty() => self.opening.clear(),
            _ => return Err(changed()),
        }
        self.shown.push(&orders.text);
        let true_to = |(commitment, key, from): (Hash, Hash, usize)| {
            let texts = self.shown[from..].iter().copied().filter(|text| !text.is_empty());
            held_commitment(key, &texts.collect::<Vec<_>>().join("\n")) == commitment
        };
        if orders.held.is_some() || self.opening.drain(..).all(true_to) {
            Ok(())
        } else {
            Err(changed())
        }
    }

    fn act(&mut self, entry: &Entry) -> Result<(), String> {
        match entry {
            Entry::Created(_) if self.game.progress.lines == 0 => {}
            Entry::Moderation(moderation) => self.due = self.game.ending_by(moderation)?,
            Entry::Rollback(Rollback { to, .. }) => {
                let target = self.record.lines.get((*to as usize).wrapping_sub(1));
                if target.is_some_and(|(line, _)| matches!(line.entry, Entry::Sealed(_))) {
                    return Err(format!(
                        "it returns to line {to}, whose sealed orders would be thrown for twice"
                    ));
                }
                let returned = self.earlier.roll_back(&mut self.game, *to, self.deck_secret);
                returned
                    .ok_or_else(|| format!("there is no position at line {to} to return to"))?;
                // Orders that were coming out are void, and will never be shown whole.
                self.opening.clear();
            }
            &Entry::Restored { n, link, ask } => {
                ask.map_or(Ok(()), |ask| self.game.pass_over_asks(ask))?;
                let steps =
                    n.checked_sub(self.game.progress.dice.spent).filter(|_| n <= self.length);
                if steps.map(|steps| link.back(steps)) != Some(self.last_link) {
                    return Err(format!("link {n} is not in the chain that the host committed to"));
                }
                self.last_link = link;
                self.game.forget_what_was_seen(n, self.deck_secret);
            }
            Entry::Ended { deck_secret, result } => {
                if deck_secret.previous() != self.game.progress.deck_commitment {
                    return Err("the deck secret is not the one that the host committed to".into());
                }
                if self.due.as_ref() != Some(result) {
                    return Err("the result is not what the lines before it give".into());
                }
                self.game.close(result.clone());
            }
            _ => return Err("a game is created and started only once".into()),
        }
        Ok(())
    }
}

fn hidden(purpose: String) -> String {
    format!("the rules call for a throw ({purpose}) that is not recorded")
}

fn same_values(throw: &Thrown, values: &[u32]) -> Result<(), String> {
    if throw.values == values {
        return Ok(());
    }
    Err(format!("throw {} shows {:?}, but its link gives {values:?}", throw.n, throw.values))
}

fn same_throws(recorded: &[Thrown], replayed: &[Thrown]) -> Result<(), String> {
    let told =
        |throw: &Thrown| format!("{}d{} for {}", throw.values.len(), throw.sides, throw.purpose);
    recorded.iter().zip(replayed).try_for_each(|(recorded, replayed)| {
        let (n, was, due) = (recorded.n, told(recorded), told(replayed));
        if was != due {
            return Err(format!(
                "throw {n} is recorded as \"{was}\", but the orders call for \"{due}\""
            ));
        }
        same_values(recorded, &replayed.values)
    })
}

/// Takes the field at `path` out of `due` wherever `was` has none.
fn excuse(was: &Value, due: &mut Value, path: &[&str]) {
    match (was, due, path) {
        (Value::Array(was), Value::Array(due), _) => {
            was.iter().zip(due).for_each(|(was, due)| excuse(was, due, path));
        }
        (Value::Object(was), Value::Object(due), [key]) if !was.contains_key(*key) => {
            due.shift_remove(*key);
        }
        (Value::Object(was), Value::Object(due), [key, rest @ ..]) => {
            if let (Some(was), Some(due)) = (was.get(*key), due.get_mut(*key)) {
                excuse(was, due, rest);
            }
        }
        _ => {}
    }
}

fn same_events(
    scenario: &dyn Scenario,
    recorded: &RawJson,
    mut replayed: Vec<Value>,
) -> Result<(), String> {
    let written = RawJson::of_list(&replayed);
    if recorded.text() == written.text() {
        return Ok(());
    }
    let recorded = recorded.parse_within(written.weight() * 2 + SPARE_WEIGHT);
    let recorded = recorded.map_err(|why| format!("its list of events was changed: {why}"))?;
    let recorded = recorded.as_array().ok_or("its events are not a list")?;
    // Only fields newer than the record are excused, or a forger could hide a fact by deleting it.
    for field in scenario.added_fields().iter().filter(|it| it.revision > scenario.revision()) {
        let pairs =
            recorded.iter().zip(&mut replayed).filter(|(was, _)| was["event"] == field.event);
        pairs.for_each(|(was, due)| excuse(was, due, field.path));
    }
    // The reason for a skipped line is prose, which a later version may word better.
    let same = |a: &Value, b: &Value| {
        a == b
            || ([a, b].iter().all(|event| event["event"] == "skipped") && a["order"] == b["order"])
    };
    let agreeing = recorded.iter().zip(&replayed).take_while(|(a, b)| same(a, b)).count();
    if agreeing == recorded.len().max(replayed.len()) {
        return Ok(());
    }
    let [was, due] =
        [recorded, &replayed].map(|events| events.get(agreeing).unwrap_or(&Value::Null));
    let mut path = Vec::new();
    let [was, due] = first_difference(was, due, &mut path).map(|value| match value {
        Value::Null => "nothing".to_owned(),
        value => value.to_string().chars().take(200).collect(),
    });
    let at = if path.is_empty() { String::new() } else { format!(", at `{}`,", path.join(".")) };
    Err(format!(
        "the orders or their results were changed: event {}{at} is recorded as {was}, but the rules give {due}",
        agreeing + 1
    ))
}

/// The smallest parts in which two values first differ, and the keys that lead to them.
fn first_difference<'a>(was: &'a Value, due: &'a Value, path: &mut Vec<String>) -> [&'a Value; 2] {
    let inner = match (was, due) {
        (Value::Object(was), Value::Object(due)) => {
            let mut pairs = due
                .iter()
                .map(|(key, due)| (key.clone(), was.get(key).unwrap_or(&Value::Null), due));
            pairs.find(|(_, was, due)| was != due)
        }
        (Value::Array(was), Value::Array(due)) if was.len() == due.len() => {
            let mut pairs = was
                .iter()
                .zip(due)
                .enumerate()
                .map(|(index, (was, due))| (index.to_string(), was, due));
            pairs.find(|(_, was, due)| was != due)
        }
        _ => None,
    };
    let Some((key, was, due)) = inner else { return [was, due] };
    path.push(key);
    first_difference(was, due, path)
}
