//! Links: the credential of whoever plays, watches or moderates in a browser.

use super::open_game::OpenGame;
use super::referee::Referee;
use crate::channel::{Account, Player};
use crate::dice::Hash;
use crate::referee::denied::denied;
use crate::referee::people::club::Moderator;
use crate::referee::people::code::random_signs;
use crate::referee::state::{GameState, Sharing};
use crate::report::{Grant, Kind, Letter, SECRET_MARK};
use crate::rules::{Audience, Seat};
use crate::store::links::{self, LinkRow};
use crate::store::{Tx, inbox, members};
use anyhow::{Result, ensure};
use jiff::SignedDuration;
use serde_json::json;

/// So many links a day may be asked for from a page, for one address.
const MOST_ASKED: i64 = 5;

/// The link is unknown, or opens nothing any more.
#[derive(Debug, thiserror::Error)]
#[error("this link has expired")]
pub struct Lapsed;

#[derive(Clone)]
pub struct Link {
    pub grant: Grant,
    pub holder: Option<Account>,
    good_until: i64,
}

impl Link {
    pub async fn find(referee: &Referee, secret: &str) -> Result<Option<Self>> {
        let id = Hash::of(secret.to_lowercase());
        let row = links::find(&mut referee.store.read().await?, &id.to_string()).await?;
        let read = |LinkRow { holder, opens, good_until }| {
            Ok(Self { grant: serde_json::from_str(&opens)?, holder, good_until })
        };
        row.map(read).transpose()
    }

    /// The same for links that open the same thing, since those can be had for the asking. One that has
    /// lapsed differs, or a forwarded report could use up its player's allowance of requests.
    pub fn kind(&self, referee: &Referee) -> Hash {
        let is_live = self.good_until > referee.now().as_millisecond();
        Hash::of(format!("{:?} {:?} {is_live}", self.holder, self.grant))
    }

    pub fn game(&self) -> Result<&str> {
        self.grant.game().ok_or_else(|| denied("this link is not for one game"))
    }

    fn holds(&self, state: &GameState, seat: Seat) -> bool {
        let occupant = &state.seats[seat];
        self.holder.as_ref().map_or(occupant.player == Player::Local, |it| occupant.is(it))
    }

    /// Whose eyes it lends. Fails with `Lapsed` if it has had its day.
    pub fn audience(&self, state: &GameState) -> Result<Audience> {
        let audience = match self.grant {
            _ if self.good_until <= state.now.as_millisecond() => None,
            Grant::Seat { seat, era, .. } => {
                let is_current = state.seats[seat].details.era.admits(era);
                (is_current && self.holds(state, seat)).then_some(seat.into())
            }
            Grant::Hotseat { .. } => (Seat::BOTH.iter().all(|seat| self.holds(state, *seat)))
                .then_some(state.game.side_on_move().into()),
            Grant::Watch { .. } => (self.holder.as_ref())
                .filter(|it| state.watchers.contains(it))
                .map(|_| Audience::Public),
            Grant::Shared { agreement, .. } => {
                let sharing = state.controls.sharing;
                (sharing.is_on && sharing.agreement == agreement).then_some(Audience::Public)
            }
            Grant::Games | Grant::ServerGames { .. } | Grant::Desk | Grant::ServerDesk { .. } => {
                None
            }
        };
        Ok(audience.ok_or(Lapsed)?)
    }

    pub fn seat(&self, state: &GameState) -> Result<Seat> {
        self.audience(state)?.seat().ok_or_else(|| denied("a spectator gives no orders"))
    }

    /// The holder of a live link to this page, which is not about one game.
    fn holder_for(&self, referee: &Referee, page: &Grant) -> Result<&Account> {
        ensure!(self.grant == *page, denied("this link is for another page"));
        let is_live = self.good_until > referee.now().as_millisecond();
        Ok(self.holder.as_ref().filter(|_| is_live).ok_or(Lapsed)?)
    }

    /// Whose own page this is, and the one scope that they see from it, unless they read by mail.
    pub fn member(&self, referee: &Referee) -> Result<(&Account, Option<&str>)> {
        match &self.grant {
            Grant::ServerGames { scope, .. } => {
                Ok((self.holder_for(referee, &self.grant)?, Some(scope)))
            }
            _ => Ok((self.holder_for(referee, &Grant::Games)?, None)),
        }
    }

    /// The scope from which the holder of a link to a game speaks.
    pub async fn home_scope(&self, referee: &Referee) -> Result<String> {
        let game = referee.find_game(&mut referee.store.read().await?, self.game()?).await?;
        let by_mail = self.holder.as_ref().is_some_and(Account::gets_letters);
        Ok(if by_mail { String::new() } else { game.scope })
    }

    /// Who sits at this desk, and the one scope that they may see, unless it is all.
    pub fn moderator(&self, referee: &Referee) -> Result<(Moderator, Option<&str>)> {
        if let Grant::ServerDesk { scope, name, .. } = &self.grant {
            let accounts = vec![self.holder_for(referee, &self.grant)?.clone()];
            return Ok((Moderator { name: name.clone(), accounts }, Some(scope)));
        }
        let named = referee.club.moderator(self.holder_for(referee, &Grant::Desk)?);
        Ok((named.ok_or(Lapsed)?.clone(), None))
    }

