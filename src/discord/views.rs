//! The commands that change nothing.

use super::call::{Call, Command};
use super::markdown::escape;
use super::post::Post;
use super::{Bot, denied};
use crate::dice::Hash;
use crate::game::{self, Record, Scenario};
use crate::referee::{Channel, Player, Referee, Summary, Venue};
use crate::registry;
use crate::report::{Block, Letter, Lookup, topic};
use serde::de::DeserializeOwned;
use serde_json::json;
use std::sync::Arc;

const MOST_LISTED: usize = 25;

impl Bot {
    pub(super) async fn picture(
        &self,
        call: &Call,
        letter: Letter,
    ) -> anyhow::Result<Option<(Vec<u8>, String)>> {
        let letter = Letter { record: None, ..letter };
        Ok(self.referee.parcel(call.visitor.player.clone(), letter).await?.map)
    }

    pub(super) async fn status(&self, call: &Call, venue: &Venue) -> anyhow::Result<Post> {
        let mut letter = self.referee.report_for(&venue.game, &call.visitor.player).await?;
        if venue.started {
            // The thread has the log, which is the first section; the way to reply is the button.
            let seal = letter.body.pop();
            let shown =
                letter.body.split(|block| *block == Block::Reply).next().unwrap_or_default();
            let sections = shown.chunk_by(|_, next| !matches!(next, Block::Heading(_)));
            let kept = sections.enumerate().filter(|(index, _)| *index != 1);
            letter.body = kept.flat_map(|(_, section)| section).cloned().chain(seal).collect();
        }
        Ok(Post::letter(&letter).buttons(self.turn_button(call, venue)))
    }

    pub(super) async fn hand(&self, call: &Call, venue: &Venue) -> anyhow::Result<Post> {
        let hand = self.referee.hand_of(&venue.game, &call.visitor.player).await?;
        let lead = self.remark("hand", json!({ "cards": !hand.is_empty() }))?;
        Ok(Post::new(lead).blocks(&hand).buttons(self.turn_button(call, venue)))
    }

    pub(super) async fn map(&self, call: &Call, venue: &Venue) -> anyhow::Result<Post> {
        let letter = self.referee.report_for(&venue.game, &call.visitor.player).await?;
        let post = Post::new(escape(&letter.headline)).map(self.picture(call, letter).await?);
        Ok(post.buttons(self.turn_button(call, venue)))
    }

    pub(super) async fn log(&self, venue: &Venue) -> anyhow::Result<Post> {
        let log = self.referee.log(&venue.game).await?;
        let facts = json!({ "game": venue.game, "begun": !log.is_empty() });
        Ok(Post::new(self.remark("log", facts)?).blocks(&log))
    }

    pub(super) async fn record(&self, call: &Call, venue: &Venue) -> anyhow::Result<Post> {
        let player = call.visitor.player.clone();
        let letter = Letter {
            sketch: None,
            page: true,
            ..self.referee.report_for(&venue.game, &player).await?
        };
        let lead = self.remark("record", json!({ "game": venue.game, "lines": letter.step }))?;
        Ok(Post::new(lead).files(&self.referee.parcel(player, letter).await?.files))
    }

    pub(super) async fn verify(&self, venue: &Venue, command: &Command) -> anyhow::Result<Post> {
        // A phone copies the whole line, or the whole report, and the seal ends both.
        let seal = |typed: &str| {
            let whole = crate::orders::key(typed).parse::<Hash>();
            let last = || crate::orders::key(typed.rsplit(' ').next().unwrap_or(typed)).parse();
            whole
                .or_else(|_| last())
                .map_err(|_| denied("a seal is the 64 hex digits that end a report"))
        };
        let seal = command.get("seal").map(seal).transpose()?;
        let text = self.referee.record(&venue.game).await?;
        let referee: Arc<Referee> = Arc::clone(&self.referee);
        let check = move || {
            let record = Record::read(&text);
            referee.templates.verdict(&game::verify(&record, registry::recorded, seal))
        };
        let verdict = tokio::task::spawn_blocking(check).await??;
        Ok(Post::letter(&verdict).blocks(&self.told("verified", json!({}))?))
    }

