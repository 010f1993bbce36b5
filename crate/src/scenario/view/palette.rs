//! Every colour that has a meaning, in sRGB.

use crate::scenario::format::Color;

pub(super) type Rgb = [u8; 3];

pub(super) const SAND: Rgb = [232, 204, 156];
pub(super) const SLATE: Rgb = [116, 130, 156];
pub(super) const CORAL: Rgb = [240, 124, 112];
pub(super) const AMBER: Rgb = [250, 190, 72];
pub(super) const MINT: Rgb = [100, 208, 180];
pub(super) const SKY: Rgb = [104, 174, 244];
pub(super) const VIOLET: Rgb = [164, 138, 238];
pub(super) const WHITE: Rgb = [246, 246, 244];
pub(super) const INK: Rgb = [34, 40, 60];

pub(super) const GROUND: Rgb = [222, 219, 212];
pub(super) const STEEP: Rgb = CORAL;
pub(super) const ALIGNING: Rgb = MINT;
pub(super) const MOVING: Rgb = AMBER;
pub(super) const ONE_WAY: Rgb = SKY;
pub(super) const CONVEYOR: Rgb = SLATE;
pub(super) const PROP: Rgb = [214, 160, 104];
pub(super) const GLASS: Rgb = [176, 214, 244];
pub(super) const WATER: Rgb = [28, 164, 212];
pub(super) const ICE: Rgb = [172, 222, 250];
pub(super) const CLIMBABLE: Rgb = [96, 176, 84];
pub(super) const GRAVITY: Rgb = [132, 92, 246];
pub(super) const GOAL: Rgb = [255, 200, 48];
pub(super) const GOAL_REACHED: Rgb = [84, 222, 140];
pub(super) const HERO: Rgb = [255, 116, 40];
pub(super) const CROWD: [Rgb; 6] = [SKY, MINT, VIOLET, AMBER, [240, 140, 170], [84, 130, 220]];

// Overlay lines are stronger, to stand out from any of the above.
pub(super) const RED: Rgb = [232, 48, 64];
pub(super) const GREEN: Rgb = [16, 176, 88];
pub(super) const BLUE: Rgb = [32, 108, 248];
pub(super) const YELLOW: Rgb = [255, 176, 0];
pub(super) const MAGENTA: Rgb = [224, 52, 200];
pub(super) const CYAN: Rgb = [0, 184, 216];

pub(super) fn rgb(color: Color) -> Rgb {
    match color {
        Color::Sand => SAND,
        Color::Slate => SLATE,
        Color::Coral => CORAL,
        Color::Amber => AMBER,
        Color::Mint => MINT,
        Color::Sky => SKY,
        Color::Violet => VIOLET,
        Color::Rgb(rgb) => rgb,
    }
}

pub(super) fn with_opacity([red, green, blue]: Rgb, opacity: f32) -> [u8; 4] {
    [red, green, blue, (opacity * 255.0 + 0.5) as u8]
}

/// As the shaders decode it, with a fourth number of the caller's.
pub(super) fn linear(rgb: Rgb, fourth: f32) -> [f32; 4] {
    let [red, green, blue] = rgb.map(|channel| f32::from(channel) / 255.0);
    [red * red, green * green, blue * blue, fourth]
}
