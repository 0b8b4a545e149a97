// What the library without default features can do, and how it refuses the rest.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sinew.h>

static void expect(int holds, const char *complaint) {
    if (!holds) {
        fprintf(stderr, "error: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void check(SinewStatus status) { expect(status == SINEW_OK, sinew_error_get_message()); }

static SinewStatus load(const char *json, SinewAsset *file) {
    SinewLoadDesc desc;
    check(sinew_load_desc_init(&desc, sizeof desc));
    desc.name = "typed.json";
    desc.bytes = json;
    desc.size = strlen(json);
    return sinew_file_load(&desc, file);
}

// Two joints, of which the second rises by a metre in the clip "rise".
static SinewAsset make_lift(void) {
    const char *names[] = {"root", "tip"};
    const int32_t parents[] = {-1, 0};
    const SinewTransform rest[] = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    const float times[] = {0, 1};
    const SinewVec3 places[] = {{0, 0, 0}, {0, 1, 0}};
    const SinewTrack track = {
        .kind = SINEW_TRACK_TRANSLATION, .joint = 1, .times = {times, 2, 0}, .values = {places, 2, 0}};
    SinewSkeletonDesc bones;
    SinewClipDesc keys;
    SinewAsset clip;
    check(sinew_skeleton_desc_init(&bones, sizeof bones));
    check(sinew_clip_desc_init(&keys, sizeof keys));
    bones.name = "lift";
    bones.joint_names = (SinewArray){names, 2, 0};
    bones.parents = (SinewArray){parents, 2, 0};
    bones.rest_pose = (SinewArray){rest, 2, 0};
    check(sinew_skeleton_create(&bones, &keys.skeleton));
    keys.name = "rise";
    keys.tracks = (SinewArray){&track, 1, 0};
    check(sinew_clip_create(&keys, &clip));
    return keys.skeleton;
}

int main(void) {
    const SinewWorldTransform base = {{0, 0, 0}, {0, 0, 0, 1}, 1};
    SinewWorldDesc desc;
    SinewWorld world;
    SinewObject lift;
    SinewAsset file;
    SinewAsset graph;
    SinewTransform pose[2];
    uint32_t count;
    check(sinew_world_desc_init(&desc, sizeof desc));
    check(sinew_world_create(&desc, &world));
    check(sinew_object_create(world, make_lift(), &base, &lift));
    check(load("{\"kind\": \"graph\", \"version\": 1, \"root\": \"rise\"}", &file));
    check(sinew_asset_find(file, "graph", "typed", &graph));
    check(sinew_object_add_component(world, lift, graph));
    check(sinew_world_step(world, 0.5F, NULL, NULL));
    check(sinew_objects_get_poses(world, &lift, 1, 0, pose, 2, 0, &count));
    expect(pose[1].translation.y > 0.499F && pose[1].translation.y < 0.501F, "the graph does not play its clip");

    expect(load("{\"kind\": \"ragdoll\", \"version\": 1}", &file) == SINEW_ERROR_UNSUPPORTED,
           "a ragdoll is not refused");
    expect(strstr(sinew_error_get_message(), "\"ragdolls\" feature") != NULL, "the refusal names no feature");
    check(sinew_world_destroy(world));
    return 0;
}
