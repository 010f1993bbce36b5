//! The orbit camera, through the public API.

mod following;
mod orbit;
#[cfg(not(target_arch = "wasm32"))]
mod walls;

use surefoot::glam::{DVec3, Vec3};
use surefoot::{CameraSettings, Character, CharacterId, Collider, Input, OrbitCamera, Settings, Shape, World};

const DT: f32 = 1.0 / 60.0;

struct Shoot {
    world: World,
    hero: CharacterId,
    camera: OrbitCamera,
}

impl Shoot {
    /// A character at the origin, with a camera that looks level.
    fn new(mut world: World) -> Self {
        let hero = world.add_character(DVec3::ZERO, Settings::default()).unwrap();
        let mut camera = OrbitCamera::new(CameraSettings::default()).unwrap();
        camera.set_angles(0.0, 0.0).unwrap();
        Self { world, hero, camera }
    }

    fn on_floor() -> Self {
        let mut shoot = Self::new(World::default());
        shoot.world.add_collider(block([0.0, -0.5, 0.0], [50.0, 0.5, 50.0])).unwrap();
        shoot.play(30);
        shoot
    }

    fn hero(&self) -> &Character {
        self.world.character(self.hero).unwrap()
    }

    fn configure(&mut self, change: impl FnOnce(&mut CameraSettings)) {
        let mut settings = *self.camera.settings();
        change(&mut settings);
        self.camera.configure(settings).unwrap();
    }

    fn input(&mut self, change: impl FnOnce(&mut Input)) {
        let mut input = self.hero().input();
        change(&mut input);
        self.world.character_mut(self.hero).unwrap().set_input(input).unwrap();
    }

    fn look(&mut self, elapsed: f32) -> Vec3 {
        self.world.update_camera(&mut self.camera, self.hero, elapsed, 1.0).unwrap();
        self.camera.position().as_vec3()
    }

    fn play(&mut self, steps: u32) {
        for _ in 0..steps {
            self.world.step(DT).unwrap();
            self.look(DT);
        }
    }
}

fn block(centre: [f64; 3], half_extents: [f32; 3]) -> Collider {
    let mut collider = Collider::new(Shape::cuboid(half_extents).unwrap());
    collider.position = centre.into();
    collider
}
