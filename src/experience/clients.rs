//! What a server knows of each player's client.

use super::choice::Role;
use super::message::{Message, Saying};
use super::players::PlayerId;
use super::replication::{Received, misdirected, mismatch};
use super::{ExperienceEvent, Experiences};
use crate::error::{ErrorKind, Result};
use crate::pack::Definitions;

/// What a player's client has said about the server's experience.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientState {
    /// Nothing yet, or that it has unloaded.
    Unknown,
    /// It has loaded the current one.
    Ready,
    /// It could not load the current or the incoming one, or has other content.
    Failed,
}

/// The last message taken from a client.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Report {
    /// The number of the server's message that it answered.
    answers: u64,
    claim: Claim,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Claim {
    #[default]
    Nothing,
    Ready {
        epoch: u64,
    },
    Failed {
        epoch: u64,
    },
    /// It has other content or another version, so it can load no epoch.
    Mismatch,
}

impl Report {
    /// Of two answers to one message, that about the incoming experience was made later.
    fn is_before(self, other: Self) -> bool {
        let epoch = |report: Self| match report.claim {
            Claim::Ready { epoch } | Claim::Failed { epoch } => Some(epoch),
            Claim::Nothing | Claim::Mismatch => None,
        };
        let (own, others) = epoch(self).zip(epoch(other)).unwrap_or_default();
        (self.answers, own) < (other.answers, others)
    }
}

impl Experiences {
    pub(super) fn client_state(&self, report: Report) -> ClientState {
        match report.claim {
            Claim::Ready { epoch } if self.current.as_ref().is_some_and(|it| it.epoch == epoch) => {
                ClientState::Ready
            }
            Claim::Failed { epoch } if self.loadout_of(epoch).is_some() => ClientState::Failed,
            Claim::Mismatch => ClientState::Failed,
            _ => ClientState::Unknown,
        }
    }

    /// A client that has failed tries again at its server's next message, so this makes one.
    pub(super) fn retry_client(&mut self, id: PlayerId) -> Result<()> {
        let report = self.player(id)?.report;
        if self.client_state(report) == ClientState::Failed {
            let answers = self.replication.repeat();
            self.player(id)?.report = Report { answers, claim: Claim::Nothing };
        }
        Ok(())
    }

    pub fn receive_from_client(
        &mut self,
        id: PlayerId,
        bytes: &[u8],
        definitions: &Definitions<'_>,
    ) -> Result<Received> {
        let last = self.player(id)?.report;
        if self.role == Role::Client {
            return Err(misdirected(
                "this stage is a client, and only a server takes a player's message",
            ));
        } else if bytes.is_empty() {
            return Ok(Received::Ignored);
        }
        let (report, outcome) = match Message::decode(bytes) {
            Ok(message) if !message.saying.is_from_client() => {
                return Err(misdirected("the message is a server's, and not a client's"));
            }
            Ok(message) => match self.read_report(&message, definitions) {
                None => return Ok(Received::Ignored),
                Some(report) if report.claim == Claim::Mismatch => {
                    (report, Err(mismatch("client")))
                }
                Some(report) => (report, Ok(Received::Applied)),
            },
            Err(error) if error.kind() == ErrorKind::ContentMismatch => {
                (Report { claim: Claim::Mismatch, ..last }, Err(error))
            }
            Err(error) => return Err(error),
        };
        if report == last || report.is_before(last) {
            return Ok(Received::Ignored);
        }
        self.player(id)?.report = report;
        if self.client_state(report) != ClientState::Failed {
            self.review_player(id, definitions);
        } else if report.claim != last.claim {
            self.tell(ExperienceEvent::PlayerFailed(id));
        }
        outcome
    }

    /// `None` if it is about a load that is over, or was meant for another server: every server
    /// counts its messages and epochs from 1.
    fn read_report(&self, message: &Message<'_>, definitions: &Definitions<'_>) -> Option<Report> {
        let Message { saying, number, epoch, content_hash, .. } = *message;
        let claim = match saying {
            _ if number > self.replication.number => return None,
            Saying::Left => Claim::Nothing,
            _ if content_hash != definitions.content_hash => Claim::Mismatch,
            _ if !message.names(&self.loadout_of(epoch)?.choice, definitions) => return None,
            Saying::Ready => Claim::Ready { epoch },
            _ => Claim::Failed { epoch },
        };
        Some(Report { answers: number, claim })
    }
}
