//! The camera as a projection: from the world to the picture and back.

use crate::{Pose, Ray};
use glam::{DVec3, Mat4, Quat, Vec2, Vec3, Vec4};

/// Metres. The near plane's corners lie within the sphere that the camera keeps clear of walls.
const NEAR: f32 = 0.06;
/// Metres. The reach of a ray through the picture.
const PICK_REACH: f32 = 100_000.0;

#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub eye: DVec3,
    pub rotation: Quat,
    /// Half the picture's width and height, a metre from the eye.
    pub spread: Vec2,
}

impl Default for Lens {
    fn default() -> Self {
        Self { eye: DVec3::ZERO, rotation: Quat::IDENTITY, spread: Vec2::ONE }
    }
}

impl Lens {
    /// The field of view is vertical. An upright picture widens it, so that a phone does not look through a slit.
    pub fn new(pose: Pose, field_of_view_degrees: f32, aspect: f32) -> Self {
        let aspect = if aspect.is_finite() && aspect > 0.0 { aspect } else { 1.0 };
        let height = libm::tanf(0.5 * field_of_view_degrees.to_radians()) / aspect.clamp(0.4, 1.0).sqrt();
        Self { eye: pose.position, rotation: pose.rotation, spread: Vec2::new(height * aspect, height) }
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub fn relative(&self, point: DVec3) -> Vec3 {
        (point - self.eye).as_vec3()
    }

    /// For points relative to the eye. Depth is reversed, and has no far plane.
    pub fn projection(&self) -> Mat4 {
        let perspective =
            Mat4::from_cols(Vec4::X / self.spread.x, Vec4::Y / self.spread.y, Vec4::NEG_W, Vec4::Z * NEAR);
        perspective * Mat4::from_quat(self.rotation.inverse())
    }

    /// The outward normals of the four sides of what is in view. They all pass through the eye.
    pub fn sides(&self) -> [Vec3; 4] {
        let Vec2 { x, y } = self.spread;
        [Vec3::new(1.0, 0.0, x), Vec3::new(-1.0, 0.0, x), Vec3::new(0.0, 1.0, y), Vec3::new(0.0, -1.0, y)]
            .map(|side| self.rotation * side.normalize())
    }

    pub fn project(&self, point: DVec3) -> Option<[f32; 3]> {
        let seen = self.rotation.inverse() * self.relative(point);
        let at = seen.truncate() / (self.spread * -seen.z);
        (-seen.z > NEAR).then(|| [0.5 + 0.5 * at.x, 0.5 - 0.5 * at.y, seen.length()])
    }

    pub fn ray(&self, x: f32, y: f32) -> Ray {
        let through = Vec2::new(2.0 * x - 1.0, 1.0 - 2.0 * y) * self.spread;
        Ray::new(self.eye, self.rotation * through.extend(-1.0).normalize(), PICK_REACH)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lens(aspect: f32) -> Lens {
        Lens::new(
            Pose::new(DVec3::new(1e6, 2.0, -3.0), Quat::from_rotation_x(0.4) * Quat::from_rotation_y(2.0)),
            60.0,
            aspect,
        )
    }

    #[test]
    fn a_ray_through_the_picture_projects_back_to_its_point() {
        for lens in [lens(1.8), lens(0.5)] {
            let ray = lens.ray(0.2, 0.9);
            let point = ray.origin + 7.0 * ray.direction.as_dvec3();
            assert!(Vec3::from(lens.project(point).unwrap()).abs_diff_eq(Vec3::new(0.2, 0.9, 7.0), 1e-4));
            let clip = lens.projection().project_point3((point - lens.eye).as_vec3());
            assert!(clip.truncate().abs_diff_eq([-0.6, -0.8].into(), 1e-4));
            assert_eq!(lens.project(ray.origin - ray.direction.as_dvec3()), None);
        }
    }

    #[test]
    fn the_sides_of_the_view_pass_through_the_edges_of_the_picture() {
        let lens = lens(1.8);
        for (side, [x, y]) in lens.sides().into_iter().zip([[1.0, 0.3], [0.0, 0.3], [0.3, 0.0], [0.3, 1.0]]) {
            assert!(side.dot(lens.ray(x, y).direction).abs() < 1e-5);
            assert!(side.dot(lens.forward()) < 0.0);
        }
    }
}
