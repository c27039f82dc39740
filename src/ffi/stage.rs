//! Stages, their clocks and their events.

use std::ffi::c_char;

use super::camera::{CueToken, reason_code};
use super::handles::Kind;
use super::pack::CuePack;
use super::pointers::{descriptor, output, outputs};
use super::result::{CueResult, guard};
use super::runner::{CueRunner, CueTicket};
use super::step::RunnerBuffers;
use super::table::Table;
use super::text;
use crate::{Event, Pack, Stage, TokenChange};

/// One game world: variables, runners, camera views, two clocks and a queue of events.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CueStage {
    /// Zero means none.
    pub id: u64,
}

/// How to make a stage.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CueStageDesc {
    /// sizeof(CueStageDesc).
    pub size: usize,
    /// What it runs. The default is a pack with nothing in it.
    pub pack: CuePack,
    /// The same pack, seed and calls give the same run on every platform.
    pub seed: u64,
}

/// The queue is empty.
pub const CUE_EVENT_NONE: u32 = 0;
/// The host polled too seldom, and the `count` oldest events were dropped. Query what you need.
pub const CUE_EVENT_LOST: u32 = 1;
/// A <wait> has run its time, so `runner` no longer waits for `ticket`.
pub const CUE_EVENT_WAIT_OVER: u32 = 2;
/// `token` holds the camera of `view`. This and the next three name the `runner` that owns or has
/// borrowed the token, if one does.
pub const CUE_EVENT_CAMERA_GRANTED: u32 = 3;
/// `token` has been displaced, and will get the camera back.
pub const CUE_EVENT_CAMERA_PAUSED: u32 = 4;
/// `token` holds the camera again.
pub const CUE_EVENT_CAMERA_RESUMED: u32 = 5;
/// `token` is gone, for `reason`. This comes exactly once for each token.
pub const CUE_EVENT_CAMERA_ENDED: u32 = 6;

/// Something that happened without the host's asking. Fields that its kind does not name are zero.
/// Pass over kinds that you do not know.
#[repr(C)]
#[derive(Default)]
pub struct CueEvent {
    /// A CUE_EVENT_ constant.
    pub kind: u32,
    /// The runner that it is about.
    pub runner: CueRunner,
    /// The ticket that it is about.
    pub ticket: CueTicket,
    /// The camera token that it is about.
    pub token: CueToken,
    /// That token's view.
    pub view: u32,
    /// A CUE_END_ constant.
    pub reason: u32,
    /// How many events were lost.
    pub count: u64,
}

pub(super) struct Held {
    pub stage: Stage,
    pub buffers: RunnerBuffers,
}

pub(super) static STAGES: Table<Held> = Table::new(Kind::Stage);

/// Makes a stage, with every variable at its first value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cue_stage_create(
    desc: *const CueStageDesc,
    out: *mut CueStage,
) -> CueResult {
    guard(|| {
        // SAFETY: the pointer contract.
        let (desc, out) = unsafe { (descriptor(desc)?, output(out)?) };
        let pack = if desc.pack.id == 0 { Pack::default() } else { desc.pack.share()? };
        let make = |generation| Held {
            stage: Stage::succeeding(pack, desc.seed, generation),
            buffers: RunnerBuffers::default(),
        };
        out.write(CueStage { id: STAGES.insert(make)? });
        Ok(())
    })
}

/// Ends a stage and everything on it. Their handles go stale and their pointers invalid.
#[unsafe(no_mangle)]
pub extern "C" fn cue_stage_destroy(stage: CueStage) -> CueResult {
    guard(|| STAGES.remove(stage.id, |held| Ok(held.stage.latest_generation())))
}

/// Advances the two clocks by the seconds since the last tick. Call it once a frame.
#[unsafe(no_mangle)]
pub extern "C" fn cue_stage_tick(
    stage: CueStage,
    game_seconds: f64,
    real_seconds: f64,
) -> CueResult {
    STAGES.call(stage.id, |held, _| Ok(held.stage.tick(game_seconds, real_seconds)?))
}

/// Takes the oldest event, or gives CUE_EVENT_NONE. Polling is optional: every state that an event
/// reports can also be queried.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cue_stage_poll(stage: CueStage, out: *mut CueEvent) -> CueResult {
    STAGES.call(stage.id, |held, handle| {
        let none = CueEvent { kind: CUE_EVENT_NONE, ..CueEvent::default() };
        // SAFETY: the pointer contract.
        unsafe { output(out) }?.write(match held.stage.poll() {
            None => none,
            Some(Event::Camera { token, view, change, runner }) => {
                let (kind, reason) = match change {
                    TokenChange::Granted => (CUE_EVENT_CAMERA_GRANTED, 0),
                    TokenChange::Paused => (CUE_EVENT_CAMERA_PAUSED, 0),
                    TokenChange::Resumed => (CUE_EVENT_CAMERA_RESUMED, 0),
                    TokenChange::Ended(reason) => (CUE_EVENT_CAMERA_ENDED, reason_code(reason)),
                };
                let (token, runner) =
                    (CueToken::new(handle, Some(token)), CueRunner::new(handle, runner));
                CueEvent { kind, token, view: view as u32, reason, runner, ..none }
            }
            Some(Event::Lost { count }) => CueEvent { kind: CUE_EVENT_LOST, count, ..none },
            Some(Event::WaitOver { runner, ticket }) => CueEvent {
                kind: CUE_EVENT_WAIT_OVER,
                runner: CueRunner::new(handle, Some(runner)),
                ticket: CueTicket::new(handle, Some(ticket)),
                ..none
            },
        });
        Ok(())
    })
}

/// Copies out the message for the last call that failed on this stage or anything on it. A script's
/// reads "file:line: what happened". `out_len` receives its length, on CUE_ERR_BUFFER_TOO_SMALL too.
/// No zero is added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cue_stage_message(
    stage: CueStage,
    buffer: *mut c_char,
    capacity: usize,
    out_len: *mut usize,
) -> CueResult {
    guard(|| {
        // SAFETY: the pointer contract.
        let (buffer, out) = unsafe { (outputs(buffer, capacity)?, output(out_len)?) };
        let entry = STAGES.lock(stage.id)?;
        out.write(entry.message.len());
        text::copy(&entry.message, buffer).map(drop)
    })
}
