//! What a player finds in an inbox, and on a letter's first screen.

use super::*;
use crate::report::{Block, Part};
use crate::testing::{goito, has};
use mail_parser::{MessageParser, MimeHeaders};

impl Received {
    /// The words of its HTML, as an inbox and a screen show them.
    fn shown(&self) -> String {
        crate::report::one_line(&parse::html::lines(&self.html))
    }
}

impl Office {
    async fn order(&self, game: &str, seat: Seat, lines: &str) -> Vec<Received> {
        self.block([A, B][seat], &self.room.code(game, seat).await.to_string(), lines).await
    }

    /// Sends a block, and has the real outbox answer. Gives the names of the files that `seat` gets.
    async fn files_after(&self, game: &str, seat: Seat, lines: &str) -> Vec<String> {
        let block = format!("ORDERS {}\n{lines}\nEND", self.room.code(game, seat).await);
        self.office.receive(self.mail([A, B][seat], "", &block).as_bytes()).await.unwrap();
        self.office.dispatch().await.unwrap();
        let mut names = Vec::new();
        for entry in std::fs::read_dir(&self.settings.folder).unwrap() {
            let path = entry.unwrap().path();
            let raw = std::fs::read(&path).unwrap();
            std::fs::remove_file(path).unwrap();
            if Received::open(&raw).unwrap().to == [A, B][seat] {
                names.extend(file_names(&raw));
            }
        }
        names
    }
}

