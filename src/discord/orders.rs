//! Orders that are typed, or that a command stands for, and their private receipts.

use super::call::Call;
use super::controls::{Act, Control};
use super::markdown::escape;
use super::post::Post;
use super::{Bot, denied};
use crate::referee::{Answer, Edit, Request, Seen, Sender, Venue, Verdict};
use crate::report::{Block, Kind, Letter};
use serde_json::json;

impl Bot {
    fn request(call: &Call, venue: &Venue, text: &str, step: Option<u32>) -> Request {
        let (game, player) = (venue.game.clone(), call.visitor.player.clone());
        Request::new(call.message_id(), Sender::Account { game, player, step }, text)
    }

    /// A refused message is kept for mending, and a preview opens in the builder, ready to confirm.
    pub(super) async fn typed(
        &self,
        call: &Call,
        venue: &Venue,
        text: &str,
        step: Option<u32>,
        check: bool,
    ) -> anyhow::Result<Post> {
        let player = &call.visitor.player;
        let mend = |post: Post| {
            let control = Control { step: None, ..Control::new(Act::Write, &venue.game, 0) };
            post.buttons([control.button(&self.labels.mend)])
        };
        if step.is_some_and(|step| step != venue.step) && venue.players.contains(player) {
            self.referee.keep_refused(&venue.game, player, text).await?;
            return Ok(mend(Post::new(self.remark("overtaken", json!({}))?)));
        }
        let request = Request { check, ..Self::request(call, venue, text, step) };
        let answer = self.referee.submit(&request).await?;
        // The builder holds only the game's own orders, and must not drop the rest of a message.
        let lines = crate::orders::lines(text).unwrap_or_default();
        let given = lines.iter().filter(|line| line.verb() != "check").count();
        let buildable =
            given > 0 && given == answer.letter.draft.len() && venue.awaited.contains(player);
        match answer.verdict {
            Verdict::Refused => {
                self.referee.keep_refused(&venue.game, player, text).await?;
                Ok(mend(Post::letter(&answer.letter)))
            }
            Verdict::Previewed if buildable => {
                self.build(call, venue, Seen::default(), Edit::Replace(answer.letter.draft), 0)
                    .await
            }
            _ => self.receipt(call, venue, answer).await,
        }
    }

    /// One order that the player did not type, so that a refusal need not speak of its lines.
    pub(super) async fn errand(
        &self,
        call: &Call,
        venue: &Venue,
        order: &str,
        step: Option<u32>,
    ) -> anyhow::Result<Post> {
        let answer = self.referee.submit(&Self::request(call, venue, order, step)).await?;
        match answer.faults.first() {
            Some(fault) => Err(denied(fault.refusal.to_string())),
            None => self.receipt(call, venue, answer).await,
        }
    }

    pub(super) async fn receipt(
        &self,
        call: &Call,
        venue: &Venue,
        answer: Answer,
    ) -> anyhow::Result<Post> {
        match answer.verdict {
            Verdict::Repeated => self.repeated(),
            _ => self.news(call, venue, answer.letter).await,
        }
    }

    pub(super) fn repeated(&self) -> anyhow::Result<Post> {
        Ok(Post::new(self.remark("repeated", json!({}))?))
    }

    /// A letter to the caller. If the game has moved, the thread has the report, and this is only its gist.
    pub(super) async fn news(
        &self,
        call: &Call,
        before: &Venue,
        letter: Letter,
    ) -> anyhow::Result<Post> {
        let venue = self.referee.venue(&before.game).await?;
        let post = if letter.kind == Kind::Report && letter.step != before.step {
            let gist = letter.body.split(|block| *block == Block::Map).next().unwrap_or_default();
            let elsewhere = venue.thread.as_ref().filter(|thread| **thread != call.visitor.place);
            let facts = json!({ "headline": escape(&letter.headline), "thread": elsewhere });
            Post::new(self.remark("done", facts)?).blocks(gist)
        } else {
            Post::letter(&letter).map(self.picture(call, letter).await?)
        };
        Ok(post.buttons(self.turn_button(call, &venue)))
    }

    pub(super) fn ask_to_resign(&self, call: &Call, venue: &Venue) -> anyhow::Result<Post> {
        if !venue.players.contains(&call.visitor.player) {
            return Err(denied("you are not playing in this game"));
        }
        let title = escape(&venue.scenario.heading().title);
        let resign = Control::new(Act::Resign, &venue.game, venue.step).button(&self.labels.resign);
        let facts = json!({ "title": title, "game": venue.game });
        Ok(Post::new(self.remark("resign", facts)?).buttons([resign]))
    }
}
