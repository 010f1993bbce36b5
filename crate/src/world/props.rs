//! The part of a step that rigid bodies take: props, and characters whose mover is `rigid-body`.
//!
//! To everything else a prop is a kinematic collider, so it carries, pushes and blocks as a platform does.

use glam::Vec3;

use super::World;
use crate::character::{Character, Environment, Workspace};
use crate::codec::{DAMAGED, Reader, Writer, digest};
use crate::collision::CollisionWorld;
use crate::collision::changes::Changes;
use crate::collision::collider::{Collider, PlacedCollider};
use crate::dynamics::convex_cache::Shapes;
use crate::dynamics::islands::islands;
use crate::dynamics::prop::Prop;
use crate::dynamics::rigid_body::{Body, Role};
use crate::dynamics::solve::solve;
use crate::error::{Result, require};
use crate::math::Pose;
use crate::slots::{CharacterId, ColliderId};

/// The greatest speed, in m/s, that gravity gives a prop. It bounds the work of one that has fallen off the level.
const TERMINAL_SPEED: f32 = 55.0;

#[derive(Clone, Default)]
pub(super) struct Props {
    /// In the order of their colliders' slots. One whose collider has been removed stays until the next step.
    list: Vec<Prop>,
    shapes: Shapes,
}

fn find(props: &[Prop], id: ColliderId) -> Option<usize> {
    props.binary_search_by_key(&id.0.index(), |prop| prop.id.0.index()).ok().filter(|&index| props[index].id == id)
}

impl Props {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn notice(&mut self, changes: &Changes, world: &CollisionWorld) {
        self.list.iter_mut().for_each(|prop| *prop = prop.after(changes, world));
    }

    pub fn teleport(&mut self, id: ColliderId, pose: Pose) {
        find(&self.list, id).into_iter().for_each(|index| self.list[index].put(pose));
    }

    pub fn refuse_move(&self, id: ColliderId) -> Result<()> {
        require(find(&self.list, id).is_none(), "collider", "kinematic to be moved; teleport a prop")
    }

    /// Without props nothing is written, so that such a world has the same snapshots and hashes in every build.
    pub fn write(&self, writer: &mut Writer, changes: &Changes, world: &CollisionWorld) {
        for prop in self.list.iter().filter(|prop| world.get(prop.id).is_ok()) {
            writer.put(&prop.after(changes, world));
            if !writer.hashing {
                writer.put(&prop.surroundings(world));
            }
        }
    }

    /// Each prop, with the digest of its surroundings.
    pub fn read(reader: &mut Reader) -> Result<Vec<(Prop, u32)>> {
        let mut list: Vec<(Prop, u32)> = Vec::new();
        while !reader.rest.is_empty() {
            list.push((reader.get()?, reader.get()?));
        }
        if list.is_sorted_by(|a, b| a.0.id.0.index() < b.0.id.0.index()) { Ok(list) } else { Err(DAMAGED) }
    }

    /// A prop wakes if the fixed colliders round it are not those that it was saved among.
    pub fn restore(&mut self, saved: Vec<(Prop, u32)>, world: &CollisionWorld) {
        let restored =
            |(prop, digest): (Prop, u32)| if prop.surroundings(world) == digest { prop } else { prop.awake() };
        self.list = saved.into_iter().map(restored).collect();
    }
}

impl World {
    pub(super) fn add_prop(&mut self, collider: Collider, mass: f32) -> Result<ColliderId> {
        let prop = Prop::new(&collider, mass, &mut self.props.shapes)?;
        let id = self.collision.add(&Collider { kinematic: true, ..collider })?;
        let list = &mut self.props.list;
        match list.binary_search_by_key(&id.0.index(), |other| other.id.0.index()) {
            Ok(removed) => list[removed] = Prop { id, ..prop },
            Err(at) => list.insert(at, Prop { id, ..prop }),
        }
        Ok(id)
    }

    /// Runs after platforms have moved and before the other characters do.
    pub(super) fn step_bodies(&mut self, dt: f32, starts_step: bool) {
        if self.props.list.is_empty() && !self.characters().any(Character::is_rigid) {
            return;
        }
        // The props come first, so a body has its prop's index.
        let mut props = std::mem::take(&mut self.props);
        props.list.retain(|prop| {
            self.collision.get(prop.id).is_ok_and(|placed| props.shapes.convex(&placed.shape, placed.scale).is_some())
        });
        let mut bodies: Vec<_> = props.list.iter().filter_map(|prop| self.prop_body(prop, &mut props.shapes)).collect();
        let own_masses: Vec<_> = bodies.iter().map(|body| body.mass).collect();
        self.with_characters(dt, |world, characters, workspaces| {
            for character in characters.values_mut() {
                if character.is_rigid() && starts_step {
                    character.remember_placement();
                }
                join(character, &props.list, &mut bodies, world, &mut workspaces[0]);
            }
        });

        let mut moves = Vec::new();
        for members in islands(&bodies, dt) {
            let mut island: Vec<_> = members.iter().map(|&index| bodies[index].clone()).collect();
            let own = &members[..members.partition_point(|&index| index < props.list.len())];
            let load = load_on(&island);
            let undisturbed =
                !self.stirs(&island, dt) && own.iter().all(|&index| props.list[index].asleep == Some(load));
            if undisturbed && !island.iter().any(|body| matches!(body.role, Role::Driven(_))) {
                continue;
            }
            solve(
                &mut island,
                &self.collision,
                &mut props.shapes,
                &|placed| find(&props.list, placed.id).is_some(),
                dt,
            );

            let mut drowsy = true;
            for (body, &index) in island.iter_mut().zip(own) {
                body.reweigh(own_masses[index]);
                let prop = &mut props.list[index];
                if prop.asleep.is_some() && !undisturbed {
                    prop.still = 0.0;
                }
                drowsy &= prop.follow(body, dt);
            }
            for (body, &index) in island.iter().zip(own) {
                let prop = &mut props.list[index];
                if drowsy && !self.stirs(&island, dt) {
                    (prop.velocity, prop.spin, prop.asleep) = (Vec3::ZERO, Vec3::ZERO, Some(load));
                } else {
                    moves.push((prop.id, body.pose));
                }
            }
            island.into_iter().zip(members).for_each(|(body, index)| bodies[index] = body);
        }
        for (id, pose) in moves {
            self.collision.move_now(id, pose);
        }
        self.props = props;
        self.deliver(&bodies, dt);
    }

