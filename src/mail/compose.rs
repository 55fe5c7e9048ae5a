//! A letter dressed as mail: text and HTML, the map inline, and the record attached.

use super::defuse::defuse;
use super::postmark::Postmark;
use crate::outbox::{Map, Parcel};
use crate::referee::Referee;
use crate::report::{Block, Kind, Letter, Templates, one_line, plain};
use lettre::Message;
use lettre::message::header::{ContentTransferEncoding, ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Body, Mailbox, MessageBuilder, MultiPart, SinglePart};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;
use std::mem::discriminant;

/// Leaves room for the marks of two quotings.
const WIDTH: usize = 72;
/// A draft that would make a longer link is left out whole, since part of one would be other orders.
const LONGEST_DRAFT: usize = 4_000;

/// One subject for a whole game, since some mail programs thread by nothing else.
fn subject(letter: &Letter) -> String {
    match &letter.game {
        Some(game) => format!("{} [game {game}]", letter.title),
        None => "Risorgimento, the wargame referee".to_owned(),
    }
}

fn with_header(message: MessageBuilder, name: &'static str, value: &str) -> MessageBuilder {
    message.raw_header(HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned()))
}

/// The headers of all our mail, which ask other machines not to answer.
pub(super) fn automatic_mail(own: &Mailbox, to: Mailbox, id: &str) -> MessageBuilder {
    let id = format!("<{id}@{}>", own.email.domain());
    let message = Message::builder().from(own.clone()).to(to).message_id(Some(id));
    let message = with_header(message, "Auto-Submitted", "auto-generated");
    let message = with_header(message, "X-Auto-Response-Suppress", "OOF, AutoReply, RN, NRN");
    with_header(message, "X-Loop", own.email.as_ref())
}

pub async fn compose(
    referee: &Referee,
    from: &Mailbox,
    parcel: &Parcel,
) -> anyhow::Result<Message> {
    let Parcel { letter, to, .. } = parcel;
    let own = &from.email;
    let mut id = parcel.id.clone();
    if let Some(game) = &letter.game {
        let row = referee.find_game(&mut referee.store.read().await?, game).await?;
        id += &format!(".{game}.{}", Postmark::new(&row, &to.address).seal);
    }
    let mut message = automatic_mail(from, to.address.parse()?, &id)
        .date(std::time::UNIX_EPOCH + parcel.queued_at.as_duration().unsigned_abs());
    if let Some(game) = &letter.game {
        let thread = format!("<game-{game}@{}>", own.domain());
        message = message.in_reply_to(thread.clone()).references(thread);
    }
    if is_for_spectator(letter) {
        message = with_header(message, "List-Unsubscribe", &format!("<mailto:{own}?subject=stop>"));
    }

    let picture = format!("map.{}@{}", parcel.id, own.domain());
    let alt = parcel.map.as_ref().map(|map| map.alt.as_str());
    let dressed = dress(&referee.templates, letter, alt, &picture, own.as_ref())?;
    let body = MultiPart::alternative().singlepart(SinglePart::plain(readable(dressed.text)));
    let html = SinglePart::html(readable(dressed.html));
    let mut body = match &parcel.map {
        Some(Map { png, .. }) => {
            let map = Attachment::new_inline_with_name(picture, "map.png".to_owned());
            let map = map.body(png.clone(), ContentType::parse("image/png")?);
            body.multipart(MultiPart::related().singlepart(html).singlepart(map))
        }
        None => body.singlepart(html),
    };
    if !parcel.files.is_empty() {
        body = MultiPart::mixed().multipart(body);
    }
    for file in &parcel.files {
        // In any other encoding a server could change the line ends, which the record's hashes cover.
        let bytes = Body::new_with_encoding(file.bytes.clone(), ContentTransferEncoding::Base64);
        let bytes = bytes.unwrap_or_else(Body::new);
        let kind = ContentType::parse(file.media_type)?;
        body = body.singlepart(Attachment::new(file.name.clone()).body(bytes, kind));
    }
    Ok(message.subject(dressed.subject).multipart(body)?)
}