    /// The address by which anyone may watch, for a player of a game that is shared.
    pub async fn for_spectators(&self, referee: &Referee) -> Result<String> {
        let state = OpenGame::read(referee, self.game()?).await?.state;
        self.seat(&state)?;
        let Sharing { is_on, agreement } = state.controls.sharing;
        let holder = self.holder.as_ref().filter(|_| is_on);
        let holder = holder.ok_or_else(|| denied("both players must first agree to it"))?;
        referee.link_for(holder, &Grant::Shared { game: state.id().to_owned(), agreement }).await
    }

    /// Sends its holder a link in its place, even if it has lapsed. The asker is told nothing of it.
    pub async fn renew(&self, referee: &Referee) -> Result<()> {
        let gone = || denied("this link's place is no longer yours, so none can be sent");
        let holder = self.holder.as_ref().ok_or_else(gone)?;
        let grant = match &self.grant {
            Grant::Seat { game, seat, .. } => {
                let state = OpenGame::read(referee, game).await?.state;
                self.holds(&state, *seat).then(|| state.grant(*seat))
            }
            Grant::Watch { game } => {
                let state = OpenGame::read(referee, game).await?.state;
                state.watchers.contains(holder).then(|| self.grant.clone())
            }
            Grant::Desk => referee.club.moderator(holder).map(|_| Grant::Desk),
            Grant::Games => Some(Grant::Games),
            Grant::ServerGames { .. } | Grant::ServerDesk { .. } => {
                return Err(denied("ask for this link again where you were given it"));
            }
            Grant::Hotseat { .. } | Grant::Shared { .. } => None,
        };
        referee.send_link(holder, grant.ok_or_else(gone)?).await
    }
}

fn lifetime(grant: &Grant) -> SignedDuration {
    let days = match grant {
        Grant::Seat { .. } | Grant::Hotseat { .. } | Grant::Watch { .. } => 90,
        Grant::Games => 30,
        Grant::Desk => 3,
        // The board would not hear if its holder left the server.
        Grant::ServerGames { .. } => 1,
        Grant::Shared { .. } => 365,
        // The server may take the role away, and the board would not hear of it.
        Grant::ServerDesk { .. } => return SignedDuration::from_hours(1),
    };
    SignedDuration::from_hours(24 * days)
}

async fn refuses_links(tx: &mut Tx, holder: &Account) -> Result<bool> {
    Ok(members::find(tx, holder).await?.is_some_and(|member| member.no_links))
}

const LINKS_OFF: &str = "you have turned links off. To have them again, send \"links on\"";

impl Referee {
    /// Gives the secret of a new link.
    pub(super) async fn mint_for(
        &self,
        tx: &mut Tx,
        holder: Option<&Account>,
        grant: &Grant,
        lifetime: SignedDuration,
    ) -> Result<String> {
        let secret = format!("{SECRET_MARK}{}", random_signs::<32>()?.to_lowercase());
        let row = LinkRow {
            holder: holder.cloned(),
            opens: serde_json::to_string(grant)?,
            good_until: (self.now() + lifetime).as_millisecond(),
        };
        let game = grant.game().unwrap_or_default();
        links::add(tx, &Hash::of(&secret).to_string(), game, &row).await.map(|()| secret)
    }

    /// Likewise. Fails with `Denied` if the holder wants none.
    pub async fn mint(&self, holder: Option<&Account>, grant: &Grant) -> Result<String> {
        let mut tx = self.store.begin().await?;
        if let Some(holder) = holder {
            ensure!(!refuses_links(&mut tx, holder).await?, denied(LINKS_OFF));
        }
        let secret = self.mint_for(&mut tx, holder, grant, lifetime(grant)).await?;
        tx.commit().await.map(|()| secret)
    }

    /// The whole address of a new link. Fails with `Denied` too if the club has no board.
    pub async fn link_for(&self, holder: &Account, grant: &Grant) -> Result<String> {
        let site = self.club.board.as_ref();
        let site = site.ok_or_else(|| denied("this referee's host has not set up the board"))?;
        Ok(format!("{site}/#{}", self.mint(Some(holder), grant).await?))
    }

    /// Queues a letter that holds only a link, within a daily limit.
    pub async fn send_link(&self, to: &Account, grant: Grant) -> Result<()> {
        let (mut tx, day) = (self.store.begin().await?, self.now().as_second() / 86_400);
        ensure!(!refuses_links(&mut tx, to).await?, denied(LINKS_OFF));
        let why = "that address has asked for no mail from this referee";
        ensure!(!members::has_opted_out(&mut tx, to).await?, denied(why));
        let why =
            format!("{MOST_ASKED} links have been sent today, which is the most; use the newest");
        ensure!(inbox::tally(&mut tx, day, &to.address, "Links").await? <= MOST_ASKED, denied(why));
        let letter =
            self.templates.letter(Kind::Notice, "link", json!({ "game": grant.game() }))?;
        self.send(&mut tx, to, &Letter { grant: Some(grant), ..letter }).await?;
        tx.commit().await
    }
}
