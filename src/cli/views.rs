//! Commands that look at games.

use super::files;
use super::output::Output;
use crate::game::record::Entry;
use crate::game::{Game, Record};
use crate::referee::Referee;
use crate::registry::Sketch;
use crate::report::{self, Block};
use crate::rules::View;
use crate::store::games::{Filter, Stage, Summary};
use anyhow::{Context, ensure};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Show {
    game: String,
    /// See it as this side does [default: as a spectator]
    #[arg(long = "as", value_name = "SIDE")]
    side: Option<String>,
    /// Why you look at the secrets of a seat that is played elsewhere; it goes into the record
    #[arg(long, default_value = "")]
    reason: String,
}

pub async fn show(referee: &Referee, args: &Show) -> anyhow::Result<Output> {
    let (letter, position) = referee.show(&args.game, args.side.as_deref(), &args.reason).await?;
    Ok(Output::letter(&letter, position))
}

#[derive(clap::Args)]
pub struct Map {
    game: String,
    /// A .png or .svg file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw it as it stood after this many messages; 0 is the start
    #[arg(long, value_name = "N")]
    at: Option<usize>,
    /// Show where this force can get; in 1860, name a piece by its hex
    #[arg(long, value_name = "FORCE", group = "view")]
    reach: Option<String>,
    /// Show what the enemy could attack in its next turn
    #[arg(long, group = "view")]
    threats: bool,
    /// Show where there is a supply line
    #[arg(long, group = "view")]
    supply: bool,
    /// Show the whole map
    #[arg(long, group = "view")]
    all: bool,
    /// The side whose reach, threats or supply are meant [default: the side on move]; in the fog, whose map it is
    #[arg(long = "as", value_name = "SIDE")]
    side: Option<String>,
    /// Why you look at the secret map of a seat that is played elsewhere; it goes into the record
    #[arg(long, default_value = "")]
    reason: String,
}

impl Map {
    fn view(&self, game: &Game) -> anyhow::Result<View> {
        let seat = match &self.side {
            Some(side) => game.scenario.seat(side).map_err(anyhow::Error::msg)?,
            None => game.side_on_move(),
        };
        Ok(match &self.reach {
            Some(force) => View::Reach(seat, force.clone()),
            None if self.threats => View::Threats(seat),
            None if self.supply => View::Supply(seat),
            None if self.all => View::All,
            None => View::Report,
        })
    }
}

pub async fn map(referee: &Referee, args: &Map) -> anyhow::Result<Output> {
    let canvas = files::Canvas::new(&args.output)?;
    let game = match args.at {
        Some(step) => {
            let line = line_of(&referee.record(&args.game).await?, step)?;
            referee.earlier(&args.game, line).await?
        }
        None => referee.read_game(&args.game).await?,
    };
    let view = args.view(&game)?;
    let audience = referee.look_through_fog(&args.game, args.side.as_deref(), &args.reason).await?;
    let needs_side = game.scenario.is_foggy() && !matches!(view, View::Report | View::All);
    ensure!(
        args.side.is_some() || !needs_side,
        "in a double-blind game that view is one side's own, so add --as SIDE"
    );
    let words = (view != View::Report)
        .then(|| referee.templates.view(game.table.as_ref(), &view, audience));
    let words = words.transpose().map_err(anyhow::Error::msg)?;
    let picture = Sketch::of(&game, audience).showing(view).draw(&*game.scenario)?;
    canvas.write(&picture)?;
    if let Some(words) = words {
        let text = report::plain(&words, usize::MAX);
        let wrote = Block::Text(format!("Wrote {}.", args.output.display()));
        let json = json!({ "file": args.output, "alt": picture.alt, "words": text });
        return Ok(Output::blocks(&[vec![wrote], words].concat(), json));
    }
    let text = format!("Wrote {}. {}", args.output.display(), picture.alt);
    Ok(Output::new(text, json!({ "file": args.output, "alt": picture.alt })))
}

fn line_of(text: &str, step: usize) -> anyhow::Result<u32> {
    let record = Record::read(text);
    let moved = |entry: &Entry| {
        matches!(entry, Entry::Started { .. } | Entry::Orders(_) | Entry::Rollback(_))
    };
    let steps: Vec<u32> =
        (1..).zip(&record.lines).filter(|(_, line)| moved(&line.0.entry)).map(|(n, _)| n).collect();
    let last = steps.len().saturating_sub(1);
    steps.get(step).copied().with_context(|| format!("there is no step {step}; the last is {last}"))
}

pub async fn log(referee: &Referee, Show { game, side, reason }: &Show) -> anyhow::Result<Output> {
    let audience = referee.look_through_fog(game, side.as_deref(), reason).await?;
    let blocks = referee.log(game, audience).await?;
    let text = report::plain(&blocks, usize::MAX);
    let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
    Ok(Output::blocks(&blocks, json!({ "log": lines })))
}

pub async fn games(referee: &Referee) -> anyhow::Result<Output> {
    let games = referee.games(Filter::All).await?;
    let row = |game: &Summary| {
        let awaited = game.players.iter().filter(|(side, _)| game.waiting_for.contains(side));
        let awaited: Vec<_> = awaited.map(|(side, player)| format!("{side} ({player})")).collect();
        let state = match game.stage {
            Stage::Playing | Stage::Inviting if awaited.is_empty() => {
                "waiting for its witness".into()
            }
            Stage::Playing => format!("turn {}, waiting for {}", game.turn, awaited.join(" and ")),
            Stage::Inviting => format!("waiting for {} to join", awaited.join(" and ")),
            other => other.name().to_owned(),
        };
        format!("{}  {}: {state}\n", game.game, game.title)
    };
    let text = match games.as_slice() {
        [] => "There are no games yet. Start one with `risorgimento new SCENARIO`.".to_owned(),
        games => games.iter().map(row).collect(),
    };
    Ok(Output::new(text, json!(games)))
}

#[derive(clap::Args)]
pub struct Export {
    game: String,
    /// Write the replay page to this file, in place of printing the record
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub async fn export(referee: &Referee, args: &Export, as_json: bool) -> anyhow::Result<Output> {
    let record = referee.record(&args.game).await?;
    if let Some(path) = &args.html {
        super::verify::write_page(&referee.templates, &record, path)?;
        let text = format!("Wrote {}. Open it in any web browser.", path.display());
        return Ok(Output::new(text, json!({ "file": path })));
    }
    let lines = record.lines().filter(|_| as_json).map(serde_json::from_str::<Value>);
    let lines = lines.collect::<Result<_, _>>()?;
    Ok(Output::new(record, Value::Array(lines)).exact())
}
