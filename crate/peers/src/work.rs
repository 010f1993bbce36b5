//! Whether a controller did the work, judged only from the positions that it reports.

use surefoot::glam::{Vec3, Vec3Swizzles};

use crate::controllers::{DT, HEIGHT, Press};
use crate::judge::Judge;

/// A jump was made if the feet are this many metres higher so many ticks after the press. A free one rises 0.5 m.
const JUMP_RISE: f32 = 0.35;
const JUMP_TICKS: u32 = 7;

/// The limits are wide: they tell a controller that works from one that is fast because it does not.
const MIN_PACE: f64 = 0.5;
/// A quarter of the presses come in the air.
const MIN_JUMPED: f64 = 0.5;

struct Jump {
    character: usize,
    from_height: f32,
    ticks_left: u32,
}

#[derive(Default)]
pub struct Work {
    metres_asked: f64,
    metres_covered: f64,
    jumps_asked: u32,
    jumps_made: u32,
    undecided: Vec<Jump>,
    /// Steps in which a character's centre passed through a triangle.
    pub crossings: u32,
    /// How often a character ran off the level's edge, and was put back.
    pub falls: u32,
}

impl Work {
    pub fn record(&mut self, presses: &[Press], before: &[Vec3], after: &[Vec3], judge: &Judge) {
        let to_centre = Vec3::Y * HEIGHT / 2.0;
        for (character, ((press, &from), &to)) in presses.iter().zip(before).zip(after).enumerate() {
            self.metres_asked += f64::from(press.velocity.length() * DT);
            self.metres_covered += f64::from((to - from).xz().length());
            self.crossings += u32::from(judge.crosses(from + to_centre, to + to_centre));
            if press.jump {
                self.jumps_asked += 1;
                self.undecided.push(Jump { character, from_height: from.y, ticks_left: JUMP_TICKS });
            }
        }
        self.undecided.retain_mut(|jump| {
            jump.ticks_left -= 1;
            self.jumps_made +=
                u32::from(jump.ticks_left == 0 && after[jump.character].y > jump.from_height + JUMP_RISE);
            jump.ticks_left > 0
        });
    }

    /// The share of the distance asked for that was covered.
    pub fn pace(&self) -> f64 {
        self.metres_covered / self.metres_asked
    }

    /// The share of the presses that became jumps.
    pub fn jumped(&self) -> f64 {
        if self.jumps_asked == 0 { 1.0 } else { f64::from(self.jumps_made) / f64::from(self.jumps_asked) }
    }

    pub fn is_done(&self) -> bool {
        self.pace() >= MIN_PACE && self.jumped() >= MIN_JUMPED && self.crossings == 0
    }
}
