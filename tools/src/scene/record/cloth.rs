//! Cloth, whose vertices are recorded in every frame.

use glam::Vec3;
use sinew::{Cloth, Object, Result, VertexBuffers};

use super::MeshTable;
use crate::recording::{CharacterFrame, Vertices, Worn};
use crate::scene::Stage;

pub(super) fn draped(stage: &Stage, object: Object, table: &mut MeshTable, state: &mut CharacterFrame) -> Result<()> {
    for cloth in stage.world.components(object)?.iter().filter_map(|asset| asset.get::<Cloth>()) {
        let zeros = vec![Vec3::ZERO; cloth.mesh().vertex_count()];
        let mut vertices = Vertices { positions: zeros.clone(), normals: zeros };
        stage.world.deform_cloth(
            object,
            cloth,
            &mut VertexBuffers::new(&mut vertices.positions, &mut vertices.normals),
        )?;
        state.worn.push(Worn { mesh: table.fixed(cloth.mesh()), deformed: Some(vertices), ..Worn::default() });
    }
    Ok(())
}
