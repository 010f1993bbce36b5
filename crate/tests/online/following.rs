//! Another player's character follows the states that arrive, smoothly, and blocks the hero.

use surefoot::footing::Rig;
use surefoot::glam::{DVec3, Quat};
use surefoot::{CharacterId, Input, Pose, PredictionSettings, Settings, World};

use super::park::{bytes, keyed, run};
use super::random::Random;
use super::stage::{DT, block, floor, kinematic, near};

/// A server and a client with a link between, which takes 5 to 9 ticks and loses a tenth of the states.
struct Game {
    server: World,
    client: World,
    player: CharacterId,
    remote: CharacterId,
    tick: u32,
    /// When each arrives, its tick, and its bytes.
    in_flight: Vec<(u32, u32, Vec<u8>)>,
    random: Random,
    /// The speed of the ground along x.
    speed: f64,
}

impl Game {
    fn new(speed: f64) -> Self {
        let mut server = World::default();
        server.add_collider(keyed(if speed > 0.0 { kinematic(floor()) } else { floor() }, 0)).unwrap();
        let mut client = server.clone();
        let player = server.add_character([0.0, 0.0, 0.0], Settings::default()).unwrap();
        let remote = client.add_character([30.0, 9.0, 0.0], Settings::default()).unwrap();
        client.predict(None, 0, PredictionSettings::default()).unwrap();
        run(&mut server, 0.1);
        client.follow(remote, 0, &bytes(&server, player)).unwrap();
        Self { server, client, player, remote, tick: 0, in_flight: Vec::new(), random: Random::new(1), speed }
    }

    fn tick(&mut self, input: Input) {
        self.tick += 1;
        self.server.character_mut(self.player).unwrap().set_input(input).unwrap();
        let ground = Pose::new([self.ground_x(), -0.5, 0.0], Quat::IDENTITY);
        for world in [&mut self.server, &mut self.client] {
            if self.speed > 0.0 {
                world.move_collider(world.collider_with_key(0).unwrap(), ground).unwrap();
            }
            world.step(DT).unwrap();
        }
        if self.tick.is_multiple_of(3) && self.random.chance(0.9) {
            let due = self.tick + self.random.between(5.0, 10.0) as u32;
            self.in_flight.push((due, self.tick, bytes(&self.server, self.player)));
        }
        for (_, tick, state) in self.in_flight.extract_if(.., |(due, ..)| *due == self.tick) {
            self.client.follow(self.remote, tick, &state).unwrap();
        }
    }

    fn ground_x(&self) -> f64 {
        self.speed * f64::from(self.tick) / 60.0
    }

    /// Where the remote character is drawn, on its ground.
    fn drawn(&self) -> DVec3 {
        self.client.character(self.remote).unwrap().pose(1.0).position - DVec3::X * self.ground_x()
    }
}

#[test]
fn it_keeps_to_the_path_without_a_jerk_on_solid_ground_and_on_a_train() {
    for speed in [0.0, 15.0] {
        let mut game = Game::new(speed);
        game.client.add_footing(game.remote, Rig::mannequin()).unwrap();
        (0..60).for_each(|_| game.tick(Input::default()));
        let (mut path, mut last, mut last_move) = (Vec::new(), game.drawn(), DVec3::ZERO);
        let (mut stray, mut jerk, mut footsteps) = (0.0f64, 0.0f64, 0);
        for tick in 0..900 {
            let input = Input::stick(0.0, if tick % 300 < 240 { 1.0 } else { 0.0 }, (tick / 50) as f32 * 2.0);
            game.tick(if tick % 130 == 70 { input.jumping() } else { input });
            path.push(game.server.character(game.player).unwrap().position() - DVec3::X * game.ground_x());
            let (drawn, recent) = (game.drawn(), &path[path.len().saturating_sub(20)..]);
            stray = stray.max(recent.iter().map(|point| point.distance(drawn)).fold(f64::MAX, f64::min));
            jerk = jerk.max((drawn - last - last_move).with_y(0.0).length());
            (last, last_move) = (drawn, drawn - last);
            footsteps += game.client.footing_mut(game.remote).unwrap().drain_footsteps().count();
        }
        println!("at {speed} m/s: {stray} m from the path, {jerk} m of jerk, {footsteps} footsteps");
        // A run is 6.7 cm a tick, and a state comes every 20 cm.
        assert!(stray < 0.25 && jerk < 4.0 / 60.0 && footsteps > 15);
        (0..120).for_each(|_| game.tick(Input::default()));
        let truth = game.server.character(game.player).unwrap().position();
        near(game.client.character(game.remote).unwrap().pose(1.0).position.distance(truth), 0.0, 1e-3);
    }
}

#[test]
fn it_blocks_the_hero_and_is_not_pushed_by_it() {
    let mut game = Game::new(0.0);
    let hero = game.client.add_character([-2.0, 0.0, 0.0], Settings::default()).unwrap();
    game.client.character_mut(hero).unwrap().set_input(Input::velocity([4.0, 0.0, 0.0])).unwrap();
    (0..120).for_each(|_| game.tick(Input::default()));
    near(game.client.character(hero).unwrap().position().x, -0.6, 0.02);
    near(game.drawn().x, 0.0, 1e-3);
}

#[test]
fn it_stops_when_no_more_states_come() {
    let mut game = Game::new(0.0);
    (0..60).for_each(|_| game.tick(Input::velocity([4.0, 0.0, 0.0])));
    run(&mut game.client, 5.0);
    // It had run 4 m, and goes on for half a second at most.
    assert!((3.0..6.2).contains(&game.drawn().x), "{}", game.drawn());
}

#[test]
fn the_hero_cannot_be_followed_and_a_removed_character_is_forgotten() {
    let mut world = World::default();
    world.add_collider(block([-1.0; 3], [1.0, 0.0, 1.0])).unwrap();
    let [hero, other] = [0.0, 9.0].map(|x| world.add_character([x, 0.0, 0.0], Settings::default()).unwrap());
    world.predict(Some(hero), 0, PredictionSettings::default()).unwrap();
    let state = bytes(&world, other);
    assert!(world.follow(hero, 0, &state).unwrap_err().to_string().contains("another than the hero"));
    world.follow(other, 0, &state).unwrap();
    world.follow(other, 1, &state).unwrap();
    world.remove_character(other).unwrap();
    run(&mut world, 0.1);
    assert!(world.follow(other, 2, &state).is_err());
}
