//! One character's footing: what plays, the poses of the last two steps, and what users read of them.

use super::animator::{Animator, Situation};
use super::blend::{Blend, Layer, Pace};
use super::character_motion::CharacterMotion;
use super::detail::{Detail, Schedule};
use super::footsteps::{Footstep, Footsteps};
use super::ground::{Ground, Patch, Root};
use super::inertia::Inertia;
use super::marks::Mark;
use super::math::{level, mix, tidy, wrap, wrap_signed};
use super::prefetch::prefetch;
use super::rig::FITTED_HEIGHT;
use super::skeleton_pose::{SkeletonPose, locate};
use super::solver::{Animated, Scratch, Solver};
use super::trs::Trs;
use super::vectors::Vec3;
use super::{LegJoints, Playing, Rig, Role, Stages, Transform};
use crate::character::MovementMode;
use crate::collision::CollisionWorld;
use crate::collision::changes::Changes;
use crate::error::Error;
use crate::math::Pose;
use core::mem::take;
use glam::{DVec3, Mat4};

/// Seconds. Speeds are found by dividing by a step, and after a long pause nothing is left to blend from.
const STEP_RANGE: (f32, f32) = (1e-4, 0.25);
/// The triangles that are copied for the feet: those on the next seconds of the way, but at most so many leg lengths of
/// it, and those within so many leg lengths of that.
const PATCH_TIME: f32 = 0.75;
const PATCH_AHEAD: f32 = 4.0;
const PATCH_AROUND: f32 = 1.3;

/// A rig that stands and walks on a character's ground. [`World::add_footing`](crate::World::add_footing) makes one.
#[derive(Clone, Debug)]
pub struct Footing {
    rig: Rig,
    solver: Solver,
    animator: Animator,
    layers: Vec<Layer>,
    /// The layers of the frame before, from which another engine's rates are found.
    last_layers: Vec<Layer>,
    inertia: Inertia,
    /// Every joint against its parent, after the last step and the one before.
    current: Vec<Trs>,
    previous: Vec<Trs>,
    /// The model's frame that `current` was made in.
    root: Root,
    size: f32,
    /// Whether another engine supplies the poses.
    foreign: bool,
    schedule: Schedule,
    patch: Patch,
    marks: Option<Vec<Mark>>,
    footsteps: Footsteps,
    /// While a rollback repeats steps: how many are left, and the footing as it was before the first.
    repeating: Option<(u32, Box<Footing>)>,
}

/// A leg in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The top of the thigh.
    pub hip: DVec3,
    /// The top of the shin.
    pub knee: DVec3,
    /// The bottom of the shin.
    pub ankle: DVec3,
    /// The back of the sole.
    pub heel: DVec3,
    /// The front of the sole.
    pub toe: DVec3,
    /// Whether the foot stands. It may be rolling over its heel or its toe.
    pub planted: bool,
}

/// An arm in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arm {
    /// The top of the upper arm.
    pub shoulder: DVec3,
    /// The top of the forearm.
    pub elbow: DVec3,
    /// The bottom of the forearm.
    pub wrist: DVec3,
    /// Whether the hand is on a ledge or a ladder.
    pub holding: bool,
}

impl Footing {
    pub(crate) fn new(rig: Rig, collision: &CollisionWorld, scratch: &mut Scratch, body: &CharacterMotion) -> Self {
        scratch.poses.make_room(rig.0.rest.len());
        let mut footing = Self {
            solver: Solver::new(&rig.0),
            animator: Animator::default(),
            layers: Vec::with_capacity(Role::ALL.len()),
            last_layers: Vec::with_capacity(Role::ALL.len()),
            inertia: Inertia::new(&rig.0),
            current: rig.0.rest.clone(),
            previous: rig.0.rest.clone(),
            root: Root::new(&body.root),
            size: 1.0,
            foreign: false,
            schedule: Schedule::NEW,
            patch: Patch::default(),
            marks: None,
            footsteps: Footsteps::new(),
            repeating: None,
            rig,
        };
        footing.animate(collision, scratch, body, 1.0 / 60.0);
        footing
    }

