//! Everything that a frame shows, as triangles in the world.

use glam::{Mat4, Vec3};

use crate::recording::{Materials, Mesh, Posed, Recording, Tidy, Worn, matrix};

/// Shell fur is drawn as one solid coat, this far along the hairs.
const COAT_HEIGHT: f32 = 0.6;

pub(super) struct Triangle {
    pub positions: [Vec3; 3],
    pub normals: [Vec3; 3],
    /// Linear RGB.
    pub colors: [Vec3; 3],
    pub scenery: bool,
}

pub(super) fn at_frame(recording: &Recording, frame: usize) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    let mut add = |mesh: &Mesh, vertices: &[Vec3], place: Mat4, tint: Vec3, scenery: bool| {
        let positions: Vec<_> = vertices.iter().map(|&vertex| place.transform_point3(vertex)).collect();
        let (normals, color) = (mesh.unit_normals(&positions, &[]), recording.material_of(mesh).base_color);
        let paint = |vertex: usize| mesh.colors.get(vertex).map_or(color, |own| color * *own).truncate() * tint;
        triangles.extend(mesh.indices.chunks_exact(3).map(|corners| {
            let corners = [0, 1, 2].map(|corner| corners[corner] as usize);
            let [positions, normals] = [&positions, &normals].map(|values| corners.map(|vertex| values[vertex]));
            Triangle { positions, normals, colors: corners.map(paint), scenery }
        }));
    };
    for placed in &recording.level {
        let mesh = &recording.meshes[placed.mesh];
        add(mesh, &mesh.positions, matrix(&placed.transform), Vec3::ONE, true);
    }
    for (character, state) in recording.characters.iter().zip(&recording.frames[frame].characters) {
        let Some(state) = state else { continue };
        let (base, joints) = (matrix(&state.base), character.world_matrices(state));
        let tint = character.tint.unwrap_or(Vec3::ONE);
        for worn in &state.worn {
            let mesh = &recording.meshes[worn.mesh];
            if !worn.instances.is_empty() {
                for (index, instance) in worn.instances.iter().enumerate() {
                    let look = mesh.instance_looks.get(index).map_or(Vec3::ONE, |look| look.0);
                    add(mesh, &mesh.positions, base * matrix(instance), tint * look, false);
                }
            } else if let Some(cloth) = &worn.deformed {
                add(mesh, &cloth.positions, base, tint, false);
            } else {
                add(mesh, &posed(mesh, worn, base, &joints), Mat4::IDENTITY, tint, false);
            }
        }
    }
    triangles
}

/// A mesh's vertices in the world: tweened, morphed, and skinned linearly.
fn posed(mesh: &Mesh, worn: &Worn, base: Mat4, joints: &[Mat4]) -> Vec<Vec3> {
    let mut vertices = worn.tween.map_or_else(
        || mesh.positions.clone(),
        |tween| {
            let [from, to] = [tween.from, tween.to].map(|shape| &mesh.vertex_frames[shape].positions);
            from.iter().zip(to).map(|(from, &to)| from.lerp(to, tween.t)).collect()
        },
    );
    for (target, &weight) in mesh.morph_targets.iter().zip(&worn.morph_weights) {
        let offsets = target.vertices.iter().zip(&target.positions);
        offsets.for_each(|(&vertex, &offset)| vertices[vertex as usize] += offset * weight);
    }
    let bind = |(entry, &joint): (usize, &usize)| joints[joint] * mesh.inverse_bind(entry);
    let palette: Vec<_> = mesh.palette.iter().enumerate().map(bind).collect();
    for (vertex, weights) in vertices.iter_mut().zip(mesh.tidy_weights()) {
        let moved = |entry: u16| palette.get(usize::from(entry)).unwrap_or(&base).transform_point3(*vertex);
        *vertex = weights.iter().map(|&(entry, weight)| moved(entry) * weight).sum();
    }
    for (vertex, &tip) in vertices.iter_mut().zip(worn.shells.iter().flat_map(|shells| &shells.tips)) {
        *vertex += base.transform_vector3(tip) * COAT_HEIGHT;
    }
    vertices
}
