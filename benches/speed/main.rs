//! The benchmarks of docs/developers/speed.md. Each prints a Markdown table:
//!
//!     cargo bench --features internals --bench speed -- maps

mod board;
mod campaigns;
mod club;
mod crowd;
mod figures;
mod lists;
mod maps;
mod memory;
mod orders;
mod playouts;
mod serve;
mod witness;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    match std::env::args().skip(1).find(|word| word != "--bench").as_deref() {
        Some("maps") => maps::run().await,
        Some("orders") => orders::run().await,
        Some("serve") => serve::run().await,
        Some("board") => board::run().await,
        Some("crowd") => crowd::run().await,
        Some("campaigns") => campaigns::run().await,
        Some("playouts") => playouts::run(),
        Some("witness") => witness::run().await,
        Some("lists") => lists::run().await,
        Some("memory") => memory::run(),
        // Each needs a process of its own, since caches and peaks of memory last.
        _ => anyhow::bail!(
            "name one benchmark: maps, orders, serve, board, crowd, campaigns, playouts, witness, lists or memory"
        ),
    }
}
