//! Offers: making one, listing them, and taking one.

use super::offer::Wish;
use super::seating::{check_room, player_for, visible_scopes};
use super::takeover;
use super::visit::{Reply, Visit};
use crate::channel::{Account, Channel, Player};
use crate::dice::Secrets;
use crate::referee::{NewGame, Note, OpenGame, Terms, denied, spoken};
use crate::registry;
use crate::report::{Letter, Shortcut, one_line};
use crate::rules::{Seat, Source};
use crate::store::offers::{self, OfferRow};
use crate::store::{Tx, members};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Five digits, which no hex and no force has.
pub const NUMBERS: std::ops::Range<i64> = 10_000..100_000;
const MOST_OPEN: usize = 5;
const MOST_LISTED: i64 = 50;

#[derive(Serialize, Deserialize)]
pub struct Offer {
    scenario: String,
    fog: bool,
    /// Its maker's, unless they will take either.
    seat: Option<Seat>,
    terms: Terms,
    /// Where it was made.
    pub channel: Channel,
    venue: Option<Account>,
    /// From the scenario, so that a list need not read it.
    title: String,
    sides: [String; 2],
}

impl Offer {
    pub fn of(row: &OfferRow) -> Result<Self> {
        serde_json::from_str(&row.details).with_context(|| format!("offer {} is damaged", row.id))
    }

    pub fn facts(&self, number: i64, maker: &str) -> Value {
        json!({
            "offer": number,
            "by": maker,
            "scenario": self.scenario,
            "title": self.title,
            "fog": self.fog,
            "their_side": self.seat.map(|seat| &self.sides[seat]),
            "open_side": self.seat.map(|seat| &self.sides[seat.other()]),
            "per_turn": self.terms.per_turn.map(spoken),
            "bank": self.terms.has_bank().then(|| spoken(self.terms.bank)),
            "on_expiry": self.terms.on_expiry,
            "on_discord": self.venue.is_some(),
        })
    }
}

pub async fn make(visit: &Visit<'_>, tx: &mut Tx, wish: &Wish) -> Result<Reply> {
    let (referee, asker, account) = (visit.referee, visit.asker, visit.account()?);
    visit.admit(tx).await?;
    let has_place = asker.venue.is_some() || (asker.scope.is_empty() && account.gets_letters());
    ensure!(
        has_place,
        denied("an offer on Discord needs a server's channel in which to be played")
    );
    let (scenario, usual) = (wish.scenario().map_err(denied)?, referee.club.terms);
    let terms = wish.terms.as_ref().map_or(usual, |terms| terms.applied_to(usual));
    let why =
        "an offer may set the deadline, the bank and what happens on expiry, but no other term";
    ensure!((terms.grace, terms.away) == (usual.grace, usual.away), denied(why));
    let offer = Offer {
        scenario: wish.scenario.clone(),
        fog: wish.fog,
        seat: wish.seat(&*scenario).map_err(denied)?,
        terms,
        channel: account.channel,
        venue: asker.venue.clone(),
        title: one_line(&scenario.heading().title),
        sides: Seat::BOTH.map(|seat| one_line(&scenario.heading().sides[seat].name)),
    };
    let member = visit.member(tx).await?;
    let why = "you have asked for no invitations, so nobody could take your offer";
    ensure!(!members::has_opted_out(tx, account).await?, denied(why));
    let why = format!("you have {MOST_OPEN} offers open, which is the most; withdraw one first");
    ensure!(offers::of_member(tx, member.id).await?.len() < MOST_OPEN, denied(why));
    let mut row = OfferRow {
        id: 0,
        scope: asker.scope.clone(),
        member: member.id,
        details: serde_json::to_string(&offer)?,
        made_at: referee.now().as_millisecond(),
        reminded_at: 0,
    };
    while row.id == 0 || !offers::add(tx, &row).await? {
        row.id = NUMBERS.start + i64::from(getrandom::u32()?) % (NUMBERS.end - NUMBERS.start);
    }
    let mut facts = offer.facts(row.id, &member.shown_name());
    facts["stands"] = referee.club.policy.expire_after.map(spoken).into();
    if let Some(venue) = &offer.venue {
        let post = referee.templates.club_letter("offer_posted", true, facts.clone())?;
        let post = Letter { public: true, shortcuts: vec![Shortcut::Take(row.id)], ..post };
        referee.send(tx, venue, &post).await?;
    }
    Ok(visit.reply("offered", facts)?.with([Shortcut::Withdraw(row.id)]))
}

