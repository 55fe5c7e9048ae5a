//! Times, memory and tables.

use anyhow::Context;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Times(pub Vec<Duration>);

impl Times {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let done = work();
        self.0.push(began.elapsed());
        done
    }

    /// In milliseconds, by nearest rank.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort();
        sorted[(sorted.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    /// Two cells of a table: the median and the 99th percentile.
    pub fn cells(&self) -> String {
        format!("{:.1} ms | {:.1} ms", self.median(), self.percentile(99))
    }
}

/// A process's resident memory as Linux tells it: `VmRSS` now, or `VmHWM` at its peak.
pub fn megabytes(process: u32, measure: &str) -> anyhow::Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find(|line| line.starts_with(measure));
    let kibibytes = line.and_then(|line| line.split_whitespace().nth(1));
    Ok(kibibytes.context("no figure for memory")?.parse::<f64>()? * 1024.0 / 1e6)
}

/// `columns` are parted by bars.
pub fn heading(columns: &str) {
    println!("| {columns} |\n|---|{}", "--:|".repeat(columns.matches('|').count()));
}
