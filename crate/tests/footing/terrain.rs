//! Ground to walk on, made of boxes and capsules whose distances are known without the library.

use std::f32::consts::PI;
use surefoot::glam::{Quat, Vec3, vec3};

/// A box with its edges rounded by `radius`. With a radius it must be a segment along y: a capsule.
#[derive(Clone, Copy)]
pub struct Solid {
    pub centre: Vec3,
    pub rotation: Quat,
    pub half: Vec3,
    pub radius: f32,
    /// How far it swings to either side of `centre`.
    pub sway: Vec3,
    /// Radians a second about the upright through `centre`.
    pub spin: f32,
    /// The velocity of its surface, in its own frame.
    pub conveyor: Vec3,
    pub align: bool,
    pub climbable: bool,
    pub water: bool,
}

impl Solid {
    pub fn block(low: [f32; 3], high: [f32; 3]) -> Self {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        Self {
            centre: low.midpoint(high),
            rotation: Quat::IDENTITY,
            half: (high - low) / 2.0,
            radius: 0.0,
            sway: Vec3::ZERO,
            spin: 0.0,
            conveyor: Vec3::ZERO,
            align: false,
            climbable: false,
            water: false,
        }
    }

    pub fn round(centre: Vec3, half_length: f32, radius: f32) -> Self {
        Self {
            centre,
            rotation: Quat::from_rotation_x(90_f32.to_radians()),
            half: Vec3::Y * half_length,
            radius,
            ..Self::block([0.0; 3], [0.0; 3])
        }
    }

    pub fn centre_at(&self, time: f32) -> Vec3 {
        self.centre + self.sway * (1.3 * time).sin()
    }

    pub fn moves(&self) -> bool {
        self.sway != Vec3::ZERO || self.spin != 0.0
    }

    pub fn rotation_at(&self, time: f32) -> Quat {
        if self.spin == 0.0 { self.rotation } else { Quat::from_rotation_y(self.spin * time) * self.rotation }
    }

    /// Where a point that rides on it is at `time`, from where it was `dt` before.
    pub fn carry(&self, point: Vec3, time: f32, dt: f32) -> Vec3 {
        let turned = Quat::from_rotation_y(self.spin * dt) * (point - self.centre_at(time - dt));
        self.centre_at(time) + turned + self.rotation_at(time) * self.conveyor * dt
    }

    pub fn normal(&self, point: Vec3, time: f32) -> Vec3 {
        let slope = |axis: Vec3| self.distance(point + axis * 1e-3, time) - self.distance(point - axis * 1e-3, time);
        Vec3::from(Vec3::AXES.map(slope)).normalize_or(Vec3::Y)
    }

    /// Negative inside.
    pub fn distance(&self, point: Vec3, time: f32) -> f32 {
        let outside = (self.rotation_at(time).conjugate() * (point - self.centre_at(time))).abs() - self.half;
        outside.max(Vec3::ZERO).length() + outside.max_element().min(0.0) - self.radius
    }
}

/// It is walked from the origin along +x to `length`, and back.
pub struct Terrain {
    pub name: String,
    pub solids: Vec<Solid>,
    pub length: f32,
}

impl Terrain {
    pub fn new(name: impl Into<String>, length: f32, solids: Vec<Solid>) -> Self {
        Self { name: name.into(), solids, length }
    }

