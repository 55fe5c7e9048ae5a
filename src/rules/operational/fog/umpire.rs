//! An order on the true position of a double-blind game.

use crate::dice::Neutral;
use crate::orders::Refusal;
use crate::rules::operational::play::{march, turn};
use crate::rules::operational::{Action, Order, Play};

/// The order is first tried on what its side knows, so that neither a refusal nor a route can come
/// from anything else.
pub fn carry_out(play: &mut Play<'_>, order: &Order) -> Result<(), Refusal> {
    let (game, mut order) = (play.game, order.clone());
    let position = &mut play.board().known_to(Some(order.side));
    if let Action::March(march) = &mut order.action {
        march::fix_route(game.board(position), march);
    }
    turn::carry_out(&mut Play { game, position, luck: &mut Neutral, events: &mut vec![] }, &order)?;
    turn::carry_out(play, &order)?;
    play.look_about();
    Ok(())
}
