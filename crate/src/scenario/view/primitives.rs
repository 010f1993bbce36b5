//! The simple solids that pieces and markers are drawn with. Each is centred, and wound anticlockwise from outside.

use super::shading::{BODY_CREASE, LEVEL_CREASE, Shaded, smooth, vertex};
use glam::{Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Solid {
    /// From -1 to 1.
    Cube,
    /// Of radius 1, with `cells` along each edge of the cube that it is blown up from.
    Sphere { cells: u8 },
    /// Of radius 1, from -1 to 1 along y.
    Cylinder,
    /// Of radius 1, with its spheres' centres `sixteenths` of that above and below the middle.
    Capsule { sixteenths: u16, sides: u8 },
    /// From -1 to its tip at 1 along y.
    Arrow,
    /// An octahedron, from -1 to 1.
    Gem,
}

impl Solid {
    /// The nearest capsule, and the scale that gives it exactly this size.
    pub fn capsule(radius: f32, height: f32, sides: u8) -> (Self, Vec3) {
        let sixteenths = ((0.5 * height / radius - 1.0) * 16.0 + 0.5) as u16;
        let stretch = 0.5 * height / (1.0 + f32::from(sixteenths) / 16.0);
        (Self::Capsule { sixteenths, sides }, Vec3::new(radius, stretch, radius))
    }

    pub fn mesh(self) -> Shaded {
        match self {
            Self::Cube => cube(1, |point, normal| (point, normal)),
            Self::Sphere { cells } => cube(cells.into(), |point, _| {
                let point = point.map(|part| libm::tanf(part * FRAC_PI_4)).normalize();
                (point, point)
            }),
            Self::Cylinder => lathe(&[[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.0]], 40, LEVEL_CREASE),
            Self::Capsule { sixteenths, sides } => {
                let half = f32::from(sixteenths) / 16.0;
                lathe(&capsule_profile([-half, 1.0], [half, 1.0], u32::from(sides) / 4), sides.into(), 0.2)
            }
            Self::Arrow => lathe(&[[0.0, -1.0], [0.17, -1.0], [0.17, 0.1], [0.48, 0.1], [0.0, 1.0]], 12, BODY_CREASE),
            Self::Gem => lathe(&[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0]], 4, LEVEL_CREASE),
        }
    }
}

/// The point of the unit circle at an angle.
pub(super) fn on_circle(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

/// Radius and height from bottom to top, round two balls that are each given as height and radius.
pub(super) fn capsule_profile(bottom: [f32; 2], top: [f32; 2], steps: u32) -> Vec<[f32; 2]> {
    let point = |[height, radius]: [f32; 2], step: u32, sign: f32| {
        let on_arc = on_circle(FRAC_PI_2 * step as f32 / steps as f32) * radius;
        [on_arc.y, height + sign * on_arc.x]
    };
    let lower = (0..=steps).map(|step| point(bottom, step, -1.0));
    lower.chain((0..=steps).rev().map(|step| point(top, step, 1.0))).collect()
}

/// Rings of points joined into a tube.
#[derive(Default)]
pub(super) struct Tubes {
    pub positions: Vec<[f32; 3]>,
    pub indices: Vec<[u32; 3]>,
}

impl Tubes {
    /// `place` is given a ring's number, from the bottom, and a point of the unit circle as x and z.
    pub fn add(&mut self, rings: usize, sides: u32, place: &dyn Fn(usize, Vec2) -> Vec3) {
        for ring in 0..rings {
            let first = self.positions.len() as u32;
            for side in 0..sides {
                self.positions.push(place(ring, on_circle(TAU * side as f32 / sides as f32)).to_array());
                let (above, next) = (first + side, first + (side + 1) % sides);
                if ring > 0 {
                    self.indices.extend([[above - sides, above, next], [above - sides, next, next - sides]]);
                }
            }
        }
        // A ring of no size, which closes an end, leaves half its triangles with no area.
        let at = |index: u32| self.positions[index as usize];
        self.indices.retain(|&[a, b, c]| at(a) != at(b) && at(b) != at(c) && at(c) != at(a));
    }
}

fn lathe(profile: &[[f32; 2]], sides: u32, crease: f32) -> Shaded {
    let mut tubes = Tubes::default();
    tubes.add(profile.len(), sides, &|ring, round| {
        let [radius, height] = profile[ring];
        Vec3::new(round.x * radius, height, round.y * radius)
    });
    smooth(&tubes.positions, &tubes.indices, &[], crease)
}

/// Six faces of `cells` by `cells`. `shape` takes a point and its face's normal to those of the solid.
fn cube(cells: u32, shape: fn(Vec3, Vec3) -> (Vec3, Vec3)) -> Shaded {
    let mut mesh = Shaded::default();
    let row = cells + 1;
    for face in 0..6 {
        let normal = Vec3::AXES[face % 3] * if face < 3 { 1.0 } else { -1.0 };
        let across = Vec3::AXES[(face + 1) % 3];
        let along = |step: u32| 2.0 * step as f32 / cells as f32 - 1.0;
        for (x, y) in (0..row * row).map(|index| (index % row, index / row)) {
            let at = mesh.vertices.len() as u32;
            let (point, normal) = shape(normal + across * along(x) + normal.cross(across) * along(y), normal);
            mesh.vertices.push(vertex(point.to_array(), normal));
            if x < cells && y < cells {
                mesh.indices.extend([[at, at + 1, at + row + 1], [at, at + row + 1, at + row]]);
            }
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f32::consts::PI;

    #[test]
    fn each_solid_is_closed_wound_outwards_and_of_its_volume() {
        let solids = [
            (Solid::Cube, 8.0),
            (Solid::Sphere { cells: 16 }, 4.0 / 3.0 * PI),
            (Solid::Cylinder, 2.0 * PI),
            (Solid::Capsule { sixteenths: 32, sides: 48 }, 4.0 / 3.0 * PI + 4.0 * PI),
            (Solid::Gem, 4.0 / 3.0),
        ];
        for (solid, expected) in solids {
            let mesh = solid.mesh();
            // From a point outside, the signed volumes only sum to the solid's if it has no hole.
            let corner = |index: u32| Vec3::from(mesh.vertices[index as usize].position) - Vec3::new(3.0, 5.0, 4.0);
            let volume: f32 =
                mesh.indices.iter().map(|&[a, b, c]| corner(a).dot(corner(b).cross(corner(c))) / 6.0).sum();
            assert!((volume / expected - 1.0).abs() < 0.01, "{solid:?} has a volume of {volume}");
        }
    }
}
