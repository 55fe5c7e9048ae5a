//! Answers to mail that brings no orders. Whatever is private goes to the registered address alone.

use super::allowance::Allowance;
use super::sitting::Sitting;
use super::viewing::summaries;
use super::{Channel, Issued, Player, Purpose, Referee, Summary};
use crate::dice::Hash;
use crate::orders::{COMMON_VERBS, Line, MOST_LINES};
use crate::report::{Block, Kind, Letter};
use crate::rules::Seat;
use crate::store::{Tx, Which};
use serde_json::json;

/// A message that has come by mail.
#[derive(Clone, Copy)]
pub struct Post<'a> {
    /// A second message with this id does nothing.
    pub id: &'a str,
    /// Who it says that it is from.
    pub from: &'a Player,
    /// The game in whose thread it was written.
    pub game: Option<&'a str>,
}

impl Issued {
    pub fn holder(&self) -> Player {
        Player { channel: Channel::Mail, address: self.address.clone() }
    }
}

/// How the marks of all of an address's approved aliases begin.
pub(super) fn aliases_of(holder: &Player) -> String {
    format!("alias {} ", holder.address)
}

fn alias_mark(holder: &Player, alias: &Player) -> String {
    aliases_of(holder) + &alias.address
}

pub(super) async fn games_of(tx: &mut Tx, player: &Player) -> anyhow::Result<Vec<Summary>> {
    summaries(tx, Which::PlayedBy { channel: player.channel.name(), address: &player.address })
        .await
}

impl Referee {
    pub async fn has_handled(&self, id: &str) -> anyhow::Result<bool> {
        Ok(self.store.read().await?.has_seen(&Hash::of(id).to_string()).await?)
    }

    /// Whether a code was mailed to this address, or to one that has approved it.
    pub async fn speaks_for(&self, from: &Player, issued: &Issued) -> anyhow::Result<bool> {
        let holder = issued.holder();
        Ok(*from == holder
            || self.store.read().await?.mark(&alias_mark(&holder, from)).await?.is_some())
    }

    /// Lets `alias` use the codes that are mailed to `holder`.
    pub async fn approve(&self, holder: &Player, alias: &Player) -> anyhow::Result<()> {
        let mut tx = self.store.begin().await?;
        tx.set_mark(&alias_mark(holder, alias), "").await?;
        let letter = self.templates.letter(
            Kind::Notice,
            "mail/approved",
            json!({ "alias": alias.address }),
        )?;
        self.enqueue(&mut tx, holder, &letter).await?;
        self.commit(tx).await
    }

    /// Tells the holder of a live code that another address has used it. That address is told nothing.
    pub async fn ask_approval(
        &self,
        post: Post<'_>,
        issued: &Issued,
        lines: &[String],
    ) -> anyhow::Result<()> {
        let Some(mut tx) = self.receive(post.id).await? else { return Ok(()) };
        let seated = matches!(issued.purpose, Purpose::Seat { .. });
        let facts = json!({ "alias": post.from.address, "lines": lines, "seated": seated });
        let Purpose::Seat { game, seat } = &issued.purpose else {
            let letter = self.templates.letter(Kind::Notice, "mail/alias", facts)?;
            let letter = Letter { code: Some(issued.code.to_string()), ..letter };
            self.enqueue_within(&mut tx, &issued.holder(), Allowance::Approvals, letter).await?;
            return self.commit(tx).await;
        };
        let mut sitting = self.sit(tx, game).await?;
        let letter = sitting.letter(Kind::Notice, "mail/alias", Some(*seat), facts)?;
        let draft = [&[format!("approve {}", post.from.address)], lines].concat();
        sitting.post_within(*seat, Allowance::Approvals, Letter { draft, ..letter }).await?;
        sitting.commit().await
    }