/// With the seats that may be taken over.
pub async fn list(visit: &Visit<'_>, tx: &mut Tx) -> Result<Reply> {
    let reader = match &visit.asker.account {
        Some(account) => members::find(tx, account).await?.map(|member| member.id),
        None => None,
    };
    let (mut listed, mut shortcuts) = (Vec::new(), Vec::new());
    for scope in visible_scopes(visit) {
        for row in offers::in_scope(tx, scope, MOST_LISTED).await? {
            let maker = members::with_id(tx, row.member).await?.context("an offer has no maker")?;
            let (mut facts, own) =
                (Offer::of(&row)?.facts(row.id, &maker.shown_name()), reader == Some(maker.id));
            facts["own"] = own.into();
            listed.push(facts);
            shortcuts.push(if own { Shortcut::Withdraw(row.id) } else { Shortcut::Take(row.id) });
        }
    }
    let seats = takeover::abandoned(visit, tx).await?;
    shortcuts.extend(seats.iter().map(|seat| Shortcut::TakeSeat(seat.game.clone())));
    let scenarios = Vec::from_iter(Source::bundled_ids());
    let facts = json!({ "offers": listed, "seats": seats, "scenarios": scenarios });
    Ok(visit.reply("offers", facts)?.with(shortcuts))
}

/// Another scope's offer is as unknown as one that does not exist.
async fn claim(visit: &Visit<'_>, tx: &mut Tx, number: i64) -> Result<OfferRow> {
    let row = offers::remove(tx, number).await?;
    row.filter(|row| visible_scopes(visit).any(|scope| scope == row.scope)).ok_or_else(|| {
        denied(format!("offer {number} is not open: it may have been taken, or have expired"))
    })
}

/// A moderator may withdraw anyone's.
pub async fn withdraw(visit: &Visit<'_>, tx: &mut Tx, number: i64) -> Result<Reply> {
    let row = claim(visit, tx, number).await?;
    let may = visit.asker.moderator.is_some() || visit.member(tx).await?.id == row.member;
    ensure!(may, denied(format!("offer {number} is another member's")));
    visit.reply("withdrawn", json!({ "offer": number }))
}

pub async fn take(visit: &Visit<'_>, mut tx: Tx, number: i64) -> Result<(Tx, Reply)> {
    let account = visit.account()?;
    visit.admit(&mut tx).await?;
    let (row, taker) = (claim(visit, &mut tx, number).await?, visit.member(&mut tx).await?);
    ensure!(taker.id != row.member, denied("that offer is your own"));
    check_room(&mut tx, account).await?;
    let maker = members::with_id(&mut tx, row.member).await?.context("an offer has no maker")?;
    let offer = Offer::of(&row)?;
    let scenario = registry::bundled(&offer.scenario).map_err(denied)?;
    let scenario = registry::with_fog(scenario, offer.fog).map_err(denied)?;
    let theirs = offer.seat.unwrap_or(Seat::BOTH[getrandom::u32()? as usize % 2]);
    let mut players = [Player::Local, Player::Local];
    players[theirs] = player_for(&mut tx, &maker, offer.channel).await?;
    players[theirs.other()] = player_for(&mut tx, &taker, account.channel).await?;
    let mut facts = offer.facts(number, &maker.shown_name());
    facts["side"] = offer.sides[theirs.other()].clone().into();
    let new = NewGame {
        scope: row.scope,
        venue: offer.venue,
        witness: visit.witness_for(&*scenario)?,
        ..NewGame::new(scenario, players, offer.terms)
    };
    let mut open = OpenGame::create(visit.referee, tx, new, Secrets::random()?).await?;
    let side = open.state.side(theirs);
    open.state.effects.notes.push(Note::OfferTaken { side });
    facts["game"] = open.row.id.clone().into();
    Ok((open.save().await?, visit.reply("taken", facts)?))
}
