//! Footing as `web/lib/footing.ts` calls it. Poses travel through scratch in wasm memory, so no call allocates.

mod rig;

pub(crate) use rig::JsRig;
use rig::{JOINT, transform};

use super::core::exchange::{Args, Reply, attempt, id_number, succeeds, update};
use super::core::{RawWorld, character_id};
use crate::footing::{Detail, Playing, Stages, Transform, TwoBone};
use glam::{Mat4, Vec3};
use std::cell::RefCell;
use wasm_bindgen::prelude::wasm_bindgen;

/// Numbers for a playing clip's index, time and weight.
const CLIP: usize = 3;

#[derive(Default)]
struct Scratch {
    numbers: Vec<f32>,
    matrices: Vec<Mat4>,
    pose: Vec<Transform>,
    playing: Vec<Playing>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Scratch {
    /// Writes out `pose`, and gives its address.
    fn reply_pose(&mut self) -> usize {
        self.numbers.resize(JOINT * self.pose.len(), 0.0);
        for (joint, numbers) in self.pose.iter().zip(self.numbers.chunks_exact_mut(JOINT)) {
            joint.translation.write_to_slice(numbers);
            joint.rotation.write_to_slice(&mut numbers[3..]);
            joint.scale.write_to_slice(&mut numbers[7..]);
        }
        self.numbers.as_ptr() as usize
    }
}

/// Makes room for a pose and then the playing clips, for `correctPose`, and gives its address.
#[wasm_bindgen(js_name = poseAddress)]
pub fn pose_address(joints: usize, clips: usize) -> usize {
    SCRATCH.with_borrow_mut(|scratch| {
        scratch.numbers.resize(JOINT * joints + CLIP * clips, 0.0);
        scratch.numbers.as_ptr() as usize
    })
}

/// Takes hip, knee, ankle, target, pole and softness. Replies with knee, ankle and both turns.
#[wasm_bindgen(js_name = solveTwoBone)]
pub fn solve_two_bone() -> bool {
    succeeds(|| {
        let mut args = Args::default();
        let [hip, knee, ankle, target] = [(); 4].map(|()| args.vector().unwrap_or(Vec3::NAN));
        let mut limb = TwoBone { pole: args.vector(), ..TwoBone::new(hip, knee, ankle, target) };
        update(&mut limb.softness, args.number());
        let bent = limb.solve()?;
        Reply::default().vector(bent.knee).vector(bent.ankle).rotation(bent.hip_turn).rotation(bent.knee_turn);
        Ok(())
    })
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(js_name = addFooting)]
    pub fn add_footing(&mut self, id: f64, rig: &JsRig) -> bool {
        succeeds(|| self.world.add_footing(character_id(id), rig.0.clone()))
    }

    #[wasm_bindgen(js_name = removeFooting)]
    pub fn remove_footing(&mut self, id: f64) -> bool {
        succeeds(|| self.world.remove_footing(character_id(id)))
    }

