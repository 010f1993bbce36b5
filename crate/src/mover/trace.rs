//! What a step saw and decided, as data for the solver view.

use std::fmt;

use glam::{DVec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Decision {
    Rested,
    InFreeSpace,
    Blocked,
    Stepped,
    NoTread,
    NoRoomOnStep,
    Snapped,
    NothingToSnapTo,
    TooSteep,
    LeftLedge,
    HeldByCrease,
    HeldByNosing,
    PushedOut,
    Crushed,
    NoRoomToTurn,
    Glided,
    /// Why the mover's user did something, in its own words.
    Policy(&'static str),
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Rested => "Stayed put: on the ground with no wish to move",
            Self::InFreeSpace => "Walked on: the way was already known to be clear",
            Self::Glided => "Walked on: the floor goes on, and nothing else is near",
            Self::Blocked => "Slid: a wall took the part of the move that pointed into it",
            Self::Stepped => "Stepped up: a tread is within the step height",
            Self::NoTread => "No step: no walkable tread within the step height",
            Self::NoRoomOnStep => "No step: no room or no footing on the tread",
            Self::Snapped => "Snapped down: walkable ground is within the snap distance",
            Self::NothingToSnapTo => "No snap: nothing within the snap distance",
            Self::TooSteep => "No snap: the ground below is over the slope limit",
            Self::LeftLedge => "No snap: it would drag the capsule round a ledge",
            Self::HeldByCrease => "Grounded: a steep V holds the capsule",
            Self::HeldByNosing => "Grounded: on a nosing, with a floor within reach below",
            Self::PushedOut => "Pushed out of an overlap, with no change of velocity",
            Self::Crushed => "Crushed: there is no free place nearby",
            Self::NoRoomToTurn => "Waited to turn: no room for the capsule",
            Self::Policy(reason) => reason,
        })
    }
}

/// Only a scenario reads a trace, so any other build is spared the work and the code.
const KEPT: bool = cfg!(any(feature = "scenario", test));

#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// Whether the lists are filled. The vectors and the count always are.
    pub on: bool,
    pub wanted: Vec3,
    pub resolved: Vec3,
    /// Contact queries and raycasts.
    pub queries: u32,
    /// The point and normal of each plane of the last query.
    pub planes: Vec<(DVec3, Vec3)>,
    /// The start and end of each ray, and whether it hit.
    pub probes: Vec<(DVec3, DVec3, bool)>,
    pub decisions: Vec<Decision>,
}

impl Trace {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        KEPT && self.on
    }

    #[inline(always)]
    pub fn count_queries(&mut self, count: u32) {
        if KEPT {
            self.queries += count;
        }
    }

    #[inline(always)]
    pub fn note_move(&mut self, wanted: Vec3, resolved: Vec3) {
        if KEPT {
            (self.wanted, self.resolved) = (self.wanted + wanted, self.resolved + resolved);
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        if !KEPT {
            return;
        }
        (self.wanted, self.resolved, self.queries) = (Vec3::ZERO, Vec3::ZERO, 0);
        self.planes.clear();
        self.probes.clear();
        self.decisions.clear();
    }

    pub fn explain(&mut self, reason: &'static str) {
        self.note(Decision::Policy(reason));
    }

    #[inline]
    pub fn note(&mut self, decision: Decision) {
        if self.is_on() && !self.decisions.contains(&decision) {
            self.decisions.push(decision);
        }
    }
}
