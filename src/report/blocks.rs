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
    Row(Row),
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

/// A row of a table, written `| cell | cell | note`. Its cells say what they are, so a table has no head.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<String>,
    /// It goes under the cells, and may be empty.
    pub note: String,
}

impl Row {
    fn read(text: &str) -> Self {
        let (cells, note) = text.rsplit_once('|').unwrap_or((text, ""));
        let cells = cells.split('|').map(|cell| cell.trim().to_owned()).collect();
        Self { cells, note: note.trim().to_owned() }
    }

    /// As an item of a list, where there can be no columns.
    pub fn sentence(&self) -> String {
        let mut cells = self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty());
        let (first, rest) = (cells.next().unwrap_or_default(), cells.collect::<Vec<_>>());
        format!("{first}: {}. {}", rest.join(", "), self.note).trim_end().to_owned()
    }
}

impl Block {
    /// All its words, in the order in which they are read.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        use Block::{Heading, Item, Map, Order, Quote, Reply, Small, Subheading, Text};
        match self {
            Heading(text) | Subheading(text) | Text(text) | Item(text) | Quote(text)
            | Order(text) | Small(text) => vec![text],
            Self::Row(row) => row.cells.iter_mut().chain([&mut row.note]).collect(),
            Map | Reply => Vec::new(),
        }
    }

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
            "|" => Self::Row(Row::read(&rest)),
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

/// At most so many characters of a text, and then a mark that there were more.
pub(super) fn clipped(text: &str, most: usize) -> String {
    text.char_indices()
        .nth(most)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

const GUTTER: &str = "  ";

/// The width of each column of these rows, or nothing if they would not fit.
fn columns(rows: &[Block], width: usize) -> Vec<usize> {
    let mut columns: Vec<usize> = Vec::new();
    for block in rows {
        let Block::Row(Row { cells, .. }) = block else { continue };
        columns.resize(columns.len().max(cells.len()), 0);
        for (column, cell) in columns.iter_mut().zip(cells) {
            *column = cell.chars().count().max(*column);
        }
    }
    let needed: usize = columns.iter().map(|column| column + GUTTER.len()).sum();
    if needed.saturating_sub(GUTTER.len()) <= width { columns } else { Vec::new() }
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
    let tables = blocks.chunk_by(|a, b| matches!((a, b), (Block::Row(_), Block::Row(_))));
    let blocks = tables.flat_map(|run| {
        let columns = columns(run, width);
        run.iter().map(move |block| (block, columns.clone()))
    });
    for (block, columns) in blocks {
        let text = match block {
            Block::Heading(text) => {
                format!("{text}\n{}", "=".repeat(text.chars().count().min(width)))
            }
            Block::Subheading(text) => format!("* {text} *"),
            Block::Text(text) | Block::Small(text) => fill(text, "", ""),
            Block::Item(text) => fill(text, "- ", "  "),
            Block::Row(row) if columns.is_empty() => fill(&row.sentence(), "- ", "  "),
            Block::Row(Row { cells, note }) => {
                let padded = cells.iter().zip(columns).map(|(cell, wide)| format!("{cell:wide$}"));
                let line = padded.collect::<Vec<_>>().join(GUTTER);
                format!("{}\n{}", line.trim_end(), fill(note, "  ", "  ")).trim_end().to_owned()
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_columns_where_they_fit_and_is_a_list_where_they_do_not() {
        let table = Block::read("| I | Goito | 8 CF | Has marched.\n| Guard | 0311 | 12 CF |");
        assert_eq!(plain(&table, 19), "I      Goito  8 CF\n  Has marched.\nGuard  0311   12 CF\n");
        assert_eq!(
            plain(&table, 18),
            "- I: Goito, 8 CF.\n  Has marched.\n- Guard: 0311,\n  12 CF.\n"
        );
    }
}
