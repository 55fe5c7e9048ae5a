//! One message within Discord's limits. A letter is never more than one, so it arrives whole or not at all.

use super::api::Request;
use super::call::Ticket;
use super::markdown::{clip, dress, escape, length};
use crate::outbox::{Attachment, Map};
use crate::report::{Block, Letter, plain};
use reqwest::Method;
use serenity::all::{
    ChannelId, CreateActionRow, CreateAllowedMentions, CreateAttachment, CreateButton, CreateEmbed,
    CreateInteractionResponse, CreateInteractionResponseMessage, CreateMessage,
    EditInteractionResponse, Nonce, RoleId, UserId,
};

const LONGEST_CONTENT: usize = 2_000;
const LONGEST_EMBED: usize = 4_096;
/// Discord allows 6,000 in all the embeds. The rest is for saying that more is attached.
const LONGEST_BODY: usize = 5_800;
const LONGEST_ALT: usize = 1_024;
const LARGEST_FILE: usize = 10 << 20;
const PARCHMENT: u32 = 0xC8_B0_80;

#[derive(Clone, Default)]
pub struct Post {
    /// Markup, above the picture. It is what a phone's notification shows.
    pub lead: String,
    /// Lines of markup, below the picture.
    lines: Vec<String>,
    /// The same for a file, should it not fit.
    whole: String,
    files: Vec<CreateAttachment>,
    pub rows: Vec<CreateActionRow>,
    /// An edit leaves the message's picture as it is.
    pub keeps_picture: bool,
    /// Its last line is small print, as a report's seal is, and is shown however long the rest.
    sealed: bool,
    /// Discord has refused its files, so nothing can be attached.
    bare: bool,
}

impl Post {
    pub fn new(lead: String) -> Self {
        Self { lead, ..Self::default() }
    }

    pub fn letter(letter: &Letter) -> Self {
        Self::new(escape(&letter.headline)).blocks(&letter.body.blocks())
    }

    pub fn blocks(mut self, blocks: &[Block]) -> Self {
        self.lines.extend(blocks.iter().filter_map(dress));
        self.whole += &plain(blocks, usize::MAX);
        self.sealed = blocks.last().map_or(self.sealed, |last| matches!(last, Block::Small(_)));
        self
    }

    pub fn markup(mut self, markup: &str) -> Self {
        self.lines.extend(markup.lines().map(str::to_owned));
        self.whole += markup;
        self
    }

    pub fn map(mut self, map: Option<Map>) -> Self {
        let attach = |Map { png, alt }| {
            CreateAttachment::bytes(png, "map.png").description(clip(&alt, LONGEST_ALT))
        };
        self.files.extend(map.map(attach));
        self
    }

    pub fn files(mut self, files: &[Attachment]) -> Self {
        for Attachment { name, bytes, .. } in files {
            if bytes.len() <= LARGEST_FILE {
                self.files.push(CreateAttachment::bytes(bytes.as_slice(), name));
            } else {
                self.lead += &format!("\n{} is too large for Discord; ask the host.", escape(name));
            }
        }
        self
    }

    pub fn buttons(mut self, buttons: impl IntoIterator<Item = CreateButton>) -> Self {
        let buttons: Vec<_> = buttons.into_iter().collect();
        self.rows.extend((!buttons.is_empty()).then_some(CreateActionRow::Buttons(buttons)));
        self
    }

    /// `note` tells the reader so.
    pub fn without_files(self, note: &str) -> Self {
        let lead = clip(&self.lead, LONGEST_CONTENT.saturating_sub(length(note) + 1));
        Self { lead: format!("{lead}\n{note}"), bare: true, ..self }
    }

    /// Fills embeds with the lines. If they do not fit, shows the first ones and the last, and attaches all.
    fn fit(&mut self) -> Vec<CreateEmbed> {
        if length(&self.lead) > LONGEST_CONTENT {
            let lead = std::mem::take(&mut self.lead);
            self.lead = clip(&lead, LONGEST_CONTENT);
            self.files.push(CreateAttachment::bytes(lead, "message.txt"));
        }
        let size = |line: &String| length(line) + 1;
        let fitting = |room: usize| {
            let mut used = 0;
            let fits = |line: &&String| {
                used += size(line);
                used <= room && size(line) <= LONGEST_EMBED
            };
            self.lines.iter().take_while(fits).count()
        };
        if fitting(LONGEST_BODY) < self.lines.len() {
            let shown = fitting(LONGEST_BODY / 2);
            let last =
                self.lines.pop().filter(|last| self.sealed && size(last) <= LONGEST_BODY / 2);
            self.lines.truncate(shown);
            let rest = match self.bare {
                true => "**… The rest is too long for one message.**",
                false => "**… The whole text is in the attached file.**",
            };
            self.lines.push(rest.to_owned());
            self.lines.extend(last);
            self.files.push(CreateAttachment::bytes(self.whole.as_str(), "whole-text.txt"));
        }
        if self.bare {
            self.files.clear();
        }
        let mut pages: Vec<String> = Vec::new();
        for line in &self.lines {
            match pages.last_mut() {
                Some(page) if length(page) + size(line) <= LONGEST_EMBED => {
                    page.extend(["\n", line])
                }
                _ => pages.push(line.clone()),
            }
        }
        pages
            .into_iter()
            .map(|page| CreateEmbed::new().description(page).colour(PARCHMENT))
            .collect()
    }

    /// Only `pinged` and `role` are notified, whatever the text holds. Discord posts the same `nonce` once.
    pub fn into_message(
        mut self,
        place: ChannelId,
        pinged: &[UserId],
        role: Option<RoleId>,
        nonce: &str,
    ) -> Request {
        let message = CreateMessage::new()
            .embeds(self.fit())
            .content(self.lead)
            .components(self.rows)
            .allowed_mentions(CreateAllowedMentions::new().users(pinged).roles(role))
            .nonce(Nonce::String(nonce.to_owned()))
            .enforce_nonce(true);
        let path = format!("/channels/{place}/messages");
        Request::new(Method::POST, path, message).with_files(self.files)
    }

    pub fn into_edit(mut self, Ticket { application, token, .. }: &Ticket) -> Request {
        let edit = EditInteractionResponse::new()
            .embeds(self.fit())
            .content(self.lead)
            .components(self.rows)
            .allowed_mentions(CreateAllowedMentions::new());
        let path = format!("/webhooks/{application}/{token}/messages/@original");
        let edit = Request::new(Method::PATCH, path, edit);
        if self.keeps_picture && self.files.is_empty() {
            return edit;
        }
        edit.with_files(self.files)
    }

    /// The lead alone, as a private first response.
    pub fn into_response(self) -> CreateInteractionResponse {
        let message = CreateInteractionResponseMessage::new()
            .content(clip(&self.lead, LONGEST_CONTENT))
            .allowed_mentions(CreateAllowedMentions::new());
        CreateInteractionResponse::Message(message.ephemeral(true))
    }
}
