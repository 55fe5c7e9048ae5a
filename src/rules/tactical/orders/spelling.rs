//! The verbs of orders, and the wording that refusals share.

use std::fmt::Display;

pub const VERBS: &[&str] = &[
    "play", "move", "attack", "build", "restore", "recall", "snipe", "unload", "retreat",
    "standing", "done",
];

pub fn listed(items: impl IntoIterator<Item = impl Display>, last_joint: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {last_joint} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    listed(items, "or")
}

pub fn plural(count: u8, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn sentence(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
