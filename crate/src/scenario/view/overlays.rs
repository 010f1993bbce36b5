//! Lines over the picture that show what the controller does.

use super::painter::{Painter, Pen};
use super::{Moment, Overlays, palette, solver};
use crate::Pose;
use glam::DVec3;

const CAPSULE: Pen = Pen::new(palette::INK, 1.2).faded(0.6);
const PATHS: [Pen; 2] = [Pen::new(palette::HERO, 3.0), Pen::new(palette::GRAVITY, 3.0).faded(0.8)];
/// Metres. A longer stretch of a path is a teleport, and is left open.
const LONGEST_STRIDE: f64 = 5.0;

pub(super) fn draw(painter: &mut Painter, moment: Moment, overlays: Overlays) {
    let hero = moment.hero;
    if overlays.capsule || overlays.solver {
        let body = Pose::new(hero.position(), hero.rotation());
        painter.wire_capsule(body, hero.settings().radius, hero.height(), CAPSULE);
    }
    if overlays.solver {
        solver::draw(painter, moment);
    }
}

/// The ghost goes underneath, so that it shows where the two part.
pub(super) fn paths(painter: &mut Painter, paths: &[Vec<DVec3>; 2]) {
    for (path, pen) in paths.iter().zip(PATHS).rev() {
        for pair in path.windows(2).filter(|pair| pair[0] != pair[1] && pair[0].distance(pair[1]) < LONGEST_STRIDE) {
            painter.line(pair[0], pair[1], pen);
        }
    }
}
