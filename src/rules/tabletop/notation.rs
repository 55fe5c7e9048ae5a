//! Reads a tabletop order. Facts come in any order; one that is stated twice is refused.

use super::{Action, Adjustment, Camp, Column, Order, rule};
use crate::dice::MOST_DICE;
use crate::orders::{Refusal, Word, Words};
use crate::rules::errata::{Mode, Side, WillLevel};
use regex::Regex;
use std::sync::LazyLock;

/// The largest count, amount of Will or die.
const LARGEST: u32 = 1_000_000;

const QUOTES: [char; 7] = ['"', '\'', '“', '„', '‘', '«', '”'];

/// A mail address, or a Discord account as its client writes a mention.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^\s@]@[^\s@]+\.\w|<@[!&]?[0-9]+>"));
static DICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]*) ?d ?([0-9]+)$"));
/// What stands between a die's sides and a number that ends the text, and that number.
static MODIFIER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[dD]\D*[0-9]+(\D+)([0-9]+)$"));
/// Whatever stands between the last word and the first number.
static SIGN: LazyLock<Regex> = LazyLock::new(|| pattern(r"([^\p{L}\p{N}]*)\p{N}"));
static PADDING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[\s\p{Cf}\p{M}:("]"#));
static MINUS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\p{Pd}−➖]+$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

pub fn parse(words: &mut Words<'_>) -> Result<Order, Refusal> {
    let verb = words.next().map_or("", |word| &word.key);
    if verb == "done" {
        return Ok(Order { action: Action::Done, purpose: None });
    }
    if verb == "note" {
        return Ok(Order { action: note(words.free_text())?, purpose: None });
    }
    let typed = words.clone().free_text();
    let stated = words.until(&["for"]);
    let facts = |rule, form| Facts { left: stated.iter().collect(), rule, form };
    let remark = words.clone();
    let before_remark = typed.strip_suffix(remark.clone().free_text()).unwrap_or(typed).trim();
    let table = |facts: Facts<'_>, reader: Reader| facts.read_before(remark, reader);
    let action = match verb {
        "march" => table(facts(rule::MARCH, "march forced units 8 staff"), march),
        "supply" => table(facts(rule::SUPPLY, "supply cf 7 city besieged"), supply),
        "rally" => table(facts(rule::RALLY, "rally will high"), rally),
        "front" => facts(rule::WILL, "front").read(|it| Ok(Action::Front { side: it.side() })),
        "loss" => facts(rule::LOSS, "loss 37 30%").read(loss),
        "will" => facts(rule::WILL, "will -5\", \"will +3\" or \"will set 50")
            .read(|facts| will(facts, typed)),
        _ => {
            facts(rule::ROLL, "roll 2d6\" or \"roll 1d6+2").read(|facts| roll(facts, before_remark))
        }
    }?;
    let purpose = words.eat("for").then(|| purpose(words.free_text())).transpose()?;
    Ok(Order { action, purpose })
}

fn purpose(typed: &str) -> Result<String, Refusal> {
    let text = typed.trim_start_matches([':', ',', ' ']).trim_end_matches(['.', ' ']);
    if text.is_empty() {
        return Err(Refusal::new(rule::PURPOSE, "Nothing follows \"for\".")
            .hint("Say on the same line what it is for, or leave out the \"for\"."));
    }
    if ADDRESS.is_match(text) {
        let why = "The text after \"for\" goes into the public record, so it may hold no address.";
        return Err(Refusal::new(rule::PURPOSE, why).hint("Leave out the address or mention."));
    }
    Ok(text.to_owned())
}

fn note(typed: &str) -> Result<Action, Refusal> {
    let text = typed.trim_start_matches([':', ',', ' ']);
    if !text.contains(char::is_alphanumeric) {
        return Err(Refusal::new(rule::NOTE, "Nothing follows \"note\".")
            .hint("Write the note on the same line, as in \"note V Corps to Custoza\"."));
    }
    if ADDRESS.is_match(text) {
        let why = "A note goes into the public record, so it may hold no address.";
        return Err(Refusal::new(rule::NOTE, why).hint("Leave out the address or mention."));
    }
    Ok(Action::Note(text.to_owned()))
}

type Reader = fn(&mut Facts<'_>) -> Result<Action, String>;

/// The words between the verb and `for` that have not been understood yet.
struct Facts<'a> {
    left: Vec<&'a Word>,
    rule: &'static str,
    form: &'static str,
}

impl Facts<'_> {
    fn read(
        mut self,
        reader: impl FnOnce(&mut Self) -> Result<Action, String>,
    ) -> Result<Action, Refusal> {
        let action = reader(&mut self).and_then(|action| match self.left.first() {
            Some(word) => Err(format!("\"{}\" does not fit in this order.", word.typed)),
            None => Ok(action),
        });
        action.map_err(|why| {
            let hint =
                format!("Write it like \"{}\", and put any remark after \"for\".", self.form);
            Refusal::new(self.rule, why).hint(hint)
        })
    }

    /// As `read`, but refuses a fact that comes after `for`, where the table would go without it.
    fn read_before(self, mut remark: Words<'_>, reader: Reader) -> Result<Action, Refusal> {
        let stated = self.left.clone();
        let action = Facts { left: stated.clone(), ..self }.read(reader)?;
        remark.next();
        let quoted = remark.clone().free_text().trim_start_matches([':', ' ']).starts_with(QUOTES);
        let mut all = Facts { left: stated.into_iter().chain(remark).collect(), ..self };
        if quoted || !reader(&mut all).is_ok_and(|with_remark| with_remark != action) {
            return Ok(action);
        }
        let why = "A word after \"for\" looks like a modifier, but there it would not count.";
        Err(Refusal::new(rule::PURPOSE, why).hint(format!(
            "Put modifiers before \"for\", as in \"{}\". If it is only a remark, put all that \
             follows \"for\" in quotation marks.",
            self.form
        )))
    }

    fn find(&self, keys: &[&str]) -> Option<usize> {
        self.left.iter().position(|word| keys.contains(&word.key.as_str()))
    }

    fn take(&mut self, keys: &[&str]) -> bool {
        self.find(keys).map(|at| self.left.remove(at)).is_some()
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&[&str], T)]) -> Option<T> {
        choices.iter().find(|(keys, _)| self.take(keys)).map(|(_, choice)| *choice)
    }

    fn side(&mut self) -> Option<Side> {
        let side = self.one_of(&[
            (&["austrian", "austrians", "austria"], Side::Austrian),
            (&["italian", "italians", "italy"], Side::Italian),
        ]);
        if side == Some(Side::Italian) {
            self.take(&["franco"]);
        }
        side
    }

    /// Takes the first number that is left.
    fn number(&mut self) -> Result<Option<u32>, String> {
        let at = self.left.iter().position(|word| word.key.bytes().all(|b| b.is_ascii_digit()));
        at.map(|at| number(&self.left.remove(at).typed)).transpose()
    }

    /// `units 8` or `8 units`.
    fn count(&mut self, keys: &[&str]) -> Result<Option<u32>, String> {
        if !self.take(keys) {
            return Ok(None);
        }
        let count = self.number()?.filter(|count| *count > 0);
        count.map(Some).ok_or_else(|| format!("\"{}\" needs a number from 1 up.", keys[0]))
    }
}

