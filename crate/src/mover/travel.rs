//! A whole displacement, on the ground and through the air, for one who works out its own velocity.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::cast::cast;
use super::ground::{Ground, find_ground};
use super::horizontal::{Walls, move_horizontal};
use super::slide::{is_unobstructed, move_and_slide};
use super::walk::{Walk, walk};
use crate::math::{Measure, flatten, max, min};

/// A surface whose normal points down by more than this is a ceiling. A steeper one is a wall to slide along.
pub(crate) const CEILING: f32 = 0.7;
/// A move that rises from the ground by less than this share of its length is along the ground but for rounding.
const ALONG_GROUND: f32 = 1e-3;

/// A move or a velocity as the horizontal one that goes as far along ground with this normal. `None` if it rises from
/// that ground. What points into the ground is dropped.
pub(crate) fn along_ground(vector: Vec3, normal: Vec3, up: Vec3) -> Option<Vec3> {
    let (horizontal, rise) = (flatten(vector, up), vector.dot(up));
    let climb = -horizontal.dot(normal) / normal.dot(up);
    let followed = min(max(rise, min(climb, 0.0)), max(climb, 0.0));
    (rise - followed <= ALONG_GROUND * vector.norm())
        .then(|| horizontal.unit_or_zero() * (horizontal + up * followed).norm())
}

/// Moves by `displacement`, and gives where the capsule ends and the ground that it stands on there.
///
/// From `ground`, a move that does not rise is a walk: it follows slopes, takes steps and snaps down. Any other goes
/// through the air until it lands.
pub(crate) fn travel(
    mover: &mut CapsuleMover,
    from: Vec3,
    mut ground: Option<Ground>,
    displacement: Vec3,
) -> (Vec3, Option<Ground>) {
    let (displacement, up) = (mover.limit(displacement), mover.up);
    let substeps = mover.substeps(displacement.norm());
    let (substep, mut position) = (displacement / substeps as f32, from);
    // One step's fall is gravity times the square of its time, so this is speed squared over gravity.
    let pace = flatten(displacement, up).length_squared() / max(-displacement.dot(up), f32::MIN_POSITIVE);
    for _ in 0..substeps {
        let before = position;
        (position, ground) = match ground.and_then(|ground| Some((ground, along_ground(substep, ground.normal, up)?))) {
            Some((ground, wish)) => {
                let attempt = Walk {
                    from: position,
                    ground: &ground,
                    wish,
                    near_obstacle: true,
                    walls: &Walls::default(),
                    pace: Some(pace),
                };
                let walked = walk(mover, attempt);
                (walked.position, walked.ground)
            }
            None => fly(mover, position, substep),
        };
        if position == before {
            break;
        }
    }
    (position, ground)
}

/// One substep through the air. Its parts are made one by one, so that a push into a steep slope gains no height.
fn fly(mover: &mut CapsuleMover, from: Vec3, substep: Vec3) -> (Vec3, Option<Ground>) {
    if is_unobstructed(mover, from, substep) {
        return (from + substep, None);
    }
    let (up, mut position) = (mover.up, from);
    let rise = substep.dot(up);
    if rise > 0.0 {
        position = move_vertically(mover, position, rise);
    }
    position = move_horizontal(mover, position, flatten(substep, up)).0;
    if rise < 0.0 {
        position = move_vertically(mover, position, rise);
    }
    let lands = |ground: &Ground| along_ground(substep, ground.normal, up).is_some();
    (position, find_ground(&mut mover.ensure_contacts(position)).filter(lands))
}

/// Goes up or down until a ceiling or the ground stops the capsule, and slides along anything steeper.
pub(crate) fn move_vertically(mover: &mut CapsuleMover, from: Vec3, rise: f32) -> Vec3 {
    let way = mover.up * rise.signum();
    let moved = cast(mover, from, way, rise.abs());
    let position = moved.position;
    let Some((plane, mut contacts)) = moved.hit else { return position };
    let stopped = if rise > 0.0 { plane.normal.dot(way) < -CEILING } else { find_ground(&mut contacts).is_some() };
    if stopped { position } else { move_and_slide(mover, position, way * (rise.abs() - position.apart(from))) }
}
