//! The footings of a world's characters. They only watch: no pose is in a snapshot or the hash.

use super::World;
use crate::collision::CollisionWorld;
use crate::collision::changes::Changes;
use crate::error::{Error, Result};
use crate::footing::{CharacterMotion, Detail, Footing, Playing, Rig, Scratch, Transform};
use crate::slots::Slots;
use crate::{Character, CharacterId, Locomotion};

/// Seconds. A restore that goes back no further is taken for a rollback, whose steps will be repeated.
const LONGEST_ROLLBACK: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Footings {
    /// In the order of their characters' ids.
    list: Vec<(CharacterId, Box<Footing>)>,
    /// Counts the world's steps. Snapshots hold it, so that a restore knows how far back it goes.
    pub steps: u32,
    /// The length of the last one.
    dt: f32,
    scratch: Scratch,
}

impl Footings {
    /// Steps each footing, and drops those whose characters have gone.
    pub fn step(&mut self, collision: &CollisionWorld, characters: &Slots<Character>, dt: f32) {
        (self.steps, self.dt) = (self.steps.wrapping_add(1), dt);
        let mut index = 0;
        while let Some([(id, footing), later @ ..]) = self.list.get_mut(index..) {
            let Some(character) = characters.get(*id) else {
                self.list.remove(index);
                continue;
            };
            if let Some((_, next)) = later.first().filter(|_| footing.detail() == Detail::Full) {
                next.prefetch();
            }
            let turn = self.steps.wrapping_add(id.0.index() as u32);
            footing.step(collision, &mut self.scratch, || body(character, collision, 1.0), dt, turn);
            index += 1;
        }
    }

    /// Lets each footing take in the colliders that the game has changed.
    pub fn notice(&mut self, changes: &Changes) {
        self.list.iter_mut().for_each(|(_, footing)| footing.notice(changes));
    }

    /// Goes to a snapshot's count of steps.
    pub fn restore(&mut self, steps: u32) {
        let back = core::mem::replace(&mut self.steps, steps).wrapping_sub(steps);
        let back = (back as f32 * self.dt <= LONGEST_ROLLBACK && self.dt > 0.0).then_some(back);
        self.list.iter_mut().for_each(|(_, footing)| footing.rewind(back));
    }

    fn search(&self, id: CharacterId) -> std::result::Result<usize, usize> {
        self.list.binary_search_by_key(&id, |entry| entry.0)
    }
}

#[inline(never)]
fn body(character: &Character, collision: &CollisionWorld, alpha: f32) -> CharacterMotion {
    let settings = character.settings();
    CharacterMotion {
        root: character.pose(alpha),
        velocity: character.apparent_velocity(),
        ground_normal: character.ground_normal(),
        ground_collider: character.ground_collider(),
        full_height: settings.height,
        height: character.height(),
        radius: settings.radius,
        step_height: settings.step_height,
        mask: settings.mask,
        crouching: character.crouching(),
        skating: settings.locomotion == Locomotion::Skate,
        stepping_off: character.stepping_off(),
        mode: character.mode(),
        faced: character.input().face.is_some(),
        carrier: character.carrier(),
        wall: character.wall(),
        ledge: character.ledge_height(collision),
    }
}

impl World {
    /// Gives a character a rig whose feet stand on its ground, in place of any that it had.
    ///
    /// # Errors
    /// When the character is not in this world.
    pub fn add_footing(&mut self, character: CharacterId, rig: Rig) -> Result<()> {
        let body = body(self.character(character)?, &self.collision, 1.0);
        let footing = Box::new(Footing::new(rig, &self.collision, &mut self.footings.scratch, &body));
        match self.footings.search(character) {
            Ok(index) => self.footings.list[index].1 = footing,
            Err(index) => self.footings.list.insert(index, (character, footing)),
        }
        Ok(())
    }

    /// Takes a character's footing away. Removing the character does so too.
    ///
    /// # Errors
    /// When it has none.
    pub fn remove_footing(&mut self, character: CharacterId) -> Result<()> {
        self.footings.list.remove(self.footing_index(character)?);
        Ok(())
    }

    /// A character's footing.
    ///
    /// # Errors
    /// When it has none.
    pub fn footing(&self, character: CharacterId) -> Result<&Footing> {
        Ok(&self.footings.list[self.footing_index(character)?].1)
    }

    /// A character's footing, to switch its stages or its detail.
    ///
    /// # Errors
    /// When it has none.
    pub fn footing_mut(&mut self, character: CharacterId) -> Result<&mut Footing> {
        let index = self.footing_index(character)?;
        Ok(&mut self.footings.list[index].1)
    }

    /// Corrects, in place, a pose that another engine has animated: each joint against its parent.
    ///
    /// Call it once a frame, with the frame's seconds and the `alpha` that the character is drawn at. `playing` lets
    /// footing predict the plants. From the first call on, stepping the world no longer animates this footing.
    ///
    /// # Errors
    /// When the character has no footing, the pose is not the rig's, or a number is out of range.
    pub fn correct_pose(
        &mut self,
        character: CharacterId,
        pose: &mut [Transform],
        playing: &[Playing],
        elapsed: f32,
        alpha: f32,
    ) -> Result<()> {
        let index = self.footing_index(character)?;
        let body = body(self.character(character)?, &self.collision, alpha);
        let Footings { list, scratch, .. } = &mut self.footings;
        list[index].1.correct((&self.collision, scratch), &body, pose, playing, elapsed, alpha)
    }

    fn footing_index(&self, character: CharacterId) -> Result<usize> {
        self.character(character)?;
        self.footings.search(character).map_err(|_| Error::Removed("footing"))
    }
}
