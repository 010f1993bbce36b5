//! Putting things in a world, changing them, and reading them.

use glam::{DVec3, Quat, Vec3};

use super::World;
use crate::camera::OrbitCamera;
use crate::character::{Character, Event, Move, Moved, Settings};
use crate::collision::collider::{Collider, ColliderOptions};
use crate::error::{self, Error, MAX_SPEED, Result, require};
use crate::gravity::field::Field;
use crate::gravity::frame::Gravity;
use crate::math::Pose;
use crate::slots::{CharacterId, ColliderId, FieldId};

pub(super) const NO_CHARACTER: Error = Error::Removed("character");

impl World {
    /// An empty world.
    pub fn new(gravity: Gravity) -> Result<Self> {
        Ok(Self { gravity: gravity.checked()?, ..Self::default() })
    }

    /// The gravity outside every field.
    pub fn gravity(&self) -> Gravity {
        self.gravity
    }

    /// Sets it. The pull acts at once, and bodies and views ease round.
    pub fn set_gravity(&mut self, gravity: Gravity) -> Result<()> {
        let gravity = gravity.checked()?;
        self.change_gravity(gravity, false);
        Ok(())
    }

    fn change_gravity(&mut self, gravity: Gravity, directed: bool) {
        if gravity.rotation != self.gravity.rotation {
            self.directed = directed;
            self.characters.values_mut().for_each(|character| character.state.body.needs_upright = false);
        }
        self.gravity = gravity;
        self.crowd.invalidate();
    }

    /// Makes `direction` down, by the shortest turn. In a half turn each character rolls about its own heading.
    pub fn set_gravity_direction(&mut self, direction: impl Into<Vec3>) -> Result<()> {
        self.change_gravity(self.gravity.towards(direction, self.gravity.rotation * Vec3::NEG_Z)?, true);
        Ok(())
    }

    /// Turns gravity: its rotation becomes `delta × rotation`.
    pub fn rotate_gravity(&mut self, delta: Quat) -> Result<()> {
        self.set_gravity(self.gravity.turned(error::rotation("delta", delta)?))
    }

    /// Adds a region with a gravity of its own.
    pub fn add_field(&mut self, field: Field) -> Result<FieldId> {
        self.crowd.invalidate();
        self.fields.add(field)
    }

    /// A field, as it is now.
    pub fn field(&self, id: FieldId) -> Result<Field> {
        self.fields.get(id)
    }

    /// Gives a field a new position and rotation. Its pull is there from the next step, and it carries nobody.
    pub fn move_field(&mut self, id: FieldId, pose: Pose) -> Result<()> {
        self.crowd.invalidate();
        self.fields.set_pose(id, pose)
    }

    /// Removes a field.
    pub fn remove_field(&mut self, id: FieldId) -> Result<()> {
        self.crowd.invalidate();
        self.fields.remove(id)
    }

    /// Adds a collider. A character that it lands on finds the way out in the next step.
    pub fn add_collider(&mut self, collider: Collider) -> Result<ColliderId> {
        self.limit_changes();
        match collider.mass {
            #[cfg(feature = "dynamics")]
            Some(mass) => self.add_prop(collider, mass),
            #[cfg(not(feature = "dynamics"))]
            Some(_) => Err(error::NEEDS_DYNAMICS),
            None if collider.hinge.is_some() => Err(Error::invalid("hinge", "left out of a collider without a mass")),
            None => self.collision.add(&collider),
        }
    }

