//! `verify` within a limit on its memory, which only Linux enforces.
#![cfg(target_os = "linux")]

use crate::records::SHAPES;
use crate::support::Home;

/// The figures for larger records are in docs/developers/speed.md.
#[test]
fn a_megabyte_of_each_hard_shape_is_judged_within_forty() {
    let home = Home::new();
    for shape in SHAPES {
        home.write("record.jsonl", shape.record(1_000_000));
        let mut limited = home.program("/bin/sh");
        limited.args(["-c", "ulimit -d 40000 && exec \"$0\" verify record.jsonl"]);
        let ran = limited.arg(env!("CARGO_BIN_EXE_risorgimento")).output().unwrap();
        let said = String::from_utf8_lossy(&ran.stdout) + String::from_utf8_lossy(&ran.stderr);
        assert_eq!(ran.status.code(), Some(i32::from(!shape.verifies)), "{}: {said}", shape.name);
        let is_cut = said.contains("This list stops here");
        assert_eq!(is_cut, shape.name.starts_with("Every message undone"), "{}", shape.name);
    }
}
