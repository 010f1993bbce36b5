//! Plays scenarios as a person would: by the stick, the view and the keys alone.

use serde_json::{Value, json};
use surefoot::{
    MovementMode,
    glam::{DVec3, Vec3},
    scenario::{Controls, Session},
};

/// Its newest revision.
pub fn built_in(name: &str) -> String {
    let file = |revision| format!("{}/../web/scenarios/built-in/{name}.{revision}.json", env!("CARGO_MANIFEST_DIR"));
    (1..).map_while(|revision| std::fs::read_to_string(file(revision)).ok()).last().unwrap()
}

/// A scenario of these fields, with a floor at height 0 under its pieces.
pub fn on_a_floor(mut fields: Value) -> Value {
    let mut pieces = fields["pieces"].as_array().cloned().unwrap_or_default();
    pieces.push(json!({ "shape": { "box": { "size": [200, 1, 200] } }, "position": [0, -0.5, 0] }));
    (fields["version"], fields["pieces"]) = (json!(2), json!(pieces));
    fields
}

pub struct Player {
    pub session: Session,
    pub controls: Controls,
    pub scenario: Value,
}

impl Player {
    pub fn new(scenario: Value) -> Self {
        let mut controls = Controls::default();
        controls.jump_held = true;
        Self { session: Session::new(&scenario.to_string()).unwrap(), controls, scenario }
    }

    pub fn of(name: &str) -> Self {
        Self::new(serde_json::from_str(&built_in(name)).unwrap())
    }

    pub fn feet(&self) -> DVec3 {
        self.session.character().position()
    }

    pub fn up(&self) -> Vec3 {
        self.session.character().up()
    }

    pub fn mode(&self) -> MovementMode {
        self.session.character().mode()
    }

    pub fn tick(&mut self) {
        self.session.tick(&self.controls).unwrap();
        self.controls.jump = false;
    }

    pub fn hold(&mut self, stick: [f32; 2], seconds: f32) {
        self.controls.stick = stick;
        for _ in 0..(seconds * 60.0).round() as u32 {
            self.tick();
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        self.hold([0.0; 2], seconds);
    }

    /// Goes on with the present controls until something holds, which must be within 30 s.
    #[track_caller]
    pub fn until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..1800 {
            if done(self) {
                return;
            }
            self.tick();
        }
        panic!("stuck at {} with up {} and goals {:?}", self.feet(), self.up(), self.session.goals());
    }

    pub fn press(&mut self, key: &str) {
        let actions = self.scenario["actions"].as_array().map_or(&[][..], Vec::as_slice);
        let index = actions.iter().position(|action| action["key"] == key);
        self.session.act(index.unwrap_or(actions.len())).unwrap();
    }

    /// Turns the view to a point, and gives its distance on the level.
    pub fn look_at(&mut self, target: impl Into<DVec3>) -> f32 {
        let local = self.session.character().rotation().inverse() * (target.into() - self.feet()).as_vec3();
        self.controls.yaw = (-local.x).atan2(-local.z);
        local.x.hypot(local.z)
    }

    #[track_caller]
    pub fn walk_to(&mut self, target: [f64; 3]) {
        self.controls.stick = [0.0, 1.0];
        self.until(|player| player.look_at(target) < 0.2);
        self.controls.stick = [0.0; 2];
    }

    #[track_caller]
    pub fn fetch_goal(&mut self, index: usize) {
        let target = point(&self.scenario["goals"][index]["position"]);
        self.controls.stick = [0.0, 1.0];
        self.until(|player| {
            player.look_at(target);
            player.session.goals()[index]
        });
        self.controls.stick = [0.0; 2];
    }

    /// Ticks of keyboard play with mouse look: keys change a few times a second, and the view never rests.
    pub fn wander(&mut self, random: &mut Random, ticks: u32, mut after_each: impl FnMut(&Session)) {
        let mut sweep = 0.0;
        for _ in 0..ticks {
            if random.below(20) == 0 {
                self.controls.stick = [random.below(3) as f32 - 1.0, random.below(3) as f32 - 1.0];
                self.controls.run = random.below(4) == 0;
                self.controls.jump = random.below(3) == 0;
                self.controls.jump_held = self.controls.jump;
            }
            sweep = 0.95 * sweep + 0.012 * random.signed();
            self.controls.yaw += sweep + 0.01 * random.signed();
            self.controls.pitch = (self.controls.pitch + 0.02 * random.signed()).clamp(-1.0, 0.5);
            self.tick();
            after_each(&self.session);
        }
    }
}

pub fn point(value: &Value) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| value[axis].as_f64().unwrap_or(0.0)))
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    /// From -1 to 1.
    pub fn signed(&mut self) -> f32 {
        self.below(2001) as f32 / 1000.0 - 1.0
    }
}
