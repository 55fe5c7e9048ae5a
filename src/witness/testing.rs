//! A real witness on loopback, behind a door at which a test can make it misbehave.

use super::{Address, Served, Server};
use crate::store::Store;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use std::sync::{Arc, Mutex};
use tokio_util::sync::CancellationToken;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    Honest,
    Down,
    Silent,
    /// It stores its answer, which is then lost on the way.
    Unheard,
    Babbling,
    Endless,
    /// It changes the value that it has signed.
    Lying,
    /// To the honest witness itself.
    Redirecting,
}

pub struct TestWitness {
    pub address: Address,
    /// With no door before it.
    pub url: String,
    manner: Arc<Mutex<Manner>>,
    _folder: tempfile::TempDir,
}

pub fn http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

impl TestWitness {
    pub async fn start() -> Self {
        Self::serving(Served { anyone: true, ..Served::default() }).await
    }

    pub async fn serving(served: Served) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&crate::testing::database(&folder).await).await.unwrap();
        let server = Server::bind(store, served, "127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", server.address);
        tokio::spawn(server.run(CancellationToken::new()));

        let manner = Arc::new(Mutex::new(Manner::Honest));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        let behind = (url.clone(), Arc::clone(&manner), http());
        tokio::spawn(
            axum::serve(listener, axum::Router::new().fallback(door).with_state(behind))
                .into_future(),
        );
        Self { address, url, manner, _folder: folder }
    }

    pub fn becomes(&self, manner: Manner) {
        *self.manner.lock().unwrap() = manner;
    }

    /// The status and the body.
    pub async fn post(&self, line: impl Into<reqwest::Body>) -> (u16, String) {
        let request = http().post(format!("{}/witness/v1/answers", self.url)).body(line);
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }
}

type Behind = (String, Arc<Mutex<Manner>>, reqwest::Client);

async fn door(State((url, manner, http)): State<Behind>, request: Request) -> Response {
    let (manner, url) = (*manner.lock().unwrap(), url + request.uri().path());
    match manner {
        Manner::Down => return StatusCode::BAD_GATEWAY.into_response(),
        Manner::Silent => return std::future::pending().await,
        Manner::Babbling => return "<h1>It works!</h1>".into_response(),
        Manner::Redirecting => return Redirect::temporary(&url).into_response(),
        Manner::Endless => {
            let spaces = futures_util::stream::repeat(Ok::<_, std::fmt::Error>(" ".repeat(999)));
            return axum::body::Body::from_stream(spaces).into_response();
        }
        _ => {}
    }
    let request = http
        .request(request.method().clone(), url)
        .body(axum::body::to_bytes(request.into_body(), usize::MAX).await.unwrap());
    let response = request.send().await.unwrap();
    let (status, mut body) =
        (response.status(), response.json::<serde_json::Value>().await.unwrap());
    match manner {
        Manner::Unheard => return StatusCode::GATEWAY_TIMEOUT.into_response(),
        Manner::Lying => body["value"] = "0".repeat(64).into(),
        _ => {}
    }
    (status, body.to_string()).into_response()
}
