//! One step of footing, from an animated pose to a corrected one.

use super::blend::{Blend, Pace};
use super::carriage::{Bearing, Carriage};
use super::character_motion::{CharacterMotion, Travel};
use super::foot::{Cue, Foot, Moment, Reach};
use super::ground::{Flight, Ground, MOST_TILT, gradient};
use super::holds::{Climber, Holds, Wall};
use super::pelvis::Pelvis;
use super::rig::{Analysis, MOST_LEGS};
use super::skeleton_pose::SkeletonPose;
use super::transform::{fade, ground_joint, mix, yawed};
use super::warp::Warp;
use super::{Role, Stages, Transform};
use core::mem::take;
use glam::{Quat, Vec3};

/// Seconds, of the slope that the clips are blended for.
const SLOPE_HALF_LIFE: f32 = 0.08;
/// Leg lengths of travel between looks for stairs.
const SURVEY_INTERVAL: f32 = 0.3;

/// An animated pose, and how it came about.
pub(crate) struct Animated<'a> {
    pub blend: Blend<'a>,
    pub pace: Pace,
    /// Every joint against its parent. It is corrected in place.
    pub local: &'a mut [Transform],
    /// Whether another engine made it, and whether a cut still shows in it. Either way it holds more than the blend
    /// does, so that the feet are read from the joints.
    pub foreign: bool,
    pub inertial: bool,
    /// Leg lengths that the hips are to sink.
    pub sink: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub stages: Stages,
    pub travel: Travel,
    pub warp: Warp,
    pub feet: Vec<Foot>,
    pub holds: Holds,
    /// Whether each hand is on its hold.
    pub holding: [bool; 2],
    /// The joints that the solver reads, in model space.
    pub placed: Vec<Transform>,
    /// The ground's rise along the way, and to the right of the hips.
    pub rise: f32,
    pub across: f32,
    pub flight: Option<Flight>,
    /// Metres until stairs are looked for again.
    until_survey: f32,
    pelvis: Pelvis,
    carriage: Carriage,
}

impl Solver {
    pub fn new(rig: &Analysis) -> Self {
        Self {
            stages: Stages::ALL,
            travel: Travel::default(),
            warp: Warp::default(),
            holds: Holds::default(),
            holding: [false; 2],
            carriage: Carriage::default(),
            feet: vec![Foot::default(); rig.limbs.len()],
            placed: rig.rest.clone(),
            rise: 0.0,
            across: 0.0,
            flight: None,
            until_survey: 0.0,
            pelvis: Pelvis::default(),
        }
    }

    /// Finds how the body has moved, and the slope that it is on. The clips are chosen by that.
    pub fn sense(&mut self, body: &CharacterMotion, ground: &mut Ground, leg: f32, foreign: bool, dt: f32) {
        self.travel.update(body, ground, leg, dt);
        self.warp.sense(body, &self.travel, foreign, dt);
        if self.travel.fresh {
            self.feet.fill(Foot::default());
            self.holds = Holds::default();
            (self.pelvis, self.rise, self.across) = (Pelvis::default(), 0.0, 0.0);
        }
        self.feet.iter_mut().for_each(|foot| foot.follow(ground, dt));

        let travel = &self.travel;
        self.until_survey -= if travel.supported { travel.speed * dt } else { 0.0 };
        if self.until_survey < 0.0 {
            self.flight = Flight::find(ground, travel.direction(), travel.speed, leg, body.step_height);
            self.until_survey = SURVEY_INTERVAL * leg;
        }
        let rises = self.feet.iter().filter_map(|foot| foot.rise(travel.direction(), leg));
        let (sum, count) = rises.fold((0.0, 0.0), |(sum, count), rise| (sum + rise, count + 1.0));
        let rise = if count > 0.0 { sum / count } else { travel.climb / travel.speed.max(0.5 * leg) };
        let right = yawed(self.warp.hips) * Vec3::X;
        let across = body.ground_normal.map_or(0.0, |normal| gradient(body.root.rotation.conjugate() * normal, right));
        let share = fade(dt, SLOPE_HALF_LIFE);
        self.rise = mix(self.rise, rise.clamp(-MOST_TILT, MOST_TILT), share);
        self.across = mix(self.across, across.clamp(-MOST_TILT, MOST_TILT), 0.5 * share);
    }

