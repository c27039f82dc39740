//! Keeps runners and their camera tokens in step: a runner waits while its token does, and a token
//! ends with the scope or conversation that owns it.

use super::runners::Seat;
use super::timers::Timer;
use super::{Event, RunnerId, World};
use crate::camera::{CameraRequest, EndReason, Notice, Setup, TokenChange, TokenId, TokenState};
use crate::error::{Error, ErrorKind, Result};
use crate::pack::Tables;
use crate::time::{Clock, Now};

/// What a runner has to do with cameras. Most have nothing.
#[derive(Default)]
pub(super) struct Holdings {
    /// The view of a `<camera>` that names none.
    pub view: usize,
    /// The open `<camera>`s, outermost first.
    scopes: Vec<Scope>,
    /// The host's tokens that it may use.
    tokens: Vec<(TokenId, Tie)>,
    /// Its latest `<wait>`, and since when the camera has held that up.
    pub timer: Option<(Timer, Clock)>,
    held_since: Option<Now>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tie {
    /// It ends with the conversation.
    Owned,
    Lent,
}

struct Scope {
    token: TokenId,
    keeps_shot: bool,
    role: Role,
}

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "boxing would allocate for each scope")]
enum Role {
    Owner,
    /// It uses another's token, and puts back what it found there. It finds nothing until granted.
    Guest(Option<Setup>),
}

impl Seat {
    /// Whether this timer is still the one to end the runner's wait.
    pub(super) fn is_timed_by(&self, timer: &Timer) -> bool {
        let is_current = |holdings: &Holdings| {
            holdings
                .timer
                .is_none_or(|(latest, _)| latest == *timer && holdings.held_since.is_none())
        };
        self.runner.tickets().contains(&timer.ticket)
            && self.holdings.as_deref().is_none_or(is_current)
    }
}

impl World {
    pub(super) fn holdings(&mut self, runner: RunnerId) -> Result<&mut Holdings> {
        Ok(self.seat(runner)?.holdings.get_or_insert_default())
    }

    /// Passes on what has happened to tokens: to the host, and to the runners that they concern.
    #[inline]
    pub(super) fn hear_cameras(&mut self) {
        for index in 0..self.cameras.notices.len() {
            let Notice { token, view, change, tie } = self.cameras.notices[index];
            let runner = tie.map(RunnerId);
            self.notify(Event::Camera { token, view, change, runner });
            if let Some(runner) = runner {
                self.follow_token(runner, token, change);
            }
        }
        self.cameras.notices.clear();
    }

    fn follow_token(&mut self, runner: RunnerId, token: TokenId, change: TokenChange) {
        let found = self.cameras.setup(token);
        let Ok(holdings) = self.holdings(runner) else { return };
        match change {
            TokenChange::Ended(_) => holdings.tokens.retain(|(tied, _)| *tied != token),
            TokenChange::Granted => {
                for scope in holdings.scopes.iter_mut().filter(|scope| scope.token == token) {
                    if let Role::Guest(setup @ None) = &mut scope.role {
                        *setup = found;
                    }
                }
            }
            _ => {}
        }
        self.hold_or_free(runner);
    }

    /// Holds a runner, and its `<wait>`, while any of its scopes lacks the camera. A scope whose token
    /// has ended holds nothing up: the story goes on without the camera.
    fn hold_or_free(&mut self, id: RunnerId) {
        let Some(Seat { runner, holdings: Some(holdings), .. }) = self.seats.get_mut(id.0) else {
            return;
        };
        let lacks_camera = |scope: &Scope| {
            self.cameras
                .standing(scope.token)
                .is_some_and(|(state, _)| state != TokenState::Holding)
        };
        let is_held = holdings.scopes.iter().any(lacks_camera);
        runner.hold(is_held);
        if is_held {
            holdings.held_since.get_or_insert(self.now);
        } else if let Some((since, (timer, clock))) = holdings.held_since.take().zip(holdings.timer)
        {
            let deadline = timer.deadline.saturating_add(self.now.since(since).on(clock));
            self.start_timer(Timer { deadline, ..timer }, clock);
        }
    }

    /// The runner's own token: on `view` if one is given, and the innermost or latest if several.
    fn token_of(&self, runner: RunnerId, view: Option<usize>) -> Option<TokenId> {
        let holdings = self.seats.get(runner.0)?.holdings.as_ref()?;
        let all = holdings
            .tokens
            .iter()
            .map(|(token, _)| *token)
            .chain(holdings.scopes.iter().map(|scope| scope.token));
        let mut usable = all.rev().filter_map(|token| {
            let (state, on) = self.cameras.standing(token)?;
            view.is_none_or(|view| view == on).then_some((token, state))
        });
        // With one holding and another waiting behind it, taking the second would be waiting on itself.
        let first = usable.clone().next();
        usable.find(|(_, state)| *state == TokenState::Holding).or(first).map(|(token, _)| token)
    }

