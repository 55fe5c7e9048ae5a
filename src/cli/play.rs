//! `play`: a game against the computer in the terminal.

use super::files;
use super::games::computers_reply;
use super::output::{Output, Screen};
use super::settings::{Places, Settings};
use crate::channel::Player;
use crate::computer::Effort;
use crate::dice::Hash;
use crate::referee::{NewGame, Referee, Request, Sender, Terms};
use crate::report::{self, Block, Letter, Part};
use crate::rules::Audience;
use crate::rules::Seat;
use crate::store::games::Filter;
use anyhow::{Context, anyhow};
use serde_json::json;
use std::io::{BufRead, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in id (see `scenario list`) or a file
    #[arg(required_unless_present = "resume")]
    scenario: Option<String>,
    /// Your side [default: the one that moves first]
    #[arg(long = "as", value_name = "SIDE")]
    side: Option<String>,
    /// Where the picture is kept up to date: a .png or .svg
    #[arg(long, value_name = "FILE", default_value = "risorgimento.png")]
    map: PathBuf,
    /// Double-blind: each side sees only what its troops have seen
    #[arg(long, conflicts_with = "resume")]
    fog: bool,
    /// How hard the computer thinks: easy, normal or hard
    #[arg(long, default_value = "normal", value_parser = Effort::level, conflicts_with_all = ["resume", "hotseat"])]
    effort: Effort,
    /// Go on with a game that --db has kept
    #[arg(long, value_name = "GAME", conflicts_with_all = ["scenario", "side"])]
    resume: Option<String>,
    /// Play on a board in your browser
    #[arg(long, conflicts_with = "map")]
    web: bool,
    /// Only print the board's link
    #[arg(long, requires = "web")]
    no_open: bool,
    /// Two people at one screen, and no computer
    #[arg(long, requires = "web", conflicts_with = "side")]
    hotseat: bool,
}

pub async fn play(places: &Places, args: &Args, as_json: bool) -> anyhow::Result<Output> {
    let canvas = files::Canvas::new(&args.map)?;
    let (settings, folder) = (places.settings()?, tempfile::tempdir()?);
    let kept = places.db.is_some() || args.resume.is_some();
    let scratch = || folder.path().join("game.db").display().to_string();
    let database = if kept { settings.database.clone() } else { scratch() };
    let app = Settings { database, ..settings }.open().await?;
    let referee = &*app.referee;
    let screen = Screen { as_json };
    let played = async {
        let (game, side) = args.seat(referee).await?;
        if args.web {
            let side = (!args.hotseat).then_some(side.as_str());
            super::play_web::host(&app, &game, side, !args.no_open, screen).await?;
        } else {
            Terminal { referee, game: game.clone(), side, canvas, screen }.converse(args).await?;
        }
        let game = referee.read_game(&game).await?;
        let id = &game.progress.id;
        let farewell = match (kept, &game.progress.ending) {
            (true, None) => format!("To go on, use the same --db with `play --resume {id}`."),
            (true, Some(_)) => format!("The game is kept as {id}."),
            (false, _) => "The game is not kept; with --db FILE the next one will be.".to_owned(),
        };
        Ok(Output::new(
            farewell,
            json!({ "game": id, "position": game.position(Audience::Public) }),
        ))
    };
    let output = played.await;
    app.close().await;
    output
}

impl Args {
    fn opponent(&self) -> Player {
        if self.hotseat { Player::Local } else { Player::Computer(self.effort) }
    }

