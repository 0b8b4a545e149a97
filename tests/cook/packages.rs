//! What goes into a package comes out, and anything else is refused.

use sinew::cook::Package;
use sinew::glam::{Mat4, Vec3};
use sinew::*;

use crate::rigs::*;

const HEADER: usize = 28;

fn assets() -> Vec<Asset> {
    let (skeleton, mut source) = (body(), sway(20, 30.0));
    source.curves.push(CurveTrack { name: "smile".into(), keys: Keys::linear(vec![0.0, 0.5], vec![0.0, 1.0]) });
    source.joints[9].scale = Some(Keys::linear(vec![0.0, 0.31], vec![Vec3::ONE, Vec3::splat(1.2)]));
    (source.cut, source.tags) = (Some(0.4), vec!["walk".into()]);
    let mut assets =
        vec![Asset::from(&skeleton), JointMask::from_branches("upper", &skeleton, &[("spine", 1.0)]).unwrap().into()];
    for encoding in [Encoding::Fast, Encoding::Compact] {
        source.name = encoding.to_string();
        assets.push(Clip::new(&skeleton, &source, &settings(encoding, 1e-4)).unwrap().into());
        let mut mesh = MeshSource::new(format!("{encoding} mesh"), Vec3::AXES.into(), vec![0, 1, 2]);
        mesh.binding = MeshBinding::Skinned {
            skin: Skin::new(vec!["head".into()], vec![Mat4::IDENTITY], 1, vec![0; 3], vec![1.0; 3]),
        };
        mesh.material.texture = Some(Texture::new("image/png", [7; 64]));
        assets.push(Mesh::new(mesh).unwrap().into());
    }
    assets
}

/// Makes the header vouch for a changed body.
fn reseal(bytes: &mut [u8]) {
    let (size, checksum) = (bytes.len() as u64, xxhash_rust::xxh3::xxh3_64(&bytes[HEADER..]));
    bytes[12..HEADER].copy_from_slice(&[size.to_le_bytes(), checksum.to_le_bytes()].concat());
}

fn refusal(bytes: &[u8]) -> Error {
    let library = Library::new();
    let error = library.load_package(bytes).unwrap_err();
    assert!(library.assets().is_empty());
    error
}

#[test]
fn assets_come_back_the_same_and_cook_to_the_same_bytes() {
    let (bytes, library) = (package_of(assets()), Library::new());
    let loaded = library.load_package(&bytes).unwrap();
    let identity = |assets: &[Asset]| assets.iter().map(|it| (it.to_string(), it.content_hash())).collect::<Vec<_>>();
    assert_eq!(identity(&loaded), identity(&assets()));
    assert!(package_of(assets()) == bytes && package_of(&loaded) == bytes);
    let clip = library.get::<Clip>("compact").unwrap();
    assert_eq!(
        (clip.cut_time(), clip.tags(), clip.curve("smile", 0.25)),
        (Some(0.4), &["walk".to_owned()][..], Some(0.5))
    );
    assert_eq!(Package::entries(&bytes).unwrap().iter().filter(|entry| entry.kind == "image").count(), 1);
}

#[test]
fn cut_off_corrupt_and_newer_packages_are_refused_with_the_reason() {
    let bytes = package_of(assets());
    (1..bytes.len()).for_each(|size| assert!(refusal(&bytes[..size]).message().contains("cut off"), "{size}"));
    let changed = |at: usize| {
        let mut bytes = bytes.clone();
        bytes[at] ^= 2;
        bytes
    };
    (20..bytes.len()).for_each(|at| assert!(refusal(&changed(at)).message().contains("checksum"), "{at}"));
    assert!(refusal(&changed(8)).message().contains("newer") && refusal(&changed(8)).kind() == ErrorKind::Unsupported);
    assert!(refusal(&changed(1)).message().contains("not a Sinew package"));
    assert!(refusal(&[&bytes[..], b"\n"].concat()).message().contains("corrupt"));
    for at in [HEADER + 4, HEADER + 4 + "skeleton".len()] {
        let mut newer = changed(at);
        reseal(&mut newer);
        assert!(refusal(&newer).message().contains("newer"));
    }
}

#[test]
fn garbled_content_under_a_good_checksum_never_panics() {
    let (bytes, mut loads) = (package_of(assets()), 0);
    for (at, garbage) in (HEADER..bytes.len()).flat_map(|at| [0x00, 0x7f, 0xff].map(|garbage| (at, garbage))) {
        let mut bytes = bytes.clone();
        bytes[at] = garbage;
        reseal(&mut bytes);
        let Ok(package) = Package::from_bytes(&bytes) else { continue };
        loads += 1;
        for clip in package.assets().iter().filter_map(|asset| asset.downcast::<Clip>().ok()) {
            let mut world = World::default();
            let object = world.create(clip.skeleton(), WorldTransform::IDENTITY).unwrap();
            world.set_layers(object, &[Layer::new(&clip)]).unwrap();
            [0.0, 0.21, 0.4, 100.0].into_iter().for_each(|seconds| world.step(seconds).unwrap());
            assert_eq!(clip.local_pose(clip.duration()).len(), 10);
        }
    }
    assert!(loads > 1000);
}

#[test]
fn authored_assets_find_names_in_other_packages() {
    let text = br#"{"kind": "retargeter", "version": 1, "source": "body", "target": "body"} // same to same"#;
    let mut package = Package::default();
    package.add_document(JsonDocument::parse("some/folder/same.json", text).unwrap());
    let (bytes, library) = (package.to_bytes().unwrap(), Library::new());
    assert!(refusal(&bytes).message().contains("source: there is no skeleton \"body\""));
    library.load_package(&package_of([body()])).and_then(|_| library.load_package(&bytes)).unwrap();
    assert_eq!(library.get::<Retargeter>("same").unwrap().source().name(), "body");
}

#[test]
fn a_failed_save_leaves_the_old_file_whole() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("failed_save");
    std::fs::create_dir_all(&folder).unwrap();
    let (path, mut package) = (folder.join("a.sinew"), Package::default());
    package.add(body());
    package.save(&path).unwrap();
    package.add(Skeleton::new("body", vec![Joint::new("other", None, Transform::IDENTITY)], None).unwrap());
    assert!(package.save(&path).unwrap_err().message().contains("two different assets called skeleton \"body\""));
    assert_eq!(Package::default().save(&folder).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(std::fs::read(&path).unwrap(), package_of([body()]));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_package_with_too_many_entries_is_neither_written_nor_read() {
    let (mut package, document) = (Package::default(), JsonDocument::parse("a.json", b"{}").unwrap());
    (0..limits::MAX_PACKAGE_DOCUMENTS).for_each(|_| package.add_document(document.clone()));
    let mut bytes = package.to_bytes().unwrap();
    package.add_document(document);
    assert_eq!(package.to_bytes().map(drop).unwrap_err().kind(), ErrorKind::LimitExceeded);

    bytes.extend_from_within(HEADER..);
    reseal(&mut bytes);
    assert!(refusal(&bytes).message().contains("more JSON documents than the limit"));
    // Zeros read as entries with no kind, name or content.
    bytes.truncate(HEADER);
    bytes.resize(HEADER + 24 * (limits::MAX_PACKAGE_ENTRIES + 1), 0);
    reseal(&mut bytes);
    assert!(refusal(&bytes).message().contains("more entries than the limit"));
}
