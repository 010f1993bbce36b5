//! One step of footing, from an animated pose to a corrected one.

use super::blend::{Blend, Pace};
use super::carriage::{Bearing, Carriage};
use super::character_motion::{CharacterMotion, Travel};
use super::clearance::{Clearance, Incline};
use super::foot::{Cue, Foot, Moment, Reach};
use super::ground::{Flight, Ground, MOST_TILT, Slice, gradient};
use super::holds::{Climber, Holds, Wall};
use super::math::{fade, ground_joint, mix, smoothstep, yawed};
use super::pelvis::Pelvis;
use super::rig::{Analysis, MOST_LEGS};
use super::skeleton_pose::SkeletonPose;
use super::trs::Trs;
use super::vectors::{Quat, Vec3};
use super::warp::Warp;
use super::{Role, Stages};
use core::mem::take;

/// Seconds, of the slope that the clips are blended for.
const SLOPE_HALF_LIFE: f32 = 0.08;
/// Leg lengths of travel between looks for stairs, and seconds for a runner who saw only even ground.
const SURVEY_INTERVAL: f32 = 0.3;
const SURVEY_TIME: f32 = 0.1;

/// An animated pose, and how it came about.
pub(crate) struct Animated<'a> {
    pub blend: Blend<'a>,
    pub pace: Pace,
    /// Every joint against its parent. It is corrected in place.
    pub local: &'a mut [Trs],
    /// Whether another engine made it, and whether a cut still shows in it. Either way it holds more than the blend
    /// does, so that the feet are read from the joints.
    pub foreign: bool,
    pub inertial: bool,
    /// Leg lengths that the hips are to sink.
    pub sink: f32,
    /// From 1 for feet that are placed to 0 for the clips alone.
    pub placement: f32,
}

/// Memory that all of a world's footings share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub(super) slice: Slice,
    pub(super) poses: Poses,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Poses {
    /// The joints that the solver reads, in model space.
    pub placed: Vec<Trs>,
    /// The local pose before its feet were placed, while their placement fades.
    bare: Vec<Trs>,
}

