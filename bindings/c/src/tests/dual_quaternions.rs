//! Dual-quaternion skins, from the host's arrays to vertices and palettes.

use std::ptr::{null, null_mut};

use sinew::glam::{Mat4, Quat, Vec3};
use sinew::{DualQuaternion, Transform, WorldTransform};

use crate::support::*;
use crate::{assets::*, frames::*, meshes::*, objects::*, readback::*, rendering::*, skeletons::*, worlds::*};

fn array<T>(items: &[T]) -> SinewArray {
    SinewArray { data: items.as_ptr().cast(), count: items.len() as u32, stride: 0 }
}

fn sized<T>() -> u32 {
    size_of::<T>() as u32
}

#[test]
fn a_blended_skin_keeps_a_twisted_limbs_girth_by_each_vertexs_share() {
    let (names, twist) = ([c"elbow".as_ptr(), c"wrist".as_ptr()], Quat::from_rotation_x(120_f32.to_radians()));
    let rest = [Transform::IDENTITY, Transform::new(Vec3::ZERO, twist)].map(SinewTransform::from);
    let skeleton_desc = SinewSkeletonDesc {
        struct_size: sized::<SinewSkeletonDesc>(),
        name: c"twisted".as_ptr(),
        joint_names: array(&names),
        parents: array(&[-1, 0]),
        rest_pose: array(&rest),
        ..Default::default()
    };
    let shares = [0.0_f32, 0.5, 1.0];
    let mesh_desc = SinewMeshDesc {
        struct_size: sized::<SinewMeshDesc>(),
        name: c"sleeve".as_ptr(),
        positions: array(&[Vec3::Y; 3]),
        influences: 2,
        skin_joints: array(&names),
        inverse_binds: array(&[Mat4::IDENTITY; 2]),
        skin_indices: array(&[[0_u16, 1]; 3]),
        skin_weights: array(&[[0.5_f32; 2]; 3]),
        skinning: SINEW_SKINNING_BLENDED,
        skin_shares: array(&shares),
        ..Default::default()
    };
    let world_desc = SinewWorldDesc { struct_size: sized::<SinewWorldDesc>(), ..Default::default() };
    let (mut world, mut skeleton, mut mesh, mut object) = Default::default();
    let (mut positions, mut palette, mut read_back) =
        ([Vec3::ZERO; 3], [SinewDualQuaternion::default(); 2], [9.0_f32; 3]);
    let deform = SinewDeformDesc {
        struct_size: sized::<SinewDeformDesc>(),
        vertex_count: 3,
        positions: positions.as_mut_ptr().cast(),
        ..Default::default()
    };
    let mut info = SinewMeshInfo::default();
    // SAFETY: every pointer is to a live value or array of the stated size.
    let statuses = unsafe {
        for skinning in [SINEW_SKINNING_LINEAR, 7] {
            assert_ne!(sinew_mesh_create(&SinewMeshDesc { skinning, ..mesh_desc }, &mut mesh), SINEW_OK);
        }
        let no_shares = SinewArray { data: null(), count: 0, stride: 0 };
        assert_ne!(sinew_mesh_create(&SinewMeshDesc { skin_shares: no_shares, ..mesh_desc }, &mut mesh), SINEW_OK);
        [
            sinew_skeleton_create(&skeleton_desc, &mut skeleton),
            sinew_mesh_create(&mesh_desc, &mut mesh),
            sinew_world_create(&world_desc, &mut world),
            sinew_object_create(world, skeleton, &WorldTransform::IDENTITY.into(), &mut object),
            sinew_object_add_component(world, object, mesh),
            sinew_world_step(world, 0.0, None, null_mut()),
            sinew_object_deform(world, object, mesh, &deform),
            sinew_objects_get_dual_quaternions(world, &object, 1, 0, mesh, palette.as_mut_ptr(), 2, 0, null_mut()),
            sinew_mesh_get_info(mesh, &mut info, sized::<SinewMeshInfo>()),
            sinew_asset_get_array(mesh, SINEW_ARRAY_SKIN_SHARES, 0, 0, read_back.as_mut_ptr().cast(), 3, 0, null_mut()),
            sinew_world_destroy(world),
            sinew_asset_release(mesh),
            sinew_asset_release(skeleton),
        ]
    };
    assert_eq!(statuses, [SINEW_OK; 13]);
    assert_eq!((info.skinning, read_back), (SINEW_SKINNING_BLENDED, shares));
    assert!(Vec3::from(positions.map(Vec3::length)).abs_diff_eq(Vec3::new(0.5, 0.75, 1.0), 1e-5), "{positions:?}");
    assert!(DualQuaternion::from(palette[1]).transform_point(Vec3::Y).abs_diff_eq(twist * Vec3::Y, 1e-5));
}
