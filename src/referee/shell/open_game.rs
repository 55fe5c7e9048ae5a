//! One game, taken out of the store for the length of one transaction.

use super::referee::{Referee, game_id};
use super::{codes, evidence};
use crate::channel::Player;
use crate::dice::{Hash, Secrets};
use crate::game::record::RecordLine;
use crate::game::{Game, NewLines, Record};
use crate::referee::denied::denied;
use crate::referee::effects::{Effects, Note};
use crate::referee::letters::{Recipient, Reporter};
use crate::referee::people::code::{Code, Purpose, random_signs};
use crate::referee::people::occupant::Occupant;
use crate::referee::setup::new_game::NewGame;
use crate::referee::state::{GameState, Proposal};
use crate::referee::time::deadlines::next_check;
use crate::report::{Grant, Kind};
use crate::report::{Letter, one_line};
use crate::rules::Seat;
use crate::store::games::{self, AT_ONCE, GameRow, Stage};
use crate::store::links;
use crate::store::seats::{self, SeatRow};
use crate::store::service::Mark;
use crate::store::{Tx, drafts, members, names, results, signing_key};
use anyhow::{Context, Result, anyhow, ensure};
use futures_util::future::BoxFuture;
use jiff::Timestamp;

pub struct OpenGame<'r> {
    referee: &'r Referee,
    pub tx: Tx,
    pub row: GameRow,
    pub state: GameState,
    /// Letters to send beside those that announce the state's effects.
    letters: Vec<(Recipient, Letter)>,
}

// The large futures are boxed, so that each is compiled once and not into every caller.
impl<'r> OpenGame<'r> {
    pub async fn create(
        referee: &'r Referee,
        mut tx: Tx,
        new: NewGame,
        secrets: Secrets,
    ) -> Result<Self> {
        let secrets = Secrets { key: Some(signing_key::get(&mut tx).await?), ..secrets };
        let (scenario, fog) = (&new.scenario, if new.scenario.is_foggy() { " fog" } else { "" });
        let identity =
            format!("{} {} {}{fog}", scenario.rules(), scenario.revision(), scenario.to_record());
        let mut row = GameRow {
            title: one_line(&scenario.heading().title),
            scenario: Hash::of(identity).to_string(),
            scope: new.scope.clone(),
            secrets: serde_json::to_string(&secrets)?,
            ..GameRow::default()
        };
        while row.id.is_empty() || !games::add(&mut tx, &row).await? {
            row.id = random_signs::<6>()?.to_lowercase();
        }
        let mut state = new.create(&row.id, secrets, referee.now())?;
        let holidays = &mut state.controls.clock.holidays;
        evidence::holidays(&mut tx, holidays, &row.scope, state.now).await?;
        holidays.mark_told(state.now);
        Ok(Self { referee, tx, row, state, letters: Vec::new() })
    }

    /// Locks the game against other writers until it is committed or dropped.
    pub async fn lock(referee: &'r Referee, mut tx: Tx, game: &str) -> Result<Self> {
        games::lock(&mut tx, &game_id(game)).await?;
        Self::load(referee, tx, game.to_owned()).await
    }

    /// Likewise, in a transaction of its own.
    pub async fn begin(referee: &'r Referee, game: &str) -> Result<Self> {
        Self::lock(referee, referee.store.begin().await?, game).await
    }

    /// A game to look at, and never to commit.
    pub async fn read(referee: &'r Referee, game: &str) -> Result<Self> {
        Self::load(referee, referee.store.read().await?, game.to_owned()).await
    }

    /// Likewise, with its lines after `step` as if they had just been written.
    pub async fn read_since(referee: &'r Referee, game: &str, step: u32) -> Result<Self> {
        let mut open = Self::read(referee, game).await?;
        let mut lines = lines_after(&mut open.tx, game, step).await?;
        lines.truncate(open.state.game.progress.lines.saturating_sub(step) as usize);
        let events = lines.iter().flat_map(|(line, _)| line.entry.events());
        let skipped = events.filter(|event| event["event"] == "skipped").count();
        open.state.effects = Effects {
            written: NewLines { lines, skipped, seen_by: [true; 2] },
            ..Effects::default()
        };
        open.state.stored_record = Some(games::record(&mut open.tx, game, step).await?.into());
        Ok(open)
    }

