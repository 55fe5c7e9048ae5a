//! `moderate`: a moderator's acts from the host's command line.

use super::Output;
use crate::dice::Hash;
use crate::referee::{Decree, Official, Player, Referee, Ruling, span};
use anyhow::Context;
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    game: String,
    #[command(subcommand)]
    act: Act,
    /// Why; it goes into the record and to both players
    #[arg(long, global = true, default_value = "")]
    reason: String,
}

#[derive(clap::Subcommand)]
enum Act {
    /// Show the game, and its latest messages with their line numbers
    Status,
    /// Stop the game and its clock
    Pause,
    /// End a pause
    Resume,
    /// Give the side on move more time
    Extend {
        /// Such as "3 days"
        #[arg(required = true)]
        time: Vec<String>,
    },
    /// Give a side to another player
    Replace {
        side: String,
        /// A mail address, `discord:USER_ID`, `computer` or `local`
        player: String,
    },
    /// Return to an earlier position; no die is given back
    Rollback {
        /// The line of the record to return to [default: the one before the last message]
        line: Option<u32>,
    },
    /// End the game as a loss for this side
    Forfeit { side: String },
    /// End the game with no result
    Adjourn,
}

pub async fn moderate(
    referee: &Referee,
    Args { game, act, reason }: Args,
) -> anyhow::Result<Output> {
    let decree = match act {
        Act::Status => {
            let position = referee.game(&game).await?.position(crate::rules::Audience::Public);
            return Ok(Output::letter(&referee.review(&game).await?, position));
        }
        Act::Pause => Decree::Pause,
        Act::Resume => Decree::Resume,
        Act::Extend { time } => Decree::Extend(
            span(&time.join(" "))
                .map_err(anyhow::Error::msg)?
                .context("an extension needs a length")?,
        ),
        Act::Replace { side, player } => {
            Decree::Replace { side, player: Player::parse(&player).map_err(anyhow::Error::msg)? }
        }
        Act::Rollback { line } => Decree::Rollback(line),
        Act::Forfeit { side } => Decree::Forfeit { side },
        Act::Adjourn => Decree::Adjourn,
    };
    anyhow::ensure!(!reason.trim().is_empty(), "every act needs a --reason, for the record");
    let ruling = Ruling { game, decree, reason };
    let letter = referee.moderate(&Hash::random()?.to_string(), &Official::host(), &ruling).await?;
    referee.play_computers().await;
    let mut letter = letter.unwrap_or_default();
    // The act and where it leaves the game stand above the picture; the rest is the usual report.
    letter.body.truncate(
        letter.body.iter().take_while(|block| **block != crate::report::Block::Map).count(),
    );
    let game = referee.game(&ruling.game).await?;
    Ok(Output::letter(
        &letter,
        json!({ "seal": game.progress.seal, "position": game.position(crate::rules::Audience::Public) }),
    ))
}
