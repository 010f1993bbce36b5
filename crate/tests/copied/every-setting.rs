use surefoot::{Error, Gravity, Ledge, Locomotion, Mover, Settings, World, glam::Quat};

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.radius = 0.3;
    settings.height = 1.8;
    settings.crouch_height = 1.1;
    settings.max_slope_degrees = 45.0;
    settings.step_height = 0.35;
    settings.snap_distance = 0.3;
    settings.speed = 6.0;
    settings.crouch_speed = 2.0;
    settings.acceleration = f32::INFINITY;
    settings.braking = Some(12.5);
    settings.air_acceleration = 12.0;
    settings.jump_speed = 5.0;
    settings.jump_cut = 0.5;
    settings.air_jumps = 2;
    settings.coyote_time = 0.1;
    settings.jump_buffer = 0.1;
    settings.terminal_speed = 55.0;
    settings.gravity_turn_time = 0.15;
    settings.align_time = 1e-7;
    settings.model_turn_time = 0.08;
    settings.skate_acceleration = 8.0;
    settings.skate_speed = 11.0;
    settings.skate_friction = 0.0;
    settings.skate_turn_degrees = 180.0;
    settings.mass = 80.0;
    settings.push_force = 600.0;
    settings.layers = 1;
    settings.mask = 4294967295;
    settings.collide_with_characters = true;
    settings.mover = Mover::Sweep;
    settings.locomotion = Locomotion::Skate;
    settings.ledge = Ledge::StepOff;
    settings.gravity_scale = 1.0;
    settings.fall_gravity_scale = 1.0;
    settings.swim_speed = 2.5;
    settings.climb_speed = 2.0;
    settings.mantle_height = 0.0;
    settings.ledge_hang = false;
    settings.wall_slide_speed = f32::INFINITY;
    settings.wall_jump_speed = 0.0;
    settings.soft_pushing = false;
    settings
}

fn main() -> Result<(), Error> {
    let mut world = World::new(Gravity::new(Quat::IDENTITY, 20.0))?;
    world.add_character([0.0, 0.0, 0.0], settings())?;
    world.step(1.0 / 60.0)
}
