//! Bodies that footing poses: a dropped rig's skin, or the mannequin.

use super::mannequin_mesh::Detail;
use super::models::Model;
use super::painter::{Paint, Painter};
use super::palette;
use super::primitives::Solid;
use super::skin::Skin;
use crate::draw::Batch;
use crate::footing::Footing;
use crate::footing::mannequin::JOINTS;
use crate::math::turn;
use crate::{Character, Locomotion, Pose};
use glam::{DVec3, Mat4, Vec3};
use std::f32::consts::FRAC_PI_2;

/// Body heights from the eye within which the mannequin has all its triangles.
const FINE_BODY: f32 = 5.5;
/// The top of a skateboard, as a share of its rider's height.
const DECK: f32 = 0.05;

#[derive(Default)]
pub(super) struct Figures {
    pub skin: Skin,
    joints: Vec<Mat4>,
}

impl Figures {
    /// False if there is no body for this footing's skeleton.
    pub fn draw(
        &mut self,
        painter: &mut Painter,
        character: &Character,
        footing: &Footing,
        alpha: f32,
        mut paint: Paint,
    ) -> bool {
        let (mut feet, stature) = (character.pose(alpha), character.settings().height);
        if character.settings().locomotion == Locomotion::Skate {
            skateboard(painter, feet, stature);
            feet.position = feet.to_world(DVec3::Y * f64::from(DECK * stature));
        }
        self.joints.resize(footing.rig().joint_count(), Mat4::IDENTITY);
        footing.pose(alpha, &mut self.joints);
        if footing.rig().is_mannequin() {
            self.mannequin(painter, feet, stature, paint);
            return true;
        }
        let Some(model) = self.skin.dress(&mut self.joints) else { return false };
        paint.finish.gloss = 30;
        painter.skinned(model, feet, &self.joints, 2.5 * stature, paint);
        true
    }

    fn mannequin(&mut self, painter: &mut Painter, feet: Pose, stature: f32, paint: Paint) {
        for (joint, (.., rest)) in self.joints.iter_mut().zip(JOINTS) {
            *joint *= Mat4::from_translation(-rest);
        }
        let is_near = painter.lens.relative(feet.position).length() < FINE_BODY * stature;
        let seen = if is_near { Detail::Fine } else { Detail::Coarse };
        for (detail, passes) in [(seen, Batch::PICTURE), (Detail::Coarse, !Batch::PICTURE)] {
            painter.skinned(Model::Mannequin(detail), feet, &self.joints, 1.4 * stature, paint.only_in(passes));
        }
    }
}

fn skateboard(painter: &mut Painter, feet: Pose, stature: f32) {
    let lying = |offset: Vec3, axis: Vec3| {
        Pose::new(feet.to_world((offset * stature).as_dvec3()), feet.rotation * turn(axis, FRAC_PI_2))
    };
    let (deck, scale) = Solid::capsule(0.075 * stature, 0.5 * stature, 16);
    let flattened = scale.with_z(0.007 * stature);
    painter.solid(deck, lying(Vec3::Y * (DECK - 0.006), Vec3::X), flattened, Paint::glossy(palette::INK));
    for (x, z) in [(-0.055, -0.15), (0.055, -0.15), (-0.055, 0.15), (0.055, 0.15)] {
        let wheel = lying(Vec3::new(x, 0.02, z), Vec3::Z);
        painter.solid(Solid::Cylinder, wheel, Vec3::new(0.02, 0.012, 0.02) * stature, Paint::matt(palette::AMBER));
    }
}
