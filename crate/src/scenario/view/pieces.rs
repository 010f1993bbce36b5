//! The level: each piece's solid and its paint.

use super::models::Model;
use super::painter::{Paint, Painter, Pen};
use super::primitives::Solid;
use super::water::Pools;
use super::{Moment, ladders, palette};
use crate::draw::{Finish, Instance};
use crate::scenario::piece_shapes::Form;
use crate::scenario::stage::Part;
use crate::{FieldShape, Pose};
use glam::{DVec3, Quat, Vec3};

/// Metres. A piece that is smaller than this two ways is a stone, a log or a post, and its sides are no slope to tint.
const SLIGHT: f32 = 0.95;
const SELECTION: Pen = Pen::new(palette::BLUE, 2.5);

pub(super) fn draw(painter: &mut Painter, moment: Moment, pools: &Pools, selected: Option<usize>) {
    for (index, part) in moment.run.stage().parts.iter().enumerate() {
        let pose = moment.run.part_pose(part, moment.alpha);
        let (model, size) = model(&part.form);
        let scale = size * part.scale;
        let (centre, half_extents) = painter.bounds(model);
        let mut paint = if part.water {
            pools.paint(index, part, moment.run.seconds(moment.alpha))
        } else {
            paint(part, pose, 2.0 * (half_extents * scale).abs(), moment)
        };
        if selected == Some(part.piece) {
            paint.colour = std::array::from_fn(|channel| paint.colour[channel] / 4 * 3 + palette::BLUE[channel] / 4);
            paint.finish.glow = 60;
            let centre = pose.to_world((centre * scale).as_dvec3());
            painter.wire_box(Pose::new(centre, pose.rotation), half_extents * scale, SELECTION);
        }
        match part.form {
            Form::Sphere { .. } => painter.sphere(pose, scale, paint),
            Form::Cuboid { .. } if part.climbable && !part.water && ladders::draw(painter, pose, scale, paint) => {}
            _ => painter.model(model, pose, scale, paint),
        }
    }
}

fn model(form: &Form) -> (Model<'_>, Vec3) {
    let (solid, size) = match *form {
        Form::Mesh(ref mesh) => return (Model::Level(mesh), Vec3::ONE),
        Form::Cuboid { half_extents } => (Solid::Cube, half_extents),
        Form::Sphere { radius } => (Solid::Sphere { cells: 4 }, Vec3::splat(radius)),
        Form::Capsule { radius, height } => Solid::capsule(radius, height, 24),
        Form::Cylinder { radius, height } => (Solid::Cylinder, Vec3::new(radius, 0.5 * height, radius)),
    };
    (Model::Solid(solid), size)
}

fn paint(part: &Part, pose: Pose, size: Vec3, moment: Moment) -> Paint {
    let meanings = [
        (part.align, palette::ALIGNING),
        (part.climbable, palette::CLIMBABLE),
        (!part.walkable, palette::STEEP),
        (part.slippery, palette::ICE),
        (part.prop, palette::PROP),
        (part.conveyor != Vec3::ZERO, palette::CONVEYOR),
        (part.one_way, palette::ONE_WAY),
        (part.moves, palette::MOVING),
        (part.glass, palette::GLASS),
    ];
    let by_meaning = meanings.iter().find(|(applies, _)| *applies).map_or(palette::GROUND, |(_, colour)| *colour);
    let colour = part.color.map_or(by_meaning, palette::rgb);

    // A still, square piece shows the world's grid. Any other carries its own, so that lines run along a ramp.
    let is_fixed = !part.moves && !part.prop && moment.run.scenario().tilt.is_none();
    let (grid_space, offset) = match part.form {
        Form::Sphere { .. } => (Instance::SPHERE_GRID, DVec3::ZERO),
        _ if part.rest.rotation != Quat::IDENTITY => (Instance::LOCAL_GRID, DVec3::ZERO),
        _ if is_fixed => (Instance::WORLD_GRID, DVec3::ZERO),
        _ => (Instance::LOCAL_GRID, part.rest.position),
    };
    let offset = offset - part.conveyor.as_dvec3() * f64::from(moment.run.seconds(moment.alpha));

    let is_slight = size.cmplt(Vec3::splat(SLIGHT)).bitmask().count_ones() >= 2;
    // Nobody walks on decor, and the walls of a vehicle that rolls would flash with every swing.
    let is_ground = !part.prop && part.collider.is_some() && moment.run.scenario().pieces[part.piece].on.is_none();
    let judged_by_slope =
        is_ground && !part.align && !part.climbable && !is_slight && !is_under_curved_gravity(pose.position, moment);
    let (grid, gloss) = if part.slippery { (110, 255) } else { (255, 40 * u8::from(part.glass)) };
    let finish = Finish { grid, slope_tint: 255 * u8::from(judged_by_slope), glow: 0, gloss };
    Paint {
        opacity: if part.glass { 0.16 } else { 1.0 },
        finish,
        grid_space,
        grid_offset: super::light::within_grid(offset),
        ..Paint::matt(colour)
    }
}

/// There, up differs from point to point, and a tint by the character's own up would mislead.
fn is_under_curved_gravity(point: DVec3, moment: Moment) -> bool {
    moment.run.stage().fields.iter().any(|staged| {
        let local = Pose::new(staged.field.position, staged.field.rotation).to_local(point).as_vec3();
        match staged.field.shape {
            FieldShape::Planet { radius } => local.length() < radius,
            FieldShape::Cylinder { radius, height, .. } => {
                local.with_y(0.0).length() < radius && local.y.abs() < 0.5 * height
            }
            _ => false,
        }
    })
}
