//! Chapter 4: playing a card, and ending the turn.

use super::{routes, specials};
use crate::dice::{Card, Drawn};
use crate::orders::Refusal;
use crate::rules::tactical::orders::spelling::either;
use crate::rules::tactical::rule::A_TURN;
use crate::rules::tactical::scenario::piece::MOST_PIECES;
use crate::rules::tactical::{
    Arm, Board, CardRule, Command, Effect, Ending, Event, Face, Few, Kind, Play, Played, Section,
    Side,
};

/// The sections that a forced march may name.
pub fn sections_with_infantry(board: Board<'_>) -> impl Iterator<Item = Section> {
    Section::ALL.into_iter().filter(move |section| {
        let mut army = board.position.army(board.position.mover);
        army.any(|(piece, at)| piece.kind.arm() == Some(Arm::Infantry) && section.holds(at))
    })
}

/// What a card comes to on this board.
pub fn as_played(board: Board<'_>, card: Card, section: Option<Section>) -> Played {
    let numbers = &board.field.numbers;
    let mut played = Played { card, acts_as: Some(card), section };
    if numbers.card(card).effect == Effect::Counterattack {
        let last = board.position.last_played[board.position.mover.enemy()];
        played.acts_as = last.and_then(|last| last.acts_as);
        played.section = last.and_then(|last| last.section);
    }
    if has_work(board, played) { played } else { Played { card, acts_as: None, section: None } }
}

/// Whether a card has something to act on.
fn has_work(board: Board<'_>, played: Played) -> bool {
    let (numbers, section) = (&board.field.numbers, played.section);
    let effect = played.acts_as.map_or(Effect::AnyPiece, |card| numbers.card(card).effect);
    let any = |test: &dyn Fn(Kind) -> bool| {
        board.position.army(board.position.mover).any(|(piece, _)| test(piece.kind))
    };
    match effect {
        Effect::Sections | Effect::Assault => {
            !numbers.idle_card_orders_one
                || routes::ready(board, &commission(board, played)).next().is_some()
        }
        Effect::Counterattack | Effect::AnyPiece => false,
        Effect::ForcedMarch => sections_with_infantry(board).any(|each| Some(each) == section),
        Effect::Bombard => any(&|kind| kind == Kind::Artillery),
        Effect::Leadership => any(&Kind::is_general),
        Effect::HitAndRun => any(&|kind| kind == Kind::Cavalry),
        Effect::FireAndHold => any(&|kind| kind.is_unit() && kind != Kind::Cavalry),
        Effect::BattleCry => any(&Kind::is_unit),
        Effect::Fieldworks | Effect::ShortSupply | Effect::Rally | Effect::Sharpshooter => {
            let mut pieces = board.position.on_board();
            effect.task().is_some_and(|task| {
                pieces.any(|(p, at)| specials::suits(board, task, p, at).is_ok())
            })
        }
    }
}

/// One order for any piece, with no bonus.
pub fn plain_order() -> Command {
    let rule = CardRule { effect: Effect::AnyPiece, units: Few(1), ..CardRule::default() };
    Command { rule, ..Command::default() }
}

/// The orders that a card gives, before any throw.
pub fn commission(board: Board<'_>, played: Played) -> Command {
    let Some(card) = played.acts_as else { return plain_order() };
    let rule = *board.field.numbers.card(card);
    let printed = [rule.left.0, rule.center.0, rule.right.0];
    let quota = match rule.effect {
        Effect::Assault => printed.map(|each| each * board.field.armies[board.position.mover].hand),
        Effect::ForcedMarch => Section::ALL
            .map(|each| if Some(each) == played.section { MOST_PIECES as u8 } else { 0 }),
        _ => printed,
    };
    Command { rule, quota, ..Command::default() }
}

