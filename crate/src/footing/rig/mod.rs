//! A rig analysed once for any number of characters: its legs, facing and size, and its clips' plants and roles.

mod arms;
mod body;
mod chains;
mod clips;
mod facing;
mod hidden;
mod legs;
mod limb;
mod motion;
mod overhangs;
mod placement;
mod plants;
mod retarget;
mod roles;
mod shortlist;
mod skeleton;
mod survey;
mod ties;
mod upper;
mod warnings;

pub(crate) use limb::{Bone, FootPose, FootShape, Limb};
pub(crate) use motion::Motion;
pub(crate) use overhangs::Overhang;
pub(crate) use placement::FITTED_HEIGHT;
pub(crate) use skeleton::MOST_LEGS;
pub(crate) use upper::{ArmLimb, Upper};

use super::math::wrap;
use super::{Joint, LegJoints, Plant, Property, RigData, Role};
use crate::error::Error;
use crate::footing::trs::Trs;
use crate::footing::vectors::{Vec3, Vec4};
use body::Body;
use clips::{Kit, Motions};
use motion::Baker;
use retarget::Humanoid;
use roles::Roles;
use skeleton::{common_ancestor, is_within, local_pose};
use std::sync::{Arc, OnceLock};
use warnings::{Warning, Warnings};

/// The baked values, of 16 bytes each, that all of a rig's clips may take. Beyond it their frame rate is lowered.
const MOST_BAKED_VALUES: usize = 4 << 20;

/// A skeleton and its clips, ready for footing. Clones share their data.
#[derive(Clone, Debug)]
pub struct Rig(pub(crate) Arc<Analysis>);

#[derive(Debug)]
pub(crate) struct Analysis {
    /// The rig's own joints come first, and then any that were added for the solver.
    pub parents: Vec<Option<usize>>,
    pub joint_count: usize,
    /// The local pose of the joints that no channel moves.
    pub rest: Vec<Trs>,
    /// The properties that any clip moves. The first so many are the `rotations`.
    pub channels: Vec<(usize, Property)>,
    pub rotations: usize,
    pub motions: Motions,
    pub clip_count: usize,
    /// The motions that are the mannequin's.
    pub borrowed: core::ops::Range<usize>,
    /// The motion for each role. Idle has one, and so has walk or run.
    pub roles: Roles,
    pub limbs: Vec<Limb>,
    /// Whether any leg has a tied foot or hidden joints.
    pub has_followers: bool,
    pub upper: Upper,
    pub overhangs: Vec<Overhang>,
    /// The legs' joints and their ancestors, parents first: all that the solver reads.
    pub solved: Vec<usize>,
    /// The legs' joints, as they stand. Their bones keep these lengths, even in a clip that stretches.
    pub bones: Vec<Bone>,
    /// The joint that the legs fork from.
    pub pelvis: usize,
    /// The joints to move so that the whole body follows: the pelvis, unless the spine hangs from elsewhere.
    pub carriers: Vec<usize>,
    /// From the rig's space to the model's.
    pub placement: Trs,
    /// Whether the rig grows with the character.
    pub fitted: bool,
    /// The mean height of the hips when standing, or more for legs that are splayed.
    pub leg: f32,
    pub warnings: Warnings,
}

