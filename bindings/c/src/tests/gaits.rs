//! Fitting a space of walkers from JSON, and setting a crowd's mood.

#[path = "../../../../tests/gait/walker.rs"]
mod walker;

use sinew::{Clip, ClipSettings, NameId, WorldTransform};

use super::host::*;
use super::matching::load;
use crate::gaits::*;
use crate::graphs::*;

const SPACE: &str = r#"{"kind": "gait_space", "version": 1, "name": "c_walkers", "clips": ["c_walk_*"],
    "labels": {"mood": {"c_walk_short": "sad", "c_walk_long": "glad"}}}"#;
const GRAPH: &str = r#"{"kind": "graph", "version": 1, "name": "c_gait", "skeleton": "c_walker",
    "parameters": {"sad": "float"}, "root": {"gait": {"space": "c_walkers", "axes": {"mood.sad": "sad"}}}}"#;

#[test]
fn a_space_is_fitted_described_and_played_in_two_moods() {
    let skeleton = walker::skeleton("c_walker", 1.0, 19);
    for (name, stride) in [("c_walk_short", 0.8), ("c_walk_long", 1.2)] {
        let take = walker::take(&skeleton, name, walker::Manner { stride, ..walker::PLAIN });
        register(Clip::new(&skeleton, &take, &ClipSettings::default()).unwrap()).ok().unwrap();
    }
    let (skeleton, space) = (register(skeleton).ok().unwrap(), load(SPACE, "gait_space", "c_walkers"));
    let info: SinewGaitSpaceInfo = sized(|info, size| unsafe { sinew_gait_space_get_info(space, info, size) });
    let axes = all(|to, room, out| unsafe { sinew_gait_space_get_axes(space, to, room, 0, out) });
    assert_eq!((info.walker_count, info.component_count, info.axis_count), (2, 1, axes.len() as u32));
    assert!((axes[0].mean - 1.0).abs() < 0.06 && (axes[0].step - 0.2).abs() < 0.02);
    assert_eq!(asset_text(space, SINEW_TEXT_GAIT_AXIS, info.axis_count - 1), "mood.sad");
    assert_eq!(asset_text(space, SINEW_TEXT_WALKER, 0), "c_walk_long");

    let (world, graph) = (new_world(SINEW_AXES_UNREAL), load(GRAPH, "graph", "c_gait"));
    let updates = [0.5, -0.5].map(|number| {
        let object = one(|out| unsafe { sinew_object_create(world, skeleton, &WorldTransform::IDENTITY.into(), out) });
        ok(sinew_object_add_component(world, object, graph));
        let value = SinewValue { kind: SINEW_VALUE_FLOAT, number, ..SinewValue::default() };
        SinewParameterUpdate { object, name: NameId::of("sad").0, value }
    });
    ok(unsafe { sinew_objects_set_parameters(world, updates.as_ptr(), 2, 0) });
    (0..60).for_each(|_| step(world));
    for (update, centimetres) in updates.iter().zip([80.0, 120.0]) {
        let base = one(|out| unsafe { sinew_objects_get_bases(world, &update.object, 1, 0, out, 0) });
        assert!((base.position.x / centimetres - 1.0).abs() < 0.06, "{}", base.position.x);
    }
    ok(sinew_world_destroy(world));
}
