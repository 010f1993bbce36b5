//! The triangles of boxes, cylinders and hulls, anticlockwise from outside.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use parry3d::transformation::try_convex_hull;

use super::mesh::Mesh;
use super::tree::union;

/// How far, in metres, a cylinder's facets may lie inside its true surface, within the limits on their number.
const FACET_ERROR: f32 = 0.001;

fn solid(triangles: &[[Vec3; 3]]) -> Mesh {
    Mesh::new(triangles.len(), &|index| triangles[index], true)
}

/// The corners of the face of a box that has this triangle. Each packet holds two opposite faces, of which a capsule
/// outside can only be near one.
pub(crate) fn cuboid_face(half_extents: Vec3, triangle: usize) -> [Vec3; 4] {
    let sign = if triangle & 2 == 0 { 1.0 } else { -1.0 };
    let half = if triangle & 1 == 0 { 1.0 } else { -1.0 };
    let side = |turn: usize| Vec3::AXES[(triangle / 4 + turn) % 3] * half_extents;
    let (out, across, along) = (side(0) * sign, side(1) * (sign * half), side(2) * half);
    [out - across - along, out + across - along, out + across + along, out - across + along]
}

fn cuboid_triangle(half_extents: Vec3, index: usize) -> [Vec3; 3] {
    let [a, b, c, _] = cuboid_face(half_extents, index);
    [a, b, c]
}

pub(super) fn cuboid(half_extents: Vec3) -> Mesh {
    Mesh::in_order(12, &|index| cuboid_triangle(half_extents, index), true)
}

/// The half extents of a mesh that `cuboid` could have made.
pub(super) fn as_cuboid(mesh: &Mesh) -> Option<Vec3> {
    let half_extents = mesh.tree.bounds.1;
    let same = |index: usize| mesh.triangle(index) == cuboid_triangle(half_extents, index);
    (mesh.solid && mesh.count == 12 && (0..12).all(same)).then_some(half_extents)
}

pub(super) fn cylinder(radius: f32, height: f32) -> Mesh {
    let facets = ((PI * (radius / (2.0 * FACET_ERROR)).sqrt()) as usize + 1).clamp(24, 256).next_multiple_of(4);
    let top = Vec3::Y * height / 2.0;
    let rim = |index: usize| {
        let (sin, cos) = libm::sincosf(TAU * (index % facets) as f32 / facets as f32);
        Vec3::new(sin, 0.0, cos) * radius
    };
    let mut triangles = Vec::new();
    for index in 0..facets {
        let (a, b) = (rim(index), rim(index + 1));
        triangles.extend([
            [a - top, b - top, b + top],
            [a - top, b + top, a + top],
            [top, a + top, b + top],
            [-top, b - top, a - top],
        ]);
    }
    solid(&triangles)
}

/// A hull without volume is a sheet, a line or a point, and blocks as one.
pub(super) fn hull(points: &[Vec3]) -> Option<Mesh> {
    let farthest = |measure: &dyn Fn(Vec3) -> f32| {
        points.iter().fold(points[0], |a, &b| if measure(b) > measure(a) { b } else { a })
    };
    let a = farthest(&|point| point.distance_squared(points[0]));
    let b = farthest(&|point| point.distance_squared(a));
    let along = (b - a).normalize_or(Vec3::X);
    let c = farthest(&|point| (point - a).cross(along).length_squared());
    let (low, high) = union(points.iter().map(|&point| (point, point)));
    let rounding = 8.0 * f32::EPSILON * low.abs().max(high.abs()).max_element();
    let width = (c - a).cross(along).length();
    if width <= rounding {
        return Some(Mesh::in_order(1, &|_| [a, b, b], false));
    }
    let out = along.cross(c - a) / width;
    let depth = out.dot(farthest(&|point| out.dot(point - a).abs()) - a).abs();

    // parry3d's hull loses thin shapes, so it gets the points stretched to a cube, and a sheet gets an apex.
    let flat = depth <= rounding;
    let axes = [along / a.distance(b), out.cross(along) / width, if flat { Vec3::ZERO } else { out / depth }];
    let mut stretched: Vec<_> = points.iter().map(|&point| Vec3::from(axes.map(|axis| axis.dot(point - a)))).collect();
    stretched.extend(flat.then_some(Vec3::new(0.5, 0.0, 1.0)));
    let (corners, faces) = try_convex_hull(&stretched).ok()?;
    let source: Vec<_> =
        corners.iter().map(|corner| points.get(stretched.iter().position(|point| point == corner)?)).collect();
    let triangle = |[a, b, c]: [u32; 3]| Some([*source[a as usize]?, *source[b as usize]?, *source[c as usize]?]);
    let triangles: Vec<_> = faces.into_iter().filter_map(triangle).collect();
    (!triangles.is_empty()).then(|| Mesh { solid: !flat, ..solid(&triangles) })
}
