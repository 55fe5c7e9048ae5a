//! A witness's three addresses on the web.

use super::ledger::{Ledger, Rejection, Served};
use super::pace::Traffic;
use super::protocol::{Introduction, LONGEST_LINE, ROOT};
use crate::game::record::Witnessed;
use crate::signing::PublicKey;
use crate::store::Store;
use anyhow::Context;
use axum::body::{Body, HttpBody};
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Serialize;
use serde_json::json;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

/// For a request's body to arrive.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Server {
    ledger: Arc<Ledger>,
    listener: TcpListener,
    pub address: SocketAddr,
}

impl Server {
    pub async fn bind(store: Store, served: Served, address: &str) -> anyhow::Result<Self> {
        let ledger = Arc::new(Ledger::open(store, served).await?);
        let listener = TcpListener::bind(address).await;
        let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
        Ok(Self { ledger, address: listener.local_addr()?, listener })
    }

    pub fn key(&self) -> PublicKey {
        self.ledger.key()
    }

    /// It may stop at any moment, since a host that gets no answer asks again.
    pub async fn run(self, stop: CancellationToken) -> anyhow::Result<()> {
        let routes = Router::new()
            .route(ROOT, get(introduce))
            .route(&format!("{ROOT}/answers"), post(answer))
            .route(&format!("{ROOT}/games/{{host_key}}/{{commitment}}"), get(list))
            .with_state(self.ledger);
        let stopped = stop.clone().cancelled_owned();
        let serving = axum::serve(self.listener, routes).with_graceful_shutdown(stopped);
        Ok(stop.run_until_cancelled(serving.into_future()).await.unwrap_or(Ok(()))?)
    }
}

async fn introduce(State(ledger): State<Arc<Ledger>>) -> Json<Introduction> {
    Json(Introduction { key: ledger.key() })
}

async fn answer(State(ledger): State<Arc<Ledger>>, body: Body) -> Response {
    respond(&ledger, read_and_answer(Arc::clone(&ledger), body).await)
}

async fn read_and_answer(ledger: Arc<Ledger>, body: Body) -> Result<Witnessed, Rejection> {
    if body.size_hint().lower() > LONGEST_LINE as u64 {
        return Err(Rejection::TooLong);
    }
    let body = tokio::time::timeout(PATIENCE, axum::body::to_bytes(body, LONGEST_LINE)).await;
    let body = body.map_err(|_| Rejection::TooSlow)?.map_err(|_| Rejection::TooLong)?;
    let text = String::from_utf8(body.into()).map_err(|_| Rejection::Unreadable)?;
    // A task of its own, so that a caller who hangs up does not cut a transaction short.
    let answered = async move { ledger.answer(text.trim_end_matches(['\r', '\n'])).await };
    tokio::spawn(answered).await.context("the answer failed")?
}

async fn list(
    State(ledger): State<Arc<Ledger>>,
    Path((host_key, commitment)): Path<(String, String)>,
) -> Response {
    match (host_key.parse(), commitment.parse()) {
        (Ok(host_key), Ok(commitment)) => respond(&ledger, ledger.list(host_key, commitment).await),
        (Err(why), _) | (_, Err(why)) => refusal(StatusCode::BAD_REQUEST, why),
    }
}

fn respond(ledger: &Ledger, outcome: Result<impl Serialize, Rejection>) -> Response {
    outcome.map_or_else(|rejection| reject(ledger, rejection), |it| Json(it).into_response())
}

fn reject(ledger: &Ledger, rejection: Rejection) -> Response {
    let status = match &rejection {
        Rejection::Failed(error) => {
            tracing::error!("cannot answer: {}", crate::store::explain(error));
            StatusCode::SERVICE_UNAVAILABLE
        }
        Rejection::TooOften => {
            let refusal = refusal(StatusCode::TOO_MANY_REQUESTS, &rejection.to_string());
            return ([(header::RETRY_AFTER, "1")], refusal).into_response();
        }
        Rejection::Used => StatusCode::CONFLICT,
        Rejection::Full => StatusCode::INSUFFICIENT_STORAGE,
        _ if ledger.count(Traffic::Faults).is_err() => return reject(ledger, Rejection::TooOften),
        Rejection::Unreadable => StatusCode::BAD_REQUEST,
        Rejection::TooLong => StatusCode::PAYLOAD_TOO_LARGE,
        Rejection::TooSlow => StatusCode::REQUEST_TIMEOUT,
        Rejection::NotServed | Rejection::Unsigned => StatusCode::FORBIDDEN,
        Rejection::OutOfTurn(_) => StatusCode::UNPROCESSABLE_ENTITY,
    };
    refusal(status, &rejection.to_string())
}

fn refusal(status: StatusCode, why: &str) -> Response {
    (status, Json(json!({ "error": why }))).into_response()
}