    pub(super) async fn games(&self, call: &Call) -> anyhow::Result<Post> {
        let games = self.referee.games_for(&call.visitor).await?;
        let listed = |(game, thread): &(Summary, Option<String>)| {
            let seat = |(side, player): &(String, Player)| {
                let member = Some(&player.address).filter(|_| player.channel == Channel::Discord);
                let awaited = game.waiting_for.contains(side);
                json!({ "side": side, "channel": player.channel, "member": member, "awaited": awaited })
            };
            json!({
                "game": game.game,
                "title": escape(&game.title),
                "state": game.state,
                "turn": game.turn,
                "thread": thread,
                "seats": game.players.iter().map(seat).collect::<Vec<_>>(),
            })
        };
        let shown: Vec<_> = games.iter().take(MOST_LISTED).map(listed).collect();
        let lead = self.remark("games", json!({ "count": games.len(), "shown": shown.len() }))?;
        Ok(Post::new(lead).markup(&self.markup("games", json!({ "games": shown }))?))
    }

    pub(super) async fn help(&self, call: &Call) -> anyhow::Result<Post> {
        let venue = self.referee.venue_for(&call.visitor, None).await.ok();
        let crib = venue.map(|venue| self.referee.templates.crib(&*venue.scenario));
        let lead = self.remark("help", json!({}))?;
        Ok(Post::new(lead).blocks(&self.told("help", json!({ "crib": crib }))?))
    }

    /// The scenario that a command names, or else that of the game at hand.
    pub(super) async fn scenario_meant(
        &self,
        call: &Call,
        command: &Command,
    ) -> anyhow::Result<Arc<dyn Scenario>> {
        match command.get("scenario") {
            Some(id) => registry::bundled(id).map_err(|error| denied(error.to_string())),
            None => Ok(self.referee.venue_for(&call.visitor, command.get("game")).await?.scenario),
        }
    }

    pub(super) async fn rules(&self, call: &Call, command: &Command) -> anyhow::Result<Post> {
        let scenario = self.scenario_meant(call, command).await.map_err(|error| {
            match command.get("scenario").is_none() && error.is::<crate::referee::Denied>() {
                true => {
                    denied("use this in a game's thread, or name a scenario whose rules you mean")
                }
                false => error,
            }
        })?;
        let section = topic(scenario.manual(), command.get("topic").unwrap_or_default());
        let section = section.map_err(|refusal| denied(refusal.to_string()))?;
        Ok(Post::default().blocks(&section))
    }

    pub(super) fn table(&self, command: &Command) -> anyhow::Result<Post> {
        fn chosen<T: DeserializeOwned>(command: &Command, option: &str) -> anyhow::Result<T> {
            let word = command.get(option).unwrap_or("normal");
            serde_json::from_value(word.into())
                .map_err(|_| denied(format!("no {option} is \"{word}\"")))
        }
        let die = || match command.number("die")? {
            Some(die @ 1..=6) => Ok(die),
            _ => Err(denied("a die shows 1 to 6")),
        };
        let number =
            |option: &str, usual: u32| command.number(option).map(|it| it.unwrap_or(usual));
        let lookup = match command.subcommand.as_str() {
            "march" => Lookup::March {
                mode: chosen(command, "mode")?,
                die: die()?,
                units: number("units", 1)?,
                staff: command.is_set("staff"),
            },
            "supply" => Lookup::Supply { die: die()?, besieged: command.is_set("besieged") },
            "rally" => Lookup::Rally { die: die()?, will: chosen(command, "will")? },
            "will" => Lookup::Will { die: die()? },
            _ => Lookup::Loss { cf: number("cf", 0)?, percent: number("percent", 0)? },
        };
        let (_, told) =
            lookup.answer(&self.referee.templates).map_err(|why| denied(why.to_string()))?;
        Ok(Post::new(escape(&told)))
    }
}
