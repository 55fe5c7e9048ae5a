//! `play --web`: one game on a board that only this machine can reach.

use super::output::Screen;
use super::serve::{keep_playing, signals};
use crate::app::App;
use crate::referee::OpenGame;
use crate::report::Grant;
use crate::web::Server;
use std::io::Write;
use std::net::Ipv4Addr;
use std::process::{Command, Stdio};
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

/// Serves the board until told to stop. With no `side`, it is for both.
pub async fn host(
    app: &Arc<App>,
    game: &str,
    side: Option<&str>,
    opens_browser: bool,
    mut screen: Screen,
) -> anyhow::Result<()> {
    let (referee, asked_to_stop) = (&app.referee, signals()?);
    let state = OpenGame::read(referee, game).await?.state;
    let grant = match side {
        Some(side) => state.grant(state.seat_named(side)?),
        None => Grant::Hotseat { game: game.to_owned() },
    };
    let server = Server::bind(referee, (Ipv4Addr::LOCALHOST, 0).into()).await?;
    let link = format!("http://{}/#{}", server.address, referee.mint(None, &grant).await?);
    writeln!(screen, "{link}\nThe board is at that link. Ctrl-C ends the game.")?;
    screen.flush()?;
    if opens_browser && open(&link).is_err() {
        writeln!(screen, "No browser could be started, so open the link yourself.")?;
    }
    let stop = CancellationToken::new();
    let stopped = async { asked_to_stop.await.map(|()| stop.cancel()) };
    let computer = keep_playing(Arc::clone(app), stop.clone());
    tokio::try_join!(server.run(stop.clone()), computer, stopped).map(drop)
}

fn open(link: &str) -> std::io::Result<()> {
    let opener: &[&str] = match std::env::consts::OS {
        "macos" => &["open"],
        "windows" => &["rundll32", "url.dll,FileProtocolHandler"],
        _ => &["xdg-open"],
    };
    let mut command = Command::new(opener[0]);
    command.args(&opener[1..]).arg(link).stdin(Stdio::null());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
