//! `moderate`: a moderator's acts from the host's command line.

use super::output::Output;
use crate::channel::Player;
use crate::dice::Hash;
use crate::referee::{ActionDetails, Amendment, Moderator, ModeratorAction, Referee, Ruling};
use crate::report::{Block, Part};
use crate::rules::Audience;
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    game: String,
    #[command(subcommand)]
    act: Action,
    /// Why; it goes into the record and to both players
    #[arg(long, global = true, default_value = "")]
    reason: String,
}

#[derive(clap::Subcommand)]
enum Action {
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
    /// Change the game's terms of time; any length may be "none"
    Terms {
        /// The time for a turn
        #[arg(long, value_name = "TIME")]
        deadline: Option<String>,
        /// The most unused time that a side may save
        #[arg(long, value_name = "TIME")]
        bank: Option<String>,
        /// The time from the deadline to the penalty
        #[arg(long, value_name = "TIME")]
        grace: Option<String>,
        /// How long each player may be away in all
        #[arg(long, value_name = "TIME")]
        away: Option<String>,
        /// When time runs out: tell (the moderators), pass or forfeit
        #[arg(long, value_name = "ACT")]
        on_expiry: Option<String>,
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
    let action = match act {
        Action::Status => {
            let position = referee.read_game(&game).await?.position(Audience::Public);
            return Ok(Output::letter(&referee.review(&game).await?, position));
        }
        Action::Pause => ModeratorAction::Pause,
        Action::Resume => ModeratorAction::Resume,
        Action::Extend { time } => {
            let details = ActionDetails { time: Some(&time.join(" ")), ..ActionDetails::default() };
            ModeratorAction::read("extend", details).map_err(anyhow::Error::msg)?
        }
        Action::Terms { deadline, bank, grace, away, on_expiry } => {
            let given = [&deadline, &bank, &grace, &away, &on_expiry].map(Option::as_deref);
            let amendment = Amendment::of(Amendment::NAMES.into_iter().zip(given));
            ModeratorAction::Terms(amendment.map_err(anyhow::Error::msg)?)
        }
        Action::Replace { side, player } => ModeratorAction::Replace {
            side,
            player: Player::parse(&player).map_err(anyhow::Error::msg)?,
        },
        Action::Rollback { line } => ModeratorAction::Rollback(line),
        Action::Forfeit { side } => ModeratorAction::Forfeit { side },
        Action::Adjourn => ModeratorAction::Adjourn,
    };
    anyhow::ensure!(!reason.trim().is_empty(), "every act needs a --reason, for the record");
    let ruling = Ruling { game, action, reason };
    let letter =
        referee.moderate(&Hash::random()?.to_string(), &Moderator::host(), &ruling).await?;
    referee.follow_up().await;
    let letter = letter.unwrap_or_default();
    let news = [vec![Block::Text(letter.headline)], letter.body.part(Part::News)].concat();
    let game = referee.read_game(&ruling.game).await?;
    Ok(Output::blocks(
        &news,
        json!({ "seal": game.progress.seal, "position": game.position(Audience::Public) }),
    ))
}