    fn load(referee: &'r Referee, mut tx: Tx, game: String) -> BoxFuture<'r, Result<Self>> {
        Box::pin(async move {
            let row = referee.find_game(&mut tx, &game).await?;
            let scenario = referee.scenario(&mut tx, &row).await?;
            let damaged = || format!("game {} is damaged in the database", row.id);
            let mut seats = Vec::new();
            for SeatRow { player, member, details, .. } in seats::of(&mut tx, &row.id).await? {
                let details = serde_json::from_str(&details).with_context(damaged)?;
                seats.push(Occupant { player, member, details });
            }
            let heartbeat = Mark::Heartbeat.number(&mut tx).await?;
            let mut state = GameState {
                game: Game::load(scenario, &row.snapshot).with_context(damaged)?,
                secrets: serde_json::from_str(&row.secrets).map_err(|_| anyhow!(damaged()))?,
                seats: seats.try_into().map_err(|_| anyhow!(damaged()))?,
                watchers: seats::watchers(&mut tx, &row.id).await?,
                controls: serde_json::from_str(&row.controls).with_context(damaged)?,
                stored_record: None,
                evidence: Default::default(),
                heartbeat: heartbeat.map(Timestamp::from_millisecond).transpose()?,
                now: referee.now(),
                effects: Effects::default(),
            };
            for seat in Seat::BOTH {
                if std::mem::take(&mut state.seats[seat].details.bouncing) {
                    state.controls.clock.bounced(seat, Timestamp::from_millisecond(row.saved_at)?);
                }
            }
            let clock = &mut state.controls.clock;
            let since = clock.oldest().unwrap_or(state.now).min(state.now);
            evidence::holidays(&mut tx, &mut clock.holidays, &row.scope, since).await?;
            if let Some(timer) = &state.controls.clock.timer {
                state.evidence[timer.decision.0] = evidence::load(&mut tx, &state, timer).await?;
            }
            if state.controls.wait.is_none() {
                state.controls.last_decision = state.decision();
            }
            if let Some(line) = state.controls.untold_after {
                let lines = lines_after(&mut tx, &row.id, line).await?;
                state.effects.untold = lines.into_iter().map(|(line, _)| line).collect();
            }
            Ok(Self { referee, tx, row, state, letters: Vec::new() })
        })
    }

    /// Loads the past that an undo or a log needs: the record, and the evidence on the decision before.
    pub async fn load_record(&mut self) -> Result<()> {
        let clock = &self.state.controls.clock;
        if let Some(timer) = &clock.last_timer {
            self.state.evidence[timer.decision.0] =
                evidence::load(&mut self.tx, &self.state, timer).await?;
        }
        self.state.stored_record =
            Some(games::record(&mut self.tx, &self.row.id, u32::MAX).await?.into());
        Ok(())
    }

    pub fn reporter(&mut self) -> Reporter<'_> {
        self.state.update_clock();
        self.referee.reporter(&self.state)
    }

    /// Sends a private letter with the seat's code, if its player gets letters.
    pub fn send(&mut self, seat: Seat, letter: Letter) {
        if self.state.effects.receipt_deferred != Some(seat) {
            self.letters.push((Recipient::Seat(seat), letter));
        }
    }

    /// Stores the record's new lines, the position, the seats, the codes and the letters, all or none.
    pub async fn commit(self) -> Result<()> {
        self.save().await?.commit().await
    }

