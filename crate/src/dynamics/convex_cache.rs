//! Convex colliders as rapier's shapes, made once.

use std::collections::BTreeMap;

use glam::Vec3;
use parry3d::mass_properties::MassProperties;
use parry3d::shape::SharedShape;

use crate::geometry::shape::{Form, Shape};

/// When more shapes than this are kept, all are dropped, so that those of removed colliders do not pile up.
const CAPACITY: usize = 4096;

#[derive(Clone)]
pub(crate) struct Convex {
    pub shape: SharedShape,
    /// At a density of 1.
    pub mass: MassProperties,
}

/// A cache: it affects speed only.
#[derive(Clone, Default)]
pub(crate) struct Shapes(BTreeMap<(u64, u32), Option<Convex>>);

impl Shapes {
    /// `None` for loose triangles, and for a hull too thin to have an inside.
    pub fn convex(&mut self, shape: &Shape, scale: f32) -> Option<Convex> {
        if self.0.len() > CAPACITY {
            self.0.clear();
        }
        self.0.entry((shape.fingerprint, scale.to_bits())).or_insert_with(|| convex(shape, scale)).clone()
    }
}

fn convex(shape: &Shape, scale: f32) -> Option<Convex> {
    let shape = match *shape.form {
        Form::Round { half_height: 0.0, radius } => SharedShape::ball(radius * scale),
        Form::Round { half_height, radius } => SharedShape::capsule_y(half_height * scale, radius * scale),
        Form::Mesh(ref mesh) if mesh.solid => {
            let mut corners: Vec<Vec3> = Vec::new();
            shape.for_each_triangle(|triangle| corners.extend(triangle.map(|corner| corner * scale)));
            corners.sort_unstable_by_key(|corner| corner.to_array().map(f32::to_bits));
            corners.dedup();
            let half = corners.first()?.abs();
            if corners.len() == 8 && corners.iter().all(|corner| corner.abs() == half) {
                SharedShape::cuboid(half.x, half.y, half.z)
            } else {
                SharedShape::convex_hull(&corners)?
            }
        }
        Form::Mesh(_) => return None,
    };
    let mass = shape.mass_properties(1.0);
    (mass.inv_mass > 0.0 && mass.inv_mass.is_finite()).then_some(Convex { shape, mass })
}
