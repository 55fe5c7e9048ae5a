//! Telling each reader what has happened.

use super::clock::spoken;
use super::consent::Topic;
use super::sitting::Sitting;
use super::{Channel, Player, Referee};
use crate::game::record::{Entry, begins_turn};
use crate::game::{Preview, Record};
use crate::orders::Line;
use crate::registry::Sketch;
use crate::report::{Block, Kind, Letter, Reading};
use crate::rules::Seat;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::{Value, json};

/// News that is not in the record. `templates/notes.txt` words it.
#[derive(Clone, Serialize)]
#[serde(tag = "note", rename_all = "snake_case")]
pub(super) enum Note {
    Joined {
        side: String,
    },
    Said {
        side: String,
        lines: Vec<String>,
        /// A later line looks like an order, which its writer should know was not taken as one.
        orderly: bool,
    },
    Away {
        side: String,
    },
    Proposed {
        side: String,
        topic: Topic,
        spectator: Option<String>,
    },
    Watching {
        spectator: String,
    },
    Reminder {
        side: String,
    },
    Late {
        side: String,
    },
    Expired {
        side: String,
    },
    Bouncing {
        side: String,
    },
    VenueLost {
        why: String,
    },
    ThreadReplaced,
    Stuck {
        side: String,
    },
    ComputerFailed {
        side: String,
    },
}