    /// The token that a `<shot>` or `<shake>` acts on, if the runner holds a camera.
    pub(super) fn token_in_use(&self, runner: RunnerId) -> Option<TokenId> {
        let innermost =
            self.seats.get(runner.0)?.holdings.as_ref()?.scopes.last().map(|scope| scope.token);
        let token = innermost.or_else(|| self.token_of(runner, None))?;
        self.cameras.setup(token).map(|_| token)
    }

    pub(super) fn open_scope(
        &mut self,
        runner: RunnerId,
        request: CameraRequest<'_>,
        view: Option<usize>,
        keeps_shot: bool,
        tables: &Tables<'_>,
    ) -> Result<()> {
        let (token, role) = match self.token_of(runner, view) {
            Some(token) => (token, Role::Guest(self.cameras.setup(token))),
            None => {
                let request =
                    CameraRequest { view: view.unwrap_or(self.holdings(runner)?.view), ..request };
                (self.cameras.acquire(&request, Some(runner.0), tables)?, Role::Owner)
            }
        };
        self.holdings(runner)?.scopes.push(Scope { token, keeps_shot, role });
        self.hold_or_free(runner);
        Ok(())
    }

    /// Closes the scopes that the runner has left, and if that was the end of a conversation, ends
    /// the tokens that it owned.
    pub(super) fn close_ended_scopes(&mut self, id: RunnerId, was_talking: bool) {
        self.close_scopes(id, EndReason::OwnerEnded);
        if let Some(Seat { runner, holdings: Some(holdings), .. }) = self.seats.get_mut(id.0)
            && was_talking
            && runner.block().is_none()
        {
            self.cameras.end_all(
                holdings
                    .tokens
                    .iter()
                    .filter(|(_, tie)| *tie == Tie::Owned)
                    .map(|(token, _)| *token),
            );
            holdings.tokens.retain(|(_, tie)| *tie == Tie::Lent);
        }
        self.hear_cameras();
    }

    pub(super) fn close_scopes(&mut self, id: RunnerId, reason: EndReason) {
        let Some(Seat { runner, holdings: Some(holdings), .. }) = self.seats.get_mut(id.0) else {
            return;
        };
        if holdings.scopes.len() <= runner.open_scopes() {
            return;
        }
        for Scope { token, keeps_shot, role } in holdings.scopes.drain(runner.open_scopes()..).rev()
        {
            match role {
                Role::Owner => _ = self.cameras.end(token, reason, keeps_shot),
                Role::Guest(Some(found)) => self.cameras.restore(token, found, keeps_shot),
                Role::Guest(None) => {}
            }
        }
        self.hold_or_free(id);
    }

    /// The tokens that would end with a runner's conversation.
    pub(super) fn tokens_owned_by(&self, runner: RunnerId) -> impl Iterator<Item = TokenId> {
        self.seats.get(runner.0).and_then(|seat| seat.holdings.as_ref()).into_iter().flat_map(
            |holdings| {
                let of_scopes = holdings
                    .scopes
                    .iter()
                    .filter(|scope| matches!(scope.role, Role::Owner))
                    .map(|scope| scope.token);
                of_scopes.chain(
                    holdings
                        .tokens
                        .iter()
                        .filter(|(_, tie)| *tie == Tie::Owned)
                        .map(|(token, _)| *token),
                )
            },
        )
    }

    pub(super) fn tie_token(&mut self, runner: RunnerId, token: TokenId, tie: Tie) -> Result<()> {
        self.holdings(runner)?.tokens.push((token, tie));
        self.cameras.tie(token).map(|tied| *tied = Some(runner.0))
    }

    /// Undoes a loan, unless the token is in use or was never the host's to lend.
    pub(super) fn take_back(&mut self, token: TokenId) -> Result<()> {
        let Some(runner) = self.cameras.tie(token)?.map(RunnerId) else { return Ok(()) };
        let Holdings { scopes, tokens, .. } = self.holdings(runner)?;
        let place = tokens.iter().position(|tied| *tied == (token, Tie::Lent));
        match place.filter(|_| scopes.iter().all(|scope| scope.token != token)) {
            Some(place) => tokens.remove(place),
            None => {
                return Err(Error::new(
                    ErrorKind::WrongState,
                    "a runner owns the token, or is inside a `<camera>` that uses it",
                ));
            }
        };
        self.cameras.tie(token).map(|tied| *tied = None)
    }

    pub(super) fn return_loans(&mut self, runner: RunnerId) {
        let holdings = self.seats.get_mut(runner.0).and_then(|seat| seat.holdings.take());
        for (token, _) in holdings.iter().flat_map(|holdings| &holdings.tokens) {
            _ = self.cameras.tie(*token).map(Option::take);
        }
    }
}
