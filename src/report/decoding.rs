//! A user's file as text.

use anyhow::Context;
use encoding_rs::{Encoding, UTF_8};

pub fn decoded(file: &str, bytes: &[u8]) -> anyhow::Result<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    // UTF-16 with no mark is also sound UTF-8, but for its zeros.
    let text = text.filter(|text| !text.chars().take(2).any(|c| c == '\0'));
    Ok(text.with_context(|| format!("{file} is not UTF-8 text; save it as UTF-8"))?.into_owned())
}
