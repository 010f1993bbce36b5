//! The parkour course can be finished, and each of its obstacles needs the move that it is there for.

use serde_json::json;
use surefoot::{
    MovementMode::{self, *},
    scenario::Session,
};

use crate::player::Player;

const FORWARD: [f32; 2] = [0.0, 1.0];

fn starting_at(position: [f64; 3]) -> Player {
    let mut scenario = Player::of("parkour").scenario;
    scenario["characters"][0]["position"] = json!(position);
    Player::new(scenario)
}

impl Player {
    #[track_caller]
    fn push_until(&mut self, stick: [f32; 2], done: impl Fn(&Self) -> bool) {
        (self.controls.stick, self.controls.yaw) = (stick, 0.0);
        self.until(|player| done(player));
    }

    #[track_caller]
    fn push_into(&mut self, stick: [f32; 2], mode: MovementMode) {
        self.push_until(stick, |player| player.mode() == mode);
    }

    fn jump(&mut self) {
        (self.controls.jump, self.controls.jump_held) = (true, true);
        self.tick();
    }

    /// Steers against its own velocity, as ice demands.
    #[track_caller]
    fn skid_to(&mut self, [x, z]: [f64; 2]) {
        self.controls.yaw = 0.0;
        self.until(|player| {
            let ahead = player.feet() + 0.7 * player.session.character().velocity().as_dvec3();
            player.controls.stick = [(x - ahead.x) as f32, (ahead.z - z) as f32];
            (player.feet().x - x).hypot(player.feet().z - z) < 0.7
        });
    }
}

fn swim_under_the_glass(player: &mut Player) {
    player.controls.jump_held = false;
    player.push_into(FORWARD, Swim);
    player.controls.crouch = true;
    player.push_until(FORWARD, |player| player.feet().z < -10.5);
    player.controls.crouch = false;
    player.push_into(FORWARD, Mantle);
}

fn climb_the_tower(player: &mut Player) {
    player.push_until(FORWARD, |player| player.feet().z < -19.0);
    player.jump();
    player.push_into(FORWARD, Mantle);
    player.push_into(FORWARD, Climb);
    player.push_until(FORWARD, |player| player.feet().z < -29.0);
}

fn shimmy(player: &mut Player) {
    player.jump();
    player.push_into(FORWARD, Hang);
    player.push_until([1.0, 0.0], |player| player.feet().x > 9.0);
    assert_eq!(player.mode(), Hang);
    player.push_into(FORWARD, Mantle);
    player.push_until(FORWARD, |player| player.feet().z < -39.5);
}

fn jump_up_the_shaft(player: &mut Player) {
    player.wait(0.3);
    let mut side = 1.0;
    for _ in 0..10 {
        player.controls.stick = [side, 0.0];
        player.jump();
        player.push_until([side, 0.0], |player| matches!(player.mode(), Wall | Mantle | Hang | Walk));
        if player.mode() != Wall {
            break;
        }
        side = -side;
    }
    player.push_into([side, 0.0], Walk);
    assert!(player.feet().y > 18.9, "at {}", player.feet());
    player.walk_to([player.feet().x, 19.0, -43.0]);
    player.walk_to([9.0, 19.0, -43.5]);
}

fn dash_over_the_gap(player: &mut Player) {
    player.push_until(FORWARD, |player| player.feet().z < -46.7);
    player.jump();
    player.hold(FORWARD, 0.4);
    player.press("KeyE");
    player.push_into(FORWARD, Dash);
    player.push_until(FORWARD, |player| player.feet().z < -60.0);
}

#[test]
fn the_course_is_finished_with_no_fall_and_replays_to_the_same_bits() {
    let mut player = Player::of("parkour");
    swim_under_the_glass(&mut player);
    climb_the_tower(&mut player);
    shimmy(&mut player);
    jump_up_the_shaft(&mut player);
    dash_over_the_gap(&mut player);
    for corner in [[12.0, -64.5], [12.0, -71.0], [9.0, -75.5]] {
        player.skid_to(corner);
    }
    player.controls.jump_held = false;
    player.push_until(FORWARD, |player| player.up().y < -0.9);
    player.push_into(FORWARD, Swim);
    player.push_into(FORWARD, Climb);
    player.push_until(FORWARD, |player| player.session.goals()[6]);
    assert!(player.up().y < -0.99);
    assert_eq!(player.session.goals(), [true; 7]);

    let mut replayed = Session::new(&player.scenario.to_string()).unwrap();
    replayed.load_recording(&player.session.recording().unwrap()).unwrap();
    let mut last = replayed.character().position();
    for tick in 1..=replayed.length() {
        replayed.seek(tick).unwrap();
        let moved =
            replayed.character().position().distance(std::mem::replace(&mut last, replayed.character().position()));
        // The dash covers a third of a metre in a tick, and being sent back far more.
        assert!(moved < 0.5, "{moved} m at tick {tick}");
    }
    assert_eq!(replayed.world().hash(), player.session.world().hash());
}

#[test]
fn the_glass_stops_a_swimmer_at_the_surface() {
    let mut player = Player::of("parkour");
    player.hold(FORWARD, 8.0);
    assert!(player.mode() == Swim && player.feet().z > -9.4, "at {}", player.feet());
}

#[test]
fn the_narrow_ledge_has_no_room_to_climb_on_to() {
    let mut player = starting_at([0.0, 7.0, -29.0]);
    player.jump();
    player.hold(FORWARD, 3.0);
    assert_eq!(player.mode(), Hang);
}

#[test]
fn the_gap_is_too_wide_for_a_running_jump() {
    let mut player = starting_at([9.0, 19.0, -43.0]);
    player.controls.run = true;
    player.push_into(FORWARD, Air);
    player.jump();
    player.push_until(FORWARD, |player| player.feet().y < 13.0 || player.session.goals()[4]);
    assert!(!player.session.goals()[4]);
}

#[test]
fn one_who_falls_off_upside_down_is_sent_back() {
    let mut player = starting_at([9.0, 19.0, -76.0]);
    player.push_until(FORWARD, |player| player.up().y < -0.99 && player.mode() == Walk);
    player.push_until([1.0, 0.0], |player| player.feet().y > 29.0);
    player.wait(6.0);
    assert!(player.mode() == Walk && (player.feet().y - 19.0).abs() < 0.05, "at {}", player.feet());
}
