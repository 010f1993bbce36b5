//! Reads Bevy's animation: a graph's clips as keys, and which of them are playing.

use bevy_animation::animation_curves::AnimatableProperty;
use bevy_animation::graph::{
    AnimationGraph, AnimationGraphHandle, AnimationMask, AnimationNodeIndex, AnimationNodeType,
};
use bevy_animation::{AnimationClip, AnimationPlayer, AnimationTargetId, animated_field};
use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use surefoot::footing::{Clip, Playing, Property, Track};

/// Bevy's curves do not show their keys, so they are sampled this often a second, up to `MOST_SAMPLES` times a clip.
const SAMPLE_RATE: f32 = 60.0;
const MOST_SAMPLES: f32 = 1800.0;
/// The share of its length at which a finished clip is held. At its very end, footing would take it to have looped.
const CLIP_END: f32 = 0.9999;

/// A clip, and its node in a graph.
pub(super) type ClipNode = (AnimationNodeIndex, AssetId<AnimationClip>);

#[derive(SystemParam)]
pub(crate) struct Animations<'w, 's> {
    players: Query<'w, 's, (&'static AnimationPlayer, &'static AnimationGraphHandle)>,
    graphs: Option<Res<'w, Assets<AnimationGraph>>>,
    clips: Option<Res<'w, Assets<AnimationClip>>>,
}

impl Animations<'_, '_> {
    fn graph(&self, player: Option<Entity>) -> Option<(&AnimationPlayer, &AnimationGraph)> {
        let (player, graph) = self.players.get(player?).ok()?;
        Some((player, self.graphs.as_ref()?.get(&graph.0)?))
    }

    fn clip(&self, id: AssetId<AnimationClip>) -> Option<&AnimationClip> {
        self.clips.as_ref()?.get(id)
    }

    /// A player's clips, or none until all have loaded.
    pub(super) fn clips(&self, player: Option<Entity>) -> impl Iterator<Item = ClipNode> {
        fn nodes(graph: &AnimationGraph) -> impl Iterator<Item = ClipNode> {
            graph.nodes().filter_map(|node| match &graph.get(node)?.node_type {
                AnimationNodeType::Clip(clip) => Some((node, clip.id())),
                _ => None,
            })
        }
        let graph = self.graph(player).map(|(_, graph)| graph);
        graph.filter(|graph| nodes(graph).all(|(_, id)| self.clip(id).is_some())).into_iter().flat_map(nodes)
    }

    /// `targets` has each joint's.
    pub(super) fn sample(&self, id: AssetId<AnimationClip>, targets: &[Option<AnimationTargetId>]) -> Clip {
        let Some(clip) = self.clip(id) else { return Clip::default() };
        let steps = (clip.duration() * SAMPLE_RATE).ceil().clamp(1.0, MOST_SAMPLES);
        let times: Vec<_> = (0..=steps as u32).map(|step| clip.duration() * (step as f32 / steps)).collect();
        let mut tracks = Vec::new();
        for (joint, target) in targets.iter().enumerate().filter_map(|(joint, target)| Some((joint, (*target)?))) {
            let curves = [
                (Property::Translation, keys(clip, animated_field!(Transform::translation), target, &times)),
                (Property::Rotation, keys(clip, animated_field!(Transform::rotation), target, &times)),
                (Property::Scale, keys(clip, animated_field!(Transform::scale), target, &times)),
            ];
            let track =
                |(property, values): (Property, Option<_>)| Some(Track::new(joint, property, times.clone(), values?));
            tracks.extend(curves.into_iter().filter_map(track));
        }
        Clip::new("", tracks)
    }

    /// Lists the clips that pose a leg, each with its share of the pose. `leg` has the targets of that leg's joints.
    pub(super) fn playing(
        &self,
        player: Option<Entity>,
        clips: &[ClipNode],
        leg: &[AnimationTargetId],
        out: &mut Vec<Playing>,
    ) {
        if let Some((player, graph)) = self.graph(player) {
            Blender { animations: self, player, graph, clips, leg }.gather(graph.root, 0, out);
        }
    }
}

fn keys<P, const N: usize>(
    clip: &AnimationClip,
    property: P,
    target: AnimationTargetId,
    times: &[f32],
) -> Option<Vec<f32>>
where
    P: AnimatableProperty<Property: Into<[f32; N]>> + Clone,
{
    let key = |&time: &f32| clip.sample_clamped(property.clone(), target, time).map(Into::into);
    times.iter().map(key).collect::<Option<Vec<[f32; N]>>>().map(Vec::into_flattened)
}

/// Weighs clips as Bevy does.
struct Blender<'a> {
    animations: &'a Animations<'a, 'a>,
    player: &'a AnimationPlayer,
    graph: &'a AnimationGraph,
    clips: &'a [ClipNode],
    leg: &'a [AnimationTargetId],
}

impl Blender<'_> {
    /// Adds the clips under a node, with weights that add up to the node's own.
    fn gather(&self, index: AnimationNodeIndex, mask: AnimationMask, out: &mut Vec<Playing>) {
        let Some(node) = self.graph.get(index).filter(|node| node.weight > 0.0) else { return };
        let (mask, first) = (mask | node.mask, out.len());
        let children = self.graph.graph.neighbors(index);
        match node.node_type {
            AnimationNodeType::Clip(_) => return out.extend(self.clip(index, mask, node.weight)),
            AnimationNodeType::Blend => children.for_each(|child| self.gather(child, mask, out)),
            // The first child is the pose, and the others are offsets from it.
            AnimationNodeType::Add => children.min().into_iter().for_each(|child| self.gather(child, mask, out)),
        }
        let total: f32 = out[first..].iter().map(|clip| clip.weight).sum();
        out[first..].iter_mut().for_each(|clip| clip.weight *= node.weight / total);
    }

    fn clip(&self, node: AnimationNodeIndex, mask: AnimationMask, weight: f32) -> Option<Playing> {
        let active = self.player.animation(node).filter(|active| active.weight() > 0.0)?;
        let index = self.clips.iter().position(|&(other, _)| other == node)?;
        let clip = self.animations.clip(self.clips[index].1)?;
        let moves = |target: &AnimationTargetId| {
            clip.curves_for_target(*target).is_some()
                && self.graph.mask_groups.get(target).is_none_or(|groups| groups & mask == 0)
        };
        let time = active.seek_time().min(clip.duration() * CLIP_END);
        self.leg.iter().any(moves).then(|| Playing::new(index, time, active.weight() * weight))
    }
}
