//! The meshes of a dropped rig, checked and made ready to draw.

use super::models::Model;
use super::shading::{BODY_CREASE, Shaded, smooth};
use crate::Error;
use crate::draw::{SkinVertex, Style};
use crate::error::require;
use glam::Mat4;

/// The opacity from which a blended surface hides what is behind it, so that most of it needs no sorting.
const NEARLY_OPAQUE: f32 = 0.95;

/// One material's triangles, in the bind pose.
#[derive(Clone, Copy)]
pub(crate) struct SkinMesh<'a> {
    pub positions: &'a [f32],
    pub indices: &'a [u32],
    /// Four for each vertex, as are the weights and the sRGB colours with their opacity.
    pub joints: &'a [u16],
    pub weights: &'a [f32],
    pub colours: &'a [u8],
    /// Two for each vertex, or none.
    pub uvs: &'a [f32],
    /// Four bytes each, in rows of `width`, or none.
    pub texels: &'a [u8],
    pub width: u32,
    /// The alpha mode and a mask's cutoff, then the wraps and `nearest`, in the codes of [`Style`].
    pub style: &'a [f32],
}

#[derive(Default)]
pub(super) struct Skin {
    inverse_binds: Vec<Mat4>,
    meshes: Vec<Shaded>,
    revision: u32,
}

impl Skin {
    /// Turns a pose's joints into the matrices that move the skin. `None` if it is for another skeleton.
    pub fn dress(&self, joints: &mut [Mat4]) -> Option<Model<'_>> {
        for (joint, inverse_bind) in joints.iter_mut().zip(&self.inverse_binds) {
            *joint *= *inverse_bind;
        }
        let fits = !self.meshes.is_empty() && self.inverse_binds.len() == joints.len();
        fits.then_some(Model::Skin(&self.meshes, self.revision))
    }

    pub fn clear(&mut self) {
        *self = Self { revision: self.revision + 1, ..Self::default() };
    }

    pub fn begin(&mut self, inverse_binds: &[f32]) -> Result<(), Error> {
        let (matrices, rest) = inverse_binds.as_chunks();
        require(rest.is_empty() && is_finite(inverse_binds), "inverseBinds", "16 finite numbers for each joint")?;
        self.clear();
        self.inverse_binds = matrices.iter().map(Mat4::from_cols_array).collect();
        Ok(())
    }

    pub fn add(&mut self, mesh: SkinMesh) -> Result<(), Error> {
        mesh.validate(self.inverse_binds.len())?;
        let code = |index: usize| mesh.style[index] as u8;
        let style = Style { alpha_mode: code(0), wraps: [code(2), code(3)], nearest: code(4) };
        let cutoff = if style.alpha_mode == Style::BLEND { NEARLY_OPAQUE } else { mesh.style[1] };
        let vertex = |index: usize| SkinVertex {
            joints: mesh.joints.as_chunks().0[index],
            weights: mesh.weights.as_chunks::<4>().0[index].map(|weight| (weight * 255.0 + 0.5) as u8),
            colour: [0, 1, 2, 3].map(|channel| if channel < 3 { mesh.colours[4 * index + channel] } else { 0 }),
            uv: mesh.uvs.as_chunks().0.get(index).copied().unwrap_or_default(),
            alpha: [f32::from(mesh.colours[4 * index + 3]) / 255.0, cutoff],
        };
        let positions = mesh.positions.as_chunks().0;
        let skin: Vec<_> = (0..positions.len()).map(vertex).collect();
        let height = (mesh.texels.len() / 4).checked_div(mesh.width as usize).unwrap_or(0) as u32;
        self.meshes.push(Shaded {
            texture_size: [mesh.width, height],
            texels: mesh.texels.to_vec(),
            style,
            ..smooth(positions, mesh.indices.as_chunks().0, &skin, BODY_CREASE)
        });
        self.revision += 1;
        Ok(())
    }
}

impl SkinMesh<'_> {
    fn validate(&self, joint_count: usize) -> Result<(), Error> {
        let count = self.positions.len() / 3;
        require(
            self.positions.len() == 3 * count && is_finite(self.positions),
            "positions",
            "3 finite numbers a vertex",
        )?;
        let whole = self.indices.len().is_multiple_of(3) && self.indices.iter().all(|&index| (index as usize) < count);
        require(whole, "indices", "3 for each triangle, below the count of vertices")?;
        let known = self.joints.len() == 4 * count && self.joints.iter().all(|&joint| usize::from(joint) < joint_count);
        require(known, "joints", "4 a vertex, below the count of joints")?;
        require(self.weights.len() == 4 * count && is_finite(self.weights), "weights", "4 finite numbers a vertex")?;
        require(self.colours.len() == 4 * count, "colors", "4 bytes a vertex")?;
        require(self.uvs.is_empty() || self.uvs.len() == 2 * count, "uvs", "2 numbers a vertex, or none")?;
        require(self.style.len() == 5 && is_finite(self.style), "style", "5 finite numbers")?;
        let row = (self.width as usize).saturating_mul(4);
        require(self.texels.len().is_multiple_of(row), "texels", "whole rows of 4 bytes a texel")
    }
}

fn is_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}
