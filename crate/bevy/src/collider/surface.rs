//! How a collider behaves.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use surefoot::ColliderOptions;

macro_rules! surface {
    ($($(#[$doc:meta])* $field:ident: $kind:ty = $default:expr, $setter:ident;)*) => {
        /// How the colliders at and under an entity behave. Each takes the nearest `Surface` at or above it.
        ///
        /// ```
        /// # use bevy_surefoot::prelude::*;
        /// let icy_ladder = Surface::default().with_friction(0.1).with_climbable(true);
        /// ```
        #[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
        #[reflect(Component, Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct Surface {
            $($(#[$doc])* pub $field: $kind,)*
        }

        /// Solid and walkable, on layer 1.
        impl Default for Surface {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Surface {
            $(
                #[doc = concat!("The same surface with another [`", stringify!($field), "`](Self::", stringify!($field), ").")]
                #[must_use]
                pub fn $setter(self, $field: $kind) -> Self {
                    Self { $field, ..self }
                }
            )*
        }
    };
}

surface! {
    /// Blocks nothing, and reports the characters that enter and leave, as [`CharacterEvent`](crate::CharacterEvent)s.
    sensor: bool = false, with_sensor;
    /// The layers that it is on, a bit each.
    layers: u32 = 1, with_layers;
    /// Multiplies a walker's acceleration and braking.
    friction: f32 = 1.0, with_friction;
    /// False makes all of it too steep to stand on.
    walkable: bool = true, with_walkable;
    /// A character that pushes into its steep faces climbs them.
    climbable: bool = false, with_climbable;
    /// Blocks nothing, and a character that is chest deep in it swims.
    water: bool = false, with_water;
    /// Solid only to what lands on it from its own +y side.
    one_way: bool = false, with_one_way;
    /// Turns the up of a character on it to its normal.
    align: bool = false, with_align;
    /// The velocity of its surface, or of its water, in m/s along the collider's own axes.
    conveyor: Vec3 = Vec3::ZERO, with_conveyor;
}

impl Surface {
    pub(super) fn is_solid(&self) -> bool {
        !(self.sensor || self.water)
    }

    pub(super) fn apply_to(&self, collider: &mut surefoot::Collider) {
        let Self { sensor, layers, friction, walkable, climbable, water, one_way, align, conveyor } = *self;
        (collider.sensor, collider.layers, collider.friction) = (sensor, layers, friction);
        (collider.walkable, collider.climbable, collider.water) = (walkable, climbable, water);
        (collider.one_way, collider.align, collider.conveyor) = (one_way, align, conveyor);
    }

    /// All but `sensor`, which takes a new collider.
    pub(super) fn over(&self, mut options: ColliderOptions) -> ColliderOptions {
        let Self { sensor: _, layers, friction, walkable, climbable, water, one_way, align, conveyor } = *self;
        (options.layers, options.friction) = (layers, friction);
        (options.walkable, options.climbable, options.water) = (walkable, climbable, water);
        (options.one_way, options.align, options.conveyor) = (one_way, align, conveyor);
        options
    }
}
