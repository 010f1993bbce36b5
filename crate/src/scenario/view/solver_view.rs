//! The solver view: what the followed character's last step wanted, met and did. The solver panel has the legend.

use super::painter::{Painter, Pen};
use super::{Moment, palette};
use glam::{DVec3, Quat, Vec3};

/// A move is drawn as if it went on for this many seconds, since one step's is too short to see.
const MOVE_TIME: f32 = 0.3;
/// Metres.
const LONGEST_MOVE: f32 = 3.0;
const PLANE_RADIUS: f32 = 0.18;
const NORMAL_LENGTH: f32 = 0.3;
const FRAME_SIZE: f32 = 0.26;

const WANTED: Pen = Pen::new(palette::YELLOW, 6.0);
const RESOLVED: Pen = Pen::new(palette::GREEN, 2.5);
const CONTACT: Pen = Pen::new(palette::RED, 9.0);
const PLANE: Pen = Pen::new(palette::RED, 1.5);
const GROUND_NORMAL: Pen = Pen::new(palette::BLUE, 3.0);
const PROBE: Pen = Pen::new(palette::MAGENTA, 2.0);
const PROBE_HIT: Pen = Pen::new(palette::MAGENTA, 7.0);

pub(super) fn draw(painter: &mut Painter, moment: Moment) {
    let (hero, trace) = (moment.hero, moment.hero.trace());
    let feet = hero.position();
    let middle = feet + (hero.up() * 0.5 * hero.height()).as_dvec3();
    let stretch = (MOVE_TIME / moment.run.dt()).min(LONGEST_MOVE / trace.wanted.length().max(trace.resolved.length()));
    for (step, pen) in [(trace.wanted, WANTED), (trace.resolved, RESOLVED)] {
        painter.arrow(middle, step * stretch, pen);
    }
    for &(point, normal) in &trace.planes {
        painter.ring(point, normal, PLANE_RADIUS, PLANE);
        painter.arrow(point, normal * NORMAL_LENGTH, PLANE);
    }
    for &(from, to, hit) in &trace.probes {
        painter.line(from, to, if hit { PROBE } else { PROBE.faded(0.5) });
        if hit {
            painter.dot(to, PROBE_HIT);
        }
    }
    if let Some(normal) = hero.ground_normal() {
        painter.arrow(feet, normal * 2.0 * NORMAL_LENGTH, GROUND_NORMAL);
    }
    for contact in hero.contacts() {
        painter.dot(contact.point, CONTACT);
    }
    frames(painter, moment);
}

/// In a row over the head: gravity, body, model and camera.
fn frames(painter: &mut Painter, Moment { hero, alpha, .. }: Moment) {
    let camera = painter.lens.rotation;
    let above = hero.view_frame(alpha).to_world(DVec3::Y * f64::from(hero.height() + FRAME_SIZE));
    let frames = [
        (hero.gravity().rotation, palette::GRAVITY),
        (hero.rotation(), palette::INK),
        (hero.model_rotation(), palette::HERO),
        (camera, palette::CYAN),
    ];
    for (place, (rotation, colour)) in [-1.5, -0.5, 0.5, 1.5].into_iter().zip(frames) {
        axes(painter, above + (camera * Vec3::X * place * 1.8 * FRAME_SIZE).as_dvec3(), rotation, colour);
    }
}

/// Up is the bold arrow, forward the thin one, and right the short line.
fn axes(painter: &mut Painter, origin: DVec3, rotation: Quat, colour: palette::Rgb) {
    painter.arrow(origin, rotation * Vec3::Y * FRAME_SIZE, Pen::new(colour, 3.0));
    painter.arrow(origin, rotation * Vec3::NEG_Z * FRAME_SIZE, Pen::new(colour, 1.5));
    painter.line(origin, origin + (rotation * Vec3::X * 0.5 * FRAME_SIZE).as_dvec3(), Pen::new(colour, 1.5));
}
