//! Lines over the picture that show what the controller does.

use super::painter::{Painter, Pen};
use super::{Moment, Overlays, palette, solver_view};
use crate::Pose;
use crate::footing::{Mark, MarkKind};
use glam::{DVec3, Vec3};
use std::f32::consts::TAU;

const CAPSULE: Pen = Pen::new(palette::INK, 1.2).faded(0.6);
const PATHS: [Pen; 2] = [Pen::new(palette::HERO, 3.0), Pen::new(palette::GRAVITY, 3.0).faded(0.8)];
/// Metres.
const PLANE_HALF_WIDTH: f32 = 0.08;
/// Metres. A longer stretch of a path is a teleport, and is left open.
const LONGEST_STRIDE: f64 = 5.0;

pub(super) fn draw(painter: &mut Painter, moment: Moment, overlays: Overlays) {
    let hero = moment.hero;
    if overlays.capsule || overlays.solver {
        let body = Pose::new(hero.position(), hero.rotation());
        painter.wire_capsule(body, hero.settings().radius, hero.height(), CAPSULE);
    }
    if overlays.solver {
        solver_view::draw(painter, moment);
    }
    if let (true, Ok(footing)) = (overlays.footing, moment.run.world().footing(hero.id())) {
        let frame = hero.pose(moment.alpha).rotation;
        for mark in footing.marks() {
            footing_mark(painter, mark, frame * Vec3::Y);
        }
    }
}

fn footing_mark(painter: &mut Painter, &Mark { kind, from, to, .. }: &Mark, up: Vec3) {
    let colour = match kind {
        MarkKind::Cast => palette::BLUE,
        MarkKind::Miss => palette::RED,
        MarkKind::WideCast => palette::MAGENTA,
        MarkKind::Plant => palette::GREEN,
        MarkKind::NextPlant => palette::YELLOW,
        MarkKind::Plane => palette::CYAN,
        MarkKind::Hull => palette::GRAVITY,
    };
    let along = (to - from).as_vec3();
    let aside = along.cross(up).normalize_or_zero();
    match kind {
        MarkKind::Plant | MarkKind::NextPlant => {
            // A footprint: an ellipse a little larger than the sole.
            painter.arc(from.midpoint(to), [along * 0.66, aside * along.length() * 0.32], TAU, Pen::new(colour, 3.0));
        }
        MarkKind::Plane => {
            let aside = (aside * PLANE_HALF_WIDTH).as_dvec3();
            let corners = [from - aside, from + aside, to + aside, to - aside, from - aside];
            for edge in corners.windows(2) {
                painter.line(edge[0], edge[1], Pen::new(colour, 1.5));
            }
        }
        _ => {
            painter.line(from, to, Pen::new(colour, if kind == MarkKind::Hull { 3.0 } else { 1.5 }));
            if kind != MarkKind::Miss {
                painter.dot(to, Pen::new(colour, 6.0));
            }
        }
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
