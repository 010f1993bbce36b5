//! The two passes of a frame.

use super::Renderer;
use crate::draw::{Batch, CASCADES, Style, Surface};
use crate::meshes::Mesh;
use crate::resources::Attachments;
use std::ops::Range;
use wgpu::{CommandEncoder, LoadOp, Operations, RenderPass, RenderPipeline, StoreOp, TextureView};

const OPAQUE: Range<u16> = 0..Surface::Translucent as u16;
const TRANSLUCENT: Range<u16> = OPAQUE.end..Surface::Water as u16 + 1;

impl Renderer {
    /// The cascades lie side by side in one texture.
    pub(super) fn shadow_pass(&self, encoder: &mut CommandEncoder) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(depth_attachment(&self.bindings.shadow_map.view, 1.0, StoreOp::Store)),
            ..Default::default()
        });
        let size = self.quality.shadow_size as f32;
        for cascade in 0..CASCADES {
            pass.set_viewport(cascade as f32 * size, 0.0, size, size, 0.0, 1.0);
            pass.set_bind_group(0, self.bindings.sun_view(cascade), &[]);
            self.draw_batches(&mut pass, &self.pipelines.shadows, Batch::shadow(cascade), OPAQUE);
        }
    }

    pub(super) fn picture_pass(&self, encoder: &mut CommandEncoder, attachments: &Attachments, canvas: &TextureView) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &attachments.colour.view,
                depth_slice: None,
                resolve_target: Some(canvas),
                ops: Operations { load: LoadOp::Clear(wgpu::Color::BLACK), store: StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(depth_attachment(&attachments.depth.view, 0.0, StoreOp::Discard)),
            ..Default::default()
        });
        pass.set_bind_group(0, self.bindings.camera_view(), &[]);
        pass.set_bind_group(1, &self.bindings.shadows, &[]);
        self.draw_batches(&mut pass, &self.pipelines.surfaces, Batch::PICTURE, OPAQUE);

        // After the opaque surfaces, so that only the sky that shows is shaded.
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);

        self.draw_sheer(&mut pass);
        self.draw_batches(&mut pass, &self.pipelines.surfaces, Batch::PICTURE, TRANSLUCENT);
        if self.line_count > 0 {
            pass.set_vertex_buffer(0, self.lines.slice());
            for pipeline in &self.pipelines.lines {
                pass.set_pipeline(pipeline);
                pass.draw(0..4, 0..self.line_count);
            }
        }
    }

    fn draw_batches(&self, pass: &mut RenderPass, pipelines: &[RenderPipeline], in_pass: u16, surfaces: Range<u16>) {
        let mut bound = None;
        pass.set_vertex_buffer(0, self.instances.slice());
        for batch in &self.batches {
            if batch.passes & in_pass == 0 || !surfaces.contains(&batch.surface) {
                continue;
            }
            let Some(mesh) = self.meshes.get(batch.mesh) else { continue };
            let pipeline = if mesh.alpha_mode == Style::OPAQUE {
                &pipelines[usize::from(batch.surface)]
            } else {
                let see_through = self.pipelines.see_through(&self.gpu, &self.bindings);
                if in_pass == Batch::PICTURE { &see_through.cut_out } else { &see_through.shadow }
            };
            if bound.replace(pipeline) != Some(pipeline) {
                pass.set_pipeline(pipeline);
            }
            self.draw_batch(pass, batch, mesh);
        }
    }

    /// What `draw_batches` cut away from blended skins.
    fn draw_sheer(&self, pass: &mut RenderPass) {
        for batch in self.batches.iter().filter(|batch| batch.passes & Batch::PICTURE != 0) {
            if let Some(mesh) = self.meshes.get(batch.mesh).filter(|mesh| mesh.alpha_mode == Style::BLEND) {
                pass.set_pipeline(&self.pipelines.see_through(&self.gpu, &self.bindings).sheer);
                self.draw_batch(pass, batch, mesh);
            }
        }
    }

    fn draw_batch(&self, pass: &mut RenderPass, batch: &Batch, mesh: &Mesh) {
        if batch.surface == Surface::Skinned as u16 {
            let Some(skin) = &mesh.skin else { return };
            pass.set_vertex_buffer(2, skin.slice(..));
            pass.set_bind_group(2, self.meshes.material(mesh), &[]);
        }
        pass.set_vertex_buffer(1, mesh.vertices.slice(..));
        pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..mesh.index_count, 0, batch.first_instance..batch.first_instance + batch.instances);
    }
}

fn depth_attachment(view: &TextureView, clear: f32, store: StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(Operations { load: LoadOp::Clear(clear), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
