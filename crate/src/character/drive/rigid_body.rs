//! The move of a character whose mover is `rigid-body`: it steers, rapier moves it, and a ray finds its floor.

use glam::Vec3;

use crate::character::body::Body;
use crate::character::controller::Character;
use crate::character::events::EventKind;
use crate::character::intent::wanted_velocity;
use crate::character::modes::{Departure, Mode, gait, land};
use crate::character::platforms::ground_velocity;
use crate::character::state::State;
use crate::character::step::{Context, Environment, Motion, Workspace, full_step, settle_mode};
use crate::character::support::Support;
use crate::character::{contact_report, sensors};
use crate::collision::collider::PlacedCollider;
use crate::dynamics::rigid_body::{Body as RigidBody, Role};
use crate::math::{flatten, max, min};
use crate::mover::floor_ray::find_floor;
use crate::mover::ground::Ground;
use crate::mover::travel::CEILING;

/// How much longer than it must be to touch, in metres, the ray is that keeps a character grounded.
const GROUNDED_REACH: f32 = 0.1;
/// A falling character lands on a floor this near, in metres.
const LANDING_REACH: f32 = 0.02;
/// A smaller change of velocity, in m/s, is the solver's rounding and not a collision.
const MIN_IMPACT: f32 = 1e-3;
/// Rising from a floor faster than this, in m/s, is leaving it.
const LEAVING: f32 = 10.0 * MIN_IMPACT;
/// A steep contact whose `normal · up` is over this could be driven up.
const SLOPING: f32 = 0.1;

impl Character {
    /// The first half of the step: the body to solve, with the velocity that the character steers for.
    pub(crate) fn begin_rigid_step(&mut self, world: &Environment, workspace: &mut Workspace) -> RigidBody {
        let mut gravity = Vec3::ZERO;
        self.run_alone(world, workspace, |state, motion, cx| {
            full_step(state, motion, cx, Vec3::ZERO);
            gravity = prepare_solve(state, motion, cx);
        });
        let force = gravity * self.settings.mass;
        RigidBody { velocity: self.velocity(), force, ..self.rigid_body(Role::Driven(self.id)) }
    }

    /// The second half, once props have moved too.
    pub(crate) fn end_rigid_step(&mut self, solved: &RigidBody, world: &Environment, workspace: &mut Workspace) {
        let moved = (solved.pose.position - self.state.body.centre()).as_vec3();
        let unhindered = self.velocity() + solved.force * (solved.mass.inv_mass * world.dt);
        self.run_alone(world, workspace, |state, motion, cx| {
            let State { body, mode } = state;
            motion.position = moved;
            *mode = follow_solve(*mode, solved.velocity, solved.velocity - unhindered, body, motion, cx);
            contact_report::report(None, motion, cx);
            settle_mode(state, wanted_velocity(state, cx.input, cx.settings, motion.mover.up), motion, cx);
        });
        sensors::update(self, moved, world.collision, workspace);
    }
}

/// Takes the velocity of a platform, and sets aside that at which the capsule is sinking on to its floor.
pub(super) fn begin(
    State { body, mode }: &mut State,
    floor: Option<&PlacedCollider>,
    motion: &Motion,
    cx: &Context,
) -> Vec3 {
    let Some(Support { ground, .. }) = mode.support() else { return Vec3::ZERO };
    // A platform has made its move by now, and a prop has not.
    if floor.is_some_and(PlacedCollider::moved) {
        body.velocity.platform = ground_velocity(ground, motion, cx).0;
    }
    let sinking = ground.normal * min(body.velocity.carried.dot(ground.normal), 0.0);
    body.velocity.carried -= sinking;
    sinking
}

