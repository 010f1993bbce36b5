//! A rig analysed once for any number of characters: its legs, facing and size, and its clips' plants and roles.

mod legs;
mod limb;
mod motion;
mod placement;
mod plants;
mod roles;
mod skeleton;

pub(crate) use limb::{FootPose, FootShape, Limb};
pub(crate) use motion::Motion;
pub(crate) use placement::FITTED_HEIGHT;
pub(crate) use skeleton::MOST_LEGS;

use super::transform::{tidy, wrap};
use super::{LegJoints, Plant, Property, RigData, Role, Transform};
use crate::error::Error;
use glam::{Quat, Vec3, Vec4};
use motion::Baker;
use roles::Roles;
use skeleton::{common_ancestor, is_within, local_pose, placed_pose, time_span};
use std::sync::{Arc, OnceLock};

/// The baked values, of 16 bytes each, that all of a rig's clips may take. Beyond it their frame rate is lowered.
const MOST_BAKED_VALUES: usize = 4 << 20;
/// Metres. A leg outside these lengths is a mistake in the scale or the joints.
const LEG_LENGTHS: core::ops::RangeInclusive<f32> = 1e-3..=1e3;

/// A skeleton and its clips, ready for footing. Clones share their data.
#[derive(Clone, Debug)]
pub struct Rig(pub(crate) Arc<Analysis>);

#[derive(Debug)]
pub(crate) struct Analysis {
    pub parents: Vec<Option<usize>>,
    /// The local pose of the joints that no channel moves.
    pub rest: Vec<Transform>,
    /// The properties that any clip moves.
    pub channels: Vec<(usize, Property)>,
    /// The clips in their own order, then any stand-ins.
    pub motions: Vec<Motion>,
    pub clip_count: usize,
    /// The motion for each role. Idle has one, and so has walk or run.
    pub roles: Roles,
    pub limbs: Vec<Limb>,
    /// The legs' joints and their ancestors, parents first: all that the solver reads.
    pub solved: Vec<usize>,
    /// The legs' joints, as they stand. Their bones keep these lengths, even in a clip that stretches.
    pub bones: Vec<(usize, Transform)>,
    /// The joint that the legs fork from.
    pub pelvis: usize,
    /// The joints to move so that the whole body follows: the pelvis, unless the spine hangs from elsewhere.
    pub carriers: Vec<usize>,
    /// From the rig's space to the model's.
    pub placement: Transform,
    /// Whether the rig grows with the character.
    pub fitted: bool,
    /// The mean height of the hips when standing.
    pub leg: f32,
}

