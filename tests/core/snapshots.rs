use sinew::*;

use crate::{busy_world, lone, matrices_of, place, pose_of, refused, synthetic};

/// Plays on, with a handle issued and one ended, and returns all that happened.
fn replay(world: &mut World, objects: &[Object]) -> (Object, Vec<Event>, u64) {
    world.destroy(objects[2]).unwrap();
    let (born, mut events) = (world.create_prop(place(1.0, 0.0)).unwrap(), Vec::new());
    for _ in 0..15 {
        world.step(0.03).unwrap();
        events.extend_from_slice(world.events());
    }
    (born, events, world.state_hash().unwrap())
}

#[test]
fn a_snapshot_replays_alike_in_its_own_world_and_in_a_fresh_one() {
    let (mut world, objects, library) = busy_world(WorldSettings::default());
    world.create_prop(place(2.0, 0.0)).and(world.step(0.1)).unwrap();
    let (snapshot, hash, matrices) = (world.snapshot().unwrap(), world.state_hash(), matrices_of(&world, objects[30]));
    let expected = replay(&mut world, &objects);
    assert!(!expected.1.is_empty());
    for mut world in [world, World::default()] {
        world.restore(&snapshot, &library).unwrap();
        assert_eq!((&world.state_hash(), &matrices_of(&world, objects[30])), (&hash, &matrices));
        assert!(!world.contains(expected.0));
        assert_eq!(replay(&mut world, &objects), expected);
    }
}

#[test]
fn a_snapshot_between_phases_resumes_the_frame() {
    let (mut world, _, library) = busy_world(WorldSettings::default());
    world
        .begin_frame(0.3)
        .and(world.run_phase(Phase::Animate, &Inline))
        .and(world.run_phase(Phase::Pose, &Inline))
        .unwrap();
    let mut twin = World::default();
    twin.restore(&world.snapshot().unwrap(), &library).unwrap();
    assert_eq!(world.state_hash(), twin.state_hash());
    world.run_phase(Phase::Output, &Inline).and(twin.run_phase(Phase::Output, &Inline)).unwrap();
    assert_eq!((world.state_hash(), world.events()), (twin.state_hash(), twin.events()));
}

#[test]
fn chosen_objects_roll_back_with_their_families_and_leave_the_rest() {
    let (mut world, objects, library) = busy_world(WorldSettings::default());
    let (carried, carrier, bystander) = (objects[2], objects[3], objects[1]);
    world.step(0.1).unwrap();
    let (snapshot, before) = (world.snapshot_objects(&[carried]).unwrap(), pose_of(&world, carrier));
    world.step(0.1).unwrap();
    let (after, others) = (pose_of(&world, carrier), pose_of(&world, bystander));
    world.destroy(carried).unwrap();
    world.restore(&snapshot, &library).unwrap();
    assert_eq!((pose_of(&world, carrier), pose_of(&world, bystander)), (before, others));
    let mut fresh = World::default();
    fresh.restore(&snapshot, &library).unwrap();
    assert_eq!(fresh.objects().count(), 2);
    for mut world in [world, fresh] {
        world.step(0.1).unwrap();
        assert_eq!((&pose_of(&world, carrier), world.parent(carried)), (&after, Ok(Some(carrier))));
        world.destroy(carried).and(world.create_prop(place(0.0, 0.0))).unwrap();
        refused(world.restore(&snapshot, &library), ErrorKind::Mismatch, "has taken the slot");
    }
}

#[test]
fn a_damaged_snapshot_or_a_missing_asset_changes_nothing() {
    let (source, _, library) = busy_world(WorldSettings::default());
    let (mut snapshot, (mut world, _)) = (source.snapshot().unwrap(), lone(&synthetic::skeleton(3, 9)));
    let hash = world.state_hash();
    refused(world.restore(&snapshot, &Library::new()), ErrorKind::Mismatch, "which is not loaded or has changed");
    refused(world.restore(&[], &library), ErrorKind::InvalidData, "not a Sinew snapshot");
    refused(world.restore(&snapshot[..1000], &library), ErrorKind::InvalidData, "cut off");
    snapshot[5000] ^= 1;
    refused(world.restore(&snapshot, &library), ErrorKind::InvalidData, "checksum");
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn a_reloaded_asset_takes_over_in_mid_play_unless_it_does_not_fit() {
    let (skeleton, other) = (synthetic::skeleton(9, 1), synthetic::skeleton(12, 2));
    let [old, new, foreign] =
        [synthetic::clip(&skeleton, 1), synthetic::clip(&skeleton, 2), synthetic::clip(&other, 3)];
    let (mut world, object) = lone(&skeleton);
    world.set_layers(object, &[Layer::new(&old)]).and(world.step(0.5)).unwrap();
    let hash = world.state_hash();
    refused(world.replace_assets(&[((&old).into(), (&foreign).into())]), ErrorKind::Mismatch, "swing3");
    refused(world.replace_assets(&[((&old).into(), (&other).into())]), ErrorKind::InvalidHandle, "wrong kind");
    assert_eq!(world.state_hash(), hash);
    world.replace_assets(&[((&old).into(), (&new).into())]).and(world.step(0.25)).unwrap();
    assert!(pose_of(&world, object)[4].rotation.abs_diff_eq(new.local_pose(0.75)[4].rotation, 1e-6));
    assert_eq!(std::sync::Arc::strong_count(&old), 1);
    world
        .replace_assets(&[(new.into(), foreign.into()), (skeleton.into(), other.into())])
        .and(world.step(0.1))
        .unwrap();
    assert_eq!(pose_of(&world, object).len(), 12);
}

#[test]
fn a_damaged_clock_origin_or_pose_is_refused_or_leaves_bases_finite() {
    let skeleton = crate::chain(&["a", "b"]);
    let (mut world, hero) = lone(&skeleton);
    let prop = world.create_prop(place(0.0, 0.0)).unwrap();
    world.attach(prop, hero, Attachment::Joint { joint: 1, offset: WorldTransform::IDENTITY }).unwrap();
    world.shift_origin(glam::DVec3::ONE).and(world.step(1.0)).unwrap();
    crate::damage::is_refused_or_plays_on(&world, &[Asset::from(&skeleton)].into_iter().collect(), prop);
}
