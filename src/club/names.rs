//! What a member may be called. A name is only ever text: it holds no address, no link and no markup.

use crate::channel::Account;
use crate::orders::key;
use crate::referee::Club;
use crate::report::one_line;
use regex::Regex;
use std::sync::LazyLock;

const LONGEST: usize = 32;

/// Not in a name, however they are spaced.
const OFFICES: &[&str] = &["referee", "risorgimento", "moderator", "administrator", "formermember"];
/// Not as a whole name, with or without "the".
const ROLES: &[&str] =
    &["host", "computer", "admin", "bot", "umpire", "witness", "everyone", "here", "you", "club"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// Letters that show as blanks are among them.
static STRAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[^\p{L}\p{M}\p{Nd} .'’_-]|\p{Default_Ignorable_Code_Point}|\p{M}{4,}")
});
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\.\p{L}{2}"));
/// One word in two alphabets, as is made to look like another.
static MIXED: LazyLock<Regex> = LazyLock::new(|| {
    let others = r"[\p{Cyrillic}\p{Greek}\p{Armenian}\p{Cherokee}]";
    pattern(&format!(r"\p{{Latin}}\S*{others}|{others}\S*\p{{Latin}}"))
});

/// The same for names that differ only in case, accents or signs that look alike.
pub fn skeleton(name: &str) -> String {
    let plain = |sign| match sign {
        '0' => 'o',
        '1' | 'i' => 'l',
        other => other,
    };
    key(name).replace("rn", "m").chars().map(plain).collect()
}

/// The name as it will be shown, or why it will not do for this account.
pub fn checked(typed: &str, account: &Account, club: &Club) -> Result<String, String> {
    let name = one_line(typed).trim_matches(['"', '“', '”', ' ']).to_owned();
    if name.contains('@') || LINK.is_match(&name) {
        return Err("other players see your name, so it cannot look like an address".to_owned());
    }
    if name.chars().count() > LONGEST {
        return Err(format!("a name may have {LONGEST} characters at most"));
    }
    let bare = skeleton(&name);
    if STRAY.is_match(&name) || !name.starts_with(char::is_alphabetic) || bare.is_empty() {
        return Err("a name begins with a letter, and has only letters, digits, spaces, \
                    hyphens, apostrophes, underscores and full stops"
            .to_owned());
    }
    if MIXED.is_match(&name) {
        return Err("a name cannot mix two alphabets in one word".to_owned());
    }
    let is = |other: &str| [other, &format!("the {other}")].iter().any(|it| skeleton(it) == bare);
    let spelt = bare.replace('3', "e").replace('4', "a").replace('5', "s");
    let mut others = club.moderators.iter().filter(|it| !it.accounts.contains(account));
    if OFFICES.iter().any(|office| spelt.contains(&skeleton(office)))
        || ROLES.iter().any(|role| is(role))
        || others.any(|moderator| is(&moderator.name))
    {
        return Err("that name could pass for the referee or a moderator".to_owned());
    }
    Ok(name)
}

/// As much of what a channel calls someone as can be a name, with room for a number after it.
pub fn from_display_name(shown: &str, account: &Account, club: &Club) -> Option<String> {
    // A mail program with no name to give may give the address, or its first half.
    if shown.contains('@') || account.address.starts_with(&format!("{shown}@")) {
        return None;
    }
    let words = STRAY.replace_all(shown, " ").replace('.', ". ");
    let words = one_line(words.trim_start_matches(|sign: char| !sign.is_alphabetic()));
    checked(&words.chars().take(LONGEST - 4).collect::<String>(), account, club).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::referee::Moderator;
    use crate::testing::{mail, secretary};

    fn club() -> Club {
        let moderator = Moderator { name: "The secretary".into(), accounts: vec![secretary()] };
        Club { moderators: vec![moderator], ..Club::default() }
    }

    #[test]
    fn a_name_may_be_in_any_script_and_is_never_markup_or_an_office() {
        let check = |typed| checked(typed, &mail("a@game.test"), &club());
        for name in ["Niccolò d’Este", "J. R. Hostetter", "Пётр", "李明", "हिन्दी", "big_al-2"]
        {
            assert_eq!(check(name).as_deref(), Ok(name));
        }
        for name in [
            "@everyone",
            "<@12>",
            "a@game.test",
            "evil.example",
            "**Anna**",
            "- Anna",
            "A | B",
            "An\u{202e}na",
            "\u{3164}",
            "The Referee",
            "R e f e r e e",
            "R3f3r33",
            "Rеferee",
            "Ｒｅｆｅｒｅｅ",
            "Risorgirnento",
            "the h0st",
            "The Secretary",
            "",
        ] {
            assert!(check(name).is_err(), "{name}");
        }
        assert!(checked("The secretary", &secretary(), &club()).is_ok());
    }

    #[test]
    fn a_display_name_is_trimmed_to_fit_and_gives_away_no_address() {
        let adopt = |shown| from_display_name(shown, &mail("anna.r@game.test"), &club());
        assert_eq!(adopt("🎲 Rossi, Anna (home)").as_deref(), Some("Rossi Anna home"));
        for shown in ["anna.r@game.test", "anna.r", "Referee", "🎲"] {
            assert_eq!(adopt(shown), None, "{shown}");
        }
    }
}
