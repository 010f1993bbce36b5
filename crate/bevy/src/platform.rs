//! Platforms: the game's moves, in whatever schedule, become one pose for each step, drawn in time with riders.

use std::collections::VecDeque;

use bevy_app::App;
use bevy_ecs::entity::{EntityHashSet, EntityIndexMap};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use crate::changes::{Change, Changes};
use crate::hierarchy::Identical;
use crate::simulation::alpha;

/// How many frames behind the game a replay begins. With fewer, a frame that is a little late would stall it.
const REPLAY_DELAY: f64 = 1.5;
/// A replay that a long frame has left more frames behind than this catches up, at `CATCH_UP` times the speed.
const LONGEST_DELAY: f64 = 2.0;
const CATCH_UP: f64 = 1.05;
/// Seconds: the time constant with which a long frame is forgotten.
const FRAME_MEMORY: f64 = 2.0;

/// Makes the colliders at and under an entity carry and push characters as they move. Any other collider that is moved
/// is teleported.
///
/// Move it by its `Transform` or an ancestor's. A move in `FixedUpdate` is made in that step. Moves that come once a
/// frame, from `Update` or an animation, are replayed at an even pace about two frames later. The `Transform` stays
/// as the game set it, and `GlobalTransform` is interpolated, so that the platform is drawn in time with its riders.
///
/// To teleport a platform, insert `Platform` again with its new `Transform`.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct Platform;

/// The path of one `Transform` that a platform's pose depends on.
struct Track {
    /// The game's value when last seen.
    given: Transform,
    /// Its values at the ends of frames, with their times in seconds, until they have been replayed.
    frames: VecDeque<(f64, Transform)>,
    /// Its values at the ends of the last two steps.
    previous: Transform,
    current: Transform,
    /// What `GlobalTransform` was last made from.
    shown: Transform,
    /// The game's value, while `shown` stands in for it.
    hidden: Option<Transform>,
    /// False once no platform depends on it. It is then shown once more, where the game has it.
    needed: bool,
}

impl Track {
    fn at(transform: Transform) -> Self {
        let (given, previous, current, shown) = (transform, transform, transform, transform);
        Self { given, frames: VecDeque::new(), previous, current, shown, hidden: None, needed: true }
    }

    fn restart(&mut self, transform: Transform) {
        *self = Self { shown: self.shown, needed: self.needed, ..Self::at(transform) };
    }

    fn replay(&mut self, time: f64) {
        while self.frames.len() > 2 && self.frames[1].0 <= time {
            self.frames.pop_front();
        }
        if let (Some(&(start, from)), Some(&(end, to))) = (self.frames.front(), self.frames.get(1)) {
            self.current = blend(from, to, ((time - start) / (end - start)) as f32);
            if self.frames.iter().all(|(_, transform)| transform.is_identical(&from)) {
                self.frames.clear();
            }
        }
    }
}

/// Exact at the ends and for equal parts, so that what is at rest stays so.
fn blend(from: Transform, to: Transform, share: f32) -> Transform {
    if share <= 0.0 {
        return from;
    }
    let mut blended = to;
    if share < 1.0 {
        blended.translation = from.translation + (to.translation - from.translation) * share;
        blended.scale = from.scale + (to.scale - from.scale) * share;
        if from.rotation != to.rotation {
            blended.rotation = from.rotation.normalize().slerp(to.rotation.normalize(), share);
        }
    }
    blended
}

#[derive(Resource, Default)]
pub(crate) struct Tracks {
    all: EntityIndexMap<Track>,
    /// When the last frame ended, in seconds of the fixed clock, as the other times are.
    frame_end: f64,
    /// The length of the longest recent frame.
    long_frame: f64,
    /// How far frames have been replayed.
    replayed: f64,
}

impl Tracks {
    /// An entity's `Transform` as the simulation has it, given the game's.
    pub fn simulated(&self, entity: Entity, given: Transform) -> Transform {
        self.all.get(&entity).filter(|track| track.needed).map_or(given, |track| track.current)
    }

