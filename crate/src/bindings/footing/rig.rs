//! Rigs as `web/lib/footing-rig.ts` builds and reads them. A negative index stands for none.

use super::super::core::exchange::attempt;
use crate::footing::{ArmJoints, Clip, Joint, LegJoints, Property, Rig, RigData, Role, Track, Transform};
use glam::{Quat, Vec3};
use wasm_bindgen::prelude::wasm_bindgen;

/// Numbers for a joint's translation, rotation and scale.
pub(super) const JOINT: usize = 10;

pub(super) fn transform(numbers: &[f32]) -> Transform {
    Transform::new(Vec3::from_slice(numbers), Quat::from_slice(&numbers[3..]), Vec3::from_slice(&numbers[7..]))
}

fn index(number: i32) -> Option<usize> {
    usize::try_from(number).ok()
}

fn number(index: Option<usize>) -> f64 {
    index.map_or(-1.0, |index| index as f64)
}

/// A rig's data, gathered piece by piece.
#[wasm_bindgen]
#[derive(Default)]
pub struct RigDraft(RigData);

#[wasm_bindgen]
impl RigDraft {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// `numbers` are the rest transform's ten, then the points.
    pub fn joint(&mut self, name: String, parent: i32, numbers: &[f32]) {
        if let Some((rest, points)) = numbers.split_at_checked(JOINT) {
            let points = points.chunks_exact(3).map(Vec3::from_slice).collect();
            self.0.joints.push(Joint { points, ..Joint::new(name, index(parent), transform(rest)) });
        }
    }

    pub fn clip(&mut self, name: String) {
        self.0.clips.push(Clip::new(name, Vec::new()));
    }

    /// Adds to the last clip.
    pub fn track(&mut self, joint: usize, property: usize, times: Vec<f32>, values: Vec<f32>, step: bool) {
        let property = [Property::Translation, Property::Rotation, Property::Scale][property.min(2)];
        if let Some(clip) = self.0.clips.last_mut() {
            clip.tracks.push(Track { step, ..Track::new(joint, property, times, values) });
        }
    }

    pub fn leg(&mut self, hip: usize, knee: usize, ankle: usize, toe: i32) {
        self.0.legs.push(LegJoints::new(hip, knee, ankle, index(toe)));
    }

    pub fn arm(&mut self, shoulder: usize, elbow: usize, wrist: usize) {
        self.0.arms.push(ArmJoints::new(shoulder, elbow, wrist));
    }

    pub fn role(&mut self, role: usize, clip: i32) {
        self.0.roles.extend(Role::ALL.get(role).map(|&role| (role, index(clip))));
    }

    /// An empty direction is to be found.
    pub fn finish(self, up: &[f32], forward: &[f32], scale: Option<f32>, borrow: Option<bool>) -> Option<JsRig> {
        let [up, forward] =
            [up, forward].map(|numbers| numbers.first_chunk().map(|&direction| Vec3::from_array(direction)));
        attempt(|| Rig::new(RigData { up, forward, scale, borrow, ..self.0 })).map(JsRig)
    }
}

/// An analysed rig.
#[wasm_bindgen(js_name = RawRig)]
pub struct JsRig(pub(crate) Rig);

#[wasm_bindgen(js_class = RawRig)]
impl JsRig {
    pub fn mannequin() -> Self {
        Self(Rig::mannequin())
    }

    /// One a line.
    pub fn warnings(&self) -> String {
        self.0.warnings().fold(String::new(), |text, warning| text + warning + "\n")
    }

    /// All that was found, in the order in which `readAnalysis` takes it. Unless `whole`, no clip is baked for this.
    pub fn analysis(&self, whole: bool) -> Vec<f64> {
        let rig = &self.0;
        let legs = rig.legs().count();
        let mut numbers = vec![rig.joint_count() as f64, legs as f64, rig.clip_count() as f64];
        let mut add = |more: &[f64]| numbers.extend_from_slice(more);
        add(&rig.up().as_dvec3().to_array());
        add(&rig.forward().as_dvec3().to_array());
        add(&Role::ALL.map(|role| number(rig.role(role))));
        add(&Role::ALL.map(|role| f64::from(u8::from(rig.borrows(role)))));
        for leg in rig.legs() {
            add(&[Some(leg.hip), Some(leg.knee), Some(leg.ankle), leg.toe].map(number));
        }
        for clip in 0..rig.clip_count() {
            let (end, baked) = rig.0.motions.peek(clip);
            let speed = if whole || baked { rig.clip_speed(clip) } else { None };
            add(&[end, speed.unwrap_or(-1.0)].map(f64::from));
            for leg in (0..legs).filter(|_| speed.is_some()) {
                add(&[rig.plants(clip, leg).count() as f64]);
                rig.plants(clip, leg).for_each(|plant| add(&[plant.start, plant.end].map(f64::from)));
            }
        }
        numbers
    }
}
