//! Which card to play, and the orders that belong to a single card.

use super::survey::{CARD, Survey, best};
use crate::dice::Seeded;
use crate::hex::pointy::Hex;
use crate::rules::tactical::{
    Act, Command, Effect, Face, Named, Piece, Task, as_played, commission, playable,
    sections_with_infantry, subjects,
};

/// The card that does most now, beside what it might do later. A little chance parts near equals.
pub fn card(survey: &Survey<'_>, rng: &mut Seeded) -> Option<Act> {
    let board = survey.board;
    let plays = playable(board).flat_map(|card| {
        let marches = board.field.numbers.card(card).effect == Effect::ForcedMarch;
        let mut sections: Vec<_> =
            sections_with_infantry(board).take_while(|_| marches).map(Some).collect();
        if sections.is_empty() {
            sections.push(None);
        }
        sections.into_iter().map(move |section| (card, section))
    });
    let valued = plays.map(|(card, section)| {
        let command = foreseen(survey, commission(board, as_played(board, card, section)));
        let worth = use_now(survey, command) - use_later(survey, &command);
        let worth = worth + 0.5 * survey.leaning.of_army().whim(CARD, card.0.into());
        (worth + 0.005 * rng.below(8) as f32, Act::Play { card, section })
    });
    best(valued).map(|(_, act)| act)
}

/// With a middling throw, for the cards that begin with one.
fn foreseen(survey: &Survey<'_>, mut command: Command) -> Command {
    if matches!(command.rule.effect, Effect::BattleCry | Effect::Rally) {
        let dice = survey.board.field.armies[survey.side].hand;
        command.symbols[Face::Infantry as usize] = dice / 3;
        command.symbols[Face::Sabres as usize] = dice.div_ceil(6);
    }
    command
}

fn use_now(survey: &Survey<'_>, mut command: Command) -> f32 {
    if command.rule.effect.task().is_none() {
        return survey.planned_moves(&command).iter().map(|planned_move| planned_move.gain).sum();
    }
    let mut worth = 0.0;
    while let Some((gain, Act::Special(task, Named::Piece(id, at)))) = best_task(survey, &command) {
        let (piece, fresh) = (&survey.board.position[id], !command.ordered.contains(id));
        command.order(piece);
        worth += gain * survey.weights.tasks;
        if task == Task::Restore {
            command.spend_symbol(piece);
            worth += if fresh { survey.fire(&command, piece, at) } else { 0.0 };
        }
    }
    worth
}

fn use_later(survey: &Survey<'_>, command: &Command) -> f32 {
    if command.rule.effect.task().is_some() {
        return 2.0 * survey.weights.kept_order;
    }
    let mut left = *command;
    for (piece, _) in survey.board.position.army(survey.side) {
        if !piece.kind.is_general() && survey.board.may_order(&left, piece).is_ok() {
            left.order(piece);
        }
    }
    survey.weights.kept_order
        * f32::from(left.ordered.len())
        * (1.0 + f32::from(command.rule.bonus.0))
}

/// The best `build`, `restore`, `recall` or `snipe` that is worth giving.
pub fn best_task(survey: &Survey<'_>, command: &Command) -> Option<(f32, Act)> {
    let subjects = subjects(survey.board, command);
    let valued = subjects
        .filter(|(task, piece, _)| *task == Task::Restore || !command.ordered.contains(piece.id))
        .map(|(task, piece, at)| {
            (task_worth(survey, task, piece, at), Act::Special(task, Named::Piece(piece.id, at)))
        });
    best(valued).filter(|(gain, _)| *gain > 0.0)
}

fn task_worth(survey: &Survey<'_>, task: Task, piece: &Piece, at: Hex) -> f32 {
    let (field, position) = (survey.board.field, survey.board.position);
    let army = &field.armies[piece.side];
    let objective = if army.objectives.contains(at) { survey.weights.objective } else { 0.0 };
    match task {
        Task::Build => {
            let bare = survey.board.cover(at, false).0 < field.numbers.fieldworks.cover.0;
            0.02 + 0.1 * objective + survey.risk(piece, at) * if bare { 0.5 } else { 0.15 }
        }
        Task::Restore => 0.2 + 0.2 / f32::from(piece.strength) + 0.3 * survey.risk(piece, at),
        Task::Snipe => survey.worth(piece, 1) / 6.0,
        Task::Recall if piece.side == survey.side => {
            survey.risk(piece, at) - objective - 0.15 * f32::from(piece.strength)
        }
        Task::Recall => {
            let rows = f32::from(at.row().abs_diff(army.edge.row()));
            let led = position.leader(piece).map_or(0.0, |general| survey.exposure(general));
            objective + 0.025 * rows * f32::from(piece.strength) * (1.0 + led)
        }
    }
}
