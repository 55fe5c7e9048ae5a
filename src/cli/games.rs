//! Commands that start and play games.

use super::files;
use super::output::{self, Output};
use crate::channel::{Account, Channel, Player};
use crate::dice::Hash;
use crate::game::Scenario;
use crate::orders::{MOST_CHARACTERS, MOST_LINES, key};
use crate::referee::{Expiry, NewGame, OpenGame, Referee, Request, Sender, Terms, Verdict};
use crate::report::{Block, Letter, Part};
use crate::rules::Audience;
use crate::rules::Seat;
use anyhow::{Context, anyhow, ensure};
use serde_json::json;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct New {
    /// A built-in id (see `scenario list`) or a file
    scenario: String,
    /// Who plays a side: a mail address, `discord:USER_ID`, `computer`, `computer:easy` or `computer:hard`. Any other side is played from here
    #[arg(long, value_name = "SIDE=PLAYER")]
    player: Vec<String>,
    /// The words that the sides played from here add to the dice; `SIDE=WORDS` for one side
    #[arg(long, value_name = "WORDS")]
    phrase: Vec<String>,
    /// A witness, which keeps the host from foreseeing the dice; or "none" [default: the setting]
    #[arg(long, value_name = "URL")]
    witness: Option<String>,
    #[command(flatten)]
    conditions: Conditions,
}

// How and where a game is played, or each game of a tournament.
#[derive(clap::Args)]
pub struct Conditions {
    /// The time for a turn, such as "36 hours", or "none" [default: 3 days]
    #[arg(long, value_name = "TIME")]
    deadline: Option<String>,
    /// The most unused time that a side may save for later turns, such as "7 days" [default: none]
    #[arg(long, value_name = "TIME")]
    bank: Option<String>,
    /// When time runs out: tell (the moderators), pass or forfeit [default: tell]
    #[arg(long, value_name = "ACT")]
    on_expiry: Option<Expiry>,
    /// Double-blind: each side sees only what its troops have seen
    #[arg(long)]
    fog: bool,
    /// The Discord server that may see the game
    #[arg(long, value_name = "ID", requires = "channel")]
    server: Option<NonZeroU64>,
    /// The text channel of that server in which the game gets its thread
    #[arg(long, value_name = "ID", requires = "server")]
    channel: Option<NonZeroU64>,
}

impl Conditions {
    pub fn scenario(&self, named: &str) -> anyhow::Result<Arc<dyn Scenario>> {
        files::scenario_in_fog(named, self.fog)
    }

    pub fn terms(&self, referee: &Referee) -> anyhow::Result<Terms> {
        let terms = referee.club.terms.with(self.deadline.as_deref(), self.on_expiry);
        let terms = terms.map_err(|why| anyhow!("--deadline: {why}"))?;
        terms.with_bank(self.bank.as_deref()).map_err(|why| anyhow!("--bank: {why}"))
    }

    pub fn scope(&self) -> String {
        self.server.map(|id| id.to_string()).unwrap_or_default()
    }

    pub fn venue(&self) -> Option<Account> {
        self.channel.map(Account::discord)
    }
}

impl New {
    fn fill_seats(&self, NewGame { scenario, seats, .. }: &mut NewGame) -> anyhow::Result<()> {
        for typed in &self.player {
            let (side, player) = typed.split_once('=').context("--player takes SIDE=ADDRESS")?;
            let seat = scenario.seat(side).map_err(anyhow::Error::msg)?;
            ensure!(seats[seat].player == Player::Local, "the side {side} is given two players");
            seats[seat].player = Player::parse(player).map_err(anyhow::Error::msg)?;
        }
        ensure!(
            self.conditions.server.is_some()
                || seats.iter().all(|seat| seat.player.channel() != Some(Channel::Discord)),
            "a player on Discord needs --server and --channel, to say where the game is posted"
        );
        let mut shared = Vec::new();
        for typed in &self.phrase {
            match typed
                .split_once('=')
                .and_then(|(side, words)| Some((scenario.seat(side).ok()?, words)))
            {
                Some((seat, words)) => {
                    let side = scenario.side(seat);
                    ensure!(
                        seats[seat].player == Player::Local,
                        "the {side} player gives their own phrase"
                    );
                    seats[seat].phrase = Some(words.to_owned());
                }
                None => shared.push(typed.clone()),
            }
        }
        // One phrase serves every seat played from here; two go to them in order.
        let wanting =
            seats.iter_mut().filter(|seat| seat.player == Player::Local && seat.phrase.is_none());
        wanting
            .zip(shared.into_iter().cycle())
            .for_each(|(seat, phrase)| seat.phrase = Some(phrase));
        Ok(())
    }
}

