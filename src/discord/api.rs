//! Requests to Discord's HTTP API, within its rate limits. Its stand-in differs only in its address.

use super::rate_limits::RateLimits;
use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::multipart::{Form, Part};
use reqwest::{Client, Method};
use serde::Serialize;
use serde_json::{Value, json};
use serenity::all::CreateAttachment;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tokio::time::sleep;

/// A longer wait is left to the caller, who may have other work.
const SHORT_WAIT: Duration = Duration::from_secs(1);

pub struct Api {
    client: Client,
    base: String,
    token: String,
    limits: Mutex<RateLimits>,
}

pub struct Request {
    method: Method,
    /// It may hold an interaction's token, and so is never logged.
    path: String,
    body: Value,
    files: Vec<CreateAttachment>,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("Discord asks the bot to wait {} s", .0.as_secs_f64().ceil())]
    Wait(Duration),
    #[error("Discord gave no answer ({0})")]
    Unanswered(String),
    /// `code` is Discord's own, or 0.
    #[error("Discord says: {message} (status {status}, code {code})")]
    Refused { status: u16, code: u64, message: String },
}

impl Request {
    pub fn get(path: impl Into<String>) -> Self {
        Self::new(Method::GET, path, ())
    }

    pub fn new(method: Method, path: impl Into<String>, body: impl Serialize) -> Self {
        Self { method, path: path.into(), body: json!(body), files: Vec::new() }
    }

    /// In an edit, they take the place of all that the message had.
    pub fn with_files(mut self, files: Vec<CreateAttachment>) -> Self {
        let listed = |(id, it): (usize, &CreateAttachment)| {
            let CreateAttachment { filename, description, .. } = it;
            json!({ "id": id, "filename": filename, "description": description })
        };
        self.body["attachments"] = files.iter().enumerate().map(listed).collect();
        Self { files, ..self }
    }

    fn form(&self) -> Form {
        let files = self.files.iter().enumerate();
        files.fold(Form::new().text("payload_json", self.body.to_string()), |form, (n, file)| {
            let mut headers = HeaderMap::new();
            headers.insert("content-type", media_type(&file.filename));
            let part = Part::bytes(file.data.clone()).file_name(file.filename.clone());
            form.part(format!("files[{n}]"), part.headers(headers))
        })
    }
}

fn media_type(name: &str) -> HeaderValue {
    HeaderValue::from_static(match name.rsplit('.').next() {
        Some("png") => "image/png",
        Some("txt") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    })
}

impl Failure {
    pub fn code(&self) -> Option<u64> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            _ => None,
        }
    }

    /// Whether the same request may succeed later.
    pub fn is_passing(&self) -> bool {
        !matches!(self, Self::Refused { status: ..500, .. })
    }

    /// Whether it may succeed without its files: the server's uploads are limited, or they are too large.
    pub fn is_about_files(&self) -> bool {
        matches!(
            self,
            Self::Refused { status: 413, .. } | Self::Refused { code: 400_001 | 40_005, .. }
        )
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::Unanswered(format!("{:#}", anyhow::Error::new(error.without_url())))
    }
}

impl Api {
    pub fn new(client: Client, origin: &str, token: &str) -> Self {
        let (base, token) = (format!("{origin}/api/v10"), format!("Bot {token}"));
        Self { client, base, token, limits: Mutex::default() }
    }

    fn limits(&self) -> MutexGuard<'_, RateLimits> {
        self.limits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One attempt. The status alone says whether it succeeded: a body that cannot be read is null.
    pub async fn send(&self, request: &Request) -> Result<Value, Failure> {
        let route = format!("{} {}", request.method, request.path);
        loop {
            let admitted = self.limits().admit(&route, Instant::now());
            match admitted {
                Ok(()) => break,
                Err(wait) if wait <= SHORT_WAIT => sleep(wait).await,
                Err(wait) => return Err(Failure::Wait(wait)),
            }
        }
        let sent = self.client.request(request.method.clone(), self.base.clone() + &request.path);
        let sent = sent.header("authorization", &self.token);
        let sent = match (&request.body, request.files.is_empty()) {
            (Value::Null, _) => sent,
            (body, true) => sent.json(body),
            (_, false) => sent.multipart(request.form()),
        };
        let response = sent.send().await?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body: Value = response.json().await.unwrap_or_default();
        let wait = self.limits().learn(&route, status.as_u16(), &headers, &body, Instant::now());
        if status.is_success() {
            return Ok(body);
        }
        let message = body["message"].as_str().or(status.canonical_reason()).unwrap_or_default();
        Err(wait.map(Failure::Wait).unwrap_or_else(|| Failure::Refused {
            status: status.as_u16(),
            code: body["code"].as_u64().unwrap_or(0),
            message: message.to_owned(),
        }))
    }

    /// Tries again while the failure may pass, and the waits come to no more than `patience`.
    pub async fn persist(
        &self,
        request: &Request,
        mut patience: Duration,
    ) -> Result<Value, Failure> {
        let mut back_off = Duration::from_millis(200);
        loop {
            let failure = match self.send(request).await {
                Err(failure) if failure.is_passing() => failure,
                settled => return settled,
            };
            let wait =
                if let Failure::Wait(wait) = failure { wait.max(back_off) } else { back_off };
            patience = patience.checked_sub(wait).ok_or(failure)?;
            sleep(wait).await;
            back_off = (back_off * 2).min(Duration::from_secs(30));
        }
    }
}
