//! Cloth, from the host's arrays to interleaved vertices.

use sinew::glam::Vec3;

use super::host::*;
use crate::cloth::*;

#[test]
fn a_painted_and_split_cloth_falls_in_unreals_axes() {
    let crowd = Crowd::new(&Sources::new(7101), 1, crate::values::SINEW_AXES_UNREAL);
    let (world, object, axes) = (crowd.world, crowd.objects[0], crate::values::SINEW_AXES_UNREAL);
    let corners = [Vec3::ZERO, Vec3::Y, Vec3::X, Vec3::X + Vec3::Y].map(|corner| corner * 100.0);
    let desc = SinewMeshDesc {
        axes,
        name: c"awning".as_ptr(),
        positions: array(&corners),
        indices: array(&[0_u32, 1, 2, 2, 1, 3]),
        ..sized(|desc, size| unsafe { sinew_mesh_desc_init(desc, size) })
    };
    let mesh = one(|out| unsafe { sinew_mesh_create(&desc, out) });
    let json = r#"{"kind": "cloth", "version": 1, "name": "awning", "mesh": "awning", "max_edge": 0.08, "motion": {"damping": 5}}"#;
    let load = SinewLoadDesc {
        bytes: json.as_ptr().cast(),
        size: json.len() as u32,
        ..sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) })
    };
    let file = one(|out| unsafe { sinew_file_load(&load, out) });
    let plain = one(|out| unsafe { sinew_asset_find(file, c"cloth".as_ptr(), c"awning".as_ptr(), out) });
    let (limits, mut cloth) = ([0.0_f32, 0.0, 30.0, 30.0], NONE);
    let mut paint = |asset, count| unsafe {
        sinew_cloth_create_painted(asset, limits.as_ptr(), count, 0, null(), 0, 0, axes, &mut cloth)
    };
    assert!(paint(plain, 3) != SINEW_OK && message().contains("the mesh has 4 vertices"));
    assert_ne!(paint(mesh, 4), SINEW_OK);
    ok(paint(plain, 4));
    let shown = one(|out| unsafe { sinew_cloth_create_mesh(cloth, out) });
    let info: SinewMeshInfo = sized(|out, size| unsafe { sinew_mesh_get_info(shown, out, size) });
    let mut vertices = vec![[Vec3::ZERO; 2]; info.vertex_count as usize];
    let start: *mut Vec3 = vertices.as_mut_ptr().cast();
    let deform = SinewDeformDesc {
        vertex_count: info.vertex_count,
        positions: start.cast(),
        normals: start.wrapping_add(1).cast(),
        positions_stride: 24,
        normals_stride: 24,
        ..sized(|desc, size| unsafe { sinew_deform_desc_init(desc, size) })
    };
    crowd.refuses(SINEW_ERROR_NOT_FOUND, "awning", || unsafe { sinew_object_deform(world, object, cloth, &deform) });
    ok(sinew_object_add_component(world, object, cloth));
    (0..40).for_each(|_| step(world));
    ok(unsafe { sinew_object_deform(world, object, cloth, &deform) });
    assert!(vertices.len() > 256 && vertices.iter().all(|vertex| vertex[1].is_normalized()));
    assert!(vertices[1][0].abs_diff_eq(corners[1], 1e-3), "{:?}", vertices[1]);
    assert!((vertices[3][0].distance(corners[3]) - 30.0).abs() < 0.5 && vertices[3][0].z < -25.0, "{:?}", vertices[3]);
    [shown, cloth, file, mesh].into_iter().for_each(|asset| ok(sinew_asset_release(asset)));
}
