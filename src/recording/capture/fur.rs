//! Feathers and shells, as a recording holds them.

use crate::{AssetType, FeatherInstance, Fur, Object, Result, ShellOffset, Transform};
use glam::{Quat, Vec3, Vec4};

use super::{MeshTable, Viewpoint};
use crate::recording::{CharacterFrame, Material, Mesh, Shells, Worn};

/// A leaf's outline: how far along, the share of its width there, and its shade.
const OUTLINE: [(f32, f32, f32); 3] = [(0.0, 0.3, 0.55), (0.45, 1.0, 0.85), (0.8, 0.78, 1.1)];

/// Adds an object's feathers and shells.
pub(super) fn worn(view: &Viewpoint, object: Object, table: &mut MeshTable, state: &mut CharacterFrame) -> Result<()> {
    let world = view.world;
    for fur in world.components(object)?.iter().filter_map(|asset| asset.get::<Fur>()) {
        let skin = table.bound(fur.mesh(), &*world.skeleton(object)?)?;
        if !fur.feather_roots().is_empty() {
            let mut feathers = vec![FeatherInstance::default(); fur.feather_roots().len()];
            world.feathers(object, fur, &mut feathers)?;
            feathers.iter_mut().for_each(|feather| *feather = feather.converted(&view.inward));
            let place = |feather: &FeatherInstance| Transform {
                translation: feather.position.into(),
                rotation: Quat::from_array(feather.rotation),
                scale: Vec3::splat(feather.length),
            };
            let mesh = table.made_for(fur.content_hash(), |table| card(fur, skin, table));
            state.worn.push(Worn { mesh, instances: feathers.iter().map(place).collect(), ..Worn::default() });
        }
        if fur.shell_count() > 0 {
            let mut offsets = vec![ShellOffset::default(); fur.mesh().vertex_count()];
            world.shell_offsets(object, fur, &mut offsets)?;
            let shells = Shells {
                count: fur.shell_count(),
                tips: offsets.iter().map(|it| it.converted(&view.inward).tip.into()).collect(),
            };
            state.worn.push(Worn { mesh: skin, shells: Some(shells), ..Worn::default() });
        }
    }
    Ok(())
}

/// One feather, which takes its colour from the skin at its root.
fn card(fur: &Fur, skin: usize, table: &mut MeshTable) -> Mesh {
    let of_skin = table.meshes[skin].material.map_or_else(Material::default, |index| table.materials[index].clone());
    table.materials.push(Material { double_sided: true, alpha_cutoff: None, ..of_skin });
    let edges = OUTLINE.iter().flat_map(|&(z, width, shade)| [-0.5, 0.5].map(|x| (x * width, z, shade)));
    let points: Vec<_> = edges.chain([(0.0, 1.0, 1.3)]).collect();
    let tint = |root: &crate::FeatherRoot| Vec4::from(root.color).truncate() * (0.82 + 0.3 * root.random);
    Mesh {
        name: fur.name().into(),
        positions: points.iter().map(|&(x, z, _)| Vec3::new(x * fur.feather_width(), 0.0, z)).collect(),
        normals: points.iter().map(|&(x, z, _)| Vec3::new(0.5 * x, 1.0, 0.3 * z).normalize()).collect(),
        colors: points.iter().map(|&(.., shade)| Vec3::splat(shade / 1.3).extend(1.0)).collect(),
        // For the GLB, which has no looks.
        uvs: vec![fur.feather_roots()[0].uv.into(); points.len()],
        indices: vec![0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5, 4, 6, 5],
        instance_looks: fur.feather_roots().iter().map(|root| (1.3 * tint(root), root.uv.into())).collect(),
        material: Some(table.materials.len() - 1),
        ..Mesh::default()
    }
}
