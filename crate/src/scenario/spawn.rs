//! Finds a place to start in a level that nobody has marked up.
//!
//! The level is pierced by a grid of upright lines. Each walkable crossing with headroom is a floor, and floors that
//! can be walked between make a region. The best region is large, faces up and has nothing beneath it, which tells a
//! dungeon's floor from its roof. Its most open places are then tried with a real character.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::{error::Result, run::Run};
use crate::geometry::{
    shape::Form,
    slices::{in_slices, pause},
};
use crate::{Input, Locomotion, Pose, Ray, Settings, Shape, World, math::turn};

/// About how many lines pierce the level.
const COLUMNS: f32 = 12_000.0;
/// The most tests of a line against a triangle, so that a level of huge overlapping triangles cannot hang the page.
const MOST_TESTS: usize = 50_000_000;
/// Likewise, the most crossings that are kept.
const MOST_CROSSINGS: usize = 400_000;
/// Metres of open floor on every side beyond which a place is no better.
const AMPLE_ROOM: f32 = 3.0;
/// Metres that a character walks in each direction from a place, and the mean share of that which ends the search.
const WALK: f32 = 6.0;
const AMPLE_FREEDOM: f32 = 0.7;
/// How many places are tried with a character.
const TRIES: usize = 64;
const TRIES_IN_A_REGION: usize = 8;
/// Floors that are linked between two pauses. Each casts two rays.
const LINKS_IN_A_SLICE: usize = 256;

pub(crate) struct Spawn {
    pub position: DVec3,
    pub yaw_degrees: f32,
}

/// Columns over the level, in a frame whose y is up.
struct Grid {
    frame: Pose,
    corner: Vec2,
    cell: f32,
    size: [usize; 2],
}

struct Crossing {
    column: usize,
    height: f32,
    /// The triangle's normal along up, by its winding.
    facing: f32,
}

struct Floor {
    column: usize,
    height: f32,
    flatness: f32,
    /// How much it adds to its region's merit.
    weight: f32,
    links: Vec<usize>,
}

/// A copy of all that the search reads, so that the run can go on meanwhile.
pub(crate) struct Level {
    world: World,
    settings: Settings,
    bounds: [DVec3; 2],
    /// At the middle of the level, with y up.
    frame: Pose,
    /// The solid parts that stand still, each with its pose in the world and its scale.
    parts: Vec<(Shape, Pose, Vec3)>,
}

impl Level {
    pub fn of(run: &Run) -> Self {
        let (world, bounds) = (run.world().clone(), run.stage().bounds);
        let frame = Pose::new((bounds[0] + bounds[1]) / 2.0, world.gravity().rotation);
        let still = run.stage().parts.iter().filter(|part| part.is_solid() && !part.moves && !part.prop);
        let parts = still.map(|part| (part.shape.clone(), run.part_pose(part, 1.0), part.scale)).collect();
        Self { world, settings: *run.lead().settings(), bounds, frame, parts }
    }

    /// Their corners are in `frame`.
    async fn for_each_triangle(&self, visit: &mut dyn FnMut([Vec3; 3])) {
        for (shape, pose, scale) in &self.parts {
            let Form::Mesh(mesh) = &*shape.form else { continue };
            let origin = self.frame.to_local(pose.position).as_vec3();
            let rotation = self.frame.rotation.inverse() * pose.rotation;
            let placed = |index| mesh.triangle(index).map(|corner| origin + rotation * (corner * *scale));
            in_slices(mesh.count, &mut |slice| slice.map(placed).for_each(&mut *visit)).await;
        }
    }
}