    /// Likewise, but leaves the transaction open for more.
    pub fn save(mut self) -> BoxFuture<'r, Result<Tx>> {
        Box::pin(async move {
            for seat in Seat::BOTH {
                self.save_seat(seat).await?;
            }
            for watcher in &self.state.effects.new_watchers {
                seats::add_watcher(&mut self.tx, &self.row.id, watcher).await?;
            }
            self.queue_letters().await?;
            self.save_game().await
        })
    }

    /// Ends the links that the change in hand has put out of date.
    async fn end_links(&mut self, seat: Seat) -> Result<()> {
        let (begins_turn, now) = (self.state.begins_turn_of(seat), self.state.now.as_millisecond());
        let (effects, Occupant { player, member, details }) =
            (&self.state.effects, &mut self.state.seats[seat]);
        if effects.newly_seated[seat] {
            details.era.tenure = self.state.game.progress.lines;
            // The newcomer has agreed to no spectators' link, and was not spoken to.
            let controls = &mut self.state.controls;
            (controls.sharing.is_on, controls.talk) = (false, Vec::new());
            controls.proposals.retain(|(_, it)| *it != Proposal::Share);
        }
        let Some(account) = player.account() else { return Ok(()) };
        if begins_turn {
            details.era = details.era.next();
        }
        let turned_off = effects.preferences_changed == Some(seat)
            && member.as_ref().is_some_and(|member| member.no_links);
        if turned_off || effects.aliases_revoked == Some(seat) {
            links::end_all_of(&mut self.tx, account, now).await?;
        }
        Ok(())
    }

    /// Finds a newly seated person's member, and seats them where they have chosen to be told.
    async fn enrol(&mut self, seat: Seat) -> Result<()> {
        let (tx, scope, occupant) = (&mut self.tx, &self.row.scope, &self.state.seats[seat]);
        let (Some(account), None) = (occupant.player.account(), &occupant.member) else {
            return Ok(());
        };
        let why = format!("{account} is the referee's own address, so it cannot play");
        ensure!(!self.referee.club.is_own(account), denied(why));
        let why = format!("{} has asked for no mail from this referee", account.address);
        ensure!(!members::has_opted_out(tx, account).await?, denied(why));
        let member = members::enrol(tx, account).await?;
        match account.gets_letters() {
            true => names::add_to_scope(tx, scope, member.id).await?,
            false => names::mark_present(tx, scope, member.id).await?,
        }
        let reads_venue =
            member.told_by.is_some() && names::is_present(tx, scope, member.id).await?;
        if let Some(chosen) = self.state.chosen_account(&member, reads_venue)
            && !members::has_opted_out(tx, chosen).await?
        {
            self.state.seats[seat].player = Player::Person(chosen.clone());
            self.state.effects.resent[seat] |=
                chosen.gets_letters() && self.state.effects.answered == Some(seat);
        }
        self.state.seats[seat].member = Some(member);
        Ok(())
    }

    async fn save_seat(&mut self, seat: Seat) -> Result<()> {
        self.enrol(seat).await?;
        self.end_links(seat).await?;
        let (tx, side, awaited) =
            (&mut self.tx, self.state.side(seat).to_owned(), self.state.awaits(seat));
        let (effects, Occupant { player, member, details }) =
            (&self.state.effects, &mut self.state.seats[seat]);
        if let Some(code) = details.code.take_if(|_| effects.new_codes[seat]) {
            codes::retire(tx, &code).await?;
        }
        if effects.newly_seated[seat] {
            drafts::remove(tx, &self.row.id, &side).await?;
        }
        if let Some(account) = player.account() {
            if let Some(member) =
                member.as_ref().filter(|_| effects.preferences_changed == Some(seat))
            {
                members::save(tx, member).await?;
            }
            if effects.aliases_revoked == Some(seat) {
                members::drop_aliases(tx, account).await?;
            }
            if details.code.is_none() && account.gets_letters() {
                let purpose = Purpose::Seat { game: self.row.id.clone(), seat };
                details.code = Some(codes::issue(tx, account, &purpose).await?);
            }
        }
        // Its grace may run out too, or before the bot has seen that it is late.
        let is_late = |note: &Note| matches!(note, Note::Late { side: it } | Note::Expired { side: it } if *it == side);
        if let (Some(member), Some((_, turn))) = (&member, self.state.controls.last_decision)
            && effects.notes.iter().any(is_late)
        {
            results::add_late_turn(tx, &self.row.id, turn.into(), member.id).await?;
        }
        let (player, member, details) =
            (player.clone(), member.clone(), serde_json::to_string(details)?);
        seats::save(tx, &self.row.id, &SeatRow { side, player, member, awaited, details }).await
    }

    async fn queue_letters(&mut self) -> Result<()> {
        let announcements = self.reporter().announcements()?;
        let (referee, tx, state) = (self.referee, &mut self.tx, &self.state);
        // Talk after the end of a game is not forced on someone who has opted out.
        let mere_talk =
            if state.is_over() && !state.effects.moved() { announcements.len() } else { 0 };
        for (index, (to, letter)) in
            announcements.into_iter().chain(self.letters.drain(..)).enumerate()
        {
            match to {
                Recipient::Moderator(to) => referee.send_to_moderator(tx, &to, letter).await?,
                Recipient::Other(to) => {
                    let watches = letter.kind == Kind::Report
                        && to.gets_letters()
                        && state.watchers.contains(&to);
                    let grant = watches.then(|| Grant::Watch { game: state.id().to_owned() });
                    referee.send(tx, &to, &Letter { grant, ..letter }).await?
                }
                Recipient::Seat(seat) => {
                    let Occupant { player, details, .. } = &state.seats[seat];
                    let Some(to) = player.account().filter(|to| to.gets_letters()) else {
                        continue;
                    };
                    if index >= mere_talk || !members::has_opted_out(tx, to).await? {
                        let code = details.code.as_ref().map(Code::to_string);
                        let board = (letter.kind == Kind::Report).then(|| state.grant(seat));
                        let grant = letter.grant.clone().or(board);
                        referee.send(tx, to, &Letter { code, grant, ..letter }).await?;
                    }
                }
            }
        }
        Ok(())
    }

    async fn save_game(self) -> Result<Tx> {
        let Self { mut tx, mut row, mut state, .. } = self;
        let stored = state.game.progress.lines - state.effects.written.lines.len() as u32;
        if state.effects.moved() {
            let untold_after = state.controls.untold_after.unwrap_or(stored);
            state.controls.untold_after = (!state.reports_move()).then_some(untold_after);
        }
        let GameState { game, controls, effects, .. } = &state;
        for ((_, line), n) in effects.written.lines.iter().zip(stored + 1..) {
            games::append(&mut tx, &row.id, n, line).await?;
            row.updated_at = state.now.as_millisecond();
        }
        row.stage = match controls.pause {
            _ if state.is_over() => Stage::Ended,
            Some(_) => Stage::Paused,
            None if state.has_started() => Stage::Playing,
            None => Stage::Inviting,
        };
        row.wake_at = next_check(&state).map_or(i64::MAX, |at| at.as_millisecond());
        let next_try = controls.wait.as_ref().map(|wait| wait.next_try);
        row.ask_at = next_try.map_or(0, |at| at.map_or(AT_ONCE, Timestamp::as_millisecond));
        row.saved_at = state.clock_time().as_millisecond();
        row.turn = game.table.as_ref().map_or(0, |table| table.board.status().turn.into());
        (row.snapshot, row.controls) = (game.save(), serde_json::to_string(controls)?);
        games::save(&mut tx, &row).await?;
        Ok(tx)
    }
}

async fn lines_after(tx: &mut Tx, game: &str, line: u32) -> Result<Vec<(RecordLine, String)>> {
    let text = games::record_after(tx, game, line).await?;
    Ok(Record::read(&text).lines.into_iter().map(|(line, text)| (line, text.to_owned())).collect())
}
