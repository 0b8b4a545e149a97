use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::{chain, lone, matrices_of, place, refused, synthetic};

fn at(joint: usize) -> Attachment {
    Attachment::Joint { joint, offset: place(0.5, 0.0) }
}

fn bent() -> Transform {
    Transform::new(Vec3::Y, Quat::from_rotation_z(90_f32.to_radians()))
}

#[test]
fn a_prop_rides_a_joint_and_stays_put_when_let_go() {
    let (mut world, hero) = lone(&chain(&["hips", "arm", "hand"]));
    let [sword, gem] = [0, 1].map(|_| world.create_prop(place(9.0, 0.0)).unwrap());
    world.attach(gem, sword, at(0)).unwrap();
    world.attach(sword, hero, at(2)).unwrap();
    world.set_base(hero, WorldTransform { scale: 2.0, ..place(10.0, 0.0) }).unwrap();
    world.write_pose(hero, 1, &[bent()]).unwrap();
    let is_at =
        |world: &World, object, x, y| world.base(object).unwrap().position.abs_diff_eq(DVec3::new(x, y, 0.0), 1e-5);
    assert!(is_at(&world, sword, 8.0, 3.0) && is_at(&world, gem, 8.0, 4.0));
    refused(world.set_base(sword, place(0.0, 0.0)), ErrorKind::InvalidArgument, "attached");
    refused(world.attach(hero, gem, at(0)), ErrorKind::InvalidArgument, "cycle");
    world.destroy(hero).unwrap();
    world.step(0.1).unwrap();
    assert!(is_at(&world, sword, 8.0, 3.0) && is_at(&world, gem, 8.0, 4.0));
    assert_eq!((world.parent(sword), world.parent(gem)), (Ok(None), Ok(Some(sword))));
}

#[test]
fn clothes_follow_joints_by_name_and_can_be_swapped() {
    let (mut world, hero) = lone(&chain(&["hips", "chest", "head"]));
    let [hat, vest, boot] = [&["head", "plume"][..], &["hips", "chest"], &["foot"]]
        .map(|names| world.create(&chain(names), place(9.0, 1.0)).unwrap());
    refused(world.attach(boot, hero, Attachment::Skeleton), ErrorKind::Mismatch, "share no joint name");
    world.attach(hat, hero, Attachment::Skeleton).unwrap();
    world.write_pose(hero, 1, &[bent()]).unwrap();
    world.set_curves(hero, [(NameId::of("blink"), 0.5)]).unwrap();
    assert!(world.joint_in_world(hat, 1).unwrap().position.abs_diff_eq(DVec3::new(-2.0, 1.0, 0.0), 1e-5));
    world.step(0.1).unwrap();
    assert_eq!((matrices_of(&world, hat)[0], world.curve(hat, "blink")), (matrices_of(&world, hero)[2], Ok(0.5)));
    assert!(matrices_of(&world, hat)[1].w_axis.truncate().abs_diff_eq(Vec3::new(-2.0, 1.0, 0.0), 1e-5));
    world.detach(hat).unwrap();
    world.attach(vest, hero, Attachment::Skeleton).unwrap();
    assert_eq!(matrices_of(&world, vest), matrices_of(&world, hero)[..2]);
    assert_eq!(world.curve(hat, "blink"), Ok(0.0));
}

#[test]
fn a_joint_out_of_range_warns_and_leaves_its_matrices_and_its_prop_finite() {
    let (mut world, hero) = lone(&chain(&["a", "b", "c", "d", "e", "f"]));
    let prop = world.create_prop(place(0.0, 0.0)).unwrap();
    world.attach(prop, hero, at(5)).unwrap();
    world.write_pose(hero, 0, &[Transform { scale: Vec3::splat(1e9), ..bent() }; 6]).unwrap();
    world.step(0.1).unwrap();
    assert_eq!(world.warnings().iter().map(|warning| warning.object).collect::<Vec<_>>(), [hero, prop]);
    assert!(crate::matrices_of(&world, hero).iter().all(|matrix| matrix.is_finite()));
    world.detach(prop).unwrap();
    assert!(world.base(prop).unwrap().position.is_finite());
}

#[test]
fn debug_lines_show_the_chosen_overlays() {
    let (mut world, hero) = lone(&chain(&["a", "b", "c"]));
    let prop = world.create_prop(place(0.0, 0.0)).unwrap();
    world.attach(prop, hero, at(2)).unwrap();
    let lines = |object, overlay: Overlay| {
        let mut lines = Vec::new();
        world.debug_lines(object, overlay.bit(), &mut lines).unwrap();
        lines
    };
    assert_eq!(lines(hero, Overlay::Skeleton).iter().map(|line| line.to.y).collect::<Vec<_>>(), [1.0, 2.0]);
    assert_eq!(
        (lines(hero, Overlay::Bounds).len(), lines(prop, Overlay::Attachments)[0].to),
        (12, DVec3::new(0.5, 2.0, 0.0))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Rows move between chunks as families change, and a restore lays them out anew. Neither may show.
    #[test]
    fn random_hierarchies_match_a_plain_list_and_a_restored_twin(seed: u64) {
        let (skeleton, random) = (synthetic::skeleton(5, 1), &mut Random::new(seed));
        let clip = synthetic::clip(&skeleton, 1);
        let (mut world, mut parents) = (World::default(), Vec::<(Object, Option<Object>)>::new());
        for _ in 0..150 {
            let [a, b] = [0; 2].map(|_| random.below(parents.len()));
            match random.below(if parents.is_empty() { 1 } else { 8 }) {
                0..3 => {
                    parents.push((world.create(&skeleton, place(a as f64, 0.0)).unwrap(), None));
                    world.set_layers(parents[parents.len() - 1].0, &[Layer::new(&clip).with_speed(b as f32)]).unwrap();
                }
                3..6 => {
                    let how = if b % 2 == 0 { at(a % 5) } else { Attachment::Skeleton };
                    if world.attach(parents[a].0, parents[b].0, how).is_ok() {
                        parents[a].1 = Some(parents[b].0);
                    }
                }
                6 => world.detach(parents[a].0).map(|()| parents[a].1 = None).unwrap(),
                _ => {
                    let gone = parents.remove(a).0;
                    world.destroy(gone).unwrap();
                    parents.iter_mut().for_each(|entry| entry.1 = entry.1.filter(|&parent| parent != gone));
                }
            }
            world.step(0.02).unwrap();
            prop_assert!(parents.iter().all(|&(object, parent)| world.parent(object) == Ok(parent)));
        }
        let mut twin = World::default();
        twin.restore(&world.snapshot().unwrap(), &Library::from_iter([Asset::from(&skeleton), clip.into()])).unwrap();
        world.step(1.0).and(twin.step(1.0)).unwrap();
        prop_assert_eq!((world.state_hash(), world.events()), (twin.state_hash(), twin.events()));
        prop_assert!(parents.iter().all(|entry| matrices_of(&world, entry.0) == matrices_of(&twin, entry.0)));
    }
}
