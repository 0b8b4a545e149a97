// A program written for Sinew 0.1. It must build and pass, unchanged, with every later release.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sinew.h>

#define EXPECT(holds) expect(holds, #holds, __LINE__)
#define OK(call) EXPECT((call) == SINEW_OK)

static const SinewWorldTransform origin = {{0, 0, 0}, {0, 0, 0, 1}, 1};
static const char *const names[] = {"shoulder", "elbow", "hand"};
static const SinewAsset none = {0};
static const char *content;
static SinewAsset arm, raise_clip;

static void expect(int holds, const char *what, int line) {
    if (!holds) {
        (void)fprintf(stderr, "client.c:%d: %s (last error: %s)\n", line, what, sinew_error_get_message());
        exit(1);
    }
}

static int near(double value, double wanted) { return fabs(value - wanted) < 0.01; }

static SinewArray array(const void *data, uint32_t count) { return (SinewArray){data, count, 0}; }

static uint64_t hash(const char *name) {
    uint64_t made = 0;
    OK(sinew_name_hash(name, &made));
    return made;
}

static SinewWorld new_world(uint32_t axes) {
    SinewWorldDesc desc;
    SinewWorld world;
    OK(sinew_world_desc_init(&desc, sizeof desc));
    desc.axes = axes;
    OK(sinew_world_create(&desc, &world));
    return world;
}

// An arm, with the asset of a file in the content's folder as its component if one is named.
static SinewObject spawn(SinewWorld world, const char *name) {
    SinewObject object;
    OK(sinew_object_create(world, arm, &origin, &object));
    if (name != NULL) {
        char path[1024];
        SinewLoadDesc desc;
        SinewAsset file;
        SinewAsset asset;
        EXPECT(snprintf(path, sizeof path, "%s/%s.json", content, name) < (int)sizeof path);
        OK(sinew_load_desc_init(&desc, sizeof desc));
        desc.path = path;
        OK(sinew_file_load(&desc, &file));
        OK(sinew_assets_list(file, NULL, &asset, 1, 0, NULL));
        OK(sinew_object_add_component(world, object, asset));
    }
    return object;
}

static void run(SinewWorld world, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        OK(sinew_world_step(world, 1.0F / 60, NULL, NULL));
    }
}

static SinewPosition hand(SinewWorld world, SinewObject object) {
    SinewWorldTransform place;
    OK(sinew_objects_locate_joint(world, &object, 1, 0, 2, &place, 0));
    return place.position;
}

