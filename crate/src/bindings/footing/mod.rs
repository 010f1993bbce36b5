//! The JavaScript side of the footing.
