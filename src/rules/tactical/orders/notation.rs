//! Chapter 10: orders as written: read with no board, and printed.

use crate::hex::pointy::Hex;
use crate::orders::{Name, Refusal, Word, Words};
use crate::rules::Timing;
use crate::rules::tactical::{Act, Board, FlagOrder, Order, RetreatOrder, StandingOrder, Task};

/// The words for one hex or several. Only a battlefield can tell where a place's name ends.
pub type Spots = Vec<Word>;

#[derive(Clone, Debug)]
pub enum Written {
    Play(Name),
    Move { general: bool, ends: Spots, unload: Option<Spots> },
    Attack { ends: Spots, others: Vec<Spots>, advance: bool },
    Special(Task, Spots),
    Unload(Spots),
    Retreat(Spots),
    Standing { rule: StandingOrder, general: bool, piece: Option<Spots> },
    Done,
}

impl Written {
    pub fn parse(words: &mut Words<'_>) -> Result<Self, Refusal> {
        let verb = words.next().map_or("", |word| word.key.as_str());
        let rest = |words: &mut Words<'_>| words.until(&[]).to_vec();
        if let Some(task) = Task::ALL.into_iter().find(|task| task.verb() == verb) {
            if task == Task::Snipe {
                words.eat("general");
            }
            return Ok(Self::Special(task, rest(words)));
        }
        Ok(match verb {
            "play" => Self::Play(Name::of(words.until(&[]))),
            "move" => Self::Move {
                general: words.eat("general"),
                ends: words.until(&["unload"]).to_vec(),
                unload: words.eat("unload").then(|| rest(words)),
            },
            "attack" => attack(words),
            "unload" => Self::Unload(rest(words)),
            "retreat" => Self::Retreat(rest(words)),
            "standing" => {
                let rule = standing(words)?;
                let only = words.eat("for");
                Self::Standing {
                    rule,
                    general: only && words.eat("general"),
                    piece: only.then(|| rest(words)),
                }
            }
            "done" => Self::Done,
            _ => return Err(Refusal::unreadable("That is not an order in this game.")),
        })
    }

    pub fn timing(&self) -> Timing {
        match self {
            Self::Play(_) => Timing::Firm,
            Self::Standing { .. } => Timing::Anytime,
            Self::Done => Timing::EndsTurn,
            _ => Timing::OnMove,
        }
    }
}

fn attack(words: &mut Words<'_>) -> Written {
    let mut advance = false;
    let mut spots = |words: &mut Words<'_>| {
        let spots = words.until(&["or", "advance", "and"]).to_vec();
        let mut ahead = words.clone();
        ahead.eat("and");
        if ahead.eat("advance") {
            (advance, *words) = (true, ahead);
        }
        spots
    };
    let ends = spots(words);
    let others = std::iter::from_fn(|| words.eat("or").then(|| spots(words))).collect();
    Written::Attack { ends, others, advance }
}

impl StandingOrder {
    pub const ALL: [(Self, [&'static str; 2]); 6] = [
        (Self::Retreat(RetreatOrder::Cover), ["retreat", "cover"]),
        (Self::Retreat(RetreatOrder::Near), ["retreat", "near"]),
        (Self::Retreat(RetreatOrder::Far), ["retreat", "far"]),
        (Self::Retreat(RetreatOrder::Ask), ["retreat", "ask"]),
        (Self::Flags(FlagOrder::Hold), ["flags", "hold"]),
        (Self::Flags(FlagOrder::Yield), ["flags", "yield"]),
    ];
}

fn standing(words: &mut Words<'_>) -> Result<StandingOrder, Refusal> {
    let typed = [(); 2].map(|()| words.next().map_or("", |word| word.key.as_str()));
    let found = StandingOrder::ALL.into_iter().find(|(_, written)| *written == typed);
    found.map(|(order, _)| order).ok_or_else(|| {
        Refusal::unreadable("That is not a standing order.").hint(
            "Write \"standing retreat\" with cover, near, far or ask, or \"standing flags\" with hold or yield.",
        )
    })
}

pub fn write(board: Board<'_>, order: &Order) -> String {
    let hexes = |hexes: &[Hex]| hexes.iter().map(|hex| format!(" {hex}")).collect::<String>();
    match &order.act {
        Act::Play { card, section } => {
            let section = section.map(|section| format!(" {}", section.name()));
            format!("play {}{}", board.field.numbers.card_name(*card), section.unwrap_or_default())
        }
        Act::Move { piece: named, to, unload } => {
            let verb = if unload.is_empty() { "" } else { " unload" };
            format!("move {} {to}{verb}{}", board.spell(*named), hexes(unload))
        }
        Act::Attack { piece, targets, advance } => {
            let targets: Vec<_> = targets.iter().map(|named| named.hex().to_string()).collect();
            let advance = if *advance { " advance" } else { "" };
            format!("attack {} {}{advance}", piece.hex(), targets.join(" or "))
        }
        Act::Special(task, named) => format!("{} {}", task.verb(), named.hex()),
        Act::Unload { train, onto } => format!("unload {}{}", train.hex(), hexes(onto)),
        Act::Retreat(end) => format!("retreat {end}"),
        Act::Standing { rule, piece: only } => {
            let words = StandingOrder::ALL.into_iter().filter(|(each, _)| each == rule);
            let words: String = words.map(|(_, words)| words.join(" ")).collect();
            let only = only.map(|(_, named)| format!(" for {}", board.spell(named)));
            format!("standing {words}{}", only.unwrap_or_default())
        }
        Act::Done => "done".to_owned(),
    }
}
