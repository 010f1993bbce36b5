//! The step of a character whose mover is `separation`.

use glam::Vec3;

use super::events::EventKind;
use super::falling::CEILING;
use super::intent::approach;
use super::settings::Locomotion;
use super::step::Step;
use crate::math::{flatten, max, min};
use crate::mover::separation::Wish;

impl Step<'_> {
    #[inline(never)]
    pub fn separate(&mut self, parting: Vec3) {
        let field_turn = self.follow_gravity();
        self.turn_body(field_turn);
        let growth = max(self.settings.wanted_height(self.input.crouch) - self.state.height, 0.0);
        if growth == 0.0 {
            self.crouch();
        }
        let carried_already = self.state.platform;
        self.state.platform += self.belt().unwrap_or_default();
        let wanted = self.steer();

        let (state, up, dt) = (&mut *self.state, self.sweep.up, self.dt);
        let velocity = state.steered + state.carried + state.platform - carried_already;
        let fall = min(state.gravity.strength * dt, self.settings.terminal_speed + state.carried.dot(up));
        let wish = Wish {
            level: flatten(velocity + parting, up) * dt,
            rise: (velocity.dot(up) - fall / 2.0) * dt,
            grounded: state.ground.is_some(),
            growth: state.axis * growth,
        };
        self.sweep.trace.wanted += velocity * dt;
        let moved = self.sweep.separate(self.place, &wish);
        self.place = moved.place;

        match moved.ground {
            Some(ground) if wish.grounded => self.stand_on(ground),
            Some(ground) => self.land(ground),
            None if wish.grounded => self.leave_ground(true),
            None => self.state.carried -= up * fall,
        }
        self.lose_blocked_velocity(&moved.pushers);
        if moved.headroom && growth > 0.0 {
            (self.state.height, self.state.crouching) =
                (self.settings.wanted_height(self.input.crouch), self.input.crouch);
        }
        self.record_contacts();
        self.turn_model(wanted);
    }

    /// From input to velocity, for the movers that find their floor by a ray. Gives the wanted velocity.
    pub fn steer(&mut self) -> Vec3 {
        let (wanted, dt) = (self.wanted_velocity(), self.dt);
        let skating = self.settings.locomotion == Locomotion::Skate;
        if skating {
            self.push_and_steer(wanted);
        } else {
            self.accelerate(wanted);
        }
        self.take_off();

        let (state, up) = (&mut *self.state, self.sweep.up);
        // What the `sweep` mover would have to see to, should it take over.
        (state.misplaced, state.crushed, state.squeeze, state.wary) = (false, false, 0.0, false);
        match state.ground {
            None => state.coyote = max(state.coyote - dt, 0.0),
            // Nothing holds a skater to a wall or a ceiling.
            Some(ground) if skating && ground.normal.dot(state.up) <= 0.0 => self.leave_ground(false),
            Some(ground) if skating => {
                let downhill = flatten(-state.up * state.gravity.strength * dt, ground.normal);
                state.steered += flatten(std::mem::take(&mut state.carried), up);
                state.steered += flatten(downhill, up).normalize_or_zero() * downhill.length();
            }
            Some(_) => state.carried = approach(flatten(state.carried, up), Vec3::ZERO, self.settings.braking() * dt),
        }
        wanted
    }

    /// Takes from the velocity what points into the pieces that pushed the capsule out.
    fn lose_blocked_velocity(&mut self, pushers: &[Vec3]) {
        let (state, sweep, mut bumped) = (&mut *self.state, &self.sweep, false);
        let up = sweep.up;
        let stop = |velocity: Vec3, normal: Vec3| velocity - normal * min(velocity.dot(normal), 0.0);
        for &normal in pushers.iter().filter(|&&normal| !sweep.walkable(normal)) {
            let (wall, rise) = (flatten(normal, up).normalize_or_zero(), state.carried.dot(up));
            if normal.dot(up) < -CEILING && rise > 0.0 {
                (state.carried, state.jump_base, bumped) = (state.carried - up * rise, None, true);
                continue;
            }
            let slides = state.ground.is_none() && rise < 0.0;
            state.steered = stop(state.steered, wall);
            state.carried = stop(state.carried, if slides { normal } else { wall });
        }
        if bumped {
            self.emit(EventKind::HitCeiling);
        }
    }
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
