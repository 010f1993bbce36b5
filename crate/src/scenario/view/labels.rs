//! Where the page puts each label's text.

use super::Moment;
use super::lens::Lens;
use crate::{Character, Ray};
use glam::{DVec3, Vec2};

/// Metres beyond the character at which a label begins to fade, and at which it is gone.
const FADE: [f32; 2] = [14.0, 20.0];
/// Metres. A label this close behind a surface counts as lying on it.
const ON_SURFACE: f32 = 0.4;
/// Text is wide, so it needs this many times more room beside the character than above it.
const TEXT_ASPECT: f32 = 3.0;

/// Fills `places` with x, y and opacity for each label.
pub(super) fn place(places: &mut Vec<f32>, lens: &Lens, Moment { run, hero, alpha }: Moment) {
    let to_hero = lens.relative(hero.position()).length();
    let is_hidden = |label: DVec3, distance: f32| {
        let ray = Ray::new(lens.eye, lens.relative(label) / distance, (distance - ON_SURFACE).max(0.0));
        let hit = run.world().collision().cast_ray(&ray);
        hit.is_some_and(|hit| !run.stage().parts.iter().any(|part| part.glass && part.collider == Some(hit.collider)))
    };
    places.clear();
    for label in run.labels(alpha) {
        let [x, y, distance] = lens.project(label).unwrap_or([0.0, 0.0, f32::INFINITY]);
        let opacity = ((FADE[1] + to_hero - distance) / (FADE[1] - FADE[0])).min(1.0);
        let shown = opacity > 0.0 && (x - 0.5).abs().max((y - 0.5).abs()) < 0.6 && !is_hidden(label, distance);
        places.extend([x, y, if shown { opacity * past_body(lens, label, hero, alpha) } else { 0.0 }]);
    }
}

/// From 0 for a label whose text would lie over the character, to 1 for one that is clear.
fn past_body(lens: &Lens, label: DVec3, hero: &Character, alpha: f32) -> f32 {
    let (frame, radius) = (hero.view_frame(alpha), hero.settings().radius);
    let seen = |point: DVec3| lens.rotation.inverse() * lens.relative(point);
    let [low, high] = [radius, hero.height() - radius].map(|along| seen(frame.to_world(DVec3::Y * f64::from(along))));
    let label = seen(label);
    if high.z > -2.0 * radius {
        return 1.0;
    }
    // Where the line of sight passes the body.
    let passing = label * (high.z / label.z);
    let nearest =
        low.lerp(high, ((passing - low).dot(high - low) / (high - low).length_squared().max(1e-6)).clamp(0.0, 1.0));
    let gap = ((passing - nearest).truncate() / Vec2::new(TEXT_ASPECT, 1.0)).length();
    (4.0 * (gap / radius - 1.0)).clamp(0.0, 1.0)
}
