//! Snapshots, reloads, packages, axes and memory.

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::BOTH;
use crate::worm::*;

fn stormy(settings: WorldSettings, at: DVec3, gusts: f32) -> Worm {
    let (mut worm, out) =
        (Worm::in_world(settings, skin(SkinningMethod::Linear), BOTH).wriggling(), settings.axes.outward());
    worm.blow(out.vector(Vec3::new(3.0, 0.0, 5.0)), gusts);
    let source = WindSource::new(out.position(at + DVec3::X), out.length(4.0), out.length(-12.0));
    worm.world.set_wind_source(1, source.with_waves(out.length(1.0), 2.0)).unwrap();
    worm.world.teleport(worm.object, out.world_transform(WorldTransform::new(at, Quat::from_rotation_y(0.5)))).unwrap();
    worm.run(30);
    worm
}

fn plain() -> Worm {
    stormy(WorldSettings::default(), DVec3::ZERO, 0.7)
}

#[test]
fn a_restore_and_the_baseline_give_the_same_bits() {
    let (mut worm, mut baseline) =
        (plain(), stormy(WorldSettings::default().with_simd(SimdLevel::Baseline), DVec3::ZERO, 0.7));
    let mut restored = Worm { world: World::default(), ..plain() };
    restored.world.restore(&worm.world.snapshot().unwrap(), &worm.library).unwrap();
    restored.object = worm.object;
    for frames in [0, 20] {
        let [wanted, others @ ..] = [&mut worm, &mut baseline, &mut restored]
            .map(|it| (it.run(frames).world.state_hash().unwrap(), it.feathers(), it.hairs()));
        assert!(others.iter().all(|found| *found == wanted));
    }
}

#[test]
fn other_axes_give_the_same_feathers_and_hairs() {
    let wanted = plain();
    for axes in [Axes::Unity, Axes::Unreal] {
        let (worm, back) = (stormy(WorldSettings::default().with_axes(axes), DVec3::ZERO, 0.7), axes.inward());
        let corner = Vec3::new(0.2, 0.0, 1.0);
        for (found, wanted) in worm.feathers().iter().zip(wanted.feathers()) {
            let found = back.vector(found.transform_point(axes.outward().direction(corner)));
            assert!(found.distance(wanted.transform_point(corner)) < 1e-4);
        }
        let mut hairs = worm.hairs().into_iter().zip(wanted.hairs());
        assert!(hairs.all(|(found, wanted)| back.vector(found.tip.into()).distance(wanted.tip.into()) < 1e-4));
    }
}

#[test]
fn far_out_and_through_an_origin_shift_it_moves_as_at_the_origin() {
    let far = DVec3::new(1e5, 0.0, -1e5);
    let (mut near, mut shifted): (Worm, Worm) =
        [DVec3::ZERO, far].map(|at| stormy(WorldSettings::default(), at, 0.0)).into();
    for frame in 0..20 {
        for worm in [&near, &shifted] {
            let base = worm.world.base(worm.object).unwrap();
            worm.world
                .set_base(worm.object, WorldTransform { position: base.position + DVec3::Z * 0.1, ..base })
                .unwrap();
        }
        if frame == 10 {
            shifted.world.shift_origin(-far).unwrap();
        }
        assert!(tips_apart(&near.run(1).feathers(), &shifted.run(1).feathers()) < 1e-4, "frame {frame}");
    }
}

#[test]
fn a_reload_keeps_it_moving_and_a_new_mesh_grooms_it_again() {
    let mut worm = plain();
    let (before, softer) =
        (worm.feathers(), load(&worm.library, &format!(r#"{BOTH}, "response": {{"frequency": 2}}"#)).unwrap());
    worm.world.replace_assets(&[((&worm.fur).into(), (&softer).into())]).unwrap();
    worm.fur = softer;
    assert_eq!(worm.feathers(), before);

    let mut fatter = skin(SkinningMethod::Linear);
    fatter.positions.iter_mut().for_each(|point| point.x *= 1.5);
    let change = [(Asset::from(worm.fur.mesh()), Asset::from(Mesh::new(fatter).unwrap()))];
    worm.world.replace_assets(&change).unwrap();
    worm.fur = Asset::from(&worm.fur).rebuilt_with(&change).unwrap().unwrap().downcast().unwrap();
    worm.run(3);
    assert!(tips_apart(&worm.feathers(), &before) > 0.1 && hinge_error(&worm.world, worm.object, &worm.fur) < 1e-5);
}

#[test]
fn a_package_gives_the_same_fur() {
    let (worm, mut package) = (Worm::new(BOTH), cook::Package::default());
    package.add_document(JsonDocument::parse("coat.json", json(BOTH).as_bytes()).unwrap());
    package.add(skeleton());
    package.add(worm.fur.mesh());
    let library = Library::new();
    library.load_package(&package.to_bytes().unwrap()).unwrap();
    assert_eq!(library.get::<Fur>("coat").unwrap().feather_roots(), worm.fur.feather_roots());
}

#[test]
fn steady_frames_allocate_nothing() {
    let mut worm = plain();
    let (mut feathers, mut hairs) = (worm.feathers(), worm.hairs());
    worm.set("fur_weight", 1.0);
    let (allocations, _) = crate::counting::measure(|| {
        for weight in [1.0, 0.0, 0.0, 0.5] {
            worm.set("fur_weight", weight).run(2);
            worm.world.feathers(worm.object, &worm.fur, &mut feathers).unwrap();
            worm.world.shell_offsets(worm.object, &worm.fur, &mut hairs).unwrap();
        }
    });
    assert_eq!(allocations, 0);
}

#[test]
fn it_draws_and_explains_itself() {
    let (worm, mut lines) = (plain(), Vec::new());
    worm.world.debug_lines(worm.object, Overlay::Wind.bit(), &mut lines).unwrap();
    assert!(lines.len() > 100 && lines.iter().all(|line| line.overlay == Overlay::Wind && line.to.is_finite()));
    let decisions = worm.world.explain(worm.object).unwrap();
    assert!(decisions.iter().any(|it| it.source == "fur" && it.detail.starts_with("403 feathers, 984 hairs")));
}

#[test]
fn a_damaged_snapshot_is_refused_or_blows_on() {
    let worm = plain();
    crate::damage::each_damaged(&worm.world, &worm.library, 600, |world| (0..2).for_each(|_| world.step(DT).unwrap()));
}
