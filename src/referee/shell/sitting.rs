//! What the holder of a link does at the board: looks, changes the seat's draft, and gives orders.

use super::drafts;
use super::links::Link;
use super::open_game::OpenGame;
use super::referee::Referee;
use super::requests::{Request, Sender, Verdict};
use crate::game::{Game, Preview, Record, Table};
use crate::referee::denied::denied;
use crate::referee::effects::{Effects, Topic};
use crate::referee::letters::before_next_turn;
use crate::referee::play::draft::{Draft, Edit, Shown, preview, rehearsed, strict, table_for};
use crate::referee::play::message::{Command, Content};
use crate::referee::play::rollback::game_after;
use crate::referee::state::GameState;
use crate::report::{Grant, Letter, without_links};
use crate::rules::{Audience, Menu, Seat};
use crate::store::inbox;
use anyhow::{Result, ensure};
use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::Value;

/// How long a page that has given orders may go on into its seat's next turn.
const SITTING: SignedDuration = SignedDuration::from_hours(12);

/// For one player by mail, since each brings a letter.
const MOST_A_DAY: i64 = 200;

const STALE: &str = "your draft has changed since this was shown, so nothing was done";

/// A game as a link finds it. The caller shows only what `audience` may see.
pub struct Look {
    pub state: GameState,
    pub audience: Audience,
    pub draft: Draft,
    /// It changes with the game. It is empty if that may have changed already.
    pub stamp: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sending {
    /// The stored draft, if it is still at this revision.
    Draft {
        revision: u32,
        ends_turn: bool,
    },
    Text(String),
    Refuse(Topic),
}

pub enum Given {
    Accepted {
        receipt: Letter,
        /// The game as these orders left it, before any answer from the computer.
        look: Box<Look>,
        /// The secret with which the page goes on, once the seat's next turn has ended its link.
        successor: Option<String>,
    },
    /// A refusal or a preview. Nothing has changed.
    Returned(Letter),
    Repeated,
}

impl Look {
    pub async fn of(referee: &Referee, link: &Link) -> Result<Self> {
        Self::at(&mut OpenGame::read(referee, link.game()?).await?, link).await
    }

    /// Likewise, with the record that `past` and a whole log need.
    pub async fn with_record(referee: &Referee, link: &Link) -> Result<Self> {
        let mut open = OpenGame::read(referee, link.game()?).await?;
        link.audience(&open.state)?;
        open.load_record().await?;
        Self::at(&mut open, link).await
    }

    async fn at(open: &mut OpenGame<'_>, link: &Link) -> Result<Self> {
        let audience = link.audience(&open.state)?;
        let draft = match audience.seat() {
            Some(seat) => drafts::of_seat(open, seat, None).await?,
            None => Draft::default(),
        };
        let lines = open.state.game.progress.lines;
        let stamp = format!("{lines}.{}", open.row.saved_at);
        Ok(Self { state: open.state.clone(), audience, draft, stamp })
    }

    /// Fails with `Denied` unless orders may be put together now.
    pub fn on_move(&self) -> Result<(&Table, Seat)> {
        let seat = self.audience.seat().ok_or_else(|| denied("a spectator gives no orders"))?;
        Ok((table_for(&self.state, seat)?, seat))
    }

    /// What these lines would do with neutral dice, and what could be chosen after them.
    pub fn after(&self, lines: &[String]) -> Result<(Preview, Option<Menu<Value>>)> {
        let (table, seat) = self.on_move()?;
        Ok((rehearsed(table, seat, lines)?, Draft::of(lines).menu(table, seat)?))
    }

    /// The events of the last of these lines, with its chances.
    pub fn forecast(&self, lines: &[String]) -> Result<Vec<Value>> {
        let (table, seat) = self.on_move()?;
        let (earlier, last) = lines.split_at(lines.len().saturating_sub(1));
        let before = Table::new(&table.scenario, rehearsed(table, seat, earlier)?.board);
        let last = preview(&before, seat, last);
        Ok(last.map(|it| before_next_turn(&it).to_vec()).unwrap_or_default())
    }

