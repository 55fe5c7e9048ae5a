//! A person's line as a strict order: its words are put in the strict grammar's terms, which checks them.

use super::{Position, Tabletop, notation, rule};
use crate::orders::phrasing::{
    Clause, Gap, NoNames, Term, Terms, Unclear, clauses, is_padding, raise_doubts,
};
use crate::orders::{Line, nearest};
use crate::rules::errata::Side;
use crate::rules::{Phrasing, Seat};
use regex::Regex;
use std::sync::LazyLock;

/// Each word that means something, and the others that mean the same.
const FACTS: &[(&str, &str)] = &[
    ("march", "marches marching move moves movement"),
    ("supply", "supplies"),
    ("rally", "rallies rallying"),
    ("front", "fronts"),
    ("loss", "losses casualties"),
    ("will", "nw"),
    ("dice", ""),
    ("die", ""),
    ("forced", "force"),
    ("rail", "railroad railway train"),
    ("normal", ""),
    ("staff", "staffed"),
    ("units", "unit"),
    ("cf", "cfs factors"),
    ("city", ""),
    ("fortress", "fort"),
    ("besieged", "siege"),
    ("high", ""),
    ("low", ""),
    ("%", "percent pct"),
    ("austrian", "austrians austria austrias"),
    ("italian", "italians italy italys piedmontese"),
    ("enemy", "enemys opponents opponent your"),
    ("set", "becomes"),
    ("gain", "gains add adds increase increases raise raises rises plus up"),
    (
        "lose",
        "loses subtract deduct reduce reduces lower lowers decrease decreases drop drops falls minus down off",
    ),
];
/// These say nothing beside the name of a table.
const IDLE: &str = "roll rolls rolling throw throws check checks tries gimme test table result on with at in of by to \
    from is are now me us do give get need needs national level marker under point points and take \
    takes change adjust calculate apply work whats what distant other franco goes sided attempt try strength";
const NUMBERS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];

static DICE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[0-9]*d[0-9]+$").expect("a fixed pattern"));
/// A number run together with what it counts, or with a sign.
static GLUED: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
    [
        (r"(?i)\b([0-9]+)(cfs?|units?)\b", "$1 $2"),
        (r"(?i)\b(cfs?|units?|will|nw)([0-9]+)\b", "$1 $2"),
        (r"(^|[\s(:\p{L}]|[dD][0-9]+)[-−–]([0-9])", "$1 minus $2"),
        (r"\+\s?([0-9])", " plus $1"),
        (r"(=|->|→)\s*([0-9]+)\b", " to $2"),
    ]
    .map(|(pattern, word)| (Regex::new(pattern).expect("a fixed pattern"), word))
});
static RECORDED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(?:for the (?:record|log)|please note(?: that)?)\b[:,]?\s+(.+)")
        .expect("a fixed pattern")
});
static PURPOSE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\bfor\b").expect("a fixed pattern"));
static LAST_CLAUSE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(,|\.\s|\band\b|\bthen\b)").expect("a fixed pattern"));

impl Phrasing for Tabletop {
    type Actor = ();

    fn clauses(&self, position: &Position, seat: Seat, text: &str) -> Result<Vec<Clause>, Unclear> {
        let closing = |text: &str| {
            let read = clauses(&Terms::of_order(text).ok()?, 0, None, &NoNames(position.turn));
            read.ok().filter(|all| all.iter().all(|clause| matches!(clause, Clause::Done)))
        };
        if let Some(clauses) = closing(text) {
            return Ok(clauses);
        }
        if let Some(note) = RECORDED.captures(text) {
            return Ok(vec![Clause::OneOf(vec![format!("note {}", &note[1])])]);
        }
        let split =
            |sign: regex::Match<'_>| Some((&text[..sign.start()], closing(&text[sign.end()..])?));
        let (text, end) = LAST_CLAUSE.find_iter(text).find_map(split).unwrap_or((text, Vec::new()));
        raise_doubts(&Terms::of_order(&text.replace("What is", "").replace("what is", ""))?)?;

        let order = |text: &str| order(text, seat.into()).map(|it| Clause::OneOf(vec![it]));
        let two = |sign: regex::Match<'_>| {
            Some([order(&text[..sign.start()]).ok()?, order(&text[sign.end()..]).ok()?])
        };
        let first = match order(text) {
            Ok(only) => vec![only],
            Err(unclear) => {
                LAST_CLAUSE.find_iter(text).take(10).find_map(two).ok_or(unclear)?.into()
            }
        };
        Ok(first.into_iter().chain(end).collect())
    }
}