/// Gives the acceleration that stands for gravity.
fn prepare_solve(State { body, mode }: &mut State, Motion { mover, .. }: &mut Motion, cx: &Context) -> Vec3 {
    let (up, rise) = (mover.up, body.velocity.carried.dot(mover.up));
    let strength = if mode.support().is_some() { body.pull(cx.settings) } else { body.pull_in_air(rise, cx.settings) };
    let velocity = &mut body.velocity;
    // With no friction to stop it, steering into a steep slope would drive the capsule up that.
    for contact in cx.contacts.iter().filter(|contact| contact.normal.dot(up) > SLOPING) {
        if mode.support().is_none() && !mover.is_walkable(contact.normal) {
            let wall = flatten(contact.normal, up).normalize_or_zero();
            velocity.steered -= wall * min(velocity.steered.dot(wall), 0.0);
        }
    }
    mover.trace.note_move(velocity.own() * cx.dt, Vec3::ZERO);
    match mode.support() {
        // Gravity is off on a walkable slope, so it does not slide. Its weight presses straight into the floor.
        Some(support) => -support.ground.normal * strength,
        None => -up * min(strength, (cx.settings.terminal_speed + rise) / cx.dt),
    }
}

/// Takes on the solved velocity. `impact` is what collisions did to it.
fn follow_solve(
    mode: Mode,
    velocity: Vec3,
    impact: Vec3,
    body: &mut Body,
    motion: &mut Motion,
    cx: &mut Context,
) -> Mode {
    let (up, grounded, before) = (motion.mover.up, mode.support().is_some(), body.velocity.carried);
    let floor = find_floor(&mut motion.mover, motion.position, if grounded { GROUNDED_REACH } else { LANDING_REACH });
    let floor = floor.map(|floor| floor.ground).filter(|ground| {
        // From inside a solid the ray meets a back face, which is no floor.
        let buried =
            cx.world.collision.at(ground.owner).is_some_and(|it| it.encloses(motion.foot_sphere(), Vec3::ZERO));
        let (frame, belt) = ground_velocity(ground, motion, cx);
        let leaving = (velocity - frame - belt).dot(ground.normal) > LEAVING;
        !buried && (grounded || !leaving || impact.dot(ground.normal) > MIN_IMPACT)
    });
    if let Some(ground) = floor {
        return stand(grounded, ground, velocity, body, motion, cx);
    }

    let mut air = mode.into_air(Departure::WalkedOff, body, motion, cx);
    let velocity = velocity - body.velocity.platform;
    // A frictionless capsule would turn its steering into height on anything steep, without end.
    let steep = impact.length() > MIN_IMPACT && !motion.mover.is_walkable(impact.normalize());
    let gained = min(velocity.dot(up) - max(body.velocity.carried.dot(up), 0.0), impact.dot(up));
    let velocity = if steep { velocity - up * max(gained, 0.0) } else { velocity };
    let (steered, wall) = (&mut body.velocity.steered, flatten(impact, up));
    if wall.length() > MIN_IMPACT {
        *steered -= wall.normalize() * min(steered.dot(wall.normalize()), 0.0);
    }
    body.velocity.carried = velocity - *steered;
    if before.dot(up) > 0.0 && -impact.dot(up) > max(CEILING * impact.length(), MIN_IMPACT) {
        air.end_jump();
        cx.emit(EventKind::HitCeiling);
    }
    Mode::Air(air)
}

fn stand(
    grounded: bool,
    ground: Ground,
    velocity: Vec3,
    body: &mut Body,
    motion: &mut Motion,
    cx: &mut Context,
) -> Mode {
    let mode = if grounded {
        gait(cx.settings).mode(Support::stand_on(ground, body, motion))
    } else {
        land(ground, body, motion, cx)
    };
    let (platform, belt) = ground_velocity(&ground, motion, cx);
    let along = flatten(velocity - platform - belt, ground.normal);
    body.velocity.steered = flatten(along, motion.mover.up).normalize_or_zero() * along.length();
    // It goes on sinking until it touches, and what would lift it over a crest is dropped.
    body.velocity.carried = ground.normal * min((velocity - platform - belt).dot(ground.normal), 0.0);
    (body.velocity.platform, body.velocity.belt) = (platform, belt);
    mode
}
