//! The move of a character whose mover is `separation`.

use glam::Vec3;

use crate::character::body::Body;
use crate::character::contact_report::report_planes_at_hand;
use crate::character::crouch::can_stand_up;
use crate::character::events::EventKind;
use crate::character::modes::{Departure, Mode, gait, land};
use crate::character::platforms::approach_speed;
use crate::character::step::{Context, Motion};
use crate::character::support::Support;
use crate::math::{flatten, max, min};
use crate::mover::separation::{Wish, separate};
use crate::mover::travel::CEILING;

#[inline(never)]
pub(super) fn travel(mode: Mode, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Mode {
    let (up, dt, height) = (motion.mover.up, cx.dt, cx.settings.wanted_height(cx.input.crouch));
    let growth = if can_stand_up(body, motion) { max(height - body.height, 0.0) } else { 0.0 };
    let velocity = body.velocity.own() + body.velocity.belt;
    let rise = body.velocity.carried.dot(up);
    let fall = min(body.pull_in_air(rise, cx.settings) * dt, cx.settings.terminal_speed + rise);
    let wish = Wish {
        horizontal: flatten(velocity + separation, up) * dt,
        rise: (velocity.dot(up) - fall / 2.0) * dt,
        grounded: mode.support().is_some(),
        growth: body.axis * growth,
    };
    motion.mover.trace.note_move(velocity * dt, Vec3::ZERO);
    let moved = separate(&mut motion.mover, motion.position, &wish);
    motion.position = moved.position;

    let mut mode = match moved.ground {
        Some(ground) if wish.grounded => gait(cx.settings).mode(Support::stand_on(ground, body, motion)),
        Some(ground) => land(ground, body, motion, cx),
        None if wish.grounded => Mode::Air(mode.into_air(Departure::WalkedOff, body, motion, cx)),
        None => {
            body.velocity.carried -= up * fall;
            mode
        }
    };
    if lose_blocked_velocity(&moved.pushers, mode.support().is_none(), body, motion, cx) {
        if let Mode::Air(air) = &mut mode {
            air.end_jump();
        }
        cx.emit(EventKind::HitCeiling);
    }
    if moved.headroom && growth > 0.0 {
        (body.height, body.crouching) = (height, cx.input.crouch);
    }
    report_planes_at_hand(motion, cx);
    mode
}

/// Takes from the velocity what points into the pieces that pushed the capsule out. Tells whether one ended a rise.
fn lose_blocked_velocity(pushers: &[Vec3], airborne: bool, body: &mut Body, motion: &Motion, cx: &Context) -> bool {
    let (mover, frame) = (&motion.mover, body.velocity.platform);
    let (velocity, up, mut bumped) = (&mut body.velocity, mover.up, false);
    let stop = |velocity: Vec3, normal: Vec3| velocity - normal * min(velocity.dot(normal), 0.0);
    for &normal in pushers.iter().filter(|&&normal| !mover.is_walkable(normal)) {
        let plane = mover.planes().all.iter().find(|plane| plane.normal == normal);
        // A piece that moves along its normal is met in its own frame, since this mover has no other push.
        let speed = plane.map_or(0.0, |plane| approach_speed(plane, frame, mover.capsule().origin, cx));
        let approach = if airborne { normal * speed } else { Vec3::ZERO };
        velocity.carried -= approach;
        let (wall, rise) = (flatten(normal, up).normalize_or_zero(), velocity.carried.dot(up));
        if normal.dot(up) < -CEILING && rise > 0.0 {
            (velocity.carried, bumped) = (velocity.carried - up * rise, true);
        } else {
            velocity.steered = stop(velocity.steered, wall);
            velocity.carried = stop(velocity.carried, if airborne && rise < 0.0 { normal } else { wall });
        }
        velocity.carried += approach;
    }
    bumped
}

#[cfg(test)]
mod tests {
    use crate::{Collider, Input, Mover, Pose, Settings, Shape, World};

    #[test]
    fn a_step_costs_two_rays_and_one_overlap_query_whatever_happens() {
        let mut world = World::default();
        let slab = Collider::new(Shape::cuboid([20.0, 0.5, 20.0]).unwrap());
        let lift = world.add_collider(Collider { kinematic: true, ..slab.clone() }.at([0.0, -0.5, 0.0])).unwrap();
        world.add_collider(Collider { align: true, ..slab }.at([0.0, 3.5, 0.0])).unwrap();
        world.add_collider(Collider::new(Shape::sphere(1.0).unwrap()).at([2.0, 0.0, 0.0])).unwrap();
        let id = world.add_character([0.0; 3], Settings { mover: Mover::Separation, ..Settings::default() }).unwrap();
        for step in 0..600 {
            let input = Input { jump: step % 70 == 0, crouch: step % 50 > 30, ..Input::velocity([1.0, 0.0, 0.1]) };
            let character = world.character_mut(id).unwrap();
            character.trace.on = true;
            character.set_input(input).unwrap();
            if step == 300 {
                world.set_gravity_direction([0.0, 1.0, 0.0]).unwrap();
            }
            world.move_collider(lift, Pose::new([f64::from(step) * 0.01, -0.5, 0.0], glam::Quat::IDENTITY)).unwrap();
            world.step(1.0 / 60.0).unwrap();
            let trace = &world.character(id).unwrap().trace;
            assert_eq!((trace.probes.len(), trace.queries), (2, 3), "step {step}");
        }
    }
}
