//! The answer to `rules TOPIC`: a section of the game's page in the manual.

use super::Block;
use crate::orders::{Refusal, key, nearest};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// What is the same in every game. The referee's refusals cite its headings.
const PLAYING: &str = include_str!("../../docs/reference/orders.md");
const DEADLINES: &str = include_str!("../../docs/reference/deadlines.md");

/// The section that `asked` names, by its number or a word of its heading.
pub fn topic(manual: &str, asked: &str) -> Result<Vec<Block>, Refusal> {
    let sections =
        [manual, PLAYING, DEADLINES].into_iter().flat_map(|page| page.split("\n## ").skip(1));
    let sections: Vec<(&str, &str)> =
        sections.filter_map(|section| section.split_once('\n')).collect();
    let wanted = match key(asked).as_str() {
        "attack" | "attacks" | "combat" => "battle".to_owned(),
        wanted => wanted.to_owned(),
    };
    let has = |heading: &str| {
        heading.split(' ').any(|word| key(word) == wanted)
            || (wanted.len() > 3 && key(heading).contains(&wanted))
    };
    let mentions = |body: &str| body.split(' ').filter(|word| key(word) == wanted).count();
    let slip = nearest(asked, sections.iter().flat_map(|(heading, _)| heading.split(' ')));
    let found = sections
        .iter()
        .find(|(heading, _)| has(heading))
        .or_else(|| {
            sections.iter().find(|(heading, _)| slip.is_some_and(|word| heading.contains(word)))
        })
        .or_else(|| {
            sections
                .iter()
                .filter(|(_, body)| mentions(body) > 0)
                .max_by_key(|(_, body)| mentions(body))
        });
    match found.filter(|_| !wanted.is_empty()) {
        Some((heading, body)) => Ok(blocks(&format!("## {heading}\n{body}"))),
        None => {
            let mut listed = std::collections::HashSet::new();
            let topics = sections.iter().map(|(heading, _)| *heading);
            let topics: Vec<_> = topics.filter(|heading| listed.insert(*heading)).collect();
            let why = match asked {
                "" => "\"rules\" needs a topic.".to_owned(),
                _ => format!("The rules have nothing on \"{asked}\"."),
            };
            Err(Refusal::unreadable(why).hint(format!("The topics are: {}.", topics.join("; "))))
        }
    }
}

/// Markdown as blocks. A table's rows become list items, since columns do not survive a phone.
fn blocks(markdown: &str) -> Vec<Block> {
    let (mut blocks, mut text) = (Vec::new(), String::new());
    for event in Parser::new_ext(markdown, pulldown_cmark::Options::ENABLE_TABLES) {
        let finished: fn(String) -> Block = match event {
            Event::Text(words) | Event::Code(words) => {
                text.push_str(&words);
                continue;
            }
            Event::SoftBreak | Event::HardBreak => {
                text.push(' ');
                continue;
            }
            Event::End(TagEnd::TableCell) => {
                text.push_str(" | ");
                continue;
            }
            Event::End(TagEnd::CodeBlock) => {
                blocks.extend(text.lines().map(|line| Block::Order(line.to_owned())));
                text.clear();
                continue;
            }
            Event::End(TagEnd::Heading(_)) => Block::Heading,
            Event::End(TagEnd::Paragraph) => Block::Text,
            Event::End(TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow)
            | Event::Start(Tag::List(_)) => Block::Item,
            _ => continue,
        };
        if !text.is_empty() {
            blocks.push(finished(text.trim_end_matches([' ', '|']).to_owned()));
            text.clear();
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    const MANUAL: &str = "# Rules\n\n## 5. March\n\nThrow **one**\ndie.\n\n| Die | 1 |\n|---|---|\n| Normal | N |\n\n\
                          ## 7. Siege and supply\n\n- A fort holds out.\n\n```\ndone\n```\n";

    #[test]
    fn a_topic_is_found_by_number_word_slip_or_mention() {
        for asked in ["7", "Supply", "seige", "siege and supply", "fort"] {
            let expected = [
                Block::Heading("7. Siege and supply".into()),
                Block::Item("A fort holds out.".into()),
                Block::Order("done".into()),
            ];
            assert_eq!(topic(MANUAL, asked).unwrap(), expected, "{asked}");
        }
    }

    #[test]
    fn a_table_is_told_row_by_row() {
        let told = crate::report::plain(&topic(MANUAL, "march").unwrap(), 72);
        assert_eq!(told, "5. March\n========\nThrow one die.\n\n- Die | 1\n- Normal | N\n");
    }

    #[test]
    fn each_rule_that_the_referee_cites_is_a_topic() {
        for rule in
            ["Joining", "Orders", "Deadlines", "Undo", "Consent", "Limits", "The bank", "Holidays"]
        {
            assert_eq!(topic(MANUAL, rule).unwrap()[0], Block::Heading(rule.into()));
        }
    }

    #[test]
    fn a_missing_or_unknown_topic_gets_the_list() {
        for asked in ["", "zeppelins"] {
            assert!(topic(MANUAL, asked).unwrap_err().to_string().contains("5. March; 7. Siege"));
        }
    }
}
