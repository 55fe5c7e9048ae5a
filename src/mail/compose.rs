//! A letter as a mail message: text and HTML, the map inline, and the record attached.

use super::dress::{Mailing, WHOLE_LETTER, encoded, is_for_spectator};
use super::postmark::Postmark;
use crate::outbox::{Map, Parcel};
use crate::referee::Referee;
use lettre::Message;
use lettre::message::header::{ContentTransferEncoding, ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Body, Mailbox, MessageBuilder, MultiPart, SinglePart};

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
    let mailing = Mailing {
        templates: &referee.templates,
        letter,
        alt: parcel.map.as_ref().map(|map| map.alt.as_str()),
        picture: &picture,
        own_address: own.as_ref(),
        written: parcel.queued_at,
        may_attach: !parcel.text_only,
    };
    let dressed = mailing.dress()?;
    let mut attached = Vec::new();
    for file in &parcel.files {
        attached.push(attachment(&file.name, file.media_type, file.bytes.clone())?);
    }
    if dressed.shortened {
        let whole = dressed.text.clone().into_bytes();
        attached.push(attachment(WHOLE_LETTER, "text/plain; charset=utf-8", whole)?);
    }

    let mut body = MultiPart::alternative().singlepart(SinglePart::plain(encoded(dressed.text)));
    if let Some(html) = dressed.html.map(|html| SinglePart::html(encoded(html))) {
        body = match &parcel.map {
            Some(Map { png, .. }) => {
                let map = Attachment::new_inline_with_name(picture, "map.png".to_owned());
                let map = map.body(png.clone(), ContentType::parse("image/png")?);
                body.multipart(MultiPart::related().singlepart(html).singlepart(map))
            }
            None => body.singlepart(html),
        };
    }
    if !attached.is_empty() {
        body = attached.into_iter().fold(MultiPart::mixed().multipart(body), MultiPart::singlepart);
    }
    Ok(message.subject(dressed.subject).multipart(body)?)
}

fn attachment(name: &str, media_type: &str, bytes: Vec<u8>) -> anyhow::Result<SinglePart> {
    // In any other encoding a server could change the line ends, which the record's hashes cover.
    let bytes = Body::new_with_encoding(bytes, ContentTransferEncoding::Base64);
    let kind = ContentType::parse(media_type)?;
    Ok(Attachment::new(name.to_owned()).body(bytes.unwrap_or_else(Body::new), kind))
}
