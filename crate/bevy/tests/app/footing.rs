use std::f32::consts::PI;

use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_surefoot::surefoot::footing::{Playing, Role, Stages, TwoBone};

use crate::game::*;

const BONE: f32 = 0.45;
const ANKLE: f32 = 0.08;
const HIPS: f32 = 0.9;
/// The walk's metres a second. Its cycle is 1 s, and each foot is down for half of that.
const PACE: f32 = 1.0;

/// A biped in metres that faces +z, as glTF's do.
struct Model {
    root: Entity,
    pelvis: Entity,
    /// Hip, knee and ankle.
    legs: [[Entity; 3]; 2],
}

fn target(name: &str) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(name.to_owned()))
}

impl Model {
    fn spawn(game: &mut Game, root: Entity) -> Self {
        let mut joint = |name: String, parent, place: Vec3| {
            game.spawn((
                target(&name),
                AnimatedBy(root),
                Name::new(name),
                Transform::from_translation(place),
                ChildOf(parent),
            ))
        };
        let pelvis = joint("pelvis".into(), root, Vec3::Y * HIPS);
        joint("head".into(), pelvis, Vec3::Y * 0.75);
        let [thigh, shin] = bones(Vec3::Y * (ANKLE - HIPS));
        let legs = [("left", 0.1), ("right", -0.1)].map(|(side, x)| {
            let hip = joint(format!("{side} hip"), pelvis, Vec3::X * x);
            let knee = joint(format!("{side} knee"), hip, thigh);
            let ankle = joint(format!("{side} ankle"), knee, shin);
            joint(format!("{side} toe"), ankle, Vec3::new(0.0, -ANKLE, 0.15));
            [hip, knee, ankle]
        });
        Self { root, pelvis, legs }
    }

    fn on(game: &mut Game, hero: Entity, footing: Footing) -> Self {
        let root = game.spawn((footing, ChildOf(hero)));
        Self::spawn(game, root)
    }

    fn ankles(&self, game: &Game) -> [Vec3; 2] {
        self.legs.map(|leg| game.drawn(leg[2]))
    }
}

/// The thigh and the shin that reach from a hip to an ankle below it.
fn bones(ankle: Vec3) -> [Vec3; 2] {
    let knee = ankle / 2.0 + Vec3::Z * (BONE * BONE - ankle.length_squared() / 4.0).sqrt();
    [knee, ankle - knee]
}

fn walk_clip() -> AnimationClip {
    let mut clip = AnimationClip::default();
    let ankle = Vec3::Y * (ANKLE - HIPS);
    for (side, offset) in [("left", 0.0), ("right", 0.5)] {
        let turns = |time: f32| {
            let phase = (time + offset) % 1.0;
            let (along, lift) =
                if phase < 0.5 { (0.25 - phase, 0.0) } else { (phase - 0.75, 0.12 * (2.0 * PI * phase).sin().abs()) };
            let bent = TwoBone::new(Vec3::ZERO, bones(ankle)[0], ankle, ankle + Vec3::new(0.0, lift, along * PACE))
                .solve()
                .unwrap();
            let thigh = Quat::from_rotation_arc(bones(ankle)[0].normalize(), bent.knee.normalize());
            let shin = Quat::from_rotation_arc(bones(ankle)[1].normalize(), (bent.ankle - bent.knee).normalize());
            [thigh, thigh.inverse() * shin, shin.inverse()]
        };
        for (index, joint) in ["hip", "knee", "ankle"].into_iter().enumerate() {
            let keys = AnimatableKeyframeCurve::new(
                (0..=40).map(|key| key as f32 / 40.0).map(|time| (time, turns(time)[index])),
            );
            let curve = AnimatableCurve::new(animated_field!(Transform::rotation), keys.unwrap());
            clip.add_curve_to_target(target(&format!("{side} {joint}")), curve);
        }
    }
    clip
}

fn in_metres(footing: Footing) -> Footing {
    footing.with_rig(|rig| rig.scale = Some(1.0))
}

/// A floor that rises 1 in 4 towards +x.
fn hillside() -> Game {
    let mut game = Game::empty();
    let slope = Transform::from_rotation(Quat::from_rotation_z(0.25_f32.atan()));
    game.spawn((slope, children![(Collider::cuboid(50.0, 1.0, 50.0), at(0.0, -0.5, 0.0))]));
    game
}