impl Rig {
    /// Analyses a rig, finding whatever `data` leaves out.
    ///
    /// # Errors
    /// When the data is malformed, or no legs are given and none can be found.
    pub fn new(mut data: RigData) -> Result<Self, Error> {
        skeleton::validate(&data)?;
        let (joint_count, clip_count, mut warnings) = (data.joints.len(), data.clips.len(), Warnings::default());
        let Body { standing, pose, placement, limbs, leg } = Body::find(&mut data, &mut warnings)?;
        let arms = arms::find(&data, &limbs, &pose);
        let humanoid = Humanoid::new(&data, &limbs, arms, &pose).filter(|_| data.borrow != Some(false));

        let channels = channels(&data, &limbs, humanoid.as_ref());
        let most_frames =
            (MOST_BAKED_VALUES / (channels.len().max(data.joints.len()) * clip_count.max(1))).clamp(8, 1800);
        let joints = data.joints.iter().map(|joint| Joint::new("", joint.parent, joint.rest)).collect();
        let kit = Kit { joints, channels: channels.clone(), limbs: limbs.clone(), placement, leg, most_frames };
        let (mut motions, mut roles) = shortlist::bake(&data, &kit, &standing);
        let walks = |roles: &Roles| roles[Role::Walk as usize].or(roles[Role::Run as usize]).is_some();
        let is_bare = !walks(&roles) && roles[Role::Idle as usize].is_none();
        if let Some(humanoid) = humanoid.filter(|_| data.borrow.unwrap_or(is_bare)) {
            warnings.add_if(Warning::NoArms, is_bare && arms.is_none());
            borrow(&data, &humanoid, &kit.baker(), &standing, &mut motions, &mut roles);
        }
        let borrowed = clip_count..motions.len();
        warnings.add_if(Warning::NoGait, !walks(&roles));
        make_do(&data, &kit.baker(), &standing, &mut motions, &mut roles);

        let hips = || limbs.iter().map(|limb| Some(limb.joints.hip));
        let join = |a: Option<usize>, b: Option<usize>| common_ancestor(&data.joints, a?, b?);
        let pelvis = hips().reduce(join).flatten();
        let head = (0..pose.len()).reduce(|a, b| if pose[b].translation.y > pose[a].translation.y { b } else { a });
        let tops = || (0..pose.len()).filter(|&joint| data.joints[joint].parent.is_none()).collect();
        let is_solved = |&joint: &usize| {
            let ends = |limb: &Limb| [Some(limb.joints.ankle), limb.joints.toe, limb.tie.map(|tie| tie.shin)];
            limbs.iter().flat_map(ends).flatten().any(|end| is_within(&data.joints, end, joint))
        };
        let in_leg = |&joint: &usize| {
            let below_tie =
                |limb: &Limb| limb.tie.is_some_and(|tie| tie.foot != joint) && limb.joints.toe == Some(joint);
            is_solved(&joint)
                && limbs.iter().any(|limb| is_within(&data.joints, joint, limb.joints.hip) || below_tie(limb))
        };
        let carriers: Vec<usize> = join(pelvis, head).map_or_else(tops, |carrier| vec![carrier]);
        let crown = arms::crown(&data, &limbs, &pose);
        let mut rig = Analysis {
            overhangs: Vec::new(),
            parents: data.joints.iter().map(|joint| joint.parent).collect(),
            rest: local_pose(&data.joints, None),
            solved: (0..pose.len()).filter(|joint| is_solved(joint) || carriers.contains(joint)).collect(),
            pelvis: pelvis.unwrap_or(limbs[0].joints.hip),
            bones: (0..pose.len()).filter(in_leg).map(|joint| Bone::new(joint, standing[joint], &limbs)).collect(),
            fitted: data.scale.is_none(),
            upper: Upper::new(&data, &limbs, arms, &pose, &placement),
            motions: Motions::new(kit, data.clips, motions),
            rotations: channels.iter().filter(|channel| channel.1 == Property::Rotation).count(),
            has_followers: limbs.iter().any(|limb| limb.tie.is_some() || limb.own != limb.joints),
            joint_count,
            clip_count,
            borrowed,
            warnings,
            channels,
            roles,
            limbs,
            carriers,
            placement,
            leg,
        };
        rig.overhangs = overhangs::find(&rig, &data.joints, crown);
        Ok(Self(Arc::new(rig)))
    }

    /// The built-in figure of a person, with a clip for every [`Role`] but the sideways and backward gaits, which it
    /// warps from its forward ones.
    pub fn mannequin() -> Self {
        static MANNEQUIN: OnceLock<Rig> = OnceLock::new();
        MANNEQUIN
            .get_or_init(|| {
                Self::new(RigData { borrow: Some(false), ..super::mannequin::data() })
                    .expect("the mannequin is a valid rig")
            })
            .clone()
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn is_mannequin(&self) -> bool {
        Arc::ptr_eq(&self.0, &Self::mannequin().0)
    }

    /// The number of joints in a pose.
    pub fn joint_count(&self) -> usize {
        self.0.joint_count
    }

    /// The number of clips.
    pub fn clip_count(&self) -> usize {
        self.0.clip_count
    }

    /// The legs as given, or as found: left before right, front before hind.
    pub fn legs(&self) -> impl Iterator<Item = LegJoints> {
        self.0.limbs.iter().map(|limb| limb.own)
    }

    /// A sentence for each thing that the analysis had to guess. What was given in the [`RigData`] is no guess.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.warnings.texts().map(|text| -> &str { text })
    }

    /// The rig's up, in its own space.
    pub fn up(&self) -> glam::Vec3 {
        (self.0.placement.rotation.conjugate() * Vec3::Y).into()
    }

    /// The way that the rig faces, in its own space.
    pub fn forward(&self) -> glam::Vec3 {
        (self.0.placement.rotation.conjugate() * Vec3::NEG_Z).into()
    }

    /// The rig's own clip that is played for a role.
    pub fn role(&self, role: Role) -> Option<usize> {
        self.0.roles[role as usize].filter(|&clip| clip < self.0.clip_count)
    }