/// So that a letter in a folder can be read with any editor.
fn readable(text: String) -> Body {
    Body::new_with_encoding(text, ContentTransferEncoding::QuotedPrintable)
        .unwrap_or_else(Body::new)
}

fn is_for_spectator(letter: &Letter) -> bool {
    letter.code.is_none() && matches!(letter.kind, Kind::Report | Kind::Invitation)
}

pub struct Dressed {
    pub subject: String,
    pub text: String,
    pub html: String,
}

/// `alt` is the map in words, if there is one, and `picture` its Content-ID.
pub fn dress(
    templates: &Templates,
    letter: &Letter,
    alt: Option<&str>,
    picture: &str,
    own_address: &str,
) -> anyhow::Result<Dressed> {
    let fits = letter.draft.iter().map(String::len).sum::<usize>() <= LONGEST_DRAFT;
    let draft = if fits { &letter.draft[..] } else { &[] };
    let facts = json!({
        "code": letter.code,
        "kind": letter.kind,
        "draft": draft,
        "spectator": is_for_spectator(letter),
        "address": own_address,
    });
    let mut blocks = vec![Block::Text(letter.headline.clone())];
    // Whatever else a letter says, a new code must reach its holder.
    let own = letter.body.blocks();
    let unplaced = letter.code.is_some() && !own.contains(&Block::Reply);
    for block in own.iter().chain(unplaced.then_some(&Block::Reply)) {
        match block {
            Block::Map if alt.is_none() => {}
            Block::Reply => blocks.extend(templates.blocks("mail/reply.txt", &facts)?),
            block => blocks.push(block.clone()),
        }
    }
    let foot = blocks.len();
    blocks.extend(templates.blocks("mail/footer.txt", &facts)?);

    let (mut subject, mut alt) = (subject(letter), one_line(alt.unwrap_or_default()));
    defuse(&mut [&mut subject]);
    defuse(&mut [&mut alt]);
    defuse(&mut blocks.iter_mut().filter_map(words).collect::<Vec<_>>());

    let opening = letter.code.as_ref().map_or("ORDERS".to_owned(), |code| format!("ORDERS {code}"));
    // In flowed text, a line that ends in a space runs on into the next.
    let lines: Vec<_> = draft.iter().flat_map(|order| order.lines()).map(str::trim_end).collect();
    let block = format!("{opening}\r\n{}\r\nEND\r\n", lines.join("\r\n"));
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    let link = format!(
        "mailto:{}?subject={}&body={}",
        utf8_percent_encode(own_address, RESERVED).to_string().replace("%40", "@"),
        utf8_percent_encode(&format!("Re: {subject}"), RESERVED),
        utf8_percent_encode(&block, RESERVED),
    );
    let (body, footer) = blocks.split_at(foot);
    let runs: Vec<_> = body[1..].chunk_by(|a, b| discriminant(a) == discriminant(b)).collect();
    let page = json!({
        "title": letter.title,
        "game": letter.game,
        "kind": letter.kind,
        "headline": blocks[0],
        "runs": runs,
        "footer": footer,
        "code": letter.code,
        "picture": picture,
        "alt": alt,
        "link": link,
        "drafted": !draft.is_empty(),
    });
    let html = templates.render("mail/letter.html", page)?;

    // The map in words repeats much of the report, so it comes last.
    let mut text = body.to_vec();
    if body.contains(&Block::Map) {
        text.extend(templates.blocks("mail/map.txt", json!({ "alt": alt }))?);
    }
    let text = format!("{}\n{}", plain(&text, WIDTH), plain(footer, WIDTH));
    Ok(Dressed { subject, text, html })
}

fn words(block: &mut Block) -> Option<&mut String> {
    use Block::{Heading, Item, Map, Order, Quote, Reply, Small, Subheading, Text};
    match block {
        Heading(text) | Subheading(text) | Text(text) | Item(text) | Quote(text) | Order(text)
        | Small(text) => Some(text),
        Map | Reply => None,
    }
}
