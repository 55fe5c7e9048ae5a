//! Rate limits and slow answers. To ask again before the time that Discord named is a breach.

use axum::Json;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use std::collections::HashMap;
use std::time::{Duration, Instant};

const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Pace {
    /// The path of every request.
    pub asked: Vec<String>,
    /// Requests for these paths get no answer while they are listed.
    pub stalled: Vec<String>,
    /// Each channel takes one post in this time, and its answer says so.
    pub one_post_in: Option<Duration>,
    bars: Vec<(String, Duration)>,
    barred: HashMap<String, Instant>,
    last_second: Vec<Instant>,
}

fn too_many(wait: Duration, global: bool) -> Box<Response> {
    let wait = wait.as_secs_f64();
    let body =
        json!({ "message": "You are being rate limited.", "retry_after": wait, "global": global });
    let headers = [("retry-after", wait.ceil().to_string())];
    Box::new((StatusCode::TOO_MANY_REQUESTS, headers, Json(body)).into_response())
}

impl Pace {
    /// The next request whose path holds these words is told to wait.
    pub fn bar(&mut self, words: &str, seconds: u64) {
        self.bars.push((words.to_owned(), Duration::from_secs(seconds)));
    }

    pub fn has_given_every_bar(&self) -> bool {
        self.bars.is_empty()
    }

    /// The headers for the answer, or a 429.
    pub(super) fn admit(
        &mut self,
        path: &str,
        breaches: &mut Vec<String>,
    ) -> Result<HeaderMap, Box<Response>> {
        let now = Instant::now();
        if let Some(until) = self.barred.get(path).filter(|until| **until > now) {
            breaches.push(format!("{path} was asked for {:?} too soon", *until - now));
        }
        if let Some(index) = self.bars.iter().position(|(words, _)| path.contains(words)) {
            let (_, wait) = self.bars.remove(index);
            self.barred.insert(path.to_owned(), now + wait);
            return Err(too_many(wait, false));
        }
        let mut headers = HeaderMap::new();
        // Answers to interactions are outside the global limit.
        if path.starts_with("/channels") {
            self.last_second.retain(|at| *at + SECOND > now);
            if self.last_second.len() >= 50 {
                return Err(too_many(SECOND, true));
            }
            self.last_second.push(now);
        }
        if let Some(time) = self.one_post_in.filter(|_| path.ends_with("/messages")) {
            self.barred.insert(path.to_owned(), now + time);
            headers.insert("x-ratelimit-remaining", 0.into());
            headers.insert("x-ratelimit-reset-after", time.as_secs().into());
        }
        Ok(headers)
    }
}