fn fact(key: &str) -> Option<&'static str> {
    let means =
        |(word, others): &&(&str, &str)| *word == key || others.split(' ').any(|it| it == key);
    FACTS.iter().find(means).map(|(word, _)| *word)
}

/// The words of an order that count, in the strict grammar's terms.
#[derive(Clone, Default)]
struct Facts {
    words: Vec<String>,
    /// What it names besides, which says what the order is for.
    subject: Vec<String>,
}

fn order(text: &str, side: Side) -> Result<String, Unclear> {
    let mut first = None;
    if PURPOSE.find_iter(text).any(|it| it.start() == 0 || text[it.end()..].trim().is_empty()) {
        return Err(Unclear::shapeless(
            "\"for\" needs an order before it, and a purpose after it.",
        ));
    }
    // In "roll for supply for Vicenza", only the second "for" leads to the purpose.
    let cuts = PURPOSE.find_iter(text).take(2).map(|it| (&text[..it.start()], &text[it.end()..]));
    for (stated, purpose) in cuts.chain([(text, "")]) {
        let read = Facts::read(stated).and_then(|mut facts| {
            let mut parts: Vec<_> = purpose.split_inclusive([',', ':', '(']).collect();
            // Facts may follow the purpose, after a comma.
            while let Some(more) = parts
                .iter()
                .skip(1)
                .next_back()
                .and_then(|it| Facts::read(it).ok())
                .filter(|it| it.subject.is_empty())
            {
                facts.words.extend(more.words);
                parts.pop();
            }
            let order = facts.write(side, parts.concat().trim_matches([' ', ',', ':', '(']))?;
            let line = Line::new(1, &order);
            notation::parse(&mut line.words()).map(|_| order).map_err(Unclear::Refused)
        });
        match read {
            Ok(order) => return Ok(order),
            Err(Unclear::Refused(refusal)) if refusal.rule == rule::PURPOSE => {
                return Err(Unclear::Refused(refusal));
            }
            // "Roll for" has said nothing yet.
            Err(_)
                if first.is_none() && stated.split_whitespace().count() < 2 && stated != text => {}
            Err(unclear) => first = first.or(Some(unclear)),
        }
    }
    Err(first.unwrap_or_else(|| Unclear::shapeless("This line names no table and no dice.")))
}

impl Facts {
    fn read(text: &str) -> Result<Self, Unclear> {
        let unglued = |text: String, (sign, word): &(Regex, &str)| {
            sign.replace_all(&text, *word).into_owned()
        };
        let line = Terms::new(&GLUED.iter().fold(text.to_owned(), unglued));
        let (mut facts, mut terms) = (Self::default(), &line.all[..]);
        let is_journey = line.all.iter().any(|it| it.key == "to" && it.gap == Gap::Space)
            && line.all.iter().any(|it| matches!(fact(&it.key), Some("march" | "forced" | "rail")));
        while let [term, rest @ ..] = terms {
            let next = rest.first().map_or("", |it| it.key.as_str());
            let is_auxiliary = term.key == "will"
                && term.start > 0
                && ["roll", "throw", "march", "rally", "move", "force", "check"].contains(&next);
            let counted =
                NUMBERS.iter().position(|it| *it == term.key).map(|at| (at + 1).to_string());
            let mut length = 1;
            if let Some(word) = fact(&term.key).filter(|_| !is_auxiliary) {
                facts.words.push(word.to_owned());
            } else if (term.is_number() && !(is_journey && term.key.len() == 4))
                || DICE.is_match(&term.key)
            {
                facts.words.push(term.key.clone());
            } else if let Some(number) = counted {
                facts.words.push(number);
            } else if ["to", "from", "at", "in", "via"].contains(&term.key.as_str())
                && !facts.subject.is_empty()
                && rest.first().is_some_and(|it| is_name(it, is_journey))
            {
                facts.subject.push(term.typed.clone());
            } else if term.key == "to" && rest.first().is_some_and(Term::is_number) {
                facts.words.push("set".to_owned());
            } else if is_auxiliary
                || term.key == "for"
                || IDLE.split_whitespace().any(|it| it == term.key)
            {
            } else if let Some(padding) =
                is_padding(terms).filter(|_| !["corps", "division"].contains(&next))
            {
                length = padding;
            } else if is_name(term, is_journey)
                || (!facts.subject.is_empty()
                    && ["corps", "division", "brigade"].contains(&term.key.as_str()))
            {
                facts.subject.push(term.typed.clone());
            } else {
                let near = slip(term).map(|word| format!("\"{word}\""));
                return Err(Unclear::Unknown {
                    word: term.typed.clone(),
                    near,
                    is_first: term.start == 0,
                });
            }
            terms = &terms[length..];
        }
        Ok(facts)
    }

