//! A letter of ours as a player sees it, for the demo's players, who know nothing else.

use anyhow::Context;
use mail_parser::{MessageParser, MimeHeaders};

pub struct Received {
    pub to: String,
    pub text: String,
    #[cfg(test)]
    pub html: String,
    pub map: Option<Vec<u8>>,
    pub(super) subject: String,
    from: String,
    pub(super) id: String,
}

impl Received {
    pub fn open(raw: &[u8]) -> anyhow::Result<Self> {
        let message = MessageParser::default().parse(raw).context("a letter is not mail")?;
        let address = |list: Option<&mail_parser::Address<'_>>| {
            list.and_then(|list| list.first()?.address()).unwrap_or_default().to_owned()
        };
        let map = message.attachments().find(|part| part.is_content_type("image", "png"));
        Ok(Self {
            to: address(message.to()),
            text: message.body_text(0).unwrap_or_default().replace('\r', ""),
            #[cfg(test)]
            html: message.body_html(0).unwrap_or_default().into_owned(),
            map: map.map(|part| part.contents().to_vec()),
            subject: message.subject().unwrap_or_default().to_owned(),
            from: address(message.from()),
            id: message.message_id().unwrap_or_default().to_owned(),
        })
    }

    pub fn code(&self) -> Option<&str> {
        self.text.split_once("Your code is ")?.1.get(..9)
    }

    /// The orders that the report offers as its example, if it is the reader's move.
    pub fn example(&self) -> Vec<&str> {
        let section = self.text.split_once("\nYour reply\n").map_or("", |(_, section)| section);
        let lines = section.lines().take_while(|line| !line.starts_with("Your code is "));
        lines.filter_map(|line| line.strip_prefix("    ")).collect()
    }

    /// A reply with a block on top, and this letter quoted beneath.
    pub fn answer(&self, orders: &str, message_id: &str) -> anyhow::Result<Vec<u8>> {
        let code = self.code().context("a letter has no code")?;
        let quote: String = self.text.lines().flat_map(|line| ["> ", line, "\n"]).collect();
        let reply = lettre::Message::builder()
            .from(self.to.parse()?)
            .to(self.from.parse()?)
            .subject(format!("Re: {}", self.subject))
            .message_id(Some(format!("<{message_id}>")))
            .in_reply_to(format!("<{}>", self.id))
            .header(lettre::message::header::ContentType::TEXT_PLAIN)
            .body(format!("ORDERS {code}\n{orders}\nEND\n\nThe referee wrote:\n{quote}"))?;
        Ok(reply.formatted())
    }
}
