//! A camera that orbits a character's head, about whatever is up for that character.
//!
//! The view is the character's eased frame times a plain yaw and pitch. No step looks at a fixed up or takes a
//! "look at" rotation, so the orbit's rate is the same all round, on a wall as on a floor.

mod follow;
mod probe;
mod settings;

use crate::character::Character;
use crate::collision::CollisionWorld;
use crate::error::Error;
use crate::math::{Pose, ease, turn};
use follow::{Lag, Swing};
use glam::{DVec3, Quat, Vec3};
use probe::{Arm, Probe, WALL_GAP};
pub use settings::CameraSettings;
use std::f32::consts::{PI, TAU};

/// Radians: a little above the character, looking down.
const FIRST_PITCH: f32 = -0.3;
/// Metres. Zooming in past this gives first person, since a nearer camera would see only the back of a head.
const NEAREST_ORBIT: f32 = 0.5;
/// Seconds: the time constant with which the pivot follows a crouch.
const CROUCH_TIME: f32 = 0.08;
/// The pivot trails by at most this share of the distance, so that a fast character never passes the camera.
const MOST_LAG: f32 = 0.75;

/// The camera begins to rise over its character at this many times the least distance that it keeps from its axis.
const RISE_REACH: f32 = 2.2;

/// A third- or first-person view of one character, which is never inside or behind a wall.
///
/// It reaches the simulation only through the yaw that you put in the character's input.
///
/// ```
/// use surefoot::{CameraSettings, Input, OrbitCamera, Settings, World};
///
/// let mut world = World::default();
/// let hero = world.add_character([0.0, 0.0, 0.0], Settings::default())?;
/// let mut camera = OrbitCamera::new(CameraSettings::default())?;
///
/// // Each frame:
/// camera.turn(0.02, 0.0)?;
/// let mut input = Input::default();
/// input.yaw = camera.yaw();
/// world.character_mut(hero)?.set_input(input)?;
/// let alpha = world.advance(1.0 / 144.0, |_, _| {})?;
/// world.update_camera(&mut camera, hero, 1.0 / 144.0, alpha)?;
/// assert!(camera.position().z > 4.0);
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct OrbitCamera {
    settings: CameraSettings,
    yaw: f32,
    pitch: f32,
    /// The body's height, eased. `None` before the first update.
    height: Option<f32>,
    /// Metres from the pivot while a wall holds the camera in, and as it returns.
    held_at: Option<f32>,
    /// From the head to where the lag and the offset put the pivot.
    shoulder: Arm,
    /// From the head to the camera, which the pivot can see round a corner that the head cannot.
    sight: Arm,
    lag: Lag,
    swing: Swing,
    /// The character's eased frame at the last update.
    frame: Quat,
    pose: Pose,
}

impl OrbitCamera {
    /// Starts at a yaw of 0, looking slightly down. It has no place until its first update.
    pub fn new(settings: CameraSettings) -> Result<Self, Error> {
        let mut camera = Self {
            settings,
            yaw: 0.0,
            pitch: FIRST_PITCH,
            height: None,
            held_at: None,
            shoulder: Arm::default(),
            sight: Arm::default(),
            lag: Lag::default(),
            swing: Swing::default(),
            frame: Quat::IDENTITY,
            pose: Pose::IDENTITY,
        };
        camera.configure(settings)?;
        Ok(camera)
    }

    /// The settings, with the distance as zooming has left it.
    pub fn settings(&self) -> &CameraSettings {
        &self.settings
    }

    /// Replaces the settings, and brings the pitch within their limits.
    pub fn configure(&mut self, settings: CameraSettings) -> Result<(), Error> {
        settings.validate()?;
        self.settings = settings;
        self.turn(0.0, 0.0)
    }

    /// Adds to the angles, in radians. A positive yaw turns the view left, and a positive pitch tilts it up.
    /// Any turn holds off the swing of [`CameraSettings::swing_rate`] for a second.
    pub fn turn(&mut self, yaw: f32, pitch: f32) -> Result<(), Error> {
        self.set_angles(self.yaw + yaw, self.pitch + pitch)?;
        if yaw != 0.0 || pitch != 0.0 {
            self.swing.pause();
        }
        Ok(())
    }

    /// Sets the angles, in radians. The yaw wraps, and the pitch stops at its limits.
    pub fn set_angles(&mut self, yaw: f32, pitch: f32) -> Result<(), Error> {
        for (field, angle) in [("yaw", yaw), ("pitch", pitch)] {
            if !angle.is_finite() {
                return Err(Error::invalid(field, "a finite number"));
            }
        }
        self.yaw = wrapped(yaw);
        self.pitch =
            pitch.max(self.settings.min_pitch_degrees.to_radians()).min(self.settings.max_pitch_degrees.to_radians());
        Ok(())
    }

    /// Multiplies the distance. Going in past half a metre gives first person, and going out leaves it.
    pub fn zoom(&mut self, factor: f32) -> Result<(), Error> {
        if !(factor.is_finite() && factor > 0.0) {
            return Err(Error::invalid("factor", "a finite number above 0"));
        }
        let distance = self.settings.distance * factor;
        if factor > 1.0 {
            self.settings.distance = distance.clamp(NEAREST_ORBIT, settings::FARTHEST);
        } else if factor < 1.0 {
            self.settings.distance = if distance < NEAREST_ORBIT { 0.0 } else { distance };
        }
        Ok(())
    }

