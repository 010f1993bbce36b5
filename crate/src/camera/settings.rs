//! What can be tuned about a camera.

use crate::error::Error;
use std::ops::RangeInclusive;

pub(super) const FARTHEST: f32 = 100.0;

/// How an [`OrbitCamera`](crate::OrbitCamera) frames its character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scenario", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scenario", serde(rename_all = "camelCase", default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CameraSettings {
    /// Metres from the pivot, from 0 to 100. At 0 the view is first person.
    pub distance: f32,
    /// The pivot's height as a share of the body's, from 0 to 2.
    pub pivot_height: f32,
    /// The vertical field of view, from 10 to 120. It is kept for whoever draws the picture.
    pub field_of_view_degrees: f32,
    /// The furthest that the view tilts down, from -90 to 90.
    pub min_pitch_degrees: f32,
    /// The furthest that the view tilts up, from the furthest down to 90.
    pub max_pitch_degrees: f32,
    /// Metres kept clear round the camera, from 0.01 to 10, and never more than the character's radius.
    /// It should cover the corners of the near plane.
    pub radius: f32,
    /// The time constant, in seconds, of easing back out after a wall has pushed the camera in, from 0 to 10.
    pub return_time: f32,
    /// The layers that block the camera, among those that block its character.
    pub mask: u32,
    /// Metres right and up from the pivot, each from -10 to 10, for a view over the shoulder. Walls shorten it.
    pub offset: [f32; 2],
    /// The time constant, in seconds, with which the pivot trails the character, from 0 to 10.
    pub follow_time: f32,
    /// How fast the view swings in behind a character that moves at its `speed`, as a rate a second, from 0 to 20.
    /// At 0 it never does.
    pub swing_rate: f32,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            distance: 5.0,
            pivot_height: 0.9,
            field_of_view_degrees: 55.0,
            min_pitch_degrees: -85.0,
            max_pitch_degrees: 85.0,
            radius: 0.2,
            return_time: 0.4,
            mask: u32::MAX,
            offset: [0.0; 2],
            follow_time: 0.0,
            swing_rate: 0.0,
        }
    }
}

impl CameraSettings {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let check = |field, value: f32, range: RangeInclusive<f32>, accepted: &'static str| {
            if range.contains(&value) { Ok(()) } else { Err(Error::invalid(field, accepted)) }
        };
        check("distance", self.distance, 0.0..=FARTHEST, "a number from 0 to 100")?;
        check("pivotHeight", self.pivot_height, 0.0..=2.0, "a number from 0 to 2")?;
        check("fieldOfViewDegrees", self.field_of_view_degrees, 10.0..=120.0, "a number from 10 to 120")?;
        check("minPitchDegrees", self.min_pitch_degrees, -90.0..=90.0, "a number from -90 to 90")?;
        let above_least = self.min_pitch_degrees..=90.0;
        check("maxPitchDegrees", self.max_pitch_degrees, above_least, "a number from minPitchDegrees to 90")?;
        check("radius", self.radius, 0.01..=10.0, "a number from 0.01 to 10")?;
        for part in self.offset {
            check("offset", part, -10.0..=10.0, "two numbers from -10 to 10")?;
        }
        check("followTime", self.follow_time, 0.0..=10.0, "a number from 0 to 10")?;
        check("swingRate", self.swing_rate, 0.0..=20.0, "a number from 0 to 20")?;
        check("returnTime", self.return_time, 0.0..=10.0, "a number from 0 to 10")
    }
}