    /// Whether the mannequin's clip is played for a role.
    pub fn borrows(&self, role: Role) -> bool {
        self.0.roles[role as usize].is_some_and(|motion| self.0.borrowed.contains(&motion))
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
        (clip < self.0.clip_count).then(|| &self.0.motions[clip])
    }
}

impl Analysis {
    /// From the rig's space to the model's, for a rig that is `size` times the analysed one.
    pub fn placement_at(&self, size: f32) -> Trs {
        Trs::new(self.placement.translation * size, self.placement.rotation, self.placement.scale * size)
    }

    /// Every joint in model space, a share of the way through a motion.
    #[inline(never)]
    fn pose_at(&self, motion: &Motion, share: f32) -> Vec<Trs> {
        let (first, second, share) = motion.frames_at(motion.duration * share);
        let values: Vec<Vec4> = first.iter().zip(second).map(|(a, b)| a.lerp(*b, share)).collect();
        let mut local = self.rest.clone();
        self.apply(&values, &mut local);
        skeleton::placed_pose(&self.motions.kit.joints, &local, &self.placement)
    }

    /// Sets a pose's channels from blended values.
    pub fn apply(&self, values: &[Vec4], pose: &mut [Trs]) {
        for (&(joint, property), &value) in self.channels.iter().zip(values) {
            skeleton::set(&mut pose[joint], property, value);
        }
    }
}

/// The properties that differ from the rest pose at any key. Exporters key every property of every joint.
fn channels(data: &RigData, limbs: &[Limb], humanoid: Option<&Humanoid>) -> Vec<(usize, Property)> {
    const PROPERTIES: [Property; 3] = [Property::Rotation, Property::Translation, Property::Scale];
    // Root motion is taken out at the top of the skeleton.
    let mut moved: Vec<_> = data.joints.iter().map(|joint| [joint.parent.is_none(), false, false]).collect();
    let differs = |joint: usize, property, value: &[f32]| {
        let rest = skeleton::get(&Trs::from_public(&data.joints[joint].rest), property);
        value
            .iter()
            .zip(rest.to_array())
            .any(|(value, part)| (value - part).abs() > 1e-5 * rest.length_squared().sqrt())
    };
    humanoid.inspect(|humanoid| humanoid.mark(limbs, &mut moved));
    for track in data.clips.iter().flat_map(|clip| &clip.tracks) {
        let moves = track.values.chunks(track.property.width()).any(|key| differs(track.joint, track.property, key));
        moved[track.joint][track.property as usize] |= moves;
    }
    let mut channels = Vec::new();
    for property in PROPERTIES {
        for joint in (0..moved.len()).filter(|&joint| moved[joint][property as usize]) {
            channels.push((joint, property));
        }
    }
    channels
}

/// Fills the roles that a humanoid has no clip for with the mannequin's, but for those that the user left empty.
fn borrow(
    data: &RigData,
    humanoid: &Humanoid,
    baker: &Baker,
    standing: &[Trs],
    motions: &mut Vec<Option<Motion>>,
    roles: &mut Roles,
) {
    let (mannequin, has_walk) = (Rig::mannequin(), roles[Role::Walk as usize].is_some());
    for role in Role::ALL {
        // The mannequin's variants of its walk would hide the rig's own.
        let is_variant = Role::GAITS.contains(&role) && !matches!(role, Role::Walk | Role::Run | Role::CrouchWalk);
        let is_open = roles[role as usize].is_none() && data.roles.iter().all(|given| given.0 != role);
        if let Some(clip) = mannequin.role(role).filter(|_| is_open && !(is_variant && has_walk)) {
            roles[role as usize] = Some(motions.len());
            motions.push(Some(humanoid.borrow(baker, standing, &mannequin.0, &mannequin.0.motions[clip])));
        }
    }
}

/// Fills the roles that the animator cannot do without.
fn make_do(data: &RigData, baker: &Baker, standing: &[Trs], motions: &mut Vec<Option<Motion>>, roles: &mut Roles) {
    let gait = roles[Role::Walk as usize].or(roles[Role::Run as usize]);
    let idle = *roles[Role::Idle as usize].get_or_insert_with(|| {
        motions.push(Some(roles::stand_in_idle(baker, standing, gait.and_then(|gait| data.clips.get(gait)))));
        motions.len() - 1
    });
    if gait.is_none() {
        roles[Role::Walk as usize] = Some(motions.len());
        motions.push(motions[idle].clone());
    }
    // A clip that was chosen as a gait but takes no steps gets a timetable too.
    for role in Role::GAITS {
        let motion = roles[role as usize].and_then(|clip| motions[clip].as_mut());
        if let Some(motion) = motion.filter(|motion| !motion.is_gait()) {
            *motion = roles::stand_in_walk(baker, motion);
        }
    }
}
