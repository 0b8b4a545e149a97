//! Draws debug lines over the scene.

use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{ImmediateMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;
use sinew::{DebugLine, Result, World};

use crate::convert::vector3;

pub struct Lines {
    mesh: Gd<ImmediateMesh>,
    lines: Vec<DebugLine>,
}

impl Lines {
    /// Adds the node that shows them.
    pub fn new(parent: &mut Node) -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        for flag in [Flags::ALBEDO_FROM_VERTEX_COLOR, Flags::SRGB_VERTEX_COLOR, Flags::DISABLE_DEPTH_TEST] {
            material.set_flag(flag, true);
        }
        let (mesh, mut node) = (ImmediateMesh::new_gd(), MeshInstance3D::new_alloc());
        node.set_mesh(&mesh);
        node.set_material_override(&material);
        node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        node.set_as_top_level(true);
        parent.add_child_ex(&node).internal(InternalMode::BACK).done();
        Self { mesh, lines: Vec::new() }
    }

    pub fn draw(&mut self, world: &World, overlays: u32) -> Result<()> {
        self.mesh.clear_surfaces();
        self.lines.clear();
        if overlays != 0 {
            world.objects().try_for_each(|object| world.debug_lines(object, overlays, &mut self.lines))?;
        }
        if self.lines.is_empty() {
            return Ok(());
        }
        self.mesh.surface_begin(PrimitiveType::LINES);
        for line in &self.lines {
            let [_, red, green, blue] = line.color.to_be_bytes();
            self.mesh.surface_set_color(Color::from_rgba8(red, green, blue, u8::MAX));
            self.mesh.surface_add_vertex(vector3(line.from.as_vec3()));
            self.mesh.surface_add_vertex(vector3(line.to.as_vec3()));
        }
        self.mesh.surface_end();
        Ok(())
    }
}