/// Goes by what was typed, since a word's key makes 12 of `½`.
fn number(typed: &str) -> Result<u32, String> {
    let number = PADDING.replace_all(typed, "").parse().ok().filter(|number| *number <= LARGEST);
    number.ok_or_else(|| format!("\"{typed}\" is not a whole number up to 1,000,000."))
}

fn march(facts: &mut Facts<'_>) -> Result<Action, String> {
    let mode = facts.one_of(&[
        (&["normal"], Mode::Normal),
        (&["forced"], Mode::Forced),
        (&["rail", "railroad"], Mode::Rail),
    ]);
    let units = facts.count(&["units", "unit"])?;
    Ok(Action::March(Column {
        mode: mode.unwrap_or_default(),
        units,
        staff: facts.take(&["staff"]),
    }))
}

fn supply(facts: &mut Facts<'_>) -> Result<Action, String> {
    let (fortress, besieged) = (facts.take(&["fortress", "fort"]), facts.take(&["besieged"]));
    // Only a city or a fortress can be besieged.
    let city = facts.take(&["city"]) || (besieged && !fortress);
    Ok(Action::Supply(Camp { cf: facts.count(&["cf", "cfs"])?, city, fortress, besieged }))
}

fn rally(facts: &mut Facts<'_>) -> Result<Action, String> {
    let level = facts.one_of(&[
        (&["high"], WillLevel::High),
        (&["low"], WillLevel::Low),
        (&["normal"], WillLevel::Normal),
    ]);
    if facts.take(&["will"]) && level.is_none() {
        return Err("Say whether Will is high, low or normal.".to_owned());
    }
    Ok(Action::Rally(level.unwrap_or_default()))
}

