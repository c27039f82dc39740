//! The host's calls on runners, and the tickets and timers that the stage keeps for them.

use super::{Event, Stage};
use crate::arena::{Arena, Key, LAST_GENERATION};
use crate::dialogue::{Choice, Delivery, Line, LookAhead, Node, Runner, State, Step, Ticket};
use crate::error::{Error, ErrorKind, Result};
use crate::pack;
use crate::time::{Clock, Nanos};
use crate::value::Value;

/// Names one runner on the stage that made it. Once that runner is destroyed it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunnerId(pub(crate) Key);

/// A wait in progress. It is stale once its runner no longer holds the ticket.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Timer {
    deadline: Nanos,
    ticket: Ticket,
    runner: RunnerId,
}

#[inline]
fn find(runners: &mut Arena<Runner>, id: RunnerId) -> Result<&mut Runner> {
    runners.get_mut(id.0).ok_or_else(stale)
}

#[cold]
fn stale() -> Error {
    Error::new(ErrorKind::Stale, "the runner has been destroyed")
}

fn next_ticket(last: &mut Key) -> Result<Ticket> {
    if last.generation() == LAST_GENERATION {
        return Err(Error::new(ErrorKind::Limit, "the stage has no tickets left"));
    }
    last.0 += 1;
    Ok(Ticket(*last))
}

impl Stage {
    /// A new runner, with no conversation yet.
    pub fn create_runner(&mut self) -> Result<RunnerId> {
        self.runners.insert(Runner::default(), "runners").map(RunnerId)
    }

    /// Ends a runner and all that it owns.
    pub fn destroy_runner(&mut self, runner: RunnerId) -> Result<()> {
        self.runners.remove(runner.0).map(drop).ok_or_else(stale)
    }

    fn runner(&self, id: RunnerId) -> Result<&Runner> {
        self.runners.get(id.0).ok_or_else(stale)
    }

    /// Starts a conversation at a block. Any conversation, failure or ticket before it is dropped.
    pub fn load_block(&mut self, runner: RunnerId, block: &str) -> Result<()> {
        let (runner, tables) = (find(&mut self.runners, runner)?, self.pack.tables());
        runner.load(tables.find_block(block)?, tables, &mut self.memory);
        Ok(())
    }

    /// Moves a conversation as `<goto>` would, for a command that decides where the story goes.
    /// Calls and tickets stand, and a step under way carries on in the new block.
    pub fn move_to(&mut self, runner: RunnerId, block: &str) -> Result<()> {
        let (runner, tables) = (find(&mut self.runners, runner)?, self.pack.tables());
        runner.go_to(tables.find_block(block)?, tables, &mut self.memory);
        Ok(())
    }

    /// Ends the conversation at once, in any state. Its tickets go stale.
    pub fn exit(&mut self, runner: RunnerId) -> Result<()> {
        find(&mut self.runners, runner).map(Runner::exit)
    }

