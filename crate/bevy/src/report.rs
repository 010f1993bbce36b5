//! Tells the game of bad input, once for each fault.

use std::collections::HashMap;
use std::fmt;

use bevy_app::App;
use bevy_ecs::entity::Entities;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

/// A message that something was refused. It is logged as a warning too.
///
/// The simulation keeps the last values that it accepted. A fault that lasts is reported once.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SurefootError {
    /// The entity, or `None` for a resource.
    pub entity: Option<Entity>,
    /// The type's name, such as `"Collider"` or `"Gravity"`.
    pub component: &'static str,
    /// What is wrong, and what would be accepted.
    pub reason: String,
}

impl fmt::Display for SurefootError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.entity {
            Some(entity) => write!(f, "{} of entity {entity}: {}", self.component, self.reason),
            None => write!(f, "{}: {}", self.component, self.reason),
        }
    }
}

impl std::error::Error for SurefootError {}

/// A reason, from this crate or from `surefoot`.
pub(crate) type Refusal = Box<dyn std::error::Error + Send + Sync>;

/// The faults that have been reported and not mended.
#[derive(Resource, Default)]
pub(crate) struct Faults(HashMap<(Option<Entity>, &'static str), String>);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Faults>().add_message::<SurefootError>();
}

#[derive(SystemParam)]
pub(crate) struct Reporter<'w, 's> {
    faults: ResMut<'w, Faults>,
    errors: MessageWriter<'w, SurefootError>,
    names: Query<'w, 's, &'static Name>,
}

impl Reporter<'_, '_> {
    /// Reports an error, unless it is the last one reported of this component.
    pub fn check<T>(
        &mut self,
        entity: impl Into<Option<Entity>>,
        component: &'static str,
        result: Result<T, impl fmt::Display>,
    ) -> Option<T> {
        let entity = entity.into();
        match &result {
            Ok(_) if self.faults.0.is_empty() => {}
            Ok(_) => drop(self.faults.0.remove(&(entity, component))),
            Err(reason) => self.send(SurefootError { entity, component, reason: reason.to_string() }),
        }
        result.ok()
    }

    fn send(&mut self, error: SurefootError) {
        if self.faults.0.insert((error.entity, error.component), error.reason.clone()).as_ref() == Some(&error.reason) {
            return;
        }
        match error.entity.and_then(|entity| self.names.get(entity).ok()) {
            Some(name) => log::warn!("\"{name}\": {error}"),
            None => log::warn!("{error}"),
        }
        self.errors.write(error);
    }
}

pub(crate) fn forget_despawned(mut faults: ResMut<Faults>, entities: &Entities) {
    faults.0.retain(|(entity, _), _| entity.is_none_or(|entity| entities.contains(entity)));
}
