// A GDNative library that plays the clips of $SINEW_MODEL on a Godot Skeleton. Godot is given local transforms only,
// and the global poses that it computes must be Sinew's model matrices.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <sinew.h>

#include "gdnative.h"

enum { MOST_JOINTS = 1024, MOST_CLIPS = 256, FRAMES_PER_CLIP = 8 };
static const float STEP_SECONDS = 0.07f;
// For the items of a matrix, and so also in metres.
static const float TOLERANCE = 1e-4f;

static Godot godot;
static SinewAsset file, clips[MOST_CLIPS];
static SinewWorld world;
static SinewObject character;
static uint32_t joint_count, clip_count, frame;
static SinewMatrix matrices[MOST_JOINTS];
static float worst_error, largest_move;

static void check(SinewStatus status) {
    if (status != SINEW_OK) {
        fprintf(stderr, "error: %s\n", sinew_error_get_message());
        _Exit(1);
    }
}

static GodotVariant to_variant(bool value) {
    GodotVariant variant;
    godot.make_bool(&variant, value);
    return variant;
}

static void call(void *skeleton, const char *method, const void *first, const void *second, void *result) {
    const void *arguments[] = {first, second};
    godot.call(godot.find_method("Skeleton", method), skeleton, arguments, result);
}

static GodotTransform to_godot(const SinewTransform *local) {
    const float x = local->rotation.x, y = local->rotation.y, z = local->rotation.z, w = local->rotation.w;
    const SinewVec3 scale = local->scale, at = local->translation;
    return (GodotTransform){
        {{scale.x * (1 - 2 * (y * y + z * z)), scale.y * 2 * (x * y - z * w), scale.z * 2 * (x * z + y * w)},
         {scale.x * 2 * (x * y + z * w), scale.y * (1 - 2 * (x * x + z * z)), scale.z * 2 * (y * z - x * w)},
         {scale.x * 2 * (x * z - y * w), scale.y * 2 * (y * z + x * w), scale.z * (1 - 2 * (x * x + y * y))}},
        {at.x, at.y, at.z}};
}

// The largest difference between Godot's global poses and `matrices`.
static float difference(void *skeleton) {
    float largest = 0;
    for (int64_t bone = 0; bone < joint_count; bone++) {
        GodotTransform global;
        call(skeleton, "get_bone_global_pose", &bone, NULL, &global);
        for (int column = 0; column < 4; column++) {
            for (int row = 0; row < 3; row++) {
                const float item = column < 3 ? global.rows[row][column] : global.origin[row];
                const float error = fabsf(item - matrices[bone].m[4 * column + row]);
                largest = isnan(error) ? INFINITY : fmaxf(largest, error);
            }
        }
    }
    return largest;
}

static void add_bones(void *skeleton, SinewAsset asset) {
    static int32_t parents[MOST_JOINTS];
    check(sinew_asset_get_array(asset, SINEW_ARRAY_PARENTS, 0, SINEW_AXES_GLTF, parents, MOST_JOINTS, 0, &joint_count));
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        char name[256];
        uint32_t size;
        check(sinew_asset_get_text(asset, SINEW_TEXT_JOINT, joint, name, sizeof name, &size));
        GodotString string = godot.make_string(name);
        call(skeleton, "add_bone", &string, NULL, NULL);
        godot.destroy_string(&string);
    }
    // Every rest stays the identity, since Godot 3 multiplies a pose by it.
    for (int64_t bone = 0; bone < joint_count; bone++) {
        const int64_t parent = parents[bone];
        call(skeleton, "set_bone_parent", &bone, &parent, NULL);
    }
}

void godot_gdnative_init(const GodotInitOptions *options) { godot = godot_from(options->api); }

void godot_gdnative_terminate(const void *options) { (void)options; }

// Takes the Skeleton.
GodotVariant start(void *arguments) {
    SinewLoadDesc load;
    SinewWorldDesc desc;
    SinewAsset skeleton;
    uint32_t count;
    const SinewWorldTransform base = {{0, 0, 0}, {0, 0, 0, 1}, 1};
    check(sinew_version_check(SINEW_VERSION));
    check(sinew_load_desc_init(&load, sizeof load));
    load.path = getenv("SINEW_MODEL");
    check(sinew_file_load(&load, &file));
    check(sinew_assets_list(file, "skeleton", &skeleton, 1, 0, &count));
    check(sinew_assets_list(file, "clip", clips, MOST_CLIPS, 0, &clip_count));
    check(sinew_world_desc_init(&desc, sizeof desc));
    check(sinew_world_create(&desc, &world));
    check(sinew_object_create(world, skeleton, &base, &character));
    add_bones(godot.as_object(godot.array_item(arguments, 0)), skeleton);
    return to_variant(clip_count > 0);
}

// Takes the Skeleton, on each of Godot's frames. Returns whether every clip has been played.
GodotVariant advance(void *arguments) {
    static SinewTransform locals[MOST_JOINTS];
    void *skeleton = godot.as_object(godot.array_item(arguments, 0));
    uint32_t count;
    if (frame > 0) {
        worst_error = fmaxf(worst_error, difference(skeleton));
    }
    if (frame == clip_count * FRAMES_PER_CLIP) {
        return to_variant(true);
    }
    if (frame % FRAMES_PER_CLIP == 0) {
        SinewLayer layer;
        check(sinew_layer_init(&layer, clips[frame / FRAMES_PER_CLIP]));
        check(sinew_object_set_layers(world, character, &layer, 1, 0));
    }
    check(sinew_world_step(world, STEP_SECONDS, NULL, NULL));
    check(sinew_objects_get_poses(world, &character, 1, 0, locals, MOST_JOINTS, 0, &count));
    check(sinew_objects_get_model_matrices(world, &character, 1, 0, matrices, MOST_JOINTS, 0, &count));
    // Godot still has the last pose, so this shows that the comparison can fail and that the bones do move.
    if (frame++ % FRAMES_PER_CLIP > 0) {
        largest_move = fmaxf(largest_move, difference(skeleton));
    }
    for (int64_t bone = 0; bone < joint_count; bone++) {
        const GodotTransform pose = to_godot(&locals[bone]);
        call(skeleton, "set_bone_pose", &bone, &pose, NULL);
    }
    return to_variant(false);
}

// Returns whether the test has passed.
GodotVariant finish(void *arguments) {
    (void)arguments;
    printf("%u bones, %u frames: the poses differ by %.1e at most, and move by up to %.2f in a frame\n",
           (unsigned)joint_count, (unsigned)frame, worst_error, largest_move);
    check(sinew_world_destroy(world));
    check(sinew_asset_release(file));
    return to_variant(worst_error < TOLERANCE && largest_move > 100 * TOLERANCE);
}
