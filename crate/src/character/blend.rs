//! Hiding a correction: the character is drawn where it was, and eases over to where it now is. No step reads this.

use glam::Quat;

use super::controller::Character;
use crate::math::{Pose, angle_of, slerp};

/// A blend ends when this little is left, in metres and in radians.
const SETTLED: f32 = 1e-4;

/// The feet with the camera's frame, and the model's rotation. Or the difference between two of those.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Appearance {
    view: Pose,
    model: Quat,
}

impl Appearance {
    #[inline(never)]
    fn lerp(&self, other: &Self, share: f32) -> Self {
        Self { view: self.view.lerp(other.view, share), model: slerp(self.model, other.model, share) }
    }

    #[inline(never)]
    fn minus(&self, other: &Self) -> Self {
        let view =
            Pose::new(self.view.position - other.view.position, self.view.rotation * other.view.rotation.conjugate());
        Self { view, model: self.model * other.model.conjugate() }
    }

    fn distance(&self) -> f32 {
        self.view.position.length_squared().sqrt() as f32
    }
}

/// What is added to a character's appearance before its last step, and after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blend([Appearance; 2]);

impl Blend {
    fn at(&self, alpha: f32) -> Appearance {
        self.0[0].lerp(&self.0[1], alpha)
    }

    pub(super) fn view(&self, view: Pose, alpha: f32) -> Pose {
        let offset = self.at(alpha).view;
        Pose::new(view.position + offset.position, offset.rotation * view.rotation)
    }

    pub(super) fn model(&self, model: Quat, alpha: f32) -> Quat {
        self.at(alpha).model * model
    }
}

impl Character {
    /// How it is drawn before its last step, and after it.
    #[inline(never)]
    pub(crate) fn appearance(&self) -> [Appearance; 2] {
        [0.0, 1.0].map(|alpha| Appearance { view: self.view_frame(alpha), model: self.pose(alpha).rotation })
    }

    /// Goes on being drawn as it was, unless that is more than `limit` metres away.
    pub(crate) fn blend_from(&mut self, old: &[Appearance; 2], limit: f32) {
        self.blend = None;
        let new = self.appearance();
        let offsets = [old[0].minus(&new[0]), old[1].minus(&new[1])];
        self.blend = (offsets[1].distance() <= limit).then(|| Box::new(Blend(offsets)));
    }

    /// At the start of a step, takes away a share of the blend.
    pub(crate) fn fade_blend(&mut self, share: f32) {
        let Some(Blend([before, now])) = self.blend.as_deref_mut() else { return };
        (*before, *now) = (*now, now.lerp(&Appearance::default(), share));
        if before.distance() + angle_of(before.view.rotation) + angle_of(before.model) < SETTLED {
            self.blend = None;
        }
    }
}
