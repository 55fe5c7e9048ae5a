//! How long a request must wait, by what Discord has said of its limits.

use reqwest::header::HeaderMap;
use serde_json::Value;
use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

/// Discord allows 50 requests a second, and counts them as they arrive and not as they leave.
const PER_SECOND: usize = 45;
const SECOND: Duration = Duration::from_secs(1);
/// The outbox takes a letter that is put off for a day to be the work of a wrong clock.
const LONGEST_WAIT: f64 = 12.0 * 60.0 * 60.0;

#[derive(Default)]
pub struct RateLimits {
    /// By method and path, since Discord limits each channel and each interaction apart.
    routes: HashMap<String, Allowance>,
    all_barred_until: Option<Instant>,
    last_second: VecDeque<Instant>,
}

struct Allowance {
    left: u32,
    until: Instant,
}

/// Answers to interactions are outside the limit on the bot as a whole.
fn is_exempt(route: &str) -> bool {
    route.contains(" /interactions/") || route.contains(" /webhooks/")
}

fn seconds(seconds: f64) -> Option<Duration> {
    (seconds >= 0.0).then(|| Duration::from_secs_f64(seconds.min(LONGEST_WAIT)))
}

impl RateLimits {
    /// Counts a request that may go now, or says how long it must wait.
    pub fn admit(&mut self, route: &str, now: Instant) -> Result<(), Duration> {
        self.routes.retain(|_, allowance| allowance.until > now);
        self.last_second.retain(|sent| *sent + SECOND > now);
        let allowance = self.routes.get_mut(route);
        let mut until = allowance.as_ref().filter(|it| it.left == 0).map(|it| it.until);
        if !is_exempt(route) {
            let full = self.last_second.front().filter(|_| self.last_second.len() >= PER_SECOND);
            until = until.max(self.all_barred_until).max(full.map(|sent| *sent + SECOND));
        }
        if let Some(until) = until.filter(|until| *until > now) {
            return Err(until - now);
        }
        allowance.into_iter().for_each(|it| it.left -= 1);
        self.last_second.extend((!is_exempt(route)).then_some(now));
        Ok(())
    }

    /// Notes the limits in a response, and gives the wait that it demands, if it does.
    pub fn learn(
        &mut self,
        route: &str,
        status: u16,
        headers: &HeaderMap,
        body: &Value,
        now: Instant,
    ) -> Option<Duration> {
        let number = |name: &str| headers.get(name)?.to_str().ok()?.parse::<f64>().ok();
        let said = [number("retry-after"), body["retry_after"].as_f64()];
        let wait = said.into_iter().flatten().filter_map(seconds).max();
        let wait = wait.or((status == 429).then_some(SECOND));
        let (left, lasts) = match wait {
            Some(wait) => (0, wait),
            None => (
                number("x-ratelimit-remaining")? as u32,
                seconds(number("x-ratelimit-reset-after")?)?,
            ),
        };
        let until = now + lasts;
        // A 429 that is not JSON is Cloudflare's, which bars this machine from every route.
        if status == 429 && (body["global"] == true || !body.is_object()) {
            self.all_barred_until = self.all_barred_until.max(Some(until));
        }
        // Responses may cross, so a later one never gives back what an earlier one took.
        let known = self.routes.get(route).filter(|known| known.until > now);
        let allowance = match known.filter(|known| wait.is_none() || known.left == 0) {
            Some(known) => Allowance { left: left.min(known.left), until: until.max(known.until) },
            None => Allowance { left, until },
        };
        self.routes.insert(route.to_owned(), allowance);
        wait
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const POST: &str = "POST /channels/1/messages";
    const ELSEWHERE: &str = "POST /channels/2/messages";
    const ANSWER: &str = "PATCH /webhooks/9/token/messages/@original";

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        let header = |(name, value): &(&str, &str)| (name.parse().unwrap(), value.parse().unwrap());
        pairs.iter().map(header).collect()
    }

    #[test]
    fn a_route_is_used_up_to_its_allowance_and_again_when_that_is_renewed() {
        let (mut limits, now) = (RateLimits::default(), Instant::now());
        let said = headers(&[("x-ratelimit-remaining", "1"), ("x-ratelimit-reset-after", "300")]);
        assert_eq!(limits.learn(POST, 200, &said, &json!({}), now), None);
        assert_eq!(limits.admit(POST, now), Ok(()));
        limits.learn(POST, 200, &said, &json!({}), now);
        assert_eq!(limits.admit(POST, now + SECOND), Err(299 * SECOND));
        assert_eq!(limits.admit(ELSEWHERE, now + SECOND), Ok(()));
        assert_eq!(limits.admit(POST, now + 300 * SECOND), Ok(()));
    }

    #[test]
    fn a_global_limit_bars_every_post_and_no_answer() {
        for body in [json!({ "global": true, "retry_after": 19.5 }), Value::Null] {
            let (mut limits, now) = (RateLimits::default(), Instant::now());
            limits.learn(POST, 429, &headers(&[("retry-after", "20")]), &body, now);
            assert_eq!(limits.admit(ELSEWHERE, now), Err(20 * SECOND));
            assert_eq!(limits.admit(ANSWER, now), Ok(()));
        }
    }

    #[test]
    fn posts_keep_within_the_limit_for_a_second() {
        let (mut limits, now) = (RateLimits::default(), Instant::now());
        assert_eq!((0..100).filter(|_| limits.admit(POST, now).is_ok()).count(), PER_SECOND);
        assert_eq!(limits.admit(ANSWER, now), Ok(()));
        assert_eq!(limits.admit(POST, now + SECOND), Ok(()));
    }

    #[test]
    fn a_senseless_wait_is_bounded() {
        for (said, seconds) in [("-5", 1), ("NaN", 1), ("soon", 1), ("1e300", 12 * 60 * 60)] {
            let said = headers(&[("retry-after", said)]);
            let wait = RateLimits::default().learn(POST, 429, &said, &json!({}), Instant::now());
            assert_eq!(wait, Some(seconds * SECOND));
        }
    }
}