#[track_caller]
fn assert_on_hillside(ankle: Vec3) {
    assert!(((ankle.y - ankle.x / 4.0) - ANKLE).abs() < 0.015, "{ankle}");
}

#[test]
fn a_pose_that_nothing_animates_is_corrected_afresh_in_each_frame() {
    let mut game = hillside();
    let hero = game.hero(0.0, 0.1, 0.0);
    let model = Model::on(&mut game, hero, in_metres(default()));
    game.run(2.0);
    let ankles = model.ankles(&game);
    ankles.into_iter().for_each(assert_on_hillside);
    assert_near(*game.get::<GlobalTransform>(model.root).back(), Vec3::NEG_Z, 1e-4);
    let pelvis = game.drawn(model.pelvis);
    game.run(1.0);
    assert_near(game.drawn(model.pelvis), pelvis, 1e-3);

    game.entity(model.root).remove::<Footing>();
    game.run(0.1);
    assert_eq!(*game.get::<Transform>(model.pelvis), at(0.0, HIPS, 0.0));
    assert_eq!(*game.get::<Transform>(model.legs[0][0]), at(0.1, 0.0, 0.0));
    assert!(!game.entity(model.root).contains::<FootingState>());
}

#[test]
fn a_thigh_that_is_stretched_does_not_shear_the_foot_out_of_its_place() {
    let mut game = hillside();
    let hero = game.hero(0.0, 0.1, 0.0);
    let model = Model::on(&mut game, hero, in_metres(default()));
    for [hip, ..] in model.legs {
        game.edit::<Transform>(hip).scale = Vec3::new(1.0, 1.0, 1.6);
    }
    game.run(1.0);
    let footing = game.simulation().world().footing(game.simulation().character(hero).unwrap().id()).unwrap();
    for (leg, ankle) in footing.legs().zip(model.ankles(&game)) {
        assert_near(ankle, leg.ankle.as_vec3(), 1e-4);
    }
}

/// Gives the footsteps of a walk. Each planted ankle must be drawn where footing has it, to within a step of the world.
fn watch_walk(game: &mut Game, hero: Entity, model: &Model, frames: u32) -> Vec<Footstep> {
    game.heard::<Footstep>();
    let mut planted_frames = 0;
    for _ in 0..frames {
        game.frame(0.02);
        let id = game.simulation().character(hero).unwrap().id();
        let legs: Vec<_> = game.simulation().world().footing(id).unwrap().legs().collect();
        for (leg, ankle) in legs.iter().zip(model.ankles(game)).filter(|(leg, _)| leg.planted) {
            assert_near(ankle, leg.ankle.as_vec3(), 0.04);
            planted_frames += 1;
        }
    }
    assert!(planted_frames > frames / 2, "{planted_frames}");
    game.heard()
}

#[test]
fn the_clips_that_bevy_plays_are_corrected_on_stairs() {
    let mut game = Game::new();
    let treads: Vec<_> = (1..=12)
        .map(|step| {
            game.spawn((
                Collider::cuboid(4.0, 0.15, 0.5),
                at(0.0, 0.15 * step as f32 - 0.075, -1.0 - 0.5 * step as f32),
            ))
        })
        .collect();
    let hero = game.hero(0.0, 0.0, 0.0);
    let root = game.spawn((in_metres(default()), ChildOf(hero)));
    game.run(0.1);
    // The scene, then its graph, and then the graph's clip.
    let model = Model::spawn(&mut game, root);
    game.run(0.1);
    let clip = game.world().resource::<Assets<AnimationClip>>().reserve_handle();
    let (graph, walk) = AnimationGraph::from_clip(clip.clone());
    let graph = game.add(graph);
    game.entity(root).insert((AnimationPlayer::default(), AnimationGraphHandle(graph.clone())));
    game.edit::<AnimationPlayer>(root).play(walk).repeat();
    game.run(0.1);
    game.world_mut().resource_mut::<Assets<AnimationClip>>().insert(&clip, walk_clip()).unwrap();
    game.world_mut().resource_mut::<Assets<AnimationGraph>>().get_mut(&graph).unwrap().add_blend(1.0, walk);
    game.walk(hero, Vec3::NEG_Z * PACE);
    game.run(2.0);
    let speed = game.get::<FootingState>(root).clip_speed(walk).unwrap();
    assert!((speed - PACE).abs() < 0.03, "{speed}");

    let steps = watch_walk(&mut game, hero, &model, 150);
    assert!((5..=7).contains(&steps.len()), "{steps:?}");
    for pair in steps.windows(2) {
        let tread = treads.iter().position(|&tread| tread == pair[1].ground).unwrap();
        assert!((pair[1].point.y - 0.15 * (tread + 1) as f32).abs() < 0.01, "{:?}", pair[1]);
        assert!(pair[1].character == hero && pair[0].leg != pair[1].leg);
    }
}