fn file_names(raw: &[u8]) -> Vec<String> {
    let message = MessageParser::default().parse(raw).unwrap();
    message.attachments().map(|part| part.attachment_name().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn a_report_opens_with_the_enemys_turn_the_deadline_the_button_and_the_map() {
    let post = Office::new().await;
    let game = post.room.begin(goito()).await;
    post.room.accepted(&game, Seat::A, "march I to Goito staff\ndone").await;
    let (_, letter) = post.room.letters().await.into_iter().find(|(to, _)| to == B).unwrap();
    let templates = Templates::bundled();
    let dressed = dress::Mailing { alt: Some("A map"), ..mailing(&templates, &letter) }.dress();
    let html = dressed.unwrap().html.unwrap();
    let first_screen = parse::html::lines(html.split_once("<img").unwrap().0);
    assert_eq!(
        first_screen.lines().map(str::trim).collect::<Vec<_>>(),
        [
            "Your move: the Italians, turn 1 of 3.",
            "The Austrians marched I to Goito.",
            "National Will: Austrians 50, Italians 50. The move is due by Thursday 6 June, 12:00 UTC.",
            "Write your orders",
        ]
    );
}

#[tokio::test]
async fn a_report_a_reminder_and_a_late_notice_differ_in_subject_first_words_and_last() {
    let post = Office::new().await;
    let game = post.room.begin(goito()).await;
    let mut letters = vec![post.order(&game, Seat::A, "done").await.remove(0)];
    for hours in [48, 24, 12] {
        post.room.pass_hours(hours).await;
        letters.extend(post.sent().await.into_iter().filter(|letter| letter.to == B));
    }
    let expected = [
        ("", "Your move: the Italians, turn 1 of 3. The Austrians made no march and no attack."),
        ("Reminder, turn 1: ", "A reminder: your move is due by Thursday 6 June"),
        ("Late, turn 1: ", "Your move is late. If it has not come by Friday 7 June"),
        ("Time is up, turn 1: ", "You have run out of time"),
    ];
    assert_eq!(letters.len(), expected.len());
    for (letter, (mark, opening)) in letters.iter().zip(expected) {
        assert_eq!(letter.subject, format!("{mark}The bridge at Goito [game {game}]"));
        assert!(letter.shown().starts_with(opening), "{}", letter.shown());
        has(&letter.html, "?subject=Re%3A%20The%20bridge");
    }
    let endings: std::collections::HashSet<_> =
        letters.iter().map(|letter| letter.text.lines().next_back()).collect();
    assert_eq!(endings.len(), letters.len());
}

#[tokio::test]
async fn the_primer_is_only_in_a_players_first_report_and_in_the_help() {
    const CRIB: &str = "Write one order a line";
    let post = Office::new().await;
    let game = post.room.begin(goito()).await;
    let first = post.order(&game, Seat::A, "done").await;
    assert!(to(&first, B).says(CRIB) && to(&first, B).says("as the last line"));
    let later = post.order(&game, Seat::B, "done").await;
    assert!(!to(&later, A).says(CRIB) && !to(&later, A).says("as the last line"));
    assert!(to(&later, A).says("the word ORDERS and then your code"));
    assert!(only(post.order(&game, Seat::A, "help").await, A).says(CRIB));

    let docket = only(post.block(MODERATOR, "", "status").await, MODERATOR);
    let replace = format!("replace {game} austrian with c@game.test because she left");
    let sent = post.block(MODERATOR, docket.code().unwrap(), &replace).await;
    assert!(to(&sent, "c@game.test").says(CRIB));
}

#[tokio::test]
async fn the_button_writes_a_line_for_each_force_that_can_still_act() {
    let post = Office::new().await;
    let game = post.room.begin(goito()).await;
    let lines = |letter: &Received| letter.ready_reply().split_once('\n').unwrap().1.to_owned();
    assert_eq!(lines(&only(post.order(&game, Seat::A, "status").await, A)), "I:\nII:\n\nEND\n");
    let sent = post.order(&game, Seat::A, "march I to Goito staff").await;
    assert_eq!([A, B].map(|reader| lines(to(&sent, reader))), ["II:\n\nEND\n", "\nEND\n"]);

    let can_act = vec!["Divisione di Riserva Città".to_owned(); 200];
    let letter = Letter { can_act, ..Letter::default() };
    let link = reply_link::reply_link(&letter, "bot@game.test", "A war");
    assert!((900..1_200).contains(&link.len()), "{link}");
}

#[tokio::test]
async fn text_only_holds_in_all_of_a_members_games_until_it_is_turned_off() {
    let post = Office::new().await;
    let [game, other] = [post.room.begin(goito()).await, post.room.begin(goito()).await];
    assert!(post.files_after(&game, Seat::A, "Text only.\nstatus").await.is_empty());
    assert!(post.files_after(&other, Seat::A, "map threats").await.is_empty());
    assert_eq!(post.files_after(&game, Seat::B, "status").await.len(), 2);
    let asked = [format!("record-{game}.jsonl"), format!("replay-{game}.html")];
    assert_eq!(post.files_after(&game, Seat::A, "record").await, asked);
    let restored = post.files_after(&game, Seat::A, "text only off\nstatus").await;
    assert_eq!(restored, ["map.png", &asked[0]]);
}

#[tokio::test]
async fn no_remark_or_wrapped_tail_turns_the_pictures_off() {
    let post = Office::new().await;
    let game = post.room.begin(registry::bundled("tabletop-1848").unwrap()).await;
    let wrapped =
        "roll d6 for whether the dispatch to Vienna goes by telegraph in plain\ntext only";
    for remark in ["text only?", "(text only)", "\"text only\"", "text only if you must", wrapped] {
        post.room.refused(&game, Seat::A, remark).await;
    }
    post.room.accepted(&game, Seat::A, "say my phone shows\ntext only").await;
    let is_text_only =
        async || post.room.state(&game).await.seats[0].member.as_ref().unwrap().text_only;
    assert!(!is_text_only().await);
    has(&post.room.accepted(&game, Seat::A, "pictures off").await, "\"text only off\"");
    assert!(is_text_only().await);
}

/// The HTML as it was sent must fit, and keep what the reader needs. Gives the attached text, if any.
#[track_caller]
pub fn fits(raw: &[u8]) -> Option<String> {
    let message = MessageParser::default().parse(raw).unwrap();
    let html = message.html_part(0).filter(|part| part.is_content_type("text", "html")).unwrap();
    assert!(
        html.offset_end - html.offset_body <= 100_002,
        "{}",
        html.offset_end - html.offset_body
    );
    let letter = Received::open(raw).unwrap();
    has(&letter.shown(), letter.code().unwrap());
    has(&letter.html, "href=\"mailto:");
    let whole = message.attachments().find(|part| part.attachment_name() == Some("letter.txt"));
    assert_eq!(whole.is_some(), letter.shown().contains("left out here"));
    whole.map(|part| part.text_contents().unwrap().to_owned())
}

#[tokio::test]
async fn no_talk_purpose_or_refusal_makes_html_that_would_be_clipped() {
    let post = Office::new().await;
    let game = post.room.begin(registry::bundled("tabletop-1848").unwrap()).await;
    // Each sign grows sixfold or more, as HTML or as quoted-printable.
    let lines = |verb: &str, signs: usize| -> String {
        (0..199).map(|n| format!("{verb} x{} no{n};\n", "\"🎲".repeat(signs / 2))).collect()
    };
    for (text, last) in [
        (lines("say", 980), "no198"),
        (lines("roll 100d6 for", 180), "no198"),
        (lines("nonsense", 980), "no0"),
        (lines("roll d6 for", 180) + "check", "no198"),
        ("log".to_owned(), "no198"),
    ] {
        post.room.send(&game, Seat::A, &text).await;
        let wholes: Vec<_> = post.sent_raw().await.iter().filter_map(|raw| fits(raw)).collect();
        assert!(wholes.iter().any(|whole| whole.contains(last)), "{}", &text[..3]);
    }
}

#[test]
fn the_log_of_a_long_campaign_keeps_both_its_ends_or_goes_as_text_if_nothing_may_be_attached() {
    let mut letter = Letter { code: Some("K7F3-9QXM".to_owned()), ..Letter::default() };
    let log = (0..8_000).map(|n| Block::Text(format!("Infantry moved on turn {n}.")));
    letter.body.append(Part::Answer, log.collect());
    let templates = Templates::bundled();
    let mailing = mailing(&templates, &letter);
    let html = mailing.dress().unwrap().html.unwrap();
    assert!((dress::MOST_HTML / 2..dress::MOST_HTML).contains(&html.len()), "{}", html.len());
    for words in ["turn 0.", "turn 7999.", "left out here", "K7F3-9QXM"] {
        has(&html, words);
    }
    let bare = dress::Mailing { may_attach: false, ..mailing }.dress().unwrap();
    assert!(bare.html.is_none() && !bare.shortened && bare.text.contains("turn 4000."));
}

#[tokio::test]
async fn a_clubs_page_from_before_there_were_tables_shows_the_forces_as_a_list() {
    let post = Office::new().await;
    let game = post.room.begin(goito()).await;
    let letter = post.room.send(&game, Seat::A, "status").await.letter;
    let folder = tempfile::tempdir().unwrap();
    let page = include_str!("../../../tests/fixtures/released/0.1.0/club/wording/mail/letter.html");
    std::fs::create_dir(folder.path().join("mail")).unwrap();
    std::fs::write(folder.path().join("mail/letter.html"), page).unwrap();
    let templates = Templates::overridden(folder.path()).unwrap();
    let html = mailing(&templates, &letter).dress().unwrap().html.unwrap();
    has(&html, "Circolo Cavour");
    has(&parse::html::lines(&html), "Guard: 0311, 8 CF. 4P, 4P.");
}
