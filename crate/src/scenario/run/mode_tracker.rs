//! What is kept of each player's movement modes: why one began or was refused, and the mannequin's pose for it.

use glam::Vec3;

use super::Run;
use crate::{
    Character, CharacterId, MovementMode, Ray, World,
    footing::mannequin::{ModeAnimator, ModeMotion},
    mover::trace::Decision,
};

/// Radii in front of the capsule's axis at which a ledge's top is looked for: just past the wall.
const ONTO_LEDGE: f32 = 1.25;
/// Heights over the feet from which it is looked for, which is above the highest that the hands hold.
const OVER_LEDGE: f32 = 1.15;

#[derive(Clone)]
pub(crate) struct ModeTracker {
    pub history: ModeHistory,
    pub animator: ModeAnimator,
    /// It has dashed since it last had hold of anything.
    pub(super) has_dashed: bool,
}

/// A trace lasts one step, and a reader needs longer.
#[derive(Clone, Copy)]
pub(crate) struct ModeHistory {
    mode: MovementMode,
    /// The tick at which the mode began.
    pub since: u32,
    pub before: Option<MovementMode>,
    pub reason: Option<&'static str>,
    /// The last one, with its tick.
    pub refusal: Option<(u32, &'static str)>,
}

/// The sentence of a refusal begins so.
const REFUSAL: &str = "No ";

impl ModeHistory {
    pub(super) fn refuse(&mut self, reason: &'static str, tick: u32) {
        self.refusal = Some((tick, reason));
    }

    fn follow(&mut self, character: &Character, tick: u32) {
        if character.mode() != self.mode {
            *self = Self { mode: character.mode(), since: tick, before: Some(self.mode), reason: None, ..*self };
        }
        for decision in &character.trace().decisions {
            match *decision {
                Decision::Policy(reason) if reason.starts_with(REFUSAL) => self.refuse(reason, tick),
                Decision::Policy(reason) if self.since == tick => self.reason = Some(reason),
                _ => {}
            }
        }
    }
}

impl ModeTracker {
    pub(super) fn new(character: &Character) -> Self {
        let history = ModeHistory { mode: character.mode(), since: 0, before: None, reason: None, refusal: None };
        Self { history, animator: ModeAnimator::default(), has_dashed: false }
    }
}

impl Run {
    pub(super) fn track_modes(&mut self) {
        let dt = self.dt();
        for (player, tracker) in self.players.iter().zip(&mut self.progress.trackers) {
            let Ok(character) = self.world.character(player.id) else { continue };
            tracker.history.follow(character, self.progress.tick);
            tracker.animator.step(motion(&self.world, character, dt), dt);
            tracker.has_dashed &=
                matches!(character.mode(), MovementMode::Air | MovementMode::Wall | MovementMode::Dash);
        }
    }

    /// None for a member of the crowd.
    pub fn animator_of(&self, id: CharacterId) -> Option<&ModeAnimator> {
        self.players.iter().position(|player| player.id == id).map(|index| &self.progress.trackers[index].animator)
    }

    pub fn followed_history(&self) -> ModeHistory {
        self.progress.trackers[self.followed].history
    }
}

fn motion(world: &World, character: &Character, dt: f32) -> ModeMotion {
    let (settings, mode) = (character.settings(), character.mode());
    let ledge = (mode == MovementMode::Mantle).then(|| ledge_height(world, character)).flatten();
    // The step's own move leaves out what a platform adds, which limbs do not work for.
    let velocity = character.model_rotation().inverse() * character.trace().resolved / dt;
    ModeMotion::new(mode, velocity, settings.radius, ledge, settings.height)
}

/// Metres over the feet of the top that is in front of a character.
fn ledge_height(world: &World, character: &Character) -> Option<f32> {
    let (settings, up) = (character.settings(), character.up());
    let height = (OVER_LEDGE * settings.height).max(settings.mantle_height);
    let over: Vec3 = up * height + character.facing() * ONTO_LEDGE * settings.radius;
    let ray = Ray::new(character.position() + over.as_dvec3(), -up, height + settings.radius);
    world.collision().cast_ray(&Ray { mask: settings.mask, ..ray }).map(|hit| height - hit.distance)
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Mat4};

