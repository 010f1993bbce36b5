//! The playground's camera: steered by the player, or in a replay by the recorded view.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec3};
use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{
    controls::Record,
    error::{Result, ScenarioError},
    format::Scenario,
    run::Run,
};
use crate::{
    CameraSettings, OrbitCamera,
    math::{ease, turn},
};

/// Seconds by which the yaw trails a replay's, which hides its half-degree steps.
const YAW_LAG: f32 = 0.03;
/// Likewise for the pitch, which is recorded only a few times a second.
const PITCH_LAG: f32 = 0.2;

pub(crate) struct Viewpoint {
    pub camera: OrbitCamera,
    /// A point that it orbits in place of the character, for the editor.
    pub focus: Option<DVec3>,
    /// The recorded view that it is turning to.
    target: Option<Record>,
    /// The player has looked round since last playing, so a replay leaves the view alone.
    free: bool,
}

impl Viewpoint {
    pub fn new(scenario: &Scenario) -> Result<Self> {
        let (written, mut settings) = (&scenario.camera, CameraSettings::default());
        settings.distance = written.distance.map_or(settings.distance, |distance| distance.0);
        settings.pivot_height = written.pivot_height.map_or(settings.pivot_height, |share| share.0);
        settings.field_of_view_degrees = written.field_of_view_degrees.map_or(settings.field_of_view_degrees, |d| d.0);
        settings.mask = written.mask.map_or(settings.mask, |mask| mask.0);
        settings.offset = written.offset.0;
        (settings.follow_time, settings.swing_rate) = (written.follow_time.0, written.swing_rate.0);
        let camera = OrbitCamera::new(settings).map_err(|error| ScenarioError::from(error).within("camera"))?;
        let mut viewpoint = Self { camera, focus: None, target: None, free: false };
        viewpoint.look_as_written(scenario)?;
        Ok(viewpoint)
    }

    pub fn look_as_written(&mut self, scenario: &Scenario) -> Result<()> {
        let yaw = scenario.characters[0].yaw_degrees.0 + scenario.camera.yaw_degrees.0;
        let pitch = scenario.camera.pitch_degrees.map_or(17.0, |degrees| degrees.0);
        self.rejoin();
        Ok(self.camera.set_angles(yaw.to_radians(), -pitch.to_radians())?)
    }

    pub fn look(&mut self, yaw: f32, pitch: f32) -> Result<()> {
        self.camera.turn(yaw, pitch)?;
        if yaw != 0.0 || pitch != 0.0 {
            (self.target, self.free) = (None, true);
        }
        Ok(())
    }

    /// Turns a tilt to the right and ahead in the view into one along the level's x and -z.
    pub fn tilt_in_level(&self, run: &Run, [right, ahead]: [f32; 2]) -> [f32; 2] {
        let way = run.followed().rotation() * turn(Vec3::Y, self.camera.yaw()) * Vec3::new(right, 0.0, -ahead);
        // Clamping each axis by itself would bend a diagonal.
        let way = way / way.abs().max_element().max(1.0);
        [way.x, -way.z]
    }

    /// Lets the next replay steer the view again.
    pub fn rejoin(&mut self) {
        (self.target, self.free) = (None, false);
    }

    /// Eases to a recorded view over the next frames.
    pub fn follow(&mut self, recorded: Option<Record>) {
        self.target = recorded.filter(|_| !self.free);
    }

    pub fn jump_to(&mut self, recorded: Option<Record>) -> Result<()> {
        self.follow(recorded);
        self.target.take().map_or(Ok(()), |view| Ok(self.camera.set_angles(view.yaw(), view.pitch())?))
    }

    pub fn update(&mut self, run: &Run, elapsed: f32, alpha: f32) -> Result<()> {
        match self.focus {
            Some(pivot) => self.camera.orbit(pivot),
            None => run.world().update_camera(&mut self.camera, run.hero(), elapsed, alpha)?,
        }
        if let Some(view) = self.target {
            let yaw = (view.yaw() - self.camera.yaw() + PI).rem_euclid(TAU) - PI;
            let pitch = view.pitch() - self.camera.pitch();
            self.camera.turn(yaw * ease(elapsed, YAW_LAG), pitch * ease(elapsed, PITCH_LAG))?;
        }
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: f64) -> Result<()> {
        let mut settings = *self.camera.settings();
        let slider = sliders(&mut settings).into_iter().find(|slider| slider.0 == name);
        match slider {
            Some((_, number)) => *number = value as f32,
            None if name == "mask" => settings.mask = value as u32,
            None => return Err(ScenarioError::new(name, "is not a setting of the camera")),
        }
        Ok(self.camera.configure(settings)?)
    }
}

/// The settings by the page's names for them. It tunes single numbers, so the offset is two.
fn sliders(settings: &mut CameraSettings) -> [(&'static str, &mut f32); 11] {
    let [right, up] = &mut settings.offset;
    [
        ("distance", &mut settings.distance),
        ("pivotHeight", &mut settings.pivot_height),
        ("fieldOfViewDegrees", &mut settings.field_of_view_degrees),
        ("minPitchDegrees", &mut settings.min_pitch_degrees),
        ("maxPitchDegrees", &mut settings.max_pitch_degrees),
        ("radius", &mut settings.radius),
        ("returnTime", &mut settings.return_time),
        ("offsetRight", right),
        ("offsetUp", up),
        ("followTime", &mut settings.follow_time),
        ("swingRate", &mut settings.swing_rate),
    ]
}

/// Every value that `set` takes.
impl Serialize for Viewpoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let (mut settings, mut map) = (*self.camera.settings(), serializer.serialize_map(None)?);
        sliders(&mut settings).iter().try_for_each(|(name, number)| map.serialize_entry(name, number))?;
        map.serialize_entry("mask", &settings.mask)?;
        map.end()
    }
}
