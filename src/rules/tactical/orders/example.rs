//! A plain, sensible turn, to show a player what orders look like.

use super::{choices, notation};
use crate::dice::Neutral;
use crate::rules::tactical::play::retreat;
use crate::rules::tactical::{
    Act, Board, Draft, Kind, Order, PieceId, PieceSet, Position, RetreatOrder, Tactical, Task,
};
use crate::rules::{Choice, Rules};

/// What one battle die is worth, beside a step toward the enemy at 3.
const DIE: i32 = 10;

/// Orders rehearsed so far.
#[derive(Clone)]
struct Plan<'a> {
    rules: &'a Tactical,
    position: Position,
    turns_begun: u32,
    lines: Vec<String>,
    worth: i32,
}

/// Gives up the card that would do least, or answers a retreat as `cover` would.
pub fn pass(rules: &Tactical, position: &Position) -> Vec<String> {
    let least = plans(rules, position).into_iter().min_by_key(|plan| plan.worth);
    let needed = |line: &String| ["play", "retreat", "done"].iter().any(|v| line.starts_with(v));
    least.into_iter().flat_map(|plan| plan.lines).filter(needed).collect()
}

pub fn example(rules: &Tactical, position: &Position) -> Vec<String> {
    let best = plans(rules, position).into_iter().max_by_key(|plan| plan.worth);
    best.map(|plan| plan.lines).unwrap_or_default()
}

/// A plan for each card that could be played.
fn plans<'a>(rules: &'a Tactical, position: &Position) -> Vec<Plan<'a>> {
    let board = rules.board(position);
    let (turns_begun, lines) = (position.turns_begun, Vec::new());
    let start = Plan { rules, position: position.clone(), turns_begun, lines, worth: 0 };
    if position.outcome.is_some() {
        return Vec::new();
    } else if let Some(retreats) = position.asked.and_then(|asked| retreat::awaited(board, asked)) {
        let end = retreat::pick(board, position.to_move(), &retreats, RetreatOrder::Cover);
        return vec![Plan { lines: vec![format!("retreat {end}")], ..start }];
    }
    let with_card = |play: Order| {
        let mut plan = start.clone();
        plan.give(&play, 0);
        plan
    };
    let plans = match position.command {
        Some(_) => vec![start.clone()],
        None => start.orders(Draft::Start).into_iter().map(with_card).collect(),
    };
    plans.into_iter().map(Plan::finish).collect()
}