    /// The distance to the nearest solid, and that solid.
    pub fn nearest(&self, point: Vec3, time: f32) -> (f32, &Solid) {
        self.solids.iter().map(|solid| (solid.distance(point, time), solid)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    }

    fn turned(mut self, name: &str, rotation: Quat) -> Self {
        for solid in &mut self.solids {
            (solid.centre, solid.rotation) = (rotation * solid.centre, rotation * solid.rotation);
        }
        Self { name: name.into(), ..self }
    }
}

pub fn floor(from: f32, to: f32, height: f32) -> Solid {
    Solid::block([from, height - 1.0, -8.0], [to, height, 8.0])
}

pub fn flat() -> Terrain {
    Terrain::new("flat", 10.0, vec![floor(-4.0, 14.0, 0.0)])
}

pub fn stairs(rise: f32, run: f32) -> Terrain {
    let mut solids = vec![floor(-4.0, 4.0, 0.0)];
    let tread = |step: u8| {
        floor(
            2.5 + run * f32::from(step),
            if step == 13 { 14.0 } else { 3.5 + run * f32::from(step) },
            rise * f32::from(step + 1),
        )
    };
    solids.extend((0..14).map(tread));
    Terrain::new(format!("stairs {:.0}/{:.0}", rise * 100.0, run * 100.0), 9.0, solids)
}

pub fn slope(degrees: f32) -> Terrain {
    let rotation = Quat::from_rotation_z(degrees.to_radians());
    let [middle, top] = [2.5, 5.0].map(|along| vec3(2.5, 0.0, 0.0) + rotation * Vec3::X * along);
    let ramp = Solid { centre: middle - rotation * Vec3::Y * 0.5, rotation, ..floor(0.0, 5.0, 0.0) };
    Terrain::new(format!("slope {degrees}°"), 9.5, vec![floor(-4.0, 4.0, 0.0), ramp, floor(top.x, 14.0, top.y)])
}

/// An aligning tube along z, of 96 flat facets, whose lowest line passes through the origin.
pub fn hoop(radius: f32) -> Terrain {
    let half_facet = radius * (PI / 96.0).tan();
    let facet = |index: u8| {
        let rotation = Quat::from_rotation_z(f32::from(index) * PI / 48.0);
        let centre = Vec3::Y * radius - rotation * Vec3::Y * (radius + 0.5);
        Solid { centre, rotation, align: true, ..floor(-half_facet, half_facet, 0.0) }
    };
    Terrain::new(format!("hoop of {radius} m"), 0.0, (0..96).map(facet).collect())
}

pub fn rubble(seed: u32) -> Terrain {
    let mut state = seed;
    let mut random = move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 23) as f32 - 1.0
    };
    let mut rubble = flat();
    rubble.solids.extend((0..45).map(|_| Solid {
        centre: vec3(5.0 + 3.0 * random(), 0.0, 0.8 * random()),
        rotation: Quat::from_rotation_y(3.0 * random()) * Quat::from_rotation_x(0.3 * random()),
        half: vec3(0.18 + 0.08 * random(), 0.09 + 0.05 * random(), 0.18 + 0.08 * random()),
        ..Solid::block([0.0; 3], [0.0; 3])
    }));
    Terrain { name: "rubble".into(), ..rubble }
}

fn on_flat(name: &str, solids: &[Solid]) -> Terrain {
    Terrain::new(name, 10.0, [&flat().solids, solids].concat())
}

fn over_pit(name: &str, solids: &[Solid]) -> Terrain {
    Terrain::new(name, 10.0, [&[floor(-4.0, 2.5, 0.0), floor(7.5, 14.0, 0.0), floor(0.0, 10.0, -1.5)], solids].concat())
}

pub fn all() -> Vec<Terrain> {
    let stone = |index: u8| {
        let x = 2.7 + 0.6 * f32::from(index);
        Solid::block([x, -2.0, -0.3], [x + 0.4, 0.05 * f32::from(index % 3), 0.3])
    };
    let bump = |x: f32| Solid { sway: vec3(0.3, 0.0, 0.6), ..Solid::round(vec3(x, -0.65, 0.0), 0.0, 0.8) };
    vec![
        flat(),
        stairs(0.12, 0.3),
        stairs(0.17, 0.29),
        stairs(0.22, 0.28),
        stairs(0.17, 0.29).turned("stairs, askew", Quat::from_rotation_y(0.5)),
        slope(15.0),
        slope(25.0),
        slope(35.0),
        flat().turned("across 30°", Quat::from_rotation_x(30_f32.to_radians())),
        rubble(1),
        on_flat("logs", &[Solid::round(vec3(3.0, 0.12, 0.0), 2.0, 0.15), Solid::round(vec3(6.3, 0.0, 0.0), 2.0, 0.25)]),
        over_pit("beam", &[Solid::block([2.5, -0.2, -0.08], [7.5, 0.0, 0.08])]),
        over_pit("stones", &(0..8).map(stone).collect::<Vec<_>>()),
        over_pit("ledge", &[Solid::block([2.5, -2.0, -3.0], [7.5, 0.0, 0.02])]),
        on_flat("moving bumps", &[bump(3.5), bump(6.5)]),
    ]
}
