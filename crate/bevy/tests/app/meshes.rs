use bevy::asset::RenderAssetUsages;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::mesh::{Indices, PrimitiveTopology};

use crate::game::*;

fn slab(top: f32) -> Mesh {
    Cuboid::new(2.0, 2.0 * top, 2.0).into()
}

fn mesh(topology: PrimitiveTopology, positions: &[[f32; 3]]) -> Mesh {
    Mesh::new(topology, default()).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.to_vec())
}

impl Game {
    fn reserve(&self) -> Handle<Mesh> {
        self.world().resource::<Assets<Mesh>>().reserve_handle()
    }

    fn load(&mut self, handle: &Handle<Mesh>, mesh: Mesh) {
        self.world_mut().resource_mut::<Assets<Mesh>>().insert(handle, mesh).unwrap();
    }

    fn ready(&mut self) -> Vec<Entity> {
        self.frame(0.0);
        self.heard::<CollidersReady>().iter().map(|ready| ready.entity).collect()
    }
}

#[test]
fn a_scene_becomes_solid_as_it_spawns_and_loads_and_says_when_it_is_whole() {
    let mut game = Game::empty();
    let level = game.spawn((MeshColliders::default(), at(0.0, 10.0, 0.0)));
    game.entity(level).observe(|_: On<CollidersReady>, mut commands: Commands| {
        commands.spawn((Character::default(), at(5.0, 12.0, 0.0)));
    });
    assert_eq!(game.ready(), []);

    let (early, late) = (game.add(slab(1.0)), game.reserve());
    let node = game.spawn((Transform::IDENTITY, children![Mesh3d(early)]));
    let far = game.spawn((Mesh3d(late.clone()), at(5.0, 0.0, 0.0), ChildOf(node)));
    game.entity(node).insert(ChildOf(level));
    assert_height(game.top(0.0, 0.0), 11.0);
    game.run(0.1);
    assert_eq!((game.top(5.0, 0.0), game.ready()), (None, vec![]));

    game.load(&late, slab(2.0));
    assert_eq!(game.ready(), [level]);
    game.run(0.5);
    let hero = game.world_mut().query::<&CharacterState>().single(game.world()).unwrap();
    assert_eq!(hero.ground, Some(far));

    game.edit::<Transform>(level).translation.y = 0.0;
    assert_height(game.top(5.0, 0.0), 2.0);
    assert_eq!(game.ready(), []);
    game.entity(level).remove::<MeshColliders>();
    assert_eq!(game.top(5.0, 0.0), None);
}

#[test]
fn a_changed_mesh_changes_its_colliders() {
    let mut game = Game::empty();
    let handle = game.add(slab(1.0));
    game.spawn(Collider::mesh(handle.clone()));
    game.spawn((Mesh3d(handle.clone()), MeshColliders::ConvexHulls, at(5.0, 0.0, 0.0)));
    assert_height(game.top(0.0, 0.0), 1.0);
    game.world_mut().resource_mut::<Assets<Mesh>>().get_mut(&handle).unwrap().translate_by(Vec3::Y);
    assert_height(game.top(0.0, 0.0), 2.0);
    assert_height(game.top(5.0, 0.0), 2.0);
    game.load(&handle, mesh(PrimitiveTopology::TriangleList, &[]));
    assert_eq!(game.top(0.0, 0.0), None);
    game.load(&handle, slab(3.0));
    assert_height(game.top(0.0, 0.0), 3.0);
}

#[test]
fn the_old_mesh_stays_until_the_new_one_has_loaded() {
    let mut game = Game::empty();
    let (old, new) = (game.add(slab(1.0)), game.reserve());
    let ground = game.spawn((Mesh3d(old), MeshColliders::default()));
    game.frame(0.0);
    game.edit::<Mesh3d>(ground).0 = new.clone();
    game.run(0.1);
    assert_height(game.top(0.0, 0.0), 1.0);
    game.load(&new, slab(2.0));
    assert_height(game.top(0.0, 0.0), 2.0);
    game.entity(ground).remove::<Mesh3d>();
    assert_eq!(game.top(0.0, 0.0), None);
}

