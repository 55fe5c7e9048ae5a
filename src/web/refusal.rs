//! Why a request gets no answer, as a status and a sentence.

use crate::referee::{Denied, Lapsed};
use axum::http::StatusCode;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("there is no such page")]
    NotFound,
    #[error("this link is not known here. Use the one in your newest report, whole")]
    Stranger,
    #[error("the players no longer share this game by this link")]
    Withdrawn,
    #[error("the request cannot be read. Reload the page")]
    Unreadable,
    #[error("that is over the limit of {0} KB")]
    TooLarge(usize),
    #[error("the request took too long to arrive")]
    TooSlow,
    #[error("that is too many requests at once. Wait a moment")]
    TooOften,
}

pub fn explain(error: &anyhow::Error) -> (StatusCode, String) {
    let status = match error.downcast_ref() {
        Some(Refusal::NotFound) => StatusCode::NOT_FOUND,
        Some(Refusal::Stranger | Refusal::Withdrawn) => StatusCode::UNAUTHORIZED,
        Some(Refusal::Unreadable) => StatusCode::BAD_REQUEST,
        Some(Refusal::TooLarge(_)) => StatusCode::PAYLOAD_TOO_LARGE,
        Some(Refusal::TooSlow) => StatusCode::REQUEST_TIMEOUT,
        Some(Refusal::TooOften) => StatusCode::TOO_MANY_REQUESTS,
        None if error.is::<Lapsed>() => StatusCode::GONE,
        None if error.is::<Denied>() => StatusCode::CONFLICT,
        None => {
            tracing::error!("cannot answer the board: {}", crate::store::explain(error));
            let why = "The referee has met a fault, which is in the host's log.";
            return (StatusCode::INTERNAL_SERVER_ERROR, why.to_owned());
        }
    };
    (status, Denied(error.to_string()).sentence())
}
