//! Orbit and first-person views.
