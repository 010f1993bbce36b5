//! The outline of reading a skeleton: its legs, then its facing, then its floor and size, then each leg's measurements.

use super::legs::Standing;
use super::limb::Limb;
use super::skeleton::{is_within, lineage, placed_pose};
use super::survey::Survey;
use super::ties::Tie;
use super::warnings::Warnings;
use super::{facing, hidden, legs, placement};
use crate::error::Error;
use crate::footing::math::frame;
use crate::footing::trs::Trs;
use crate::footing::vectors::Vec3;
use crate::footing::{LegJoints, RigData};

/// Metres. A leg outside these lengths is a mistake in the scale or the joints.
const LEG_LENGTHS: core::ops::RangeInclusive<f32> = 1e-3..=1e3;

pub(super) struct Body {
    /// Every joint as it stands: against its parent, and in model space.
    pub standing: Vec<Trs>,
    pub pose: Vec<Trs>,
    /// From the rig's space to the model's.
    pub placement: Trs,
    pub limbs: Vec<Limb>,
    /// The length that steps are measured in.
    pub leg: f32,
}

impl Body {
    /// Adds to `data` the joints that its legs lack.
    pub fn find(data: &mut RigData, warnings: &mut Warnings) -> Result<Self, Error> {
        let survey = Survey::new(data);
        let mut found = legs::find(data, &survey, warnings)?;
        let pose = placed_pose(&data.joints, &found.pose, &Trs::IDENTITY);
        let forward = data.forward.map_or_else(|| facing::find(data, &survey, &found, &pose, warnings), Vec3::from);
        if data.legs.is_empty() {
            facing::order_legs(&mut found, &pose, forward);
        }
        let (others, upright) = (survey.poses, frame(found.up, forward).conjugate());

        let Standing { legs: own, pose: mut standing, splayed, parents, .. } = found;
        let solved: Vec<_> =
            own.iter().map(|&leg| hidden::complete(data, &mut standing, leg, upright, splayed)).collect();
        let placement = placement::find(data, &solved, &standing, upright);
        let pose = placed_pose(&data.joints, &standing, &placement);
        let mut bent = Vec::new();
        for mut other in others {
            other.local.extend_from_slice(&standing[other.local.len()..]);
            bent.push(placed_pose(&data.joints, &other.local, &placement));
        }

        let mut limbs = Vec::new();
        for (&own, &joints) in own.iter().zip(&solved) {
            let limb = Limb::new(data, own, joints, tie(data, &parents, joints, &pose), splayed, &pose, &bent);
            if !(LEG_LENGTHS.contains(&limb.length) && limb.hip.y > if splayed { -0.1 } else { 0.1 } * limb.length) {
                return Err(Error::invalid("rig.legs", "from 1 mm to 1 km long, with their hips above their feet"));
            }
            limbs.push(limb);
        }
        Ok(Self { leg: placement::leg_size(&solved, &pose, 0.0), standing, pose, placement, limbs })
    }
}

/// How a leg's foot is tied to it, if it hangs from elsewhere. `parents` has the shins that feet were found to follow.
fn tie(data: &RigData, parents: &[Option<usize>], leg: LegJoints, pose: &[Trs]) -> Option<Tie> {
    let links = [(leg.ankle, leg.knee), (leg.toe.unwrap_or(leg.ankle), leg.ankle)];
    let (foot, above) = links.into_iter().find(|&(joint, above)| !is_within(&data.joints, joint, above))?;
    let followed = lineage(&data.joints, foot).filter_map(|joint| parents[joint]);
    let shin = followed.chain([above]).find(|&shin| is_within(&data.joints, shin, above))?;
    Some(Tie { foot, shin, offset: pose[shin].local_point(pose[foot].translation) })
}
