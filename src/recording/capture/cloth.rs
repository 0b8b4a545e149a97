//! Cloth, whose vertices are recorded in every frame.

use crate::{Cloth, Object, Result, VertexBuffers};
use glam::Vec3;

use super::{MeshTable, Viewpoint};
use crate::recording::{CharacterFrame, Vertices, Worn};

pub(super) fn draped(
    view: &Viewpoint,
    object: Object,
    table: &mut MeshTable,
    state: &mut CharacterFrame,
) -> Result<()> {
    for cloth in view.world.components(object)?.iter().filter_map(|asset| asset.get::<Cloth>()) {
        let zeros = vec![Vec3::ZERO; cloth.mesh().vertex_count()];
        let mut vertices = Vertices { positions: zeros.clone(), normals: zeros };
        view.world.deform_cloth(
            object,
            cloth,
            &mut VertexBuffers::new(&mut vertices.positions, &mut vertices.normals),
        )?;
        vertices.positions.iter_mut().for_each(|position| *position = view.inward.vector(*position));
        vertices.normals.iter_mut().for_each(|normal| *normal = view.inward.direction(*normal));
        state.worn.push(Worn { mesh: table.fixed(cloth.mesh()), deformed: Some(vertices), ..Worn::default() });
    }
    Ok(())
}
