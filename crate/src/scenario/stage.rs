//! Builds a scenario's pieces and fields into a world.

use glam::{BVec3, DVec3, Vec3};

use super::{
    error::{InItem, Result, ScenarioError},
    format::{Color, FieldKind, GravityField, Motion, Piece, Scenario, Sky},
    limits,
    piece_shapes::{Form, Meshes, Solid, too_many_triangles},
    platform_motion,
};
use crate::{Collider, ColliderId, Field, FieldShape, Pose, Shape, World, math::turn};

/// One copy of a piece.
pub(crate) struct Part {
    /// An index into the scenario's pieces.
    pub piece: usize,
    pub form: Form,
    pub shape: Shape,
    /// Where it is placed, before its motion and the tilt.
    pub rest: Pose,
    pub scale: Vec3,
    pub color: Option<Color>,
    pub align: bool,
    pub one_way: bool,
    pub walkable: bool,
    pub climbable: bool,
    pub water: bool,
    /// Its friction is under a half.
    pub slippery: bool,
    pub conveyor: Vec3,
    pub glass: bool,
    /// It has a motion of its own, or a carrier.
    pub moves: bool,
    pub prop: bool,
    /// None for decor.
    pub collider: Option<ColliderId>,
}

impl Part {
    /// Whether characters and rays meet it: it is neither decor nor water.
    pub fn is_solid(&self) -> bool {
        self.collider.is_some() && !self.water
    }
}

pub(crate) struct StageField {
    pub field: Field,
    pub hidden: bool,
}

/// What was built. It does not change while the scenario runs.
pub(crate) struct Stage {
    pub parts: Vec<Part>,
    pub fields: Vec<StageField>,
    /// The colliders that send a character back, each with the index of its piece.
    pub hazards: Vec<(ColliderId, usize)>,
    /// The least and the greatest corner of all parts, at every stop of their motions.
    pub bounds: [DVec3; 2],
    pub sky: Sky,
}

impl Stage {
    pub(super) fn build(scenario: &Scenario, meshes: &Meshes, world: &mut World) -> Result<Self> {
        if scenario.pieces.iter().map(copies).sum::<usize>() > limits::PIECES {
            let reason = format!("with their repeats, there are more than the limit of {}", limits::PIECES);
            return Err(ScenarioError::new("pieces", reason));
        }
        let bounds = [DVec3::INFINITY, DVec3::NEG_INFINITY];
        let mut stage = Self { parts: Vec::new(), fields: Vec::new(), hazards: Vec::new(), bounds, sky: scenario.sky };
        let mut triangles = 0usize;
        for (index, piece) in scenario.pieces.iter().enumerate() {
            let solid = Solid::build(&piece.shape, meshes).in_item("pieces", index)?;
            triangles = triangles.saturating_add(solid.triangles().saturating_mul(copies(piece)));
            if triangles > limits::TRIANGLES {
                return Err(too_many_triangles()).in_item("pieces", index);
            }
            stage.add_piece(scenario, index, &solid, world).in_item("pieces", index)?;
        }
        if stage.parts.is_empty() {
            stage.bounds = [DVec3::ZERO; 2];
        }
        for (index, written) in scenario.fields.iter().enumerate() {
            let field = field(written);
            world.add_field(field).in_item("fields", index)?;
            stage.fields.push(StageField { field, hidden: written.hidden });
        }
        Ok(stage)
    }

    fn add_piece(&mut self, scenario: &Scenario, index: usize, solid: &Solid, world: &mut World) -> Result<()> {
        let piece = &scenario.pieces[index];
        check_tags(piece)?;
        let scale = piece.scale.map_or(Vec3::ONE, |scale| scale.0);
        let motions = piece.motion.iter().chain(scenario.carrier(&piece.on).map(|carrier| &carrier.motion));
        let travel = motions.map(travel).fold([DVec3::ZERO; 2], |sum, [back, on]| [sum[0] + back, sum[1] + on]);
        for copy in 0..copies(piece) {
            let rest = rest_pose(piece, copy);
            let collider = collider(scenario, piece, solid, rest, scale)?;
            let collider = if piece.decor { None } else { Some(world.add_collider(collider)?) };
            self.hazards.extend(collider.filter(|_| piece.hazard.is_some()).map(|collider| (collider, index)));
            self.include(solid.bounds.map(|corner| corner * scale), rest, travel);
            self.parts.push(Part {
                piece: index,
                form: solid.form.clone(),
                shape: solid.shape.clone(),
                rest,
                scale,
                color: piece.color,
                align: piece.align,
                one_way: piece.one_way,
                walkable: piece.walkable.unwrap_or(true),
                climbable: piece.climbable,
                water: piece.water,
                slippery: piece.friction.is_some_and(|friction| friction.0 < 0.5),
                conveyor: piece.conveyor.0,
                glass: piece.glass,
                moves: moves(piece),
                prop: piece.mass.is_some(),
                collider,
            });
        }
        Ok(())
    }

