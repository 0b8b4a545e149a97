use sinew::WorldTransform;
use sinew::recording::Recording;

use super::host::*;
use crate::recording::*;

#[test]
fn a_stretch_of_a_game_is_recorded_and_calls_out_of_turn_are_refused() {
    let crowd = Crowd::new(&Sources::new(21), 5, SINEW_AXES_UNREAL);
    let (world, hero) = (crowd.world, crowd.objects[4]);
    let defaults = sized(|desc, size| unsafe { sinew_recording_desc_init(desc, size) });
    let desc = SinewRecordingDesc { title: c"Ambush".as_ptr(), untracked_count: 2, ..defaults };
    unsafe {
        fails(sinew_recording_capture(world, DT), SINEW_ERROR_WRONG_PHASE, "no recording has begun");
        fails(
            sinew_recording_begin(world, &SinewRecordingDesc { fps: 0.0, ..desc }),
            SINEW_ERROR_INVALID_ARGUMENT,
            "fps",
        );
        ok(sinew_recording_begin(world, &desc));
        fails(sinew_recording_begin(world, &desc), SINEW_ERROR_WRONG_PHASE, "under way");
        fails(sinew_recording_write(world, null_mut(), 0, &mut 0), SINEW_ERROR_INVALID_DATA, "no frames");
        fails(sinew_recording_capture(world, f32::NAN), SINEW_ERROR_INVALID_ARGUMENT, "dt");
        ok(sinew_recording_add_object(world, hero, c"hero".as_ptr(), 1));
        ok(sinew_recording_add_scenery(world, crowd.mesh, &WorldTransform::IDENTITY.into()));
        ok(sinew_recording_add_note(world, hero, c"spotted".as_ptr()));
    }
    for _ in 0..61 {
        step(world);
        ok(sinew_recording_capture(world, DT));
    }
    let bytes: Vec<u8> = all(|to: *mut u8, room, out| unsafe { sinew_recording_write(world, to.cast(), room, out) });
    let recording = Recording::from_bytes(&bytes).unwrap();
    assert_eq!((recording.title.as_str(), recording.frames.len(), recording.level.len()), ("Ambush", 31, 1));
    assert_eq!(
        (recording.characters.len(), recording.characters[0].name.as_str(), recording.follow),
        (3, "hero", Some(0))
    );
    assert_eq!(recording.frames[0].events[0].text, "spotted");
    assert_eq!(recording.frames[30].character(0).map(|it| (it.joints.len(), it.worn.len())), Some((JOINTS, 1)));

    let path = std::env::temp_dir().join(format!("sinew-c-{}.sinewrec", std::process::id()));
    ok(unsafe { sinew_recording_save(world, c(path.to_str().unwrap()).as_ptr()) });
    assert!(std::fs::read(&path).unwrap() == bytes);
    std::fs::remove_file(path).unwrap();
    ok(sinew_recording_end(world));
    fails(sinew_recording_capture(world, DT), SINEW_ERROR_WRONG_PHASE, "no recording has begun");
}