    /// Follows exactly these entities from now on.
    pub fn follow(&mut self, entities: impl Iterator<Item = (Entity, Transform)>) {
        let mut needed = EntityHashSet::new();
        for (entity, transform) in entities {
            needed.insert(entity);
            let track = self.all.entry(entity).or_insert_with(|| Track::at(transform));
            if !track.needed {
                track.restart(transform);
            }
        }
        self.all.iter_mut().for_each(|(entity, track)| track.needed = needed.contains(entity));
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Tracks>().register_type::<Platform>();
}

/// Runs before a frame's steps, so any change that it finds was made outside the fixed schedule.
pub(crate) fn sample_frame(
    time: Res<Time<Fixed>>,
    transforms: Query<&Transform, Allow<Disabled>>,
    mut tracks: ResMut<Tracks>,
    mut changes: ResMut<Changes>,
) {
    let (start, end) = (tracks.frame_end, (time.elapsed() + time.overstep()).as_secs_f64());
    let length = (end - start).max(0.0);
    tracks.frame_end = end;
    tracks.long_frame = length.max(tracks.long_frame * (1.0 - length / FRAME_MEMORY));
    if tracks.all.values().all(|track| track.frames.is_empty()) {
        tracks.replayed = time.elapsed_secs_f64() - REPLAY_DELAY * length;
    }
    for (&entity, track) in &mut tracks.all {
        let Ok(&transform) = transforms.get(entity) else { continue };
        let moved = !transform.is_identical(&track.given);
        if moved && length == 0.0 {
            // Time stands still, as it does in a paused game's editor.
            changes.note(entity, Change::Teleported);
            track.restart(transform);
        } else if length > 0.0 && (moved || !track.frames.is_empty()) {
            if track.frames.is_empty() {
                track.frames.push_back((start, track.given));
            }
            track.frames.push_back((end, transform));
            track.given = transform;
        }
    }
}

pub(crate) fn advance_tracks(
    time: Res<Time<Fixed>>,
    transforms: Query<&Transform, Allow<Disabled>>,
    mut tracks: ResMut<Tracks>,
    mut changes: ResMut<Changes>,
) {
    let step = time.delta_secs_f64();
    let is_behind = time.elapsed_secs_f64() - step - tracks.replayed > LONGEST_DELAY * tracks.long_frame;
    let replayed = (tracks.replayed + step * if is_behind { CATCH_UP } else { 1.0 }).min(tracks.frame_end);
    tracks.replayed = replayed;
    for (&entity, track) in &mut tracks.all {
        let Ok(&transform) = transforms.get(entity) else { continue };
        track.previous = track.current;
        if transform.is_identical(&track.given) {
            track.replay(replayed);
        } else {
            (track.given, track.current) = (transform, transform);
            track.frames.clear();
        }
        if !track.current.is_identical(&track.previous) {
            changes.note(entity, Change::Moved);
        }
    }
}

pub(crate) fn restart_tracks(
    changes: Res<Changes>,
    transforms: Query<&Transform, Allow<Disabled>>,
    mut tracks: ResMut<Tracks>,
) {
    for (entity, _) in changes.affected().filter(|&(_, change)| change == Change::Teleported) {
        if let (Some(track), Ok(&transform)) = (tracks.all.get_mut(&entity), transforms.get(entity)) {
            track.restart(transform);
        }
    }
}

/// Puts the interpolated values in place of the game's, for Bevy to propagate.
pub(crate) fn show_tracks(
    time: Res<Time<Fixed>>,
    mut transforms: Query<&mut Transform, Allow<Disabled>>,
    mut tracks: ResMut<Tracks>,
) {
    tracks.all.retain(|&entity, track| {
        let Ok(mut transform) = transforms.get_mut(entity) else { return false };
        let shown = if track.needed { blend(track.previous, track.current, alpha(&time)) } else { *transform };
        if !shown.is_identical(&track.shown) {
            transform.set_changed();
        }
        track.shown = shown;
        track.hidden = Some(std::mem::replace(transform.bypass_change_detection(), shown));
        track.needed
    });
}

/// Gives the game its own values back.
pub(crate) fn hide_tracks(mut transforms: Query<&mut Transform, Allow<Disabled>>, mut tracks: ResMut<Tracks>) {
    for (&entity, track) in &mut tracks.all {
        if let (Some(hidden), Ok(mut transform)) = (track.hidden.take(), transforms.get_mut(entity))
            && transform.is_identical(&track.shown)
        {
            *transform.bypass_change_detection() = hidden;
        }
    }
}
