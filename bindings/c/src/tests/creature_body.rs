//! A creature's legs, in Unreal's axes.

use sinew::glam::DVec3;

use super::host::*;
use super::ik::{ankle, legs_with};
use crate::scene_queries::*;

#[test]
fn its_feet_stand_on_what_the_host_answers() {
    let leg = |side| format!(r#"{{"joints": ["thigh_{side}", "shin_{side}", "foot_{side}"]}}"#);
    let json =
        format!(r#"{{"kind": "creature_rig", "version": 1, "spine": ["hips"], "legs": [{}, {}]}}"#, leg("l"), leg("r"));
    let (world, object) = legs_with(c"creature_rig", &json);
    let rest = ankle(world, object);
    for _ in 0..40 {
        step(world);
        let queries = all(|items, room, count| unsafe { sinew_world_get_scene_queries(world, items, room, 0, count) });
        assert!(queries.len() >= 2 && queries.iter().all(|it| it.purpose == SINEW_QUERY_PURPOSE_CREATURE_BODY));
        // The floor is 12 cm up.
        let answer = |query: &SinewSceneQuery| SinewSceneAnswer {
            object: query.object,
            tag: query.tag,
            frame: query.frame,
            hit: (query.direction.z < -0.99 && query.origin.z as f32 - 12.0 < query.distance).into(),
            position: DVec3::from(query.origin).with_z(12.0).into(),
            normal: sinew::glam::Vec3::Z.into(),
            distance: query.origin.z as f32 - 12.0 - query.radius,
            ..Default::default()
        };
        let answers: Vec<_> = queries.iter().map(answer).collect();
        ok(unsafe { sinew_world_answer_scene_queries(world, answers.as_ptr(), answers.len() as u32, 0) });
    }
    assert!(ankle(world, object).distance(rest + DVec3::Z * 12.0) < 0.1);
    ok(sinew_world_destroy(world));
}
