//! Keeps clients on their server's experience. Each side has one message, which says where it stands
//! and replaces all before it, so any may be lost, repeated or sent to a late joiner.

use super::choice::{Choice, Origin, Role};
use super::message::{Message, Saying};
use super::players::PlayerId;
use super::{ExperienceEvent, Experiences};
use crate::error::{Error, ErrorKind, Result};
use crate::pack::{Definitions, Kind};

/// What became of a sound message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Received {
    /// It was acted on.
    Applied,
    /// It was stale or a repeat.
    Ignored,
}

#[derive(Default)]
pub(super) struct Replication {
    /// What this side's message says, and its number.
    said: Option<(Saying, u64)>,
    number: u64,
    /// On a client: the number and epoch of the last message taken from the server.
    heard: Option<(u64, u64)>,
    pub failed_epoch: Option<u64>,
}

fn mismatch(who: &str) -> Error {
    Error::new(
        ErrorKind::ContentMismatch,
        format!("the {who}'s experiences differ from this build's"),
    )
}

impl Experiences {
    fn standing(&self) -> Option<(Saying, u64)> {
        let current = self.current.as_ref().map(|current| current.epoch);
        if self.role == Role::Client {
            let (_, epoch) = self.replication.heard?;
            let failed =
                (self.replication.failed_epoch == Some(epoch)).then_some((Saying::Failed, epoch));
            return failed.or(current.map(|current| (Saying::Ready, current)));
        }
        Some(match &self.goal {
            Some(goal) if current == Some(goal.epoch) => (Saying::Committed, goal.epoch),
            Some(goal) => (Saying::Preparing, goal.epoch),
            None if self.last_epoch == 0 => return None,
            None if self.keeps_content => (Saying::WorldEnded, 0),
            None => (Saying::Unloaded, 0),
        })
    }

    /// Call after any change, to tell the host if there is something new to send.
    pub fn update_message(&mut self) {
        let standing = self.standing();
        if std::mem::replace(&mut self.replication.said, standing) != standing && standing.is_some()
        {
            self.replication.number += 1;
            self.tell(ExperienceEvent::Message);
        }
    }

    /// Empty while there is nothing to say.
    pub fn message(&self, definitions: &Definitions<'_>) -> Vec<u8> {
        let Some((saying, epoch)) = self.replication.said else { return Vec::new() };
        let choice =
            self.goal.as_ref().filter(|_| self.role != Role::Client).map(|goal| &goal.choice);
        let message = Message {
            saying,
            number: self.replication.number,
            epoch,
            content_hash: definitions.content_hash,
            experience: choice.map_or("", |choice| definitions.name(choice.experience)),
            overrides: choice.map(|choice| choice.overrides.clone()).unwrap_or_default(),
        };
        message.encode()
    }

    /// So that the next server, whose numbers start again, is heard.
    pub fn forget_server(&mut self) {
        self.replication.heard = None;
    }

    pub fn receive_from_server(
        &mut self,
        bytes: &[u8],
        definitions: &Definitions<'_>,
    ) -> Result<Received> {
        let Message { saying, number, epoch, content_hash, experience, overrides } =
            Message::decode(bytes)?;
        if self.role != Role::Client || matches!(saying, Saying::Ready | Saying::Failed) {
            return Err(Error::new(
                ErrorKind::WrongState,
                "only a client takes a server's message, and this is not both",
            ));
        } else if self.replication.heard.is_some_and(|(heard, _)| number <= heard) {
            return Ok(Received::Ignored);
        } else if content_hash != definitions.content_hash {
            (self.replication.heard, self.replication.failed_epoch) =
                (Some((number, epoch)), Some(epoch));
            self.report_failure(mismatch("server").message().to_owned());
            return Err(mismatch("server"));
        }
        let choice = matches!(saying, Saying::Preparing | Saying::Committed).then(|| {
            let experience = definitions.find(Kind::Experience, experience).ok()?;
            let settings = definitions.settings(experience).rows;
            let fits = overrides.iter().all(|(place, value)| {
                settings.get(*place).is_some_and(|(_, usual)| usual.type_of() == value.type_of())
            });
            fits.then_some(Choice { experience, origin: Origin::Server, overrides })
        });
        let damaged = || {
            Error::new(
                ErrorKind::DamagedMessage,
                "the message names an experience or setting that does not exist",
            )
        };
        let choice = choice.map(|choice| choice.ok_or_else(damaged)).transpose()?;
        (self.replication.heard, self.replication.failed_epoch) = (Some((number, epoch)), None);
        match choice {
            Some(choice) => self.head_for(choice, epoch, saying == Saying::Preparing, definitions),
            None => self.unload(saying == Saying::WorldEnded, definitions),
        }
        Ok(Received::Applied)
    }

    pub fn receive_from_client(
        &mut self,
        id: PlayerId,
        bytes: &[u8],
        definitions: &Definitions<'_>,
    ) -> Result<Received> {
        let Message { saying, number, epoch, content_hash, .. } = Message::decode(bytes)?;
        if self.role == Role::Client || !matches!(saying, Saying::Ready | Saying::Failed) {
            return Err(Error::new(
                ErrorKind::WrongState,
                "only a server takes a client's message, and this is not both",
            ));
        }
        let is_wanted = self.goal.iter().chain(&self.current).any(|loadout| loadout.epoch == epoch);
        let (is_alike, player) = (content_hash == definitions.content_hash, self.player(id)?);
        if number <= player.last_heard || (is_alike && !is_wanted) {
            return Ok(Received::Ignored);
        }
        let has_loaded = is_alike && saying == Saying::Ready;
        player.last_heard = number;
        player.client_epoch = player.client_epoch.map(|_| if has_loaded { epoch } else { 0 });
        self.hear_client(id, has_loaded, definitions);
        is_alike.then_some(Received::Applied).ok_or_else(|| mismatch("client"))
    }
}
