use surefoot::glam::{Quat, Vec3};
use surefoot::{Error, Field, FieldShape, Gravity, Input, Pose, Ray, Shape};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

#[test]
fn bad_input_names_its_field_and_changes_nothing() {
    const NAN: f32 = f32::NAN;
    const ZERO: Quat = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
    type Call = fn(&mut Stage) -> Option<Error>;
    let calls: [(&str, Call); 20] = [
        ("dt must be a number of seconds from 0 to 0.25", |s| s.world.step(-0.1).err()),
        ("dt", |s| s.world.step(0.3).err()),
        ("dt", |s| s.world.step(NAN).err()),
        ("elapsed", |s| s.world.advance(f32::INFINITY, |_, _| {}).err()),
        ("rotation", |s| s.world.set_gravity(Gravity::new(ZERO, 1.0)).err()),
        ("strength", |s| s.world.set_gravity(Gravity::new(Quat::IDENTITY, -1.0)).err()),
        ("direction", |s| s.world.set_gravity_direction(Vec3::ZERO).err()),
        ("radius", |s| s.world.add_field(Field::new(FieldShape::Planet { radius: NAN })).err()),
        ("height must be at least twice the radius", |s| s.configure(with(instant(), |s| s.height = 0.5)).err()),
        ("maxSlopeDegrees must be a number from 0 to 89", |s| {
            s.configure(with(instant(), |s| s.max_slope_degrees = 90.0)).err()
        }),
        ("position", |s| s.world.add_character([f64::INFINITY; 3], instant()).err()),
        ("velocity", |s| s.set_input(Input::velocity([NAN; 3]).jumping()).err()),
        ("velocity", |s| s.teleport([1.0; 3], [1e9; 3]).err()),
        ("velocities", |s| s.world.set_velocities(&[1.0, NAN, 0.0]).err()),
        ("velocities", |s| s.world.set_velocities(&[1.0]).err()),
        ("indices must be under 1", |_| Shape::mesh(&[[0.0; 3]], &[[0, 0, 1]]).err()),
        ("scale", |s| s.world.add_collider(with(floor(), |c| c.scale = Vec3::ZERO)).err()),
        ("collider must be kinematic", |s| s.world.move_collider(s.ground_collider()?, Pose::IDENTITY).err()),
        ("the collider was removed", |s| s.world.remove_collider(surefoot::ColliderId::from_bits(u64::MAX)).err()),
        ("maxDistance", |s| s.world.cast_ray(&Ray::new([0.0; 3], Vec3::Y, NAN)).err()),
    ];
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    let hash = stage.world.hash();
    for (start, call) in calls {
        let message = call(&mut stage).map(|error| error.to_string()).unwrap_or_default();
        assert!(message.starts_with(start), "expected {start:?}, got {message:?}");
        assert_eq!(stage.world.hash(), hash, "{start}");
    }
}
