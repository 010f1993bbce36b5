//! A level's triangles, asked through parry3d, to place the characters and to check where they went.

use fastrand::Rng;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::Pose;
use rapier3d::parry::query::{Ray, RayCast, intersection_test};
use rapier3d::parry::shape::{Capsule, Cuboid, TriMesh};
use rapier3d::parry::transformation::convex_hull;
use surefoot::glam::{Vec3, vec3};

use crate::controllers::{HEIGHT, MAX_SLOPE_DEGREES, RADIUS};
use crate::level::{Geometry, Solid, between};

/// Metres. A character starts this far over the ground, and has more room than any controller's skin.
const DROP: f32 = 0.2;
const ROOM: f32 = 0.05;

pub struct Judge {
    mesh: TriMesh,
    bounds: Aabb,
}

impl Judge {
    pub fn new(level: &[Solid]) -> Self {
        let (mut all_vertices, mut all_triangles) = (Vec::new(), Vec::new());
        for solid in level {
            let (vertices, triangles) = match &solid.geometry {
                Geometry::Cuboid { half_extents } => Cuboid::new(*half_extents).to_trimesh(),
                Geometry::Hull { points } => convex_hull(points),
                Geometry::Mesh { vertices, triangles } => (vertices.clone(), triangles.clone()),
            };
            let first = all_vertices.len() as u32;
            all_vertices.extend(vertices.iter().map(|&vertex| solid.position + solid.rotation * vertex));
            all_triangles.extend(triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        }
        let mesh = TriMesh::new(all_vertices, all_triangles).expect("a level has triangles");
        Self { bounds: mesh.local_aabb(), mesh }
    }

    pub fn triangles(&self) -> usize {
        self.mesh.indices().len()
    }

    pub fn crosses(&self, from: Vec3, to: Vec3) -> bool {
        from != to && self.mesh.intersects_local_ray(&Ray::new(from, to - from), 1.0)
    }

    pub fn is_over_nothing(&self, point: Vec3) -> bool {
        !self.crosses(point, point.with_y(self.bounds.mins.y - 1.0))
    }

    pub fn has_fallen_out(&self, feet: Vec3) -> bool {
        !feet.is_finite() || feet.y < self.bounds.mins.y - HEIGHT - 1.0
    }

    /// Seeded places just over walkable ground, with room to stand.
    pub fn places(&self, count: usize, seed: u64) -> Result<Vec<Vec3>, String> {
        let rng = &mut Rng::with_seed(seed);
        let Aabb { mins, maxs } = self.bounds;
        let capsule = Capsule::new_y(HEIGHT / 2.0 - RADIUS, RADIUS + ROOM);
        let attempt = |_| {
            let (x, z) = (between(rng, mins.x, maxs.x), between(rng, mins.z, maxs.z));
            let feet = vec3(x, rng.choice(self.floors(x, z))? + DROP, z);
            let centre = Pose::from_translation(feet + Vec3::Y * HEIGHT / 2.0);
            (!intersection_test(&centre, &capsule, &Pose::IDENTITY, &self.mesh).ok()?.intersecting).then_some(feet)
        };
        let places: Vec<_> = (0..1000 * count).filter_map(attempt).take(count).collect();
        if places.len() < count {
            return Err("found nowhere to stand: is the level in metres, with +y up?".into());
        }
        Ok(places)
    }

    /// The heights of the walkable faces over a point, without those that are inside a solid.
    fn floors(&self, x: f32, z: f32) -> Vec<f32> {
        let (top, bottom) = (vec3(x, self.bounds.maxs.y + 1.0, z), vec3(x, self.bounds.mins.y - 1.0, z));
        let ray = Ray::new(top, Vec3::NEG_Y);
        let column = Aabb::new(bottom, top);
        let hit = |index| {
            let triangle = self.mesh.triangle(index);
            Some((top.y - triangle.cast_local_ray(&ray, f32::MAX, true)?, triangle.normal()?.y))
        };
        let mut hits: Vec<_> = self.mesh.bvh().intersect_aabb(&column).filter_map(hit).collect();
        hits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut depth = 0.0;
        let open = |(height, upness): (f32, f32)| {
            let outside = depth <= 0.0;
            depth += upness.signum();
            (outside && upness > MAX_SLOPE_DEGREES.to_radians().cos()).then_some(height)
        };
        hits.into_iter().filter_map(open).collect()
    }
}
