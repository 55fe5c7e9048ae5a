//! These folders are built into the program, so a change to them must rebuild it.

fn main() {
    for folder in ["scenarios", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
