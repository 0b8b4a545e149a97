//! Cloth
//!
//! A cloth is loaded as JSON of the kind "cloth" and added as a component. Draw its mesh with the vertices that
//! `sinew_object_deform` gives for the cloth itself. The curve "cloth_weight" blends them with the skinned ones.

use sinew::Cloth;

use crate::support::*;

/// Gives the mesh to draw a cloth with, which you release: its render mesh, or else the simulated one after any
/// splitting. It always has normals. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_cloth_create_mesh(cloth: SinewAsset, out_mesh: *mut SinewAsset) -> SinewStatus {
    guard(|| {
        let (cloth, out) = (asset_of::<Cloth>("cloth", cloth)?, Out::new("out_mesh", out_mesh)?);
        // Under the name of the mesh that it was split from, it would be found in that one's place.
        let mut source = cloth.mesh().source().clone();
        source.name = format!("{}/cloth", sinew::AssetType::name(&*cloth));
        out.set(register(sinew::Mesh::new(source)?)?)
    })
}

/// Makes a copy of a cloth with limits from your arrays, which you release. Each array is empty, which keeps what the
/// JSON says, or has lengths in the unit of `axes`, a SINEW_AXES_*: one for each vertex of the simulated
/// mesh before any splitting. A maximum distance of 0 pins a vertex. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_cloth_create_painted(
    cloth: SinewAsset,
    max_distances: *const f32,
    max_distance_count: u32,
    max_distances_stride: u32,
    backstops: *const f32,
    backstop_count: u32,
    backstops_stride: u32,
    axes: u32,
    out_cloth: *mut SinewAsset,
) -> SinewStatus {
    guard(|| {
        let (cloth, out) = (asset_of::<Cloth>("cloth", cloth)?, Out::new("out_cloth", out_cloth)?);
        let inward = crate::values::axes("axes", axes)?.inward();
        let lengths = |input: Input<f32>| input.iter().map(|length| inward.length(length)).collect::<Vec<_>>();
        let max_distances =
            lengths(Input::new("max_distances", max_distances, max_distance_count, max_distances_stride)?);
        let backstops = lengths(Input::new("backstops", backstops, backstop_count, backstops_stride)?);
        out.set(register(cloth.painted(&max_distances, &backstops)?)?)
    })
}