    /// Sends a kinematic collider to a pose, and on the way it carries its riders and pushes whoever is in its path.
    /// It is there at the end of the next step. Before [`advance`](Self::advance), the pose is that at the end of the
    /// frame's time, and steps, which fall between frames, see it on its way there.
    ///
    /// ```
    /// # use surefoot::{Collider, Pose, Settings, Shape, World, glam::Quat};
    /// let mut world = World::default();
    /// let mut raft = Collider::new(Shape::cuboid([2.0, 0.5, 2.0])?);
    /// raft.kinematic = true;
    /// let raft = world.add_collider(raft)?;
    /// let rider = world.add_character([0.0, 0.5, 0.0], Settings::default())?;
    /// world.step(1.0 / 60.0)?;
    ///
    /// world.move_collider(raft, Pose::new([0.1, 0.0, 0.0], Quat::IDENTITY))?;
    /// world.step(1.0 / 60.0)?;
    /// assert!((world.character(rider)?.position().x - 0.1).abs() < 1e-6);
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn move_collider(&mut self, id: ColliderId, pose: Pose) -> Result<()> {
        #[cfg(feature = "dynamics")]
        self.collision.get(id).and_then(|_| self.props.refuse_move(id))?;
        self.collision.set_target(id, pose)
    }

    /// Puts any collider somewhere at once. It carries nobody.
    pub fn teleport_collider(&mut self, id: ColliderId, pose: Pose) -> Result<()> {
        #[cfg(feature = "dynamics")]
        self.props.teleport(id, pose.checked()?);
        self.limit_changes();
        let (from, kinematic) = self.collision.get(id).map(|placed| (placed.pose, placed.kinematic))?;
        self.collision.teleport(id, pose)?;
        if kinematic {
            self.remember_teleport(id, from, pose.checked()?);
        }
        Ok(())
    }

    /// The collider that has a [key](Collider::key), if any has.
    pub fn collider_with_key(&self, key: u64) -> Option<ColliderId> {
        self.collision.with_key(key).map(|placed| placed.id)
    }

    /// A collider's [key](Collider::key), if it has one.
    pub fn collider_key(&self, id: ColliderId) -> Result<Option<u64>> {
        self.collision.get(id).map(|placed| placed.key)
    }

    /// What can be changed about a collider, as it is now.
    pub fn collider_options(&self, id: ColliderId) -> Result<ColliderOptions> {
        self.collision.get(id).map(|placed| placed.options)
    }

    /// Changes a collider's options.
    pub fn configure_collider(&mut self, id: ColliderId, options: ColliderOptions) -> Result<()> {
        self.limit_changes();
        self.collision.configure(id, options)
    }

    /// Gives a collider another shape and scale. It keeps its id, and so its riders. This is for `bevy_surefoot`, and
    /// is no part of the released API.
    #[doc(hidden)]
    pub fn reshape_collider(&mut self, id: ColliderId, shape: crate::Shape, scale: Vec3) -> Result<()> {
        self.limit_changes();
        self.collision.reshape(id, shape, scale)
    }

