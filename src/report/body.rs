//! The named parts of a letter, from which each channel picks what it shows.

use super::blocks::Block;
use serde::{Deserialize, Serialize};

/// A template opens each with a line such as `[part log]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// What has just been done, and where that leaves the game. A letter begins in this part.
    News,
    /// What was done in the latest turn, in a sentence or two.
    Summary,
    Map,
    Briefing,
    Log,
    Forces,
    /// How to answer, with an example.
    Reply,
    /// The forms of the game's orders.
    Crib,
    Dice,
    Seal,
    /// What the reader asked for, such as a topic of the rules.
    Answer,
    /// The latest messages by line, for a moderator.
    Messages,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "StoredBody")]
pub struct Body(Vec<(Part, Block)>);

impl Body {
    /// A report whose template names no part, as a host's copy of 0.1.0's does not, is parted by its layout.
    pub(super) fn read(text: &str, is_report: bool) -> Self {
        let (mut body, mut part) = (Self::default(), None);
        for line in text.lines() {
            let name = line.trim().strip_prefix("[part ").and_then(|rest| rest.strip_suffix(']'));
            match name.and_then(|name| serde_json::from_value(name.into()).ok()) {
                Some(named) => part = Some(named),
                None => body.append(part.unwrap_or(Part::News), Block::read(line)),
            }
        }
        if is_report && part.is_none() { Self::by_layout(body.blocks()) } else { body }
    }

    fn by_layout(blocks: Vec<Block>) -> Self {
        use Part::{Briefing, Crib, Dice, Forces, Log, Map, News, Reply, Seal};
        let is_small_print = |block: &&Block| matches!(block, Block::Small(_) | Block::Heading(_));
        let count = blocks.len();
        let small_print = count - blocks.iter().rev().take_while(is_small_print).count();
        let mut part = News;
        let parted = blocks.into_iter().enumerate().map(|(index, block)| {
            part = match (&block, part) {
                _ if index >= small_print => [Dice, Seal][usize::from(index + 1 == count)],
                (Block::Map, News) => Map,
                (Block::Reply, _) => Reply,
                (Block::Heading(_), News | Map | Briefing) => Log,
                (Block::Heading(_), Log) => Forces,
                (_, Map) => Briefing,
                (_, Reply) => Crib,
                _ => part,
            };
            (part, block)
        });
        Self(parted.collect())
    }

    pub fn blocks(&self) -> Vec<Block> {
        self.without(&[])
    }

    pub fn part(&self, wanted: Part) -> Vec<Block> {
        self.0.iter().filter(|(part, _)| *part == wanted).map(|(_, block)| block.clone()).collect()
    }

    pub fn only(&self, parts: &[Part]) -> Vec<Block> {
        let kept = self.0.iter().filter(|(part, _)| parts.contains(part));
        kept.map(|(_, block)| block.clone()).collect()
    }

    pub fn without(&self, parts: &[Part]) -> Vec<Block> {
        let kept = self.0.iter().filter(|(part, _)| !parts.contains(part));
        kept.map(|(_, block)| block.clone()).collect()
    }

    /// Each stretch of blocks that belong to one part, in order.
    pub fn stretches(&self) -> impl Iterator<Item = Vec<Block>> {
        let stretches = self.0.chunk_by(|a, b| a.0 == b.0);
        stretches.map(|stretch| stretch.iter().map(|(_, block)| block.clone()).collect())
    }

    pub fn append(&mut self, part: Part, blocks: Vec<Block>) {
        self.0.extend(blocks.into_iter().map(|block| (part, block)));
    }

    /// Puts these after the last words of the news, wherever those stand.
    pub fn add_news(&mut self, blocks: Vec<Block>) {
        let is_news = |(part, block): &(Part, Block)| *part == Part::News && *block != Block::Reply;
        let end = self.0.iter().rposition(is_news).map_or(0, |last| last + 1);
        self.0.splice(end..end, blocks.into_iter().map(|block| (Part::News, block)));
    }

    pub fn prepend(&mut self, part: Part, blocks: Vec<Block>) {
        self.0.splice(0..0, blocks.into_iter().map(|block| (part, block)));
    }
}

/// A letter that 0.1.0 left in the outbox has no parts.
#[derive(Deserialize)]
#[serde(untagged)]
enum StoredBody {
    Parted(Vec<(Part, Block)>),
    Flat(Vec<Block>),
}

impl From<StoredBody> for Body {
    fn from(stored: StoredBody) -> Self {
        match stored {
            StoredBody::Parted(blocks) => Self(blocks),
            StoredBody::Flat(blocks) => Self::by_layout(blocks),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = "Score.\n[part map]\n[map]\n[part briefing]\nTake it.\n[part log]\n## Log\nA march.\n\
        [part forces]\n## Ours\n- I\n## Theirs\n- II\n[part reply]\n[reply]\n[part crib]\n## Orders\n$ done\n\
        [part dice]\n## Dice\n~ Throw 1\n[part seal]\n~ Seal";

    #[test]
    fn a_report_with_no_marks_has_the_same_parts_from_a_template_or_from_the_outbox() {
        let marked = Body::read(REPORT, true);
        assert_eq!(marked.part(Part::Log), Block::read("## Log\nA march."));
        let unmarked: Vec<_> = REPORT.lines().filter(|line| !line.starts_with("[part")).collect();
        assert_eq!(Body::read(&unmarked.join("\n"), true).0, marked.0);
        for queued in [serde_json::json!(marked.blocks()), serde_json::json!(marked)] {
            assert_eq!(serde_json::from_value::<Body>(queued).unwrap().0, marked.0);
        }
    }
}
