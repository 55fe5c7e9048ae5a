//! Text in Discord's markup, and measured as Discord measures it.

use crate::report::{Block, one_line};
use regex::Regex;
use std::sync::LazyLock;

/// What could format, mention or link: anywhere, or at the start of a line.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<number>\d+)(?<stop>\.)|(?<sign>^[-+]|[\\*_~`|\[\]<>#]|:/)")
        .expect("a fixed pattern")
});

/// One line that shows as it was typed.
pub fn escape(text: &str) -> String {
    MARKUP.replace_all(&one_line(text), r"$number\$stop$sign").replace('@', "@\u{200b}")
}

pub fn dress(block: &Block) -> Option<String> {
    Some(match block {
        Block::Heading(text) => format!("### {}", escape(text)),
        Block::Subheading(text) => format!("**{}**", escape(text)),
        Block::Text(text) => escape(text),
        Block::Item(text) => format!("- {}", escape(text)),
        Block::Row(row) => format!("- {}", escape(&row.sentence())),
        Block::Quote(text) => format!("> {}", escape(text)),
        // Nothing is markup within code, and nothing can escape its closing mark.
        Block::Order(text) => format!("`{}`", one_line(text).replace('`', "'")),
        Block::Small(text) => format!("-# {}", escape(text)),
        Block::Map | Block::Reply => return None,
    })
}

/// In UTF-16 units, the strictest way in which Discord counts.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// For labels and the like, whose whole text is elsewhere.
pub fn clip(text: &str, most: usize) -> String {
    if length(text) <= most {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |sign: &char| {
        used += sign.len_utf16();
        used <= most
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_players_words_cannot_format_mention_or_link() {
        for (typed, shown) in [
            ("**Avanti** ||Savoia||", r"\*\*Avanti\*\* \|\|Savoia\|\|"),
            ("<@12> @everyone", "\\<@\u{200b}12\\> @\u{200b}everyone"),
            ("[map](https://example.org)", r"\[map\](https\://example.org)"),
            ("-# small\n# large", r"\-\# small \# large"),
            ("1. first", r"1\. first"),
            (r"\*", r"\\\*"),
            ("Die 4 - 1 = 3: a well-kept line.", "Die 4 - 1 = 3: a well-kept line."),
        ] {
            assert_eq!(escape(typed), shown);
        }
        assert_eq!(dress(&Block::Order("a` **b**".into())).unwrap(), "`a' **b**`");
    }

    #[test]
    fn a_clipped_label_fits_whatever_its_script() {
        assert_eq!(clip("Custoza", 7), "Custoza");
        assert_eq!(clip("Custoza", 5), "Cust…");
        assert_eq!(clip("🎲🎲🎲", 4), "🎲…");
    }
}