    fn include(&mut self, [min, max]: [Vec3; 2], rest: Pose, [back, on]: [DVec3; 2]) {
        for corner in 0..8 {
            let high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let point = rest.to_world(Vec3::select(high, max, min).as_dvec3());
            self.bounds = [self.bounds[0].min(point + back), self.bounds[1].max(point + on)];
        }
    }
}

/// The least and the greatest offset along each axis.
fn travel(motion: &Motion) -> [DVec3; 2] {
    motion.path.iter().fold([DVec3::ZERO; 2], |[back, on], stop| [back.min(stop.0), on.max(stop.0)])
}

fn moves(piece: &Piece) -> bool {
    piece.motion.is_some() || piece.on.is_some()
}

fn copies(piece: &Piece) -> usize {
    piece.repeat.as_ref().map_or(1, |repeat| repeat.count.0 as usize)
}

fn check_tags(piece: &Piece) -> Result<()> {
    let (field, reason) = match piece {
        Piece { mass: Some(_), motion: Some(_), .. } => ("motion", "cannot be given to a piece with a mass"),
        Piece { mass: Some(_), on: Some(_), .. } => ("on", "cannot be given to a piece with a mass"),
        Piece { hazard: Some(_), decor: true, .. } => ("hazard", "cannot be given to decor, which nothing touches"),
        Piece { hazard: Some(_), water: true, .. } => ("hazard", "cannot be given to water, which nothing touches"),
        Piece { mass: Some(_), water: true, .. } => ("water", "cannot be set on a piece with a mass"),
        Piece { mass: Some(_), decor: true, .. } => ("decor", "cannot be set on a piece with a mass"),
        Piece { mass: None, hinge: Some(_), .. } => ("hinge", "needs a mass on its piece"),
        _ => return Ok(()),
    };
    Err(ScenarioError::new(field, reason))
}

fn rest_pose(piece: &Piece, copy: usize) -> Pose {
    let first = Pose::new(piece.position.0, piece.rotation.0);
    let Some(repeat) = piece.repeat.as_ref().filter(|_| copy > 0) else { return first };
    let about = repeat.about.unwrap_or(piece.position).0;
    let degrees = f64::from(repeat.turn_degrees.0) * copy as f64 % 360.0;
    let turned = Pose::new(about + repeat.offset.0 * copy as f64, turn(Vec3::Y, degrees.to_radians() as f32));
    Pose::new(turned.to_world(first.position - about), turned.rotation * first.rotation)
}

fn collider(scenario: &Scenario, piece: &Piece, solid: &Solid, rest: Pose, scale: Vec3) -> Result<Collider> {
    let start = platform_motion::piece_pose(scenario, piece, rest, 0.0);
    let mut collider = Collider::new(solid.shape.clone());
    (collider.position, collider.rotation, collider.scale) = (start.position, start.rotation, scale);
    collider.kinematic = piece.mass.is_none() && (scenario.tilt.is_some() || moves(piece));
    (collider.align, collider.one_way, collider.conveyor) = (piece.align, piece.one_way, piece.conveyor.0);
    (collider.walkable, collider.climbable, collider.water) =
        (piece.walkable.unwrap_or(true), piece.climbable, piece.water);
    collider.friction = piece.friction.map_or(collider.friction, |friction| friction.0);
    if let Some(layers) = piece.layers {
        collider.layers = layers.0;
    }
    if piece.mass.is_some() && !cfg!(feature = "dynamics") {
        return Err(ScenarioError::needing_dynamics("mass"));
    }
    (collider.mass, collider.hinge) = (piece.mass.map(|mass| mass.0), piece.hinge.as_ref().map(|hinge| hinge.axis.0));
    Ok(collider)
}

fn field(written: &GravityField) -> Field {
    let mut field = Field::new(match &written.shape {
        FieldKind::Zone(zone) => FieldShape::Zone { half_extents: zone.size.0 / 2.0, direction: Vec3::NEG_Y },
        FieldKind::Planet(reach) => FieldShape::Planet { radius: reach.radius.0 },
        FieldKind::Cylinder(cylinder) => {
            FieldShape::Cylinder { radius: cylinder.radius.0, height: cylinder.height.0, outward: cylinder.outward }
        }
    });
    (field.position, field.rotation) = (written.position.0, written.rotation.0);
    (field.priority, field.strength) = (written.priority.0, written.strength.map(|strength| strength.0));
    field
}
