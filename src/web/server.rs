//! Connections, limits and headers: all that is HTTP and not the game.

use super::api::{self, Call};
use super::refusal::{Refusal, explain};
use super::{assets, checker};
use crate::dice::Hash;
use crate::referee::{Lapsed, Link, Referee};
use crate::report::Grant;
use crate::witness::Pace;
use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use serde_json::{Value, json};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

/// For a request's headers to arrive, and then again for its body.
pub const PATIENCE: Duration = Duration::from_secs(if cfg!(test) { 1 } else { 10 });
const MOST_BYTES: usize = 64 << 10;
const MOST_RECORD_BYTES: usize = 12 << 20;
/// Under the usual limit on open files, so that the database and the mail still get theirs.
const MOST_CONNECTIONS: usize = 800;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Each has its own allowance, so that nobody can use up a player's.
#[derive(PartialEq, Eq, Hash)]
enum Caller {
    Holder(Hash),
    Strangers,
    Checkers,
}

struct Site {
    referee: Arc<Referee>,
    pace: Pace<Caller>,
    /// Records are large, so few are held at a time.
    checks: Arc<Semaphore>,
}

pub struct Server {
    site: Arc<Site>,
    listener: TcpListener,
    pub address: SocketAddr,
}

impl Server {
    pub async fn bind(referee: &Arc<Referee>, address: SocketAddr) -> Result<Self> {
        let listener = TcpListener::bind(address).await;
        let listener = listener.with_context(|| format!("the board cannot listen on {address}"))?;
        let (referee, checks) = (Arc::clone(referee), Arc::new(Semaphore::new(2)));
        let site = Arc::new(Site { referee, pace: Pace::default(), checks });
        Ok(Self { site, address: listener.local_addr()?, listener })
    }

    /// It may stop at any moment, since a page that gets no answer asks again.
    pub async fn run(self, stop: CancellationToken) -> Result<()> {
        let routes =
            TowerToHyperService::new(Router::new().fallback(respond).with_state(self.site));
        let mut http = hyper::server::conn::http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(32 << 10);
        let mut connections = JoinSet::new();
        while let Some(accepted) = stop.run_until_cancelled(self.listener.accept()).await {
            while connections.try_join_next().is_some() {}
            match accepted {
                Ok((stream, _)) if connections.len() < MOST_CONNECTIONS => {
                    stream.set_nodelay(true).ok();
                    connections.spawn(http.serve_connection(TokioIo::new(stream), routes.clone()));
                }
                Ok(_) => {}
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
        Ok(())
    }
}

async fn respond(State(site): State<Arc<Site>>, request: Request) -> Response {
    let encodings = request.headers().get(header::ACCEPT_ENCODING).and_then(|it| it.to_str().ok());
    let takes_gzip = encodings.is_some_and(|it| it.contains("gzip"));
    let reads = matches!(*request.method(), Method::GET | Method::HEAD);
    let (status, media_type, body, is_packed) = match assets::find(request.uri().path()) {
        Some(asset) if reads => {
            let body = if takes_gzip { asset.packed.clone() } else { asset.text.into() };
            (StatusCode::OK, asset.media_type, body, takes_gzip)
        }
        _ => {
            // A task of its own, so that a caller who hangs up does not cut a transaction short.
            let answer = tokio::spawn(answer(site, request)).await.context("the answer failed");
            let (status, text) = match answer.flatten() {
                Ok(answer) => (StatusCode::OK, answer.to_string()),
                Err(error) => {
                    let (status, why) = explain(&error);
                    (status, json!({ "error": why }).to_string())
                }
            };
            let packs = takes_gzip && text.len() > 1024;
            (
                status,
                "application/json",
                if packs { assets::gzip(&text) } else { text.into() },
                packs,
            )
        }
    };
    let mut response = (status, body).into_response();
    let always = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let packed = is_packed.then_some((header::CONTENT_ENCODING, "gzip"));
    let wait = (status == StatusCode::TOO_MANY_REQUESTS).then_some((header::RETRY_AFTER, "1"));
    for (name, value) in always.into_iter().chain(packed).chain(wait) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn answer(site: Arc<Site>, request: Request) -> Result<Value> {
    let (head, body) = request.into_parts();
    let count = |caller, weight| {
        ensure!(site.pace.allows(caller, weight, Instant::now()), Refusal::TooOften);
        Ok(())
    };
    match (&head.method, head.uri.path()) {
        (&Method::GET, "/api/host") => {
            count(Caller::Strangers, 1)?;
            Ok(json!({ "key": site.referee.host_key().await? }))
        }
        (&Method::POST, "/api/check") => {
            count(Caller::Checkers, 40)?;
            let permit = Arc::clone(&site.checks).try_acquire_owned();
            let _permit = permit.map_err(|_| Refusal::TooOften)?;
            let (files, referee) =
                (read(body, MOST_RECORD_BYTES).await?, Arc::clone(&site.referee));
            tokio::task::spawn_blocking(move || checker::check(&referee.templates, &files)).await?
        }
        (&Method::POST, "/api/call") => {
            let offered = head.headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok());
            let link = match offered.and_then(|it| it.strip_prefix("Bearer ")) {
                Some(secret) => Link::find(&site.referee, secret).await?,
                None => None,
            };
            let Some(link) = link else {
                count(Caller::Strangers, 1)?;
                return Err(Refusal::Stranger.into());
            };
            let holder = link.kind(&site.referee);
            count(Caller::Holder(holder), 1)?;
            let call: Call = serde_json::from_slice(&read(body, MOST_BYTES).await?)
                .map_err(|_| Refusal::Unreadable)?;
            count(Caller::Holder(holder), call.weight())?;
            let is_shared = matches!(link.grant, Grant::Shared { .. });
            match api::answer(&site.referee, link, call).await {
                // Whoever was passed this link has no address to which another could be sent.
                Err(error) if is_shared && error.is::<Lapsed>() => Err(Refusal::Withdrawn.into()),
                answer => answer,
            }
        }
        _ => Err(Refusal::NotFound.into()),
    }
}

async fn read(body: Body, most: usize) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > most as u64 {
        return Err(Refusal::TooLarge(most >> 10));
    }
    let bytes = tokio::time::timeout(PATIENCE, axum::body::to_bytes(body, most)).await;
    bytes.map_err(|_| Refusal::TooSlow)?.map_err(|_| Refusal::TooLarge(most >> 10))
}
