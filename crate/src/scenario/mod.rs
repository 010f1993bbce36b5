//! The scenario format and recorded runs.