    /// Removes a collider.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<()> {
        self.limit_changes();
        self.collision.remove(id)
    }

    /// A collider's pose a share `alpha` through the last step.
    pub fn collider_pose(&self, id: ColliderId, alpha: f32) -> Result<Pose> {
        require((0.0..=1.0).contains(&alpha), "alpha", "a number from 0 to 1")?;
        self.collision
            .get(id)
            .map(|placed| if alpha == 1.0 { placed.pose } else { placed.step_start.lerp(placed.pose, alpha) })
    }

    /// Adds a character with its feet at `position`. If that is inside something, its first step finds the way out.
    pub fn add_character(&mut self, position: impl Into<DVec3>, settings: Settings) -> Result<CharacterId> {
        let mut character = self.new_character(position.into(), settings)?;
        let id = CharacterId(self.characters.insert(|key| {
            character.id = CharacterId(key);
            character
        })?);
        self.crowd.touch(id);
        Ok(id)
    }

    /// One that has no id yet.
    pub(super) fn new_character(&self, position: DVec3, settings: Settings) -> Result<Character> {
        let position = error::position("position", position)?;
        settings.validate()?;
        let mut character = Character::new(CharacterId::from_bits(0), position, settings, self.gravity);
        character.settle_in(&self.environment(0.0));
        Ok(character)
    }

    /// Removes a character.
    pub fn remove_character(&mut self, id: CharacterId) -> Result<()> {
        self.crowd.touch(id);
        self.characters.remove(id).map(drop).ok_or(NO_CHARACTER)
    }

    /// A character, to read.
    pub fn character(&self, id: CharacterId) -> Result<&Character> {
        self.characters.get(id).ok_or(NO_CHARACTER)
    }

    /// A character, to steer or change.
    #[inline]
    pub fn character_mut(&mut self, id: CharacterId) -> Result<&mut Character> {
        self.crowd.touch(id);
        self.characters.get_mut(id).ok_or(NO_CHARACTER)
    }

    /// Every character, by index.
    pub fn characters(&self) -> impl Iterator<Item = &Character> {
        self.characters.values()
    }

    /// The highest character index in use, plus one.
    pub fn slots(&self) -> usize {
        self.characters.span()
    }

    /// Sets every character's wanted velocity, from three numbers at three times its index.
    pub fn set_velocities(&mut self, velocities: &[f32]) -> Result<()> {
        self.set_velocities_except(velocities, &[])
    }

    /// The same, but some characters, such as the player's, keep their input. Their numbers are not read.
    pub fn set_velocities_except(&mut self, velocities: &[f32], exclude: &[CharacterId]) -> Result<()> {
        require(velocities.len() >= 3 * self.slots(), "velocities", "three numbers for each character index")?;
        let (triples, _) = velocities.as_chunks::<3>();
        let sound = |values: &[f32]| values.iter().fold(true, |sound, value| sound & (value.abs() <= MAX_SPEED));
        let mut skipped = vec![false; if exclude.is_empty() { 0 } else { self.slots() }];
        exclude.iter().filter(|&&id| self.characters.get(id).is_some()).for_each(|id| skipped[id.index()] = true);
        let is_steered = |character: &Character| skipped.get(character.id.index()) != Some(&true);
        // Whatever stands at a free index is ignored.
        let sound = sound(velocities)
            || self.characters().all(|character| !is_steered(character) || sound(&triples[character.id.index()]));
        require(sound, "velocities", "numbers from -1000 to 1000")?;
        self.crowd.invalidate();
        for character in self.characters.values_mut().filter(|character| is_steered(character)) {
            character.set_velocity_input(triples[character.id.index()].into());
        }
        Ok(())
    }

    /// Writes every character's feet as three numbers at three times its index. Free indices get zeros.
    pub fn positions(&self, out: &mut [f64]) -> Result<()> {
        require(out.len() >= 3 * self.slots(), "out", "long enough for three numbers for each character index")?;
        for (index, triple) in out.as_chunks_mut::<3>().0.iter_mut().take(self.slots()).enumerate() {
            *triple = self.characters.at(index).map_or([0.0; 3], |character| character.position().to_array());
        }
        Ok(())
    }

    /// Takes the events since the last call, oldest first. Beyond 65,536 the oldest are dropped.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    /// Moves a capsule that is no character, sliding along what it meets, and changes nothing in the world. It is for
    /// a game that keeps its own velocity and gravity. Characters do not block it, and platforms do not carry it.
    ///
    /// ```
    /// # use surefoot::{Collider, Move, Shape, World};
    /// # let mut world = World::default();
    /// world.add_collider(Collider::new(Shape::cuboid([9.0, 0.5, 9.0])?).at([0.0, -0.5, 0.0]))?;
    /// let moved = world.move_and_slide(&Move::new([0.0, 1.0, 0.0], [2.0, -2.0, 0.0]))?;
    /// assert!(moved.grounded && (moved.position.x - 2.0).abs() < 1e-3);
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn move_and_slide(&self, request: &Move) -> Result<Moved> {
        request.make(&self.environment(0.0))
    }

    /// Moves a camera after a character, once a frame, keeping it out of this world's colliders.
    pub fn update_camera(&self, camera: &mut OrbitCamera, id: CharacterId, elapsed: f32, alpha: f32) -> Result<()> {
        error::elapsed(elapsed)?;
        self.character(id).map(|character| camera.update(&self.collision, character, elapsed, alpha))
    }

    #[cfg(any(feature = "scenario", all(feature = "bindings", target_arch = "wasm32")))]
    pub(crate) fn collision(&self) -> &crate::collision::CollisionWorld {
        &self.collision
    }
}