#[test]
fn what_is_not_level_is_left_out() {
    let mut game = Game::empty();
    let (solid, lines) = (game.add(slab(1.0)), game.add(mesh(PrimitiveTopology::LineStrip, &QUAD)));
    let level = game.spawn(MeshColliders::default());
    let grass = game.spawn((NoCollider, at(0.0, 0.0, 0.0), children![Mesh3d(solid.clone())], ChildOf(level)));
    game.spawn((Character::default(), at(5.0, 0.0, 0.0), children![Mesh3d(solid.clone())], ChildOf(level)));
    game.spawn((Mesh3d(solid.clone()), SkinnedMesh::default(), at(10.0, 0.0, 0.0), ChildOf(level)));
    game.spawn((Mesh3d(lines), at(15.0, 0.0, 0.0), ChildOf(level)));
    game.spawn((Collider::default(), at(20.0, 0.0, 0.0), children![Mesh3d(solid)], ChildOf(level)));
    assert_eq!([0.0, 5.0, 10.0, 15.0].map(|x| game.top(x, 0.1)), [None; 4]);
    assert_height(game.top(20.0, 0.0), 0.5);
    game.entity(grass).remove::<NoCollider>();
    assert_height(game.top(0.0, 0.0), 1.0);
}

const QUAD: [[f32; 3]; 4] = [[-1.0, 1.0, -1.0], [-1.0, 1.0, 1.0], [1.0, 1.0, -1.0], [1.0, 1.0, 1.0]];

#[test]
fn strips_meshes_without_indices_and_compressed_ones_are_read() {
    let strip = || mesh(PrimitiveTopology::TriangleStrip, &QUAD);
    let mut compressed = Mesh::from(Cuboid::new(2.0, 6.0, 2.0)).translated_by(Vec3::Y * -2.0);
    compressed.compress_positions().unwrap();
    let restarted = strip().with_inserted_indices(Indices::U16(vec![0, 1, 2, u16::MAX, 2, 1, 3]));
    let mut game = Game::empty();
    let ground = game.spawn(());
    for mesh in [strip(), slab(1.0).with_duplicated_vertices(), restarted, compressed] {
        game.entity(ground).insert(Collider::from(&mesh));
        assert_height(game.top(-0.9, -0.8), 1.0);
        assert_height(game.top(0.9, 0.8), 1.0);
        assert_eq!(game.top(1.1, 0.0), None);
    }
}

#[test]
fn a_mesh_for_the_renderer_alone_is_read_before_that_takes_it() {
    let mut game = Game::empty();
    let mut chunk = slab(1.0);
    chunk.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let handle = game.add(chunk);
    let ground = game.spawn(Collider::mesh(handle.clone()));
    game.frame(0.0);
    game.world_mut().resource_mut::<Assets<Mesh>>().get_mut(&handle).unwrap().take_gpu_data().unwrap();
    game.edit::<Transform>(ground).scale.y = 3.0;
    assert_height(game.top(0.0, 0.0), 3.0);

    let hull = game.spawn(Collider::convex_hull(handle));
    game.frame(0.0);
    game.assert_refused(hull, "Collider", "RenderAssetUsages::MAIN_WORLD");
}

#[test]
fn a_mesh_that_fails_to_load_is_reported() {
    let mut game = Game::empty();
    let handle = game.world().resource::<AssetServer>().load("missing.glb");
    let ground = game.spawn(Collider::mesh(handle));
    (0..5000).find(|_| {
        std::thread::sleep(std::time::Duration::from_millis(1));
        !game.ready().is_empty()
    });
    game.assert_refused(ground, "Collider", "did not load");
}
