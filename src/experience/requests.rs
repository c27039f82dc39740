//! The work that the host has been asked for, from when it is queued until it is answered.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::catalogue::{Action, Pawn};
use super::plan::Item;
use super::players::PlayerId;
use crate::pack::Definitions;
use crate::queue::Queue;
use crate::ticket::{Issuer, Ticket, Tickets};
use crate::time::{self, Clock, Nanos, Now};

/// What polling gives the host to do.
#[derive(Clone, Copy, Debug)]
pub enum Task<'a> {
    /// Do this, and complete its ticket when it is done.
    Request(Request<'a>),
    /// The experience has loaded: call whatever was registered with this cookie.
    Loaded(u64),
}

/// When, among those that wait for "loaded", one is told. Players start between the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// For what players need, such as teams.
    High,
    /// For most things.
    Normal,
    /// For what needs the players, such as bots.
    Low,
}

/// One piece of work for the host.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// Complete this exactly once.
    pub ticket: Ticket,
    /// What to load, activate, run or start; or, with `undoes`, the opposite.
    pub subject: Subject<'a>,
    /// The request whose work is to be undone. Each that succeeded gets exactly one of these.
    pub undoes: Option<Ticket>,
}

/// What a request is about.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// An asset's path.
    Asset(&'a str),
    /// A feature's id.
    Feature(&'a str),
    /// An action.
    Action(Action<'a>),
    /// A player, and the pawn that they start with.
    Player(PlayerId, Pawn<'a>),
}

/// A request that has not been completed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pending<'a> {
    /// Which.
    pub request: Request<'a>,
    /// Real seconds since it was queued.
    pub age: f64,
    /// Whether the host has polled it.
    pub is_taken: bool,
    /// It was cancelled or timed out, so nothing waits for it.
    pub is_abandoned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Work {
    Item(Item),
    Player { id: PlayerId, pawn: u32 },
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Queued,
    Taken,
    Abandoned,
}

#[derive(Clone, Copy)]
pub(super) struct Open {
    pub work: Work,
    pub undoes: Option<Ticket>,
    /// It undoes work that finished after it was abandoned, and is no part of any leg's order.
    pub is_late: bool,
    stage: Stage,
    since: Nanos,
}

impl Open {
    pub fn is_abandoned(&self) -> bool {
        self.stage == Stage::Abandoned
    }

    /// Loading never waits for a player to spawn, nor for what it has given up on.
    fn blocks(&self) -> bool {
        !self.is_abandoned() && (self.undoes.is_some() || matches!(self.work, Work::Item(_)))
    }

    fn present<'a>(&self, ticket: Ticket, definitions: &'a Definitions<'a>) -> Request<'a> {
        let subject = match self.work {
            Work::Item(Item::Asset(path)) => Subject::Asset(definitions.assets.get(path)),
            Work::Item(Item::Feature(number)) => Subject::Feature(definitions.name(number)),
            Work::Item(Item::Action { number, .. }) => {
                Subject::Action(Action::new(number, definitions))
            }
            Work::Player { id, pawn } => Subject::Player(id, Pawn::new(pawn, definitions)),
        };
        Request { ticket, subject, undoes: self.undoes }
    }
}

pub(super) struct Requests {
    pub tickets: Tickets,
    open: HashMap<Ticket, Open>,
    queued: VecDeque<Ticket>,
    deadlines: Queue<(Nanos, Ticket)>,
    /// How long the host may take over one, on the real clock.
    pub timeout: Option<Nanos>,
    /// How many the present leg must wait for.
    pub blocking: usize,
    pub peak: usize,
    pub now: Now,
}

impl Requests {
    pub fn new(first_generation: u32) -> Self {
        Self {
            tickets: Tickets::new(Issuer::Experiences, first_generation),
            open: HashMap::default(),
            queued: VecDeque::new(),
            deadlines: Queue::default(),
            timeout: None,
            blocking: 0,
            peak: 0,
            now: Now::default(),
        }
    }

    pub fn issue(&mut self, work: Work, undoes: Option<Ticket>, is_late: bool) -> Ticket {
        let (ticket, open) = (
            self.tickets.next(),
            Open { work, undoes, is_late, stage: Stage::Queued, since: self.now.on(Clock::Real) },
        );
        self.blocking += usize::from(open.blocks());
        self.open.insert(ticket, open);
        self.queued.push_back(ticket);
        self.peak = self.peak.max(self.open.len());
        ticket
    }

    /// Hands the oldest request to the host, which starts its timeout.
    pub fn take<'a>(&mut self, definitions: &'a Definitions<'a>) -> Option<Request<'a>> {
        let ticket = self.queued.pop_front()?;
        if let Some(timeout) = self.timeout {
            self.deadlines.push((self.now.after(Clock::Real, timeout), ticket), |(_, ticket)| {
                self.open.contains_key(ticket)
            });
        }
        let open = self.open.get_mut(&ticket)?;
        open.stage = Stage::Taken;
        Some(open.present(ticket, definitions))
    }

    /// Ends a request that the host has taken.
    pub fn close(&mut self, ticket: Ticket) -> Option<Open> {
        self.open.get(&ticket).filter(|open| open.stage != Stage::Queued)?;
        self.open.remove(&ticket).inspect(|open| self.blocking -= usize::from(open.blocks()))
    }

    /// Stops waiting for a request that the host has taken. It still accepts one completion.
    pub fn abandon(&mut self, ticket: Ticket) -> Option<Open> {
        let open = self.open.get_mut(&ticket).filter(|open| open.stage == Stage::Taken)?;
        self.blocking -= usize::from(open.blocks());
        open.stage = Stage::Abandoned;
        Some(*open)
    }

    /// Gives up the loads of items that are not `wanted`. It returns those that the host has taken;
    /// the rest it never hears of.
    pub fn cancel_loads(&mut self, wanted: impl Fn(Item) -> bool) -> Vec<Ticket> {
        let is_unwanted = |open: &Open| {
            open.undoes.is_none() && matches!(open.work, Work::Item(item) if !wanted(item))
        };
        self.blocking -= self
            .open
            .extract_if(|_, open| open.stage == Stage::Queued && is_unwanted(open))
            .count();
        self.queued.retain(|ticket| self.open.contains_key(ticket));
        let mut taken: Vec<_> = self
            .open
            .iter()
            .filter(|(_, open)| is_unwanted(open))
            .map(|(ticket, _)| *ticket)
            .collect();
        taken.sort_unstable();
        taken.retain(|ticket| self.abandon(*ticket).is_some());
        taken
    }

    /// Abandons and returns the next request whose time is up.
    #[inline]
    pub fn next_overdue(&mut self) -> Option<(Ticket, Open)> {
        loop {
            let (_, ticket) =
                self.deadlines.peek().filter(|(at, _)| self.now.has_reached(Clock::Real, *at))?;
            self.deadlines.pop();
            if let Some(open) = self.abandon(ticket) {
                return Some((ticket, open));
            }
        }
    }

    /// Oldest first.
    pub fn pending<'a>(&self, definitions: &'a Definitions<'a>) -> Vec<Pending<'a>> {
        let describe = |(ticket, open): (&Ticket, &Open)| Pending {
            request: open.present(*ticket, definitions),
            age: time::seconds(self.now.on(Clock::Real) - open.since),
            is_taken: open.stage != Stage::Queued,
            is_abandoned: open.is_abandoned(),
        };
        let mut pending: Vec<_> = self.open.iter().map(describe).collect();
        pending.sort_unstable_by_key(|pending| pending.request.ticket);
        pending
    }
}
