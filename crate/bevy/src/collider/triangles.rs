//! Reads the geometry of a Bevy `Mesh`.

use bevy_math::{I16Vec4, Vec3};
use bevy_mesh::{Indices, Mesh, MeshAccessError, PrimitiveTopology, VertexAttributeValues};

use crate::report::Refusal;

fn unreadable(error: MeshAccessError) -> Refusal {
    match error {
        MeshAccessError::ExtractedToRenderWorld => {
            "the mesh's data has gone to the renderer: give its asset_usage RenderAssetUsages::MAIN_WORLD too".into()
        }
        other => other.into(),
    }
}

pub(crate) fn positions(mesh: &Mesh) -> Result<Vec<[f32; 3]>, Refusal> {
    match (mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?, mesh.final_aabb) {
        (None, _) => Ok(Vec::new()),
        (Some(VertexAttributeValues::Float32x3(positions)), _) => Ok(positions.clone()),
        (Some(VertexAttributeValues::Snorm16x4(compressed)), Some(bounds)) => {
            let (centre, half) = (Vec3::from(bounds.max + bounds.min) / 2.0, Vec3::from(bounds.max - bounds.min) / 2.0);
            let share = |&position| I16Vec4::from_array(position).truncate().as_vec3() / f32::from(i16::MAX);
            Ok(compressed.iter().map(|position| (centre + half * share(position)).to_array()).collect())
        }
        _ => Err("the mesh's positions must be Float32x3, or compressed by Bevy".into()),
    }
}

/// Lines and points have none.
pub(super) fn triangles(mesh: &Mesh, vertex_count: usize) -> Result<Vec<[u32; 3]>, Refusal> {
    let (indices, restart): (Vec<u32>, u32) = match mesh.try_indices_option().map_err(unreadable)? {
        Some(Indices::U16(indices)) => (indices.iter().map(|&index| index.into()).collect(), u16::MAX.into()),
        Some(Indices::U32(indices)) => (indices.clone(), u32::MAX),
        None => ((0..vertex_count as u32).collect(), u32::MAX),
    };
    // Every other triangle of a strip is listed the other way round.
    let wound = |(n, corners): (usize, &[u32])| [corners[n % 2], corners[1 - n % 2], corners[2]];
    Ok(match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => {
            indices.split(|&index| index == restart).flat_map(|strip| strip.windows(3).enumerate().map(wound)).collect()
        }
        _ => Vec::new(),
    })
}
