//! What a person may call the forces, units and places of a position.

use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::orders::phrasing::{Fit, Known, Mention, Names, Roster, Term, Unclear, saints};
use crate::rules::errata::Side;
use crate::rules::operational::{Arm, Board, Force, UnitId, rule};

/// A force, or one unit of it.
#[derive(Clone, Copy)]
struct Troops<'a> {
    force: &'a Force,
    unit: Option<UnitId>,
}

pub struct Cast<'a> {
    board: Board<'a>,
    side: Side,
    roster: Roster<Troops<'a>>,
    /// In the fog, the hex of each sighting, and none for an enemy of whom nothing is known.
    sightings: Roster<Option<Hex>>,
}

impl Names for Cast<'_> {
    fn know(&self, terms: &[Term]) -> Option<Known> {
        let is_place = self.hex(terms).is_some();
        let troops = self.roster.find(terms, |_| true).map(|(fit, _)| fit);
        let troops = troops.or_else(|| Some(self.sightings.find(terms, |_| true)?.0));
        let own = self.roster.find(terms, |it| it.force.side == self.side).map(|(fit, _)| fit);
        let is_own = own.is_some_and(|fit| !is_place || fit <= Fit::Name);
        let fit = if is_place && !is_own { Some(Fit::Name) } else { troops };
        fit.map(|fit| Known { fit, is_place, is_own })
    }

    fn suggest(&self, word: &str) -> Option<String> {
        self.board.game.map.suggest(word).map(str::to_owned).or_else(|| self.roster.suggest(word))
    }

    fn turn(&self) -> u32 {
        self.board.position.turn
    }
}

impl<'a> Cast<'a> {
    pub fn new(board: Board<'a>, side: Side) -> Self {
        let (game, mut roster) = (board.game, Roster::default());
        for force in &board.position.forces {
            let whose = format!(
                "{0} {0}s {1}",
                force.side.id(),
                if force.side == side { "" } else { "enemy enemys your" }
            );
            let entry = roster.add(Troops { force, unit: None });
            entry.named(Fit::Id, &force.id).named(Fit::Name, board.name(force)).led_by(&force.id);
            if board.name(force) == force.id.as_str() {
                entry.described("corps division");
            }
            // "The Sardinians".
            entry.led_by(board.name(force).split(' ').next().unwrap_or_default());
            entry.described(&whose).described("force forces units troops men command column army");
            if let Some(name) =
                game.muster(force.side, &force.id).and_then(|it| it.commander.as_ref())
            {
                entry.named(Fit::Name, name).led_by(name).described("general under");
            }
            if force.units.iter().all(|unit| game.card(unit.id).arm == Arm::Cavalry) {
                entry.described("cavalry horse");
            }
            for unit in &force.units {
                let (card, entry) =
                    (game.card(unit.id), roster.add(Troops { force, unit: Some(unit.id) }));
                entry.named(Fit::Name, &card.id).led_by(&card.id).described(&whose);
                entry.named(Fit::Name, card.name.as_deref().unwrap_or(&card.id));
            }
        }
        let (enemy, mut sightings) = (side.enemy(), Roster::default());
        let any = format!("{0} {0}s enemy enemys your force troops column", enemy.id());
        if board.position.hides(enemy) {
            sightings.add(None).described(&any);
        }
        for sighting in board.position.sightings().iter().filter(|it| it.side == enemy) {
            let size = sighting.size.phrase().trim_start_matches("a ");
            sightings.add(Some(sighting.at)).described(&any).described(size);
        }
        Self { board, side, roster, sightings }
    }

    fn hex(&self, terms: &[Term]) -> Option<Hex> {
        let map = &self.board.game.map;
        let find = |key: &str| map.find(key).filter(|hex| map.window.contains(*hex));
        // Two numbers side by side are not one hex.
        if terms.is_empty() || (terms.len() > 1 && terms.iter().any(Term::is_number)) {
            return None;
        }
        find(&terms.iter().map(|term| term.key.as_str()).collect::<String>()).or_else(|| {
            let mut found = saints(terms).filter_map(|key| find(&key));
            found.next().filter(|_| found.next().is_none())
        })
    }

    fn label(&self, hex: Hex) -> String {
        self.board.game.map.label(hex)
    }

