//! Chooses a rig's clips for their roles, and bakes no more of them than that takes.

use super::clips::Kit;
use super::motion::Motion;
use super::roles::{self, Roles};
use super::skeleton::is_named;
use super::survey::{ASIDE_WORDS, GAIT_WORDS};
use crate::footing::trs::Trs;
use crate::footing::{RigData, Role};

/// With those of gaits, the names of clips whose role depends on how they move. Any other role goes by name alone.
const STANDING_WORDS: &[&str] = &["idle", "stand", "breath", "crouch", "sneak", "duck"];
/// A rig with no more clips has them all baked.
const FEW_CLIPS: usize = 12;

/// Gives a motion for each clip that was baked, which all that have a role are.
pub(super) fn bake(data: &RigData, kit: &Kit, standing: &[Trs]) -> (Vec<Option<Motion>>, Roles) {
    // What takes the place of a clip that is not baked neither stands nor steps.
    let mut blank = kit.baker().bake_poses(&vec![standing.to_vec(); 3], 1.0);
    blank.stances.iter_mut().for_each(Vec::clear);
    let hip_height = kit.limbs.iter().map(|limb| limb.hip.y).sum::<f32>() / kit.limbs.len() as f32;
    let (mut motions, mut baked) = (vec![blank; data.clips.len()], vec![false; data.clips.len()]);
    let mut bake = |wanted: &dyn Fn(usize) -> bool| {
        for (index, clip) in data.clips.iter().enumerate() {
            if !baked[index] && wanted(index) {
                (motions[index], baked[index]) = (kit.bake(clip), true);
            }
        }
        roles::find(data, &motions, hip_height)
    };

    let is_likely = |clip: usize| {
        [GAIT_WORDS, ASIDE_WORDS, STANDING_WORDS].iter().any(|words| is_named(&data.clips[clip].name, words))
    };
    let mut roles = bake(&|clip| data.clips.len() <= FEW_CLIPS || is_likely(clip));
    if [Role::Idle, Role::Walk, Role::Run].iter().any(|&role| roles[role as usize].is_none()) {
        roles = bake(&|_| true);
    }
    bake(&|clip| roles.contains(&Some(clip)));
    (motions.into_iter().zip(baked).map(|(motion, baked)| baked.then_some(motion)).collect(), roles)
}