    /// Tells the holder of a live code why their block could not be read.
    pub async fn answer_muddle(
        &self,
        post: Post<'_>,
        issued: &Issued,
        why: &str,
        lines: &[String],
    ) -> anyhow::Result<()> {
        let Some(mut tx) = self.receive(post.id).await? else { return Ok(()) };
        let Purpose::Seat { game, seat } = &issued.purpose else {
            let letter = Letter { code: Some(issued.code.to_string()), ..self.unread(why, &[])? };
            self.enqueue_within(&mut tx, &issued.holder(), Allowance::Refusals, letter).await?;
            return self.commit(tx).await;
        };
        let mut sitting = self.sit(tx, game).await?;
        let letter = sitting.unread(*seat, why, lines)?;
        sitting.post_within(*seat, Allowance::Refusals, letter).await?;
        sitting.commit().await
    }

    /// Sends the current report, if the code's holder still has the seat.
    pub async fn answer_spent(
        &self,
        post: Post<'_>,
        issued: &Issued,
        why: &str,
    ) -> anyhow::Result<()> {
        let theirs = self.speaks_for(post.from, issued).await?;
        let holder = issued.holder();
        match &issued.purpose {
            Purpose::Seat { game, seat } if theirs => {
                let Some(tx) = self.receive(post.id).await? else { return Ok(()) };
                let mut sitting = self.sit(tx, game).await?;
                if sitting.seats[*seat].player == holder {
                    let mut letter = sitting.report(Some(*seat), false)?;
                    let spent = self.templates.letter(Kind::Notice, "mail/spent", json!({}))?;
                    let standing = std::mem::replace(&mut letter.headline, spent.headline);
                    letter.body.splice(0..0, spent.body.into_iter().chain([Block::Text(standing)]));
                    sitting.post_within(*seat, Allowance::SpentCodes, letter).await?;
                } else {
                    let letter = self.templates.letter(Kind::Notice, "mail/replaced", json!({}))?;
                    self.enqueue_within(&mut sitting.tx, &holder, Allowance::SpentCodes, letter)
                        .await?;
                }
                sitting.commit().await
            }
            Purpose::Moderator if theirs && self.official(&holder).is_some() => {
                let Some(mut tx) = self.receive(post.id).await? else { return Ok(()) };
                if self.draw(&mut tx, &holder.address, Allowance::SpentCodes).await?.is_some() {
                    self.write_to_official(&mut tx, &holder, self.unread(why, &[])?).await?;
                }
                self.commit(tx).await
            }
            _ => self.answer_codeless(post, why, &[]).await,
        }
    }

    /// Answers faulty mail that shows no live code. A player gets a ready reply that holds their lines.
    pub async fn answer_codeless(
        &self,
        post: Post<'_>,
        why: &str,
        lines: &[String],
    ) -> anyhow::Result<()> {
        let Some(mut tx) = self.receive(post.id).await? else { return Ok(()) };
        let games = games_of(&mut tx, post.from).await?;
        let open: Vec<_> = games.iter().filter(|game| game.state != "ended").collect();
        let threaded = games.iter().find(|game| Some(game.game.as_str()) == post.game);
        let Some(game) = threaded.or(open.first().copied().filter(|_| open.len() == 1)) else {
            let known = !open.is_empty() || self.official(post.from).is_some();
            let facts = json!({ "why": why, "known": known, "games": open });
            let letter = self.templates.letter(Kind::Refusal, "mail/stranger", facts)?;
            let asked = lines.iter().find(|line| Line::new(1, line).verb() == "new");
            let draft = vec![
                asked.map_or(if known { "status" } else { "help" }, String::as_str).to_owned(),
            ];
            let allowance = if known { Allowance::Codeless } else { Allowance::Stranger };
            self.enqueue_within(&mut tx, post.from, allowance, Letter { draft, ..letter }).await?;
            return self.commit(tx).await;
        };
        let mut sitting = self.sit(tx, &game.game).await?;
        let seat = sitting.seat_of(post.from)?;
        let letter = sitting.unread(seat, why, lines)?;
        sitting.post_within(seat, Allowance::Codeless, letter).await?;
        sitting.commit().await
    }

    fn unread(&self, why: &str, lines: &[String]) -> anyhow::Result<Letter> {
        self.templates.letter(Kind::Refusal, "mail/unread", json!({ "why": why, "lines": lines }))
    }

