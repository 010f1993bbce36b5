//! Triangle meshes of ramps, stairs, pipes and bowls, wound counter-clockwise from outside.

use glam::{Vec2, Vec3, vec2, vec3};

use super::format::{Bowl, Pipe, Ramp, Stairs};

const DEFAULT_THICKNESS: f32 = 0.2;

/// Indexed triangles.
#[derive(Debug, Default)]
pub(crate) struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub indices: Vec<[u32; 3]>,
}

impl Mesh {
    /// Adds a convex polygon with vertices of its own.
    pub fn add_polygon(&mut self, corners: &[Vec3]) {
        let first = self.positions.len() as u32;
        self.positions.extend(corners.iter().map(Vec3::to_array));
        self.indices.extend((2..corners.len() as u32).map(|corner| [first, first + corner - 1, first + corner]));
    }

    /// Joins four vertices, leaving out a half that has collapsed, as at the middle of a bowl.
    fn add_quad(&mut self, [a, b, c, d]: [u32; 4]) {
        for triangle in [[a, b, c], [a, c, d]] {
            let [p, q, r] = triangle.map(|index| self.positions[index as usize]);
            if p != q && q != r && r != p {
                self.indices.push(triangle);
            }
        }
    }

    /// Adds the face that a line of the (z, y) plane sweeps across the width. It faces to the right of that line.
    fn add_strip(&mut self, half_width: f32, from: Vec2, to: Vec2) {
        let (left, right) = (|p: Vec2| vec3(-half_width, p.y, p.x), |p: Vec2| vec3(half_width, p.y, p.x));
        self.add_polygon(&[left(from), right(from), right(to), left(to)]);
    }

    /// Adds a polygon of the (z, y) plane at both ends of the width.
    fn add_sides<const N: usize>(&mut self, half_width: f32, mut outline: [Vec2; N]) {
        self.add_polygon(&outline.map(|p| vec3(-half_width, p.y, p.x)));
        outline.reverse();
        self.add_polygon(&outline.map(|p| vec3(half_width, p.y, p.x)));
    }

    /// Closes a solid that climbs from the origin to `top` with its back and its underside.
    fn add_base(&mut self, half_width: f32, top: Vec2) {
        self.add_strip(half_width, top, vec2(top.x, 0.0));
        self.add_strip(half_width, vec2(top.x, 0.0), Vec2::ZERO);
    }
}

pub(super) fn ramp(ramp: &Ramp) -> Mesh {
    let half_width = ramp.width.0 / 2.0;
    let top = vec2(-ramp.length.0, ramp.length.0 * libm::tanf(ramp.degrees.0.to_radians()));
    let mut mesh = Mesh::default();
    mesh.add_strip(half_width, Vec2::ZERO, top);
    mesh.add_sides(half_width, [Vec2::ZERO, top, vec2(top.x, 0.0)]);
    mesh.add_base(half_width, top);
    mesh
}

pub(super) fn stairs(stairs: &Stairs) -> Mesh {
    let half_width = stairs.width.0 / 2.0;
    let at = |runs: u32, rises: u32| vec2(-stairs.run.0 * runs as f32, stairs.rise.0 * rises as f32);
    let mut mesh = Mesh::default();
    for step in 0..stairs.steps.0 {
        let (nosing, back) = (at(step, step + 1), at(step + 1, step + 1));
        mesh.add_strip(half_width, at(step, step), nosing);
        mesh.add_strip(half_width, nosing, back);
        mesh.add_sides(half_width, [at(step, 0), nosing, back, at(step + 1, 0)]);
    }
    mesh.add_base(half_width, at(stairs.steps.0, stairs.steps.0));
    mesh
}

/// The ends of equal facets from one angle to another, in degrees.
fn angles(from: f32, to: f32, facets_a_quarter: u32) -> impl Iterator<Item = f32> {
    let facets = ((to - from) / 90.0 * facets_a_quarter as f32).ceil() as u32;
    (0..=facets).map(move |end| from + (to - from) * end as f32 / facets.max(1) as f32)
}