    /// The rig that it moves.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The stages that run.
    pub fn stages(&self) -> Stages {
        self.solver.stages
    }

    /// Switches stages on and off, from the next step.
    pub fn set_stages(&mut self, stages: Stages) {
        self.solver.stages = stages;
    }

    /// How much work it does.
    pub fn detail(&self) -> Detail {
        self.schedule.detail
    }

    /// Sets how much work it does. The pose goes over to the new level in about a third of a second.
    pub fn set_detail(&mut self, detail: Detail) {
        self.schedule.detail = detail;
    }

    /// Any joint of the last pose, in model space.
    #[inline(never)]
    fn locate(&self, joint: usize) -> Trs {
        locate(&self.rig.0, &self.rig.0.placement_at(self.size), &self.current, Some(joint))
    }

    /// The joint that the legs fork from, in world space.
    pub fn pelvis(&self) -> Pose {
        let pelvis = self.locate(self.rig.0.pelvis);
        Pose::new(self.root.to_world(pelvis.translation), tidy(self.root.rotation * pelvis.rotation).into())
    }

    /// The legs, in the order of [`Rig::legs`]. Below [`Detail::Full`] they are as of the last pose that was made.
    pub fn legs(&self) -> impl Iterator<Item = Leg> {
        let at = |joint: usize, point: Vec3| {
            let placed = self.solver.placed.get(joint).copied().unwrap_or_else(|| self.locate(joint));
            self.root.to_world(placed.point(point))
        };
        self.rig.0.limbs.iter().zip(&self.solver.feet).map(move |(limb, foot)| {
            let (LegJoints { hip, knee, ankle, .. }, [heel, toe]) = (limb.joints, limb.ends);
            let (hip, knee, ankle) = (at(hip, Vec3::ZERO), at(knee, Vec3::ZERO), at(ankle, Vec3::ZERO));
            Leg { hip, knee, ankle, heel: at(heel.0, heel.1), toe: at(toe.0, toe.1), planted: foot.planted }
        })
    }

    /// The left arm and the right, or none if the rig is not a biped with arms.
    pub fn arms(&self) -> impl Iterator<Item = Arm> {
        self.rig.0.upper.arms.iter().flatten().zip(self.solver.holding).map(|(arm, holding)| {
            let [shoulder, elbow, wrist] = arm.joints.map(|joint| self.root.to_world(self.locate(joint).translation));
            Arm { shoulder, elbow, wrist, holding }
        })
    }

    /// Takes the footsteps since the last call, oldest first. Beyond 32 the oldest are dropped.
    pub fn drain_footsteps(&mut self) -> impl Iterator<Item = Footstep> {
        self.footsteps.waiting.drain(..)
    }

    /// Fills `out` with a matrix for each joint, from its own space to the frame of
    /// [`Character::pose`](crate::Character::pose) at the same `alpha`.
    pub fn pose(&self, alpha: f32, out: &mut [Mat4]) {
        let placement = self.placement().matrix();
        for (joint, local) in self.interpolated(alpha).enumerate().take(out.len()) {
            out[joint] = self.rig.0.parents[joint].map_or(placement, |parent| out[parent]) * local.matrix();
        }
    }

    /// Fills `out` with each joint against its parent, in the rig's own units.
    pub fn local_pose(&self, alpha: f32, out: &mut [Transform]) {
        out.iter_mut().zip(self.interpolated(alpha)).for_each(|(out, local)| *out = local);
    }

    fn interpolated(&self, alpha: f32) -> impl Iterator<Item = Transform> {
        let alpha =
            if self.foreign { 1.0 } else { self.schedule.share(if alpha < 1.0 { alpha.max(0.0) } else { 1.0 }) };
        self.previous
            .iter()
            .zip(&self.current[..self.rig.joint_count()])
            .map(move |(previous, current)| previous.lerp(current, alpha).to_public())
    }

    /// From the rig's own space to the frame of [`Character::pose`](crate::Character::pose). It changes only with the
    /// character's height.
    pub fn placement(&self) -> Transform {
        self.rig.0.placement_at(self.size).to_public()
    }

