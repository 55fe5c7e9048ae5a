//! Players who know only what they are sent. Each keeps a diary, to be held against the record.

use super::season::Season;
use crate::bot::Letter;
use crate::member::Member;
use crate::rig::Inbox;
use crate::stand_in::Message;
use crate::support::eventually;
use regex::Regex;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tokio::runtime::Handle;

/// After this many lines whoever is on move resigns, so that games begin and end all the time.
const LONGEST_GAME: usize = 16;
/// How long a player by mail waits before sending a block again.
const PATIENCE: Duration = Duration::from_secs(2);

/// A message of orders, written when the record had `after` lines.
#[derive(Debug)]
pub struct Sent {
    pub after: usize,
    pub orders: Vec<String>,
    /// It was mailed with a live code, or Discord or the board showed its receipt.
    pub owed: bool,
}

#[derive(Default)]
pub struct Diary {
    pub sent: Vec<Sent>,
    /// By mail, every letter. On Discord, the game's posts.
    pub read: Vec<String>,
    pub inbox: Option<Inbox>,
    /// On Discord, the file on the last post.
    pub record: Vec<u8>,
}

/// The line that a report seals, and the seal.
pub fn seal(report: &str) -> Option<(usize, String)> {
    static SEAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"Seal of game \w+, line (\d+):\s+(\w{64})").unwrap());
    SEAL.captures(report).map(|found| (found[1].parse().unwrap(), found[2].to_owned()))
}

pub fn phrase(side: &str) -> String {
    format!("long live the {side} cause")
}

