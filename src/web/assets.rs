//! The page's files, which are built into the program.

use axum::body::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::Write;
use std::sync::LazyLock;

const SCRIPT: &str = concat!(
    include_str!("../report/page/dom.js"),
    include_str!("../report/page/lens.js"),
    include_str!("../report/page/shuttle.js"),
    include_str!("page/parts.js"),
    include_str!("page/wire.js"),
    include_str!("page/map.js"),
    include_str!("page/theatre.js"),
    include_str!("page/tables.js"),
    include_str!("page/orders.js"),
    include_str!("page/past.js"),
    include_str!("page/papers.js"),
    include_str!("page/board.js"),
    include_str!("page/leaves.js"),
    include_str!("page/club.js"),
    include_str!("page/league.js"),
    include_str!("page/desk.js"),
    include_str!("page/start.js"),
);

pub struct Asset {
    path: &'static str,
    pub media_type: &'static str,
    pub text: &'static str,
    pub packed: Bytes,
}

static ASSETS: LazyLock<[Asset; 4]> = LazyLock::new(|| {
    let files = [
        ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
        ("/board.js", "text/javascript; charset=utf-8", SCRIPT),
        ("/board.css", "text/css; charset=utf-8", include_str!("page/board.css")),
        ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ];
    files.map(|(path, media_type, text)| Asset { path, media_type, text, packed: gzip(text) })
});

pub fn find(path: &str) -> Option<&'static Asset> {
    ASSETS.iter().find(|asset| asset.path == path)
}

pub fn gzip(text: &str) -> Bytes {
    let mut packer = GzEncoder::new(Vec::new(), Compression::new(3));
    // Writing to memory cannot fail.
    packer.write_all(text.as_bytes()).and_then(|()| packer.finish()).unwrap_or_default().into()
}