impl Rig {
    /// Analyses a rig, finding whatever `data` leaves out.
    ///
    /// # Errors
    /// When the data is malformed, or no legs are given and none can be found.
    pub fn new(data: RigData) -> Result<Self, Error> {
        skeleton::validate(&data)?;
        let mut standing = legs::find(&data)?;
        let placement = placement::find(&data, &standing);
        let pose = placed_pose(&data.joints, &standing.pose, &placement);
        if data.legs.is_empty() {
            order_legs(&mut standing.legs, &pose);
        }
        let bent = bent_poses(&data, &placement);
        let limbs: Vec<_> = standing.legs.iter().map(|&leg| Limb::new(&data, leg, &pose, &bent)).collect();
        if !limbs.iter().all(|limb| LEG_LENGTHS.contains(&limb.length) && limb.hip.y > 0.1 * limb.length) {
            return Err(Error::invalid("rig.legs", "from 1 mm to 1 km long, with their hips above their feet"));
        }
        let leg = limbs.iter().map(|limb| limb.hip.y).sum::<f32>() / limbs.len() as f32;

        let channels = channels(&data);
        let most_frames =
            (MOST_BAKED_VALUES / (channels.len().max(data.joints.len()) * data.clips.len().max(1))).clamp(8, 1800);
        let baker =
            Baker { joints: &data.joints, channels: &channels, limbs: &limbs, placement: &placement, leg, most_frames };
        let mut motions: Vec<_> = data.clips.iter().map(|clip| baker.bake(clip)).collect();
        let mut roles = roles::find(&data, &motions, leg);
        make_do(&data, &baker, &standing.pose, &mut motions, &mut roles);

        let hips = || limbs.iter().map(|limb| Some(limb.joints.hip));
        let join = |a: Option<usize>, b: Option<usize>| common_ancestor(&data.joints, a?, b?);
        let pelvis = hips().reduce(join).flatten();
        let head = (0..pose.len()).reduce(|a, b| if pose[b].translation.y > pose[a].translation.y { b } else { a });
        let tops = || (0..pose.len()).filter(|&joint| data.joints[joint].parent.is_none()).collect();
        let is_solved = |&joint: &usize| {
            limbs.iter().any(|limb| is_within(&data.joints, limb.joints.toe.unwrap_or(limb.joints.ankle), joint))
        };
        let in_leg = |&joint: &usize| {
            is_solved(&joint) && limbs.iter().any(|limb| is_within(&data.joints, joint, limb.joints.hip))
        };
        let carriers: Vec<usize> = join(pelvis, head).map_or_else(tops, |carrier| vec![carrier]);
        Ok(Self(Arc::new(Analysis {
            parents: data.joints.iter().map(|joint| joint.parent).collect(),
            rest: local_pose(&data.joints, None),
            solved: (0..pose.len()).filter(|joint| is_solved(joint) || carriers.contains(joint)).collect(),
            pelvis: pelvis.unwrap_or(limbs[0].joints.hip),
            bones: (0..pose.len()).filter(in_leg).map(|joint| (joint, standing.pose[joint])).collect(),
            clip_count: data.clips.len(),
            fitted: data.scale.is_none(),
            channels,
            motions,
            roles,
            limbs,
            carriers,
            placement,
            leg,
        })))
    }

    /// The built-in figure of a person, with a clip for every [`Role`].
    pub fn mannequin() -> Self {
        static MANNEQUIN: OnceLock<Rig> = OnceLock::new();
        MANNEQUIN.get_or_init(|| Self::new(super::mannequin::data()).expect("the mannequin is a valid rig")).clone()
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn is_mannequin(&self) -> bool {
        Arc::ptr_eq(&self.0, &Self::mannequin().0)
    }

    /// The number of joints in a pose.
    pub fn joint_count(&self) -> usize {
        self.0.parents.len()
    }

    /// The number of clips.
    pub fn clip_count(&self) -> usize {
        self.0.clip_count
    }

    /// The legs as given, or as found: left before right, front before hind.
    pub fn legs(&self) -> impl Iterator<Item = LegJoints> {
        self.0.limbs.iter().map(|limb| limb.joints)
    }

    /// The rig's up, in its own space.
    pub fn up(&self) -> Vec3 {
        self.0.placement.rotation.conjugate() * Vec3::Y
    }

    /// The way that the rig faces, in its own space.
    pub fn forward(&self) -> Vec3 {
        self.0.placement.rotation.conjugate() * Vec3::NEG_Z
    }

    /// The clip that is played for a role.
    pub fn role(&self, role: Role) -> Option<usize> {
        self.0.roles[role as usize].filter(|&clip| clip < self.0.clip_count)
    }

    /// The speed at which a clip covers ground at rate 1, in the rig's units a second. Zero if it stands.
    pub fn clip_speed(&self, clip: usize) -> Option<f32> {
        Some(self.clip(clip)?.speed() / self.0.placement.scale.x)
    }

    /// When a leg's foot is planted in a clip.
    pub fn plants(&self, clip: usize, leg: usize) -> impl Iterator<Item = Plant> {
        self.clip(clip).into_iter().flat_map(move |motion| {
            motion.stances.get(leg).into_iter().flatten().map(|stance| {
                let whole = 2.0 * stance.half > 0.999 * motion.duration;
                let start = motion.start + if whole { 0.0 } else { wrap(stance.middle - stance.half, motion.duration) };
                Plant { start, end: start + 2.0 * stance.half }
            })
        })
    }

    pub(crate) fn clip(&self, clip: usize) -> Option<&Motion> {
        self.0.motions[..self.0.clip_count].get(clip)
    }
}

impl Analysis {
    /// From the rig's space to the model's, for a rig that is `size` times the analysed one.
    pub fn placement_at(&self, size: f32) -> Transform {
        Transform::new(self.placement.translation * size, self.placement.rotation, self.placement.scale * size)
    }

