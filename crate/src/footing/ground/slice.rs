//! The shape query: an upright plane cut through the scene. Unlike a row of rays, it finds every edge exactly.

use super::Ground;
use crate::footing::transform::{mix, smoothstep};
use crate::math::Measure;
use crate::slots::ColliderId;
use glam::{Vec2, Vec3};

/// Metres. A piece with less extent along the slice is a wall, and has no height to stand at.
const UPRIGHT: f32 = 1e-4;
/// Metres. Without it a foot on the seam between a floor and a platform would be handed back and forth.
const TIE: f32 = 0.001;
/// The gradient that parts a face to climb from a top to hold on to.
const STEEP: f32 = 0.95;
/// The pieces that the top of a sphere or capsule is cut into.
const ROUND_PIECES: usize = 16;
const RIM_HALVINGS: usize = 10;
/// The pieces that there is room for from the start, so that a step does not allocate on any ordinary ground.
const RESERVED: usize = 256;

/// A straight piece of surface. Points are a distance along the slice and a height in model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    /// The nearer end, then the further.
    ends: [Vec2; 2],
    /// In world space, of any length and either sign.
    normal: Vec3,
    pub collider: ColliderId,
}

impl Piece {
    fn height(&self, distance: f32) -> f32 {
        let [a, b] = self.ends;
        a.y + (b.y - a.y) * ((distance - a.x) / (b.x - a.x)).clamp(0.0, 1.0)
    }

    fn is_wall(&self) -> bool {
        self.ends[1].x - self.ends[0].x < UPRIGHT
    }

    pub fn gradient(&self) -> f32 {
        let run = self.ends[1] - self.ends[0];
        run.y / run.x
    }
}

#[derive(Debug)]
pub(crate) struct Slice {
    pieces: Vec<Piece>,
}

impl Default for Slice {
    fn default() -> Self {
        Self { pieces: Vec::with_capacity(RESERVED) }
    }
}

/// A clone of scratch is fresh scratch.
impl Clone for Slice {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Ground<'_> {
    /// Cuts along the level unit vector `along` through `origin`, between two corners of distance and height.
    pub fn cut(&mut self, origin: Vec3, along: Vec3, low: Vec2, high: Vec2) {
        let (middle, half) = (low.midpoint(high), (high - low) / 2.0);
        let centre = self.world((origin + along * middle.x).with_y(middle.y));
        let (along, up) = (self.root.rotation * along, self.root.rotation * Vec3::Y);
        let side = along.cross(up);
        let half_extents = along.abs() * half.x + up.abs() * half.y + 1e-3;
        let pieces = &mut self.slice.pieces;
        pieces.clear();
        let mut add = |a: Vec2, b: Vec2, normal, collider| {
            if a.min(b).cmple(half).all() && a.max(b).cmpge(-half).all() {
                let ends = if a.x <= b.x { [a + middle, b + middle] } else { [b + middle, a + middle] };
                pieces.push(Piece { ends, normal, collider });
            }
        };
        self.collision.triangles_in(centre, half_extents, self.mask, |collider, corners| {
            let offsets = corners.map(|corner| corner.dot(side));
            let sides = offsets.map(|offset| offset >= 0.0);
            let Some(lone) = (0..3).find(|&i| sides[i] != sides[(i + 1) % 3] && sides[i] != sides[(i + 2) % 3]) else {
                return;
            };
            let [a, b] = [(lone + 1) % 3, (lone + 2) % 3].map(|other| {
                let share = offsets[lone] / (offsets[lone] - offsets[other]);
                let point = corners[lone] + (corners[other] - corners[lone]) * share;
                Vec2::new(point.dot(along), point.dot(up))
            });
            add(a, b, (corners[1] - corners[0]).cross(corners[2] - corners[0]), collider);
        });
        self.collision.rounds_in(centre, half_extents, self.mask, |collider, ends, radius| {
            let ends = ends.map(|end| Vec3::new(end.dot(along), end.dot(up), end.dot(side)));
            cut_round(ends, radius, half.x, &mut |a, b, n| add(a, b, along * n.x + up * n.y + side * n.z, collider));
        });
    }

    /// A piece's normal in model space, pointing up.
    pub fn normal(&self, piece: &Piece) -> Vec3 {
        let normal = (self.root.rotation.conjugate() * piece.normal).unit().unwrap_or(Vec3::Y);
        normal * normal.y.signum()
    }
}

/// Cuts a capsule along the x axis from `-reach` to `reach`: its top, and a wall down from each end of that.
fn cut_round(ends: [Vec3; 2], radius: f32, reach: f32, add: &mut dyn FnMut(Vec2, Vec2, Vec3)) {
    let from = (ends[0].x.min(ends[1].x) - radius).max(-1.1 * reach);
    let to = (ends[0].x.max(ends[1].x) + radius).min(1.1 * reach);
    let top = |x: f32| round_top(ends, radius, x);
    let mut samples = (0..=ROUND_PIECES).map(|sample| mix(from, to, sample as f32 / ROUND_PIECES as f32));
    let Some(within) = samples.find(|&x| top(x).is_some()) else { return };
    let rim = |mut outside: f32| {
        if top(outside).is_some() {
            return outside;
        }
        let mut inside = within;
        for _ in 0..RIM_HALVINGS {
            let middle = inside.midpoint(outside);
            *if top(middle).is_some() { &mut inside } else { &mut outside } = middle;
        }
        inside
    };
    let (from, to, base) = (rim(from), rim(to), ends[0].y.min(ends[1].y));
    let mut last = Vec2::new(from, base);
    for sample in 0..=ROUND_PIECES {
        // Closer together towards the rim, where the top is steep.
        let x = mix(from, to, smoothstep(0.0, ROUND_PIECES as f32, sample as f32));
        if let Some((y, normal)) = top(x) {
            add(core::mem::replace(&mut last, Vec2::new(x, y)), Vec2::new(x, y), normal);
        }
    }
    add(last, last.with_y(base), Vec3::X);
}

