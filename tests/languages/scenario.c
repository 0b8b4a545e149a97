// The scenario through sinew.h.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <sinew.h>

static const SinewWorldTransform start = {{1, 0, -2}, {0, 0.28F, 0, 0.96F}, 1};

static void check(SinewStatus status) {
    if (status != SINEW_OK) {
        fprintf(stderr, "error: %s\n", sinew_error_get_message());
        exit(EXIT_FAILURE);
    }
}

static SinewAsset find(SinewAsset file, const char *kind, const char *name) {
    SinewAsset asset;
    check(sinew_asset_find(file, kind, name, &asset));
    return asset;
}

static void add_ramp(SinewWorld world) {
    const SinewVec3 corners[] = {{-8, -0.5F, -8}, {-8, -0.5F, 8}, {8, 0.5F, 8}, {8, 0.5F, -8}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const SinewWorldTransform origin = {{0, 0, 0}, {0, 0, 0, 1}, 1};
    SinewShapeDesc desc;
    SinewAsset ramp;
    check(sinew_shape_desc_init(&desc, sizeof desc));
    desc.name = "ramp";
    desc.kind = SINEW_SHAPE_TRIANGLES;
    desc.positions = (SinewArray){corners, 4, 0};
    desc.indices = (SinewArray){indices, 6, 0};
    check(sinew_shape_create(&desc, &ramp));
    check(sinew_world_set_solid(world, 1, ramp, &origin, UINT32_MAX));
    check(sinew_asset_release(ramp));
}

static void wear(SinewWorld world, SinewObject hero, SinewAsset file, const char *name, const char *kind) {
    SinewObject worn;
    check(sinew_object_create(world, find(file, "skeleton", name), &start, &worn));
    check(sinew_object_add_component(world, worn, find(file, kind, name)));
    check(sinew_object_attach_to_skeleton(world, worn, hero));
}

int main(int argc, char **argv) {
    SinewLoadDesc load;
    SinewAsset file;
    check(sinew_load_desc_init(&load, sizeof load));
    load.path = argc > 1 ? argv[1] : NULL;
    check(sinew_file_load(&load, &file));

    SinewWorldDesc desc;
    SinewWorld world;
    check(sinew_world_desc_init(&desc, sizeof desc));
    check(sinew_world_create(&desc, &world));
    add_ramp(world);

    SinewObject hero;
    check(sinew_object_create(world, find(file, "skeleton", "actor"), &start, &hero));
    check(sinew_object_add_component(world, hero, find(file, "graph", "matching")));
    check(sinew_object_add_component(world, hero, find(file, "foot_placement", "feet")));
    wear(world, hero, file, "hair", "chains");
    wear(world, hero, file, "cloak", "cloth");

    for (int frame = 0; frame < 120; ++frame) {
        const SinewVec3 velocity = frame < 60 ? (SinewVec3){1, 0, 2} : (SinewVec3){-2, 0, 1};
        const SinewGoal goal = {.object = hero, .kind = SINEW_GOAL_VELOCITY, .velocity = velocity};
        uint64_t hash;
        check(sinew_objects_set_goals(world, &goal, 1, 0, NULL, 0, 0));
        check(sinew_world_step(world, 1.0F / 60, NULL, NULL));
        check(sinew_world_get_state_hash(world, &hash));
        printf("%016" PRIx64 "\n", hash);
    }
    check(sinew_world_destroy(world));
    check(sinew_asset_release(file));
    return EXIT_SUCCESS;
}
