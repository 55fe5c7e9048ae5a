//! `/moderate`, for those whom the settings name or whose role they name.

use super::call::{Call, Command};
use super::challenge::named_player;
use super::post::Post;
use super::{Bot, denied};
use crate::referee::{Decree, Official, Ruling, Venue, span};
use crate::report::{Block, Letter};

fn decree(command: &Command) -> anyhow::Result<Decree> {
    let side = || command.need("side").map(str::to_owned);
    Ok(match command.subcommand.as_str() {
        "pause" => Decree::Pause,
        "resume" => Decree::Resume,
        "extend" => {
            let time = span(command.need("time")?).map_err(denied)?;
            Decree::Extend(time.ok_or_else(|| denied("an extension needs a length"))?)
        }
        "replace" => {
            let player = named_player(command, "member")?;
            let player = player.ok_or_else(|| denied("give one of member, email and computer"))?;
            Decree::Replace { side: side()?, player }
        }
        "rollback" => Decree::Rollback(command.number("line")?),
        "forfeit" => Decree::Forfeit { side: side()? },
        "adjourn" => Decree::Adjourn,
        other => return Err(denied(format!("\"{other}\" is not a moderator's act"))),
    })
}

impl Bot {
    fn official(&self, call: &Call) -> Option<Official> {
        let (member, player) = (&call.member, &call.visitor.player);
        self.referee.official(player).or_else(|| {
            member.roles.contains(&self.moderator_role?).then(|| Official {
                name: format!("the moderator {}", member.display_name()),
                accounts: vec![player.clone()],
            })
        })
    }

    pub(super) async fn moderate(
        &self,
        call: &Call,
        venue: &Venue,
        command: &Command,
    ) -> anyhow::Result<Post> {
        let official = self.official(call).ok_or_else(|| denied("only a moderator may do that"))?;
        if command.subcommand == "review" {
            let review = self.referee.review(&venue.game).await?;
            // The latest messages close the review, and are what a moderator came for.
            let sections = review.body.chunk_by(|_, next| !matches!(next, Block::Heading(_)));
            let mut sections: Vec<_> = sections.collect();
            sections.rotate_right(1);
            let letter = Letter { body: sections.concat(), ..review.clone() };
            return Ok(Post::letter(&letter).map(self.picture(call, review).await?));
        }
        let reason = command.need("reason")?.to_owned();
        let ruling = Ruling { game: venue.game.clone(), decree: decree(command)?, reason };
        match self.referee.moderate(&call.message_id(), &official, &ruling).await? {
            Some(letter) => self.news(call, venue, letter).await,
            None => self.repeated(),
        }
    }
}
