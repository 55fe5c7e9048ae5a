//! What a person's sentence means in strict orders.

use super::names::{Cast, cards};
use super::notation::write;
use crate::hex::pointy::Hex;
use crate::orders::Refusal;
use crate::orders::phrasing::{
    Carry, Clause, Flag, Gap, Mention, Role, Sentence, Terms, Unclear, Verb, clauses, is_padding,
};
use crate::rules::tactical::play::routes;
use crate::rules::tactical::rule::TERRAIN;
use crate::rules::tactical::{
    Act, Board, Effect, Kind, Named, Order, Piece, PieceId, Position, Side, StandingOrder,
    Tactical, Task,
};
use crate::rules::{Deed, Meaning, Phrasing, Seat};

type Meanings = Result<Vec<Meaning<PieceId>>, Unclear>;

const TASKS: [(Verb, Task); 4] = [
    (Verb::Build, Task::Build),
    (Verb::Restore, Task::Restore),
    (Verb::Recall, Task::Recall),
    (Verb::Snipe, Task::Snipe),
];

impl Phrasing for Tactical {
    type Actor = PieceId;

    fn clauses(&self, position: &Position, seat: Seat, text: &str) -> Result<Vec<Clause>, Unclear> {
        let (board, line) = (self.board(position), Terms::of_order(text)?);
        let cast = Cast::new(board, Side::of(seat));
        if let Some(standing) = standing(&cast, &line)? {
            return Ok(vec![standing]);
        }
        let named =
            cards(board, &line.all).filter(|it| it.is_announced || position.command.is_none());
        let Some(card) = named else { return clauses(&line, 0, None, &cast) };

        let rest = &line.all[card.length..];
        let task = card.effect.and_then(Effect::task);
        let verb = TASKS.iter().find(|(_, it)| Some(*it) == task).map(|(verb, _)| *verb);
        let is_apart = rest.first().is_none_or(|next| {
            let is_joined = ["and", "then"].contains(&next.key.as_str());
            next.gap >= Gap::Dash || is_joined || is_padding(rest) == Some(rest.len())
        });
        // "Attack c6 c4" and "forward to g6" name no card.
        let is_plain = card.plays.len() == 1 && (is_apart || verb.is_some() || card.length > 1);
        if !(card.is_announced || is_plain) {
            return clauses(&line, 0, None, &cast);
        }
        let aimed = verb
            .filter(|_| !rest.is_empty())
            .map(|verb| clauses(&line, card.length, Some(verb), &cast));
        let orders = match (clauses(&line, card.length, None, &cast), aimed) {
            (_, Some(aimed)) if ["on", "against", "vs"].contains(&rest[0].key.as_str()) => aimed?,
            (Ok(orders), _) | (_, Some(Ok(orders))) => orders,
            (Err(unclear), _) => return Err(unclear),
        };
        Ok(std::iter::once(Clause::OneOf(card.plays)).chain(orders).collect())
    }

    fn meanings(
        &self,
        position: &Position,
        seat: Seat,
        sentence: Sentence,
        carried: &[PieceId],
    ) -> Meanings {
        let (board, side) = (self.board(position), Side::of(seat));
        let carried = carried.iter().filter_map(|id| position.pieces.get(id.index())).collect();
        let mut reader = Reader { board, side, cast: Cast::new(board, side), sentence, carried };
        let meanings = reader.read()?;
        reader.sentence.finish().map(|()| meanings)
    }

    fn deed(order: &Order) -> Deed<PieceId> {
        match order.act {
            Act::Move { piece: Named::Piece(id, _), .. } => Deed::Moves(id),
            Act::Attack { piece: Named::Piece(id, _), .. } => Deed::Attacks(vec![id]),
            _ => Deed::Other,
        }
    }

    fn goes_before(order: &Order, earlier: &Order) -> bool {
        match (&order.act, &earlier.act) {
            (Act::Move { piece, .. }, Act::Attack { piece: attacker, .. }) => {
                piece.hex() != attacker.hex()
            }
            _ => false,
        }
    }
}

/// A standing order whose words are in another order, or whose piece is given by name.
fn standing(cast: &Cast<'_>, line: &Terms) -> Result<Option<Clause>, Unclear> {
    let end = line.all.iter().position(|term| term.key == "for").unwrap_or(line.all.len());
    let stated = line.all[..end].iter().map(|term| term.key.trim_end_matches('s'));
    let lasting = ["standing", "set", "alway"];
    let idle = ["order", "please", "to", "on", "me", "about", "a", "possible"];
    let is_lasting = stated.clone().any(|word| lasting.contains(&word));
    let mut words: Vec<_> =
        stated.filter(|word| !idle.contains(word) && !lasting.contains(word)).collect();
    words.sort_unstable();
    let fits = |(_, [what, how]): &(StandingOrder, [&str; 2])| {
        let mut wanted = [what.trim_end_matches('s'), how];
        wanted.sort_unstable();
        is_lasting && words == wanted
    };
    let Some((_, [what, how])) = StandingOrder::ALL.into_iter().find(fits) else { return Ok(None) };
    let order = format!("standing {what} {how}");
    let Some(name) = line.all.get(end + 1..) else { return Ok(Some(Clause::OneOf(vec![order]))) };
    let pieces = cast.own_pieces_called(name)?;
    Ok(Some(Clause::OneOf(pieces.iter().map(|piece| format!("{order} for {piece}")).collect())))
}

