use sinew::recording::Recording;
use sinew::*;

use crate::capturing::worm_in;

#[test]
fn a_file_reads_back_as_it_was_written() {
    let recording = worm_in(Axes::Gltf, 0.0);
    let bytes = recording.to_bytes().unwrap();
    assert!(Recording::recognizes(&bytes) && !cook::Package::recognizes(&bytes));
    assert_eq!(format!("{:?}", Recording::from_bytes(&bytes).unwrap()), format!("{recording:?}"));
}

#[test]
fn a_damaged_file_is_refused_with_the_cause() {
    let bytes = worm_in(Axes::Gltf, 0.0).to_bytes().unwrap();
    let with = |index: usize, byte: u8| [&bytes[..index], &[byte], &bytes[index + 1..]].concat();
    let cases = [
        (Vec::new(), "is empty"),
        (b"{\"kind\": \"graph\"}".to_vec(), "not a Sinew recording"),
        (bytes[..bytes.len() / 2].to_vec(), "cut off"),
        (with(8, 2), "newer than this library"),
        (with(6, b'\n'), "line ends"),
        (with(500, !bytes[500]), "checksum"),
    ];
    for (damaged, cause) in cases {
        let message = Recording::from_bytes(&damaged).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_body_that_is_wrong_under_a_right_checksum_is_refused_or_sound() {
    let mut recording = worm_in(Axes::Gltf, 0.0);
    recording.frames.truncate(1);
    let (bytes, mut random, mut refused) = (recording.to_bytes().unwrap(), Random::new(3), 0);
    for _ in 0..300 {
        let mut damaged = bytes.clone();
        for _ in 0..4 {
            damaged[28 + random.below(bytes.len() - 28)] = [0xff, 0x7f, 0][random.below(3)];
        }
        let checksum = xxhash_rust::xxh3::xxh3_64(&damaged[28..]);
        damaged[20..28].copy_from_slice(&checksum.to_le_bytes());
        match Recording::from_bytes(&damaged) {
            Ok(read) => read.check().unwrap(),
            Err(error) => refused += usize::from(!error.to_string().contains("checksum")),
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn a_save_that_fails_leaves_the_earlier_file() {
    let (path, mut recording) =
        (std::env::temp_dir().join(format!("sinew-{}.sinewrec", std::process::id())), worm_in(Axes::Gltf, 0.0));
    recording.save(&path).unwrap();
    let (saved, elsewhere) = (recording.to_bytes().unwrap(), recording.save(path.join("below")).unwrap_err());
    recording.frames.clear();
    assert!(recording.save(&path).unwrap_err().to_string().contains("no frames") && elsewhere.kind() == ErrorKind::Io);
    assert!(std::fs::read(&path).unwrap() == saved);
    std::fs::remove_file(path).unwrap();
}

#[test]
fn a_small_file_cannot_stand_for_a_huge_recording() {
    use sinew::recording::{Character, Frame, Joint, Recording};
    let with_joints = |count: usize| Recording {
        fps: 30.0,
        characters: vec![Character { joints: vec![Joint::default(); count], ..Character::default() }],
        frames: vec![Frame::default(); 10_000],
        ..Recording::default()
    };
    let absent = Recording::from_bytes(&with_joints(10_000).to_bytes().unwrap()).map(drop).unwrap_err();
    assert!(absent.message().starts_with("it expands to too many joints in all frames"), "{absent}");
    let error = with_joints(sinew::limits::MAX_JOINTS + 1).check().unwrap_err();
    assert_eq!(error.kind(), sinew::ErrorKind::LimitExceeded);
}
