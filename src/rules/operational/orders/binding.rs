//! From the names in an order to forces, units and hexes.

use super::notation;
use super::spelling::{self, listed};
use crate::hex::flat::Hex;
use crate::orders::{Name, Refusal, Word, key, nearest};
use crate::rules::errata::Side;
use crate::rules::operational::fog::scout;
use crate::rules::operational::play::march::fix_route;
use crate::rules::operational::play::standing;
use crate::rules::operational::{
    Action, AttackOrder, Board, Force, MarchOrder, Muster, Operational, UnitId, Units, Written,
    WrittenMarch, rule,
};
use smol_str::SmolStr;

/// Things by id and by full name. Words are matched one by one, so that `I V` is never `IV`.
struct Directory<'a, T> {
    entries: Vec<Entry<'a, T>>,
}

struct Entry<'a, T> {
    thing: T,
    id: &'a str,
    spellings: [Vec<String>; 2],
}

impl<'a, T: Copy> Directory<'a, T> {
    fn new(things: impl Iterator<Item = (T, &'a str, &'a str)>) -> Self {
        let entry =
            |(thing, id, name)| Entry { thing, id, spellings: [id, name].map(spelling::words) };
        Self { entries: things.map(entry).collect() }
    }

    /// The one with this id, or else all with this full name.
    fn matches(&self, words: &[Word]) -> Vec<&Entry<'a, T>> {
        let by = |kind: usize| -> Vec<_> {
            let typed = || words.iter().map(|word| &word.key);
            self.entries.iter().filter(|entry| typed().eq(&entry.spellings[kind])).collect()
        };
        Some(by(0)).filter(|found| !found.is_empty()).unwrap_or_else(|| by(1))
    }

    fn find(&self, words: &[Word]) -> Option<T> {
        match self.matches(words).as_slice() {
            [only] => Some(only.thing),
            _ => None,
        }
    }

    /// Parts words into the longest name that opens them and what follows.
    fn split<'w>(&self, words: &'w [Word]) -> (&'w [Word], &'w [Word]) {
        let known = |&length: &usize| !self.matches(&words[..length]).is_empty();
        let length = (1..=words.len().min(spelling::MOST_WORDS)).rfind(known);
        words.split_at(length.unwrap_or(words.len().min(1)))
    }

    /// "Did you mean V?", if the words are near enough to any.
    fn suggest(&self, words: &[Word]) -> Option<String> {
        let shared = self.matches(words);
        if !shared.is_empty() {
            return Some(format!("Use one of the ids {}.", listed(shared.iter().map(|it| it.id))));
        }
        let names: Vec<_> = self.entries.iter().map(|it| it.spellings[1].join(" ")).collect();
        let all = self.entries.iter().map(|entry| entry.id).chain(names.iter().map(String::as_str));
        let near = nearest(&Name::of(words).typed, all)?;
        let mut entries = self.entries.iter().zip(&names);
        let (entry, _) = entries.find(|(entry, name)| entry.id == near || *name == near)?;
        Some(format!("Did you mean {}?", entry.id))
    }
}

/// Reads names that follow one another, with or without "and". No name runs on past a comma.
fn several<T>(
    mut words: &[Word],
    knows: impl Fn(&[Word]) -> bool,
    read: impl Fn(&[Word]) -> Result<T, Refusal>,
) -> Result<Vec<T>, Refusal> {
    let longest = |words: &[Word]| {
        let most = words.iter().position(|word| word.comma).map_or(words.len(), |last| last + 1);
        (1..=most.min(spelling::MOST_WORDS)).rfind(|&length| knows(&words[..length]))
    };
    let mut things = Vec::new();
    while !words.is_empty() {
        let ends_unknown = |&i: &usize| {
            words[i - 1].comma || words[i].key == "and" || longest(&words[i..]).is_some()
        };
        let unknown = || (1..words.len()).find(ends_unknown).unwrap_or(words.len());
        let (name, rest) = words.split_at(longest(words).unwrap_or_else(unknown));
        if name.len() > 1 && knows(name) && name.chunks(1).all(&knows) {
            let why = format!("\"{}\" could be one name or several.", Name::of(name).typed);
            return Err(
                Refusal::unreadable(why).hint("Use ids or hexes, with \"and\" between them.")
            );
        }
        things.push(read(name)?);
        words = match rest {
            [and, more @ ..] if and.key == "and" && !more.is_empty() => more,
            _ => rest,
        };
    }
    Ok(things)
}

