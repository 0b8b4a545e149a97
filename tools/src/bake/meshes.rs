//! Meshes, materials and textures.

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::buffer::Usage;
use super::{Baker, Shared};
use crate::recording::{Materials, Mesh, MorphTarget, Offsets, Tidy, Vertices};

impl Baker<'_> {
    /// A mesh whose targets are its morph targets followed by its vertex frames.
    pub(super) fn posed_mesh(&mut self, index: usize, tint: Option<Vec3>, skinned: bool) -> Value {
        let mesh = &self.recording.meshes[index];
        self.once(Shared::Mesh { mesh: index, skinned, tint: tint.map(bits) }, |baker| {
            let primitive =
                baker.once(Shared::Geometry { mesh: index, skinned }, |baker| baker.geometry(mesh, skinned));
            let morphs = mesh.morph_targets.iter().map(|target| target.name.clone());
            let names = morphs.chain((0..mesh.vertex_frames.len()).map(|frame| format!("frame {frame}")));
            baker.mesh(mesh, primitive, tint, names.collect())
        })
    }

    /// A mesh that has the first of `shapes` at rest, and each later one as a target.
    pub(super) fn deformed_mesh(&mut self, mesh: &Mesh, tint: Option<Vec3>, shapes: &[&Vertices]) -> Value {
        let rest = shapes[0];
        let normals = mesh.unit_normals(&rest.positions, &rest.normals);
        let mut primitive = self.primitive(mesh, &rest.positions, &normals);
        if shapes.len() > 1 {
            let targets = shapes[1..].iter().map(|shape| self.whole_target(mesh, shape, &rest.positions, &normals));
            primitive["targets"] = targets.collect();
        }
        self.mesh(mesh, primitive, tint, Vec::new())
    }

    fn mesh(&mut self, mesh: &Mesh, mut primitive: Value, tint: Option<Vec3>, target_names: Vec<String>) -> Value {
        primitive["material"] = self.material(mesh, tint);
        let mut item = json!({ "name": mesh.name, "primitives": [primitive] });
        if !target_names.is_empty() {
            item["extras"] = json!({ "targetNames": target_names });
        }
        self.push("meshes", item).into()
    }

    fn geometry(&mut self, mesh: &Mesh, skinned: bool) -> Value {
        let normals =
            if mesh.normals.is_empty() { Vec::new() } else { mesh.unit_normals(&mesh.positions, &mesh.normals) };
        let mut primitive = self.primitive(mesh, &mesh.positions, &normals);
        if skinned {
            self.weight_sets(mesh, &mut primitive["attributes"]);
        }
        let mut targets: Vec<Value> =
            mesh.morph_targets.iter().map(|target| self.sparse_target(mesh, target)).collect();
        targets
            .extend(mesh.vertex_frames.iter().map(|shape| self.whole_target(mesh, shape, &mesh.positions, &normals)));
        if !targets.is_empty() {
            primitive["targets"] = Value::Array(targets);
        }
        primitive
    }

    fn primitive(&mut self, mesh: &Mesh, positions: &[Vec3], normals: &[Vec3]) -> Value {
        let colors: Vec<Vec4> = mesh.colors.iter().map(|color| color.clamp(Vec4::ZERO, Vec4::ONE)).collect();
        let mut attributes = json!({});
        for (name, values, width, usage) in [
            ("POSITION", bytemuck::cast_slice::<_, f32>(positions), 3, Usage::Positions),
            ("NORMAL", bytemuck::cast_slice(normals), 3, Usage::Attribute),
            ("TEXCOORD_0", bytemuck::cast_slice(&mesh.uvs), 2, Usage::Attribute),
            ("COLOR_0", bytemuck::cast_slice(&colors), 4, Usage::Attribute),
        ] {
            if !values.is_empty() {
                attributes[name] = self.buffer.floats(values, width, usage).into();
            }
        }
        json!({ "attributes": attributes, "indices": self.buffer.indices(&mesh.indices) })
    }

    fn weight_sets(&mut self, mesh: &Mesh, attributes: &mut Value) {
        let vertices = mesh.tidy_weights();
        for set in 0..vertices.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4) {
            let (joints, weights): (Vec<u16>, Vec<f32>) = vertices
                .iter()
                .flat_map(|pairs| (set * 4..set * 4 + 4).map(|index| pairs.get(index).copied().unwrap_or_default()))
                .unzip();
            attributes[format!("JOINTS_{set}")] = self.buffer.joints(&joints).into();
            attributes[format!("WEIGHTS_{set}")] = self.buffer.floats(&weights, 4, Usage::Attribute).into();
        }
    }

    fn sparse_target(&mut self, mesh: &Mesh, target: &MorphTarget) -> Value {
        let offsets = target.offsets();
        let vertices: Vec<u32> = offsets.keys().copied().collect();
        let mut attribute = |which: usize, usage| {
            let values: Vec<f32> = offsets.values().flat_map(|offset| offset[which].to_array()).collect();
            self.buffer.sparse(mesh.positions.len(), &vertices, &values, 3, usage)
        };
        let mut item = json!({ "POSITION": attribute(0, Usage::Positions) });
        // Some readers take an attribute that only some targets have for a whole shape, so all have it or none.
        let any_normals = mesh.morph_targets.iter().any(|target| !target.normals.is_empty());
        if !mesh.normals.is_empty() && (any_normals || !mesh.vertex_frames.is_empty()) {
            item["NORMAL"] = attribute(1, Usage::Attribute).into();
        }
        item
    }

    fn whole_target(&mut self, mesh: &Mesh, shape: &Vertices, rest_positions: &[Vec3], rest_normals: &[Vec3]) -> Value {
        let mut offsets = |shape: &[Vec3], rest: &[Vec3], usage| {
            let values: Vec<f32> =
                shape.iter().zip(rest).flat_map(|(shape, rest)| (*shape - *rest).to_array()).collect();
            self.buffer.floats(&values, 3, usage)
        };
        let mut item = json!({ "POSITION": offsets(&shape.positions, rest_positions, Usage::Positions) });
        if !rest_normals.is_empty() {
            let normals = mesh.unit_normals(&shape.positions, &shape.normals);
            item["NORMAL"] = offsets(&normals, rest_normals, Usage::Attribute).into();
        }
        item
    }

    fn material(&mut self, mesh: &Mesh, tint: Option<Vec3>) -> Value {
        let material = self.recording.material_of(mesh);
        let key =
            Shared::Material { material: mesh.material, textured: material.texture.is_some(), tint: tint.map(bits) };
        self.once(key, |baker| {
            let color = (material.base_color * tint.unwrap_or(Vec3::ONE).extend(1.0)).clamp(Vec4::ZERO, Vec4::ONE);
            let mut surface =
                json!({ "baseColorFactor": color.to_array(), "metallicFactor": 0, "roughnessFactor": 0.7 });
            if let Some(texture) = material.texture {
                surface["baseColorTexture"] = json!({ "index": baker.texture(texture) });
            }
            let mut item = json!({ "pbrMetallicRoughness": surface, "doubleSided": material.double_sided });
            if let Some(cutoff) = material.alpha_cutoff {
                item["alphaMode"] = "MASK".into();
                item["alphaCutoff"] = cutoff.max(0.0).into();
            }
            baker.push("materials", item).into()
        })
    }

    fn texture(&mut self, index: usize) -> Value {
        let texture = &self.recording.textures[index];
        self.once(Shared::Texture(index), |baker| {
            let view = baker.buffer.view(texture.bytes.iter().copied(), Usage::Other);
            let image = baker.push("images", json!({ "bufferView": view, "mimeType": texture.media_type() }));
            baker.push("textures", json!({ "source": image })).into()
        })
    }
}

fn bits(tint: Vec3) -> [u32; 3] {
    tint.to_array().map(f32::to_bits)
}
