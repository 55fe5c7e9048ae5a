//! The lines that the writer of an HTML mail saw, with `>` before those that are quoted.
//!
//! This reads tokens and builds no tree, so that no nesting can cost more than its length.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

/// Stands before text that is struck out.
pub const STRUCK: char = '\u{336}';

/// Each of these begins and ends a line.
const BLOCKS: &[&str] = &[
    "address",
    "article",
    "blockquote",
    "br",
    "center",
    "dd",
    "div",
    "dt",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "li",
    "ol",
    "p",
    "pre",
    "section",
    "table",
    "tr",
    "ul",
];
const EMPTY: &[&str] = &["base", "br", "col", "hr", "img", "input", "link", "meta", "wbr"];
/// How far back an end tag looks for its start.
const REACH: usize = 64;
const DEEPEST: usize = 10_000;

#[derive(Clone, Copy, Default)]
struct Manner {
    quoted: bool,
    unseen: bool,
    struck: bool,
    keeps_line_ends: bool,
}

impl Manner {
    fn within(self, name: &str, tag: &StartTag<()>) -> Self {
        let style = tag.attributes.get(&b"style"[..]).map(|style| String::from_utf8_lossy(style));
        let style = style.unwrap_or_default().to_lowercase().replace(char::is_whitespace, "");
        Self {
            quoted: self.quoted || name == "blockquote",
            unseen: self.unseen
                || ["script", "style", "title", "xml"].contains(&name)
                || style.contains("display:none"),
            struck: self.struck
                || ["del", "s", "strike"].contains(&name)
                || style.contains("line-through"),
            keeps_line_ends: name == "pre"
                || style.contains("white-space:pre")
                || (self.keeps_line_ends && !style.contains("white-space:normal")),
        }
    }
}

#[derive(Default)]
struct Page {
    text: String,
    line_begun: bool,
    open: Vec<(String, Manner)>,
}

impl Page {
    fn manner(&self) -> Manner {
        self.open.last().map(|(_, manner)| *manner).unwrap_or_default()
    }

    /// Line ends side by side count once, except a `br`, which may make a blank line.
    fn pass(&mut self, name: &str) {
        if name == "br" || (self.line_begun && BLOCKS.contains(&name)) {
            self.text.push('\n');
            self.line_begun = false;
        } else if ["td", "th"].contains(&name) {
            self.write(" ");
        }
    }

    fn write(&mut self, words: &str) {
        let manner = self.manner();
        for sign in words.chars().filter(|_| !manner.unseen) {
            if sign == '\n' && manner.keeps_line_ends {
                self.pass("br");
            } else if sign.is_ascii_whitespace() {
                self.text.extend((self.line_begun && !self.text.ends_with(' ')).then_some(' '));
            } else {
                if !std::mem::replace(&mut self.line_begun, true) && manner.quoted {
                    self.text.push_str("> ");
                }
                self.text.extend((manner.struck && !sign.is_whitespace()).then_some(STRUCK));
                self.text.push(sign);
            }
        }
    }
}

pub fn lines(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => {
                let name = String::from_utf8_lossy(&tag.name);
                page.pass(&name);
                if !tag.self_closing && !EMPTY.contains(&&*name) {
                    let manner = page.manner().within(&name, &tag);
                    page.open.truncate(DEEPEST);
                    page.open.push((name.into_owned(), manner));
                }
            }
            Token::EndTag(tag) => {
                let name = String::from_utf8_lossy(&tag.name);
                page.pass(&name);
                let start = page.open.iter().rev().take(REACH).position(|(open, _)| *open == name);
                page.open.truncate(page.open.len() - start.map_or(0, |within| within + 1));
            }
            Token::String(words) => page.write(&String::from_utf8_lossy(&words)),
            _ => {}
        }
    }
    page.text
}