/// The height and normal of a capsule's top over the point `(x, 0)` of the level plane.
fn round_top([a, b]: [Vec3; 2], radius: f32, x: f32) -> Option<(f32, Vec3)> {
    // The highest of the spheres along the axis lies uphill of the nearest, by more the steeper the axis is.
    let (axis, offset) = (b - a, Vec2::new(x - a.x, -a.z));
    let run = Vec2::new(axis.x, axis.z);
    let share = if run.length_squared() > 1e-10 {
        let room = (radius * radius - offset.perp_dot(run).powi(2) / run.length_squared()).max(0.0).sqrt();
        offset.dot(run) / run.length_squared() + room * axis.y / (axis.norm() * run.length_squared().sqrt())
    } else {
        axis.y.signum()
    };
    let centre = a + axis * share.clamp(0.0, 1.0);
    let rise = radius * radius - (x - centre.x).powi(2) - centre.z * centre.z;
    (rise > 0.0).then(|| (centre.y + rise.sqrt(), Vec3::new(x - centre.x, rise.sqrt(), -centre.z)))
}

impl Slice {
    /// The highest surface at a distance that is no higher than `top`.
    pub fn surface(&self, distance: f32, top: f32) -> Option<(f32, &Piece)> {
        let mut best: Option<(f32, &Piece)> = None;
        for piece in &self.pieces {
            if piece.ends[0].x - UPRIGHT <= distance && distance <= piece.ends[1].x + UPRIGHT && !piece.is_wall() {
                let height = piece.height(distance);
                if height <= top && best.is_none_or(|best| height > best.0) {
                    best = Some((height, piece));
                }
            }
        }
        best
    }

    pub fn height(&self, distance: f32, top: f32) -> Option<f32> {
        self.surface(distance, top).map(|surface| surface.0)
    }

    /// The ends of the pieces between two distances and under `top`: every point that can be a peak.
    pub fn corners(&self, from: f32, to: f32, top: f32, mut visit: impl FnMut(Vec2, &Piece)) {
        for piece in &self.pieces {
            if piece.ends[0].x <= to && piece.ends[1].x >= from && !piece.is_wall() {
                for end in piece.ends {
                    let x = end.x.max(from).min(to);
                    let corner = if x == end.x { end } else { Vec2::new(x, piece.height(x)) };
                    if corner.y <= top {
                        visit(corner, piece);
                    }
                }
            }
        }
    }

    /// The nearest point to another on a steep face, or with `on_top` at the near end of a piece that is not steep. Also gives
    /// that piece, from end to end, and its collider.
    pub fn nearest(&self, point: Vec2, on_top: bool) -> Option<(Vec2, Vec2, ColliderId)> {
        let (mut best, mut least) = (None, f32::MAX);
        for &Piece { ends: [from, to], collider, .. } in &self.pieces {
            let run = to - from;
            let share = ((point - from).dot(run) / run.length_squared().max(1e-12)).clamp(0.0, 1.0);
            let near = if on_top { from } else { from + run * share };
            let suits = if on_top { run.y.abs() < STEEP * run.x } else { run.y.abs() > STEEP * run.x };
            if suits && near.distance_squared(point) < least {
                (best, least) = (Some((near, run, collider)), near.distance_squared(point));
            }
        }
        best
    }

    /// How far a level line at `height` gets from one distance towards another before it meets a surface.
    pub fn clear_to(&self, from: f32, to: f32, height: f32) -> f32 {
        self.pieces.iter().fold(to, |to, piece| {
            let [a, b] = piece.ends;
            if (a.y > height) == (b.y > height) {
                return to;
            }
            let crossing = a.x + (b.x - a.x) * (height - a.y) / (b.y - a.y);
            if (crossing - from) * (to - crossing) > 0.0 { crossing } else { to }
        })
    }

    /// How far a sole, given from heel to toe, must rise to rest on the ground. Negative if it hangs over it.
    /// Also gives what it would rest on, which in a near tie is its present `support`.
    pub fn intrusion(&self, sole: [Vec2; 3], top: f32, support: Option<ColliderId>) -> Option<(f32, ColliderId)> {
        let mut deepest: Option<(f32, ColliderId)> = None;
        let mut best = f32::MIN;
        for (a, b) in [(sole[0], sole[1]), (sole[1], sole[2])] {
            let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
            let gradient = (b.y - a.y) / (b.x - a.x).max(UPRIGHT);
            let under = |x: f32| if b.x - a.x > UPRIGHT { a.y + gradient * (x - a.x) } else { a.y.min(b.y) };
            self.corners(a.x, b.x, top, |corner, piece| {
                let depth = corner.y - under(corner.x);
                let score = depth + if Some(piece.collider) == support { TIE } else { 0.0 };
                if score > best {
                    (best, deepest) = (score, Some((depth, piece.collider)));
                }
            });
        }
        deepest
    }
}