    /// Steps one `rigid-body` character while all else stands still. Tells whether that is its mover.
    pub(super) fn step_body_alone(&mut self, id: CharacterId, dt: f32, starts_step: bool) -> bool {
        let aimed = self.with_characters(dt, |world, characters, workspaces| {
            let character = characters.get_mut(id).filter(|character| character.is_rigid())?;
            if starts_step {
                character.remember_placement();
            }
            Some([character.begin_rigid_step(world, &mut workspaces[0])])
        });
        let Some(mut body) = aimed else { return false };
        solve(&mut body, &self.collision, &mut self.props.shapes, &|_| false, dt);
        self.deliver(&body, dt);
        true
    }

    /// Runs after the other characters have moved: those who push a prop go on at its pace.
    pub(super) fn follow_props(&mut self, dt: f32) {
        if self.props.list.is_empty() {
            return;
        }
        let props = std::mem::take(&mut self.props.list);
        self.with_characters(dt, |world, characters, _| {
            for character in characters.values_mut().filter(|character| !character.is_rigid()) {
                for push in character.pushes(world.dt, &|id| find(&props, id).is_some()) {
                    // A free prop is pushed through its centre of mass, which a rolling ball's surface does not follow.
                    let free =
                        find(&props, push.collider).map(|index| props[index]).filter(|prop| prop.hinge.is_none());
                    let swing = || {
                        world.collision.get(push.collider).map_or(Vec3::ZERO, |it| it.displacement_to(push.point) / dt)
                    };
                    character.keep_up(&push, free.map_or_else(swing, |prop| prop.velocity));
                }
            }
        });
        self.props.list = props;
    }

    fn prop_body(&self, prop: &Prop, shapes: &mut Shapes) -> Option<Body> {
        let mut body = prop.body(self.collision.get(prop.id).ok()?, shapes)?;
        let pull = self.fields.pull_at(body.centre_of_mass());
        let down = pull.as_ref().map_or(self.gravity.down(), |pull| pull.down.unwrap_or_default());
        let strength = pull.and_then(|pull| pull.strength).unwrap_or(self.gravity.strength);
        if body.velocity.dot(down) < TERMINAL_SPEED {
            body.force = down * (strength * prop.mass);
        }
        Some(body)
    }

    /// Whether the collision world gives an island a reason to be awake.
    fn stirs(&self, island: &[Body], dt: f32) -> bool {
        let mut stirred = false;
        for body in island.iter().filter(|body| body.is_prop()) {
            let (centre, half_extents) = body.reach(dt);
            self.collision.solids_in(centre, half_extents, body.mask, &mut |placed: &PlacedCollider| {
                let moves = placed.moved() || placed.options.conveyor != Vec3::ZERO;
                stirred |= moves && placed.swept_meets(centre, half_extents);
            });
        }
        stirred
    }

    fn deliver(&mut self, bodies: &[Body], dt: f32) {
        self.with_characters(dt, |world, characters, workspaces| {
            for body in bodies {
                if let Role::Driven(id) = body.role
                    && let Some(character) = characters.get_mut(id)
                {
                    character.end_rigid_step(body, world, &mut workspaces[0]);
                }
            }
        });
    }
}

/// Adds a character to the bodies, with its weight on the prop under it and its push on those in its way.
fn join(
    character: &mut Character,
    props: &[Prop],
    bodies: &mut Vec<Body>,
    world: &Environment,
    workspace: &mut Workspace,
) {
    if character.is_rigid() {
        character.solved = true;
        return bodies.push(character.begin_rigid_step(world, workspace));
    }
    let footprint = character.footprint().and_then(|(id, point, gravity)| Some((id, find(props, id)?, point, gravity)));
    let boarding = character.board(footprint.map(|(id, ..)| id));
    if let Some((_, index, point, gravity)) = footprint {
        bodies[index].bear(point, character.settings.mass, gravity);
        if let Some(velocity) = boarding {
            bodies[index].take_aboard(point, character.settings.mass, velocity);
        }
    }
    let pushes = character.pushes(world.dt, &|id| find(props, id).is_some());
    let most = character.settings.push_force / pushes.len().max(1) as f32;
    for push in &pushes {
        if let Some(index) = find(props, push.collider) {
            bodies[index].push(push.point, push.way, push.speed, most, world.dt);
        }
    }
    bodies.push(character.rigid_body(Role::StandIn(character.id)));
}

/// A digest of what acts on an island from outside. A driven character shows in the solve, so it is only counted.
fn load_on(island: &[Body]) -> u64 {
    let mut writer = Writer::new(true);
    for body in island {
        match body.role {
            Role::Prop(_) => [body.force, body.torque].iter().for_each(|load| writer.put(load)),
            Role::StandIn(_) => writer.put(&body.pose),
            Role::Driven(_) => writer.put(&true),
        }
    }
    digest(&writer.bytes)
}
