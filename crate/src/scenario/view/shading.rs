//! From bare triangles to meshes that can be drawn: normals, and pieces small enough to cull.

use crate::draw::{SkinVertex, Style, Vertex};
use crate::scenario::piece_shapes::Mesh;
use glam::Vec3;

/// The cosine of 19°. Facets of a curve meet at less, and are shaded as one; a ramp's foot stays sharp.
pub(super) const LEVEL_CREASE: f32 = 0.945;
/// The cosine of 65°, for bodies.
pub(super) const BODY_CREASE: f32 = 0.42;
/// A level of more triangles is shaded flat and cut up, which keeps its vertices shared and its loading quick.
pub(super) const MOST_SMOOTH_TRIANGLES: usize = 60_000;
const CHUNK_TRIANGLES: usize = 16_384;
/// Smoothing one point costs the square of the corners that meet there. Beyond this many it is left sharp.
const MOST_CORNERS: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Shaded {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<[u32; 3]>,
    /// Empty, or one for each vertex.
    pub skin: Vec<SkinVertex>,
    pub texture_size: [u32; 2],
    pub texels: Vec<u8>,
    pub style: Style,
}

pub(super) fn vertex(position: [f32; 3], normal: Vec3) -> Vertex {
    Vertex { position, normal: (normal.extend(0.0) * 32767.0).to_array().map(|part| part as i16) }
}

/// Gives each corner the mean normal of the faces at its point that lie within `crease` of its own, whichever way
/// they are wound and whether or not they share the vertex. `skin` is empty, or has an entry for each position.
pub(super) fn smooth(positions: &[[f32; 3]], indices: &[[u32; 3]], skin: &[SkinVertex], crease: f32) -> Shaded {
    let source = |corner: usize| indices[corner / 3][corner % 3] as usize;
    let point = |corner: usize, turns: usize| Vec3::from(positions[indices[corner / 3][(corner + turns) % 3] as usize]);
    let face_at = |corner: usize| {
        let [next, last] = [1, 2].map(|turns| (point(corner, turns) - point(corner, 0)).normalize_or_zero());
        let normal = next.cross(last);
        (normal.normalize_or_zero(), libm::atan2f(normal.length(), next.dot(last)))
    };

    let mut corners: Vec<u64> = (0..3 * indices.len()).map(|corner| keyed(digest(point(corner, 0)), corner)).collect();
    corners.sort_unstable();

    let mut shaded = Shaded { indices: vec![[0; 3]; indices.len()], ..Shaded::default() };
    let (mut faces, mut made) = (Vec::new(), Vec::new());
    for group in corners.chunk_by(|a, b| a >> 32 == b >> 32) {
        faces.clear();
        faces.extend(group.iter().map(|&key| (index_of(key), face_at(index_of(key)))));
        made.clear();
        for &(corner, (own, _)) in &faces {
            let mut sum = own * 1e-6;
            for &(other, (normal, angle)) in if faces.len() <= MOST_CORNERS { &faces[..] } else { &[] } {
                if own.dot(normal).abs() > crease && point(other, 0) == point(corner, 0) {
                    sum += normal * angle.copysign(own.dot(normal));
                }
            }
            let wanted = (source(corner), vertex(positions[source(corner)], sum.normalize_or_zero()));
            let known = made.iter().take(MOST_CORNERS).position(|other| *other == wanted);
            let first = shaded.vertices.len() - made.len();
            shaded.indices[corner / 3][corner % 3] = (first + known.unwrap_or(made.len())) as u32;
            if known.is_none() {
                made.push(wanted);
                shaded.vertices.push(wanted.1);
                shaded.skin.extend(skin.get(wanted.0));
            }
        }
    }
    shaded
}

/// Cuts up a large level. Each run of its triangles lies close together, so it can be culled.
pub(super) struct FlatChunks {
    /// For each position, the chunk that last used it, counted from 1, and its index there.
    placed: Vec<[u32; 2]>,
    made: u32,
}

impl FlatChunks {
    pub fn new(mesh: &Mesh) -> Self {
        Self { placed: vec![[0; 2]; mesh.positions.len()], made: 0 }
    }