struct Reader<'a> {
    board: Board<'a>,
    side: Side,
    cast: Cast<'a>,
    sentence: Sentence,
    /// The subjects of the sentence before.
    carried: Vec<&'a Piece>,
}

impl<'a> Reader<'a> {
    fn read(&mut self) -> Meanings {
        // A card with an order of its own allows no other.
        let task = self.board.position.command.and_then(|command| command.rule.effect.task());
        let verb = match (self.sentence.verb, task) {
            (Some(Verb::Attack), Some(Task::Snipe)) => Some(Verb::Snipe),
            (Some(Verb::Move), Some(Task::Recall))
                if !self.sentence.has(Role::To) && !self.sentence.has(Role::Step) =>
            {
                Some(Verb::Recall)
            }
            (verb, _) => verb,
        };
        match (verb, TASKS.iter().find(|(it, _)| Some(*it) == verb)) {
            (_, Some((_, task))) => self.task(*task),
            (None | Some(Verb::Move | Verb::Advance | Verb::Occupy | Verb::Join), _) => {
                self.march()
            }
            (Some(Verb::Attack), _) => self.attack(),
            (Some(Verb::Hold | Verb::Stand | Verb::Stay | Verb::Pass), _) => self.stay(),
            (Some(Verb::Unload), _) => self.unload(),
            _ => Err(Unclear::shapeless("This is not an order in this game.")),
        }
    }

    fn one_of(&self, acts: impl IntoIterator<Item = Act>) -> Meaning<PieceId> {
        let mut readings: Vec<String> = Vec::new();
        for text in acts.into_iter().map(|act| write(self.board, &Order { side: self.side, act })) {
            if !readings.contains(&text) {
                readings.push(text);
            }
        }
        Meaning::OneOf(readings)
    }

    fn named(piece: &Piece) -> Option<Named> {
        Some(Named::Piece(piece.id, piece.at()?))
    }

    /// The unit that a general is with, and any other piece itself.
    fn with_unit(&self, piece: &'a Piece) -> &'a Piece {
        piece.at().and_then(|at| self.board.position.piece_at(at)).unwrap_or(piece)
    }

    fn hexes(&self, mentions: &[Mention]) -> Result<Vec<Hex>, Unclear> {
        let only = |mention: &Mention| match &self.cast.hexes(mention, None)?[..] {
            [only] => Ok(*only),
            hexes => Err(Unclear::between(&hexes.iter().map(Hex::to_string).collect::<Vec<_>>())),
        };
        mentions.iter().map(only).collect()
    }

    /// For each piece that is to act, those that it could be.
    fn subjects(
        &self,
        named: &[Mention],
        from: &[Mention],
    ) -> Result<Vec<Vec<&'a Piece>>, Unclear> {
        let mut subjects: Vec<Vec<&Piece>> = Vec::new();
        for mention in if named.is_empty() { from } else { named } {
            let mut pieces = self.cast.pieces(mention, Some(self.side))?;
            if let (Some(said), stray) = (from.first(), pieces[0]) {
                let hexes = self.hexes(from)?;
                pieces.retain(|piece| hexes.iter().any(|hex| piece.hexes().contains(*hex)));
                if pieces.is_empty() {
                    return Err(self.cast.elsewhere(stray, said));
                }
            }
            match mention.every {
                true => subjects.extend(pieces.into_iter().map(|piece| vec![piece])),
                false => subjects.push(pieces),
            }
        }
        if subjects.is_empty() && self.sentence.is_carried() {
            subjects.extend(self.carried.iter().map(|&piece| vec![piece]));
        }
        Ok(subjects)
    }