fn playing(game: &mut Game, hero: Entity) -> Vec<(usize, f32)> {
    game.run(2.0 * STEP);
    let footing = game.simulation().world().footing(game.simulation().character(hero).unwrap().id()).unwrap();
    let mut playing: Vec<_> = footing.playing().map(|clip| (clip.clip, (clip.weight * 100.0).round())).collect();
    playing.sort_by_key(|&(clip, _)| clip);
    playing
}

#[test]
fn clips_have_the_weights_that_the_graph_gives_the_legs() {
    let mut game = Game::new();
    let hero = game.hero(0.0, 0.0, 0.0);
    let root = Model::on(&mut game, hero, default()).root;
    let (clip, mut graph) = (game.add(walk_clip()), AnimationGraph::new());
    let blend = graph.add_blend(1.0, graph.root);
    let nodes = [
        graph.add_clip(clip.clone(), 3.0, graph.root),
        graph.add_clip(clip.clone(), 1.0, blend),
        graph.add_clip(clip.clone(), 4.0, blend),
        graph.add_clip_with_mask(clip, 1, 1.0, graph.root),
    ];
    for joint in ["left hip", "left knee", "right hip", "right knee"] {
        graph.add_target_to_mask_group(target(joint), 0);
    }
    let (graph, mut player) = (game.add(graph), AnimationPlayer::default());
    nodes.into_iter().for_each(|node| _ = player.play(node));
    game.entity(root).insert((player, AnimationGraphHandle(graph)));
    assert_eq!(playing(&mut game, hero), [(0, 75.0), (1, 5.0), (2, 20.0)]);

    game.edit::<AnimationPlayer>(root).stop_all();
    game.edit::<Footing>(root).playing.push(Playing::new(3, 0.2, 1.0));
    assert_eq!(playing(&mut game, hero), [(3, 100.0)]);
}

#[test]
fn a_clips_name_gives_it_a_role() {
    let mut game = Game::new();
    let clips = [game.add(walk_clip()), game.add(walk_clip())];
    let hero = game.hero(0.0, 0.0, 0.0);
    let root = Model::on(&mut game, hero, Footing::default().with_clip_names([("Jump", &clips[1])])).root;
    let graph = game.add(AnimationGraph::from_clips(clips).0);
    game.entity(root).insert((AnimationPlayer::default(), AnimationGraphHandle(graph)));
    game.run(STEP);
    assert_eq!(game.get::<FootingState>(root).rig().role(Role::Jump), Some(1));
}

#[test]
fn a_model_with_no_clips_can_be_animated_by_footing() {
    let mut game = Game::new();
    let hero = game.hero(0.0, 0.0, 0.0);
    let model = Model::on(&mut game, hero, Footing::animated());
    game.walk(hero, Vec3::X * 1.2);
    game.run(1.0);
    let steps = watch_walk(&mut game, hero, &model, 100);
    assert!(steps.len() >= 3 && steps.iter().all(|step| (step.speed - 1.2).abs() < 0.01), "{steps:?}");
}