    /// Sets a pose's channels from blended values.
    pub fn apply(&self, values: &[Vec4], pose: &mut [Transform]) {
        for (&(joint, property), &value) in self.channels.iter().zip(values) {
            let value = if property == Property::Rotation { tidy(Quat::from_vec4(value)).into() } else { value };
            skeleton::set(&mut pose[joint], property, value);
        }
    }
}

fn order_legs(legs: &mut [LegJoints], pose: &[Transform]) {
    let hip = |leg: LegJoints| pose[leg.hip].translation;
    for pair in (0..legs.len()).step_by(2) {
        if hip(legs[pair]).x > hip(legs[pair + 1]).x {
            legs.swap(pair, pair + 1);
        }
        for place in (2..=pair).rev().step_by(2) {
            if hip(legs[place]).z < hip(legs[place - 2]).z {
                legs[place - 2..place + 2].rotate_left(2);
            }
        }
    }
}

fn bent_poses(data: &RigData, placement: &Transform) -> Vec<Vec<Transform>> {
    let mut poses = Vec::new();
    for clip in data.clips.iter().take(16) {
        let (start, end) = time_span(clip);
        for share in [0.1, 0.35, 0.6, 0.85] {
            let local = local_pose(&data.joints, Some((clip, start + share * (end - start))));
            poses.push(placed_pose(&data.joints, &local, placement));
        }
    }
    poses
}

/// The properties that differ from the rest pose at any key. Exporters key every property of every joint.
fn channels(data: &RigData) -> Vec<(usize, Property)> {
    const PROPERTIES: [Property; 3] = [Property::Translation, Property::Rotation, Property::Scale];
    // Root motion is taken out at the top of the skeleton.
    let mut moved: Vec<_> = data.joints.iter().map(|joint| [joint.parent.is_none(), false, false]).collect();
    let differs = |joint: usize, property, value: &[f32]| {
        let rest = skeleton::get(&data.joints[joint].rest, property);
        value.iter().zip(rest.to_array()).any(|(value, part)| (value - part).abs() > 1e-5 * rest.length())
    };
    for track in data.clips.iter().flat_map(|clip| &clip.tracks) {
        let moves = track.values.chunks(track.property.width()).any(|key| differs(track.joint, track.property, key));
        moved[track.joint][track.property as usize] |= moves;
    }
    let all = (0..moved.len()).flat_map(|joint| PROPERTIES.map(|property| (joint, property)));
    all.filter(|&(joint, property)| moved[joint][property as usize]).collect()
}

/// Fills the roles that the animator cannot do without.
fn make_do(data: &RigData, baker: &Baker, standing: &[Transform], motions: &mut Vec<Motion>, roles: &mut Roles) {
    let gait = roles[Role::Walk as usize].or(roles[Role::Run as usize]);
    let idle = *roles[Role::Idle as usize].get_or_insert_with(|| {
        motions.push(roles::stand_in_idle(baker, standing, gait.map(|gait| &data.clips[gait])));
        motions.len() - 1
    });
    if gait.is_none() {
        roles[Role::Walk as usize] = Some(motions.len());
        motions.push(motions[idle].clone());
    }
    // A clip that was chosen as a gait but takes no steps gets a timetable too.
    for role in Role::GAITS {
        if let Some(clip) = roles[role as usize].filter(|&clip| !motions[clip].is_gait()) {
            motions[clip] = roles::stand_in_walk(baker, &motions[clip]);
        }
    }
}