    fn march(&mut self) -> Meanings {
        let is_asked =
            self.board.position.asked.filter(|_| self.board.position.to_move() == self.side);
        if is_asked.is_some() && !self.sentence.has(Role::To) && !self.sentence.has(Role::Step) {
            self.sentence.recast(Role::Subject, Role::To);
        }
        let (from, way) = self.sentence.take_route()?;
        let (named, company) =
            (self.sentence.take(&[Role::Subject]), self.sentence.take(&[Role::With]));
        let mut subjects = self.subjects(&named, from.as_slice())?;
        let mut way = self.hexes(&way)?;
        let to = way.pop().ok_or_else(|| Unclear::shapeless("The order does not say where to."))?;
        if let Some(asked) = is_asked {
            return match subjects.iter().all(|it| it.iter().any(|piece| piece.id == asked.piece)) {
                true => Ok(vec![self.one_of([Act::Retreat(to)])]),
                false => Err(Unclear::shapeless("That is not the piece that must retreat.")),
            };
        }

        // A general and his unit, named together, are one move.
        subjects.extend(
            self.subjects(&company, &[]).into_iter().flatten().filter(|_| !company.is_empty()),
        );
        let in_company = subjects.len() > 1 || !company.is_empty();
        let mut pieces = subjects
            .pop()
            .ok_or_else(|| Unclear::shapeless("The order does not say which piece moves."))?;
        pieces.retain(|piece| {
            subjects.iter().all(|others| others.iter().any(|it| it.at() == piece.at()))
        });
        if pieces.is_empty() || (in_company && subjects.is_empty()) {
            return Err(Unclear::shapeless(
                "Two pieces cannot move to one hex, unless one is a general.",
            ));
        }
        let is_title = |it: &Mention| it.terms.first().is_some_and(|term| term.key == "general");
        let is_alone = self.sentence.flag(Flag::Alone)
            || (!in_company
                && named.iter().any(is_title)
                && pieces.iter().all(|it| it.kind.is_general()));
        if is_alone
            && !pieces
                .iter()
                .all(|it| it.kind.is_general() || self.board.position.leader(it).is_none())
        {
            return Err(Unclear::shapeless(
                "A general goes with his unit, unless he is first moved away.",
            ));
        }
        self.sentence.flag(Flag::Forced);
        let unload = self.sentence.take(&[Role::Unloading]);
        let unload = self.hexes(&unload)?;

        let mut acts = Vec::new();
        for piece in pieces {
            let (alone, together) = (piece, self.with_unit(piece));
            let movers = [(alone, is_alone || !in_company), (together, !is_alone)];
            for (mover, _) in movers.into_iter().filter(|(_, may)| *may) {
                if self.is_sound(mover, &way, to) {
                    let act = |piece| Act::Move { piece, to, unload: unload[..].into() };
                    acts.extend(Self::named(mover).map(act));
                }
            }
        }
        if acts.is_empty() {
            let refusal =
                Refusal::new(TERRAIN, format!("The piece cannot reach {to} by that way."));
            return Err(Unclear::Refused(refusal.hint("Name only where it starts and ends.")));
        }
        Ok(vec![self.one_of(acts)])
    }

    /// The way changes nothing in this game, but one that is impossible shows a slip.
    fn is_sound(&self, piece: &Piece, via: &[Hex], to: Hex) -> bool {
        let (Ok(command), Some(at)) = (self.board.command(), piece.at()) else { return true };
        let Ok(allowance) = self.board.may_move(command, piece) else { return true };
        let via: Vec<_> = via.iter().copied().filter(|hex| *hex != at).collect();
        let open =
            routes::reach(self.board, command, piece, allowance) & self.board.position.empty();
        let stops = [&[at], &via[..], &[to]].concat();
        let length: u32 = stops.windows(2).map(|leg| u32::from(leg[0].distance(leg[1]))).sum();
        via.is_empty() || (length <= allowance.into() && via.iter().all(|hex| open.contains(*hex)))
    }

    fn attack(&mut self) -> Meanings {
        let (position, enemy) = (self.board.position, Some(self.side.enemy()));
        let targets = match self.sentence.take_one(&[Role::Object, Role::To, Role::Step])? {
            Some(target) => self.cast.hexes(&target, enemy)?,
            None => position.occupied[self.side.enemy()].iter().collect(),
        };
        let others = self.sentence.take(&[Role::Or]);
        let others = self.hexes(&others)?;
        let advance = self.sentence.flag(Flag::Advance);
        for mention in self.sentence.take(&[Role::Advancing]) {
            if self.cast.hexes(&mention, enemy)? != targets {
                return Err(Unclear::out_of_place(&mention.typed()));
            }
        }
        let adds = self.sentence.adds_to_carried();
        let (named, from) =
            (self.sentence.take(&[Role::Subject, Role::With]), self.sentence.take(&[Role::From]));
        let mut subjects = self.subjects(&named, &from)?;
        if adds && !named.is_empty() {
            subjects.splice(..0, self.carried.iter().map(|&piece| vec![piece]));
        }
        let can_fire = |piece: &&'a Piece| {
            let piece = self.with_unit(piece);
            let shots = position.command.iter().zip(piece.at());
            let mut shots = shots.flat_map(|(command, at)| self.board.targets(command, piece, at));
            shots.any(|(_, hex, _)| targets.contains(&hex))
        };
        if named.iter().any(|mention| mention.every) {
            subjects.retain(|pieces| pieces.iter().any(can_fire));
        } else if subjects.is_empty() {
            let last = self
                .carried
                .last()
                .filter(|it| self.sentence.carry == Carry::Perhaps && can_fire(it));
            let army = || position.army(self.side).map(|(piece, _)| piece).collect();
            subjects.push(last.map_or_else(army, |&piece| vec![piece]));
        }
        subjects.dedup_by_key(|pieces| pieces.iter().map(|it| it.at()).collect::<Vec<_>>());
        if subjects.is_empty() {
            return Err(Unclear::shapeless("None of your pieces can make this attack."));
        }