    /// The game as it stood after this line of its record.
    pub fn past(&self, line: u32) -> Result<Game> {
        game_after(&self.state, &Record::read(&self.state.record()?), line.max(1))
    }
}

/// Puts these orders, in any words that the referee reads, in the place of the draft's.
pub async fn redraft(referee: &Referee, link: &Link, shown: Shown, text: &str) -> Result<()> {
    let mut open = OpenGame::begin(referee, link.game()?).await?;
    let seat = link.seat(&open.state)?;
    let mut draft = drafts::of_seat(&mut open, seat, shown.step).await?;
    let table = table_for(&open.state, seat)?;
    let lines = strict(table, seat, &without_links(text))?;
    // The page asks again if the network has dropped the answer.
    if lines == draft.lines {
        return Ok(());
    }
    ensure!(shown.revision == Some(draft.revision), denied(STALE));
    draft.edit(Edit::Replace(lines), table, seat)?;
    drafts::save(open, seat, &draft).await
}

/// It is counted first, since nothing may refuse orders once their dice are thrown.
async fn count_letter(referee: &Referee, link: &Link) -> Result<()> {
    let Some(holder) = link.holder.as_ref().filter(|it| it.gets_letters()) else { return Ok(()) };
    let mut open = OpenGame::begin(referee, link.game()?).await?;
    link.seat(&open.state)?;
    let day = referee.now().as_second() / 86_400;
    let why = format!(
        "you have sent {MOST_A_DAY} messages from the board today, which is the most. Mail still works"
    );
    ensure!(
        inbox::tally(&mut open.tx, day, &holder.address, "Board").await? <= MOST_A_DAY,
        denied(why)
    );
    open.tx.commit().await
}

/// The receipt goes to the seat's own channel as well, and the draft is spent with its orders.
pub async fn give(
    referee: &Referee,
    link: &Link,
    id: &str,
    step: u32,
    sending: Sending,
) -> Result<Given> {
    let id = format!("web {} {id}", link.game()?);
    if referee.has_handled(&id).await? {
        return Ok(Given::Repeated);
    }
    let spends_draft = matches!(sending, Sending::Draft { .. });
    let content = match sending {
        Sending::Text(text) => Content::Text(text),
        Sending::Refuse(topic) => Content::Command(Command::Refuse(topic)),
        Sending::Draft { revision, ends_turn } => {
            let mut draft = Look::of(referee, link).await?.draft;
            ensure!(draft.revision == revision, denied(STALE));
            let is_open = draft.lines.last().is_none_or(|line| line != "done");
            draft.lines.extend((ends_turn && is_open).then(|| "done".to_owned()));
            Content::Text(draft.lines.join("\n"))
        }
    };
    count_letter(referee, link).await?;
    let sender = Sender::Link { link: link.clone(), step };
    let request = Request { content, ..Request::new(id, sender, "") };
    let Some((mut open, seat, answer)) = referee.submit_uncommitted(&request).await? else {
        return Ok(Given::Repeated);
    };
    if answer.verdict != Verdict::Accepted {
        return Ok(Given::Returned(answer.letter));
    }
    let mut draft = drafts::of_seat(&mut open, seat, None).await?;
    if spends_draft {
        (draft.lines, draft.revision) = (Vec::new(), draft.revision + 1);
        drafts::store(&mut open, seat, &draft).await?;
    }
    let successor = match open.state.grant(seat) {
        Grant::Seat { game, era, .. } if spends_draft && link.holder.is_some() => {
            let grant = Grant::Seat { game, seat, era: era.next() };
            Some(referee.mint_for(&mut open.tx, link.holder.as_ref(), &grant, SITTING).await?)
        }
        _ => None,
    };
    open.send(seat, answer.letter.clone());
    let state = open.state.clone();
    let state = referee.commit_and_ask(open).await?.unwrap_or(state);
    let state = GameState { effects: Effects::default(), ..state };
    let look = Box::new(Look { state, audience: seat.into(), draft, stamp: String::new() });
    Ok(Given::Accepted { receipt: answer.letter, look, successor })
}
