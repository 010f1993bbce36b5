//! What is kept of each player's movement modes: why one began or was refused.

use super::Run;
use crate::{Character, MovementMode, mover::trace::Decision};

#[derive(Clone)]
pub(crate) struct ModeTracker {
    pub history: ModeHistory,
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
        Self { history, has_dashed: false }
    }
}

impl Run {
    pub(super) fn track_modes(&mut self) {
        for (player, tracker) in self.players.iter().zip(&mut self.progress.trackers) {
            let Ok(character) = self.world.character(player.id) else { continue };
            tracker.history.follow(character, self.progress.tick);
            tracker.has_dashed &=
                matches!(character.mode(), MovementMode::Air | MovementMode::Wall | MovementMode::Dash);
        }
    }

    pub fn followed_history(&self) -> ModeHistory {
        self.progress.trackers[self.followed].history
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Mat4};

    use super::*;
    use crate::{
        footing::mannequin::JOINTS,
        scenario::{Controls, Session},
    };

    /// A floor, and a box whose near face is at z = -1 and whose top is at 3 m.
    fn before_a_box() -> Session {
        let floor = r#"{ "shape": { "box": { "size": [40, 1, 40] } }, "position": [0, -0.5, 0] }"#;
        let block = r#"{ "shape": { "box": { "size": [9, 3, 30] } }, "position": [0, 1.5, -16] }"#;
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
        session.world().footing(hero.id()).unwrap().pose(1.0, &mut matrices);
        matrices.map(|joint| hero.pose(1.0).to_world(joint.w_axis.truncate().as_dvec3()))
    }

    fn hanging() -> Session {
        let mut session = before_a_box();
        for _ in 0..40 {
            let jumps = session.character().mode() != MovementMode::Hang;
            push(&mut session, 1.0, jumps);
        }
        (0..60).for_each(|_| push(&mut session, 0.0, false));
        assert_eq!(session.character().mode(), MovementMode::Hang);
        session
    }

    #[test]
    fn a_seek_into_a_mantle_shows_the_pose_that_was_played() {
        let mut session = hanging();
        let mut played = vec![joints(&session)];
        for _ in 0..90 {
            push(&mut session, 0.3, false);
            played.push(joints(&session));
        }
        assert_eq!(session.character().mode(), MovementMode::Walk);
        session.seek(session.now() - 70).unwrap();
        assert_eq!(joints(&session), played[20]);
    }
}