        let attacks = |pieces: &Vec<&'a Piece>| {
            let able: Vec<_> = pieces.iter().copied().filter(can_fire).collect();
            // With none able, the rules can say why of the one that is nearest.
            let distance =
                |it: &&Piece| targets.iter().filter_map(|hex| Some(it.at()?.distance(*hex))).min();
            let nearest = pieces.iter().copied().min_by_key(distance).filter(|_| able.is_empty());
            let pieces =
                able.into_iter().chain(nearest).filter_map(|it| Self::named(self.with_unit(it)));
            let acts = pieces.flat_map(|piece| {
                let others = &others;
                let mut targets = targets.clone();
                targets.sort_by_key(|hex| hex.distance(piece.hex()));
                targets.into_iter().map(move |first| {
                    let targets = std::iter::once(first).chain(others.iter().copied());
                    Act::Attack { piece, targets: targets.map(Named::Whoever).collect(), advance }
                })
            });
            self.one_of(acts)
        };
        Ok(subjects.iter().map(attacks).collect())
    }

    fn stay(&mut self) -> Meanings {
        if std::mem::take(&mut self.sentence.is_about_others) && !self.sentence.has(Role::Subject) {
            return Ok(Vec::new());
        }
        let place = self.sentence.take(&[Role::Object, Role::To, Role::Step]);
        let named = self.sentence.take(&[Role::Subject]);
        if let Some(piece) = place.iter().find(|it| !it.known.is_place).or(place.get(1)) {
            return Err(Unclear::out_of_place(&piece.typed()));
        }
        let subjects = self.subjects(&named, &place)?;
        if subjects.is_empty() {
            return Err(Unclear::shapeless("The order does not say who holds."));
        }
        let is_placed =
            !place.is_empty() || named.iter().any(|it| it.known.is_place || it.at.is_some());
        // To leave a piece alone does no harm, whichever of several was meant.
        let actors = subjects.iter().filter(|it| it.len() == 1).map(|it| it[0].id).collect();
        Ok(vec![Meaning::Stay { actors, is_placed }])
    }

    fn task(&mut self, task: Task) -> Meanings {
        let mut named = self.sentence.take(&[Role::Subject, Role::With]);
        let mut goals = self.sentence.take(&[Role::Object, Role::To, Role::Step]);
        let side = match task {
            Task::Build | Task::Restore => Some(self.side),
            Task::Snipe => Some(self.side.enemy()),
            Task::Recall => None,
        };
        match (&mut named[..], goals.len()) {
            ([_, ..], 0) => goals = named,
            ([only], 1) if task == Task::Build && only.at.is_none() => {
                only.at = goals.pop().map(Box::new);
                goals = named;
            }
            ([], _) => {}
            _ => return Err(Unclear::out_of_place(&named[0].typed())),
        }
        if goals.is_empty() {
            return Err(Unclear::shapeless("The order does not say which piece it is for."));
        }
        let special = |mention: &Mention| {
            let hexes = self.cast.hexes(mention, side)?;
            Ok(self.one_of(hexes.into_iter().map(|hex| Act::Special(task, Named::Whoever(hex)))))
        };
        goals.iter().map(special).collect()
    }

    fn unload(&mut self) -> Meanings {
        let army = self.board.position.army(self.side);
        let trains: Vec<_> = army.map(|(it, _)| it).filter(|it| it.kind == Kind::Train).collect();
        let mut named = self.sentence.take(&[
            Role::Subject,
            Role::Object,
            Role::To,
            Role::Step,
            Role::Unloading,
        ]);
        let is_train = |it: &Mention| {
            self.cast
                .pieces(it, Some(self.side))
                .is_ok_and(|it| it.iter().all(|it| it.kind == Kind::Train))
        };
        named.retain(|mention| !is_train(mention));
        let onto = self.hexes(&named)?;
        let unload = |train| Act::Unload { train, onto: onto[..].into() };
        Ok(vec![self.one_of(trains.into_iter().filter_map(Self::named).map(unload))])
    }
}