pub(crate) async fn find(level: Level) -> Result<Option<Spawn>> {
    let grid = Grid::over(&level).await;
    let mut floors = floors(&grid.crossings(&level).await, &level.settings);
    let Level { mut world, settings, bounds: [min, max], frame, .. } = level;
    link(&mut floors, &grid, &world, &settings).await?;
    let mut places: Vec<_> =
        ranked(&floors, &grid).iter().map(|&(merit, floor)| (merit, grid.point(&floors[floor], 0.0))).collect();
    places.truncate(TRIES);
    // Balls have no triangles to cross, but have a top.
    let (up, reach) = (frame.rotation * Vec3::Y, (max - min).length() as f32 + 1.0);
    places.extend(
        world
            .collision()
            .cast_ray(&Ray::new(frame.position + (up * reach).as_dvec3(), -up, 2.0 * reach).checked()?)
            .map(|hit| (0.0, hit.point)),
    );
    for id in world.characters().map(|character| character.id()).collect::<Vec<_>>() {
        world.remove_character(id)?;
    }
    let (mut best, mut best_merit) = (None::<(f32, Spawn)>, 0.0f32);
    for (merit, place) in places {
        // A roof is more open than any corridor, so openness chooses only among regions of like merit.
        if best.is_some() && merit < 0.5 * best_merit {
            break;
        }
        pause().await;
        let Some(position) = settle(&mut world, place, settings)? else { continue };
        best_merit = best_merit.max(merit);
        let (freedom, yaw_degrees) = survey(&mut world, position, frame, settings)?;
        if best.as_ref().is_none_or(|(most, _)| freedom > *most) {
            best = Some((freedom, Spawn { position, yaw_degrees }));
        }
        if freedom >= AMPLE_FREEDOM {
            break;
        }
    }
    Ok(best.map(|(_, spawn)| spawn))
}

impl Grid {
    async fn over(level: &Level) -> Self {
        let (frame, finest) = (level.frame, level.settings.radius);
        let (mut min, mut max) = (Vec2::ZERO, Vec2::ZERO);
        level
            .for_each_triangle(&mut |[a, b, c]| {
                (min, max) = (min.min(a.min(b).min(c).xz()), max.max(a.max(b).max(c).xz()));
            })
            .await;
        let extent = max - min;
        let cell = (extent.x * extent.y / COLUMNS).sqrt().max(extent.max_element() / COLUMNS).max(finest);
        // The odd fractions keep the lines off the edges of a level that is built on round numbers.
        let corner = min + (Vec2::splat(cell).min(extent) * Vec2::new(0.487, 0.461));
        Self { frame, corner, cell, size: (extent / cell).to_array().map(|cells| cells as usize + 1) }
    }

    fn spot(&self, column: usize) -> Vec2 {
        self.corner + Vec2::new((column % self.size[0]) as f32, (column / self.size[0]) as f32) * self.cell
    }

    fn point(&self, floor: &Floor, above: f32) -> DVec3 {
        let spot = self.spot(floor.column);
        self.frame.to_world(Vec3::new(spot.x, floor.height + above, spot.y).as_dvec3())
    }

    /// By column, and upwards in each.
    async fn crossings(&self, level: &Level) -> Vec<Crossing> {
        let (mut crossings, mut tests) = (Vec::new(), 0);
        level
            .for_each_triangle(&mut |[a, b, c]| {
                let normal = (b - a).cross(c - a);
                if normal.y == 0.0 || tests > MOST_TESTS || crossings.len() > MOST_CROSSINGS {
                    return;
                }
                let facing = normal.normalize_or_zero().y;
                let [first, last] = [a.min(b).min(c), a.max(b).max(c)].map(|end| (end.xz() - self.corner) / self.cell);
                let span =
                    |axis: usize| first[axis].ceil() as usize..((last[axis] + 1.0) as usize).min(self.size[axis]);
                for column in span(1).flat_map(|row| span(0).map(move |x| row * self.size[0] + x)) {
                    tests += 1;
                    let towards = self.spot(column) - a.xz();
                    let (u, v) = ((c - a).xz().perp_dot(towards) / normal.y, towards.perp_dot((b - a).xz()) / normal.y);
                    if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
                        crossings.push(Crossing { column, height: a.y + u * (b.y - a.y) + v * (c.y - a.y), facing });
                    }
                }
            })
            .await;
        // Of the two sides of a double-sided floor, the one that faces up comes last.
        let level = |crossing: &Crossing| crossing.height + 1e-3 * crossing.facing;
        crossings.sort_unstable_by(|a, b| a.column.cmp(&b.column).then(level(a).total_cmp(&level(b))));
        crossings
    }
}

