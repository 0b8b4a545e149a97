//! From a host's arrays to package bytes, and back.

use super::host::*;
use crate::cooking::*;

#[test]
fn arrays_cook_to_a_package_that_loads() {
    let (sources, axes) = (Sources::new(4_004), SINEW_AXES_UNREAL);
    let skeleton =
        describe_skeleton(&sources.skeleton, axes, |desc| one(|out| unsafe { sinew_skeleton_create(&desc, out) }));
    let steps = SinewCookDesc { speed: 2.0, ..sized(|desc, size| unsafe { sinew_cook_desc_init(desc, size) }) };
    let mut report = SinewCookInfo { notes: [0; 512] };
    let clip = describe_clip(&sources.clips[0], skeleton, axes, |desc| {
        let (desc, size) =
            (SinewClipDesc { encoding: SINEW_ENCODING_COMPACT, ..desc }, size_of::<SinewCookInfo>() as u32);
        let (backwards, mut none) = (SinewCookDesc { speed: -1.0, ..steps }, SinewAsset::default());
        let status = unsafe { sinew_clip_cook(&desc, &backwards, &mut none, &mut report, size) };
        fails(status, SINEW_ERROR_INVALID_ARGUMENT, "the speed is -1");
        one(|out| unsafe { sinew_clip_cook(&desc, &steps, out, &mut report, size) })
    });
    assert_eq!(unsafe { std::ffi::CStr::from_ptr(report.notes.as_ptr()) }, c"plays 2 times as fast");

    let name = sources.skeleton.name();
    let text = c(&format!(r#"{{"kind": "retargeter", "version": 1, "source": "{name}", "target": "{name}"}}"#));
    let (assets, documents) = ([clip], [SinewDocument { file: c"cooked_map.json".as_ptr(), text: text.as_ptr() }]);
    let defaults = sized(|desc, size| unsafe { sinew_package_desc_init(desc, size) });
    let package = SinewPackageDesc { assets: array(&assets), documents: array(&documents), ..defaults };
    let bytes = all(|bytes: *mut u8, room, size| unsafe { sinew_package_write(&package, bytes.cast(), room, size) });
    let hash = asset_hash(clip);
    [clip, skeleton].into_iter().for_each(|asset| ok(sinew_asset_release(asset)));

    let defaults = sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) });
    let load = SinewLoadDesc { bytes: bytes.as_ptr().cast(), size: bytes.len() as u32, ..defaults };
    let file = one(|out| unsafe { sinew_file_load(&load, out) });
    let find =
        |kind: &str, name: &str| one(|out| unsafe { sinew_asset_find(file, c(kind).as_ptr(), c(name).as_ptr(), out) });
    let loaded = find("clip", &sources.clips[0].name);
    let info: SinewClipInfo = sized(|info, size| unsafe { sinew_clip_get_info(loaded, info, size) });
    assert_eq!((asset_hash(loaded), info.encoding), (hash, SINEW_ENCODING_COMPACT));
    assert_ne!(find("retargeter", "cooked_map").bits, 0);
    ok(sinew_asset_release(file));
}

#[test]
fn a_clip_is_retargeted_as_it_cooks_and_saved_to_a_file() {
    let (sources, axes) = (Sources::new(4_005), SINEW_AXES_UNREAL);
    let skeleton =
        describe_skeleton(&sources.skeleton, axes, |desc| one(|out| unsafe { sinew_skeleton_create(&desc, out) }));
    let mut joints = sources.skeleton.joints().to_vec();
    joints.iter_mut().for_each(|joint| joint.rest.translation *= 2.0);
    let giant = sinew::Skeleton::new("cooked giant", joints, None).unwrap();
    let map = sinew::Retargeter::new("to giant", &sources.skeleton, &giant, &Default::default()).unwrap();
    let defaults = sized(|desc, size| unsafe { sinew_cook_desc_init(desc, size) });
    let steps = SinewCookDesc { retargeter: register(map).unwrap(), ..defaults };
    let clip = describe_clip(&sources.clips[0], skeleton, axes, |desc| {
        let (wrong, mut none) = (SinewCookDesc { retargeter: skeleton, ..steps }, SinewAsset::default());
        assert_ne!(unsafe { sinew_clip_cook(&desc, &wrong, &mut none, null_mut(), 0) }, 0);
        assert!(message().contains("steps.retargeter"));
        one(|out| unsafe { sinew_clip_cook(&desc, &steps, out, null_mut(), 0) })
    });

    let (assets, path) = ([clip], std::env::temp_dir().join(format!("sinew-giant-{}.sinew", std::process::id())));
    let defaults = sized(|desc, size| unsafe { sinew_package_desc_init(desc, size) });
    let package = SinewPackageDesc { assets: array(&assets), ..defaults };
    let save = |path: &std::path::Path| unsafe { sinew_package_save(&package, c(path.to_str().unwrap()).as_ptr()) };
    ok(save(&path));
    fails(save(&path.join("below a file.sinew")), SINEW_ERROR_IO, "cannot write it");
    let library = sinew::Library::new();
    library.load_package(&std::fs::read(&path).unwrap()).unwrap();
    std::fs::remove_file(&path).unwrap();
    assert_eq!(library.get::<sinew::Clip>(sources.clips[0].name.as_str()).unwrap().skeleton().name(), "cooked giant");
    [clip, steps.retargeter, skeleton].into_iter().for_each(|asset| ok(sinew_asset_release(asset)));
}
