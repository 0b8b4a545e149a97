// Makes what the pages say that a game makes: a recording, and the message of a call that is refused.

#include <stdio.h>
#include <stdlib.h>

#include <sinew.h>

static void check(SinewStatus status) {
    if (status != SINEW_OK) {
        fprintf(stderr, "%s\n", sinew_error_get_message());
        exit(1);
    }
}

int main(void) {
    SinewLoadDesc load;
    SinewAsset file, skeleton, mesh;
    check(sinew_load_desc_init(&load, sizeof load));
    load.path = "Fox.glb";
    check(sinew_file_load(&load, &file));
    check(sinew_asset_find(file, "skeleton", "Fox", &skeleton));
    check(sinew_asset_find(file, "mesh", "Fox/fox", &mesh));

    SinewWorldDesc desc;
    SinewWorld world;
    SinewWorldTransform base = {{0, 0, 0}, {0, 0, 0, 1}, 1};
    SinewObject fox;
    check(sinew_world_desc_init(&desc, sizeof desc));
    check(sinew_world_create(&desc, &world));
    check(sinew_object_create(world, skeleton, &base, &fox));

    SinewRecordingDesc recording;
    check(sinew_recording_desc_init(&recording, sizeof recording));
    check(sinew_recording_begin(world, &recording));
    check(sinew_world_step(world, 0.1f, NULL, NULL));
    check(sinew_recording_capture(world, 0.1f));
    check(sinew_recording_save(world, "bug.sinewrec"));

    SinewAsset walk;
    SinewLayer layer;
    check(sinew_asset_find(file, "clip", "Walk", &walk));
    check(sinew_layer_init(&layer, walk));
    layer.clip = mesh;
    if (sinew_object_set_layers(world, fox, &layer, 1, 0) != SINEW_OK) {
        puts(sinew_error_get_message());
    }
}