    pub fn solve(&mut self, body: &CharacterMotion, ground: &mut Ground, animated: Animated, dt: f32) {
        let Animated { blend, pace, local, foreign, inertial, sink } = animated;
        let (rig, size, count) = (blend.rig, blend.size, self.feet.len());
        let Self { stages, travel, warp, feet, holds, holding, placed, pelvis, carriage, .. } = self;
        if stages.legs {
            restore_bones(rig, local);
        }
        let mut pose = SkeletonPose { rig, placement: rig.placement_at(size), local, placed };
        pose.place();

        let mut cues: [Cue; MOST_LEGS] = core::array::from_fn(|index| Cue::blank(index, &rig.limbs[index % count]));
        let (cues, mut plane) = (&mut cues[..count], ground_joint(blend.plane()));
        for cue in cues.iter_mut() {
            cue.take_from(&blend, pace);
            if (foreign || inertial) && (travel.supported || carriage.is_pushing_off()) {
                cue.animated = cue.limb.read(pose.placed, &plane, size);
                cue.planted_pitch = if foreign { cue.planted_pitch } else { cue.animated.pitch };
            }
        }

        let track = cues.get(1).map_or(0.0, |right| right.beat.place.x - cues[0].beat.place.x).abs();
        warp.update(travel, &blend, pace.striding, track, dt);
        let arms = rig.upper.arms.as_ref().filter(|_| stages.legs);
        let wall = arms.and_then(|_| Wall::find(ground, body));
        let (hips, shoulders) = (pose.hips(), if body.is_off_its_feet() { pose.chest() } else { Vec3::ZERO });
        carriage.update(&Bearing { rig, body, travel, wall: wall.as_ref(), size, hips, shoulders, foreign }, dt);
        if warp.hips != 0.0 {
            plane.rotation = yawed(warp.hips) * plane.rotation;
            pose.carry(Vec3::ZERO, yawed(warp.hips), Vec3::ZERO);
            pose.twist(-warp.hips);
        }
        let (hips, mut turn, mut shift) = (pose.hips(), Quat::IDENTITY, Vec3::ZERO);
        if !carriage.is_neutral() && stages.legs {
            (turn, shift) = (carriage.turn(), carriage.shift(rig.leg * size));
            // On the ground only the hips are read before the pelvis moves, so the joints are carried once, with it.
            if !travel.supported || holds.is_active() {
                pose.carry(hips, take(&mut turn), take(&mut shift));
            }
        }
        let now = Moment {
            body,
            travel,
            warp,
            stages: *stages,
            dt,
            size,
            leg: rig.leg * size,
            striding: pace.striding,
            pushing_off: carriage.is_pushing_off(),
            plane,
            rise: self.rise,
        };
        for cue in cues.iter_mut() {
            cue.warp(warp);
            if !travel.supported {
                // Off the ground, the feet go with the body.
                cue.animated = cue.limb.read(pose.placed, &plane, size);
            }
        }
        if let Some(arms) = arms.filter(|_| wall.is_some() || holds.is_active()) {
            let roots = [arms[0].joints[0], arms[1].joints[0], rig.limbs[0].joints.hip, rig.limbs[1].joints.hip];
            let roots = roots.map(|joint| pose.locate(joint).translation);
            holds.update(ground, &now, wall, &Climber { roots, arm: rig.upper.arm_length() * size });
            cues.iter_mut().for_each(|cue| holds.place_foot(&now, cue));
        }

        advance_feet(feet, ground, &now, cues);
        let sink = if stages.legs && !foreign { (sink + crouch(rig, &now)) * now.leg } else { 0.0 };
        let legs = feet.iter().zip(&*cues).map(|(foot, cue)| {
            let mut reach = Reach::new(cue.limb, pose.placed);
            reach.hip = hips + turn * (reach.hip - hips) + shift;
            (foot, cue, reach)
        });
        pelvis.update(&now, legs, sink);
        pose.carry(pelvis.centre - shift, pelvis.turn() * turn, pelvis.offset + shift);

        if stages.legs {
            for (foot, cue) in feet.iter_mut().zip(&*cues) {
                foot.place(ground, &now, cue, rig, pose.placed, pose.local);
            }
            pose.place();
            rig.follow_legs(&pose.placement, pose.placed, pose.local);
        }
        *holding = [false; 2];
        if let Some((arms, wall)) = arms.zip(holds.wall).filter(|_| holds.is_active()) {
            for (side, (arm, hold)) in arms.iter().zip(&holds.limbs).enumerate() {
                holding[side] = pose.reach(side, arm, hold, &wall) && hold.is_taken();
            }
        }
        if ground.marks.is_some() {
            feet.iter().zip(&*cues).for_each(|(foot, cue)| foot.draw(ground, &now, cue));
        }
    }

