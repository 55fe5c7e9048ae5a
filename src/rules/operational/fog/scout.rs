//! `scout`: a Staff marker spent on one look at seven hexes.

use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::operational::{Board, Event, Operational, Play, Step, rule};

/// In hexes from a force.
const RANGE: u32 = 6;

pub fn check_fog(game: &Operational) -> Result<(), Refusal> {
    let why = "Scouts are for double-blind games, and in this one you see everything.";
    let refusal = || Refusal::new(rule::FOG, why).hint("Leave this line out.").hopeless();
    game.is_foggy.then_some(()).ok_or_else(refusal)
}

impl<'a> Board<'a> {
    fn is_in_scouting_range(self, hex: Hex) -> bool {
        self.movers().any(|(_, force)| force.at.distance(hex) <= RANGE)
    }

    /// The hexes out of sight to which the side on move could send scouts now.
    pub fn scoutable(self) -> impl Iterator<Item = Hex> + 'a {
        let Self { game, position } = self;
        let may = position.is_concealed() && position.step <= Step::March && position.staff > 0;
        let hexes = may.then(|| game.map.window.hexes()).into_iter().flatten();
        hexes.filter(move |&hex| self.is_in_scouting_range(hex) && position.is_unseen(hex))
    }
}

pub fn scout(play: &mut Play<'_>, at: Hex) -> Result<(), Refusal> {
    let (board, side) = (play.board(), play.position.to_move);
    check_fog(board.game)?;
    if board.position.step > Step::March {
        let why = "It is too late for scouting: an attack has closed the march step.";
        return Err(Refusal::new(rule::FOG, why).hint("Scout before any attack."));
    } else if board.position.staff == 0 {
        let why = "Scouting takes a Staff marker, and you have none left this turn.";
        return Err(Refusal::new(rule::FOG, why).hint("Leave \"staff\" off an earlier order."));
    } else if !board.is_in_scouting_range(at) {
        let place = board.game.map.label(at);
        let why = format!("{place} is more than {RANGE} hexes from each of your forces.");
        return Err(Refusal::new(rule::FOG, why).hint("Name a nearer hex, or march first."));
    }
    play.position.step = Step::March;
    play.position.staff -= 1;
    play.look(side, Some(at));
    let found = play
        .sightings_of(side)
        .map(|sightings| sightings.iter().filter(|it| it.at.distance(at) <= 1).copied().collect());
    play.events.push(Event::Scouted { side, at, found });
    Ok(())
}
