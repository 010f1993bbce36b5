//! What a rigid-body engine outside the crate must know of a character, to be pushed and weighed on by it.

use glam::Vec3;

use super::controller::Character;
use super::intent::wanted_velocity;

impl Character {
    /// The velocity that it wants within its frame, that of the frame, and the acceleration of its weight.
    pub(crate) fn effort(&self) -> [Vec3; 3] {
        let (body, settings) = (&self.state.body, &self.settings);
        [
            wanted_velocity(&self.state, &self.input, settings, self.state.walking_up()),
            body.velocity.platform + body.velocity.belt,
            -body.gravity.up * body.pull(settings),
        ]
    }
}
