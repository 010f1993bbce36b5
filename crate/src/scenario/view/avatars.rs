//! Characters: a posed body where there is footing, and otherwise a capsule with a visor.

use super::Moment;
use super::figures::Figures;
use super::painter::{Paint, Painter};
use super::palette::{self, Rgb};
use super::primitives::Solid;
use crate::draw::Batch;
use crate::{Character, Pose};
use glam::Vec3;

/// Body heights from the eye, and the sides of a capsule within that distance. Further off it has five, and no shadow.
const DETAIL: [(f32, u8); 3] = [(4.0, 16), (10.0, 12), (24.0, 8)];
/// Metres between the eye and a capsule, within which the body would fill the picture and only its shadow is drawn.
const TOO_CLOSE: f32 = 0.2;
const GHOST_OPACITY: f32 = 0.13;

pub(super) fn draw(painter: &mut Painter, figures: &mut Figures, moment: Moment) {
    let tints = std::iter::once(palette::HERO).chain(palette::CROWD.into_iter().cycle());
    let players = moment.run.players().iter().zip(tints);
    let players = players.map(|(player, tint)| (player.id, player.color.map_or(tint, palette::rgb)));
    let crowd = moment.run.crowd().iter().copied().zip(palette::CROWD.into_iter().cycle());
    for (id, colour) in players.chain(crowd) {
        if let Ok(character) = moment.run.world().character(id) {
            draw_one(painter, figures, character, colour, moment);
        }
    }
    if let Some(online) = moment.run.online() {
        draw_ghost(painter, online.server.lead(), moment.alpha);
    }
}

/// The first character as the server has it: a capsule to see through.
fn draw_ghost(painter: &mut Painter, character: &Character, alpha: f32) {
    let (feet, radius, height) = (character.pose(alpha), character.settings().radius, character.height());
    if !is_too_close(painter, feet, [radius, height]) {
        let (solid, scale) = Solid::capsule(radius, height, DETAIL[0].1);
        painter.solid(solid, at(feet, Vec3::Y * 0.5 * height), scale, Paint::marker(palette::GRAVITY, GHOST_OPACITY));
    }
}

fn is_too_close(painter: &Painter, feet: Pose, [radius, height]: [f32; 2]) -> bool {
    let eye = feet.to_local(painter.lens.eye).as_vec3();
    eye.distance(Vec3::Y * eye.y.max(radius).min(height - radius)) < radius + TOO_CLOSE
}

fn draw_one(painter: &mut Painter, figures: &mut Figures, character: &Character, colour: Rgb, moment: Moment) {
    let feet = character.pose(moment.alpha);
    let (radius, height) = (character.settings().radius, character.height());
    let passes = if is_too_close(painter, feet, [radius, height]) { !Batch::PICTURE } else { u16::MAX };
    let paint = Paint::glossy(colour).only_in(passes);
    let footing = moment.run.world().footing(character.id());
    if !footing.is_ok_and(|footing| figures.draw(painter, character, footing, moment.alpha, paint)) {
        capsule(painter, feet, [radius, height], painter.lens.relative(feet.position).length() / height, paint);
    }
}

fn at(frame: Pose, offset: Vec3) -> Pose {
    Pose::new(frame.to_world(offset.as_dvec3()), frame.rotation)
}

fn capsule(painter: &mut Painter, feet: Pose, [radius, height]: [f32; 2], remoteness: f32, paint: Paint) {
    let detail = DETAIL.iter().position(|(within, _)| remoteness < *within);
    let mut body = |sides, passes| {
        let (solid, scale) = Solid::capsule(radius, height, sides);
        painter.solid(solid, at(feet, Vec3::Y * 0.5 * height), scale, paint.only_in(passes));
    };
    body(detail.map_or(5, |level| DETAIL[level].1), Batch::PICTURE);
    if let Some(level) = detail {
        body(if level == 0 { 8 } else { 5 }, !Batch::PICTURE);
    }
    if let Some(level @ 0..2) = detail {
        let visor = at(feet, Vec3::new(0.0, height - 1.15 * radius, -0.66 * radius));
        let paint = Paint { colour: palette::INK, ..paint.only_in(Batch::PICTURE) };
        painter.solid(Solid::Sphere { cells: 5 - 2 * level as u8 }, visor, Vec3::new(0.74, 0.4, 0.52) * radius, paint);
    }
}
