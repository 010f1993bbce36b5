//! What there is to hold on to: the wall in front of the capsule, the ledge on top of it, and the way up on to that.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::cast::cast;
use super::ground::find_ground;
use super::horizontal::move_horizontal;
use super::tolerances::CONTACT_GAP;
use super::travel::move_vertically;
use crate::collision::collider::PlacedCollider;
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max};

/// A wall that faces the preferred way counts as this much nearer, in radii. So a move into a corner takes the next wall.
const PREFERENCE: f32 = 0.2;
/// Where a ledge's top is looked for, as radii in from the wall's face and along it. The second finds the top of a
/// fence, the third one that is set back behind a bevel, and the last two one whose corner the first has grazed.
const TOP_PROBES: [(f32, f32); 5] = [(0.3, 0.0), (0.07, 0.0), (1.0, 0.0), (0.3, 0.1), (0.3, -0.1)];
/// How many surfaces a probe passes on its way down. It may begin inside the lintel over a window.
const MAX_LAYERS: usize = 3;
/// The room, in radii, that hands need over a ledge.
const HAND_ROOM: f32 = 0.3;
/// How far, in radii, the way over a ledge may end from where it was heading and still count as free.
const WAY_ERROR: f32 = 0.1;

/// The nearest point of something steep.
#[derive(Clone, Copy)]
pub(crate) struct WallPoint<'a> {
    pub collider: &'a PlacedCollider,
    pub normal: Vec3,
    /// The unit horizontal direction away from it.
    pub out: Vec3,
    pub point: Vec3,
    pub gap: f32,
}

/// Which wall to find.
#[derive(Clone, Copy)]
pub(crate) struct WallSearch {
    /// The unit horizontal direction in which it should lie, and the least cosine between that and the way into it.
    pub towards: Vec3,
    pub min_facing: f32,
    /// The most that its normal may point up or down.
    pub max_lean: f32,
    /// How far it may be from the capsule, in radii.
    pub reach: f32,
    pub climbable: bool,
}

/// The nearest wall that a search accepts.
pub(crate) fn find_wall<'a>(mover: &mut CapsuleMover<'a>, position: Vec3, search: WallSearch) -> Option<WallPoint<'a>> {
    let (up, radius) = (mover.up, mover.radius());
    mover.collect_contacts(position, search.reach * radius);
    let planes = mover.planes();
    let accepted = |plane: &ContactPlane| {
        let collider = mover.collider(plane).filter(|placed| placed.options.climbable || !search.climbable)?;
        let out = flatten(plane.normal, up).unit().filter(|out| -out.dot(search.towards) >= search.min_facing)?;
        let is_wall = plane.normal.dot(up).abs() <= search.max_lean && !mover.is_floor(plane);
        let wall = WallPoint { collider, normal: plane.normal, out, point: plane.point, gap: plane.gap(position) };
        (is_wall && !planes.is_internal_edge(plane)).then_some(wall)
    };
    let cost = |wall: &WallPoint| wall.gap + PREFERENCE * radius * wall.out.dot(search.towards);
    planes.all.iter().filter_map(accepted).reduce(|a, b| if cost(&b) < cost(&a) { b } else { a })
}

/// The same beside another stretch of the capsule's line: between two heights over its feet.
pub(crate) fn find_wall_between<'a>(
    mover: &mut CapsuleMover<'a>,
    position: Vec3,
    [low, high]: [f32; 2],
    search: WallSearch,
) -> Option<WallPoint<'a>> {
    let (axis, start) = (mover.axis(), feet(mover, position) + mover.up * low);
    mover.set_axis(mover.up * (high - low));
    let wall = find_wall(mover, start, search);
    mover.set_axis(axis);
    wall
}

/// The capsule's lowest point.
pub(crate) fn feet(mover: &CapsuleMover, position: Vec3) -> Vec3 {
    mover.lower_sphere(position) - mover.up * mover.radius()
}

/// A point on walkable ground at the top of a wall.
#[derive(Clone, Copy)]
pub(crate) struct Top<'a> {
    pub collider: &'a PlacedCollider,
    pub point: Vec3,
    /// How far it is over the feet.
    pub height: f32,
}

/// The top of a wall, if that is between two heights over the feet and hands can get at it.
pub(crate) fn find_top<'a>(
    mover: &mut CapsuleMover<'a>,
    position: Vec3,
    wall: &WallPoint,
    [low, high]: [f32; 2],
) -> Option<Top<'a>> {
    let (up, radius, feet) = (mover.up, mover.radius(), feet(mover, position));
    for (depth, aside) in TOP_PROBES {
        let across = flatten(wall.point - feet, up) + (up.cross(wall.out) * aside - wall.out * depth) * radius;
        let mut height = high + CONTACT_GAP;
        for _ in 0..MAX_LAYERS {
            let Some(hit) = mover.raycast(feet + across + up * height, -up * max(height - low, CONTACT_GAP)) else {
                break;
            };
            height = (hit.point - feet).dot(up);
            // A ray from inside a solid meets its underside, or the top of what it stands on.
            let reach = across - wall.out * (HAND_ROOM * radius);
            if hit.is_floor && mover.raycast(feet + up * (height + HAND_ROOM * radius), reach).is_none() {
                return Some(Top { collider: mover.world().at(hit.owner)?, point: hit.point, height });
            }
            height -= CONTACT_GAP;
        }
    }
    None
}

/// Where the capsule stands after going up, over and down on to a top. `None` if that way is not free.
pub(crate) fn way_on_to(mover: &mut CapsuleMover, from: Vec3, top: &Top) -> Option<Vec3> {
    let (up, radius) = (mover.up, mover.radius());
    let raised = move_vertically(mover, from, top.height + CONTACT_GAP);
    if (raised - from).dot(up) < top.height - WAY_ERROR * radius {
        return None;
    }
    let over = move_horizontal(mover, raised, flatten(top.point - raised, up)).0;
    // Its middle need only be past the edge, so a ledge that is as deep as the radius will do.
    if flatten(top.point - over, up).norm() > (TOP_PROBES[0].0 + WAY_ERROR) * radius {
        return None;
    }
    let down = cast(mover, over, -up, radius / 2.0);
    let position = down.position;
    find_ground(&mut down.hit?.1).map(|_| position)
}

/// The way out from a climbable wall that goes down from an edge just ahead, for one who walks along `way`.
pub(crate) fn find_ladder_below<'a>(
    mover: &mut CapsuleMover<'a>,
    position: Vec3,
    way: Vec3,
    min_drop: f32,
) -> Option<(&'a PlacedCollider, Vec3)> {
    /// How far ahead and behind the capsule's middle the edge may be, in radii.
    const AHEAD: f32 = 0.7;
    const BEHIND: f32 = 1.5;
    /// The least cosine between the walk and the way out from the wall.
    const HEAD_ON: f32 = 0.6;
    let (up, radius, centre) = (mover.up, mover.radius(), mover.lower_sphere(position));
    let ahead = centre + way * (AHEAD * radius);
    if mover.raycast(ahead, -up * (radius + min_drop)).is_some() {
        return None;
    }
    let hit = mover.raycast(ahead - up * (2.0 * radius), -way * ((AHEAD + BEHIND) * radius))?;
    let collider = mover.world().at(hit.owner).filter(|placed| placed.options.climbable && !hit.is_floor)?;
    flatten(hit.normal, up).unit().filter(|out| out.dot(way) > HEAD_ON).map(|out| (collider, out))
}
