use sinew::glam::{DVec3, Vec3};
use sinew::*;

use crate::animal::*;

#[test]
fn mistakes_in_the_head_are_named_with_their_place() {
    let cases = [
        (r#""raduis": 1"#, "head", "did you mean \"radius\""),
        (r#""pivot": [0, 0, 0]"#, "head.pivot", "zero"),
        (r#""look": {"eyes": ["chest"]}"#, "head.look.eyes[0]", "does not hang from \"head\""),
        (r#""look": {"pitch_deg": [20, -20]}"#, "head.look.pitch_deg", "less than"),
        (r#""look": {"forward": [0, 1, 0]}"#, "head.look.forward", "ahead"),
        (r#""ceiling": {"crouch": 2}"#, "head.ceiling.crouch", "from 0 to 0.8"),
        (r#""catch": {}"#, "head.catch", "needs `jaw`"),
        (r#""catch": {"jaw": "jwa"}"#, "head.catch.jaw", "\"jwa\""),
        (r#""catch": {"jaw": "eye"}"#, "head.catch", "the lower jaw has no length"),
        (r#""catch": {"jaw": "jaw", "distance": [0.5, 3]}"#, "head.catch.distance", "reaches only 0.98"),
    ];
    for (keys, place, cause) in cases {
        let mut world = World::default();
        let object = world.create(&skeleton(), WorldTransform::IDENTITY).unwrap();
        let message =
            rig(&Library::new(), keys).and_then(|rig| world.add_component(object, rig)).unwrap_err().to_string();
        assert!(
            message.starts_with("animal.json:2:") && message.contains(place) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_bad_target_refuses_its_whole_batch() {
    let mut animal = Animal::new(HEAD);
    let [prop, gone] = [(); 2].map(|()| animal.world.create_prop(WorldTransform::IDENTITY).unwrap());
    animal.world.destroy(gone).unwrap();
    let (world, creature, good) = (&animal.world, animal.object, Projectile::new(DVec3::Z, Vec3::Y, 0.1));
    let hash = world.state_hash();
    let catch = |object, thrown| world.set_catch_targets([(creature, Some(good)), (object, Some(thrown))]);
    let look = |object, point| world.set_look_targets([(creature, Some(DVec3::Z)), (object, Some(point))]);
    let cases = [
        (catch(prop, good), "cannot catch"),
        (catch(creature, good.with_object(creature)), "itself"),
        (catch(creature, good.with_object(gone)), "the projectile's object"),
        (catch(creature, Projectile::new(DVec3::Z, Vec3::NAN, 0.1)), "velocity"),
        (catch(creature, Projectile::new(DVec3::Z, Vec3::Y, -0.1)), "radius"),
        (look(prop, DVec3::Z), "cannot look"),
        (look(creature, DVec3::INFINITY), "position"),
        (world.release_catch(prop), "cannot catch"),
    ];
    for (result, cause) in cases {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(cause)), "{result:?}");
    }
    assert_eq!(world.state_hash(), hash);
}
