//! The one call that loads every kind of file.

use sinew::cook::Package;

use super::host::*;
use super::synthetic;

fn defaults() -> SinewLoadDesc {
    sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) })
}

fn in_memory(bytes: &[u8]) -> SinewLoadDesc {
    SinewLoadDesc { bytes: bytes.as_ptr().cast(), size: bytes.len() as u32, ..defaults() }
}

fn list(file: SinewAsset, kind: &std::ffi::CStr) -> Vec<SinewAsset> {
    all(|items, room, out| unsafe { sinew_assets_list(file, kind.as_ptr(), items, room, 0, out) })
}

#[cfg(feature = "import")]
const BVH: &[u8] =
    b"HIERARCHY ROOT Hips { OFFSET 0 90 0 CHANNELS 3 Zrotation Xrotation Yrotation End Site { OFFSET 0 10 0 } }
MOTION\nFrames: 3\nFrame Time: 0.5\n0 0 0\n10 20 30\n";

#[test]
#[cfg(feature = "import")]
fn a_file_in_memory_owns_its_contents() {
    let desc = SinewLoadDesc { name: c"take".as_ptr(), prefix: c"memory/".as_ptr(), unit: 0.01, ..in_memory(BVH) };
    let file = one(|out| unsafe { sinew_file_load(&desc, out) });
    let info: SinewFileInfo = sized(|out, size| unsafe { sinew_file_get_info(file, out, size) });
    assert_eq!((info.unit, info.unit_guessed, info.frame_rate), (0.01, 0, 2.0));
    assert!((0..info.warning_count).any(|index| asset_text(file, SINEW_TEXT_WARNING, index).contains('3')));
    let find =
        |file, name: &std::ffi::CStr, out| unsafe { sinew_asset_find(file, c"clip".as_ptr(), name.as_ptr(), out) };
    let clip = one(|out| find(NONE, c"memory/take", out));
    assert_eq!((list(file, c"clip"), asset_text(clip, SINEW_TEXT_KIND, 0)), (vec![clip], "clip".into()));
    fails(
        find(file, c"memory/tako", &mut SinewAsset::default()),
        SINEW_ERROR_NOT_FOUND,
        "did you mean \"memory/take\"",
    );
    ok(sinew_asset_release(list(file, c"skeleton")[0]));
    ok(sinew_asset_release(file));
    fails(sinew_asset_release(clip), SINEW_ERROR_INVALID_HANDLE, "stale");
    fails(find(NONE, c"memory/take", &mut SinewAsset::default()), SINEW_ERROR_NOT_FOUND, "no clip");
}

#[test]
fn a_package_loads_and_every_cut_of_it_is_refused() {
    let (skeleton, mut package) = (synthetic::skeleton(JOINTS, 20), Package::default());
    let clip = synthetic::clip(&skeleton, 20);
    package.add(&skeleton);
    package.add(&clip);
    let (bytes, mut out) = (package.to_bytes().unwrap(), NONE);
    for size in (0..bytes.len()).step_by(97) {
        assert_ne!(unsafe { sinew_file_load(&in_memory(&bytes[..size]), &mut out) }, SINEW_OK);
    }
    fails(
        unsafe { sinew_asset_find(NONE, c"skeleton".as_ptr(), c"rig20".as_ptr(), &mut out) },
        SINEW_ERROR_NOT_FOUND,
        "rig20",
    );
    let file = one(|out| unsafe { sinew_file_load(&in_memory(&bytes), out) });
    assert_eq!(asset_hash(list(file, c"clip")[0]), sinew::AssetType::content_hash(&*clip));
    ok(sinew_asset_release(file));
}

#[test]
#[cfg(feature = "import")]
fn each_faulty_file_gets_its_own_readers_message() {
    let mut out = NONE;
    for (bytes, status, words) in [
        (&b""[..], SINEW_ERROR_INVALID_DATA, "empty"),
        (b"\x89PNG\r\n", SINEW_ERROR_INVALID_DATA, "not glTF"),
        (b"glTF\x02\0\0\0\xff\0\0\0", SINEW_ERROR_INVALID_DATA, "desc.bytes"),
        (&BVH[..40], SINEW_ERROR_INVALID_DATA, "desc.bytes"),
        (
            b"// A comment\n{\"kind\": \"grph\", \"version\": 1, \"asset\": 1}",
            SINEW_ERROR_NOT_FOUND,
            "kind of asset \"grph\"",
        ),
        (b"{\"kind\": \"graph\"\n\"version\": 1}", SINEW_ERROR_INVALID_DATA, "desc.bytes:2"),
    ] {
        fails(unsafe { sinew_file_load(&in_memory(bytes), &mut out) }, status, words);
    }
    let missing = SinewLoadDesc { path: c"no/such.glb".as_ptr(), ..defaults() };
    fails(unsafe { sinew_file_load(&missing, &mut out) }, SINEW_ERROR_IO, "no/such.glb");
    fails(unsafe { sinew_file_load(&defaults(), &mut out) }, SINEW_ERROR_INVALID_ARGUMENT, "exactly one of");
    assert_eq!(out, NONE);
    let gltf = br#"{"asset": {"version": "2.0"}, "nodes": [{"name": "kind", "extras": {"kind": 1}}]}"#;
    let file = one(|out| unsafe { sinew_file_load(&in_memory(gltf), out) });
    assert_eq!(asset_text(list(file, c"skeleton")[0], SINEW_TEXT_JOINT, 0), "kind");
    ok(sinew_asset_release(file));
}

#[test]
#[cfg(feature = "import")]
fn real_files_give_the_assets_that_rust_imports() {
    let Some(data) = super::common::data_dir() else { return };
    for name in ["gltf/khronos/Fox.glb", "gltf/khronos/SimpleSkin.gltf", "bvh/accad-male1/Male1_A1_Stand.bvh"] {
        let (path, options) = (data.join(name), sinew::import::Options::default());
        let expected = sinew::import::load(&path, &options).unwrap().assets(&Default::default()).unwrap();
        let path = c(path.to_str().unwrap());
        let file = one(|out| unsafe { sinew_file_load(&SinewLoadDesc { path: path.as_ptr(), ..defaults() }, out) });
        let assets = all(|items, room, out| unsafe { sinew_assets_list(file, null(), items, room, 0, out) });
        assert!(assets.into_iter().map(asset_hash).eq(expected.iter().map(sinew::Asset::content_hash)), "{name}");
        ok(sinew_asset_release(file));
    }
}

#[test]
#[cfg(feature = "import")]
fn a_model_reads_outside_its_folder_only_if_the_descriptor_allows_it() {
    let root = std::env::temp_dir().join(format!("sinew-outside-{}", std::process::id()));
    let gltf = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "../points.bin", "byteLength": 36}]}"#;
    std::fs::create_dir_all(root.join("model")).unwrap();
    std::fs::write(root.join("points.bin"), [0; 36]).and(std::fs::write(root.join("model/far.gltf"), gltf)).unwrap();
    let path = std::ffi::CString::new(root.join("model/far.gltf").to_str().unwrap()).unwrap();
    let desc = SinewLoadDesc { path: path.as_ptr(), ..defaults() };
    fails(unsafe { sinew_file_load(&desc, &mut SinewAsset::default()) }, SINEW_ERROR_UNSUPPORTED, "outside");
    let file = one(|out| unsafe { sinew_file_load(&SinewLoadDesc { allow_outside_files: 1, ..desc }, out) });
    ok(sinew_asset_release(file));
    std::fs::remove_dir_all(root).unwrap();
}