#[test]
fn a_skins_vertices_give_the_soles_and_the_height_whatever_the_scales_above() {
    let mut game = Game::new();
    let hero = game.spawn((Character::default(), Transform::from_scale(Vec3::splat(3.0))));
    let between = game.spawn((at(1.0, 2.0, 3.0).with_scale(Vec3::splat(0.1)), ChildOf(hero)));
    let root = game.spawn((Footing::default(), ChildOf(between)));
    let model = Model::spawn(&mut game, root);
    // Soles 0.1 below the origin and a crown 3.5 above it: twice the character's height.
    let sole = |x: f32| [[x, -0.1, -0.05], [x, -0.1, 0.2]];
    let positions = [&sole(0.1)[..], &sole(-0.1), &[[0.0, 3.5, 0.0]]].concat();
    let bones = VertexAttributeValues::Uint16x4([0, 0, 1, 1, 2].map(|bone| [2, bone, 0, 0]).to_vec());
    let mesh = Mesh::new(bevy::mesh::PrimitiveTopology::PointList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, bones)
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[0.1, 0.9, 0.0, 0.0]; 5]);
    let binds =
        [[0.1, ANKLE, 0.0], [-0.1, ANKLE, 0.0], [0.0, HIPS, 0.0]].map(|at| Mat4::from_translation(-Vec3::from(at)));
    let inverse_bindposes = game.add(SkinnedMeshInverseBindposes::from(binds.to_vec()));
    let skin = SkinnedMesh { inverse_bindposes, joints: vec![model.legs[0][2], model.legs[1][2], model.pelvis] };
    let mesh = game.add(mesh);
    game.spawn((Mesh3d(mesh), skin, ChildOf(root)));
    game.run(1.0);
    assert_near(game.get::<GlobalTransform>(root).scale(), Vec3::splat(0.5), 1e-3);
    assert_near(model.ankles(&game)[0], [-0.05, (ANKLE + 0.1) / 2.0, 0.0], 0.01);
}

#[test]
fn footing_follows_its_stages_its_character_and_its_scene() {
    let mut game = hillside();
    let hero = game.hero(0.0, 0.1, 0.0);
    let model = Model::on(&mut game, hero, in_metres(default()));
    game.edit::<Footing>(model.root).stages = Stages::NONE;
    game.run(1.0);
    let [left, right] = model.ankles(&game);
    assert!((left.y - right.y).abs() < 1e-4);

    game.edit::<Footing>(model.root).stages = Stages::ALL;
    game.entity(hero).remove::<Character>().insert(Character::default());
    game.run(1.5);
    model.ankles(&game).into_iter().for_each(assert_on_hillside);

    game.entity(model.root).despawn_children();
    game.run(0.1);
    let model = Model::spawn(&mut game, model.root);
    game.run(1.5);
    model.ankles(&game).into_iter().for_each(assert_on_hillside);
}

#[test]
fn copies_of_a_model_are_analysed_once() {
    static ANALYSES: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    let footing = Footing::default().with_rig(|_| _ = ANALYSES.fetch_add(1, std::sync::atomic::Ordering::Relaxed));
    let mut game = Game::new();
    for x in [0.0, 2.0, 4.0] {
        let hero = game.hero(x, 0.0, 0.0);
        let model = Model::on(&mut game, hero, footing.clone());
        game.run(0.1);
        assert_eq!(game.get::<FootingState>(model.root).joints()[0], model.pelvis);
    }
    assert_eq!(ANALYSES.load(std::sync::atomic::Ordering::Relaxed), 1);
}

#[test]
fn footing_that_cannot_work_is_reported() {
    let mut game = Game::new();
    let hero = game.spawn((Character::default(), Footing::default()));
    game.assert_refused(hero, "Footing", "child of the Character");
    game.entity(hero).remove::<Footing>();
    let legless = game.spawn((Footing::default(), children![at(0.0, 1.0, 0.0)], ChildOf(hero)));
    game.assert_refused(legless, "Footing", "legs");
    let stray = game.spawn(Footing::default());
    Model::spawn(&mut game, stray);
    game.assert_refused(stray, "Footing", "under a Character");
    let model = Model::on(&mut game, hero, default());
    game.run(0.1);
    let second = Model::on(&mut game, hero, default());
    game.assert_refused(second.root, "Footing", "another Footing");
    game.edit::<Transform>(model.pelvis).translation = Vec3::NAN;
    game.assert_refused(model.root, "Footing", "finite");
}
