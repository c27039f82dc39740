//! One game world: its variables, runners, clocks and events.

mod events;
mod runners;
mod variables;

pub use events::Event;
use events::Events;
pub use runners::RunnerId;
use runners::Timer;

use crate::arena::{Arena, Key};
use crate::dialogue::{Memory, Runner};
use crate::error::Result;
use crate::pack::{NodeKey, Pack};
use crate::queue::Queue;
use crate::time::{self, Now};

/// One game world. It does nothing by itself: the host steps its runners and ticks its clocks.
pub struct Stage {
    pack: Pack,
    memory: Memory,
    runners: Arena<Runner>,
    now: Now,
    /// One queue for each clock.
    timers: [Queue<Timer>; 2],
    events: Events,
    /// Tickets count up through the space of keys, so none comes twice.
    last_ticket: Key,
    /// The node keys of the block last asked about.
    keys: Option<(u32, Vec<NodeKey>)>,
}

impl Stage {
    /// A stage with the pack's variables at their first values. The same pack, seed and calls give
    /// the same run on every platform.
    pub fn new(pack: Pack, seed: u64) -> Self {
        Self::succeeding(pack, seed, 0)
    }

    /// A stage that knows no id from before `first_generation`.
    pub(crate) fn succeeding(pack: Pack, seed: u64, first_generation: u32) -> Self {
        Self {
            memory: Memory::new(pack.tables(), seed),
            pack,
            runners: Arena::new(first_generation),
            now: Now::default(),
            timers: Default::default(),
            events: Events::default(),
            last_ticket: Key::new(0, first_generation),
            keys: None,
        }
    }

    /// No id from this stage has a later generation.
    pub(crate) fn latest_generation(&self) -> u32 {
        self.runners.latest_generation().max(self.last_ticket.generation())
    }

    /// The pack that the stage runs.
    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// Advances the two clocks by the seconds since the last tick, and ends the waits that are due.
    pub fn tick(&mut self, game_seconds: f64, real_seconds: f64) -> Result<()> {
        self.now
            .advance(time::nanos(game_seconds, "a tick")?, time::nanos(real_seconds, "a tick")?);
        self.end_due_waits();
        Ok(())
    }

    /// Takes the oldest event.
    pub fn poll(&mut self) -> Option<Event> {
        self.events.pop()
    }

    fn notify(&mut self, event: Event) {
        self.events.push(event, self.runners.peak());
    }
}
