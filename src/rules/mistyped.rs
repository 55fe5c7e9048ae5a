//! What word processors, web pages and Windows do to a TOML file, which its parser tells obscurely.

use toml::de::DeTable;

struct Slip {
    /// What should stand for a character, if it is of this kind.
    mend: fn(char) -> Option<&'static str>,
    told: &'static str,
}

pub const BACKSLASH: &str = "a backslash between double quotes begins an escape such as \\n; put a \
    Windows path between single quotes, as in 'C:\\games\\club.db', or write each backslash twice";

const SLIPS: [Slip; 5] = [
    Slip {
        mend: |c| match c {
            '“' | '”' | '„' | '«' | '»' => Some("\""),
            '‘' | '’' | '‚' => Some("'"),
            _ => None,
        },
        told: "this line has curly quotes, as a word processor makes them; type straight ones (\") \
               in a plain text editor",
    },
    Slip {
        mend: |c| (c.is_whitespace() && !c.is_ascii()).then_some(" "),
        told: "this is a no-break space or another special space, as comes with text copied from \
               a web page; delete it and type an ordinary space",
    },
    Slip {
        mend: |c| {
            matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}').then_some("")
        },
        told: "there is an invisible character here, as comes with copied text; type the line again",
    },
    Slip {
        mend: |c| matches!(c, '‐'..='―' | '−').then_some("-"),
        told: "this is a long dash or a minus sign; type a plain hyphen (-)",
    },
    Slip { mend: |c| (c == '\\').then_some("\\\\"), told: BACKSLASH },
];

/// The place and the cause of a fault in the line around byte `at`. A slip is blamed only if the line
/// can be read without it, since any of these characters may rightly stand in a text or a comment.
pub fn cause(text: &str, at: usize) -> Option<(usize, &'static str)> {
    let start = text.get(..at)?.rfind('\n').map_or(0, |end| end + 1);
    let end = text[at..].find('\n').map_or(text.len(), |end| at + end);
    let line = &text[start..end];
    if line.starts_with("```") {
        return Some((start, "``` marks code in a chat or on a web page; delete each such line"));
    }
    if let Some(at) = line.trim_end().find('\r') {
        return Some((
            start + at,
            "the lines end in carriage returns alone, as on an old Mac; save the file with Unix or Windows line ends",
        ));
    }
    let reads = |slips: &[&Slip]| {
        let mut mended = text[..start].to_owned();
        for c in line.chars() {
            match slips.iter().find_map(|slip| (slip.mend)(c)) {
                Some(plain) => mended.push_str(plain),
                None => mended.push(c),
            }
        }
        let own = start..=mended.len();
        mended.push_str(&text[end..]);
        let (_, faults) = DeTable::parse_recoverable(&mended);
        !faults.iter().filter_map(|fault| fault.span()).any(|span| own.contains(&span.start))
    };
    let has = |slip: &&Slip| line.contains(|c| (slip.mend)(c).is_some());
    let present: Vec<_> = SLIPS.iter().filter(has).collect();
    if present.is_empty() || reads(&[]) {
        return None;
    }
    let alone = present.iter().find(|slip| reads(&[slip]));
    let slip = alone.or_else(|| present.first().filter(|_| reads(&present)))?;
    Some((start + line.find(|c| (slip.mend)(c).is_some())?, slip.told))
}

/// A parser's message without Rust's names for numbers, and with the fix for one in quotes.
pub fn in_plain_words(message: &str) -> String {
    let Some((found, wanted)) = message.rsplit_once(", expected ") else { return message.into() };
    let wanted = match wanted {
        "u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" => "a whole number",
        "a boolean" => "true or false",
        _ => return message.to_owned(),
    };
    match found.starts_with("invalid type: string") {
        true => format!("{found}, expected {wanted}, written without quotes"),
        false if found.starts_with("invalid type") => format!("{found}, expected {wanted}"),
        false => message.to_owned(),
    }
}
