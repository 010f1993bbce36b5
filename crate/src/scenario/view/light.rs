//! The sky, the sun, and where the sun's shadow maps lie.

use super::lens::Lens;
use super::palette::{self, Rgb, linear};
use crate::draw::{Batch, CASCADES, COARSEST_SHADOW, Frame};
use crate::scenario::format::Sky;
use glam::{DVec3, Mat4, Vec3, Vec4};

/// Metres, with the camera close to its character.
const SHADOW_WIDTHS: [f32; CASCADES] = [20.0, 104.0];
/// How far ahead of the character each map's centre lies, as a share of its width.
const SHADOW_LEAD: [f32; CASCADES] = [0.18, 0.3];
/// Metres. A camera further from its character than this doubles the maps, as often as it takes.
const CLOSE_CAMERA: f32 = 14.0;
/// Metres towards the sun and away from it, from a map's centre, within which things cast shadows.
const SHADOW_DEPTH: f32 = 400.0;
/// Metres. The grid repeats over this length, so its origin can stay near the camera.
const GRID_PERIOD: f64 = 2.0;

/// The share of the sun that joins the ambient light when the character's floor faces away from it.
const FILL: f32 = 0.45;

struct Weather {
    zenith: Rgb,
    horizon: Rgb,
    nadir: Rgb,
    clouds: f32,
    stars: f32,
    /// Metres at which the haze hides half of a surface.
    visibility: f32,
    sun: Vec3,
    sun_colour: Vec3,
    ambient_above: Vec3,
    ambient_below: Vec3,
}

const DAY: Weather = Weather {
    zenith: [72, 138, 226],
    horizon: [212, 228, 244],
    nadir: [128, 166, 214],
    clouds: 0.8,
    stars: 0.0,
    visibility: 220.0,
    sun: Vec3::new(-0.56, 0.72, 0.41),
    sun_colour: Vec3::new(0.78, 0.68, 0.49),
    ambient_above: Vec3::new(0.46, 0.53, 0.67),
    ambient_below: Vec3::new(0.5, 0.47, 0.47),
};

const DUSK: Weather = Weather {
    zenith: [66, 84, 168],
    horizon: [250, 196, 168],
    nadir: [104, 98, 164],
    clouds: 0.55,
    stars: 0.0,
    visibility: 200.0,
    sun: Vec3::new(-0.8, 0.48, 0.36),
    sun_colour: Vec3::new(1.15, 0.86, 0.46),
    ambient_above: Vec3::new(0.40, 0.45, 0.64),
    ambient_below: Vec3::new(0.42, 0.36, 0.42),
};

const SPACE: Weather = Weather {
    zenith: [10, 12, 34],
    horizon: [44, 40, 92],
    nadir: [10, 16, 40],
    clouds: 0.0,
    stars: 2.5,
    visibility: 600.0,
    sun: Vec3::new(-0.62, 0.62, 0.48),
    sun_colour: Vec3::new(0.92, 0.82, 0.64),
    ambient_above: Vec3::new(0.36, 0.40, 0.56),
    ambient_below: Vec3::new(0.17, 0.17, 0.28),
};

/// The square of the sun's view that one shadow map covers.
#[derive(Clone, Copy, Default)]
pub(super) struct Cascade {
    /// The first two rows of the projection: relative to the eye, they give -1 to 1 across the map.
    across: [Vec4; 2],
    depth: Vec4,
    width: f32,
}

impl Cascade {
    /// The centre moves by whole texels, so that a still shadow keeps its edge while the camera moves.
    fn new(sun: Vec3, centre: DVec3, width: f32, eye: DVec3) -> Self {
        let texel = f64::from(width) / f64::from(COARSEST_SHADOW);
        let right = Vec3::Y.cross(sun).normalize();
        let across = [right, sun.cross(right)].map(|axis| {
            let snapped = (centre.dot(axis.as_dvec3()) / texel).round() * texel;
            axis.extend((eye.dot(axis.as_dvec3()) - snapped) as f32) * (2.0 / width)
        });
        let depth = (-sun).extend(SHADOW_DEPTH + (centre - eye).as_vec3().dot(sun)) / (2.0 * SHADOW_DEPTH);
        Self { across, depth, width }
    }

    fn projection(&self) -> Mat4 {
        Mat4::from_cols(self.across[0], self.across[1], self.depth, Vec4::W).transpose()
    }
}