fn loss(facts: &mut Facts<'_>) -> Result<Action, String> {
    let marked = facts.find(&["%", "percent"]);
    facts.take(&["%", "percent"]);
    let percent_first = marked == Some(1) && facts.left.len() > 1;
    facts.take(&["cf", "cfs"]);
    facts.take(&["of", "at"]);
    let (Some(first), Some(second)) = (facts.number()?, facts.number()?) else {
        return Err("A loss needs the CFs and the percentage.".to_owned());
    };
    let (cf, percent) = if percent_first { (second, first) } else { (first, second) };
    if ![10, 20, 30, 40, 50].contains(&percent) {
        return Err(format!("The table has 10, 20, 30, 40 and 50 percent, not {percent}."));
    }
    Ok(Action::Loss { cf, percent })
}

/// The sign is read from `typed`, since a dash is not a word.
fn will(facts: &mut Facts<'_>, typed: &str) -> Result<Action, String> {
    let (side, set) = (facts.side(), facts.take(&["set"]));
    if set {
        facts.take(&["to"]);
    }
    let amount = facts.number()?.ok_or("\"will\" needs an amount.")? as i32;
    let sign = SIGN.captures(typed).and_then(|found| found.get(1)).map_or("", |it| it.as_str());
    let adjust = if set { Adjustment::To } else { Adjustment::By };
    let adjustment = match &*PADDING.replace_all(sign, "") {
        sign if MINUS.is_match(sign) => adjust(-amount),
        "+" | "＋" | "➕" => {
            facts.take(&["and", "＋"]);
            adjust(amount)
        }
        "" if facts.take(&["minus"]) => adjust(-amount),
        "" if set || facts.take(&["plus"]) => adjust(amount),
        "=" => Adjustment::To(amount),
        _ => return Err(format!("It is not clear whether {amount} is gained, lost or set.")),
    };
    Ok(Action::Will { side, adjustment })
}

/// As in `will`, the sign is read from `typed`.
fn roll(facts: &mut Facts<'_>, typed: &str) -> Result<Action, String> {
    let plain = DICE.is_match(&spelt(&facts.left));
    let modifier = match MODIFIER.captures(typed).filter(|_| !plain).map(|it| it.extract()) {
        Some((_, [sign, amount])) => modifier(facts, sign, amount)?,
        None => 0,
    };
    let typed = spelt(&std::mem::take(&mut facts.left));
    let (_, [dice, sides]) = DICE
        .captures(&typed)
        .ok_or("\"roll\" takes a number of dice, their sides, and one modifier at most.")?
        .extract();
    let dice = if dice.is_empty() { 1 } else { dice.parse().unwrap_or(usize::MAX) };
    if !(1..=MOST_DICE).contains(&dice) {
        return Err(format!("A throw has from 1 to {MOST_DICE} dice."));
    }
    match number(sides)? {
        ..2 => Err("A die has at least 2 sides.".to_owned()),
        sides => Ok(Action::Roll { dice, sides, modifier }),
    }
}

fn spelt(words: &[&Word]) -> String {
    let words: Vec<_> = words.iter().map(|word| PADDING.replace_all(&word.typed, "")).collect();
    words.join(" ").to_lowercase()
}

/// Takes a roll's modifier, which is its last word and any that spells the sign.
fn modifier(facts: &mut Facts<'_>, sign: &str, amount: &str) -> Result<i32, String> {
    let amount = number(amount)? as i32;
    facts.left.pop();
    facts.take(&["and", "＋", "plus", "minus"]);
    match PADDING.replace_all(sign, "").to_lowercase().trim_start_matches(',') {
        "+" | "＋" | "➕" | "plus" => Ok(amount),
        sign if sign == "minus" || MINUS.is_match(sign) => Ok(-amount),
        _ => Err(format!("It is not clear whether {amount} is added to the dice or taken off.")),
    }
}
