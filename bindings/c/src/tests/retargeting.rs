//! Retargeting through the ABI, baked and live.

use std::ptr::null_mut;

use sinew::glam::{Quat, Vec3};
use sinew::{Clip, ClipSettings, ClipSource, Joint, JointTrack, RotationKeys, Skeleton, Transform, WorldTransform};

use crate::support::*;
use crate::{assets::*, clips::*, frames::*, layers::*, loading::*, objects::*, poses::*, retargeting::*, worlds::*};

#[test]
fn a_json_retargeter_bakes_a_clip_and_drives_a_double() {
    let tail = |name, length: f32| {
        let link = Transform::from_translation(Vec3::Y * length);
        Skeleton::new(name, vec![Joint::new("base", None, link), Joint::new("tip", Some(0), link)], None).unwrap()
    };
    let (short, long, bend) = (tail("short tail", 1.0), tail("long tail", 2.0), Quat::from_rotation_z(1.0));
    let mut source = ClipSource::new("wag");
    source.joints.push(JointTrack { rotation: Some(RotationKeys::linear(vec![0.0], [bend])), ..Default::default() });
    let clip = register(Clip::new(&short, &source, &ClipSettings::default()).unwrap()).unwrap();
    let skeletons = [short, long].map(|skeleton| register(skeleton).unwrap());
    let json =
        br#"{"kind": "retargeter", "version": 1, "name": "tails", "source": "short tail", "target": "long tail"}"#;
    let (mut world_desc, mut layer, mut info) = Default::default();
    let mut load = SinewLoadDesc::default();
    let (mut file, mut retargeter, mut baked, mut world) = Default::default();
    let (mut objects, mut map, mut tip) = ([SinewObject::default(); 2], [9; 2], SinewWorldTransform::default());
    let (base, mut pose) = (WorldTransform::IDENTITY.into(), [SinewTransform::default(); 2]);
    // SAFETY: every pointer is to a live local of the size given.
    let statuses = unsafe {
        [
            sinew_load_desc_init(&mut load, size_of::<SinewLoadDesc>() as u32),
            sinew_file_load(&SinewLoadDesc { bytes: json.as_ptr().cast(), size: json.len() as u32, ..load }, &mut file),
            sinew_asset_find(file, c"retargeter".as_ptr(), c"tails".as_ptr(), &mut retargeter),
            sinew_retargeter_get_info(retargeter, &mut info, size_of::<SinewRetargeterInfo>() as u32),
            sinew_retargeter_get_map(retargeter, map.as_mut_ptr(), 2, 0, null_mut()),
            sinew_clip_retarget(clip, retargeter, 1e-4, 0.03, &mut baked),
            sinew_clip_sample_pose(baked, 0.0, 0, pose.as_mut_ptr(), 2, 0, null_mut()),
            sinew_world_desc_init(&mut world_desc, size_of::<SinewWorldDesc>() as u32),
            sinew_world_create(&world_desc, &mut world),
            sinew_object_create(world, skeletons[0], &base, &mut objects[0]),
            sinew_object_create(world, skeletons[1], &base, &mut objects[1]),
            sinew_layer_init(&mut layer, clip),
            sinew_object_set_layers(world, objects[0], &layer, 1, 0),
            sinew_object_attach_to_base(world, objects[1], objects[0], &base),
            sinew_object_add_component(world, objects[1], retargeter),
            sinew_world_step(world, 0.1, None, null_mut()),
            sinew_objects_locate_joint(world, &objects[1], 1, 0, 1, &mut tip, 0),
            sinew_world_destroy(world),
        ]
    };
    assert_eq!(statuses, [0; 18]);
    assert_eq!((info.scale, map), (2.0, [0, 1]));
    assert!(Transform::from(pose[0]).rotation.abs_diff_eq(bend, 1e-5));
    assert!(WorldTransform::from(tip).position.as_vec3().abs_diff_eq(2.0 * (Vec3::Y + bend * Vec3::Y), 1e-5));
    assert!([baked, file, clip, skeletons[0], skeletons[1]].into_iter().all(|asset| sinew_asset_release(asset) == 0));
}
