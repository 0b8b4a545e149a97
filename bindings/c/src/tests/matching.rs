//! Motion matching, from JSON to a character that walks.

use super::host::*;
use crate::goals::*;
use crate::matching::*;

const WALK: &str = r#"{"kind": "motion_database", "version": 1, "name": "c_takes", "clips": ["c_glide"],
    "channels": [{"type": "path"}], "rules": [{"clips": ["*"], "range": [1, 2], "tags": ["late"]}]}"#;
const GRAPH: &str =
    r#"{"kind": "graph", "version": 1, "name": "c_matching", "root": {"match": {"database": "c_takes"}}}"#;

pub(super) fn load(text: &str, kind: &str, name: &str) -> SinewAsset {
    let blank: SinewLoadDesc = sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) });
    let desc = SinewLoadDesc { bytes: text.as_ptr().cast(), size: text.len() as u32, ..blank };
    let file = one(|out| unsafe { sinew_file_load(&desc, out) });
    one(|out| unsafe { sinew_asset_find(file, c(kind).as_ptr(), c(name).as_ptr(), out) })
}

#[test]
fn a_database_is_built_searched_and_played() {
    use sinew::glam::Vec3;
    use sinew::{Clip, ClipSettings, ClipSource, Joint, JointTrack, Keys, Skeleton, Transform, WorldTransform};
    let skeleton = Skeleton::new("c_glider", vec![Joint::new("hips", None, Transform::IDENTITY)], None).unwrap();
    let translation = Some(Keys::linear(vec![0.0, 3.0], vec![Vec3::ZERO, Vec3::Z * 3.0]));
    let mut source = ClipSource::new("c_glide");
    source.joints.push(JointTrack { translation, ..JointTrack::default() });
    let clip = register(Clip::new(&skeleton, &source, &ClipSettings::default()).unwrap()).ok().unwrap();
    let (skeleton, database) = (register(skeleton).ok().unwrap(), load(WALK, "motion_database", "c_takes"));

    let frame = one(|out| unsafe { sinew_motion_database_find_frame(database, c"c_glide".as_ptr(), 0.5, 0, out) });
    let features: Vec<f32> =
        all(|to, room, out| unsafe { sinew_motion_database_get_features(database, frame, to, room, 0, out) });
    let mut desc: SinewMotionQueryDesc = sized(|desc, size| unsafe { sinew_motion_query_desc_init(desc, size) });
    desc.features = array(&features);
    desc.required_tags = one(|out| unsafe { sinew_motion_database_get_tag(database, c"late".as_ptr(), out) });
    let found = one(|out| unsafe { sinew_motion_database_search(database, &desc, out) });
    assert_eq!((frame, found.frame, found.clip), (15, 30, clip));
    desc.only_listed = 1;
    assert_eq!(one(|out| unsafe { sinew_motion_database_search(database, &desc, out) }).frame, SINEW_NO_FRAME);

    let world = new_world(SINEW_AXES_GLTF);
    let object = one(|out| unsafe { sinew_object_create(world, skeleton, &WorldTransform::IDENTITY.into(), out) });
    let aim = |goal: SinewGoal| unsafe { sinew_objects_set_goals(world, &goal, 1, 0, null(), 0, 0) };
    let goal = SinewGoal { object, velocity: Vec3::Z.into(), ..SinewGoal::default() };
    fails(aim(goal), SINEW_ERROR_NOT_FOUND, "\"match\" node");
    ok(sinew_object_add_component(world, object, load(GRAPH, "graph", "c_matching")));
    fails(aim(SinewGoal { kind: SINEW_GOAL_PATH, waypoint_count: 2, ..goal }), SINEW_ERROR_INVALID_ARGUMENT, "outside");
    ok(aim(goal));
    (0..240).for_each(|_| step(world));
    assert_eq!(one(|out| unsafe { sinew_object_get_motion_frame(world, object, out) }).clip, clip);
    let base = one(|out| unsafe { sinew_objects_get_bases(world, &object, 1, 0, out, 0) });
    assert!((base.position.z - 4.0).abs() < 0.2);
    ok(sinew_world_destroy(world));
}
