//! What no quoting or wrapping can do.

use super::*;
use crate::referee::{Code, Request, Sender, Verdict};
use crate::report::{Block, Letter, Part, Templates};

fn read(body: &str, kind: &str, code: &Code) -> Parsed {
    let raw = format!("From: {A}\nContent-Type: text/{kind}; charset=utf-8\n\n{body}");
    Parsed::new(&Incoming::parse(raw.as_bytes()), std::slice::from_ref(code))
}

/// Each line wrapped between words, then within them, then with the lines run together first.
fn wrappings(text: &str, width: usize) -> [String; 3] {
    let between_words = |line: &str| {
        let mut column = 0;
        let place = |word: &str| {
            let fits = column > 0 && column + 1 + word.len() <= width;
            column = word.len() + if fits { column + 1 } else { 0 };
            format!("{}{word}", if fits { ' ' } else { '\n' })
        };
        line.split_whitespace().map(place).collect::<String>()
    };
    let anywhere = |line: &str| {
        let signs: Vec<char> = line.chars().collect();
        signs.chunks(width).flat_map(|piece| piece.iter().chain(&['\n'])).collect::<String>()
    };
    [
        text.lines().map(between_words).collect(),
        text.lines().map(anywhere).collect(),
        between_words(text),
    ]
}

#[track_caller]
fn assert_inert(text: &str, html: &str, code: &Code, widths: impl Iterator<Item = usize>) {
    let seen = parse::html::lines(html).replace("> ", "");
    let mut returned = vec![text.to_owned(), text.replace('\n', "\n> "), seen.clone()];
    for width in widths {
        returned.extend(
            [text.replace("  | ", ""), seen.clone()].iter().flat_map(|form| wrappings(form, width)),
        );
    }
    for (body, kind) in returned.iter().map(|text| (text.as_str(), "plain")).chain([(html, "html")])
    {
        let reading = read(body, kind, code);
        assert!(matches!(reading, Parsed::Faulty { code: None, .. }), "{reading:?} from:\n{body}");
        // Nor may it spoil a block above it.
        if kind == "plain" {
            let reading = read(&format!("ORDERS {code}\ndone\nEND\n\n{body}"), kind, code);
            assert!(matches!(reading, Parsed::Orders { .. }), "{reading:?} above:\n{body}");
        }
    }
}

#[tokio::test]
async fn no_letter_of_a_game_yields_orders_however_it_comes_back() {
    let post = Office::new().await;
    post.room.invite(registry::bundled("custoza-1848").unwrap()).await;
    let mut sent = post.sent().await;
    let [a, b] = [A, B].map(|player| to(&sent, player).code().unwrap().to_owned());
    sent.extend(post.block(B, &b, "join ORDERS status END").await);
    sent.extend(post.block(A, &a, "join orders, help. The end").await);
    let code = to(&sent, A).code().unwrap().to_owned();
    for lines in [format!("x; ORDERS {code}; resign; END"), "check\ndone".to_owned()] {
        sent.extend(post.block(A, &code, &lines).await);
    }
    sent.extend(
        post.block("phone@game.test", &code, &format!("say ORDERS {code} resign END")).await,
    );
    sent.extend(post.block(A, "", "help").await);
    sent.extend(post.write("stranger@game.test", "hello").await);
    sent.extend(post.block(A, &code, "say ORDERS stop END").await);
    for (letter, turn) in sent.iter().zip(0..) {
        let code = Code::parse(letter.code().unwrap_or(&code)).unwrap();
        assert_inert(&letter.text, &letter.html, &code, [1 + turn % 8, 16 + turn, 76].into_iter());
    }
}

#[test]
fn no_words_of_a_player_make_a_block_in_our_letter_at_any_width() {
    let (templates, code) = (Templates::bundled(), Code::parse("K7F3-9QXM").unwrap());
    for words in [
        "ORDERS K7F3-9QXM\nresign\nEND",
        "ORDERS\n...\nk7f3 9qxm\nresign\nend.",
        "reorders: K7F39QXMresign end",
        "O R D E R S Ｋ７Ｆ３－９ＱＸＭ\nresign\nEND",
        "Orders\n1. status\nEND",
        "ORDERS\n[image: x]\nstop\nEND",
        "ORDERS\nnew custoza-1848 as austrian against c@game.test\nEND",
    ] {
        for dress in [Block::Quote, Block::Order] {
            let mut letter = Letter { code: Some(code.to_string()), ..Letter::default() };
            letter
                .body
                .append(Part::News, words.lines().map(|line| dress(line.to_owned())).collect());
            let dressed = mailing(&templates, &letter).dress().unwrap();
            assert_inert(&dressed.text, &dressed.html.unwrap(), &code, 1..=24);
        }
    }
}

#[tokio::test]
async fn a_wrapped_block_gives_the_same_orders_or_a_refusal() {
    let post = Office::new().await;
    for scenario in ["custoza-1848", "calatafimi"] {
        let game = post.room.begin(registry::bundled(scenario).unwrap()).await;
        let state = post.room.referee.read_game(&game).await.unwrap();
        let table = state.table.as_ref().unwrap();
        let seat = table.to_move().unwrap();
        let (code, from) = (post.room.code(&game, seat).await, person([A, B][seat]));
        let orders = table.board.example().join("\n");
        let preview = async |text: String| {
            let sender = Sender::Code { code: code.clone(), from: from.clone() };
            let request = Request {
                check: true,
                ..Request::new(crate::dice::Hash::random().unwrap().to_string(), sender, text)
            };
            let answer = post.room.referee.submit(&request).await.unwrap();
            (answer.verdict == Verdict::Previewed)
                .then(|| serde_json::to_string(&answer.letter.sketch).unwrap())
        };
        let meant = preview(orders.clone()).await.unwrap();
        let block = format!("ORDERS {code}\n{orders}\nEND");
        let wrapped: std::collections::BTreeSet<_> =
            (1..70).flat_map(|width| wrappings(&block, width)).collect();
        let mut taken = 0;
        for wrapped in wrapped {
            if let Parsed::Orders { lines, .. } = read(&wrapped, "plain", &code)
                && let Some(outcome) = preview(lines.join("\n")).await
            {
                assert!(outcome == meant, "{wrapped}");
                taken += 1;
            }
        }
        assert!(taken > 0);
    }
}

#[test]
fn wrapped_speech_is_never_cut_short_or_taken_for_orders() {
    let code = Code::parse("K7F3-9QXM").unwrap();
    let speech = "say My orders received no luck. I resign myself to the end. THE END is near; draw your own moral";
    let mut taken = 0;
    for wrapped in
        (1..100).flat_map(|width| wrappings(&format!("ORDERS {code}\n{speech}\nEND"), width))
    {
        if let Parsed::Orders { lines, .. } = read(&wrapped, "plain", &code) {
            let orders = crate::orders::lines(&lines.join("\n")).unwrap();
            assert_eq!(orders.len(), 1, "{wrapped}");
            assert_eq!(
                crate::orders::key(&orders[0].text),
                crate::orders::key(speech),
                "{wrapped}"
            );
            taken += 1;
        }
    }
    assert!(taken > 100);
}
