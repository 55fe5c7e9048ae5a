//! `table`: look-ups in the errata's five tables.

use super::output::Output;
use crate::report::{Lookup, Templates};
use crate::rules::errata::{Mode, WillLevel};
use clap::{Args, ValueEnum, value_parser};
use serde_json::json;

#[derive(Args)]
pub struct Die {
    /// What the die shows, before any modifier
    #[arg(long, value_parser = value_parser!(u32).range(1..=6))]
    die: u32,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum March {
    Normal,
    Forced,
    Rail,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Will {
    Low,
    Normal,
    High,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// The March table
    March {
        #[arg(long, default_value = "normal", ignore_case = true)]
        mode: March,
        #[command(flatten)]
        die: Die,
        /// Units in the force: -1 for every seven
        #[arg(long, default_value_t = 1)]
        units: u32,
        /// A Staff Operation marker is spent: +3
        #[arg(long)]
        staff: bool,
    },
    /// The Supply table
    Supply {
        #[command(flatten)]
        die: Die,
        /// Besieged in a city that is not a fortress: -1
        #[arg(long)]
        besieged: bool,
    },
    /// The Rally table
    Rally {
        #[command(flatten)]
        die: Die,
        /// National Will: +1 when high, -1 when low
        #[arg(long, default_value = "normal", ignore_case = true)]
        will: Will,
    },
    /// The National Will table
    Will(Die),
    /// The percentage-loss table
    Loss {
        #[arg(long)]
        cf: u32,
        /// 10, 20, 30, 40 or 50
        #[arg(long)]
        percent: u32,
    },
}

pub fn table(command: Command) -> anyhow::Result<Output> {
    let lookup = match command {
        Command::March { mode, die: Die { die }, units, staff } => {
            let mode = [Mode::Normal, Mode::Forced, Mode::Rail][mode as usize];
            Lookup::March { mode, die, units, staff }
        }
        Command::Supply { die: Die { die }, besieged } => Lookup::Supply { die, besieged },
        Command::Rally { die: Die { die }, will } => Lookup::Rally {
            die,
            will: [WillLevel::Low, WillLevel::Normal, WillLevel::High][will as usize],
        },
        Command::Will(Die { die }) => Lookup::Will { die },
        Command::Loss { cf, percent } => Lookup::Loss { cf, percent },
    };
    let (result, told) = lookup.answer(&Templates::bundled())?;
    Ok(Output::new(told, json!({ "result": result })))
}