/// The passes of the maps that a ball, relative to the eye, must be drawn into.
pub(super) fn shadow_passes(cascades: &[Cascade; CASCADES], centre: Vec3, radius: f32) -> u16 {
    let mut passes = 0;
    for (index, cascade) in cascades.iter().enumerate() {
        let size = 2.0 * radius / cascade.width;
        let [x, y] = cascade.across.map(|row| row.dot(centre.extend(1.0)).abs());
        let spans_a_texel = size * COARSEST_SHADOW as f32 > 1.0;
        if spans_a_texel && x.max(y) - size < 1.0 {
            passes |= Batch::shadow(index);
        }
        // Its whole shadow falls within this map, where no further one is read.
        if x.max(y) + size < 0.95 {
            break;
        }
    }
    passes
}

/// What the light takes from the followed character.
pub(super) struct Subject {
    pub feet: DVec3,
    /// The up that the view has turned to. Ambient light falls from it, so that any floor looks like one.
    pub view_up: Vec3,
    pub gravity_up: Vec3,
    pub max_slope_degrees: f32,
    /// The ground below it and how dark its shade is there, which shows a jump's height where no sun reaches.
    pub shade: (DVec3, f32),
}

pub(super) fn light(sky: Sky, lens: &Lens, subject: &Subject) -> (Frame, [Cascade; CASCADES]) {
    let weather = match sky {
        Sky::Day => DAY,
        Sky::Dusk => DUSK,
        Sky::Space => SPACE,
    };
    let sun = weather.sun.normalize();
    let camera_distance = lens.relative(subject.feet).length();
    let zoom = ((camera_distance / CLOSE_CAMERA).ceil() as u32).clamp(1, 64).next_power_of_two() as f32;
    let cascades: [Cascade; CASCADES] = std::array::from_fn(|index| {
        let width = SHADOW_WIDTHS[index] * zoom;
        Cascade::new(sun, subject.feet + (lens.forward() * SHADOW_LEAD[index] * width).as_dvec3(), width, lens.eye)
    });

    let vector = |vector: Vec3| vector.extend(0.0).to_array();
    let sunless = (1.0 - sun.dot(subject.view_up) / sun.y).clamp(0.0, 1.0);
    // A slope exactly at the limit is walkable, and must not flicker between the tints.
    let steepest = libm::cosf((subject.max_slope_degrees + 0.2).to_radians());
    let frame = Frame {
        view_projection: lens.projection().to_cols_array(),
        shadow_projections: cascades.map(|cascade| cascade.projection().to_cols_array()),
        shadow_widths: [cascades[0].width, cascades[1].width, 0.0, 0.0],
        sky_rays: [Vec3::X * lens.spread.x, Vec3::Y * lens.spread.y, Vec3::NEG_Z]
            .map(|ray| vector(lens.rotation * ray)),
        zenith: linear(weather.zenith, weather.clouds),
        horizon: linear(weather.horizon, 1.0 / (weather.visibility * zoom)),
        nadir: linear(weather.nadir, weather.stars),
        sun: vector(sun),
        sun_colour: vector(weather.sun_colour),
        ambient_up: vector(subject.view_up),
        ambient_above: vector(weather.ambient_above + weather.sun_colour * FILL * sunless),
        ambient_below: vector(weather.ambient_below),
        slope: subject.gravity_up.extend(steepest).to_array(),
        steep_colour: linear(palette::STEEP, 0.0),
        wall_tint: [0.9, 0.94, 1.02, 0.0],
        shade: lens.relative(subject.shade.0).extend(subject.shade.1).to_array(),
        grid_origin: vector(within_grid(lens.eye)),
        ..Frame::default()
    };
    (frame, cascades)
}

/// The same place in the grid's pattern, near enough to the origin for f32.
pub(super) fn within_grid(point: DVec3) -> Vec3 {
    (point - (point / GRID_PERIOD).floor() * GRID_PERIOD).as_vec3()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_still_point_keeps_its_place_within_a_shadow_texel_as_the_camera_moves() {
        let point = DVec3::new(5003.3, 1.0, -7001.7);
        let texels = |step: f64| {
            let eye = point + DVec3::new(0.137 * step, 2.0, 5.0 - 0.071 * step);
            let cascade = Cascade::new(DAY.sun.normalize(), eye + DVec3::NEG_Z * 4.0, 22.0, eye);
            cascade.projection().project_point3((point - eye).as_vec3()).truncate() * 0.5 * COARSEST_SHADOW as f32
        };
        for step in 1..20 {
            let moved = texels(f64::from(step)) - texels(0.0);
            assert!(moved.length() > 1.0 && moved.abs_diff_eq(moved.round(), 0.01), "{moved}");
        }
    }
}