    /// The rig's clips that made the last pose.
    pub fn playing(&self) -> impl Iterator<Item = Playing> {
        let playing = |layer: &Layer| {
            Some(Playing::new(layer.motion, self.rig.clip(layer.motion)?.start + layer.time, layer.weight))
        };
        self.layers.iter().filter_map(playing)
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn set_tracing(&mut self, tracing: bool) {
        self.marks = tracing.then(|| self.marks.take().unwrap_or_default());
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn marks(&self) -> &[Mark] {
        self.marks.as_deref().unwrap_or_default()
    }

    /// Animates the rig for one step, unless another engine does. `turn` is as for [`Schedule::tick`].
    #[inline(always)]
    pub(crate) fn step(
        &mut self,
        collision: &CollisionWorld,
        scratch: &mut Scratch,
        body: impl FnOnce() -> CharacterMotion,
        dt: f32,
        turn: u32,
    ) {
        if !self.foreign {
            if let Some(dt) = self.schedule.tick(dt, turn) {
                self.animate(collision, scratch, &body(), dt);
            }
            self.count_repeated_step();
        }
    }

    /// Asks for the memory that its next step will begin with.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(self);
    }

    #[inline(never)]
    fn animate(&mut self, collision: &CollisionWorld, scratch: &mut Scratch, body: &CharacterMotion, dt: f32) {
        prefetch(&*self.layers);
        prefetch(&*self.solver.feet);
        prefetch(&*self.previous);
        self.inertia.prefetch();
        self.patch.prefetch();
        core::mem::swap(&mut self.previous, &mut self.current);
        self.current.copy_from_slice(&self.rig.0.rest);
        self.update(collision, scratch, body, Root::new(&body.root), dt);
        if self.solver.travel.fresh {
            self.previous.copy_from_slice(&self.current);
        }
    }

    /// Takes in the colliders that the game has changed.
    pub(crate) fn notice(&mut self, changes: &Changes) {
        self.patch.notice(changes);
        self.repeating.iter_mut().for_each(|(_, before)| before.patch.notice(changes));
    }

    /// Notes that the world has gone back by some steps, which it may now repeat. `None` is any other restore.
    pub(crate) fn rewind(&mut self, steps: Option<u32>) {
        let (left, before) = self.repeating.take().unzip();
        let left = steps.map_or(0, |steps| steps + left.unwrap_or(0));
        if left > 0 && !self.foreign {
            // The patch decides the last bits of a pose, so it stays with the footing that is to go on.
            let mut before = before.unwrap_or_else(|| Box::new(Self { patch: take(&mut self.patch), ..self.clone() }));
            before.patch.doubt();
            self.repeating = Some((left, before));
        }
        self.patch.doubt();
    }

    /// Repeated steps are animated, since a game may show them. But once the world is back where it was, the stride
    /// goes on from where it was too, unless the body has ended somewhere else.
    fn count_repeated_step(&mut self) {
        let Some((left, _)) = &mut self.repeating else { return };
        *left -= 1;
        if let Some((_, mut before)) = self.repeating.take_if(|repeating| repeating.0 == 0)
            && before.root.position.distance(self.root.position) < f64::from(self.rig.0.leg * self.size)
        {
            (before.solver.stages, before.schedule.detail) = (self.solver.stages, self.schedule.detail);
            core::mem::swap(&mut before.footsteps.waiting, &mut self.footsteps.waiting);
            core::mem::swap(&mut before.marks, &mut self.marks);
            *self = *before;
        }
    }

    /// Corrects another engine's pose. `body` is as it is drawn, `alpha` of the way through the last step.
    pub(crate) fn correct(
        &mut self,
        (collision, scratch): (&CollisionWorld, &mut Scratch),
        body: &CharacterMotion,
        pose: &mut [Transform],
        playing: &[Playing],
        elapsed: f32,
        alpha: f32,
    ) -> Result<(), Error> {
        self.check(pose, playing, elapsed, alpha)?;
        self.foreign = true;
        self.take_layers(playing, elapsed);
        self.current.copy_from_slice(&self.rig.0.rest);
        for (own, given) in self.current.iter_mut().zip(&*pose) {
            *own = Trs::from_public(given);
        }
        self.remove_root_motion(&mut scratch.poses.placed);
        // The scene is as it is at the end of the step, so the body is carried there by its platform.
        let platform =
            body.ground_collider.and_then(|collider| collision.previous_pose(collider).zip(collision.pose(collider)));
        let root = Root::new(&body.root);
        let ahead = platform.map_or(root, |(before, after)| root.inside(&before.lerp(after, alpha)).outside(&after));
        self.update(collision, scratch, body, ahead, elapsed);
        let own = self.rig.0.solved.iter().take_while(|&&joint| joint < self.rig.joint_count());
        own.for_each(|&joint| pose[joint] = self.current[joint].to_public());
        for pivot in
            self.rig.0.overhangs.iter().filter_map(|part| part.pivot).filter(|_| self.solver.clearance.is_active)
        {
            pose[pivot] = self.current[pivot].to_public();
        }
        if self.solver.moved_upper_body() {
            self.rig.0.upper.joints().for_each(|joint| pose[joint] = self.current[joint].to_public());
        }
        Ok(())
    }

    fn check(&self, pose: &[Transform], playing: &[Playing], elapsed: f32, alpha: f32) -> Result<(), Error> {
        let is_usable = |clip: &Playing| {
            clip.clip < self.rig.clip_count() && clip.time.abs() < 1e9 && (0.0..1e9).contains(&clip.weight)
        };
        let (field, accepted) = match () {
            () if pose.len() != self.rig.joint_count() => ("pose", "one transform for each of the rig's joints"),
            () if !pose.iter().all(Transform::is_usable) => ("pose", "finite, with rotations that are not zero"),
            () if !playing.iter().all(is_usable) => {
                ("playing", "indices of the rig's clips, with finite times and weights from 0")
            }
            () if !(0.0..f32::INFINITY).contains(&elapsed) => ("elapsed", "a finite number of seconds from 0"),
            () if !(0.0..=1.0).contains(&alpha) => ("alpha", "a number from 0 to 1"),
            () => return Ok(()),
        };
        Err(Error::invalid(field, accepted))
    }

    fn take_layers(&mut self, playing: &[Playing], elapsed: f32) {
        core::mem::swap(&mut self.layers, &mut self.last_layers);
        self.layers.clear();
        for clip in playing.iter().filter(|clip| clip.weight > 0.0) {
            let motion = &self.rig.0.motions[clip.clip];
            let period = motion.start.max(0.0) + motion.duration;
            let time = (wrap(clip.time - motion.start.min(0.0), period) - motion.start.max(0.0)).max(0.0);
            let rate = self.last_layers.iter().find(|last| last.motion == clip.clip).map_or(1.0, |last| {
                let rate = wrap_signed(time - last.time, motion.duration) / elapsed;
                // A clip that holds its first key, or is set to another time, has not changed its rate.
                if rate.abs() < 20.0 && time > 0.0 && last.time > 0.0 { mix(last.rate, rate, 0.5) } else { last.rate }
            });
            self.layers.push(Layer { motion: clip.clip, time, weight: clip.weight, rate });
        }
        if self.layers.is_empty() {
            let idle = self.rig.0.roles[Role::Idle as usize];
            self.layers.extend(idle.map(|motion| Layer { motion, time: 0.0, weight: 1.0, rate: 1.0 }));
        }
    }

    /// Takes the playing clips' root motion out of another engine's pose, unless the engine has done so.
    fn remove_root_motion(&mut self, placed: &mut [Trs]) {
        let rig = &*self.rig.0;
        normalise(&mut self.layers);
        let travel = |layer: &Layer| {
            rig.motions[layer.motion].travel * layer.weight * layer.time / rig.motions[layer.motion].duration
        };
        let travel: Vec3 = self.layers.iter().map(travel).sum();
        if travel == Vec3::ZERO {
            return;
        }
        SkeletonPose { rig, placement: rig.placement, local: &mut self.current, placed }.place();
        let moved = rig.limbs.iter().map(|limb| level(placed[limb.joints.hip].translation - limb.hip)).sum::<Vec3>();
        if moved.dot(travel) > 0.5 * travel.length_squared() * rig.limbs.len() as f32 {
            for &joint in &rig.carriers {
                let parent = rig.parents[joint].map_or(rig.placement, |parent| placed[parent]);
                self.current[joint].translation -= parent.local_vector(travel);
            }
        }
    }

    /// `frame` is the model's frame against the scene as it is now.
    #[inline(never)]
    fn update(
        &mut self,
        collision: &CollisionWorld,
        scratch: &mut Scratch,
        body: &CharacterMotion,
        frame: Root,
        dt: f32,
    ) {
        let (rig, dt) = (&*self.rig.0, dt.clamp(STEP_RANGE.0, STEP_RANGE.1));
        (self.root, self.size) =
            (Root::new(&body.root), if rig.fitted { body.full_height / FITTED_HEIGHT } else { 1.0 });
        self.marks.iter_mut().for_each(Vec::clear);
        let (solver, leg) = (&mut self.solver, rig.leg * self.size);
        self.patch.begin_step(collision);
        let mut ground = Ground {
            collision,
            root: frame,
            mask: body.mask,
            slice: &mut scratch.slice,
            patch: &mut self.patch,
            ahead: solver.travel.velocity * (PATCH_AHEAD * leg / solver.travel.speed).min(PATCH_TIME),
            around: PATCH_AROUND * leg,
            marks: self.marks.as_mut(),
        };
        let placement = self.schedule.fade(dt);
        // Without a clip for it, a dash is a fast run or a fall.
        let runs = body.mode == MovementMode::Dash && (self.foreign || rig.roles[Role::Dash as usize].is_none());
        let body = &CharacterMotion { mode: if runs { MovementMode::Manual } else { body.mode }, ..*body };
        solver.sense(body, &mut ground, leg, self.foreign, dt);

        let mut cut = None;
        if !self.foreign {
            let stages = solver.stages;
            let now = Situation {
                body,
                travel: &solver.travel,
                warp: &solver.warp,
                climbed: solver.holds.phase,
                rise: solver.rise,
                across: solver.across,
                flight: solver.flight,
                lead: if solver.flight.is_some() { solver.lead() } else { 0.0 },
                size: self.size,
                use_slopes: stages.slopes,
                free_stride: stages.prediction && stages.locking && stages.legs && placement > 0.0,
                first_leg_stays: self.animator.striding || solver.first_foot_stays(),
            };
            cut = self.animator.update(rig, &now, dt, &mut self.layers);
            normalise(&mut self.layers);
        }
        let blend = Blend { rig, layers: &self.layers, size: self.size };
        let speed = solver.travel.speed * (1.0 + solver.rise * solver.rise).sqrt() / leg;
        let pace = if self.foreign {
            let moves = self.layers.iter().any(|layer| rig.motions[layer.motion].is_gait() && layer.rate.abs() > 0.05);
            Pace {
                striding: moves && blend.gait_weight() > if speed > 0.15 { 0.05 } else { 0.5 },
                speed,
                rise: 0.0,
                walking: 0.0,
            }
        } else {
            self.inertia.update(&blend, cut, solver.travel.fresh, dt);
            rig.apply(&self.inertia.values, &mut self.current);
            let walking = if solver.stages.locking { self.animator.walking } else { 0.0 };
            Pace { striding: self.animator.striding && blend.gait_weight() > 0.0, speed, rise: solver.rise, walking }
        };
        let (foreign, inertial, sink) = (self.foreign, self.inertia.is_active(), self.animator.sink);
        solver.solve(
            body,
            &mut ground,
            &mut scratch.poses,
            Animated { blend, pace, local: &mut self.current, foreign, inertial, sink, placement },
            dt,
        );
        self.footsteps.record(solver, &ground, leg, self.repeating.is_some(), dt);
    }
}

fn normalise(layers: &mut [Layer]) {
    let total: f32 = layers.iter().map(|layer| layer.weight).sum();
    layers.iter_mut().for_each(|layer| layer.weight /= total);
}