pub async fn new(referee: &Referee, args: &New) -> anyhow::Result<Output> {
    let conditions = &args.conditions;
    let (scenario, terms) = (conditions.scenario(&args.scenario)?, conditions.terms(referee)?);
    let mut new = NewGame::new(scenario, [Player::Local, Player::Local], terms);
    args.fill_seats(&mut new)?;
    (new.scope, new.venue) = (conditions.scope(), conditions.venue());
    new.witness = match args.witness.as_deref() {
        Some(none) if key(none) == "none" => None,
        typed => {
            let named =
                typed.map(str::parse).transpose().map_err(|why| anyhow!("--witness: {why}"))?;
            referee.witness_for(&*new.scenario, named.as_ref()).await?
        }
    };
    let players = new.seats.each_ref().map(|seat| seat.player.clone());
    let id = referee.new_game(new).await?;
    referee.follow_up().await;
    let game = referee.read_game(&id).await?;
    let mut text = format!("Game {id}: {}\n", game.scenario.heading().title);
    for seat in Seat::BOTH {
        let (side, player) = (game.scenario.side(seat), &players[seat]);
        text += &match player {
            Player::Person(account) => format!("  {side}: {} is invited\n", account.address),
            Player::Computer(effort) => format!("  {side}: the computer, on {effort}\n"),
            _ => format!("  {side}: played from here; see `risorgimento show {id} --as {side}`\n"),
        };
    }
    let progress = &game.progress;
    text += &format!("Dice commitment: {}", progress.commitment);
    if let Some(witness) = &progress.witness {
        text += &format!("\nWitness: {}\nWitness's key: {}", witness.url, witness.key);
    } else if referee.club.witness.is_some() {
        text += "\nThis game has no witness, so the host should not play in it.";
    }
    let result = json!({
        "game": id,
        "commitment": progress.commitment,
        "deck_commitment": progress.deck_commitment,
        "host_key": progress.host_key,
        "witness": progress.witness,
    });
    Ok(Output::new(text, result))
}

#[derive(clap::Args)]
pub struct Order {
    game: String,
    /// The side that gives the orders
    #[arg(long = "as", value_name = "SIDE")]
    side: String,
    /// The orders [default: standard input]
    file: Option<PathBuf>,
    /// Only rehearse them
    #[arg(long)]
    check: bool,
    /// Also draw the result, or the rehearsal, as a .png or .svg
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Why you order for a seat that is played elsewhere; it goes into the record
    #[arg(long, default_value = "")]
    reason: String,
}

pub async fn order(referee: &Referee, args: Order) -> anyhow::Result<Output> {
    let Order { game, side, file, check, map, reason } = args;
    let canvas = map.as_deref().map(files::Canvas::new).transpose()?;
    // The longest message that the order language allows fits in this, whatever its script.
    let limit = (MOST_LINES * MOST_CHARACTERS * 4).next_multiple_of(1 << 20);
    let text = files::text(&file.unwrap_or_else(|| "-".into()), limit)?;
    let sender = Sender::Host { game: game.clone(), side: side.clone(), reason };
    let request = Request { check, ..Request::new(Hash::random()?.to_string(), sender, text) };
    let mut answer = referee.submit(&request).await?;
    // Accepted orders stand, and a failure now would invite sending them twice.
    let warn = |error: anyhow::Error| match answer.verdict {
        Verdict::Accepted => {
            output::tell(&format!("warning: the orders are carried out, but {error:#}"));
            Ok(())
        }
        _ => Err(error),
    };
    if answer.verdict == Verdict::Accepted
        && let Some(reply) = computers_reply(referee, &game, &side, answer.letter.step)
            .await
            .or_else(|error| warn(error).map(|()| None))?
    {
        let blocks = [vec![Block::Heading(reply.headline)], reply.body.blocks()].concat();
        answer.letter.body.append(Part::Answer, blocks);
        answer.letter.sketch = reply.sketch;
    }
    let game = referee.read_game(&game).await?;
    if let Some((canvas, sketch)) = canvas.zip(answer.letter.sketch.as_ref()) {
        sketch.draw(&*game.scenario).and_then(|picture| canvas.write(&picture)).or_else(warn)?;
    }
    let refused = answer.verdict == Verdict::Refused;
    let own = game.scenario.seat(&side).ok().filter(|_| game.scenario.is_foggy());
    let result = json!({
        "accepted": !refused,
        "preview": answer.verdict == Verdict::Previewed,
        "skipped": answer.skipped,
        "faults": answer.refused,
        "awaits_witness": game.progress.pending.is_some(),
        "seal": game.progress.seal,
        "position": game.position(own.map_or(Audience::Public, Audience::Side)),
    });
    Ok(Output::letter(&answer.letter, result).failed_if(refused))
}

/// Lets the computer move in one game, and gives the report if the record has passed `step`.
/// It is `side`'s own if that is played from the command line, and otherwise the public one.
pub async fn computers_reply(
    referee: &Referee,
    game: &str,
    side: &str,
    step: u32,
) -> anyhow::Result<Option<Letter>> {
    while referee.play_computer(game).await? {
        referee.ask_witness(game).await?;
    }
    let state = OpenGame::read(referee, game).await?.state;
    let seat =
        state.seat_named(side).ok().filter(|seat| state.seats[*seat].player == Player::Local);
    let report = || referee.reporter(&state).report(seat.map_or(Audience::Public, Audience::Side));
    (state.game.progress.lines > step).then(report).transpose()
}