impl Sitting<'_> {
    pub fn zone(&self, reader: Option<Seat>) -> TimeZone {
        let own = reader.and_then(|seat| self.seats[seat].zone());
        own.or_else(|| self.referee.club.zone.clone()).unwrap_or(TimeZone::UTC)
    }

    /// A letter about this game, with the facts of its clock and its open requests.
    pub fn letter(
        &self,
        kind: Kind,
        name: &str,
        reader: Option<Seat>,
        mut facts: Value,
    ) -> anyhow::Result<Letter> {
        let (clock, zone) = (&self.conduct.clock, self.zone(reader));
        let form = if zone.iana_name().is_some() {
            "%A %-d %B, %H:%M %Z"
        } else {
            "%A %-d %B, %H:%M UTC%:z"
        };
        let told =
            |time: Timestamp| time.to_zoned_datetime(zone.clone()).strftime(form).to_string();
        let running = self.conduct.pause.is_none();
        let asked = self.conduct.proposals.iter().filter(|(by, _)| reader == Some(by.other()));
        facts["conduct"] = json!({
            "due": clock.due().filter(|_| running).map(told),
            "expires": clock.expires().filter(|_| running).map(told),
            "per_turn": clock.terms.per_turn.map(spoken),
            "on_expiry": clock.terms.on_expiry,
            "paused": !running,
            "pause_agreed": self.conduct.pause.is_some_and(|pause| pause.agreed),
            "away": self.game.scenario.by_side(|seat| clock.away_until(seat, self.now).map(told)),
            "asked": asked.map(|(_, proposal)| proposal.topic()).collect::<Vec<_>>(),
            "awaited": reader.is_some_and(|seat| self.awaits(seat)),
        });
        let reading = Reading { game: &self.game, reader };
        let letter = self.referee.templates.game_letter(kind, name, reading, facts)?;
        let joining = self.game.table.is_none() && reader.is_some_and(|seat| self.awaits(seat));
        let called = Seat::BOTH.into_iter().filter(|seat| reader.is_none() && self.awaits(*seat));
        let called = called
            .map(|seat| &self.seats[seat].player)
            .filter(|player| player.channel == Channel::Discord);
        Ok(Letter {
            step: self.game.progress.lines,
            request: self.notes.iter().any(|note| matches!(note, Note::Proposed { .. })),
            summons: self.summons,
            due: clock.due().filter(|_| running),
            draft: if joining { vec!["join ".to_owned()] } else { Vec::new() },
            calls: called
                .map(|player| player.address.clone())
                .filter(|id| !id.is_empty())
                .collect(),
            ..letter
        })
    }

    pub fn example(&self, reader: Option<Seat>) -> Vec<String> {
        let table =
            self.game.table.as_ref().filter(|_| reader.is_some_and(|seat| self.awaits(seat)));
        table.map(|table| table.board.example()).unwrap_or_default()
    }

    /// The notes alone, with no picture.
    pub fn notice(&mut self, reader: Option<Seat>, receipt: bool) -> anyhow::Result<Letter> {
        self.wind_clock();
        self.letter(
            Kind::Notice,
            "notice",
            reader,
            json!({ "notes": self.notes, "receipt": receipt }),
        )
    }

    /// The whole state of the game for one reader; before the start, the invitation.
    pub fn report(&mut self, reader: Option<Seat>, receipt: bool) -> anyhow::Result<Letter> {
        self.wind_clock();
        let (templates, scenario) = (&self.referee.templates, &*self.game.scenario);
        let lines = || self.written.lines.iter().map(|(line, _)| line);
        let acts = lines().filter(|line| {
            matches!(line.entry, Entry::Moderation(_) | Entry::Rollback(_) | Entry::Restored { .. })
        });
        let mut facts = json!({
            "receipt": receipt,
            "notes": self.notes,
            "acts": templates.record_log(scenario, acts),
        });
        let record = Some(self.game.progress.lines);
        let Some(table) = &self.game.table else {
            return Ok(Letter {
                record,
                sketch: (!self.is_over()).then(|| Sketch::set_up(scenario)),
                ..self.letter(Kind::Invitation, "invitation", reader, facts)?
            });
        };
        let recent = &self.game.progress.recent;
        let ordered = lines().any(|line| matches!(line.entry, Entry::Orders(_)));
        let same_turn = ordered && !lines().flat_map(|line| line.entry.events()).any(begins_turn);
        let last_turn = recent.last_turn.iter().filter(|_| !same_turn);
        let own_orders = lines().filter_map(|line| match &line.entry {
            Entry::Orders(orders) if reader.is_some_and(|seat| orders.side == self.side(seat)) => {
                Some(orders.text.lines())
            }
            _ => None,
        });
        facts["turn_open"] = same_turn.into();
        facts["orders"] = own_orders.flatten().collect();
        facts["held"] =
            reader.and_then(|seat| table.held(seat)).unwrap_or_default().lines().collect();
        facts["opening"] = lines().any(|line| matches!(line.entry, Entry::Started { .. })).into();
        facts["log"] = templates.log(scenario, last_turn.chain(&recent.this_turn)).into();
        facts["situation"] = templates.situation(table, reader).into();
        facts["crib"] = templates.crib(scenario).into();
        facts["example"] = self.example(reader).into();
        facts["skipped"] = self.written.skipped.into();
        facts["throws"] = json!(lines().flat_map(|line| &line.throws).collect::<Vec<_>>());
        let sketch = Reading { game: &self.game, reader }.sketch();
        Ok(Letter { sketch, record, ..self.letter(Kind::Report, "report", reader, facts)? })
    }

    pub fn preview(
        &self,
        seat: Seat,
        preview: Option<Preview>,
        orders: &[Line],
    ) -> anyhow::Result<Letter> {
        let events = preview.as_ref().map_or(&[][..], |preview| &preview.events);
        // What follows `done` depends on dice that a rehearsal does not throw.
        let events: Vec<_> =
            events.iter().take_while(|event| !begins_turn(event)).cloned().collect();
        let draft: Vec<_> = orders.iter().map(|line| line.text.clone()).collect();
        let log = self.referee.templates.log(&*self.game.scenario, &events);
        let letter = self.letter(
            Kind::Preview,
            "preview",
            Some(seat),
            json!({ "orders": draft, "log": log }),
        )?;
        let mut recent = self.game.progress.recent.clone();
        recent.add(&events);
        let sketch = preview.map(|preview| {
            Sketch::new(
                &*preview.board,
                crate::rules::Audience::Public,
                recent,
                Some("Preview".to_owned()),
            )
        });
        Ok(Letter { sketch, draft, ..letter })
    }

    pub async fn whole_log(&mut self) -> anyhow::Result<Vec<Block>> {
        let text = self.record().await?;
        let record = Record::read(&text);
        let lines = record.lines.iter().map(|(line, _)| line);
        Ok(Block::read(&self.referee.templates.record_log(&*self.game.scenario, lines)))
    }

    /// Tells the news to everyone but `answered`, who gets a receipt instead.
    pub async fn announce(&mut self, answered: Option<Seat>) -> anyhow::Result<()> {
        let moved = !self.written.lines.is_empty();
        if !moved && self.notes.is_empty() {
            return Ok(());
        }
        for seat in Seat::BOTH {
            // Someone who has not accepted an invitation hears no more than that it is withdrawn.
            let invited = self.game.table.is_none() && self.awaits(seat) && !moved;
            let player = &self.seats[seat].player;
            let left_alone =
                self.is_over() && !moved && Referee::has_stopped(&mut self.tx, player).await?;
            if player.channel == Channel::Mail && Some(seat) != answered && !invited && !left_alone
            {
                let letter = if moved {
                    self.report(Some(seat), false)
                } else {
                    self.notice(Some(seat), false)
                };
                self.post(seat, letter?).await?;
            }
        }
        self.tell_watchers().await
    }

    /// A thread is where Discord's players read, so it gets the notes too. Spectators by mail do not.
    pub async fn tell_watchers(&mut self) -> anyhow::Result<()> {
        let moved = !self.written.lines.is_empty();
        for watcher in self.watchers.clone() {
            let letter = match (watcher.channel, moved) {
                (Channel::Mail, false) => continue,
                (Channel::Mail, true) => {
                    let notes = std::mem::take(&mut self.notes);
                    let letter = self.report(None, false);
                    self.notes = notes;
                    letter?
                }
                (_, true) => self.report(None, false)?,
                (_, false) => self.notice(None, false)?,
            };
            self.referee.enqueue(&mut self.tx, &watcher, &letter).await?;
        }
        Ok(())
    }

    /// Writes to the host, and to each moderator who is reached by mail and is not playing.
    /// Those on Discord are called by the game's next post.
    pub async fn tell_moderators(&mut self, note: &Note) -> anyhow::Result<()> {
        let letter = self.letter(Kind::Notice, "attention", None, json!({ "notes": [note] }))?;
        tracing::warn!(game = self.row.id, "{}", letter.headline);
        self.summons = !matches!(note, Note::ThreadReplaced);
        let playing = self.seats.each_ref().map(|seat| seat.player.clone());
        let club = &self.referee.club;
        let moderators = club
            .moderators
            .iter()
            .filter(|moderator| !playing.iter().any(|player| moderator.is(player)));
        let mut readers: Vec<&Player> =
            moderators.filter_map(|moderator| moderator.mail.as_ref()).collect();
        readers.extend(club.host.as_ref().filter(|host| !readers.contains(host)));
        for reader in readers {
            self.referee.write_to_official(&mut self.tx, reader, letter.clone()).await?;
        }
        Ok(())
    }
}
