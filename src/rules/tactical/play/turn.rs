//! Which rule each order goes to, and how a battle opens and closes.

use super::{battle, cards, march, retreat, specials, train};
use crate::dice::Luck;
use crate::orders::Refusal;
use crate::rules::Outcome;
use crate::rules::tactical::{
    Act, BattleResult, Ending, Event, Order, Play, Position, Side, Tactical,
};

/// Every order checks all that it must before it changes anything.
pub fn obey(play: &mut Play<'_>, order: &Order) -> Result<(), Refusal> {
    let side = order.side;
    match (&order.act, play.position.asked) {
        (&Act::Standing { rule, piece }, _) => retreat::stand(play, side, rule, piece),
        _ if side != play.position.to_move() => Err(play.board().out_of_turn()),
        (&Act::Retreat(hex), _) => retreat::answer(play, hex),
        (_, Some(asked)) => Err(retreat::awaits_retreat(play.board(), asked)),
        (&Act::Play { card, section }, _) => cards::play_card(play, card, section),
        (Act::Move { piece, to, unload }, _) => march::march(play, *piece, *to, unload),
        (Act::Attack { piece, targets, advance }, _) => {
            battle::attack(play, *piece, targets, *advance)
        }
        (Act::Unload { train, onto }, _) => train::unload(play, *train, onto),
        (&Act::Special(task, piece), _) => specials::special(play, task, piece),
        (Act::Done, _) => cards::end_turn(play),
    }
}

/// Deals the cards of a battle that is set up, and opens its first turn.
pub fn begin_battle(
    game: &Tactical,
    position: &mut Position,
    luck: &mut dyn Luck,
    events: &mut Vec<Event>,
) {
    let field = game.field(position);
    events.push(Event::BattleBegan { battle: position.battle + 1, title: field.title.clone() });
    events.push(Event::TurnBegan { turn: 1, side: field.first });
    cards::deal(&mut Play { field, position, luck, events, decided: None });
}

pub fn end_battle(
    game: &Tactical,
    position: &mut Position,
    (winner, why): (Option<Side>, Ending),
    luck: &mut dyn Luck,
    events: &mut Vec<Event>,
) {
    let (title, medals) = (game.field(position).title.clone(), position.medals);
    events.push(Event::BattleEnded { title, winner, why, medals: medals.map(u32::from).into() });
    position.results.push(BattleResult { winner, medals });
    if let Some(next) = game.battles.get(position.battle + 1) {
        *position = Position {
            battle: position.battle + 1,
            results: std::mem::take(&mut position.results),
            turns_begun: position.turns_begun + 1,
            standing: position.standing,
            ..Position::new(next)
        };
        return begin_battle(game, position, luck, events);
    }
    let winner = if game.battles.len() == 1 { winner } else { judge_campaign(position, events) };
    position.outcome = Some(winner.map_or(Outcome::Draw, |side| Outcome::Won(side.seat())));
}

fn judge_campaign(position: &Position, events: &mut Vec<Event>) -> Option<Side> {
    let won = |side| position.results.iter().filter(|result| result.winner == Some(side)).count();
    let (medals, battles) = (position.totals(), Side::BOTH.map(|side| won(side) as u32));
    let merit = |side: Side| (medals[side], battles[side]);
    let winner = Side::BOTH.into_iter().find(|side| merit(*side) > merit(side.enemy()));
    events.push(Event::CampaignEnded { winner, medals: medals.into(), battles: battles.into() });
    winner
}
