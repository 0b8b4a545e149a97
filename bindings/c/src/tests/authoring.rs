//! What an editor asks of a model: its meshes, colliders, a creature rig and a clip's pace.

use std::ffi::CStr;

use super::common;
use super::host::*;
use crate::authoring::*;

fn load(desc: impl FnOnce(SinewLoadDesc) -> SinewLoadDesc) -> SinewAsset {
    let desc = desc(sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) }));
    one(|out| unsafe { sinew_file_load(&desc, out) })
}

/// Loads the JSON that a call gives, and returns the file.
fn load_proposal(call: impl Fn(*mut c_char, u32, *mut u32) -> SinewStatus) -> SinewAsset {
    let json = all(call);
    load(|desc| SinewLoadDesc { bytes: json.as_ptr().cast(), size: json.len() as u32 - 1, ..desc })
}

fn listed(file: SinewAsset, kind: &CStr) -> Vec<SinewAsset> {
    all(|items, room, count| unsafe { sinew_assets_list(file, kind.as_ptr(), items, room, 0, count) })
}

#[test]
fn a_horse_is_given_colliders_and_a_rig() {
    let Some(data) = common::data_dir() else { return };
    let path = c(data.join("gltf/characters/mesh2motion_horse.glb").to_str().unwrap());
    // The second model's name starts with the first one's.
    let [file, foal] = [c"mare", c"mare/foal"]
        .map(|name| load(|desc| SinewLoadDesc { path: path.as_ptr(), name: name.as_ptr(), ..desc }));
    let list = |name: &CStr, items, room, count| unsafe {
        sinew_model_list_meshes(NONE, name.as_ptr(), items, room, 0, count)
    };
    let meshes = all(|items, room, count| list(c"mare", items, room, count));
    assert!(!meshes.is_empty() && meshes == listed(file, c"mesh"));
    fails(list(c"mair", null_mut(), 0, &mut 0), SINEW_ERROR_NOT_FOUND, "mair");

    let skeleton = listed(file, c"skeleton")[0];
    let parts = [SinewFitPart { joint: c"head".as_ptr(), pieces: 2, ..Default::default() }];
    let defaults = sized(|desc, size| unsafe { sinew_fit_desc_init(desc, size) });
    let fit =
        SinewFitDesc { name: c"hide".as_ptr(), skeleton, meshes: array(&meshes), parts: array(&parts), ..defaults };
    let colliders = load_proposal(|json, room, size| unsafe { sinew_colliders_fit(&fit, json, room, size) });
    let fitted = asset_of::<sinew::Colliders>("colliders", listed(colliders, c"colliders")[0]).ok().unwrap();
    assert_eq!(fitted.shape_count(), 2);
    let loose = SinewFitDesc { coverage: 2.0, ..fit };
    fails(unsafe { sinew_colliders_fit(&loose, null_mut(), 0, &mut 0) }, SINEW_ERROR_INVALID_ARGUMENT, "coverage");

    let rigs = load_proposal(|json, room, size| unsafe { sinew_creature_rig_propose(skeleton, json, room, size) });
    let rig = listed(rigs, c"creature_rig")[0];
    let walk = one(|out| unsafe { sinew_asset_find(file, c"clip".as_ptr(), c"Walk".as_ptr(), out) });
    let [metres, centimetres]: [SinewVec3; 2] = [SINEW_AXES_GLTF, SINEW_AXES_UNREAL]
        .map(|axes| one(|out| unsafe { sinew_creature_rig_get_clip_velocity(rig, walk, axes, out) }));
    assert!(metres.z > 0.3 && (centimetres.x - 100.0 * metres.z).abs() < 0.01, "{metres:?}, {centimetres:?}");
    [file, foal, colliders, rigs].into_iter().for_each(|file| ok(sinew_asset_release(file)));
}