    /// The troops of one side that a name fits, and that are where it says.
    fn troops(&self, mention: &Mention, side: Side) -> Result<Vec<Troops<'a>>, Unclear> {
        let whole = |force| Troops { force, unit: None };
        let forces = self.board.position.forces_of(side);
        let named = self.roster.find(&mention.terms, |it| it.force.side == side);
        let mut found: Vec<_> = match (named, self.hex(&mention.terms)) {
            _ if mention.terms.is_empty() => forces.map(whole).collect(),
            (Some((fit, found)), hex) if hex.is_none() || fit <= Fit::Name => found,
            (_, hex) => forces.filter(|force| Some(force.at) == hex).map(whole).collect(),
        };
        let (Some(at), Some(&first)) = (&mention.at, found.first()) else { return Ok(found) };
        let hexes = match self.hex(&at.terms) {
            Some(hex) => vec![hex],
            None => self.troops(at, side)?.iter().map(|it| it.force.at).collect(),
        };
        let is_another = !at.known.is_place && !mention.known.is_place;
        let others = if is_another { self.troops(at, side)? } else { Vec::new() };
        let is_same = |it: &Troops| others.iter().any(|other| other.force.id == it.force.id);
        found.retain(|it| hexes.contains(&it.force.at) && (!is_another || is_same(it)));
        match found.is_empty() {
            true if is_another => Err(Unclear::out_of_place(&at.typed())),
            true => Err(self.elsewhere(first.force, at)),
            false => Ok(found),
        }
    }

    pub fn elsewhere(&self, force: &'a Force, said: &Mention) -> Unclear {
        Unclear::elsewhere(self.board.name(force), &self.label(force.at), &said.typed())
    }

    fn absent(&self, mention: &Mention) -> Unclear {
        let why = match mention.known.is_place {
            true => format!("You have no force at {}.", mention.typed()),
            false => format!("{} is not one of your forces.", mention.typed()),
        };
        Unclear::Shapeless(Refusal::new(rule::PIECES, why).hint(self.board.roll_call(self.side)))
    }

    /// The writer's forces that a name could mean. A unit stands for its force only if it is all of it.
    pub fn forces(&self, mention: &Mention) -> Result<Vec<&'a Force>, Unclear> {
        let found = self.troops(mention, self.side)?;
        let is_whole = |it: &&Troops| it.unit.is_none() || it.force.units.len() == 1;
        let mut forces: Vec<_> = found.iter().filter(is_whole).map(|it| it.force).collect();
        forces.dedup_by_key(|force| &force.id);
        let is_apart = |it: &&Troops| !forces.iter().any(|force| force.id == it.force.id);
        match found.iter().find(is_apart).and_then(|it| Some((it.force, it.unit?))) {
            Some((force, unit)) if forces.is_empty() || mention.known.fit < Fit::Described => {
                let (unit, id) = (&self.board.game.card(unit).id, &force.id);
                let why = format!("{unit} is a unit of {}, not a force.", self.board.name(force));
                let hint = format!("Order {id}, or first detach {unit} from {id}.");
                Err(Unclear::Shapeless(Refusal::new(rule::PIECES, why).hint(hint)))
            }
            _ if forces.is_empty() => Err(self.absent(mention)),
            _ if mention.is_pair && forces.len() != 2 => Err(Unclear::out_of_place("both")),
            _ => Ok(forces),
        }
    }

    /// The one force that a name means, or else all of them if it says "all".
    pub fn chosen(&self, mention: &Mention) -> Result<Vec<&'a Force>, Unclear> {
        let forces = self.forces(mention)?;
        if forces.len() == 1 || mention.every {
            return Ok(forces);
        }
        Err(Unclear::between(&forces.iter().map(|it| it.id.to_string()).collect::<Vec<_>>()))
    }

    /// The one unit that a name means, with its force.
    pub fn unit(
        &self,
        mention: &Mention,
        of: Option<&Force>,
    ) -> Result<(&'a Force, UnitId), Unclear> {
        let wanted = |it: Troops| {
            it.unit.is_some()
                && it.force.side == self.side
                && of.is_none_or(|of| of.id == it.force.id)
        };
        let found = self.roster.find(&mention.terms, wanted).map(|(_, it)| it).unwrap_or_default();
        let units: Vec<_> = found.iter().filter_map(|it| Some((it.force, it.unit?))).collect();
        match units[..] {
            [only] => Ok(only),
            [] => {
                let place = of.map_or("your army", |force| self.board.name(force));
                let why = format!("\"{}\" does not name one unit of {place}.", mention.typed());
                let hint = of.map(|force| self.board.unit_roll(force));
                Err(Unclear::Shapeless(Refusal { hint, ..Refusal::new(rule::PIECES, why) }))
            }
            _ => {
                let id = |(_, unit): &(_, UnitId)| self.board.game.card(*unit).id.to_string();
                Err(Unclear::between(&units.iter().map(id).collect::<Vec<_>>()))
            }
        }
    }

    /// The hexes that a name could mean: a place, or where some troops of `side` are.
    pub fn hexes(&self, mention: &Mention, side: Side) -> Result<Vec<Hex>, Unclear> {
        let mut hexes: Vec<_> = match (self.hex(&mention.terms), &mention.at) {
            (Some(hex), None) => vec![hex],
            (Some(hex), Some(at)) => match self.hexes(at, side)?.contains(&hex) {
                true => vec![hex],
                false => return Err(Unclear::between(&[mention.typed(), at.typed()])),
            },
            (None, _) if self.board.position.hides(side) => self.sighted(mention)?,
            (None, _) => self.troops(mention, side)?.iter().map(|it| it.force.at).collect(),
        };
        hexes.sort_unstable();
        hexes.dedup();
        if hexes.is_empty() { Err(Unclear::out_of_place(&mention.typed())) } else { Ok(hexes) }
    }

    /// The hexes that "the large force" or "the enemy at Goito" could mean.
    fn sighted(&self, mention: &Mention) -> Result<Vec<Hex>, Unclear> {
        let found =
            self.sightings.find(&mention.terms, |_| true).map(|it| it.1).unwrap_or_default();
        let Some(said) = &mention.at else { return Ok(found.into_iter().flatten().collect()) };
        let at = self.hex(&said.terms).ok_or_else(|| Unclear::out_of_place(&said.typed()))?;
        Ok(Vec::from_iter((found.contains(&Some(at)) || found.contains(&None)).then_some(at)))
    }

    /// The one hex that a name means, as a place or as where a force of either side is.
    pub fn place(&self, mention: &Mention) -> Result<Hex, Unclear> {
        let [own, enemy] = [self.side, self.side.enemy()].map(|side| self.hexes(mention, side));
        let mut hexes = match (own, enemy) {
            (Err(unclear), Err(_)) => return Err(unclear),
            (own, enemy) => [own.unwrap_or_default(), enemy.unwrap_or_default()].concat(),
        };
        hexes.dedup();
        match hexes[..] {
            [only] => Ok(only),
            _ => Err(Unclear::between(&hexes.iter().map(|&it| self.label(it)).collect::<Vec<_>>())),
        }
    }
}
