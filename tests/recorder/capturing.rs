use sinew::glam::{DVec3, Quat, Vec3};
use sinew::recording::{Recorder, RecorderSettings, Recording, Subject};
use sinew::*;

use crate::standard::Standard;
use crate::{synthetic, worm};

const DT: f32 = 1.0 / 60.0;

fn recorder(change: impl FnOnce(&mut RecorderSettings)) -> Recorder {
    let mut settings = RecorderSettings::default();
    change(&mut settings);
    Recorder::new(settings).unwrap()
}

fn at(x: f64) -> WorldTransform {
    WorldTransform::new(DVec3::X * x, Quat::IDENTITY)
}

/// Half a second of a feathered worm that turns, in a world of these axes.
pub fn worm_in(axes: Axes, x: f64) -> Recording {
    let (library, mut recorder) = (worm::library(worm::skin(SkinningMethod::Linear)), recorder(|_| {}));
    let mut world = World::new(WorldSettings::default().with_axes(axes));
    let place = WorldTransform { rotation: Quat::from_rotation_y(0.5), ..at(x) };
    let object = world.create(&library.get("worm").unwrap(), axes.outward().world_transform(place)).unwrap();
    world.add_component(object, library.get::<Mesh>("skin").unwrap()).unwrap();
    world.add_component(object, worm::load(&library, r#""feathers": {"count": 50}, "shells": {}"#).unwrap()).unwrap();
    world.set_layers(object, &[Layer::new(&library.get("wriggle").unwrap()).at(1.8)]).unwrap();
    for _ in 0..31 {
        world.step(DT).unwrap();
        let hash = world.state_hash();
        recorder.capture(&world, DT).unwrap();
        assert_eq!(world.state_hash(), hash);
    }
    recorder.finish()
}

#[test]
fn poses_fur_lines_events_and_decisions_are_kept_alike_in_any_axes_and_far_out() {
    let points = |recording: &Recording| -> Vec<Vec3> {
        let frame = &recording.frames[15];
        let state = frame.character(0).unwrap();
        let placed = std::iter::once(&state.base).chain(&state.joints).chain(&state.worn[1].instances);
        let tips = state.worn[2].shells.iter().flat_map(|shells| shells.tips.iter().copied());
        placed
            .map(|it| it.transform_point(Vec3::new(1.0, 2.0, 3.0)))
            .chain(tips)
            .chain(frame.lines.iter().map(|line| line.to))
            .collect()
    };
    let plain = worm_in(Axes::Gltf, 0.0);
    assert_eq!((plain.frames.len(), plain.frames[15].character(0).unwrap().worn[1].instances.len()), (16, 50));
    assert!(plain.frames[15].lines.len() > 10 && plain.frames[15].decisions[0].text.contains("wriggle"));
    assert_eq!(plain.frames.iter().flat_map(|frame| &frame.events).filter(|it| it.text.contains("looped")).count(), 1);
    for axes in [Axes::Unity, Axes::Unreal] {
        let other = worm_in(axes, 1e5);
        assert!(other.note.contains("100000") && points(&other).len() == points(&plain).len(), "{}", other.note);
        assert!(points(&other).iter().zip(points(&plain)).all(|(a, b)| a.abs_diff_eq(b, 1e-3)), "{axes:?}");
    }
}

#[test]
fn cloth_is_kept_as_it_hangs_in_any_axes() {
    let [plain, unreal] = [Axes::Gltf, Axes::Unreal].map(|axes| {
        let (cloth, mut recorder) =
            (Standard::new(2, true, WorldSettings::default().with_axes(axes)).unwrap(), recorder(|_| {}));
        recorder.capture(&cloth.world, DT).unwrap();
        recorder.finish().frames[0].character(0).unwrap().worn[0].deformed.clone().unwrap().positions
    });
    assert!(plain.len() == 1024 && plain.iter().zip(unreal).all(|(a, b)| a.abs_diff_eq(b, 1e-4)));
}

#[test]
fn frames_are_evenly_spaced_at_any_rate_and_only_the_latest_are_kept() {
    for steps in [[1.0 / 144.0; 2], [0.1; 2], [0.004, 0.031]] {
        let (mut world, mut recorder, mut time) = (World::default(), recorder(|it| it.seconds = 2.0), 0.0);
        let clock = world.create_prop(at(0.0)).unwrap();
        recorder.capture(&world, 0.0).unwrap();
        for &dt in steps.iter().cycle() {
            time += f64::from(dt);
            world.set_base(clock, at(time)).unwrap();
            world.step(dt).unwrap();
            recorder.capture(&world, dt).unwrap();
            if time > 5.0 {
                break;
            }
        }
        let recording = recorder.recording();
        assert!(recording.frames.len() == 61 && recording.note.contains("The first 3."), "{}", recording.note);
        for (index, frame) in recording.frames.iter().enumerate() {
            let late = frame.character(0).unwrap().base.translation.x - (time as f32 - 2.0 + index as f32 / 30.0);
            assert!(late.abs() < steps[1] + 0.034, "frame {index} is {late} s off with {steps:?}");
        }
    }
}

#[test]
fn a_long_game_with_short_lived_objects_stays_within_its_memory() {
    let (mut world, mut recorder) = (World::default(), recorder(|it| it.max_bytes = 100_000));
    let skeleton = synthetic::skeleton(20, 1);
    for _ in 0..500 {
        let object = world.create(&skeleton, at(0.0)).unwrap();
        world.step(DT).unwrap();
        recorder.capture(&world, 1.0 / 30.0).unwrap();
        world.destroy(object).unwrap();
    }
    let recording = recorder.finish();
    assert!(recording.characters.len() < 100 && recording.frames.len() > 5, "{}", recording.characters.len());
    assert!(recording.to_bytes().unwrap().len() < 150_000);
    assert!(recording.frames.iter().all(|frame| frame.characters.iter().flatten().count() == 1));
}

#[test]
fn tracked_objects_bring_what_they_carry_and_outlast_a_reload_and_a_shift_of_the_origin() {
    let (mut world, mut recorder) = (World::default(), recorder(|it| it.untracked = 0));
    let (old, new) = (synthetic::skeleton(5, 1), synthetic::skeleton(8, 1));
    let [_bystander, sword] = [0.0; 2].map(|x| world.create_prop(at(x)).unwrap());
    let hero = world.create(&old, at(3.0)).unwrap();
    world.attach(sword, hero, Attachment::Base { offset: at(1.0) }).unwrap();
    let mut subject = Subject::new("hero");
    subject.followed = true;
    recorder.track(&world, hero, subject).unwrap();
    recorder.capture(&world, 0.0).unwrap();
    world.replace_assets(&[(old.into(), new.into())]).unwrap();
    world.shift_origin(DVec3::X * 500.0).unwrap();
    recorder.note(hero, "reloaded");
    recorder.capture(&world, 1.0 / 30.0).unwrap();

    let recording = recorder.finish();
    recording.check().unwrap();
    let cast: Vec<_> = recording.characters.iter().map(|it| (it.name.as_str(), it.joints.len())).collect();
    assert_eq!((cast, recording.follow), (vec![("hero", 5), ("prop 1", 1), ("hero", 8)], Some(2)));
    let last = &recording.frames[1];
    assert_eq!([0, 1, 2].map(|it| last.character(it).map(|it| it.base.translation.x)), [None, Some(4.0), Some(3.0)]);
    assert_eq!(last.events[0].text, "reloaded");
}

#[test]
#[cfg(feature = "scenery")]
fn solids_are_scenery_until_they_move() {
    let (mut world, mut recorder) = (World::default(), recorder(|_| {}));
    let sources = [
        ShapeSource::Box { half_size: Vec3::splat(0.5) },
        ShapeSource::HeightField { heights: vec![0.0; 9], columns: 3, spacing: [1.0; 2] },
    ];
    for (source, id) in sources.into_iter().zip(1..) {
        world.set_solid(Solid::new(id, &SolidShape::new("solid", source).unwrap(), at(0.0))).unwrap();
    }
    for x in [0.0, 0.0, 1.0, 2.0] {
        world.move_solid(1, at(x)).unwrap();
        recorder.capture(&world, 1.0 / 30.0).unwrap();
    }
    let recording = recorder.finish();
    recording.check().unwrap();
    assert_eq!(recording.level.iter().map(|it| recording.meshes[it.mesh].indices.len()).collect::<Vec<_>>(), [24]);
    let places: Vec<f32> =
        recording.frames.iter().map(|frame| frame.character(0).unwrap().base.translation.x).collect();
    assert_eq!(places, [0.0, 0.0, 1.0, 2.0]);
}
