//! The peak memory of `verify`, on records of every hard shape at one and ten times the size.

#[path = "../../tests/support/records.rs"]
mod records;

use anyhow::ensure;
use std::process::{Command, Stdio};

const SIZES: [usize; 2] = [6_400_000, 64_000_000];
const TARGET: f64 = 500.0;

pub fn run() -> anyhow::Result<()> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    std::fs::write(folder.path().join("settings.toml"), "")?;
    crate::figures::heading("Record | 6.4 MB | With `--html` | 64 MB | With `--html`");
    for shape in records::SHAPES {
        print!("| {} |", shape.name);
        for size in SIZES {
            std::fs::write(folder.path().join("record.jsonl"), shape.record(size))?;
            for page in [&[][..], &["--html", "page.html"]] {
                // GNU time, which writes the peak in kibibytes last.
                let mut timed = Command::new("time");
                timed.args(["-f", "%M", env!("CARGO_BIN_EXE_risorgimento")]);
                timed.args(["--config", "settings.toml", "verify", "record.jsonl"]).args(page);
                let ran = timed.current_dir(&folder).stdout(Stdio::null()).output()?;
                let said = String::from_utf8_lossy(&ran.stderr);
                ensure!(ran.status.code() == Some(i32::from(!shape.verifies)), "{said}");
                let peak = said.lines().last().unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6;
                print!(" {peak:.0} MB |");
                ensure!(peak < TARGET, "that is past the target of {TARGET} MB");
            }
        }
        println!();
    }
    Ok(())
}
