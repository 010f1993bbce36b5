//! The JavaScript side of the simulation.