fn floors(crossings: &[Crossing], settings: &Settings) -> Vec<Floor> {
    let walkable = libm::cosf(settings.max_slope_degrees.to_radians());
    let mut floors = Vec::new();
    for column in crossings.chunk_by(|a, b| a.column == b.column) {
        let mut over_a_room = false;
        for (index, crossing) in column.iter().enumerate() {
            let ceiling = column.get(index + 1);
            if crossing.facing.abs() < walkable || ceiling.is_some_and(|c| c.height - crossing.height < settings.height)
            {
                continue;
            }
            // Seeing the back of a face suggests being outside the level or inside a wall. Files get their winding
            // wrong too often for that to rule a place out.
            let sees_backs = crossing.facing < 0.0 || ceiling.is_some_and(|ceiling| ceiling.facing > 0.0);
            let weight = match (sees_backs, over_a_room) {
                (false, false) => 1.0,
                (false, true) => 0.3,
                (true, _) if crossing.facing > 0.0 => 0.2,
                (true, false) => 0.02,
                (true, true) => 0.005,
            };
            over_a_room |= crossing.facing > 0.0 || ceiling.is_some_and(|ceiling| ceiling.facing < 0.0);
            let (column, height, flatness) = (crossing.column, crossing.height, crossing.facing.abs());
            floors.push(Floor { column, height, flatness, weight, links: Vec::new() });
        }
    }
    floors
}

/// Joins each floor to those in the next columns that are near enough in height, with no wall between.
async fn link(floors: &mut [Floor], grid: &Grid, world: &World, settings: &Settings) -> Result<()> {
    let climb = settings.step_height + grid.cell * libm::tanf(settings.max_slope_degrees.min(50.0).to_radians());
    for from in 0..floors.len() {
        if from % LINKS_IN_A_SLICE == 0 {
            pause().await;
        }
        let Floor { column, height, .. } = floors[from];
        let at_edge = (column + 1).is_multiple_of(grid.size[0]);
        for next in [column + 1, column + grid.size[0]].into_iter().skip(usize::from(at_edge)) {
            let to = floors.partition_point(|floor| (floor.column, floor.height) < (next, height - climb));
            let Some(floor) = floors.get(to).filter(|floor| floor.column == next && floor.height <= height + climb)
            else {
                continue;
            };
            let [start, end] = [&floors[from], floor].map(|floor| grid.point(floor, settings.height / 2.0));
            let (direction, distance) = (end - start).as_vec3().normalize_and_length();
            if world.collision().cast_ray(&Ray::new(start, direction, distance).checked()?).is_none() {
                floors[from].links.push(to);
                floors[to].links.push(from);
            }
        }
    }
    Ok(())
}

/// Spreads from some floors along the links. It gives those reached, and notes in `steps` how far each one is.
fn spread(floors: &[Floor], mut reached: Vec<usize>, steps: &mut [Option<u32>]) -> Vec<usize> {
    for &floor in &reached {
        steps[floor] = Some(0);
    }
    let mut done = 0;
    while let Some(&floor) = reached.get(done) {
        for &next in &floors[floor].links {
            if steps[next].is_none() {
                steps[next] = steps[floor].map(|steps| steps + 1);
                reached.push(next);
            }
        }
        done += 1;
    }
    reached
}

