//! Why a scenario, a command or a recording was refused.

use std::fmt;

use crate::Error;

/// A fault in a scenario or its recording, with the place where it lies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScenarioError {
    /// The field at fault, such as `pieces[3].shape.box.size`. It is empty when the whole text is.
    pub path: String,
    /// What is wrong there.
    pub reason: String,
    /// True when a build with the `dynamics` feature would accept it.
    pub needs_dynamics: bool,
}

pub(crate) type Result<T> = std::result::Result<T, ScenarioError>;

impl ScenarioError {
    pub(crate) fn new(path: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { path: path.into(), reason: reason.into(), needs_dynamics: false }
    }

    pub(crate) fn needing_dynamics(path: &str) -> Self {
        Self { needs_dynamics: true, ..Self::new(path, "needs rigid bodies, which only the dynamics build has") }
    }

    /// The same fault, seen from the object at `parent`.
    pub(crate) fn within(mut self, parent: &str) -> Self {
        self.path = if self.path.is_empty() { parent.into() } else { format!("{parent}.{}", self.path) };
        self
    }
}

impl From<Error> for ScenarioError {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid { field, accepted } => Self::new(field, format!("must be {accepted}")),
            Error::Unsupported(_) => Self::needing_dynamics("mover"),
            _ => Self::new("", error.to_string()),
        }
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() { f.write_str(&self.reason) } else { write!(f, "{}: {}", self.path, self.reason) }
    }
}

impl std::error::Error for ScenarioError {}

/// Puts the path of a list's item in front of an error.
pub(crate) trait InItem<T> {
    fn in_item(self, list: &str, index: usize) -> Result<T>;
}

impl<T, E: Into<ScenarioError>> InItem<T> for std::result::Result<T, E> {
    fn in_item(self, list: &str, index: usize) -> Result<T> {
        self.map_err(|error| error.into().within(&format!("{list}[{index}]")))
    }
}