impl Plan<'_> {
    fn board(&self) -> Board<'_> {
        self.rules.board(&self.position)
    }

    /// Nothing, once the rehearsal has won the battle.
    fn choices(&self, draft: Draft) -> Vec<Choice<Tactical>> {
        let mut choices = Vec::new();
        if self.position.turns_begun == self.turns_begun {
            choices::choices(self.board(), draft, &mut choices);
        }
        choices
    }

    fn orders(&self, draft: Draft) -> Vec<Order> {
        let unfold = |choice| match choice {
            Choice::Order(order) => vec![order],
            Choice::Draft(Draft::Landing { first: Some(_), .. }) => Vec::new(),
            Choice::Draft(next) => self.orders(next),
        };
        self.choices(draft).into_iter().flat_map(unfold).collect()
    }

    fn give(&mut self, order: &Order, worth: i32) {
        self.lines.push(notation::write(self.board(), order));
        self.worth += worth;
        let given = self.rules.apply(&mut self.position, order, &mut Neutral, &mut Vec::new());
        debug_assert!(given.is_ok(), "a listed choice is legal");
    }

    fn finish(mut self) -> Self {
        while let Some((order, worth)) = self.best(Self::special_worth) {
            self.give(&order, worth);
        }
        self.manoeuvre();
        while let Some((order, worth)) = self.best(Self::attack_worth) {
            self.give(&order, worth);
        }
        self.lines.push("done".to_owned());
        self
    }

    fn best(&self, worth: fn(&Self, &Act) -> Option<i32>) -> Option<(Order, i32)> {
        let valued = |order: Order| worth(self, &order.act).map(|worth| (order, worth));
        self.orders(Draft::Start).into_iter().filter_map(valued).max_by_key(|(_, worth)| *worth)
    }

    fn special_worth(&self, act: &Act) -> Option<i32> {
        let Act::Special(task, named) = act else { return None };
        let own = self.board().find(*named).ok()?.side == self.position.mover;
        (*task != Task::Recall || !own).then_some(DIE / 2)
    }

    fn attack_worth(&self, act: &Act) -> Option<i32> {
        let Act::Attack { piece, targets, advance: false } = act else { return None };
        let (board, target) = (self.board(), targets.first()?);
        let target = (board.find(*target).ok()?, target.hex());
        let fire = board.aim(board.command().ok()?, board.present(*piece).ok()?, target).ok()?;
        Some(DIE * i32::from(fire.dice) - i32::from(target.0.strength))
    }

    /// Gives each order to the piece that gains most by it, moving or standing to fire.
    fn manoeuvre(&mut self) {
        let mut settled = PieceSet::default();
        loop {
            let fresh = self.choices(Draft::Start).into_iter().filter_map(|choice| match choice {
                Choice::Draft(draft @ Draft::Piece(id, _)) if !settled.contains(id) => {
                    Some((draft, id))
                }
                _ => None,
            });
            let options = fresh.flat_map(|(draft, id)| {
                let moves = self
                    .orders(draft)
                    .into_iter()
                    .filter(|order| !matches!(order.act, Act::Attack { .. }));
                moves.map(Some).chain([None]).map(move |order| (id, order))
            });
            let valued = options.map(|(id, order)| (self.gain(id, order.as_ref()), id, order));
            let best = valued.max_by_key(|((ground, fire), ..)| ground + fire);
            let Some(((ground, _), id, order)) =
                best.filter(|((ground, fire), ..)| ground + fire > 0)
            else {
                return;
            };
            settled.insert(id);
            match (order, &mut self.position.command) {
                (Some(order), _) => self.give(&order, ground),
                (None, Some(command)) => command.order(&self.position.pieces[id.index()]),
                (None, None) => return,
            }
        }
    }

    /// What an order gains in ground, and the fire that the piece then has.
    fn gain(&self, id: PieceId, order: Option<&Order>) -> (i32, i32) {
        let mut after = self.position.clone();
        let applied =
            order.map(|order| self.rules.apply(&mut after, order, &mut Neutral, &mut Vec::new()));
        if applied.is_some() && after.results.len() > self.position.results.len() {
            return (100 * DIE, 0);
        }
        let (board, piece) = (self.rules.board(&after), &after[id]);
        let shots = after
            .command
            .iter()
            .zip(piece.at())
            .flat_map(|(command, at)| board.targets(command, piece, at));
        let dice = shots.map(|(_, _, fire)| fire.dice).max().unwrap_or_default();
        (station(board, id) - station(self.board(), id), DIE * i32::from(dice))
    }
}

/// How well a piece stands.
fn station(board: Board<'_>, id: PieceId) -> i32 {
    let (position, piece) = (board.position, &board.position[id]);
    let Some(at) = piece.at() else { return 0 };
    let objectives = board.field.armies[piece.side].objectives - position.held[piece.side];
    let goals = match piece.kind {
        Kind::General | Kind::Garibaldi => position.units[piece.side],
        Kind::Train if position.passengers(id).next().is_none() => return DIE,
        Kind::Train => board.field.railway.destination.into_iter().collect(),
        _ => position.occupied[piece.side.enemy()] | objectives,
    };
    let distance = i32::from(goals.iter().map(|goal| goal.distance(at)).min().unwrap_or_default());
    let cover = if piece.kind.is_unit() { board.cover(at, false).0 } else { 0 };
    2 * i32::from(cover) + 4 * DIE * i32::from(position.medals[piece.side]) - 3 * distance
}
