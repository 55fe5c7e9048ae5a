//! The paragraphs of a message, which each channel dresses in its own way.

use serde::{Deserialize, Serialize};

/// A line of a template's output; its first characters say which kind it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum Block {
    Heading(String),
    Subheading(String),
    Text(String),
    Item(String),
    /// A player's own words.
    Quote(String),
    /// A line of the order language.
    Order(String),
    /// Links, seals and other small print.
    Small(String),
    /// Where the picture goes.
    Map,
    /// Where the channel says how to send orders.
    Reply,
}

impl Block {
    pub fn read(text: &str) -> Vec<Self> {
        text.lines().map(str::trim).filter(|line| !line.is_empty()).map(Self::from_line).collect()
    }

    fn from_line(line: &str) -> Self {
        let (mark, rest) = line.split_once(' ').unwrap_or((line, ""));
        let rest = rest.trim_start().to_owned();
        match mark {
            "##" => Self::Heading(rest),
            "###" => Self::Subheading(rest),
            "-" => Self::Item(rest),
            ">" => Self::Quote(rest),
            "$" => Self::Order(rest),
            "~" => Self::Small(rest),
            "[map]" => Self::Map,
            "[reply]" => Self::Reply,
            _ => Self::Text(line.to_owned()),
        }
    }
}

/// Users' text made safe to set within one line of a template or a terminal.
pub fn one_line(text: &str) -> String {
    let gap = |c: char| c.is_whitespace() || c.is_control();
    let words = text.split(gap).filter(|word| !word.is_empty());
    let mut line: String = words.flat_map(|word| [word, " "]).collect();
    line.pop();
    line
}

/// Plain text, wrapped to `width`. An order or a hash is never broken.
pub fn plain(blocks: &[Block], width: usize) -> String {
    let fill = |text: &str, first: &str, rest: &str| {
        let options = textwrap::Options::new(width).initial_indent(first).subsequent_indent(rest);
        let options =
            options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(text, options.word_separator(textwrap::WordSeparator::AsciiSpace))
    };
    let mut out = String::new();
    let mut previous: Option<&Block> = None;
    for block in blocks {
        let text = match block {
            Block::Heading(text) => {
                format!("{text}\n{}", "=".repeat(text.chars().count().min(width)))
            }
            Block::Subheading(text) => format!("* {text} *"),
            Block::Text(text) | Block::Small(text) => fill(text, "", ""),
            Block::Item(text) => fill(text, "- ", "  "),
            Block::Quote(text) => fill(text, "  | ", "  | "),
            Block::Order(text) => format!("    {text}"),
            Block::Map | Block::Reply => continue,
        };
        let runs_on = match (previous, block) {
            (None | Some(Block::Heading(_)), _) => true,
            (_, Block::Text(_) | Block::Heading(_) | Block::Subheading(_)) => false,
            (Some(previous), _) => {
                std::mem::discriminant(previous) == std::mem::discriminant(block)
            }
        };
        out.extend([if runs_on { "" } else { "\n" }, &text, "\n"]);
        previous = Some(block);
    }
    out
}
