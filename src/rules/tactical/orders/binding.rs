//! From the names in an order to cards, pieces and hexes.

use super::spelling;
use crate::hex::pointy::Hex;
use crate::orders::{Name, Refusal, Word, key, nearest};
use crate::rules::tactical::rule::{A_TURN, BOARD, ORDERS};
use crate::rules::tactical::{Act, Board, Order, Section, Side, Task, Written};
use smallvec::SmallVec;

pub fn bind(board: Board<'_>, side: Side, notation: &Written) -> Result<Order, Refusal> {
    let piece = |hex| board.named(hex, false);
    let act = match notation {
        Written::Play(name) => card(board, name)?,
        Written::Move { general, ends, unload } => {
            let [from, to] =
                exactly(board, ends, "the piece's hex and where it ends", "move c7 c6")?;
            let unload = unload.as_ref().map(|words| hexes(board, words)).transpose()?;
            Act::Move {
                piece: board.named(from, *general),
                to,
                unload: unload.unwrap_or_default().into(),
            }
        }
        Written::Attack { ends, others, advance } => {
            let [from, at] =
                exactly(board, ends, "the attacker's hex and the target's", "attack c6 c4")?;
            let mut targets = SmallVec::from_slice(&[piece(at)]);
            for words in others {
                let [other] =
                    exactly(board, words, "one hex after each \"or\"", "attack c6 c4 or d4")?;
                targets.push(piece(other));
            }
            Act::Attack { piece: piece(from), targets, advance: *advance }
        }
        Written::Special(task, words) => {
            let [hex] = exactly(board, words, "one hex", &format!("{} f6", task.verb()))?;
            Act::Special(*task, board.named(hex, *task == Task::Snipe))
        }
        Written::Unload(words) => match hexes(board, words)?.split_first() {
            Some((train, onto)) => Act::Unload { train: piece(*train), onto: onto.into() },
            None => return Err(misshapen("the train's hex", "unload f5")),
        },
        Written::Retreat(words) => {
            let [end] = exactly(board, words, "one hex, where the retreat ends", "retreat c7")?;
            Act::Retreat(end)
        }
        Written::Standing { rule, general, piece } => {
            let one = |words: &Vec<Word>| {
                exactly(board, words, "one hex after \"for\"", "standing retreat far for c6")
            };
            let hex = piece.as_ref().map(one).transpose()?;
            Act::Standing {
                rule: *rule,
                piece: hex.map(|[hex]| (board.position.battle, board.named(hex, *general))),
            }
        }
        Written::Done => Act::Done,
    };
    Ok(Order { side, act })
}

fn card(board: Board<'_>, name: &Name) -> Result<Act, Refusal> {
    let numbers = &board.field.numbers;
    let plain = numbers.card_named(&name.key).map(|card| (card, None));
    let with_section = Section::ALL.into_iter().find_map(|section| {
        Some((numbers.card_named(name.key.strip_suffix(section.name())?)?, Some(section)))
    });
    if let Some((card, section)) = plain.or(with_section) {
        return Ok(Act::Play { card, section });
    } else if name.key.is_empty() {
        return Err(misshapen("a card", "play probe left"));
    }
    // The hint comes from the whole deck, never from the hand.
    let names = || numbers.cards().map(|card| numbers.card_name(card).as_str());
    let begun: Vec<_> = names().filter(|each| key(each).starts_with(&name.key)).collect();
    let hint = match (begun.is_empty(), nearest(&name.typed, names())) {
        (false, _) => format!("Did you mean {}?", spelling::either(begun)),
        (true, Some(meant)) => format!("Did you mean {meant}?"),
        (true, None) => "\"status\" shows you your hand.".to_owned(),
    };
    Err(Refusal::new(A_TURN, format!("There is no card \"{}\".", name.typed)).hint(hint).hopeless())
}

pub fn exactly<const N: usize>(
    board: Board<'_>,
    words: &[Word],
    what: &str,
    form: &str,
) -> Result<[Hex; N], Refusal> {
    hexes(board, words)?.try_into().map_err(|_| misshapen(what, form))
}

/// Reads hexes and places, the longest name first.
fn hexes(board: Board<'_>, mut words: &[Word]) -> Result<Vec<Hex>, Refusal> {
    let mut hexes = Vec::new();
    while let Some(first) = words.first() {
        let pairs =
            first.key.as_bytes().chunks(2).map(|pair| Hex::parse(str::from_utf8(pair).ok()?));
        let mut taken = 1;
        if let Some(run) = pairs.collect::<Option<Vec<_>>>() {
            hexes.extend(run);
        } else if first.key != "to" {
            let spelt = |n: usize| Some((n, spot(board, &key(&Name::of(&words[..n]).typed))?));
            let found = (1..=words.len().min(20)).rev().find_map(spelt);
            let (n, hex) = found.ok_or_else(|| unknown(board, words))?;
            hexes.push(hex);
            taken = n;
        }
        words = &words[taken..];
    }
    Ok(hexes)
}

fn place_names(board: Board<'_>) -> impl Iterator<Item = (&str, Hex)> {
    board.field.places.iter().flat_map(|place| {
        std::iter::once(&place.name).chain(&place.also).map(|name| (name.as_str(), place.at))
    })
}

fn spot(board: Board<'_>, wanted: &str) -> Option<Hex> {
    let place = || place_names(board).find(|(name, _)| key(name) == wanted).map(|(_, at)| at);
    Hex::parse(wanted).or_else(place)
}

fn unknown(board: Board<'_>, words: &[Word]) -> Refusal {
    let is_name =
        |word: &&Word| word.key != "to" && !word.key.contains(|c: char| c.is_ascii_digit());
    let length = words.iter().take_while(is_name).count();
    let typed = Name::of(&words[..length.max(1)]).typed;
    if length == 0 {
        return Refusal::new(BOARD, format!("There is no hex \"{typed}\"."))
            .hint("Rows are 1 to 9; odd rows run from a to m, and even rows from a to l.")
            .hopeless();
    }
    let pieces = || {
        board.position.on_board().filter_map(|(p, at)| Some((board.field.name(p.id)?.as_str(), at)))
    };
    let close = |names: Vec<(&str, Hex)>| {
        let meant = nearest(&typed, names.iter().map(|(name, _)| *name))?;
        names.iter().find(|(name, _)| *name == meant).map(|(name, at)| (name.to_string(), *at))
    };
    let hint = match (close(place_names(board).collect()), close(pieces().collect())) {
        (Some((place, at)), Some((piece, hex))) => {
            format!("Did you mean {place} ({at})? Name a piece by its hex: {piece} is at {hex}.")
        }
        (Some((place, at)), _) => format!("Did you mean {place} ({at})?"),
        (_, Some((piece, at))) => format!("Name a piece by its hex: {piece} is at {at}."),
        _ => "Name pieces and targets by their hexes, as in \"attack c6 c4\".".to_owned(),
    };
    Refusal::new(ORDERS, format!("\"{typed}\" is not a hex or a place here.")).hint(hint).hopeless()
}

fn misshapen(what: &str, form: &str) -> Refusal {
    Refusal::new(ORDERS, format!("This order needs {what}."))
        .hint(format!("For example: \"{form}\"."))
        .hopeless()
}
