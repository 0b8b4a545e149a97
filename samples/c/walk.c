// A walking character in plain C99, from loading to the last byte freed: walk PACKAGE

#include <stdio.h>
#include <stdlib.h>

#include <sinew.h>

enum { FRAMES_A_SECOND = 60, SECONDS = 3, MOST_EVENTS = 16, MOST_JOINTS = 128 };

static const float speed = 1.3F;

static void expect(int holds, const char *complaint) {
    if (!holds) {
        fprintf(stderr, "error: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void check(SinewStatus status) { expect(status == SINEW_OK, sinew_error_get_message()); }

static SinewAsset find(SinewAsset file, const char *kind, const char *name) {
    SinewAsset asset;
    check(sinew_asset_find(file, kind, name, &asset));
    return asset;
}

static SinewMemoryInfo memory(void) {
    SinewMemoryInfo info;
    check(sinew_memory_get_info(&info, sizeof info));
    return info;
}

// Runs one frame, and returns the number of feet that landed in it.
static int play_frame(SinewWorld world, SinewObject walker, SinewAsset mesh) {
    SinewParameterUpdate update = {.object = walker, .value = {.kind = SINEW_VALUE_FLOAT, .number = speed}};
    check(sinew_name_hash("speed", &update.name));
    check(sinew_objects_set_parameters(world, &update, 1, 0));

    check(sinew_world_step(world, 1.0F / FRAMES_A_SECOND, NULL, NULL));

    // A renderer skins the mesh with these, and then applies the base.
    SinewMatrix palette[MOST_JOINTS];
    uint32_t count;
    check(sinew_objects_get_palettes(world, &walker, 1, 0, mesh, palette, MOST_JOINTS, 0, &count));

    SinewEvent events[MOST_EVENTS];
    int footsteps = 0;
    check(sinew_world_get_events(world, events, MOST_EVENTS, 0, &count));
    for (uint32_t index = 0; index < count; ++index) {
        footsteps += events[index].kind == SINEW_EVENT_FOOTSTEP;
    }
    return footsteps;
}

int main(int argc, char **argv) {
    expect(argc == 2, "usage: walk PACKAGE");
    check(sinew_version_check(SINEW_VERSION));

    SinewLoadDesc source;
    SinewAsset file;
    check(sinew_load_desc_init(&source, sizeof source));
    source.path = argv[1];
    check(sinew_file_load(&source, &file));
    const SinewAsset mesh = find(file, "mesh", "mannequin/body");

    SinewWorldDesc settings;
    SinewWorld world;
    check(sinew_world_desc_init(&settings, sizeof settings));
    check(sinew_world_create(&settings, &world));

    SinewWorldTransform base = {.rotation = {0, 0, 0, 1}, .scale = 1};
    SinewObject walker;
    check(sinew_object_create(world, find(file, "skeleton", "mannequin"), &base, &walker));
    check(sinew_object_add_component(world, walker, mesh));
    check(sinew_object_add_component(world, walker, find(file, "graph", "walker")));

    int footsteps = 0;
    uint64_t allocations = 0;
    for (int second = 0; second < SECONDS; ++second) {
        allocations = memory().allocations;
        for (int frame = 0; frame < FRAMES_A_SECOND; ++frame) {
            footsteps += play_frame(world, walker, mesh);
        }
    }
    expect(memory().allocations == allocations, "the last second allocated");

    // The graph's root motion has moved the base.
    check(sinew_objects_get_bases(world, &walker, 1, 0, &base, 0));
    printf("%d footsteps and %.2f m in %d s\n", footsteps, base.position.z, SECONDS);
    expect(footsteps >= 4 && footsteps <= 7, "the feet do not land at a walking pace");
    expect(base.position.z > 0.95 * speed * SECONDS && base.position.z < 1.05 * speed * SECONDS, "the speed is wrong");

    check(sinew_world_destroy(world));
    check(sinew_asset_release(file));
    expect(memory().bytes == 0, "Sinew still holds memory");
    return EXIT_SUCCESS;
}