    /// The game, and the side that is played from here.
    async fn seat(&self, referee: &Referee) -> anyhow::Result<(String, String)> {
        if let Some(typed) = &self.resume {
            let game = referee.read_game(typed).await?.progress.id;
            let players = referee.games(Filter::All).await?.into_iter().find(|it| it.game == game);
            let mut players = players.map(|summary| summary.players).unwrap_or_default();
            players.sort_by_key(|(_, player)| player.is_computer());
            let opponent = self.opponent();
            return match players.as_slice() {
                [(side, here), (_, other)]
                    if *here == Player::Local && other.kind() == opponent.kind() =>
                {
                    Ok((game, side.clone()))
                }
                _ if self.hotseat => {
                    Err(anyhow!("game {game} is not between two people at this screen"))
                }
                _ => Err(anyhow!("game {game} is not between this terminal and the computer")),
            };
        }
        let scenario =
            files::scenario_in_fog(self.scenario.as_deref().context("name a scenario")?, self.fog)?;
        let seat = match &self.side {
            Some(side) => scenario.seat(side).map_err(anyhow::Error::msg)?,
            None => scenario.open(&mut crate::dice::Neutral).0.status().to_move,
        };
        let player = |it: Seat| if it == seat { Player::Local } else { self.opponent() };
        let side = scenario.side(seat).to_owned();
        let new = NewGame::new(
            scenario,
            Seat::BOTH.map(player),
            Terms { per_turn: None, ..Terms::default() },
        );
        Ok((referee.new_game(new).await?, side))
    }
}

struct Terminal<'a> {
    referee: &'a Referee,
    game: String,
    side: String,
    canvas: files::Canvas<'a>,
    screen: Screen,
}

impl Terminal<'_> {
    /// Takes each line as a message, until the game or the input ends.
    async fn converse(&mut self, args: &Args) -> anyhow::Result<()> {
        let scenario = self.referee.read_game(&self.game).await?.scenario;
        let (heading, seat) = (scenario.heading(), scenario.seat(&self.side));
        let briefings =
            [&heading.briefing, &heading.sides[seat.map_err(anyhow::Error::msg)?].briefing];
        let paragraphs = briefings.into_iter().flat_map(|text| text.split("\n\n"));
        let body = paragraphs.map(|text| Block::Text(report::one_line(text))).collect();
        let headline = report::one_line(&heading.title);
        self.print(headline, body)?;
        let mut over = self.await_reply(0).await?;
        writeln!(
            self.screen,
            "The map is in {}, and is redrawn after every order. Part several orders with \";\". \
             \"help\" lists them, and \"quit\" leaves.",
            args.map.display()
        )?;
        let mut lines = std::io::stdin().lock().split(b'\n');
        while !over {
            write!(self.screen, "{}> ", self.side)?;
            self.screen.flush()?;
            let Some(line) = lines.next().transpose()? else { break };
            let text = String::from_utf8_lossy(&line);
            match crate::orders::key(&text).as_str() {
                "quit" | "exit" => break,
                "" => continue,
                _ => {}
            }
            let (game, side) = (self.game.clone(), self.side.clone());
            let sender = Sender::Host { game, side, reason: String::new() };
            let request = Request::new(Hash::random()?.to_string(), sender, text);
            let receipt = self.referee.submit(&request).await?.letter;
            let step = receipt.step;
            self.show(receipt).await?;
            over = self.await_reply(step).await?;
        }
        Ok(())
    }

    /// Shows whatever the computer does after line `step`, and says whether the game is over.
    async fn await_reply(&mut self, step: u32) -> anyhow::Result<bool> {
        if let Some(reply) = computers_reply(self.referee, &self.game, &self.side, step).await? {
            self.show(reply).await?;
        }
        Ok(self.referee.read_game(&self.game).await?.progress.ending.is_some())
    }

    async fn show(&mut self, letter: Letter) -> anyhow::Result<()> {
        if let Some(sketch) = &letter.sketch {
            let scenario = self.referee.read_game(&self.game).await?.scenario;
            self.canvas.write(&sketch.draw(&*scenario)?)?;
        }
        // The links and the seal would push the game off the screen; the record has them.
        self.print(letter.headline, letter.body.without(&[Part::Dice, Part::Seal]))
    }

    fn print(&mut self, headline: String, body: Vec<Block>) -> anyhow::Result<()> {
        let blocks = [vec![Block::Text(headline)], body].concat();
        Ok(writeln!(self.screen, "\n{}", Output::blocks(&blocks, json!(null)).text())?)
    }
}
