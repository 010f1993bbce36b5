//! The switches for footing's stages.

macro_rules! stages {
    ($($(#[doc = $doc:literal])+ $name:ident,)+) => {
        /// Which of footing's stages run. Each can be switched off to see what it adds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "scenario", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "scenario", serde(default, deny_unknown_fields))]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub struct Stages {
            $($(#[doc = $doc])+ pub $name: bool,)+
        }

        impl Stages {
            /// Whole footing: the default.
            pub const ALL: Self = Self { $($name: true,)+ };
            /// The clips as they were made, on the capsule's feet.
            pub const NONE: Self = Self { $($name: false,)+ };

            /// The name of every switch, in order.
            #[cfg(feature = "scenario")]
            pub(crate) const NAMES: &[&str] = &[$(stringify!($name),)+];

            /// Every switch, in order.
            #[cfg(any(feature = "scenario", all(feature = "bindings", target_arch = "wasm32")))]
            pub(crate) fn switches(&mut self) -> impl Iterator<Item = &mut bool> {
                [$(&mut self.$name,)+].into_iter()
            }
        }
    };
}

stages! {
    /// Blends in the walks made for slopes.
    slopes,
    /// Finds the ground straight under each foot, and keeps the sole out of it.
    reaction,
    /// Chooses each foot's next plant ahead of time, and carries the foot there over whatever lies between.
    prediction,
    /// Pulls a foot that finds no ground to support nearby, and the pelvis after it.
    edges,
    /// Lowers the pelvis for the lowest foot, and pitches a body on four legs.
    pelvis,
    /// Bends the legs to put the feet where the other stages want them.
    legs,
    /// Turns each sole to its ground.
    soles,
    /// Holds a planted foot still on its support.
    locking,
    /// Blends out every change of a foot's target.
    blending,
}

impl Stages {
    /// What most engines offer: a cast under each foot, with no prediction and no locking.
    pub const REACTIVE: Self =
        Self { reaction: true, pelvis: true, legs: true, soles: true, blending: true, ..Self::NONE };
}

impl Default for Stages {
    fn default() -> Self {
        Self::ALL
    }
}