    pub fn next(&mut self, mesh: &Mesh) -> Option<Shaded> {
        let triangles = mesh.indices.chunks(CHUNK_TRIANGLES).nth(self.made as usize)?;
        self.made += 1;
        let mut vertices = Vec::new();
        let mut place = |source: u32| {
            let entry = &mut self.placed[source as usize];
            if entry[0] != self.made {
                *entry = [self.made, vertices.len() as u32];
                vertices.push(vertex(mesh.positions[source as usize], Vec3::ZERO));
            }
            entry[1]
        };
        let indices = triangles.iter().map(|triangle| triangle.map(&mut place)).collect();
        Some(Shaded { vertices, indices, ..Shaded::default() })
    }
}

pub(super) fn bounds(points: impl Iterator<Item = [f32; 3]>) -> [Vec3; 2] {
    points.map(Vec3::from).fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// Everything here sorts as plain u64, since each further kind of sort adds kilobytes to the download.
fn keyed(key: u32, index: usize) -> u64 {
    u64::from(key) << 32 | index as u64
}

fn index_of(key: u64) -> usize {
    key as u32 as usize
}

fn digest(point: Vec3) -> u32 {
    // Adding zero makes -0 and 0 the same point.
    let bits = (point + Vec3::ZERO).to_array().map(f32::to_bits);
    bits.iter().fold(0, |digest: u32, part| (digest ^ part).wrapping_mul(0x9e37_79b1).rotate_left(15))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::slices::finish;
    use crate::scenario::piece_shapes::{Form, Solid};

    /// Two triangles that share no vertex and are wound against each other, folded by `degrees` along the z axis.
    fn normal_on_fold(degrees: f32) -> Vec3 {
        let tip = [degrees.to_radians().cos(), degrees.to_radians().sin(), 0.0];
        let positions = [[0.0, 0.0, 1.0], [0.0, 0.0, -1.0], [-1.0, 0.0, 0.0], [-0.0, 0.0, 1.0], [0.0, 0.0, -1.0], tip];
        let shaded = smooth(&positions, &[[0, 1, 2], [3, 4, 5]], &[], LEVEL_CREASE);
        let [x, y, z, _] = shaded.vertices[shaded.indices[0][0] as usize].normal;
        Vec3::new(x.into(), y.into(), z.into()) / 32767.0
    }

    #[test]
    fn a_slight_fold_is_shaded_as_a_curve_and_a_sharp_one_is_not() {
        let halfway = Vec3::new(-5f32.to_radians().sin(), 5f32.to_radians().cos(), 0.0);
        assert!(normal_on_fold(10.0).abs_diff_eq(halfway, 1e-3));
        assert!(normal_on_fold(25.0).abs_diff_eq(Vec3::Y, 1e-3));
    }

    #[test]
    fn a_large_level_is_cut_into_compact_chunks_that_hold_every_triangle() {
        let positions: Vec<_> = (0..257 * 257).map(|index| [(index % 257) as f32, 0.0, (index / 257) as f32]).collect();
        let cells = (0..256 * 256).map(|cell| cell / 256 * 257 + cell % 256);
        let indices: Vec<_> = cells.flat_map(|at| [[at, at + 257, at + 1], [at + 1, at + 257, at + 258]]).collect();
        let mut area = 0.0;
        let solid = finish(Solid::of_named_mesh("level", Mesh { positions, indices })).unwrap();
        let Form::Mesh(mesh) = solid.form else { panic!("a mesh is drawn as one") };
        let mut chunks = FlatChunks::new(&mesh);
        while let Some(chunk) = chunks.next(&mesh) {
            let [low, high] = bounds(chunk.vertices.iter().map(|vertex| vertex.position));
            assert!((high - low).max_element() < 0.55 * 256.0);
            for triangle in &chunk.indices {
                let [a, b, c] = triangle.map(|index| Vec3::from(chunk.vertices[index as usize].position));
                area += 0.5 * (b - a).cross(c - a).y;
            }
        }
        assert_eq!(area, 256.0 * 256.0);
    }
}
