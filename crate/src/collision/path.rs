//! Where a kinematic collider is going, between the poses that its game gives it.

use crate::codec::fields;
use crate::math::Pose;

/// How far through the time that it has a slice of a step ends.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    /// How many slices are left in the step, this one included.
    pub slices_left: u32,
    /// In a step of `advance`, the share of the frame's time that has passed at the end of this slice.
    pub frame_share: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Path {
    /// A pose to reach by the end of the next step, unless a frame begins first.
    pub target: Option<Pose>,
    /// Its poses at the start and the end of the last frame. Steps end between frames, so the collider itself is
    /// somewhere short of the second.
    pub frame: Option<[Pose; 2]>,
}

fields!(Path { target, frame });

impl Path {
    pub fn is_empty(&self) -> bool {
        self.target.is_none() && self.frame.is_none()
    }

    /// The last pose that the game gave, until the collider is there.
    pub fn destination(&self) -> Option<Pose> {
        self.target.or(self.frame.map(|[_, end]| end))
    }

    pub fn poses(&self) -> impl Iterator<Item = Pose> {
        self.target.into_iter().chain(self.frame.into_iter().flatten())
    }

    /// The target becomes where the collider, which is now at `pose`, will be at the end of a new frame.
    pub fn begin_frame(&mut self, pose: Pose) {
        let start = self.frame.map_or(pose, |[_, end]| end);
        let end = self.target.take().unwrap_or(start);
        self.frame = (start != pose || end != pose).then_some([start, end]);
    }

    /// The pose at the end of a slice that begins at `pose`.
    pub fn advance(&mut self, pose: Pose, progress: Progress) -> Option<Pose> {
        if let (None, Some([start, end]), Some(share)) = (self.target, self.frame, progress.frame_share) {
            if share < 1.0 {
                return Some(start.lerp(end, share));
            }
            self.frame = None;
            return Some(end);
        }
        let target = self.destination()?;
        let arrives = progress.slices_left <= 1;
        *self = Self { target: (!arrives).then_some(target), frame: None };
        Some(if arrives { target } else { pose.lerp(target, 1.0 / progress.slices_left as f32) })
    }
}