fn check_section(board: Board<'_>, card: Card, section: Option<Section>) -> Result<(), Refusal> {
    let name = board.field.numbers.card_name(card);
    if board.field.numbers.card(card).effect != Effect::ForcedMarch {
        let needless = || Refusal::new(A_TURN, format!("\"{name}\" takes no section."));
        return section.map_or(Ok(()), |_| Err(needless().hint(format!("Write \"play {name}\"."))));
    }
    let held = || sections_with_infantry(board);
    if held().next().is_none() || held().any(|each| Some(each) == section) {
        return Ok(());
    }
    let why = match section {
        Some(section) => format!("You have no infantry in the {} section.", section.name()),
        None => "A forced march needs its section.".to_owned(),
    };
    let forms = either(held().map(|each| format!("\"play {name} {}\"", each.name())));
    Err(Refusal::new(A_TURN, why).hint(format!("Write {forms}.")))
}

pub fn play_card(play: &mut Play<'_>, card: Card, section: Option<Section>) -> Result<(), Refusal> {
    let (side, numbers) = (play.position.mover, &play.field.numbers);
    if play.position.command.is_some() {
        return Err(Refusal::new(A_TURN, "You have already played this turn's card.")
            .hint("Give its orders, then \"done\"."));
    }
    // A refusal may be read by others, so it never says what the hand does hold.
    let slot = |face| play.position.hands[side].iter().position(|held| *held == face);
    let slot = slot(Some(card)).or_else(|| slot(None)).ok_or_else(|| {
        Refusal::new(A_TURN, "You do not hold that card.").hint("\"status\" shows you your hand.")
    })?;
    check_section(play.board(), card, section)?;

    let played = as_played(play.board(), card, section);
    let mut command = commission(play.board(), played);
    let effect = command.rule.effect;
    let (mut dice, mut roll) = (0, None);
    if matches!(effect, Effect::BattleCry | Effect::Rally) {
        dice = play.field.armies[side].hand;
        roll = play.throw(dice, format_args!("the card {}", numbers.card_name(card)));
        match &roll {
            Some(roll) => roll.faces.iter().for_each(|face| command.symbols[*face as usize] += 1),
            None => command.symbols[Face::Sabres as usize] = dice,
        }
    }
    play.position.hands[side].remove(slot);
    play.luck.discard(card);
    play.position.last_played[side] = Some(played);
    play.position.command = Some(command);
    let name = |card| numbers.card_name(card).clone();
    play.events.push(Event::CardPlayed {
        side,
        card: name(card),
        repeats: played.acts_as.filter(|acting| *acting != card).map(name),
        section: played.section.or(section),
        effect,
        dice,
        roll,
    });
    Ok(())
}

pub fn end_turn(play: &mut Play<'_>) -> Result<(), Refusal> {
    play.board().command()?;
    let (side, turn) = (play.position.mover, play.position.turn);
    play.events.push(Event::TurnEnded { side });
    if turn + u32::from(side != play.field.first) >= 2 * play.field.turns {
        let medals = play.position.medals;
        let ahead = Side::BOTH.into_iter().find(|side| medals[*side] > medals[side.enemy()]);
        play.decided = Some((ahead, Ending::LastTurn));
        return Ok(());
    }
    draw(play, side);
    play.position.command = None;
    play.position.mover = side.enemy();
    play.position.turn += 1;
    play.position.turns_begun += 1;
    play.events.push(Event::TurnBegan { turn: turn + 1, side: side.enemy() });
    Ok(())
}

pub fn deal(play: &mut Play<'_>) {
    play.luck.new_deck(&play.field.numbers.deck());
    for side in [play.field.first, play.field.first.enemy()] {
        (0..play.field.armies[side].hand).for_each(|_| draw(play, side));
    }
}

fn draw(play: &mut Play<'_>, side: Side) {
    let hand = &mut play.position.hands[side];
    match play.luck.draw() {
        Drawn::Card(card) => hand.push(Some(card)),
        Drawn::Blank => hand.push(None),
        Drawn::Nothing => {}
    }
}
