//! The shape query: an upright plane cut through the scene. Unlike a row of rays, it finds every edge exactly.

use super::Ground;
use crate::footing::math::{mix, smoothstep};
use crate::footing::vectors::{Vec3, shuffle};
use crate::geometry::lanes::Vec3x4;
use crate::math::{max, min};
use crate::slots::ColliderId;
use glam::Vec2;
use wide::f32x4;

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

#[derive(Clone, Debug, Default)]
pub(crate) struct Slice {
    pieces: Vec<Piece>,
}

/// The plane of a cut and its window. Its axes are in world space.
struct Blade<'a> {
    along: Vec3,
    up: Vec3,
    side: Vec3,
    middle: Vec2,
    half: Vec2,
    pieces: &'a mut Vec<Piece>,
}

impl Blade<'_> {
    /// The ends are measured from the window's middle.
    #[inline(always)]
    fn add(&mut self, a: Vec2, b: Vec2, normal: Vec3, collider: ColliderId) {
        // A branch on any of this would be a toss-up.
        let (ends, Vec2 { x, y }) = ([a, b], self.half);
        let [near, far] = [ends[usize::from(a.x > b.x)], ends[usize::from(a.x <= b.x)]];
        let meets = (near.x <= x) & (far.x >= -x) & ((a.y <= y) | (b.y <= y)) & ((a.y >= -y) | (b.y >= -y));
        self.pieces.push(Piece { ends: [near + self.middle, far + self.middle], normal, collider });
        self.pieces.truncate(self.pieces.len() - usize::from(!meets));
    }

    /// `centre` is the window's middle in the corners' frame.
    #[inline(never)]
    fn cut_triangle(&mut self, corners: &[Vec3; 3], centre: Vec3, collider: ColliderId) {
        let [a, b, c] = [corners[0] - centre, corners[1] - centre, corners[2] - centre];
        let lanes = Vec3::transpose([a, b, c, a]);
        let offsets = lanes.dot(Vec3x4::splat(self.side.into()));
        let sides = offsets.simd_ge(f32x4::ZERO).to_bitmask();
        // A bit for each edge that crosses the plane: none, or two.
        let crossing = (sides ^ sides >> 1) & 7;
        if crossing == 0 {
            return;
        }
        let next = |lanes: f32x4| shuffle(lanes, [1, 2, 3, 1]);
        let shares = offsets / (offsets - next(offsets));
        let [x, y] = [lanes.dot(Vec3x4::splat(self.along.into())), lanes.dot(Vec3x4::splat(self.up.into()))];
        let [x, y] = [(x + (next(x) - x) * shares).to_array(), (y + (next(y) - y) * shares).to_array()];
        let [first, last] = [(!crossing & 1) as usize, 1 + (crossing >> 2) as usize];
        self.add(Vec2::new(x[first], y[first]), Vec2::new(x[last], y[last]), (b - a).cross(c - a), collider);
    }

    #[inline(never)]
    fn cut_capsule(&mut self, ends: &[Vec3], radius: f32, collider: ColliderId) {
        let Self { along, up, side, half, .. } = *self;
        let own = |end: Vec3| Vec3::new(end.dot(along), end.dot(up), end.dot(side));
        let add = &mut |a, b, n: Vec3| self.add(a, b, along * n.x + up * n.y + side * n.z, collider);
        cut_round([own(ends[0]), own(ends[1])], radius, half.x, add);
    }
}

impl Ground<'_> {
    /// Cuts along the level unit vector `along` through `origin`, between two corners of distance and height.
    #[inline(never)]
    pub fn cut(&mut self, origin: Vec3, along: Vec3, low: Vec2, high: Vec2) {
        let (middle, half, turn) = (low.midpoint(high), (high - low) / 2.0, self.root.rotation);
        let centre = turn.rotate((origin + along * middle.x).with_y(middle.y));
        let (along, up) = (turn.rotate(along), turn.rotate(Vec3::Y));
        let half_extents = along.abs() * half.x + up.abs() * half.y + Vec3::splat(1e-3);
        let root = self.in_patch(centre, half_extents);
        self.slice.pieces.clear();
        self.slice.pieces.reserve(RESERVED);
        let mut blade = Blade { along, up, side: along.cross(up), middle, half, pieces: &mut self.slice.pieces };
        if let Some(centre) = root.map(|root| root + centre) {
            return self.patch.each(centre, half_extents, blade.side, &mut |it| {
                blade.cut_triangle(&it.corners, centre, it.collider)
            });
        }
        let centre = self.root.position + centre.as_dvec3();
        self.collision.pieces_in(centre, half_extents.into(), self.mask, &mut |placed, [a, b, c], radius| {
            let corners = [a.into(), b.into(), c.into()];
            if radius > 0.0 {
                blade.cut_capsule(&corners, radius, placed.id);
            } else {
                blade.cut_triangle(&corners, Vec3::ZERO, placed.id);
            }
        });
    }

    /// A piece's normal in model space, pointing up.
    pub fn normal(&self, piece: &Piece) -> Vec3 {
        let normal = (self.root.rotation.conjugate() * piece.normal).unit_or(Vec3::Y);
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
#[inline(never)]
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
    /// Whether from one distance to another nothing under `top` rises over one piece, which goes all the way.
    pub fn is_plain(&self, piece: &Piece, from: f32, to: f32, top: f32) -> bool {
        let (start, gradient) = (piece.ends[0], piece.gradient());
        let is_under = |end: Vec2| end.y - start.y - gradient * (end.x - start.x) < UPRIGHT;
        let is_harmless = |&Piece { ends: [a, b], .. }: &Piece| {
            let is_aside = (a.x > to) | (b.x < from) | (b.x - a.x < UPRIGHT);
            is_aside | (is_under(a) & is_under(b)) | ((a.y > top) & (b.y > top))
        };
        start.x <= from && piece.ends[1].x >= to && self.pieces.iter().all(is_harmless)
    }

    /// Whether all of it is within `slack` of one line.
    pub fn is_straight(&self, slack: f32) -> bool {
        let Some(first) = self.pieces.first() else { return true };
        let (start, gradient) = (first.ends[0], first.gradient());
        let is_near = |end: Vec2| (end.y - start.y - gradient * (end.x - start.x)).abs() < slack;
        self.pieces.iter().all(|piece| is_near(piece.ends[0]) & is_near(piece.ends[1]))
    }

    /// The highest surface at a distance that is no higher than `top`.
    pub fn surface(&self, distance: f32, top: f32) -> Option<(f32, &Piece)> {
        let mut best: Option<(f32, &Piece)> = None;
        for piece in &self.pieces {
            if (piece.ends[0].x - UPRIGHT <= distance) & (distance <= piece.ends[1].x + UPRIGHT) & !piece.is_wall() {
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
            if (piece.ends[0].x <= to) & (piece.ends[1].x >= from) & !piece.is_wall() {
                for end in piece.ends {
                    let x = min(max(end.x, from), to);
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
