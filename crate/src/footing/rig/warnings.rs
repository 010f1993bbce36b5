//! What the analysis of a rig is unsure of.

#[derive(Clone, Copy)]
pub(super) enum Warning {
    UnsureLegs,
    LegsLeftOut,
    LooseFoot,
    UnsureFacing,
    FacingDisputed,
    NoGait,
    NoArms,
    UnsureUp,
}

/// In the order of the variants.
const TEXTS: [&str; 8] = [
    "The legs are a guess: they do not stand upright on the lowest level. Check them.",
    "More limbs reach the ground than were taken for legs. Check the legs.",
    "A foot seems to hang from the root. Give it as its leg's ankle.",
    "The facing is a guess: no gait or foot shows it. Check it.",
    "The gait goes one way and the feet point the other. Check the facing.",
    "No clip was found to walk or run, so the steps are procedural.",
    "No arms were found, so borrowed clips leave them still.",
    "Up is a guess: the rig may be lying along another axis. Check it.",
];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Warnings(u8);

impl Warnings {
    pub(super) fn add_if(&mut self, warning: Warning, holds: bool) {
        self.0 |= u8::from(holds) << warning as u8;
    }

    pub fn texts(self) -> impl Iterator<Item = &'static str> {
        TEXTS.iter().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, text)| *text)
    }
}