/// Floors with the merit of their region, the best first: by that merit, and within it the open, flat and central ones.
fn ranked(floors: &[Floor], grid: &Grid) -> Vec<(f32, usize)> {
    let mut from_edge = vec![None; floors.len()];
    spread(floors, (0..floors.len()).filter(|&floor| floors[floor].links.len() < 4).collect(), &mut from_edge);
    let ample = (AMPLE_ROOM / grid.cell).max(1.0);
    let across = grid.cell * grid.size[0].max(grid.size[1]) as f32;
    let (mut seen, mut scored) = (vec![None; floors.len()], Vec::new());
    for first in 0..floors.len() {
        if seen[first].is_some() {
            continue;
        }
        let region = spread(floors, vec![first], &mut seen);
        let merit: f32 = region.iter().map(|&floor| floors[floor].weight).sum();
        let middle = region.iter().map(|&floor| grid.spot(floors[floor].column)).sum::<Vec2>() / region.len() as f32;
        let mut places: Vec<_> = region
            .iter()
            .map(|&index| {
                let floor = &floors[index];
                let room = from_edge[index].map_or(1.0, |steps| (steps as f32 / ample).min(1.0));
                let off_centre = grid.spot(floor.column).distance(middle) / across;
                (room + floor.weight + 4.0 * floor.flatness - off_centre, index)
            })
            .collect();
        best_first(&mut places);
        // A few of each, well apart, so that one bad corner or region does not use up all the tries.
        let mut taken: Vec<Vec2> = Vec::new();
        for (_, floor) in places {
            let spot = grid.spot(floors[floor].column);
            if taken.len() < TRIES_IN_A_REGION && taken.iter().all(|other| other.distance(spot) > WALK) {
                scored.push((merit * (1.0 - 1e-4 * taken.len() as f32), floor));
                taken.push(spot);
            }
        }
    }
    best_first(&mut scored);
    scored
}

fn best_first(scored: &mut [(f32, usize)]) {
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
}

/// Where a character put at `place` comes to rest, if it stands there and was not pushed out of anything.
fn settle(world: &mut World, place: DVec3, settings: Settings) -> Result<Option<DVec3>> {
    let up = world.gravity().up();
    let id = world.add_character(place + (up * settings.radius / 2.0).as_dvec3(), settings)?;
    for _ in 0..30 {
        world.step(1.0 / 60.0)?;
    }
    let character = world.character(id)?;
    let moved = (character.position() - place).as_vec3();
    let stayed = moved.reject_from_normalized(up).length() < 0.1 * settings.radius && moved.length() < settings.radius;
    let position = (stayed && character.grounded()).then(|| character.position());
    world.remove_character(id)?;
    Ok(position)
}

/// Walks off in every direction. It gives the mean share of those walks that was made, and the yaw in degrees with a
/// clear walk, a long view, room for the camera behind, and more of the level in front than at the back.
fn survey(world: &mut World, feet: DVec3, frame: Pose, settings: Settings) -> Result<(f32, f32)> {
    let chest = feet + (frame.rotation * Vec3::Y * settings.height * 0.6).as_dvec3();
    let to_middle = (frame.position - feet).as_vec3().normalize_or_zero();
    let (mut freedom, mut best) = (0.0, (f32::MIN, 0.0));
    for yaw in (0..8).map(|eighth| eighth as f32 * 45.0) {
        let ahead = frame.rotation * turn(Vec3::Y, yaw.to_radians()) * Vec3::NEG_Z;
        let walked = walk(world, feet, ahead, settings)?;
        let free = |direction: Vec3, far: f32| -> Result<f32> {
            Ok(world
                .collision()
                .cast_ray(&Ray::new(chest, direction, far).checked()?)
                .map_or(1.0, |hit| hit.distance / far))
        };
        let merit = 6.0 * walked + 2.0 * free(ahead, 20.0)? + free(-ahead, 5.0)? + 0.2 * ahead.dot(to_middle);
        freedom += walked / 8.0;
        if merit > best.0 {
            best = (merit, yaw);
        }
    }
    Ok((freedom, best.1))
}

/// The share of a short walk that is made before a wall or a drop. Rays would miss a kerb, a rail or a hole.
fn walk(world: &mut World, feet: DVec3, ahead: Vec3, settings: Settings) -> Result<f32> {
    const STEPS: u32 = 40;
    let id = world
        .add_character(feet, Settings { acceleration: f32::INFINITY, locomotion: Locomotion::Walk, ..settings })?;
    world.character_mut(id)?.set_input(Input::velocity(ahead * WALK))?;
    let mut made = 0.0;
    for _ in 0..STEPS {
        world.step(1.0 / STEPS as f32)?;
        let character = world.character(id)?;
        if !character.grounded() {
            break;
        }
        made = (character.position() - feet).as_vec3().dot(ahead) / WALK;
    }
    world.remove_character(id)?;
    Ok(made)
}