/// A point of a curve that is level at angle 0, as (along, up), pushed out of the curve by `depth`.
fn curve(radius: f32, degrees: f32, depth: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    vec2((radius + depth) * sin, radius - (radius + depth) * cos)
}

/// `from` must be under `to`.
pub(super) fn pipe(pipe: &Pipe, from: f32, to: f32) -> Mesh {
    let facets = pipe.facets.map_or(24, |facets| facets.0);
    let half_flat = pipe.flat.0 / 2.0;
    let mut stations = Vec::new();
    if half_flat > 0.0 && from <= 0.0 && to >= 0.0 {
        stations.extend(angles(from, 0.0, facets).map(|degrees| (degrees, -half_flat)));
        stations.extend(angles(0.0, to, facets).map(|degrees| (degrees, half_flat)));
    } else {
        stations.extend(angles(from, to, facets).map(|degrees| (degrees, 0.0)));
    }
    let thickness = pipe.thickness.map_or(DEFAULT_THICKNESS, |thickness| thickness.0);
    shell([stations.len(), 2], false, thickness, &|row, side, depth| {
        let (degrees, along) = stations[row];
        let point = curve(pipe.radius.0, degrees, depth);
        let x = pipe.shift.0 * ((degrees - from) / (to - from) - 0.5) + pipe.width.0 * (side as f32 - 0.5);
        vec3(x, point.y, -point.x - along)
    })
}

pub(super) fn bowl(bowl: &Bowl, rim_degrees: f32) -> Mesh {
    let facets = bowl.facets.map_or(16, |facets| facets.0);
    let around = bowl.around_degrees.map_or(360.0, |degrees| degrees.0);
    let closed = around == 360.0;
    let mut rings = vec![(0.0, 0.0)];
    rings.extend(angles(0.0, rim_degrees, facets).map(|degrees| (degrees, bowl.floor_radius.0)));
    let spokes: Vec<f32> = angles(-around / 2.0, around / 2.0, facets).skip(usize::from(closed)).collect();
    let thickness = bowl.thickness.map_or(DEFAULT_THICKNESS, |thickness| thickness.0);
    shell([rings.len(), spokes.len()], closed, thickness, &|ring, spoke, depth| {
        let (degrees, floor) = rings[ring];
        let point = curve(bowl.radius.0, degrees, depth);
        let (sin, cos) = libm::sincosf(spokes[spoke].to_radians());
        vec3((floor + point.x) * sin, point.y, -(floor + point.x) * cos)
    })
}

/// A grid of points, `point(row, column, depth)`, made solid: its face, its back and the rim that joins them.
/// With `closed`, the last column joins the first.
fn shell([rows, columns]: [usize; 2], closed: bool, thickness: f32, point: &dyn Fn(usize, usize, f32) -> Vec3) -> Mesh {
    let solid = thickness > 0.0;
    let mut mesh = Mesh::default();
    for depth in [0.0, thickness].into_iter().take(1 + usize::from(solid)) {
        mesh.positions.extend((0..rows * columns).map(|at| point(at / columns, at % columns, depth).to_array()));
    }
    let back = (rows * columns) as u32;
    let cells = columns - usize::from(!closed);
    let index = |row: usize, column: usize| (row * columns + column % columns) as u32;
    for row in 0..rows - 1 {
        for column in 0..cells {
            let face = [index(row, column), index(row, column + 1), index(row + 1, column + 1), index(row + 1, column)];
            mesh.add_quad(face);
            if !solid {
                continue;
            }
            mesh.add_quad([face[3], face[2], face[1], face[0]].map(|corner| corner + back));
            let on_rim = [row == 0, !closed && column == cells - 1, row == rows - 2, !closed && column == 0];
            for side in (0..4).filter(|&side| on_rim[side]) {
                let (from, to) = (face[side], face[(side + 1) % 4]);
                mesh.add_quad([to, from, from + back, to + back]);
            }
        }
    }
    mesh
}