    /// Where the last update put the camera.
    pub fn position(&self) -> DVec3 {
        self.pose.position
    }

    /// How the last update turned the camera. It looks along its own -z, with +y up.
    pub fn rotation(&self) -> Quat {
        self.pose.rotation
    }

    /// Radians about the character's up, above -π and up to π. This is the yaw for the character's input.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// Radians above the character's horizon.
    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    pub(crate) fn update(&mut self, collision: &CollisionWorld, character: &Character, elapsed: f32, alpha: f32) {
        let frame = character.view_frame(alpha);
        self.frame = frame.rotation;
        let aside = self.follow(character, frame.position, elapsed);
        let rotation = self.view();
        let probe = Probe {
            collision,
            radius: self.settings.radius.min(character.settings().radius),
            mask: self.settings.mask & character.settings().mask,
        };

        // The eased frame can swing the head through a wall or a low ceiling. The capsule's centre is always clear.
        let centre = character.position() + (character.up() * 0.5 * character.height()).as_dvec3();
        let height = self.ease_height(character.height(), elapsed);
        let head = probe.towards(centre, frame.to_world(DVec3::Y * f64::from(height * self.settings.pivot_height)));
        let returning = ease(elapsed, self.settings.return_time);
        let pivot = self.shoulder.reach(&probe, head, head + aside.as_dvec3(), returning);

        let back = rotation * Vec3::Z;
        let distance = self.ease_distance(probe.room(pivot, back, self.settings.distance), returning);
        let [held, free] = [distance, self.settings.distance].map(|distance| pivot + (back * distance).as_dvec3());
        let held = if aside == Vec3::ZERO {
            self.sight.release(held)
        } else {
            self.sight.reach(&probe, head, held, returning)
        };
        let body = Body { radius: character.settings().radius, height, clearance: probe.radius + WALL_GAP };
        let local = |point| frame.to_local(point).as_vec3();
        let rise = if self.settings.distance > 0.0 { body.rise_over(local(held), local(free)) } else { 0.0 };
        let up = frame.rotation * Vec3::Y;
        self.pose = Pose::new(held + (up * probe.room(held, up, rise)).as_dvec3(), rotation);
    }

    /// Swings the yaw, and gives the way from the head to the pivot. A first-person view does neither.
    fn follow(&mut self, character: &Character, feet: DVec3, elapsed: f32) -> Vec3 {
        let CameraSettings { distance, offset: [right, up], follow_time, swing_rate, .. } = self.settings;
        let behind = self.lag.update(character, feet, follow_time, MOST_LAG * distance, elapsed);
        if distance == 0.0 {
            return Vec3::ZERO;
        }
        self.yaw = wrapped(self.yaw + self.swing.update(character, self.level_view(), swing_rate, elapsed));
        behind + self.level_view() * Vec3::new(right, up, 0.0)
    }

    /// Orbits a fixed point through any wall, in the frame of the last update, as an editor's view does.
    #[cfg(feature = "scenario")]
    pub(crate) fn orbit(&mut self, pivot: DVec3) {
        let rotation = self.view();
        self.pose = Pose::new(pivot + (rotation * Vec3::Z * self.settings.distance).as_dvec3(), rotation);
    }

    fn level_view(&self) -> Quat {
        self.frame * turn(Vec3::Y, self.yaw)
    }

    fn view(&self) -> Quat {
        (self.level_view() * turn(Vec3::X, self.pitch)).normalize()
    }

    fn ease_height(&mut self, wanted: f32, elapsed: f32) -> f32 {
        let height = self.height.unwrap_or(wanted);
        *self.height.insert(height + (wanted - height) * ease(elapsed, CROUCH_TIME))
    }

    /// In at once, since any delay would show the back of a wall, and out gently.
    fn ease_distance(&mut self, room: f32, returning: f32) -> f32 {
        let last = self.held_at.unwrap_or(room);
        let distance = room.min(last + (room - last) * returning);
        self.held_at = (distance < self.settings.distance - 0.1 * WALL_GAP).then_some(distance);
        distance
    }
}

/// The same angle, above -π and up to π.
fn wrapped(yaw: f32) -> f32 {
    let yaw = yaw % TAU;
    yaw - TAU * (f32::from(yaw > PI) - f32::from(yaw <= -PI))
}

/// The character's capsule, standing at the origin, and the room that a third-person camera leaves round it.
struct Body {
    radius: f32,
    height: f32,
    clearance: f32,
}

impl Body {
    /// How far a camera must rise that a wall or the floor holds at `held`, and that would otherwise be at `free`.
    /// It goes smoothly up over the head as it nears the body, where it would see nothing but a back.
    fn rise_over(&self, held: Vec3, free: Vec3) -> f32 {
        let least = self.radius + self.clearance;
        let whole = (self.height + self.clearance - held.y).max(0.0);
        let (gap, reach) = (self.distance_to_axis(held), self.distance_to_axis(free).min(RISE_REACH * least));
        if gap <= least {
            return whole;
        }
        let share = ((reach - gap) / (reach - least).max(WALL_GAP)).clamp(0.0, 1.0);
        let rise = whole * share * share * (3.0 - 2.0 * share);
        // From under the feet, part of the way up would end in the body.
        if self.distance_to_axis(held + Vec3::Y * rise) < least { whole } else { rise }
    }

    fn distance_to_axis(&self, point: Vec3) -> f32 {
        point.distance(Vec3::Y * point.y.min(self.height - self.radius).max(self.radius))
    }
}
