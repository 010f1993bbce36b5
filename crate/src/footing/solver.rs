//! One step of footing, from an animated pose to a corrected one.

use super::blend::{Blend, Pace};
use super::character_motion::{CharacterMotion, Travel};
use super::foot::{Cue, Foot, Moment, Reach};
use super::ground::{Flight, Ground, MOST_TILT, gradient};
use super::pelvis::Pelvis;
use super::rig::{Analysis, MOST_LEGS};
use super::transform::{fade, ground_joint, level, mix};
use super::{Role, Stages, Transform};
use glam::Vec3;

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
    /// Whether the pose may hold more than the blend does, so that the feet are read from the joints.
    pub foreign: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub stages: Stages,
    pub travel: Travel,
    pub feet: Vec<Foot>,
    /// The joints that the solver reads, in model space.
    pub placed: Vec<Transform>,
    /// The ground's rise along the way, and to the right.
    pub rise: f32,
    pub across: f32,
    pub flight: Option<Flight>,
    /// Metres until stairs are looked for again.
    until_survey: f32,
    pelvis: Pelvis,
}

impl Solver {
    pub fn new(rig: &Analysis) -> Self {
        Self {
            stages: Stages::ALL,
            travel: Travel::default(),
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
    pub fn sense(&mut self, body: &CharacterMotion, ground: &mut Ground, leg: f32, dt: f32) {
        self.travel.update(body, ground, leg, dt);
        if self.travel.fresh {
            self.feet.fill(Foot::default());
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
        let across =
            body.ground_normal.map_or(0.0, |normal| gradient(body.root.rotation.conjugate() * normal, Vec3::X));
        let share = fade(dt, SLOPE_HALF_LIFE);
        self.rise = mix(self.rise, rise.clamp(-MOST_TILT, MOST_TILT), share);
        self.across = mix(self.across, across.clamp(-MOST_TILT, MOST_TILT), 0.5 * share);
    }

    pub fn solve(&mut self, body: &CharacterMotion, ground: &mut Ground, animated: Animated, dt: f32) {
        let Animated { blend, pace, local, foreign } = animated;
        let (rig, size) = (blend.rig, blend.size);
        let placement = rig.placement_at(size);
        for &(joint, bone) in rig.bones.iter().filter(|_| self.stages.legs) {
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
        place(rig, &placement, local, &mut self.placed);
        let now = Moment {
            body,
            travel: &self.travel,
            stages: self.stages,
            dt,
            size,
            leg: rig.leg * size,
            striding: pace.striding,
            plane: ground_joint(blend.plane()),
            rise: self.rise,
        };

        let count = self.feet.len();
        let mut cues: [Cue; MOST_LEGS] = core::array::from_fn(|index| Cue::blank(index, &rig.limbs[index % count]));
        for cue in &mut cues[..count] {
            let baked = blend.foot(cue.index, 0.0);
            (cue.beat, cue.planted_pitch) = (blend.beat(cue.index, pace), baked.pitch);
            let [landing, lift] =
                [cue.beat.until_landing, cue.beat.until_lift].map(|time| blend.foot(cue.index, time.max(0.0)));
            (cue.landing_pitch, cue.hip_rise) = (landing.pitch, [landing.hip - baked.hip, lift.hip - baked.hip]);
            cue.animated = if foreign { cue.limb.read(&self.placed, &now.plane, size) } else { baked };
            cue.partner = self.feet.get(cue.index ^ 1).and_then(Foot::plant);
        }
        let cues = &mut cues[..count];
        for (foot, cue) in self.feet.iter_mut().zip(&*cues) {
            foot.answer(ground, &now, cue);
        }
        for cue in cues.iter_mut() {
            cue.may_step = 2 * self.feet.iter().filter(|foot| foot.is_swinging()).count() < count;
            cue.partner = self.feet.get(cue.index ^ 1).and_then(Foot::plant);
            self.feet[cue.index].advance(ground, &now, cue);
        }

        let lacks_crouch = body.crouching
            && !foreign
            && rig.roles[if pace.striding { Role::CrouchWalk } else { Role::Crouch } as usize].is_none();
        let sink = if lacks_crouch && self.stages.legs {
            (0.6 * (1.0 - body.height / body.full_height) + 0.1) * now.leg
        } else {
            0.0
        };
        let legs = self.feet.iter().zip(&*cues).map(|(foot, cue)| (foot, cue, Reach::new(cue.limb, &self.placed)));
        self.pelvis.update(&now, legs, sink);
        for &joint in &rig.carriers {
            let parent = rig.parents[joint].map_or(placement, |parent| self.placed[parent]);
            let placed = self.placed[joint];
            local[joint].translation += parent.local_vector(self.pelvis.moved(placed.translation) - placed.translation);
            local[joint].rotation = parent.local_rotation(self.pelvis.turn() * placed.rotation);
        }
        place(rig, &placement, local, &mut self.placed);

        if self.stages.legs {
            for (foot, cue) in self.feet.iter_mut().zip(&*cues) {
                foot.place(ground, &now, cue, rig, &self.placed, local);
            }
            place(rig, &placement, local, &mut self.placed);
            rig.follow_legs(&placement, &self.placed, local);
        }
        if ground.marks.is_some() {
            self.feet.iter().zip(&*cues).for_each(|(foot, cue)| foot.draw(ground, &now, cue));
        }
    }

    /// How far the plants have been moved along the way, on average.
    pub fn lead(&self) -> f32 {
        self.feet.iter().map(|foot| foot.displacement().dot(self.travel.direction())).sum::<f32>()
            / self.feet.len() as f32
    }

    /// Whether the first foot is the one that is further along the way.
    pub fn first_foot_leads(&self) -> bool {
        let along = |leg: usize| {
            self.feet.get(leg).and_then(Foot::plant).map_or(f32::MIN, |plant| level(plant).dot(self.travel.direction()))
        };
        let swings = |leg: usize| self.feet.get(leg).is_some_and(Foot::is_swinging);
        if swings(0) == swings(1) { along(0) >= along(1) } else { swings(1) }
    }
}

/// Takes the joints that the solver reads from their parents' spaces to the model's.
pub(crate) fn place(rig: &Analysis, placement: &Transform, local: &[Transform], placed: &mut [Transform]) {
    for &joint in &rig.solved {
        placed[joint] = rig.parents[joint].map_or(placement, |parent| &placed[parent]).then(&local[joint]);
    }
    rig.tie_feet(placed);
}