    use super::*;
    use crate::{
        footing::mannequin::{ARMS, HEAD, JOINTS, LEGS},
        scenario::{Controls, Session},
    };

    /// A floor, and a box whose near face is at z = -1 and whose top is at 3 m.
    fn before_a_box(tags: &str) -> Session {
        let floor = r#"{ "shape": { "box": { "size": [40, 1, 40] } }, "position": [0, -0.5, 0] }"#;
        let block =
            format!(r#"{{ "shape": {{ "box": {{ "size": [9, 3, 30] }} }}, "position": [0, 1.5, -16] {tags} }}"#);
        Session::new(&format!(
            r#"{{ "version": 3, "settings": {{ "ledgeHang": true }}, "pieces": [{floor}, {block}] }}"#
        ))
        .unwrap()
    }

    fn push(session: &mut Session, forward: f32, jump: bool) {
        session.tick(&Controls { stick: [0.0, forward], jump, jump_held: jump, ..Controls::default() }).unwrap();
    }

    /// Where each of the mannequin's joints is drawn.
    fn joints(session: &Session) -> [DVec3; JOINTS.len()] {
        let (hero, mut matrices) = (session.character(), [Mat4::IDENTITY; JOINTS.len()]);
        let footing = session.world().footing(hero.id()).unwrap();
        session.run().animator_of(hero.id()).unwrap().pose(footing, 1.0, &mut matrices);
        matrices.map(|joint| hero.pose(1.0).to_world(joint.w_axis.truncate().as_dvec3()))
    }

    fn hanging() -> Session {
        let mut session = before_a_box("");
        for _ in 0..40 {
            let jumps = session.character().mode() != MovementMode::Hang;
            push(&mut session, 1.0, jumps);
        }
        (0..60).for_each(|_| push(&mut session, 0.0, false));
        assert_eq!(session.character().mode(), MovementMode::Hang);
        session
    }

    #[test]
    fn a_hanging_mannequin_has_its_wrists_at_the_edge_and_no_joint_in_the_wall() {
        let joints = joints(&hanging());
        for wrist in ARMS.map(|arm| joints[arm + 2]) {
            assert!(wrist.with_x(0.0).distance(DVec3::new(0.0, 3.0, -1.0)) < 0.1, "{wrist}");
        }
        assert!(joints.iter().all(|joint| joint.z > -1.0), "{joints:?}");
    }

    #[test]
    fn no_joint_pops_from_hanging_to_walking_and_a_seek_shows_the_pose_that_was_played() {
        let mut session = hanging();
        let mut played = vec![joints(&session)];
        for _ in 0..90 {
            push(&mut session, 0.3, false);
            played.push(joints(&session));
        }
        assert_eq!(session.character().mode(), MovementMode::Walk);
        let moves = played.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| a.distance(*b)));
        // A runner's foot covers as much in a tick.
        let fastest = moves.fold(0.0, f64::max);
        assert!(fastest < 0.25, "{fastest} m in a tick");
        session.seek(session.now() - 70).unwrap();
        assert_eq!(joints(&session), played[20]);
    }

    #[test]
    fn a_swimmer_lies_along_its_way_with_its_head_out() {
        let mut session = before_a_box(r#", "water": true"#);
        (0..360).for_each(|_| push(&mut session, 1.0, false));
        let joints = joints(&session);
        let (head, ankle) = (joints[HEAD], joints[LEGS[0] + 2]);
        assert!(head.y > 3.0 && ankle.y < 3.0 && ankle.z - head.z > 1.2, "{head} and {ankle}");
    }
}
