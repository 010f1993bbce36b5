//! Turns a running scenario and a camera into a draw list. It only reads the run, so drawing never changes a result.

mod avatars;
mod figures;
mod labels;
mod ladders;
mod lens;
mod light;
mod mannequin_mesh;
mod markers;
mod models;
mod overlays;
mod painter;
mod palette;
mod pieces;
mod primitives;
mod shading;
mod skin;
mod solver_view;
mod strokes;
#[cfg(test)]
mod tests;
mod water;

use super::run::Run;
use crate::{Character, Error, OrbitCamera, Pose, Ray};
use glam::{DVec3, Vec3};
use lens::Lens;
use light::Subject;
use painter::Painter;
pub(crate) use skin::SkinMesh;

/// Metres above the ground at which a character's shade has faded away.
const SHADE_REACH: f32 = 12.0;
const DARKEST_SHADE: f32 = 0.55;

#[derive(Clone, Copy, Default)]
pub(crate) struct Overlays {
    pub solver: bool,
    pub footing: bool,
    pub capsule: bool,
}

#[derive(Default)]
pub(crate) struct View {
    pub overlays: Overlays,
    /// The piece to outline, by its index in the file.
    pub selected: Option<usize>,
    painter: Painter,
    figures: figures::Figures,
    /// This run's path, then the ghost's.
    paths: [Vec<DVec3>; 2],
    labels: Vec<f32>,
}

/// The run at the instant that is drawn.
#[derive(Clone, Copy)]
struct Moment<'a> {
    run: &'a Run,
    hero: &'a Character,
    alpha: f32,
}

impl View {
    pub fn draw(&mut self, run: &Run, camera: &OrbitCamera, alpha: f32, aspect: f32) -> &[u8] {
        let moment = Moment { run, hero: run.followed(), alpha };
        let eye = Pose::new(camera.position(), camera.rotation());
        let lens = Lens::new(eye, camera.settings().field_of_view_degrees, aspect);
        let (subject, pools) = (subject(moment), water::Pools::nearest(&lens, moment));
        let (mut frame, cascades) = light::light(run.stage().sky, &lens, &subject);
        pools.fill(&mut frame, &lens, &subject, moment);

        let painter = &mut self.painter;
        painter.begin(lens, frame, cascades);
        pieces::draw(painter, moment, &pools, self.selected);
        avatars::draw(painter, &mut self.figures, moment);
        markers::draw(painter, moment);
        overlays::draw(painter, moment, self.overlays);
        overlays::paths(painter, &self.paths);
        labels::place(&mut self.labels, &lens, moment);
        painter.finish()
    }

    /// Whether the last list had only a part of a large level.
    pub fn is_behind(&self) -> bool {
        self.painter.is_behind()
    }

    /// Makes the next list carry every mesh again, for a renderer that has none.
    pub fn resend_meshes(&mut self) {
        self.painter.forget_meshes();
    }

    /// By the last draw: x and y from 0 to 1 from the top left, and metres away. `None` behind the camera.
    pub fn project(&self, point: DVec3) -> Option<[f32; 3]> {
        self.painter.lens.project(point)
    }

    /// By the last draw: x, y and opacity of each of the run's labels.
    pub fn labels(&self) -> &[f32] {
        &self.labels
    }

    /// Through a point of the last picture, from 0 to 1 from the top left.
    pub fn ray(&self, x: f32, y: f32) -> Ray {
        self.painter.lens.ray(x, y)
    }

    /// Slot 0 is this run's path and slot 1 the ghost's. No points clear it.
    pub fn set_path(&mut self, slot: usize, points: &[DVec3]) {
        self.paths[slot].clear();
        self.paths[slot].extend_from_slice(points);
    }

    /// Begins a dropped rig's skin, with a column-major matrix for each joint.
    pub fn set_skin(&mut self, inverse_binds: &[f32]) -> Result<(), Error> {
        self.figures.skin.begin(inverse_binds)
    }

    pub fn add_skin_mesh(&mut self, mesh: SkinMesh) -> Result<(), Error> {
        self.figures.skin.add(mesh)
    }

    pub fn clear_skin(&mut self) {
        self.figures.skin.clear();
    }
}

fn subject(Moment { run, hero, alpha }: Moment) -> Subject {
    let frame = hero.view_frame(alpha);
    let (view_up, lift) = (frame.rotation * Vec3::Y, hero.settings().radius);
    let mut down = Ray::new(frame.position + (view_up * lift).as_dvec3(), -view_up, SHADE_REACH);
    down.mask = hero.settings().mask;
    let ground = run.world().collision().cast_ray(&down);
    Subject {
        feet: frame.position,
        view_up,
        gravity_up: hero.gravity().up(),
        max_slope_degrees: hero.settings().max_slope_degrees,
        shade: ground
            .map_or((frame.position, 0.0), |hit| (hit.point, DARKEST_SHADE * (1.0 - hit.distance / SHADE_REACH))),
    }
}
