//! What one view has on screen: a stack of shots, each fading in over those beneath it.
//!
//! A new shot always goes on top with no weight, and those beneath carry on as they were. That is
//! why interrupting or reversing a blend never jumps.

use foldhash::HashMap;
use glam::DQuat;

use super::catalogue::Catalogue;
use super::follow::Follower;
use super::pose::{self, Pose};
use super::shot::{Blend, Framing, Name, Staged};
use crate::limits;
use crate::pack::{Curve, Tables};
use crate::time::{self, Clock, Nanos, Now};

const USUAL_FOV: f64 = 60.0;

/// One of the shots that make up a view's picture, with its mode's values filled in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer<'a> {
    /// Its mode; empty if it has none.
    pub mode: &'a str,
    /// The target that it follows.
    pub follow: Name,
    /// In degrees; zero if neither the shot nor its mode sets one.
    pub fov: f64,
    /// As in [`Shot`](super::Shot).
    pub damping: f64,
    /// As in [`Shot`](super::Shot).
    pub offset: [f64; 3],
    /// As in [`Shot`](super::Shot).
    pub turn: [f64; 3],
    /// How it came in.
    pub blend: Blend,
    /// Its share of the picture. A view's layers add up to 1.
    pub weight: f64,
}

#[derive(Clone, Copy)]
struct Fading {
    framing: Framing,
    blend: Blend,
    clock: Clock,
    started: Nanos,
    follower: Follower,
    /// What it shows while its target has never been seen, or once it has been frozen.
    still: Option<Pose>,
    is_frozen: bool,
    /// The picture up to and including this layer, when last read.
    mixed: Option<Pose>,
    /// The turn from the layers beneath to this one, when last read.
    arc: Option<DQuat>,
}

impl Fading {
    fn opacity(&self, now: Now) -> f64 {
        let elapsed = time::seconds(now.on(self.clock).saturating_sub(self.started));
        let t = if elapsed < self.blend.seconds { elapsed / self.blend.seconds } else { 1.0 };
        match self.blend.curve {
            Curve::Cut | Curve::Linear => t,
            Curve::EaseIn => t * t,
            Curve::EaseOut => t * (2.0 - t),
            Curve::EaseInOut => t * t * (3.0 - 2.0 * t),
        }
    }

    fn pose(
        &mut self,
        targets: &HashMap<Name, Pose>,
        now: Now,
        on_screen: Option<Pose>,
    ) -> Option<Pose> {
        let Framing { follow, fov, damping, offset, turn, clock, .. } = self.framing;
        let target = self.follower.follow(targets.get(&follow).copied(), now.on(clock), damping);
        let Some(target) = target.filter(|_| !self.is_frozen) else {
            self.still = self.still.or(on_screen);
            return self.still;
        };
        let fov = [fov, target.fov].into_iter().find(|fov| *fov > 0.0).unwrap_or(USUAL_FOV);
        Some(Pose { fov, ..target.displaced(offset.into(), pose::rotation(turn.into())) })
    }

    fn over(&mut self, beneath: Pose, own: Pose, opacity: f64) -> Pose {
        // The short way round can change sides mid-blend, so keep to the side first taken.
        let arc = beneath.facing().inverse() * own.facing();
        let arc = if arc.dot(self.arc.unwrap_or(DQuat::IDENTITY)) < 0.0 { -arc } else { arc };
        self.arc = Some(arc);
        let rotation = beneath.facing() * DQuat::from_scaled_axis(arc.to_scaled_axis() * opacity);
        Pose::new(
            beneath.place().lerp(own.place(), opacity),
            rotation,
            beneath.fov + (own.fov - beneath.fov) * opacity,
        )
    }
}

#[derive(Default)]
pub(super) struct Screen {
    /// From the bottom up.
    layers: Vec<Fading>,
    /// Rises with each new shot.
    pub serial: u64,
    on_screen: Option<Pose>,
}

impl Screen {
    /// Starts blending to a shot at `now`, unless that is already the one on top.
    pub fn show(&mut self, shot: &Staged, now: Now, catalogue: &Catalogue) {
        self.drop_covered(now);
        let (framing, top) = (shot.framing, self.layers.last().map(|top| top.framing));
        if top == Some(framing) {
            return;
        }
        let mut blend = top.map_or(Blend::CUT, |top| catalogue.blend(top.mode, shot));
        // Going back to a shot that is still partly on screen has less far to go.
        blend.seconds *= self
            .weighted(now)
            .filter(|(layer, _)| layer.framing != framing)
            .map(|(_, weight)| weight)
            .sum::<f64>()
            .min(1.0);
        let trails_same = |layer: &&Fading| {
            (layer.framing.follow, layer.framing.clock) == (framing.follow, framing.clock)
        };
        let follower = self
            .layers
            .iter()
            .rev()
            .find(trails_same)
            .map(|layer| layer.follower)
            .unwrap_or_default();
        // Into or out of a pause menu, the game's clock may be standing still.
        let clock =
            top.map(|top| top.clock).filter(|clock| *clock == Clock::Real).unwrap_or(framing.clock);
        let started = now.on(clock);
        self.layers.push(Fading {
            framing,
            blend,
            clock,
            started,
            follower,
            still: None,
            is_frozen: false,
            mixed: None,
            arc: None,
        });
        self.serial += 1;
        if self.layers.len() > limits::LAYERS {
            let bottom = self.layers.remove(0);
            let next = &mut self.layers[0];
            next.still = next.mixed.or(bottom.mixed);
            next.is_frozen = next.still.is_some();
        }
    }

    pub fn drop_covered(&mut self, now: Now) {
        let lowest_seen = self.layers.iter().rposition(|layer| layer.opacity(now) == 1.0);
        self.layers.drain(..lowest_seen.unwrap_or(0));
    }

    /// From the top down. The bottom layer has whatever weight is left.
    fn weighted(&self, now: Now) -> impl ExactSizeIterator<Item = (&Fading, f64)> {
        let mut left = 1.0;
        self.layers.iter().enumerate().rev().map(move |(depth, layer)| {
            let weight = if depth == 0 { left } else { left * layer.opacity(now) };
            left -= weight;
            (layer, weight)
        })
    }

    pub fn layers<'a>(
        &self,
        now: Now,
        tables: &Tables<'a>,
    ) -> impl ExactSizeIterator<Item = Layer<'a>> {
        self.weighted(now).map(|(layer, weight)| {
            let Framing { mode, follow, fov, damping, offset, turn, .. } = layer.framing;
            Layer {
                mode: tables.modes.get(mode),
                follow,
                fov,
                damping,
                offset,
                turn,
                blend: layer.blend,
                weight,
            }
        })
    }

    /// The picture, unless no target of any shot has ever been seen.
    pub fn pose(&mut self, targets: &HashMap<Name, Pose>, now: Now) -> Option<Pose> {
        let mut picture = None;
        for layer in &mut self.layers {
            picture = match (picture, layer.pose(targets, now, self.on_screen)) {
                (Some(beneath), Some(own)) => Some(layer.over(beneath, own, layer.opacity(now))),
                (beneath, own) => own.or(beneath),
            };
            layer.mixed = picture;
        }
        self.on_screen = picture;
        picture
    }
}