    /// Whether the last pose had its spine or its arms moved.
    pub fn moved_upper_body(&self) -> bool {
        self.warp.hips != 0.0 || self.holds.is_active()
    }

    /// How far the plants have been moved along the way, on average.
    pub fn lead(&self) -> f32 {
        self.feet.iter().map(|foot| foot.displacement().dot(self.travel.direction())).sum::<f32>()
            / self.feet.len() as f32
    }

    /// Whether the first foot is the one to stay down as a gait starts: the one that is further along the way, but in a
    /// step to the side the one that trails, which would otherwise cross the other.
    pub fn first_foot_stays(&self) -> bool {
        let way = self.travel.direction() * Vec3::new(if self.warp.active { -1.0 } else { 1.0 }, 0.0, 1.0);
        let along = |leg: usize| self.feet.get(leg).and_then(Foot::plant).map_or(f32::MIN, |plant| plant.dot(way));
        let swings = |leg: usize| self.feet.get(leg).is_some_and(Foot::is_swinging);
        if swings(0) == swings(1) { along(0) >= along(1) } else { swings(1) }
    }
}

/// Gives the legs' bones their standing lengths.
fn restore_bones(rig: &Analysis, local: &mut [Transform]) {
    for &(joint, bone) in &rig.bones {
        let is_hip = rig.limbs.iter().any(|limb| limb.joints.hip == joint);
        let translation = if is_hip { local[joint].translation } else { bone.translation };
        // Toes that the solver does not bend are part of a stiff sole.
        let is_stiff = rig
            .limbs
            .iter()
            .any(|limb| limb.joints.toe == Some(joint) && limb.toes.is_none() && limb.sole_joint != joint);
        local[joint] =
            Transform::new(translation, if is_stiff { bone.rotation } else { local[joint].rotation }, bone.scale);
    }
}

/// Answers each foot's question of the last step, and then moves each on.
fn advance_feet(feet: &mut [Foot], ground: &mut Ground, now: &Moment, cues: &mut [Cue]) {
    let count = feet.len();
    for cue in cues.iter_mut() {
        cue.partner = feet.get(cue.index ^ 1).and_then(Foot::plant);
    }
    for (foot, cue) in feet.iter_mut().zip(&*cues) {
        foot.answer(ground, now, cue);
    }
    for turn in 0..count {
        // The foot on the side that the body turns to steps first, which opens the legs.
        let cue = &mut cues[if now.warp.turns_right() && !now.striding { count - 1 - turn } else { turn }];
        cue.may_step = 2 * feet.iter().filter(|foot| foot.is_swinging()).count() < count;
        cue.partner = feet.get(cue.index ^ 1).and_then(Foot::plant);
        feet[cue.index].advance(ground, now, cue);
    }
}

/// Leg lengths that the hips sink in a crouch which the rig has no clip for.
fn crouch(rig: &Analysis, now: &Moment) -> f32 {
    let role = if now.striding { Role::CrouchWalk } else { Role::Crouch };
    let lacks = now.body.crouching && rig.roles[role as usize].is_none();
    if lacks { 0.6 * (1.0 - now.body.height / now.body.full_height) + 0.1 } else { 0.0 }
}