    /// Runs up to the next node and delivers it. After a script fails, this gives the same
    /// [`ErrorKind::Script`] until a block is loaded.
    #[inline(always)]
    pub fn step(&mut self, id: RunnerId) -> Result<Step<'_>> {
        let tables = self.pack.tables();
        let runner = find(&mut self.runners, id)?;
        let delivery = runner.run(tables, &mut self.memory)?;
        if !delivery.suspends() {
            let runner = self.runners.get(id.0).ok_or_else(stale)?;
            return Ok(Step {
                node: runner.present(delivery, None, tables),
                state: runner.state()?,
            });
        }
        let ticket = next_ticket(&mut self.last_ticket)?;
        runner.suspend(ticket)?;
        let runners = &self.runners;
        if let Delivery::Suspension { wait: Some((delay, clock)) } = delivery {
            let is_live = |timer: &Timer| {
                runners.get(timer.runner.0).is_some_and(|r| r.tickets().contains(&timer.ticket))
            };
            self.timers[clock as usize].push(
                Timer { deadline: self.now.after(clock, delay), ticket, runner: id },
                is_live,
            );
        }
        let node = runners.get(id.0).ok_or_else(stale)?.present(delivery, Some(ticket), tables);
        Ok(Step { node, state: State::Suspend })
    }

    /// The same as [`Self::step`] where that is one plain line, and otherwise nothing.
    #[inline(always)]
    pub(crate) fn plain_step(&mut self, id: RunnerId) -> Option<Line<'_>> {
        self.runners.get_mut(id.0)?.plain_step(self.pack.tables())
    }

    /// What the runner needs next. Ask after suspending, moving or ending it from a command.
    pub fn state(&self, runner: RunnerId) -> Result<State> {
        self.runner(runner)?.state()
    }

    /// The id of the block that the runner is in, unless its conversation is over.
    pub fn block(&self, runner: RunnerId) -> Result<Option<&str>> {
        Ok(self.runner(runner)?.block().map(|block| self.pack.tables().block_ids.get(block)))
    }

    /// The options on offer, while the runner waits for a pick.
    pub fn choice(&self, runner: RunnerId) -> Result<Option<Choice<'_>>> {
        Ok(self.runner(runner)?.choice(self.pack.tables()))
    }

    /// Picks an option by its place among those shown, from 0.
    pub fn choose(&mut self, runner: RunnerId, option: usize) -> Result<()> {
        find(&mut self.runners, runner)?.choose(option, &mut self.memory)
    }

    /// Gives the result of the [`Node::Call`] just delivered.
    pub fn answer(&mut self, runner: RunnerId, value: Value<&str>) -> Result<()> {
        find(&mut self.runners, runner)?.answer(value)
    }

    /// Holds the runner where it is until the ticket is resumed.
    pub fn suspend(&mut self, runner: RunnerId) -> Result<Ticket> {
        let (runner, ticket) =
            (find(&mut self.runners, runner)?, next_ticket(&mut self.last_ticket)?);
        runner.suspend(ticket).map(|()| ticket)
    }

    /// Ends one suspension. It runs nothing: the next step carries on.
    pub fn resume(&mut self, runner: RunnerId, ticket: Ticket) -> Result<()> {
        match find(&mut self.runners, runner)?.resume(ticket) {
            true => Ok(()),
            false => Err(Error::new(ErrorKind::Stale, "the runner is not waiting for this ticket")),
        }
    }

    /// The tickets that the runner waits for, oldest first.
    pub fn tickets(&self, runner: RunnerId) -> Result<&[Ticket]> {
        Ok(self.runner(runner)?.tickets())
    }

    /// The stable key of the line, command or suspension last delivered. It stays the same when
    /// other nodes are added, removed or moved.
    pub fn node_key(&mut self, runner: RunnerId) -> Result<Option<u64>> {
        let (end, tables) = (self.runner(runner)?.delivered(), self.pack.tables());
        let Some((end, block)) = end.and_then(|end| Some((end, tables.block_at(end - 1)?))) else {
            return Ok(None);
        };
        self.keys.take_if(|(cached, _)| *cached != block);
        let (_, keys) = self.keys.get_or_insert_with(|| (block, pack::block_keys(tables, block)));
        Ok(keys.binary_search_by_key(&end, |node| node.end).ok().map(|place| keys[place].key))
    }

    /// Up to `count` lines and commands that the runner may reach, nearest first, with no side
    /// effect. Conditions are not evaluated, so both sides of each are listed, and a line's
    /// `{expressions}` show as `{}`.
    pub fn look_ahead<'a>(
        &'a self,
        runner: RunnerId,
        count: usize,
        buffers: &'a mut LookAhead,
    ) -> Result<impl ExactSizeIterator<Item = Node<'a>>> {
        buffers.search(self.runner(runner)?, count, self.pack.tables(), &self.memory);
        Ok(buffers.nodes(self.pack.tables()))
    }

    pub(super) fn end_due_waits(&mut self) {
        for clock in Clock::ALL {
            while let Some(Timer { deadline, ticket, runner }) = self.timers[clock as usize].peek()
                && self.now.has_reached(clock, deadline)
            {
                self.timers[clock as usize].pop();
                if self.runners.get_mut(runner.0).is_some_and(|waiting| waiting.resume(ticket)) {
                    self.notify(Event::WaitOver { runner, ticket });
                }
            }
        }
    }
}
