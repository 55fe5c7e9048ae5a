//! `simulate`: many games in memory.

use super::files;
use super::output::{self, Output};
use crate::computer::{Effort, Style};
use crate::dice::Seeded;
use crate::game::Scenario;
use crate::registry;
use crate::rules::Seat;
use crate::simulation::Totals;
use anyhow::anyhow;
use clap::{ArgMatches, Command};
use serde_json::json;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in id or a file
    scenario: String,
    /// Play double-blind
    #[arg(long)]
    fog: bool,
    /// How many games to play
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How hard `computer` thinks: easy, normal, hard, or a percentage of normal
    #[arg(long, default_value = "normal")]
    effort: Effort,
    /// How many games to play at once [default: one on each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    #[command(flatten)]
    sides: Sides,
}

/// An option named after each side of each game, with the style typed for it.
struct Sides(Vec<(&'static str, String)>);

impl clap::Args for Sides {
    fn augment_args(command: Command) -> Command {
        command.args(registry::computer_sides().into_iter().map(|(side, baselines)| {
            let styles: Vec<_> = Style::all(baselines).map(Style::name).collect();
            let help = format!("How this side plays: {} [default: random]", styles.join(", "));
            clap::Arg::new(side).long(side).value_name("STYLE").help(help)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Sides {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let typed = |side| Some((side, matches.get_one::<String>(side)?.clone()));
        Ok(Self(registry::computer_sides().into_keys().filter_map(typed).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|sides| *self = sides)
    }
}

pub fn simulate(args: &Args) -> anyhow::Result<Output> {
    let scenario = files::scenario_in_fog(&args.scenario, args.fog)?;
    let computer = registry::computer(&*scenario);
    let mut styles = [Style::Random; 2];
    for (side, typed) in &args.sides.0 {
        let flaw = |why: String| anyhow!("--{side}: {why}");
        let style =
            computer.as_ref().map_err(String::clone).and_then(|it| it.style(typed, args.effort));
        styles[scenario.seat(side).map_err(flaw)?] = style.map_err(flaw)?;
    }
    let (played, watched) = (AtomicU64::new(0), std::io::stderr().is_terminal());
    let play = |game| {
        let playout = match &computer {
            Ok(computer) => computer.play_out(styles, args.seed, game),
            Err(_) => scenario.play_out(&mut Seeded::new(args.seed, game)),
        };
        let played = played.fetch_add(1, Ordering::Relaxed) + 1;
        if watched && played % args.games.div_ceil(100) == 0 {
            output::show_progress(&format!("{played} of {} games", args.games));
        }
        playout
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0).into());
    let (pool, began) = (pool.build()?, Instant::now());
    let totals = pool.install(|| Totals::over(args.games, play));
    let seconds = began.elapsed().as_secs_f64();
    if watched {
        output::tell("");
    }
    let strength = computer.ok().map(|computer| computer.strength());
    Ok(report(&*scenario, styles, strength, &totals.map_err(anyhow::Error::msg)?, seconds))
}

fn report(
    scenario: &dyn Scenario,
    styles: [Style; 2],
    strength: Option<[u32; 2]>,
    totals: &Totals,
    seconds: f64,
) -> Output {
    let Totals { games, decisions, draws, led, leader_won, .. } = *totals;
    let mean = |sum: u64| sum as f64 / games as f64;
    let losses = |seat: Seat| Some(mean(totals.lost[seat]) / f64::from(strength?[seat].max(1)));
    let percent = |share: f64| format!("{:.0}%", share * 100.0);

    let fog = if scenario.is_foggy() { ", double-blind" } else { "" };
    let mut lines = vec![format!("{}: {games} games{fog}", scenario.heading().title)];
    for seat in Seat::BOTH {
        let (side, style, wins) = (scenario.side(seat), styles[seat], totals.wins[seat]);
        let (share, [low, high]) = (percent(mean(wins)), totals.interval(seat).map(percent));
        let lost = losses(seat).map(|share| format!("; losses {}", percent(share)));
        let lost = lost.unwrap_or_default();
        lines.push(format!("  {side} ({style}): {wins} wins, {share} ({low} to {high}){lost}"));
    }
    lines.push(format!("  drawn: {draws}"));
    lines.push("In brackets is the 95% confidence interval.".to_owned());
    lines.push(format!("A game lasted {:.1} turns on average.", mean(totals.turns)));
    lines.push(format!("The leader at half time won {leader_won} of {led} games."));
    let quality = totals.quality();
    let signs = [
        (
            quality.last_move_decides,
            "of the games were won by a side that did not lead before the last move",
        ),
        (quality.bloodless_battles, "of the battles cost nobody a CF or a hex"),
        (quality.staffed_marches, "of the marches had a Staff marker"),
    ];
    lines.extend(
        signs.iter().filter_map(|(share, what)| Some(format!("{} {what}.", percent((*share)?)))),
    );
    lines.extend(quality.battles_a_turn.map(|it| format!("There were {it:.1} battles a turn.")));
    if !totals.special_rules.is_empty() {
        lines.push(format!("\n{:30}{:>12}{:>10}", "Special rule", "Times a game", "Games"));
    }
    for it in &totals.special_rules {
        lines.push(format!(
            "{:30}{:>12.2}{:>10}",
            it.rule,
            mean(it.times),
            percent(mean(it.games))
        ));
    }
    let rate = decisions as f64 / seconds;
    lines.push(format!("\n{decisions} decisions in {seconds:.2} s, or {rate:.0} a second."));

    let special_rules = totals.special_rules.iter();
    let special_rules =
        special_rules.map(|it| (it.rule, json!({ "times": it.times, "games": it.games })));
    let json = json!({
        "games": games,
        "fog": scenario.is_foggy(),
        "decisions": decisions,
        "seconds": seconds,
        "wins": scenario.by_side(|seat| totals.wins[seat]),
        "draws": draws,
        "styles": scenario.by_side(|seat| styles[seat].name()),
        "efforts": scenario.by_side(|seat| styles[seat].effort().map(|it| it.to_string())),
        "intervals": scenario.by_side(|seat| totals.interval(seat)),
        "turns": mean(totals.turns),
        "losses": scenario.by_side(losses),
        "half_time": { "led": led, "leader_won": leader_won },
        "quality": quality,
        "special_rules": special_rules.collect::<serde_json::Value>(),
    });
    Output::new(lines.join("\n"), json)
}