// Two bones of 1 m along X, and a loop of 2 s that raises them to Y and lowers them again.
static void make_assets(void) {
    const int32_t parents[] = {-1, 0, 1};
    const SinewTransform rest[] = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                   {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                   {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    SinewSkeletonDesc skeleton;
    OK(sinew_skeleton_desc_init(&skeleton, sizeof skeleton));
    skeleton.name = "arm";
    skeleton.joint_names = array(names, 3);
    skeleton.parents = array(parents, 3);
    skeleton.rest_pose = array(rest, 3);
    OK(sinew_skeleton_create(&skeleton, &arm));

    const float times[] = {0, 1, 2};
    const float effort[] = {0, 1, 0};
    const SinewQuat turns[] = {{0, 0, 0, 1}, {0, 0, 1, 1}, {0, 0, 0, 1}};
    const SinewTrack tracks[] = {
        {.kind = SINEW_TRACK_QUATERNION, .times = array(times, 3), .values = array(turns, 3)},
        {.kind = SINEW_TRACK_CURVE, .name = "effort", .times = array(times, 3), .values = array(effort, 3)}};
    SinewClipDesc clip;
    OK(sinew_clip_desc_init(&clip, sizeof clip));
    clip.name = "raise";
    clip.skeleton = arm;
    clip.tracks = array(tracks, 2);
    clip.looping = 1;
    OK(sinew_clip_create(&clip, &raise_clip));

    SinewSkeletonInfo bones;
    SinewClipInfo keys;
    char text[16];
    OK(sinew_skeleton_get_info(arm, &bones, sizeof bones));
    OK(sinew_clip_get_info(raise_clip, &keys, sizeof keys));
    OK(sinew_asset_get_text(arm, SINEW_TEXT_JOINT, 1, text, sizeof text, NULL));
    EXPECT(bones.joint_count == 3 && near(keys.duration, 2) && keys.curve_count == 1 && strcmp(text, "elbow") == 0);
}

static SinewAsset make_sleeve(void) {
    const SinewVec3 positions[] = {{1, 0, 0}};
    SinewMeshDesc desc;
    SinewAsset mesh;
    OK(sinew_mesh_desc_init(&desc, sizeof desc));
    desc.name = "arm/sleeve";
    desc.positions = array(positions, 1);
    desc.rigid_joint = "elbow";
    OK(sinew_mesh_create(&desc, &mesh));
    return mesh;
}

static void all_ranges(void *context, SinewWorld world, uint32_t count) {
    EXPECT(context == &arm);
    OK(sinew_phase_run_ranges(world, 0, count));
}

static void plays_skins_and_rolls_back(SinewWorld world) {
    const SinewObject object = spawn(world, NULL);
    const SinewAsset sleeve = make_sleeve();
    SinewObject sword;
    SinewLayer layer;
    OK(sinew_layer_init(&layer, raise_clip));
    OK(sinew_object_set_layers(world, object, &layer, 1, 0));
    OK(sinew_object_add_component(world, object, sleeve));
    OK(sinew_object_create(world, none, &origin, &sword));
    OK(sinew_object_attach_to_joint(world, sword, object, 2, &origin));
    OK(sinew_world_step(world, 1, all_ranges, &arm));

    const uint64_t effort = hash("effort");
    SinewMatrix matrices[3];
    SinewWorldTransform held;
    SinewDeformDesc deform;
    SinewVec3 vertex;
    float value = 0;
    uint32_t count = 0;
    OK(sinew_objects_get_model_matrices(world, &object, 1, 0, matrices, 3, 0, &count));
    OK(sinew_objects_get_bases(world, &sword, 1, 0, &held, 0));
    OK(sinew_objects_get_curves(world, &object, 1, 0, &effort, 1, &value, 0));
    EXPECT(count == 3 && near(matrices[2].m[13], 2) && near(held.position.y, 2) && near(value, 1));
    OK(sinew_deform_desc_init(&deform, sizeof deform));
    deform.vertex_count = 1;
    deform.positions = &vertex;
    OK(sinew_object_deform(world, object, sleeve, &deform));
    OK(sinew_objects_get_palettes(world, &object, 1, 0, sleeve, matrices, 3, 0, &count));
    EXPECT(near(vertex.x, 0) && near(vertex.y, 2) && count == 1 && near(matrices[0].m[13], 1));

    static char snapshot[1 << 16];
    SinewEvent event;
    uint32_t size = 0;
    OK(sinew_world_snapshot(world, snapshot, sizeof snapshot, &size));
    OK(sinew_frame_begin(world, 1.5F));
    for (uint32_t phase = 0; phase < SINEW_PHASE_COUNT; ++phase) {
        OK(sinew_phase_run(world, phase, NULL, NULL));
    }
    OK(sinew_world_get_events(world, &event, 1, 0, &count));
    EXPECT(count == 1 && event.kind == SINEW_EVENT_LAYER_LOOPED && event.name == hash("raise"));
    EXPECT(near(hand(world, object).y, sqrt(2)));
    OK(sinew_world_restore(world, snapshot, size));
    EXPECT(near(hand(world, object).y, 2));
}

static void refuses_bad_input(SinewWorld world) {
    const SinewObject object = spawn(world, NULL);
    SinewTransform local;
    uint32_t count = 0;
    EXPECT(sinew_skeleton_find_joint(arm, "elbw", &count) == SINEW_ERROR_NOT_FOUND);
    EXPECT(sinew_world_step(world, NAN, NULL, NULL) == SINEW_ERROR_INVALID_ARGUMENT);
    EXPECT(sinew_objects_get_poses(world, &object, 1, 0, &local, 1, 0, &count) == SINEW_ERROR_BUFFER_TOO_SMALL);
    EXPECT(count == 3);
    OK(sinew_object_destroy(world, object));
    EXPECT(sinew_object_set_paused(world, object, 1) == SINEW_ERROR_INVALID_HANDLE);
}

static void walks_by_a_graph(SinewWorld world) {
    const SinewObject object = spawn(world, "graph");
    const SinewParameterUpdate go = {object, hash("go"), {.kind = SINEW_VALUE_BOOL, .integer = 1}};
    SinewRootMotion motion;
    float weight = 0;
    OK(sinew_objects_set_parameters(world, &go, 1, 0));
    run(world, 10);
    OK(sinew_object_get_state_weight(world, object, hash("walk"), &weight));
    OK(sinew_objects_get_root_motions(world, &object, 1, 0, &motion, 0));
    EXPECT(near(weight, 1) && near(60 * hypotf(motion.translation.x, motion.translation.z), 2));
}

static void reaches_and_dangles(SinewWorld world) {
    const SinewObject reaching = spawn(world, "reach");
    const SinewObject dangling = spawn(world, "chains");
    const SinewObject padded = spawn(world, "colliders");
    const SinewIkTarget target = {.object = reaching, .name = hash("hand"), .position = {1, 1, 0.5}, .weight = 1};
    SinewCollider pad;
    OK(sinew_objects_set_ik_targets(world, &target, 1, 0));
    run(world, 30);
    OK(sinew_object_get_colliders(world, padded, &pad, 1, 0, NULL));
    EXPECT(near(hand(world, reaching).y, 1) && near(hand(world, reaching).z, 0.5) && hand(world, dangling).y < -0.01);
    EXPECT(pad.kind == SINEW_COLLIDER_CAPSULE && near(pad.position.x, 2) && near(pad.radius, 0.25));
}

static void sits_down(SinewWorld world) {
    const SinewObject object = spawn(world, "interactions");
    const SinewInteractionRequest request = {.kind = hash("sit"), .flags = SINEW_REQUEST_ONCE};
    SinewLocator seat = {.position = {0, 0, 9}, .tags = {hash("seat")}};
    SinewRejection rejection;
    SinewInteractionStatus status;
    OK(sinew_object_set_interaction_requests(world, object, &request, 1, 0));
    OK(sinew_world_set_locators(world, 42, &seat, 1, 0));
    run(world, 1);
    OK(sinew_object_get_interaction_rejections(world, object, &rejection, 1, 0, NULL));
    EXPECT(rejection.reason == SINEW_REJECTION_REASON_DISTANCE && near(rejection.value, 9));
    seat.position.z = 2;
    OK(sinew_world_set_locators(world, 42, &seat, 1, 0));
    run(world, 2);
    OK(sinew_objects_get_interaction_statuses(world, &object, 1, 0, &status, 0));
    EXPECT(status.stage == SINEW_INTERACTION_STAGE_PLAYING && status.id == hash("sit"));
}

static void flocks_and_falls(SinewWorld world) {
    const SinewObject flock = spawn(world, "flock");
    const SinewObject doll = spawn(world, "ragdoll");
    const SinewPosition east = {1, 0, 0};
    SinewAgent agent = {.id = 7, .velocity = {1, 0, 0}};
    SinewRagdollState state;
    SinewBody bodies[3];
    uint32_t count = 0;
    float mass = 0;
    OK(sinew_flock_set_agents(world, flock, &agent, 1, 0));
    OK(sinew_flock_set_goal(world, flock, SINEW_FLOCK_GOAL_DIRECTION, &east));
    OK(sinew_object_set_ragdoll_behavior(world, doll, SINEW_RAGDOLL_BEHAVIOR_LIMP));
    run(world, 30);
    OK(sinew_flock_get_agents(world, flock, &agent, 1, 0, NULL));
    OK(sinew_objects_get_ragdoll_states(world, &doll, 1, 0, &state, 0));
    OK(sinew_object_get_ragdoll_description(world, doll, bodies, 3, 0, &count));
    for (uint32_t body = 0; body < count; ++body) {
        mass += bodies[body].mass;
    }
    EXPECT(agent.id == 7 && agent.position.x > 0.2);
    EXPECT((state.flags & SINEW_SENSED_SIMULATED) != 0 && state.velocity.y < -3 && near(mass, 30));
}

static void has_a_floor_and_wind(SinewWorld world) {
    const SinewSceneQuery ray = {.origin = {0, 3, 0}, .direction = {0, -1, 0}, .distance = 5, .layers = 1};
    SinewShapeDesc box;
    SinewAsset floor;
    SinewSceneAnswer answer;
    OK(sinew_shape_desc_init(&box, sizeof box));
    box.name = "floor";
    box.kind = SINEW_SHAPE_BOX;
    box.half_size = (SinewVec3){4, 0.5F, 4};
    OK(sinew_shape_create(&box, &floor));
    OK(sinew_world_set_solid(world, 5, floor, &origin, 1));
    OK(sinew_world_cast(world, &ray, 1, 0, &answer, 0));
    EXPECT(answer.hit == 1 && answer.id == 5 && near(answer.distance, 2.5) && near(answer.normal.y, 1));

    SinewWindDesc wind;
    SinewVec3 air;
    OK(sinew_wind_desc_init(&wind, sizeof wind));
    wind.velocity.x = 3;
    wind.gusts = 0;
    OK(sinew_world_set_wind(world, &wind));
    OK(sinew_world_sample_wind(world, &ray.origin, 1, 0, &air, 0));
    EXPECT(near(air.x, 3));
}

static void converts_and_packs(void) {
    const SinewWorld world = new_world(SINEW_AXES_UNREAL);
    const SinewObject object = spawn(world, NULL);
    run(world, 1);
    EXPECT(near(hand(world, object).y, -200));
    OK(sinew_world_destroy(world));

    static char bytes[1 << 16];
    SinewPackageDesc package;
    SinewLoadDesc load;
    SinewAsset file;
    SinewAsset clip;
    float effort = 0;
    OK(sinew_package_desc_init(&package, sizeof package));
    OK(sinew_load_desc_init(&load, sizeof load));
    package.assets = array(&raise_clip, 1);
    load.bytes = bytes;
    OK(sinew_package_write(&package, bytes, sizeof bytes, &load.size));
    OK(sinew_file_load(&load, &file));
    OK(sinew_asset_find(file, "clip", "raise", &clip));
    OK(sinew_clip_sample_curve(clip, 0.5F, "effort", &effort));
    EXPECT(near(effort, 0.5));
    OK(sinew_asset_release(file));
}

int main(int argc, char **argv) {
    void (*const parts[])(SinewWorld) = {plays_skins_and_rolls_back, refuses_bad_input, walks_by_a_graph,
                                         reaches_and_dangles,        sits_down,         flocks_and_falls,
                                         has_a_floor_and_wind};
    EXPECT(argc == 2);
    content = argv[1];
    OK(sinew_version_check(SINEW_VERSION));
    make_assets();
    for (size_t part = 0; part < sizeof parts / sizeof *parts; ++part) {
        const SinewWorld world = new_world(SINEW_AXES_GLTF);
        parts[part](world);
        OK(sinew_world_destroy(world));
    }
    converts_and_packs();
    return 0;
}