    pub async fn send_help(&self, post: Post<'_>, may_start: bool) -> anyhow::Result<()> {
        let Some(mut tx) = self.receive(post.id).await? else { return Ok(()) };
        let mut letter = self.help(None)?;
        let scenarios: Vec<_> = crate::rules::Source::bundled_ids().collect();
        let facts = json!({ "may_start": may_start, "scenarios": scenarios });
        letter.body.extend(self.templates.blocks("mail/help.txt", facts)?);
        let known = !games_of(&mut tx, post.from).await?.is_empty();
        let allowance = if known { Allowance::Errands } else { Allowance::Stranger };
        self.enqueue_within(&mut tx, post.from, allowance, letter).await?;
        self.commit(tx).await
    }

    /// Sends the report of each game that an address is playing, and a moderator their docket.
    pub async fn send_status(&self, post: Post<'_>) -> anyhow::Result<()> {
        let Some(mut tx) = self.receive(post.id).await? else { return Ok(()) };
        let mut games = games_of(&mut tx, post.from).await?;
        let all_over = games.iter().all(|game| game.state == "ended");
        games.retain(|game| all_over || game.state != "ended");
        games.truncate(if all_over { 1 } else { games.len() });
        let moderates = self.official(post.from).is_some();
        if games.is_empty() && !moderates {
            let letter = self.templates.letter(Kind::Notice, "mail/no-games", json!({}))?;
            self.enqueue_within(&mut tx, post.from, Allowance::Stranger, letter).await?;
        } else if self.draw(&mut tx, &post.from.address, Allowance::Errands).await?.is_some() {
            if moderates {
                self.send_docket(&mut tx, post.from).await?;
            }
            // Every reader of several games locks them in the same order.
            games.sort_by(|a, b| a.game.cmp(&b.game));
            for game in games {
                let mut sitting = self.sit(tx, &game.game).await?;
                for seat in Seat::BOTH {
                    if sitting.seats[seat].player == *post.from {
                        let letter = sitting.report(Some(seat), false)?;
                        sitting.post(seat, letter).await?;
                    }
                }
                tx = sitting.tx;
            }
        }
        self.commit(tx).await
    }

    /// A small value that the mail channel keeps between runs.
    pub async fn mail_mark(&self, name: &str) -> anyhow::Result<Option<String>> {
        Ok(self.store.read().await?.mark(&format!("mail {name}")).await?)
    }

    pub async fn set_mail_mark(&self, name: &str, value: Option<&str>) -> anyhow::Result<()> {
        let (mut tx, name) = (self.store.begin().await?, format!("mail {name}"));
        match value {
            Some(value) => tx.set_mark(&name, value).await?,
            None => tx.clear_mark(&name).await?,
        }
        Ok(tx.commit().await?)
    }
}

impl Sitting<'_> {
    fn unread(&self, seat: Seat, why: &str, lines: &[String]) -> anyhow::Result<Letter> {
        let lines = self.orders_among(lines);
        let facts = json!({ "why": why, "lines": lines });
        let letter = self.letter(Kind::Refusal, "mail/unread", Some(seat), facts)?;
        Ok(if lines.is_empty() { letter } else { Letter { draft: lines.to_vec(), ..letter } })
    }

    /// The run of lines that look like orders, with any single line between them, which may be a slip.
    /// They are only offered back to their writer.
    fn orders_among<'a>(&self, lines: &'a [String]) -> &'a [String] {
        let is_order = |text: &String| {
            let line = Line::new(1, text);
            let known = COMMON_VERBS.contains(&line.verb())
                || self.game.scenario.verbs().contains(&line.verb());
            known && !["orders", "end"].contains(&line.verb())
        };
        let Some(first) = lines.iter().position(is_order) else { return &[] };
        let mut last = first;
        for (index, _) in
            lines.iter().enumerate().take(MOST_LINES).filter(|(_, line)| is_order(line))
        {
            last = if index <= last + 2 { index } else { last };
        }
        &lines[first..=last]
    }
}