    fn take(&mut self, word: &str) -> bool {
        let count = self.words.len();
        self.words.retain(|it| it != word);
        self.words.len() < count
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|it| it == word)
    }

    fn write(mut self, side: Side, purpose: &str) -> Result<String, Unclear> {
        if self.take("enemy") {
            self.words.push(side.enemy().id().to_owned());
        }
        let is_pace = self.has("forced") || self.has("rail");
        let table = ["march", "supply", "rally", "front"]
            .into_iter()
            .find(|it| self.has(it) || (*it == "march" && is_pace));
        let order = match table {
            Some(table) => {
                // The table throws its own die, and "cf = 6" sets nothing.
                for word in [table, "die", "d6", "1d6", "set"] {
                    self.take(word);
                }
                if table != "front"
                    && self.take(side.id())
                    && self.subject.is_empty()
                    && purpose.is_empty()
                {
                    self.subject.push(side.id().to_owned());
                }
                format!("{table} {}", self.words.join(" "))
            }
            None if self.has("%") => {
                self.take("loss");
                self.take("lose");
                format!("loss {}", self.words.join(" "))
            }
            None if !self.subject.is_empty() && !self.words.iter().any(|it| it.contains('d')) => {
                let why = format!("\"{}\" is not an order in this game.", self.subject.join(" "));
                return Err(Unclear::shapeless(why));
            }
            None if self.take("will") => self.will()?,
            None => self.roll()?,
        };
        let subject = self.subject.join(" ");
        let purpose = [subject.as_str(), purpose].into_iter().filter(|it| !it.is_empty());
        let purpose: String = purpose.map(|it| format!(" for {it}")).collect();
        Ok(format!("{}{purpose}", order.trim()))
    }

    fn will(&mut self) -> Result<String, Unclear> {
        let [set, gain, lose] = ["set", "gain", "lose"].map(|word| self.take(word));
        let (amount, whose): (Vec<_>, Vec<_>) =
            self.words.iter().partition(|it| it.parse::<u32>().is_ok());
        let whose: String = whose.iter().map(|word| format!(" {word}")).collect();
        match (&amount[..], set, gain, lose) {
            ([amount], true, ..) => Ok(format!("will{whose} set {amount}")),
            ([amount], _, true, false) => Ok(format!("will{whose} +{amount}")),
            ([amount], _, false, true) => Ok(format!("will{whose} -{amount}")),
            _ => Err(Unclear::shapeless("It is not clear what Will is gained, lost or set.")),
        }
    }

    fn roll(&self) -> Result<String, Unclear> {
        let mut words: Vec<_> = self.words.iter().map(String::as_str).collect();
        let modifier = match words[..] {
            [.., sign @ ("gain" | "lose"), amount] => {
                format!("{}{amount}", if sign == "gain" { '+' } else { '-' })
            }
            _ => String::new(),
        };
        words.truncate(words.len() - if modifier.is_empty() { 0 } else { 2 });
        let dice = match words[..] {
            ["die"] => "1d6".to_owned(),
            [dice] | [dice, "dice" | "die"] if DICE.is_match(dice) => dice.to_owned(),
            [count, sides] if sides.starts_with('d') && DICE.is_match(sides) => {
                format!("{count}{sides}")
            }
            [count, "dice" | "die"] | [count, "6", "dice" | "die"] => format!("{count}d6"),
            _ => {
                return Err(Unclear::shapeless("This line names no table, and no number of dice."));
            }
        };
        Ok(format!("roll {dice}{modifier}"))
    }
}

/// The fact for which a word may be a slip.
fn slip(term: &Term) -> Option<&'static str> {
    nearest(&term.key, FACTS.iter().map(|(word, _)| *word).chain(["roll"]))
}

/// Whether a word can only name a force or a place. A misspelt fact must never pass for one.
fn is_name(term: &Term, is_journey: bool) -> bool {
    let is_capital = term.typed.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
    let is_word = term.typed.chars().any(char::is_alphanumeric) && fact(&term.key).is_none();
    is_word
        && (is_capital || is_journey)
        && slip(term).is_none()
        && (!term.is_number() || term.key.len() == 4)
}