impl Season {
    fn choose<'a>(&self, report: &str, example: impl Iterator<Item = &'a str>) -> Option<Sent> {
        let example: Vec<_> = example.map(|line| line.trim().to_owned()).collect();
        let (after, _) = seal(report).filter(|_| !example.is_empty())?;
        let tired = after >= LONGEST_GAME || self.closing.load(Relaxed);
        Some(Sent {
            after,
            orders: if tired { vec!["resign".into()] } else { example },
            owed: true,
        })
    }

    pub fn play_by_mail(&self, side: &str, mut inbox: Inbox, uses_board: bool) -> Diary {
        let (mut diary, mut used) = (Diary::default(), HashSet::new());
        // The block whose code no letter has yet replaced: as mailed, as typed afresh, and when.
        let mut unanswered: Option<([String; 2], Instant)> = None;
        loop {
            eventually(&format!("mail to {}", inbox.address), || {
                if let Some((again, _)) = unanswered.take_if(|(_, at)| at.elapsed() > PATIENCE) {
                    again.iter().for_each(|message| self.rig.post(message));
                }
                (!inbox.is_empty()).then_some(())
            });
            let letter = inbox.next();
            self.stirrings.fetch_add(1, Relaxed);
            diary.read.push(letter.text.clone());
            if shows_the_end(&letter) {
                return Diary { inbox: Some(inbox), ..diary };
            }
            let code = letter.text.split_once("Your code is ").unwrap().1[..9].to_owned();
            if used.contains(&code) {
                continue;
            }
            unanswered = None;
            let orders = if letter.says("You are invited") {
                format!("join {}", phrase(side))
            } else if let Some(sent) = self.choose(&letter.text, letter.example().lines()) {
                let orders = sent.orders.join("\n");
                diary.sent.push(sent);
                if uses_board {
                    Handle::current().block_on(self.give_on_board(&letter, &code, &orders));
                    used.insert(code);
                    continue;
                }
                orders
            } else {
                continue;
            };
            used.insert(code);
            let message = letter.answer(&orders);
            self.rig.post(&message);
            unanswered = Some(([message, letter.answer(&orders)], Instant::now()));
        }
    }

    /// As the page does: each call is made again until it is answered.
    async fn give_on_board(&self, report: &Letter, id: &str, orders: &str) {
        let secret = report.text.split_once("/#").unwrap().1.split_whitespace().next().unwrap();
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let call = async |call: Value| -> Value {
            let began = Instant::now();
            loop {
                let request = client.post(format!("http://{}/api/call", self.board));
                if let Ok(answer) = request.bearer_auth(secret).json(&call).send().await
                    && let Ok(answer) = answer.json::<Value>().await
                {
                    assert!(answer["error"].is_null() && answer["returned"].is_null(), "{answer}");
                    return answer;
                }
                assert!(began.elapsed() < Duration::from_secs(180), "the board does not answer");
                tokio::time::sleep(Duration::from_millis(30)).await;
            }
        };
        let page = call(json!({ "call": "page" })).await;
        let (step, revision) = (&page["step"], &page["revision"]);
        let mut sending = json!({ "text": orders });
        if orders != "resign" {
            let draft =
                json!({ "call": "draft", "step": step, "revision": revision, "text": orders });
            let revision = &call(draft).await["revision"];
            sending = json!({ "draft": { "revision": revision, "ends_turn": false } });
        }
        call(json!({ "call": "give", "id": id, "step": step, "sending": sending })).await;
    }

    pub async fn play_on_discord(&self, game: &str, side: &str, member: Member) -> Diary {
        let (mut diary, discord) = (Diary::default(), &self.club.discord);
        let (name, last) = (format!("<@{}>", member.id), format!("replay-{game}.html"));
        let heading = format!("Seal of game {game},");
        for place in 0.. {
            let post = discord.until(&heading, |world| world.posts.get(place).cloned()).await;
            let text = whole_text(&post);
            if post.button("Accept").is_some() && text.contains("presses") && text.contains(&name) {
                diary.read.push(text);
                while self.accept(&member, &post, side).await.is_none() {}
            } else if text.contains(&heading) {
                diary.read.push(text);
                if post.files.iter().any(|(name, _)| *name == last) {
                    diary.record = post.file(".jsonl").to_vec();
                    break;
                } else if post.pinged() == [member.id] {
                    // The thread may be closed at any moment, so they stay in the channel.
                    while self.move_once(&member, game, &mut diary).await != Some(false) {}
                }
            }
        }
        diary
    }

    async fn ask(&self, member: &Member, interaction: Value) -> Option<Message> {
        let answer = member.answer_if_any(member.send(&interaction)).await?;
        self.stirrings.fetch_add(1, Relaxed);
        Some(answer)
    }

    /// Nothing, if the bot fell silent, and then the member starts again.
    async fn accept(&self, member: &Member, challenge: &Message, side: &str) -> Option<()> {
        let form = self.ask(member, member.pressing(challenge, "Accept")).await?;
        if !form.text().contains("already joined") {
            self.ask(member, member.filling(&form, &phrase(side))).await?;
        }
        Some(())
    }

    /// Likewise. A member who has had no receipt looks at the game before sending anything again.
    /// False if there was nothing to send.
    async fn move_once(&self, member: &Member, game: &str, diary: &mut Diary) -> Option<bool> {
        let status = whole_text(
            &self.ask(member, member.command("status", json!({ "game": game }), None)).await?,
        );
        let example = status.split_once("accepted now:\n").map_or("", |(_, rest)| rest);
        let example = example.lines().map_while(|line| line.strip_prefix('`')?.strip_suffix('`'));
        let Some(sent) = self.choose(&status, example) else { return Some(false) };
        let orders =
            member.command("orders", json!({ "text": sent.orders.join("; "), "game": game }), None);
        let receipt = self.ask(member, orders).await;
        diary.sent.push(Sent { owed: receipt.is_some(), ..sent });
        receipt?.says("carried out");
        Some(true)
    }
}

fn shows_the_end(letter: &Letter) -> bool {
    let record = letter.record.as_deref().unwrap_or_default();
    String::from_utf8_lossy(record).contains(r#""type":"ended""#)
}

/// With the file that holds what did not fit.
fn whole_text(post: &Message) -> String {
    let rest = post.files.iter().filter(|(name, _)| name == "whole-text.txt");
    rest.fold(post.text(), |text, (_, rest)| text + "\n" + &String::from_utf8_lossy(rest))
}
