//! Tests of the manual. They read its pages as they run, so a change to a page needs no new build.

mod examples;
mod first_game;
mod links;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use std::path::{Path, PathBuf};

struct Page {
    /// From the top of the repository.
    path: PathBuf,
    text: String,
}

/// What a page holds that can be wrong.
enum Item {
    Heading(String),
    Link(String),
    Picture(String),
    /// A fenced block, with the words after its opening fence.
    Block(String, String),
    /// Code within a sentence, and where on the page it ends.
    Span(String, usize),
    /// A paragraph or a list item in a quotation.
    Quote(String),
}

fn top() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = top().join(folder).read_dir().unwrap();
    entries.map(|entry| Path::new(folder).join(entry.unwrap().file_name())).collect()
}

fn pages() -> Vec<Page> {
    let files = ["docs", "docs/reference", "docs/developers"].into_iter().flat_map(files_in);
    let pages = files.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.chain(["README.md".into()]).map(Page::at).collect()
}

impl Page {
    fn at(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { text: std::fs::read_to_string(top().join(&path)).unwrap().replace('\r', ""), path }
    }

    fn items(&self) -> Vec<Item> {
        let source = Regex::new(r#"<img src="([^"]+)""#).unwrap();
        let (mut items, mut text, mut fence, mut quoting) =
            (Vec::new(), String::new(), String::new(), false);
        for (event, place) in Parser::new_ext(&self.text, Options::ENABLE_TABLES).into_offset_iter()
        {
            match event {
                Event::Start(Tag::Heading { .. } | Tag::Paragraph | Tag::Item) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(words))) => {
                    (fence, text) = (words.to_string(), String::new());
                }
                Event::Start(Tag::BlockQuote(_)) => quoting = true,
                Event::Start(Tag::Link { dest_url, .. }) => {
                    items.push(Item::Link(dest_url.to_string()));
                }
                Event::Start(Tag::Image { dest_url, .. }) => {
                    items.push(Item::Picture(dest_url.to_string()));
                }
                Event::Html(html) | Event::InlineHtml(html) => {
                    items.extend(source.captures_iter(&html).map(|it| Item::Picture(it[1].into())));
                }
                Event::Text(words) => text += &words,
                Event::SoftBreak => text += " ",
                Event::Code(code) => {
                    text += &code;
                    items.push(Item::Span(code.to_string(), place.end));
                }
                Event::End(TagEnd::Heading(_)) => items.push(Item::Heading(text.clone())),
                Event::End(TagEnd::CodeBlock) => {
                    items.push(Item::Block(fence.clone(), text.clone()));
                }
                Event::End(TagEnd::Paragraph | TagEnd::Item) if quoting => {
                    items.push(Item::Quote(std::mem::take(&mut text)));
                }
                Event::End(TagEnd::BlockQuote(_)) => quoting = false,
                _ => {}
            }
        }
        items
    }

    /// Where a link on this page leads, from the top of the repository.
    fn beside(&self, file: &str) -> PathBuf {
        self.path.with_file_name(file)
    }
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
