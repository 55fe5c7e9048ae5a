//! What needs both players' word: a pause, a spectator, or a take-back.

use super::news::Note;
use super::sitting::{Pause, Sitting};
use super::submit::FollowUp;
use super::{Player, Referee};
use crate::game::record::{Act, Moderation};
use crate::orders::Refusal;
use crate::rules::Seat;
use serde::{Deserialize, Serialize};

const MOST_WATCHERS: usize = 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Proposal {
    Pause,
    /// Back to this line of the record.
    Undo(u32),
    Watch(Player),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Topic {
    Pause,
    Undo,
    Watch,
}

impl Topic {
    pub fn named(word: &str) -> Result<Self, Refusal> {
        match word {
            "pause" => Ok(Self::Pause),
            "undo" => Ok(Self::Undo),
            "watch" => Ok(Self::Watch),
            _ => Err(Refusal::unreadable("\"agree\" must say to what.")
                .hint("Send \"agree pause\", \"agree undo\" or \"agree watch\". To accept a draw, send \"draw\".")),
        }
    }
}

impl Proposal {
    pub fn topic(&self) -> Topic {
        match self {
            Self::Pause => Topic::Pause,
            Self::Undo(_) => Topic::Undo,
            Self::Watch(_) => Topic::Watch,
        }
    }
}

/// A failure of the store, or else a refusal, or else what is left to do.
pub(super) type Errand = anyhow::Result<Result<Option<FollowUp>, Refusal>>;

pub(super) fn not_alone(what: &str) -> Refusal {
    Refusal::new("Orders", format!("{what} goes in a message with no other orders."))
}

impl Sitting<'_> {
    /// Asking for the same pause or spectator as the opponent is agreeing. The computer always agrees.
    pub async fn propose(&mut self, seat: Seat, proposal: Proposal, alone: bool) -> Errand {
        let topic = proposal.topic();
        if topic == Topic::Pause && self.conduct.pause.is_some() {
            return Ok(Err(Refusal::new("Deadlines", "The game is already paused.")));
        }
        let mutual = topic != Topic::Undo
            && self.conduct.proposals.contains(&(seat.other(), proposal.clone()));
        if mutual {
            return self.agree(seat, topic, alone).await;
        }
        let spectator =
            if let Proposal::Watch(who) = &proposal { Some(who.address.clone()) } else { None };
        // A request that could be changed while its answer is in the post would win consent to something else.
        let earlier = self
            .conduct
            .proposals
            .iter()
            .find(|(by, earlier)| *by == seat && earlier.topic() == topic);
        if earlier.is_some() {
            return Ok(Err(Refusal::new(
                "Consent",
                "Your last request of that kind still waits for an answer.",
            )
            .hint("It lapses when your opponent next gives orders.")));
        }
        self.conduct.proposals.push((seat, proposal));
        if self.seats[seat.other()].player == Player::COMPUTER {
            return self.agree(seat.other(), topic, alone).await;
        }
        self.notes.push(Note::Proposed { side: self.side(seat), topic, spectator });
        Ok(Ok(None))
    }

    pub async fn propose_watcher(&mut self, seat: Seat, spectator: &Player) -> Errand {
        let why = if Referee::has_stopped(&mut self.tx, spectator).await? {
            "That address has asked for no mail from this referee."
        } else if self.watchers.contains(spectator)
            || self.seats.iter().any(|seat| seat.player == *spectator)
        {
            "That address already gets this game's reports."
        } else if self.seats[seat.other()].player == Player::COMPUTER
            && self.seats[seat].player.channel.is_remote()
        {
            // Otherwise anyone could have the bot write to any address, on nobody's word but their own.
            "A spectator needs the word of two people, so a game against the computer has none."
        } else if self.watchers.len() >= MOST_WATCHERS {
            "A game may have 20 spectators at most."
        } else {
            return self.propose(seat, Proposal::Watch(spectator.clone()), true).await;
        };
        Ok(Err(Refusal::new("Consent", why)))
    }

    pub async fn agree(&mut self, seat: Seat, topic: Topic, alone: bool) -> Errand {
        let proposals = &mut self.conduct.proposals;
        let Some(index) =
            proposals.iter().position(|(by, asked)| *by != seat && asked.topic() == topic)
        else {
            return Ok(Err(Refusal::new("Consent", "Your opponent has no such request open.")));
        };
        let (by, proposal) = proposals.remove(index);
        Ok(match proposal {
            Proposal::Watch(spectator) => {
                self.notes.push(Note::Watching { spectator: spectator.address.clone() });
                Ok(Some(FollowUp::Watcher(spectator)))
            }
            _ if !alone => Err(not_alone("This agreement")),
            Proposal::Undo(_) if self.is_held() => Err(super::undo::held()),
            Proposal::Undo(to) => Ok(Some(self.take_back(by, to, true).await?)),
            Proposal::Pause => {
                self.conduct.pause.get_or_insert(Pause { since: self.now, agreed: true });
                let (by, why) = ("both players".to_owned(), "They agreed on it.".to_owned());
                self.record_act(Moderation { act: Act::Pause, by, why, side: None })?;
                Ok(None)
            }
        })
    }

    pub fn resume_by(&mut self, seat: Seat) -> Result<(), Refusal> {
        let refusal = |why: &str| Refusal::new("Deadlines", why);
        match self.conduct.pause {
            None => return Err(refusal("The game is not paused.")),
            Some(Pause { agreed: false, .. }) => {
                return Err(refusal("Only a moderator can end this pause."));
            }
            Some(_) => self.end_pause(),
        }
        let why = "Either player may end an agreed pause.".to_owned();
        let resumed = Moderation { act: Act::Resume, by: self.the(seat), why, side: None };
        self.record_act(resumed).map_err(|why| refusal(&why.0))
    }

    pub fn end_pause(&mut self) {
        if let Some(pause) = self.conduct.pause.take() {
            self.conduct.clock.give_back(pause.since, self.now);
        }
    }

    /// Orders from `seat` pass over the opponent's requests, and make any take-back mean something else.
    pub fn lapse_proposals(&mut self, seat: Seat) {
        self.conduct
            .proposals
            .retain(|(by, proposal)| *by == seat && proposal.topic() != Topic::Undo);
    }
}