/// Reads names as one side means them.
pub struct Binder<'a> {
    board: Board<'a>,
    game: &'a Operational,
    side: Side,
    forces: Directory<'a, &'a Force>,
}

fn forces_of(board: Board<'_>, side: Side) -> Directory<'_, &Force> {
    Directory::new(board.position.forces_of(side).map(|it| (it, it.id.as_str(), board.name(it))))
}

impl<'a> Binder<'a> {
    pub fn new(board: Board<'a>, side: Side) -> Self {
        Self { board, game: board.game, side, forces: forces_of(board, side) }
    }

    pub fn bind(&self, notation: &Written) -> Result<Action, Refusal> {
        Ok(match notation {
            Written::Detach { units, from, name } => {
                self.detach(units, from.as_deref(), name.as_deref())?
            }
            Written::Merge { force, into } => Action::Merge {
                force: self.force(force)?.id.clone(),
                into: self.force(into)?.id.clone(),
            },
            Written::March(march) => Action::March(self.march(march)?),
            Written::Scout(at) => {
                scout::check_fog(self.game)?;
                Action::Scout(self.place(at)?)
            }
            &Written::Attack { ref target, ref forces, staff, advance } => {
                let target = self.place(target)?;
                let forces = self.force_ids(forces)?.into();
                Action::Attack(AttackOrder { target, forces, staff, advance })
            }
            &Written::Standing { defence, ref forces } => {
                standing::check_edition(self.game)?;
                Action::Standing { defence, forces: self.force_ids(forces)? }
            }
            Written::Done => Action::Done,
        })
    }

    fn march(&self, march: &WrittenMarch) -> Result<MarchOrder, Refusal> {
        let (force, to) = match &march.to {
            Some(to) => (march.force.as_slice(), to.as_slice()),
            None => self.forces.split(&march.force),
        };
        let force = self.force(force)?;
        let (to, mode) = (self.place(to)?, march.mode.unwrap_or_default());
        let mut order = MarchOrder::plain(force.id.clone(), to, mode, march.staff);
        let map = &self.game.map;
        for via in &march.via {
            let knows = |words: &[Word]| {
                map.find(&Name::of(words).key).is_some_and(|it| map.window.contains(it))
            };
            order.via.extend(several(via, knows, |words| self.place(words))?);
        }
        notation::check_vias(order.via.len())?;
        for (units, at) in &march.drops {
            let (units, at) = match at {
                Some(at) => (units.as_slice(), at.as_slice()),
                None => self.members(Some(force)).split(units),
            };
            let (units, at) = (self.units(units, Some(force))?, self.place(at)?);
            order.drops.extend(units.into_iter().map(|unit| (unit, at)));
        }
        fix_route(self.board, &mut order);
        Ok(order)
    }

    fn detach(
        &self,
        units: &[Word],
        from: Option<&[Word]>,
        name: Option<&[Word]>,
    ) -> Result<Action, Refusal> {
        let from = from.map(|words| self.force(words)).transpose()?;
        let units = self.units(units, from)?;
        let unsaid = || Refusal::unreadable("The order does not say which units to detach.");
        let first = *units.first().ok_or_else(unsaid)?;
        let from = from.or_else(|| self.force_with(first)).ok_or_else(unsaid)?.id.clone();
        let name = match name {
            Some(words) => self.new_name(words, &units)?,
            None => self.board.name_after(&self.game.card(first).id),
        };
        Ok(Action::Detach { from, units, name })
    }

    fn new_name(&self, words: &[Word], units: &[UnitId]) -> Result<SmolStr, Refusal> {
        let typed = words.iter().map(|word| word.typed.as_str()).collect::<Vec<_>>().join("-");
        let typed: String = typed.chars().filter(|&c| c.is_alphanumeric() || c == '-').collect();
        let keys: Vec<_> = words.iter().map(|word| word.key.clone()).collect();
        let misspelt = !spelling::is_id(&typed) || spelling::words(&typed) != keys;
        let form = || format!("it must be up to {} letters and digits", spelling::LONGEST_ID);
        let game = self.game;
        let is_its_own = units.iter().any(|&unit| spelling::words(&game.card(unit).id) == keys);
        let mut cards = game.units.iter().filter(|card| card.side == self.side);
        let why = if keys.iter().any(|key| key == "and") {
            Some("name all the units before \"as\"".to_owned())
        } else if game.is_foggy && keys.iter().any(|key| key == spelling::SCOUT) {
            Some("\"scout\" is a word of the order language".to_owned())
        } else if !is_its_own && cards.any(|card| spelling::words(&card.id) == keys) {
            Some("it is the name of a unit that would not be in it".to_owned())
        } else {
            spelling::unfit(&keys).or_else(|| misspelt.then(form))
        };
        if let Some(why) = why {
            let why = format!("\"{}\" cannot name a force: {why}.", Name::of(words).typed);
            return Err(Refusal::unreadable(why).hint("Choose a short name, such as IIb."));
        }
        let spellings = |id: &'a SmolStr| [id.as_str(), game.force_name(self.side, id)];
        let mut used = self.board.names_in_use(self.side).flat_map(spellings);
        if used.any(|name| spelling::words(name) == keys) {
            return Err(self.board.name_taken(&typed));
        }
        Ok(typed.into())
    }

    fn force_with(&self, unit: UnitId) -> Option<&'a Force> {
        self.board.position.forces.iter().find(|force| force.units.iter().any(|it| it.id == unit))
    }

    pub fn force(&self, words: &[Word]) -> Result<&'a Force, Refusal> {
        self.forces.find(words).ok_or_else(|| self.no_force(words))
    }

    fn force_ids(&self, words: &[Word]) -> Result<Vec<SmolStr>, Refusal> {
        let knows = |words: &[Word]| !self.forces.matches(words).is_empty();
        several(words, knows, |words| Ok(self.force(words)?.id.clone()))
    }

    fn no_force(&self, words: &[Word]) -> Refusal {
        let typed = Name::of(words).typed;
        let refuse =
            |why: String| Refusal::new(rule::PIECES, why).hint(self.board.roll_call(self.side));
        if let Some(force) = self.members(None).find(words).and_then(|it| self.force_with(it)) {
            return refuse(format!(
                "{typed} is a unit of {}, not a force.",
                self.board.name(force)
            ))
            .hint(format!("Order {0}, or first detach {typed} from {0}.", force.id));
        }
        let game = self.game;
        let own = game.musters.iter().enumerate().filter(|(_, it)| it.force.side == self.side);
        let names = own.map(|(i, it)| (i, &*it.force.id, game.force_name(self.side, &it.force.id)));
        if let Some(i) = Directory::new(names).find(words) {
            return refuse(match game.musters[i].arrives {
                Some(turn) if self.board.position.awaited.contains(&i) => {
                    format!("{typed} does not arrive until turn {turn}.")
                }
                _ => format!("{typed} is no longer on the map."),
            });
        }
        let wanted = Name::of(words).key;
        let leads = |it: &&Muster| it.commander.as_deref().is_some_and(|name| key(name) == wanted);
        let led = game.musters.iter().filter(|it| it.force.side == self.side).find(leads);
        if let Some(Muster { force, .. }) = led {
            let hint = format!("Name his force, {}.", force.id);
            return refuse(format!("{typed} is a commander, not a force.")).hint(hint).hopeless();
        }
        let parts = || words.split(|word| word.key == "and");
        if parts().count() > 1 && parts().all(|part| self.forces.find(part).is_some()) {
            let hint = "Give each force a line of its own, or merge them first.";
            return refuse("This order takes one force.".to_owned()).hint(hint).hopeless();
        }
        let shared = !self.forces.matches(words).is_empty();
        if !shared && !forces_of(self.board, self.side.enemy()).matches(words).is_empty() {
            return refuse(format!("{typed} is an enemy force.")).hopeless();
        }
        let count = if shared { "more than one force" } else { "no force" };
        let refusal = refuse(format!("You have {count} called \"{typed}\".")).hopeless();
        self.forces.suggest(words).into_iter().fold(refusal, |refusal, guess| {
            refusal.hint(format!("{guess} {}", self.board.roll_call(self.side)))
        })
    }

    /// The units of one force, or of all the side's.
    fn members(&self, force: Option<&Force>) -> Directory<'a, UnitId> {
        let game = self.game;
        let forces = self.board.position.forces_of(self.side);
        let forces = forces.filter(|it| force.is_none_or(|force| force.id == it.id));
        Directory::new(forces.flat_map(|force| &force.units).map(|unit| {
            let card = game.card(unit.id);
            (unit.id, card.id.as_str(), card.name.as_deref().unwrap_or(&card.id))
        }))
    }

    fn units(&self, words: &[Word], force: Option<&Force>) -> Result<Units, Refusal> {
        let members = self.members(force);
        let missing = |words: &[Word]| {
            let place = force.map_or("your army", |force| self.board.name(force));
            let why = format!("\"{}\" does not name one unit of {place}.", Name::of(words).typed);
            let hints = [members.suggest(words), force.map(|force| self.board.unit_roll(force))];
            let hints: Vec<_> = hints.into_iter().flatten().collect();
            let fallback = "Use the unit's id, as your report lists it.".to_owned();
            Refusal::new(rule::PIECES, why)
                .hint(if hints.is_empty() { fallback } else { hints.join(" ") })
                .hopeless()
        };
        let knows = |words: &[Word]| !members.matches(words).is_empty();
        Ok(several(words, knows, |words| members.find(words).ok_or_else(|| missing(words)))?.into())
    }

    fn place(&self, words: &[Word]) -> Result<Hex, Refusal> {
        let (map, Name { typed, key }) = (&self.game.map, Name::of(words));
        let hexes = || format!("Name a place on the map, or a hex from {}.", map.window);
        // Reports write a place as "Custoza (3511)".
        let labelled = || {
            let (hex, name) = words.split_last()?;
            map.find(&hex.key).filter(|hex| map.find(&Name::of(name).key) == Some(*hex))
        };
        let (why, hint) = match map.find(&key).or_else(labelled) {
            Some(hex) if map.window.contains(hex) => return Ok(hex),
            Some(_) => (format!("{typed} lies outside this scenario's map."), hexes()),
            None if words.is_empty() => ("The order does not say where.".to_owned(), hexes()),
            None => {
                let enemy = forces_of(self.board, self.side.enemy()).find(words);
                match enemy.or_else(|| self.forces.find(words)) {
                    Some(force) => {
                        let whose = if enemy.is_some() { "an enemy force" } else { "your force" };
                        let hint = format!("Name its hex, {}.", map.label(force.at));
                        (format!("{typed} is {whose}, not a place."), hint)
                    }
                    None => (
                        format!("There is no place called \"{typed}\"."),
                        self.guess_place(words).unwrap_or_else(hexes),
                    ),
                }
            }
        };
        Err(Refusal::new(rule::PIECES, why).hint(hint).hopeless())
    }

    fn guess_place(&self, words: &[Word]) -> Option<String> {
        let map = &self.game.map;
        let known = |&length: &usize| map.find(&Name::of(&words[..length]).key).is_some();
        if let Some(length) = (1..words.len().min(spelling::MOST_WORDS)).rfind(known) {
            let [place, extra] = [&words[..length], &words[length..]].map(|it| Name::of(it).typed);
            return Some(match nearest(&extra, spelling::KEYWORDS.iter().copied()) {
                Some(keyword) => format!("Did you mean \"{place} {keyword}\"?"),
                None => format!("Did you mean {place}? \"{extra}\" is not part of an order."),
            });
        }
        map.suggest(&Name::of(words).typed).map(|name| format!("Did you mean {name}?"))
    }
}
