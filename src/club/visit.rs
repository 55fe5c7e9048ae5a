//! What every command is given, and what it gives back.

use super::asker::Asker;
use crate::channel::Account;
use crate::game::Scenario;
use crate::game::record::Witness;
use crate::referee::{Moderator, Purpose, Referee, can_be_witnessed, codes, denied};
use crate::report::{Letter, Shortcut, one_line};
use crate::store::{Tx, inbox, members};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

pub struct Visit<'a> {
    pub referee: &'a Referee,
    pub asker: &'a Asker,
    /// The club's witness, or why it could not be met. It is met only for a command that starts games.
    pub(super) witness: Result<Option<Witness>, String>,
}

pub struct Reply {
    /// For the asker alone. It is for the channel to show or send.
    pub letter: Letter,
    /// The same for a script or a page.
    pub data: Value,
}

impl Reply {
    pub fn with(mut self, shortcuts: impl IntoIterator<Item = Shortcut>) -> Self {
        self.letter.shortcuts.extend(shortcuts);
        self
    }
}

impl Visit<'_> {
    pub fn account(&self) -> Result<&Account> {
        let why = "only a member can ask for that; name one with --as";
        self.asker.account.as_ref().ok_or_else(|| denied(why))
    }

    pub fn moderator(&self) -> Result<&Moderator> {
        self.asker.moderator.as_ref().ok_or_else(|| denied("only a moderator may do that"))
    }

    /// Whether the host lets the asker find games here.
    pub async fn may_join(&self, tx: &mut Tx) -> Result<bool> {
        let Asker { account: Some(account), moderator: None, welcome, .. } = self.asker else {
            return Ok(true);
        };
        let listed = self.referee.club.policy.may_join.as_ref().filter(|_| account.gets_letters());
        match listed.map(|list| list.admits(account)).or(*welcome) {
            Some(settled) => Ok(settled),
            None => members::has_played(tx, account).await,
        }
    }

    /// Fails with `Denied` unless it does.
    pub async fn admit(&self, tx: &mut Tx) -> Result<()> {
        let why = "the host has not opened this club to you; ask them to let you join";
        ensure!(self.may_join(tx).await?, denied(why));
        Ok(())
    }

    /// Counts one more of the asker's `things` today, and fails with `Denied` past `most`. The host has no limit.
    pub async fn count(&self, tx: &mut Tx, things: &str, most: i64) -> Result<()> {
        let Some(account) = &self.asker.account else { return Ok(()) };
        let day = self.referee.now().as_second() / 86_400;
        let why = format!("the limit is {most} {things} a day, and you have reached it");
        ensure!(inbox::tally(tx, day, &account.address, things).await? <= most, denied(why));
        Ok(())
    }

    /// The witness for a new game.
    pub fn witness_for(&self, scenario: &dyn Scenario) -> Result<Option<Witness>> {
        if can_be_witnessed(scenario) { self.witness.clone().map_err(denied) } else { Ok(None) }
    }

    /// From `templates/club/NAME.txt`, which is given `data` and `at_venue`.
    pub fn reply(&self, name: &str, data: Value) -> Result<Reply> {
        let letter =
            self.referee.templates.club_letter(name, self.asker.is_at_venue(), data.clone())?;
        Ok(Reply { letter, data })
    }
}

/// A letter with the code by which its reader may answer the club, if their channel uses codes.
pub async fn with_code(tx: &mut Tx, to: &Account, letter: Letter) -> Result<Letter> {
    if !to.gets_letters() {
        return Ok(letter);
    }
    let code = codes::standing(tx, to, &Purpose::Club { request: None }).await?;
    Ok(Letter { code: Some(code.to_string()), ..letter })
}

/// A letter that asks its reader to confirm a request which was made in their name, perhaps about a game.
pub async fn question(
    referee: &Referee,
    tx: &mut Tx,
    to: &Account,
    text: &str,
    game: Option<String>,
) -> Result<Letter> {
    let lines: Vec<_> = text.lines().map(one_line).collect();
    let letter = referee.templates.club_letter("confirm", false, json!({ "lines": lines }))?;
    let purpose = Purpose::Club { request: Some((text.to_owned(), game)) };
    let code = Some(codes::standing(tx, to, &purpose).await?.to_string());
    Ok(Letter { code, draft: vec!["confirm".to_owned()], ..letter })
}
