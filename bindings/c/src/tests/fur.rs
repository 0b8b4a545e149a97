//! Wind, feathers and shells, in Unreal's axes.

#[path = "../../../../tests/fur/worm.rs"]
mod worm;

use sinew::glam::{DVec3, Vec3};
use sinew::{FeatherInstance, SkinningMethod, WindSource, WorldTransform};

use super::host::*;
use crate::{fur::*, wind::*};

const KEYS: &str = r#""feathers": {"count": 101}, "shells": {"count": 6}"#;

#[test]
fn feathers_and_hairs_are_those_of_the_rust_api() {
    let (axes, out) = (SINEW_AXES_UNREAL, sinew::Axes::Unreal.outward());
    let (mut twin, air) = (worm::Worm::new(KEYS), Vec3::new(3.0, 0.0, 9.0));
    twin.world.set_wind_source(4, WindSource::new(DVec3::Y, 3.0, 8.0).with_waves(1.5, 2.0)).unwrap();
    twin.blow(air, 0.5).run(20);

    let (world, json) = (new_world(axes), worm::json(KEYS));
    let skeleton = describe_skeleton(&worm::skeleton(), SINEW_AXES_GLTF, |desc| {
        one(|out| unsafe { sinew_skeleton_create(&desc, out) })
    });
    let mesh = describe_mesh(&worm::skin(SkinningMethod::Linear), SINEW_AXES_GLTF, |desc| {
        one(|out| unsafe { sinew_mesh_create(&desc, out) })
    });
    unsafe {
        let defaults = sized(|desc, size| sinew_load_desc_init(desc, size));
        let desc =
            SinewLoadDesc { name: c"coat".as_ptr(), bytes: json.as_ptr().cast(), size: json.len() as u32, ..defaults };
        let file = one(|out| sinew_file_load(&desc, out));
        let fur = one(|out| sinew_asset_find(file, c"fur".as_ptr(), c"coat".as_ptr(), out));
        let object = one(|out| sinew_object_create(world, skeleton, &WorldTransform::IDENTITY.into(), out));
        ok(sinew_object_add_component(world, object, fur));

        let wind = SinewWindDesc {
            velocity: out.vector(air).into(),
            gusts: 0.5,
            ..sized(|desc, size| sinew_wind_desc_init(desc, size))
        };
        let mut source: SinewWindSourceDesc = sized(|desc, size| sinew_wind_source_desc_init(desc, size));
        fails(sinew_world_set_wind_source(world, 4, &source), SINEW_ERROR_INVALID_ARGUMENT, "radius");
        (source.position, source.radius, source.speed) = (DVec3::ZERO.into(), 300.0, 800.0);
        (source.wavelength, source.frequency) = (150.0, 2.0);
        ok(sinew_world_set_wind_source(world, 4, &source));
        ok(sinew_world_remove_wind_source(world, 4));
        ok(sinew_world_set_wind_source(
            world,
            4,
            &SinewWindSourceDesc { position: out.position(DVec3::Y).into(), ..source },
        ));
        ok(sinew_world_set_wind(world, &wind));
        (0..20).for_each(|_| ok(sinew_world_step(world, worm::DT, None, std::ptr::null_mut())));

        let sampled: SinewVec3 =
            one(|found| sinew_world_sample_wind(world, &out.position(DVec3::X).into(), 1, 0, found, 0));
        assert!(Vec3::from(sampled).distance(out.vector(twin.world.wind_at(DVec3::X).unwrap())) < 0.01);
        let info = sized(|info, size| sinew_fur_get_info(fur, info, size));
        assert_eq!(
            info,
            SinewFurInfo { feather_count: 101, feather_width: 0.4, shell_count: 6, shell_offset_count: 984 }
        );
        let roots = all(|items, room, count| sinew_fur_get_feather_roots(fur, items, room, 0, count));
        assert!(roots.iter().map(|root| root.vertices).eq(twin.fur.feather_roots().iter().map(|root| root.vertices)));

        let twice = [object; 2];
        let feathers = all(|items, room, count| {
            sinew_objects_get_feathers(world, twice.as_ptr(), 2, 0, fur, items, room, 0, count)
        });
        assert_eq!(feathers.len(), 202);
        for (found, wanted) in feathers[101..].iter().zip(twin.feathers()) {
            let found: FeatherInstance = std::mem::transmute(*found);
            assert!(found.transform_point(Vec3::X).distance(out.vector(wanted.transform_point(Vec3::Z))) < 0.01);
        }
        let hairs =
            all(|items, room, count| sinew_objects_get_shell_offsets(world, &object, 1, 0, fur, items, room, 0, count));
        assert!(
            hairs
                .iter()
                .zip(twin.hairs())
                .all(|(found, wanted)| Vec3::from(found.tip).distance(out.vector(wanted.tip.into())) < 0.01)
        );
        let (mut one_only, nowhere) = (SinewFeatherInstance::default(), std::ptr::null_mut());
        fails(
            sinew_objects_get_feathers(world, &object, 1, 0, fur, &mut one_only, 1, 0, nowhere),
            SINEW_ERROR_BUFFER_TOO_SMALL,
            "101",
        );
        fails(
            sinew_objects_get_feathers(world, &object, 1, 0, mesh, &mut one_only, 1, 0, nowhere),
            SINEW_ERROR_INVALID_HANDLE,
            "fur",
        );
        ok(sinew_world_destroy(world));
        [file, skeleton, mesh].into_iter().for_each(|asset| ok(sinew_asset_release(asset)));
    }
}