    /// Takes a flag for each stage that is to change. Replies with them all.
    #[wasm_bindgen(js_name = configureFooting)]
    pub fn configure_footing(&mut self, id: f64) -> bool {
        succeeds(|| {
            let footing = self.world.footing_mut(character_id(id))?;
            let (mut stages, mut args, mut reply): (Stages, _, _) =
                (footing.stages(), Args::default(), Reply::default());
            for switch in stages.switches() {
                update(switch, args.flag());
                reply.number(u8::from(*switch));
            }
            footing.set_stages(stages);
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = setFootingDetail)]
    pub fn set_footing_detail(&mut self, id: f64, detail: usize) -> bool {
        let detail = [Detail::Full, Detail::Medium, Detail::Low][detail.min(2)];
        succeeds(|| self.world.footing_mut(character_id(id)).map(|footing| footing.set_detail(detail)))
    }

    /// Replies with the pelvis's pose, then the placement's position, rotation and scale.
    #[wasm_bindgen(js_name = footingState)]
    pub fn footing_state(&self, id: f64) -> bool {
        succeeds(|| {
            let footing = self.world.footing(character_id(id))?;
            let Transform { translation, rotation, scale } = footing.placement();
            Reply::default().pose(footing.pelvis()).vector(translation).rotation(rotation).number(scale.x);
            Ok(())
        })
    }

    /// Replies with a leg's hip, knee, ankle, heel and toe, and whether it is planted.
    #[wasm_bindgen(js_name = footingLeg)]
    pub fn footing_leg(&self, id: f64, leg: usize) -> bool {
        succeeds(|| {
            if let Some(leg) = self.world.footing(character_id(id))?.legs().nth(leg) {
                let mut reply = Reply::default();
                reply.vector(leg.hip).vector(leg.knee).vector(leg.ankle).vector(leg.heel).vector(leg.toe);
                reply.number(u8::from(leg.planted));
            }
            Ok(())
        })
    }

    /// Replies with the number of arms, then each one's shoulder, elbow and wrist, and whether it holds on.
    #[wasm_bindgen(js_name = footingArms)]
    pub fn footing_arms(&self, id: f64) -> bool {
        succeeds(|| {
            let (footing, mut reply) = (self.world.footing(character_id(id))?, Reply::default());
            reply.number(2 * u8::from(footing.rig().0.upper.arms.is_some()));
            for arm in footing.arms() {
                reply.vector(arm.shoulder).vector(arm.elbow).vector(arm.wrist).number(u8::from(arm.holding));
            }
            Ok(())
        })
    }

    /// Ten numbers a footstep: its leg, point, normal, collider, triangle and speed.
    #[wasm_bindgen(js_name = drainFootsteps)]
    pub fn drain_footsteps(&mut self, id: f64) -> Option<Vec<f64>> {
        let mut numbers = Vec::new();
        for step in attempt(|| self.world.footing_mut(character_id(id)))?.drain_footsteps() {
            let (point, normal) = (step.point, step.normal.as_dvec3());
            let (collider, triangle) = (step.collider.to_bits() as f64, id_number(step.triangle.map(u64::from)));
            numbers.extend_from_slice(&[step.leg as f64, point.x, point.y, point.z, normal.x, normal.y, normal.z]);
            numbers.extend_from_slice(&[collider, triangle, step.speed.into()]);
        }
        Some(numbers)
    }

    /// Each playing clip's index, time and weight.
    #[wasm_bindgen(js_name = footingPlaying)]
    pub fn footing_playing(&self, id: f64) -> Option<Vec<f64>> {
        let playing = attempt(|| self.world.footing(character_id(id)))?.playing();
        Some(playing.flat_map(|clip| [clip.clip as f64, clip.time.into(), clip.weight.into()]).collect())
    }

    /// The address of a matrix for each joint.
    #[wasm_bindgen(js_name = footingPose)]
    pub fn footing_pose(&self, id: f64, alpha: f32) -> Option<usize> {
        let footing = attempt(|| self.world.footing(character_id(id)))?;
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.matrices.resize(footing.rig().joint_count(), Mat4::IDENTITY);
            footing.pose(alpha, &mut scratch.matrices);
            Some(scratch.matrices.as_ptr() as usize)
        })
    }

    /// The address of each joint's translation, rotation and scale.
    #[wasm_bindgen(js_name = footingLocalPose)]
    pub fn footing_local_pose(&self, id: f64, alpha: f32) -> Option<usize> {
        let footing = attempt(|| self.world.footing(character_id(id)))?;
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.pose.resize(footing.rig().joint_count(), Transform::IDENTITY);
            footing.local_pose(alpha, &mut scratch.pose);
            Some(scratch.reply_pose())
        })
    }

    /// Corrects what was written at `poseAddress`, and gives the result's address.
    #[wasm_bindgen(js_name = correctPose)]
    pub fn correct_pose(&mut self, id: f64, joints: usize, elapsed: f32, alpha: f32) -> Option<usize> {
        SCRATCH.with_borrow_mut(|scratch| {
            let (pose, playing) = scratch.numbers.split_at((JOINT * joints).min(scratch.numbers.len()));
            scratch.pose.clear();
            scratch.pose.extend(pose.chunks_exact(JOINT).map(transform));
            scratch.playing.clear();
            scratch
                .playing
                .extend(playing.chunks_exact(CLIP).map(|clip| Playing::new(clip[0] as usize, clip[1], clip[2])));
            attempt(|| self.world.correct_pose(character_id(id), &mut scratch.pose, &scratch.playing, elapsed, alpha))?;
            Some(scratch.reply_pose())
        })
    }
}