impl Poses {
    pub fn make_room(&mut self, joints: usize) {
        for pose in [&mut self.placed, &mut self.bare] {
            pose.resize(joints.max(pose.len()), Trs::IDENTITY);
        }
    }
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
    /// The legs' joints in model space, for a rig whose own joints only follow those that are solved.
    pub placed: Vec<Trs>,
    /// Whether the last pose was the clips' alone.
    pub is_bare: bool,
    /// The ground's rise along the way, and to the right of the hips.
    pub rise: f32,
    pub across: f32,
    pub flight: Option<Flight>,
    /// Metres until stairs are looked for again.
    until_survey: f32,
    pelvis: Pelvis,
    pub clearance: Clearance,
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
            feet: rig.limbs.iter().map(|_| Foot::new()).collect(),
            placed: if rig.has_followers { rig.rest.clone() } else { Vec::new() },
            is_bare: false,
            rise: 0.0,
            across: 0.0,
            flight: None,
            until_survey: 0.0,
            pelvis: Pelvis::default(),
            clearance: Clearance::new(&rig.overhangs),
        }
    }

    /// Finds how the body has moved, and the slope that it is on. The clips are chosen by that.
    #[inline(never)]
    pub fn sense(&mut self, body: &CharacterMotion, ground: &mut Ground, leg: f32, foreign: bool, dt: f32) {
        self.travel.update(body, ground, leg, dt);
        self.warp.sense(body, &self.travel, foreign, dt);
        if self.travel.fresh {
            self.let_go();
            (self.rise, self.across) = (0.0, 0.0);
        }
        self.feet.iter_mut().for_each(|foot| foot.follow(ground, dt));

        let travel = &self.travel;
        self.until_survey -= if travel.supported && !self.is_bare { travel.speed * dt } else { 0.0 };
        if self.until_survey < 0.0 {
            let is_open;
            (self.flight, is_open) = Flight::survey(ground, travel.direction(), travel.speed, leg, body.step_height);
            self.until_survey = (SURVEY_INTERVAL * leg).max(if is_open { SURVEY_TIME * travel.speed } else { 0.0 });
        }
        let rises = self.feet.iter().filter_map(|foot| foot.rise(travel.direction(), leg));
        let (sum, count) = rises.fold((0.0, 0.0), |(sum, count), rise| (sum + rise, count + 1.0));
        let rise = if count > 0.0 { sum / count } else { travel.climb / travel.speed.max(0.5 * leg) };
        let right = if self.warp.hips == 0.0 { Vec3::X } else { yawed(self.warp.hips) * Vec3::X };
        let across = body.ground_normal.map_or(0.0, |normal| gradient(ground.local(normal), right));
        let share = fade(dt, SLOPE_HALF_LIFE);
        self.rise = mix(self.rise, rise.clamp(-MOST_TILT, MOST_TILT), share);
        self.across = mix(self.across, across.clamp(-MOST_TILT, MOST_TILT), 0.5 * share);
    }

    /// Forgets every plant and hold.
    #[inline(never)]
    fn let_go(&mut self) {
        self.feet.iter_mut().for_each(|foot| *foot = Foot::new());
        self.holds.let_go();
        (self.holding, self.pelvis, self.flight) = ([false; 2], Pelvis::default(), None);
    }

    pub(super) fn solve(
        &mut self,
        body: &CharacterMotion,
        ground: &mut Ground,
        poses: &mut Poses,
        animated: Animated,
        dt: f32,
    ) {
        let (blend, count) = (&animated.blend, self.feet.len());
        let cue = |leg: usize| Cue::new(leg.min(count - 1), blend, animated.pace);
        // Filling the cues of eight legs would take as long as solving two.
        let (mut few, mut many);
        let cues: &mut [Cue] = if count <= 2 {
            few = [cue(0), cue(1)];
            &mut few
        } else {
            many = [cue(0); MOST_LEGS];
            (1..count).for_each(|leg| many[leg] = cue(leg));
            &mut many
        };
        self.solve_legs(body, ground, poses, animated, &mut cues[..count], dt);
    }

    #[inline(never)]
    fn solve_legs(
        &mut self,
        body: &CharacterMotion,
        ground: &mut Ground,
        poses: &mut Poses,
        animated: Animated,
        cues: &mut [Cue],
        dt: f32,
    ) {
        let Animated { blend, pace, local, foreign, inertial, sink, placement } = animated;
        let (rig, size) = (blend.rig, blend.size);
        if placement == 0.0 && !self.is_bare {
            self.let_go();
        }
        // Feet that are placed again start from where they hang, as after a fall.
        self.travel.landed |= self.is_bare && self.travel.supported;
        self.is_bare = placement == 0.0;
        let Self { stages, travel, warp, feet, holds, holding, pelvis, carriage, clearance, .. } = self;
        if stages.legs {
            rig.bones.iter().for_each(|bone| bone.restore(&mut local[bone.joint]));
        }
        let placed = if rig.has_followers { &mut self.placed } else { &mut poses.placed };
        let mut pose = SkeletonPose { rig, placement: rig.placement_at(size), local, placed };
        pose.place();

        let mut plane = ground_joint(blend.plane());
        if (foreign || inertial) && (travel.supported || carriage.is_pushing_off()) && !self.is_bare {
            for cue in cues.iter_mut() {
                cue.animated = cue.limb.read(pose.placed, &plane, size);
                cue.planted_pitch = if foreign { cue.planted_pitch } else { cue.animated.pitch };
            }
        }

        let track = cues.get(1).map_or(0.0, |right| right.beat.place.x - cues[0].beat.place.x).abs();
        warp.update(travel, &blend, pace.striding, track, dt);
        let arms = rig.upper.arms.as_ref().filter(|_| stages.legs);
        let wall = arms.and(body.wall).and_then(|_| Wall::find(ground, body));
        let (hips, shoulders) = (pose.hips(), if body.is_off_its_feet() { pose.chest() } else { Vec3::ZERO });
        // Clips that were made for a slope lean into it by themselves.
        let made_for = gradient(plane.rotation * Vec3::Y, travel.direction());
        let climb = if pace.striding { (self.rise - 2.0 * made_for).max(0.0) } else { 0.0 };
        carriage.update(&Bearing { rig, body, travel, wall: wall.as_ref(), size, hips, shoulders, foreign, climb }, dt);
        if warp.hips != 0.0 {
            plane.rotation = yawed(warp.hips) * plane.rotation;
            pose.carry(Vec3::ZERO, yawed(warp.hips), Vec3::ZERO);
            pose.twist(-warp.hips);
        }
        let (hips, mut turn, mut shift) = (pose.hips(), Quat::IDENTITY, Vec3::ZERO);
        if !carriage.is_neutral() && stages.legs {
            (turn, shift) = (carriage.turn(), carriage.shift(rig.leg * size));
            // On the ground only the hips are read before the pelvis moves, so the joints are carried once, with it.
            if !travel.supported || holds.is_active() || placement < 1.0 {
                pose.carry(hips, take(&mut turn), take(&mut shift));
            }
        }
        if self.is_bare {
            return;
        }
        if placement < 1.0 {
            poses.bare[..pose.local.len()].copy_from_slice(pose.local);
        }
        if clearance.is_active {
            let (lean, hips) = (clearance.lean(), Vec3::Y * hips.y + shift);
            (turn, shift) = (lean * turn, shift + lean * hips - hips);
        }
        let now = Moment {
            body,
            travel,
            warp,
            blend: &blend,
            stages: *stages,
            dt,
            size,
            leg: rig.leg * size,
            striding: pace.striding,
            pushing_off: carriage.is_pushing_off(),
            plane,
            plane_normal: plane.rotation * Vec3::Y,
            rise: self.rise,
        };
        for cue in cues.iter_mut() {
            cue.warp(warp);
            if !travel.supported {
                // Off the ground, the feet go with the body.
                cue.animated = cue.limb.read(pose.placed, &plane, size);
            }
            cue.reach = Reach::new(cue.limb, pose.placed);
            cue.reach.hip = hips + turn * (cue.reach.hip - hips) + shift;
        }
        if let Some(arms) = arms.filter(|_| wall.is_some() || holds.is_active()) {
            let roots = [arms[0].joints[0], arms[1].joints[0], rig.limbs[0].joints.hip, rig.limbs[1].joints.hip];
            let roots = roots.map(|joint| pose.locate(joint).translation);
            holds.update(ground, &now, wall, &Climber { roots, arm: rig.upper.arm_length() * size });
            cues.iter_mut().for_each(|cue| holds.place_foot(&now, cue));
        }

        advance_feet(feet, ground, &now, cues);
        if travel.supported {
            ground.keep_lane(travel.direction());
        }
        let sink = if stages.legs && !foreign { (sink + crouch(rig, &now)) * now.leg } else { 0.0 };
        pelvis.update(&now, feet, cues, sink);
        pose.carry(pelvis.centre - shift, pelvis.turn() * turn, pelvis.offset + shift);

        if stages.legs {
            for (foot, cue) in feet.iter_mut().zip(&*cues) {
                foot.place(ground, &now, cue, rig, pose.placed, pose.local);
            }
            if rig.has_followers {
                pose.place();
                rig.follow_legs(&pose.placement, pose.placed, pose.local);
            }
        }
        if !rig.overhangs.is_empty() {
            let across = yawed(warp.hips) * Vec3::X * self.across;
            let gradient = travel.direction() * self.rise + across.flatten(travel.direction());
            let is_on = stages.pelvis && stages.legs && travel.supported;
            let gradient = if is_on { gradient } else { Vec3::ZERO };
            // Feet stand on treads, and nosings are half a riser over the plane of those.
            let mut height = self.flight.map_or(0.0, |flight| flight.riser / 2.0);
            for plant in feet.iter().map(|foot| foot.plant().unwrap_or(foot.track().spot.position)) {
                height += (plant.y - gradient.dot(plant)) / feet.len() as f32;
            }
            clearance.update(&mut pose, &Incline { gradient, height, crouching: is_on && body.crouching }, now.leg, dt);
        }
        *holding = [false; 2];
        if let Some((arms, wall)) = arms.filter(|_| holds.is_active()).and_then(|arms| Some((arms, holds.wall?))) {
            for (side, (arm, hold)) in arms.iter().zip(&holds.limbs).enumerate() {
                holding[side] = pose.reach(side, arm, hold, &wall) && hold.is_taken();
            }
        }
        if placement < 1.0 {
            let weight = smoothstep(0.0, 1.0, placement);
            pose.local.iter_mut().zip(&poses.bare).for_each(|(local, bare)| *local = bare.lerp(local, weight));
        }
        if cfg!(feature = "scenario") && ground.marks.is_some() {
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

/// Answers each foot's question of the last step, and then moves each on.
#[inline(never)]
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
