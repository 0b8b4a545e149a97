//! An interaction with a locator, asked for, read, cancelled and forced from C.

use sinew::{Library, NameId};

use super::host::*;
use super::synthetic;
use crate::interactions::*;
use crate::rejections::*;

const SET: &str = r#"{"kind": "interactions", "version": 1, "tags": ["seat"], "interactions": [{"name": "sit", "roles": [
    {"name": "user", "clip": "swing601", "rules": {"speed": {"within": 9}}},
    {"name": "seat", "locator": {"position": [0, 0, 2]}, "rules": {"tags": ["seat"], "angle_deg": {"within": 180}}}
]}]}"#;

#[test]
fn a_host_requests_reads_cancels_and_forces_an_interaction() {
    let (skeleton, library) = (synthetic::skeleton(JOINTS, 601), Library::new());
    library.insert(synthetic::clip(&skeleton, 601));
    let set = register(library.load_json("seats.json", SET.as_bytes()).unwrap()).ok().unwrap();
    let (skeleton, world, id) = (register(&skeleton).ok().unwrap(), new_world(0), NameId::of("sit").0);
    unsafe {
        let object = one(|out| sinew_object_create(world, skeleton, &sinew::WorldTransform::IDENTITY.into(), out));
        let status = || one(|out| sinew_objects_get_interaction_statuses(world, &object, 1, 0, out, 0));
        ok(sinew_object_add_component(world, object, set));
        fails(sinew_object_set_interaction_tags(world, object, &7, 1, 0), SINEW_ERROR_NOT_FOUND, "they have seat");
        let request = SinewInteractionRequest { kind: id, flags: SINEW_REQUEST_ONCE, ..Default::default() };
        ok(sinew_object_set_interaction_requests(world, object, &request, 1, 0));
        let mut seat = SinewLocator { tags: [NameId::of("seat").0, 0, 0, 0], ..Default::default() };
        seat.position.z = 9.0;
        ok(sinew_world_set_locators(world, 42, &seat, 1, 0));
        step(world);
        let rejections =
            all(|out, room, count| sinew_object_get_interaction_rejections(world, object, out, room, 0, count));
        assert_eq!(
            (status().stage, rejections[0].reason, rejections[0].value),
            (SINEW_INTERACTION_STAGE_NONE, SINEW_REJECTION_REASON_DISTANCE, 9.0)
        );

        seat.position.z = 2.0;
        ok(sinew_world_set_locators(world, 42, &seat, 1, 0));
        step(world);
        let members = all(|out, room, count| sinew_object_get_interaction_members(world, object, out, room, 0, count));
        assert_eq!((status().stage, status().id, members[1].locator), (SINEW_INTERACTION_STAGE_PLAYING, id, 42));
        ok(sinew_object_cancel_interaction(world, object));
        assert_eq!(status().stage, SINEW_INTERACTION_STAGE_LEAVING);
        fails(
            sinew_world_force_interaction(world, id, 8, members.as_ptr(), 1, 0, null()),
            SINEW_ERROR_INVALID_ARGUMENT,
            "seat",
        );
        let unmarked = [SinewMember { kind: 0, ..members[0] }, members[1]];
        fails(
            sinew_world_force_interaction(world, id, 8, unmarked.as_ptr(), 2, 0, null()),
            SINEW_ERROR_INVALID_ARGUMENT,
            "kind is 0",
        );
        ok(sinew_world_force_interaction(world, id, 8, members.as_ptr(), 2, 0, null()));
        assert_eq!((status().stage, status().frame), (SINEW_INTERACTION_STAGE_PLAYING, 8));

        let (mut counts, name) = ([0; 32], c("sit"));
        let radius = one(|out| {
            sinew_interactions_get_coverage(set, name.as_ptr(), null(), null(), 8, 4, counts.as_mut_ptr(), out)
        });
        assert!(radius > 2.0 && counts[0] == 0 && counts[31] == 1);
    }
    ok(sinew_world_destroy(world));
}
